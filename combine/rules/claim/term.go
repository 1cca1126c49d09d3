// Package claim is the language in which a rule is stated for every width at
// once: arithmetic on unbounded integers, where a width is one more integer and
// a value of w bits is Low(z, w).
//
// Every operation is total. A negative number has the bits of an endless two's
// complement, and a negative count of bits acts as zero. Eval gives the meaning.
// Whatever a Builder does to a term keeps its value wherever the Builder's
// assumptions hold.
package claim

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Op is the operation at the top of a term.
type Op uint8

// The operations. Those from Truth on are conditions.
const (
	Const   Op = iota // Value
	Natural           // a variable that is not negative
	Integer           // any variable
	Sum               // Value, plus each of Args times its Coefs
	Choose            // (condition, yes, no)
	Pow2              // (n) is 2^n
	Low               // (z, n) is the low n bits of z
	Wrap              // (z, n) is the same bits, read as a signed number
	Up                // (z, n) is z * 2^n
	Down              // (z, n) is z / 2^n, rounded down
	Reverse           // (z, n) is the low n bits of z, backwards
	And
	Or
	Xor
	Times
	Quot   // rounded down; 0 unless the divisor is positive
	Rem    // what Quot leaves
	Size   // the bits that a positive number needs, else 0
	Zeros  // the trailing zeros of a positive number, else 0
	Ones   // the ones of a positive number, else 0
	Differ // the highest bit in which two numbers differ, not counting copies of the sign bits
	Place  // (bits, format) is the sum of a float rounded down and rounded up; 0 for a NaN
	Round  // (z, format) is the encoding of z in a num.Format

	Truth // Value is 1 or 0
	Flag  // a variable
	Not
	All
	Equal
	Less
	Bit // (z, i); false if i is negative
)

var opNames = [...]string{
	Sum: "+", Choose: "ite", Pow2: "pow2", Low: "low", Wrap: "wrap", Up: "up", Down: "down", Reverse: "reverse",
	And: "bitand", Or: "bitor", Xor: "bitxor", Times: "times", Quot: "quot", Rem: "remainder",
	Size: "size", Zeros: "zeros", Ones: "ones", Differ: "differ", Place: "place", Round: "rounded",
	Not: "not", All: "and", Equal: "=", Less: "<", Bit: "bit",
}

// String returns the operation's name in SMT-LIB text. A leaf has none.
func (op Op) String() string { return opNames[op] }

// IsCondition reports whether the operation gives true or false.
func (op Op) IsCondition() bool { return op >= Truth }

// IsFunction reports whether the operation is beyond logic and linear arithmetic.
func (op Op) IsFunction() bool { return op >= Pow2 && op <= Round || op == Bit }

// Commutes reports whether the order of the operands does not matter.
func (op Op) Commutes() bool { return op >= And && op <= Times || op == Equal || op == All }

// Term is a number or a condition. It is immutable, and equal terms of one
// Builder are the same pointer.
type Term struct {
	Op    Op
	Args  []*Term
	Coefs []*big.Int
	Value *big.Int
	Name  string

	id int
	b  *Builder
}

// ID numbers a Builder's terms in the order that they were made.
func (t *Term) ID() int { return t.id }

// Builder returns what made t.
func (t *Term) Builder() *Builder { return t.b }

// Is reports whether t is the constant n.
func (t *Term) Is(n int64) bool { return t.Op == Const && t.Value.IsInt64() && t.Value.Int64() == n }

// IsTrue reports whether t is the condition that always holds.
func (t *Term) IsTrue() bool { return t.Op == Truth && t.Value.Sign() != 0 }

// IsFalse reports whether t is the condition that never holds.
func (t *Term) IsFalse() bool { return t.Op == Truth && t.Value.Sign() == 0 }

// Walk visits each distinct part of the terms once, operands first.
func Walk(visit func(*Term), terms ...*Term) {
	seen := map[*Term]bool{}
	var walk func(*Term)
	walk = func(t *Term) {
		if seen[t] {
			return
		}
		seen[t] = true
		for _, arg := range t.Args {
			walk(arg)
		}
		visit(t)
	}
	for _, t := range terms {
		walk(t)
	}
}

// Parts returns what Walk visits.
func Parts(terms ...*Term) (parts []*Term) {
	Walk(func(t *Term) { parts = append(parts, t) }, terms...)
	return parts
}

// Conjuncts returns the conditions of which t says that all hold.
func (t *Term) Conjuncts() []*Term {
	if t.Op == All {
		return t.Args
	}
	return []*Term{t}
}

