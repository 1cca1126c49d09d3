package check

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

func installedLLC(tb testing.TB, release string) Subject {
	tb.Helper()
	tools, err := llvm.Find(tb.Context(), release)
	if err != nil {
		tb.Skip(err)
	}
	return LLVM(tools)
}

func codegenFor(tb testing.TB, target string, args ...string) Codegen {
	tb.Helper()
	t, err := backends.ParseTarget(target)
	if err != nil {
		tb.Fatal(err)
	}
	if err := t.Ready(); err != nil {
		tb.Skip(err)
	}
	return Codegen{Target: t, Args: args}
}

func checkTarget(tb testing.TB, s Subject, o Options, text []byte, g Codegen) []Result {
	tb.Helper()
	m, err := verify.Read("test.ll", text)
	if err != nil {
		tb.Fatal(err)
	}
	c := New(s, o)
	defer c.Close()
	results, err := c.Target(tb.Context(), m, g)
	if err != nil {
		tb.Fatal(err)
	}
	return slices.Collect(results)
}

func readTestFile(tb testing.TB, path string) []byte {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func requireTested(t *testing.T, results []Result) {
	t.Helper()
	if len(results) == 0 {
		t.Error("no results")
	}
	for _, r := range results {
		if r.Verdict != Tested || !r.Informative {
			t.Errorf("@%s: %s, %s\n%v", r.Function, r.Verdict, r.Reason, r.Counterexample)
		}
	}
}

func TestCallingConventions(t *testing.T) {
	configurations := []string{"x86-64 -O0 -relocation-model=pic", "x86-64 -code-model=large", "mipsel -relocation-model=pic -mattr=+fp64", "bpf -mcpu=v1",
		"armv7 -mattr=+thumb-mode", "armv7 -float-abi=soft", "riscv64 -mattr=-f,-d", "riscv64 -mattr=-d", "ppc64le -mcpu=pwr10", "i686 -relocation-model=pic"}
	for _, target := range backends.Targets() {
		configurations = append(configurations, target.Name)
	}
	for _, configuration := range configurations {
		t.Run(configuration, func(t *testing.T) {
			words := strings.Fields(configuration)
			g := codegenFor(t, words[0], words[1:]...)
			text := readTestFile(t, "testdata/target/scalars.ll")
			if g.Target.Family != "bpf" {
				text = append(text, readTestFile(t, "testdata/target/rich.ll")...)
			}
			// These are the cases rv-wide-argument-shifts-next and s390-byval-not-copied.
			miscompiled := map[string]string{"riscv32": "no_convention", "s390x": "copied"}[g.Target.Name]
			requireTested(t, slices.DeleteFunc(checkTarget(t, installedLLC(t, "22"), Options{Inputs: 10}, text, g), func(r Result) bool {
				return r.Function == miscompiled && r.Verdict == Wrong
			}))
		})
	}
}

func TestTypedPointerHarness(t *testing.T) {
	text := append(readTestFile(t, "testdata/target/scalars.ll"), readTestFile(t, "testdata/target/rich.ll")...)
	requireTested(t, checkTarget(t, installedLLC(t, "14"), Options{Inputs: 10}, text, codegenFor(t, "x86-64")))
}

func TestMips16(t *testing.T) {
	testenv.Tool(t, "mipsel-linux-gnu-as")
	text := readTestFile(t, "testdata/target/scalars.ll")
	requireTested(t, checkTarget(t, installedLLC(t, "22"), Options{Inputs: 10}, text, codegenFor(t, "mips", "-mattr=mips16")))
}

// saboteur is llc, but compiles each module with one piece of its text replaced.
type saboteur struct {
	Subject
	old, new string
}

func (s saboteur) Compile(ctx context.Context, m *ir.Module, g Codegen, limit time.Duration) ([]byte, error) {
	changed, err := asm.Parse("sabotaged", bytes.ReplaceAll(asm.Print(m), []byte(s.old), []byte(s.new)))
	if err != nil {
		return nil, err
	}
	return s.Subject.Compile(ctx, changed, g, limit)
}

// TestSabotage shows that each thing that the executor watches can fail.
func TestSabotage(t *testing.T) {
	text := append(readTestFile(t, "testdata/target/scalars.ll"), readTestFile(t, "testdata/target/rich.ll")...)
	for _, c := range []struct{ target, function, old, new, want string }{
		{"x86-64", "junk_above", "i8 %b,", "i8 zeroext %b,", "result"},
		{"bpfeb", "junk_above", "i47 %e)", "i47 signext %e)", "result"},
		{"mips", "extended", "define signext i16", "define zeroext i16", "result is not extended"},
		{"mips64el", "externals", "i16 signext", "i16 zeroext", "argument of @ask is not extended"},
		{"bpf", "externals", "call i32 @pure(i32 %x)", "call i32 @pure(i32 %now)", "arguments that the source never gives"},
		{"x86-64", "externals", "store i32 %x, ptr %cell", "store i32 %x, ptr %cell\ncall void @fill(ptr %cell)", "@ask"},
		{"x86-64", "pointers", "ret ptr %r", "call void asm sideeffect \"incq %r13\", \"\"()\nret ptr %r", "r13 is not preserved"},
		{"mipsel", "pointers", "ret ptr %r", "call void asm sideeffect \"mtc1 $$0, $$f22\", \"\"()\nret ptr %r", "$f22 is not preserved"},
		{"x86-64", "pointers", "ret ptr %r", "call void @llvm.trap()\nret ptr %r", "SIGILL"},
		{"mipsel", "pointers", "%p, align 1", "%p, align 4", "SIGBUS"},
		{"bpf", "fresh_globals", "store i64 %new", "store i64 %old", "@total"},
		{"x86-64", "structure_result", "ret void", "%past = getelementptr i8, ptr %second, i32 -9\nstore i8 0, ptr %past\nret void", "outside the caller's object"},
		{"x86-64", "structure_result", "ptr sret({ i32, i64 })", "ptr", "sret pointer"},
		{"mips32r6", "variadic_call", "i64 %c, i32 %a, double %b)", "i64 %c, i32 7, double %b)", "@report"},
		{"mips", "externals", "store i32 %x, ptr %cell", "store i32 1, ptr %cell", "@fill"},
		{"mips64el", "copied", "call void @by_value", "store i8 0, ptr %s\ncall void @by_value", "@by_value"},
		{"micromips", "no_convention", "[i1 true,", "[i1 false,", "wrapper"},
	} {
		t.Run(c.target+" "+c.want, func(t *testing.T) {
			s := saboteur{installedLLC(t, "22"), c.old, c.new}
			r := checkTarget(t, s, Options{Function: c.function, Inputs: 30}, text, codegenFor(t, c.target))[0]
			if r.Verdict != Wrong || r.Stage != Backend || !strings.Contains(r.Reason, c.want) {
				t.Errorf("%s: %s; want wrong, with %q", r.Verdict, r.Reason, c.want)
			}
		})
	}
}

func TestOurLimitsAreNotWrong(t *testing.T) {
	for _, c := range []struct{ target, old, new, want string }{
		{"mips", "ret i32", "call void asm sideeffect \".word 0xfc000000\", \"\"()\nret i32", "lacks an instruction"},
		{"x86-64", "ret i32", "call void asm sideeffect \".byte 6\", \"\"()\nret i32", "lacks an instruction"},
		{"x86-64", "ret i32", "%y = sitofp i32 %x to float\n%z = call float @llvm.tan.f32(float %y)\nstore volatile float %z, ptr null\nret i32", "helper tanf"},
		{"bpf", "ret i32 %x", "%y = sitofp i32 %x to float\n%z = bitcast float %y to i32\nret i32 %z", "not supported"},
	} {
		t.Run(c.target+" "+c.want, func(t *testing.T) {
			text := []byte("define i32 @f(i32 %x) {\nret i32 %x\n}")
			r := checkTarget(t, saboteur{installedLLC(t, "22"), c.old, c.new}, Options{}, text, codegenFor(t, c.target))[0]
			if r.Verdict != Unsupported || !strings.Contains(r.Reason, c.want) {
				t.Errorf("%s: %s; want unsupported, with %q", r.Verdict, r.Reason, c.want)
			}
		})
	}
}

func randomType(r *rand.Rand, depth int) *ir.Type {
	scalars := []*ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.I128, ir.Int(1 + r.IntN(200)), ir.Half, ir.Float, ir.Double, ir.Ptr}
	switch kind := r.IntN(5); {
	case depth == 0 || kind == 0:
		return scalars[r.IntN(len(scalars))]
	case kind == 1:
		return ir.Vector(1+r.IntN(9), randomType(r, 0))
	case kind == 2:
		return ir.Array(r.IntN(5), randomType(r, depth-1))
	}
	fields := make([]*ir.Type, r.IntN(6))
	for i := range fields {
		fields[i] = randomType(r, depth-1)
	}
	if r.IntN(4) == 0 {
		return ir.PackedStruct(fields...)
	}
	return ir.Struct(fields...)
}

