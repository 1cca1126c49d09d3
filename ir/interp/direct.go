package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// A whole program spends its time on plain accesses through plain pointers. The
// steps here do those at once, and leave every other case to the general ones.

// direct returns the bytes at p if no attribute or earlier choice has a say in the access, or else nil.
func (m *machine) direct(p *cell, size int, align uint64, mode ir.Access) []mbyte {
	v := m.origins[p.ref]
	o := &v.own
	at := p.bits - o.base
	if p.marks != pointer || p.loose != 0 || v.parent != nil || at >= uint64(len(o.bytes)) || uint64(size) > uint64(len(o.bytes))-at ||
		at&(align-1) != 0 || align > o.align || o.dead || len(o.guards) > 0 || o.copied {
		return nil
	}
	if f := m.frame; int(p.ref) < f.base && (f.permitted&mode == 0 || f.belowTail && o.kind == stackObject) || mode == ir.Write && o.constant {
		return nil
	}
	from, to := int(at), int(at)+size
	if (len(o.records)+len(m.step.claims) > 0 || m.program.callClaims) && !m.keepType(o, from, to, mode) {
		m.keepClaims(o, from, to, mode)
	}
	if mode == ir.Write {
		o.stored.add(from, to)
		o.written, m.accessed = true, o
		m.effects++
	}
	return o.bytes[from:to]
}

// isWord reports whether a value is one little-endian cell of whole bytes.
func (s *shape) isWord() bool { return len(s.parts) == 1 && !s.gaps && s.parts[0].dir > 0 }

func (c *compiler) directLoad(dst, p value, align uint64) {
	to, from, size := dst.at, p.at, dst.size
	c.do(dst, func(m *machine, _ *step, r []cell) {
		bytes := m.direct(&r[from], size, align, ir.Read)
		if bytes == nil {
			m.load(dst.in(r), dst.shape, &r[from], align)
			return
		}
		var bits uint64
		first := &bytes[0]
		for i := range bytes {
			b := &bytes[i]
			if b.loose|b.undef|b.poison != 0 || b.marks != first.marks ||
				b.marks != 0 && (b.marks != pointer || b.ref != first.ref || b.piece != piece(i, size)) {
				r[to] = m.decodeMarked(bytes, dst.parts[0])
				return
			}
			bits |= uint64(b.bits) << (8 * uint(i) % 64)
		}
		r[to] = cell{bits: bits, marks: first.marks, ref: first.ref}
	})
}

func (c *compiler) directStore(v, p value, align uint64) {
	from, to, size := v.at, p.at, v.size
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		var bytes []mbyte
		x := &r[from]
		if x.loose == 0 && x.marks&^pointer == 0 {
			bytes = m.direct(&r[to], size, align, ir.Write)
		}
		switch {
		case bytes == nil:
			m.store(v.in(r), v.shape, &r[to], align)
		case x.marks == 0:
			for i := range bytes {
				bytes[i] = mbyte{bits: uint8(x.bits >> (8 * uint(i) % 64))}
			}
		default:
			for i := range bytes {
				bytes[i] = mbyte{bits: uint8(x.bits >> (8 * uint(i) % 64)), marks: pointer, ref: x.ref, piece: piece(i, size)}
			}
			m.storedPointer(x.ref)
		}
	})
}

// directOffset computes a getelementptr of 64-bit pointers that only moves forward within its object, and reports whether it was one.
func (m *machine) directOffset(g *gepPlan, r []cell) bool {
	const small = 1 << 28
	p := r[g.base.at]
	if p.marks != pointer || p.loose != 0 {
		return false
	}
	o := m.object(p.ref)
	at := p.bits - o.base
	for k := range g.indices {
		index := &r[g.indices[k].at]
		if !index.plain() || index.bits|g.scales[k]|at >= small {
			return false
		}
		at += index.bits * g.scales[k]
	}
	if p.bits = o.base + at; at <= o.size {
		r[g.dst.at] = p
	}
	return at <= o.size
}

