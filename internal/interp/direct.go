package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
)

// A whole program spends its time on plain accesses through plain pointers. The
// steps here do those at once, and leave every other case to the general ones.

// direct returns the bytes at p if no attribute or earlier choice has a say in the access, or else nil.
func (m *Machine) direct(p *mem.Cell, size int, align uint64, mode ir.Access) []mem.Byte {
	v := m.origins[p.Ref]
	o := &v.own
	at := p.Bits - o.Base
	if p.Marks != mem.Pointer || p.Loose != 0 || v.parent != nil || at >= uint64(len(o.Bytes)) || uint64(size) > uint64(len(o.Bytes))-at ||
		at&(align-1) != 0 || align > o.Align || o.Dead || len(o.Guards) > 0 || o.copied {
		return nil
	}
	if f := m.frame; int(p.Ref) < f.base && (f.permitted&mode == 0 || f.belowTail && o.Kind == stackObject) || mode == ir.Write && o.Constant {
		return nil
	}
	from, to := int(at), int(at)+size
	if (len(o.Records)+len(m.step.claims) > 0 || m.Program.callClaims) && !m.keepType(o, from, to, mode) {
		m.keepClaims(o, from, to, mode)
	}
	if mode == ir.Write {
		o.Stored.Add(from, to)
		o.Written, m.accessed = true, o
		m.effects++
	}
	return o.Bytes[from:to]
}

// isWord reports whether a value is one little-endian cell of whole bytes.
func isWord(s *mem.Shape) bool { return len(s.Parts) == 1 && !s.Gaps && s.Parts[0].Dir > 0 }

func (c *compiler) directLoad(dst, p Value, align uint64) {
	to, from, size := dst.at, p.at, dst.Size
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		bytes := m.direct(&r[from], size, align, ir.Read)
		if bytes == nil {
			m.load(dst.in(r), dst.Shape, &r[from], align)
			return
		}
		var bits uint64
		first := &bytes[0]
		for i := range bytes {
			b := &bytes[i]
			if b.Loose|b.Undef|b.Poison != 0 || b.Marks != first.Marks ||
				b.Marks != 0 && (b.Marks != mem.Pointer || b.Ref != first.Ref || b.Piece != mem.Piece(i, size)) {
				r[to] = m.decodeMarked(bytes, dst.Parts[0])
				return
			}
			bits |= uint64(b.Bits) << (8 * uint(i) % 64)
		}
		r[to] = mem.Cell{Bits: bits, Marks: first.Marks, Ref: first.Ref}
	})
}

func (c *compiler) directStore(v, p Value, align uint64) {
	from, to, size := v.at, p.at, v.Size
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		var bytes []mem.Byte
		x := &r[from]
		if x.Loose == 0 && x.Marks&^mem.Pointer == 0 {
			bytes = m.direct(&r[to], size, align, ir.Write)
		}
		switch {
		case bytes == nil:
			m.store(v.in(r), v.Shape, &r[to], align)
		case x.Marks == 0:
			for i := range bytes {
				bytes[i] = mem.Byte{Bits: uint8(x.Bits >> (8 * uint(i) % 64))}
			}
		default:
			for i := range bytes {
				bytes[i] = mem.Byte{Bits: uint8(x.Bits >> (8 * uint(i) % 64)), Marks: mem.Pointer, Ref: x.Ref, Piece: mem.Piece(i, size)}
			}
			m.storedPointer(x.Ref)
		}
	})
}

// directOffset computes a getelementptr of 64-bit pointers that only moves forward within its object, and reports whether it was one.
func (m *Machine) directOffset(g *gepPlan, r []mem.Cell) bool {
	const small = 1 << 28
	p := r[g.base.at]
	if p.Marks != mem.Pointer || p.Loose != 0 {
		return false
	}
	o := m.Object(p.Ref)
	at := p.Bits - o.Base
	for k := range g.indices {
		index := &r[g.indices[k].at]
		if !index.Plain() || index.Bits|g.scales[k]|at >= small {
			return false
		}
		at += index.Bits * g.scales[k]
	}
	if p.Bits = o.Base + at; at <= o.Size {
		r[g.dst.at] = p
	}
	return at <= o.Size
}

