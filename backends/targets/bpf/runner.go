package bpf

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/backends/targets/bpf/vm"
)

const (
	// fuel is the number of instructions after which a call has hung.
	fuel = 50_000_000
	// maxFrames is the deepest that calls may nest.
	maxFrames = 4096
	// kernelHelpers is above the number of every helper of the kernel's, and below those of imports.
	kernelHelpers = 1 << 12
)

// runner needs no tool: the machine is our own.
type runner struct{ target.Builtin }

// Load links an object.
func (runner) Load(_ context.Context, _ *target.Descriptor, _ target.Config, object target.Object) (*machine.Loaded, error) {
	image, err := linkObject(object.File)
	if err != nil {
		return nil, err
	}
	return &machine.Loaded{Image: image, Convention: Convention{}, Start: func(machine.Setting) (machine.Processor, error) { return start(image), nil }}, nil
}

func start(image *machine.Image) *processor {
	p := &processor{image: image, memory: image.Clone()}
	// The frames lie under the top of the stack; callers leave some room above theirs.
	const stack = maxFrames*vm.FrameSize + machine.PageSize
	p.memory.Segments = append(p.memory.Segments,
		machine.Segment{Span: machine.Span{Addr: machine.StackBase(64) + machine.StackSize - stack, Data: make([]byte, stack)}, Writable: true},
		machine.Segment{Span: machine.Span{Addr: machine.ArenaBase(64)}, Writable: true})
	p.vm = vm.New(p.memory)
	return p
}

type processor struct {
	image  *machine.Image
	memory *machine.Memory
	vm     *vm.Machine
}

func (p *processor) Memory() *machine.Memory { return p.memory }

func (p *processor) Close() error { return nil }

func (p *processor) Run(ctx context.Context, calls []*machine.Call) (int, error) {
	for i, c := range calls {
		if err := ctx.Err(); err != nil {
			return i, err
		}
		if p.call(c); c.Fault != nil {
			return i + 1, nil
		}
	}
	return len(calls), nil
}

func (p *processor) call(c *machine.Call) {
	for _, r := range c.Resets {
		pristine, _ := p.image.Bytes(r.Addr, r.Size, false)
		copy(p.bytes(r.Addr, len(pristine)), pristine)
	}
	// The arena ends with the last of this call's objects.
	arena := &p.memory.Segments[len(p.memory.Segments)-1]
	arena.Data = arena.Data[:0]
	for _, w := range c.Writes {
		if offset := w.Addr - arena.Addr; offset < machine.ArenaSize {
			end := max(int(offset)+len(w.Data), len(arena.Data))
			arena.Data = slices.Grow(arena.Data, end-len(arena.Data))[:end]
		}
		copy(p.bytes(w.Addr, len(w.Data)), w.Data)
	}
	var stray *machine.Fault
	fault := p.vm.Run(&c.Regs, fuel, func(id uint64, regs *machine.Regs) bool {
		if id > 0 && id < kernelHelpers {
			stray = &machine.Fault{Kind: machine.Syscall, Detail: fmt.Sprintf("it calls kernel helper %d", id)}
		}
		return stray == nil && c.Import(machine.ImportAt(id), regs)
	})
	c.Fault = cmp.Or(stray, fault)
	for _, r := range c.Reads {
		copy(r.Data, p.bytes(r.Addr, len(r.Data)))
	}
}

func (p *processor) bytes(addr uint64, n int) []byte {
	b, _ := p.memory.Bytes(addr, uint64(n), false)
	return b
}
