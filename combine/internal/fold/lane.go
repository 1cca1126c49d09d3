// Package fold computes instructions whose operands are constants, and tells
// which instructions are dead.
//
// A folded result refines the instruction: flags are ignored, so a broken
// promise gives a value where the instruction gave poison; undef is taken to be
// zero; and undefined behaviour gives poison.
package fold

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Op is an operation that treats every lane alike.
type Op struct {
	Code      ir.Opcode
	Pred      ir.Predicate
	Intrinsic ir.Intrinsic
	// From and To are the scalar types of the first operand and of the result.
	From, To *ir.Type
}

// OpOf describes an instruction.
func OpOf(in *ir.Instr) Op {
	op := Op{Code: in.Op, Pred: in.Pred, Intrinsic: in.Intrinsic(), To: in.Type().Scalar()}
	if len(in.Args()) > 0 {
		op.From = in.Arg(0).Type().Scalar()
	}
	return op
}

// Operands returns an instruction's operands, without the callee of a call.
func Operands(in *ir.Instr) []ir.Value {
	if in.Call != nil {
		return in.CallArgs()
	}
	return in.Args()
}

// Outcome says what became of a lane.
type Outcome uint8

// The outcomes.
const (
	Unknown Outcome = iota // the operation is not one that is folded
	Defined
	Poison
)

// Lane applies the operation to the encodings of operands that are not poison.
func (op Op) Lane(args ...num.Int) (num.Int, Outcome) {
	switch {
	case op.Code == ir.Select && args[0].IsZero():
		return args[2], Defined
	case op.Code == ir.Select:
		return args[1], Defined
	case op.Code == ir.BitCast || op.Code == ir.Freeze:
		return args[0], Defined
	case op.From.IsFloat() || op.To.IsFloat():
		return op.float(args)
	case op.Code == ir.ICmp:
		return num.FromBool(compare(op.Pred, args[0], args[1])), Defined
	case op.Code == ir.Trunc || op.Code == ir.ZExt:
		return args[0].ZExt(op.To.Bits), Defined
	case op.Code == ir.SExt:
		return args[0].SExt(op.To.Bits), Defined
	case op.Code.IsBinary():
		return binary(op.Code, args[0], args[1])
	}
	return op.intrinsic(args)
}

func compare(p ir.Predicate, x, y num.Int) bool {
	order := x.UCmp(y)
	if p.IsSigned() {
		order = x.SCmp(y)
	}
	switch p {
	case ir.EQ:
		return order == 0
	case ir.NE:
		return order != 0
	case ir.ULT, ir.SLT:
		return order < 0
	case ir.ULE, ir.SLE:
		return order <= 0
	case ir.UGT, ir.SGT:
		return order > 0
	}
	return order >= 0
}

var arithmetic = map[ir.Opcode]func(x, y num.Int) num.Int{
	ir.Add: num.Int.Add, ir.Sub: num.Int.Sub, ir.Mul: num.Int.Mul,
	ir.UDiv: num.Int.UDiv, ir.SDiv: num.Int.SDiv, ir.URem: num.Int.URem, ir.SRem: num.Int.SRem,
	ir.And: num.Int.And, ir.Or: num.Int.Or, ir.Xor: num.Int.Xor,
}

func binary(code ir.Opcode, x, y num.Int) (num.Int, Outcome) {
	switch code {
	case ir.Shl, ir.LShr, ir.AShr:
		n := int(y.Clamp(uint64(x.Width())))
		if n == x.Width() {
			return x, Poison
		}
		return Shift(code, x, n), Defined
	case ir.UDiv, ir.URem:
		if y.IsZero() {
			return x, Poison
		}
	case ir.SDiv, ir.SRem:
		if y.IsZero() || x.IsMinSigned() && y.IsOnes() {
			return x, Poison
		}
	}
	return arithmetic[code](x, y), Defined
}

// Shift applies shl, lshr or ashr by n.
func Shift(code ir.Opcode, x num.Int, n int) num.Int {
	switch code {
	case ir.Shl:
		return x.Shl(n)
	case ir.LShr:
		return x.LShr(n)
	}
	return x.AShr(n)
}

// Order returns the comparison by which smin, smax, umin or umax picks its
// first operand, and false for any other intrinsic.
func Order(id ir.Intrinsic) (ir.Predicate, bool) {
	switch id {
	case ir.SMin:
		return ir.SLT, true
	case ir.SMax:
		return ir.SGT, true
	case ir.UMin:
		return ir.ULT, true
	case ir.UMax:
		return ir.UGT, true
	}
	return 0, false
}

