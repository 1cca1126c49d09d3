package check

import (
	"context"
	"errors"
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
	failure := &Failure{Verdict: Unsupported, Reason: unsupported.Refusals[0].Reason, Refusals: map[string]string{}}
	for _, refusal := range unsupported.Refusals {
		name := refusal.Symbol.Info().Name
		failure.Suspects, failure.Refusals[name] = append(failure.Suspects, name), refusal.Reason
	}
	return nil, failure
}

func (s *builtinSubject) Layout(_ context.Context, g Codegen) (*ir.Layout, error) {
	if len(g.Args) > 0 {
		return nil, errors.New("the built-in code generators take no --llc-arg")
	}
	return g.Target.BuiltinLayout()
}
