package inputs

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

const (
	objectAlign = 64
	// filledBytes is how much of an object gets chosen contents; the rest is zero. Programs that walk arrays get more.
	filledBytes = 256
	// plainInputs is how many of the first inputs have only roomy, distinct objects.
	plainInputs = 6
)

// pointer returns an argument lane, and usually adds an object for it.
func (c *Chooser) pointer(s *slot) runs.Lane {
	width := c.layout.PointerBits(s.typ.AddrSpace)
	size := max(s.attrs.Int(ir.AttrDereferenceable), s.attrs.Int(ir.AttrDereferenceableOrNull))
	for _, kind := range []ir.AttrKind{ir.AttrByVal, ir.AttrSRet, ir.AttrByRef} {
		if attr := s.attrs.Find(kind); attr != nil && attr.Type != nil {
			size = max(size, c.layout.AllocSize(attr.Type))
		}
	}
	size = min(size, largestExtent)
	align := max(s.attrs.Int(ir.AttrAlign), 1)
	offset, room := uint64(0), max(c.survey.extent, size)
	if c.count >= plainInputs {
		switch c.rng.IntN(16) {
		case 0:
			if !s.attrs.Has(ir.AttrNonNull) && size == 0 {
				return runs.Lane{Bits: num.Zero(width)}
			}
		case 1, 2, 3:
			if lane, ok := c.alias(s, width, align); ok {
				return lane
			}
		case 4: // the least room, which shows an access that has grown
			room = max(size, 1<<c.rng.IntN(5))
		case 5: // the least alignment, which shows one that has been raised
			offset = max(align, 1<<c.rng.IntN(4))
		case 6, 7: // room behind the pointer too
			offset = max(align, objectAlign)
		}
	}
	return c.newObject(width, offset, min(offset+room, largestExtent), align)
}

func (c *Chooser) newObject(width int, offset, size, align uint64) runs.Lane {
	in := &c.input
	in.Objects = append(in.Objects, runs.Object{Size: int(size), Align: int(max(align, objectAlign))})
	return runs.Lane{Bits: num.FromUint(width, offset), Object: runs.ObjectID{Kind: runs.CallerObject, Index: len(in.Objects) - 1}}
}

// alias points into an earlier argument's object, or at a global that the caller can name.
func (c *Chooser) alias(s *slot, width int, align uint64) (runs.Lane, bool) {
	if s.attrs.Has(ir.AttrNoAlias) {
		return runs.Lane{}, false
	}
	var objects []runs.ObjectID
	for i, lane := range c.input.Args {
		if c.slots[i].typ == s.typ && lane.Object.Kind != runs.NoObject && !c.slots[i].attrs.Has(ir.AttrNoAlias) {
			objects = append(objects, lane.Object)
		}
	}
	for _, g := range c.needs.Inputs {
		if g.Type().AddrSpace == s.typ.AddrSpace && g.Name != "" {
			objects = append(objects, runs.ObjectID{Kind: runs.GlobalObject, Name: g.Name})
		}
	}
	if objects == nil {
		return runs.Lane{}, false
	}
	lane := runs.Lane{Object: objects[c.rng.IntN(len(objects))], Bits: num.Zero(width)}
	if lane.Object.Kind == runs.CallerObject && c.chance(2) {
		lane.Bits = num.FromUint(width, max(align, 1<<c.rng.IntN(5)))
	}
	if lane.Object.Kind == runs.CallerObject && c.survey.walks && c.chance(2) {
		// A vector loop's test for overlap decides at a distance of a few vectors.
		lane.Bits = num.FromUint(width, max(align, 1<<c.rng.IntN(4))*uint64(1+c.rng.IntN(33)))
	}
	return lane, true
}

// fillMemory gives contents to the caller's objects, and sometimes to its globals.
func (c *Chooser) fillMemory() {
	in := &c.input
	arguments := len(in.Objects)
	var pointee *runs.Lane
	if c.needs.LoadsPointers && c.count%4 != 3 {
		pointee = new(c.newObject(c.layout.PointerBits(0), 0, c.survey.extent, objectAlign))
	}
	for i := range in.Objects {
		if i == arguments && c.chance(2) {
			pointee = nil
		}
		in.Objects[i].Contents = c.contents(in.Objects[i].Size, pointee)
	}
	for _, g := range c.needs.Inputs {
		if g.Name == "" || !g.ValueType.Sized() || g.Init != nil && c.count%4 == 0 {
			continue
		}
		points := pointee
		if !g.ValueType.Contains((*ir.Type).IsPointer) {
			points = nil
		}
		size := int(min(c.layout.StoreSize(g.ValueType), largestExtent))
		in.Globals = append(in.Globals, runs.GlobalInput{Name: g.Name, Contents: c.contents(size, points)})
	}
}

// contents returns random bytes that start with chosen values of a type that
// the programs load. With a pointee, most of the first words point to it.
func (c *Chooser) contents(size int, pointee *runs.Lane) runs.Contents {
	size = min(size, c.survey.filled())
	start := len(c.bytes)
	c.bytes = slices.Grow(c.bytes, size)[:start+size]
	m := runs.Contents{Bytes: c.bytes[start : start+size : start+size]}
	for at := 0; at < size; at += 8 {
		for i, word := at, c.rng.Uint64(); i < min(at+8, size); i, word = i+1, word>>8 {
			m.Bytes[i] = byte(word)
		}
	}
	if loaded := c.survey.loaded; len(loaded) > 0 && !c.chance(4) {
		t := loaded[c.rng.IntN(len(loaded))]
		stored, stride := int(c.layout.StoreSize(t)), int(c.layout.AllocSize(t))
		for i, pool := 0, c.survey.pool(t); i < 4 && i*stride+stored <= size; i++ {
			c.encode(m.Bytes[i*stride:][:stored], c.draw(t, pool))
		}
	}
	if c.survey.walks && len(c.survey.loaded) > 0 && !c.chance(4) {
		c.fillArray(m.Bytes)
	}
	if pointee != nil {
		word := (c.layout.PointerBits(0) + 7) / 8
		for at, all := 0, c.chance(2); at+word <= min(size, 8*word); at += word {
			if all || c.chance(2) {
				m.Pointers = append(m.Pointers, runs.StoredPointer{At: at, Size: word, Pointer: *pointee})
			}
		}
	}
	if c.options.PoisonMemory && size > 0 && c.count >= plainInputs && c.chance(16) {
		m.Poison = make([]bool, c.rng.IntN(min(size, 16))+1)
		m.Poison[len(m.Poison)-1] = true
	}
	if c.options.Undef && c.count >= plainInputs && c.chance(12) {
		m.Undef = slices.Repeat([]byte{0xff}, size)
	}
	return m
}

func (c *Chooser) encode(into []byte, v num.Int) {
	for i := range into {
		into[i] = byte(v.LShr(8 * i).Uint64())
	}
	if c.layout.BigEndian {
		slices.Reverse(into)
	}
}
