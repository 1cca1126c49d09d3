package prove

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/check/prove/internal/anywidth"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/ordered"
	"github.com/irrefute/irrefute/ir"
)

// DefaultTimeout is the budget for one instance where Options.Timeout is zero.
const DefaultTimeout = 30 * time.Second

// Options say which instances are proved, and how.
type Options struct {
	// Widths are those of integers; by default rules.StandardWidths.
	Widths []int
	// Fired, unless nil, holds the only instances to prove.
	Fired Fired
	// Long tries every input of an instance that is declared bounded, where
	// that takes no more than a few minutes, as for two operands of 16 bits. It
	// also cross-checks every instance of a rule that is proved for all widths.
	Long bool
	// NoUndef leaves out the values that are undef.
	NoUndef bool
	// Timeout is the budget for one instance, and Jobs how many are tried at once.
	Timeout time.Duration
	Jobs    int
	// Cache, unless empty, is a folder of earlier proofs, to read and add to.
	Cache string
	// Require is what package provetest asks of each rule. It has no bearing on a Result.
	Require Requirement

	givesUp bool // on a rule, at its first instance that is left open
}

// How hard the oracle tries. Most instances are trivial for the solver, so
// little is spent before it is asked.
const (
	inputsBeforeProof = 8
	inputsForNoProof  = 1000
	inputsAtWideTypes = 100
	briefSweep        = 100 * time.Microsecond
	longSweep         = 10 * time.Minute
	// After so many instances of one rule are left open, it cannot be proved,
	// and the rest get only a glance for a counterexample.
	patience = 3
	glance   = 200 * time.Millisecond
	// crossCheck is for an instance whose rule has a proof for all widths.
	crossCheck = 50 * time.Millisecond
)

// Prover proves rules. It may be used by many goroutines, and must be closed.
type Prover struct {
	options                            Options
	thorough, hasty, sampling, probing *check.Checker
	crossing                           *check.Checker
	general                            chan *anywidth.Prover // those that are idle
	cache                              *cache
	turns                              chan struct{} // one for each job
}

// New returns a Prover.
func New(o Options) *Prover {
	o.Timeout, o.Jobs = cmp.Or(o.Timeout, DefaultTimeout), max(o.Jobs, 1)
	if o.Widths == nil {
		o.Widths = rules.StandardWidths()
	}
	// The subject only says which release's semantics hold. With no options it cannot fail.
	subject, _ := check.Builtin(check.BuiltinOptions{})
	proving := check.Options{Jobs: o.Jobs, Timeout: o.Timeout, Inputs: inputsBeforeProof, Sweep: briefSweep, Undef: !o.NoUndef}
	hasty, crossing := proving, proving
	hasty.Timeout, crossing.Timeout = min(glance, o.Timeout), min(crossCheck, o.Timeout)
	sampling := check.Options{Jobs: o.Jobs, Timeout: o.Timeout, Inputs: inputsForNoProof, Quick: true, Undef: !o.NoUndef}
	probing := sampling
	probing.Inputs = inputsAtWideTypes
	if o.Long {
		sampling.Timeout, sampling.Sweep = 4*longSweep, longSweep
	}
	general := make(chan *anywidth.Prover, o.Jobs)
	for range o.Jobs {
		general <- anywidth.New(o.Timeout)
	}
	return &Prover{
		options: o, cache: newCache(o), turns: make(chan struct{}, o.Jobs), general: general, crossing: check.New(subject, crossing),
		thorough: check.New(subject, proving), hasty: check.New(subject, hasty),
		sampling: check.New(subject, sampling), probing: check.New(subject, probing),
	}
}

// Close stops the solvers.
func (p *Prover) Close() {
	p.thorough.Close()
	p.hasty.Close()
	p.sampling.Close()
	p.probing.Close()
	p.crossing.Close()
	for range p.options.Jobs {
		prover := <-p.general
		prover.Close()
		p.general <- prover
	}
}

// Instances returns those of a rule that the options ask for, smallest first.
func (p *Prover) Instances(r *rules.Rule) ([]rules.Instance, error) {
	if p.options.Fired != nil {
		return p.options.Fired.instances(r)
	}
	instances, err := r.Instances(p.options.Widths)
	if err == nil && len(instances) == 0 {
		// A rule about other widths than those asked for is not vacuous.
		return r.Instances(rules.StandardWidths())
	}
	return instances, err
}

