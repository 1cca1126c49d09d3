package smt

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

func newProver(tb testing.TB, o Options) *Prover {
	testenv.Tool(tb, "z3")
	p, err := New(o)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(p.Close)
	return p
}

func read(tb testing.TB, path string) (*ir.Module, string) {
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	m, err := verify.Read(path, text)
	if err != nil {
		tb.Fatal(err)
	}
	return m, string(text)
}

func refines(tb testing.TB, p *Prover, m *ir.Module, name string) Result {
	return p.Refines(tb.Context(), Pair{Source: m.Function("src_" + name), Target: m.Function("tgt_" + name)}, time.Minute)
}

var statuses = map[string]Status{
	"undecided": Undecided, "unsupported": Unsupported, "proved": Proved, "bounded": Bounded, "vacuous": Vacuous, "refuted": Refuted,
}

// Each pair in testdata follows a line "; NAME: STATUS", which may go on with the
// check that fails or a part of the reason.
func TestPairs(t *testing.T) {
	p := newProver(t, Options{})
	for _, path := range testenv.Files(t, "testdata", ".ll") {
		m, text := read(t, path)
		for _, want := range regexp.MustCompile(`(?m)^; (\w+): (\w+) ?(.*)\ndefine`).FindAllStringSubmatch(text, -1) {
			t.Run(want[1], func(t *testing.T) {
				got := refines(t, p, m, want[1])
				if got.Status == Refuted {
					got.Reason = got.Counterexample.Check.String()
				}
				if got.Status != statuses[want[2]] || !strings.Contains(got.Reason, want[3]) {
					t.Errorf("got status %d (%s), want %s %s", got.Status, got.Reason, want[2], want[3])
				}
			})
		}
	}
}

func TestUnrollIsTheBound(t *testing.T) {
	m, _ := read(t, "testdata/control.ll")
	for _, c := range []struct {
		name   string
		unroll int
		want   Status
	}{{"short_loop", 6, Bounded}, {"short_loop", 7, Proved}, {"late_failure", 5, Bounded}, {"late_failure", 6, Refuted}} {
		if got := refines(t, newProver(t, Options{Unroll: c.unroll}), m, c.name); got.Status != c.want {
			t.Errorf("%s at %d: got %+v, want status %d", c.name, c.unroll, got, c.want)
		}
	}
}

func TestUndefInputs(t *testing.T) {
	m, err := verify.Read("twice.ll", []byte(`
define i32 @src_twice(i32 %x) { %r = mul i32 %x, 2  ret i32 %r }
define i32 @tgt_twice(i32 %x) { %r = add i32 %x, %x  ret i32 %r }`))
	if err != nil {
		t.Fatal(err)
	}
	for undef, want := range map[bool]Status{false: Proved, true: Refuted} {
		if got := refines(t, newProver(t, Options{UndefInputs: undef}), m, "twice"); got.Status != want {
			t.Errorf("with undef inputs %v: got %+v", undef, got)
		}
	}
}

func TestDumpsAreStandard(t *testing.T) {
	dir := t.TempDir()
	m, _ := read(t, "testdata/floats.ll")
	refines(t, newProver(t, Options{DumpDir: dir}), m, "plus_zero")
	files, _ := filepath.Glob(filepath.Join(dir, "src_plus_zero.value.*.smt2"))
	var answers string
	for _, file := range files {
		out, err := exec.Command(testenv.Tool(t, "cvc5"), "--strict-parsing", file).Output()
		if err != nil {
			t.Fatalf("%s: %v: %s", file, err, out)
		}
		answers += "\n" + string(out)
	}
	if !strings.Contains(answers, "\nsat\n") {
		t.Errorf("no dumped query shows the failure: %q", answers)
	}
}

func TestNoSolver(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := New(Options{}); !errors.Is(err, ErrNoSolver) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkSmallQuery(b *testing.B) {
	p := newProver(b, Options{})
	m, _ := read(b, "testdata/integers.ll")
	for b.Loop() {
		if got := refines(b, p, m, "precondition"); got.Status != Proved {
			b.Fatal(got)
		}
	}
}

// Making thousands of loads consistent is quadratic, and happens between the
// encoder and the solver, where neither's deadline applies.
func TestPreparingAQueryIsBounded(t *testing.T) {
	m, err := verify.Read("loads.ll", []byte(`
define i1 @src_loads(ptr %p, ptr %q) {
  %x = load <1000 x i32>, ptr %p
  %y = load <1000 x i32>, ptr %q
  %same = icmp eq <1000 x i32> %x, %y
  %r = call i1 @llvm.vector.reduce.and.v1000i1(<1000 x i1> %same)
  ret i1 %r
}
define i1 @tgt_loads(ptr %p, ptr %q) { ret i1 false }
declare i1 @llvm.vector.reduce.and.v1000i1(<1000 x i1>)`))
	if err != nil {
		t.Fatal(err)
	}
	pair := Pair{Source: m.Function("src_loads"), Target: m.Function("tgt_loads")}
	if got := newProver(t, Options{}).Refines(t.Context(), pair, 300*time.Millisecond); got.Status != Undecided {
		t.Errorf("got %+v", got)
	}
}
