package term

import (
	"maps"

	"github.com/irrefute/irrefute/ir/num"
)

// Model gives values to variables and uninterpreted functions. What it does
// not mention is zero.
type Model struct {
	vars   map[*Term]num.Int
	points map[point]num.Int
	memo   map[*Term]num.Int
}

// point is a function at a constant argument.
type point struct {
	function uint64
	arg      *Term
}

// NewModel returns the model in which everything is zero.
func NewModel() *Model {
	return &Model{map[*Term]num.Int{}, map[point]num.Int{}, map[*Term]num.Int{}}
}

// Clone returns a copy that can be changed on its own.
func (m *Model) Clone() *Model {
	return &Model{maps.Clone(m.vars), maps.Clone(m.points), map[*Term]num.Int{}}
}

// Set gives a value to a variable, or to an application at the value that its
// argument has now.
func (m *Model) Set(t *Term, v num.Int) {
	if t.op == OpApply {
		m.points[m.pointOf(t)] = v
	} else {
		m.vars[t] = v
	}
	clear(m.memo)
}

func (m *Model) pointOf(t *Term) point {
	return point{t.detail, t.b.Const(m.Eval(t.args[0]))}
}

// Holds reports whether a truth value is true.
func (m *Model) Holds(t *Term) bool { return !m.Eval(t).IsZero() }

// Eval returns the value of t.
func (m *Model) Eval(t *Term) num.Int {
	if t.IsConst() {
		return t.value
	}
	v, ok := m.memo[t]
	if ok {
		return v
	}
	switch t.op {
	case OpVar:
		v, ok = m.vars[t]
	case OpApply:
		v, ok = m.points[m.pointOf(t)]
	default:
		var args [3]num.Int
		for i, a := range t.Args() {
			args[i] = m.Eval(a)
		}
		v, ok = t.b.compute(t.shape, args), true
	}
	if !ok {
		v = num.Zero(t.Width())
	}
	m.memo[t] = v
	return v
}

// Fix returns t with the model's values in place of all variables but the free
// ones. An application whose argument stays open becomes a choice among the
// model's points.
func (m *Model) Fix(t *Term, free map[*Term]bool) *Term {
	var r *Rewriter
	r = NewRewriter(func(u *Term) *Term {
		switch {
		case u.op == OpVar && !free[u]:
			return t.b.Const(m.Eval(u))
		case u.op != OpApply:
			return nil
		}
		arg, result := r.Rewrite(u.args[0]), u.Like(0)
		for p, v := range m.points {
			if p.function == u.detail {
				result = arg.Eq(p.arg).Ite(t.b.Const(v), result)
			}
		}
		return result
	})
	return r.Rewrite(t)
}

// compute applies an operator to values.
func (b *Builder) compute(s shape, args [3]num.Int) num.Int {
	x, y := args[0], args[1]
	switch s.op {
	case OpNot:
		return x.Not()
	case OpAnd:
		return x.And(y)
	case OpXor:
		return x.Xor(y)
	case OpAdd:
		return x.Add(y)
	case OpSub:
		return x.Sub(y)
	case OpMul:
		return x.Mul(y)
	case OpUDiv, OpURem, OpSDiv, OpSRem:
		return divide(s.op, x, y)
	case OpShl:
		return x.Shl(int(y.Clamp(uint64(s.width))))
	case OpLShr:
		return x.LShr(int(y.Clamp(uint64(s.width))))
	case OpAShr:
		return x.AShr(int(y.Clamp(uint64(s.width))))
	case OpConcat:
		return x.Concat(y)
	case OpExtract:
		return x.Extract(int(s.detail), int(s.width))
	case OpSExt:
		return x.SExt(int(s.width))
	case OpIte:
		if x.IsZero() {
			return args[2]
		}
		return y
	case OpEq:
		return num.FromBool(x.Eq(y))
	case OpUlt:
		return num.FromBool(x.UCmp(y) < 0)
	case OpSlt:
		return num.FromBool(x.SCmp(y) < 0)
	}
	// A float operation is whatever its circuit folds to.
	for i, a := range s.args {
		if a != nil {
			s.args[i] = b.Const(args[i])
		}
	}
	return circuit(s).value
}

func divide(op Op, x, y num.Int) num.Int {
	switch {
	case y.IsZero() && (op == OpURem || op == OpSRem):
		return x
	case y.IsZero() && op == OpSDiv && x.Negative():
		return num.One(x.Width())
	case y.IsZero():
		return num.Ones(x.Width())
	case op == OpUDiv:
		return x.UDiv(y)
	case op == OpURem:
		return x.URem(y)
	case op == OpSDiv:
		return x.SDiv(y)
	}
	return x.SRem(y)
}
