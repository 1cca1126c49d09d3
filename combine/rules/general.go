package rules

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/combine/rules/claim"
	"github.com/irrefute/irrefute/ir"
)

// Claim is a rule at every width at once. Each of its type variables that is not
// written as a width is one float format, any pointer, or any integer.
//
// It says what the Obligation of each such instance says, lane by lane where
// the instance is lifted.
type Claim struct {
	// Failures are the ways in which the rule can be wrong. It is right if none can hold.
	Failures []*claim.Term
	// Widths are the variables of Failures that stand for widths.
	Widths []*claim.Term

	rule  *Rule
	types [maxVariables]*ir.Type
}

// Limits on a rule that has claims.
const (
	mostOpenTypes = 3    // each of which multiplies the claims
	mostPaths     = 1024 // to one value, which a prover may follow one by one
)

// Claims states the rule for every width, or says why that cannot be done. With
// undef, the claims also cover the inputs that are undef.
func (r *Rule) Claims(undef bool) (claims []Claim, err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case unstatable:
			claims, err = nil, errors.New(string(stop))
		default:
			panic(stop)
		}
	}()
	if !r.lifts {
		refuse("it has vector types or vscale")
	}
	for _, root := range []*node{r.root(), r.target[len(r.target)-1]} {
		if slices.Max(r.paths(root, func(reads int) int { return reads })) > mostPaths {
			refuse("it is too large once its shared values are written out")
		}
	}
	for _, types := range r.kinds() {
		if g := (&generalizer{Builder: claim.NewPlainBuilder(), Rule: r, types: types}); g.mayBeValid() {
			claims = append(claims, g.state())
		}
	}
	if !slices.ContainsFunc(claims, func(c Claim) bool { return len(c.Widths) > 0 }) {
		refuse("it has no width that varies")
	}
	if undef {
		r.checkUndef()
	}
	return claims, nil
}

// unstatable is why a rule has no Claims. It is thrown by refuse.
type unstatable string

func refuse(format string, args ...any) { panic(unstatable(fmt.Sprintf(format, args...))) }

// kinds returns each choice for the type variables, with nil for an integer.
func (r *Rule) kinds() [][maxVariables]*ir.Type {
	all, open := make([][maxVariables]*ir.Type, 1), 0
	for i, v := range r.variables {
		choices := map[sort][]*ir.Type{
			floatType: floatTypes, pointerType: {ir.Ptr}, scalarType: append([]*ir.Type{nil, ir.Ptr}, floatTypes...),
		}[v.sort]
		switch {
		case v.sort.isWidth():
			continue
		case choices == nil:
			refuse("it has vector types")
		case open == mostOpenTypes:
			refuse("it has more than %d variables for whole types", mostOpenTypes)
		}
		var longer [][maxVariables]*ir.Type
		for _, types := range all {
			for _, types[i] = range choices {
				longer = append(longer, types)
			}
		}
		all, open = longer, open+1
	}
	return all
}

// paths returns, by slot, in how many ways a value is read on the way to a root.
// A freeze passes on as many reads as it is told, however often it is read.
func (r *Rule) paths(root *node, throughFreeze func(reads int) int) []int {
	reads := make([]int, len(r.values))
	reads[root.result.slot] = 1
	for _, n := range slices.Backward(slices.Concat(r.source, r.target)) {
		count := reads[n.result.slot]
		if n.op == ir.Freeze {
			count = throughFreeze(count)
		}
		for _, arg := range n.args {
			if arg.value != nil {
				reads[arg.value.slot] = min(mostPaths+1, reads[arg.value.slot]+count)
			}
		}
	}
	return reads
}

// checkUndef refuses a rule that undef could break, though no value does. Any
// other gives the replacement one value of each input, and lets the source choose
// the same wherever it reads that input, each time that the result is used.
func (r *Rule) checkUndef() {
	last, once, never := r.target[len(r.target)-1], func(reads int) int { return min(reads, 1) }, func(int) int { return 0 }
	seen, unfrozen := r.paths(last, once), r.paths(last, never)
	frozen := make([]bool, len(r.values))
	for _, n := range slices.Backward(r.source) {
		for _, arg := range n.args {
			if arg.value != nil && (n.op == ir.Freeze || frozen[n.result.slot]) {
				frozen[arg.value.slot] = true
			}
		}
	}
	for _, v := range r.values {
		switch {
		case v.node != nil || v.constant || v.analysed:
		case seen[v.slot] > 1:
			refuse("the replacement reads %%%s twice, which may be undef", v.name)
		case frozen[v.slot] && unfrozen[v.slot] > 0:
			refuse("only the source freezes %%%s, which may be undef", v.name)
		}
	}
}

