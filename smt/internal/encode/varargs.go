package encode

import (
	"math"

	"github.com/irrefute/irrefute/ir"
)

// The layout of a va_list depends on the target. Here its first byte is an index
// into the run's list of variable arguments.

const listsAreOpaque = "a va_list is only used through va_arg"

// extra is a variable argument; one without a type ends those of a call.
type extra struct {
	typ   *ir.Type
	value value
}

func (r *run) storeCursor(list lane, t *ir.Type, cursor lane) {
	r.approximate(r.True, listsAreOpaque)
	r.store(list, t, ir.I8, 1, value{cursor})
}

func (r *run) startList(in *ir.Instr, list lane) {
	f := r.frame()
	if f.call == nil {
		panic(unsupported("variable arguments of the function that is checked"))
	}
	r.storeCursor(list, in.Arg(0).Type(), r.plain(r.Int(8, len(r.extras))))
	for i, a := range f.call.in.CallArgs() {
		if i >= len(f.fn.Params) {
			r.extras = append(r.extras, extra{a.Type(), f.call.args[i]})
		}
	}
	if r.extras = append(r.extras, extra{}); len(r.extras) > math.MaxUint8 {
		panic(abort{ErrTooLarge})
	}
}

func (r *run) nextArgument(in *ir.Instr, list lane) value {
	t := in.Arg(0).Type()
	cursor := r.load(list, t, ir.I8, 1)[0]
	v, found := r.fill(in.Type(), r.poisonLane), r.False
	for i, e := range r.extras {
		if e.typ == in.Type() {
			v, found = chooseValue(cursor.bits.Is(i), e.value, v), found.Or(cursor.bits.Is(i))
		}
	}
	if !cursor.poison.IsFalse() || cursor.hasUndef() || found.IsFalse() {
		panic(unsupported("va_arg of an unknown list, or of another type"))
	}
	r.giveUp(r.reach.And(found.Not()), "va_arg reads arguments as they were passed")
	r.reach = r.reach.And(found)
	r.storeCursor(list, t, r.plain(cursor.bits.Add(cursor.bits.Like(1))))
	return r.use(v)
}
