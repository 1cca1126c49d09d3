package compare

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
)

// matcher decides whether the run that the target has just made refines the one that the source has.
type matcher struct {
	source, target *interp.Machine
	// observed is set if the target is a record of machine code, and shared if both are in one module.
	observed, shared bool
	// strict turns off the treatment of NaN results as sets.
	strict bool
	match
	here site
	// nans has the source's choices that were used as sets, and others those that were otherwise observed.
	nans, others mem.Choices
	// murky may be the cause of the differences from here on.
	murky meaning.Caveat
	// adrift is set once the two runs may differ because of where their objects lie.
	adrift bool
	// unshown has the source's stores that a callee could synchronize with there, but not in the target, until the object's stores are next compared.
	unshown []interp.Snapshot
	// failures counts the differences found.
	failures int
	// mismatch is a difference that holds on every input.
	mismatch string
	types    *meaning.Types
}

// match is what a matcher found.
type match struct {
	// relies has the target's choices that could change an agreement.
	relies mem.Choices
	// inexact says why an agreement is no proof.
	inexact string
	// entangled is set if NaN results agree one by one, but perhaps not together.
	entangled bool

	failed bool
	// blame has the source's choices that could mend the failure.
	blame mem.Choices
	check Check
	where site
	// what says how the two differ, where the values do not; unsure may have caused that.
	what   string
	unsure meaning.Caveat
	// wish is what the target has there.
	wish uint64
	// partlyUndef is set if the target's value there has some undef bits, which its text does not show.
	partlyUndef bool
}

// site is a place where the two runs are compared.
type site struct {
	check Check
	// event is an index into the source's contacts, and targetEvent into the target's; they are -1 at the end of the run.
	event, targetEvent int
	// object is nil for a lane of the result or of an argument.
	object   *interp.Object
	at       int
	argument int
	// behind is set for a byte of what the argument points to.
	behind bool
}

