package facts

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

func (f *Fact) has(t *ir.Type, x num.Int) bool {
	if format, ok := t.Format(); ok && f.never&format.Class(x.Uint64()) != 0 {
		return false
	}
	return x.And(f.zero).IsZero() && x.And(f.one).Eq(f.one) &&
		f.umin.UCmp(x) <= 0 && x.UCmp(f.umax) <= 0 && f.smin.SCmp(x) <= 0 && x.SCmp(f.smax) <= 0
}

func allValues(width int) []num.Int {
	values := make([]num.Int, 1<<width)
	for i := range values {
		values[i] = num.FromUint(width, uint64(i))
	}
	return values
}

// set is a fact with everything in it.
type set struct {
	fact    Fact
	members []num.Int
}

func setOf(t *ir.Type, f Fact, universe []num.Int) set {
	return set{f, slices.DeleteFunc(slices.Clone(universe), func(x num.Int) bool { return !f.has(t, x) })}
}

// allSets returns the best fact about each nonempty set of integers of a width.
// A looser fact about the same members only tells a transfer function less.
func allSets(width int) []set {
	t, values := ir.Int(width), allValues(width)
	var sets []set
	seen := map[string]bool{}
	add := func(f Fact) {
		if key := fmt.Sprint(f); !seen[key] {
			seen[key] = true
			sets = append(sets, setOf(t, f, values))
		}
	}
	for _, x := range values {
		add(Exactly(t, x))
	}
	for i := 0; i < len(sets); i++ { //nolint:intrange // the list grows
		for _, single := range sets[:len(values)] {
			add(sets[i].fact.join(&single.fact))
		}
	}
	return sets
}

// breaksFlag reports whether the flags make the result poison.
func breaksFlag(op fold.Op, flags ir.Flags, args []num.Int, result num.Int) bool {
	x, y := args[0], args[len(args)-1]
	var unsigned, signed bool
	switch op.Code {
	case ir.Add:
		unsigned, signed = x.UAddOverflows(y), x.SAddOverflows(y)
	case ir.Sub:
		unsigned, signed = x.USubOverflows(y), x.SSubOverflows(y)
	case ir.Mul:
		unsigned, signed = x.UMulOverflows(y), x.SMulOverflows(y)
	case ir.Trunc:
		unsigned, signed = !result.ZExt(x.Width()).Eq(x), !result.SExt(x.Width()).Eq(x)
	}
	return flags.Has(ir.NUW) && unsigned || flags.Has(ir.NSW) && signed || flags.Has(ir.NNeg) && x.Negative()
}

// checkTransfer applies op to every choice of members.
func checkTransfer(t *testing.T, op fold.Op, flags ir.Flags, operands ...set) {
	t.Helper()
	known, args := make([]Fact, len(operands)), make([]num.Int, len(operands))
	for i, s := range operands {
		known[i] = s.fact
	}
	got := Transfer(op, flags, known...)
	var try func(i int)
	try = func(i int) {
		if i < len(operands) {
			for _, args[i] = range operands[i].members {
				try(i + 1)
			}
			return
		}
		result, outcome := op.Lane(args...)
		if outcome == fold.Unknown {
			t.Fatalf("%+v is not folded", op)
		}
		if outcome == fold.Defined && !breaksFlag(op, flags, args, result) && !got.has(op.To, result) {
			t.Fatalf("%v %v %v %v of %v is %v, outside %+v; the operands' facts were %+v", op.Code, op.Intrinsic, op.Pred, flags, args, result, got, known)
		}
	}
	try(0)
}

type flagged struct {
	op    fold.Op
	flags ir.Flags
}

func binaryOps(t *ir.Type) []flagged {
	var ops []flagged
	for code := ir.Add; code <= ir.Xor; code++ {
		ops = append(ops, flagged{op: fold.Op{Code: code, From: t, To: t}})
		if code <= ir.Mul {
			for _, flags := range []ir.Flags{ir.NUW, ir.NSW, ir.NUW | ir.NSW} {
				ops = append(ops, flagged{fold.Op{Code: code, From: t, To: t}, flags})
			}
		}
	}
	for p := range ir.Predicates(ir.ICmp) {
		ops = append(ops, flagged{op: fold.Op{Code: ir.ICmp, Pred: p, From: t, To: ir.I1}})
	}
	for _, id := range []ir.Intrinsic{ir.SMin, ir.SMax, ir.UMin, ir.UMax, ir.UAddSat, ir.USubSat, ir.SAddSat, ir.SSubSat} {
		ops = append(ops, flagged{op: fold.Op{Code: ir.Call, Intrinsic: id, From: t, To: t}})
	}
	for _, id := range []ir.Intrinsic{ir.SCmp, ir.UCmp} {
		ops = append(ops, flagged{op: fold.Op{Code: ir.Call, Intrinsic: id, From: t, To: ir.Int(2)}})
	}
	return ops
}

