// Package riscv describes RISC-V, with words of 64 and of 32 bits.
package riscv

import (
	"debug/elf"
	_ "embed" // for the drivers
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/qemu"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

//go:embed driver64.hex
var driver64 string

//go:embed driver32.hex
var driver32 string

// Targets returns the descriptors.
func Targets() []*target.Descriptor {
	return []*target.Descriptor{describe(64, "lp64", driver64), describe(32, "ilp32", driver32)}
}

func describe(bits int, abi, driver string) *target.Descriptor {
	name := "riscv" + strconv.Itoa(bits)
	return &target.Descriptor{
		Name: name, Triple: name + "-linux-gnu", Family: "riscv", Spellings: []string{name + "gc"}, PointerBits: bits, Machine: elf.EM_RISCV,
		Defaults: func(user target.Config) target.Arguments {
			floats := "d"
			if user.Drops("f") {
				floats = ""
			} else if user.Drops("d") {
				floats = "f"
			}
			return target.Arguments{"-mattr=+m,+a,+f,+d,+c", "-target-abi=" + abi + floats}
		},
		Variations: func(r ir.Release) []target.Variation { return variations(r, bits) },
		Abilities:  func(c target.Config) target.Abilities { return abilities(c, bits) },
		ABI: func(c target.Config) target.ABI {
			floatBits, known := map[string]int{abi: 0, abi + "f": 32, abi + "d": 64}[c.Args.Value("target-abi")]
			if !known {
				return target.ABI{Refusal: "the ABI " + c.Args.Value("target-abi")}
			}
			convention := newConvention(bits/8, floatBits, c.Release >= firstHalfInFloats)
			return target.ABI{Convention: convention, Int128: bits == 64, Half: convention.halfInFloats, Unwinding: unwinding(bits/8, floatBits)}
		},
		Helpers: helper.Shared(bits, num.Quad),
		Screen:  screen, Scales: scales,
		Intrinsics: target.Intrinsics{
			Prefix: "llvm.riscv.", Contrary: true, Arguments: target.Words("-mattr=+v,+zfh,+zba,+zbb,+zbc,+zbs,+zbkb,+zbkc,+zbkx,+zknd,+zkne,+zknh,+zksed,+zksh"),
			Samples: func(r ir.Release) []target.Sample { return samples(r, bits) }, Open: isAgnostic,
		},
		Runner: &qemu.Runner{
			Emulator: "qemu-" + name, CPU: processor(bits), Flags: flagCompressed | flagDoubleABI, Floats: 32,
			Driver: qemu.Driver{
				Source: "riscv/driver.asm", Assembler: fmt.Sprintf("-triple=%s -mattr=+d,+v --defsym=WORD=%d", name, bits/8),
				File: fmt.Sprintf("riscv/driver%d.hex", bits), Code: driver,
			},
			Syscalls: guest.GenericSyscalls(bits), Scanner: qemu.Anywhere(scan), Traps: []string{"\x00\x00", "\x73\x10\x00\xc0"},
			Errata: errata[bits],
			Entry:  []string{"call driver", "li a7, 93", "ecall"},
		},
		Opcode: opcode,
	}
}

// firstVectors is the oldest release whose vector extension is tested.
const firstVectors = 16

// Bits of an ELF header's flags.
const flagCompressed, flagDoubleABI = 0x1, 0x4

// firstHalfInFloats is the first release that passes half in a float register where the processor lacks Zfh.
const firstHalfInFloats ir.Release = 17

func scan(_ uint64, code []byte) (bool, int) {
	return strings.HasPrefix(string(code[:min(len(code), 4)]), "\x73\x00\x00\x00"), 2
}

func opcode(code []byte) (uint64, int) {
	word := uint64(binary.LittleEndian.Uint32(code))
	switch major := word & 0x7f; {
	case word&3 != 3:
		return word & 0xe003, 2
	case major == 0x33 || major == 0x3b || major == 0x53 || major == 0x57: // The top bits say which operation.
		return word & 0xfc00_707f, 4
	}
	return word & 0x707f, 4
}

// block is the bits of a vector register at a vscale of 1.
const block = 64

var (
	vectorFeature = regexp.MustCompile(`^\+(v|zve.*|zv[bfk].*|rva23.*)$`)
	lengthFeature = regexp.MustCompile(`^\+zvl(\d+)b$`)
	// vectorProcessors has the least length of each one's registers.
	vectorProcessors = map[string]int{
		"sifive-x280": 512, "sifive-x390": 1024, "sifive-p470": 128, "sifive-p670": 128, "sifive-p870": 128,
		"spacemit-x60": 256, "tt-ascalon-d8": 256, "xiangshan-kunminghu": 128, "andes-ax45mpv": 128,
	}
)

// scales keeps to the lengths that QEMU has, from 128 to 1,024 bits.
func scales(c target.Config) (least, greatest int) {
	length, has := vectorProcessors[c.CPU]
	for _, f := range c.Features {
		has = has || vectorFeature.MatchString(f)
		if match := lengthFeature.FindStringSubmatch(f); match != nil {
			bits, _ := strconv.Atoi(match[1])
			length = max(length, bits)
		}
	}
	if !has || c.Drops("v") {
		return 0, 0
	}
	least, greatest = max(length, c.Number("riscv-v-vector-bits-min"), 128)/block, 1024/block
	if most := c.Number("riscv-v-vector-bits-max"); most > 0 {
		greatest = min(greatest, most/block)
	}
	return least, greatest
}

func screen(c target.Config, t *ir.Type) error {
	if t.IsFloat() && c.Has("zfinx", "zdinx", "zhinx", "zhinxmin") {
		return errors.New("floats in the general registers")
	}
	return nil
}

// variations keeps to the extensions that QEMU 7.2 has.
func variations(r ir.Release, bits int) []target.Variation {
	processors := slices.Concat(
		[]string{"", "", "-mattr=-c", "-mattr=-m", "-mattr=-f,-d", "-mattr=-d", map[int]string{32: "-mcpu=sifive-e76", 64: "-mcpu=sifive-u74"}[bits]},
		target.Since(r, 15, "-mattr=+zba,+zbb,+zbs", "-mattr=+zba,+zbb,+zbc,+zbs,+zbkb,+zfh", "-mattr=+zbb", "-mattr=+zbkb,+zfhmin"),
		target.Since(r, firstVectors, "-mattr=+v", "-mattr=+v", "-mattr=+v,+zba,+zbb,+zbs", "-mattr=+v,+zvl256b", "-mattr=+v,+zvl512b -riscv-v-vector-bits-max=512"))
	if bits == 64 {
		processors = append(processors, target.Since(r, 18, "-mcpu=sifive-x280")...)
	}
	return []target.Variation{
		processors,
		target.Mostly("", "-relocation-model=pic", "-relocation-model=pic", "-code-model=medium", "-frame-pointer=all", "-mattr=+relax"),
		slices.Concat([]string{"", "", "", "", "", ""}, target.Since(r, 19, target.GlobalISel)),
	}
}

func abilities(c target.Config, bits int) (a target.Abilities) {
	a.LibraryConversions = true
	a.Without(c.Release < 19, "bfloat")
	a.Avoiding(c.Release < 19, ir.Minimum, ir.Maximum, ir.ReduceFMinimum, ir.ReduceFMaximum)
	a.Avoiding(c.Release < 21, ir.Canonicalize)
	if least, _ := scales(c); least > 0 {
		a.Has = append(a.Has, "scalable-vectors")
		a.Without(!c.Has("zvfh") && c.CPU != "sifive-x280", "half")
	}
	if bits == 32 {
		a.MaxBits, a.MaxLanes = 128, 16
	}
	return a
}
