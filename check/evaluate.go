package check

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/backends/targets"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// evaluators returns what gives the interpreter the value of each call, at a vscale.
func (p *probes) evaluators(ctx context.Context, vscale int) func(*ir.Instr) interp.Evaluator {
	if p == nil {
		return nil
	}
	return func(call *ir.Instr) interp.Evaluator {
		own := p.byCall[call]
		if own == nil {
			return nil
		}
		e := &evaluation{probe: own, target: p.codegen.Target, call: call, vscale: max(vscale, 1), known: map[string][]runs.Lane{}}
		e.usual = p.executable.Function(own.function, nil, backends.Setting{VScale: vscale})
		if e.contrary = e.usual; e.target.HasContrary() {
			e.contrary = p.executable.Function(own.function, nil, backends.Setting{VScale: vscale, Contrary: true})
		}
		return func(args []runs.Lane) ([]runs.Lane, error) { return e.value(ctx, args) }
	}
}

// evaluation executes one call's intrinsic.
type evaluation struct {
	*probe
	target          backends.Target
	call            *ir.Instr
	vscale          int
	usual, contrary *backends.Function
	// known has the results so far, since a comparison runs a function several times on one input.
	known map[string][]runs.Lane
}

// fillings is how many different values are tried for operands that are poison or undef.
const fillings = 8

// value runs the intrinsic more than once. A lane that changes with what is put in
// place of poison is poison. One that changes with anything else is undef.
func (e *evaluation) value(ctx context.Context, args []runs.Lane) ([]runs.Lane, error) {
	key := fmt.Sprint(args)
	if result, ok := e.known[key]; ok {
		return result, nil
	}
	operands := e.operands(args)
	variants, states := []*backends.Trial{e.trial(operands, runs.Defined, 0)}, []runs.State{runs.Defined}
	for _, state := range []runs.State{runs.Undef, runs.Poison} {
		for n := 1; n < fillings && slices.ContainsFunc(args, func(l runs.Lane) bool { return l.State == state }); n++ {
			variants, states = append(variants, e.trial(operands, state, n)), append(states, state)
		}
	}
	again := e.trial(operands, runs.Defined, 0)
	again.Input.World.Seed++ // which gives the registers other junk
	if err := errors.Join(e.usual.Run(ctx, variants), e.contrary.Run(ctx, []*backends.Trial{again})); err != nil {
		return nil, err
	}
	variants, states = append(variants, again), append(states, runs.Undef)
	var result []runs.Lane
	for i, t := range variants {
		if t.Seen == nil || t.Seen.Ending != runs.Returned {
			return nil, e.failure(t)
		}
		if i == 0 {
			result = t.Seen.Result
		}
		for lane := range result {
			if !result[lane].Bits.Eq(t.Seen.Result[lane].Bits) && result[lane].State != runs.Poison {
				result[lane].State = states[i]
			}
		}
	}
	call := e.describe(args)
	for lane := range result {
		if e.target.LeavesOpen(call, lane) {
			result[lane].State = runs.Undef
		}
	}
	const mostKnown = 256
	if len(e.known) == mostKnown {
		clear(e.known)
	}
	e.known[key] = result
	return result, nil
}

// cannotExecute begins the reason of a run that an intrinsic has ended.
const cannotExecute = "executing "

func (e *evaluation) failure(t *backends.Trial) error {
	if t.Seen != nil {
		t.Unable = t.Seen.Reason
	}
	return fmt.Errorf("%s%s: %s", cannotExecute, e.name, t.Unable)
}

// split returns the lanes of each operand.
func (e *evaluation) split(args []runs.Lane) (operands [][]runs.Lane) {
	for _, arg := range e.call.CallArgs() {
		n := meaning.LaneCount(arg.Type(), e.vscale)
		operands, args = append(operands, args[:n]), args[n:]
	}
	return operands
}

// operands returns the lanes of each that the probe is passed.
func (e *evaluation) operands(args []runs.Lane) (passed [][]runs.Lane) {
	for i, lanes := range e.split(args) {
		if e.passed[i] {
			passed = append(passed, lanes)
		}
	}
	return passed
}