func (op Op) intrinsic(args []num.Int) (num.Int, Outcome) {
	x, width := args[0], op.To.Bits
	if p, ok := Order(op.Intrinsic); ok {
		if !compare(p, x, args[1]) {
			x = args[1]
		}
		return x, Defined
	}
	number := func(n int) (num.Int, Outcome) { return num.FromInt(width, int64(n)), Defined }
	switch op.Intrinsic {
	case ir.Abs:
		return x.Abs(), Defined
	case ir.SCmp:
		return number(x.SCmp(args[1]))
	case ir.UCmp:
		return number(x.UCmp(args[1]))
	case ir.CtPop:
		return number(x.OnesCount())
	case ir.Ctlz:
		return number(x.LeadingZeros())
	case ir.Cttz:
		return number(x.TrailingZeros())
	case ir.BSwap:
		return x.SwapBytes(), Defined
	case ir.BitReverse:
		return x.Reverse(), Defined
	case ir.UAddSat, ir.USubSat, ir.SAddSat, ir.SSubSat:
		return saturate(op.Intrinsic, x, args[1]), Defined
	case ir.FShl, ir.FShr:
		n := int(args[2].URem(num.FromUint(width, uint64(width))).Uint64())
		if op.Intrinsic == ir.FShl {
			n = width - n
		}
		return x.Concat(args[1]).Extract(n, width), Defined
	}
	return x, Unknown
}

func saturate(id ir.Intrinsic, x, y num.Int) num.Int {
	switch w := x.Width(); {
	case id == ir.UAddSat && x.UAddOverflows(y):
		return num.Ones(w)
	case id == ir.USubSat && x.USubOverflows(y):
		return num.Zero(w)
	case id == ir.SAddSat && x.SAddOverflows(y), id == ir.SSubSat && x.SSubOverflows(y):
		return limit(w, true, x.Negative())
	case id == ir.UAddSat || id == ir.SAddSat:
		return x.Add(y)
	}
	return x.Sub(y)
}

// limit returns the least or the greatest integer of a width.
func limit(width int, signed, least bool) num.Int {
	greatest := num.Ones(width)
	if signed {
		greatest = num.MaxSigned(width)
	}
	if least {
		return greatest.Not()
	}
	return greatest
}

var floatArithmetic = map[ir.Opcode]func(f num.Format, x, y uint64) uint64{
	ir.FAdd: num.Format.Add, ir.FSub: num.Format.Sub, ir.FMul: num.Format.Mul,
	ir.FDiv: num.Format.Div, ir.FRem: num.Format.Rem,
}

func (op Op) float(args []num.Int) (num.Int, Outcome) {
	from, fromKnown := op.From.Format()
	to, toKnown := op.To.Format()
	if fromKnown != op.From.IsFloat() || toKnown != op.To.IsFloat() {
		return args[0], Unknown
	}
	x, y := args[0].Uint64(), args[len(args)-1].Uint64()
	encode := func(bits uint64) (num.Int, Outcome) { return num.FromUint(op.To.Bits, bits), Defined }
	switch {
	case op.Code.IsBinary():
		return encode(floatArithmetic[op.Code](to, x, y))
	case op.Code == ir.FNeg:
		return encode(x ^ to.SignBit())
	case op.Code == ir.FCmp:
		return num.FromBool(num.Order(op.Pred)&from.Compare(x, y) != 0), Defined
	case op.Code == ir.FPExt || op.Code == ir.FPTrunc:
		return encode(to.Convert(from, x))
	case op.Code == ir.UIToFP || op.Code == ir.SIToFP:
		return encode(to.FromInt(args[0], op.Code == ir.SIToFP))
	case op.Code == ir.FPToUI || op.Code == ir.FPToSI:
		if n, fits := from.ToInt(x, op.To.Bits, op.Code == ir.FPToSI); fits {
			return n, Defined
		}
		return args[0], Poison
	case op.Intrinsic == ir.FPToUISat || op.Intrinsic == ir.FPToSISat:
		signed := op.Intrinsic == ir.FPToSISat
		if n, fits := from.ToInt(x, op.To.Bits, signed); fits {
			return n, Defined
		} else if from.IsNaN(x) {
			return num.Zero(op.To.Bits), Defined
		}
		return limit(op.To.Bits, signed, x&from.SignBit() != 0), Defined
	case op.Intrinsic == ir.FAbs:
		return encode(to.Abs(x))
	case op.Intrinsic == ir.CopySign:
		return encode(to.Abs(x) | y&to.SignBit())
	case op.Intrinsic == ir.IsFPClass:
		return num.FromBool(uint64(from.Class(x))&y != 0), Defined
	}
	return args[0], Unknown
}
