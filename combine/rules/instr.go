package rules

import (
	"slices"

	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
	"github.com/irrefute/irrefute/ir"
)

var resizingCasts = map[string]ir.Opcode{"zext_or_trunc": ir.ZExt, "sext_or_trunc": ir.SExt, "fpext_or_trunc": ir.FPExt}

// instr compiles a line of the source or of the target.
func (c *compiler) instr(in syntax.Instr) *node {
	c.line = in.Line
	n := &node{}
	if in.Op == "" {
		return c.alias(n, in)
	}
	c.opcode(n, in)
	c.flagsOf(n, in.Flags)
	for i, arg := range in.Args {
		if arg.Type == nil {
			n.mask = c.shuffleMask(arg.Value, n.args[0].typ)
			continue
		}
		o := c.operand(arg.Value, c.typ(arg.Type))
		if o.scalar = n.intrinsic.IsImmediate(i); o.scalar && (o.term == nil || o.term.kind != numberTerm) {
			c.fail("argument %d of %s must be a literal", i+1, n.intrinsic)
		}
		if isIndex := i == len(in.Args)-1 && (n.op == ir.ExtractElement || n.op == ir.InsertElement); isIndex != (o.typ == indexType) {
			c.fail("the type `index` is for the last operand of extractelement and insertelement, which must have it")
		}
		n.args = append(n.args, o)
	}
	if c.part == inSource && (n.op.IsCommutative() || n.op == ir.ICmp || n.op == ir.FCmp || commutes(n.intrinsic)) {
		if c.commuted == maxCommuted {
			c.fail("a source may have at most %d commutative instructions", maxCommuted)
		}
		n.swap = 1 << c.commuted
		c.commuted++
	}
	c.result(n, in.Name, c.resultType(n, in))
	c.checkSorts(n)
	return n
}

func commutes(id ir.Intrinsic) bool {
	return id >= ir.SMin && id <= ir.UMax || id == ir.SAddSat || id == ir.UAddSat
}

// alias compiles `%r = VALUE`.
func (c *compiler) alias(n *node, in syntax.Instr) *node {
	if c.part == inSource {
		c.fail("every line of the source must be an instruction")
	}
	e, t := in.Args[0].Value, c.root().result.typ
	if e.Kind == syntax.Value {
		t = c.named(e).typ
	} else if in.Name != c.root().result.name {
		t = c.ownType(e)
	}
	n.args = []operand{c.operand(e, t)}
	c.result(n, in.Name, t)
	return n
}

func (c *compiler) result(n *node, name string, t *typ) {
	if old := c.find(name, false); old != nil && (c.part == inSource || old != c.root().result) {
		c.fail("%%%s is already defined, or is used before this line", name)
	}
	n.result = c.define(name, t)
	n.result.node = n
	n.variables |= t.variables
	c.lifts = c.lifts && t.isLane()
	for _, arg := range n.args {
		n.variables |= arg.typ.variables
		if arg.term != nil {
			n.variables |= arg.term.variables()
		}
		c.lifts = c.lifts && arg.typ.isLane()
	}
}

func (c *compiler) opcode(n *node, in syntax.Instr) {
	if n.op, n.resizes = resizingCasts[in.Op]; n.resizes && c.part == inSource {
		c.fail("%s is only for the replacement", in.Op)
	}
	for op := range ir.Opcodes() {
		if op.String() == in.Op {
			n.op = op
		}
	}
	switch n.op {
	case ir.BitCast:
		n.resizes = c.part == inTarget
	case ir.ICmp, ir.FCmp:
		all := slices.Collect(ir.Predicates(n.op))
		i := slices.IndexFunc(all, func(p ir.Predicate) bool { return p.String() == in.Pred })
		if i < 0 {
			c.fail("%s is not a predicate of %s", in.Pred, n.op)
		}
		n.pred = all[i]
	case ir.Call:
		n.intrinsic = ir.LookupIntrinsic(in.Callee)
		if !n.intrinsic.IsPure() || n.intrinsic.IsInexact() || n.intrinsic > ir.PtrMask {
			c.fail("@%s is not an intrinsic that computes an exact value", in.Callee)
		}
		c.lifts = c.lifts && n.intrinsic != ir.VScale
	case ir.Phi:
		if !c.text.Lemma {
			c.fail("a phi may only be in a lemma")
		}
	}
}

func (c *compiler) flag(name string) ir.Flags {
	for flag := range (ir.PoisonFlags | ir.Fast).All() {
		if flag.String() == name {
			return flag
		}
	}
	c.fail("%s is not a flag", name)
	return 0
}

func (c *compiler) flagsOf(n *node, flags []syntax.Flag) {
	for _, f := range flags {
		flag := c.flag(f.Name)
		switch {
		case !n.op.Flags().Has(flag) || n.resizes:
			c.fail("this instruction cannot have the flag %s", f.Name)
		case !f.Optional:
			n.flags |= flag
		case c.part == inTarget && !c.optional.Has(flag):
			c.fail("%s? copies a flag from the source, but no line there has %s?", f.Name, f.Name)
		default:
			n.optional |= flag
			c.optional |= flag
		}
	}
}

