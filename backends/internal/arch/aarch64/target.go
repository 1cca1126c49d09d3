// Package aarch64 describes AArch64, in both byte orders.
package aarch64

import (
	"debug/elf"
	_ "embed" // for the driver
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/qemu"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Instructions are little-endian in both byte orders, so one driver serves.
//
//go:embed driver.hex
var driver string

// Targets returns the descriptors.
func Targets() []*target.Descriptor {
	little, big := describe("aarch64", false), describe("aarch64_be", true)
	little.Spellings = []string{"arm64"}
	return []*target.Descriptor{little, big}
}

func describe(name string, bigEndian bool) *target.Descriptor {
	abi := target.ABI{Convention: newConvention(bigEndian), Int128: true, Half: true, Vectors: !bigEndian, ListBytes: 32, LeavesVAArg: true, Unwinding: unwinding()}
	return &target.Descriptor{
		Name: name, Triple: name + "-linux-gnu", Family: "aarch64", BigEndian: bigEndian, PointerBits: 64, Machine: elf.EM_AARCH64,
		Variations: func(r ir.Release) []target.Variation { return variations(r, bigEndian) },
		Abilities:  abilities,
		ABI:        func(target.Config) target.ABI { return abi },
		Helpers:    helper.Shared(64, num.Quad),
		Screen:     screen, Scales: scales,
		Intrinsics: target.Intrinsics{
			Prefix:    "llvm.aarch64.",
			Arguments: target.Words("-mattr=+v8.6a,+sve2,+sve2-aes,+sve2-sha3,+sve2-sm4,+sve2-bitperm,+aes,+sha3,+sm4,+fp16fml,+f32mm,+f64mm"),
			Samples:   func(r ir.Release) []target.Sample { return samples(r, bigEndian) },
			// The forms of SVE's whose names end in .u say nothing of the lanes that the predicate leaves out.
			Open: func(c target.Call, lane int) bool {
				return strings.Contains(c.Name, ".u.") && c.Operands[0].Type == c.Result.WithScalar(ir.I1) && c.Operands[0].Lanes[lane] == 0
			},
		},
		Runner: &qemu.Runner{
			Emulator: "qemu-" + name, CPU: cpu, Floats: 64,
			Driver:   qemu.Driver{Source: "aarch64/driver.asm", Assembler: "-triple=aarch64 -mattr=+sve", File: "aarch64/driver.hex", Code: driver},
			Syscalls: guest.GenericSyscalls(64), Scanner: qemu.Anywhere(scan), Traps: []string{"\x00\x00\x00\x00"},
			Entry: []string{"bl driver", "mov x8, #93", "svc #0"},
		},
		Opcode: func(code []byte) (uint64, int) { return uint64(binary.LittleEndian.Uint32(code) >> 21), 4 },
	}
}

// firstSVE is the oldest release whose SVE is tested.
const firstSVE = 16

// granule is the bits of an SVE vector at a vscale of 1.
const granule = 128

func cpu(_ qemu.Version, s machine.Setting) string {
	return fmt.Sprintf("max,pauth-impdef=on,sve-default-vector-length=%d", max(s.VScale, 1)*granule/8)
}

// scan finds svc, and the hlt by which QEMU offers semihosting.
func scan(_ uint64, code []byte) (bool, int) {
	if len(code) < 4 {
		return false, 4
	}
	word := binary.LittleEndian.Uint32(code)
	return word&0xffe0_001f == 0xd400_0001 || word == 0xd45e_0000, 4
}

var processorsWithSVE = regexp.MustCompile(`^(a64fx|grace|gb10|olympus|cobalt-100|fujitsu-monaka|c1-.*|neoverse-(v|512|n[2-9]).*|cortex-(a[357][12]\d|x[2-9]).*)$`)

func hasSVE(c target.Config) bool {
	named := slices.ContainsFunc(c.Features, func(f string) bool { return strings.HasPrefix(f, "+sve") || strings.HasPrefix(f, "+v9") })
	return (named || processorsWithSVE.MatchString(c.CPU)) && !c.Drops("sve")
}

func scales(c target.Config) (least, greatest int) {
	if !hasSVE(c) {
		return 0, 0
	}
	least, greatest = max(c.Number("aarch64-sve-vector-bits-min")/granule, 1), c.Number("aarch64-sve-vector-bits-max")/granule
	if greatest == 0 {
		greatest = 16
	}
	return least, greatest
}

func screen(c target.Config, t *ir.Type) error {
	if (t.IsFloat() || t.IsVector()) && c.Drops("fp-armv8", "neon") {
		return errors.New("floats or vectors without their registers")
	}
	return nil
}

func variations(r ir.Release, bigEndian bool) []target.Variation {
	processors := slices.Concat(
		[]string{"", "", "-mcpu=cortex-a53", "-mcpu=cortex-a57", "-mcpu=cortex-a76", "-mcpu=neoverse-n1", "-mcpu=apple-m1", "-mcpu=exynos-m5", "-mattr=+v8.6a,+fullfp16", "-mattr=+strict-align"},
		target.Since(r, 16, "-mcpu=ampere1"))
	// LLVM's support for SVE is for little-endian machines.
	if !bigEndian && r >= firstSVE {
		processors = append(processors, "-mattr=+sve", "-mattr=+sve2", "-mcpu=neoverse-v1", "-mcpu=neoverse-v2", "-mcpu=a64fx",
			"-mattr=+sve -aarch64-sve-vector-bits-min=256", "-mattr=+sve2 -aarch64-sve-vector-bits-min=512 -aarch64-sve-vector-bits-max=512")
	}
	selectors := target.Variation{"", "", "", "", "", "-fast-isel"}
	if !bigEndian { // GlobalISel does not claim the other order, and runs out of memory on it.
		selectors = append(selectors, target.GlobalISel, target.GlobalISel)
	}
	return []target.Variation{
		processors,
		target.Mostly("", "-relocation-model=pic", "-relocation-model=pic", "-code-model=large", "-frame-pointer=all"),
		selectors,
	}
}

func abilities(c target.Config) (a target.Abilities) {
	a.LibraryConversions = true
	a.Without(c.Release < 19, "bfloat")
	a.Avoiding(c.Release < 20, ir.Canonicalize)
	a.Avoiding(true, ir.VAStart)
	if hasSVE(c) {
		a.Has = append(a.Has, "scalable-vectors")
	}
	return a
}
