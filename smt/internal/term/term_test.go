package term

import (
	"math/rand/v2"
	"testing"

	"github.com/irrefute/irrefute/ir/num"
)

// sample is a term beside the value that it must have in each test model,
// worked out with no simplification.
type sample struct {
	term *Term
	want []num.Int
}

type sampler struct {
	*rand.Rand
	b      *Builder
	models []*Model
	pool   []sample
}

func newSampler(seed uint64) *sampler {
	s := &sampler{Rand: rand.New(rand.NewPCG(seed, 0)), b: NewBuilder()}
	for range 12 {
		s.models = append(s.models, NewModel())
	}
	return s
}

func (s *sampler) value(width int) num.Int {
	switch s.IntN(5) {
	case 0:
		return num.FromInt(width, int64(s.IntN(5)-2))
	case 1:
		return num.One(width).Shl(s.IntN(width))
	case 2:
		return num.LowBits(width, s.IntN(width+1)).Shl(s.IntN(width))
	}
	return num.FromInt(width, int64(s.Uint64()))
}

// pick returns an old term of that width, or a new leaf.
func (s *sampler) pick(width int) sample {
	for range 3 * min(len(s.pool), 4) {
		if old := s.pool[s.IntN(len(s.pool))]; old.term.Width() == width && s.IntN(4) > 0 {
			return old
		}
	}
	leaf := sample{term: s.b.Const(s.value(width))}
	if s.IntN(2) == 0 {
		leaf.term = s.b.Var("x", width)
	}
	for _, m := range s.models {
		if !leaf.term.IsConst() {
			m.Set(leaf.term, s.value(width))
		}
		leaf.want = append(leaf.want, m.Eval(leaf.term))
	}
	s.pool = append(s.pool, leaf)
	return leaf
}

func (s *sampler) grow(widths []int) sample {
	w := widths[s.IntN(len(widths))]
	x := s.pick(w)
	raw := &Term{b: s.b, shape: shape{op: OpNot + Op(s.IntN(int(OpSlt-OpNot)+1)), width: int32(w)}}
	if s.IntN(3) == 0 {
		raw.op = []Op{OpNot, OpAnd, OpAdd, OpConcat, OpExtract, OpEq}[s.IntN(6)]
	}
	operands := []sample{x, s.pick(w)}
	other := widths[s.IntN(len(widths))]
	switch raw.op {
	case OpNot:
		operands = operands[:1]
	case OpConcat, OpSExt:
		if other <= w {
			return s.grow(widths)
		}
		raw.width, operands = int32(other), operands[:1]
		if raw.op == OpConcat {
			operands = []sample{s.pick(other - w), x}
		}
	case OpExtract:
		raw.width, operands = int32(min(w, other)), operands[:1]
		raw.detail = uint64(s.IntN(w-raw.Width()+1) * s.IntN(2))
	case OpIte:
		operands = append([]sample{s.pick(1)}, operands...)
	case OpEq, OpUlt, OpSlt:
		raw.width = 1
	}
	var out sample
	for i := range s.models {
		var values [3]num.Int
		for j, o := range operands {
			raw.args[j], values[j] = o.term, o.want[i]
		}
		out.want = append(out.want, s.b.compute(raw.shape, values))
	}
	if out.term = raw.rebuild(raw.args); raw.op == OpExtract && raw.detail == 0 && s.IntN(2) == 0 {
		out.term = x.term.Trunc(raw.Width())
	}
	s.pool = append(s.pool, out)
	return out
}

func TestSimplificationKeepsValues(t *testing.T) {
	for seed := range uint64(4000) {
		s := newSampler(seed)
		widths := [][]int{{1}, {1, 3}, {1, 2, 4, 8}, {4}, {8, 16, 70}}[seed%5]
		facts := s.b.True
		for range 40 {
			x := s.grow(widths)
			if x.term.Width() == 1 {
				facts = facts.And(x.term.Eq(s.b.Const(x.want[0])))
			}
			for i, m := range s.models {
				if got := m.Eval(x.term); !got.Eq(x.want[i]) {
					t.Fatalf("seed %d: got %v, want %v", seed, got, x.want[i])
				}
			}
		}
		simpler := facts.Propagate()
		for _, m := range s.models {
			if m.Holds(simpler) != m.Holds(facts) {
				t.Fatalf("seed %d: Propagate changed the formula's value", seed)
			}
		}
	}
}

func TestEnumeratorFindsExactlyTheModels(t *testing.T) {
	for seed := range uint64(1500) {
		s := newSampler(seed)
		var x sample
		for range 8 {
			x = s.grow([]int{1, 2, 3})
		}
		goal := x.term.Eq(s.b.Const(x.want[0]))
		e := NewEnumerator(goal)
		if e == nil || e.bits > 14 {
			continue
		}
		if m, err := e.Run(t.Context()); err != nil || m == nil || !m.Holds(goal) {
			t.Fatalf("seed %d: got model %v, error %v", seed, m, err)
		}
	}
	b := NewBuilder()
	x := b.Var("x", 12)
	if m, _ := NewEnumerator(x.Mul(x).Is(2)).Run(t.Context()); m != nil {
		t.Errorf("%v squared is not 2", m.Eval(x))
	}
}

func TestSharedWorkCancels(t *testing.T) {
	b := NewBuilder()
	x, y, z := b.Var("x", 32), b.Var("y", 32), b.Var("z", 32)
	for name, same := range map[string]*Term{
		"distribution": x.Add(y).Mul(z).Eq(z.Mul(y).Add(x.Mul(z))),
		"narrowing":    x.ZExt(64).Mul(y.SExt(64)).Trunc(32).Eq(y.Mul(x)),
		"masking":      x.Trunc(8).ZExt(32).Eq(x.And(x.Like(255))),
		"bytes":        x.Top(16).Concat(x.Extract(8, 8)).Concat(x.Extract(0, 8)).Eq(x),
	} {
		if !same.IsTrue() {
			t.Errorf("%s was left to the solver", name)
		}
	}
}

func TestFunctionsAreConsistent(t *testing.T) {
	b := NewBuilder()
	x, y := b.Var("x", 3), b.Var("y", 3)
	differ := b.Apply("f", 3, x).Ne(b.Apply("f", 3, y))
	for goal, possible := range map[*Term]bool{differ: true, differ.And(x.Xor(y).Is(0)): false} {
		plain, extend := goal.WithoutFunctions()
		m, _ := NewEnumerator(plain).Run(t.Context())
		if (m != nil) != possible {
			t.Fatalf("got model %v, want one: %v", m, possible)
		}
		if m != nil {
			if extend(m); !m.Holds(goal) {
				t.Error("the extended model does not satisfy the goal")
			}
		}
	}
}
