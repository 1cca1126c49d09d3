package gen

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// An operation is a word of the idioms' notation: an instruction, an intrinsic,
// or shorthand for a few of them.
type operation struct {
	name        string
	operands    []operandKind
	needs       Features
	intrinsic   ir.Intrinsic // if it is one
	changesType bool         // its result need not have its operands' type
	onVectors   bool
	emit        emitter
	siblings    [][]*operation
}

type emitter func(*expansion, call) ir.Value

// A call is an operation's node with its operands made.
type call struct {
	*node
	args    []ir.Value
	flags   ir.Flags
	flagged bool // it must have some flags
}

// An operandKind says what type an operand has. The shared ones of an
// operation all have the same.
type operandKind byte

const (
	intOperand       operandKind = 'i' // shared, and an integer
	floatOperand     operandKind = 'f' // shared, and a float
	sharedOperand    operandKind = 's'
	conditionOperand operandKind = 'b'
	laneOperand      operandKind = 'e' // an element of the shared type
	exponentOperand  operandKind = 'n'
	freeOperand      operandKind = 'x'
)

func (k operandKind) isShared() bool {
	return k == intOperand || k == floatOperand || k == sharedOperand
}

// typeBeside returns the type for an operand, which is v so far, or nil.
func (k operandKind) typeBeside(shared *ir.Type, v ir.Value) *ir.Type {
	switch {
	case k == conditionOperand && v != nil && v.Type() == ir.I1:
		return ir.I1
	case k == conditionOperand:
		return shared.WithScalar(ir.I1)
	case k == laneOperand:
		return shared.Scalar()
	case k == exponentOperand:
		return shared.WithScalar(ir.I32)
	case k == freeOperand && v != nil:
		return v.Type()
	}
	return shared
}

func newOperation(name, operands string, needs Features, emit emitter) *operation {
	if strings.Contains(operands, string(floatOperand)) {
		needs |= Floats
	}
	return &operation{name: name, operands: []operandKind(operands), needs: needs, emit: emit}
}

func (op *operation) retyping() *operation {
	op.changesType = true
	return op
}

func (op *operation) vectorial() *operation {
	op.onVectors, op.needs = true, op.needs|Vectors
	return op
}

func operations() []*operation {
	return slices.Concat(arithmetic(), comparisons(), casts(), intrinsics(), vectorOperations())
}

func arithmetic() []*operation {
	ops := []*operation{
		newOperation("fneg", "f", 0, func(e *expansion, c call) ir.Value { return e.flag(e.b.Unary(ir.FNeg, c.args[0]), c) }),
		newOperation("freeze", "s", Poison, func(e *expansion, c call) ir.Value { return e.b.Unary(ir.Freeze, c.args[0]) }),
		newOperation("select", "bss", 0, (*expansion).choose),
		newOperation("not", "i", 0, func(e *expansion, c call) ir.Value {
			return e.binary(ir.Xor, c.args[0], e.identity(c.args[0].Type(), -1), c)
		}),
		newOperation("neg", "i", 0, func(e *expansion, c call) ir.Value {
			return e.binary(ir.Sub, e.identity(c.args[0].Type(), 0), c.args[0], c)
		}),
		newOperation("land", "ii", 0, func(e *expansion, c call) ir.Value { return e.shortCircuit(ir.And, c) }),
		newOperation("lor", "ii", 0, func(e *expansion, c call) ir.Value { return e.shortCircuit(ir.Or, c) }),
		newOperation("like", "ss", 0, func(_ *expansion, c call) ir.Value { return c.args[0] }),
		newOperation("blank", "s", Poison, func(e *expansion, c call) ir.Value {
			if e.has(Undef) {
				return ir.Undef(c.args[0].Type())
			}
			return ir.Poison(c.args[0].Type())
		}),
		newOperation("again", "s", 0, func(e *expansion, c call) ir.Value { return e.again(c.args[0]) }),
		newOperation("reorder", "i", 0, (*expansion).reorder),
		newOperation("bytes", "i", 0, func(_ *expansion, c call) ir.Value {
			return adjust(c.args[0], func(x num.Int) num.Int { return repeatByte(x.Width(), x.Uint64()&0xff) })
		}),
		newOperation("ilog2", "i", 0, func(_ *expansion, c call) ir.Value {
			return adjust(c.args[0], func(x num.Int) num.Int { return num.FromInt(x.Width(), int64(x.BitLen()-1)) })
		}),
	}
	needs := map[ir.Opcode]Features{
		ir.UDiv: Division, ir.URem: Division, ir.SDiv: SignedDivision, ir.SRem: SignedDivision, ir.FRem: FloatLibrary,
	}
	for code := ir.Add; code.IsBinary(); code++ {
		operands := "ii"
		if code >= ir.FAdd {
			operands = "ff"
		}
		ops = append(ops, newOperation(code.String(), operands, needs[code], func(e *expansion, c call) ir.Value {
			return e.binary(code, c.args[0], c.args[1], c)
		}))
	}
	return ops
}

