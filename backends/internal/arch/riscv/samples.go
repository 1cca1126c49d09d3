package riscv

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

// samples returns the integer intrinsics for one register of the vector extension. No length
// is more than the shortest register holds, since a processor may round a greater one down.
func samples(r ir.Release, bits int) []target.Sample {
	if r < firstVectors {
		return nil
	}
	var s target.Samples
	const name, policies = "llvm.riscv.*", 4
	word := ir.Int(bits)
	for _, elem := range []*ir.Type{ir.I8, ir.I16, ir.I32, ir.I64} {
		t := ir.ScalableVector(block/elem.Bits, elem)
		mask, length := t.WithScalar(ir.I1), []target.Operand{{Type: word, Below: 2*t.Len + 1}}
		tail, policy := []target.Operand{{Type: t, Optional: true}}, []target.Operand{{Type: word, Below: policies}}
		add := func(words, suffix string, result *ir.Type, operands ...[]target.Operand) {
			s.Add(name+suffix+target.Suffix(word), words, result, slices.Concat(operands...)...)
		}
		for _, second := range []*ir.Type{t, elem} {
			const arithmetic = "vadd vsub vand vxor vmin vmaxu vmul"
			both := target.Suffix(t, second)
			add(arithmetic, both, t, tail, target.Any(t, second), length)
			add(arithmetic, ".mask"+both, t, target.Any(t, t, second, mask), length, policy)
			add("vmerge", both, t, tail, target.Any(t, second, mask), length)
			add("vmseq vmsltu vmsgt", both, mask, target.Any(t, second), length)
		}
		// Moves are what most folds start from.
		add("vmv.v.v vmv.v.v vmv.v.v vmv.v.v", target.Suffix(t), t, target.Any(t, t), length)
		add("vmv.v.x vmv.s.x", target.Suffix(t), t, target.Any(t, elem), length)
		add("vid", target.Suffix(t), t, target.Any(t), length)
		add("vslideup vslidedown", target.Suffix(t), t, target.Any(t, t), length, length, policy)
		add("vredsum vredmaxu", target.Suffix(t, t), t, target.Any(t, t, t), length)
	}
	return s
}
