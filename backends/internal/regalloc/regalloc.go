// Package regalloc gives each value of a machine function a register or a
// spill slot, by linear scan, for any target.
//
// A value keeps one place for all its life. Nothing is inserted to spill or
// reload it: selection takes slots as operands, and either folds them or goes
// through registers that it has kept back.
package regalloc

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/mir"
)

type allocator struct {
	m *mir.Machine
	f *mir.Func

	intervals []interval  // in order of start
	lastJump  []int32     // by label; 0 if there is none, as a function never starts with a jump
	hints     []mir.Value // by value: another whose place would save a move
	places    []mir.Value // by value; None for one that is never used

	holder   [mir.FirstValue]interval // by register: the last interval to take it
	clobbers [mir.FirstValue][]int32  // by register: instructions yet to come that overwrite it
	taken    mir.RegSet
}

// Allocate rewrites f so that it has no virtual values and no parallel copies,
// and saves and restores the callee-saved registers that it uses.
func Allocate(m *mir.Machine, f *mir.Func) {
	a := allocator{m: m, f: f, hints: make([]mir.Value, len(f.Values)), places: make([]mir.Value, len(f.Values))}
	for v, info := range f.Values {
		if info.Kind != mir.Virtual {
			a.places[v] = mir.Value(v)
		}
	}
	a.findIntervals()
	for _, iv := range a.intervals {
		a.assignRegister(iv)
	}
	a.assignSlots(false, m.Word())
	a.assignSlots(true, m.FloatSlot)
	a.rewrite()
}

// suggest asks that v share the place of other, unless it has a better hint:
// one that is a physical register, or a label's parameter.
func (a *allocator) suggest(v, other mir.Value) {
	if kind := a.f.Values[other].Kind; kind == mir.Register || kind == mir.Virtual {
		if a.hints[v] == mir.None || other.IsReg() || other < a.hints[v] {
			a.hints[v] = other
		}
	}
}

func (a *allocator) noteClobbers(at int32, set mir.RegSet) {
	for rest := uint64(set); rest != 0; rest &= rest - 1 {
		r := bits.TrailingZeros64(rest)
		a.clobbers[r] = append(a.clobbers[r], at)
	}
}

// survives reports whether no instruction strictly inside iv overwrites r.
func (a *allocator) survives(r mir.Value, iv interval) bool {
	for len(a.clobbers[r]) > 0 && a.clobbers[r][0] <= iv.start {
		a.clobbers[r] = a.clobbers[r][1:]
	}
	return len(a.clobbers[r]) == 0 || a.clobbers[r][0] >= faultyEnd(a.m.Faults, iv)
}

// assignRegister gives iv a free register, the hinted one for choice. Failing
// that, whichever of iv and its rivals lives longest goes without.
func (a *allocator) assignRegister(iv interval) {
	regs := a.m.Ints
	if a.f.Values[iv.value].Float {
		regs = a.m.Floats
	}
	hint := a.places[a.hints[iv.value]]
	free, victim, furthest := mir.None, mir.None, iv.end
	for _, r := range regs {
		switch end := a.holder[r].end; {
		case !a.survives(r, iv):
		case end <= iv.start && (free == mir.None || r == hint):
			free = r
		case end > furthest:
			victim, furthest = r, end
		}
	}
	if free == mir.None {
		if victim == mir.None {
			return
		}
		a.places[a.holder[victim].value] = mir.None
		free = victim
	}
	a.holder[free], a.places[iv.value] = iv, free
	a.taken |= mir.Regs(free)
}

// assignSlots gives slots to the values of one class that got no register,
// reusing the slot of one that has ended.
func (a *allocator) assignSlots(float bool, size int64) {
	var byStart []interval
	for _, iv := range a.intervals {
		if a.places[iv.value] == mir.None && a.f.Values[iv.value].Float == float {
			byStart = append(byStart, iv)
		}
	}
	byEnd := slices.Clone(byStart)
	slices.SortFunc(byEnd, func(x, y interval) int { return cmp.Compare(x.end, y.end) })
	var free []mir.Value
	for _, iv := range byStart {
		for ; byEnd[0].end <= iv.start; byEnd = byEnd[1:] {
			free = append(free, a.places[byEnd[0].value])
		}
		if len(free) == 0 {
			free = append(free, a.newSlot(float, size))
		}
		a.places[iv.value], free = free[len(free)-1], free[:len(free)-1]
	}
}

func (a *allocator) newSlot(float bool, size int64) mir.Value {
	return a.f.NewValue(mir.Info{Kind: mir.Slot, Float: float, Imm: a.f.Reserve(size, size)})
}
