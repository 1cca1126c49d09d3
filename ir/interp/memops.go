package interp

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
)

func (c *compiler) alloca(in *ir.Instr, dst value) {
	if in.Flags != 0 {
		refuse("an inalloca or swifterror alloca")
	}
	c.inMemory(in.ElemType)
	size, align := c.layout.AllocSize(in.ElemType), cmp.Or(in.Align, c.layout.PreferredAlign(in.ElemType))
	count := c.number(ir.I64, 1)
	if len(in.Args()) > 0 {
		count = c.resize(c.operand(in.Arg(0)), 64, ir.ZExt, 0)
	}
	dead := startsDead(in)
	c.do(dst, func(m *machine, _ *step, r []cell) {
		high, total := bits.Mul64(size, m.decide(&r[count.at], "alloca of a poison or undef size"))
		if high != 0 {
			m.stop(OutOfFuel, "the address space is full")
		}
		o := m.allocate(stackObject, total, align)
		o.dead, o.offSpace = dead, dst.ty.AddrSpace != 0
		r[dst.at] = m.pointerTo(o.ref)
	})
}

// startsDead reports whether llvm.lifetime.start is called on the start of an alloca.
func startsDead(in *ir.Instr) bool {
	return slices.ContainsFunc(in.Uses(), func(u ir.Use) bool {
		switch user := u.User; user.Op {
		case ir.BitCast, ir.AddrSpaceCast:
			return startsDead(user)
		case ir.GetElementPtr:
			return u.Index == 0 && !slices.ContainsFunc(user.Args()[1:], isNotZero) && startsDead(user)
		default:
			return user.Intrinsic() == ir.LifetimeStart
		}
	})
}

func isNotZero(v ir.Value) bool {
	bits, ok := scalarBits(v)
	return !ok || !bits.IsZero()
}

func (c *compiler) alignOf(in *ir.Instr) uint64 {
	if in.Align == 0 && in.Atomic != nil {
		return c.layout.StoreSize(in.AccessType())
	}
	return cmp.Or(in.Align, c.layout.Align(in.AccessType()))
}

func (c *compiler) loadInstr(in *ir.Instr, dst value) {
	c.ordered(in)
	c.inMemory(in.Type())
	p := c.operand(in.Arg(0))
	c.finish(in, nil, dst, func(dst value) { c.load(dst, p, c.alignOf(in), in.Flags.Has(ir.Volatile)) })
	c.grouped(in, p, dst)
}

func (c *compiler) storeInstr(in *ir.Instr, _ value) {
	c.ordered(in)
	c.inMemory(in.Arg(0).Type())
	v, p := c.operand(in.Arg(0)), c.operand(in.Arg(1))
	if kept := in.Metadata.Find("captures"); kept != nil {
		copied := c.temp(v.ty)
		c.move(copied, v)
		c.narrow(copied, keeping(capturedParts(kept)), nil)
		v = copied
	}
	c.store(v, p, c.alignOf(in), in.Flags.Has(ir.Volatile))
	c.grouped(in, p, v)
}

func capturedParts(n *ir.Node) (parts ir.Capture) {
	for _, field := range n.Fields {
		name, _ := field.Value.(ir.MetadataString)
		parts |= map[ir.MetadataString]ir.Capture{
			"address": ir.CaptureAddress, "address_is_null": ir.CaptureAddressIsNull,
			"provenance": ir.CaptureProvenance, "read_provenance": ir.CaptureReadProvenance,
		}[name]
	}
	return parts
}

func (c *compiler) load(dst, p value, align uint64, volatile bool) {
	c.needs.LoadsPointers = c.needs.LoadsPointers || dst.ty.Contains((*ir.Type).IsPointer)
	if c.options.Whole && dst.isWord() {
		c.directLoad(dst, p, align)
		return
	}
	c.do(dst, func(m *machine, _ *step, r []cell) {
		m.load(dst.in(r), dst.shape, &r[p.at], align)
		if volatile {
			m.volatile(VolatileLoad, r, dst.size, p)
		}
	})
}

func (c *compiler) store(v, p value, align uint64, volatile bool) {
	if c.options.Whole && v.isWord() {
		c.directStore(v, p, align)
		return
	}
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		m.store(v.in(r), v.shape, &r[p.at], align)
		if volatile {
			m.volatile(VolatileStore, r, v.size, p, v)
		}
	})
}

func (m *machine) load(dst []cell, s *shape, p *cell, align uint64) {
	if s.size == 0 {
		return
	}
	if bytes := m.access(p, uint64(s.size), align, ir.Read); bytes != nil {
		m.decode(dst, s, bytes)
		m.checkSpareBits(dst, s, bytes)
	}
}

func (m *machine) store(v []cell, s *shape, p *cell, align uint64) {
	if s.size == 0 {
		return
	}
	bytes := m.access(p, uint64(s.size), align, ir.Write)
	if bytes == nil {
		return
	}
	encode(bytes, s, v)
	for i := range v {
		if v[i].is(pointer) {
			m.storedPointer(v[i].ref)
		}
	}
}

// length reads the size argument of a memory function.
func (m *machine) length(n *cell) uint64 {
	size := m.decide(n, "a memory function is given a poison or undef length")
	m.fuel -= int(min(size, 1<<24) / 16)
	return size
}

