package machine

import (
	"encoding/binary"

	"github.com/irrefute/irrefute/ir/num"
)

// Noise is a seeded source of junk.
type Noise uint64

// Next returns 64 bits of junk, by the SplitMix64 generator.
func (n *Noise) Next() uint64 {
	*n += 0x9e3779b97f4a7c15
	z := uint64(*n)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Bytes returns size bytes of junk.
func (n *Noise) Bytes(size int) []byte {
	b := make([]byte, 0, size+7)
	for len(b) < size {
		b = binary.LittleEndian.AppendUint64(b, n.Next())
	}
	return b[:size]
}

// Frame is the state of a callee on entry or on return.
type Frame struct {
	Regs  *Regs
	Stack []byte // from the stack pointer that it started with
	Order binary.ByteOrder
}

// Word returns the contents of l.
func (f Frame) Word(l Loc) uint64 {
	switch l.Bank {
	case GPR:
		return f.Regs.GPR[l.Index] & l.mask()
	case FPR:
		return f.Regs.FPR[l.Index] & l.mask()
	}
	return Uint(f.Order, f.Stack[l.Index:][:l.Bytes])
}

func (l Loc) mask() uint64 { return 1<<(8*l.Bytes) - 1 }

// SetWord stores as much of v as l holds.
func (f Frame) SetWord(l Loc, v uint64) {
	v &= l.mask()
	switch l.Bank {
	case GPR:
		f.Regs.GPR[l.Index] = v
	case FPR:
		f.Regs.FPR[l.Index] = v
	default:
		PutUint(f.Order, f.Stack[l.Index:][:l.Bytes], v)
	}
}

func (s *Slot) width() int { return 8 * s.Locs[0].Bytes * len(s.Locs) }

func (s *Slot) extend(v num.Int, width int) num.Int {
	switch {
	case width <= v.Width():
		return v
	case s.Extend == SignExtend:
		return v.SExt(width)
	case s.Extend == ZeroExtend:
		return v.ZExt(width)
	case s.Extend == Boxed:
		return v.Not().ZExt(width).Not()
	}
	return v
}

// Put passes v in s, with junk in every bit that the convention leaves open.
func (f Frame) Put(s *Slot, v num.Int, noise *Noise) {
	if s.AsDouble {
		v = Convert(num.Double.Float(), num.Single.Float(), v)
	}
	v = s.extend(v, min(s.Supplied, s.width()))
	if open := s.width() - v.Width(); open > 0 && s.High {
		v = v.Concat(num.FromUint(open, noise.Next()))
	} else if open > 0 {
		v = num.FromUint(open, noise.Next()).Concat(v)
	}
	if s.Canonical && s.Extend != ZeroExtend {
		v = v.Trunc(32).SExt(64)
	}
	for i, l := range s.Locs {
		f.SetWord(l, v.Extract(8*l.Bytes*i, 8*l.Bytes).Uint64())
	}
}

// Get returns the value passed in s, and whether it is extended as promised.
func (f Frame) Get(s *Slot) (v num.Int, extended bool) {
	whole := num.FromUint(8*s.Locs[0].Bytes, f.Word(s.Locs[0]))
	for _, l := range s.Locs[1:] {
		whole = num.FromUint(8*l.Bytes, f.Word(l)).Concat(whole)
	}
	switch {
	case s.High:
		return whole.Extract(whole.Width()-s.Bits, s.Bits), true
	case s.AsDouble:
		return Convert(num.Single.Float(), num.Double.Float(), whole), true
	}
	v = whole.Extract(0, s.Bits)
	want := s.extend(v, s.Promised)
	return v, whole.Extract(0, want.Width()).Eq(want)
}

// Convert keeps as much of a NaN as fits, and does not quiet it: backends
// carry floats in the registers of wider ones, and a mere move must keep every bit.
func Convert(to, from num.Float, x num.Int) num.Int {
	if !from.IsNaN(x) {
		return to.Convert(from, x)
	}
	nan := to.Carry(from, x)
	if !to.IsNaN(nan) {
		nan = to.NaN()
	}
	return to.WithSign(nan, x.Negative())
}

// PutBytes passes a copy of memory in s.
func (f Frame) PutBytes(s *Slot, b []byte) {
	for i, l := range s.Locs {
		var word [8]byte
		copy(word[:], b[i*l.Bytes:])
		f.SetWord(l, Uint(f.Order, word[:l.Bytes]))
	}
}

// GetBytes returns the copy of memory passed in s.
func (f Frame) GetBytes(s *Slot) []byte {
	b := make([]byte, s.width()/8)
	for i, l := range s.Locs {
		PutUint(f.Order, b[i*l.Bytes:][:l.Bytes], f.Word(l))
	}
	return b[:s.Bits/8]
}

// Decode returns the integer that b holds.
func Decode(order binary.ByteOrder, b []byte) num.Int {
	if len(b) <= 8 && len(b)&(len(b)-1) == 0 {
		return num.FromUint(8*len(b), Uint(order, b))
	}
	low, high := b[:len(b)/2], b[len(b)/2:]
	if order == binary.BigEndian {
		low, high = high, low
	}
	return Decode(order, high).Concat(Decode(order, low))
}

// Encode stores v, which has at least as many bits as b.
func Encode(order binary.ByteOrder, b []byte, v num.Int) {
	if len(b) <= 8 && len(b)&(len(b)-1) == 0 {
		PutUint(order, b, v.Extract(0, 8*len(b)).Uint64())
		return
	}
	low, high := b[:len(b)/2], b[len(b)/2:]
	if order == binary.BigEndian {
		low, high = high, low
	}
	Encode(order, low, v)
	Encode(order, high, v.Extract(8*len(low), 8*len(high)))
}
