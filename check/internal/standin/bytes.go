package standin

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// A value of the byte type is what memory holds, so each gets a slot on the stack, and is copied from slot to slot.
// At the edge of a unit it is a vector of i8. A function that does anything else with one stays as it is, and is refused.

const bytesAsMemory = "values of the byte type are taken for memory, and carry no pointer into or out of the function"

func isBytes(t *ir.Type) bool { return t.Scalar().IsByte() }

func mentionsBytes(in *ir.Instr) bool {
	return isBytes(in.Type()) || slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return isBytes(v.Type()) })
}

func usesBytes(f *ir.Function) bool {
	return f.Module().Release > ir.Usual && slices.ContainsFunc(ir.Reach(f), func(s ir.Symbol) bool {
		g, ok := s.(*ir.Function)
		if !ok {
			return false
		}
		for in := range g.Instrs() {
			if mentionsBytes(in) {
				return true
			}
		}
		return g.Sig.Contains(isBytes)
	})
}

// withoutBytes returns copies of the functions, in which those that they reach have been rewritten where that is possible.
func withoutBytes(source, target *ir.Function) (_, _ *ir.Function) {
	from, to := extract(source, target)
	source, target = from.Function(source.Name), to.Function(target.Name)
	for _, f := range slices.Concat(from.Functions, to.Functions) {
		if canLowerBytes(f) && (f == source || f == target || !f.Sig.Contains(isBytes)) {
			(&byteLowering{f: f, slots: map[ir.Value]ir.Value{}}).lower()
		}
	}
	return source, target
}

func canLowerBytes(f *ir.Function) bool {
	whole := func(v ir.Value) bool {
		t := v.Type()
		c, isConstant := v.(*ir.Const)
		return !isBytes(t) || t.Scalar().Bits%8 == 0 && !t.Scalable && (!isConstant || asInteger(c) != nil)
	}
	for in := range f.Instrs() {
		movesBytes := in.Op == ir.BitCast || in.Op == ir.Phi || in.Op == ir.Ret || in.Op == ir.Select && isDefinedBit(in.Arg(0)) ||
			(in.Op == ir.Load || in.Op == ir.Store) && in.Flags == 0 && in.Atomic == nil && len(in.Metadata.Without(copiedMetadata...)) == 0
		if mentionsBytes(in) && (!movesBytes || !whole(in) || slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return !whole(v) })) {
			return false
		}
	}
	return !f.IsDeclaration() && !slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return !whole(p) })
}

// isDefinedBit reports whether a condition is one that may choose between pointers: poison would make their use undefined.
func isDefinedBit(v ir.Value) bool {
	p, isParam := v.(*ir.Param)
	in, isInstr := v.(*ir.Instr)
	return v.Type() == ir.I1 && (isParam && p.Attrs.Has(ir.AttrNoUndef) || isInstr && in.Op == ir.Freeze)
}

// copiedMetadata means on a memcpy what it does on a load or a store.
var copiedMetadata = append(ir.DebugKinds(), "tbaa", "alias.scope", "noalias")

// asInteger returns the constant that is stored as the same bytes, or nil.
func asInteger(c *ir.Const) *ir.Const {
	same := &ir.Const{Kind: c.Kind, Ty: c.Ty.WithScalar(ir.Int(c.Ty.Scalar().Bits)), Bits: c.Bits}
	for _, elem := range c.Elems {
		lane, ok := elem.(*ir.Const)
		if !ok || lane.Kind == ir.ExprConst {
			return nil
		}
		same.Elems = append(same.Elems, asInteger(lane))
	}
	if c.Kind == ir.ExprConst {
		return nil
	}
	return same
}

type byteLowering struct {
	f     *ir.Function
	slots map[ir.Value]ir.Value
}

// outside returns the type that stands for t in a signature.
func (l *byteLowering) outside(t *ir.Type) *ir.Type {
	if !isBytes(t) {
		return t
	}
	return ir.Vector(int(l.f.Module().Layout.StoreSize(t)), ir.I8)
}

