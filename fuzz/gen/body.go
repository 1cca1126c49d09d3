package gen

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// A body is a function under construction. Its parameters come into being as
// they are needed, and its result type is that of the first value returned.
type body struct {
	fn       *ir.Function
	b        ir.Builder
	params   []*ir.Param
	sealed   bool // no parameter may be added
	variadic bool
	result   *ir.Type

	// These hold what dominates the current block.
	values    []available
	objects   []object
	indices   []index
	variables []variable
}

// available is a value that later steps may use. One that is pending must
// still reach a result or an effect, or the optimizer would delete it.
type available struct {
	ir.Value
	pending bool
}

// A scope marks how much was available when a nested region began.
type scope struct{ values, objects, indices int }

func (g *generator) open() scope { return scope{len(g.values), len(g.objects), len(g.indices)} }

func (g *generator) close(s scope) {
	g.values, g.objects, g.indices = g.values[:s.values], g.objects[:s.objects], g.indices[:s.indices]
}

// offer makes v available, and keep makes it pending as well.
func (g *generator) offer(v ir.Value) { g.add(v, false) }
func (g *generator) keep(v ir.Value)  { g.add(v, true) }

func (g *generator) add(v ir.Value, pending bool) {
	if isNumeric(v.Type()) && !ir.IsConstant(v) {
		g.values = append(g.values, available{v, pending})
	}
}

// define gives f a body. If f's type has a result, its signature is final.
func (g *generator) define(f *ir.Function, build func()) {
	outer := g.body
	g.body = &body{fn: f, params: f.Params, variadic: f.Sig.Variadic}
	if !f.Result().IsVoid() {
		g.result, g.sealed = f.Result(), true
	}
	g.enter(f.NewBlock(""))
	build()
	if g.b.Block.Terminator() == nil {
		g.ret(scope{})
	}
	if !g.sealed {
		f.RetAttrs = g.valueAttrs(g.result)
	}
	f.SetSignature(g.result, g.variadic, g.params...)
	if f.Linkage.IsLocal() && g.may(Attributes, 2) && !slices.ContainsFunc(ir.Reach(f), mayNotReturn) { // as earlier passes would have found
		f.Attrs = f.Attrs.With(ir.Attr{Kind: ir.AttrNoUnwind}).With(ir.Attr{Kind: ir.AttrWillReturn})
	}
	g.body = outer
}

func mayNotReturn(s ir.Symbol) bool {
	f, ok := s.(*ir.Function)
	return ok && f.IsDeclaration() && !f.Attrs.Has(ir.AttrWillReturn) && (!f.IsIntrinsic() || f.Intrinsic() == ir.Trap)
}

func (g *generator) block() *ir.Block { return g.fn.NewBlock("") }

// enter places a block after the others, and goes on in it.
func (g *generator) enter(b *ir.Block) {
	g.fn.Blocks = append(g.fn.Blocks, b)
	g.b.Block = b
}

// passable reports whether an argument or a result may have type t.
func (g *generator) passable(t *ir.Type) bool {
	return g.has(RichSignatures) || !t.IsVector() && !t.IsAggregate() && t.Bits <= 64
}

// asPassable returns t, or the nearest type that is passable.
func (g *generator) asPassable(t *ir.Type) *ir.Type {
	switch {
	case g.passable(t):
		return t
	case g.passable(t.Scalar()):
		return t.Scalar()
	}
	return ir.I64
}

func (g *generator) roomForParam() bool { return !g.sealed && len(g.params) < g.MaxParams }

func (g *generator) addParam(t *ir.Type) *ir.Param {
	p := ir.NewParam("", t)
	g.params = append(g.params, p)
	return p
}

// operand returns a value of type t, other than those to avoid if it can:
// mostly the latest pending one, or else an old one or a new input.
func (g *generator) operand(t *ir.Type, avoid ...ir.Value) ir.Value {
	old := make([]ir.Value, 0, 16)
	for i := len(g.values) - 1; i >= 0 && len(old) < cap(old); i-- {
		v := &g.values[i]
		if v.Type() != t || slices.Contains(avoid, v.Value) {
			continue
		}
		if v.pending && !g.oneIn(8) {
			v.pending = false
			return v.Value
		}
		old = append(old, v.Value)
	}
	for _, p := range g.params {
		if p.Type() == t && !slices.Contains(avoid, ir.Value(p)) {
			old = append(old, p, p)
		}
	}
	if len(old) > 0 && (!g.roomForParam() || !g.oneIn(4)) {
		return pick(g, old...)
	}
	return g.input(t)
}

