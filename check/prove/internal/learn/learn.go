// Package learn makes a rewrite rule out of one example.
//
// It gives the example's types and constants names, runs the result on many
// cases, and looks for a short precondition that admits the right ones and no
// wrong one. All that is guesswork. A rule is only returned once a Judge has
// proved its text, and each counterexample becomes one more case.
package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// How hard the search tries.
const (
	pointsToChoose = 480  // by which the target's constants are chosen
	pointsToLearn  = 2400 // by which a precondition is
	inputsToLearn  = 8000
	mostRounds     = 12 // of counterexamples, for one guess
	// kept is the share of its right cases that a guess must keep to give way to a more general one.
	kept = 0.9
	// wordiness is how much more often a constant of the target must be right, for each word that it is longer.
	wordiness = 0.3
)

// Judgement is what a prover says of a rule.
type Judgement struct {
	Proved, AllWidths bool
	// Types and Values are those of a counterexample, by their names in the rule.
	Types  map[string]string
	Values map[string][]runs.Lane
	// Undecided, unless 0, is the least width of an instance that was left open.
	Undecided int
}

// Judge tries to prove the text of a rule. If it is to be brief, it may leave
// out the wide instances of a rule that has no proof for all widths.
type Judge func(text string, brief bool) (Judgement, error)

// Rule is what was learnt.
type Rule struct {
	// Text has been proved by the Judge.
	Text, Precondition string
	// ExampleIsWrong is set if the example needs a precondition that it does not meet.
	ExampleIsWrong bool
	// Share is how many of the sampled cases in which the rewrite is right meet the precondition.
	Share float64
	// Notes say what was given up.
	Notes []string
}

type learner struct {
	name   string
	undef  bool
	judge  Judge
	random *rand.Rand
	*template
	worlds []*world
	wrong  bool // the example is
}

// retreats are the forms of rule to try, from the most general.
var retreats = []struct {
	noFlags, literally, fixedTypes bool
	note                           string
}{
	{},
	{noFlags: true, note: "no general rule was found that keeps the target's flags"},
	{literally: true, note: "no rule was found for other constants than these"},
	{fixedTypes: true, note: "no rule was found for other types than these"},
	{fixedTypes: true, literally: true, note: "no rule was found for other types or constants than these"},
}

// dropFlags reports whether the target had any.
func (t *template) dropFlags() (had bool) {
	for _, v := range t.target {
		had, v.flags = had || v.flags != 0, 0
	}
	return had
}

// From returns the most general rule that it finds for a pair. With undef, the rule must hold of undef inputs too.
func From(ctx context.Context, name string, source, target *ir.Function, undef bool, judge Judge) (Rule, error) {
	l := &learner{name: name, undef: undef, judge: judge, random: rand.New(rand.NewPCG(1, 1))}
	cut, err := l.examine(source, target)
	if err != nil {
		return Rule{}, err
	}
	for _, way := range retreats {
		l.template, _, _ = read(source, target, cut) // examine has read it before
		if way.fixedTypes {
			l.fixTypes()
		}
		if !way.fixedTypes && way.note != "" && l.classes == nil || way.noFlags && (l.wrong || !l.dropFlags()) {
			continue
		}
		var notes []string
		if way.note != "" {
			notes = append(notes, way.note)
		}
		if l.spelledOut {
			notes = append(notes, "rules have no structs, so the source spells out its with.overflow, and does not match the call")
		}
		if l.worlds = l.template.worlds(l.random); l.worlds == nil {
			return Rule{}, errors.New("the interpreter cannot run the pair")
		}
		for _, f := range slices.Backward(l.fits(ctx, way.literally)) {
			rule, err := l.finish(ctx, f)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return Rule{}, err
			} else if rule != nil {
				rule.Notes = append(notes, rule.Notes...)
				return *rule, nil
			}
		}
	}
	return Rule{}, errors.New("no precondition was found under which the rewrite can be proved")
}

