package check

import (
	"context"
	"errors"
	"iter"

	"github.com/irrefute/irrefute/ir"
)

// Target compiles m, executes each function, and compares it with the interpreter.
func (c *Checker) Target(_ context.Context, _ *ir.Module, _ Codegen) (iter.Seq[Result], error) {
	return nil, errors.ErrUnsupported
}

// Chain optimizes m and compiles the result, and says which stage went wrong.
func (c *Checker) Chain(_ context.Context, _ *ir.Module, _ Pipeline, _ Codegen) (iter.Seq[Result], error) {
	return nil, errors.ErrUnsupported
}
