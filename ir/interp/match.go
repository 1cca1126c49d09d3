package interp

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/meaning"
)

// matcher decides whether the run that the target has just made refines the one that the source has.
type matcher struct {
	source, target *machine
	// observed is set if the target is a record of machine code, and shared if both are in one module.
	observed, shared bool
	// strict turns off the treatment of NaN results as sets.
	strict bool
	match
	here site
	// nans has the source's choices that were used as sets, and others those that were otherwise observed.
	nans, others depSet
	// murky may be the cause of the differences from here on.
	murky meaning.Caveat
	// adrift is set once the two runs may differ because of where their objects lie.
	adrift bool
	// failures counts the differences found.
	failures int
	// mismatch is a difference that holds on every input.
	mismatch string
	types    *meaning.Types
}

// match is what a matcher found.
type match struct {
	// relies has the target's choices that could change an agreement.
	relies depSet
	// inexact says why an agreement is no proof.
	inexact string
	// entangled is set if NaN results agree one by one, but perhaps not together.
	entangled bool

	failed bool
	// blame has the source's choices that could mend the failure.
	blame depSet
	check Check
	where site
	// what says how the two differ, where the values do not; unsure may have caused that.
	what   string
	unsure meaning.Caveat
	// wish is what the target has there.
	wish uint64
}

// site is a place where the two runs are compared.
type site struct {
	check Check
	// event is an index into the source's contacts, and targetEvent into the target's; they are -1 at the end of the run.
	event, targetEvent int
	// object is nil for a lane of the result or of an argument.
	object   *object
	at       int
	argument int
	// behind is set for a byte of what the argument points to.
	behind bool
}

func (x *matcher) run() {
	x.match, x.nans, x.others, x.murky, x.adrift = match{}, 0, x.source.risk, meaning.Caveat{}, false
	x.behaviour()
	if x.observed || x.certain() {
		return
	}
	x.here = site{check: CheckUndefined, event: -1, targetEvent: -1}
	for i := range x.target.breaches {
		if b := &x.target.breaches[i]; !b.excusedBy(x.source.program.entry.contract) {
			x.fail(0, "the target is undefined: "+b.what)
		}
	}
	if !x.failed {
		x.speculation()
	}
	if x.target.misfit && !x.source.misfit {
		x.doubt("only in the target " + misfitReason)
	}
	if x.here.check = CheckInterface; x.mismatch != "" {
		x.murky, x.adrift = meaning.Caveat{}, false
		x.fail(0, x.mismatch)
	}
}

// behaviour compares what the two runs did.
func (x *matcher) behaviour() {
	s, t := x.source, x.target
	// The world's replies suit the source's events, so a difference there comes first.
	x.events(t.ending == Undefined)
	x.here = site{check: CheckCalls, event: -1, targetEvent: -1}
	switch {
	case t.ending == Undefined:
		x.here.check = CheckUndefined
		x.fail(0, "the target is undefined: "+t.reason)
	case s.ending != t.ending:
		x.fail(0, "the source "+s.ending.String()+", and the target "+t.ending.String())
	}
	if x.certain() || s.ending != t.ending {
		return
	}
	if s.ending == DidNotReturn {
		x.here.check = CheckMemory
		s.eachVisible(func(a *object) { x.accesses(a, t.find(s.identify(a))) })
		return
	}
	if s.ending == Returned {
		x.here.check = CheckValue
		x.lanes(s.program.entry.result, s.result, t.result)
	} else if shape := cmp.Or(s.resumed, t.resumed); shape != nil && !x.observed {
		x.exceptions(shape)
	}
	x.finalMemory()
	if x.here.check = CheckCalls; !x.observed {
		x.orders()
	}
	x.entangled = x.entangled || x.nans&x.others != 0
}

func (x *matcher) exceptions(s *shape) {
	source, target := make([]cell, len(s.parts)), make([]cell, len(s.parts))
	x.source.exceptionValue(source, s)
	x.target.exceptionValue(target, s)
	failed := x.failed
	if x.lanes(s, source, target); x.failed && !failed {
		x.what = "the two throw different exceptions"
	}
}

func (x *matcher) certain() bool { return x.failed && x.blame == 0 }

// doubtfulness ranks differences by what may explain them: nothing, choices that can be tried, a caveat, or choices that cannot.
func doubtfulness(blame depSet) depSet { return max(blame>>30<<1, min(blame, 1)) }

