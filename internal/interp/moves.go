package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// registers lists the registers of the values, one after another.
func registers(values ...Value) []int {
	var list []int
	for _, v := range values {
		for i := range v.Parts {
			list = append(list, v.at+i)
		}
	}
	return list
}

// gather emits a copy of the listed registers into dst.
func (c *compiler) gather(dst Value, from []int) { c.emit(MoveStep, runMove, dst).from = from }

func (c *compiler) move(dst Value, from ...Value) { c.gather(dst, registers(from...)) }

// overlay emits a copy of whole with part put in at the given cell.
func (c *compiler) overlay(dst, whole, part Value, at int) {
	from := registers(whole)
	copy(from[at:], registers(part))
	c.gather(dst, from)
}

func runMove(_ *Machine, s *step, r []mem.Cell) {
	dst := s.Dst.in(r)
	for i, from := range s.from {
		dst[i] = r[from]
	}
}

func (c *compiler) shuffle(in *ir.Instr, dst Value) {
	x, y := c.operand(in.Arg(0)), c.operand(in.Arg(1))
	missing := ir.Poison(x.Ty.Elem)
	if c.options.Release < meaning.UndefMaskIsPoison {
		missing = ir.Undef(x.Ty.Elem)
	}
	lanes := make([]Value, len(dst.Lanes))
	for i := range lanes {
		switch index := in.Indices[i%len(in.Indices)]; {
		case index == ir.PoisonLane:
			lanes[i] = c.operand(missing)
		case index < len(x.Lanes):
			lanes[i] = c.lane(x, index)
		default:
			lanes[i] = c.lane(y, index-len(x.Lanes))
		}
	}
	c.move(dst, lanes...)
}

func (c *compiler) member(in *ir.Instr, dst Value) {
	whole, at := c.operand(in.Arg(0)), c.memberCell(in)
	if in.Op == ir.ExtractValue {
		c.move(dst, c.slice(whole, at, dst.Ty))
		return
	}
	c.overlay(dst, whole, c.operand(in.Arg(1)), at)
}

// memberCell returns the first cell of the member that an extractvalue or insertvalue names.
func (c *compiler) memberCell(in *ir.Instr) (at int) {
	t := in.Arg(0).Type()
	for _, index := range in.Indices {
		for i := range index {
			at += len(c.shape(t.Member(i)).Parts)
		}
		t = t.Member(index)
	}
	return at
}

// element lowers extractelement and insertelement.
func (c *compiler) element(in *ir.Instr, dst Value) {
	vector, last := c.operand(in.Arg(0)), len(in.Args())-1
	inserted, count := c.operand(in.Arg(last-1)), uint64(len(vector.Lanes))
	if index, ok := scalarBits(in.Arg(last)); ok {
		switch i := int(index.Clamp(count)); {
		case i == len(vector.Lanes):
			c.move(dst, c.operand(ir.Poison(dst.Ty)))
		case in.Op == ir.ExtractElement:
			c.move(dst, c.lane(vector, i))
		default:
			c.overlay(dst, vector, inserted, vector.Lanes[i].Cell)
		}
		return
	}
	index := c.operand(in.Arg(last))
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		out := dst.in(r)
		switch i := m.index(index, r, last); {
		case i >= count:
			mem.Fill(out, mem.Cell{Marks: mem.Poison})
		case in.Op == ir.ExtractElement:
			copy(out, vector.Lanes[i].Of(vector.in(r)))
		default:
			copy(out, vector.in(r))
			copy(vector.Lanes[i].Of(out), inserted.in(r))
		}
	})
}

// index reads an operand that picks a lane. Poison and very large ones give the greatest.
func (m *Machine) index(v Value, r []mem.Cell, operand int) uint64 {
	var index uint64
	m.lane = 0
	for j, c := range v.in(r) {
		c = m.AsNumber(m.settle(c, operand, j, int(v.Parts[j].Width)))
		m.Risk |= c.Depends()
		if c.Is(mem.Poison) || j > 0 && c.Bits != 0 {
			return ^uint64(0)
		}
		index |= c.Bits
	}
	return index
}

