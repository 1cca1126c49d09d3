package legal

import (
	"math/bits"

	"github.com/irrefute/irrefute/backends/internal/mir"
)

// Address is a place in memory, and how to access it.
type Address struct {
	Base     mir.Value
	Offset   int64
	Align    int64 // of Base plus Offset
	Volatile bool
}

// Plus returns the address n bytes further on.
func (a Address) Plus(n int64) Address {
	a.Offset += n
	a.Align = (a.Align | n) & -(a.Align | n)
	return a
}

// unit returns the size of the largest single access at a, up to limit bytes.
func (b *Builder) unit(a Address, limit int64) int64 {
	limit = min(limit, b.Word())
	if !b.Unaligned {
		limit = min(limit, a.Align)
	}
	return 1 << (bits.Len64(uint64(limit)) - 1)
}

// eachPiece splits an integer of the given width at a into single accesses.
// Low is the piece's lowest bit in the integer.
func (b *Builder) eachPiece(a Address, width int, visit func(at Address, size int64, low int)) {
	total := int64(width+7) / 8
	for done := int64(0); done < total; {
		size := b.unit(a.Plus(done), total-done)
		low := done
		if b.Format.BigEndian {
			low = total - done - size
		}
		visit(a.Plus(done), size, int(low)*8)
		done += size
	}
}

// Read loads an integer.
func (b *Builder) Read(a Address, width int) Int {
	x := b.Number(width, 0)
	b.eachPiece(a, width, func(at Address, size int64, low int) {
		x.insert(low, b.Wrap(int(size)*8, b.Load(at.Base, at.Offset, size, at.Volatile)))
	})
	return x
}

// Write stores an integer, zero-extended to whole bytes.
func (b *Builder) Write(a Address, x Int) {
	x = x.ZExt(int(mir.AlignUp(int64(x.Bits), 8)))
	b.eachPiece(a, x.Bits, func(at Address, size int64, low int) {
		b.Store(at.Base, at.Offset, size, x.Extract(low, int(size)*8).Words[0])
	})
}

// maxUnrolled is the most accesses that a copy or fill makes without a loop.
const maxUnrolled = 8

// sweep calls visit for pieces that cover size bytes, with addresses that have
// moved on from dst and src. It starts at the end if backward is set.
func (b *Builder) sweep(dst, src Address, size, backward Int, visit func(dst, src Address, width int)) {
	size = size.ZExt(b.WordBits())
	both := Address{Align: min(dst.Align, src.Align)}
	unit := int64(1)
	if n, ok := b.Constant(size.Words[0]); ok && n >= 0 {
		if _, known := backward.Constant(); n == 0 || known && n <= maxUnrolled*b.unit(both, n) {
			b.eachPiece(both, int(n)*8, func(at Address, size int64, _ int) {
				visit(dst.Plus(at.Offset), src.Plus(at.Offset), int(size)*8)
			})
			return
		}
		unit = b.unit(both, n&-n)
	}
	first := backward.Choose(size.Plus(int(-unit)), size.Like(0))
	step := backward.Choose(size.Like(-unit), size.Like(unit))
	b.If(size.IsZero().Not(), nil, func() []Int {
		b.Loop([]Int{first}, func(s []Int) ([]Int, Int) {
			moved := func(a Address) Address {
				return Address{b.Binary(mir.Add, a.Base, s[0].Words[0]), a.Offset, min(a.Align, unit), a.Volatile}
			}
			visit(moved(dst), moved(src), int(unit)*8)
			next := s[0].Add(step)
			return []Int{next}, next.Is(mir.LtU, size)
		})
		return nil
	})
}

// CopyBytes copies size bytes, between places that may overlap if it says so.
func (b *Builder) CopyBytes(dst, src Address, size Int, overlap bool) {
	backward := b.Number(1, 0)
	if overlap {
		backward = b.Wrap(1, b.Compare(mir.GtU, b.Offset(dst.Base, dst.Offset), b.Offset(src.Base, src.Offset)))
	}
	b.sweep(dst, src, size, backward, func(dst, src Address, width int) { b.Write(dst, b.Read(src, width)) })
}

// FillBytes sets size bytes to one value.
func (b *Builder) FillBytes(dst Address, value, size Int) {
	word := b.Binary(mir.Mul, value.Unsigned(), b.Const(0x0101010101010101))
	b.sweep(dst, dst, size, b.Number(1, 0), func(dst, _ Address, width int) { b.Write(dst, b.Wrap(width, word)) })
}

// Update atomically replaces an integer of up to a word by a function of it,
// and returns the old value. One that is too narrow for the machine is updated
// within the aligned unit around it.
func (b *Builder) Update(address mir.Value, width int, update func(old Int) Int) Int {
	size := max(int64(width/8), b.MinAtomic)
	unitBits := int(size) * 8
	position := b.Number(b.WordBits(), 0)
	if width < unitBits {
		position = b.Wrap(b.WordBits(), b.Binary(mir.And, address, b.Const(size-1))).ShlBy(3)
		if b.Format.BigEndian {
			position = position.Xor(position.Like(int64(unitBits - width)))
		}
		address = b.Binary(mir.And, address, b.Const(-size))
	}
	var old Int
	b.Loop(nil, func([]Int) ([]Int, Int) {
		unit := b.Wrap(unitBits, b.Load(address, 0, size, true))
		old = unit.Shr(position, false).ZExt(width)
		next := update(old)
		if width < unitBits {
			next = unit.Xor(next.Xor(old).ZExt(unitBits).Shl(position))
		}
		found := b.CompareSwap(address, size, unit.Words[0], next.Words[0])
		return nil, b.Wrap(unitBits, found).Is(mir.Ne, unit)
	})
	return old
}
