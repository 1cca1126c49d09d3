package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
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
	// murky says why differences from here on show nothing.
	murky string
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
	// what says how the two differ, where the values do not; unsure says why the failure shows nothing.
	what, unsure string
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
}

func (x *matcher) run() {
	x.match, x.nans, x.others, x.murky = match{}, 0, x.source.risk, ""
	x.here = site{check: CheckUndefined, event: -1, targetEvent: -1}
	s, t := x.source, x.target
	if t.ending == Undefined {
		// The world's replies suit the source's events, so a difference there comes first.
		if x.events(true); !x.failed {
			x.here = site{check: CheckUndefined, event: -1, targetEvent: -1}
			x.fail(0, "the target is undefined: "+t.reason)
		}
		return
	}
	x.events(false)
	x.here = site{check: CheckCalls, event: -1, targetEvent: -1}
	if s.ending != t.ending {
		x.fail(0, "the source "+s.ending.String()+", and the target "+t.ending.String())
	}
	if x.certain() || s.ending != t.ending || s.ending == DidNotReturn {
		return
	}
	if s.ending == Returned {
		x.here.check = CheckValue
		x.lanes(s.program.entry.result, s.result, t.result)
	}
	x.finalMemory()
	x.entangled = x.entangled || x.nans&x.others != 0
}

func (x *matcher) certain() bool { return x.failed && x.blame == 0 }

// fail records a difference, unless there is one that is harder to explain away.
func (x *matcher) fail(blame depSet, what string) {
	if x.murky != "" {
		blame |= unknown
	}
	if x.failed && (x.blame == 0 || blame != 0 && (blame&unknown != 0 || x.blame&unknown == 0)) {
		return
	}
	x.failed, x.blame, x.check, x.where, x.what, x.unsure = true, blame, x.here.check, x.here, what, x.murky
}

// cannotTell records a difference that a correct pass may make, and after which the runs are out of step.
func (x *matcher) cannotTell(why string) {
	x.murky = why
	x.fail(unknown, why)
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
		x.fail(s.poisonDepends()|t.poisonDepends()&unknown, "")
	case free == scalar.Mask(width):
		x.relies |= t.poisonDepends()
		x.skip(&t)
	case s.is(pointer) && t.is(pointer):
		x.pointers(s, t, width)
	case s.is(pointer) && !x.observed && t.plain() && t.bits == 0 && x.source.object(s.ref).dead:
		x.cannotTell("the source has a pointer to an object that no longer exists")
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
		x.murky = "the target lets an object escape where the source has poison or undef"
	}
}

// nan reports whether s is a set of NaNs that has t.
func (x *matcher) nan(s, t *cell) bool {
	if !s.is(nanSet) || x.strict || t.is(undef|pointer) || !x.source.admitsNaN(s, t.bits) {
		return false
	}
	x.entangled = x.entangled || x.nans&s.deps != 0
	x.nans |= s.deps
	f := x.source.nans.sets[s.ref].format
	covered := x.target.nans.holds(t, f) && t.loose&^s.loose&f.SignBit() == 0 &&
		!slices.ContainsFunc(x.target.nans.members(t.ref), func(nan uint64) bool {
			return !x.source.admitsNaN(s, nan|s.bits&f.SignBit())
		})
	if covered {
		x.relies |= t.poisonDepends()
	} else {
		x.relies |= t.depends()
	}
	return true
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
		x.fail(s.poisonDepends()|(s.deps|unknown)&whether(s.is(unstable)), "")
	case differ != 0:
		blame := s.poisonDepends() | s.deps&whether(differ&^s.loose == 0)
		if t.deps&unknown != 0 && differ&^t.loose&^s.loose == 0 {
			blame |= unknown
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
	switch same := x.source.identify(a) == x.target.identify(b); {
	case same && (!a.private() || x.alike(a, b)):
		s.bits, t.bits = s.bits-a.base, t.bits-b.base
		s.marks, t.marks = s.marks&^whole, t.marks&^whole
		// The subtraction carries a loose bit upwards.
		s.loose, t.loose = s.loose|-s.loose, t.loose|-t.loose
		x.numbers(s, t, width, 0)
	case a.private():
		x.cannotTell("a pointer to an object that a pass may replace is not the same on both sides")
	case s.is(wild) || t.is(wild):
		x.numbers(s, t, width, 0)
	default:
		x.fail(s.depends()|t.depends()&unknown, "")
	}
}

// alike reports whether two objects with one identity can stand for each other.
func (x *matcher) alike(a, b *object) bool {
	if a.size != b.size || a.constant != b.constant {
		return false
	}
	if a.symbol == b.symbol || a.symbol.variable == nil || b.symbol.variable == nil || a.symbol.IsDeclaration() || b.symbol.IsDeclaration() {
		return true
	}
	return a.size <= uint64(x.source.program.options.Memory) && slices.Equal(a.symbol.initializer().bytes, b.symbol.initializer().bytes)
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

// states compares what two objects held, nil standing for what they started with.
func (x *matcher) states(a, b *object, source, target []mbyte) {
	x.here.object = a
	switch {
	case source == nil && target == nil:
	case a.size != b.size:
		x.cannotTell("an object has another size in the target")
	case a.size > uint64(x.source.program.options.Memory):
		x.cannotTell("the limit of memory was reached")
	default:
		x.bytes(x.source.orInitial(a, source), x.target.orInitial(b, target))
	}
	x.here.object = nil
}

func (m *machine) orInitial(o *object, bytes []mbyte) []mbyte {
	if bytes == nil {
		m.relied |= OnCallerMemory
		bytes = m.scratch(int(o.size))
		m.initialize(o, bytes)
	}
	return bytes
}

func (m *machine) ifWritten(o *object) []mbyte {
	if !o.written {
		return nil
	}
	return m.contents(o)
}

func (x *matcher) finalMemory() {
	s, t := x.source, x.target
	x.here.check = CheckMemory
	s.eachVisible(func(a *object) {
		if a.dead || a.constant {
			return
		}
		switch b := t.find(s.identify(a)); {
		case x.observed && (b == nil || !b.written):
		case b == nil:
			x.cannotTell("an object escapes only from the source")
		case b.dead:
			x.here.object = a
			x.fail(0, "only the target frees it")
		default:
			x.states(a, b, s.ifWritten(a), t.ifWritten(b))
		}
	})
	for ref := 1; ref <= len(s.places.places); ref++ {
		a, b := s.object(uint16(ref)), t.object(uint16(ref))
		switch {
		case a.visible || !a.written && !b.written || x.observed && !b.written:
		case x.shared || x.observed:
			x.states(a, b, s.ifWritten(a), t.ifWritten(b))
		default:
			// Another function may read the global, or the pass may have seen that none does.
			trial := *x
			if trial.states(a, b, s.ifWritten(a), t.ifWritten(b)); trial.failed || trial.relies != x.relies {
				x.weaken("the two leave different values in the internal global @" + a.symbol.name)
			}
		}
	}
}
