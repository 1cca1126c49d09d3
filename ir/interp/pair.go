package interp

import (
	"cmp"
	"slices"
	"time"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
)

const (
	defaultBudget = 32
	// sourceFactor is how many more runs the source gets, since only a possible bug uses them up.
	sourceFactor = 16
	// hopelessRuns is how many runs a search gets once it is known that it cannot be complete.
	hopelessRuns = 8
)

// Pair compares a source program with a target. It belongs to one goroutine at a time.
type Pair struct {
	// Budget is the most choices of the target that one comparison tries. The source gets several times as many.
	Budget int
	// Insistent asks for Unmatched in the place of Inconclusive, where that is all that is wrong.
	Insistent bool
	// Wary asks for Suspect in the place of a result that is Steered.
	Wary bool
	// Deadline, unless zero, is when a comparison of long runs gives up trying more choices.
	Deadline time.Time

	matcher
	journal journal
	// unequal says why no agreement is a proof.
	unequal            string
	sources, targets   search
	mirror             []choice
	relied             Reliance
	sourceIsAtDefaults bool
}

// NewPair prepares a comparison. Its error is an *UnsupportedError, as when the signatures differ.
func NewPair(source, target *Program) (*Pair, error) {
	a, b := source.entry, target.entry
	if !ir.SameShape(a.source.Sig, b.source.Sig) {
		return nil, &UnsupportedError{What: "a target with another signature"}
	}
	if source.layout.BigEndian != target.layout.BigEndian || !sameLanes(a.result, b.result) ||
		!slices.EqualFunc(a.params, b.params, func(x, y value) bool { return sameLanes(x.shape, y.shape) }) {
		return nil, &UnsupportedError{What: "a target with another data layout or vscale"}
	}
	p := newPair(source, target)
	p.source.sharesAddresses, p.target.sharesAddresses = true, true
	p.shared, p.target.follows = a.source.Module() == b.source.Module(), true
	p.source.watchesReads = target.claims
	p.compareInterfaces(source, target)
	return p, nil
}

func newPair(source, target *Program) *Pair {
	p := &Pair{Budget: defaultBudget}
	places := placeSymbols(source, target)
	p.source, p.target = newMachine(source, places, &p.journal), newMachine(target, places, &p.journal)
	return p
}

// Steps returns the fuel that all comparisons so far have used.
func (p *Pair) Steps() int { return p.source.work + p.target.work }

func (p *Pair) isLate() bool {
	const long = 10_000
	return p.source.steps() > long && !p.Deadline.IsZero() && time.Now().After(p.Deadline)
}

// search walks the tree of a program's choices depth first, and skips those that do not matter.
type search struct {
	trail []uint32
	// blames[i] has the choices that mattered in the runs under the earlier values of choice i.
	blames []depSet
	// incomplete is set if the runs do not stand for all.
	incomplete bool
}

func (s *search) reset() { s.trail, s.blames, s.incomplete = s.trail[:0], s.blames[:0], false }

// advance moves on from a run whose upshot depends only on the given choices, and reports whether any run is left.
func (s *search) advance(m *machine, matter depSet) bool {
	s.incomplete = s.incomplete || matter&m.partial != 0
	for i := len(m.made) - 1; i >= 0 && matter != 0; i-- {
		if matter&dep(i) == 0 {
			continue
		}
		c := &m.made[i]
		s.incomplete = s.incomplete || c.options == 0
		if i < len(s.blames) {
			matter |= s.blames[i]
		}
		if c.index+1 == c.count {
			continue
		}
		s.trail = s.trail[:0]
		for j := range i {
			s.trail = append(s.trail, m.made[j].index)
		}
		s.trail = append(s.trail, c.index+1)
		s.blames = append(s.blames, make([]depSet, max(i+1-len(s.blames), 0))...)[:i+1]
		s.blames[i] = matter
		return true
	}
	return false
}

// Compare decides whether the target refines the source on one input. The
// target's first run makes the given choices.
func (p *Pair) Compare(in *Input, choices ...Choice) Result {
	r := p.compare(in, choices)
	if r.Difference != nil || r.Verdict == Inconclusive {
		return r
	}
	if cut := p.cutShort(in, r.Verdict); cut != nil {
		switch early := p.compare(cut, choices); {
		case early.Difference != nil:
			return early
		case early.Verdict != Agrees && early.Verdict != SourceUndefined || r.Verdict != SourceUndefined:
			r.Relied |= OnWorld
		default:
			r.Relied |= early.Relied
		}
	}
	return r
}