// fail records a difference, unless there is one that is harder to explain away.
func (x *matcher) fail(blame depSet, what string) {
	x.failures++
	blame |= doubted&whether(x.murky.IsSet()) | unknown&whether(x.adrift)
	if !x.failed || doubtfulness(blame) < doubtfulness(x.blame) {
		x.failed, x.blame, x.check, x.where, x.what, x.unsure = true, blame, x.here.check, x.here, what, x.murky
	}
}

// cannotTell records a difference that a correct pass may make, and after which the runs are out of step.
func (x *matcher) cannotTell(why string) {
	x.murky = x.murky.Or(meaning.Caveat{What: why, Causes: meaning.Events})
	x.fail(0, why)
}

// doubt records a difference that a correct pass may make, and that leads to no other.
func (x *matcher) doubt(why string) {
	before := x.murky
	x.cannotTell(why)
	x.murky = before
}

func (x *matcher) weaken(why string) {
	if x.inexact == "" {
		x.inexact = why
	}
}

func (x *matcher) lanes(s *shape, source, target []cell) {
	for i := range s.lanes {
		l := &s.lanes[i]
		x.here.at = i
		if limbs(l.width) == 2 && source[l.cell].is(nanSet) && x.splitNaN(l.of(source), l.of(target)) {
			continue
		}
		for j := range limbs(l.width) {
			x.cell(source[l.cell+j], target[l.cell+j], limbWidth(l.width, j), 0)
		}
	}
}

// cell compares two cells, apart from the bits in free.
func (x *matcher) cell(s, t cell, width int, free uint64) {
	if s.plain() && s == t {
		return
	}
	if s.is(undef) {
		free |= s.loose
	}
	switch {
	case s.is(poison):
		x.used(s.poisonDepends())
		x.skip(&t)
	case t.is(poison):
		if x.here.check == CheckValue {
			x.here.check = CheckPoison
			defer func() { x.here.check = CheckValue }()
		}
		x.fail(s.poisonDepends()|t.poisonDepends()&uncounted, "")
	case free == scalar.Mask(width):
		x.relies |= t.poisonDepends()
		x.skip(&t)
	case s.is(pointer) && t.is(pointer):
		x.pointers(s, t, width)
	case s.is(pointer) && !x.observed && t.plain() && t.bits == 0 && x.source.object(s.ref).dead:
		x.doubt("the source has a pointer to an object that no longer exists")
	case !x.nan(&s, &t):
		x.numbers(s, t, width, free)
	}
}

// used notes that an agreement rests on some of the source's choices.
func (x *matcher) used(deps depSet) {
	if x.others |= deps; deps&unknown != 0 {
		x.weaken(unknownReason)
	}
}

const unknownReason = "a value depends on an address or on an inexact operation"

// skip notes a value of the target that is not compared.
func (x *matcher) skip(t *cell) {
	if t.is(pointer) && x.target.object(t.ref).private() {
		x.murky = x.murky.Or(meaning.Caveat{What: "the target lets an object escape where the source has poison or undef", Causes: meaning.Events})
	}
}

func (x *matcher) numbers(s, t cell, width int, free uint64) {
	if x.observed && s.is(pointer) && !x.source.object(s.ref).placed {
		free |= ^(x.source.object(s.ref).align - 1)
		x.weaken("an address was not compared")
	}
	s, t = x.source.asNumber(s), x.target.asNumber(t)
	care := scalar.Mask(width) &^ free
	differ := (s.bits ^ t.bits) & care
	switch {
	case t.is(undef) && t.loose&care != 0:
		// A source that varies in those bits may give every value too, which no single run shows.
		varying := s.deps & whether(s.is(unstable) && t.loose&care&^s.loose == 0)
		x.source.partial |= varying
		x.fail(s.poisonDepends()|varying, "")
	case differ != 0:
		blame := s.poisonDepends() | s.deps&whether(differ&^s.loose == 0)
		if t.deps&uncounted != 0 && differ&^t.loose&^s.loose == 0 {
			blame |= t.deps & uncounted
		}
		x.fail(blame, "")
		if x.where == x.here {
			x.wish = t.bits
		}
	default:
		x.used(s.depends())
		x.relies |= t.poisonDepends()
		if t.loose&care != 0 {
			// Two uses of an unstable value may disagree, which no single run shows.
			x.relies |= t.deps | unknown&whether(t.is(unstable) && !s.is(unstable))
		}
	}
}