func (l *byteLowering) lower() {
	instrs := slices.DeleteFunc(slices.Collect(l.f.Instrs()), func(in *ir.Instr) bool { return !mentionsBytes(in) })
	params := slices.Clone(l.f.Params)
	for i, p := range params {
		if isBytes(p.Type()) {
			params[i] = ir.NewParam(p.Name, l.outside(p.Type()))
			params[i].Attrs, l.slots[p] = p.Attrs, l.holding(params[i])
		}
	}
	for _, in := range instrs {
		l.instr(in)
	}
	for _, in := range instrs {
		if in.Op != ir.Ret {
			in.Erase()
		}
	}
	l.f.SetSignature(l.outside(l.f.Result()), l.f.Sig.Variadic, params...)
}

func (l *byteLowering) newSlot(t *ir.Type) *ir.Instr {
	return ir.Before(l.f.Blocks[0].First()).Alloca(l.outside(t), 1)
}

// holding returns a slot that has a parameter or a constant from the start.
func (l *byteLowering) holding(v ir.Value) ir.Value {
	slot := l.newSlot(v.Type())
	ir.Before(slot.Next()).Store(v, slot, 1)
	return slot
}

func (l *byteLowering) slot(v ir.Value) ir.Value {
	if c, ok := v.(*ir.Const); ok {
		return l.holding(asInteger(c))
	}
	if l.slots[v] == nil {
		l.slots[v] = l.newSlot(v.Type())
	}
	return l.slots[v]
}

func (l *byteLowering) copy(before *ir.Instr, to, from ir.Value, t *ir.Type) *ir.Instr {
	size := ir.ConstInt(ir.I64, int64(l.f.Module().Layout.StoreSize(t)))
	return ir.Before(before).Intrinsic(ir.MemCpy, ir.Void, to, from, size, ir.ConstBool(false))
}

func (l *byteLowering) instr(in *ir.Instr) {
	access := func(call *ir.Instr, pointer int) {
		call.Metadata = in.Metadata
		call.Call.SetArg(pointer, ir.Attrs{ir.IntAttr(ir.AttrAlign, max(in.Align, 1))})
	}
	switch t := in.Type(); {
	case in.Op == ir.Load:
		access(l.copy(in, l.slot(in), in.Pointer(), t), 1)
	case in.Op == ir.Store:
		access(l.copy(in, in.Pointer(), l.slot(in.Arg(0)), in.AccessType()), 0)
	case in.Op == ir.Ret:
		in.SetArg(0, ir.Before(in).Load(l.outside(in.Arg(0).Type()), l.slot(in.Arg(0)), 1))
	case in.Op == ir.Select:
		l.copy(in, l.slot(in), ir.Before(in).Select(in.Arg(0), l.slot(in.Arg(1)), l.slot(in.Arg(2))), t)
	case in.Op == ir.Phi:
		// Each edge has a slot of its own, since the phis of a block read their operands all at once.
		chosen := ir.Before(in).Phi(ir.Ptr)
		edges := map[*ir.Block]ir.Value{}
		for i, from := range in.Incoming() {
			if edges[from] == nil {
				edges[from] = l.newSlot(t)
				l.copy(from.Terminator(), edges[from], l.slot(in.Arg(i)), t)
			}
			chosen.AddIncoming(edges[from], from)
		}
		l.copy(in.Parent().FirstNonPhi(), l.slot(in), chosen, t)
	case !isBytes(t):
		in.ReplaceUses(ir.Before(in).Load(t, l.slot(in.Arg(0)), 1))
	case isBytes(in.Arg(0).Type()):
		l.copy(in, l.slot(in), l.slot(in.Arg(0)), t)
	default:
		ir.Before(in).Store(in.Arg(0), l.slot(in), 1)
	}
}
