package facts

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Limits that keep each question's cost constant.
const (
	maxDepth = 6
	maxFan   = 8 // the inputs of a phi, or the uses of a value
)

// Analysis finds facts about the values of one function, and remembers them.
type Analysis struct {
	plainFloats bool
	// An entry rests only on the entries of the instruction's operands. It is nil
	// for the many of which nothing is known.
	known map[*ir.Instr]*Fact
}

// New returns an analysis of f.
func New(f *ir.Function) *Analysis {
	return &Analysis{plainFloats: fold.PlainFloats(f), known: make(map[*ir.Instr]*Fact, f.Size())}
}

// Covers reports whether there are facts about values of type t.
func Covers(t *ir.Type) bool { return t.Scalar().IsInt() || t.Scalar().IsFloat() }

// Of returns what is known of a value whose type is covered.
func (a *Analysis) Of(v ir.Value) Fact { return a.of(v, maxDepth) }

// Afresh is Of, but looks again at operands that may have been too far away before.
func (a *Analysis) Afresh(in *ir.Instr) Fact { return a.record(in, maxDepth) }

// Forget must be called before an instruction is replaced or erased. Even a
// refinement can spoil a fact, by turning poison into a value outside the set.
func (a *Analysis) Forget(in *ir.Instr) {
	for stale := []*ir.Instr{in}; len(stale) > 0; {
		next := stale[len(stale)-1]
		stale = stale[:len(stale)-1]
		if _, recorded := a.known[next]; !recorded {
			continue
		}
		delete(a.known, next)
		for _, use := range next.Uses() {
			stale = append(stale, use.User)
		}
	}
}

func (a *Analysis) of(v ir.Value, depth int) Fact {
	switch v := v.(type) {
	case *ir.Const:
		return ofConstant(v)
	case *ir.Param:
		f := Unknown(v.Type().Scalar().Bits)
		f.promise(v.Attrs)
		f.assume(v, v.Parent().Entry().First())
		return f
	case *ir.Instr:
		f, recorded := a.known[v]
		if f != nil {
			return *f
		}
		if !recorded && depth > 0 {
			return a.record(v, depth)
		}
	}
	return Unknown(v.Type().Scalar().Bits)
}

func (a *Analysis) record(in *ir.Instr, depth int) Fact {
	// The entry is there from the start, for a loop to find.
	a.known[in] = nil
	f := a.derive(in, depth-1)
	if in.Call != nil {
		f.promise(in.Call.RetAttrs)
	}
	if ranges := in.Metadata.Find(ir.MetaRange); ranges != nil {
		f.promiseRanges(ranges)
	}
	f.assume(in, in.Next())
	if !f.isUnknown() {
		a.known[in] = new(f)
	}
	return f
}

func (a *Analysis) derive(in *ir.Instr, depth int) Fact {
	width, args := in.Type().Scalar().Bits, fold.Operands(in)
	switch {
	case isLoose(in.Op, in.Flags):
	case in.Op == ir.Load:
		return ofTable(in)
	case in.Op == ir.Phi && len(args) > 0 && len(args) <= maxFan:
		return a.ofAny(args, depth)
	case in.Op == ir.ExtractElement:
		return a.of(args[0], depth)
	case in.Op == ir.InsertElement, in.Op == ir.ShuffleVector && !slices.Contains(in.Indices, ir.PoisonLane):
		return a.ofAny(args[:2], depth)
	case a.transfers(in, args):
		var operands [3]Fact
		for i, arg := range args {
			operands[i] = a.of(arg, depth)
		}
		return Transfer(fold.OpOf(in), in.Flags, operands[:len(args)]...)
	}
	return Unknown(width)
}

// transfers reports whether each lane of in comes from that lane of its operands.
func (a *Analysis) transfers(in *ir.Instr, args []ir.Value) bool {
	switch {
	case len(args) == 0 || len(args) > 3 || slices.ContainsFunc(args, func(v ir.Value) bool { return !Covers(v.Type()) }):
		return false
	case !a.plainFloats && (in.Type().Scalar().IsFloat() || args[0].Type().Scalar().IsFloat()):
		return false
	case in.Op == ir.BitCast:
		return in.Type().Scalar().Bits == args[0].Type().Scalar().Bits
	}
	return in.Op.IsBinary() || in.Op.IsCast() || in.Op == ir.FNeg || in.Op == ir.ICmp || in.Op == ir.FCmp ||
		in.Op == ir.Select || in.Op == ir.Call && in.Intrinsic().IsPure()
}

