package fuzz

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/reports"
)

// tryFunc is a fuzz target, whichever engine drives it.
type tryFunc func(ctx context.Context, data []byte) (checked bool, err error)

// errCannotRun is in the error of a target whose tools are not installed.
var errCannotRun = errors.New("this target cannot run here")

// environment is how a fuzz target is set up, since the engines pass on no flags.
type environment struct {
	out, known, llvm string
	faults           []string
}

// readEnvironment takes the default folder to lie beside this package's, where the engines run it.
func readEnvironment() environment {
	env := environment{
		out: "../out/targets", known: os.Getenv("IRREFUTE_KNOWN"), llvm: os.Getenv("IRREFUTE_LLVM"),
		faults: strings.Fields(os.Getenv("IRREFUTE_FAULTS")),
	}
	if out, set := os.LookupEnv("IRREFUTE_OUT"); set {
		env.out = out
	}
	return env
}

func (env environment) probe(p Probe) (_ tryFunc, err error) {
	p.Out = env.out
	p.Known, err = reports.WithShipped(env.known)
	return p.Try, err
}

// builtin returns the target for a probe of the built-in compiler.
func (env environment) builtin(p Probe) (_ tryFunc, err error) {
	if p.Subject, err = check.Builtin(check.BuiltinOptions{Faults: env.faults}); err != nil {
		return nil, err
	}
	return env.probe(p)
}

// optimizer runs each pass alone, and after those that prepare the ground for the others.
func (env environment) optimizer() (tryFunc, error) {
	passes := probePasses()
	for _, pass := range combine.Passes() {
		if pass != "verify" {
			passes = append(passes, pass, "mem2reg,"+pass)
		}
	}
	return env.builtin(Probe{Passes: passes})
}

func probePasses() []string {
	return []string{"instcombine", "default<O1>", "default<O2>", "default<O3>"}
}

func (env environment) backend(family backends.Family) (tryFunc, error) {
	targets, err := executable(func(t backends.Target) bool {
		_, err := t.BuiltinLayout()
		return t.Family == family && err == nil
	})
	if err != nil {
		return nil, err
	}
	return env.builtin(Probe{Targets: targets})
}

// executable returns the wanted targets that can be executed here, or an error if there is none.
func executable(want func(backends.Target) bool) (names []string, err error) {
	for _, t := range backends.Targets() {
		if !want(t) {
			continue
		}
		if err = t.Ready(); err == nil {
			names = append(names, t.Name)
		}
	}
	if names == nil {
		return nil, errors.Join(errCannotRun, err)
	}
	return names, nil
}

// realLLVM tests opt on half of the inputs, and llc on the rest.
func (env environment) realLLVM(ctx context.Context) (tryFunc, error) {
	tools, err := llvm.Find(ctx, env.llvm)
	if err != nil && env.llvm == "" {
		return nil, fmt.Errorf("%w: %w", errCannotRun, err)
	} else if err != nil {
		return nil, err
	}
	p := Probe{Subject: check.LLVM(tools), Passes: slices.Repeat(probePasses(), 2)}
	// With no target to execute, opt is still worth testing.
	p.Targets, _ = executable(func(t backends.Target) bool {
		_, err := p.Subject.Layout(ctx, check.Codegen{Target: t})
		return err == nil
	})
	return env.probe(p)
}
