package ir

import (
	"math"
	"math/bits"
	"slices"
)

// Layout is a parsed data layout string. It is immutable. Sizes and
// alignments are in bytes unless a name says bits; a size that does not fit in
// 64 bits is math.MaxUint64.
type Layout struct {
	BigEndian    bool
	StackAlign   uint64 // 0 if none is given
	ProgramSpace int    // the address spaces of functions, allocas and globals
	AllocaSpace  int
	GlobalSpace  int
	NativeWidths []int

	text        string
	vscale      uint64
	paddedLanes bool        // a vector's natural alignment is that of an array of its lanes
	laneAligned bool        // a vector's natural alignment is that of one lane
	ownBit      bool        // i1 has an alignment of its own, and not that of i8, though none is given
	ints        []alignSpec // each sorted by width
	floats      []alignSpec
	vectors     []alignSpec
	aggregate   alignSpec
	pointers    map[int]pointerSpec
	nonIntegral []int
	// codeAlign is that of function pointers, if one is given. Unless codeAlone is set, a function's own adds to it.
	codeAlign uint64
	codeAlone bool
}

type alignSpec struct {
	bits      int
	abi, pref uint64
}

type pointerSpec struct {
	alignSpec
	indexBits int
}

// DefaultLayout is the layout of a module that gives none.
var DefaultLayout = defaultLayout()

func defaultLayout() *Layout {
	return &Layout{
		vscale:    1,
		ints:      []alignSpec{{8, 1, 1}, {16, 2, 2}, {32, 4, 4}, {64, 4, 8}},
		floats:    []alignSpec{{16, 2, 2}, {32, 4, 4}, {64, 8, 8}, {128, 16, 16}},
		aggregate: alignSpec{0, 1, 8},
		pointers:  map[int]pointerSpec{0: {alignSpec{64, 8, 8}, 64}},
	}
}

// String returns the text that the layout was parsed from.
func (l *Layout) String() string { return l.text }

// At returns the layout as a release reads it, and in which scalable vectors have
// their sizes at that vscale. Any other layout is the latest release's, at vscale 1.
func (l *Layout) At(release Release, vscale int) *Layout {
	scaled := *l
	scaled.vscale, scaled.paddedLanes, scaled.ownBit = uint64(vscale), release == 13, release < 22
	return &scaled
}

func (l *Layout) pointer(addrSpace int) pointerSpec {
	if spec, ok := l.pointers[addrSpace]; ok {
		return spec
	}
	return l.pointers[0]
}

// PointerBits returns the width of a pointer.
func (l *Layout) PointerBits(addrSpace int) int { return l.pointer(addrSpace).bits }

// IndexBits returns the width of address arithmetic.
func (l *Layout) IndexBits(addrSpace int) int { return l.pointer(addrSpace).indexBits }

// NonIntegral reports whether pointers in the space have no stable integer value.
func (l *Layout) NonIntegral(addrSpace int) bool { return slices.Contains(l.nonIntegral, addrSpace) }

// FunctionAlign returns the alignment of the address of a function whose own is given, or is 0.
func (l *Layout) FunctionAlign(own uint64) uint64 {
	if l.codeAlone {
		return max(l.codeAlign, 1)
	}
	return max(l.codeAlign, own, 1)
}

// Bits returns the number of bits in a value of the sized type t.
func (l *Layout) Bits(t *Type) uint64 {
	switch t.Kind {
	case PointerKind:
		return uint64(l.PointerBits(t.AddrSpace))
	case VectorKind:
		return product(uint64(t.Lanes(int(l.vscale))), l.Bits(t.Elem))
	case ArrayKind, StructKind:
		return product(l.StoreSize(t), 8)
	}
	return uint64(t.Bits)
}

// StoreSize returns how many bytes a store of t may write.
func (l *Layout) StoreSize(t *Type) uint64 {
	switch t.Kind {
	case ArrayKind:
		return product(uint64(t.Len), l.AllocSize(t.Elem))
	case StructKind:
		return l.FieldOffset(t, len(t.Fields))
	}
	return (l.Bits(t) + 7) / 8
}

// AllocSize returns the distance between the elements of an array of t.
func (l *Layout) AllocSize(t *Type) uint64 {
	if t.Scalable && t.Len > 0 { // LLVM pads the least size, and then scales that.
		return product(alignUp((product(uint64(t.Len), l.Bits(t.Elem))+7)/8, l.Align(t)), uint64(t.Lanes(int(l.vscale))/t.Len))
	}
	return alignUp(l.StoreSize(t), l.Align(t))
}

// FieldOffset returns where field i of a struct starts; for i equal to the
// number of fields, the struct's size.
func (l *Layout) FieldOffset(t *Type, i int) uint64 {
	offset, greatest := uint64(0), uint64(1)
	for j, field := range t.Fields {
		align := l.Align(field)
		if !t.Packed {
			offset, greatest = alignUp(offset, align), max(greatest, align)
		}
		if j == i {
			return offset
		}
		offset = sum(offset, l.AllocSize(field))
	}
	return alignUp(offset, greatest)
}

// Align returns the alignment that the ABI requires of t.
func (l *Layout) Align(t *Type) uint64 { return l.alignment(t).abi }

// PreferredAlign returns the alignment that t gets where there is a choice.
func (l *Layout) PreferredAlign(t *Type) uint64 { return l.alignment(t).pref }

func (l *Layout) alignment(t *Type) alignSpec {
	switch t.Kind {
	case IntKind, ByteKind:
		i, given := findWidth(l.ints, t.Bits)
		if t.Bits == 1 && l.ownBit && !given {
			return alignSpec{bits: 1, abi: 1, pref: 1}
		}
		return l.ints[min(i, len(l.ints)-1)]
	case PointerKind:
		return l.pointer(t.AddrSpace).alignSpec
	case ArrayKind:
		return l.alignment(t.Elem)
	case StructKind:
		if t.Packed {
			return alignSpec{abi: 1, pref: l.aggregate.pref}
		}
		abi := l.aggregate.abi
		for _, field := range t.Fields {
			abi = max(abi, l.Align(field))
		}
		return alignSpec{abi: abi, pref: max(abi, l.aggregate.pref)}
	case VectorKind:
		width := t.Len * int(l.Bits(t.Elem))
		if _, listed := findWidth(l.vectors, width); l.laneAligned && !listed {
			return l.alignment(t.Elem)
		} else if l.paddedLanes && !listed && width != 64 && width != 128 {
			return exactOrNatural(nil, 8*t.Len*int(l.AllocSize(t.Elem)))
		}
		return exactOrNatural(l.vectors, width)
	case X86MMXKind:
		return exactOrNatural(l.vectors, t.Bits)
	}
	return exactOrNatural(l.floats, t.Bits)
}

func findWidth(specs []alignSpec, width int) (int, bool) {
	return slices.BinarySearchFunc(specs, width, func(s alignSpec, width int) int { return s.bits - width })
}

func exactOrNatural(specs []alignSpec, width int) alignSpec {
	if i, ok := findWidth(specs, width); ok {
		return specs[i]
	}
	natural := uint64(1) << bits.Len(uint(max(width-1, 0)/8))
	return alignSpec{abi: natural, pref: natural}
}

func alignUp(n, align uint64) uint64 { return sum(n, -n&(align-1)) }

func sum(a, b uint64) uint64 { return a + min(b, math.MaxUint64-a) }

func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}
