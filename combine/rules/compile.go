package rules

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
	"github.com/irrefute/irrefute/ir"
)

// compiler turns one rule's tree into a Rule. It stops at the first mistake by
// panicking with a *syntax.Error, which compile returns.
type compiler struct {
	*Rule
	line     int
	part     part
	inMask   bool
	analysed []*value // by the clause at hand
}

// part is the part of the rule that is being compiled.
type part uint8

const (
	declaring part = iota
	inSource
	inClause
	inTarget
)

// compile checks a rule's names and types. Its errors are of type *syntax.Error.
func compile(text *syntax.Rule) (rule *Rule, err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *syntax.Error:
			rule, err = nil, stop
		default:
			panic(stop)
		}
	}()
	c := &compiler{Rule: &Rule{text: text, lifts: true}, line: text.Line}
	c.declareVariables()
	c.part = inSource
	for _, in := range text.Source {
		c.source = append(c.source, c.instr(in))
	}
	c.part = inClause
	for _, cl := range text.Clauses {
		c.line = cl.Line
		c.clause(cl.Cond, cl.Unless)
	}
	c.part = inTarget
	for _, in := range text.Target {
		c.target = append(c.target, c.instr(in))
	}
	c.bound(text.Bound)
	c.finish()
	return c.Rule, nil
}

func (c *compiler) fail(format string, args ...any) {
	panic(&syntax.Error{File: c.text.File, Line: c.line, Cause: fmt.Sprintf(format, args...)})
}

func (c *compiler) arity(e *syntax.Expr, n int) {
	if len(e.Args) != n {
		c.fail("%s takes %d arguments, not %d", e.Text, n, len(e.Args))
	}
}

// declareVariables reads those types of the source that a match can bind, so
// that arithmetic on a variable may come before the type that gives it.
func (c *compiler) declareVariables() {
	var declare func(*syntax.Expr)
	declare = func(t *syntax.Expr) {
		switch {
		case t == nil || t.Kind == syntax.Call:
		case t.Kind != syntax.Vector:
			c.typ(t)
		default:
			if n := t.Args[0]; n.Kind == syntax.Name && isUpper(n.Text) {
				c.declare(n.Text, laneCount)
			}
			declare(t.Args[1])
		}
	}
	for _, in := range c.text.Source {
		c.line = in.Line
		for _, arg := range in.Args {
			declare(arg.Type)
		}
		declare(in.Type)
	}
}

func (c *compiler) find(name string, constant bool) *value {
	for _, v := range slices.Backward(c.values) {
		if v.name == name && v.constant == constant {
			return v
		}
	}
	return nil
}

func (c *compiler) define(name string, t *typ) *value {
	if len(c.values) == maxValues {
		c.fail("a rule may name at most %d values", maxValues)
	}
	v := &value{name: name, slot: len(c.values), typ: t}
	c.values = append(c.values, v)
	return v
}

// named returns the %value or symbolic constant that e names.
func (c *compiler) named(e *syntax.Expr) *value {
	v := c.find(e.Text, e.Kind != syntax.Value)
	switch {
	case v == nil && e.Kind == syntax.Value:
		c.fail("%s is not defined", e)
	case v == nil:
		c.fail("%s is not defined: it must first stand alone as an operand in the source", e)
	}
	return v
}

// subject returns the value of the source that a function is asked about.
func (c *compiler) subject(e *syntax.Expr) *value {
	if e.Kind != syntax.Value {
		c.fail("expected a %%value, found %s", e)
	}
	v := c.named(e)
	if slices.Contains(c.target, v.node) {
		c.fail("%s is not a value of the source", e)
	}
	if c.part != inSource && v == c.root().result {
		c.mentions |= mentionsRoot
	}
	return v
}

// clause adds each conjunct of a `where` line, or the whole of an `unless` line.
func (c *compiler) clause(e *syntax.Expr, unless bool) {
	if !unless && e.Kind == syntax.Binary && e.Text == "&&" {
		c.clause(e.Args[0], false)
		c.clause(e.Args[1], false)
		return
	}
	cl := clause{negate: unless, advisory: unless || contains(e, isAdvice)}
	c.analysed = nil
	if c.isStatic(e) {
		cl.static = c.staticCondition(e)
	} else {
		cl.term = c.condition(e)
	}
	cl.values = c.analysed
	for _, v := range cl.values {
		v.analysed = v.analysed || !cl.advisory
	}
	c.clauses = append(c.clauses, cl)
}

func (c *compiler) bound(b *syntax.Bound) {
	c.bounded = literal(truth(b != nil))
	if b != nil && b.When != nil {
		c.line = b.Line
		c.bounded = c.staticCondition(b.When)
	}
}

func (c *compiler) finish() {
	c.checkRoots()
	c.line, c.part = c.text.Line, inClause
	for _, v := range c.values {
		if v.bits {
			c.clause(withinPossibleBits(v.name), false)
		}
	}
	// The cheapest clauses are tried first.
	cost := func(cl clause) int { return int(truth(cl.term != nil)) + len(cl.values) }
	slices.SortStableFunc(c.clauses, func(x, y clause) int { return cost(x) - cost(y) })
	c.findLooseConditions()
	c.pin()
	c.countReads()
	if c.text.Lemma {
		c.checkLemma()
	}
	for _, arg := range c.root().args {
		c.needs |= arg.needs()
	}
}

