package gen

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// helper adds an internal function with no body yet.
func (g *generator) helper(sig *ir.Type) *ir.Function {
	f := g.module.AddFunction(g.symbol("fn"), sig)
	f.Linkage = ir.Internal
	if !sig.Variadic && g.may(Attributes, 4) {
		f.Conv = ir.FastConv
	}
	if g.may(Attributes, 3) {
		f.Attrs = ir.Attrs{{Kind: pick(g, ir.AttrNoInline, ir.AttrNoInline, ir.AttrAlwaysInline, ir.AttrMustProgress)}}
	}
	return f
}

// signature returns a function type with n parameters after the leading ones.
func (g *generator) signature(n int, leading ...*ir.Type) *ir.Type {
	result := g.asPassable(g.valueType())
	if g.may(Aggregates|RichSignatures, 6) {
		result = g.aggregateType(0)
	}
	params := leading
	for range min(n, g.MaxParams-len(leading)) {
		params = append(params, g.asPassable(g.valueType()))
	}
	return ir.Func(result, params...)
}

// call calls f with the given arguments, and with operands for the rest. The
// call repeats f's attributes, some of which are part of the convention.
func (g *generator) call(f *ir.Function, args ...ir.Value) *ir.Instr {
	for _, p := range f.Params[min(len(args), len(f.Params)):] {
		if g.oneIn(5) || p.Type().IsAggregate() {
			args = append(args, g.constant(p.Type()))
		} else {
			args = append(args, g.operand(p.Type(), args...))
		}
	}
	in := g.b.Call(f, args...)
	in.Call.RetAttrs = f.RetAttrs
	for i, p := range f.Params {
		if p.Attrs != nil {
			in.Call.SetArg(i, p.Attrs)
		}
	}
	if g.oneIn(4) && !slices.ContainsFunc(args, func(v ir.Value) bool { return v.Type().IsPointer() }) {
		in.Call.Tail = ir.Tail
	}
	return in
}

// callHelper calls a new function once or twice, for the inliner and for the
// passes that look across calls.
func (g *generator) callHelper() {
	f := g.helper(ir.Func(ir.Void))
	var args []ir.Value
	o, passesObject := object{}, false
	if g.oneIn(3) {
		o, passesObject = g.object(1, 1, false)
	}
	g.define(f, func() {
		if passesObject {
			args = append(args, o.ptr)
			g.accessesTo(g.objectParam(o))
		}
		g.nested()
	})
	for range pick(g, 1, 1, 2) {
		in := g.call(f, args...)
		if !g.careful && f.RetAttrs == nil {
			in.Call.RetAttrs = g.promises(in.Type(), 4)
			g.annotate(in)
		}
		g.keepMembers(in)
	}
	if passesObject && g.coin() {
		g.accessesTo(o)
	}
}

// callForPointer gets a pointer, which may be null, through one call or two.
// The calls may promise more of it than is true on every input.
func (g *generator) callForPointer() {
	o, ok := g.object(8, 1, false)
	if !ok || o.ptr.Type() != ir.Ptr {
		return
	}
	t, null := g.accessType(4), ir.Zero(ir.Ptr)
	var at place
	f := g.helper(ir.Func(ir.Void))
	g.define(f, func() {
		at = g.address(g.objectParam(o), t)
		g.result = ir.Ptr
		g.b.Ret(g.b.Select(g.condition(), at.ptr, pick[ir.Value](g, null, g.params[0])))
	})
	pointerFrom := func(callee *ir.Function, from ir.Value) ir.Value {
		in := g.call(callee, from)
		if g.has(Attributes) && !g.oneIn(3) {
			in.Call.RetAttrs = ir.Attrs{pick(g, ir.Attr{Kind: ir.AttrNonNull}, ir.Attr{Kind: ir.AttrNoUndef},
				ir.IntAttr(ir.AttrAlign, o.align), ir.IntAttr(ir.AttrDereferenceableOrNull, uint64(g.sizeOf(t))))}
		}
		return in
	}
	if inner := f; !g.oneIn(3) {
		if g.has(Attributes) && !g.oneIn(4) { // What the outer call promises then has a call to move to.
			inner.Attrs = ir.Attrs{{Kind: ir.AttrNoInline}, {Kind: ir.AttrNoUnwind}, {Kind: ir.AttrWillReturn}}
		}
		f = g.helper(ir.Func(ir.Void))
		g.define(f, func() {
			p := pointerFrom(inner, g.objectParam(o).ptr)
			if !g.oneIn(4) {
				g.observe(g.b.Cmp(ir.EQ, p, null))
			}
			g.result = ir.Ptr
			g.b.Ret(p)
		})
	}
	p := pointerFrom(f, o.ptr)
	switch found := g.b.Cmp(ir.NE, p, null); g.intn(3) {
	case 0:
		g.keep(found)
	case 1:
		g.keep(g.load(t, place{g.b.Select(found, p, o.ptr), at.align}))
	default:
		g.keep(g.operand(t)) // Only the calls' effects count.
	}
}

