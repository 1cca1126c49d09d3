package compare

import (
	"cmp"
	"slices"
	"time"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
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
	// MostSteps, unless zero, is the count of Steps past which it gives that up too, and a sweep stops.
	MostSteps int

	matcher
	journal interp.Journal
	// unequal says why no agreement is a proof.
	unequal            string
	sources, targets   search
	mirror             []interp.Choice
	relied             runs.Reliance
	sourceIsAtDefaults bool
	stepsBefore        int // this comparison
}

// NewPair prepares a comparison. Its error is an *UnsupportedError, as when the signatures differ.
func NewPair(source, target *interp.Program) (*Pair, error) {
	a, b := source.Entry, target.Entry
	if !ir.SameShape(a.Source.Sig, b.Source.Sig) {
		return nil, &interp.UnsupportedError{What: "a target with another signature"}
	}
	if source.Layout.BigEndian != target.Layout.BigEndian || !mem.SameLanes(a.Result, b.Result) ||
		!slices.EqualFunc(a.Params, b.Params, func(x, y interp.Value) bool { return mem.SameLanes(x.Shape, y.Shape) }) {
		return nil, &interp.UnsupportedError{What: "a target with another data layout or vscale"}
	}
	p := newPair(source, target)
	p.source.SharesAddresses, p.target.SharesAddresses = true, true
	p.shared, p.target.Follows = a.Source.Module() == b.Source.Module(), true
	p.source.WatchesReads = target.Claims
	p.compareInterfaces(source, target)
	return p, nil
}

func newPair(source, target *interp.Program) *Pair {
	p := &Pair{Budget: defaultBudget}
	places := interp.PlaceSymbols(source, target)
	p.source, p.target = interp.NewMachine(source, places, &p.journal), interp.NewMachine(target, places, &p.journal)
	return p
}

// Steps returns the fuel that all comparisons so far have used.
func (p *Pair) Steps() int { return p.source.Work + p.target.Work }

func (p *Pair) isLate() bool {
	const long = 10_000
	return p.isSpent() || p.Steps()-p.stepsBefore > long && !p.Deadline.IsZero() && time.Now().After(p.Deadline)
}

func (p *Pair) isSpent() bool { return p.MostSteps > 0 && p.Steps() > p.MostSteps }

// search walks the tree of a program's choices depth first, and skips those that do not matter.
type search struct {
	trail []uint32
	// blames[i] has the choices that mattered in the runs under the earlier values of choice i.
	blames []mem.Choices
	// incomplete is set if the runs do not stand for all.
	incomplete bool
}

func (s *search) reset() { s.trail, s.blames, s.incomplete = s.trail[:0], s.blames[:0], false }

// advance moves on from a run whose upshot depends only on the given choices, and reports whether any run is left.
func (s *search) advance(m *interp.Machine, matter mem.Choices) bool {
	s.incomplete = s.incomplete || matter&m.Partial != 0
	for i := len(m.Made) - 1; i >= 0 && matter != 0; i-- {
		if matter&mem.Choice(i) == 0 {
			continue
		}
		c := &m.Made[i]
		s.incomplete = s.incomplete || c.Options == 0
		if i < len(s.blames) {
			matter |= s.blames[i]
		}
		if c.Index+1 == c.Count {
			continue
		}
		s.trail = s.trail[:0]
		for j := range i {
			s.trail = append(s.trail, m.Made[j].Index)
		}
		s.trail = append(s.trail, c.Index+1)
		s.blames = append(s.blames, make([]mem.Choices, max(i+1-len(s.blames), 0))...)[:i+1]
		s.blames[i] = matter
		return true
	}
	return false
}

// Compare decides whether the target refines the source on one input. The
// target's first run makes the given choices.
func (p *Pair) Compare(in *runs.Input, choices ...runs.Choice) Result {
	r := p.compare(in, choices)
	if r.Difference != nil || r.Verdict == Inconclusive {
		return r
	}
	if cut := p.cutShort(in, r.Verdict); cut != nil {
		switch early := p.compare(cut, choices); {
		case early.Difference != nil:
			return early
		case early.Verdict != Agrees && early.Verdict != SourceUndefined || r.Verdict != SourceUndefined:
			r.Relied |= runs.OnWorld
		default:
			r.Relied |= early.Relied
		}
	}
	return r
}

