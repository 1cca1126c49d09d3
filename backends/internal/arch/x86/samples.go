package x86

import (
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

// samples keeps to the intrinsics that have a model, which are far quicker to check than those that are executed.
func samples(ir.Release) []target.Sample {
	var s target.Samples
	// The names say where each came in, and only some say their width.
	sets := []struct {
		bits                                   int
		sse2, sse2Wide, ssse3, sse41, variable string
	}{
		{128, "sse2.*", "sse2.*.128", "ssse3.*.128", "sse41.*", "avx2.*"},
		{256, "avx2.*", "avx2.*", "avx2.*", "avx2.*", "avx2.*.256"},
	}
	for _, set := range sets {
		of := func(elem *ir.Type) *ir.Type { return ir.Vector(set.bits/elem.Bits, elem) }
		add := func(name, words string, result *ir.Type, operands ...*ir.Type) {
			s.Add("llvm.x86."+name, words, result, target.Any(operands...)...)
		}
		b, w, d, q := of(ir.I8), of(ir.I16), of(ir.I32), of(ir.I64)
		add(set.sse2, "psll.w psrl.w psra.w", w, w, ir.Vector(8, ir.I16))
		add(set.sse2, "psll.d psrl.d psra.d", d, d, ir.Vector(4, ir.I32))
		add(set.sse2, "psll.q psrl.q", q, q, ir.Vector(2, ir.I64))
		add(set.sse2, "pslli.w psrli.w psrai.w", w, w, ir.I32)
		add(set.sse2, "pslli.d psrli.d psrai.d", d, d, ir.I32)
		add(set.sse2, "pslli.q psrli.q", q, q, ir.I32)
		add(set.variable, "psllv.d psrlv.d psrav.d", d, d, d)
		add(set.variable, "psllv.q psrlv.q", q, q, q)
		add(set.sse2, "pavg.b", b, b, b)
		add(set.sse2, "pavg.w pmulh.w pmulhu.w", w, w, w)
		add(set.sse2, "pmadd.wd", d, w, w)
		add(set.sse2Wide, "packsswb packuswb", b, w, w)
		add(set.sse2Wide, "packssdw", w, d, d)
		add(set.sse2Wide, "pmovmskb", ir.I32, b)
		add(set.ssse3, "pshuf.b psign.b", b, b, b)
		add(set.ssse3, "phadd.w phsub.w phadd.sw phsub.sw psign.w pmul.hr.sw", w, w, w)
		add(set.ssse3, "phadd.d phsub.d psign.d", d, d, d)
		add(set.ssse3, "pmadd.ub.sw", w, b, b)
		add(set.sse41, "packusdw", w, d, d)
		add(set.sse41, "pblendvb", b, b, b, b)
		if set.bits == 256 {
			add("avx2.*", "permd", d, d, d)
		}
	}
	if !hasAVX512() {
		return s
	}
	for _, bits := range []int{128, 256, 512} {
		name := fmt.Sprint("llvm.x86.avx512.*.", bits)
		for letter, elem := range []*ir.Type{ir.I32, ir.I64} {
			t, suffix := ir.Vector(bits/elem.Bits, elem), []string{".d", ".q"}[letter]
			s.Add(name, "pternlog"+suffix, t, append(target.Any(t, t, t), target.Operand{Type: ir.I32, Below: 256})...)
			s.Add(name, "vpermi2var"+suffix, t, target.Any(t, t, t)...)
		}
		w := ir.Vector(bits/16, ir.I16)
		s.Add(name, "psllv.w psrlv.w psrav.w permvar.hi", w, target.Any(w, w)...)
	}
	return s
}
