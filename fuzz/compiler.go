package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// Compiler is a compiler of the caller's own that reads textual IR. Either
// function may be nil. An error or a panic is a crash, but for a *check.Failure,
// which can say that the program is check.Unsupported.
type Compiler struct {
	Name string
	// Release is the one whose IR it reads; ir.Usual if zero.
	Release ir.Release
	// Optimize returns textual IR.
	Optimize func(module []byte, passes string) ([]byte, error)
	// Compile returns a relocatable ELF object for the module's triple.
	Compile func(module []byte) ([]byte, error)
}

// Subject returns the compiler as one that a Probe can test.
func (c Compiler) Subject() check.Subject { return compilerSubject{&c} }

type compilerSubject struct{ given *Compiler }

func (s compilerSubject) Name() string { return s.given.Name }

func (s compilerSubject) Release() ir.Release { return cmp.Or(s.given.Release, ir.Usual) }

func (compilerSubject) Traits() check.Traits { return check.Traits{Plain: true, NoDebugInfo: true} }

func (s compilerSubject) Optimize(_ context.Context, m *ir.Module, p check.Pipeline, _ time.Duration) (*ir.Module, error) {
	if s.given.Optimize == nil {
		return nil, fmt.Errorf("%s has no optimizer", s.Name())
	}
	text, err := guarded(func() ([]byte, error) { return s.given.Optimize(asm.Print(m), p.Passes) })
	if err != nil {
		return nil, err
	}
	out, err := verify.Read("output", text)
	if err != nil {
		return nil, &check.Failure{Verdict: check.Crash, Reason: "the optimizer made invalid IR: " + err.Error(), Log: string(text)}
	}
	return out, nil
}

func (s compilerSubject) Compile(_ context.Context, m *ir.Module, _ check.Codegen, _ time.Duration) ([]byte, error) {
	if s.given.Compile == nil {
		return nil, fmt.Errorf("%s has no backend", s.Name())
	}
	return guarded(func() ([]byte, error) { return s.given.Compile(asm.Print(m)) })
}

// guarded turns whatever goes wrong in a call of the compiler into a *check.Failure.
func guarded(call func() ([]byte, error)) (out []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &check.Failure{Verdict: check.Crash, Reason: fmt.Sprint("panic: ", cause), Log: string(debug.Stack())}
		}
	}()
	out, err = call()
	if _, classified := errors.AsType[*check.Failure](err); err != nil && !classified {
		err = &check.Failure{Verdict: check.Crash, Reason: err.Error()}
	}
	return out, err
}

func (compilerSubject) Layout(_ context.Context, g check.Codegen) (*ir.Layout, error) {
	return g.Target.BuiltinLayout()
}

func (s compilerSubject) OptimizeCommand(p check.Pipeline) []string {
	return []string{s.Name(), p.Passes}
}

func (s compilerSubject) CompileCommand(g check.Codegen) []string {
	return []string{s.Name(), g.Target.Name}
}

// Plan has no passes to list, since the compiler is a black box.
func (compilerSubject) Plan(_ context.Context, _ *ir.Module, e check.Experiment, _ time.Duration) (*check.Plan, error) {
	return &check.Plan{UpTo: func(int) check.Experiment { return e }}, nil
}
