package cgen

import (
	"fmt"
	"slices"
	"strconv"
)

// ctype is an arithmetic type of C.
type ctype struct {
	name          string
	bits          int
	signed, float bool
}

var (
	i8, u8   = &ctype{"i8", 8, true, false}, &ctype{"u8", 8, false, false}
	i16, u16 = &ctype{"i16", 16, true, false}, &ctype{"u16", 16, false, false}
	i32, u32 = &ctype{"i32", 32, true, false}, &ctype{"u32", 32, false, false}
	i64, u64 = &ctype{"i64", 64, true, false}, &ctype{"u64", 64, false, false}
	f32, f64 = &ctype{"float", 32, true, true}, &ctype{"double", 64, true, true}

	i128, u128 = &ctype{"__int128", 128, true, false}, &ctype{"unsigned __int128", 128, false, false}
	boolean    = &ctype{"_Bool", 1, false, false}

	// integers has each signed type just before its unsigned one.
	integers = []*ctype{i8, u8, i16, u16, i32, u32, i64, u64}
)

func prelude() string {
	text := ""
	for i, base := range []string{"char", "short", "int", "long long"} {
		text += fmt.Sprintf("typedef signed %s %s; typedef unsigned %[1]s %[3]s;\n", base, integers[2*i].name, integers[2*i+1].name)
	}
	return text + "typedef __INTPTR_TYPE__ word;\nvoid tell(u32);\nu32 ask(u32);\n"
}

func (f *function) anyType() *ctype {
	switch {
	case f.Floats && !f.oneIn(3):
		return pick(f, f32, f32, f64)
	case f.Wide && f.oneIn(60):
		return pick(f, i128, u128)
	case f.oneIn(40):
		return boolean
	}
	return pick(f, i8, u8, u8, i16, u16, i32, i32, i32, u32, u32, i64, u64)
}

// usual returns a type, most often one of the palette.
func (f *function) usual() *ctype {
	if f.oneIn(8) {
		return f.anyType()
	}
	return pick(f, f.palette...)
}

// usualInteger returns one of the eight plain integer types.
func (f *function) usualInteger() *ctype {
	if t := f.usual(); slices.Contains(integers, t) {
		return t
	}
	return pick(f, integers...)
}

func (t *ctype) unsigned() *ctype {
	if i := slices.Index(integers, t); i >= 0 {
		return integers[i|1]
	} else if t == i128 {
		return u128
	}
	return t
}

// wider returns the integer type of twice the bits, up to 64.
func (t *ctype) wider() *ctype {
	if i := slices.Index(integers, t); i >= 0 && t.bits < 64 {
		return integers[i+2]
	}
	return t
}

// promoted returns the type in which C computes with t.
func (t *ctype) promoted() *ctype {
	if t.bits < 32 {
		return i32
	}
	return t
}

// common returns the type of an operation on both.
func common(a, b *ctype) *ctype {
	switch a, b = a.promoted(), b.promoted(); {
	case a.float != b.float && a.float, a.float == b.float && (a.bits > b.bits || a.bits == b.bits && !a.signed):
		return a
	}
	return b
}

// limits returns the least and the greatest value of an integer type of up to 64 bits.
func (t *ctype) limits() (least, most string) {
	bits := min(t.bits, 64)
	if !t.signed {
		return "0", t.literal(^uint64(0) >> (64 - bits))
	}
	return t.literal(^uint64(0) << (bits - 1)), t.literal(^uint64(0) >> (65 - bits))
}

// literal spells the low bits of v as an integer of the promoted type.
func (t *ctype) literal(v uint64) string {
	spare := 64 - min(t.bits, 64)
	suffix := map[*ctype]string{u32: "u", i64: "ll", u64: "ull", i128: "ll", u128: "ull"}[t]
	switch n := int64(v<<spare) >> spare; {
	case !t.signed:
		return strconv.FormatUint(v<<spare>>spare, 10) + suffix
	case n < 0:
		return fmt.Sprintf("(-%d%s-1)", ^n, suffix)
	default:
		return strconv.FormatInt(n, 10) + suffix
	}
}

// someLiteral returns a constant, most often one at the edge of something.
func (f *function) someLiteral(t *ctype) string {
	if t.float {
		return "(" + pick(f, "0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "3.0", "0.1", "255.0", "1e10", "-2.5", "4.0") + map[*ctype]string{f32: "f"}[t] + ")"
	}
	power := uint64(1) << f.IntN(min(t.bits, 64))
	edge := uint64(1) << min(pick(f, 7, 8, 15, 16, 31, 32, 63), t.bits-1)
	return t.literal(pick(f, 0, 1, 1, 2, 3, ^uint64(0), f.Uint64N(17), f.Uint64N(17), f.Uint64N(256), -f.Uint64N(17), power, power-1, -power, edge, edge-1, f.Uint64()))
}
