package interp

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

func (c *compiler) alloca(in *ir.Instr, dst Value) {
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
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		high, total := bits.Mul64(size, m.decide(&r[count.at], "alloca of a poison or undef size"))
		if high != 0 {
			m.Stop(runs.OutOfFuel, "the address space is full")
		}
		o := m.Allocate(stackObject, total, align)
		o.Dead, o.offSpace = dead, dst.Ty.AddrSpace != 0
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

func (c *compiler) loadInstr(in *ir.Instr, dst Value) {
	c.ordered(in)
	c.inMemory(in.Type())
	p := c.operand(in.Arg(0))
	c.finish(in, nil, dst, func(dst Value) { c.load(dst, p, c.alignOf(in), in.Flags.Has(ir.Volatile)) })
	c.grouped(in, p, dst)
}

func (c *compiler) storeInstr(in *ir.Instr, _ Value) {
	c.ordered(in)
	c.inMemory(in.Arg(0).Type())
	v, p := c.operand(in.Arg(0)), c.operand(in.Arg(1))
	if kept := in.Metadata.Find("captures"); kept != nil {
		copied := c.temp(v.Ty)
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

func (c *compiler) load(dst, p Value, align uint64, volatile bool) {
	c.needs.LoadsPointers = c.needs.LoadsPointers || dst.Ty.Contains((*ir.Type).IsPointer)
	if c.options.Whole && isWord(dst.Shape) {
		c.directLoad(dst, p, align)
		return
	}
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		m.load(dst.in(r), dst.Shape, &r[p.at], align)
		if volatile {
			m.volatile(runs.VolatileLoad, r, dst.Size, p)
		}
	})
}

func (c *compiler) store(v, p Value, align uint64, volatile bool) {
	if c.options.Whole && isWord(v.Shape) {
		c.directStore(v, p, align)
		return
	}
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		m.store(v.in(r), v.Shape, &r[p.at], align)
		if volatile {
			m.volatile(runs.VolatileStore, r, v.Size, p, v)
		}
	})
}

func (m *Machine) load(dst []mem.Cell, s *mem.Shape, p *mem.Cell, align uint64) {
	if s.Size == 0 {
		return
	}
	if bytes := m.access(p, uint64(s.Size), align, ir.Read); bytes != nil {
		m.decode(dst, s, bytes)
		m.checkSpareBits(dst, s, bytes)
	}
}

func (m *Machine) store(v []mem.Cell, s *mem.Shape, p *mem.Cell, align uint64) {
	if s.Size == 0 {
		return
	}
	bytes := m.access(p, uint64(s.Size), align, ir.Write)
	if bytes == nil {
		return
	}
	mem.Encode(bytes, s, v)
	for i := range v {
		if v[i].Is(mem.Pointer) {
			m.storedPointer(v[i].Ref)
		}
	}
}

// length reads the size argument of a memory function.
func (m *Machine) length(n *mem.Cell) uint64 {
	size := m.decide(n, "a memory function is given a poison or undef length")
	m.fuel -= int(min(size, 1<<24) / 16)
	return size
}

// transfer is memcpy, or memmove if overlap is set.
func (m *Machine) transfer(to, from *mem.Cell, size uint64, overlap bool) {
	if size == 0 {
		return
	}
	source := m.access(from, size, 1, ir.Read)
	sourceObject := m.accessed
	dst := m.access(to, size, 1, ir.Write)
	if source == nil || dst == nil {
		return
	}
	if distance := max(to.Bits, from.Bits) - min(to.Bits, from.Bits); !overlap && sourceObject == m.accessed && distance != 0 && distance < size {
		m.undefined("memcpy between overlapping bytes")
	}
	copy(dst, source)
	for i := range dst {
		if dst[i].Marks &^= mem.Initial; dst[i].Marks&mem.Pointer != 0 {
			m.storedPointer(dst[i].Ref)
		}
	}
}

