package term

import (
	"context"

	"github.com/irrefute/irrefute/ir/num"
)

// columnSize is how many assignments one pass over the terms evaluates.
const columnSize = 256

// Enumerator tries every assignment of a formula's variables.
type Enumerator struct {
	terms []*Term
	vars  []*Term
	bits  int
}

// NewEnumerator prepares the truth value t, which has no floats or functions.
// It returns nil if a term is wider than a machine word, or there are too many
// assignments to count.
func NewEnumerator(t *Term) *Enumerator {
	const mostBits, mostTerms = 40, 1 << 15
	e := &Enumerator{}
	narrow := true
	Walk(func(u *Term) {
		narrow = narrow && u.width <= 64
		e.terms = append(e.terms, u)
		if u.op == OpVar {
			e.vars = append(e.vars, u)
			e.bits += u.Width()
		}
	}, t)
	if !narrow || e.bits > mostBits || len(e.terms) > mostTerms {
		return nil
	}
	return e
}

// Steps returns the number of machine operations that Run needs at most.
func (e *Enumerator) Steps() int64 { return int64(len(e.terms)) << e.bits }

// Run returns a model of the formula, or nil if there is none.
func (e *Enumerator) Run(ctx context.Context) (*Model, error) {
	n := min(columnSize, 1<<e.bits)
	store := make([]uint64, n*len(e.terms))
	columns := make(map[*Term][]uint64, len(e.terms))
	var steps []step
	for i, t := range e.terms {
		s := step{t: t, out: store[i*n : (i+1)*n]}
		columns[t] = s.out
		for j, a := range t.Args() {
			s.in[j] = columns[a]
		}
		if t.IsConst() {
			for j := range s.out {
				s.out[j] = t.detail
			}
		} else if t.op != OpVar {
			steps = append(steps, s)
		}
	}
	for first := 0; first < 1<<e.bits; first += n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		low := 0
		for _, v := range e.vars {
			out := columns[v]
			for j := range out {
				out[j] = uint64(first+j) >> low & (1<<v.width - 1)
			}
			low += v.Width()
		}
		for i := range steps {
			steps[i].run()
		}
		for j, holds := range store[len(store)-n:] {
			if holds != 0 {
				m := NewModel()
				for _, v := range e.vars {
					m.Set(v, num.FromUint(v.Width(), columns[v][j]))
				}
				return m, nil
			}
		}
	}
	return nil, nil
}

// step computes one term for a column of assignments.
type step struct {
	t   *Term
	out []uint64
	in  [3][]uint64
}

func (s *step) run() {
	t, out := s.t, s.out
	x, y := s.in[0][:len(out)], s.in[min(1, t.arity-1)][:len(out)]
	mask := ^uint64(0) >> (64 - t.width)
	spare := uint(64-t.args[0].width) & 63
	switch t.op {
	case OpNot:
		fill(out, func(i int) uint64 { return x[i] ^ mask })
	case OpAnd:
		fill(out, func(i int) uint64 { return x[i] & y[i] })
	case OpXor:
		fill(out, func(i int) uint64 { return x[i] ^ y[i] })
	case OpAdd:
		fill(out, func(i int) uint64 { return (x[i] + y[i]) & mask })
	case OpSub:
		fill(out, func(i int) uint64 { return (x[i] - y[i]) & mask })
	case OpMul:
		fill(out, func(i int) uint64 { return x[i] * y[i] & mask })
	case OpShl:
		fill(out, func(i int) uint64 { return x[i] << y[i] & mask })
	case OpLShr:
		fill(out, func(i int) uint64 { return x[i] >> y[i] })
	case OpAShr:
		fill(out, func(i int) uint64 { return uint64(int64(x[i]<<spare)>>spare>>y[i]) & mask })
	case OpConcat:
		low := uint(t.args[1].width) & 63
		fill(out, func(i int) uint64 { return x[i]<<low | y[i] })
	case OpExtract:
		low := t.detail & 63
		fill(out, func(i int) uint64 { return x[i] >> low & mask })
	case OpSExt:
		fill(out, func(i int) uint64 { return uint64(int64(x[i]<<spare)>>spare) & mask })
	case OpIte:
		z := s.in[2][:len(out)]
		fill(out, func(i int) uint64 { return z[i] ^ (y[i]^z[i])&-x[i] })
	case OpEq:
		fill(out, func(i int) uint64 { return bit(x[i] == y[i]) })
	case OpUlt:
		fill(out, func(i int) uint64 { return bit(x[i] < y[i]) })
	case OpSlt:
		fill(out, func(i int) uint64 { return bit(int64(x[i]<<spare) < int64(y[i]<<spare)) })
	default:
		fill(out, func(i int) uint64 {
			return divide(t.op, num.FromUint(t.Width(), x[i]), num.FromUint(t.Width(), y[i])).Uint64()
		})
	}
}

// fill is inlined together with its argument, which leaves a plain loop.
func fill(out []uint64, f func(int) uint64) {
	for i := range out {
		out[i] = f(i)
	}
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
