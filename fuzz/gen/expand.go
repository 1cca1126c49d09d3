package gen

import (
	"math"
	"regexp"
	"strconv"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// An expansion turns one idiom into instructions. It converts an operand of the
// wrong type, so no idiom, and no near miss of one, can give invalid IR.
type expansion struct {
	*generator
	shape   *ir.Type
	scalars [roleCount]*ir.Type // chosen when first needed
	done    []ir.Value          // by node
	slots   []decision
	bound   []ir.Value // the variables' values
	reused  []ir.Value // those that get a second use
	uneven  bool       // named constants differ from lane to lane
	plain   bool       // variables are not wrapped in facts
	// throughout are flags that every instruction gets if it can, as from a front end.
	throughout ir.Flags

	position int    // counts operand positions
	misses   [2]int // the positions at which the idiom is broken
}

// A decision is what the nodes that share a slot have in common.
type decision struct {
	made  bool
	index int
	lanes []int
}

// idiom expands an idiom of any family, mostly at the type of the latest value.
func (g *generator) idiom() {
	t := g.theme
	if g.oneIn(10) {
		t = g.newTheme(true)
	} else if v := g.latest(); v != nil {
		t.shape = v.Type()
		if scalar := v.Type().Scalar(); scalar.IsFloat() {
			t.float, t.floaty = scalar, true
		} else if scalar != ir.I1 {
			t.scalar = scalar
		}
	}
	f := g.family(t)
	if f == vectorIdioms && !t.shape.IsVector() {
		t.shape = g.vectorOf(t.scalar)
	}
	g.keep(g.expand(f, t))
}

func (g *generator) family(t theme) family {
	weights := [familyCount]int{
		algebraIdioms: 10, bitIdioms: 10, compareIdioms: 14, selectIdioms: 12, castIdioms: 14, loweringIdioms: 2, rareIdioms: 1,
	}
	if g.has(BackendShapes) {
		weights[loweringIdioms] = 20
	}
	if t.floaty {
		weights[floatIdioms], weights[convertIdioms], weights[rareIdioms] = 100, 70, 5
	}
	if t.shape.IsVector() {
		weights[vectorIdioms] = 45
	} else if g.has(Vectors) {
		weights[vectorIdioms] = 2
	}
	return family(g.weighted(weights[:]...))
}

// expand makes an instance of one of a family's idioms, or a near miss of one.
func (g *generator) expand(f family, t theme) ir.Value {
	all := g.lib.families[f]
	chosen := pick(g, all...)
	for try := 0; !g.has(chosen.root.needs); try++ {
		if chosen = pick(g, all...); try == 8 {
			chosen = g.lib.families[algebraIdioms][0]
		}
	}
	return g.instantiate(chosen, t, f >= integerFacts)
}

func (g *generator) instantiate(chosen *idiom, t theme, plain bool) ir.Value {
	e := &expansion{
		generator: g, shape: t.shape, plain: plain,
		done: make([]ir.Value, chosen.nodes), slots: make([]decision, chosen.slots),
	}
	e.scalars[baseRole], e.scalars[floatRole] = t.scalar, t.float
	e.uneven = isFixedVector(t.shape) && g.oneIn(3)
	for i := range g.weighted(3, 4, 2) {
		e.misses[i] = 1 + g.intn(chosen.size)
	}
	if !g.careful && g.oneIn(10) {
		e.throughout = pick(g, ir.NSW, ir.NSW, ir.NUW, ir.NSW|ir.NUW, ir.Exact|ir.Disjoint) | pick(g, ir.NNaN, ir.NInf, ir.NSZ, ir.NNaN|ir.NInf|ir.NSZ)
	}
	result := e.value(chosen.root, nil)
	if len(e.bound) > 0 && g.may(Flags|Volatile, 6) {
		e.decoy()
	}
	for _, v := range e.reused {
		if v != result {
			g.keep(v)
		}
	}
	return result
}

// fact returns a value of type t about which an analysis can learn something.
func (g *generator) fact(t *ir.Type) ir.Value {
	at, f := g.theme, integerFacts
	if at.shape = t; t.Scalar().IsFloat() {
		at.float, f = t.Scalar(), floatFacts
	} else {
		at.scalar = t.Scalar()
	}
	return g.convert(g.expand(f, at), t)
}

func (e *expansion) typeOf(r role) *ir.Type {
	switch r {
	case laneRole:
		return e.scalars[baseRole]
	case floatLaneRole:
		return e.scalars[floatRole]
	}
	return e.shape.WithScalar(e.scalarOf(r))
}

func (e *expansion) scalarOf(r role) *ir.Type {
	if e.scalars[r] != nil {
		return e.scalars[r]
	}
	base, float := e.scalars[baseRole], e.scalars[floatRole]
	t := ir.I1
	switch r {
	case narrowRole:
		t = e.narrower(base)
	case wideRole:
		t = e.wider(base)
	case doubleRole:
		if t = ir.Int(2 * base.Bits); !e.allowsWidth(t.Bits) {
			t = e.wider(base)
		}
	case exponentRole:
		t = ir.I32
	case narrowFloatRole, wideFloatRole:
		t = e.otherFloat(float, r == wideFloatRole)
	case floatBitsRole:
		t = ir.Int(float.Bits)
	}
	e.scalars[r] = t
	return t
}

// decide returns a number below n, the same for every node of a slot.
func (e *expansion) decide(slot, n int) int {
	d := &e.slots[slot]
	if !d.made {
		d.made, d.index = true, e.intn(n)
	}
	return d.index % n
}

// resolve follows choices down to a node that is none.
func (e *expansion) resolve(n *node) *node {
	for n.kind >= choiceNode {
		i := e.decide(n.slot, len(n.args))
		for range n.args {
			if !e.has(n.args[i].needs) {
				i = (i + 1) % len(n.args)
			}
		}
		n = n.args[i]
	}
	return n
}

// literal reports whether n takes its type from where it stands.
func (e *expansion) literal(n *node) bool {
	n = e.resolve(n)
	if n.kind != callNode {
		return n.kind == constantNode
	}
	for _, arg := range n.args {
		if !e.literal(arg) {
			return false
		}
	}
	return n.role == noRole
}

// value expands n at one operand position. The hint, if any, is the type wanted.
func (e *expansion) value(n *node, hint *ir.Type) ir.Value {
	e.position++
	miss := e.position == e.misses[0] || e.position == e.misses[1]
	n = e.resolve(n)
	v := e.done[n.id]
	switch {
	case n.kind == constantNode:
		if hint == nil {
			hint = e.typeOf(baseRole)
		}
		v = e.namedConstant(n, hint)
	case v != nil:
	case n.kind == variableNode:
		v = e.bind(e.typeOf(n.role))
		e.done[n.id] = v
	default:
		inside := miss && (e.position == 1 || e.coin())
		miss = miss && !inside
		v = e.call(n, hint, inside)
		if !e.literal(n) {
			e.done[n.id] = v
			e.offer(v)
		}
	}
	if miss && isNumeric(v.Type()) {
		return e.missValue(v)
	}
	return v
}

// bind returns a value for a variable.
func (e *expansion) bind(t *ir.Type) ir.Value {
	var v ir.Value
	switch latest := e.latest(); {
	case e.plain || latest != nil && latest.Type() == t:
		v = e.operand(t, e.bound...)
	case t.Scalar() == ir.I1 && e.coin():
		compared := t.WithScalar(e.scalars[baseRole])
		v = e.b.Cmp(e.intPredicate(), e.operand(compared), e.constant(compared))
	case e.oneIn(10):
		v = e.fact(t)
	default:
		v = e.operand(t, e.bound...)
	}
	e.bound = append(e.bound, v)
	return v
}

func (e *expansion) usable(op *operation) bool { return e.has(op.needs) && e.allows(op.intrinsic) }

// call expands an operation. A miss changes it, its flags or its operands' order.
func (e *expansion) call(n *node, hint *ir.Type, miss bool) ir.Value {
	first := e.decide(n.slot, len(n.ops))
	op := n.ops[first]
	for i := 1; i < len(n.ops) && !e.usable(op); i++ {
		op = n.ops[(first+i)%len(n.ops)]
	}
	c := call{node: n, args: e.operands(n, op, hint), flags: n.flags}
	if !e.usable(op) {
		return c.args[0]
	}
	if miss {
		op = e.missCall(op, &c)
	}
	return op.emit(e, c)
}

// operands expands the arguments of a call, and gives each the type that op needs.
func (e *expansion) operands(n *node, op *operation, hint *ir.Type) []ir.Value {
	if op.changesType {
		hint = nil
	}
	args := make([]ir.Value, len(n.args))
	var shared *ir.Type
	for i, arg := range n.args {
		kind := op.operands[i]
		switch {
		case e.literal(arg):
		case kind.isShared():
			if args[i] = e.value(arg, hint); shared == nil {
				shared = args[i].Type()
				hint = shared
			}
		default:
			args[i] = e.value(arg, nil)
		}
	}
	shared = e.sharedType(op, hint)
	for i, kind := range op.operands {
		t := kind.typeBeside(shared, args[i])
		if args[i] == nil {
			args[i] = e.value(n.args[i], t)
		}
		args[i] = e.convert(args[i], t)
	}
	return args
}

// sharedType returns t if op's like operands can have that type, or else one that they can.
func (e *expansion) sharedType(op *operation, t *ir.Type) *ir.Type {
	if t == nil || !isNumeric(t) {
		t = e.typeOf(baseRole)
	}
	for _, kind := range op.operands {
		switch {
		case kind == intOperand && !t.Scalar().IsInt():
			t = t.WithScalar(e.scalars[baseRole])
		case kind == floatOperand && !t.Scalar().IsFloat():
			t = t.WithScalar(e.scalars[floatRole])
		}
	}
	if op.onVectors && !t.IsVector() && e.usable(op) {
		if e.shape.IsVector() {
			return e.shape.WithScalar(t)
		}
		e.shape = e.vectorOf(t)
		return e.shape
	}
	return t
}

var constantName = regexp.MustCompile(`^([CKPM]\d|W|SMIN|SMAX|UMAX|TINY|NAN|-?INF|-?\d+(\.\d+)?)$`)

// namedConstant returns the constant n at type t.
func (e *expansion) namedConstant(n *node, t *ir.Type) ir.Value {
	if n.name[0] == 'C' || n.name[0] == 'K' || n.name[0] == 'P' || n.name[0] == 'M' {
		return e.symbolicConstant(n, t)
	}
	scalar := t.Scalar()
	width := scalar.Bits
	if n.role != noRole {
		width = e.scalarOf(n.role).Bits
	}
	x, signed := num.Int{}, false
	switch n.name {
	case "W":
		x = num.FromInt(32, int64(width))
	case "UMAX":
		x = num.Ones(width)
	case "SMAX":
		x = num.MaxSigned(width)
	case "SMIN":
		x, signed = num.MinSigned(width), true
	default:
		return numberConstant(n.name, t)
	}
	switch {
	case scalar.IsFloat():
		return ir.ConstBits(t, num.FromUint(scalar.Bits, formatOf(scalar).FromInt(x, signed)))
	case signed:
		return ir.ConstBits(t, x.SExt(scalar.Bits))
	}
	return ir.ConstBits(t, x.ZExt(scalar.Bits))
}

func numberConstant(name string, t *ir.Type) ir.Value {
	scalar := t.Scalar()
	if name == "TINY" {
		return ir.ConstBits(t, num.FromUint(scalar.Bits, 1<<formatOf(scalar).FractionBits()))
	}
	x, _ := strconv.ParseFloat(name, 64) // The parser has checked it.
	switch {
	case scalar.IsFloat():
		return ir.ConstBits(t, floatEncoding(scalar, x))
	case math.IsInf(x, 0) || math.IsNaN(x):
		return ir.Zero(t)
	}
	return ir.ConstInt(t, int64(x))
}

// symbolicConstant returns C1, K1, P1 or M1, which keeps its value throughout the idiom.
func (e *expansion) symbolicConstant(n *node, t *ir.Type) ir.Value {
	old := e.done[n.id]
	if old != nil && old.Type() == t {
		return old
	}
	choose := func(scalar *ir.Type) num.Int {
		switch {
		case n.name[0] == 'C' || scalar.IsFloat():
			return e.anyBits(scalar)
		case n.name[0] == 'K':
			e.integers = append(e.integers, num.FromInt(scalar.Bits, int64(e.shiftAmount(scalar.Bits))))
		case n.name[0] == 'P':
			e.integers = append(e.integers, e.powerOfTwo(scalar.Bits))
		default:
			e.integers = append(e.integers, e.lowMask(scalar.Bits))
		}
		return e.integers[len(e.integers)-1]
	}
	if x, ok := ir.BitsOf(old); ok {
		return ir.ConstBits(t, retyped(x, old.Type().Scalar(), t.Scalar(), e.coin()))
	}
	if e.uneven && isFixedVector(t) {
		e.done[n.id] = e.laneConstants(t, choose)
	} else {
		e.done[n.id] = ir.ConstBits(t, choose(t.Scalar()))
	}
	return e.done[n.id]
}

// retyped returns what a cast would make of a constant.
func retyped(x num.Int, from, to *ir.Type, signed bool) num.Int {
	switch {
	case from.IsFloat() && to.IsFloat():
		return floatEncoding(to, formatOf(from).Float64(x.Uint64()))
	case from.IsFloat():
		x, _ = formatOf(from).ToInt(x.Uint64(), to.Bits, signed)
		return x
	case to.IsFloat():
		return num.FromUint(to.Bits, formatOf(to).FromInt(x, signed))
	case signed:
		return x.SExt(to.Bits)
	}
	return x.ZExt(to.Bits)
}
