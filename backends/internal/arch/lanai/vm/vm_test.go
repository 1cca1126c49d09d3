package vm

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// FuzzRun runs arbitrary bytes. The tests of each instruction need a linker, and are in package lanai.
func FuzzRun(f *testing.F) {
	noise := machine.Noise(1)
	for size := range 300 {
		f.Add(noise.Bytes(size), noise.Next())
	}
	f.Fuzz(func(t *testing.T, code []byte, seed uint64) {
		const variables = 0x1000
		m := &machine.Memory{Order: binary.BigEndian, Segments: []machine.Segment{
			{Span: machine.Span{Addr: machine.ImageBase, Data: bytes.Clone(code)}, Executable: true},
			{Span: machine.Span{Addr: variables, Data: make([]byte, 1023)}, Writable: true},
		}}
		regs, noise := machine.Regs{PC: machine.ImageBase}, machine.Noise(seed)
		for i := range regs.GPR {
			// Registers point near the edges of memory, or nearly every access would end the run.
			edges := []uint64{0, variables + 1024, machine.ImageBase, stackTop(), stackTop() - machine.PageSize}
			regs.GPR[i] = edges[noise.Next()%uint64(len(edges))] - noise.Next()%4*WordSize
		}
		vm := New(m)
		vm.Fuel = 1000
		fault := vm.Run(&regs)
		if hung := fault != nil && fault.Kind == machine.Hang; hung != (vm.Fuel == 0) {
			t.Errorf("the fault is %v, with %d fuel left", fault, vm.Fuel)
		}
		if regs.GPR[Zero] != 0 || regs.GPR[Ones] != 0xffff_ffff {
			t.Errorf("r0 is %#x and r1 is %#x", regs.GPR[Zero], regs.GPR[Ones])
		}
		if !bytes.Equal(m.Segments[0].Data, code) {
			t.Error("the code has changed")
		}
	})
}
