package unwind_test

import (
	"encoding/binary"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/unwind"
)

const (
	code, tables, stack = 0x1000, 0x2000, 0x3000
	sp, link            = 13, 14
)

// throw unwinds from the start of code, over a stack whose words are 44 and the address that ends a call.
func throw(table []byte, compact bool) (machine.Regs, error) {
	span := machine.Span{Addr: tables, Data: table}
	words := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, 44), machine.ReturnAddress)
	image := &machine.Image{
		Memory:   machine.Memory{Order: binary.LittleEndian, Segments: []machine.Segment{{Span: span}, {Span: machine.Span{Addr: stack, Data: words}}}},
		Sections: map[string]machine.Span{".eh_frame": span, ".ARM.exidx": span},
	}
	u := unwind.Unwinder{Image: image, Word: 4, Convention: convention{&machine.Linkage{StackPointer: sp}}, Registers: &unwind.Registers{
		Compact: compact, Column: func(n int) (unwind.Column, bool) {
			if n >= 16 {
				return unwind.Column{}, false
			}
			return unwind.Plain(machine.GPR, n, 4)
		},
	}}
	regs := machine.Regs{PC: code + 8}
	regs.GPR[sp] = stack
	_, err := u.Throw(&regs, &image.Memory)
	return regs, err
}

type convention struct{ *machine.Linkage }

func (convention) Place(machine.Signature) (machine.Placement, bool) {
	return machine.Placement{}, false
}

// Both say that the function has pushed register 4 and its return address.
var (
	dwarf = []byte{
		12, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0x7c, link, 0x0c, sp, 0,
		20, 0, 0, 0, 20, 0, 0, 0, 0, code >> 8, 0, 0, 16, 0, 0, 0, 0x44, 0x0e, 8, 0x80 | link, 1, 0x84, 2, 0,
	}
	compact = []byte{0x00, 0xf0, 0xff, 0x7f, 0xb0, 0xb0, 0xa8, 0x80}
)

func TestBothFormsUndoAPush(t *testing.T) {
	for isCompact, table := range map[bool][]byte{false: dwarf, true: compact} {
		if regs, err := throw(table, isCompact); err != nil || regs.PC != machine.ReturnAddress || regs.GPR[4] != 44 || regs.GPR[sp] != stack+8 {
			t.Errorf("compact %t: %v, with the registers %x", isCompact, err, regs.GPR[:16])
		}
	}
}

// FuzzThrow holds that no table makes the unwinder panic or go on for ever.
func FuzzThrow(f *testing.F) {
	f.Add(dwarf, false)
	f.Add(compact, true)
	f.Fuzz(func(t *testing.T, table []byte, isCompact bool) {
		if regs, err := throw(table, isCompact); err == nil && regs.PC == 0 {
			t.Error("it ended nowhere, without an error")
		}
	})
}
