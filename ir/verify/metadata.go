package verify

import (
	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// localMetadata checks that the locals that m mentions are this function's.
func (b *body) localMetadata(m ir.Metadata) {
	switch m := m.(type) {
	case *ir.Node:
		if m.Kind == spec.ArgList {
			for _, field := range m.Fields {
				b.localMetadata(field.Value)
			}
		}
	case *ir.ValueMetadata:
		switch value := m.Value().(type) {
		case *ir.Instr:
			b.require(b.blocks[value.Parent()], "metadata mentions an instruction that is not in the function")
		case *ir.Param:
			b.require(b.owns(value), "metadata mentions a parameter of another function")
		case *ir.Const:
			b.constant(value)
		}
	}
}

func (b *body) attachments(in *ir.Instr) {
	for _, a := range in.Metadata {
		n := a.Node
		b.require(n != nil, "!%s has no node", a.Kind)
		isPointerLoad := in.Op == ir.Load && in.Type().IsPointer()
		switch a.Kind {
		case ir.MetaRange:
			b.require(in.Op == ir.Load || in.Op.IsCall(), "!range is only for loads and calls")
			b.ranges(n, in.Type().Scalar())
		case ir.MetaNoFPClass:
			classes, ok := ir.BitsOf(a.Node.ValueAt(0))
			b.require(ok && classes.Width() == 32 && len(a.Node.Fields) == 1 && isFloats(in.Type()), "!nofpclass needs a result made of floats, and one i32")
		case ir.MetaNonNull:
			b.require(isPointerLoad, "!nonnull is only for loads of pointers")
		case ir.MetaAlign, ir.MetaDereferenceable, ir.MetaDereferenceableOrNull:
			b.require(isPointerLoad || in.Op == ir.IntToPtr && a.Kind != ir.MetaAlign, "!%s is only for loads of pointers", a.Kind)
			size, ok := numberAt(n, 0, ir.I64)
			b.require(ok && len(n.Fields) == 1, "!%s must hold one i64", a.Kind)
			b.require(a.Kind != ir.MetaAlign || size.IsPowerOfTwo(), "!align must be a power of two")
		case ir.MetaProfile:
			b.branchWeights(in, n)
		}
	}
}

func numberAt(n *ir.Node, i int, t *ir.Type) (num.Int, bool) {
	if v := n.ValueAt(i); isNumber(v) && v.Type() == t {
		return ir.BitsOf(v)
	}
	return num.Int{}, false
}

func (b *body) ranges(n *ir.Node, t *ir.Type) {
	b.require(len(n.Fields) > 0 && len(n.Fields)%2 == 0, "!range must hold pairs of bounds")
	var previous num.Range
	for i := 0; i < len(n.Fields); i += 2 {
		low, hasLow := numberAt(n, i, t)
		high, hasHigh := numberAt(n, i+1, t)
		b.require(hasLow && hasHigh, "the bounds in !range must be integers of type %v", t)
		b.require(!low.Eq(high), "a range in !range is empty")
		next := num.Range{Lo: low, Hi: high}
		b.require(i == 0 || low.SCmp(previous.Lo) > 0 && !previous.Contains(low) && !next.Contains(previous.Lo) && !low.Eq(previous.Hi),
			"the ranges in !range must rise, and lie apart")
		previous = next
	}
}

func (b *body) branchWeights(in *ir.Instr, n *ir.Node) {
	if len(n.Fields) == 0 || n.Fields[0].Value != ir.MetadataString("branch_weights") {
		return
	}
	weights := 0
	for i := range n.Fields {
		if isNumber(n.ValueAt(i)) {
			weights++
		}
	}
	switch in.Op {
	case ir.Br, ir.Switch, ir.IndirectBr:
		b.require(weights == len(in.Succs()), "!prof must have a weight for each successor")
	case ir.Select:
		b.require(weights == 2, "!prof must have two weights")
	}
}

func (v *verifier) namedMetadata(named *ir.NamedMetadata) {
	v.in, v.line = nil, named.Line
	isText := func(n *ir.Node, i int) bool {
		_, ok := n.Fields[i].Value.(ir.MetadataString)
		return ok
	}
	for _, n := range named.Nodes {
		switch named.Name {
		case "llvm.module.flags":
			v.require(len(n.Fields) == 3 && isNumber(n.ValueAt(0)) && isText(n, 1), "a module flag must hold a behaviour, a name and a value")
		case "llvm.ident", "llvm.commandline":
			v.require(len(n.Fields) == 1 && isText(n, 0), "an entry of !%s must hold one string", named.Name)
		}
	}
}
