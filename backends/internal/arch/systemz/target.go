// Package systemz describes IBM's z/Architecture.
package systemz

import (
	"debug/elf"
	_ "embed" // for the driver
	"errors"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/qemu"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

//go:embed driver.hex
var driver string

// firstHalf is the first release that has half here.
const firstHalf ir.Release = 21

// Targets returns the descriptors.
func Targets() []*target.Descriptor {
	convention := newConvention()
	return []*target.Descriptor{{
		Name: "s390x", Triple: "s390x-linux-gnu", Family: "systemz", Spellings: []string{"systemz"}, BigEndian: true, PointerBits: 64, Machine: elf.EM_S390,
		Defaults:   func(target.Config) target.Arguments { return target.Words("-mcpu=z13") },
		Variations: variations, Abilities: abilities,
		ABI: func(c target.Config) target.ABI {
			return target.ABI{Convention: convention, Half: c.Release >= firstHalf, ListBytes: 32, LeavesVAArg: true, Unwinding: unwinding()}
		},
		Helpers:    helper.Shared(64, num.Quad),
		Screen:     screen,
		Intrinsics: target.Intrinsics{Prefix: "llvm.s390.", Arguments: target.Words("-mcpu=z15")},
		Runner: &qemu.Runner{
			Emulator: "qemu-s390x", CPU: qemu.Always("max"), Floats: 16,
			Driver:   qemu.Driver{Source: "systemz/driver.asm", Assembler: "-triple=s390x -mcpu=z13", File: "systemz/driver.hex", Code: driver},
			Syscalls: guest.Syscalls{Read: 3, Write: 4, Mmap: 90, Setitimer: 104, Sigaction: 174, Sigaltstack: 186, Exit: 248, MmapBlock: true},
			// No data lies among the instructions, so each starts where the last one ends.
			Scanner: qemu.Anywhere(func(_ uint64, code []byte) (bool, int) { return code[0] == supervisorCall, length(code) }),
			Traps:   []string{"\x00\x01"},
			Errata: []qemu.Erratum{{Name: "mdebr or mdeb", Right: 1000, Matches: func(code []byte) bool {
				op, _ := opcode(code)
				return op == 0xb30c || op == 0xed0c
			}}},
			Entry: []string{"aghi %r15, -160", "brasl %r14, driver", "svc 1"},
		},
		Opcode: opcode,
	}}
}

const supervisorCall = 0x0a

// length returns that of an instruction, which its first two bits give.
func length(code []byte) int { return [...]int{2, 4, 4, 6}[code[0]>>6] }

func opcode(code []byte) (uint64, int) {
	op, size := uint64(code[0]), length(code)
	switch {
	case op >= 0xe3 && op <= 0xed && len(code) >= size:
		return op<<8 | uint64(code[5]), size
	case op >= 0xb2 && op <= 0xb9:
		return op<<8 | uint64(code[1]), size
	}
	return op, size
}

func screen(c target.Config, t *ir.Type) error {
	if t.IsFloat() && c.Has("soft-float") {
		return errors.New("floats without their registers")
	}
	return nil
}

func variations(r ir.Release) []target.Variation {
	return []target.Variation{
		// In older releases, a processor without vectors aligns them in another way.
		append([]string{"", "-mcpu=z14", "-mcpu=z15"}, target.Since(r, 16, "-mcpu=z10", "-mcpu=z196", "-mcpu=zEC12")...),
		target.Mostly("", "-relocation-model=pic", "-relocation-model=pic", "-code-model=large", "-frame-pointer=all"),
	}
}

func abilities(c target.Config) (a target.Abilities) {
	a.LibraryConversions = true
	a.Without(true, "bfloat", "struct-passing") // The backend makes no copy for byval.
	a.Avoiding(true, ir.VAStart)
	a.Without(c.Release < firstHalf, "half")
	a.Avoiding(c.Release < 19, ir.Minimum, ir.Maximum, ir.ReduceFMinimum, ir.ReduceFMaximum)
	a.Avoiding(c.Release < 21, ir.Canonicalize)
	return a
}
