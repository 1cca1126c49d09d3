// Package inputs chooses the inputs that a function is tried on: boundaries,
// the program's own constants and their neighbours, special floats, poison,
// and pointers that alias, sit off their alignment, or are null.
// A Search goes on from there: it builds memory as a run reads it, and steers
// runs to the code that none has reached.
//
// The inputs depend only on the programs and the seed.
package inputs

import (
	"math/rand/v2"
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Options say which kinds of input are wanted.
type Options struct {
	Seed uint64
	// Poison allows such argument lanes, and Undef those and bytes and results of calls. Machine code can be given neither.
	Poison, Undef bool
	// PoisonMemory allows poison bytes in the caller's memory.
	PoisonMemory bool
	// Null lets symbols that may lie at null do so.
	Null bool
	// Active lets external calls write memory and unwind.
	Active bool
	// Hint, if there is one, is tried first, and then in parts.
	Hint *Hint
}

// Hint is an input that showed something in a related program.
type Hint struct {
	// Input gives the memory and the world. Its arguments are not used.
	Input *runs.Input
	// Values gives the lanes of parameters, by name.
	Values map[string][]runs.Lane
	// Executed is set if machine code was given the input. Any other may have what machine code cannot be given.
	Executed bool
}

// Chooser makes one input after another.
type Chooser struct {
	options Options
	rng     *rand.Rand
	needs   interp.Needs
	// programs has the source and the others.
	programs []interp.Needs
	layout   *ir.Layout
	survey   *survey
	slots    []slot
	count    int
	input    runs.Input
	bytes    []byte // backs the input's memory
}

// slot is one lane of one parameter.
type slot struct {
	typ   *ir.Type
	attrs ir.Attrs
	// readAs is the float type that the program bitcasts this integer to, if any.
	readAs *ir.Type
	first  bool // of its parameter
	pool   []num.Int
	// nearby is a survey of only the code close to the parameter, in a large program.
	nearby *survey
	hint   *runs.Lane
}

// New returns a chooser for the program that source describes. The constants
// of the others, such as its optimized form, are used too.
func New(o Options, source interp.Needs, others ...interp.Needs) *Chooser {
	entry := source.Functions[0]
	c := &Chooser{
		options: o, rng: rand.New(rand.NewPCG(o.Seed, 0x1e4f)), needs: source,
		layout: entry.Module().Layout,
	}
	for _, other := range others {
		c.needs.Nullable = slices.Concat(c.needs.Nullable, other.Nullable)
	}
	c.programs = append([]interp.Needs{source}, others...)
	c.survey = newSurvey(c.layout, c.programs)
	for i, lanes := range source.Params {
		param := entry.Params[i]
		readAs, nearby := floatView(param), c.survey.around(param)
		for j, t := range lanes {
			c.slots = append(c.slots, slot{typ: t, attrs: param.Attrs, readAs: readAs, first: j == 0, pool: c.survey.pool(t), nearby: nearby})
			if o.Hint != nil && j < len(o.Hint.Values[param.Name]) {
				c.slots[len(c.slots)-1].hint = &o.Hint.Values[param.Name][j]
			}
		}
	}
	return c
}

// plain returns a chooser of its own for the same programs, whose inputs have small objects, and no poison or undef.
func (c *Chooser) plain() *Chooser {
	small := *c.survey
	small.extent = min(small.extent, firstSize)
	small.findPublic(c.programs)
	return &Chooser{
		options: Options{Active: c.options.Active}, rng: rand.New(rand.NewPCG(c.options.Seed, 0x5ea7c4)),
		needs: c.needs, layout: c.layout, survey: &small, slots: c.slots,
	}
}

func floatView(p *ir.Param) *ir.Type {
	for _, use := range p.Uses() {
		to := use.User.Type().Scalar()
		if _, ok := to.Float(); ok && use.User.Op == ir.BitCast && to.Bits == p.Type().Scalar().Bits {
			return to
		}
	}
	return nil
}

// Worthwhile returns n, or less if there are far fewer different inputs than that.
func (c *Chooser) Worthwhile(n int) int {
	if len(c.needs.Inputs)+len(c.needs.Externals)+len(c.needs.Nullable) > 0 {
		return n
	}
	bits := 0
	for _, s := range c.slots {
		if s.typ.IsPointer() {
			return n
		}
		bits += s.typ.Bits
	}
	repeats := 4
	if c.options.Undef && bits > 0 {
		repeats = 32 // few inputs have undef
	}
	return min(n, repeats<<min(bits, 20))
}

// uniform lists the values that the first inputs have in every lane.
var uniform = [...]int64{0, 1, -1}

// Next returns an input that is valid until the next call; see Clone.
func (c *Chooser) Next() *runs.Input {
	in := &c.input
	*in = runs.Input{Args: in.Args[:0], Objects: in.Objects[:0], Globals: in.Globals[:0]}
	in.World = runs.World{Seed: c.rng.Uint64(), Passive: !c.options.Active || c.count%2 == 0}
	in.World.Undef = c.options.Undef && c.count%3 == 2
	c.bytes = c.bytes[:0]
	splat := c.chance(8)
	for i := range c.slots {
		s := &c.slots[i]
		switch {
		case s.typ.IsPointer():
			in.Args = append(in.Args, c.pointer(s))
		case splat && !s.first && c.slots[i-1].typ == s.typ:
			in.Args = append(in.Args, in.Args[i-1])
		default:
			in.Args = append(in.Args, runs.Lane{Bits: c.allowed(s)})
		}
	}
	c.fillMemory()
	if c.options.Null && len(c.needs.Nullable) > 0 && c.count%4 == 1 {
		name := c.needs.Nullable[c.rng.IntN(len(c.needs.Nullable))]
		in.Globals = append(slices.DeleteFunc(in.Globals, func(g runs.GlobalInput) bool { return g.Name == name }), runs.GlobalInput{Name: name, Null: true})
	}
	if c.count >= len(uniform) && len(c.slots) > 0 && (c.chance(8) || c.options.Undef && c.chance(8)) {
		c.spoil()
	}
	if c.options.Hint != nil && c.count%4 == 0 {
		c.takeHint(c.count == 0)
	}
	c.count++
	return in
}

// takeHint overwrites the input with all of the hint that fits it, or with some lanes.
func (c *Chooser) takeHint(all bool) {
	in, hinted := &c.input, c.options.Hint.Input
	if all {
		in.World = hinted.World
		copy(in.Objects, hinted.Objects)
		in.Objects = append(in.Objects, hinted.Objects[min(len(in.Objects), len(hinted.Objects)):]...)
		c.takeGlobals(hinted.Globals)
	}
	for i, s := range c.slots {
		if s.hint == nil || !all && (s.typ.IsPointer() || c.chance(4)) || s.hint.State != runs.Defined && !c.options.Poison {
			continue
		}
		object := s.hint.Object
		if object.Kind == runs.NoObject || s.typ.IsPointer() && object.Kind == runs.CallerObject && object.Index < len(in.Objects) {
			in.Args[i] = runs.Lane{State: s.hint.State, Bits: s.hint.Bits.SExt(in.Args[i].Bits.Width()), Object: object}
		}
	}
}

// takeGlobals has the variables that are inputs start as they did in another program, if it had them and they were no larger.
func (c *Chooser) takeGlobals(hinted []runs.GlobalInput) {
	for _, g := range c.needs.Inputs {
		named := func(given runs.GlobalInput) bool { return given.Name == g.Name }
		i := slices.IndexFunc(hinted, named)
		if i >= 0 && g.ValueType.Sized() && uint64(len(hinted[i].Bytes)) <= c.layout.StoreSize(g.ValueType) && hinted[i].Pointers == nil {
			c.input.Globals = append(slices.DeleteFunc(c.input.Globals, named), runs.GlobalInput{Name: g.Name, Contents: hinted[i].Contents})
		}
	}
}

// spoil makes a lane or two poison or undef.
func (c *Chooser) spoil() {
	for range 1 + c.rng.IntN(2) {
		i := c.rng.IntN(len(c.slots))
		switch lane := &c.input.Args[i]; {
		case c.slots[i].attrs.Has(ir.AttrNoUndef):
		case c.options.Undef && c.chance(2):
			*lane = runs.Lane{State: runs.Undef, Bits: num.Zero(lane.Bits.Width())}
		case c.options.Poison:
			*lane = runs.Lane{State: runs.Poison, Bits: num.Zero(lane.Bits.Width())}
		}
	}
}

// allowed draws a value that, but for bad luck, keeps the parameter's promises.
func (c *Chooser) allowed(s *slot) num.Int {
	v := c.lane(s)
	if limit := s.attrs.Find(ir.AttrRange); limit != nil && !limit.Ranges[0].Contains(v) {
		r := limit.Ranges[0]
		if size := r.Hi.Sub(r.Lo); !size.IsZero() {
			return r.Lo.Add(v.URem(size))
		}
	}
	if banned := s.attrs.Find(ir.AttrNoFPClass); banned != nil {
		format, ok := s.typ.Float()
		for try := 0; ok && try < 8 && format.Class(v)&banned.Classes != 0; try++ {
			v = c.draw(s.typ, s.pool)
		}
	}
	return v
}

func (c *Chooser) lane(s *slot) num.Int {
	if c.count < len(uniform) {
		if format, ok := s.typ.Float(); ok {
			return format.FromFloat64(float64(uniform[c.count]))
		}
		return num.FromInt(s.typ.Bits, uniform[c.count])
	}
	if earlier := len(c.input.Args); earlier > 0 && c.chance(6) {
		if i := c.rng.IntN(earlier); c.slots[i].typ == s.typ {
			return c.near(s.typ, c.input.Args[i].Bits)
		}
	}
	if s.readAs != nil && !c.chance(8) {
		return c.draw(s.readAs, c.survey.pool(s.readAs))
	}
	if s.nearby != nil && c.chance(2) {
		return c.draw(s.typ, s.nearby.pool(s.typ))
	}
	return c.draw(s.typ, s.pool)
}

// chance is true one time in n.
func (c *Chooser) chance(n int) bool { return c.rng.IntN(n) == 0 }
