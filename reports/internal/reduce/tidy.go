package reduce

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Tidy returns a copy of the case in which the checked function is @f, and
// blocks have names.
func Tidy(c Case) Case {
	m := c.Module.Clone()
	root := m.Function(c.Function)
	if m.Lookup("f") == nil {
		m.Rename(root, "f")
	}
	for _, f := range m.Functions {
		for i, b := range f.Blocks {
			if len(f.Blocks) == 1 {
				b.Name = ""
			} else if b.Name == "" {
				b.Name = "bb" + strconv.Itoa(i)
			}
		}
		if f.IsIntrinsic() {
			// LLVM supplies these itself.
			f.Attrs, f.RetAttrs = nil, nil
			for _, p := range f.Params {
				p.Name, p.Attrs = "", p.Attrs.Without(ir.AttrNoCapture, ir.AttrCaptures, ir.AttrNoUndef)
			}
		}
	}
	return Case{m, root.Name}
}

// Rename is Tidy, but it also gives plain names to the values, and to each symbol whose name the compiler does not know.
func Rename(c Case, isKnown func(*ir.Function) bool) Case {
	c = Tidy(c)
	m, root, symbols := c.Module, c.Module.Function(c.Function), namer{}
	var renamed []ir.Symbol
	for s := range m.Symbols() {
		if f, ok := s.(*ir.Function); s == root || strings.HasPrefix(s.Info().Name, "llvm.") || ok && isKnown(f) {
			symbols[s.Info().Name] = true
		} else {
			renamed = append(renamed, s)
			m.Rename(s, "")
		}
	}
	for _, s := range renamed {
		stem := "g"
		if f, ok := s.(*ir.Function); ok && f.IsDeclaration() {
			stem = "ext"
		} else if ok {
			stem = "callee"
		}
		m.Rename(s, symbols.next(stem))
	}
	for _, f := range m.Functions {
		f.Unnamed = ""
		renameValues(f)
	}
	return c
}

// namer hands out each name once.
type namer map[string]bool

func (taken namer) next(stems ...string) string {
	for n := 1; ; n++ {
		for _, name := range stems {
			if n > 1 {
				name += strconv.Itoa(n)
			}
			if !taken[name] {
				taken[name] = true
				return name
			}
		}
	}
}

func renameValues(f *ir.Function) {
	names := namer{}
	for _, p := range f.Params {
		switch {
		case f.IsDeclaration():
			p.Name = ""
		case p.Type().IsPointer():
			p.Name = names.next("p", "q")
		default:
			p.Name = names.next("x", "y", "z")
		}
	}
	for i, b := range f.Blocks {
		if b.Name != "" {
			b.Name = names.next([]string{"entry", "bb"}[min(i, 1)])
		}
	}
	short := map[ir.Opcode]string{
		ir.GetElementPtr: "gep", ir.ICmp: "cmp", ir.FCmp: "cmp", ir.Select: "sel", ir.ShuffleVector: "shuf", ir.AtomicRMW: "old",
		ir.ExtractElement: "lane", ir.InsertElement: "vec", ir.ExtractValue: "field", ir.InsertValue: "agg",
	}
	for in := range f.Instrs() {
		stem := cmp.Or(short[in.Op], in.Op.String())
		if id := in.Intrinsic(); id != ir.NoIntrinsic {
			stem = strings.TrimPrefix(id.String(), "llvm.")
		}
		if !in.Type().IsVoid() {
			in.Name = names.next(stem)
		}
	}
}
