package check

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/ir"
)

func (s *builtinSubject) Compile(_ context.Context, m *ir.Module, g Codegen, _ time.Duration) (object []byte, err error) {
	defer crashOnPanic(&err)
	object, err = backends.Compile(m, g.Target, backends.CompileOptions{Faults: s.options.Faults})
	if err == nil {
		return object, nil
	}
	unsupported, ok := errors.AsType[*backends.UnsupportedError](err)
	if !ok {
		return nil, &Failure{Verdict: Unsupported, Reason: err.Error()}
	}
	refused := map[ir.Symbol]bool{}
	for _, refusal := range unsupported.Refusals {
		refused[refusal.Symbol] = true
	}
	failure := &Failure{Verdict: Unsupported, Reason: unsupported.Refusals[0].Reason}
	for _, f := range m.Functions {
		if slices.ContainsFunc(ir.Reach(f), func(s ir.Symbol) bool { return refused[s] }) {
			failure.Suspects = append(failure.Suspects, f.Name)
		}
	}
	return nil, failure
}

func (s *builtinSubject) Layout(_ context.Context, g Codegen) (*ir.Layout, error) {
	if len(g.Args) > 0 {
		return nil, errors.New("the built-in code generators take no --llc-arg")
	}
	return g.Target.BuiltinLayout()
}
