package inputs

import (
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// repair changes an input on which a run was undefined or met a limit, so that
// the next may get further. This is how memory comes to be built: a pointer
// gets its object when it is followed, and an object its size when it is overrun.
func (e *editor) repair() bool {
	f, filled := e.flow, false
	for i := range f.Reads {
		if f.Reads[i].Blank && e.set(&f.Reads[i], goal{}) {
			filled = true
		}
	}
	return filled || f.Fault != nil && f.Ending == runs.Undefined && e.repairOperands() || e.turnBack()
}

func (e *editor) repairOperands() bool {
	in, operands := e.flow.Fault, e.flow.Operands
	start := e.rng.IntN(max(len(in.Args()), 1))
	for n := range in.Args() {
		i := (start + n) % len(in.Args())
		if follows(in, i) && e.repairPointer(operands[i], e.reach(in, i), max(in.Align, 1)) {
			return true
		}
	}
	if in.Op == ir.Load && len(operands) == 2 {
		return e.repairLoaded(in, operands[1])
	}
	if in.Intrinsic() == ir.Assume {
		return e.want(operands[0], number(1))
	}
	for n := range in.Args() {
		if i := (start + n) % len(in.Args()); in.Op != ir.Store && in.Arg(i).Type().IsInt() && !e.chance(4) && e.tame(operands[i]) {
			return true
		}
	}
	return false
}

// follows reports whether an instruction may need an object behind operand i.
func follows(in *ir.Instr, i int) bool {
	return in.Arg(i).Type().IsPointer() && (in.Op != ir.Store || i == 1)
}

// reach returns how many bytes the faulty instruction may need behind operand i.
func (e *editor) reach(in *ir.Instr, i int) uint64 {
	switch {
	case in.Op == ir.Ret:
		return in.Parent().Parent().RetAttrs.Int(ir.AttrDereferenceable)
	case in.Call == nil:
		return e.layout.StoreSize(in.AccessType())
	}
	size := max(in.Call.Arg(i).Int(ir.AttrDereferenceable), 1)
	if f := in.CalledFunction(); f != nil && f.IsDeclaration() && len(in.CallArgs()) > 2 && in.Arg(2).Type().IsInt() {
		size = max(size, e.flow.Operands[2].Bits) // as in memcpy, memcmp and their kin
	}
	return size
}

// repairPointer reports whether p lacked size aligned bytes, and may have them now.
func (e *editor) repairPointer(p interp.Traced, size, align uint64) bool {
	lane, room := e.flow.Locate(p)
	at, root := lane.Bits.Uint64(), e.root(p)
	switch {
	case root != nil && (!p.IsPointer() || !canRepeat(lane.Object) && e.flow.Reads[root.Read].Part == interp.InResult && at+size > room):
		return e.set(&e.flow.Reads[root.Read], e.fresh())
	case !p.IsPointer():
		return false
	case at <= room && size <= room-at:
		return at%align != 0 && e.want(p, e.now(p).plus(-(at%align)))
	case size > largestSize || size > room && lane.Object.Kind != runs.CallerObject:
		return false
	case at < largestSize && !e.chance(4) && e.grow(lane.Object, at+size):
		return true
	case -at < firstSize && root != nil && !e.chance(4):
		// It points to a member, and the code goes back to the start of the struct.
		return e.set(&e.flow.Reads[root.Read], e.now(root.Result).plus((-at+15)&^15))
	}
	return e.shorten(p)
}

// shorten makes an index small that has led a pointer out of its object.
func (e *editor) shorten(p interp.Traced) bool {
	var farthest interp.Traced
	for t := &e.flow.Terms[p.Term]; t.Op == ir.GetElementPtr; t = &e.flow.Terms[t.X.Term] {
		if t.Y.Term != 0 && t.Y.Bits > farthest.Bits {
			farthest = t.Y
		}
	}
	return e.want(farthest, number(e.rng.Uint64N(4)<<e.rng.IntN(5)))
}

// repairLoaded makes what a load read keep the promises of its metadata.
func (e *editor) repairLoaded(in *ir.Instr, v interp.Traced) bool {
	if limits := in.Metadata.Find(ir.MetaRange); limits != nil {
		least, _ := ir.BitsOf(limits.ValueAt(0))
		return e.want(v, number(least.Limb(0)+e.rng.Uint64N(2)))
	}
	return in.Type().IsPointer() && !v.IsPointer() && e.want(v, e.fresh())
}

// tame makes a number small, which cures most overflows, lengths and divisors.
func (e *editor) tame(v interp.Traced) bool {
	if e.flow.Terms[v.Term].Width == 1 || e.chance(4) {
		return e.shake(v)
	}
	return e.want(v, number(e.distance()))
}

// turnBack sends one of the last forks that depend on the input another way.
func (e *editor) turnBack() bool {
	const window = 64
	forks := e.flow.Forks
	for i := len(forks) - 1; i >= max(len(forks)-window, 0); i-- {
		if f := &forks[i]; f.X.Term|f.Y.Term != 0 && f.Ways > 1 && !e.chance(3) && e.steer(f, e.otherWay(f)) {
			return true
		}
	}
	return false
}

func (e *editor) otherWay(f *interp.Fork) int32 {
	return (f.Taken + 1 + e.rng.Int32N(f.Ways-1)) % f.Ways
}
