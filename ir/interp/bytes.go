package interp

import "github.com/irrefute/irrefute/ir/interp/internal/scalar"

// mbyte is a byte of memory. Poison and undef are kept for each bit, as the lanes of a vector can share a byte.
type mbyte struct {
	bits, loose, undef, poison uint8
	marks                      marks
	// piece says, for a byte of a pointer or of a NaN set, which byte of how many it is.
	piece uint8
	ref   uint16
	deps  depSet
}

var (
	undefByte   = mbyte{undef: 0xff}
	poisonByte  = mbyte{poison: 0xff}
	unknownByte = mbyte{loose: 0xff, deps: unknown, marks: shaky}
)

// whole are the marks that hold only for all the bytes of a value together.
const whole = nanSet | pointer | wild

func piece(index, count int) uint8 { return uint8(index | count<<3) }

func (b *mbyte) pieces() int { return int(b.piece >> 3) }

func (b *mbyte) plain() bool { return b.loose|b.undef|b.poison|uint8(b.marks&^initial) == 0 }

func fillBytes(bytes []mbyte, b mbyte) {
	for i := range bytes {
		bytes[i] = b
	}
}

// encode stores a value. Its padding becomes undef.
func encode(bytes []mbyte, s *shape, cells []cell) {
	if s.gaps {
		fillBytes(bytes, undefByte)
	}
	for i, p := range s.parts {
		encodeCell(bytes, p, cells[i])
	}
	for _, sp := range s.spares {
		if b := &bytes[sp.at]; b.poison != 0 {
			b.poison, b.undef = b.poison|sp.mask, b.undef&^sp.mask
		}
	}
}

func encodeCell(bytes []mbyte, p part, c cell) {
	at, width := int(p.first), int(p.width)
	aligned := (p.shift|p.width)%8 == 0
	if aligned && c.plain() {
		for done := 0; done < width; done, at = done+8, at+int(p.dir) {
			bytes[at] = mbyte{bits: uint8(c.bits >> done)}
		}
		return
	}
	if !aligned && c.is(pointer) {
		c = cell{bits: c.bits, loose: scalar.Mask(width), deps: c.deps | unknown, marks: c.marks &^ whole}
	}
	for done, shift := 0, int(p.shift); done < width; done, shift, at = done+8-shift, 0, at+int(p.dir) {
		b := &bytes[at]
		mask := uint8(scalar.Mask(width-done) << shift)
		if mask == 0xff {
			*b = mbyte{}
		}
		loose := uint8(c.loose>>done<<shift) & mask
		b.bits |= uint8(c.bits>>done<<shift) & mask
		b.undef &^= mask
		switch {
		case c.is(poison):
			b.poison |= mask
		case c.is(undef):
			b.undef |= loose
		default:
			b.loose |= loose
		}
		b.deps |= c.depends()
		b.marks |= c.marks & (shaky | unstable)
		if aligned && c.is(whole) {
			b.marks, b.ref, b.piece = b.marks|c.marks&whole, c.ref, piece(done/8, width/8)
		}
	}
}

// decode loads a value.
func (m *machine) decode(cells []cell, s *shape, bytes []mbyte) {
	for i, p := range s.parts {
		cells[i] = m.decodeCell(bytes, p)
	}
	if s.wide {
		for i := range s.lanes {
			sharePoison(s.lanes[i].of(cells))
		}
	}
}

func (m *machine) decodeCell(bytes []mbyte, p part) cell {
	var bits uint64
	for done, at := 0, int(p.first); done < int(p.width); done, at = done+8, at+int(p.dir) {
		if p.shift != 0 || !bytes[at].plain() {
			return m.decodeMarked(bytes, p)
		}
		bits |= uint64(bytes[at].bits) << done
	}
	return cell{bits: bits & scalar.Mask(int(p.width))}
}

// intact reports whether the bytes of p are those of one pointer or NaN set, in order.
func intact(bytes []mbyte, p part) bool {
	first, n := &bytes[p.first], int(p.width/8)
	if first.marks&whole == 0 || (p.shift|p.width)%8 != 0 {
		return false
	}
	for i := range n {
		b := &bytes[int(p.first)+i*int(p.dir)]
		if b.piece != piece(i, n) || b.ref != first.ref || (b.marks^first.marks)&whole != 0 || b.deps != first.deps {
			return false
		}
	}
	return true
}

func (m *machine) decodeMarked(bytes []mbyte, p part) cell {
	var c cell
	var free uint64
	at, width, keep := int(p.first), int(p.width), intact(bytes, p)
	for done, shift := 0, int(p.shift); done < width; done, shift, at = done+8-shift, 0, at+int(p.dir) {
		b := bytes[at]
		if b.marks&pointer != 0 && !keep {
			b = m.fragment(b)
		}
		mask := uint8(scalar.Mask(width-done) << shift)
		if b.poison&mask != 0 {
			if b.marks&shaky == 0 {
				return cell{marks: poison}
			}
			c.marks |= poison
		}
		c.bits |= uint64(b.bits&mask) >> shift << done
		c.loose |= uint64(b.loose&mask) >> shift << done
		free |= uint64(b.undef&mask) >> shift << done
		c.deps |= b.deps
		c.marks |= b.marks & (shaky | unstable)
	}
	switch {
	case c.is(poison):
		return poisonUnless(c.deps)
	case keep:
		c.marks, c.ref = c.marks|bytes[p.first].marks&whole, bytes[p.first].ref
	case free != 0 && c.loose == 0:
		c.loose, c.marks = free, c.marks&^unstable|undef
	case free != 0:
		// A cell cannot tell undef bits from other loose ones.
		c.loose, c.deps, c.marks = c.loose|free, c.deps|unknown, c.marks|unstable
	case c.loose == 0:
		c.marks &^= unstable
	}
	return c
}

// fragment turns one byte of a pointer into a byte of its address.
func (m *machine) fragment(b mbyte) mbyte {
	address := m.asNumber(cell{marks: pointer, ref: b.ref})
	b.loose |= uint8(address.loose >> (8 * (b.piece & 7)))
	b.deps |= address.deps
	b.marks &^= whole
	return b
}

// checkSpareBits makes what was loaded undef if the bits above it show
// that it was not stored with its own type. Code generators take those bits
// to be zero, so in machine code nothing at all is known of what comes of it.
func (m *machine) checkSpareBits(cells []cell, s *shape, bytes []mbyte) {
	for _, sp := range s.spares {
		b := bytes[sp.at]
		for i := sp.from; i < sp.to && (b.bits|b.loose)&sp.mask != 0; i++ {
			switch width := int(s.parts[i].width); {
			case cells[i].is(poison):
			case b.bits&^b.loose&sp.mask != 0 && !cells[i].is(shaky) && !m.program.options.Linked:
				cells[i] = undefCell(width)
			default:
				cells[i] = unknownCell(cells[i].bits, width)
			}
		}
	}
}

// wordPart places size bytes at offset at, in the program's byte order.
func (m *machine) wordPart(at, size int) part {
	if m.program.layout.BigEndian {
		return part{first: int32(at + size - 1), dir: -1, width: uint8(8 * size)}
	}
	return part{first: int32(at), dir: 1, width: uint8(8 * size)}
}

// wholeAt returns the place of the pointer or NaN set that starts at bytes[at], if one does.
func (m *machine) wholeAt(bytes []mbyte, at int) (part, bool) {
	n := bytes[at].pieces()
	if bytes[at].marks&whole == 0 || at+n > len(bytes) {
		return part{}, false
	}
	p := m.wordPart(at, n)
	return p, intact(bytes, p)
}
