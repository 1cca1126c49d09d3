package seed

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

const cpuAttribute = "target-cpu"

// Machine is what programs are for. The zero value is none, as in most of LLVM's tests.
type Machine struct {
	Layout, Triple string
	// CPU, unless empty, decides the optimizer's costs. LeastScale and MostScale are the range of its vscale, if it has one.
	CPU                   string
	LeastScale, MostScale uint64
}

// Tune says of a module that it is for the machine, as Clang would.
func (m Machine) Tune(module *ir.Module) {
	module.Triple = m.Triple
	for _, f := range module.Functions {
		if m.CPU != "" && !f.IsDeclaration() {
			f.Attrs = f.Attrs.With(ir.Attr{Kind: cpuAttribute, Quoted: true, Text: m.CPU})
		}
		if m.MostScale != 0 && !f.IsDeclaration() {
			f.Attrs = f.Attrs.With(ir.IntAttr(ir.AttrVScaleRange, m.LeastScale, m.MostScale))
		}
	}
}

// Untune takes from a function what ties it to a processor.
func Untune(f *ir.Function) {
	tuned := CPU(f) != ""
	f.Attrs = slices.DeleteFunc(slices.Clone(f.Attrs), func(a ir.Attr) bool { return a.Quoted || tuned && a.Kind == ir.AttrVScaleRange })
}

// CPU returns the one that a function is tuned for, or "".
func CPU(f *ir.Function) string {
	cpu, _ := f.Attrs.Quoted(cpuAttribute)
	return cpu
}