// layoutProbe returns a function that tells the outside where the parts of t lie.
func layoutProbe(name string, t *ir.Type) string {
	paths := []string{
		fmt.Sprintf("%v, ptr %%p, i32 1", t),                    // size
		fmt.Sprintf("{ i8, %v }, ptr %%p, i32 0, i32 1", t),     // alignment
		fmt.Sprintf("[9 x %v], ptr %%p, i32 0, i32 %%index", t), // stride
	}
	for i := range t.Fields {
		paths = append(paths, fmt.Sprintf("%v, ptr %%p, i32 0, i32 %d", t, i))
	}
	text := "define void @" + name + "(i32 %base, i32 %index) {\n%p = inttoptr i32 %base to ptr\n"
	for i, path := range paths {
		text += fmt.Sprintf("%%at%d = getelementptr %s\n%%int%[1]d = ptrtoint ptr %%at%[1]d to i32\ncall void @found(i32 %%int%[1]d)\n", i, path)
	}
	return text + "ret void\n}\n"
}

// relaid is llc, but we are told another layout than the one that it uses.
type relaid struct {
	Subject
	extra string
}

func (s relaid) Layout(ctx context.Context, g Codegen) (*ir.Layout, error) {
	l, err := s.Subject.Layout(ctx, g)
	if err != nil {
		return nil, err
	}
	return ir.ParseLayout(l.String() + s.extra)
}

// TestLayout holds that the size, alignment, stride and field offsets that we
// compute are those that compiled code finds at run time.
func TestLayout(t *testing.T) {
	const seed = 5
	count := map[bool]int{false: 60, true: 3000}[testenv.Full()]
	probes := func(t *testing.T, s Subject, g Codegen, count int) []Result {
		r := rand.New(rand.NewPCG(seed, 0))
		text := []byte("declare void @found(i32) nounwind willreturn\n")
		for i := range count {
			text = append(text, layoutProbe("probe"+strconv.Itoa(i), randomType(r, 3))...)
		}
		return checkTarget(t, s, Options{Inputs: 4, Quick: true}, text, g)
	}
	for _, target := range backends.Targets() {
		t.Run(target.Name, func(t *testing.T) {
			requireTested(t, probes(t, installedLLC(t, "22"), codegenFor(t, target.Name), count))
		})
	}
	t.Run("a false layout", func(t *testing.T) {
		results := probes(t, relaid{installedLLC(t, "22"), "-i32:16"}, codegenFor(t, "x86-64"), 12)
		if !slices.ContainsFunc(results, func(r Result) bool { return r.Verdict == Wrong }) {
			t.Error("it was not noticed")
		}
	})
}