// examine finds out whether the example is right. If so, it returns those of
// the instructions that both sides have that may as well be any value.
func (l *learner) examine(source, target *ir.Function) (cut []ir.Value, err error) {
	try := func(cut []ir.Value) (Judgement, []ir.Value, error) {
		t, shared, err := read(source, target, cut)
		if err != nil {
			return Judgement{}, nil, err
		}
		t.fixTypes()
		g := newGuess(t, &world{}, nil, true)
		for _, s := range t.slots {
			if g.forms[s.index] == nil {
				g.forms[s.index] = exactly(s.example, s.class)
			}
		}
		j, err := l.judge(g.rule(l.name, l.frozen(t, nil)), false)
		return j, shared, err
	}
	j, shared, err := try(nil)
	l.wrong = j.Values != nil
	for _, v := range shared {
		if !j.Proved {
			break
		}
		if without, _, err := try(append(slices.Clip(cut), v)); err == nil && without.Proved {
			cut = append(cut, v)
		}
	}
	return cut, err
}

// frozen returns the inputs that the rule must freeze. One that the precondition is about is never undef.
func (l *learner) frozen(t *template, c precondition) uint {
	if !l.undef {
		return 0
	}
	return t.readTwice() &^ c.inputs()
}

// fit is a guess with what is known of it.
type fit struct {
	*guess
	constants, inputs *table // inputs is made when it is first needed
	all               []*point
	condition         precondition
}

// fits returns ever more general ones, setting free one constant after another.
func (l *learner) fits(ctx context.Context, literally bool) []*fit {
	fits := []*fit{l.fit(newGuess(l.template, l.worlds[0], nil, literally))}
	var free []*slot
	for _, s := range l.slots {
		last := fits[len(fits)-1]
		if !s.inSource || literally || last.forms[s.index].typed || ctx.Err() != nil {
			continue
		}
		if f := l.fit(newGuess(l.template, l.worlds[0], append(slices.Clip(free), s), false)); f.improves(last, s) {
			fits, free = append(fits, f), append(free, s)
		}
	}
	return fits
}

// improves reports whether f loses little where the slot is as it was, and has cases beyond tiny widths where it is not.
func (f *fit) improves(old *fit, s *slot) bool {
	if f.condition == nil || old.condition == nil || len(f.condition) > len(old.condition) {
		return false
	}
	var same, sameAdmitted, others, gained float64
	for _, p := range f.constants.points {
		admitted := map[bool]float64{true: 1}[f.condition.admits(p, 0)]
		switch {
		case p.verdict != right:
		case f.forms[s.index].eval(p).Eq(old.forms[s.index].eval(p)):
			same, sameAdmitted = same+1, sameAdmitted+admitted
		case s.class.in(p.types).Bits > 3 || !s.class.varies():
			others, gained = others+1, gained+admitted
		}
	}
	return gained > 0 && gained >= kept*others && sameAdmitted >= kept*same*old.constants.share(old.condition) && gained >= sameAdmitted/4
}

func (l *learner) fit(g *guess) *fit {
	example := &point{world: l.worlds[0], constants: g.example}
	l.chooseConstants(g, example)
	f := &fit{guess: g, all: g.points(l.worlds, pointsToLearn/len(l.worlds), true, l.random)}
	if example, f.all[0].verdict = f.all[0], right; l.wrong {
		example, f.all[0].verdict = nil, wrong
	}
	f.constants = newTable(l.template, g.constantAtoms(), f.all)
	f.condition = f.constants.weaken(nil, example)
	return f
}

// chooseConstants gives the target the constants with which the rewrite is right most often.
func (l *learner) chooseConstants(g *guess, example *point) {
	points := g.points(l.worlds, pointsToChoose/len(l.worlds), false, l.random)
	var open []*slot
	candidates := map[*slot][]*term{}
	for _, s := range l.slots {
		if g.forms[s.index] == nil {
			open, candidates[s] = append(open, s), g.candidates(s, example, points)
			g.forms[s.index] = candidates[s][0]
		}
	}
	best, bestForms := -1.0, slices.Clone(g.forms)
	attempt := func() {
		score, cost := 0.0, 0
		for _, p := range points {
			if g.try(p) == right {
				score++
			}
		}
		for _, s := range open {
			cost += g.forms[s.index].cost
		}
		if score /= 1 + wordiness*float64(cost); score > best {
			best, bestForms = score, slices.Clone(g.forms)
		}
	}
	// Two constants may only be right together, so pairs of the simplest are tried first.
	const simplest = 4
	for i, s := range open {
		for _, other := range open[:i] {
			for _, g.forms[s.index] = range candidates[s][:min(simplest, len(candidates[s]))] {
				for _, g.forms[other.index] = range candidates[other][:min(simplest, len(candidates[other]))] {
					attempt()
				}
			}
			copy(g.forms, bestForms)
		}
	}
	for _, s := range open {
		for _, g.forms[s.index] = range candidates[s] {
			attempt()
		}
		copy(g.forms, bestForms)
	}
}

