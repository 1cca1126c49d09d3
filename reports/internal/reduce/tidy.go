package reduce

import (
	"strconv"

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
