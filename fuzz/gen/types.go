package gen

import (
	"math/bits"

	"github.com/irrefute/irrefute/ir"
)

// A theme is the types that most of a function works in, so that its steps can
// use one another's values.
type theme struct {
	scalar *ir.Type // an integer
	float  *ir.Type
	shape  *ir.Type // a vector whose lanes to copy, or a scalar
	floaty bool     // float idioms are the commoner
}

func (g *generator) newTheme(small bool) theme {
	t := theme{scalar: g.intType(), float: g.floatType(), shape: ir.I1, floaty: g.may(Floats, 2) || g.focusesOn(Floats)}
	if small && g.may(Vectors, 2) || !small && g.may(Vectors, 6) || g.focusesOn(Vectors) {
		t.shape = g.vectorOf(t.scalar)
	}
	return t
}

// valueType returns a type of the theme, for a phi, an argument or the like.
func (g *generator) valueType() *ir.Type {
	switch {
	case g.theme.floaty && g.coin():
		return g.theme.shape.WithScalar(g.theme.float)
	case g.oneIn(8):
		return g.intType()
	}
	return g.theme.shape.WithScalar(g.theme.scalar)
}

// scalarType returns a scalar of any kind.
func (g *generator) scalarType() *ir.Type {
	if g.may(Floats, 3) {
		return g.floatType()
	}
	return g.intType()
}

func isNumeric(t *ir.Type) bool  { return t.Scalar().IsInt() || t.Scalar().IsFloat() }
func isScalable(v ir.Value) bool { return v.Type().Scalable }
func isFixedVector(t *ir.Type) bool {
	return t.IsVector() && !t.Scalable
}

func (g *generator) widest() int {
	if g.has(WideIntegers) {
		return g.MaxBits
	}
	return 64
}

// allowsWidth reports whether there may be an integer of n bits.
func (g *generator) allowsWidth(n int) bool {
	return n >= 1 && n <= g.widest() && (g.has(OddWidths) || n == 1 || n >= 8 && n&(n-1) == 0)
}

// intAtLeast returns the narrowest integer of 2^k bytes that holds n bits, or
// the widest such one.
func (g *generator) intAtLeast(n int) *ir.Type {
	return ir.Int(min(1<<bits.Len(uint(max(n, 8)-1)), floorPowerOfTwo(g.widest())))
}

func (g *generator) intType() *ir.Type {
	switch {
	case g.may(OddWidths, 3):
		return ir.Int(g.oddWidth())
	case g.may(WideIntegers, 8):
		return g.intAtLeast(pick(g, 128, 128, 128, 256, g.MaxBits))
	case g.oneIn(24):
		return ir.I1
	case g.has(BackendShapes):
		return pick(g, ir.I32, ir.I32, ir.I64, ir.I64, ir.I8, ir.I16)
	}
	// Narrow types let the oracle try every input.
	return pick(g, ir.I8, ir.I8, ir.I8, ir.I32, ir.I32, ir.I16, ir.I64)
}

func (g *generator) oddWidth() int {
	var n int
	switch g.weighted(5, 2, 2, 1, 1) {
	case 0:
		n = g.between(2, 7)
	case 1:
		n = g.between(9, 31)
	case 2: // beside a register's width
		n = pick(g, 8, 16, 32, 64, 128) + pick(g, 1, -1)
	case 3: // beside a float format's precision
		n = pick(g, 11, 24, 53) + g.between(-1, 2)
	default:
		n = pick(g, 8*g.between(3, 12), g.between(33, g.widest()))
	}
	if n > g.widest() {
		n = g.between(33, 63)
	}
	return n
}

// narrower returns an integer narrower than t, unless t is i1.
func (g *generator) narrower(t *ir.Type) *ir.Type {
	n := pick(g, t.Bits/2, t.Bits/2, 8, t.Bits/4, t.Bits-1, g.between(1, t.Bits-1))
	for n = clamp(n, 1, max(t.Bits-1, 1)); !g.allowsWidth(n); {
		n--
	}
	return ir.Int(n)
}

