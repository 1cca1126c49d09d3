package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
)

// edge is a jump, with the values that it gives to the phis at its end.
type edge struct {
	pc    *int
	moves []move
}

type move struct{ to, from int }

func (m *Machine) follow(e *edge, r []mem.Cell) {
	for _, mv := range e.moves {
		r[mv.to] = r[mv.from]
	}
	m.next = *e.pc
}

func (c *compiler) edge(to *ir.Block) *edge {
	e := &edge{pc: c.label(to)}
	for phi := range to.Phis() {
		shadow, v := c.shadow(phi), c.operand(phi.IncomingValue(c.at.Parent()))
		for i := range v.Parts {
			e.moves = append(e.moves, move{shadow.at + i, v.at + i})
		}
	}
	return e
}

func (c *compiler) shadow(phi *ir.Instr) Value {
	v, ok := c.shadows[phi]
	if !ok {
		v = c.temp(phi.Type())
		c.shadows[phi] = v
	}
	return v
}

func (c *compiler) phi(in *ir.Instr, dst Value) {
	c.withFastMath(in.Flags, dst, func(dst Value) { c.move(dst, c.shadow(in)) })
}

func (c *compiler) jump(to *ir.Block) {
	e := c.edge(to)
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) { m.follow(e, r) })
}

func (c *compiler) branch(in *ir.Instr, _ Value) {
	if len(in.Args()) == 0 {
		c.jump(in.Succs()[0])
		return
	}
	cond := c.operand(in.Arg(0))
	edges := make([]*edge, len(in.Succs()))
	for i, to := range in.Succs() {
		edges[i] = c.edge(to)
	}
	if in.Op == ir.Br {
		c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
			m.follow(edges[1-m.decide(&r[cond.at], "branch on poison or undef")], r)
		})
		return
	}
	n := len(cond.Parts)
	var cases []uint64
	for _, k := range in.Args()[1:] {
		bits, _ := scalarBits(k)
		for j := range n {
			cases = append(cases, bits.Limb(j))
		}
	}
	key := make([]uint64, n)
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		for j := range key {
			key[j] = m.decide(&r[cond.at+j], "switch on poison or undef")
		}
		taken := edges[0]
		for at := 0; at < len(cases); at += n {
			if cases[at] == key[0] && slices.Equal(cases[at:at+n], key) {
				taken = edges[1+at/n]
				break
			}
		}
		m.follow(taken, r)
	})
}

func (c *compiler) ret(in *ir.Instr, _ Value) {
	result := Value{Shape: c.fn.Result}
	if len(in.Args()) > 0 {
		result = c.promised(c.operand(in.Arg(0)), c.fn.Source.RetAttrs, false)
	}
	if len(in.Args()) > 0 {
		c.doubtSignaling(result)
	}
	c.emit(returnStep, runReturn, Value{}, result)
}

func runReturn(m *Machine, s *step, r []mem.Cell) { m.frame.result, m.next = s.args[0].in(r), leave }

func (c *compiler) unreachable(*ir.Instr, Value) {
	c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) { m.undefined("unreachable was reached") })
}