func (c *compiler) selectInstr(in *ir.Instr, dst Value) {
	cond, x, y := c.operand(in.Arg(0)), c.operand(in.Arg(1)), c.operand(in.Arg(2))
	c.withFastMath(in.Flags, dst, func(dst Value) { c.emit(selectStep, runSelect, dst, cond, x, y) })
}

// choose emits a select into new registers.
func (c *compiler) choose(cond, x, y Value) Value {
	dst := c.temp(x.Ty)
	c.emit(selectStep, runSelect, dst, cond, x, y)
	return dst
}

// withFastMath emits what compute does, and then what the flags do to its result.
func (c *compiler) withFastMath(flags ir.Flags, dst Value, compute func(dst Value)) {
	if flags &= ir.NNaN | ir.NInf | ir.NSZ; flags == 0 {
		compute(dst)
		return
	}
	raw := c.temp(dst.Ty)
	compute(raw)
	c.filter(scalar.Op{Meaning: scalar.FastMath, Flags: flags}, dst, raw)
}

// filter emits a Filter operation on each lane of a value of any type.
func (c *compiler) filter(op scalar.Op, dst, v Value) {
	if !v.Ty.IsAggregate() {
		c.apply(op, dst, v)
		return
	}
	for i := range v.Lanes {
		c.apply(op, c.lane(dst, i), c.lane(v, i))
	}
}

func runSelect(m *Machine, s *step, r []mem.Cell) {
	conds, dst := s.args[0].in(r), s.Dst.in(r)
	each := len(dst)
	if len(conds) > 1 {
		each /= len(conds)
	}
	for i, cond := range conds {
		if !cond.Plain() {
			m.lane = i
			cond = m.settle(cond, 0, 0, 1)
		}
		chosen, other := s.args[2-cond.Bits].at, s.args[1+cond.Bits].at
		for j := i * each; j < (i+1)*each; j++ {
			if cond.Plain() {
				dst[j] = r[chosen+j]
			} else {
				dst[j] = m.blend(cond, r[chosen+j], r[other+j], int(s.Dst.Parts[j].Width))
			}
		}
	}
}

// blend gives the chosen arm of a select whose condition is poison or depends on a choice.
func (m *Machine) blend(cond, chosen, other mem.Cell, width int) mem.Cell {
	if cond.Is(mem.Poison) {
		return mem.PoisonUnless(cond.PoisonDepends())
	}
	r := chosen
	if cond.Loose != 0 {
		r = m.settle(chosen, 2-int(cond.Bits), 0, width)
		r.Deps |= cond.Deps | other.Depends()
		r.Marks = r.Marks&^mem.NanSet | (cond.Marks|other.Marks)&mem.Unstable
		switch {
		case chosen.Is(mem.Poison) != other.Is(mem.Poison) || other.Is(mem.Shaky):
			r.Marks |= mem.Shaky
			fallthrough
		case (chosen.Marks|other.Marks)&mem.Pointer != 0 && chosen.Ref != other.Ref:
			r.Loose = scalar.Mask(width)
		default:
			r.Loose |= other.Loose | (r.Bits ^ other.Bits)
		}
		if other.Is(mem.Undef) {
			r.Marks |= mem.Unstable
			m.watching = true
		}
		if r.Is(mem.Poison) {
			return mem.PoisonUnless(r.PoisonDepends())
		}
	}
	r.MayPoison(cond.PoisonDepends())
	return r
}

func (c *compiler) bitcast(in *ir.Instr, dst Value) {
	from := c.operand(in.Arg(0))
	if mem.SameLanes(from.Shape, dst.Shape) {
		c.move(dst, from)
		return
	}
	c.emit(repackStep, runRepack, dst, from)
}

// runRepack is a bitcast that changes the lanes, which is defined as a store and a load.
func runRepack(m *Machine, s *step, r []mem.Cell) {
	bytes := m.Scratch(s.Dst.Size)
	mem.Encode(bytes, s.args[0].Shape, s.args[0].in(r))
	m.decode(s.Dst.in(r), s.Dst.Shape, bytes)
}