// All yields the result for each rule in order. It ends early if ctx does.
func (p *Prover) All(ctx context.Context, list []*rules.Rule) iter.Seq[Result] {
	return inOrder(ctx, p, list, func(r *rules.Rule) Result { return p.Rule(ctx, r) })
}

// inOrder works on a few rules at once, so that no job is idle while one rule
// waits for its hardest instance.
func inOrder[In, Out any](ctx context.Context, p *Prover, items []In, work func(In) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		for result := range ordered.Map(items, 4*p.options.Jobs-3, work) {
			if ctx.Err() != nil || !yield(result) {
				return
			}
		}
	}
}

// Rule proves one rule, unless the cache holds its proof.
func (p *Prover) Rule(ctx context.Context, r *rules.Rule) Result {
	result, found := p.cache.get(ctx, r)
	if !found {
		var settled bool
		if result, settled = p.prove(ctx, r); result.Passed() && settled && ctx.Err() == nil {
			p.cache.put(ctx, r, result)
		}
	}
	result.File, result.Line = r.Position()
	result.Rule, result.Family = r.Name(), r.Family()
	return result
}

// prove also reports whether more time would give the same result.
func (p *Prover) prove(ctx context.Context, r *rules.Rule) (result Result, settled bool) {
	instances, err := p.Instances(r)
	if err != nil {
		return Result{Verdict: check.Unknown, Reason: err.Error()}, true
	}
	general := p.proveForAllWidths(ctx, r, instances)
	result = p.proveInstances(ctx, r, instances, general)
	general.conclude(&result)
	return result, !general.unsettled
}

func (p *Prover) proveInstances(ctx context.Context, r *rules.Rule, instances []rules.Instance, general generalProof) Result {
	wide, err := p.wideInstances(r, instances, general.leads)
	if err != nil {
		return Result{Verdict: check.Unknown, Reason: err.Error()}
	}
	result := p.proveAt(ctx, instances, general.holds())
	switch {
	case len(wide) == 0 || result.Verdict == check.Wrong || p.options.givesUp && result.open != "":
	case result.Verdict == check.Vacuous:
		// The rule may be about wide types alone.
		result = p.proveAt(ctx, wide, general.holds())
	default:
		p.search(ctx, wide, general.holds(), &result)
	}
	if result.Declared && p.options.Fired == nil {
		p.checkSmallFormats(ctx, r, &result)
	}
	return result
}

// proveAt only cross-checks the instances of a rule that has a general proof.
func (p *Prover) proveAt(ctx context.Context, instances []rules.Instance, general bool) Result {
	if len(instances) == 0 {
		return Result{Verdict: check.Vacuous, Reason: "no types that were tried make the instructions valid and meet the precondition"}
	}
	unchecked := map[string]bool{}
	if general && !p.options.Long {
		unchecked = beyondSample(instances)
	}
	var open atomic.Int32
	outcomes := p.each(ctx, instances, func(in rules.Instance) check.Result {
		if general && unchecked[in.String()] {
			return check.Result{Verdict: check.Proved, Method: Inherited}
		} else if general {
			return p.crossCheck(ctx, in, &open)
		}
		if p.options.givesUp && open.Load() > 0 {
			return check.Result{Verdict: check.Unknown}
		}
		checker := p.thorough
		if in.Bounded() != "" {
			checker = p.sampling
		} else if open.Load() >= patience {
			checker = p.hasty
		}
		outcome := judge(ctx, checker, in.Obligation())
		if checker != p.sampling && !isDecided(outcome.Verdict) {
			open.Add(1)
		}
		return outcome
	})
	result := summarize(instances, outcomes)
	if result.Passed() && p.options.Fired == nil {
		p.checkPremise(ctx, instances, &result)
	}
	return result
}

// beyondSample names the instances that a cross-check leaves out. It keeps the
// smallest, and as many again at even steps down from the largest.
func beyondSample(instances []rules.Instance) map[string]bool {
	const sample = 32
	names, step := map[string]bool{}, max(1, len(instances)/sample)|1
	for i, in := range instances {
		names[in.String()] = i >= sample && (len(instances)-1-i)%step != 0
	}
	return names
}

