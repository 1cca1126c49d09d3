package interp

import (
	"math/bits"

	"github.com/irrefute/irrefute/internal/interp/mem"
)

// request is what the arguments of a call ask of its result, through allocsize and allocalign.
type request struct {
	size, align uint64
	// open is set if an argument is poison or undef, and so may be taken for a number that no object suits.
	open bool
	deps mem.Choices
}

// read returns an argument that is part of the request, or 0 if that has no one value.
func (r *request) read(arg mem.Cell) uint64 {
	if r.deps |= arg.Depends(); arg.Is(mem.Poison | mem.Undef) {
		r.open = true
		return 0
	}
	return arg.Bits
}

// requested returns the request of the latest call.
func (m *Machine) requested(c *contract) request {
	r := request{size: min(uint64(len(c.size)), 1), align: 1}
	for _, i := range c.size {
		if i >= uint64(len(m.passed)) {
			return request{align: 1}
		}
		high, low := bits.Mul64(r.size, r.read(m.passed[i]))
		r.size = low | -min(high, 1)
	}
	if c.alignedBy >= 0 {
		if align := r.read(m.passed[c.alignedBy]); bits.OnesCount64(align) == 1 {
			r.align = align
		}
	}
	return r
}

// checkAllocated holds the result of the latest call to its request.
func (m *Machine) checkAllocated(c *contract, p *mem.Cell) {
	if c.size == nil && c.alignedBy < 0 || p.Is(mem.Poison) {
		return
	}
	r := m.requested(c)
	if p.Bits != 0 {
		m.Risk |= r.deps
	}
	switch {
	case p.Is(mem.Undef):
		m.undefined("an allocator gives undef")
	case r.open && p.Bits != 0 || p.Bits%r.align != 0 || p.Is(mem.Pointer) && r.size != 0 && !m.Object(p.Ref).holds(p.Bits, r.size):
		m.Risk |= p.Depends()
		m.undefined("a result lacks the size or the alignment that was asked for")
	}
}