// cutShort returns the input with an event that unwinds or does not return, if
// that may show a difference which the runs just made do not; else nil.
func (p *Pair) cutShort(in *Input, v Verdict) *Input {
	at, ending, k := -1, DidNotReturn, 0
	source, target := p.source.contacts, p.target.contacts
	for i, j := 0, 0; i < len(source); i++ {
		if source[i].kind != EventCall {
			continue
		}
		may := source[i].may & (mayHang | mayUnwind)
		if v != SourceUndefined {
			for j < len(target) && target[j].kind != EventCall {
				j++
			}
			if j < len(target) {
				may &^= target[j].may
				j++
			}
		}
		if may != 0 && k < len(p.journal.replies) {
			if at, ending = k, DidNotReturn; may&mayHang == 0 {
				ending = Unwound
			}
		}
		k++
	}
	if at < 0 {
		return nil
	}
	cut := *in
	cut.World.Cut, cut.World.CutAt = ending, at
	return &cut
}

func (p *Pair) compare(in *Input, choices []Choice) Result {
	p.journal.reset()
	p.relied = 0
	p.runSource(in, policy{few: p.Budget * sourceFactor})
	p.sourceIsAtDefaults = true
	if r, over := p.sourceEnded(); over {
		return r
	}
	informative := p.source.informative()
	r := Result{Verdict: Agrees}
	if len(choices) > 0 {
		r = p.tryTarget(in, policy{pinned: choices})
	}
	if r.Verdict != Differs && r.Verdict != SourceUndefined {
		r = graver(r, p.searchTarget(in))
	}
	r.Informative, r.Relied = informative && r.Verdict != SourceUndefined, p.relied
	return r
}

// graver returns the earlier result if it has a difference that the later one does not outweigh.
func graver(earlier, later Result) Result {
	if earlier.Difference == nil || later.Verdict == Differs || later.Verdict == SourceUndefined {
		return later
	}
	return earlier
}

func (p *Pair) runSource(in *Input, pol policy) {
	p.source.run(in, pol, bare)
	p.relied |= p.source.relied
	p.sourceIsAtDefaults = false
}

// sourceEnded reports whether the source's run leaves nothing to compare, and the result if so.
func (p *Pair) sourceEnded() (Result, bool) {
	switch s := p.source; {
	case s.ending == Undefined && s.risk&uncounted == 0:
		return Result{Verdict: SourceUndefined, Reason: s.reason, Relied: p.relied}, true
	case s.ending == Undefined:
		return Result{Reason: unknownReason, Relied: p.relied}, true
	case s.ending > Undefined:
		return Result{Reason: s.reason + " in the source", Relied: p.relied}, true
	}
	return Result{}, false
}

// informative reports whether the run gave anything that a target could get wrong.
func (m *machine) informative() bool {
	found := m.ending != Returned || slices.ContainsFunc(m.result, func(c cell) bool { return !c.is(poison) }) ||
		slices.ContainsFunc(m.contacts, func(c contact) bool { return c.kind != PureCall })
	m.eachVisible(func(o *object) { found = found || o.written && !o.dead })
	return found
}

// searchTarget tries the target's choices until one differs or all that matter have been tried.
func (p *Pair) searchTarget(in *Input) Result {
	p.targets.reset()
	result := Result{Verdict: Agrees}
	for runs := 1; ; runs++ {
		pol := policy{trail: p.targets.trail, few: p.Budget}
		exhausted := runs > p.Budget || p.targets.incomplete && runs > hopelessRuns || runs > 1 && p.isLate()
		if exhausted {
			pol = policy{scatter: mix(in.World.Seed, uint64(runs)) | 1, few: p.Budget}
		}
		r := p.tryTarget(in, pol)
		switch {
		case r.Verdict == Differs || r.Verdict == SourceUndefined || r.Verdict == Inconclusive && runs == 1:
			return r
		case r.Difference != nil:
			result = graver(result, r)
		case r.Verdict != Agrees:
			result = graver(result, Result{Verdict: AgreesOnTried, Reason: r.Reason})
		}
		if exhausted || !p.targets.advance(p.target, p.relies|p.target.risk) {
			if (exhausted || p.targets.incomplete) && result.Difference == nil {
				reason := "the target has too many choices to try"
				if (p.relies|p.target.risk)&unknown != 0 {
					reason = unknownReason
				}
				result = Result{Verdict: AgreesOnTried, Reason: cmp.Or(result.Reason, reason)}
			}
			return result
		}
	}
}

// tryTarget makes one run of the target, and looks for a run of the source that it refines.
func (p *Pair) tryTarget(in *Input, pol policy) Result {
	t := p.target
	t.run(in, pol, bare)
	p.relied |= t.relied
	if t.ending > Undefined {
		p.relies = 0
		return Result{Reason: t.reason + " in the target"}
	}
	r := p.searchSource(in)
	if r.Verdict >= Differs {
		t.run(in, pol, tracing)
		r.Difference = p.explain(in)
	}
	return r
}

