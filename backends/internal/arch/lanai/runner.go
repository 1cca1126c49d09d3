package lanai

import (
	"debug/elf"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/arch/lanai/vm"
	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
)

// fuel is the number of instructions after which a call has hung.
const fuel = 50_000_000

func linkObject(object *elf.File) (*machine.Image, error) { return link.Object(object, relocate) }

func start(image *machine.Image) *processor {
	p := &processor{Emulated: machine.NewEmulated(image)}
	p.Execute = p.execute
	p.vm = vm.New(p.Mem)
	p.Mem.Segments = append(p.Mem.Segments, machine.Segment{Span: machine.Span{Addr: machine.ArenaBase(32)}, Writable: true})
	return p
}

type processor struct {
	machine.Emulated
	vm *vm.Machine
}

func (p *processor) execute(c *machine.Call) *machine.Fault {
	regs := &c.Regs
	// An import costs fuel too, since it may return straight into another.
	for p.vm.Fuel = fuel; ; p.vm.Fuel-- {
		if fault := p.vm.Run(regs); fault != nil || regs.PC == machine.ReturnAddress {
			return fault
		}
		index := machine.ImportAt(regs.PC)
		if index < 0 || index >= len(p.Image.Imports) || regs.PC != machine.StubAddress(index) {
			return &machine.Fault{Kind: machine.Trap, Detail: fmt.Sprintf("jump to %#x, which is no instruction", regs.PC)}
		}
		// The import may use a part of its caller's frame that no instruction has touched.
		if fault := p.vm.GrowStack(regs.GPR[regSP]); fault != nil {
			return fault
		}
		first := regs.GPR[regFirst]
		if !c.Import(index, regs) {
			return nil
		}
		if regs.PC == wideReturn && !p.returnWide(regs, first) {
			return &machine.Fault{Kind: machine.Trap, Detail: fmt.Sprintf("a call of %s with an invalid pointer for its result", p.Image.Imports[index])}
		}
	}
}

// returnWide stores an import's result of four words at addr, and returns to its caller.
func (p *processor) returnWide(regs *machine.Regs, addr uint64) bool {
	locs := resultRegisters()
	result, ok := p.Mem.Bytes(addr, uint64(len(locs)*vm.WordSize), true)
	if !ok {
		return false
	}
	for i, l := range locs {
		p.Mem.Order.PutUint32(result[i*vm.WordSize:], uint32(regs.GPR[l.Index]))
	}
	return Convention{}.Leave(regs, p.Mem)
}
