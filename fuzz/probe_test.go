package fuzz

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir/verify"
	"github.com/irrefute/irrefute/reports"
	"github.com/irrefute/irrefute/smt"
)

// firstFailure returns the first seed that fails, with its error.
func firstFailure(t *testing.T, try tryFunc) ([]byte, error) {
	t.Helper()
	for _, seed := range Seeds(5000) {
		if _, err := try(t.Context(), seed); err != nil {
			return seed, err
		}
	}
	t.Fatal("no input failed")
	return nil, nil
}

func onlyFinding(t *testing.T, dir string) *reports.Finding {
	t.Helper()
	contents, err := reports.Read(dir)
	if err != nil || len(contents.Findings) != 1 {
		t.Fatalf("want one finding, got %+v, %v", contents, err)
	}
	return contents.Findings[0]
}

func TestTargetsCatchSeededFaults(t *testing.T) {
	for name, target := range map[fault.Name]func(environment) (tryFunc, error){
		fault.RotateSkipsGuard: environment.optimizer,
		fault.BPFSignedJump:    func(env environment) (tryFunc, error) { return env.backend("bpf") },
	} {
		t.Run(string(name), func(t *testing.T) {
			try := func(env environment) tryFunc {
				try, err := target(env)
				if err != nil {
					t.Fatal(err)
				}
				return try
			}
			env := environment{out: t.TempDir(), faults: []string{string(name)}}
			input, failure := firstFailure(t, try(env))
			f := onlyFinding(t, env.out)
			if text := failure.Error(); !strings.Contains(text, "define ") || !strings.Contains(text, f.Dir) {
				t.Errorf("the failure lacks the program or the finding's folder:\n%s", text)
			}
			if state, _, err := f.Replay(t.Context(), cases.Builtin(t, string(name)), check.Options{}); state != reports.Failing {
				t.Errorf("the finding replays as %s, %v", state, err)
			}
			if _, err := try(environment{})(t.Context(), input); err != nil {
				t.Errorf("the input fails without the fault too: %v", err)
			}
		})
	}
}

func TestRepeatsAndKnownIssues(t *testing.T) {
	env := environment{out: t.TempDir(), known: filepath.Join(t.TempDir(), "known")}
	p := Probe{Passes: []string{"any"}, Out: env.out, Subject: Compiler{
		Name: "broken", Optimize: func([]byte, string) ([]byte, error) { panic("out of order") },
	}.Subject()}
	for _, seed := range Seeds(3) {
		if _, err := p.Try(t.Context(), seed); err == nil || !strings.Contains(err.Error(), "out of order") {
			t.Fatalf("got %v, want the compiler's panic", err)
		}
	}
	if err := os.WriteFile(env.known, []byte("reported "+onlyFinding(t, env.out).GroupedBy().String()), 0o666); err != nil {
		t.Fatal(err)
	}
	try, err := env.probe(p)
	if err == nil {
		_, err = try(t.Context(), Seeds(1)[0])
	}
	if err != nil {
		t.Errorf("a known issue is a failure: %v", err)
	}
}

func TestForeignBackend(t *testing.T) {
	target, err := backends.ParseTarget("bpf")
	if err != nil {
		t.Fatal(err)
	}
	p := Probe{Targets: []string{target.Name}, Subject: Compiler{Name: "foreign", Compile: func(text []byte) ([]byte, error) {
		m, err := verify.Read("in.ll", text)
		if err != nil {
			return nil, err
		}
		object, err := backends.Compile(m, target, backends.CompileOptions{Faults: fault.NewSet(fault.BPFSignedJump)})
		if err != nil {
			return nil, &check.Failure{Verdict: check.Unsupported, Reason: err.Error()}
		}
		return object, nil
	}}.Subject()}
	if _, err := firstFailure(t, p.Try); !strings.HasPrefix(err.Error(), "foreign, bpf: wrong") {
		t.Errorf("got %v, want a miscompile", err)
	}
}