func (a *Analysis) ofAny(values []ir.Value, depth int) Fact {
	f := a.of(values[0], depth)
	for _, v := range values[1:] {
		g := a.of(v, depth)
		f = f.join(&g)
	}
	return f
}

func ofConstant(c *ir.Const) Fact {
	if bits, ok := ir.BitsOf(c); ok {
		return Exactly(c.Ty.Scalar(), bits)
	}
	f, first := Unknown(c.Ty.Scalar().Bits), true
	if c.Kind != ir.AggregateConst {
		return f
	}
	for _, elem := range c.Elems {
		lane, ok := elem.(*ir.Const)
		if !ok || lane.Kind == ir.PoisonConst {
			continue
		}
		if g := ofConstant(lane); first {
			f, first = g, false
		} else {
			f = f.join(&g)
		}
	}
	return f
}

// ofTable returns what is known of a load of one element from a short array of constants.
func ofTable(load *ir.Instr) Fact {
	const longest = 64
	t := load.Type()
	unknown := Unknown(t.Scalar().Bits)
	gep, ok := load.Pointer().(*ir.Instr)
	if !ok || gep.Op != ir.GetElementPtr || !instr.IsPlain(load) || !slices.Contains([]*ir.Type{ir.I8, ir.I16, ir.I32, ir.I64}, t) {
		return unknown
	}
	table, ok := gep.Arg(0).(*ir.Global)
	if !ok || !table.Constant || table.ExternallyInitialized || table.Linkage.IsInterposable() {
		return unknown
	}
	// Every step of the address is then a whole number of elements.
	elements, ok := table.Init.(*ir.Const)
	if !ok || elements.Ty.Kind != ir.ArrayKind || elements.Ty.Elem != t || elements.Ty.Len == 0 || elements.Ty.Len > longest ||
		gep.ElemType != t && gep.ElemType != elements.Ty || load.Parent().Parent().Module().Layout.AllocSize(t) != uint64(t.Bits/8) {
		return unknown
	}
	var f Fact
	for i := range elements.Ty.Len {
		bits, known := ir.BitsOf(elements.Member(i))
		if !known {
			return unknown
		} else if g := Exactly(t, bits); i == 0 {
			f = g
		} else {
			f = f.join(&g)
		}
	}
	return f
}

func (f *Fact) promise(attrs ir.Attrs) {
	if attr := attrs.Find(ir.AttrRange); attr != nil && attr.Ranges[0].Lo.Width() == f.width() {
		f.meet(inRange(attr.Ranges[0]))
	}
	if attr := attrs.Find(ir.AttrNoFPClass); attr != nil {
		f.never |= attr.Classes
	}
}

func (f *Fact) promiseRanges(ranges *ir.Node) {
	var union Fact
	for i := 0; i < len(ranges.Fields); i += 2 {
		lo, loOK := ir.BitsOf(ranges.ValueAt(i))
		hi, hiOK := ir.BitsOf(ranges.ValueAt(i + 1))
		if !loOK || !hiOK || lo.Width() != f.width() || hi.Width() != f.width() {
			return
		}
		if g := inRange(num.Range{Lo: lo, Hi: hi}); i == 0 {
			union = g
		} else {
			union = union.join(&g)
		}
	}
	if len(ranges.Fields) > 0 {
		f.meet(union)
	}
}

// NeverUndef reports whether all uses of v see the same value. It may be poison.
func NeverUndef(v ir.Value) bool { return neverUndef(v, maxDepth) }

func neverUndef(v ir.Value, depth int) bool {
	all := func(values []ir.Value) bool {
		return !slices.ContainsFunc(values, func(v ir.Value) bool { return !neverUndef(v, depth-1) })
	}
	switch v := v.(type) {
	case *ir.Const:
		return v.Kind != ir.UndefConst && all(v.Operands())
	case *ir.Param:
		return v.Attrs.Has(ir.AttrNoUndef)
	case *ir.Instr:
		if v.Op == ir.Freeze || v.Metadata.Find(ir.MetaNoUndef) != nil || v.Call != nil && v.Call.RetAttrs.Has(ir.AttrNoUndef) {
			return true
		}
		computes := v.Op.IsBinary() || v.Op.IsCast() || v.Op == ir.ICmp || v.Op == ir.Select
		return computes && depth > 0 && all(v.Args())
	}
	return true
}
