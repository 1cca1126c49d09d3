// Package tiny enumerates every small function over tiny integers. A function
// follows from its number alone, so a search can be split up and taken up again.
package tiny

import (
	"math/bits"
	"strconv"

	"github.com/irrefute/irrefute/ir"
)

// An operation takes two integers and gives one.
type operation struct {
	op        ir.Opcode
	flags     ir.Flags
	pred      ir.Predicate
	intrinsic ir.Intrinsic
}

var operations = func() (all []operation) {
	for op := ir.Add; op <= ir.Xor; op++ {
		// Each subset of the flags.
		for flags := op.Flags(); ; flags = (flags - 1) & op.Flags() {
			if all = append(all, operation{op: op, flags: flags}); flags == 0 {
				break
			}
		}
	}
	for pred := range ir.Predicates(ir.ICmp) {
		all = append(all, operation{op: ir.ICmp, pred: pred})
	}
	for _, id := range []ir.Intrinsic{ir.SMin, ir.SMax, ir.UMin, ir.UMax, ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat, ir.FShl} {
		all = append(all, operation{op: ir.Call, intrinsic: id})
	}
	return all
}()

// A class is the chains of so many operations on two parameters of one width.
// Each operation takes the result before it, on either side, and any earlier
// value or any constant.
type class struct{ width, length int }

// classes are in the order of enumeration.
var classes = []class{{1, 1}, {3, 1}, {1, 2}, {3, 2}, {2, 2}, {4, 2}, {1, 3}, {3, 3}}

// operands counts the choices for the other operand of operation i.
func (c class) operands(i int) int { return 2 + max(i-1, 0) + 1<<c.width }

func (c class) size() uint64 {
	size := uint64(1)
	for i := range c.length {
		size *= uint64(2 * len(operations) * c.operands(i))
	}
	return size
}

// Count returns how many functions there are.
func Count() (n uint64) {
	for _, c := range classes {
		n += c.size()
	}
	return n
}

// Add adds function number n, modulo Count, to m.
func Add(m *ir.Module, n uint64) *ir.Function {
	n %= Count()
	name := "tiny_" + strconv.FormatUint(n, 10)
	i := 0
	for ; n >= classes[i].size(); i++ {
		n -= classes[i].size()
	}
	// Multiplying by a large prime permutes the class, so that a part of it is a fair sample.
	const prime = 2654435761
	high, low := bits.Mul64(n, prime)
	return classes[i].build(m, name, bits.Rem64(high, low, classes[i].size()))
}

func (c class) build(m *ir.Module, name string, n uint64) *ir.Function {
	digit := func(base int) int {
		d := n % uint64(base)
		n /= uint64(base)
		return int(d)
	}
	t := ir.Int(c.width)
	f := m.AddFunction(name, ir.Func(t, t, t))
	b := ir.AtEnd(f.AddBlock(""))
	values := []ir.Value{f.Params[0], f.Params[1]}
	x := values[0]
	for i := range c.length {
		o, k := operations[digit(len(operations))], digit(c.operands(i))
		var y ir.Value = ir.ConstInt(t, int64(k-len(values)))
		if k < len(values) {
			y = values[k]
		}
		if i > 0 {
			values = append(values, x)
		}
		if digit(2) == 1 {
			x, y = y, x
		}
		x = o.emit(b, x, y)
	}
	b.Ret(x)
	return f
}

// emit makes the operation. A constant that would leave nothing to check, as a
// zero divisor does, is replaced by a parameter.
func (o operation) emit(b *ir.Builder, x, y ir.Value) ir.Value {
	t := x.Type()
	if k, ok := ir.BitsOf(y); ok {
		if o.op >= ir.UDiv && o.op <= ir.SRem && k.IsZero() || o.op >= ir.Shl && o.op <= ir.AShr && k.Uint64() >= uint64(t.Bits) {
			y = b.Block.Parent().Params[1]
		}
	}
	switch {
	case o.op == ir.ICmp:
		return b.Resize(ir.ZExt, b.Cmp(o.pred, x, y), t)
	case o.intrinsic == ir.FShl:
		return b.Intrinsic(o.intrinsic, t, x, x, y)
	case o.op == ir.Call:
		return b.Intrinsic(o.intrinsic, t, x, y)
	}
	in := b.Binary(o.op, x, y)
	in.Flags = o.flags
	return in
}
