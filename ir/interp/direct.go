package interp

import "github.com/irrefute/irrefute/ir"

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
	if len(o.records)+len(m.step.claims) > 0 || m.program.callClaims {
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
