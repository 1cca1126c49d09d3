// Package standin replaces calls that have no meaning in the IR's own semantics
// by ones that do, so that a function is not given up for one of them.
//
// Hints, common x86 intrinsics and a few C functions get a body in plain IR, which
// the interpreter and the encoder then both follow. Any other unknown intrinsic
// becomes an opaque external function. That is only an approximation: it can
// show that a change left the calls alone, or is wrong whatever they do. Code
// that the linker may replace becomes a declaration, which is exact.
package standin

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// Pair is two functions with stand-ins for what they call.
type Pair struct {
	Source, Target *ir.Function
	// Opaque names an intrinsic that became an external function, if any did.
	Opaque string
	// Trusted says what else was taken on trust, if anything.
	Trusted string
}

// Replace returns copies of the functions, or the functions themselves if they
// need no stand-in.
func Replace(source, target *ir.Function) Pair {
	p := Pair{Source: source, Target: target}
	if usesBytes(source) || usesBytes(target) {
		source, target = withoutBytes(source, target)
		p = Pair{Source: source, Target: target, Trusted: bytesAsMemory}
	}
	shared := source.Module() == target.Module()
	if !slices.ContainsFunc(ir.Reach(source, target), func(s ir.Symbol) bool {
		return needsStandIn(s) || hasEmptyAssembly(s) || s != source && s != target && isReplaceable(s) || !shared && (isLibrary(s) || isDropped(s, target.Module()))
	}) {
		return p
	}
	from, to := extract(source, target)
	restoreDropped(from, to)
	p.Source, p.Target = from.Function(source.Name), to.Function(target.Name)
	forget(from, p.Source, p.Target)
	forget(to, p.Source, p.Target)
	for _, f := range from.Functions {
		switch declared := target.Module().Function(f.Name); {
		case shared:
		case f.IsIntrinsic() && needsStandIn(f):
			lend(f, declared)
		case isLibrary(f) && lend(f, declared):
			p.Trusted = "the attributes that LLVM gives to the library function " + f.Name + " are taken on trust"
		}
	}
	plain := notBuiltin(from, to)
	for _, f := range slices.Concat(from.Functions, to.Functions) {
		if dropEmptyAssembly(f) {
			p.Trusted = emptyAssembly
		}
		if needsStandIn(f) && !plain[f.Name] && !define(f) && f.IsIntrinsic() {
			p.Opaque = f.Name
			f.Module().Rename(f, meaning.OpaquePrefix+f.Name)
		}
	}
	return p
}

// Intrinsics returns f, or a copy in which each intrinsic that the interpreter lacks has a body or has become opaque.
func Intrinsics(f *ir.Function) *ir.Function {
	lacks := func(s ir.Symbol) bool { return needsStandIn(s) && s.(*ir.Function).IsIntrinsic() }
	if !slices.ContainsFunc(ir.Reach(f), lacks) {
		return f
	}
	m := f.Module().Extract(f)
	for _, g := range m.Functions {
		if lacks(g) && !define(g) {
			m.Rename(g, meaning.OpaquePrefix+g.Name)
		}
	}
	return m.Function(f.Name)
}

// extract copies what the two reach. Each copy also has its own form of the symbols that only the other side reaches.
func extract(source, target *ir.Function) (from, to *ir.Module) {
	if source.Module() == target.Module() {
		from = source.Module().Extract(source, target)
		return from, from
	}
	part := func(own, other *ir.Function) *ir.Module {
		roots := []ir.Symbol{own}
		for _, s := range ir.Reach(other) {
			if same := own.Module().Lookup(s.Info().Name); same != nil && !same.Info().Linkage.IsLocal() {
				roots = append(roots, same)
			}
		}
		return own.Module().Extract(roots...)
	}
	return part(source, target), part(target, source)
}

func needsStandIn(s ir.Symbol) bool {
	f, ok := s.(*ir.Function)
	if !ok || !f.IsDeclaration() {
		return false
	}
	if f.IsIntrinsic() {
		return f.Intrinsic() == ir.NoIntrinsic && !slices.Contains(f.Sig.Fields, ir.MetadataType)
	}
	return libraryModel(f).build != nil
}

// model is how to write a body.
type model struct {
	// shape has a letter for each parameter and then the result: v for a vector
	// of at least 128 bits, i for an integer, p for a pointer.
	shape string
	build func(body) ir.Value
}

func (m model) fits(sig *ir.Type) bool {
	const register = 128
	types := append(slices.Clone(sig.Fields), sig.Elem)
	return m.build != nil && !sig.Variadic && slices.EqualFunc(types, []byte(m.shape), func(t *ir.Type, letter byte) bool {
		switch letter {
		case 'v':
			return t.IsVector() && !t.Scalable && t.Elem.Bits%8 == 0 && t.Elem.Bits > 0 &&
				slices.Contains([]int{register, 2 * register, 4 * register}, t.Len*t.Elem.Bits)
		case 'p':
			return t.IsPointer()
		}
		return t.IsInt()
	})
}

// define gives f a body, if there is a model that suits its type.
func define(f *ir.Function) bool {
	m, fits := hintModel(f)
	if !fits {
		if m = libraryModel(f); f.IsIntrinsic() {
			m = x86Model(f.Name)
		}
		fits = m.fits(f.Sig)
	}
	if !fits {
		return false
	}
	b := body{Builder: ir.AtEnd(f.AddBlock("")), result: f.Result()}
	for _, p := range f.Params {
		b.args = append(b.args, p)
	}
	b.Ret(m.build(b))
	name, attrs := f.Name, f.Attrs
	f.Module().Rename(f, meaning.OpaquePrefix+name)
	f.Attrs, f.Linkage = nil, ir.Internal
	for _, p := range f.Params {
		p.Attrs = p.Attrs.Without(ir.AttrImmArg, ir.AttrCaptures, ir.AttrNoCapture, ir.AttrReadOnly)
	}
	if verify.Function(f) != nil {
		f.RemoveBlocks(func(*ir.Block) bool { return true })
		f.Module().Rename(f, name)
		f.Attrs, f.Linkage = attrs, ir.External
	}
	return !f.IsDeclaration()
}

// body is a function that is being written.
type body struct {
	*ir.Builder
	args   []ir.Value
	result *ir.Type
}

// with applies op to x and the constant n.
func (b body) with(op ir.Opcode, x ir.Value, n int) ir.Value {
	return b.Binary(op, x, ir.ConstInt(x.Type(), int64(n)))
}

func (b body) test(p ir.Predicate, x ir.Value, n int) ir.Value {
	return b.Cmp(p, x, ir.ConstInt(x.Type(), int64(n)))
}

// resize changes the width of each lane.
func (b body) resize(ext ir.Opcode, x ir.Value, bits int) ir.Value {
	return b.Resize(ext, x, x.Type().WithScalar(ir.Int(bits)))
}

// pick returns n lanes out of those of x followed by those of y.
func (b body) pick(x, y ir.Value, n int, lane func(i int) int) ir.Value {
	mask := make([]int, n)
	for i := range mask {
		mask[i] = lane(i)
	}
	return b.Shuffle(x, y, mask)
}

func (b body) splat(x ir.Value, n int) ir.Value {
	one := b.Cast(ir.BitCast, x, ir.Vector(1, x.Type()))
	return b.pick(one, one, n, func(int) int { return 0 })
}
