package interp

import (
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

type choiceKind uint8

// The kinds of choice.
const (
	AnyBits choiceKind = iota
	whichNaN
	whichZero
	whichResult
	WhichOrder
	WhichLength
)

// samples is how many values are tried of a choice that has too many.
const samples = 6

// Choice is one that a run has made.
type Choice struct {
	at                    *ir.Instr
	visit                 int
	operand, lane, limb   int
	Kind                  choiceKind
	width                 int
	bits, high            uint64 // high is the second cell of a float that is chosen whole
	Index, Count, Options uint32 // options is 0 if there are more than count
}

// Policy says which choices a run makes. The zero value makes the first of each.
type Policy struct {
	// Trail has the index to take at each choice, in order.
	Trail []uint32
	// Few is the most values that a choice may have and be enumerated.
	Few int
	// Scatter, unless zero, seeds the choices past the trail.
	Scatter uint64
	Pinned  []runs.Choice
	// Mirror has the choices of another run, which are copied kind by kind.
	Mirror []Choice
	// Wish, if wished is set, is what every choice gives if it can.
	Wish   uint64
	Wished bool
}

type chooser struct {
	Policy
	Made []Choice
	// lane is the one that the step is working on.
	lane int
	Nans nanSets
	// AnyNaN lets a NaN result have any payload.
	AnyNaN bool
	// short says whether vector lengths are the least allowed, once lengths has the choice of that.
	short   bool
	lengths mem.Choices
}

func (c *chooser) reset(p Policy) {
	c.Policy, c.Made, c.lane, c.lengths = p, c.Made[:0], 0, 0
	c.Nans.reset()
}

// begin records a choice among count values, and returns it with its index set.
func (m *Machine) begin(kind choiceKind, operand, width int, count uint32) *Choice {
	n := len(m.Made)
	c := Choice{Kind: kind, operand: operand, lane: m.lane, width: width, Count: count, Options: count}
	if m.step != nil {
		c.at = m.step.at
		if m.detail != Bare {
			c.visit = m.visits[m.step.id]
		}
	}
	switch {
	case n < len(m.Trail):
		c.Index = m.Trail[n] % count
	case m.Scatter != 0:
		c.Index = uint32(mem.Mix(m.Scatter, uint64(n))>>32) % count
	}
	m.Made = append(m.Made, c)
	return &m.Made[n]
}

// wanted returns the bits that the policy asks of the latest choice.
func (m *Machine) wanted(c *Choice) (uint64, bool) {
	for i := range m.Pinned {
		// A run that is repeated makes its choices in the order in which they are pinned.
		if pin := &m.Pinned[(len(m.Made)-1+i)%len(m.Pinned)]; pin.At == c.at && pin.Visit == c.visit && pin.Operand == c.operand && pin.Lane == c.lane {
			return pin.Bits.Limb(c.limb), true
		}
	}
	const mostMirrored = 1 << 10 // each costs a look at all before it
	if m.Mirror == nil || len(m.Made) > mostMirrored {
		return m.Wish, m.Wished
	}
	rank := 0
	for i := range m.Made {
		if m.Made[i].Kind == c.Kind && m.Made[i].width == c.width {
			rank++
		}
	}
	var last *Choice
	for i := 0; i < len(m.Mirror) && rank > 0; i++ {
		if m.Mirror[i].Kind == c.Kind && m.Mirror[i].width == c.width {
			last = &m.Mirror[i]
			rank--
		}
	}
	if last == nil {
		return m.Wish, m.Wished
	}
	if c.limb == 1 && c.width > 64 {
		return last.high, true
	}
	return last.bits, true
}

// chooseAmong picks one of a few values.
func (m *Machine) chooseAmong(kind choiceKind, operand, width int, options ...uint64) (uint64, mem.Choices) {
	c := m.begin(kind, operand, width, uint32(len(options)))
	if want, ok := m.wanted(c); ok && slices.Contains(options, want) {
		c.Index = uint32(slices.Index(options, want))
	}
	c.bits = options[c.Index]
	return c.bits, mem.Choice(len(m.Made) - 1)
}

// chooseFloat is chooseAmong for encodings of up to two cells.
func (m *Machine) chooseFloat(kind choiceKind, operand int, options ...num.Int) (num.Int, mem.Choices) {
	c := m.begin(kind, operand, options[0].Width(), uint32(len(options)))
	if low, ok := m.wanted(c); ok {
		var high uint64
		if c.width > 64 {
			c.limb = 1
			high, _ = m.wanted(c)
			c.limb = 0
		}
		if i := slices.IndexFunc(options, func(o num.Int) bool { return o.Limb(0) == low && o.Limb(1) == high }); i >= 0 {
			c.Index = uint32(i)
		}
	}
	picked := options[c.Index]
	c.bits, c.high = picked.Limb(0), picked.Limb(1)
	return picked, mem.Choice(len(m.Made) - 1)
}

// chooseBits picks the free bits of one cell of a lane, and keeps the rest of base.
func (m *Machine) chooseBits(operand, limb, width int, base, free uint64) (uint64, mem.Choices) {
	var c *Choice
	var picked uint64
	if n := bits.OnesCount64(free); n <= 2 || n < 31 && 1<<n <= m.Few {
		c = m.begin(AnyBits, operand, width, 1<<n)
		picked = deposit(uint64(c.Index), free)
	} else {
		c = m.begin(AnyBits, operand, width, samples)
		sign := uint64(1) << (width - 1)
		c.Options = 0
		picked = [samples]uint64{0, ^uint64(0), 1, sign, sign - 1, mem.Mix(m.Scatter, uint64(len(m.Made)))}[c.Index]
	}
	c.limb = limb
	if want, ok := m.wanted(c); ok {
		picked = want
	}
	c.bits = base&^free | picked&free
	return c.bits, mem.Choice(len(m.Made) - 1)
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
func (m *Machine) settle(c mem.Cell, operand, limb, width int) mem.Cell {
	if !c.Is(mem.Undef) {
		return c
	}
	var d mem.Choices
	c.Bits, d = m.chooseBits(operand, limb, width, c.Bits, c.Loose)
	c.Deps |= d
	c.Marks = c.Marks&^mem.Undef | mem.Unstable
	m.watching = true
	return c
}

// settled emits a copy of v with no undef bits, for an instruction whose steps read its operand twice.
func (c *compiler) settled(v Value, operand int) Value {
	dst := c.temp(v.Ty)
	c.emit(settleStep, runSettle, dst, v).first = int8(operand)
	return dst
}

func runSettle(m *Machine, s *step, r []mem.Cell) {
	from, to := s.args[0].in(r), s.Dst.in(r)
	for i := range s.Dst.Lanes {
		l := &s.Dst.Lanes[i]
		m.lane = i
		for j, c := range l.Of(from) {
			to[l.Cell+j] = m.settle(c, int(s.first), j, mem.LimbWidth(l.Width, j))
		}
	}
}

func (c *compiler) freeze(in *ir.Instr, dst Value) {
	c.emit(settleStep, runFreeze, dst, c.operand(in.Arg(0)))
}

func runFreeze(m *Machine, s *step, r []mem.Cell) {
	from, to := s.args[0].in(r), s.Dst.in(r)
	for i := range s.Dst.Lanes {
		l := &s.Dst.Lanes[i]
		m.lane = i
		for j, c := range l.Of(from) {
			width := mem.LimbWidth(l.Width, j)
			if c.Is(mem.Poison | mem.Shaky) {
				c.Loose = scalar.Mask(width)
				c.Marks &^= mem.NanSet
			}
			if c.Is(mem.Poison | mem.Undef) {
				var d mem.Choices
				c.Bits, d = m.chooseBits(runs.ResultOperand, j, width, c.Bits, undefBits(from[l.Cell+j], width))
				c.Deps |= d
			}
			c.Marks &^= mem.Poison | mem.Undef | mem.Shaky | mem.Unstable
			to[l.Cell+j] = c
		}
	}
}

// undefBits returns the bits that freezing a poison or undef cell chooses.
func undefBits(c mem.Cell, width int) uint64 {
	if c.Is(mem.Poison) {
		return scalar.Mask(width)
	}
	return c.Loose
}