// withinPossibleBits is `%x & ~possible_bits(%x) == 0`: all that a proof knows
// of that function.
func withinPossibleBits(name string) *syntax.Expr {
	of := func(kind syntax.Kind, text string, args ...*syntax.Expr) *syntax.Expr {
		return &syntax.Expr{Kind: kind, Text: text, Args: args}
	}
	x := of(syntax.Value, name)
	impossible := of(syntax.Unary, "~", of(syntax.Call, "possible_bits", x))
	return of(syntax.Binary, "==", of(syntax.Binary, "&", x, impossible), of(syntax.Number, "0"))
}

func (c *compiler) checkRoots() {
	root, last := c.root().result, c.target[len(c.target)-1].result
	switch c.line = c.text.Target[len(c.target)-1].Line; {
	case last.name != root.name:
		c.fail("the replacement must end by defining %%%s, as the source does", root.name)
	case last.typ.text != root.typ.text:
		c.fail("%%%s has type %s here, and %s in the source", root.name, last.typ, root.typ)
	}
	c.checkUsed(c.source, c.text.Source)
	c.checkUsed(c.target, c.text.Target)
}

func (c *compiler) checkUsed(side []*node, lines []syntax.Instr) {
	for i, n := range side[:len(side)-1] {
		if !slices.ContainsFunc(side[i+1:], func(later *node) bool { return later.reads(n.result) }) {
			c.line = lines[i].Line
			c.fail("%%%s is not used by a later line", n.result.name)
		}
	}
}

func (n *node) reads(v *value) bool {
	return slices.ContainsFunc(n.args, func(arg operand) bool { return arg.value == v })
}

func (c *compiler) findLooseConditions() {
	for _, v := range c.values {
		v.loose = v.node == nil && !v.constant &&
			!slices.ContainsFunc(c.clauses, func(cl clause) bool { return slices.Contains(cl.values, v) })
	}
	nodes := slices.Concat(c.source, c.target)
	for _, n := range nodes {
		for i, arg := range n.args {
			if arg.value != nil && (n.op != ir.Select || i > 0) {
				arg.value.loose = false
			}
		}
	}
	for _, n := range nodes {
		if cond := n.args; n.op == ir.Select {
			cond[0].loose = cond[0].value != nil && cond[0].value.loose || cond[0].term != nil && cond[0].term.kind == numberTerm
		}
	}
}

// pin marks the source instructions whose own results, and not only their
// form, the rewrite relies on.
func (c *compiler) pin() {
	for _, n := range slices.Backward(c.source) {
		v := n.result
		v.reused = slices.ContainsFunc(c.target, func(t *node) bool { return t.reads(v) })
		n.pinned = v.reused || v.analysed || slices.ContainsFunc(c.source, func(s *node) bool { return s.pinned && s.reads(v) })
		if n.pinned && n.op == ir.Freeze {
			c.fail("%%%s is frozen, so neither a clause nor the replacement may rely on it", v.name)
		}
	}
}

// countReads finds the values that the target reads more than once. Each read
// of undef may see another value, which no proof over defined inputs covers.
func (c *compiler) countReads() {
	reads, fixed := make([]int, len(c.values)), make([]bool, len(c.values))
	reads[len(c.values)-1] = 1
	for _, n := range slices.Backward(slices.Concat(c.source, c.target)) {
		count := reads[n.result.slot]
		if count > 1 && n.op != ir.Freeze && !n.pinned && !c.text.Lemma {
			n.result.undef = freezeUndef
		}
		if n.op == ir.Freeze || n.result.undef == freezeUndef {
			count = min(count, 1)
		}
		for _, arg := range n.args {
			if arg.value != nil && count > 0 {
				reads[arg.value.slot] = min(2, reads[arg.value.slot]+count)
				fixed[arg.value.slot] = fixed[arg.value.slot] || n.pinned
			}
		}
	}
	for _, v := range c.values {
		switch {
		case v.node != nil || v.constant || reads[v.slot] < 2:
		case fixed[v.slot] || c.text.Lemma:
			v.undef = refuseUndef
		default:
			v.undef = freezeUndef
		}
	}
}

func (c *compiler) checkLemma() {
	root := c.root()
	if !root.op.IsCast() || root.args[0].value == nil || root.args[0].value.node == nil ||
		root.flags|root.optional != 0 || c.mentions&mentionsRoot != 0 {
		c.fail("a lemma's source must end with a cast, without flags, of an instruction; no clause may be about that cast")
	}
	for _, n := range c.target {
		if n.op == root.op && n.flags == 0 && n.result.typ.text == root.result.typ.text {
			input := n.args[0].value
			n.pushes = input != nil && input.node == nil && !input.constant && input.typ.text == root.args[0].typ.text
		}
	}
	isPhi := func(n *node) bool { return n.op == ir.Phi }
	if slices.ContainsFunc(slices.Concat(c.source, c.target), isPhi) && !c.isPhiLemma() {
		c.fail("a lemma about a phi must move the cast to both inputs, do nothing else, and depend only on types")
	}
}

// isPhiLemma reports whether the rule has the one form that carries over from
// a phi of two inputs to a phi of any number.
func (c *compiler) isPhiLemma() bool {
	if len(c.source) != 2 || len(c.target) != 3 || slices.ContainsFunc(c.clauses, func(cl clause) bool { return cl.term != nil }) {
		return false
	}
	before, after := c.source[0], c.target[2]
	if before.op != ir.Phi || after.op != ir.Phi || before.flags|before.optional|after.flags != 0 {
		return false
	}
	for i, cast := range c.target[:2] {
		if !cast.pushes || cast.args[0].value != before.args[i].value || after.args[i].value != cast.result {
			return false
		}
	}
	return before.args[0].value != before.args[1].value
}
