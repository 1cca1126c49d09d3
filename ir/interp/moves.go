package interp

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/meaning"
)

// registers lists the registers of the values, one after another.
func registers(values ...value) []int {
	var list []int
	for _, v := range values {
		for i := range v.parts {
			list = append(list, v.at+i)
		}
	}
	return list
}

// gather emits a copy of the listed registers into dst.
func (c *compiler) gather(dst value, from []int) { c.emit(moveStep, runMove, dst).from = from }

func (c *compiler) move(dst value, from ...value) { c.gather(dst, registers(from...)) }

// overlay emits a copy of whole with part put in at the given cell.
func (c *compiler) overlay(dst, whole, part value, at int) {
	from := registers(whole)
	copy(from[at:], registers(part))
	c.gather(dst, from)
}

func runMove(_ *machine, s *step, r []cell) {
	dst := s.dst.in(r)
	for i, from := range s.from {
		dst[i] = r[from]
	}
}

func (c *compiler) shuffle(in *ir.Instr, dst value) {
	x, y := c.operand(in.Arg(0)), c.operand(in.Arg(1))
	missing := ir.Poison(x.ty.Elem)
	if c.options.Release < meaning.UndefMaskIsPoison {
		missing = ir.Undef(x.ty.Elem)
	}
	lanes := make([]value, len(dst.lanes))
	for i := range lanes {
		switch index := in.Indices[i%len(in.Indices)]; {
		case index == ir.PoisonLane:
			lanes[i] = c.operand(missing)
		case index < len(x.lanes):
			lanes[i] = c.lane(x, index)
		default:
			lanes[i] = c.lane(y, index-len(x.lanes))
		}
	}
	c.move(dst, lanes...)
}

func (c *compiler) member(in *ir.Instr, dst value) {
	whole, at := c.operand(in.Arg(0)), c.memberCell(in)
	if in.Op == ir.ExtractValue {
		c.move(dst, c.slice(whole, at, dst.ty))
		return
	}
	c.overlay(dst, whole, c.operand(in.Arg(1)), at)
}

// memberCell returns the first cell of the member that an extractvalue or insertvalue names.
func (c *compiler) memberCell(in *ir.Instr) (at int) {
	t := in.Arg(0).Type()
	for _, index := range in.Indices {
		for i := range index {
			at += len(c.shape(t.Member(i)).parts)
		}
		t = t.Member(index)
	}
	return at
}

// element lowers extractelement and insertelement.
func (c *compiler) element(in *ir.Instr, dst value) {
	vector, last := c.operand(in.Arg(0)), len(in.Args())-1
	inserted, count := c.operand(in.Arg(last-1)), uint64(len(vector.lanes))
	if index, ok := scalarBits(in.Arg(last)); ok {
		switch i := int(index.Clamp(count)); {
		case i == len(vector.lanes):
			c.move(dst, c.operand(ir.Poison(dst.ty)))
		case in.Op == ir.ExtractElement:
			c.move(dst, c.lane(vector, i))
		default:
			c.overlay(dst, vector, inserted, vector.lanes[i].cell)
		}
		return
	}
	index := c.operand(in.Arg(last))
	c.do(dst, func(m *machine, _ *step, r []cell) {
		out := dst.in(r)
		switch i := m.index(index, r, last); {
		case i >= count:
			fill(out, cell{marks: poison})
		case in.Op == ir.ExtractElement:
			copy(out, vector.lanes[i].of(vector.in(r)))
		default:
			copy(out, vector.in(r))
			copy(vector.lanes[i].of(out), inserted.in(r))
		}
	})
}

// index reads an operand that picks a lane. Poison and very large ones give the greatest.
func (m *machine) index(v value, r []cell, operand int) uint64 {
	var index uint64
	m.lane = 0
	for j, c := range v.in(r) {
		c = m.asNumber(m.settle(c, operand, j, int(v.parts[j].width)))
		m.risk |= c.depends()
		if c.is(poison) || j > 0 && c.bits != 0 {
			return ^uint64(0)
		}
		index |= c.bits
	}
	return index
}