func comparisons() []*operation {
	var ops []*operation
	for p := ir.FFalse; p <= ir.SLE; p++ {
		name, operands := p.String(), "ii"
		if p.IsFloat() {
			name, operands = "f"+name, "ff"
		}
		ops = append(ops, newOperation(name, operands, 0, func(e *expansion, c call) ir.Value {
			if x, y := c.args[0], c.args[1]; !ir.IsConstant(y) && e.oneIn(4) {
				return e.flag(e.b.Cmp(p.Swapped(), y, x), c)
			}
			return e.flag(e.b.Cmp(p, c.args[0], c.args[1]), c)
		}).retyping())
	}
	return ops
}

func casts() []*operation {
	var ops []*operation
	for _, code := range []ir.Opcode{ir.Trunc, ir.ZExt, ir.SExt, ir.UIToFP, ir.SIToFP, ir.FPTrunc, ir.FPExt, ir.FPToUI, ir.FPToSI, ir.BitCast} {
		operand := "i"
		if code >= ir.FPTrunc && code <= ir.FPToSI {
			operand = "f"
		} else if code == ir.BitCast {
			operand = "s"
		}
		ops = append(ops, newOperation(code.String(), operand, 0, func(e *expansion, c call) ir.Value {
			return e.cast(code, c)
		}).retyping())
	}
	return ops
}

// flag gives in the flags that the idiom asks for, and perhaps more.
func (e *expansion) flag(in *ir.Instr, c call) ir.Value {
	if c.flagged {
		in.Flags = e.someFlags(in)
	} else if c.flags != 0 {
		in.Flags = c.flags & e.allowedFlags(in)
	}
	if e.throughout != 0 && in.Op != ir.Trunc {
		in.Flags |= e.throughout & e.allowedFlags(in)
	}
	return e.sometimesFlag(in)
}

// identity returns the constant of a not or a neg, which matchers accept with a poison lane.
func (e *expansion) identity(t *ir.Type, x int64) ir.Value {
	c := ir.ConstInt(t, x)
	if isFixedVector(t) && t.Len > 1 && e.may(Poison, 6) {
		return withLane(c, e.intn(t.Len), ir.Poison(t.Elem))
	}
	return c
}

func shiftBy(shift func(num.Int, int) num.Int) func(x, n num.Int) num.Int {
	return func(x, n num.Int) num.Int { return shift(x, int(n.Clamp(uint64(x.Width())))) }
}

var folds = map[ir.Opcode]func(x, y num.Int) num.Int{
	ir.Add: num.Int.Add, ir.Sub: num.Int.Sub, ir.Mul: num.Int.Mul,
	ir.And: num.Int.And, ir.Or: num.Int.Or, ir.Xor: num.Int.Xor,
	ir.Shl: shiftBy(num.Int.Shl), ir.LShr: shiftBy(num.Int.LShr), ir.AShr: shiftBy(num.Int.AShr),
}

func (e *expansion) binary(code ir.Opcode, x, y ir.Value, c call) ir.Value {
	a, constX := x.(*ir.Const)
	b, constY := y.(*ir.Const)
	if constX && constY && folds[code] != nil {
		if folded, ok := mapLanes(a, b, folds[code]); ok {
			return folded
		}
	}
	switch {
	case code >= ir.Shl && code <= ir.AShr:
		y = e.safeAmount(y)
	case code >= ir.UDiv && code <= ir.SRem:
		y = e.safeDivisor(y)
	case code.IsCommutative() && !constY && e.oneIn(3):
		x, y = y, x
	}
	return e.flag(e.b.Binary(code, x, y), c)
}

// safeAmount keeps a shift from being poison on all inputs, or in a large
// program on most.
func (g *generator) safeAmount(n ir.Value) ir.Value {
	width := n.Type().Scalar().Bits
	if _, ok := n.(*ir.Const); ok {
		return adjust(n, func(x num.Int) num.Int { return num.FromUint(width, x.Uint64()%uint64(width)) })
	}
	if g.careful || g.oneIn(8) {
		return g.b.Binary(ir.And, n, ir.ConstInt(n.Type(), int64(floorPowerOfTwo(width)-1)))
	}
	return n
}

