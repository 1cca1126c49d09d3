package encode

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// largestConstant is the size up to which a constant's bytes are spelled out.
// A larger one holds unknown bytes, the same on both sides.
const largestConstant = 4096

// declareGlobals makes an object for each symbol whose address either side uses.
func (w *world) declareGlobals() {
	var order []*object
	for side, f := range []*ir.Function{w.source, w.target} {
		for _, s := range addressed(f) {
			key := symbolKey(s)
			if w.globals[key] == nil {
				w.globals[key] = &object{name: s.Info().Name}
				order = append(order, w.globals[key])
			}
			w.globals[key].symbols[side] = s
		}
	}
	for i, o := range order {
		// One side may not mention a global that the outside can still see.
		for side, f := range []*ir.Function{w.source, w.target} {
			if o.symbols[side] == nil && o.name != "" {
				o.symbols[side] = f.Module().Lookup(o.name)
			}
		}
		w.declareGlobal(o, i+1)
	}
}

// addressed returns the symbols that f reaches other than by calling them.
func addressed(f *ir.Function) []ir.Symbol {
	var found []ir.Symbol
	seen, called := map[ir.Value]bool{}, map[*ir.Function]bool{}
	var visit func(ir.Value)
	var scan func(*ir.Function)
	scan = func(f *ir.Function) {
		if called[f] {
			return
		}
		called[f] = true
		for in := range f.Instrs() {
			args := in.Args()
			if callee := in.CalledFunction(); callee != nil {
				args = args[:len(args)-1]
				scan(callee)
			}
			for _, a := range args {
				visit(a)
			}
		}
	}
	visit = func(v ir.Value) {
		if k, isLiteral := v.(*ir.Const); !ir.IsConstant(v) || isLiteral && k.Elems == nil && k.Expr == nil || seen[v] {
			return
		}
		seen[v] = true
		switch v := v.(type) {
		case *ir.Const:
			for _, o := range v.Operands() {
				visit(o)
			}
		case *ir.Alias:
			visit(v.Target)
		case *ir.Function:
			found = append(found, v)
			scan(v)
		case *ir.Global:
			if found = append(found, v); v.Init != nil {
				visit(v.Init)
			}
		}
	}
	scan(f)
	return found
}

// symbolKey is what identifies a symbol across the two modules.
func symbolKey(s ir.Symbol) string {
	if name := s.Info().Name; name != "" {
		return "@" + name
	}
	return fmt.Sprint(slices.Index(slices.Collect(s.Info().Module().Symbols()), s))
}

func (w *world) declareGlobal(o *object, id int) {
	first, last := o.symbols[0], o.symbols[1]
	if first == nil {
		first = last
	} else if last == nil {
		last = first
	}
	if first.Info().Linkage == ir.ExternWeak {
		panic(unsupported("extern_weak symbol @%s", o.name))
	}
	size, align := w.footprint(first)
	newSize, newAlign := w.footprint(last)
	w.breached = w.breached || meaning.Breach(first, last) != ""
	if !w.breached && (size != newSize || newAlign < align) || first.Type().AddrSpace != last.Type().AddrSpace {
		panic(unsupported("a change to the size or alignment of @%s", o.name))
	}
	if !last.IsDeclaration() && !meaning.Replaceable(last) {
		align = newAlign // the target's definition decides where it lies
	}
	o.size, o.align = w.Uint(64, size), align
	// A definition elsewhere may be larger than the type that we see.
	if g, ok := first.(*ir.Global); ok && (g.IsDeclaration() || meaning.Replaceable(g)) {
		more := w.Var(o.name+".excess", max(min(w.layout.IndexBits(g.Type().AddrSpace), 64)-3, 1))
		o.size, w.ordinary = o.size.Add(more.ZExt(64)), w.ordinary.And(more.Is(0).Or(w.Bool(size == 0)))
	}
	w.loose = true
	w.caveat(w.Bool(first != last && !w.sameDefinition(first, last)), "the definition of @"+o.name+" changed, and is not compared")
	o.lasting = !isMergeable(first) && !meaning.Replaceable(first) // or it may lie where another does
	o.merging = o.lasting && isMergeable(last)
	w.newObject(o, id, first.Type(), nil)
}

func isMergeable(s ir.Symbol) bool {
	g, isVariable := s.(*ir.Global)
	return (!isVariable || g.Constant) && (s.Info().Unnamed == ir.UnnamedAddr || s.Info().Unnamed != "" && s.Info().Linkage.IsLocal())
}

