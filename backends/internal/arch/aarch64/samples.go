package aarch64

import (
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

// samples returns the integer intrinsics of NEON and SVE that the optimizer or the backend folds.
func samples(r ir.Release, bigEndian bool) []target.Sample {
	var s target.Samples
	for _, elem := range []*ir.Type{ir.I8, ir.I16, ir.I32} {
		const neon = "llvm.aarch64.neon.*"
		t := ir.Vector(granule/elem.Bits, elem)
		half, wide := ir.Vector(t.Len/2, elem), ir.Vector(t.Len/2, ir.Int(2*elem.Bits))
		s.Add(neon+target.Suffix(t), "sabd uabd shadd uhadd srhadd urhadd sqadd uqadd sqsub uqsub sshl ushl srshl urshl sqshl uqshl addp", t, target.Any(t, t)...)
		s.Add(neon+target.Suffix(t), "abs sqabs sqneg cls", t, target.Any(t)...)
		s.Add(neon+target.Suffix(wide), "smull umull", wide, target.Any(half, half)...)
		s.Add(neon+target.Suffix(half), "sqxtn uqxtn sqxtun", half, target.Any(wide)...)
		s.Add(neon+target.Suffix(wide, t), "saddlp uaddlp", wide, target.Any(t)...)
		if elem == ir.I32 {
			s.Add(neon+target.Suffix(ir.I64, t), "saddlv uaddlv", ir.I64, target.Any(t)...)
		}
	}
	if bigEndian || r < firstSVE {
		return s
	}
	for _, elem := range []*ir.Type{ir.I8, ir.I16, ir.I32, ir.I64} {
		const sve, patterns = "llvm.aarch64.sve.*", 32
		t := ir.ScalableVector(granule/elem.Bits, elem)
		p := t.WithScalar(ir.I1)
		s.Add(sve+target.Suffix(p), "ptrue", p, target.Operand{Type: ir.I32, Below: patterns})
		for _, index := range []*ir.Type{ir.I32, ir.I64} {
			s.Add(sve+target.Suffix(p, index), "whilelt whilele whilelo whilels whilegt whilege whilehi whilehs", p, target.Any(index, index)...)
		}
		s.Add(sve+target.Suffix(t), "add sub subr mul and orr eor bic smax umin sabd uabd asr lsl lsr smulh sel splice", t, target.Any(p, t, t)...)
		s.Add(sve+target.Suffix(t), "cmpeq cmpne cmpge cmphi", p, target.Any(p, t, t)...)
		s.Add(sve+target.Suffix(t), "abs neg not clz", t, target.Any(t, p, t)...)
		s.Add(sve+target.Suffix(t), "zip1 zip2 uzp1 uzp2 trn1 tbl sqadd.x uqsub.x", t, target.Any(t, t)...)
		s.Add(sve+target.Suffix(t), "dup", t, target.Any(t, p, elem)...)
		s.Add(sve+target.Suffix(t), "index", t, target.Any(elem, elem)...)
		s.Add(sve+target.Suffix(t), "insr", t, target.Any(t, elem)...)
		s.Add(sve+target.Suffix(t), "lasta lastb andv umaxv", elem, target.Any(p, t)...)
		s.Add(sve+target.Suffix(p), "cntp", ir.I64, target.Any(p, p)...)
		s.Add(sve+target.Suffix(p), "ptest.any ptest.first ptest.last", ir.I1, target.Any(p, p)...)
	}
	return s
}