func (p *Pair) matches() bool {
	p.run()
	p.relied |= p.source.relied | p.target.relied
	return !p.failed
}

func (p *Pair) agreement() Result {
	s, t := p.source, p.target
	reason := cmp.Or(p.inexact, t.doubt.What, s.weakness(), t.weakness(), p.unequal)
	switch {
	case s.misfit || t.misfit:
		reason = cmp.Or(reason, misfitReason)
	case s.risk&unknown != 0:
		reason = cmp.Or(reason, unknownReason)
	case p.entangled:
		reason = cmp.Or(reason, entangledReason)
	}
	if reason != "" {
		return Result{Verdict: AgreesOnTried, Reason: reason}
	}
	return Result{Verdict: Agrees}
}

const (
	entangledReason = "NaN results were compared one by one"
	misfitReason    = "a call passes values otherwise than its callee takes them"
)

// guess tries the runs of the source that are likeliest to match.
func (p *Pair) guess(in *Input) bool {
	wish := p.wish
	p.mirror = append(p.mirror[:0], p.target.made...)
	for _, pol := range [...]policy{{mirror: p.mirror}, {wish: wish, wished: true}} {
		if len(pol.mirror) == 0 && !pol.wished {
			continue
		}
		if p.runSource(in, pol); p.source.ending < Undefined && p.matches() {
			return true
		}
	}
	return false
}

// searchSource looks for a run of the source that the target's run refines.
func (p *Pair) searchSource(in *Input) Result {
	s, limit := p.source, p.Budget*sourceFactor
	if s.ending < Undefined && (p.matches() || len(s.made) > 0 && p.blame|s.risk != 0 && p.guess(in)) {
		return p.agreement()
	}
	p.sources.reset()
	var caveat meaning.Caveat
	open, first, steered := false, site{}, false
	for runs := 0; ; runs++ {
		if runs > 0 || !p.sourceIsAtDefaults {
			p.runSource(in, policy{trail: p.sources.trail, few: limit})
			p.sourceIsAtDefaults = runs == 0
			if r, over := p.sourceEnded(); over {
				return r
			}
			if p.matches() {
				return p.agreement()
			}
		}
		if runs == 0 {
			first, steered = p.where, p.blame&unknown == 0
		}
		if p.where != first && p.blamesFloats() {
			// Passes copy float operations freely, so two results need not have made the same choice.
			caveat = caveat.Or(meaning.Caveat{What: "the source can give each float result of the target, but not all together", Causes: meaning.Values})
		}
		caveat, open = caveat.Or(p.excuse()), open || (p.blame|s.risk|p.target.risk)&unknown != 0
		more := p.sources.advance(s, p.blame|s.risk)
		hopeless := open || p.sources.incomplete
		switch {
		case more && runs < limit && (!hopeless || runs < hopelessRuns) && !p.isLate():
		case open && steered && p.Wary:
			caveat = caveat.Or(meaning.Caveat{What: "the path depends on an address or on an inexact operation", Causes: meaning.Everything})
			return Result{Verdict: Suspect, Reason: caveat.What, Caveat: caveat}
		case open:
			return Result{Reason: unknownReason, Steered: steered}
		case (more || hopeless) && p.Insistent && !caveat.IsSet():
			return Result{Verdict: Unmatched, Reason: tooManyChoices}
		case (more || hopeless) && !caveat.Opaque:
			return Result{Reason: tooManyChoices}
		case caveat.IsSet():
			return Result{Verdict: Suspect, Reason: caveat.What, Caveat: caveat}
		default:
			return Result{Verdict: Differs}
		}
	}
}

const tooManyChoices = "the source has too many choices to try"

func (p *Pair) blamesFloats() bool {
	for i := range p.source.made {
		if kind := p.source.made[i].kind; kind != anyBits && kind != whichOrder && p.blame&dep(i) != 0 {
			return true
		}
	}
	return false
}

// excuse returns the caveat, if any, that could have caused the difference between the latest runs.
func (p *Pair) excuse() meaning.Caveat {
	s, t := p.source, p.target
	caveat := p.unsure
	if (p.blame|s.risk|t.risk)&doubted != 0 {
		caveat = caveat.Or(s.guess).Or(t.guess)
	}
	if s.shadowed != t.shadowed && !p.observed {
		caveat = caveat.Or(meaning.Caveat{What: "the module defines a library function, whose usual meaning LLVM may have used", Causes: meaning.Everything})
	}
	if t.ending == Undefined {
		caveat = caveat.Or(s.unseen)
	}
	return caveat.Or(s.doubt).Or(t.contested)
}
