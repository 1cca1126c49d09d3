package bpf

import (
	"cmp"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/arch/bpf/vm"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
)

const (
	// fuel is the number of instructions after which a call has hung.
	fuel = 50_000_000
	// maxFrames is the deepest that calls may nest.
	maxFrames = 4096
	// kernelHelpers is above the number of every helper of the kernel's, and below those of imports.
	kernelHelpers = 1 << 12
)

func start(image *machine.Image, c target.Config) machine.Processor {
	p := &processor{Emulated: machine.NewEmulated(image)}
	p.Execute = p.execute
	// The frames lie under the top of the stack; callers leave some room above theirs.
	const stack = maxFrames*vm.FrameSize + machine.PageSize
	p.Mem.Segments = append(p.Mem.Segments,
		machine.Segment{Span: machine.Span{Addr: machine.StackBase(64) + machine.StackSize - stack, Data: make([]byte, stack)}, Writable: true},
		machine.Segment{Span: machine.Span{Addr: machine.ArenaBase(64)}, Writable: true})
	p.vm = vm.New(p.Mem)
	p.vm.ReturnsPairs = c.Release >= firstPair
	return p
}

type processor struct {
	machine.Emulated
	vm *vm.Machine
}

func (p *processor) execute(c *machine.Call) *machine.Fault {
	var stray *machine.Fault
	fault := p.vm.Run(&c.Regs, fuel, func(id uint64, regs *machine.Regs) bool {
		if id > 0 && id < kernelHelpers {
			stray = &machine.Fault{Kind: machine.Syscall, Detail: fmt.Sprintf("it calls kernel helper %d", id)}
		}
		return stray == nil && c.Import(machine.ImportAt(id), regs)
	})
	return cmp.Or(stray, fault)
}
