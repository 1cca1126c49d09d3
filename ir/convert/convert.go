// Package convert rewrites a module so that a given release of LLVM reads it.
//
// It goes by what the module holds, not by its Release, since a file does not
// say which release wrote it. The result may be more defined than the original
// (a dropped flag or attribute is a promise withdrawn) but never less. What a
// release cannot express is removed, with every symbol that reaches it.
//
// Releases 13 and 14 get typed pointers. Their optimizers look through few casts, so a pointee is chosen as a front end
// would have: what is first accessed through the pointer, or else i8.
package convert

import (
	"fmt"

	"github.com/irrefute/irrefute/ir"
)

// To returns a copy of the verified module m for the release. The function
// definitions that are missing from it are in lost, by name, with the reason.
func To(m *ir.Module, release ir.Release) (converted *ir.Module, lost map[string]string) {
	converted = m.Clone()
	return converted, InPlace(converted, release)
}

// InPlace is To without the copy.
func InPlace(m *ir.Module, release ir.Release) (lost map[string]string) {
	c := &converter{module: m, release: release, problems: map[ir.Symbol]string{}, typeProblems: map[*ir.Type]string{}}
	if release != m.Release {
		m.Summary, m.UseOrders = nil, nil
	}
	c.layout()
	for i := range m.Asm {
		if release < 23 {
			m.Asm[i] = ir.AsmLine{Text: m.Asm[i].Text}
		}
	}
	c.debugInfo()
	for s := range m.Symbols() {
		c.respell(s)
	}
	c.metadata()
	if release.TypedPointers() || m.Release.TypedPointers() {
		c.retype()
	}
	c.intrinsics()
	m.Release = release
	return c.removeLost()
}

type converter struct {
	module       *ir.Module
	release      ir.Release
	symbol       ir.Symbol // being converted; nil for metadata
	problems     map[ir.Symbol]string
	typeProblems map[*ir.Type]string
}

// lose notes that the current symbol uses something that the release lacks.
func (c *converter) lose(format string, args ...any) {
	if c.symbol != nil && c.problems[c.symbol] == "" {
		c.problems[c.symbol] = fmt.Sprintf("LLVM %d has no ", c.release) + fmt.Sprintf(format, args...)
	}
}

// removeLost removes the symbols that have a problem or reach one that has.
func (c *converter) removeLost() map[string]string {
	c.removeLostTypes()
	if len(c.problems) == 0 {
		return nil
	}
	users := map[ir.Symbol][]ir.Symbol{}
	var work []ir.Symbol
	for s := range c.module.Symbols() {
		for v := range ir.Operands(s) {
			eachSymbol(v, func(used ir.Symbol) { users[used] = append(users[used], s) })
		}
		if c.problems[s] != "" {
			work = append(work, s)
		}
	}
	for i := 0; i < len(work); i++ {
		for _, user := range users[work[i]] {
			if c.problems[user] == "" {
				c.problems[user] = c.problems[work[i]]
				work = append(work, user)
			}
		}
	}

	lost := map[string]string{}
	for _, s := range work {
		if f, ok := s.(*ir.Function); ok && !f.IsDeclaration() {
			lost[f.Name] = c.problems[f]
		}
	}
	c.module.Remove(func(s ir.Symbol) bool { return c.problems[s] != "" })
	c.module.UseOrders = nil
	c.eachMetadataValue(func(m *ir.ValueMetadata) {
		eachSymbol(m.Value(), func(s ir.Symbol) {
			if c.problems[s] != "" {
				m.Set(ir.Poison(m.Value().Type()))
			}
		})
	})
	return lost
}

// eachSymbol visits v if it is a symbol, and the symbols in it if it is a constant.
func eachSymbol(v ir.Value, visit func(ir.Symbol)) {
	switch v := v.(type) {
	case ir.Symbol:
		visit(v)
	case *ir.Const:
		for _, operand := range v.Operands() {
			eachSymbol(operand, visit)
		}
	}
}