func TestBinaryTransfersOnEveryPairOfFacts(t *testing.T) {
	for width := 1; width <= 3; width++ {
		sets := allSets(width)
		for _, o := range binaryOps(ir.Int(width)) {
			for _, x := range sets {
				for _, y := range sets {
					checkTransfer(t, o.op, o.flags, x, y)
				}
			}
		}
	}
}

func TestBinaryTransfersOnSampledFactsOfFourBits(t *testing.T) {
	sets, random, samples := allSets(4), rand.New(rand.NewPCG(1, 2)), 2000
	if testenv.Full() {
		samples = 1_000_000
	}
	for _, o := range binaryOps(ir.Int(4)) {
		for range samples {
			checkTransfer(t, o.op, o.flags, sets[random.IntN(len(sets))], sets[random.IntN(len(sets))])
		}
	}
}

func TestUnaryTransfersOnEveryFact(t *testing.T) {
	for width := 1; width <= 4; width++ {
		from := ir.Int(width)
		for _, x := range allSets(width) {
			for _, id := range []ir.Intrinsic{ir.Abs, ir.CtPop, ir.Ctlz, ir.Cttz, ir.BitReverse} {
				checkTransfer(t, fold.Op{Code: ir.Call, Intrinsic: id, From: from, To: from}, 0, x)
			}
			for _, to := range []*ir.Type{ir.I1, ir.Int(2), ir.Int(3), ir.Int(5), ir.Int(65), ir.Half} {
				for code := ir.Trunc; code <= ir.SIToFP; code++ {
					if ir.DefaultLayout.CanCast(code, from, to) {
						checkTransfer(t, fold.Op{Code: code, From: from, To: to}, 0, x)
						checkTransfer(t, fold.Op{Code: code, From: from, To: to}, code.Flags(), x)
					}
				}
			}
		}
	}
}

func TestSelectOnEveryFact(t *testing.T) {
	sets := allSets(2)
	for _, cond := range allSets(1) {
		for _, x := range sets {
			for _, y := range sets {
				checkTransfer(t, fold.Op{Code: ir.Select, From: ir.I1, To: ir.Int(2)}, 0, cond, x, y)
			}
		}
	}
}

// classSets returns, for each class, those of the values that are in it. The
// transfer of a union of classes is the union of their transfers.
func classSets(t *ir.Type, values []num.Int) []set {
	var sets []set
	for class := ir.SignalingNaN; class <= ir.PosInf; class <<= 1 {
		f := Unknown(t.Bits)
		f.never = ir.AnyClass &^ class
		sets = append(sets, setOf(t, f, values))
	}
	return sets
}

func TestFloatClassesOnEveryValue(t *testing.T) {
	all := allValues(16)
	for _, small := range []*ir.Type{ir.Half, ir.BFloat} {
		zeros := classSets(small, all)[5:7]
		for _, x := range classSets(small, all) {
			checkTransfer(t, fold.Op{Code: ir.FNeg, From: small, To: small}, 0, x)
			checkTransfer(t, fold.Op{Code: ir.Call, Intrinsic: ir.FAbs, From: small, To: small}, 0, x)
			checkTransfer(t, fold.Op{Code: ir.FPExt, From: small, To: ir.Float}, 0, x)
			checkTransfer(t, fold.Op{Code: ir.BitCast, From: small, To: ir.I16}, 0, x)
			checkTransfer(t, fold.Op{Code: ir.FPToUI, From: small, To: ir.Int(18)}, 0, x)
			checkTransfer(t, fold.Op{Code: ir.FPToSI, From: small, To: ir.Int(130)}, 0, x)
			for _, zero := range zeros {
				zero.fact = Exactly(small, zero.members[0])
				checkTransfer(t, fold.Op{Code: ir.FMul, From: small, To: small}, 0, x, zero)
				checkTransfer(t, fold.Op{Code: ir.FMul, From: small, To: small}, 0, zero, x)
				checkTransfer(t, fold.Op{Code: ir.Call, Intrinsic: ir.CopySign, From: small, To: small}, 0, x, zero)
			}
			for _, tested := range []ir.FPClass{ir.AnyNaN, ir.PosNormal, negative} {
				bits := num.FromUint(32, uint64(tested))
				checkTransfer(t, fold.Op{Code: ir.Call, Intrinsic: ir.IsFPClass, From: small, To: ir.I1}, 0, x, set{Exactly(ir.I32, bits), []num.Int{bits}})
			}
		}
		// Every sign, exponent and leading fraction of a float, rounding down and up.
		var floats []num.Int
		for _, high := range all {
			floats = append(floats, high.Concat(num.Zero(16)), high.Concat(num.Ones(16)))
		}
		for _, x := range classSets(ir.Float, floats) {
			checkTransfer(t, fold.Op{Code: ir.FPTrunc, From: ir.Float, To: small}, 0, x)
		}
	}
}

