// Package bdd decides formulas with binary decision diagrams.
//
// With the bits of related variables interleaved, sums, comparisons, masks and
// float conversions have diagrams that grow only with the width. Those are most
// of what a cast fold asks, and here they take microseconds where a SAT solver
// takes milliseconds or fails. Wide products have no small diagram, so the work
// is bounded, and giving up is a normal answer.
package bdd

import (
	"context"
	"slices"

	"github.com/irrefute/irrefute/ir/num"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// word is a term's bits, the lowest first.
type word []edge

type blaster struct {
	*table
	words map[*term.Term]word
}

// Solve looks for a model of goal, which has no floats or functions, in at most
// that many steps, each of which makes at most one node. If it decided, a nil
// model means that there is none.
func Solve(ctx context.Context, goal *term.Term, steps int) (m *term.Model, decided bool) {
	b := blaster{newTable(ctx, steps), map[*term.Term]word{}}
	vars := b.declare(goal)
	all := always
	for _, c := range goal.Conjuncts() {
		all = b.and(all, b.word(c)[0])
		if b.gaveUp || all == never {
			return nil, !b.gaveUp
		}
	}
	set := b.path(all)
	m = term.NewModel()
	for _, v := range vars {
		value := num.Zero(v.Width())
		for i, e := range b.words[v] {
			if set[b.nodes[e>>1].level] {
				value = value.Or(num.One(v.Width()).Shl(i))
			}
		}
		m.Set(v, value)
	}
	return m, true
}

// declare gives each bit of each variable its level, and returns the variables.
func (b *blaster) declare(goal *term.Term) (vars []*term.Term) {
	level := uint32(0)
	for _, family := range families(goal) {
		widest := 0
		for _, v := range family {
			b.words[v], widest = make(word, v.Width()), max(widest, v.Width())
		}
		for bit := widest - 1; bit >= 0; bit-- {
			for _, v := range family {
				if bit < v.Width() {
					b.words[v][bit] = b.branch(level, never, always)
					level++
				}
			}
		}
		vars = append(vars, family...)
	}
	return vars
}

func (b *blaster) word(t *term.Term) word {
	w := b.words[t]
	if w == nil {
		var args [3]word
		for i, a := range t.Args() {
			args[i] = b.word(a)
		}
		// Constant operands cost no steps of the table, but still take time.
		if b.steps -= t.Width(); b.steps < 0 || b.gaveUp {
			b.gaveUp, w = true, make(word, t.Width())
		} else {
			w = b.blast(t, args[0], args[1], args[2])
		}
		b.words[t] = w
	}
	return w
}

func build(width int, bit func(i int) edge) word {
	w := make(word, width)
	for i := range w {
		w[i] = bit(i)
	}
	return w
}

func (b *blaster) blast(t *term.Term, x, y, z word) word {
	n := t.Width()
	switch t.Op() {
	case term.OpConst:
		return build(n, func(i int) edge { return edge(num.FromBool(t.Value().Bit(i)).Uint64()) })
	case term.OpNot:
		return invert(x)
	case term.OpAnd:
		return build(n, func(i int) edge { return b.and(x[i], y[i]) })
	case term.OpXor:
		return build(n, func(i int) edge { return b.xor(x[i], y[i]) })
	case term.OpAdd:
		return b.add(x, y, never)
	case term.OpSub:
		return b.add(x, invert(y), always)
	case term.OpMul:
		return b.multiply(x, y)
	case term.OpUDiv, term.OpURem, term.OpSDiv, term.OpSRem:
		return b.divide(t.Op(), x, y)
	case term.OpShl, term.OpLShr, term.OpAShr:
		return b.shift(t.Op(), x, y)
	case term.OpConcat:
		return slices.Concat(y, x)
	case term.OpExtract:
		return x[t.Low():][:n]
	case term.OpSExt:
		return build(n, func(i int) edge { return x[min(i, len(x)-1)] })
	case term.OpIte:
		return b.choose(x[0], y, z)
	case term.OpEq:
		same := always
		for i := range x {
			same = b.and(same, b.xor(x[i], y[i]).not())
		}
		return word{same}
	case term.OpUlt:
		return word{b.less(x, y)}
	case term.OpSlt:
		return word{b.xor(b.less(x, y), b.xor(x[len(x)-1], y[len(y)-1]))}
	}
	panic("bdd: a float or a function was not lowered")
}

func invert(x word) word {
	return build(len(x), func(i int) edge { return x[i].not() })
}

func (b *blaster) choose(c edge, x, y word) word {
	return build(len(x), func(i int) edge { return b.ite(c, x[i], y[i]) })
}

func (b *blaster) add(x, y word, carry edge) word {
	return build(len(x), func(i int) edge {
		differ := b.xor(x[i], y[i])
		sum := b.xor(differ, carry)
		if i < len(x)-1 {
			carry = b.ite(differ, carry, x[i])
		}
		return sum
	})
}

func (b *blaster) less(x, y word) edge {
	less := never
	for i := range x {
		less = b.ite(b.xor(x[i], y[i]), y[i], less)
	}
	return less
}

// negateIf returns -x where c holds, and x elsewhere.
func (b *blaster) negateIf(c edge, x word) word {
	return b.choose(c, b.add(invert(x), make(word, len(x)), always), x)
}

// quadratic charges for a circuit whose size is the square of the width.
func (b *blaster) quadratic(x word) bool {
	b.steps -= len(x) * len(x) / 4
	b.gaveUp = b.gaveUp || b.steps < 0
	return !b.gaveUp
}

func (b *blaster) multiply(x, y word) word {
	product := make(word, len(x))
	if !b.quadratic(x) {
		return product
	}
	for i, bit := range y {
		if bit != never {
			copy(product[i:], b.choose(bit, b.add(product[i:], x, never), product[i:]))
		}
	}
	return product
}

func (b *blaster) divide(op term.Op, x, y word) word {
	n := len(x)
	if !b.quadratic(x) {
		return x
	}
	if sx, sy := x[n-1], y[n-1]; op == term.OpSDiv {
		return b.negateIf(b.xor(sx, sy), b.divide(term.OpUDiv, b.negateIf(sx, x), b.negateIf(sy, y)))
	} else if op == term.OpSRem {
		return b.negateIf(sx, b.divide(term.OpURem, b.negateIf(sx, x), b.negateIf(sy, y)))
	}
	quotient, rest := make(word, n), make(word, n)
	for i := n - 1; i >= 0; i-- {
		// rest has at most n-1-i bits, so doubling it loses none.
		rest = slices.Concat(x[i:i+1], rest[:n-1])
		quotient[i] = b.less(rest, y).not()
		rest = b.choose(quotient[i], b.add(rest, invert(y), always), rest)
	}
	if op == term.OpUDiv {
		return quotient
	}
	return rest
}

func (b *blaster) shift(op term.Op, x, by word) word {
	n, fill := len(x), never
	if op == term.OpAShr {
		fill = x[n-1]
	}
	for stage, bit := range by {
		distance := min(1<<min(stage, 30), n)
		if op == term.OpShl {
			distance = -distance
		}
		x = b.choose(bit, build(n, func(i int) edge {
			if from := i + distance; from >= 0 && from < n {
				return x[from]
			}
			return fill
		}), x)
	}
	return x
}
