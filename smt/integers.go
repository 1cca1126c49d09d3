package smt

import (
	"context"
	"time"

	"github.com/irrefute/irrefute/smt/internal/solver"
)

// Integers decides SMT-LIB scripts about unbounded integers, with each solver in
// turn. It belongs to one goroutine at a time.
type Integers struct{ solver *solver.Integers }

// NewIntegers returns an Integers, which must be closed. Solvers start when they are first needed.
func NewIntegers() (*Integers, error) {
	var programs []solver.Program
	for d, s := range Solvers() {
		if s.Path != "" {
			programs = append(programs, solver.Program{Dialect: solver.Dialect(d), Path: s.Path})
		}
	}
	if programs == nil {
		return nil, ErrNoSolver
	}
	return &Integers{solver.NewIntegers(programs)}, nil
}

// Close stops the solvers.
func (s *Integers) Close() { s.solver.Close() }

// Solve reports whether the assertions of a script, which starts with its logic,
// can hold. If so, it gives the values of the wanted constants, with -1 for one
// that is negative or huge. An error means that there is no answer.
func (s *Integers) Solve(ctx context.Context, script string, wanted []string, budget time.Duration) (possible bool, values []int, err error) {
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	return s.solver.Solve(ctx, script, wanted)
}
