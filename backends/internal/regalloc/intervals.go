package regalloc

import (
	"slices"
	"sort"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
)

// span is a stretch of the instruction list, from start to end.
type span struct{ start, end int32 }

// interval is the span from a value's definition to its last use. Two values
// may share a place if one ends where the other starts.
type interval struct {
	span
	value mir.Value
}

// findIntervals lists the values that are used, in order of definition, and
// notes hints and clobbers on the way.
func (a *allocator) findIntervals() {
	f := a.f
	lastUse := make([]int32, len(f.Values))
	a.lastJump = make([]int32, len(f.Params))
	for i := range f.Insts {
		in, at := &f.Insts[i], int32(i)
		define := func(v mir.Value) {
			if f.Values[v].Kind == mir.Virtual {
				a.intervals = append(a.intervals, interval{span{start: at}, v})
			}
		}
		f.EachUse(in, func(v mir.Value) { lastUse[v] = at })
		eachTarget(f, in, func(label object.Label) { a.lastJump[label] = at })
		switch in.Op {
		case mir.Mark:
			for _, param := range f.Params[in.Imm] {
				define(param)
			}
		case mir.Copy, mir.Pass:
			for _, t := range f.Copies[in.Imm] {
				a.suggest(t.Dst, t.Src)
				a.suggest(t.Src, t.Dst)
				if in.Op == mir.Copy {
					define(t.Dst)
				}
			}
		default:
			define(in.Dst)
			a.suggest(in.Dst, in.Args[0])
		}
		if in.Op == mir.Call || in.Op == mir.CompareSwap {
			a.noteClobbers(at, a.m.CallerSaved)
		} else if a.m.Clobbers != nil {
			a.noteClobbers(at, a.m.Clobbers(f, in))
		}
	}
	for i := range a.intervals {
		a.intervals[i].end = lastUse[a.intervals[i].value]
	}
	a.intervals = slices.DeleteFunc(a.intervals, func(iv interval) bool { return iv.end <= iv.start })
	a.coverLoops(a.loops())
}

func eachTarget(f *mir.Func, in *mir.Inst, visit func(object.Label)) {
	switch in.Op {
	case mir.Jump, mir.Branch:
		visit(in.Label())
	case mir.JumpIndirect:
		for _, label := range f.Tables[in.Imm].Labels {
			visit(label)
		}
	}
}

// loops returns the span of each backward jump, in order of start.
func (a *allocator) loops() []span {
	var loops []span
	for i := range a.f.Insts {
		if in := &a.f.Insts[i]; in.Op == mir.Mark && a.lastJump[in.Imm] > int32(i) {
			loops = append(loops, span{int32(i), a.lastJump[in.Imm]})
		}
	}
	return faultyLoops(a.m.Faults, loops)
}

// coverLoops stretches each interval that ends inside a loop which it did not
// start in to the end of that loop. This takes the place of a liveness
// analysis: a definition precedes all that it dominates, so the only way back
// to a use is a backward jump that lands after the definition.
func (a *allocator) coverLoops(loops []span) {
	// The loops that start after the current interval does, merged where they
	// overlap; the earliest is last.
	var later []span
	for i := len(a.intervals) - 1; i >= 0; i-- {
		iv := &a.intervals[i]
		for ; len(loops) > 0 && loops[len(loops)-1].start > iv.start; loops = loops[:len(loops)-1] {
			loop := loops[len(loops)-1]
			for ; len(later) > 0 && later[len(later)-1].start <= loop.end; later = later[:len(later)-1] {
				loop.end = max(loop.end, later[len(later)-1].end)
			}
			later = append(later, loop)
		}
		if k := sort.Search(len(later), func(k int) bool { return later[k].start <= iv.end }); k < len(later) {
			iv.end = max(iv.end, later[k].end)
		}
	}
}
