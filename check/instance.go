package check

import (
	"errors"
	"time"

	"github.com/irrefute/irrefute/check/internal/inputs"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// instance is a pair of functions compiled at one vscale.
type instance struct {
	vscale         int // 0 if the meaning does not depend on it
	source, target *interp.Program
	pair           *compare.Pair
	inputs         *inputs.Chooser
	// search is nil until it is needed.
	search *inputs.Search
	// patience is how many inputs are spent on bettering a counterexample.
	patience int
}

func (w *worker) newTrial(source, target *ir.Function) (*trial, error) {
	return (&trial{worker: w, source: source, target: target}).prepared()
}

// Runs that all meet a limit are tried again with this much fuel for each second of the timeout, and with more memory and depth.
const fuelPerSecond, ampleMemory, ampleDepth = 1_000_000, 16 << 20, 10_000

// refuelled returns a new trial of the same pair, in which a run may be far longer.
func (t *trial) refuelled() (*trial, error) {
	limits := interp.Options{Fuel: int(min(t.Timeout, time.Minute).Seconds() * fuelPerSecond), Memory: ampleMemory, Depth: ampleDepth}
	return (&trial{worker: t.worker, source: t.source, target: t.target, limits: limits}).prepared()
}

func (t *trial) prepared() (*trial, error) {
	start, source := time.Now(), t.source
	t.allScales = true
	first, err := t.instantiate(0)
	if t.setup = time.Since(start); err != nil {
		return nil, err
	}
	if !first.source.Needs().Scalable && !first.target.Needs().Scalable {
		t.instances = []*instance{first}
		return t, nil
	}
	var scales []int
	scales, t.allScales = meaning.Scales(source)
	for _, scale := range scales {
		in, err := t.instantiate(scale)
		if err != nil {
			return nil, err
		}
		t.instances = append(t.instances, in)
	}
	if t.instances == nil {
		return nil, errors.New("an empty vscale_range")
	}
	return t, nil
}

func (t *trial) instantiate(vscale int) (*instance, error) { return t.instantiateWith(vscale, nil) }

// instantiateWith may be given the meaning of intrinsics. Execution shows too little of what they make of poison for that to be an input.
func (t *trial) instantiateWith(vscale int, evaluate func(*ir.Instr) interp.Evaluator) (*instance, error) {
	in := &instance{vscale: vscale, patience: 1000}
	if t.Quick {
		in.patience = 16
	}
	options := t.limits
	options.Release, options.VScale, options.Evaluate = t.release, vscale, evaluate
	var err error
	if in.source, err = interp.Compile(t.source, options); err != nil {
		return nil, err
	}
	options.Cover = !t.Quick
	if in.target, err = interp.Compile(t.target, options); err != nil {
		return nil, err
	}
	if in.pair, err = compare.NewPair(in.source, in.target); err != nil {
		return nil, err
	}
	// LLVM knowingly spreads a poison byte when it turns a memcpy into a load and a
	// store. A campaign would meet that all the time, so a quick check has no such bytes.
	kinds := inputs.Options{Seed: t.Seed, Poison: true, PoisonMemory: !t.Quick && !t.cleanMemory, Undef: t.Undef, Null: true, Active: true, Hint: t.Hint}
	if evaluate != nil {
		kinds.Poison, kinds.PoisonMemory, kinds.Undef = false, false, false
	}
	in.inputs = inputs.New(kinds, in.source.Needs(), in.target.Needs())
	return in, nil
}

func unsupportedReason(err error) string {
	if unsupported, ok := errors.AsType[*interp.UnsupportedError](err); ok {
		return unsupported.What
	}
	return err.Error()
}
