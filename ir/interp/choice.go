package interp

import (
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/num"
)

type choiceKind uint8

const (
	anyBits choiceKind = iota
	whichNaN
	whichZero
	whichResult
	whichOrder
)

// samples is how many values are tried of a choice that has too many.
const samples = 6

// choice is one that a run has made.
type choice struct {
	at                    *ir.Instr
	visit                 int
	operand, lane, limb   int
	kind                  choiceKind
	width                 int
	bits, high            uint64 // high is the second cell of a float that is chosen whole
	index, count, options uint32 // options is 0 if there are more than count
}

// policy says which choices a run makes. The zero value makes the first of each.
type policy struct {
	// trail has the index to take at each choice, in order.
	trail []uint32
	// few is the most values that a choice may have and be enumerated.
	few int
	// scatter, unless zero, seeds the choices past the trail.
	scatter uint64
	pinned  []Choice
	// mirror has the choices of another run, which are copied kind by kind.
	mirror []choice
	// wish, if wished is set, is what every choice gives if it can.
	wish   uint64
	wished bool
}

type chooser struct {
	policy
	made []choice
	// lane is the one that the step is working on.
	lane int
	nans nanSets
	// anyNaN lets a NaN result have any payload.
	anyNaN bool
}

func (c *chooser) reset(p policy) {
	c.policy, c.made, c.lane = p, c.made[:0], 0
	c.nans.reset()
}

// begin records a choice among count values, and returns it with its index set.
func (m *machine) begin(kind choiceKind, operand, width int, count uint32) *choice {
	n := len(m.made)
	c := choice{kind: kind, operand: operand, lane: m.lane, width: width, count: count, options: count}
	if m.step != nil {
		c.at = m.step.at
		if m.detail != bare {
			c.visit = m.visits[m.step.id]
		}
	}
	switch {
	case n < len(m.trail):
		c.index = m.trail[n] % count
	case m.scatter != 0:
		c.index = uint32(mix(m.scatter, uint64(n))>>32) % count
	}
	m.made = append(m.made, c)
	return &m.made[n]
}

// wanted returns the bits that the policy asks of the latest choice.
func (m *machine) wanted(c *choice) (uint64, bool) {
	for i := range m.pinned {
		// A run that is repeated makes its choices in the order in which they are pinned.
		if pin := &m.pinned[(len(m.made)-1+i)%len(m.pinned)]; pin.At == c.at && pin.Visit == c.visit && pin.Operand == c.operand && pin.Lane == c.lane {
			return pin.Bits.Limb(c.limb), true
		}
	}
	const mostMirrored = 1 << 10 // each costs a look at all before it
	if m.mirror == nil || len(m.made) > mostMirrored {
		return m.wish, m.wished
	}
	rank := 0
	for i := range m.made {
		if m.made[i].kind == c.kind && m.made[i].width == c.width {
			rank++
		}
	}
	var last *choice
	for i := 0; i < len(m.mirror) && rank > 0; i++ {
		if m.mirror[i].kind == c.kind && m.mirror[i].width == c.width {
			last = &m.mirror[i]
			rank--
		}
	}
	if last == nil {
		return m.wish, m.wished
	}
	if c.limb == 1 && c.width > 64 {
		return last.high, true
	}
	return last.bits, true
}

// chooseAmong picks one of a few values.
func (m *machine) chooseAmong(kind choiceKind, operand, width int, options ...uint64) (uint64, depSet) {
	c := m.begin(kind, operand, width, uint32(len(options)))
	if want, ok := m.wanted(c); ok && slices.Contains(options, want) {
		c.index = uint32(slices.Index(options, want))
	}
	c.bits = options[c.index]
	return c.bits, dep(len(m.made) - 1)
}

