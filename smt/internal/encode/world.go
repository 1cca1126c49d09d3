package encode

import (
	"context"
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// world is what the two sides share.
type world struct {
	*term.Builder
	Options
	ctx            context.Context
	source, target *ir.Function
	layout         *ir.Layout
	steps          int
	sourceRun      *run // once it has begun
	finished       bool // the limits no longer apply

	args     []argument
	vscale   expr
	tagBits  int
	keyBits  int // of the offset in a place
	nullIsOK bool

	globals  map[string]*object
	objects  map[expr]*object // by ID
	known    []*object
	extents  []extent
	asked    []question
	releases []question // objects that events may free
	pointers []pointerLoad
	views    []view
	spaces   map[int]bool // those accessed

	types       meaning.Types
	partlyUndef map[expr]partly // by the bits that a side sees
	witnesses   map[reading]expr
	personality ir.Value // of the first landing pad

	facts             []fact
	ordinary          expr // that the world is one which the interpreter has
	caveats           []Caveat
	comparesAddresses bool
	castsSpaces       bool
	// breached is set if the target has changed what other modules count on of a global.
	breached      bool
	loose, played bool
}

// fact is true of every real world, and matters only where about occurs.
type fact struct{ about, holds expr }

// argument is one lane of a parameter.
type argument struct {
	lane
	typ   *ir.Type
	param int
	undef expr // the bits that are undef, or nil
}

func newWorld(ctx context.Context, source, target *ir.Function, o Options) *world {
	w := &world{
		Builder: term.NewBuilder(), Options: o, ctx: ctx, source: source, target: target,
		layout:  source.Module().Layout.At(o.Release, max(o.VScale, 1)),
		globals: map[string]*object{}, objects: map[expr]*object{}, spaces: map[int]bool{},
		partlyUndef: map[expr]partly{}, witnesses: map[reading]expr{},
		tagBits: max(len(source.Params), 1),
	}
	w.Guard = func(terms int) {
		if terms > mostTermsInProof {
			panic(abort{ErrTooLarge})
		}
		if err := ctx.Err(); err != nil {
			panic(abort{err})
		}
	}
	if source.Module().Layout.String() != target.Module().Layout.String() {
		panic(unsupported("different data layouts"))
	}
	if !ir.SameShape(source.Sig, target.Sig) {
		panic(unsupported("different signatures"))
	}
	w.ordinary = w.True
	w.keyBits = w.layout.IndexBits(0)
	w.nullIsOK = source.Attrs.Has(ir.AttrNullPointerIsValid)
	w.vscale = w.Int(vscaleBits, o.VScale)
	if o.VScale == 0 && meaning.ScaleIsPowerOfTwo(source) {
		w.vscale = w.Int(vscaleBits, 1).Shl(w.Var("vscale", 5).ZExt(vscaleBits))
	} else if o.VScale == 0 {
		w.vscale = w.Var("vscale", vscaleBits-1).ZExt(vscaleBits).Add(w.Int(vscaleBits, 1))
	}
	w.declareGlobals()
	for i, p := range source.Params {
		for _, t := range w.laneTypes(p.Type()) {
			w.args = append(w.args, w.newArgument(i, p, t))
		}
	}
	return w
}

const vscaleBits = 32

func (w *world) newArgument(index int, p *ir.Param, t *ir.Type) argument {
	name := p.Name
	if name == "" {
		name = fmt.Sprint("arg", index)
	}
	a := argument{typ: t, param: index}
	a.bits, a.poison = w.Var(name, w.width(t)), w.Var(name+".poison", 1)
	if w.UndefInputs && !p.Attrs.Has(ir.AttrNoUndef) {
		a.undef = w.Var(name+".undef", w.width(t))
	}
	if t.IsPointer() {
		a.obj, a.tags = w.Var(name+".object", idBits-1).ZExt(idBits), w.tag(index)
		a.lane = w.locate(a.lane, t)
		w.extent(a.obj, t, true)
		// To the interpreter a bare address is one that came from an integer.
		w.ordinary = w.ordinary.And(a.obj.Is(0).Implies(a.bits.Is(0)))
	}
	return a
}

// tag returns the mark of the pointers that are based on a parameter.
func (w *world) tag(param int) expr { return w.Int(w.tagBits, 1).Shl(w.Int(w.tagBits, param)) }

// caveat notes that a proof is only an approximation where when holds. What the
// source does after it is undefined does not matter, but an approximation may be
// why it later seems so.
func (w *world) caveat(when expr, reason string) {
	if when.IsFalse() {
		return
	}
	ofSource := w.sourceRun != nil
	if ofSource {
		when = when.And(w.sourceRun.undefined.Not())
	}
	if i := slices.IndexFunc(w.caveats, func(c Caveat) bool { return c.Reason == reason && c.OfSource == ofSource && !c.Avoidable }); i >= 0 {
		w.caveats[i].When = w.caveats[i].When.Or(when)
		return
	}
	w.caveats = append(w.caveats, Caveat{When: when, Reason: reason, OfSource: ofSource})
}

// spend counts one step against the limits.
func (w *world) spend() {
	if w.finished {
		return
	}
	if w.steps++; w.steps > mostSteps || w.Size() > mostTerms {
		panic(abort{ErrTooLarge})
	}
	if w.steps%64 == 0 && w.ctx.Err() != nil {
		panic(abort{w.ctx.Err()})
	}
}

// run is the execution of one side.
type run struct {
	*world
	state
	entry    *ir.Function
	isTarget bool
	// reorderable is nil until the first float arithmetic.
	reorderable *map[*ir.Instr]bool

	undefined, unfinished expr
	// cut is set if a loop or a recursion is why a run may be unfinished.
	cut   bool
	stack []*frame
	at    *ir.Instr
	stops []exit // where the run traps or hangs
	end   outcome

	choices  []*Choice
	byVar    map[expr]*Choice
	trials   map[reading]expr
	hints    []hint
	visits   map[*ir.Block][]expr
	computed []expr

	locals    []*object
	constants map[*object][]lane
	written   []place
	spans     []span
	freed     []expr
	extras    []extra
	calls     []*event
	answers   []*event
	shapes    map[*ir.Function]*shape

	// granted are the stores that writable stands for. claims is set once an access has had metadata.
	accesses, granted []access
	claims            bool
	overwritings      []overwriting
	handed            []expr // objects that external calls were given
	scopeIDs          map[*ir.Node]expr
}

// outcome is how a run ends, over all its paths.
type outcome struct {
	state
	returned, unwound expr
	result, exception value
}

func (w *world) execute(f *ir.Function, isTarget bool) *run {
	r := &run{
		world: w, entry: f, isTarget: isTarget, undefined: w.False, unfinished: w.False,
		byVar: map[expr]*Choice{}, visits: map[*ir.Block][]expr{}, constants: map[*object][]lane{},
		shapes: map[*ir.Function]*shape{}, trials: map[reading]expr{}, scopeIDs: map[*ir.Node]expr{},
	}
	if r.state = r.start(); !isTarget {
		w.sourceRun = r
	}
	args := make([]value, len(f.Params))
	for _, a := range w.args {
		l := a.lane
		if a.undef != nil {
			l = r.undefWhere(a.undef, l, a.typ)
		}
		args[a.param] = append(args[a.param], l)
		r.computed = append(r.computed, l.bits)
	}
	r.checkDefinition(f)
	returned, unwound := r.follow(f, args, nil)
	r.end = outcome{returned: returned.reach, unwound: unwound.reach, result: returned.value, exception: unwound.value}
	r.end.state = r.join(append(r.stops, exit{state: returned.state}, exit{state: unwound.state})).state
	r.checkInvariants()
	return r
}

// forbid makes it undefined behaviour to get here with bad true.
func (r *run) forbid(bad expr) {
	r.undefined = r.undefined.Or(r.reach.And(bad))
	if bad.IsTrue() {
		r.reach = r.False
	}
}

// approximate notes that what happens here with when true is not exact.
func (r *run) approximate(when expr, reason string) { r.caveat(r.reach.And(when), reason) }

// unchecked notes a promise whose breach is not looked for. Ignoring one only
// takes behaviours from the source, but hides those of the target.
func (r *run) unchecked(when expr, promise string) {
	r.loose = true
	if r.isTarget {
		r.approximate(when, promise+" is not checked")
	}
}

// prefer notes what must hold here for the interpreter to follow a model.
func (r *run) prefer(holds expr) { r.ordinary = r.ordinary.And(r.reach.Implies(holds)) }

// giveUp ends the paths that pass a bound.
func (r *run) giveUp(reach expr, reason string) {
	r.unfinished, r.cut = r.unfinished.Or(reach), r.cut || !reach.IsFalse()
	r.caveat(reach, reason)
}
