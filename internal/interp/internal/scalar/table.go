package scalar

import (
	"math"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

var opcodes = map[ir.Opcode]*Meaning{
	ir.Add:   {Arity: 2, Traits: Onto, word: addWord, wide: add, spread: spreadUp, column: addColumn},
	ir.Sub:   {Arity: 2, Traits: Onto, word: subWord, wide: sub, spread: spreadUp, column: subColumn},
	ir.Mul:   {Arity: 2, word: mulWord, wide: mul, spread: spreadMul, column: mulColumn},
	ir.UDiv:  {Arity: 2, Traits: Divides, word: udivWord, wide: udiv},
	ir.SDiv:  {Arity: 2, Traits: Divides, word: sdivWord, wide: sdiv},
	ir.URem:  {Arity: 2, Traits: Divides, word: uremWord, wide: urem},
	ir.SRem:  {Arity: 2, Traits: Divides, word: sremWord, wide: srem},
	ir.Shl:   {Arity: 2, Traits: Partial | Bitwise, word: shlWord, wide: shl, spread: spreadMoved, column: shlColumn},
	ir.LShr:  {Arity: 2, Traits: Partial | Bitwise, word: lshrWord, wide: lshr, spread: spreadMoved, column: lshrColumn},
	ir.AShr:  {Arity: 2, Traits: Partial, word: ashrWord, wide: ashr, spread: spreadMoved, column: ashrColumn},
	ir.And:   {Arity: 2, Traits: Bitwise, word: andWord, wide: and, spread: spreadAnd, column: andColumn},
	ir.Or:    {Arity: 2, Traits: Bitwise, word: orWord, wide: or, spread: spreadOr, column: orColumn},
	ir.Xor:   {Arity: 2, Traits: Bitwise, word: xorWord, wide: xor, spread: spreadXor, column: xorColumn},
	ir.ICmp:  {Arity: 2, word: icmpWord, wide: icmp, spread: spreadCompare, column: icmpColumn},
	ir.Trunc: {Arity: 1, Traits: Bitwise, word: truncWord, wide: trunc, spread: spreadMoved, column: resizeColumn},
	ir.ZExt:  {Arity: 1, Traits: Bitwise, word: zextWord, wide: zext, spread: spreadMoved, column: resizeColumn},
	ir.SExt:  {Arity: 1, word: sextWord, wide: sext, spread: spreadMoved, column: sextColumn},

	ir.FNeg:    {Arity: 1, Floats: 1, Traits: SignOnly | Bitwise, word: fneg, wide: fnegWide, spread: spreadSame},
	ir.FAdd:    arithmetic(num.Format.Add, num.Float.Add, floatColumn(addFloats)),
	ir.FSub:    arithmetic(num.Format.Sub, num.Float.Sub, floatColumn(subFloats)),
	ir.FMul:    arithmetic(num.Format.Mul, num.Float.Mul, floatColumn(mulFloats)),
	ir.FDiv:    arithmetic(num.Format.Div, num.Float.Div, floatColumn(divFloats)),
	ir.FRem:    arithmetic(num.Format.Rem, num.Float.Rem, nil),
	ir.FCmp:    {Arity: 2, Floats: 2, Traits: Math, word: fcmp, wide: fcmpWide},
	ir.FPTrunc: {Arity: 1, Floats: 1, Traits: Math, word: convert, wide: convertWide, column: floatColumn(nil)},
	ir.FPExt:   {Arity: 1, Floats: 1, Traits: Math, word: convert, wide: convertWide, column: floatColumn(nil)},
	ir.FPToUI:  toInteger(false, false),
	ir.FPToSI:  toInteger(true, false),
	ir.UIToFP:  {Arity: 1, word: uitofpWord, wide: uitofp},
	ir.SIToFP:  {Arity: 1, word: sitofpWord, wide: sitofp},
}

var intrinsics = map[ir.Intrinsic]*Meaning{
	ir.Abs:        {Arity: 1, wide: abs},
	ir.SMin:       extreme(num.Int.SCmp, -1),
	ir.SMax:       extreme(num.Int.SCmp, 1),
	ir.UMin:       extreme(num.Int.UCmp, -1),
	ir.UMax:       extreme(num.Int.UCmp, 1),
	ir.SCmp:       threeWay(num.Int.SCmp),
	ir.UCmp:       threeWay(num.Int.UCmp),
	ir.CtPop:      count(num.Int.OnesCount),
	ir.Ctlz:       count(num.Int.LeadingZeros),
	ir.Cttz:       count(num.Int.TrailingZeros),
	ir.BSwap:      permutation(num.Int.SwapBytes),
	ir.BitReverse: permutation(num.Int.Reverse),
	ir.FShl:       {Arity: 3, wide: fshl},
	ir.FShr:       {Arity: 3, wide: fshr},

	ir.SAddOverflow: overflow(num.Int.SAddOverflows),
	ir.UAddOverflow: overflow(num.Int.UAddOverflows),
	ir.SSubOverflow: overflow(num.Int.SSubOverflows),
	ir.USubOverflow: overflow(num.Int.USubOverflows),
	ir.SMulOverflow: overflow(num.Int.SMulOverflows),
	ir.UMulOverflow: overflow(num.Int.UMulOverflows),

	ir.SAddSat: saturating(add, ir.NSW, signedLimit),
	ir.UAddSat: saturating(add, ir.NUW, unsignedLimit),
	ir.SSubSat: saturating(sub, ir.NSW, signedLimit),
	ir.USubSat: saturating(sub, ir.NUW, func(x num.Int) num.Int { return num.Zero(x.Width()) }),
	ir.SShlSat: saturatingShift(ir.NSW, signedLimit),
	ir.UShlSat: saturatingShift(ir.NUW, unsignedLimit),

	ir.FAbs:         {Arity: 1, Floats: 1, Traits: SignOnly | ReplacesSign | Bitwise, word: fabs, wide: fabsWide, spread: spreadSign},
	ir.CopySign:     {Arity: 2, Floats: 2, Traits: SignOnly | ReplacesSign, word: copysign, wide: copysignWide, spread: spreadSign},
	ir.Sqrt:         unary(math.Sqrt, num.Float.Sqrt),
	ir.FMA:          {Arity: 3, Floats: 3, Traits: Math, word: fused, wide: fusedWide},
	ir.FMulAdd:      {Arity: 3, Floats: 3, Traits: Math, word: fused, wide: fusedWide, other: unfused, otherWide: unfusedWide},
	ir.MinNum:       eitherNumber(num.Less),
	ir.MaxNum:       eitherNumber(num.Greater),
	ir.Minimum:      numberOrNaN(num.Less),
	ir.Maximum:      numberOrNaN(num.Greater),
	ir.MinimumNum:   number(num.Less),
	ir.MaximumNum:   number(num.Greater),
	ir.Floor:        integral(num.Down),
	ir.Ceil:         integral(num.Up),
	ir.FTrunc:       integral(num.TowardZero),
	ir.Rint:         integral(num.NearestEven),
	ir.NearbyInt:    integral(num.NearestEven),
	ir.Round:        integral(num.NearestAway),
	ir.RoundEven:    integral(num.NearestEven),
	ir.Canonicalize: {Arity: 1, Floats: 1, Traits: Math | Quiets, word: convert, wide: convertWide},
	ir.IsFPClass:    {Arity: 1, Floats: 1, word: isClass, wide: isClassWide},
	ir.LdExp:        {Arity: 2, Floats: 1, Traits: Math, word: ldexp, wide: ldexpWide},
	ir.FrExp:        {Arity: 1, Floats: 1, Traits: Math, word: exponent, wide: exponentWide},
	ir.FPToSISat:    toInteger(true, true),
	ir.FPToUISat:    toInteger(false, true),
	ir.LRound:       rounded(num.NearestAway),
	ir.LLRound:      rounded(num.NearestAway),
	ir.LRint:        rounded(num.NearestEven),
	ir.LLRint:       rounded(num.NearestEven),

	ir.Pow:   {Arity: 2, Floats: 2, Traits: Math | Inexact, word: pow, wide: powWide},
	ir.PowI:  {Arity: 2, Floats: 1, Traits: Math | Inexact, word: powi, wide: powiWide},
	ir.Exp:   inexact(math.Exp),
	ir.Exp2:  inexact(math.Exp2),
	ir.Exp10: inexact(func(x float64) float64 { return math.Pow(10, x) }),
	ir.Log:   inexact(math.Log),
	ir.Log2:  inexact(math.Log2),
	ir.Log10: inexact(math.Log10),
	ir.Sin:   inexact(math.Sin),
	ir.Cos:   inexact(math.Cos),
}

// The operations that are only parts of instructions. They are read-only.
var (
	// InRange fails outside Op.Ranges, and NotClass on the classes in Op.Imm.
	InRange  = &Meaning{Arity: 1, Traits: Filter | Partial, wide: inRange, spread: spreadSame}
	NotClass = &Meaning{Arity: 1, Floats: 1, Traits: Filter | Partial, word: notClass, wide: notClassWide, spread: spreadSame}
	// FastMath does what its flags do to the result of a select or a phi.
	FastMath = &Meaning{Arity: 1, Floats: 1, Traits: Filter, word: same, wide: sameWide, spread: spreadSame}
	// Fraction is the first result of llvm.frexp.
	Fraction = unary(func(x float64) float64 { f, _ := math.Frexp(x); return f }, fractionWide)
)

// OfOpcode returns the meaning of an opcode that works lane by lane, or nil.
func OfOpcode(op ir.Opcode) *Meaning { return opcodes[op] }

// OfIntrinsic returns the meaning of an intrinsic that works lane by lane, or
// nil. For one with two results, it is that of the second.
func OfIntrinsic(id ir.Intrinsic) *Meaning { return intrinsics[id] }
