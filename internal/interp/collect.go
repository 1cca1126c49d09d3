package interp

import (
	"math"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
)

// collector lets a long run use origins again. They keep their order, which says whose frame made them.
type collector struct {
	// threshold is how many origins may be in use before the next collection.
	threshold int
	pending   []*origin
}

// headroom is how many origins may be made between two chances to collect.
const headroom = 3 * wholeFuel

// eachRoot visits the cells outside memory that a run can still read, and some that it cannot.
func (m *Machine) eachRoot(visit func(*mem.Cell)) {
	for _, f := range m.active() {
		for i := range f.regs {
			visit(&f.regs[i])
		}
	}
	for i := range m.atExit {
		visit(&m.atExit[i][0])
		visit(&m.atExit[i][1])
	}
	for name, p := range m.statics {
		visit(&p)
		m.statics[name] = p
	}
	for _, e := range m.thrownObjects {
		visit(&e.object)
		visit(&e.destructor)
		visit(&e.caught)
	}
}

func (m *Machine) collect() {
	if m.used < max(m.threshold, headroom) {
		return
	}
	m.checkUnchanging()
	m.markLive()
	renumbered, kept := make([]uint16, m.used+1), 0
	for ref, v := range m.origins[:m.used] {
		if renumbered[ref] = uint16(kept); v.live {
			v.live, v.own.ref = false, uint16(kept)
			m.origins[ref], m.origins[kept], kept = m.origins[kept], v, kept+1
		} else if v.parent == nil {
			m.discard(v.object)
		}
	}
	renumbered[m.used] = uint16(kept)
	m.eachRoot(func(c *mem.Cell) {
		if c.Is(mem.Pointer) && int(c.Ref) < m.used {
			c.Ref = renumbered[c.Ref]
		}
	})
	for _, f := range m.active() {
		f.base, f.barred = int(renumbered[f.base]), int(renumbered[f.barred])
	}
	for _, v := range m.origins[:kept] {
		for i := 0; v.parent == nil && v.own.holdsPointers && i < len(v.own.Bytes); i++ {
			if b := &v.own.Bytes[i]; b.Marks&mem.Pointer != 0 && int(b.Ref) < m.used {
				b.Ref = renumbered[b.Ref]
			}
		}
	}
	m.used, m.threshold = kept, min(2*kept, math.MaxUint16-headroom)
	if kept > math.MaxUint16-2*headroom {
		m.Stop(runs.OutOfFuel, "the limit of objects was reached")
	}
}

func (m *Machine) markLive() {
	keep := func(v *origin) {
		for ; v != nil && !v.live; v = v.parent {
			if v.live = true; v.parent == nil {
				m.pending = append(m.pending, v)
			}
		}
	}
	for ref, v := range m.origins[:m.used] {
		// An object whose address has been an integer may be reached through that.
		if o := v.object; ref < m.outsideEnd() || v.frame != nil || v.parent == nil && (o.Kind == stackObject && !o.popped || o.exposed && !o.Dead) {
			keep(v)
		}
	}
	m.eachRoot(func(c *mem.Cell) {
		if c.Is(mem.Pointer) && int(c.Ref) < m.used {
			keep(m.origins[c.Ref])
		}
	})
	for len(m.pending) > 0 {
		o := m.pending[len(m.pending)-1].object
		m.pending = m.pending[:len(m.pending)-1]
		for i := 0; o.holdsPointers && i < len(o.Bytes); i++ {
			if b := &o.Bytes[i]; b.Marks&mem.Pointer != 0 && int(b.Ref) < m.used {
				keep(m.origins[b.Ref])
			}
		}
	}
}

// discard gives up the contents of an object that no access will read again.
func (m *Machine) discard(o *Object) {
	const worthKeeping = 1 << 12
	m.touched, o.Bytes = m.touched-len(o.Bytes), nil
	if cap(o.buffer) > worthKeeping {
		o.buffer = nil
	}
}
