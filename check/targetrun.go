package check

import (
	"context"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Execute compiles f, and runs the machine code on arguments as people write
// them. If the interpreter does not return from that input, caution says so.
func (c *Checker) Execute(ctx context.Context, f *ir.Function, args string, g Codegen) (_ Run, caution string, err error) {
	backend, err := c.backend(ctx, g)
	if err != nil {
		return Run{}, "", err
	}
	b, failed := backend.prepare(f.Module().Extract(f))
	if r, ok := failed[f.Name]; ok {
		return Run{}, "", errors.New(r.Reason)
	}
	b.units = []*ir.Function{b.module.Function(f.Name)}
	meant, err := backend.reference(ctx, b.units[0])
	if err != nil {
		return Run{}, "", fmt.Errorf("unsupported: %s", unsupportedReason(err))
	}
	defer meant.probes.close()
	program := meant.first
	input, err := program.ParseInput(args)
	if err != nil {
		return Run{}, "", fmt.Errorf("--args: %w", err)
	}
	executable, err := backend.build(ctx, b)
	if err != nil {
		return Run{}, "", err
	}
	defer func() { err = errors.Join(err, executable.Close()) }()

	code := executable.Function(b.units[0], program.Needs().Externals, backends.Setting{VScale: meant.scales[0]})
	t := &backends.Trial{Input: code.Place(input)}
	t.Input.World.Passive = true
	t.Expected = program.Run(t.Input)
	if err := code.Run(ctx, []*backends.Trial{t}); err != nil {
		return Run{}, "", err
	}
	if t.Seen == nil {
		return Run{}, "", fmt.Errorf("unsupported: %s", t.Unable)
	}
	if t.Expected.Ending != runs.Returned {
		caution = "the interpreter says: " + program.Summarize(t.Expected)
	}
	if t.Seen.Ending == runs.Undefined {
		return Run{Outcome: t.Seen.Reason}, caution, nil
	}
	return NewRun(program, t.Seen), caution, nil
}
