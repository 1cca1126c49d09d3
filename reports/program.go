package reports

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/reports/internal/reduce"
)

// A fault that shows in a run of a whole program is dear to try again, and a maintainer wants
// one function. So triage looks for the function first, and reduces the program only until it finds that.

// ErrUnconfirmed is the error for a difference between two native builds that no pass can be blamed for.
var ErrUnconfirmed = errors.New("no pass is blamed")

// wholeRounds is how often a whole program is reduced for the length of one timeout.
const wholeRounds = 3

func (o *oracle) isWhole() bool {
	return !o.experiment.Native.IsZero() || o.last.Counterexample != nil && o.last.Counterexample.Whole
}

// shrinkProgram makes the case one function, or else as small a program as there is time for.
func (s *session) shrinkProgram(ctx context.Context) error {
	timeout := cmp.Or(s.Options.Timeout, check.DefaultTimeout)
	for round := 0; ; round++ {
		outcome, err := s.narrow(ctx, s.best.Module, s.changed, timeout)
		switch {
		case err != nil || outcome == narrowed:
			return err
		case s.experiment.Native.Because != "":
			// Nothing would keep a reduction from making the program undefined.
			return s.narrowOriginal(ctx, outcome, timeout)
		case round == wholeRounds:
			return nil
		}
		// Many a step makes the program loop for ever.
		s.options.Timeout = min(timeout, time.Duration(3*s.last.Seconds*float64(time.Second))+timeout/50)
		limited, cancel := context.WithTimeout(ctx, timeout)
		err = s.reduce(limited)
		late := limited.Err() != nil
		if cancel(); !late {
			return err
		} else if ctx.Err() != nil || !s.isWhole() {
			return ctx.Err()
		}
		s.changed = nil
	}
}

// narrowOriginal looks for an earlier pass that made a wrong promise, of which the one that changed the output only made use.
func (s *session) narrowOriginal(ctx context.Context, step narrowing, timeout time.Duration) error {
	if s.experiment.Passes == "" {
		return nil
	}
	isolated := s.experiment
	s.experiment = s.first
	if outcome, err := s.narrow(ctx, s.original, s.changed, timeout); err != nil || outcome == narrowed {
		s.record.Pass = ""
		return err
	}
	if s.experiment = isolated; step == allProved {
		return fmt.Errorf("the program behaves otherwise after %s, but that step is proved right, so the program may have undefined behaviour: %w", s.record.Pass, ErrUnconfirmed)
	}
	return nil
}

type narrowing uint8

const (
	notNarrowed narrowing = iota
	// narrowed says that one function shows a fault, and allProved that each is proved to have none.
	narrowed
	allProved
)

// narrow checks the named functions of m, or with no names all of them, each as if anything could call it.
// The first that shows a fault within the budget becomes the case.
func (s *session) narrow(ctx context.Context, m *ir.Module, names []string, budget time.Duration) (narrowing, error) {
	o := &oracle{subject: s.subject, experiment: s.experiment, options: s.Options, last: s.last, lenient: true}
	o.experiment.Native, o.last.Counterexample = check.Native{}, nil
	functions := slices.DeleteFunc(slices.Clone(m.Functions), func(f *ir.Function) bool {
		return f.IsDeclaration() || f.Name == "" || names != nil && !slices.Contains(names, f.Name)
	})
	slices.SortStableFunc(functions, func(a, b *ir.Function) int { return a.Size() - b.Size() })
	o.options.Undef, o.options.Timeout = false, max(budget/time.Duration(2*len(functions)+1), budget/20)
	until, proved := time.Now().Add(budget), 0
	for _, f := range functions {
		if time.Now().After(until) {
			break
		}
		c := exposed(f)
		results, err := o.run(ctx, c.Module, c.Function, o.experiment)
		if err != nil || len(results) != 1 {
			continue
		}
		// A difference that needs poison in memory is another, and a lesser, fault than the program's.
		if r := results[0]; o.same(r) && (r.Counterexample == nil || !r.Counterexample.StartsWithPoison()) {
			s.log("the fault shows in @" + f.Name + " alone")
			s.experiment, s.last = o.experiment, r
			return narrowed, s.adopt(ctx, c)
		} else if r.Verdict == check.Proved {
			proved++
		}
	}
	if proved > 0 && proved == len(functions) {
		return allProved, ctx.Err()
	}
	return notNarrowed, ctx.Err()
}

// exposed returns a function as a case of its own. It is no longer the main function of a program.
func exposed(f *ir.Function) reduce.Case {
	m := f.Module().Extract(f)
	root := m.Function(f.Name)
	if root.Linkage, root.Visibility, root.Comdat = ir.External, "", nil; root.Name == "main" {
		m.Rename(root, "main.alone")
	}
	return reduce.Case{Module: m, Function: root.Name}
}

// numbering matches the numbers that a printer gives to metadata and to groups of attributes.
var numbering = regexp.MustCompile(`[!#]\d+`)

// changedBetween names the functions of before that after has in another form.
func changedBetween(before, after *ir.Module) (names []string) {
	text := func(f *ir.Function) []byte {
		var b []byte
		scope := asm.Names(f)
		for in := range f.Instrs() {
			b = append(b, numbering.ReplaceAllString(scope.Instr(in), "")...)
		}
		return fmt.Append(b, meaning.Interface(f), len(f.Attrs), len(f.RetAttrs))
	}
	for _, f := range before.Functions {
		if other := after.Function(f.Name); other != nil && !f.IsDeclaration() && !bytes.Equal(text(f), text(other)) {
			names = append(names, f.Name)
		}
	}
	return names
}
