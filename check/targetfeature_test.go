package check

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/ir/verify"
)

func configured(t *testing.T, configuration string) Codegen {
	words := strings.Fields(configuration)
	return codegenFor(t, words[0], words[1:]...)
}

func requireWrong(t *testing.T, r Result, want string) {
	t.Helper()
	if r.Verdict != Wrong || !strings.Contains(r.Reason, want) {
		t.Errorf("@%s: %s: %s; want wrong, with %q", r.Function, r.Verdict, r.Reason, want)
	}
}

func TestUnwinding(t *testing.T) {
	text := readTestFile(t, "testdata/target/unwinding.ll")
	configurations := []string{"armv7 -mattr=+thumb-mode", "i686 -O0 -relocation-model=pic", "x86-64 -code-model=large", "mipsel -mattr=+fp64"}
	for _, target := range backends.Targets() {
		// The tables of mips64el are wrong about floats: see the case mips64-unwind-splits-double.
		if target.Family != "bpf" && target.Family != "lanai" && target.Name != "mips64el" {
			configurations = append(configurations, target.Name)
		}
	}
	for _, configuration := range configurations {
		t.Run(configuration, func(t *testing.T) {
			g, llc := configured(t, configuration), installedLLC(t, "22")
			requireTested(t, checkTarget(t, llc, Options{Inputs: 40}, text, g))
			// Only a run that lands twice gets to this.
			r := checkTarget(t, saboteur{llc, "xor i32 %x, 77", "xor i32 %x, 76"}, Options{Function: "catching", Inputs: 40}, text, g)[0]
			requireWrong(t, r, "the result")
		})
	}
}

func TestFaultsInUnwindTables(t *testing.T) {
	text := readTestFile(t, "testdata/target/unwinding.ll")
	const call = "%a = call i32 @risky(i32 %x)"
	for _, c := range []struct{ target, old, new, want string }{
		{"x86-64", call, `call void asm sideeffect ".cfi_undefined %rip", ""()` + "\n" + call, "where the return address is"},
		{"aarch64", call, `call void asm sideeffect ".cfi_same_value x29", ""()` + "\n" + call, "unwinding"},
		{"riscv64", "@middle(i32 %x, double %y) noinline", "@middle(i32 %x, double %y) noinline nounwind", "no unwind table covers"},
		{"armv7", "@middle(i32 %x, double %y) noinline", "@middle(i32 %x, double %y) noinline nounwind", "no unwind table covers"},
	} {
		t.Run(c.target, func(t *testing.T) {
			s := saboteur{installedLLC(t, "22"), c.old, c.new}
			requireWrong(t, checkTarget(t, s, Options{Function: "passing", Inputs: 100}, text, codegenFor(t, c.target))[0], c.want)
		})
	}
}

func TestScalableVectorsRunAtSeveralLengths(t *testing.T) {
	text := readTestFile(t, "testdata/target/scalable.ll")
	for _, configuration := range []string{"aarch64 -mattr=+sve", "riscv64 -mattr=+v", "riscv32 -mattr=+v"} {
		t.Run(configuration, func(t *testing.T) {
			g, llc := configured(t, configuration), installedLLC(t, "22")
			requireTested(t, checkTarget(t, llc, Options{Inputs: 20}, text, g))
			r := checkTarget(t, saboteur{llc, "and i64 %n, 3", "and i64 %n, 7"}, Options{Function: "length"}, text, g)[0]
			if requireWrong(t, r, "the result"); r.Counterexample != nil && r.Counterexample.VScale != 4 {
				t.Errorf("the fault shows at a vscale of 4, not %d", r.Counterexample.VScale)
			}
		})
	}
	for _, r := range checkTarget(t, installedLLC(t, "22"), Options{}, text, codegenFor(t, "aarch64")) {
		if r.Verdict != Unsupported || !strings.Contains(r.Reason, "scalable") {
			t.Errorf("without SVE, @%s is %s: %s", r.Function, r.Verdict, r.Reason)
		}
	}
}

func TestWhatATargetKnowinglyLacksIsNotWrong(t *testing.T) {
	const returned = "define float @f(i32 %bits) {\n%nan = or i32 %bits, 2139095040\n%x = bitcast i32 %nan to float\nret float %x\n}"
	list := func(room string) string {
		return "define i32 @f(...) {\n%list = alloca " + room + "\ncall void @llvm.va_start.p0(ptr %list)\nret i32 1\n}"
	}
	const reads = "define i32 @f(ptr %list) {\n%v = va_arg ptr %list, i32\nret i32 %v\n}"
	for _, c := range []struct {
		configuration, text string
		want                Verdict
	}{
		{"i686", returned, Tested},
		{"i686 -mcpu=i686", returned, Unsupported},
		{"x86-64", list("[24 x i8], align 8"), Tested},
		{"x86-64", list("ptr"), Unknown},
		{"aarch64", reads, Unsupported},
		{"mips64el", "define i8 @f(i8 %a, fp128 %b, i8 %c) { ret i8 %c }", Tested},
		{"x86-64", "define void @f(ptr byval({ i65 }) %p, i65 %x) { ret void }", Tested},
	} {
		if r := checkTarget(t, installedLLC(t, "22"), Options{}, []byte(c.text), configured(t, c.configuration))[0]; r.Verdict != c.want {
			t.Errorf("%s: %s: %s; want %s of\n%s", c.configuration, r.Verdict, r.Reason, c.want, c.text)
		}
	}
}