// Instances returns those of the claim that have the given value for each of its Widths.
func (c Claim) Instances(widths []int) []Instance {
	var words []string
	for i, v := range c.rule.variables {
		switch {
		case c.types[i] != nil:
			words = append(words, v.name+"="+typeWord(c.types[i], ir.DefaultLayout))
			continue
		case v.sort.isWidth():
			words = append(words, fmt.Sprintf("%s=%d", v.name, widths[0]))
		default:
			words = append(words, fmt.Sprintf("%s=i%d", v.name, widths[0]))
		}
		widths = widths[1:]
	}
	var instances []Instance
	for flags := c.rule.optional; ; flags = (flags - 1) & c.rule.optional {
		if in, err := c.rule.ParseInstance(strings.Join(append(words, flags.String()), " ")); err == nil {
			instances = append(instances, in)
		}
		if flags == 0 {
			return instances
		}
	}
}

// generalizer makes one Claim.
type generalizer struct {
	*claim.Builder
	*Rule
	types  [maxVariables]*ir.Type    // nil for an integer
	widths [maxVariables]*claim.Term // of the integers
	given  []*claim.Term             // what holds wherever the rule applies
	// By slot: the value as later instructions see it.
	results   []claim.Value
	undefined []*claim.Term // in the side at hand
	unknown   []*claim.Term // the ways for a float to be other than is stated
	bounds    map[*claim.Term]*big.Int
	frozen    map[claim.Value]int
}

// other returns the type that t stands for, unless that is an integer.
func (g *generalizer) other(t *typ) *ir.Type {
	switch {
	case t.sort.isWidth():
		return nil
	case t.fixed != nil:
		return t.fixed
	case !t.isLane():
		refuse("it has vector types")
	}
	return g.types[t.variable]
}

// knownType returns the float type that t stands for.
func (g *generalizer) knownType(t *typ) *ir.Type {
	other := g.other(t)
	if other == nil || !other.IsFloat() {
		refuse("it asks about the layout of %s", t)
	}
	return other
}

// width is that of an integer or of a float's encoding.
func (g *generalizer) width(t *typ) *claim.Term {
	switch {
	case g.other(t) != nil:
		return g.Int(int64(g.knownType(t).Bits))
	case t.fixed != nil:
		return g.Int(int64(t.fixed.Bits))
	case t.variable >= 0:
		return g.widths[t.variable]
	}
	n := g.static(t.size)
	g.given = append(g.given, g.Int(0).Less(n))
	return n
}

// storage is width, but lets a pointer be some number of bits that are only moved.
func (g *generalizer) storage(t *typ) *claim.Term {
	if other := g.other(t); other != nil && other.IsPointer() {
		return g.Variable(claim.Natural, "pointer!bits")
	}
	return g.width(t)
}

func (g *generalizer) static(s static) *claim.Term {
	if s.general == nil {
		refuse("a condition compares types, or reads vscale")
	}
	return s.general(g)
}

// exact refuses a number that the matcher's 64 bits might not hold.
func (g *generalizer) exact(t *claim.Term) *claim.Term {
	if g.magnitude(t).Cmp(big.NewInt(math.MaxInt64)) > 0 {
		refuse("its arithmetic on widths may overflow 64 bits")
	}
	return t
}

// magnitude bounds a number that an operator has made from others that are exact.
func (g *generalizer) magnitude(t *claim.Term) *big.Int {
	if g.bounds[t] != nil {
		return g.bounds[t]
	}
	bound, magnitude := new(big.Int), g.magnitude
	switch t.Op {
	case claim.Const, claim.Sum:
		bound.Abs(t.Value)
		for i, arg := range t.Args {
			bound.Add(bound, new(big.Int).Mul(new(big.Int).Abs(t.Coefs[i]), magnitude(arg)))
		}
	case claim.Natural:
		bound.SetInt64(ir.MaxIntWidth)
	case claim.Size:
		bound.SetInt64(64)
	case claim.Times:
		bound.Mul(magnitude(t.Args[0]), magnitude(t.Args[1]))
	case claim.Down, claim.Quot, claim.Rem:
		bound = magnitude(t.Args[0])
	case claim.Choose:
		bound = slices.MaxFunc([]*big.Int{magnitude(t.Args[1]), magnitude(t.Args[2])}, (*big.Int).Cmp)
	case claim.And, claim.Or, claim.Xor:
		bound.Lsh(big.NewInt(1), uint(max(magnitude(t.Args[0]).BitLen(), magnitude(t.Args[1]).BitLen())))
	default: // a shift, which stops at 63 bits
		bound.SetInt64(math.MaxInt64)
	}
	g.bounds[t] = bound
	return bound
}

