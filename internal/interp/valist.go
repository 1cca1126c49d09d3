package interp

import (
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
)

// A front end reads a va_list itself, so a whole program needs the real layout.
// That of x86-64 is given here, as for a call that has used up its registers.
const (
	listSize          = 24
	listFloatOffset   = 4
	listNextArgument  = 8
	integerRegisters  = 48
	allRegisters      = 176
	argumentSlot      = 8
	argumentAreaAlign = 16
)

func (c *compiler) needRealLists() {
	if triple := c.fn.Source.Module().Triple; !strings.HasPrefix(triple, "x86_64") || strings.Contains(triple, "windows") {
		refuse("the va_list of a target other than x86-64")
	}
}

func alignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

func (c *compiler) realList(id ir.Intrinsic, args []Value) {
	c.needRealLists()
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		switch list := r[args[0].at]; id {
		case ir.VAStart:
			m.storeWord(list, 0, 4, mem.Cell{Bits: integerRegisters})
			m.storeWord(list, listFloatOffset, 4, mem.Cell{Bits: allRegisters})
			m.storeWord(list, listNextArgument, argumentSlot, m.argumentArea())
			m.storeWord(list, listNextArgument+argumentSlot, argumentSlot, mem.Cell{})
		case ir.VACopy:
			m.transfer(&list, &r[args[1].at], listSize, false)
		default:
		}
	})
}

// argumentArea lays out the running function's variable arguments.
func (m *Machine) argumentArea() mem.Cell {
	f, layout := m.frame, m.Program.Layout
	offsets, size := make([]uint64, len(f.varargs)), uint64(0)
	for i, arg := range f.varargs {
		room, align := uint64(arg.shape.Size), layout.Align(arg.shape.Ty)
		if rules := &f.contract.Params[len(f.fn.Params)+i]; rules.copyAlign != 0 {
			room, align = rules.copySize, rules.copyAlign
		}
		offsets[i] = alignUp(size, max(align, argumentSlot))
		size = alignUp(offsets[i]+room, argumentSlot)
	}
	area := m.pointerTo(m.Allocate(stackObject, size, argumentAreaAlign).ref)
	for i, arg := range f.varargs {
		slot := area
		slot.Bits += offsets[i]
		if rules := &f.contract.Params[len(f.fn.Params)+i]; rules.copyAlign != 0 {
			m.transfer(&slot, &arg.cells[0], rules.copySize, false)
		} else {
			m.store(arg.cells, arg.shape, &slot, 1)
		}
	}
	return area
}

// nextListed returns the address of a list's next argument, and moves the list past it.
func (m *Machine) nextListed(list mem.Cell, size uint64) mem.Cell {
	here := m.loadWord(list, listNextArgument, argumentSlot)
	if size > argumentSlot {
		here.Bits = alignUp(here.Bits, argumentAreaAlign)
	}
	next := here
	next.Bits += alignUp(size, argumentSlot)
	m.storeWord(list, listNextArgument, argumentSlot, next)
	return here
}

func (c *compiler) realArgument(list, dst Value) {
	c.needRealLists()
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		m.load(dst.in(r), dst.Shape, new(m.nextListed(r[list.at], uint64(dst.Size))), 1)
	})
}