func TestIntrinsicsGetTheirMeaningByExecution(t *testing.T) {
	codegenFor(t, "aarch64")
	const (
		neon, sve, rvv = "<4 x i32>", "<vscale x 4 x i32>", "<vscale x 2 x i32>"
		saturating     = "call T @llvm.aarch64.neon.uqadd.v4i32(T %x, T %y)"
		merging        = "call T @llvm.aarch64.sve.add.nxv4i32(<vscale x 4 x i1> %on, T %x, T %y)"
		open           = "call T @llvm.aarch64.sve.add.u.nxv4i32(<vscale x 4 x i1> %on, T %x, T %y)"
		keeping        = "call T @llvm.riscv.vadd.nxv2i32.nxv2i32.i64(T %x, T %x, T %y, i64 1)"
		agnostic       = "call T @llvm.riscv.vadd.nxv2i32.nxv2i32.i64(T poison, T %x, T %y, i64 1)"
		sum            = "add T %x, %y"
		// Nothing is written at a length of zero, whatever the policy.
		slide = "call T @llvm.riscv.vslidedown.nxv2i32.i64(T %x, T %y, i64 1, i64 0, i64 "
	)
	for _, c := range []struct {
		typ, source, target string
		want                Verdict
		reason              string
	}{
		{neon, saturating, "call T @llvm.uadd.sat.v4i32(T %x, T %y)", Tested, "rests on the backend for aarch64"},
		{neon, saturating, "call T @llvm.sadd.sat.v4i32(T %x, T %y)", Wrong, "rests on the backend"},
		{neon, saturating, "add nuw T %x, %y", Suspect, "poison or undef"},
		{sve, open, sum, Tested, "rests on the backend"},
		{sve, merging, sum, Wrong, "rests on the backend"},
		{sve, merging, open, Suspect, "poison or undef"},
		{rvv, agnostic, sum, Tested, "rests on the backend for riscv64"},
		{rvv, slide + "1)", sum, Tested, "rests on the backend"},
		{rvv, slide + "0)", sum, Wrong, "rests on the backend"},
		{rvv, keeping, sum, Wrong, "rests on the backend"},
		{sve, "call T @llvm.aarch64.sve.ld1.gather.scalar.offset.nxv4i32.nxv4i32(<vscale x 4 x i1> %on, T %x, i64 0)", sum, Unsupported, "is not pure"},
		{neon, "call T @llvm.amdgcn.readfirstlane.v4i32(T %x)", sum, Unsupported, "llvm.amdgcn"},
	} {
		define := func(name, body string) string {
			return strings.ReplaceAll("define T @"+name+"(T %x, T %y, <vscale x 4 x i1> %on) {\n%r = "+body+"\nret T %r\n}\n", "T ", c.typ+" ")
		}
		m, err := verify.Read("pair.ll", []byte(define("src", c.source)+define("tgt", c.target)))
		if err != nil {
			t.Fatal(err)
		}
		checker := New(installedLLC(t, "22"), Options{Timeout: time.Minute, Inputs: 60})
		r := checker.Refines(t.Context(), m.Function("src"), m.Function("tgt"))
		if checker.Close(); r.Verdict != c.want || !strings.Contains(r.Reason, c.reason) {
			t.Errorf("%s to %s: %s: %s", c.source, c.target, r.Verdict, r.Reason)
		}
	}
}

func TestAPartialSumHasAMeaningOnlyAsAWhole(t *testing.T) {
	const text = `define i32 @whole(<2 x i32> %a, <4 x i32> %b) {
  %p = call <2 x i32> @llvm.vector.partial.reduce.add.v2i32.v4i32(<2 x i32> %a, <4 x i32> %b)
  %r = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %p)
  ret i32 %r
}
; udot adds neighbouring lanes, and the interpreter does not.
define <2 x i32> @lanes(<2 x i32> %a, <8 x i8> %b) "target-features"="+dotprod" {
  %w = zext <8 x i8> %b to <8 x i32>
  %p = call <2 x i32> @llvm.vector.partial.reduce.add.v2i32.v8i32(<2 x i32> %a, <8 x i32> %w)
  ret <2 x i32> %p
}`
	var got []Verdict
	for _, r := range checkTarget(t, installedLLC(t, "22"), Options{Inputs: 10}, []byte(text), codegenFor(t, "aarch64")) {
		got = append(got, r.Verdict)
	}
	// The lanes agree on inputs such as all zeros, and the others show nothing.
	if !slices.Equal(got, []Verdict{Tested, Tested}) {
		t.Errorf("got %v", got)
	}
}