// checkMerging accounts for the globals whose address is significant only in the source.
func (w *world) checkMerging() {
	for _, o := range w.known {
		w.caveat(w.Bool(o.merging && (w.comparesAddresses || o.shown)), "@"+o.name+" is not merged, although it has become unnamed_addr")
	}
}

func (o *object) isThreadLocal() bool {
	return o.symbols[0] != nil && o.symbols[0].Info().ThreadLocal != ""
}

func (w *world) footprint(s ir.Symbol) (size, align uint64) {
	align = meaning.Alignment(w.layout, s)
	switch g, ok := s.(*ir.Global); {
	case !ok:
		return 1, align
	case g.ValueType.Sized():
		return w.size(g.ValueType), align
	}
	return 0, align
}

// sameDefinition reports whether the outside, given the address, would plainly
// find the same thing. A function that it can name is checked on its own.
func (w *world) sameDefinition(a, b ir.Symbol) bool {
	if f, ok := b.(*ir.Function); ok && f.IsDeclaration() {
		old, wasFunction := a.(*ir.Function)
		return wasFunction && !w.promisesMore(old, f)
	}
	x, isVariable := a.(*ir.Global)
	y, stillVariable := b.(*ir.Global)
	if !isVariable || !stillVariable {
		return isVariable == stillVariable && !a.Info().Linkage.IsLocal()
	}
	return x.Constant == y.Constant && x.ExternallyInitialized == y.ExternallyInitialized && x.ThreadLocal == y.ThreadLocal &&
		(x.Init == nil) == (y.Init == nil) && (x.Init == nil || sameConstant(x.Init, y.Init))
}

func sameConstant(a, b ir.Value) bool {
	x, isConst := a.(*ir.Const)
	y, stillConst := b.(*ir.Const)
	switch {
	case isConst != stillConst || !ir.SameShape(a.Type(), b.Type()):
		return false
	case !isConst:
		s, ok := a.(ir.Symbol)
		t, still := b.(ir.Symbol)
		return ok && still && symbolKey(s) == symbolKey(t)
	case x.Kind != y.Kind || !x.Bits.Eq(y.Bits) || x.Bytes != y.Bytes:
		return false
	case x.Kind == ir.ExprConst:
		p, q := x.Expr, y.Expr
		if p.Op != q.Op || p.Flags != q.Flags || p.Pred != q.Pred || !slices.Equal(p.Indices, q.Indices) ||
			p.ElemType != nil && !ir.SameShape(p.ElemType, q.ElemType) {
			return false
		}
	}
	return slices.EqualFunc(x.Operands(), y.Operands(), sameConstant)
}

// address evaluates a symbol.
func (r *run) address(v ir.Value) lane {
	if a, ok := v.(*ir.Alias); ok {
		if a.IFunc || meaning.Replaceable(a) {
			panic(unsupported("ifunc or weak alias @%s", a.Name))
		}
		return r.constant(a.Target)[0]
	}
	s, ok := v.(ir.Symbol)
	if !ok {
		panic(unsupported("inline assembly"))
	}
	return r.pointerTo(r.globals[symbolKey(s)], s.Type())
}

// symbol returns this side's declaration of a global, or nil.
func (r *run) symbol(o *object) ir.Symbol {
	if r.isTarget {
		return o.symbols[1]
	}
	return o.symbols[0]
}

// isConstant reports whether this side may not write to o.
func (r *run) isConstant(o *object) bool {
	if o.kind != globalObject {
		return false
	}
	g, ok := r.symbol(o).(*ir.Global)
	return !ok || g.Constant
}

// constantBytes returns the contents of a global that cannot change, or nil.
func (r *run) constantBytes(o *object) []lane {
	g, ok := r.symbol(o).(*ir.Global)
	if !ok || !g.Constant || meaning.Replaceable(g) || g.ExternallyInitialized {
		return nil
	}
	return r.initializer(o)
}

// initializer returns the bytes that a global is defined to start with, or nil.
func (r *run) initializer(o *object) []lane {
	g, ok := r.symbol(o).(*ir.Global)
	if !ok || g.Init == nil || r.size(g.ValueType) > largestConstant {
		return nil
	}
	if r.constants[o] == nil {
		r.constants[o] = r.toBytes(g.ValueType, r.constant(g.Init), int(r.size(g.ValueType)))
	}
	return r.constants[o]
}