// Spell writes the top of t in SMT-LIB, given the text of each operand.
func (t *Term) Spell(operand func(*Term) string) string {
	switch t.Op {
	case Const:
		return numeral(t.Value)
	case Truth:
		return strconv.FormatBool(t.IsTrue())
	case Natural, Integer, Flag:
		return t.Name
	}
	words := []string{t.Op.String()}
	for i, arg := range t.Args {
		if t.Op == Sum && t.Coefs[i].Cmp(one) != 0 {
			words = append(words, fmt.Sprintf("(* %s %s)", numeral(t.Coefs[i]), operand(arg)))
		} else {
			words = append(words, operand(arg))
		}
	}
	if t.Op == Sum && (t.Value.Sign() != 0 || len(t.Args) == 1) {
		words = append(words, numeral(t.Value))
	}
	return "(" + strings.Join(words, " ") + ")"
}

func numeral(n *big.Int) string {
	if n.Sign() < 0 {
		return "(- " + n.String()[1:] + ")"
	}
	return n.String()
}

func (t *Term) String() string { return t.Spell((*Term).String) }

var zero, one = big.NewInt(0), big.NewInt(1)

// Builder makes terms. It belongs to one goroutine.
type Builder struct {
	table map[string]*Term
	// plain leaves every function as it is written, unless its operands are constants.
	plain bool
	knowledge
}

// NewBuilder returns a Builder that simplifies.
func NewBuilder() *Builder { return &Builder{table: map[string]*Term{}, knowledge: newKnowledge()} }

// NewPlainBuilder returns a Builder that only does logic, sums and constants.
func NewPlainBuilder() *Builder {
	b := NewBuilder()
	b.plain = true
	return b
}

func (b *Builder) intern(t Term) *Term {
	key := append([]byte{byte(t.Op)}, t.Name...)
	for _, arg := range t.Args {
		key = strconv.AppendInt(append(key, ' '), int64(arg.id), 36)
	}
	for _, coef := range t.Coefs {
		key = coef.Append(append(key, '*'), 16)
	}
	if t.Value != nil {
		key = t.Value.Append(append(key, '+'), 16)
	}
	old := b.table[string(key)]
	if old == nil {
		t.id, t.b = len(b.table), b
		old = new(t)
		b.table[string(key)] = old
	}
	if same := b.same[old]; same != nil {
		return same
	}
	return old
}

// Big returns a constant.
func (b *Builder) Big(n *big.Int) *Term { return b.intern(Term{Op: Const, Value: n}) }

// Int returns a constant.
func (b *Builder) Int(n int64) *Term { return b.Big(big.NewInt(n)) }

// Bool returns a constant condition.
func (b *Builder) Bool(holds bool) *Term { return b.intern(Term{Op: Truth, Value: truth(holds)}) }

// Variable returns the Natural, Integer or Flag of a name, which is an SMT-LIB symbol.
func (b *Builder) Variable(op Op, name string) *Term { return b.intern(Term{Op: op, Name: name}) }

// Linear returns a constant plus each term times its coefficient.
func (b *Builder) Linear(constant *big.Int, terms []*Term, coefs []*big.Int) *Term {
	sum := Term{Op: Sum, Value: new(big.Int).Set(constant)}
	add := func(t *Term, coef *big.Int) {
		i, found := slices.BinarySearchFunc(sum.Args, t, byID)
		if !found {
			sum.Args, sum.Coefs = slices.Insert(sum.Args, i, t), slices.Insert(sum.Coefs, i, zero)
		}
		if sum.Coefs[i] = new(big.Int).Add(sum.Coefs[i], coef); sum.Coefs[i].Sign() == 0 {
			sum.Args, sum.Coefs = slices.Delete(sum.Args, i, i+1), slices.Delete(sum.Coefs, i, i+1)
		}
	}
	for i, t := range terms {
		offset, parts, scales := t.AsSum()
		sum.Value.Add(sum.Value, new(big.Int).Mul(offset, coefs[i]))
		for j, part := range parts {
			add(part, new(big.Int).Mul(scales[j], coefs[i]))
		}
	}
	switch {
	case len(sum.Args) == 0:
		return b.Big(sum.Value)
	case len(sum.Args) == 1 && sum.Value.Sign() == 0 && sum.Coefs[0].Cmp(one) == 0:
		return sum.Args[0]
	}
	return b.intern(sum)
}

// AsSum is the inverse of Linear, for any number.
func (t *Term) AsSum() (constant *big.Int, terms []*Term, coefs []*big.Int) {
	if t.Op == Const || t.Op == Sum {
		return t.Value, t.Args, t.Coefs
	}
	return zero, []*Term{t}, []*big.Int{one}
}

func byID(x, y *Term) int { return x.id - y.id }

