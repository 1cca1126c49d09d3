package main

import (
	"context"
	"fmt"

	"github.com/irrefute/irrefute/check"
)

// startTest reads one of LLVM's tests, and starts to judge it by each RUN line that applies.
func startTest(ctx context.Context, c *check.Checker, path string) (all []started) {
	t, err := check.ReadTest(ctx, path, c.Subject())
	switch {
	case err != nil:
		return []started{{path: path, err: err}}
	case t.Runs == nil:
		return []started{{path: path, skipped: path + ": skipping this file: it has no RUN line"}}
	case t.Invalid:
		all = []started{{path: path, err: t.Unread}}
	}
	for _, run := range t.Runs {
		s := started{path: path, line: run.Line, experiment: run.Experiment}
		if run.Skipped == "" {
			if s.results, err = c.Run(ctx, t.Module, run.Experiment); err != nil {
				run.Skipped = err.Error()
			}
		}
		if run.Skipped != "" {
			s.skipped = fmt.Sprintf("%s:%d: skipping this RUN line: %s", path, run.Line, run.Skipped)
		}
		all = append(all, s)
	}
	return all
}