// cutShort returns the input with an event that unwinds or does not return, if
// that may show a difference which the runs just made do not; else nil.
func (p *Pair) cutShort(in *runs.Input, v Verdict) *runs.Input {
	at, ending, k := -1, runs.DidNotReturn, 0
	source, target := p.source.Contacts, p.target.Contacts
	for i, j := 0, 0; i < len(source); i++ {
		if source[i].Kind != runs.EventCall {
			continue
		}
		may := source[i].May & (interp.MayHang | interp.MayUnwind)
		if v != SourceUndefined {
			for j < len(target) && target[j].Kind != runs.EventCall {
				j++
			}
			if j < len(target) {
				may &^= target[j].May
				j++
			}
		}
		if may != 0 && k < len(p.journal.Replies) {
			if at, ending = k, runs.DidNotReturn; may&interp.MayHang == 0 {
				ending = runs.Unwound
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

func (p *Pair) compare(in *runs.Input, choices []runs.Choice) Result {
	p.journal.Reset()
	p.relied, p.stepsBefore = 0, p.Steps()
	p.runSource(in, interp.Policy{Few: p.Budget * sourceFactor})
	p.sourceIsAtDefaults = true
	if r, over := p.sourceEnded(); over {
		return r
	}
	informative := informative(p.source)
	r := Result{Verdict: Agrees}
	if len(choices) > 0 {
		r = p.tryTarget(in, interp.Policy{Pinned: choices})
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

func (p *Pair) runSource(in *runs.Input, pol interp.Policy) {
	p.source.Run(in, pol, interp.Bare)
	p.relied |= p.source.Relied
	p.sourceIsAtDefaults = false
}

// sourceEnded reports whether the source's run leaves nothing to compare, and the result if so.
func (p *Pair) sourceEnded() (Result, bool) {
	switch s := p.source; {
	case s.Ending == runs.Undefined && s.Risk&mem.Uncounted == 0:
		return Result{Verdict: SourceUndefined, Reason: s.Reason, Relied: p.relied}, true
	case s.Ending == runs.Undefined:
		return Result{Reason: interp.UnknownReason, Relied: p.relied}, true
	case s.Ending > runs.Undefined:
		return Result{Reason: s.Reason + " in the source", Relied: p.relied}, true
	}
	return Result{}, false
}

// informative reports whether the run gave anything that a target could get wrong.
func informative(m *interp.Machine) bool {
	found := m.Ending != runs.Returned || slices.ContainsFunc(m.Result, func(c mem.Cell) bool { return !c.Is(mem.Poison) }) ||
		slices.ContainsFunc(m.Contacts, func(c interp.Contact) bool { return c.Kind != runs.PureCall })
	m.EachVisible(func(o *interp.Object) { found = found || o.Written && !o.Dead })
	return found
}

// searchTarget tries the target's choices until one differs or all that matter have been tried.
func (p *Pair) searchTarget(in *runs.Input) Result {
	p.targets.reset()
	result := Result{Verdict: Agrees}
	for runs := 1; ; runs++ {
		pol := interp.Policy{Trail: p.targets.trail, Few: p.Budget}
		exhausted := runs > p.Budget || p.targets.incomplete && runs > hopelessRuns || runs > 1 && p.isLate()
		if exhausted {
			pol = interp.Policy{Scatter: mem.Mix(in.World.Seed, uint64(runs)) | 1, Few: p.Budget}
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
		if exhausted || !p.targets.advance(p.target, p.relies|p.target.Risk) {
			if (exhausted || p.targets.incomplete) && result.Difference == nil {
				reason := "the target has too many choices to try"
				if (p.relies|p.target.Risk)&mem.Unknown != 0 {
					reason = interp.UnknownReason
				}
				result = Result{Verdict: AgreesOnTried, Reason: cmp.Or(result.Reason, reason)}
			}
			return result
		}
	}
}

// tryTarget makes one run of the target, and looks for a run of the source that it refines.
func (p *Pair) tryTarget(in *runs.Input, pol interp.Policy) Result {
	t := p.target
	t.Run(in, pol, interp.Bare)
	p.relied |= t.Relied
	if t.Ending > runs.Undefined {
		p.relies = 0
		return Result{Reason: t.Reason + " in the target"}
	}
	r := p.searchSource(in)
	if r.Verdict >= Differs {
		t.Run(in, pol, interp.Tracing)
		r.Difference = p.explain(in)
	}
	return r
}

func (p *Pair) matches() bool {
	p.run()
	p.relied |= p.source.Relied | p.target.Relied
	return !p.failed
}

func (p *Pair) agreement() Result {
	s, t := p.source, p.target
	reason := cmp.Or(p.inexact, t.Doubt.What, s.Weakness(), t.Weakness(), p.unequal)
	switch {
	case s.Misfit || t.Misfit:
		reason = cmp.Or(reason, misfitReason)
	case s.Risk&mem.Unknown != 0:
		reason = cmp.Or(reason, interp.UnknownReason)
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
func (p *Pair) guess(in *runs.Input) bool {
	wish := p.wish
	p.mirror = append(p.mirror[:0], p.target.Made...)
	for _, pol := range [...]interp.Policy{{Mirror: p.mirror}, {Wish: wish, Wished: true}} {
		if len(pol.Mirror) == 0 && !pol.Wished {
			continue
		}
		if p.runSource(in, pol); p.source.Ending < runs.Undefined && p.matches() {
			return true
		}
	}
	return false
}

// searchSource looks for a run of the source that the target's run refines.
func (p *Pair) searchSource(in *runs.Input) Result {
	s, limit := p.source, p.Budget*sourceFactor
	if s.Ending < runs.Undefined && (p.matches() || len(s.Made) > 0 && p.blame|s.Risk != 0 && p.guess(in)) {
		return p.agreement()
	}
	p.sources.reset()
	var caveat meaning.Caveat
	open, first, steered := false, site{}, false
	for runs := 0; ; runs++ {
		if runs > 0 || !p.sourceIsAtDefaults {
			p.runSource(in, interp.Policy{Trail: p.sources.trail, Few: limit})
			p.sourceIsAtDefaults = runs == 0
			if r, over := p.sourceEnded(); over {
				return r
			}
			if p.matches() {
				return p.agreement()
			}
		}
		if runs == 0 {
			first, steered = p.where, p.blame&mem.Unknown == 0
		}
		if p.where != first && p.blamesFloats() {
			// Passes copy float operations freely, so two results need not have made the same choice.
			caveat = caveat.Or(meaning.Caveat{What: "the source can give each float result of the target, but not all together", Causes: meaning.Values})
		}
		caveat, open = caveat.Or(p.excuse()), open || (p.blame|s.Risk|p.target.Risk)&mem.Unknown != 0
		more := p.sources.advance(s, p.blame|s.Risk)
		hopeless := open || p.sources.incomplete
		switch {
		case more && runs < limit && (!hopeless || runs < hopelessRuns) && !p.isLate():
		case open && steered && p.Wary:
			caveat = caveat.Or(meaning.Caveat{What: "the path depends on an address or on an inexact operation", Causes: meaning.Everything})
			return Result{Verdict: Suspect, Reason: caveat.What, Caveat: caveat}
		case open:
			return Result{Reason: interp.UnknownReason, Steered: steered}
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
	for i := range p.source.Made {
		if kind := p.source.Made[i].Kind; kind != interp.AnyBits && kind != interp.WhichOrder && kind != interp.WhichLength && p.blame&mem.Choice(i) != 0 {
			return true
		}
	}
	return false
}

// excuse returns the caveat, if any, that could have caused the difference between the latest runs.
func (p *Pair) excuse() meaning.Caveat {
	s, t := p.source, p.target
	caveat := p.unsure
	if (p.blame|s.Risk|t.Risk)&mem.Doubted != 0 {
		caveat = caveat.Or(s.Guess).Or(t.Guess)
	}
	if s.Shadowed != t.Shadowed && !p.observed {
		caveat = caveat.Or(meaning.Caveat{What: "the module defines a library function, whose usual meaning LLVM may have used", Causes: meaning.Everything})
	}
	if t.Ending == runs.Undefined {
		caveat = caveat.Or(s.Unseen)
	}
	return caveat.Or(s.Doubt).Or(t.Contested)
}
