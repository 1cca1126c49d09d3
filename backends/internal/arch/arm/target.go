// Package arm describes 32-bit ARM with hardware floats, in both of its instruction sets.
package arm

import (
	"cmp"
	"debug/elf"
	_ "embed" // for the driver
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/qemu"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

//go:embed driver.hex
var driver string

// Targets returns the descriptors.
func Targets() []*target.Descriptor {
	const hardFloatEABI5 = 0x0500_0400
	return []*target.Descriptor{{
		Name: "armv7", Triple: "armv7-linux-gnueabihf", Family: "arm", PointerBits: 32, Machine: elf.EM_ARM,
		Spellings: []string{"armv7a", "armv7l"}, Modes: []string{"thumbv7", "thumbv7a", "armv8", "armv8a", "thumbv8", "thumbv8a"},
		Environments: []string{"gnueabihf", "musleabihf", "eabihf"},
		Variations:   variations, Abilities: abilities,
		ABI: func(c target.Config) target.ABI {
			if abi := c.Args.Value("target-abi"); abi != "" && abi != "aapcs" && abi != "aapcs-linux" {
				return target.ABI{Refusal: "the ABI " + abi}
			}
			return target.ABI{Convention: newConvention(c.Args.Value("float-abi") == "soft"), Unwinding: unwinding()}
		},
		Helpers:    helper.Shared(32, 0, addHelpers),
		Screen:     screen,
		Intrinsics: target.Intrinsics{Prefix: "llvm.arm.", Arguments: target.Words("-mattr=+v8.6a,+crypto,+fullfp16,+fp16fml")},
		Runner: &qemu.Runner{
			Emulator: "qemu-arm", CPU: qemu.Always("max"), Flags: hardFloatEABI5, Floats: singles + 16,
			Driver:   qemu.Driver{Source: "arm/driver.asm", Assembler: "-triple=armv7", File: "arm/driver.hex", Code: driver},
			Syscalls: guest.Syscalls{Read: 3, Write: 4, Setitimer: 104, Sigaction: 174, Sigaltstack: 186, Mmap: 192, Exit: 248, MmapPages: true},
			Scanner:  scanner, Traps: []string{"\xfe\xde"},
			Entry: []string{"bl driver", "mov r7, #1", "svc #0"},
		},
		Opcode: func(code []byte) (uint64, int) { return uint64(binary.LittleEndian.Uint32(code) & 0x0ff0_0090), 4 },
	}}
}

// scanner follows the symbols that say where each instruction set and where data starts.
// Constants lie among the code, and one in 256 of Thumb's half words looks like svc.
func scanner(p *link.Program) guest.Scanner {
	marks := slices.DeleteFunc(slices.Clone(p.All), func(s elf.Symbol) bool { return !strings.HasPrefix(s.Name, "$") || len(s.Name) < 2 })
	slices.SortStableFunc(marks, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	return func(addr uint64, code []byte) (bool, int) {
		after, _ := slices.BinarySearchFunc(marks, addr+1, func(s elf.Symbol, addr uint64) int { return cmp.Compare(s.Value, addr) })
		switch {
		case after == 0 || marks[after-1].Name[1] == 'd' || len(code) < 2 || addr%2 != 0:
			return false, 1
		case marks[after-1].Name[1] != 't':
			return len(code) >= 4 && code[3]&0x0f == 0x0f && code[3] != 0xff, 4
		case code[1] >= 0xe8:
			return false, 4
		}
		return code[1] == 0xdf, 2
	}
}

func screen(c target.Config, t *ir.Type) error {
	if (t.IsFloat() || t.IsVector()) && (c.Has("soft-float") || c.Drops("fpregs", "vfp2", "vfp2sp")) {
		return errors.New("floats or vectors without their registers")
	}
	return nil
}

func variations(ir.Release) []target.Variation {
	return []target.Variation{
		{"", "", "-mattr=-neon", "-mcpu=cortex-a7", "-mcpu=cortex-a9", "-mcpu=cortex-a15", "-mcpu=cortex-a53", "-mcpu=cortex-a55", "-mattr=+strict-align", "-float-abi=soft"},
		{"", "-mattr=+thumb-mode"},
		target.Mostly("", "-relocation-model=pic", "-relocation-model=pic", "-frame-pointer=all", "-mattr=+no-movt"),
		{"", "", "", "", "", "", "-fast-isel", target.GlobalISel},
	}
}

func abilities(c target.Config) target.Abilities {
	a := target.Abilities{MaxBits: 128, MaxLanes: 16}
	a.Without(true, "bfloat")
	a.Avoiding(c.Release < 19, ir.Minimum, ir.Maximum, ir.ReduceFMinimum, ir.ReduceFMaximum)
	a.Avoiding(c.Release < 21, ir.Canonicalize)
	return a
}