// keepType is keepClaims for an access that claims only a type, to an object with no other claims. It reports whether it was one.
func (m *Machine) keepType(o *Object, from, to int, mode ir.Access) bool {
	claims := m.step.claims
	if len(claims) > 1 || len(claims) == 1 && claims[0].Kind != TypeClaim || m.Program.callClaims {
		return false
	}
	missing := len(claims) == 1 && mode == ir.Write
	for i := range o.Records {
		switch r := &o.Records[i]; {
		case r.Kind != TypeClaim:
			return false
		case len(claims) == 1 && r.Claim == claims[0]:
			if missing = false; mode == ir.Write {
				r.Written.Add(from, to)
			}
		case mode == ir.Write:
			r.Written.Remove(from, to)
		case len(claims) == 1 && r.Written.Meets(from, to) && claims[0].excludes(r.Claim):
			return false
		}
	}
	if missing {
		o.record(claims[0], 0).Written.Add(from, to)
	}
	return true
}

// directPromises emits the promises that a front end makes of a pointer as one step, which
// passes over those that emit gives if the pointer plainly keeps them.
func (c *compiler) directPromises(v Value, attrs ir.Attrs, emit func() Value) Value {
	size, align := max(attrs.Int(ir.AttrDereferenceable), attrs.Int(ir.AttrDereferenceableOrNull)), max(attrs.Int(ir.AttrAlign), 1)
	if !c.options.Whole || !v.Ty.IsPointer() || size == 0 && align == 1 && !attrs.Has(ir.AttrNonNull) || attrs.Has(ir.AttrSRet) || attrs.Has(ir.AttrByRef) {
		return emit()
	}
	var result, past int
	returned := c.at != nil && c.at.Op == ir.Ret
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		p := &r[v.at]
		if p.Marks != mem.Pointer || p.Loose != 0 {
			return
		}
		origin := m.origins[p.Ref]
		if o := origin.object; o.holds(p.Bits, size) && p.Bits&(align-1) == 0 && align <= o.Align && !o.Dead && o.Base != 0 && origin.room == 0 && (!returned || !m.ownStack(p)) {
			r[result], m.next = *p, past
		}
	})
	checked := emit()
	result, past = checked.at, len(c.fn.Steps)
	return checked
}

// directBranch emits, ahead of a comparison of words whose only use is the branch after it, one step that does both.
func (c *compiler) directBranch(in *ir.Instr) {
	branch := in.Next()
	if in.Op != ir.ICmp || len(in.Uses()) != 1 || in.Uses()[0].User != branch || branch.Op != ir.Br || in.Flags != 0 || in.Arg(0).Type().IsVector() {
		return
	}
	x, y := c.operand(in.Arg(0)), c.operand(in.Arg(1))
	if len(x.Parts) != 1 {
		return
	}
	yes, no := c.edge(branch.Succs()[0]), c.edge(branch.Succs()[1])
	var sign uint64
	if in.Pred.IsSigned() {
		sign = 1 << (x.Width() - 1)
	}
	// ways has where it goes if x is less than y, equal to it, and greater.
	ways := [3]*edge{no, no, no}
	for i, preds := range [...][]ir.Predicate{{ir.NE, ir.ULT, ir.SLT, ir.ULE, ir.SLE}, {ir.EQ, ir.ULE, ir.SLE, ir.UGE, ir.SGE}, {ir.NE, ir.UGT, ir.SGT, ir.UGE, ir.SGE}} {
		if slices.Contains(preds, in.Pred) {
			ways[i] = yes
		}
	}
	left, right := x.at, y.at
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		p, q := &r[left], &r[right]
		if p.Loose|q.Loose|uint64(p.Marks|q.Marks) != 0 && (sign != 0 || !x.Ty.IsPointer() || !m.comparable(p, q, ways[0] == ways[2])) {
			return
		}
		switch a, b := p.Bits^sign, q.Bits^sign; {
		case a < b:
			m.follow(ways[0], r)
		case a == b:
			m.follow(ways[1], r)
		default:
			m.follow(ways[2], r)
		}
	})
}