// chooseFloat is chooseAmong for encodings of up to two cells.
func (m *machine) chooseFloat(kind choiceKind, operand int, options ...num.Int) (num.Int, depSet) {
	c := m.begin(kind, operand, options[0].Width(), uint32(len(options)))
	if low, ok := m.wanted(c); ok {
		var high uint64
		if c.width > 64 {
			c.limb = 1
			high, _ = m.wanted(c)
			c.limb = 0
		}
		if i := slices.IndexFunc(options, func(o num.Int) bool { return o.Limb(0) == low && o.Limb(1) == high }); i >= 0 {
			c.index = uint32(i)
		}
	}
	picked := options[c.index]
	c.bits, c.high = picked.Limb(0), picked.Limb(1)
	return picked, dep(len(m.made) - 1)
}

// chooseBits picks the free bits of one cell of a lane, and keeps the rest of base.
func (m *machine) chooseBits(operand, limb, width int, base, free uint64) (uint64, depSet) {
	var c *choice
	var picked uint64
	if n := bits.OnesCount64(free); n <= 2 || n < 31 && 1<<n <= m.few {
		c = m.begin(anyBits, operand, width, 1<<n)
		picked = deposit(uint64(c.index), free)
	} else {
		c = m.begin(anyBits, operand, width, samples)
		sign := uint64(1) << (width - 1)
		c.options = 0
		picked = [samples]uint64{0, ^uint64(0), 1, sign, sign - 1, mix(m.scatter, uint64(len(m.made)))}[c.index]
	}
	c.limb = limb
	if want, ok := m.wanted(c); ok {
		picked = want
	}
	c.bits = base&^free | picked&free
	return c.bits, dep(len(m.made) - 1)
}

// deposit spreads the low bits of v over the bits that are set in mask.
func deposit(v, mask uint64) uint64 {
	var r uint64
	for ; v != 0; v, mask = v>>1, mask&(mask-1) {
		r |= mask & -mask * (v & 1)
	}
	return r
}

// settle picks a value for the undef bits of an operand.
func (m *machine) settle(c cell, operand, limb, width int) cell {
	if !c.is(undef) {
		return c
	}
	var d depSet
	c.bits, d = m.chooseBits(operand, limb, width, c.bits, c.loose)
	c.deps |= d
	c.marks = c.marks&^undef | unstable
	m.watching = true
	return c
}

// settled emits a copy of v with no undef bits, for an instruction whose steps read its operand twice.
func (c *compiler) settled(v value, operand int) value {
	dst := c.temp(v.ty)
	c.emit(settleStep, runSettle, dst, v).first = int8(operand)
	return dst
}

func runSettle(m *machine, s *step, r []cell) {
	from, to := s.args[0].in(r), s.dst.in(r)
	for i := range s.dst.lanes {
		l := &s.dst.lanes[i]
		m.lane = i
		for j, c := range l.of(from) {
			to[l.cell+j] = m.settle(c, int(s.first), j, limbWidth(l.width, j))
		}
	}
}

func (c *compiler) freeze(in *ir.Instr, dst value) {
	c.emit(settleStep, runFreeze, dst, c.operand(in.Arg(0)))
}

func runFreeze(m *machine, s *step, r []cell) {
	from, to := s.args[0].in(r), s.dst.in(r)
	for i := range s.dst.lanes {
		l := &s.dst.lanes[i]
		m.lane = i
		for j, c := range l.of(from) {
			width := limbWidth(l.width, j)
			if c.is(poison | shaky) {
				c.loose = scalar.Mask(width)
				c.marks &^= nanSet
			}
			if c.is(poison | undef) {
				var d depSet
				c.bits, d = m.chooseBits(ResultOperand, j, width, c.bits, undefBits(from[l.cell+j], width))
				c.deps |= d
			}
			c.marks &^= poison | undef | shaky | unstable
			to[l.cell+j] = c
		}
	}
}

// undefBits returns the bits that freezing a poison or undef cell chooses.
func undefBits(c cell, width int) uint64 {
	if c.is(poison) {
		return scalar.Mask(width)
	}
	return c.loose
}
