package ir

import "github.com/irrefute/irrefute/ir/num"

// floatFormats is the one table of which float type has which format. ppc_fp128,
// a pair of doubles, has none.
var floatFormats = [...]num.Float{
	HalfKind: num.Half.Float(), BFloatKind: num.BFloat.Float(), FloatKind: num.Single.Float(), DoubleKind: num.Double.Float(),
	X86FP80Kind: num.Extended, FP128Kind: num.Quad,
}

// Float returns the format of a float type other than ppc_fp128, or of a vector
// of one. For any other type it returns false.
func (t *Type) Float() (num.Float, bool) {
	switch t = t.Scalar(); {
	case t.Kind == SmallFloatKind:
		return num.NewFormat(t.Ints[0], t.Ints[1]).Float(), true
	case int(t.Kind) < len(floatFormats):
		return floatFormats[t.Kind], floatFormats[t.Kind] != 0
	}
	return 0, false
}

// Format is Float for the formats that fit a machine word. For x86_fp80 and fp128 it returns false.
func (t *Type) Format() (num.Format, bool) {
	f, _ := t.Float()
	return f.Word()
}

// SmallFloat returns a float type that LLVM lacks and no file can hold. Only the
// interpreter knows it, so that a claim about all formats can be tried on every
// value of small ones.
func SmallFloat(exponentBits, fractionBits int) *Type {
	return intern(Type{Kind: SmallFloatKind, Bits: 1 + exponentBits + fractionBits, Ints: []int{exponentBits, fractionBits}})
}
