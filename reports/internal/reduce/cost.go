package reduce

import (
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// cost orders cases, by the first entry that differs. Every step that is kept
// lowers it, so reduction ends.
type cost [5]int

const (
	costCode   = iota // instructions and definitions
	costValues        // symbols, parameters and operands
	costTypes
	costMarks // flags, attributes and metadata
	costConstants
)

func (c cost) compare(other cost) int { return slices.Compare(c[:], other[:]) }

func costOf(m *ir.Module) cost {
	var c cost
	c[costMarks] = len(m.NamedMetadata) + len(m.Asm) + len(m.Types) + len(m.Comdats) + min(len(m.SourceName), 1) +
		min(len(m.Triple), 1) + min(len(m.Layout.String()), 1)
	for _, g := range m.Globals {
		c[costValues] += 2
		c[costTypes] += typeCost(g.ValueType)
		c[costConstants] += constantCost(g.Init)
	}
	for _, f := range m.Functions {
		c[costValues] += 1 + len(f.Params)
		c[costMarks] += len(f.Attrs) + len(f.RetAttrs) + len(f.Metadata) + min(len(f.Conv), 1)
		if f.Personality != nil {
			c[costMarks]++
		}
		for _, p := range f.Params {
			c[costTypes] += typeCost(p.Type())
			c[costMarks] += len(p.Attrs)
		}
		for in := range f.Instrs() {
			c.add(in)
		}
	}
	return c
}

func (c *cost) add(in *ir.Instr) {
	c[costCode]++
	c[costValues] += len(in.Succs())
	c[costTypes] += typeCost(in.Type())
	c[costMarks] += bits.OnesCount32(uint32(in.Flags)) + len(in.Metadata) + len(in.Debug)
	if in.Call != nil {
		c[costMarks] += len(in.Call.Attrs) + len(in.Call.RetAttrs) + int(in.Call.Tail)
		for _, attrs := range in.Call.ArgAttrs {
			c[costMarks] += len(attrs)
		}
	}
	for _, arg := range in.Args() {
		c[costValues]++
		c[costConstants] += constantCost(arg)
	}
}

// typeCost prefers few lanes, then narrow scalars; but i8 to the odd widths
// below it, and float to half, so that an unusual type in a reduced case is known to matter.
func typeCost(t *ir.Type) int {
	n := 1
	switch {
	case t.IsInt() && t.Bits > 1 && (t.Bits < 8 || t.Bits&(t.Bits-1) != 0):
		return 70 + t.Bits
	case t == ir.Half:
		return ir.Float.Bits + 1
	case t == ir.BFloat:
		return ir.Double.Bits + 1
	case t.IsInt() || t.IsFloat():
		return t.Bits
	case t.IsVector() || t.Kind == ir.ArrayKind:
		n += min(t.Len, 1<<16)
	}
	total := 0
	for part := range t.Parts() {
		total += 1 + n*typeCost(part)
	}
	return min(total, 1<<30)
}

func constantCost(v ir.Value) int {
	k, ok := v.(*ir.Const)
	if !ok {
		return 0
	}
	switch k.Kind {
	case ir.IntConst:
		return k.Bits.Abs().BitLen()
	case ir.FloatConst:
		return k.Bits.OnesCount()
	case ir.PoisonConst:
		return 2
	case ir.UndefConst:
		return 3
	case ir.ZeroConst:
		return 0
	}
	n := 1 + len(k.Bytes)
	for _, operand := range k.Operands() {
		n += constantCost(operand)
	}
	if k.Kind == ir.ExprConst {
		n += 100
	}
	return n
}
