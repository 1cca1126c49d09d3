package llvm

import (
	"context"
	"slices"

	"github.com/irrefute/irrefute/internal/llvm/lit"
	"github.com/irrefute/irrefute/internal/proc"
)

// Options returns those of a tool's that a RUN line may set. A build that is nil, or does not list them, has none.
func (t *Toolchain) Options(ctx context.Context, tool string) lit.Options {
	if t == nil {
		return nil
	}
	t.listing.Lock()
	defer t.listing.Unlock()
	if t.options[tool] == nil {
		r, err := t.start(ctx, Invocation{tool, []string{"--help-hidden"}}, nil, proc.DefaultTime)
		if err != nil {
			return nil
		}
		t.options[tool] = lit.ParseHelp(slices.Concat(r.Stdout, r.Stderr))
	}
	return t.options[tool]
}
