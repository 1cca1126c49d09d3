package check_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
)

// wideOperations have T for the type, N for its name in an intrinsic, and X, Y and Z for operands. Each begins with its result's type.
var wideOperations = []string{
	"T|fadd T X, Y", "T|fsub T X, Y", "T|fmul T X, Y", "T|fdiv T X, Y", "T|frem T X, Y", "T|fneg T X",
	"i1|fcmp olt T X, Y", "i1|fcmp ueq T X, Y", "double|fptrunc T X to double", "float|fptrunc T X to float",
	"i64|fptosi T X to i64", "i64|fptoui T X to i64", "i32|call i32 @llvm.fptosi.sat.i32.N(T X)",
	"T|call T @llvm.fma.N(T X, T Y, T Z)", "T|call T @llvm.floor.N(T X)", "T|call T @llvm.round.N(T X)", "T|call T @llvm.roundeven.N(T X)",
	"T|call T @llvm.copysign.N(T X, T Y)", "T|call T @llvm.ldexp.N.i32(T X, i32 -70)",
}

var wideTypes = [][2]string{{"x86_fp80", "f80"}, {"fp128", "f128"}}

func wideFunction(name, operation string, typ [2]string, params string, x, y, z string) string {
	result, instruction, _ := strings.Cut(strings.NewReplacer("T", typ[0], "N", typ[1], "X", x, "Y", y, "Z", z).Replace(operation), "|")
	return fmt.Sprintf("define %s @%s(%s) {\n%%r = %s\nret %s %%r\n}\n", result, name, params, instruction, result)
}

// wideLiteral draws a number whose exponent is at one end or near zero, and whose fraction often has long runs of equal bits.
func wideLiteral(rng *rand.Rand, typ string) string {
	exponent := [...]uint64{rng.Uint64N(3), 0x7ffe - rng.Uint64N(2), 0x3fff + rng.Uint64N(70) - 3, 0x3fff + rng.Uint64N(70) - 3}[rng.IntN(4)]
	word := func() uint64 {
		return [...]uint64{0, ^uint64(0), rng.Uint64(), rng.Uint64() << rng.IntN(64), 1}[rng.IntN(5)]
	}
	top := exponent | rng.Uint64N(2)<<15
	if typ == "fp128" {
		return fmt.Sprintf("0xL%016X%04X%012X", word(), top, word()>>16)
	}
	return fmt.Sprintf("0xK%04X%016X", top, word()>>1|min(exponent, 1)<<63)
}

// LLVM's own software floats are an independent statement of the arithmetic.
func TestWideFloatsAgreeWithLLVMsFolding(t *testing.T) {
	const seed = 1
	rng := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i := range 4000 {
		typ := wideTypes[i%2]
		text.WriteString(wideFunction(fmt.Sprint("f", i), wideOperations[rng.IntN(len(wideOperations))], typ, "",
			wideLiteral(rng, typ[0]), wideLiteral(rng, typ[0]), wideLiteral(rng, typ[0])))
	}
	folded := 0
	options := check.Options{Quick: true, Timeout: time.Minute}
	for _, r := range cases.Run(t, cases.LLVM(t, 22), options, cases.Read(t, text.String()), check.Experiment{Passes: "instsimplify"}) {
		if r.Verdict != check.Proved && r.Verdict != check.Tested {
			t.Errorf("seed %d: @%s is %s: %s\n%v", seed, r.Function, r.Verdict, r.Reason, r.Counterexample)
		} else if r.Changed {
			folded++
		}
	}
	if folded < 3000 {
		t.Errorf("only %d were folded", folded)
	}
}

func TestWideFloatsAreExecuted(t *testing.T) {
	var text strings.Builder
	for i, operation := range wideOperations {
		for _, typ := range wideTypes {
			text.WriteString(wideFunction(fmt.Sprint(typ[1], ".", i), operation, typ, strings.ReplaceAll("T %x, T %y, T %z", "T", typ[0]), "%x", "%y", "%z"))
		}
	}
	for _, target := range []string{"x86-64", "mips64el"} {
		e := check.Experiment{Target: target}
		if g, _ := e.Codegen(); g.Target.Ready() != nil {
			t.Skip(g.Target.Ready())
		}
		for _, r := range cases.Run(t, cases.LLVM(t, 22), check.Options{Inputs: 40, Timeout: time.Minute}, cases.Read(t, text.String()), e) {
			if want := map[bool]check.Verdict{true: check.Unsupported, false: check.Tested}[target != "x86-64" && strings.HasPrefix(r.Function, "f80")]; r.Verdict != want {
				t.Errorf("%s: @%s is %s: %s\n%v", target, r.Function, r.Verdict, r.Reason, r.Counterexample)
			}
		}
	}
}

func TestWideFloatsAreProvedAndRefuted(t *testing.T) {
	testenv.Tool(t, "z3")
	for _, typ := range wideTypes {
		for _, c := range []struct {
			from, source, target string
			want                 check.Verdict
		}{
			{"double", "%w = fpext double %x to T\n%r = fcmp ord T %w, %w", "%r = fcmp ord double %x, %x", check.Proved},
			{"i64", "%w = sitofp i64 %x to T\n%n = fptosi T %w to i64\n%r = icmp eq i64 %n, %x", "%r = or i1 true, true", check.Proved},
			{"i128", "%w = uitofp i128 %x to T\n%n = fptoui T %w to i128\n%r = icmp eq i128 %n, %x", "%r = or i1 true, true", check.Wrong},
			{"T", "%n = fptrunc T %x to double\n%w = fpext double %n to T\n%r = fcmp ueq T %w, %x", "%r = or i1 true, true", check.Wrong},
		} {
			text := fmt.Sprintf("define i1 @src(%s noundef %%x) {\n%s\nret i1 %%r\n}\ndefine i1 @tgt(%[1]s noundef %%x) {\n%[3]s\nret i1 %%r\n}\n", c.from, c.source, c.target)
			m := cases.Read(t, strings.ReplaceAll(text, "T", typ[0]))
			if r := cases.Run(t, cases.LLVM(t, 22), check.Options{Timeout: time.Minute}, m, check.Experiment{})["src"]; r.Verdict != c.want {
				t.Errorf("%s: %s: got %s (%s), want %s", typ[0], c.source, r.Verdict, r.Reason, c.want)
			}
		}
	}
}
