package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// addressBits returns how many bits of a pointer of type t are its address.
func (c *compiler) addressBits(t *ir.Type) int {
	if c.options.Release >= meaning.ComparesAddresses {
		return c.layout.IndexBits(t.Scalar().AddrSpace)
	}
	return c.layout.PointerBits(t.Scalar().AddrSpace)
}

// narrow emits the replacement of each pointer in v by one that allows only
// what rules do, and unless within is nil, only at those offsets from it.
func (c *compiler) narrow(v Value, rules *param, within *num.Range) {
	c.do(v, func(m *Machine, _ *step, r []mem.Cell) {
		for i, p := range v.in(r) {
			if !p.Is(mem.Pointer) {
				continue
			}
			view, ref := m.newOrigin()
			view.object, view.parent, view.rules, view.lasting = m.Object(p.Ref), m.origins[p.Ref], rules, true
			if view.denied = ir.ReadWrite &^ rules.access; within != nil {
				view.address, view.room = p.Bits+uint64(within.Lo.Int64()), within.Hi.Sub(within.Lo).Uint64()
			}
			r[v.at+i].Ref = ref
		}
	})
}

// keeping returns the rules for a copy of a pointer of which only some parts are kept.
func keeping(parts ir.Capture) *param {
	return &param{access: accessOf(parts), captures: ir.Captures{Other: parts, Ret: parts}}
}

// accessOf returns what may be done through a pointer of which the given parts have been kept.
func accessOf(parts ir.Capture) ir.Access {
	switch parts & ir.CaptureProvenance {
	case ir.CaptureProvenance:
		return ir.ReadWrite
	case ir.CaptureReadProvenance:
		return ir.Read
	}
	return ir.NoAccess
}

// AsNumber returns a pointer's address as an integer, and any other cell as it is.
func (m *Machine) AsNumber(c mem.Cell) mem.Cell {
	if !c.Is(mem.Pointer) {
		return c
	}
	o := m.Object(c.Ref)
	m.observeAddress(c.Ref)
	m.Relied |= runs.OnAddress
	m.leaks++
	o.exposed = true
	c.Marks, c.Ref = c.Marks&^mem.Whole, 0
	if !o.Placed && m.process == nil {
		c.Loose |= ^(o.Align - 1)
		c.Deps |= mem.Unknown
	}
	return c
}

// pointerDifference subtracts two addresses in one object, which does not depend on where that lies.
func (m *Machine) pointerDifference(op *scalar.Op, in *inputs, dst []mem.Cell) bool {
	if !in.lanes[0][0].Is(mem.Pointer) || op.Meaning != scalar.OfOpcode(ir.Sub) || op.Word == nil || op.Flags != 0 {
		return false
	}
	x, y := in.lanes[0][0], in.lanes[1][0]
	if !y.Is(mem.Pointer) || m.Object(x.Ref) != m.Object(y.Ref) || x.Depends()|y.Depends() != 0 {
		return false
	}
	dst[0] = mem.Cell{Bits: (x.Bits - y.Bits) & scalar.Mask(op.Out)}
	return true
}

// pointerOr sets bits of an alloca's address that lie below its alignment. That
// moves the address by the same distance wherever the alloca lies, so the
// integer still remembers its pointer.
func (m *Machine) pointerOr(op *scalar.Op, in *inputs, dst []mem.Cell) bool {
	if op.Meaning != scalar.OfOpcode(ir.Or) || op.Word == nil {
		return false
	}
	p, set := in.lanes[0][0], in.lanes[1][0]
	if !p.Is(mem.Pointer) {
		p, set = set, p
	}
	if p.Marks != mem.Pointer|mem.Wild || p.Loose != 0 || !set.Plain() || op.Flags.Has(ir.Disjoint) && p.Bits&set.Bits != 0 {
		return false
	}
	// What was promised of a copy of the pointer need not hold of an address that is computed from it.
	if o := m.Object(p.Ref); o.Kind != stackObject || set.Bits >= o.Align || m.origins[p.Ref].parent != nil {
		return false
	}
	m.AsNumber(p) // The address is given away, as by any other arithmetic.
	p.Bits |= set.Bits
	dst[0] = p
	return true
}

func (c *compiler) pointerCast(in *ir.Instr, dst Value) {
	c.finish(in, nil, dst, func(dst Value) { c.convertPointer(in, dst) })
}

func (c *compiler) convertPointer(in *ir.Instr, dst Value) {
	from := c.operand(in.Arg(0))
	if in.Op == ir.AddrSpaceCast {
		c.addrSpaceCast(dst, from)
		return
	}
	space := max(from.Ty.Scalar().AddrSpace, dst.Ty.Scalar().AddrSpace)
	if c.layout.NonIntegral(space) {
		refuse("a cast between an integer and a non-integral pointer")
	}
	if in.Op != ir.IntToPtr {
		// The integer remembers its pointer, for as long as it is only copied.
		source, marked := from, c.temp(from.Ty)
		c.do(marked, func(m *Machine, _ *step, r []mem.Cell) {
			for i, p := range source.in(r) {
				if p.Is(mem.Pointer) {
					m.observeAddress(p.Ref)
					m.Object(p.Ref).exposed = true
					p.Marks |= mem.Wild
				}
				if !p.Is(mem.Pointer) && m.process == nil && m.hidesAddresses() {
					m.mayBeUndefined(addressUsed)
				}
				r[marked.at+i] = p
			}
		})
		if from = marked; in.Op == ir.PtrToAddr {
			c.narrow(from, keeping(ir.CaptureAddress), nil)
		}
	}
	c.move(dst, c.resize(from, dst.Width(), ir.ZExt, 0))
}

