package unwind

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// operators are those of DWARF that take two values.
var operators = map[byte]func(x, y uint64) uint64{
	0x1a: func(x, y uint64) uint64 { return x & y },
	0x1c: func(x, y uint64) uint64 { return x - y },
	0x1e: func(x, y uint64) uint64 { return x * y },
	0x22: func(x, y uint64) uint64 { return x + y },
	0x24: func(x, y uint64) uint64 { return x << y },
}

// evaluate runs a DWARF expression. Frames with scalable vectors, or that are realigned, need one.
func (s *state) evaluate(expression machine.Range, stack []uint64) (uint64, error) {
	r := s.at(expression.Addr)
	pop := func() uint64 {
		if len(stack) == 0 {
			r.fail(errors.New("an expression of an unwind table lacks an operand"))
			return 0
		}
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		return v
	}
	for r.addr-expression.Addr < expression.Size && r.err == nil {
		var v uint64
		var err error
		switch op := r.byte(); {
		case op >= 0x30 && op < 0x50: // lit
			v = uint64(op - 0x30)
		case op >= 0x70 && op < 0x90: // breg
			v, err = s.read(int(op - 0x70))
			v += r.signed()
		case op == 0x92: // bregx
			v, err = s.read(int(r.unsigned()))
			v += r.signed()
		case op == 0x10: // constu
			v = r.unsigned()
		case op == 0x11: // consts
			v = r.signed()
		case op == 0x23: // plus_uconst
			v = pop() + r.unsigned()
		case op == 0x12: // dup
			v = pop()
			stack = append(stack, v)
		case op == 0x06: // deref
			v, err = s.load(pop(), s.Word)
		case operators[op] != nil:
			y := pop()
			v = operators[op](pop(), y)
		default:
			err = fmt.Errorf("the DWARF operation %#x: %w", op, ErrUnmodelled)
		}
		r.err, stack = cmp.Or(r.err, err), append(stack, v)
	}
	result := pop()
	return result, r.err
}