func (x *matcher) run() {
	x.match, x.nans, x.others, x.murky, x.adrift = match{}, 0, x.source.Risk, meaning.Caveat{}, false
	x.unshown = x.unshown[:0]
	x.behaviour()
	if x.observed || x.certain() {
		return
	}
	x.here = site{check: CheckUndefined, event: -1, targetEvent: -1}
	for i := range x.target.Breaches {
		if b := &x.target.Breaches[i]; !b.ExcusedBy(x.source) {
			x.fail(0, "the target is undefined: "+b.What)
		}
	}
	if !x.failed {
		x.speculation()
	}
	x.mistypedCalls()
	if x.target.Misfit && !x.source.Misfit {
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
	x.events(t.Ending == runs.Undefined)
	x.here = site{check: CheckCalls, event: -1, targetEvent: -1}
	switch {
	case t.Ending == runs.Undefined:
		x.here.check = CheckUndefined
		x.fail(0, "the target is undefined: "+t.Reason)
	case s.Ending != t.Ending:
		x.fail(0, "the source "+s.Ending.String()+", and the target "+t.Ending.String())
	}
	if x.certain() || s.Ending != t.Ending {
		return
	}
	if s.Ending == runs.DidNotReturn {
		x.here.check = CheckMemory
		s.EachVisible(func(a *interp.Object) { x.accesses(a, t.Find(s.Identify(a))) })
		return
	}
	if s.Ending == runs.Returned {
		x.here.check = CheckValue
		x.lanes(s.Program.Entry.Result, s.Result, t.Result)
	} else if shape := cmp.Or(s.Resumed, t.Resumed); shape != nil && !x.observed {
		x.exceptions(shape)
	}
	x.finalMemory()
	if x.here.check = CheckCalls; !x.observed {
		x.orders()
	}
	x.entangled = x.entangled || x.nans&x.others != 0
}

func (x *matcher) exceptions(s *mem.Shape) {
	source, target := make([]mem.Cell, len(s.Parts)), make([]mem.Cell, len(s.Parts))
	x.source.ExceptionValue(source, s)
	x.target.ExceptionValue(target, s)
	failed := x.failed
	if x.lanes(s, source, target); x.failed && !failed {
		x.what = "the two throw different exceptions"
	}
}

func (x *matcher) certain() bool { return x.failed && x.blame == 0 }

// doubtfulness ranks differences by what may explain them: nothing, choices that can be tried, a caveat, or choices that cannot.
func doubtfulness(blame mem.Choices) mem.Choices { return max(blame>>30<<1, min(blame, 1)) }

// fail records a difference, unless there is one that is harder to explain away.
func (x *matcher) fail(blame mem.Choices, what string) {
	x.failures++
	blame |= mem.Doubted&interp.Whether(x.murky.IsSet()) | mem.Unknown&interp.Whether(x.adrift)
	if !x.failed || doubtfulness(blame) < doubtfulness(x.blame) {
		x.failed, x.blame, x.check, x.where, x.what, x.unsure = true, blame, x.here.check, x.here, what, x.murky
		x.partlyUndef = false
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

func (x *matcher) lanes(s *mem.Shape, source, target []mem.Cell) {
	for i := range s.Lanes {
		l := &s.Lanes[i]
		x.here.at = i
		if mem.Limbs(l.Width) == 2 && source[l.Cell].Is(mem.NanSet) && x.splitNaN(l.Of(source), l.Of(target)) {
			continue
		}
		for j := range mem.Limbs(l.Width) {
			x.cell(source[l.Cell+j], target[l.Cell+j], mem.LimbWidth(l.Width, j), 0)
		}
	}
}

// cell compares two cells, apart from the bits in free.
func (x *matcher) cell(s, t mem.Cell, width int, free uint64) {
	if s.Plain() && s == t {
		return
	}
	if s.Is(mem.Undef) {
		free |= s.Loose
	}
	switch {
	case s.Is(mem.Poison):
		x.used(s.PoisonDepends())
		x.skip(&t)
	case t.Is(mem.Poison):
		if x.here.check == CheckValue {
			x.here.check = CheckPoison
			defer func() { x.here.check = CheckValue }()
		}
		x.fail(s.PoisonDepends()|t.PoisonDepends()&mem.Uncounted, "")
	case free == scalar.Mask(width):
		x.relies |= t.PoisonDepends()
		x.skip(&t)
	case s.Is(mem.Pointer) && t.Is(mem.Pointer):
		x.pointers(s, t, width)
	case s.Is(mem.Pointer) && !x.observed && t.Plain() && t.Bits == 0 && x.source.Object(s.Ref).Dead:
		x.doubt("the source has a pointer to an object that no longer exists")
	case !x.nan(&s, &t):
		x.numbers(s, t, width, free)
	}
}

// used notes that an agreement rests on some of the source's choices.
func (x *matcher) used(deps mem.Choices) {
	if x.others |= deps; deps&mem.Unknown != 0 {
		x.weaken(interp.UnknownReason)
	}
}

// skip notes a value of the target that is not compared.
func (x *matcher) skip(t *mem.Cell) {
	if t.Is(mem.Pointer) && (x.target.Object(t.Ref).Private() || x.target.IsTransient(t)) {
		x.murky = x.murky.Or(meaning.Caveat{What: "the target lets an object escape where the source has poison or undef", Causes: meaning.Events})
	}
}

func (x *matcher) numbers(s, t mem.Cell, width int, free uint64) {
	if x.observed && s.Is(mem.Pointer) && !x.source.Object(s.Ref).Placed {
		free |= ^(x.source.Object(s.Ref).Align - 1)
		x.weaken("an address was not compared")
	}
	s, t = x.source.AsNumber(s), x.target.AsNumber(t)
	care := scalar.Mask(width) &^ free
	differ := (s.Bits ^ t.Bits) & care
	switch {
	case t.Is(mem.Undef) && t.Loose&care != 0:
		// A source that varies in those bits may give every value too, which no single run shows.
		varying := s.Deps & interp.Whether(s.Is(mem.Unstable) && t.Loose&care&^s.Loose == 0)
		x.source.Partial |= varying
		x.fail(s.PoisonDepends()|varying, "")
		if x.where == x.here {
			x.partlyUndef = t.Loose != scalar.Mask(width)
		}
	case differ != 0:
		blame := s.PoisonDepends() | s.Deps&interp.Whether(differ&^s.Loose == 0)
		if t.Deps&mem.Uncounted != 0 && differ&^t.Loose&^s.Loose == 0 {
			blame |= t.Deps & mem.Uncounted
		}
		x.fail(blame, "")
		if x.where == x.here {
			x.wish = t.Bits
		}
	default:
		x.used(s.Depends())
		x.relies |= t.PoisonDepends()
		if t.Loose&care != 0 {
			// Two uses of an unstable value may disagree, which no single run shows.
			x.relies |= t.Deps | mem.Unknown&interp.Whether(t.Is(mem.Unstable) && !s.Is(mem.Unstable))
		}
	}
}

func (x *matcher) pointers(s, t mem.Cell, width int) {
	a, b := x.source.Object(s.Ref), x.target.Object(t.Ref)
	same := x.source.Identify(a) == x.target.Identify(b)
	if a.Kind == interp.SymbolObject && (a.Private() || a.Symbol.Function != nil && a.Symbol.IsDeclaration()) && !x.shared && !x.observed {
		x.weaken("the definition of @" + a.Symbol.Name + " is not compared")
	}
	switch {
	case same && (!a.Private() || x.alike(a, b)) || a.Interchangeable() && b.Constant && b.Symbol.Variable != nil && x.alike(a, b):
		s.Bits, t.Bits = s.Bits-a.Base, t.Bits-b.Base
		s.Marks, t.Marks = s.Marks&^mem.Whole, t.Marks&^mem.Whole
		// The subtraction carries a loose bit upwards.
		s.Loose, t.Loose = s.Loose|-s.Loose, t.Loose|-t.Loose
		x.numbers(s, t, width, 0)
	case s.Is(mem.Wild) || t.Is(mem.Wild):
		x.numbers(s, t, width, 0)
	case same && a.Local() && !a.Dead:
		x.fail(s.Depends()|t.Depends()&mem.Uncounted, "the object is smaller in the target")
	case a.Interchangeable() && b.Constant && a.Size == b.Size && s.Bits-a.Base == t.Bits-b.Base && x.readsAs(a) && x.readsAs(b):
		x.fail(s.Depends()|t.Depends()&mem.Uncounted, "the two constants have different contents")
	case a.Private() && (b.Private() || a.Dead || a.Mergeable() && b.Constant) && !x.numbered(a, b):
		x.cannotTell("a pointer to an object that a pass may replace is not the same on both sides")
	default:
		x.fail(s.Depends()|t.Depends()&mem.Uncounted, "")
	}
}

// numbered reports whether two objects are known to be different ones: locals that both runs have shown to
// the outside, or internal symbols that both modules have.
func (x *matcher) numbered(a, b *interp.Object) bool {
	if a.Local() && b.Local() {
		return !a.Dead && a.Size > 0 && a.Index >= 0 && b.Index >= 0 && max(a.Index, b.Index) < min(len(x.source.Seen), len(x.target.Seen))
	}
	return x.shared && a.Kind == interp.SymbolObject && b.Kind == interp.SymbolObject && a.Symbol.Info().Unnamed == ""
}

// readsAs reports whether a constant has an initializer that is small enough to look at, and has no address in it.
func (x *matcher) readsAs(o *interp.Object) bool {
	return o.Symbol.Variable != nil && !o.Symbol.IsDeclaration() && o.Size <= uint64(x.source.Program.Options.Memory) && o.Symbol.Initializer().Links == nil
}

// alike reports whether two objects with one identity can stand for each other.
func (x *matcher) alike(a, b *interp.Object) bool {
	if a.Local() {
		return a.Size <= b.Size
	}
	if a.Size != b.Size || a.Constant && !b.Constant {
		return false
	}
	if a.Symbol == b.Symbol || a.Symbol.Variable == nil || b.Symbol.Variable == nil || a.Symbol.IsDeclaration() || b.Symbol.IsDeclaration() {
		return a.Symbol.Name == b.Symbol.Name
	}
	return a.Size <= uint64(x.source.Program.Options.Memory) && slices.Equal(a.Symbol.Initializer().Bytes, b.Symbol.Initializer().Bytes) &&
		(a.Symbol.Name == b.Symbol.Name || slices.Equal(a.Symbol.Initializer().Links, b.Symbol.Initializer().Links))
}

// bytes compares two stretches of memory.
func (x *matcher) bytes(source, target []mem.Byte) {
	for i := 0; i < len(source) && !x.certain(); i++ {
		s, t := source[i], target[i]
		if s.Plain() && t.Plain() && s.Bits == t.Bits || t.Marks&unseen != 0 {
			continue
		}
		x.here.at = i
		if p, ok := x.source.WholeAt(source, i); ok {
			if size := x.splitNaNAt(source, target, i, p); size > 0 {
				i += size - 1
				continue
			}
			x.cell(x.source.DecodeCell(source, p), x.target.DecodeCell(target, p), int(p.Width), 0)
			i += s.Pieces() - 1
			continue
		}
		if s.Poison == 0xff || s.Undef == 0xff {
			x.skip(&mem.Cell{Marks: t.Marks, Ref: t.Ref})
		}
		if s.Poison != 0 {
			x.used(s.Deps & interp.Whether(s.Marks&mem.Shaky != 0))
		}
		if s.Poison != 0xff {
			x.cell(byteCell(x.source, s, 0xff, 0xff), byteCell(x.target, t, s.Poison, s.Poison|s.Undef), 8, uint64(s.Poison|s.Undef))
		}
	}
}

// byteCell returns a byte as a cell, without the poison and undef of the given bits.
func byteCell(m *interp.Machine, b mem.Byte, poisonAllowed, undefAllowed uint8) mem.Cell {
	if b.Marks&mem.Pointer != 0 {
		b = m.Fragment(b)
	}
	c := mem.Cell{Bits: uint64(b.Bits), Loose: uint64(b.Loose), Deps: b.Deps, Marks: b.Marks & (mem.Shaky | mem.Unstable)}
	switch {
	case b.Poison&^poisonAllowed != 0:
		return mem.PoisonUnless(c.PoisonDepends())
	case b.Undef&^undefAllowed != 0:
		c.Loose, c.Marks = uint64(b.Undef), c.Marks|mem.Undef
	}
	return c
}