func (c *compiler) selectInstr(in *ir.Instr, dst value) {
	cond, x, y := c.operand(in.Arg(0)), c.operand(in.Arg(1)), c.operand(in.Arg(2))
	c.withFastMath(in.Flags, dst, func(dst value) { c.emit(selectStep, runSelect, dst, cond, x, y) })
}

// choose emits a select into new registers.
func (c *compiler) choose(cond, x, y value) value {
	dst := c.temp(x.ty)
	c.emit(selectStep, runSelect, dst, cond, x, y)
	return dst
}

// withFastMath emits what compute does, and then what the flags do to its result.
func (c *compiler) withFastMath(flags ir.Flags, dst value, compute func(dst value)) {
	if flags &= ir.NNaN | ir.NInf | ir.NSZ; flags == 0 {
		compute(dst)
		return
	}
	raw := c.temp(dst.ty)
	compute(raw)
	c.filter(scalar.Op{Meaning: scalar.FastMath, Flags: flags}, dst, raw)
}

// filter emits a Filter operation on each lane of a value of any type.
func (c *compiler) filter(op scalar.Op, dst, v value) {
	if !v.ty.IsAggregate() {
		c.apply(op, dst, v)
		return
	}
	for i := range v.lanes {
		c.apply(op, c.lane(dst, i), c.lane(v, i))
	}
}

func runSelect(m *machine, s *step, r []cell) {
	conds, dst := s.args[0].in(r), s.dst.in(r)
	each := len(dst)
	if len(conds) > 1 {
		each /= len(conds)
	}
	for i, cond := range conds {
		if !cond.plain() {
			m.lane = i
			cond = m.settle(cond, 0, 0, 1)
		}
		chosen, other := s.args[2-cond.bits].at, s.args[1+cond.bits].at
		for j := i * each; j < (i+1)*each; j++ {
			if cond.plain() {
				dst[j] = r[chosen+j]
			} else {
				dst[j] = m.blend(cond, r[chosen+j], r[other+j], int(s.dst.parts[j].width))
			}
		}
	}
}

// blend gives the chosen arm of a select whose condition is poison or depends on a choice.
func (m *machine) blend(cond, chosen, other cell, width int) cell {
	if cond.is(poison) {
		return poisonUnless(cond.poisonDepends())
	}
	r := chosen
	if cond.loose != 0 {
		r = m.settle(chosen, 2-int(cond.bits), 0, width)
		r.deps |= cond.deps | other.depends()
		r.marks = r.marks&^nanSet | (cond.marks|other.marks)&unstable
		switch {
		case chosen.is(poison) != other.is(poison) || other.is(shaky):
			r.marks |= shaky
			fallthrough
		case (chosen.marks|other.marks)&pointer != 0 && chosen.ref != other.ref:
			r.loose = scalar.Mask(width)
		default:
			r.loose |= other.loose | (r.bits ^ other.bits)
		}
		if other.is(undef) {
			r.marks |= unstable
			m.watching = true
		}
		if r.is(poison) {
			return poisonUnless(r.poisonDepends())
		}
	}
	r.mayPoison(cond.poisonDepends())
	return r
}

func (c *compiler) bitcast(in *ir.Instr, dst value) {
	from := c.operand(in.Arg(0))
	if sameLanes(from.shape, dst.shape) {
		c.move(dst, from)
		return
	}
	c.emit(repackStep, runRepack, dst, from)
}

// runRepack is a bitcast that changes the lanes, which is defined as a store and a load.
func runRepack(m *machine, s *step, r []cell) {
	bytes := m.scratch(s.dst.size)
	encode(bytes, s.args[0].shape, s.args[0].in(r))
	m.decode(s.dst.in(r), s.dst.shape, bytes)
}