// objectParam adds a parameter that stands for the caller's object.
func (g *generator) objectParam(o object) object {
	p := g.addParam(o.ptr.Type())
	if g.may(Attributes, 2) {
		p.Attrs = ir.Attrs{pick(g, ir.IntAttr(ir.AttrAlign, o.align), ir.IntAttr(ir.AttrDereferenceable, uint64(o.size)), ir.Attr{Kind: ir.AttrNoUndef})}
	}
	o.ptr = p
	g.objects = append(g.objects, o)
	return o
}

// recursion calls a function that counts down to a base case: by a tail call,
// with an accumulator, twice over, or by way of a second function.
func (g *generator) recursion() {
	counter := g.asPassable(g.counterType())
	sig := g.signature(g.between(1, 2), counter)
	if sig.Elem.IsAggregate() || g.coin() {
		sig = ir.Func(sig.Fields[1], sig.Fields...)
	}
	cycle := []*ir.Function{g.helper(sig)}
	if g.oneIn(5) {
		cycle = append(cycle, g.helper(sig))
	}
	calls, limit := pick(g, 1, 1, 1, 2), g.tripLimit(7)
	outerTrips := g.trips
	g.trips *= limit
	if calls == 2 {
		limit = min(limit, 3)
	}
	for i, f := range cycle {
		g.define(f, func() { g.recursiveBody(cycle[(i+1)%len(cycle)], calls) })
	}
	g.trips = outerTrips
	g.keep(g.call(cycle[0], g.bounded(counter, limit)))
}

func (g *generator) recursiveBody(callee *ir.Function, calls int) {
	left := g.params[0]
	base, step := g.block(), g.block()
	g.branchEitherWay(g.b.Cmp(pick(g, ir.EQ, ir.SLE), left, ir.Zero(left.Type())), base, step)
	s := g.open()
	g.enter(base)
	g.b.Ret(g.operandOrConstant(g.result, 2))
	g.close(s)

	g.enter(step)
	fewer := g.b.Binary(ir.Add, left, ir.ConstInt(left.Type(), -1))
	if g.coin() {
		g.nested()
	}
	other := g.gather(s, g.result)
	args := []ir.Value{fewer}
	accumulates := !g.oneIn(3)
	if !accumulates {
		args = append(args, g.convert(other, callee.Params[1].Type()))
	}
	var v ir.Value = g.call(callee, args...)
	if calls == 2 {
		v = g.accumulate(v, g.call(callee, fewer))
	}
	if accumulates {
		v = g.accumulate(v, other)
		// Whoever turns this into a loop reverses the order, and so must drop the flags.
		if in, ok := v.(*ir.Instr); ok && g.coin() {
			in.Flags |= g.someFlags(in)
		}
	}
	g.b.Ret(v)
}

