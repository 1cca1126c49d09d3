package term

import "fmt"

// Walk visits each term below the roots once, operands first.
func Walk(visit func(*Term), roots ...*Term) {
	seen := map[*Term]bool{}
	var walk func(*Term)
	walk = func(t *Term) {
		if seen[t] {
			return
		}
		seen[t] = true
		for _, a := range t.Args() {
			walk(a)
		}
		visit(t)
	}
	for _, t := range roots {
		walk(t)
	}
}

// Vars returns the variables below the roots.
func Vars(roots ...*Term) []*Term {
	var vars []*Term
	Walk(func(t *Term) {
		if t.op == OpVar {
			vars = append(vars, t)
		}
	}, roots...)
	return vars
}

// Rewriter replaces terms inside others, and simplifies what results.
type Rewriter struct {
	replace func(*Term) *Term
	done    map[*Term]*Term
}

// NewRewriter returns a Rewriter that asks replace about each term once, from
// the root down. A nil answer means to go on into the operands.
func NewRewriter(replace func(*Term) *Term) *Rewriter {
	return &Rewriter{replace, map[*Term]*Term{}}
}

// Rewrite returns t after the replacements.
func (r *Rewriter) Rewrite(t *Term) *Term {
	if t.IsConst() {
		return t
	}
	out := r.done[t]
	if out == nil {
		if out = r.replace(t); out == nil {
			out = r.Operands(t)
		}
		r.done[t] = out
	}
	return out
}

// Operands returns t with the replacements made in its operands only.
func (r *Rewriter) Operands(t *Term) *Term {
	var args [3]*Term
	for i, a := range t.Args() {
		args[i] = r.Rewrite(a)
	}
	if args == t.args {
		return t
	}
	return t.rebuild(args)
}

// Substitute replaces the keys of with by their values.
func (t *Term) Substitute(with map[*Term]*Term) *Term {
	return NewRewriter(func(u *Term) *Term { return with[u] }).Rewrite(t)
}

// rebuild applies t's operator to other operands.
func (t *Term) rebuild(args [3]*Term) *Term {
	x, y := args[0], args[1]
	switch t.op {
	case OpApply:
		return t.b.Apply(t.name, t.Width(), x)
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
	case OpUDiv:
		return x.UDiv(y)
	case OpURem:
		return x.URem(y)
	case OpSDiv:
		return x.SDiv(y)
	case OpSRem:
		return x.SRem(y)
	case OpShl, OpLShr, OpAShr:
		return x.shift(t.op, y)
	case OpConcat:
		return x.Concat(y)
	case OpExtract:
		return x.Extract(int(t.detail), t.Width())
	case OpSExt:
		return x.SExt(t.Width())
	case OpIte:
		return x.Ite(y, args[2])
	case OpEq:
		return x.Eq(y)
	case OpUlt:
		return x.Ult(y)
	case OpSlt:
		return x.Slt(y)
	}
	s := t.shape
	s.args = args
	return t.b.float(s)
}

// Conjuncts returns truth values whose conjunction is t, none of them a
// conjunction itself.
func (t *Term) Conjuncts() []*Term {
	var parts []*Term
	seen := map[*Term]bool{}
	var split func(*Term)
	split = func(u *Term) {
		switch {
		case seen[u], u.IsTrue():
		case u.op == OpAnd:
			split(u.args[0])
			split(u.args[1])
		default:
			parts = append(parts, u)
		}
		seen[u] = true
	}
	split(t)
	return parts
}

// Propagate returns a truth value equivalent to t, in which each conjunct is
// simplified by what the others say. No fact can justify itself, since it is
// only used inside larger terms.
func (t *Term) Propagate() *Term {
	b := t.b
	known := map[*Term]*Term{}
	var facts [][2]*Term
	for _, c := range t.Conjuncts() {
		subject, value := c, b.True
		switch {
		case c.op == OpNot:
			subject, value = c.args[0], b.False
		case c.op == OpEq && c.args[1].IsConst():
			subject, value = c.args[0], c.args[1]
		case c.op == OpEq && c.args[0].op == OpVar && c.args[1].op == OpVar:
			subject, value = c.args[1], c.args[0]
		}
		if known[subject] == nil {
			known[subject] = value
		}
		facts = append(facts, [2]*Term{subject, value})
	}
	r := NewRewriter(func(u *Term) *Term { return known[u] })
	all := b.True
	for _, f := range facts {
		all = all.And(r.Operands(f[0]).Eq(f[1]))
	}
	return all
}

// WithoutFunctions returns t with uninterpreted functions replaced by
// variables, and a function that extends a model of the result to one of t.
// Every value of the variables is consistent: an application takes the result
// of the first one before it whose argument is equal.
func (t *Term) WithoutFunctions() (*Term, func(*Model)) {
	type call struct {
		function    uint64
		arg, result *Term
	}
	var calls []call
	var r *Rewriter
	r = NewRewriter(func(u *Term) *Term {
		if u.op != OpApply {
			return nil
		}
		arg := r.Rewrite(u.args[0])
		own := t.b.Var(u.name, u.Width())
		result := own
		for i := len(calls) - 1; i >= 0; i-- {
			if c := calls[i]; c.function == u.detail {
				result = arg.Eq(c.arg).Ite(c.result, result)
			}
		}
		calls = append(calls, call{u.detail, arg, own})
		return result
	})
	return r.Rewrite(t), func(m *Model) {
		for i := len(calls) - 1; i >= 0; i-- {
			c := calls[i]
			m.points[point{c.function, t.b.Const(m.Eval(c.arg))}] = m.Eval(c.result)
		}
		clear(m.memo)
	}
}

// Abstract returns t with an uninterpreted function in place of each operation
// that forget picks. If the result is never true, neither is t.
func (t *Term) Abstract(forget func(*Term) bool) *Term {
	var r *Rewriter
	r = NewRewriter(func(u *Term) *Term {
		if !forget(u) {
			return nil
		}
		var args [3]*Term
		for i, a := range u.Args() {
			args[i] = r.Rewrite(a)
		}
		whole := u.shape
		whole.args = args
		signed := u.op == opFMul || u.op == opFDiv
		if signed {
			args[0], args[1] = u.from.magnitude(args[0]), u.from.magnitude(args[1])
		}
		if x, y := args[0], args[1]; u.op == OpMul || u.op == opFAdd || u.op == opFMul || u.op == opFMA {
			// Sorting by value keeps the function commutative.
			less := x.Ult(y)
			args[0], args[1] = less.Ite(x, y), less.Ite(y, x)
		}
		all := args[0]
		for _, a := range args[1:u.arity] {
			all = all.Concat(a)
		}
		result := t.b.Apply(fmt.Sprint("op", u.op, u.from, u.to, u.detail), u.Width(), all)
		// Signs and NaNs are cheap to keep, and many folds turn on them.
		if signed {
			result = u.to.WithSign(result, whole.args[0].Sign().Xor(whole.args[1].Sign()))
		}
		if u.isFloat() && u.op != opToInt {
			result = givesNaN(whole).Ite(u.to.NaN(t.b), result)
		}
		return result
	})
	return r.Rewrite(t)
}

// Beyond returns a truth value that tells t from u, given that exactly one of
// them holds: t without what the two have in common.
func (t *Term) Beyond(u *Term) *Term {
	if t.op == OpAnd && u.op == OpAnd {
		for i := range 4 {
			if t.args[i/2] == u.args[i%2] {
				return t.args[1-i/2]
			}
		}
	}
	return t
}