// transfer is memcpy, or memmove if overlap is set.
func (m *machine) transfer(to, from *cell, size uint64, overlap bool) {
	if size == 0 {
		return
	}
	source := m.access(from, size, 1, ir.Read)
	sourceObject := m.accessed
	dst := m.access(to, size, 1, ir.Write)
	if source == nil || dst == nil {
		return
	}
	if distance := max(to.bits, from.bits) - min(to.bits, from.bits); !overlap && sourceObject == m.accessed && distance != 0 && distance < size {
		m.undefined("memcpy between overlapping bytes")
	}
	copy(dst, source)
	for i := range dst {
		if dst[i].marks &^= initial; dst[i].marks&pointer != 0 {
			m.storedPointer(dst[i].ref)
		}
	}
}

func (m *machine) memset(to *cell, v cell, size uint64) {
	if size == 0 {
		return
	}
	if dst := m.access(to, size, 1, ir.Write); dst != nil {
		m.share([]cell{v})
		encodeCell(dst, part{dir: 1, width: 8}, v)
		fillBytes(dst, dst[0])
	}
}

// memoryFunction emits memcpy, memmove or memset.
func (c *compiler) memoryFunction(id ir.Intrinsic, args []value, volatile bool) {
	to, from, n := args[0], args[1], c.resize(args[2], 64, ir.ZExt, 0)
	sets, tail := id == ir.MemSet || id == ir.MemSetInline, isTail(c.at)
	if sets {
		from = c.resize(from, 8, ir.ZExt, 0)
	}
	c.needs.LoadsPointers = c.needs.LoadsPointers || !sets
	run := func(m *machine, _ *step, r []cell) {
		size := m.length(&r[n.at])
		if tail && size != 0 && (m.ownStack(&r[to.at]) || !sets && m.ownStack(&r[from.at])) {
			m.undefined("a tail call accesses its caller's stack")
		}
		if sets {
			m.memset(&r[to.at], r[from.at], size)
		} else {
			m.transfer(&r[to.at], &r[from.at], size, id == ir.MemMove)
		}
		if volatile {
			m.volatileTransfer(id, r, size, to)
		}
	}
	c.typedCopy(to, from, n, func() { c.do(value{}, run) })
}

// ownStack reports whether p points to an alloca or a byval argument of the running function.
func (m *machine) ownStack(p *cell) bool {
	return p.is(pointer) && m.object(p.ref).kind == stackObject && int(m.object(p.ref).ref) >= m.frame.base
}

func (c *compiler) lifetime(starts bool, p value, size ir.Value) {
	partly := func(uint64) bool { return false }
	if size != nil {
		n := immediate(size)
		partly = func(whole uint64) bool { return n < whole }
	}
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		marker := &r[p.at]
		m.risk |= marker.depends()
		if !marker.is(pointer) {
			return
		}
		o := m.object(marker.ref)
		if o.kind != stackObject || marker.bits != o.base || partly(o.size) {
			m.stop(Unmodelled, "a lifetime marker is not on a whole alloca")
			return
		}
		if starts && o.bytes != nil {
			fillBytes(o.bytes, undefByte)
		}
		o.dead, o.stored, o.records = !starts || o.popped, o.stored[:0], o.records[:0]
		m.effects++
	})
}

// stackSave gives an empty alloca, and stackRestore frees those made since.
func (c *compiler) stackSave(dst value) {
	c.do(dst, func(m *machine, _ *step, r []cell) { r[dst.at] = m.pointerTo(m.allocate(stackObject, 0, 1).ref) })
}

func (c *compiler) stackRestore(p value) {
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		if !m.ownStack(&r[p.at]) {
			m.stop(Unmodelled, "llvm.stackrestore is not given a result of llvm.stacksave")
			return
		}
		for ref := int(r[p.at].ref) + 1; ref < m.used; ref++ {
			if o := m.object(uint16(ref)); o.kind == stackObject && int(o.ref) == ref {
				o.dead, o.popped = true, true
			}
		}
	})
}

// masked emits a masked load, store, gather or scatter. For a load, data is what the other lanes get.
func (c *compiler) masked(dst, data, pointers, mask value, align uint64) {
	lane := c.shape(data.ty.Elem)
	if lane.gaps {
		refuse("a masked access to lanes that are not whole bytes")
	}
	c.do(dst, func(m *machine, _ *step, r []cell) {
		copy(dst.in(r), data.in(r))
		if broken, deps := m.breaks(r[pointers.at], align); pointers.stride() == 0 && (broken || deps != 0 || r[pointers.at].is(poison)) {
			m.mayBeUndefined("a masked access is misaligned")
		}
		for i := range data.lanes {
			if r[mask.at+i].is(poison | undef) {
				m.stop(Unmodelled, "a mask has a poison or undef lane")
			}
			if m.decide(&r[mask.at+i], "") == 0 {
				continue
			}
			p, laneAlign := r[pointers.at+i*pointers.stride()], align
			if offset := uint64(i * lane.size); pointers.stride() == 0 && i > 0 {
				p.bits, laneAlign = (p.bits+offset)&scalar.Mask(pointers.width()), min(align, offset&-offset)
			}
			if len(dst.parts) > 0 {
				m.load(data.lanes[i].of(dst.in(r)), lane, &p, laneAlign)
			} else {
				m.store(data.lanes[i].of(data.in(r)), lane, &p, laneAlign)
			}
		}
	})
}