// finish returns a proved rule, or nil. Only a wrong example gets facts about
// its inputs. Where it has a precondition without them, they may only weaken
// that if one proof covers all widths.
func (l *learner) finish(ctx context.Context, f *fit) (*Rule, error) {
	if !l.wrong {
		return l.refine(ctx, f, f.constants, false, func() precondition { return f.constants.weaken(nil, f.all[0]) })
	}
	f.inputs = newTable(l.template, append(f.constantAtoms(), f.inputAtoms()...), f.withInputs(f.all, inputsToLearn, l.random))
	plain := func() precondition {
		// An alternative that holds only by the accidents of tiny widths is not worth its words.
		return slices.DeleteFunc(f.constants.weaken(nil, nil), func(c []*column) bool { return f.inputs.share(precondition{c}) < leastGain })
	}
	rule, err := l.refine(ctx, f, f.inputs, true, func() precondition { return f.inputs.weaken(plain(), nil) })
	if rule == nil && err == nil {
		rule, err = l.refine(ctx, f, f.inputs, false, plain)
	}
	if rule == nil && err == nil {
		rule, err = l.refine(ctx, f, f.inputs, false, func() precondition { return f.inputs.weaken(nil, nil) })
	}
	return rule, err
}

// refine proposes preconditions until one is proved, or else returns nil.
func (l *learner) refine(ctx context.Context, f *fit, cases *table, allWidths bool, propose func() precondition) (*Rule, error) {
	bound, widest := "", l.widest()
	var notes []string
	for round := 0; round < mostRounds && ctx.Err() == nil; round++ {
		c := propose()
		if len(c) == 0 {
			break
		}
		text := f.rule(l.name, l.frozen(l.template, c), c.String(), bound)
		switch j, err := l.judge(text, allWidths); {
		case err != nil:
			return nil, err
		case j.AllWidths || j.Proved && !allWidths:
			return &Rule{Text: text, Precondition: c.String(), ExampleIsWrong: l.wrong, Share: cases.share(c), Notes: notes}, nil
		case j.Values != nil && l.remember(f, j):
		case !allWidths && bound == "" && widest != nil && j.Undecided > widest.example.Bits:
			bound = fmt.Sprintf("%s <= %d", widest.name, max(widest.example.Bits, 1<<bits.Len(uint(j.Undecided/4))))
			notes = append(notes, fmt.Sprintf("%s is only there because a proof ran out of time at %d bits", bound, j.Undecided))
		default:
			return nil, nil
		}
	}
	return nil, nil
}

func (t *template) widest() (widest *class) {
	for _, c := range t.classes {
		if c.example.IsInt() {
			widest = c
		}
	}
	return widest
}

// remember adds a counterexample to the cases, and reports whether it could.
func (l *learner) remember(f *fit, j Judgement) bool {
	p := &point{world: &world{}, verdict: wrong}
	for _, c := range l.classes {
		if n, err := strconv.Atoi(j.Types[c.name]); err == nil {
			p.types = append(p.types, ir.Int(n))
		} else {
			p.types = append(p.types, floats[slices.IndexFunc(floats, func(t *ir.Type) bool { return t.String() == j.Types[c.name] })])
		}
	}
	for _, s := range f.symbols {
		p.constants = append(p.constants, j.Values[s.text][0].Bits)
	}
	same := func(q *point) bool {
		return slices.Equal(q.types, p.types) && slices.EqualFunc(q.constants, p.constants, num.Int.Eq)
	}
	if !l.wrong && same(f.all[0]) {
		return false
	}
	for _, q := range f.constants.points {
		if same(q) {
			q.verdict = wrong
		}
	}
	if f.constants.add(p); f.inputs == nil {
		return true
	}
	withInputs := *p
	for _, v := range l.inputs {
		for _, lane := range j.Values[v.name][:max(v.lanes, 1)] {
			if made := j.Values[v.name+".poison"]; made != nil && !made[0].Bits.IsZero() || lane.State != runs.Defined {
				lane = runs.Lane{State: runs.Poison, Bits: num.Zero(v.class.in(p.types).Bits)}
			}
			withInputs.inputs = append(withInputs.inputs, lane)
		}
	}
	f.inputs.add(&withInputs)
	return true
}