func (e *evaluation) describe(args []runs.Lane) targets.Call {
	call := targets.Call{Name: e.name, Result: e.call.Type()}
	for i, lanes := range e.split(args) {
		a := targets.Argument{Type: e.call.CallArgs()[i].Type(), Immediate: !e.passed[i], Lanes: make([]uint64, len(lanes))}
		for j, l := range lanes {
			if l.State == runs.Defined {
				a.Lanes[j] = l.Bits.Uint64()
			}
		}
		call.Operands = append(call.Operands, a)
	}
	return call
}

// trial has zeros for poison and undef, except that lanes of the given state get the nth filling.
func (e *evaluation) trial(operands [][]runs.Lane, state runs.State, n int) *backends.Trial {
	in, rng := &runs.Input{}, rand.New(rand.NewPCG(uint64(n), 0))
	for i, lanes := range operands {
		// Even fillings look at the next operand, and odd ones at the one before.
		other := operands[(i+1)%len(operands)]
		if n%2 == 1 {
			other = operands[(i+len(operands)-1)%len(operands)]
		}
		for j, l := range lanes {
			width := l.Bits.Width()
			// What a comparison looks for is the other operand's lane, or its only one.
			var partner *runs.Lane
			if len(other) == len(lanes) || len(other) == 1 {
				partner = &other[j%len(other)]
			}
			switch {
			case l.State == runs.Defined:
			case l.State != state:
				l.Bits = num.Zero(width)
			case n == 1:
				l.Bits = num.Ones(width)
			case n <= 3 && partner != nil && partner.Bits.Width() == width && partner.State == runs.Defined:
				l.Bits = partner.Bits
			case n == 4:
				l.Bits = num.MinSigned(width)
			case n == 5:
				l.Bits = num.MinSigned(width).Not()
			default:
				l.Bits = num.FromInt(width, rng.Int64())
			}
			in.Args = append(in.Args, runs.Lane{Bits: l.Bits})
		}
	}
	return &backends.Trial{Input: in, Expected: &runs.Outcome{}}
}

// refinesByExecution judges a pair whose verdict hangs on intrinsics that have no model. That is never a proof.
// It has a budget of its own, which starts once they are compiled.
func (w *worker) refinesByExecution(ctx context.Context, source, target *ir.Function, opaque string) Result {
	calls := opaqueCalls(source, target)
	if calls == nil {
		return Result{Verdict: Unsupported, Reason: opaque}
	}
	p, err := w.checker.probe(ctx, calls)
	if err != nil {
		return Result{Verdict: Unsupported, Reason: whyNotExecuted(opaque, err)}
	}
	defer p.close()
	t := &trial{worker: w, source: source, target: target}
	for _, scale := range p.scales {
		if !meaning.AllowsScale(source, scale) {
			continue
		}
		in, err := t.instantiateWith(scale, p.evaluators(ctx, scale))
		if err != nil {
			return Result{Verdict: Unsupported, Reason: unsupportedReason(err)}
		}
		t.instances = append(t.instances, in)
	}
	if t.instances == nil {
		return Result{Verdict: Unsupported, Reason: whyNotExecuted(opaque, errors.New("its vscale_range is beyond the emulator"))}
	}
	budget, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	r, differs := t.sample(budget, w.Inputs)
	switch {
	case differs && r.Verdict == Wrong && !isConcrete(r.Counterexample):
		r.Verdict, r.Reason = Suspect, "execution cannot show where an intrinsic is poison or undef; "+p.caveat()
	case differs:
		r.Reason += " (" + p.caveat() + ")"
	case t.suspect != nil:
		r = t.suspect()
	case t.agreed == 0 && strings.HasPrefix(t.doubt, cannotExecute):
		r = Result{Verdict: Unsupported, Reason: t.doubt}
	default:
		r = t.unproved(p.caveat())
		r.Inputs, r.Informative = t.agreed, t.informative
	}
	return r
}

// isConcrete reports whether the target of a counterexample gives other bits, and not poison or undef.
func isConcrete(c *Counterexample) bool {
	d := c.Difference
	return d.Check != compare.CheckPoison && d.Check != compare.CheckUndefined &&
		!slices.ContainsFunc(d.Target.Result, func(l runs.Lane) bool { return l.State == runs.Undef })
}
