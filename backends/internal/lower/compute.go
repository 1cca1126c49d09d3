package lower

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/legal"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

var conditions = [...]mir.Cond{
	ir.EQ: mir.Eq, ir.NE: mir.Ne, ir.UGT: mir.GtU, ir.UGE: mir.GeU, ir.ULT: mir.LtU, ir.ULE: mir.LeU,
	ir.SGT: mir.GtS, ir.SGE: mir.GeS, ir.SLT: mir.LtS, ir.SLE: mir.LeS,
}

func float(x legal.Int) legal.Float { return legal.Float{Int: x} }

// compute lowers an instruction or a constant expression that only computes a
// value. Flags are ignored: where one would make poison, any value will do.
func (l *Module) compute(in *ir.Instr) []legal.Int {
	switch in.Op {
	case ir.Freeze:
		return l.value(in.Arg(0))
	case ir.BitCast:
		return l.bitCast(l.value(in.Arg(0)), in.Type())
	case ir.GetElementPtr:
		return l.lanewise(in.Type(), in.Args(), func(args []legal.Int, _ int) legal.Int { return l.elementAddress(in, args) })
	case ir.Select:
		return l.lanewise(in.Type(), in.Args(), func(args []legal.Int, _ int) legal.Int { return args[0].Choose(args[1], args[2]) })
	case ir.ICmp:
		return l.lanewise(in.Type(), in.Args(), func(args []legal.Int, _ int) legal.Int { return args[0].Is(conditions[in.Pred], args[1]) })
	case ir.FCmp:
		return l.lanewise(in.Type(), in.Args(), func(args []legal.Int, _ int) legal.Int {
			return float(args[0]).Relates(num.Order(in.Pred), float(args[1]))
		})
	case ir.FNeg:
		return l.lanewise(in.Type(), in.Args(), func(args []legal.Int, _ int) legal.Int { return float(args[0]).Negated().Int })
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector:
		return l.moveLanes(in)
	case ir.ExtractValue, ir.InsertValue:
		return l.moveMember(in)
	}
	if in.Op.IsBinary() {
		return l.lanewise(in.Type(), in.Args(), func(args []legal.Int, _ int) legal.Int { return binary(in.Op, args[0], args[1]) })
	}
	if !in.Op.IsCast() {
		refuse("instruction %s", in.Op)
	}
	return l.lanewise(in.Type(), in.Args(), func(args []legal.Int, bits int) legal.Int { return convert(in.Op, args[0], bits) })
}

// lanewise computes each scalar of a result from the same scalar of each
// operand. An operand that is one scalar serves for all.
func (l *Module) lanewise(result *ir.Type, operands []ir.Value, lane func(args []legal.Int, bits int) legal.Int) []legal.Int {
	values, args := make([][]legal.Int, len(operands)), make([]legal.Int, len(operands))
	for i, v := range operands {
		values[i] = l.value(v)
	}
	return l.generate(result, func(i, bits int) legal.Int {
		for k, value := range values {
			args[k] = value[i%len(value)]
		}
		return lane(args, bits)
	})
}

func binary(op ir.Opcode, x, y legal.Int) legal.Int {
	switch op {
	case ir.Add:
		return x.Add(y)
	case ir.Sub:
		return x.Sub(y)
	case ir.Mul:
		return x.Mul(y)
	case ir.UDiv, ir.SDiv:
		quotient, _ := x.DivRem(y, op == ir.SDiv)
		return quotient
	case ir.URem, ir.SRem:
		_, remainder := x.DivRem(y, op == ir.SRem)
		return remainder
	case ir.Shl:
		return x.Shl(y)
	case ir.LShr, ir.AShr:
		return x.Shr(y, op == ir.AShr)
	case ir.And:
		return x.And(y)
	case ir.Or:
		return x.Or(y)
	case ir.Xor:
		return x.Xor(y)
	case ir.FRem:
		return float(x).Rem(float(y)).Int
	}
	native := [...]mir.Op{ir.FAdd: mir.FAdd, ir.FSub: mir.FSub, ir.FMul: mir.FMul, ir.FDiv: mir.FDiv}
	return float(x).Arith(native[op], float(y)).Int
}

func convert(op ir.Opcode, x legal.Int, bits int) legal.Int {
	switch op {
	case ir.FPTrunc, ir.FPExt:
		return float(x).Convert().Int
	case ir.FPToUI, ir.FPToSI:
		return float(x).ToInt(bits, op == ir.FPToSI)
	case ir.UIToFP, ir.SIToFP:
		return x.ToFloat(bits, op == ir.SIToFP).Int
	}
	return x.Resize(bits, op == ir.SExt)
}

// pack joins lanes into the integer that has the same bytes in memory.
func (l *Module) pack(lanes []legal.Int) legal.Int {
	if len(lanes) == 1 {
		return lanes[0]
	}
	if l.layout.BigEndian {
		lanes = slices.Clone(lanes)
		slices.Reverse(lanes)
	}
	return l.Join(lanes...)
}

// unpack undoes pack.
func (l *Module) unpack(x legal.Int, count int) []legal.Int {
	lanes, bits := make([]legal.Int, count), x.Bits/count
	for i := range lanes {
		lanes[i] = x.Extract(i*bits, bits)
	}
	if l.layout.BigEndian {
		slices.Reverse(lanes)
	}
	return lanes
}

func (l *Module) bitCast(value []legal.Int, to *ir.Type) []legal.Int {
	if count := len(l.shape(to)); count != len(value) {
		return l.unpack(l.pack(value), count)
	}
	return value
}

// moveLanes lowers extractelement, insertelement and shufflevector. A variable
// index is compared with each lane's number.
func (l *Module) moveLanes(in *ir.Instr) []legal.Int {
	lanes := l.value(in.Arg(0))
	if in.Op == ir.ShuffleVector {
		both := slices.Concat(lanes, l.value(in.Arg(1)))
		return l.generate(in.Type(), func(i, bits int) legal.Int {
			if in.Indices[i] == ir.PoisonLane {
				return l.Number(bits, 0)
			}
			return both[in.Indices[i]]
		})
	}
	index := l.scalar(in.Arg(len(in.Args()) - 1)).ZExt(l.WordBits())
	names := func(lane int) legal.Int { return index.Is(mir.Eq, index.Like(int64(lane))) }
	if in.Op == ir.InsertElement {
		element := l.scalar(in.Arg(1))
		return l.generate(in.Type(), func(i, _ int) legal.Int { return names(i).Choose(element, lanes[i]) })
	}
	element := lanes[0]
	for i := 1; i < len(lanes); i++ {
		element = names(i).Choose(lanes[i], element)
	}
	return []legal.Int{element}
}

// moveMember lowers extractvalue and insertvalue.
func (l *Module) moveMember(in *ir.Instr) []legal.Int {
	whole, t, start := l.value(in.Arg(0)), in.Arg(0).Type(), 0
	for _, index := range in.Indices {
		for i := range index {
			start += len(l.shape(t.Member(i)))
		}
		t = t.Member(index)
	}
	end := start + len(l.shape(t))
	if in.Op == ir.ExtractValue {
		return whole[start:end]
	}
	return slices.Concat(whole[:start], l.value(in.Arg(1)), whole[end:])
}