// mayBeValid is false only if some instruction cannot have these kinds of type.
func (g *generalizer) mayBeValid() bool {
	isFloat := func(t *typ) bool { return g.other(t) != nil && g.other(t).IsFloat() }
	return !slices.ContainsFunc(slices.Concat(g.source, g.target), func(n *node) bool {
		switch {
		case n.resizes:
			return false
		case n.op == ir.UIToFP || n.op == ir.SIToFP:
			return g.other(n.args[0].typ) != nil || !isFloat(n.result.typ)
		case n.op == ir.FPToUI || n.op == ir.FPToSI:
			return !isFloat(n.args[0].typ) || g.other(n.result.typ) != nil
		case n.op == ir.FPExt || n.op == ir.FPTrunc:
			return !isFloat(n.args[0].typ) || !isFloat(n.result.typ) || !n.takes(ir.DefaultLayout, g.other(n.args[0].typ), g.other(n.result.typ))
		case n.op == ir.Trunc || n.op == ir.ZExt || n.op == ir.SExt || n.op.IsBinary() && (n.op < ir.FAdd || n.op > ir.FRem):
			return g.other(n.args[0].typ) != nil || g.other(n.result.typ) != nil
		}
		return false
	})
}

func (g *generalizer) state() Claim {
	c := Claim{rule: g.Rule, types: g.types}
	g.bounds = map[*claim.Term]*big.Int{}
	for i, v := range g.variables {
		if g.types[i] == nil {
			g.widths[i] = g.Variable(claim.Natural, "width!"+v.name)
			c.Widths, g.given = append(c.Widths, g.widths[i]), append(g.given, g.Int(0).Less(g.widths[i]))
		}
	}
	g.results = make([]claim.Value, len(g.values))
	for _, v := range g.values {
		if v.node == nil {
			g.results[v.slot] = g.input(v)
		}
	}
	source, sourceUndefined := g.side(g.source)
	for _, cl := range g.clauses {
		if !cl.advisory {
			g.given = append(g.given, g.clause(cl))
		}
	}
	if g.unknown != nil && slices.ContainsFunc(g.values, func(v *value) bool { return v.analysed && v.node != nil }) {
		refuse("it has float arithmetic, and a condition on an instruction")
	}
	target, targetUndefined := g.side(g.target)
	given := g.All(append(g.given, sourceUndefined.Not())...)
	valued := g.All(given, targetUndefined.Not(), source.Poison.Not())
	differ := source.Bits.Equal(target.Bits).Not()
	if root := g.root(); root.op == ir.Freeze {
		// Where the source is free to choose its result, it chooses the replacement's.
		differ = g.All(differ, g.operand(root.args[0]).Poison.Not())
	}
	c.Failures = []*claim.Term{
		g.All(append(slices.Clip(g.given), g.Any(g.unknown...))...),
		g.All(given, targetUndefined),
		g.All(valued, target.Poison),
		g.All(valued, target.Poison.Not(), differ),
	}
	return c
}

func (g *generalizer) input(v *value) claim.Value {
	if v.constant {
		return g.anyValue("constant!"+v.name, v.typ)
	}
	in := g.anyValue("value!"+v.name, v.typ)
	in.Poison = g.Variable(claim.Flag, "poison!"+v.name)
	return in
}

func (g *generalizer) anyValue(name string, t *typ) claim.Value {
	return claim.Defined(g.Variable(claim.Natural, name), g.storage(t))
}

// side returns as much of the root as the rule promises to keep, and when there is undefined behaviour.
func (g *generalizer) side(nodes []*node) (claim.Value, *claim.Term) {
	g.undefined, g.frozen = nil, map[claim.Value]int{}
	var last claim.Value
	for _, n := range nodes {
		v := n.result
		if last = g.instruction(n); v.analysed || v.reused {
			last.Poison = g.Any(last.Poison, g.Variable(claim.Flag, "poison!"+v.name))
		}
		g.results[v.slot] = last
	}
	if g.mentions&mentionsDemand != 0 {
		last.Bits = last.Bits.Apply(claim.And, g.anyValue(demandedBits, g.root().result.typ).Bits)
	}
	return last, g.Any(g.undefined...)
}

func (g *generalizer) clause(cl clause) *claim.Term {
	if cl.term == nil {
		return g.static(cl.static).IsZero().Not()
	}
	ways := []*claim.Term{g.term(cl.term).IsSet()}
	for _, v := range cl.values {
		ways = append(ways, g.results[v.slot].Poison)
	}
	return g.Any(ways...)
}