// safeDivisor does the same for a division, which one bad lane makes undefined.
func (g *generator) safeDivisor(d ir.Value) ir.Value {
	t := d.Type()
	one := ir.ConstInt(t.Scalar(), 1)
	c, ok := d.(*ir.Const)
	switch {
	case !ok && (g.careful || g.oneIn(6) || t.Len > 2):
		return g.b.Binary(ir.Or, d, ir.ConstInt(t, 1))
	case !ok:
		return d
	case c.Kind == ir.AggregateConst:
		for i, elem := range c.Elems {
			if x, ok := ir.BitsOf(elem); !ok || x.IsZero() {
				c = withLane(c, i, one)
			}
		}
		return c
	}
	if x, ok := ir.BitsOf(c); !ok || x.IsZero() {
		return ir.ConstInt(t, 3)
	}
	return c
}

// choose makes a select, in one of its spellings.
func (e *expansion) choose(c call) ir.Value {
	cond, x, y := c.args[0], c.args[1], c.args[2]
	if test, ok := cond.(*ir.Instr); ok && (test.Op == ir.ICmp || test.Op == ir.FCmp) && len(test.Uses()) == 0 && e.oneIn(3) {
		test.Pred, x, y = test.Pred.Inverse(), y, x
	}
	if cond.Type() != ir.I1 || !e.may(Branches, 12) {
		return e.flag(e.b.Select(cond, x, y), c)
	}
	return e.flag(e.phiOf(cond, x, y), c)
}

// shortCircuit makes an and or an or that ignores its second operand's poison
// when the first decides.
func (e *expansion) shortCircuit(code ir.Opcode, c call) ir.Value {
	x, y := c.args[0], c.args[1]
	if x.Type().Scalar() != ir.I1 {
		return e.binary(code, x, y, c)
	}
	if e.coin() {
		x, y = y, x
	}
	if code == ir.And {
		return e.b.Select(x, y, e.identity(x.Type(), 0))
	}
	return e.b.Select(x, e.identity(x.Type(), -1), y)
}

// cast converts to the call's role. Where the widths leave no room for the cast
// that is named, it makes the one that they do, or none.
func (e *expansion) cast(code ir.Opcode, c call) ir.Value {
	v := c.args[0]
	from, to := v.Type().Scalar(), e.scalarOf(c.role)
	t := v.Type().WithScalar(to)
	switch {
	case from == to:
		return v
	case code == ir.BitCast && from.Bits == to.Bits:
	case code <= ir.SExt && to.IsInt() && from.Bits > to.Bits:
		code = ir.Trunc
	case code <= ir.SExt && to.IsInt():
		code = max(code, ir.ZExt)
	case (code == ir.FPTrunc || code == ir.FPExt) && from.Bits > to.Bits:
		code = ir.FPTrunc
	case (code == ir.FPTrunc || code == ir.FPExt) && from.Bits < to.Bits:
		code = ir.FPExt
	case code < ir.FPToUI || code == ir.BitCast || e.tooWideToConvert(from) || e.tooWideToConvert(to):
		return e.convert(v, t)
	}
	return e.flag(e.b.Cast(code, v, t), c)
}

// reorder moves the bytes or the bits of a value about with shifts and masks:
// mostly into the opposite order, over the whole or over a part, or nearly so.
func (e *expansion) reorder(c call) ir.Value {
	x := c.args[0]
	t := x.Type()
	width, size := t.Scalar().Bits, 8
	if width < 16 {
		size = 1
	}
	count := min(width/size, 8)
	group := min(pick(e.generator, count, 2, 2, 4), count)
	used := pick(e.generator, count, count, group)
	var sum ir.Value
	for from := range used {
		to := min(from/group*group+group-1-from%group, count-1)
		if e.oneIn(4 * used) {
			to = e.intn(count)
		}
		part := e.moveField(x, size, from*size, to*size)
		if sum == nil {
			sum = part
		} else {
			sum = e.binary(ir.Or, sum, part, call{})
		}
	}
	return sum
}

func (e *expansion) moveField(x ir.Value, size, from, to int) ir.Value {
	t := x.Type()
	mask := func(v ir.Value, at int) ir.Value {
		if e.oneIn(8) {
			return v
		}
		return e.b.Binary(ir.And, v, ir.ConstBits(t, num.LowBits(t.Scalar().Bits, size).Shl(at)))
	}
	shift := func(v ir.Value) ir.Value {
		if to >= from {
			return e.b.Binary(ir.Shl, v, ir.ConstInt(t, int64(to-from)))
		}
		return e.b.Binary(ir.LShr, v, ir.ConstInt(t, int64(from-to)))
	}
	if e.coin() {
		return shift(mask(x, from))
	}
	return mask(shift(x), to)
}