// callIndirect calls one of a few functions, chosen by a select or from a constant table.
func (g *generator) callIndirect() {
	sig := g.signature(g.between(1, 2))
	callees := make([]ir.Value, g.between(2, 4))
	for i := range callees {
		f := g.helper(sig)
		f.Conv = ir.CConv
		g.define(f, g.nested)
		callees[i] = f
	}
	var callee ir.Value
	if g.may(Globals, 2) || g.has(Globals|BackendShapes) {
		table := g.constantTable(callees)
		at := g.element(table, ir.Ptr, g.bounded(g.indexType(), len(callees)-1))
		callee = g.b.Load(ir.Ptr, at.ptr, at.align)
	} else {
		callee = callees[0]
		for _, other := range callees[1:] {
			callee = g.b.Select(g.condition(), callee, other)
		}
	}
	in := g.call(callees[0].(*ir.Function))
	in.SetArg(len(in.Args())-1, callee)
	g.keepMembers(in)
}

// external declares a function.
func (g *generator) external(sig *ir.Type) *ir.Function {
	f := g.module.AddFunction(g.symbol("ext"), sig)
	for _, p := range f.Params {
		p.Attrs = g.valueAttrs(p.Type()).Without(ir.AttrRange, ir.AttrNoFPClass)
	}
	return f
}

// callExternal calls a declaration, which may be an event or a mere function of
// its arguments and of memory.
func (g *generator) callExternal() {
	var args []ir.Value
	o, passesObject := object{}, false
	if g.oneIn(3) {
		if o, passesObject = g.object(1, 1, true); passesObject {
			args = append(args, o.ptr)
		}
	}
	f := g.external(g.signature(g.few(4), typesOf(args)...))
	if g.may(Attributes, 2) {
		effects := pick(g, ir.MemoryEffects{}, ir.UniformEffects(ir.Read), ir.MemoryEffects{Arg: ir.ReadWrite}, ir.MemoryEffects{Arg: ir.Read})
		f.Attrs = ir.Attrs{{Kind: ir.AttrNoUnwind}, {Kind: ir.AttrWillReturn}, {Kind: ir.AttrMemory, Memory: effects}}
		if passesObject && g.coin() {
			f.Params[0].Attrs = ir.Attrs{{Kind: ir.AttrCaptures}}
		}
	}
	first := g.call(f, args...)
	g.keepMembers(first)
	if passesObject {
		g.accessesTo(o)
	}
	if g.oneIn(3) {
		g.keepMembers(g.call(f, slices.Clone(first.CallArgs())...))
	}
}

// callWithCopy gives a declaration a temporary in the place of an object, as front ends do for arguments and results.
func (g *generator) callWithCopy() {
	t := ir.Array(g.between(1, 4), pick(g, ir.I64, ir.I32))
	o, ok := g.object(g.sizeOf(t), 1, true)
	if !ok || o.ptr.Type() != ir.Ptr || !g.roomOnStack(t) {
		return
	}
	temporary, size := g.alloca(t, pick(g, o.align, 8)), ir.ConstInt(ir.I64, int64(g.sizeOf(t)))
	f := g.external(g.signature(0, ir.Ptr))
	param := f.Params[0]
	if g.may(Attributes, 2) {
		f.Attrs = ir.Attrs{{Kind: ir.AttrNoUnwind}}
		param.Attrs = ir.Attrs{{Kind: ir.AttrNoAlias}, {Kind: ir.AttrCaptures}}
	}
	if g.oneIn(6) {
		g.keepMembers(g.call(f, temporary.ptr))
		g.copyBytes(ir.MemCpy, o.place, temporary, size)
	} else {
		if g.may(StructPassing, 2) {
			param.Attrs = ir.Attrs{{Kind: ir.AttrByVal, Type: t}, ir.IntAttr(ir.AttrAlign, temporary.align)}
		} else if g.has(Attributes) {
			param.Attrs = param.Attrs.With(ir.Attr{Kind: ir.AttrReadOnly})
		}
		if g.copyBytes(ir.MemCpy, temporary, o.place, size); g.oneIn(4) {
			g.accessesTo(o)
		}
		g.keepMembers(g.call(f, temporary.ptr))
	}
	if g.coin() {
		g.accessesTo(o)
	}
}

