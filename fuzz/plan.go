package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/ir"
)

// arm is one pipeline, one target, or the one and then the other.
type arm struct {
	check.Experiment
	settings gen.Settings
	triple   string
}

var defaultPasses = []string{"default<O2>", "instcombine"}

// plan returns what to test, in the order in which batches take turns. It
// tries each once, so that a mistake in the flags ends the run at once.
func (r *run) plan(ctx context.Context) ([]*arm, error) {
	passes, targets := r.Passes, r.Targets
	if len(passes)+len(targets) == 0 {
		passes, targets = defaultPasses, r.usableTargets(ctx)
	}
	var optimizers, codegens []*arm
	for _, p := range passes {
		a, err := r.optimizerArm(ctx, p)
		if err != nil {
			return nil, err
		}
		optimizers = append(optimizers, a)
	}
	for _, name := range targets {
		a, err := r.backendArm(ctx, name)
		if err != nil {
			return nil, err
		}
		codegens = append(codegens, a)
	}
	if len(optimizers) == 0 || len(codegens) == 0 {
		return append(optimizers, codegens...), nil
	}
	// Optimizers and backends alternate, and then each backend also gets the
	// output of the first pipeline.
	var arms []*arm
	for i := range max(len(optimizers), len(codegens)) {
		arms = append(arms, optimizers[i%len(optimizers)], codegens[i%len(codegens)])
	}
	arms = append(arms, arms...)
	for i, backend := range codegens {
		chain := *backend
		chain.Passes, chain.OptArgs = passes[0], r.OptArgs
		arms = append(arms, &chain, optimizers[i%len(optimizers)])
	}
	return arms, nil
}

func (r *run) usableTargets(ctx context.Context) []string {
	var names []string
	builtin := check.BuiltinOptionsOf(r.Subject) != nil
	if builtin {
		r.note("the built-in compiler is the subject; 'irrefute doctor' says what LLVM, Z3 and QEMU would add")
	}
	for _, t := range backends.Targets() {
		if _, err := t.BuiltinLayout(); builtin && err != nil {
			continue
		}
		if _, err := r.backendArm(ctx, t.Name); err != nil {
			r.note(fmt.Sprintf("leaving out %v: %s", t, strings.ReplaceAll(err.Error(), "\n", "; ")))
		} else {
			names = append(names, t.Name)
		}
	}
	return names
}

// optimizerArm gives programs the layout and triple of x86-64 where the
// subject has it, since passes that need a cost model do nothing without one.
func (r *run) optimizerArm(ctx context.Context, passes string) (*arm, error) {
	a := &arm{Experiment: check.Experiment{Passes: passes, OptArgs: r.OptArgs}, settings: gen.ForOptimizer(r.Subject.Release())}
	host := backends.Targets()[0]
	if layout, err := r.Subject.Layout(ctx, check.Codegen{Target: host}); err == nil && len(r.OptArgs) == 0 {
		a.settings.Layout, a.triple = layout.String(), host.Triple
	}
	empty := ir.NewModule()
	empty.Release = r.Subject.Release()
	_, err := r.Subject.Optimize(ctx, empty, a.Pipeline(), check.DefaultTimeout)
	if _, failed := errors.AsType[*check.Failure](err); failed {
		err = nil // that is for the campaign to find
	}
	return a, err
}

func (r *run) backendArm(ctx context.Context, name string) (*arm, error) {
	a := &arm{Experiment: check.Experiment{Target: name, LLCArgs: r.LLCArgs}}
	g, err := a.Codegen()
	if err != nil {
		return nil, err
	}
	layout, err := r.Subject.Layout(ctx, g)
	if err != nil {
		return nil, err
	}
	a.settings, a.triple = gen.ForTarget(g.Target.Name, r.Subject.Release()), g.Target.Triple
	if check.BuiltinOptionsOf(r.Subject) != nil {
		a.settings = a.settings.Builtin()
	}
	a.settings.Layout = layout.String()
	return a, g.Target.Ready()
}

// experiment returns what one batch of the arm asks of the subject.
func (r *run) experiment(a *arm, rng *rand.Rand) check.Experiment {
	e := a.Experiment
	if g, err := e.Codegen(); err == nil && e.LLCArgs == nil && check.BuiltinOptionsOf(r.Subject) == nil {
		e.LLCArgs = g.Target.Vary(r.Subject.Release(), rng)
	}
	return e
}
