package mutate

import (
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// abandon leaves an instruction with no use, though it may still have an effect or promise something.
func (m *Mutator) abandon() bool {
	in := m.instruction(func(in *ir.Instr) bool {
		return (in.Op == ir.Load || in.Op == ir.Call || in.Atomic != nil) && isNumeric(in.Type()) && len(in.Uses()) > 0
	})
	if in == nil {
		return false
	}
	in.ReplaceUses(pick(m, append(earlier(in, in.Type()), m.constant(in.Type()))...))
	return true
}

// twin computes a value a second time with other flags, and lets the outside
// see the one that promises less, so that merging the two must drop a promise.
func (m *Mutator) twin() bool {
	in := m.instruction(func(in *ir.Instr) bool {
		return (flagsFor(in) != 0 || in.Intrinsic().IsPure()) && isNumeric(in.Type()) && in.Op != ir.Phi
	})
	if in == nil || !m.has(gen.ExternalCalls) {
		return false
	}
	copied := ir.NewMapping().Instr(in)
	copied.Name = ""
	in.Parent().Insert(copied, pick(m, in, in.Next()))
	copied.Flags &^= flagsFor(in)
	if flagsFor(in) == 0 || in.Op == ir.Call && m.oneIn(2) {
		in.Call.RetAttrs = m.somePromise(in.Type())
	} else {
		in.Flags |= pick(m, slices.Collect(flagsFor(in).All())...)
	}
	m.observe(copied)
	return true
}

// changeAccess makes a load or store volatile or plain, or changes the alignment that it claims.
func (m *Mutator) changeAccess() bool {
	in := m.instruction(func(in *ir.Instr) bool { return (in.Op == ir.Load || in.Op == ir.Store) && in.Atomic == nil })
	if in == nil {
		return false
	}
	if align := pick[uint64](m, 1, 2, 4, 8, 16); align != in.Align && !m.oneIn(3) {
		in.Align = align
		return true
	}
	in.Flags ^= ir.Volatile
	return m.has(gen.Volatile) || in.Flags&ir.Volatile == 0
}

// promise makes a call claim something of its result, which a fold must not pass on to another value.
func (m *Mutator) promise() bool {
	in := m.instruction(func(in *ir.Instr) bool {
		return in.Op == ir.Call && (isNumeric(in.Type()) || in.Type().IsPointer()) && len(in.Call.RetAttrs) == 0
	})
	if in == nil {
		return false
	}
	in.Call.RetAttrs = m.somePromise(in.Type())
	return true
}

func (m *Mutator) somePromise(result *ir.Type) ir.Attrs {
	attr := ir.Attr{Kind: ir.AttrNoUndef}
	switch t := result.Scalar(); {
	case m.oneIn(3):
	case t.IsInt() && t.Bits > 3:
		least := m.Rand.Uint64N(3)
		attr = ir.Attr{Kind: ir.AttrRange, Ranges: []num.Range{{Lo: num.FromUint(t.Bits, least), Hi: num.FromUint(t.Bits, least+1+m.Rand.Uint64N(8))}}}
	case t.IsPointer():
		attr = pick(m, ir.Attr{Kind: ir.AttrNonNull}, ir.IntAttr(ir.AttrAlign, 8), ir.IntAttr(ir.AttrDereferenceable, 4))
	case t.IsFloat():
		attr = ir.Attr{Kind: ir.AttrNoFPClass, Classes: pick(m, ir.AnyNaN, ir.AnyInf, ir.AnyZero)}
	}
	return ir.Attrs{attr}
}

// demote keeps every phi's value in a stack slot, as a front end would.
func (m *Mutator) demote() bool {
	var phis []*ir.Instr
	for in := range m.f.Instrs() {
		switch {
		case in.Op == ir.Invoke:
			return false
		case in.Op == ir.Phi && !in.Type().Scalable:
			phis = append(phis, in)
		}
	}
	if phis == nil || !m.has(gen.Allocas) {
		return false
	}
	slots := map[*ir.Instr]*ir.Instr{}
	for _, phi := range phis {
		slots[phi] = ir.Before(m.f.Entry().First()).Alloca(phi.Type(), m.f.Module().Layout.Align(phi.Type()))
	}
	// Where one phi feeds another, the two are one variable, which only some paths assign.
	for _, phi := range phis {
		for _, v := range phi.Args() {
			if inner, ok := v.(*ir.Instr); ok && slots[inner] != nil && len(inner.Uses()) == 1 {
				slots[inner] = slots[phi]
			}
		}
	}
	for _, phi := range phis {
		for i, v := range phi.Args() {
			if inner, _ := v.(*ir.Instr); slots[inner] != slots[phi] {
				ir.Before(phi.Incoming()[i].Terminator()).Store(v, slots[phi], slots[phi].Align)
			}
		}
	}
	for _, phi := range phis {
		edit.Replace(phi, ir.Before(phi.Parent().FirstNonPhi()).Load(phi.Type(), slots[phi], slots[phi].Align))
	}
	return true
}