// followReturned reads through what a declaration returns, which may be the object that it was given. What is read may only be assumed of.
func (g *generator) followReturned() {
	o, ok := g.object(1, 1, true)
	if !ok || o.ptr.Type() != ir.Ptr {
		return
	}
	f := g.external(ir.Func(ir.Ptr, ir.Ptr))
	if g.has(Attributes) {
		f.Attrs = ir.Attrs{{Kind: ir.AttrNoUnwind}, {Kind: ir.AttrWillReturn}, {Kind: ir.AttrMemory, Memory: pick(g, ir.MemoryEffects{}, ir.UniformEffects(ir.Read))}}
	}
	t := g.accessType(4).Scalar()
	v := g.b.Load(t, g.call(f, o.ptr), 1)
	if t.IsInt() && g.may(Assumptions, 2) {
		g.b.Intrinsic(ir.Assume, ir.Void, g.b.Cmp(pick(g, ir.NE, ir.ULE, ir.SGE), v, g.constant(t)))
	} else {
		g.keep(v)
	}
}

// callWithStruct passes memory by value, or has a result written to it.
func (g *generator) callWithStruct() {
	elem := pick(g, ir.I32, ir.I8, ir.I64, ir.I16)
	t := ir.Array(g.between(1, 5), elem)
	size, align := g.sizeOf(t), g.layout.Align(t)
	o, ok := g.object(size, align, true)
	if !ok || o.ptr.Type() != ir.Ptr {
		return
	}
	f := g.helper(ir.Func(ir.Void))
	byValue := !g.oneIn(3)
	g.define(f, func() {
		if byValue && g.coin() {
			g.input(g.asPassable(g.valueType())) // The struct then starts in another register.
		}
		inner := g.objectParam(object{place: place{o.ptr, align}, size: size})
		p := inner.ptr.(*ir.Param)
		p.Attrs = ir.Attrs{{Kind: ir.AttrByVal, Type: t}, ir.IntAttr(ir.AttrAlign, align)}
		if !byValue {
			p.Attrs[0].Kind, g.result = ir.AttrSRet, ir.Void
		}
		g.accessesTo(inner)
		g.nested()
		if !byValue {
			g.store(g.gather(scope{}, elem), g.address(inner, elem))
		}
	})
	var args []ir.Value
	if first := f.Params[0].Type(); !first.IsPointer() {
		args = append(args, g.operand(first))
	}
	g.keepMembers(g.call(f, append(args, o.ptr)...))
	g.keep(g.load(elem, g.address(o, elem)))
}

// callVariadic passes extra arguments of the types that C promotes to.
func (g *generator) callVariadic() {
	args := []ir.Value{g.operand(ir.I32)}
	for range g.between(1, g.MaxParams-1) {
		t := pick(g, ir.I32, ir.I64)
		if g.may(Floats, 3) {
			t = ir.Double
		}
		args = append(args, g.operandOrConstant(t, 3))
	}
	list := ir.Array(4, ir.I64) // Room for any target's va_list.
	sig := ir.VariadicFunc(g.asPassable(g.theme.scalar), ir.I32)
	switch {
	case g.may(ExternalCalls, 2) || !g.allows(ir.VAStart):
		g.keep(g.call(g.external(sig), args...))
	case g.roomOnStack(ir.Array(2, list)):
		f := g.helper(sig)
		g.define(f, func() { g.readVariadic(list, typesOf(args[1:])) })
		g.keep(g.call(f, args...))
	}
}

func (g *generator) readVariadic(listType *ir.Type, types []*ir.Type) {
	lists := []ir.Value{g.alloca(listType, 8).ptr}
	g.b.Intrinsic(ir.VAStart, ir.Void, lists[0])
	for _, t := range types {
		if len(lists) == 1 && g.oneIn(8) {
			lists = append(lists, g.alloca(listType, 8).ptr)
			g.b.Intrinsic(ir.VACopy, ir.Void, lists[1], lists[0])
		}
		g.keep(g.b.New(ir.VAArg, t, lists[len(lists)-1]))
	}
	for _, list := range lists {
		g.b.Intrinsic(ir.VAEnd, ir.Void, list)
	}
}