func (m *Machine) memset(to *mem.Cell, v mem.Cell, size uint64) {
	if size == 0 {
		return
	}
	if dst := m.access(to, size, 1, ir.Write); dst != nil {
		m.share([]mem.Cell{v})
		mem.EncodeCell(dst, mem.Part{Dir: 1, Width: 8}, v)
		mem.FillBytes(dst, dst[0])
	}
}

// memoryFunction emits memcpy, memmove or memset.
func (c *compiler) memoryFunction(id ir.Intrinsic, args []Value, volatile bool) {
	to, from, n := args[0], args[1], c.resize(args[2], 64, ir.ZExt, 0)
	sets, tail := id == ir.MemSet || id == ir.MemSetInline, isTail(c.at)
	if sets {
		from = c.resize(from, 8, ir.ZExt, 0)
	}
	c.needs.LoadsPointers = c.needs.LoadsPointers || !sets
	run := func(m *Machine, _ *step, r []mem.Cell) {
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
	c.typedCopy(to, from, n, func() { c.do(Value{}, run) })
}

// ownStack reports whether p points to an alloca or a byval argument of the running function.
func (m *Machine) ownStack(p *mem.Cell) bool {
	return p.Is(mem.Pointer) && m.Object(p.Ref).Kind == stackObject && int(m.Object(p.Ref).ref) >= m.frame.base
}

func (c *compiler) lifetime(starts bool, p Value, size ir.Value) {
	partly := func(uint64) bool { return false }
	if size != nil {
		n := immediate(size)
		partly = func(whole uint64) bool { return n < whole }
	}
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		marker := &r[p.at]
		m.Risk |= marker.Depends()
		if !marker.Is(mem.Pointer) {
			return
		}
		o := m.Object(marker.Ref)
		if o.Kind != stackObject || marker.Bits != o.Base || partly(o.Size) {
			m.Stop(runs.Unmodelled, "a lifetime marker is not on a whole alloca")
			return
		}
		if starts && o.Bytes != nil {
			mem.FillBytes(o.Bytes, mem.UndefByte)
		}
		// The claims of a life that has ended still say what its calls could read.
		if o.Dead, o.Stored = !starts || o.popped, o.Stored[:0]; starts {
			o.Records = o.Records[:0]
		}
		m.effects++
	})
}

// stackSave gives an empty alloca, and stackRestore frees those made since.
func (c *compiler) stackSave(dst Value) {
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) { r[dst.at] = m.pointerTo(m.Allocate(stackObject, 0, 1).ref) })
}

func (c *compiler) stackRestore(p Value) {
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		if !m.ownStack(&r[p.at]) {
			m.Stop(runs.Unmodelled, "llvm.stackrestore is not given a result of llvm.stacksave")
			return
		}
		for ref := int(r[p.at].Ref) + 1; ref < m.used; ref++ {
			if o := m.Object(uint16(ref)); o.Kind == stackObject && int(o.ref) == ref {
				o.Dead, o.popped = true, true
			}
		}
	})
}

// masked emits a masked load, store, gather or scatter. For a load, data is what the other lanes get.
func (c *compiler) masked(dst, data, pointers, mask Value, align uint64) {
	lane := c.shape(data.Ty.Elem)
	if lane.Gaps {
		refuse("a masked access to lanes that are not whole bytes")
	}
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		copy(dst.in(r), data.in(r))
		if broken, deps := m.breaks(r[pointers.at], align); pointers.stride() == 0 && (broken || deps != 0 || r[pointers.at].Is(mem.Poison)) {
			m.mayBeUndefined("a masked access is misaligned")
		}
		for i := range data.Lanes {
			if !m.enabled(&r[mask.at+i]) {
				continue
			}
			p, laneAlign := r[pointers.at+i*pointers.stride()], align
			if offset := uint64(i * lane.Size); pointers.stride() == 0 && i > 0 {
				p.Bits, laneAlign = (p.Bits+offset)&scalar.Mask(pointers.Width()), min(align, offset&-offset)
			}
			if len(dst.Parts) > 0 {
				m.load(data.Lanes[i].Of(dst.in(r)), lane, &p, laneAlign)
			} else {
				m.store(data.Lanes[i].Of(data.in(r)), lane, &p, laneAlign)
			}
		}
	})
}