// wider returns an integer wider than t, unless there is none.
func (g *generator) wider(t *ir.Type) *ir.Type {
	n := pick(g, 2*t.Bits, 2*t.Bits, 32, 64, t.Bits+1, t.Bits+g.between(1, t.Bits+2))
	if n <= t.Bits || !g.allowsWidth(n) {
		return ir.Int(max(t.Bits, g.intAtLeast(t.Bits+1).Bits))
	}
	return ir.Int(n)
}

// floatTypes returns the formats that there may be, the narrow ones first.
func (g *generator) floatTypes() []*ir.Type {
	switch {
	case g.has(Half | BFloat):
		return []*ir.Type{ir.Half, ir.BFloat, ir.Float, ir.Double}
	case g.has(Half):
		return []*ir.Type{ir.Half, ir.Float, ir.Double}
	case g.has(BFloat):
		return []*ir.Type{ir.BFloat, ir.Float, ir.Double}
	}
	return []*ir.Type{ir.Float, ir.Double}
}

func (g *generator) floatType() *ir.Type { return pick(g, g.floatTypes()...) }

// otherFloat returns a format that is wider than t, or narrower, or else t.
func (g *generator) otherFloat(t *ir.Type, wider bool) *ir.Type {
	var found []*ir.Type
	for _, other := range g.floatTypes() {
		if other.Bits != t.Bits && other.Bits > t.Bits == wider {
			found = append(found, other)
		}
	}
	if found == nil {
		return t
	}
	return pick(g, found...)
}

const maxVectorBits = 1024

func (g *generator) vectorOf(elem *ir.Type) *ir.Type {
	n := pick(g, 2, 2, 4)
	switch {
	case g.may(ScalableVectors, 2):
		if g.target != nil {
			return ir.ScalableVector(pick(g, 4, 2, 8, 16), elem)
		}
		return ir.ScalableVector(min(pick(g, 2, 1, 4), g.MaxLanes), elem)
	case g.may(OddWidths, 5):
		n = pick(g, 3, 1, 3, 5, 6, 7)
	case g.may(BackendShapes, 2) || g.oneIn(8): // one or two vector registers
		n = floorPowerOfTwo(max(pick(g, 128, 128, 256, 64)/elem.Bits, 2))
	}
	for n > g.MaxLanes || n > 2 && n*elem.Bits > maxVectorBits {
		n /= 2
	}
	return ir.Vector(n, elem)
}

// A role is a type in an idiom, relative to the two that the idiom is made at.
type role uint8

const (
	noRole role = iota
	baseRole
	narrowRole
	wideRole
	doubleRole
	boolRole
	exponentRole
	laneRole
	floatRole
	narrowFloatRole
	wideFloatRole
	floatBitsRole
	floatLaneRole
	roleCount
)

// roles gives the letter that names each role, and the variables that have it.
var roles = [roleCount]struct{ letter, variables string }{
	baseRole: {"T", "xyzw"}, narrowRole: {"N", "abc"}, wideRole: {"L", "uv"}, doubleRole: {"D", ""},
	boolRole: {"B", "pqr"}, exponentRole: {"E", ""}, laneRole: {"", "st"},
	floatRole: {"F", "fgh"}, narrowFloatRole: {"H", "k"}, wideFloatRole: {"G", "d"},
	floatBitsRole: {"I", "ij"}, floatLaneRole: {"", "e"},
}

func roleNamed(letter string) (role, bool) {
	for r, row := range roles {
		if row.letter == letter {
			return role(r), true
		}
	}
	return noRole, false
}

func variableRole(name string) (role, bool) {
	for r, row := range roles {
		for _, variable := range row.variables {
			if name == string(variable) {
				return role(r), true
			}
		}
	}
	return noRole, false
}

func (r role) needs() Features {
	if r >= floatRole {
		return Floats
	}
	return 0
}
