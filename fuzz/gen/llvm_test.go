package gen

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/convert"
)

func installed(t *testing.T) []*llvm.Toolchain {
	t.Helper()
	all := llvm.Installed(t.Context())
	if len(all) == 0 {
		t.Skip("no LLVM is installed")
	}
	return all
}

// textFor prints a module for a release, which must be able to express all of it.
func textFor(t *testing.T, m *ir.Module, release ir.Release) []byte {
	t.Helper()
	converted, refused := convert.To(m, release)
	for name, err := range refused {
		t.Fatalf("%s cannot be written for LLVM %d: %v", name, release, err)
	}
	return asm.Print(converted)
}

func TestEachReleaseAcceptsItsPrograms(t *testing.T) {
	for _, tools := range installed(t) {
		text := textFor(t, Batch(everything(tools.Release), 1, 600), tools.Release)
		if _, err := tools.Run(t.Context(), tools.Opt("verify"), text, time.Minute); err != nil {
			t.Errorf("%v: %v", tools, err)
		}
	}
}

// hang is far more processor time than a batch takes. It is spent again at each halving.
const hang = 3 * time.Second

// rejected counts the functions that a tool fails on.
func rejected(t *testing.T, tools *llvm.Toolchain, inv llvm.Invocation, functions []ir.Symbol) int {
	t.Helper()
	m := functions[0].Info().Module().Extract(functions...)
	_, err := tools.Run(t.Context(), inv, textFor(t, m, tools.Release), hang)
	if _, failed := errors.AsType[*llvm.Failure](err); !failed {
		if err != nil {
			t.Fatal(err)
		}
		return 0
	}
	if half := len(functions) / 2; half > 0 {
		return rejected(t, tools, inv, functions[:half]) + rejected(t, tools, inv, functions[half:])
	}
	t.Logf("%s: %v", functions[0].Info().Name, err)
	return 1
}

// Some failures remain, since backends have bugs.
func TestNearlyEveryFunctionCompilesForItsTarget(t *testing.T) {
	toolchains, batches := installed(t), uint64(20)
	if !testenv.Full() {
		toolchains, batches = toolchains[:1], 4
	}
	const size = 25
	for _, tools := range toolchains {
		for _, target := range backends.Targets() {
			t.Run(fmt.Sprint(tools.Release, "/", target.Name), func(t *testing.T) {
				args := target.LLCArgs(tools.Release, nil)
				layout, err := tools.Layout(t.Context(), args...)
				if err != nil {
					t.Skip(err)
				}
				s := ForTarget(target.Name, tools.Release)
				s.Layout = layout.String()
				failures := 0
				for seed := range batches {
					var functions []ir.Symbol
					for _, f := range Entries(Batch(s, seed, size)) {
						functions = append(functions, f)
					}
					failures += rejected(t, tools, tools.LLC(args...), functions)
				}
				total := int(batches) * size
				if t.Logf("llc fails on %d of %d functions", failures, total); failures > total*3/100 {
					t.Fail()
				}
			})
		}
	}
}