// input returns a new value of type t that the compiler knows little about.
func (g *generator) input(t *ir.Type) ir.Value {
	if g.roomForParam() && g.passable(t) {
		p := g.addParam(t)
		p.Attrs = g.valueAttrs(t)
		return p
	}
	if g.roomForParam() && g.coin() {
		return g.convert(g.input(g.asPassable(t)), t)
	}
	v := g.anyValue()
	if v == nil {
		return g.constant(t)
	}
	v = g.convert(v, t)
	g.offer(v)
	return v
}

// anyValue returns a value of any numeric type, or nil if there is none to be had.
func (g *generator) anyValue() ir.Value {
	if i := g.intn(len(g.params) + len(g.values)); i < len(g.values) {
		return g.values[i].Value
	}
	for i, first := 0, g.intn(len(g.params)); i < len(g.params); i++ {
		if p := g.params[(first+i)%len(g.params)]; isNumeric(p.Type()) {
			return p
		}
	}
	if g.roomForParam() {
		return g.addParam(ir.I64)
	}
	return nil
}

// operandOrConstant returns an operand, or one time in n a constant.
func (g *generator) operandOrConstant(t *ir.Type, n int) ir.Value {
	if g.oneIn(n) {
		return g.constant(t)
	}
	return g.operand(t)
}

// latest returns the newest pending value, or nil.
func (g *generator) latest() ir.Value {
	for _, v := range slices.Backward(g.values) {
		if v.pending {
			return v.Value
		}
	}
	return nil
}

// takePending returns the values of a scope that are pending, which they then no longer are.
func (g *generator) takePending(s scope) []ir.Value {
	var taken []ir.Value
	for i := s.values; i < len(g.values); i++ {
		if v := &g.values[i]; v.pending {
			v.pending = false
			taken = append(taken, v.Value)
		}
	}
	return taken
}

// gather returns a value of type t. Whatever is pending in the scope is either
// part of it or has been made visible in another way.
func (g *generator) gather(s scope, t *ir.Type) ir.Value {
	pending := g.takePending(s)
	if len(pending) == 0 {
		return g.operandOrConstant(t, 3)
	}
	return g.combine(pending, t)
}

func (g *generator) combine(values []ir.Value, t *ir.Type) ir.Value {
	last := len(values) - 1
	sum := g.convert(values[last], t)
	for _, v := range values[:last] {
		if t.IsAggregate() {
			sum = g.withMember(sum, v)
		} else if !g.observe(v) {
			sum = g.blend(sum, g.convert(v, t))
		}
	}
	return sum
}

// blend joins two values of one type so that each bit of either matters.
func (g *generator) blend(x, y ir.Value) ir.Value {
	if x.Type().Scalar().IsFloat() {
		return g.b.Binary(pick(g, ir.FAdd, ir.FSub), x, y)
	}
	if x == y {
		return x
	}
	return g.b.Binary(pick(g, ir.Xor, ir.Add, ir.Sub), x, y)
}

// observe lets the outside see v, if the features give a way. That keeps v's
// poison, and its instructions, apart from those of other values.
func (g *generator) observe(v ir.Value) bool {
	t := v.Type()
	switch {
	case g.has(Globals) && !t.Scalable && (!g.has(ExternalCalls) || g.coin()):
		if t.Scalar().Bits%8 != 0 {
			t = t.WithScalar(g.intAtLeast(t.Scalar().Bits))
			v = g.convert(v, t)
		}
		out := g.module.AddGlobal(g.symbol("out"), t, ir.Zero(t))
		out.Align = g.layout.Align(t)
		g.b.Store(v, out, out.Align)
	case g.has(ExternalCalls) && g.passable(t):
		use := g.module.AddFunction(g.symbol("use"), ir.Func(ir.Void, t))
		use.Attrs = ir.Attrs{{Kind: ir.AttrNoUnwind}, {Kind: ir.AttrWillReturn}}
		g.b.Call(use, v)
	default:
		return false
	}
	return true
}

// ret returns what is pending in a scope.
func (g *generator) ret(s scope) {
	if g.result == ir.Void {
		for _, v := range g.takePending(s) {
			g.observe(v)
		}
		g.b.Ret(nil)
		return
	}
	if g.result != nil {
		g.b.Ret(g.gather(s, g.result))
		return
	}
	pending := g.takePending(s)
	if len(pending) == 0 {
		pending = append(pending, g.operand(g.theme.scalar))
	}
	if n := len(pending); n > 1 && n <= 4 && g.may(Aggregates|RichSignatures, 2) && !slices.ContainsFunc(pending, isScalable) {
		all := g.structOf(pending)
		g.result = all.Type()
		g.b.Ret(all)
		return
	}
	// The widest value loses nothing by taking the others in.
	widest := slices.MaxFunc(pending, func(a, b ir.Value) int {
		return int(g.layout.Bits(a.Type())) - int(g.layout.Bits(b.Type()))
	})
	g.result = g.asPassable(widest.Type())
	g.b.Ret(g.combine(pending, g.result))
}
