package learn

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
	"github.com/irrefute/irrefute/ir/verify"
)

// How much is sampled.
const (
	mostWorlds   = 48
	inputsAPoint = 96
	// inputsAWorld is shared by a world's points, if they are few.
	inputsAWorld = 2048
)

// world is a template at one choice of types, ready to run.
type world struct {
	types  []*ir.Type // by class
	pair   *compare.Pair
	inputs [][]runs.Lane // to try, with those that have shown a fault first
	known  map[string]verdict
}

// point is one case of a rule. Its inputs are nil if it stands for all.
type point struct {
	*world
	constants []num.Int
	inputs    []runs.Lane
	verdict
}

type verdict uint8

const (
	idle  verdict = iota // the source is poison or undefined, so nothing is gained or lost
	right                // as far as was tried
	wrong
)

func (v *value) typeIn(types []*ir.Type) *ir.Type {
	if v.lanes > 0 {
		return ir.Vector(v.lanes, v.class.in(types))
	}
	return v.class.in(types)
}

// newWorld returns nil if the types are not valid. Each slot is a parameter, after the inputs.
func (t *template) newWorld(types []*ir.Type, random *rand.Rand) *world {
	m := ir.NewModule()
	source, target := t.function(m, "src", types, t.source, t.source[len(t.source)-1]), t.function(m, "tgt", types, t.target, t.result)
	if verify.Module(m) != nil {
		return nil
	}
	var programs [2]*interp.Program
	for i, f := range []*ir.Function{source, target} {
		var err error
		if programs[i], err = interp.Compile(f, interp.Options{}); err != nil {
			return nil
		}
	}
	pair, err := compare.NewPair(programs[0], programs[1])
	if err != nil {
		return nil
	}
	return &world{types: types, pair: pair, inputs: t.chooseInputs(types, random), known: map[string]verdict{}}
}

func (t *template) function(m *ir.Module, name string, types []*ir.Type, body []*value, result *value) *ir.Function {
	f := m.AddFunction(name, ir.Func(ir.Void))
	at, made := ir.AtEnd(f.AddBlock("")), map[*value]ir.Value{}
	var params []*ir.Param
	for _, v := range t.inputs {
		params = append(params, ir.NewParam("", v.typeIn(types)))
		made[v] = params[len(params)-1]
	}
	for _, s := range t.slots {
		params = append(params, ir.NewParam("", s.class.in(types)))
	}
	get := func(v *value) ir.Value {
		switch typ := v.typeIn(types); {
		case v.slot != nil && v.lanes > 0:
			first := at.InsertElement(ir.Poison(typ), params[len(t.inputs)+v.slot.index], ir.ConstInt(ir.I64, 0))
			return at.Shuffle(first, ir.Poison(typ), make([]int, v.lanes))
		case v.slot != nil:
			return params[len(t.inputs)+v.slot.index]
		case v.literal != nil:
			return convert(v.literal, typ)
		}
		return made[v]
	}
	for _, v := range body {
		var args []ir.Value
		for _, arg := range v.args {
			args = append(args, get(arg))
		}
		var in *ir.Instr
		if v.op == ir.Call {
			in = at.Intrinsic(v.intrinsic, v.typeIn(types), args...)
		} else {
			in = at.New(v.op, v.typeIn(types), args...)
		}
		in.Pred, in.Flags, in.Indices, made[v] = v.pred, v.flags, v.mask, in
	}
	at.Ret(get(result))
	f.SetSignature(result.typeIn(types), false, params...)
	return f
}

// convert returns a literal in another type, which differs only if it is a float.
func convert(c *ir.Const, to *ir.Type) *ir.Const {
	if c.Kind == ir.PoisonConst {
		return ir.Poison(to)
	}
	bits, _ := ir.BitsOf(c)
	if format, ok := to.Scalar().Format(); ok {
		from, _ := c.Ty.Format()
		bits = num.FromUint(to.Scalar().Bits, format.Convert(from, bits.Uint64()))
	}
	return ir.ConstBits(to, bits)
}

func inEveryFormat(c *ir.Const) bool {
	return !slices.ContainsFunc(floats, func(t *ir.Type) bool { return !ir.SameValue(convert(convert(c, t), c.Ty), c) })
}

// worlds returns the example's own, and then others at small widths.
func (t *template) worlds(random *rand.Rand) []*world {
	widths := []int{1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 8, 9, 12, 16}
	if slices.ContainsFunc(slices.Concat(t.source, t.target), func(v *value) bool { return v.class.example.IsFloat() }) {
		widths = []int{2, 4, 7, 8, 9, 10, 11, 12, 13, 16, 24, 25, 26, 32, 53, 54, 55, 64}
	}
	var all []*world
	most := mostWorlds
	if len(t.slots) == 0 {
		most *= 4 // each is then only one case
	}
	tried := map[string]bool{}
	for try := 0; try < 60*mostWorlds && len(all) < most; try++ {
		var types []*ir.Type
		for _, c := range t.classes {
			switch {
			case try == 0:
				types = append(types, c.example)
			case c.example.IsFloat():
				types = append(types, floats[random.IntN(len(floats))])
			default:
				types = append(types, ir.Int(widths[random.IntN(len(widths))]))
			}
		}
		if key := fmt.Sprint(types); !tried[key] {
			tried[key] = true
			if w := t.newWorld(types, random); w != nil {
				all = append(all, w)
			} else if try == 0 {
				return nil
			}
		}
	}
	return all
}