// addrSpaceCast keeps the address, which is one of the mappings that a target may have.
func (c *compiler) addrSpaceCast(dst, from Value) {
	c.program.castsSpaces = true
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		m.Relied |= runs.OnAddress
		mask := scalar.Mask(dst.Width())
		for i, p := range from.in(r) {
			switch {
			case p.Is(mem.Undef):
				p = mem.UndefCell(dst.Width())
			case (p.Bits|p.Loose)&^mask != 0:
				p = mem.UnknownCell(p.Bits&mask, dst.Width())
			}
			r[dst.at+i] = p
		}
	})
}

func (c *compiler) icmp(in *ir.Instr, dst Value) {
	c.equate(in.Pred, in.Flags, dst, c.operand(in.Arg(0)), c.operand(in.Arg(1)))
}

// equate emits a comparison of integers or of pointers.
func (c *compiler) equate(pred ir.Predicate, flags ir.Flags, dst, x, y Value) {
	t, op := x.Ty, scalar.Op{Meaning: scalar.OfOpcode(ir.ICmp), Pred: pred, Flags: flags}
	if !t.Scalar().IsPointer() {
		c.apply(op, dst, x, y)
		return
	}
	a, b := c.temp(t), c.temp(t)
	equality := pred == ir.EQ || pred == ir.NE
	simple := !pred.IsSigned() && flags == 0
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		for i := range x.Parts {
			p, q := r[x.at+i], r[y.at+i]
			if simple && m.comparable(&p, &q, equality) {
				p, q = mem.Cell{Bits: p.Bits}, mem.Cell{Bits: q.Bits}
			}
			r[a.at+i], r[b.at+i] = p, q
		}
	})
	width := c.addressBits(t)
	c.apply(op, dst, c.resize(a, width, ir.ZExt, 0), c.resize(b, width, ir.ZExt, 0))
}

// comparable reports whether two pointers compare in the same way wherever their objects lie.
func (m *Machine) comparable(p, q *mem.Cell, equality bool) bool {
	if (p.Marks|q.Marks)&^(mem.Pointer|mem.Wild) != 0 || p.Loose|q.Loose != 0 {
		return false
	}
	if !p.Is(mem.Pointer) {
		p, q = q, p
	}
	if !p.Is(mem.Pointer) {
		return true
	}
	a := m.Object(p.Ref)
	if !q.Is(mem.Pointer) {
		if a.mayBeNull() {
			m.Relied |= runs.OnAddress
		}
		return q.Bits == 0 && a.holds(p.Bits, 0)
	}
	b := m.Object(q.Ref)
	if a == b {
		return equality || a.holds(p.Bits, 0) && a.holds(q.Bits, 0)
	}
	if !a.Local() && !b.Local() {
		m.Relied |= runs.OnAddress
	}
	if (a.Interchangeable() && b.Constant || b.Interchangeable() && a.Constant) && m.mayHoldTheSame(a, b) {
		m.mayBeUndefined("a constant that is unnamed_addr may share its address with another")
	}
	return equality && a.occupies(p.Bits) && b.occupies(q.Bits) && (!a.Mergeable() && !b.Mergeable() || a.Kind != b.Kind)
}

func (m *Machine) mayHoldTheSame(a, b *Object) bool {
	known := func(o *Object) bool {
		return o.Symbol.Variable != nil && !isInput(o.Symbol.Variable) && o.Size <= uint64(m.Program.Options.Memory)
	}
	return a.Size == b.Size && (!known(a) || !known(b) || slices.Equal(a.Symbol.Initializer().Bytes, b.Symbol.Initializer().Bytes))
}

// mayBeNull reports whether on some input the object's address is null.
func (o *Object) mayBeNull() bool {
	return o.offSpace || o.Kind == SymbolObject && (o.Symbol.Info().Linkage == ir.ExternWeak || o.Symbol.Type().AddrSpace != 0)
}

// occupies reports whether no other object can have a byte at this address now.
func (o *Object) occupies(address uint64) bool {
	return !o.Dead && (o.holds(address, 1) || o.Kind == SymbolObject && o.Symbol.Function != nil && address == o.Base)
}

// Mergeable reports whether the object may share its address with an equal one.
func (o *Object) Mergeable() bool {
	return o.Kind == SymbolObject && o.Constant && (o.Symbol.Internal || o.Symbol.Info().Unnamed != "" && o.Symbol.Variable != nil && !isInput(o.Symbol.Variable))
}

// Interchangeable reports whether the object is a constant whose address has no significance.
func (o *Object) Interchangeable() bool {
	return o.Mergeable() && o.Symbol.Variable != nil && o.Symbol.Info().Unnamed != ""
}
