// Package ppc describes 64-bit little-endian PowerPC.
package ppc

import (
	"debug/elf"
	_ "embed" // for the driver
	"encoding/binary"
	"errors"
	"maps"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/qemu"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

//go:embed driver.hex
var driver string

// Targets returns the descriptors.
func Targets() []*target.Descriptor {
	const secondABI = 2
	abi := target.ABI{Convention: newConvention(), Unwinding: unwinding()}
	return []*target.Descriptor{{
		Name: "ppc64le", Triple: "powerpc64le-linux-gnu", Family: "ppc", PointerBits: 64, Machine: elf.EM_PPC64,
		Variations: variations, Abilities: abilities,
		ABI:        func(target.Config) target.ABI { return abi },
		Helpers:    helper.Shared(64, 0, renameQuad),
		Screen:     screen,
		Intrinsics: target.Intrinsics{Prefix: "llvm.ppc.", Arguments: target.Words("-mcpu=pwr10")},
		Runner: &qemu.Runner{
			Emulator: "qemu-ppc64le", CPU: qemu.Always("power10"), Flags: secondABI, Floats: 96,
			Driver:   qemu.Driver{Source: "ppc/driver.asm", Assembler: "-triple=powerpc64le -mcpu=pwr8", File: "ppc/driver.hex", Code: driver},
			Syscalls: guest.Syscalls{Read: 3, Write: 4, Mmap: 90, Setitimer: 104, Sigaction: 173, Sigaltstack: 185, Exit: 234},
			Scanner:  qemu.Anywhere(func(_ uint64, code []byte) (bool, int) { return len(code) >= 4 && code[3]>>2 == systemCall, 4 }),
			Reserved: []string{".TOC."}, Errata: errata,
			Entry: []string{"lis 12, driver@h", "ori 12, 12, driver@l", "mtctr 12", "stdu 1, -64(1)", "bctrl", "li 0, 1", "sc"},
		},
		Opcode: opcode,
	}}
}

var errata = []qemu.Erratum{
	// A NaN in one lane spoils the others.
	{Name: "a conversion of a vector to integers", Right: 1000, Matches: qemu.Encoded(0xfc00_03bc, 0xf000_0320, 0xf000_0220)},
	// They round twice, by way of a double.
	{Name: "xscvsxdsp or xscvuxdsp", Matches: qemu.Encoded(0xfc00_07fc, 0xf000_04e0, 0xf000_04a0)},
	// Its reservation never holds, so a loop around it does not end.
	{Name: "lqarx", Right: 801, Matches: qemu.Encoded(0xfc00_07fe, 0x7c00_0228)},
	// It takes a subnormal float to be of every class.
	{Name: "xststdcsp", Matches: qemu.Encoded(0xfc00_07fc, 0xf000_04a8)},
}

// systemCall is the major opcode of sc and scv.
const systemCall = 17

func opcode(code []byte) (uint64, int) {
	word := uint64(binary.LittleEndian.Uint32(code))
	if major := word >> 26; major == 4 || major == 19 || major == 31 || major >= 59 && major != 62 {
		return word & 0xfc00_07fe, 4 // An extended opcode says which.
	}
	return word >> 26, 4
}

// renameQuad gives the helpers of fp128 their names here. GCC's usual ones are those of ppc_fp128.
func renameQuad(l helper.Library) {
	for name, h := range maps.Clone(l) {
		if strings.HasPrefix(name, "__") && strings.Contains(name, "tf") {
			delete(l, name)
			at := strings.LastIndex(name, "tf")
			l[name[:at]+"kf"+name[at+2:]] = h
		}
	}
}

func screen(c target.Config, t *ir.Type) error {
	if t.IsFloat() && c.Drops("hard-float") || t.Scalar() == ir.FP128 && c.Drops("vsx", "altivec") {
		return errors.New("floats without their registers")
	}
	return nil
}

func variations(ir.Release) []target.Variation {
	return []target.Variation{
		{"", "-mcpu=pwr8", "-mcpu=pwr9", "-mcpu=pwr9", "-mcpu=pwr10", "-mcpu=pwr10", "-mattr=-crbits"},
		target.Mostly("", "-relocation-model=pic", "-relocation-model=pic", "-code-model=large", "-frame-pointer=all"),
		target.Mostly("", "", "", "-fast-isel"),
	}
}

func abilities(c target.Config) (a target.Abilities) {
	a.LibraryConversions = true
	a.Without(true, "bfloat")
	a.Avoiding(c.Release < 19, ir.Minimum, ir.Maximum, ir.ReduceFMinimum, ir.ReduceFMaximum)
	a.Avoiding(c.Release < 21, ir.Canonicalize)
	return a
}