// keepType is keepClaims for an access that claims only a type, to an object with no other claims. It reports whether it was one.
func (m *machine) keepType(o *object, from, to int, mode ir.Access) bool {
	claims := m.step.claims
	if len(claims) > 1 || len(claims) == 1 && claims[0].kind != typeClaim || m.program.callClaims {
		return false
	}
	missing := len(claims) == 1 && mode == ir.Write
	for i := range o.records {
		switch r := &o.records[i]; {
		case r.kind != typeClaim:
			return false
		case len(claims) == 1 && r.claim == claims[0]:
			if missing = false; mode == ir.Write {
				r.written.add(from, to)
			}
		case mode == ir.Write:
			r.written.remove(from, to)
		case len(claims) == 1 && r.written.meets(from, to) && claims[0].excludes(r.claim):
			return false
		}
	}
	if missing {
		o.record(claims[0], 0).written.add(from, to)
	}
	return true
}

// directPromises emits the promises that a front end makes of a pointer as one step, which
// passes over those that emit gives if the pointer plainly keeps them.
func (c *compiler) directPromises(v value, attrs ir.Attrs, emit func() value) value {
	size, align := max(attrs.Int(ir.AttrDereferenceable), attrs.Int(ir.AttrDereferenceableOrNull)), max(attrs.Int(ir.AttrAlign), 1)
	if !c.options.Whole || !v.ty.IsPointer() || size == 0 && align == 1 && !attrs.Has(ir.AttrNonNull) || attrs.Has(ir.AttrSRet) || attrs.Has(ir.AttrByRef) {
		return emit()
	}
	var result, past int
	returned := c.at != nil && c.at.Op == ir.Ret
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		p := &r[v.at]
		if p.marks != pointer || p.loose != 0 {
			return
		}
		origin := m.origins[p.ref]
		if o := origin.object; o.holds(p.bits, size) && p.bits&(align-1) == 0 && align <= o.align && !o.dead && o.base != 0 && origin.room == 0 && (!returned || !m.ownStack(p)) {
			r[result], m.next = *p, past
		}
	})
	checked := emit()
	result, past = checked.at, len(c.fn.steps)
	return checked
}

// directBranch emits, ahead of a comparison of words whose only use is the branch after it, one step that does both.
func (c *compiler) directBranch(in *ir.Instr) {
	branch := in.Next()
	if in.Op != ir.ICmp || len(in.Uses()) != 1 || in.Uses()[0].User != branch || branch.Op != ir.Br || in.Flags != 0 || in.Arg(0).Type().IsVector() {
		return
	}
	x, y := c.operand(in.Arg(0)), c.operand(in.Arg(1))
	if len(x.parts) != 1 {
		return
	}
	yes, no := c.edge(branch.Succs()[0]), c.edge(branch.Succs()[1])
	var sign uint64
	if in.Pred.IsSigned() {
		sign = 1 << (x.width() - 1)
	}
	// ways has where it goes if x is less than y, equal to it, and greater.
	ways := [3]*edge{no, no, no}
	for i, preds := range [...][]ir.Predicate{{ir.NE, ir.ULT, ir.SLT, ir.ULE, ir.SLE}, {ir.EQ, ir.ULE, ir.SLE, ir.UGE, ir.SGE}, {ir.NE, ir.UGT, ir.SGT, ir.UGE, ir.SGE}} {
		if slices.Contains(preds, in.Pred) {
			ways[i] = yes
		}
	}
	left, right := x.at, y.at
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		p, q := &r[left], &r[right]
		if p.loose|q.loose|uint64(p.marks|q.marks) != 0 && (sign != 0 || !x.ty.IsPointer() || !m.comparable(p, q, ways[0] == ways[2])) {
			return
		}
		switch a, b := p.bits^sign, q.bits^sign; {
		case a < b:
			m.follow(ways[0], r)
		case a == b:
			m.follow(ways[1], r)
		default:
			m.follow(ways[2], r)
		}
	})
}