// crossCheck proves an instance again at its own widths, until a few have been
// too slow for that. The rest are run on chosen inputs.
func (p *Prover) crossCheck(ctx context.Context, in rules.Instance, open *atomic.Int32) check.Result {
	checker := p.crossing
	if open.Load() >= patience {
		checker = p.probing
	}
	outcome := judge(ctx, checker, in.Obligation())
	if !isDecided(outcome.Verdict) && outcome.Verdict != check.Suspect && !isInternalError(outcome) {
		open.Add(1)
		outcome.Verdict, outcome.Method = check.Proved, Inherited
	}
	return outcome
}

func isDecided(v check.Verdict) bool {
	return v == check.Proved || v == check.Vacuous || v == check.Wrong
}

func judge(ctx context.Context, c *check.Checker, m *ir.Module) check.Result {
	return c.Refines(ctx, m.Function("src"), m.Function("tgt"))
}

// each tries the instances in order, several at a time. It returns their
// outcomes up to the first that is wrong, which is therefore the smallest.
func (p *Prover) each(ctx context.Context, instances []rules.Instance, try func(rules.Instance) check.Result) []check.Result {
	outcomes := make([]check.Result, len(instances))
	var next atomic.Int64
	var refuted atomic.Bool
	var jobs sync.WaitGroup
	for range p.options.Jobs {
		jobs.Go(func() {
			for ctx.Err() == nil && !refuted.Load() {
				i := int(next.Add(1)) - 1
				if i >= len(instances) {
					return
				}
				p.turns <- struct{}{}
				outcomes[i] = try(instances[i])
				<-p.turns
				if outcomes[i].Verdict == check.Wrong {
					refuted.Store(true)
				}
			}
		})
	}
	jobs.Wait()
	if i := slices.IndexFunc(outcomes, func(o check.Result) bool { return o.Verdict == check.Wrong }); i >= 0 {
		return outcomes[:i+1]
	}
	return outcomes
}

func summarize(instances []rules.Instance, outcomes []check.Result) Result {
	result := Result{Verdict: check.Proved}
	theorem, failed := "", false
	for i, o := range outcomes {
		in := instances[i]
		result.Seconds += o.Seconds
		switch {
		case o.Verdict == check.Wrong:
			result.refute(in, o)
			return result
		case isDecided(o.Verdict):
		case in.Bounded() != "" && o.Verdict != check.Unsupported && !isInternalError(o):
			theorem, o.Verdict = in.Bounded(), check.Bounded
		case !failed:
			failed, result.open = true, in.String()
			result.Verdict, result.Reason = cmp.Or(o.Verdict, check.Unknown), fmt.Sprintf("at %s: %s", in, o.Reason)
		}
		result.add(in.String(), o.Verdict, o.Method)
	}
	result.sortGroups()
	result.Method = result.Groups[0].Method
	if theorem != "" && !failed {
		result.Verdict, result.Reason, result.Declared = check.Bounded, theorem, true
	}
	return result
}

func isInternalError(o check.Result) bool { return strings.HasPrefix(o.Reason, check.InternalError) }

// checkPremise takes back a pass unless some values meet the precondition.
func (p *Prover) checkPremise(ctx context.Context, instances []rules.Instance, result *Result) {
	outcomes := p.each(ctx, instances, func(in rules.Instance) check.Result { return judge(ctx, p.thorough, in.Premise()) })
	switch {
	case outcomes[len(outcomes)-1].Verdict == check.Wrong:
	case slices.ContainsFunc(outcomes, func(o check.Result) bool { return !isDecided(o.Verdict) }):
		*result = Result{Verdict: check.Unknown, Reason: "no values were found that meet the precondition", Seconds: result.Seconds}
	default:
		*result = Result{Verdict: check.Vacuous, Reason: "no values meet the precondition", Seconds: result.Seconds}
	}
}

// Load reads and compiles a file of rules, which must hold at least one.
func Load(path string) ([]*rules.Rule, error) {
	files, err := check.ReadRuleFiles([]string{path})
	if err != nil {
		return nil, err
	}
	list, err := files[0].Rules()
	if err == nil && len(list) == 0 {
		err = fmt.Errorf("%s holds no rule", path)
	}
	return list, err
}