func (c *compiler) operand(e *syntax.Expr, t *typ) operand {
	o := operand{typ: t}
	isConstant := e.Kind == syntax.Name && constantName.MatchString(e.Text)
	isNew := c.part == inSource && (isConstant || e.Kind == syntax.Value) && c.find(e.Text, isConstant) == nil
	switch {
	case isNew && isConstant && (!laneType(t).isLane() || laneType(t).sort == pointerType):
		c.fail("a symbolic constant cannot have the type %s", t)
	case isNew:
		o.value = c.define(e.Text, t)
		o.value.constant = isConstant
	case e.Kind == syntax.Value:
		o.value = c.named(e)
		if o.value.typ.text != t.text {
			c.fail("%s has type %s, not %s", e, o.value.typ, t)
		}
		if c.part == inTarget && o.value == c.root().result {
			c.fail("the replacement cannot use %s, which it replaces", e)
		}
	case e.String() == "poison":
		o.special = ir.PoisonConst
	case e.String() == "zeroinitializer" || e.String() == "null":
		o.special = ir.ZeroConst
	case e.String() == "undef":
		c.fail("a rule cannot speak of undef; use poison, or a %%value")
	default:
		o.term = c.term(e, laneType(t))
	}
	return o
}

func (c *compiler) shuffleMask(e *syntax.Expr, input *typ) *mask {
	switch {
	case !input.isVector():
		c.fail("shufflevector takes vectors, written <N x T>")
	case e.String() == "M" && (c.part == inSource || c.mentions&mentionsMask != 0):
		c.mentions |= mentionsMask
		return &mask{count: input.size}
	case e.Kind != syntax.Call || e.Text != "lanes" || len(e.Args) != 2:
		c.fail("a mask is lanes(COUNT, SOURCE_LANE), or the M that the source matched")
	}
	m := &mask{count: c.static(e.Args[0])}
	comparisons := c.comparisons
	c.inMask = true
	m.each = c.static(e.Args[1])
	c.inMask, c.comparisons = false, comparisons
	return m
}

func (c *compiler) resultType(n *node, in syntax.Instr) *typ {
	want := map[ir.Opcode]int{ir.Select: 3, ir.InsertElement: 3, ir.ExtractElement: 2, ir.GetElementPtr: 2, ir.Phi: 2}[n.op]
	if want != 0 && len(n.args) != want {
		c.fail("%s takes %d operands in a rule, not %d", n.op, want, len(n.args))
	}
	vector := func(count, elem *syntax.Expr) *typ {
		return c.typ(&syntax.Expr{Kind: syntax.Vector, Args: []*syntax.Expr{count, elem}})
	}
	if n.op.IsCast() || n.op == ir.Call {
		return c.typ(in.Type)
	}
	first, firstText := n.args[0].typ, in.Args[0].Type
	switch n.op {
	case ir.ICmp, ir.FCmp:
		if first.isVector() {
			return vector(firstText.Args[0], &syntax.Expr{Kind: syntax.Name, Text: boolType.text})
		}
		return boolType
	case ir.Select:
		c.sameType(n.args[1].typ, n.args[2].typ)
		return n.args[1].typ
	case ir.ExtractElement, ir.InsertElement:
		if !first.isVector() {
			c.fail("%s takes a vector, written <N x T>", n.op)
		}
		if n.op == ir.ExtractElement {
			return first.elem
		}
		c.sameType(first.elem, n.args[1].typ)
	case ir.ShuffleVector:
		c.sameType(first, n.args[1].typ)
		n.variables = n.mask.count.variables | n.mask.each.variables
		if n.mask.each.eval != nil {
			return vector(in.Args[2].Value.Args[0], firstText.Args[1])
		}
	case ir.GetElementPtr:
		n.elem = c.typ(in.Type)
		n.variables = n.elem.variables
	}
	return first
}

func (c *compiler) sameType(x, y *typ) {
	if x.text != y.text {
		c.fail("the types %s and %s must be the same", x, y)
	}
}

// checkSorts refuses an instruction that no assignment of types could make
// valid, such as a zext to a float.
func (c *compiler) checkSorts(n *node) {
	if n.result.typ == indexType {
		c.fail("an instruction cannot have the type `index`")
	}
	if len(n.args) == 0 {
		return
	}
	for _, from := range n.args[0].typ.examples() {
		for _, to := range n.result.typ.examples() {
			if n.takes(ir.DefaultLayout, from, to) || n.op == ir.PtrToAddr && from.IsPointer() && to.IsInt() ||
				n.op == ir.BitCast && from.IsPointer() == to.IsPointer() {
				return
			}
		}
	}
	c.fail("%s cannot go from %s to %s", n.op, n.args[0].typ, n.result.typ)
}

// examples returns types that the lanes of t can have: one of each kind, at
// the least and the greatest size.
func (t *typ) examples() []*ir.Type {
	ints := []*ir.Type{ir.I1, ir.I64, ir.Int(maxSize)}
	pointers := []*ir.Type{ir.Ptr, ir.Pointer(1)}
	switch t = laneType(t); {
	case t.fixed != nil:
		return []*ir.Type{t.fixed}
	case t.sort.isWidth():
		return ints
	case t.sort == floatType:
		return floatTypes
	case t.sort == pointerType:
		return pointers
	}
	return slices.Concat(ints, floatTypes, pointers)
}