// A class is stood for by its two ends.
func TestComparisonsAndNaNsOnEveryPairOfClasses(t *testing.T) {
	sets := classSets(ir.Half, allValues(16))
	for i, s := range sets {
		sets[i].members = []num.Int{s.members[0], s.members[len(s.members)-1]}
	}
	for _, x := range sets {
		for _, y := range sets {
			for p := range ir.Predicates(ir.FCmp) {
				checkTransfer(t, fold.Op{Code: ir.FCmp, Pred: p, From: ir.Half, To: ir.I1}, 0, x, y)
			}
			for code := ir.FAdd; code <= ir.FRem; code++ {
				checkTransfer(t, fold.Op{Code: code, From: ir.Half, To: ir.Half}, 0, x, y)
			}
		}
	}
}

func TestByteSwapOfKnownBits(t *testing.T) {
	f := inRange(num.Range{Lo: num.FromUint(16, 0x1200), Hi: num.FromUint(16, 0x1240)})
	f.tighten()
	checkTransfer(t, fold.Op{Code: ir.Call, Intrinsic: ir.BSwap, From: ir.I16, To: ir.I16}, 0, setOf(ir.I16, f, allValues(16)))
}

func TestConversionMayOverflow(t *testing.T) {
	wide := ir.Int(17)
	for _, code := range []ir.Opcode{ir.UIToFP, ir.SIToFP} {
		checkTransfer(t, fold.Op{Code: code, From: wide, To: ir.Half}, 0, set{Unknown(17), allValues(17)})
	}
}

func TestAssumedRangesAndMeets(t *testing.T) {
	i3, values := ir.Int(3), allValues(3)
	for p := range ir.Predicates(ir.ICmp) {
		for _, bound := range values {
			for _, s := range allSets(3) {
				f := s.fact
				f.meet(inRange(satisfying(p, bound)))
				for _, x := range s.members {
					if holds, _ := (fold.Op{Code: ir.ICmp, Pred: p, From: i3, To: ir.I1}).Lane(x, bound); holds.IsOne() && !f.has(i3, x) {
						t.Fatalf("%v %v %v, but it is outside %+v", x, p, bound, f)
					}
				}
			}
		}
	}
}

// Two operands that agree on the demanded bits must give results that agree on
// the wanted ones.
func TestDemandedBitsOnEveryValue(t *testing.T) {
	const width = 4
	param, values := ir.NewParam("x", ir.Int(width)), allValues(width)
	var users []*ir.Instr
	for code := ir.Add; code <= ir.Xor; code++ {
		for _, other := range values {
			c := ir.ConstBits(param.Type(), other)
			users = append(users, ir.NewInstr(code, c.Ty, param, c), ir.NewInstr(code, c.Ty, c, param))
		}
	}
	users = append(users, ir.NewInstr(ir.Trunc, ir.Int(2), param), ir.NewInstr(ir.ZExt, ir.Int(6), param), ir.NewInstr(ir.SExt, ir.Int(6), param))
	narrowed := 0
	for _, in := range users {
		use := ir.Use{User: in, Index: slices.Index(in.Args(), ir.Value(param))}
		if !passesDemand(use) {
			continue
		}
		run := func(x num.Int) (num.Int, fold.Outcome) {
			args := make([]num.Int, len(in.Args()))
			args[len(args)-1-use.Index], _ = ir.BitsOf(in.Arg(len(args) - 1 - use.Index))
			args[use.Index] = x
			return fold.OpOf(in).Lane(args...)
		}
		for _, wanted := range allValues(in.Type().Bits) {
			demanded := demandedOperand(use, wanted)
			narrowed += width - demanded.OnesCount()
			for _, x := range values {
				want, outcome := run(x)
				if got, other := run(x.And(demanded)); other != outcome || outcome == fold.Defined && !got.Xor(want).And(wanted).IsZero() {
					t.Fatalf("%v, operand %d, wanted %v: the bits %v of %v are not enough", in.Op, use.Index, wanted, demanded, x)
				}
			}
		}
	}
	if narrowed == 0 {
		t.Error("every bit was always demanded")
	}
}
