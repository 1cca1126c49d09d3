package gen

import (
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// intrinsics returns the operations that call a pure intrinsic.
func intrinsics() []*operation {
	var ops []*operation
	add := func(operands string, needs Features, emit func(*expansion, ir.Intrinsic, call) ir.Value, ids ...ir.Intrinsic) {
		for _, id := range ids {
			name := strings.TrimPrefix(id.String(), "llvm.")
			if id == ir.FTrunc {
				name = "ftrunc" // "trunc" is the cast.
			}
			op := newOperation(name, operands, needs, func(e *expansion, c call) ir.Value { return emit(e, id, c) })
			op.intrinsic, op.onVectors = id, needs.Has(Vectors)
			ops = append(ops, op)
		}
	}
	const library, reduction = Intrinsics | FloatLibrary, Intrinsics | Vectors
	same := (*expansion).sameType

	add("i", Intrinsics, same, ir.CtPop, ir.BitReverse)
	add("i", Intrinsics, (*expansion).byteSwap, ir.BSwap)
	add("i", Intrinsics, (*expansion).withPoisonSwitch, ir.Abs, ir.Ctlz, ir.Cttz)
	add("ii", Intrinsics, same, ir.SMin, ir.SMax, ir.UMin, ir.UMax, ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat)
	add("ii", Intrinsics, (*expansion).saturatingShift, ir.SShlSat, ir.UShlSat)
	add("iii", Intrinsics, same, ir.FShl, ir.FShr)
	add("f", Intrinsics, same, ir.FAbs)
	add("ff", Intrinsics, same, ir.CopySign)
	add("fff", Intrinsics, same, ir.FMulAdd)
	add("f", library, same, ir.Sqrt, ir.Floor, ir.Ceil, ir.FTrunc, ir.Rint, ir.NearbyInt, ir.Round, ir.RoundEven, ir.Canonicalize)
	add("ff", library, same, ir.MinNum, ir.MaxNum, ir.Minimum, ir.Maximum, ir.MinimumNum, ir.MaximumNum)
	add("fff", library, same, ir.FMA)
	add("fn", library, same, ir.LdExp)
	add("f", library|LooseMath, same, ir.Exp, ir.Exp2, ir.Exp10, ir.Log, ir.Log2, ir.Log10, ir.Sin, ir.Cos)
	add("ff", library|LooseMath, same, ir.Pow)
	add("f", library|LooseMath, (*expansion).withSmallPower, ir.PowI)
	add("s", reduction, same, ir.VectorReverse)
	add("ss", reduction, (*expansion).splice, ir.Splice)
	add("i", Hints, (*expansion).expect, ir.Expect)

	keepType := len(ops)
	add("ii", Intrinsics, (*expansion).threeWay, ir.SCmp, ir.UCmp)
	add("ii", Intrinsics, (*expansion).withOverflow,
		ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow, ir.SMulOverflow, ir.UMulOverflow)
	add("f", Intrinsics, (*expansion).toRole, ir.FPToSISat, ir.FPToUISat)
	add("f", Intrinsics, (*expansion).classTest, ir.IsFPClass)
	add("f", library, (*expansion).splitFloat, ir.FrExp)
	add("f", library, (*expansion).roundToInt, ir.LRound, ir.LLRound, ir.LRint, ir.LLRint)
	add("i", reduction, (*expansion).reduce,
		ir.ReduceAdd, ir.ReduceMul, ir.ReduceAnd, ir.ReduceOr, ir.ReduceXor, ir.ReduceSMin, ir.ReduceSMax, ir.ReduceUMin, ir.ReduceUMax)
	add("f", reduction|FloatLibrary, (*expansion).reduce, ir.ReduceFMin, ir.ReduceFMax, ir.ReduceFMinimum, ir.ReduceFMaximum)
	add("ef", reduction, (*expansion).reduce, ir.ReduceFAdd, ir.ReduceFMul)
	add("s", reduction, (*expansion).subvector, ir.VectorExtract)
	add("ss", reduction, (*expansion).subvector, ir.VectorInsert)
	add("i", reduction, (*expansion).stepVector, ir.StepVector)
	add("i", reduction, (*expansion).partialSum, ir.PartialReduceAdd)
	add("i", reduction, (*expansion).activeLanes, ir.ActiveLaneMask)
	add("i", Vectors|ScalableVectors, (*expansion).vscale, ir.VScale)
	add("i", Hints, (*expansion).isConstant, ir.IsConstantValue)
	ops = append(ops, member("val", 0), member("ov", 1), member("mantissa", 0), member("exponent", 1))
	for _, op := range ops[keepType:] {
		op.retyping()
	}
	return ops
}

// member returns the operation that takes field i of an intrinsic's result.
func member(name string, i int) *operation {
	return newOperation(name, "x", 0, func(e *expansion, c call) ir.Value {
		if !c.args[0].Type().IsAggregate() {
			return c.args[0]
		}
		return e.b.ExtractValue(c.args[0], i)
	})
}

func (e *expansion) intrinsic(id ir.Intrinsic, result *ir.Type, c call, args ...ir.Value) ir.Value {
	in := e.b.Intrinsic(id, result, args...)
	if !e.careful {
		in.Call.RetAttrs = e.promises(result, 24)
	}
	return e.flag(in, c)
}

func (e *expansion) sameType(id ir.Intrinsic, c call) ir.Value {
	return e.intrinsic(id, c.args[0].Type(), c, c.args...)
}

func (e *expansion) byteSwap(id ir.Intrinsic, c call) ir.Value {
	if c.args[0].Type().Scalar().Bits%16 == 0 {
		return e.sameType(id, c)
	}
	if e.allows(ir.BitReverse) {
		return e.sameType(ir.BitReverse, c)
	}
	return e.reorder(c)
}

func (e *expansion) withPoisonSwitch(id ir.Intrinsic, c call) ir.Value {
	return e.intrinsic(id, c.args[0].Type(), c, c.args[0], ir.ConstBool(e.may(Flags, 3)))
}

func (e *expansion) saturatingShift(id ir.Intrinsic, c call) ir.Value {
	return e.intrinsic(id, c.args[0].Type(), c, c.args[0], e.safeAmount(c.args[1]))
}

func (e *expansion) withSmallPower(id ir.Intrinsic, c call) ir.Value {
	return e.intrinsic(id, c.args[0].Type(), c, c.args[0], ir.ConstInt(ir.I32, pick[int64](e.generator, 2, 1, 0, -1, 3)))
}

func (e *expansion) expect(id ir.Intrinsic, c call) ir.Value {
	if t := c.args[0].Type(); t.IsInt() {
		return e.b.Intrinsic(id, t, c.args[0], e.constant(t))
	}
	return c.args[0]
}

func (e *expansion) isConstant(id ir.Intrinsic, c call) ir.Value {
	return e.b.Intrinsic(id, ir.I1, c.args[0])
}

func (e *expansion) threeWay(id ir.Intrinsic, c call) ir.Value {
	result := e.scalarOf(c.role)
	if result == ir.I1 {
		result = ir.I8
	}
	return e.intrinsic(id, c.args[0].Type().WithScalar(result), c, c.args...)
}

func (e *expansion) withOverflow(id ir.Intrinsic, c call) ir.Value {
	t := c.args[0].Type()
	if (id == ir.SMulOverflow || id == ir.UMulOverflow) && t.Scalar().Bits > 32 && !e.has(LongProducts) {
		return e.binary(ir.Mul, c.args[0], c.args[1], c)
	}
	return e.b.Intrinsic(id, ir.Struct(t, t.WithScalar(ir.I1)), c.args...)
}

func (e *expansion) toRole(id ir.Intrinsic, c call) ir.Value {
	result := ir.Int(min(e.scalarOf(c.role).Bits, maxLibraryBits))
	return e.intrinsic(id, c.args[0].Type().WithScalar(result), c, c.args...)
}

func (e *expansion) classTest(id ir.Intrinsic, c call) ir.Value {
	classes := pick(e.generator, ir.AnyNaN, ir.AnyInf, ir.AnyZero, ir.AnySubnormal|ir.AnyZero, ir.AnyNormal,
		1<<e.intn(10), ir.FPClass(e.intn(int(ir.AnyClass))))
	if e.oneIn(3) {
		classes ^= pick(e.generator, ir.AnyClass, ir.AnyNaN)
	}
	return e.b.Intrinsic(id, c.args[0].Type().WithScalar(ir.I1), c.args[0], ir.ConstInt(ir.I32, int64(classes)))
}

func (e *expansion) splitFloat(id ir.Intrinsic, c call) ir.Value {
	x := e.asCFloat(c.args[0])
	return e.b.Intrinsic(id, ir.Struct(x.Type(), ir.I32), x)
}

// asCFloat converts v to float or double, for a function of the C library.
func (e *expansion) asCFloat(v ir.Value) ir.Value {
	if v.Type().Scalar() == ir.Double {
		return e.convert(v, ir.Double)
	}
	return e.convert(v, ir.Float)
}

// roundToInt gives a result as wide as the C function's, which is all that backends take.
func (e *expansion) roundToInt(id ir.Intrinsic, c call) ir.Value {
	result := ir.I64
	if (id == ir.LRound || id == ir.LRint) && e.layout.PointerBits(0) < 64 {
		result = ir.I32
	}
	return e.b.Intrinsic(id, result, e.asCFloat(c.args[0]))
}

func (e *expansion) reduce(id ir.Intrinsic, c call) ir.Value {
	return e.intrinsic(id, c.args[0].Type().Scalar(), c, c.args...)
}

// subvector takes half of a vector, or puts half of the second into the first.
func (e *expansion) subvector(id ir.Intrinsic, c call) ir.Value {
	t := c.args[0].Type()
	if t.Len%2 != 0 || t.Len == 2 && !e.has(OddWidths) || !e.allows(ir.VectorExtract) {
		return c.args[0]
	}
	half := ir.Vector(t.Len/2, t.Elem)
	at := func() ir.Value { return ir.ConstInt(ir.I64, int64(e.intn(2)*half.Len)) }
	part := e.b.Intrinsic(ir.VectorExtract, half, c.args[len(c.args)-1], at())
	if id == ir.VectorExtract {
		return part
	}
	return e.b.Intrinsic(id, t, c.args[0], part, at())
}

// partialSum adds a register of narrow lanes, or their products, to a register of wide ones. It returns the total, which alone is defined.
func (e *expansion) partialSum(id ir.Intrinsic, c call) ir.Value {
	const register = 128
	bits, ratio := pick(e.generator, 8, 8, 16), pick(e.generator, 4, 2, 8)
	narrow := ir.Vector(register/bits, ir.Int(bits))
	if narrow.Len > e.MaxLanes || bits*ratio > 64 || !e.allows(ir.ReduceAdd) {
		return e.toScalar(c.args[0])
	}
	wide := narrow.WithScalar(ir.Int(bits * ratio))
	v, sum := e.convert(e.convert(c.args[0], narrow), wide), ir.Vector(narrow.Len/ratio, wide.Elem)
	if e.coin() {
		v = e.b.Binary(ir.Mul, v, e.convert(e.operand(narrow), wide))
	}
	return e.b.Intrinsic(ir.ReduceAdd, wide.Elem, e.b.Intrinsic(id, sum, e.operandOrConstant(sum, 3), v))
}

// activeLanes returns the mask with which a loop from one index to another would go through the operand.
func (e *expansion) activeLanes(id ir.Intrinsic, c call) ir.Value {
	index := e.indexType()
	end := e.b.Binary(ir.Or, e.operandOrConstant(index, 2), ir.ConstInt(index, 1)) // Zero gives poison in older releases.
	return e.b.Intrinsic(id, c.args[0].Type().WithScalar(ir.I1), e.operandOrConstant(index, 2), end)
}

func (e *expansion) splice(id ir.Intrinsic, c call) ir.Value {
	n := c.args[0].Type().Len
	return e.b.Intrinsic(id, c.args[0].Type(), c.args[0], c.args[1], ir.ConstInt(ir.I32, int64(e.between(-n, n-1))))
}

func (e *expansion) stepVector(id ir.Intrinsic, c call) ir.Value {
	t := c.args[0].Type()
	return e.b.Intrinsic(id, t.WithScalar(ir.Int(max(t.Elem.Bits, 8))))
}

func (e *expansion) vscale(id ir.Intrinsic, c call) ir.Value {
	if e.target == nil && e.may(Attributes, 2) { // A processor's vectors may be longer.
		e.fn.Attrs = e.fn.Attrs.With(ir.IntAttr(ir.AttrVScaleRange, pick[uint64](e.generator, 1, 2), pick[uint64](e.generator, 2, 4, 16)))
	}
	return e.b.Intrinsic(id, e.scalarOf(c.role))
}