// Make applies an operation other than Sum to its operands.
func (b *Builder) Make(op Op, args ...*Term) *Term {
	if op.Commutes() {
		args = slices.SortedFunc(slices.Values(args), byID)
	}
	t := b.basic(op, args)
	if t == nil && !b.plain {
		t = b.rewrite(op, args)
	}
	if t == nil {
		t = b.intern(Term{Op: op, Args: args})
	}
	return t
}

// Copy makes t again in b. memo holds what each part has become, and may
// start with replacements for some.
func (b *Builder) Copy(t *Term, memo map[*Term]*Term) *Term {
	if memo[t] != nil {
		return memo[t]
	}
	args := make([]*Term, len(t.Args))
	for i, arg := range t.Args {
		args[i] = b.Copy(arg, memo)
	}
	switch {
	case t.Op == Sum:
		memo[t] = b.Linear(t.Value, args, t.Coefs)
	case len(args) == 0:
		memo[t] = b.intern(*t)
	default:
		memo[t] = b.Make(t.Op, args...)
	}
	return memo[t]
}

// All is true if each condition is.
func (b *Builder) All(conditions ...*Term) *Term { return b.Make(All, conditions...) }

// Any is true if some condition is.
func (b *Builder) Any(conditions ...*Term) *Term {
	opposites := make([]*Term, len(conditions))
	for i, c := range conditions {
		opposites[i] = c.Not()
	}
	return b.All(opposites...).Not()
}

// Apply makes t the first operand of an operation.
func (t *Term) Apply(op Op, rest ...*Term) *Term { return t.b.Make(op, append([]*Term{t}, rest...)...) }

// Add is t + u.
func (t *Term) Add(u *Term) *Term { return t.b.Linear(zero, []*Term{t, u}, []*big.Int{one, one}) }

// Sub is t - u.
func (t *Term) Sub(u *Term) *Term { return t.Add(u.Neg()) }

// Plus is t + n.
func (t *Term) Plus(n int64) *Term { return t.Add(t.b.Int(n)) }

// Scale is t * n.
func (t *Term) Scale(n *big.Int) *Term { return t.b.Linear(zero, []*Term{t}, []*big.Int{n}) }

// Neg is -t.
func (t *Term) Neg() *Term { return t.Scale(big.NewInt(-1)) }

// Not is the opposite of a condition.
func (t *Term) Not() *Term { return t.Apply(Not) }

// Implies is false only where t holds and u does not.
func (t *Term) Implies(u *Term) *Term { return t.b.Any(t.Not(), u) }

// Equal is t = u, of two numbers or of two conditions.
func (t *Term) Equal(u *Term) *Term {
	if t.Op.IsCondition() {
		return t.b.All(t.Implies(u), u.Implies(t))
	}
	return t.Apply(Equal, u)
}

// Less is t < u.
func (t *Term) Less(u *Term) *Term { return t.Apply(Less, u) }

// AtMost is t <= u.
func (t *Term) AtMost(u *Term) *Term { return u.Less(t).Not() }

// Negative is t < 0.
func (t *Term) Negative() *Term { return t.Less(t.b.Int(0)) }

// IsZero is t = 0.
func (t *Term) IsZero() *Term { return t.Equal(t.b.Int(0)) }

// IsPow2 is true if t is a power of two.
func (t *Term) IsPow2() *Term { return t.Equal(t.Apply(Zeros).Apply(Pow2)) }

// Choose is yes where the condition t holds, else no. Both are numbers, or both conditions.
func (t *Term) Choose(yes, no *Term) *Term {
	if yes.Op.IsCondition() && yes != no {
		return t.b.Any(t.b.All(t, yes), t.b.All(t.Not(), no))
	}
	return t.Apply(Choose, yes, no)
}

// AsNumber is 1 where the condition t holds, else 0.
func (t *Term) AsNumber() *Term { return t.Choose(t.b.Int(1), t.b.Int(0)) }

// Min is the lesser of t and u.
func (t *Term) Min(u *Term) *Term { return t.AtMost(u).Choose(t, u) }

// Max is the greater of t and u.
func (t *Term) Max(u *Term) *Term { return t.AtMost(u).Choose(u, t) }

// Abs is the magnitude of t.
func (t *Term) Abs() *Term { return t.Negative().Choose(t.Neg(), t) }

// Divide is t / u, rounded towards zero; 0 if u is.
func (t *Term) Divide(u *Term) *Term {
	q := t.Abs().Apply(Quot, u.Abs())
	return t.Negative().Equal(u.Negative()).Choose(q, q.Neg())
}

// Modulo is what Divide leaves.
func (t *Term) Modulo(u *Term) *Term {
	r := t.Abs().Apply(Rem, u.Abs())
	return t.Negative().Choose(r.Neg(), r)
}