// interesting returns bits that are likely to lie on a boundary.
func interesting(t *ir.Type, random *rand.Rand) num.Int {
	w := t.Bits
	n, nudge := random.IntN(w), num.FromInt(w, []int64{0, 0, 0, 1, -1}[random.IntN(5)])
	if format, ok := t.Format(); ok && random.IntN(2) == 0 {
		special := []uint64{0, format.Inf(), format.NaN(), format.FromInt64(1), format.FromInt64(1 << random.IntN(40)), format.FromInt64(random.Int64N(300))}
		return num.FromUint(w, special[random.IntN(len(special))]|format.SignBit()*random.Uint64N(2)).Add(nudge)
	}
	switch random.IntN(8) {
	case 0:
		return num.One(w).Shl(n).Add(nudge)
	case 1:
		return num.LowBits(w, n).Not().Add(nudge)
	case 2, 3:
		return num.FromInt(w, int64(random.IntN(w+1)))
	case 4:
		return []num.Int{num.Zero(w), num.MinSigned(w), num.Ones(w), num.LowBits(w, n)}[random.IntN(4)].Add(nudge)
	}
	return num.FromLimbs(w, func(int) uint64 { return random.Uint64() })
}

func (t *template) chooseInputs(types []*ir.Type, random *rand.Rand) [][]runs.Lane {
	var all [][]runs.Lane
	seen := map[string]bool{}
	for range inputsAWorld {
		var lanes []runs.Lane
		var key []byte
		for _, v := range t.inputs {
			for range max(v.lanes, 1) {
				lane := runs.Lane{Bits: interesting(v.class.in(types), random)}
				if random.IntN(16*len(t.inputs)) == 0 {
					lane = runs.Lane{State: runs.Poison, Bits: num.Zero(lane.Bits.Width())}
				}
				lanes, key = append(lanes, lane), appendKey(append(key, byte(lane.State)), lane.Bits)
			}
		}
		if !seen[string(key)] {
			seen[string(key)], all = true, append(all, lanes)
		}
	}
	return all
}

func appendKey(key []byte, bits num.Int) []byte {
	for i := 0; i < bits.Width(); i += 8 {
		key = append(key, byte(bits.Limb(i/64)>>(i%64)))
	}
	return key
}

// slotsAt returns the lanes of the slots' parameters, and a key for them.
func (g *guess) slotsAt(p *point) (lanes []runs.Lane, key []byte) {
	for _, form := range g.forms {
		bits := form.eval(p)
		lanes, key = append(lanes, runs.Lane{Bits: bits}), appendKey(key, bits)
	}
	return lanes, key
}

func (w *world) run(inputs, slots []runs.Lane) verdict {
	switch result := w.pair.Compare(&runs.Input{Args: slices.Concat(inputs, slots)}); {
	case result.Verdict == compare.Differs || result.Verdict == compare.Suspect:
		return wrong
	case result.Informative && result.Verdict != compare.SourceUndefined:
		return right
	}
	return idle
}

// try gives the verdict on a point that stands for all inputs.
func (g *guess) try(p *point) verdict {
	slots, key := g.slotsAt(p)
	v, known := p.known[string(key)]
	if known {
		return v
	}
	inputs := p.world.inputs
	if len(g.symbols) > 0 {
		inputs = inputs[:min(len(inputs), inputsAPoint)]
	}
	for i, in := range inputs {
		if v = max(v, p.run(in, slots)); v == wrong {
			copy(inputs[1:], inputs[:i])
			inputs[0] = in
			break
		}
	}
	p.known[string(key)] = v
	return v
}

// points returns about so many in each world. They start from the example's
// constants, and stray mostly from those at which the rewrite is right.
func (g *guess) points(worlds []*world, each int, judged bool, random *rand.Rand) (all []*point) {
	for _, w := range worlds {
		first := &point{world: w}
		for i, s := range g.symbols {
			first.constants = append(first.constants, exactly(g.example[i], s.class).eval(first))
			if g.usual[i] != nil {
				first.constants[i] = g.usual[i].eval(first)
			}
		}
		parents, seen, p := []*point{first}, map[string]bool{}, first
		for try := 0; try < 4*each && len(seen) < each; try++ {
			if key := fmt.Sprint(p.constants); !seen[key] {
				if seen[key], all = true, append(all, p); judged {
					if p.verdict = g.try(p); p.verdict == right {
						parents = append(parents, p)
					}
				}
			}
			if len(g.symbols) == 0 {
				break
			}
			p = g.stray(parents[random.IntN(len(parents))], random)
		}
	}
	return all
}

func (g *guess) stray(from *point, random *rand.Rand) *point {
	p := &point{world: from.world, constants: slices.Clone(from.constants)}
	for again := true; again; again = random.IntN(2) == 0 {
		i := random.IntN(len(g.symbols))
		t := g.symbols[i].class.in(p.types)
		near := p.constants[random.IntN(len(p.constants))].ZExt(t.Bits)
		switch p.constants[i] = interesting(t, random); random.IntN(8) {
		case 0:
			p.constants[i] = near.Add(num.FromInt(t.Bits, random.Int64N(3)-1))
		case 1:
			p.constants[i] = unaries[random.IntN(len(unaries))].apply(near)
		case 2:
			p.constants[i] = binaries[random.IntN(plainBinaries)].apply(p.constants[i], near)
		}
	}
	return p
}

// withInputs returns cases of the points on single inputs.
func (g *guess) withInputs(points []*point, total int, random *rand.Rand) (all []*point) {
	for _, p := range points {
		slots, _ := g.slotsAt(p)
		inputs := p.world.inputs
		for i := range min(len(inputs), max(2, total/len(points))) {
			// The first is the one that last showed a fault.
			q := &point{world: p.world, constants: p.constants, inputs: inputs[i]}
			if i > 0 && len(g.symbols) > 0 {
				q.inputs = inputs[random.IntN(len(inputs))]
			}
			q.verdict, all = p.run(q.inputs, slots), append(all, q)
		}
	}
	return all
}
