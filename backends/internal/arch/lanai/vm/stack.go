package vm

import "github.com/irrefute/irrefute/backends/internal/machine"

func stackTop() uint64 { return machine.StackBase(8*WordSize) + machine.StackSize }

// GrowStack maps the stack down to addr, if that lies in the stack's range:
// few programs need more than a page of it. An address in the gap below that
// range gives a fault.
func (vm *Machine) GrowStack(addr uint64) *machine.Fault {
	s, depth := &vm.memory.Segments[vm.stack], stackTop()-addr
	if depth <= uint64(len(s.Data)) || depth > 2*machine.StackSize {
		return nil
	}
	if depth > machine.StackSize {
		return &machine.Fault{Kind: machine.Limit, Detail: "the stack is exhausted"}
	}
	data := make([]byte, min(machine.AlignUp(max(depth, 2*uint64(len(s.Data))), machine.PageSize), machine.StackSize))
	copy(data[len(data)-len(s.Data):], s.Data)
	s.Span = machine.Span{Addr: stackTop() - uint64(len(data)), Data: data}
	return nil
}
