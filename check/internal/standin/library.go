package standin

import (
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// isLibrary reports whether s declares a function that LLVM knows.
func isLibrary(s ir.Symbol) bool {
	f, ok := s.(*ir.Function)
	if !ok || !f.IsDeclaration() {
		return false
	}
	_, known := meaning.LibraryOf(f)
	return known
}

// notBuiltin returns the names of the library functions of which some use is not a call of the built-in.
func notBuiltin(modules ...*ir.Module) map[string]bool {
	names := map[string]bool{}
	for _, m := range modules {
		for _, caller := range m.Functions {
			for in := range caller.Instrs() {
				if f := in.CalledFunction(); f != nil && isLibrary(f) {
					_, builtin := meaning.Builtin(in, f)
					names[f.Name] = names[f.Name] || !builtin
				}
			}
		}
	}
	return names
}

// libraryModel returns the model of a C function, if f is one that has it.
func libraryModel(f *ir.Function) model {
	var m model
	switch l, _ := meaning.LibraryOf(f); l.Name {
	case "ffs":
		m = model{"ii", firstSet}
	case "abs":
		m = model{"ii", func(b body) ir.Value { return b.Intrinsic(ir.Abs, b.args[0].Type(), b.args[0], ir.ConstBool(true)) }}
	case "strlen":
		m = model{"pi", stringLength}
	}
	if !m.fits(f.Sig) || f.Attrs.Has(ir.AttrNoBuiltin) {
		return model{}
	}
	return m
}

func firstSet(b body) ir.Value {
	x := b.args[0]
	position := b.with(ir.Add, b.Intrinsic(ir.Cttz, x.Type(), x, ir.ConstBool(false)), 1)
	return b.Resize(ir.ZExt, b.Select(b.test(ir.EQ, x, 0), x, position), b.result)
}

func stringLength(b body) ir.Value {
	entry := b.Block
	loop, done := entry.Parent().AddBlock(""), entry.Parent().AddBlock("")
	b.Br(loop)
	b.Block = loop
	length := b.Phi(b.result)
	character := b.Load(ir.I8, b.GEP(ir.I8, b.args[0], length), 1)
	length.AddIncoming(ir.Zero(b.result), entry)
	length.AddIncoming(b.with(ir.Add, length, 1), loop)
	b.CondBr(b.test(ir.EQ, character, 0), done, loop)
	b.Block = done
	return length
}
