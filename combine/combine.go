// Package combine is the built-in optimizer: a small compiler with LLVM's pass
// names and pipeline syntax, which irrefute can test when no LLVM is installed.
//
// Every pass takes a valid module with opaque pointers to a valid module that
// refines it, in time near-linear in the size of each function, and leaves alone
// what it does not understand. The result depends on nothing but the input.
//
// To stay right about poison: an instruction that stands for two keeps only the flags that both had; a speculated
// one loses its attributes and metadata; merged conditions are joined by select; an accumulator loses its no-wrap
// flags; and an alloca that moves out of a frame gets llvm.lifetime.start in its old place.
//
// A new pass is a func(*cfg.Graph) and a row in passes.go, which says what analyses it keeps. Put a test in
// testdata/passes, and run go test ./combine -run TestPasses -update. A seeded fault is written in the
// faults.go beside the code that it breaks, with a program in testdata/faults that shows it.
package combine

import (
	"fmt"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// Options adjusts a run of the optimizer. The zero value is the default.
type Options struct {
	// Faults are the seeded bugs to switch on.
	Faults fault.Set
	// VerifyEach runs the pass "verify" after every other.
	VerifyEach bool
	// Rules are tried by instcombine before the built-in ones.
	Rules []*rules.Rule
	// Fired, unless nil, is told of each rule that instcombine applies.
	Fired func(rules.Firing)
}

// Run optimizes m in place. The pipeline is written as for opt -passes=. If it
// cannot be read, the error is a *PipelineError and m is unchanged; any other
// error is the optimizer's own failure.
func Run(m *ir.Module, pipeline string, options Options) error {
	passes, err := parsePipeline(pipeline)
	if err != nil {
		return err
	}
	r := &run{Program: cfg.NewProgram(m, options.Faults), options: options}
	for _, p := range passes {
		if err := p.run(r); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		if options.VerifyEach {
			if err := r.verify(); err != nil {
				return fmt.Errorf("after %s: %w", p.name, err)
			}
		}
	}
	return nil
}

// Expand returns the passes that a pipeline runs, in order. Any selection of
// them, joined by commas, is a pipeline again.
func Expand(pipeline string) ([]string, error) {
	passes, err := parsePipeline(pipeline)
	return names(passes), err
}

// Passes returns the name of every pass.
func Passes() []string { return names(allPasses()) }

// run is the state of one call of Run.
type run struct {
	*cfg.Program
	options Options
}

// verify checks the module, and the analyses that passes have kept.
func (r *run) verify() error {
	if err := verify.Module(r.Module); err != nil {
		return err
	}
	for _, f := range r.Module.Functions {
		if f.IsDeclaration() {
			continue
		}
		if err := r.Graph(f).Check(); err != nil {
			return fmt.Errorf("@%s: %w", f.Name, err)
		}
	}
	return nil
}
