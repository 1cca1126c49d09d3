package scalar

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// integerOp draws an opcode on integers, with flags and widths of up to maxWidth.
func integerOp(rng *rand.Rand, maxWidth int) (ir.Opcode, *Op) {
	codes := slices.Sorted(maps.Keys(opcodes))
	codes = slices.DeleteFunc(codes, func(c ir.Opcode) bool { return opcodes[c].Floats > 0 || c == ir.UIToFP || c == ir.SIToFP })
	code, width := codes[rng.IntN(len(codes))], 1+rng.IntN(maxWidth)
	o := &Op{Meaning: opcodes[code], In: [3]int{width, width}, Out: width}
	if rng.IntN(2) == 0 {
		o.Flags = code.Flags() & ir.Flags(rng.Uint32())
	}
	switch code {
	case ir.ICmp:
		o.Out, o.Pred = 1, ir.EQ+ir.Predicate(rng.IntN(10))
	case ir.Trunc:
		o.Out = 1 + rng.IntN(width)
	case ir.ZExt, ir.SExt:
		o.Out = width + rng.IntN(maxWidth+1-width)
	}
	o.Prepare()
	return code, o
}

func edgy(rng *rand.Rand, width int) num.Int {
	v := []uint64{0, 1 << rng.IntN(width), 1 << (width - 1), uint64(width), rng.Uint64()}[rng.IntN(5)]
	return num.FromUint(width, v+rng.Uint64N(3)-1)
}

func TestKernelsAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		code, o := integerOp(rng, 64)
		var x, y, r Column
		for i := range x {
			x[i], y[i] = edgy(rng, o.In[0]).Uint64(), edgy(rng, o.In[0]).Uint64()
		}
		column := o.ColumnKernel()
		if column != nil {
			column(o, &r, &x, &y)
		}
		for i := range x {
			got, status := o.Word(o, x[i], y[i], 0)
			want, wantStatus := throughWide(o, x[i], y[i], 0)
			if status != wantStatus || status == OK && (got != want || column != nil && r[i] != want) {
				t.Fatalf("%s %s %s i%d %#x, %#x: word %#x (%d), column %#x, wide %#x (%d)",
					code, o.Flags, o.Pred, o.In[0], x[i], y[i], got, status, r[i], want, wantStatus)
			}
		}
	}
}

func TestSpreadCoversEveryChange(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 20000 {
		code, o := integerOp(rng, 9)
		width := o.In[0]
		bits, loose := [3]num.Int{edgy(rng, width), edgy(rng, width)}, [3]num.Int{edgy(rng, width), edgy(rng, width)}
		first, firstStatus := o.Eval(&bits)
		reach := o.Spread(&bits, &loose)
		for range 8 {
			other := [3]num.Int{bits[0].Xor(loose[0].And(edgy(rng, width))), bits[1].Xor(loose[1].And(edgy(rng, width)))}
			got, status := o.Eval(&other)
			switch {
			case firstStatus == Undefined:
			case status == Undefined && reach.Undefined:
			case status != Undefined && status != firstStatus && reach.Poison:
			case status == firstStatus && (status == Poison || got.Xor(first).And(reach.Loose.Not()).IsZero()):
			default:
				t.Fatalf("%s %s %s i%d of %v with loose %v reaches %+v, but %v gives %v (%d)", code, o.Flags, o.Pred, width, bits, loose, reach, other, got, status)
			}
		}
	}
}

func TestFloatColumns(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	formats := []num.Format{num.Half, num.BFloat, num.Single, num.Double}
	for range 400 {
		code := []ir.Opcode{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FPExt}[rng.IntN(5)]
		o := &Op{Meaning: opcodes[code], Reads: formats[rng.IntN(4)].Float()}
		if o.Gives = o.Reads; o.Arity == 1 {
			o.Gives = formats[rng.IntN(4)].Float()
		}
		o.In, o.Out = [3]int{o.Reads.Width(), o.Reads.Width()}, o.Gives.Width()
		o.Prepare()
		var x, y, r Column
		for i := range x {
			x[i], y[i] = edgy(rng, o.In[0]).Uint64()^o.From.Inf()*rng.Uint64N(2), rng.Uint64()&Mask(o.In[0])
		}
		o.ColumnKernel()(o, &r, &x, &y)
		for i := range x {
			if want, _ := o.Word(o, x[i], y[i], 0); r[i] != want {
				t.Fatalf("%s %#x to %#x of %#x, %#x: column %#x, word %#x", code, o.From, o.To, x[i], y[i], r[i], want)
			}
		}
	}
}