func TestEachKnobHasItsOwnBytes(t *testing.T) {
	data := Seeds(1)[0]
	before, _ := readKnobs(data)
	for i := range reflect.TypeFor[knobs]().NumField() {
		changed := slices.Clone(data)
		changed[8*(i+1)+7]++
		after, choices := readKnobs(changed)
		for field := range reflect.TypeFor[knobs]().NumField() {
			if same := reflect.ValueOf(before).Field(field).Equal(reflect.ValueOf(after).Field(field)); same == (field == i) {
				t.Errorf("changing the bytes of knob %d turned %+v into %+v", i, before, after)
			}
		}
		if !bytes.Equal(choices, data[knobsSize:]) {
			t.Errorf("knob %d moved the generator's choices", i)
		}
	}
}

func TestOppositeAnswersAreAFinding(t *testing.T) {
	m := cases.Read(t, "define i8 @same(i8 %x) {\n ret i8 %x\n}\ndefine i8 @zero(i8 %x) {\n ret i8 0\n}")
	same, zero := m.Function("same"), m.Function("zero")
	prover, err := smt.New(smt.Options{})
	if err != nil {
		t.Skip(err)
	}
	defer prover.Close()
	checker := check.New(cases.Builtin(t), check.Options{Quick: true})
	defer checker.Close()
	wrong := checker.Refines(t.Context(), same, zero)
	refuted := prover.Refines(t.Context(), smt.Pair{Source: same, Target: zero}, time.Minute)
	if problem := disagreement(same, zero, wrong, refuted); problem != "" {
		t.Errorf("both refute, yet: %s", problem)
	}
	if disagreement(same, zero, wrong, smt.Result{Status: smt.Proved}) == "" {
		t.Error("a false proof passes")
	}
	problem, out := disagreement(same, same, check.Result{}, refuted), t.TempDir()
	if problem == "" {
		t.Fatal("a false counterexample passes")
	}
	if err := ownFault(out, problem, m, m); !strings.Contains(err.Error(), onlyFinding(t, out).Dir) {
		t.Errorf("the failure does not name the finding: %v", err)
	}
}

func TestProbeNeedsAnExperiment(t *testing.T) {
	if _, err := (Probe{Subject: cases.Builtin(t)}).Try(t.Context(), nil); err == nil {
		t.Error("a probe with nothing to test passes")
	}
}

// BenchmarkTargets reports how many inputs give a check, and the slowest of them.
func BenchmarkTargets(b *testing.B) {
	var env environment
	for name, target := range map[string]func() (tryFunc, error){
		"Optimizer": env.optimizer,
		"X86":       func() (tryFunc, error) { return env.backend("x86-64") },
		"MIPS":      func() (tryFunc, error) { return env.backend("mips") },
		"BPF":       func() (tryFunc, error) { return env.backend("bpf") },
		"LLVM":      func() (tryFunc, error) { return env.realLLVM(b.Context()) },
		"Encoder": func() (tryFunc, error) {
			try, done, err := env.encoder()
			if err == nil {
				b.Cleanup(done)
			}
			return try, err
		},
	} {
		b.Run(name, func(b *testing.B) {
			try, err := target()
			if errors.Is(err, errCannotRun) {
				b.Skip(err)
			} else if err != nil {
				b.Fatal(err)
			}
			seeds, checked, slowest := Seeds(100), 0, time.Duration(0)
			for b.Loop() {
				for _, seed := range seeds {
					start := time.Now()
					if ok, err := try(b.Context(), seed); err != nil {
						b.Log(err)
					} else if ok {
						checked++
					}
					slowest = max(slowest, time.Since(start))
				}
			}
			b.ReportMetric(100*float64(checked)/float64(b.N*len(seeds)), "%checked")
			b.ReportMetric(slowest.Seconds(), "s/slowest")
		})
	}
}