func (x *matcher) pointers(s, t cell, width int) {
	a, b := x.source.object(s.ref), x.target.object(t.ref)
	same := x.source.identify(a) == x.target.identify(b)
	if a.kind == symbolObject && (a.private() || a.symbol.function != nil && a.symbol.IsDeclaration()) && !x.shared && !x.observed {
		x.weaken("the definition of @" + a.symbol.name + " is not compared")
	}
	switch {
	case same && (!a.private() || x.alike(a, b)) || a.interchangeable() && b.constant && b.symbol.variable != nil && x.alike(a, b):
		s.bits, t.bits = s.bits-a.base, t.bits-b.base
		s.marks, t.marks = s.marks&^whole, t.marks&^whole
		// The subtraction carries a loose bit upwards.
		s.loose, t.loose = s.loose|-s.loose, t.loose|-t.loose
		x.numbers(s, t, width, 0)
	case s.is(wild) || t.is(wild):
		x.numbers(s, t, width, 0)
	case same && a.local() && !a.dead:
		x.fail(s.depends()|t.depends()&uncounted, "the object is smaller in the target")
	case a.interchangeable() && b.constant && a.size == b.size && s.bits-a.base == t.bits-b.base && x.readsAs(a) && x.readsAs(b):
		x.fail(s.depends()|t.depends()&uncounted, "the two constants have different contents")
	case a.private() && (b.private() || a.dead || a.mergeable() && b.constant) && !x.numbered(a, b):
		x.cannotTell("a pointer to an object that a pass may replace is not the same on both sides")
	default:
		x.fail(s.depends()|t.depends()&uncounted, "")
	}
}

// numbered reports whether two objects are known to be different ones: locals that both runs have shown to
// the outside, or internal symbols that both modules have.
func (x *matcher) numbered(a, b *object) bool {
	if a.local() && b.local() {
		return !a.dead && a.size > 0 && a.index >= 0 && b.index >= 0 && max(a.index, b.index) < min(len(x.source.seen), len(x.target.seen))
	}
	return x.shared && a.kind == symbolObject && b.kind == symbolObject && a.symbol.Info().Unnamed == ""
}

// readsAs reports whether a constant has an initializer that is small enough to look at, and has no address in it.
func (x *matcher) readsAs(o *object) bool {
	return o.symbol.variable != nil && !o.symbol.IsDeclaration() && o.size <= uint64(x.source.program.options.Memory) && o.symbol.initializer().links == nil
}

// alike reports whether two objects with one identity can stand for each other.
func (x *matcher) alike(a, b *object) bool {
	if a.local() {
		return a.size <= b.size
	}
	if a.size != b.size || a.constant && !b.constant {
		return false
	}
	if a.symbol == b.symbol || a.symbol.variable == nil || b.symbol.variable == nil || a.symbol.IsDeclaration() || b.symbol.IsDeclaration() {
		return a.symbol.name == b.symbol.name
	}
	return a.size <= uint64(x.source.program.options.Memory) && slices.Equal(a.symbol.initializer().bytes, b.symbol.initializer().bytes) &&
		(a.symbol.name == b.symbol.name || slices.Equal(a.symbol.initializer().links, b.symbol.initializer().links))
}

// bytes compares two stretches of memory.
func (x *matcher) bytes(source, target []mbyte) {
	for i := 0; i < len(source) && !x.certain(); i++ {
		s, t := source[i], target[i]
		if s.plain() && t.plain() && s.bits == t.bits || t.marks&unseen != 0 {
			continue
		}
		x.here.at = i
		if p, ok := x.source.wholeAt(source, i); ok {
			if size := x.splitNaNAt(source, target, i, p); size > 0 {
				i += size - 1
				continue
			}
			x.cell(x.source.decodeCell(source, p), x.target.decodeCell(target, p), int(p.width), 0)
			i += s.pieces() - 1
			continue
		}
		if s.poison == 0xff || s.undef == 0xff {
			x.skip(&cell{marks: t.marks, ref: t.ref})
		}
		if s.poison != 0 {
			x.used(s.deps & whether(s.marks&shaky != 0))
		}
		if s.poison != 0xff {
			x.cell(x.source.byteCell(s, 0xff, 0xff), x.target.byteCell(t, s.poison, s.poison|s.undef), 8, uint64(s.poison|s.undef))
		}
	}
}

// byteCell returns a byte as a cell, without the poison and undef of the given bits.
func (m *machine) byteCell(b mbyte, poisonAllowed, undefAllowed uint8) cell {
	if b.marks&pointer != 0 {
		b = m.fragment(b)
	}
	c := cell{bits: uint64(b.bits), loose: uint64(b.loose), deps: b.deps, marks: b.marks & (shaky | unstable)}
	switch {
	case b.poison&^poisonAllowed != 0:
		return poisonUnless(c.poisonDepends())
	case b.undef&^undefAllowed != 0:
		c.loose, c.marks = uint64(b.undef), c.marks|undef
	}
	return c
}
