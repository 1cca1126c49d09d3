package check

import (
	"context"
	"errors"
	"time"

	"github.com/irrefute/irrefute/ir"
)

func (s *builtinSubject) Compile(_ context.Context, _ *ir.Module, _ Codegen, _ time.Duration) ([]byte, error) {
	return nil, errors.ErrUnsupported
}

func (s *builtinSubject) Layout(_ context.Context, _ Codegen) (*ir.Layout, error) {
	return nil, errors.ErrUnsupported
}
