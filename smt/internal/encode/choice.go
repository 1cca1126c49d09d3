package encode

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// Choice is a variable whose value one side is free to pick. The other fields
// only help to guess a good value.
type Choice struct {
	Var expr
	// Key is equal for a choice of the source and one of the target that are made
	// about the same thing. It may be nil.
	Key expr
	// Default, if not nil, is the value that changes nothing.
	Default expr
	// ForNaN, if not nil, returns the value that leads toward the NaN want.
	ForNaN func(want expr, f term.Format) expr

	// hint is where an undef was first read.
	hint *hint
}

// hint tells the interpreter how to repeat a choice of the target.
type hint struct {
	at                   *ir.Instr
	visit, operand, lane int // visit counts the symbolic visits to at's block
	bits                 expr
}

func (r *run) record(c *Choice) *Choice {
	r.spend()
	r.choices = append(r.choices, c)
	r.byVar[c.Var] = c
	return c
}

// pick makes a choice once. Choices of one kind have the same name.
func (r *run) pick(kind string, width int, key expr) *Choice {
	return r.record(&Choice{Var: r.Var(kind, width), Key: key})
}

// anyBits returns bits that are chosen anew at each use.
func (r *run) anyBits(width int) expr {
	return r.record(&Choice{Var: r.MarkedVar("undef", width)}).Var
}

func (r *run) undef(t *ir.Type) lane { return r.fromBits(t, r.anyBits(r.width(t))) }

func (r *run) hintAt(operand, index int, bits expr) hint {
	return hint{at: r.at, visit: len(r.visits[r.at.Parent()]) - 1, operand: operand, lane: index, bits: bits}
}

// hintResult notes that a lane of the current instruction's result came of a choice.
func (r *run) hintResult(index int, bits expr) { r.hintOperand(interp.ResultOperand, index, bits) }

func (r *run) hintOperand(operand, index int, bits expr) {
	if r.isTarget && r.at != nil {
		r.hints = append(r.hints, r.hintAt(operand, index, bits))
	}
}

// hintUndefs notes the undef lanes that the current instruction is first to read.
func (r *run) hintUndefs(operand int, v value) {
	for i, l := range v {
		if !r.isTarget || !l.bits.Marked() {
			continue
		}
		if c := r.byVar[l.bits]; c != nil && c.hint == nil {
			h := r.hintAt(operand, i, l.bits)
			c.hint = &h
		} else if c == nil {
			r.hintOperand(operand, i, l.bits)
		}
	}
}

func (l lane) hasUndef() bool {
	return l.bits.Marked() || l.poison.Marked() || l.obj != nil && l.obj.Marked()
}

// redraw returns a function that gives lanes with new choices for their undef
// bits: ones that are chosen again at each use, or else ones that stay.
func (r *run) redraw(stay bool) func(lane) lane {
	var rewriter *term.Rewriter
	return func(l lane) lane {
		if !l.hasUndef() {
			return l
		}
		if rewriter == nil {
			rewriter = term.NewRewriter(func(t expr) expr {
				switch {
				case !t.Marked():
					return t
				case t.Op() != term.OpVar:
					r.spend()
					return nil
				}
				c := &Choice{Var: r.MarkedVar("undef", t.Width()), hint: r.byVar[t].hint}
				if stay {
					c.Var = r.Var("undef", t.Width())
				}
				return r.record(c).Var
			})
		}
		return l.apply(rewriter.Rewrite)
	}
}

func (r *run) redrawAll(v value, stay bool) value {
	for _, l := range v {
		if l.hasUndef() {
			fresh := r.redraw(stay)
			return build(len(v), func(i int) lane { return fresh(v[i]) })
		}
	}
	return v
}

// use returns v as one of its uses sees it.
func (r *run) use(v value) value { return r.redrawAll(v, false) }

// defined makes it undefined behaviour for l to be poison, or to have bits that
// two uses could see differently, and returns it as a fixed value.
func (r *run) defined(l lane) lane {
	if l.hasUndef() {
		other := r.redraw(true)(l)
		l = r.redraw(true)(l)
		r.forbid(l.bits.Ne(other.bits))
	}
	r.forbid(l.poison)
	l.poison = r.False
	return l
}

func (r *run) freeze(t *ir.Type, v value) value {
	types := r.laneTypes(t)
	v = r.redrawAll(v, true)
	return build(len(v), func(i int) lane {
		l := v[i]
		if !l.poison.IsFalse() {
			l = choose(l.poison, r.fromBits(types[i], r.pick("freeze", l.bits.Width(), l.bits).Var), l)
			l.poison = r.False
		}
		r.hintResult(i, l.bits)
		return l
	})
}
