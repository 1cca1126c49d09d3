package backends_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// judgeBuiltin has the oracle execute our code for each function of m.
func judgeBuiltin(t *testing.T, m *ir.Module, name string, options check.Options, faults ...string) []check.Result {
	t.Helper()
	target := builtinTarget(t, name)
	if err := target.Ready(); err != nil {
		t.Skip(err)
	}
	subject, err := check.Builtin(check.BuiltinOptions{Faults: faults})
	if err != nil {
		t.Fatal(err)
	}
	options.Timeout = time.Minute
	results, err := check.New(subject, options).Target(t.Context(), m, check.Codegen{Target: target})
	if err != nil {
		t.Fatal(err)
	}
	var all []check.Result
	for r := range results {
		all = append(all, r)
	}
	if len(all) == 0 {
		t.Fatal("no function was judged")
	}
	return all
}

func agreed(r check.Result) bool { return r.Verdict == check.Tested || r.Verdict == check.Proved }

func expectAgreement(t *testing.T, m *ir.Module, target string) {
	t.Helper()
	for _, r := range judgeBuiltin(t, m, target, check.Options{Quick: !testenv.Full()}) {
		if !agreed(r) {
			t.Errorf("%s is %s: %s %+v", r.Function, r.Verdict, r.Reason, r.Counterexample)
		}
	}
}

func readModule(t *testing.T, path string) *ir.Module {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parseModule(t, string(text))
}

func TestCompiledProgramsAgreeWithTheInterpreter(t *testing.T) {
	eachBuiltinTarget(t, func(t *testing.T, target string) {
		for _, path := range testenv.Files(t, filepath.Join("testdata", "compile"), ".ll") {
			expectAgreement(t, readModule(t, path), target)
		}
	})
}

// sweep writes one function of %x, %y and %z for each operation and type.
type sweep struct {
	strings.Builder
	declared map[string]bool
	count    int
}

// add takes an operation such as "i1 icmp eq T %x, %y", which leads with its result's type.
func (s *sweep) add(t, operation string) {
	operation = strings.NewReplacer("T", t, "M", mangled(t)).Replace(operation)
	result, body, _ := strings.Cut(operation, " ")
	if strings.HasPrefix(body, "@") {
		name, _, _ := strings.Cut(body, "(")
		if !s.declared[name] {
			s.declared[name] = true
			fmt.Fprintf(s, "declare %s %s\n", result, operands.ReplaceAllString(body, "$1"))
		}
		body = "call " + result + " " + body
	}
	s.count++
	fmt.Fprintf(s, "define %s @\"%d: %s\"(%s %%x, %[4]s %%y, %[4]s %%z, i32 %%n) {\n", result, s.count, body, t)
	if bits, isInt := strings.CutPrefix(t, "i"); isInt && strings.Contains(body, "%amount") {
		fmt.Fprintf(s, "  %%amount = urem %s %%y, %s\n", t, bits)
	}
	fmt.Fprintf(s, "  %%r = %s\n  ret %s %%r\n}\n", body, result)
}

func mangled(t string) string { return strings.NewReplacer("float", "f32", "double", "f64").Replace(t) }

var operands = regexp.MustCompile(` [%\d]\w*([,)])`)

func each(words, format string) []string {
	var all []string
	for _, word := range strings.Fields(words) {
		all = append(all, fmt.Sprintf(format, word))
	}
	return all
}

var sweptWidths = []int{1, 3, 8, 16, 24, 32, 33, 48, 64, 65, 96, 127, 128}

func TestIntegerOperationsAtEveryKindOfWidth(t *testing.T) {
	s := sweep{declared: map[string]bool{}}
	for _, bits := range sweptWidths {
		operations := slices.Concat(
			each("add sub mul udiv urem and or xor", "T %s T %%x, %%y"),
			each("shl lshr ashr", "T %s T %%x, %%amount"),
			each("shl lshr ashr", fmt.Sprintf("T %%s T %%%%x, %d", bits*2/3)),
			each("-1 7 10 -24 43 4294967297", "T mul T %%x, %s"),
			each("eq ne ult uge slt sle sgt ugt", "i1 icmp %s T %%x, %%y"),
			each("smin umax sadd.sat uadd.sat ssub.sat usub.sat", "T @llvm.%s.M(T %%x, T %%y)"),
			each("sshl.sat ushl.sat", "T @llvm.%s.M(T %%x, T %%amount)"),
			each("sadd uadd ssub usub smul umul", "{T,i1} @llvm.%s.with.overflow.M(T %%x, T %%y)"),
			each("abs ctlz cttz", "T @llvm.%s.M(T %%x, i1 0)"),
			each("ctpop bitreverse", "T @llvm.%s.M(T %%x)"),
			each("fshl fshr", "T @llvm.%s.M(T %%x, T %%y, T %%z)"),
			each("scmp ucmp", "i2 @llvm.%s.i2.M(T %%x, T %%y)"),
			each("sdiv srem", "T %s T %%x, %%y"),
		)
		if bits%16 == 0 {
			operations = append(operations, "T @llvm.bswap.M(T %x)")
		}
		for _, operation := range operations {
			s.add(fmt.Sprint("i", bits), operation)
		}
	}
	m := parseModule(t, s.String())
	eachBuiltinTarget(t, func(t *testing.T, target string) { expectAgreement(t, m, target) })
}

