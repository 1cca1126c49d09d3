package check

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// Experiment is what a subject is asked to do with a module: to optimize it,
// to compile it, or the one and then the other.
type Experiment struct {
	Passes  string   `json:"passes,omitempty"`
	OptArgs []string `json:"opt_args,omitempty"`
	Target  string   `json:"target,omitempty"`
	LLCArgs []string `json:"llc_args,omitempty"`
	// Native, unless zero, has main run as a whole program on the host.
	Native Native `json:"native,omitzero"`
}

// Pipeline returns the optimizer's part.
func (e Experiment) Pipeline() Pipeline { return Pipeline{e.Passes, e.OptArgs} }

// Codegen returns the backend's part, or an error if there is no such target.
func (e Experiment) Codegen() (Codegen, error) {
	target, err := backends.ParseTarget(e.Target)
	return Codegen{target, e.LLCArgs}, err
}

// Only returns the experiment with just one of its stages.
func (e Experiment) Only(stage Stage) Experiment {
	if stage == Optimizer {
		return Experiment{Passes: e.Passes, OptArgs: e.OptArgs, Native: e.Native}
	}
	return Experiment{Target: e.Target, LLCArgs: e.LLCArgs, Native: e.Native}
}

// String names the passes and the target, without their arguments.
func (e Experiment) String() string {
	return strings.Join(slices.DeleteFunc([]string{e.Passes, e.Target}, func(s string) bool { return s == "" }), " then ")
}

// Run does the experiment on m, and judges each function. With neither passes
// nor a target, it judges the module's pairs.
func (c *Checker) Run(ctx context.Context, m *ir.Module, e Experiment) (iter.Seq[Result], error) {
	pending, err := c.start(ctx, m, e)
	if err != nil || c.options.Baseline == nil {
		return pending, err
	}
	results := slices.Collect(pending)
	c.askBaseline(ctx, e, results)
	return slices.Values(results), nil
}

func (c *Checker) start(ctx context.Context, m *ir.Module, e Experiment) (iter.Seq[Result], error) {
	switch {
	case !e.Native.IsZero():
		w := c.acquire()
		defer c.release(w)
		start := time.Now()
		b, _ := c.prepare(m)
		r, err := w.runNatively(ctx, c, b.module, e)
		r.Function = "main"
		return slices.Values([]Result{r.timed(start)}), err
	case e.Target == "" && e.Passes == "":
		return c.Pairs(ctx, m)
	case e.Target == "":
		return c.Passes(ctx, m, e.Pipeline())
	}
	g, err := e.Codegen()
	switch {
	case err != nil:
		return nil, err
	case e.Passes == "":
		return c.Target(ctx, m, g)
	}
	return c.Chain(ctx, m, e.Pipeline(), g)
}

// Plan is the passes that an experiment of one stage runs on some module.
type Plan struct {
	// Passes has a name each time that one runs; a subject that crashes ends the list early.
	Passes []string
	// UpTo returns the experiment that skips what it can after the first n passes.
	UpTo func(n int) Experiment
	// Alone returns experiments that may each run an optimizer's pass by itself, the plainest first.
	Alone func(ctx context.Context, pass string) ([]Experiment, error)
}

func (s *llvmSubject) Plan(ctx context.Context, m *ir.Module, e Experiment, limit time.Duration) (*Plan, error) {
	inv := s.opt(e.Pipeline())
	if e.Passes == "" {
		g, err := e.Codegen()
		if err != nil {
			return nil, err
		}
		inv = s.tools.LLC(s.llcArgs(g)...)
	}
	passes, err := s.tools.Steps(ctx, inv, asm.Print(m), limit)
	return &Plan{
		Passes: passes,
		UpTo: func(n int) Experiment {
			short := e
			if e.Passes == "" {
				short.LLCArgs = append(slices.Clone(e.LLCArgs), llvm.StopAfter(n))
			} else {
				short.OptArgs = append(slices.Clone(e.OptArgs), llvm.StopAfter(n))
			}
			return short
		},
		Alone: func(ctx context.Context, pass string) ([]Experiment, error) {
			spellings, err := s.tools.Spellings(ctx, inv, pass, limit)
			var alone []Experiment
			for _, passes := range spellings {
				alone = append(alone, Experiment{Passes: passes, OptArgs: e.OptArgs, Native: e.Native})
			}
			return alone, err
		},
	}, err
}
