package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/feedback"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/fuzz/internal/share"
	"github.com/irrefute/irrefute/ir"
)

// arm is one pipeline, one target, or the one and then the other.
type arm struct {
	check.Experiment
	settings gen.Settings
	// machines are what the programs may be for, each as often as it is to be used.
	machines []seed.Machine
	prior    float64 // its share of the time, until it is seen what it yields
	minor    bool    // one of the many pipelines of a default campaign

	sources []source
	turns   *share.Table // of the sources; guarded by the run's mutex
	pool    *feedback.Pool

	// eyes is nil if the arm is not traced, and then its corpus stays empty.
	eyes   *eyes
	corpus *feedback.Corpus
	// dryness is the part of its latest batches that reached no armed block; guarded by the run's mutex.
	dryness float64
}

// instructions returns about how many a batch has, so that the subject takes a fraction of a second over it.
func (a *arm) instructions() int {
	if isWholePipeline(a.Passes) || strings.Contains(a.Passes, "vectorize") {
		return 3000
	}
	return 6000
}

// A default campaign's time goes to backends and to pipelines in about this
// proportion. A chain of the two gets a part of what its backend does.
const backendsPrior, pipelinesPrior, chainPrior = 45.0, 100.0, 0.2

// builtinPassPrior is the least prior of a pass of the built-in optimizer, which has far fewer than LLVM.
const builtinPassPrior = 4

// plan returns what to test, in the order of their first turns. It tries each
// once, so that a mistake in the flags ends the run at once.
func (r *run) plan(ctx context.Context) ([]*arm, error) {
	pipelines, targets := namedPipelines(r.Passes), r.Targets
	if len(pipelines)+len(targets) == 0 {
		pipelines, targets = defaultPipelines, r.usableTargets(ctx)
	}
	var major, minor []*arm
	r.machines = r.optimizerMachines(ctx)
	for _, p := range pipelines {
		a, err := r.optimizerArm(ctx, p)
		switch {
		case p.minor && err == nil:
			if r.traits.OurRules {
				a.prior = max(a.prior, builtinPassPrior)
			}
			minor = append(minor, a)
		case p.minor: // This subject lacks the pass.
		case err != nil:
			return nil, err
		default:
			major = append(major, a)
		}
	}
	var chains []*arm
	for _, name := range targets {
		a, err := r.backendArm(ctx, name)
		if err != nil {
			return nil, err
		}
		a.prior = backendsPrior / float64(len(targets))
		if len(r.Targets) == 0 && name == backends.Targets()[0].Name {
			a.prior *= 3 // It has by far the most lowerings.
		}
		major = append(major, a)
		if len(pipelines) > 0 {
			chain := *a
			chain.Passes, chain.OptArgs, chain.prior = pipelines[0].passes, r.OptArgs, a.prior*chainPrior
			chains = append(chains, &chain)
		}
	}
	return slices.Concat(major, chains, minor), ctx.Err()
}

func (r *run) usableTargets(ctx context.Context) []string {
	var names, lacking, packages []string
	if r.traits.Tools == nil {
		r.note("the " + r.traits.Version + " compiler is the subject; 'irrefute doctor' says what LLVM, Z3 and QEMU would add")
	}
	for _, t := range backends.Targets() {
		if _, err := t.BuiltinLayout(); r.traits.Plain && err != nil {
			continue
		}
		switch _, err := r.backendArm(ctx, t.Name); {
		case err == nil:
			names = append(names, t.Name)
		case backends.MissingPackages(err) != nil:
			lacking, packages = append(lacking, t.Name), append(packages, backends.MissingPackages(err)...)
		default:
			r.note(fmt.Sprintf("leaving out %v: %v", t, err))
		}
	}
	if slices.Sort(packages); lacking != nil {
		r.note(fmt.Sprintf("leaving out %s; install what they need with: apt-get install %s", strings.Join(lacking, ", "), strings.Join(slices.Compact(packages), " ")))
	}
	return names
}

func (r *run) optimizerArm(ctx context.Context, p pipeline) (*arm, error) {
	a := &arm{
		Experiment: check.Experiment{Passes: p.passes, OptArgs: r.OptArgs}, settings: gen.ForOptimizer(r.Subject.Release()),
		machines: r.machines, prior: p.prior, minor: p.minor,
	}
	if a.settings.Focus = p.focus; p.minor && !isWholePipeline(p.passes) && p.focus&(gen.Vectors|gen.Loops) == 0 { // Costs mean little to it.
		a.machines = slices.DeleteFunc(slices.Clone(a.machines), func(m seed.Machine) bool { return m.CPU != "" })
	}
	empty := ir.NewModule()
	empty.Release = r.Subject.Release()
	_, err := r.Subject.Optimize(ctx, empty, a.Pipeline(), check.DefaultTimeout)
	if _, failed := errors.AsType[*check.Failure](err); failed {
		err = nil // that is for the campaign to find
	}
	return a, err
}

func (r *run) backendArm(ctx context.Context, name string) (*arm, error) {
	a := &arm{Experiment: check.Experiment{Target: name, LLCArgs: r.LLCArgs}}
	g, err := a.Codegen()
	if err != nil {
		return nil, err
	}
	layout, err := r.Subject.Layout(ctx, g)
	if err != nil {
		return nil, err
	}
	a.settings, a.machines = gen.ForTarget(g.Target.Name, r.Subject.Release()), []seed.Machine{{Layout: layout.String(), Triple: g.Target.Triple}}
	if r.traits.Plain {
		a.settings = a.settings.Builtin()
	}
	return a, g.Target.Ready()
}

// drawSetting returns the machine and the arguments of an arm's batch n.
func (r *run) drawSetting(a *arm, n uint64, rng *rand.Rand) feedback.Setting {
	args := a.LLCArgs
	if g, err := a.Codegen(); err == nil && args == nil && !r.traits.Plain {
		args = g.Target.Vary(r.Subject.Release(), rng)
	}
	return feedback.NewSetting(r.machineFor(a, n), args)
}