func TestFloatOperations(t *testing.T) {
	s := sweep{declared: map[string]bool{}}
	for _, float := range []string{"float", "double"} {
		for _, operation := range slices.Concat(
			each("fadd fsub fmul fdiv frem", "T %s T %%x, %%y"),
			each("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true", "i1 fcmp %s T %%x, %%y"),
			each("fabs sqrt floor ceil trunc rint round canonicalize", "T @llvm.%s.M(T %%x)"),
			each("copysign minnum maxnum minimum maximum minimumnum maximumnum", "T @llvm.%s.M(T %%x, T %%y)"),
			each("fma fmuladd", "T @llvm.%s.M(T %%x, T %%y, T %%z)"),
			each("1 2 4 8 16 32 64 128 256 512 504 615", "i1 @llvm.is.fpclass.M(T %%x, i32 %s)"),
			each("llround llrint", "i64 @llvm.%s.i64.M(T %%x)"),
			[]string{"T @llvm.ldexp.M.i32(T %x, i32 %n)", "{T,i32} @llvm.frexp.M.i32(T %x)", "T fneg T %x"},
		) {
			s.add(float, operation)
		}
		// The rounding error of a product is all cancellation, which chosen inputs would rarely give.
		s.WriteString(strings.NewReplacer("T", float, "M", mangled(float)).Replace(`define T @error.T(T %x, T %y) {
			%product = fmul T %x, %y  %z = fneg T %product  %r = call T @llvm.fma.M(T %x, T %y, T %z)  ret T %r }
			`))
		for _, bits := range sweptWidths {
			integer := fmt.Sprint("i", bits)
			for _, sign := range []string{"s", "u"} {
				s.add(integer, fmt.Sprintf("%s %sitofp T %%x to %[1]s", float, sign))
				s.add(float, fmt.Sprintf("%s fpto%si T %%x to %[1]s", integer, sign))
				s.add(float, fmt.Sprintf("%s @llvm.fpto%si.sat.%[1]s.M(T %%x)", integer, sign))
			}
		}
	}
	s.add("float", "double fpext T %x to double")
	s.add("double", "float fptrunc T %x to float")
	m := parseModule(t, s.String())
	for _, target := range builtinTargets[:3] {
		t.Run(target, func(t *testing.T) { expectAgreement(t, m, target) })
	}
}

// With IRREFUTE_FULL this takes 200,000 functions through each target.
func TestGeneratedFunctionsAgreeWithTheInterpreter(t *testing.T) {
	batches, size := 10, 40
	if testenv.Full() {
		batches, size = 1000, 200
	}
	eachBuiltinTarget(t, func(t *testing.T, target string) {
		checked, others := 0, map[string]int{}
		for seed := range uint64(batches) {
			for _, r := range judgeBuiltin(t, generatedBatch(t, target, seed, size), target, check.Options{Quick: true}) {
				switch {
				case r.Verdict.IsFinding():
					t.Errorf("%s of batch %d is %s: %s %+v\n%s", r.Function, seed, r.Verdict, r.Reason, r.Counterexample, asm.Print(r.Source))
				case agreed(r):
					checked++
				default:
					others[fmt.Sprintf("%s: %.40s", r.Verdict, r.Reason)]++
				}
			}
		}
		t.Logf("%d of %d were checked; the rest: %v", checked, batches*size, others)
		if checked*10 < batches*size*9 {
			t.Error("fewer than 90% were checked")
		}
	})
}

func TestTheOracleCatchesEachFault(t *testing.T) {
	for _, f := range fault.All() {
		if f.Target == "" {
			continue
		}
		t.Run(string(f.Name), func(t *testing.T) {
			m := readModule(t, filepath.Join("testdata", "faults", string(f.Name)+".ll"))
			expectAgreement(t, m, f.Target)
			if r := judgeBuiltin(t, m, f.Target, check.Options{}, string(f.Name))[0]; r.Verdict != check.Wrong {
				t.Errorf("with the fault it is %s: %s", r.Verdict, r.Reason)
			}
		})
	}
}

// Jumps across this function are beyond the short form on every target.
func TestFarJumps(t *testing.T) {
	var text strings.Builder
	text.WriteString(`define i32 @f(i32 %x, i1 %skip) {
entry:
  br i1 %skip, label %exit, label %loop
loop:
  %v0 = phi i32 [ %x, %entry ], [ %v20000, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
`)
	for i := 1; i <= 20000; i++ {
		fmt.Fprintf(&text, "  %%v%d = mul i32 %%v%d, 3\n", i, i-1)
	}
	text.WriteString(`  br i1 %again, label %loop, label %exit
exit:
  %r = phi i32 [ 7, %entry ], [ %v20000, %loop ]
  ret i32 %r
}`)
	m := parseModule(t, text.String())
	eachBuiltinTarget(t, func(t *testing.T, target string) {
		if r := judgeBuiltin(t, m, target, check.Options{Inputs: 8, Quick: true})[0]; !agreed(r) {
			t.Errorf("it is %s: %s", r.Verdict, r.Reason)
		}
	})
}

// These faults need shapes that the generator makes on purpose, and would be out of reach without them.
func TestGeneratedFunctionsRevealFaults(t *testing.T) {
	const batches = 200
	for name, target := range map[fault.Name]string{fault.FrameOrIgnoresOffset: "bpf", fault.MaskedSwitchMisaligned: "mips"} {
		t.Run(string(name), func(t *testing.T) {
			for seed := range uint64(batches) {
				for _, r := range judgeBuiltin(t, generatedBatch(t, target, seed, 40), target, check.Options{Quick: true}, string(name)) {
					if r.Verdict == check.Wrong {
						expectAgreement(t, r.Source, target)
						return
					}
				}
			}
			t.Errorf("no function of %d batches is miscompiled", batches)
		})
	}
}
