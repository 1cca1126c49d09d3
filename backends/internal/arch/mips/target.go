// Package mips describes MIPS, with microMIPS and Mips16. The linker, the library
// and QEMU's processor follow from what an object says of itself.
//
// It shares nothing with the code generator, so that each is a check
// on the other's idea of the ABI.
package mips

import (
	"context"
	"debug/elf"
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/backends/internal/unwind"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Targets returns the descriptors.
func Targets() []*target.Descriptor {
	revision2 := target.Mostly("", "-mcpu=mips32", "-mcpu=mips2", "-mattr=+fp64", "-mattr=+dspr2", "-mcpu=mips32r5 -mattr=+msa,+fp64")
	// GlobalISel often loops here, and each such batch costs as much as hundreds of others.
	selectors := target.Mostly(append(slices.Repeat([]string{"", "", "", "-fast-isel"}, 16), target.GlobalISel)...)
	return []*target.Descriptor{
		describe(target.Descriptor{Name: "mips", Triple: "mips-linux-gnu", Spellings: []string{"mipseb"}, BigEndian: true, PointerBits: 32}, "-mcpu=mips32r2", revision2, selectors),
		describe(target.Descriptor{Name: "mipsel", Triple: "mipsel-linux-gnu", PointerBits: 32}, "-mcpu=mips32r2", revision2, selectors),
		describe(target.Descriptor{Name: "mips32r6", Triple: "mipsisa32r6el-linux-gnu", Spellings: []string{"mipsr6el"}, PointerBits: 32}, "-mcpu=mips32r6",
			target.Mostly("", "-mips-compact-branches=always", "-mips-compact-branches=never")),
		// The only microMIPS processors that QEMU has lack an FPU.
		describe(target.Descriptor{Name: "micromips", Triple: "mipsel-linux-gnu", PointerBits: 32}, "-mcpu=mips32r2 -mattr=+micromips,+soft-float"),
		describe(target.Descriptor{Name: "mips64el", Triple: "mips64el-linux-gnuabi64", Environments: []string{"gnu", "gnuabi64", "musl", "muslabi64"}, PointerBits: 64}, "-mcpu=mips64r2",
			target.Mostly("", "-mcpu=mips64", "-mcpu=mips3", "-mcpu=mips4", "-mcpu=mips64r6", "-mcpu=mips64r6 -mattr=+msa")),
	}
}

func describe(d target.Descriptor, defaults string, variations ...target.Variation) *target.Descriptor {
	word, base := d.PointerBits/8, target.NewConfig(ir.Latest, target.Words(defaults))
	d.Family, d.Machine, d.Runner = "mips", elf.EM_MIPS, runner{base}
	d.Defaults = func(user target.Config) target.Arguments {
		if user.Has("mips16") {
			return target.Words(defaults + " -mattr=+soft-float")
		}
		return target.Words(defaults)
	}
	variations = append(variations, target.Mostly("", "-relocation-model=pic", "-relocation-model=pic", "-relocation-model=static -mattr=+noabicalls", "-frame-pointer=all"))
	d.Variations = func(ir.Release) []target.Variation { return variations }
	d.Abilities = func(c target.Config) target.Abilities { return abilities(c, word) }
	d.Assemble = func(c target.Config) func(context.Context, []byte) ([]byte, error) {
		if !c.Has("mips16") {
			return nil
		}
		return func(ctx context.Context, text []byte) ([]byte, error) { return assemble(ctx, text, d.BigEndian) }
	}
	d.ABI = func(c target.Config) target.ABI {
		return target.ABI{Convention: Convention{Word: word, BigEndian: d.BigEndian, SoftFloat: c.Has("soft-float")}, ReturnsStructure: true, Unwinding: unwinding(word)}
	}
	if d.Helpers = helper.Shared(32, 0); word == 8 {
		d.Helpers = helper.Shared(64, num.Quad)
	}
	d.Screen = screen
	if !base.Has("soft-float") && base.CPU != "mips32r6" {
		d.Intrinsics = target.Intrinsics{Prefix: "llvm.mips.", Arguments: target.Words(fmt.Sprintf("-mcpu=mips%dr5 -mattr=+msa,+fp64", d.PointerBits))}
	}
	d.Opcode = func(code []byte) (uint64, int) { return opcode(code, &d, base.Has("micromips")) }
	return &d
}

// screen refuses a function with an instruction set or a float ABI of its own. We read those from the object's header.
func screen(c target.Config, _ *ir.Type) error {
	whole := target.NewConfig(c.Release, c.Args)
	for _, feature := range []string{"mips16", "micromips", "single-float", "soft-float"} {
		if c.Has(feature) && !whole.Has(feature) {
			return fmt.Errorf("the feature +%s on a single function", feature)
		}
	}
	return nil
}

func abilities(c target.Config, word int) target.Abilities {
	a := target.Abilities{MaxBits: 128, MaxLanes: 8}
	a.Without(true, "bfloat", "atomic-wraps")
	a.Without(word == 4, "wide-atomics")
	a.Without(c.Release < 19, "rich-signatures") // It crashes on vectors of odd integers.
	a.Without(c.Has("micromips"), "atomic-moves")
	a.Without(c.Has("msa"), "half") // It cannot select most operations on it.
	a.Avoiding(c.Release < 19 || word == 4, ir.Minimum, ir.Maximum, ir.ReduceFMinimum, ir.ReduceFMaximum)
	a.Avoiding(c.Release < 21, ir.Canonicalize)
	return a
}

func opcode(code []byte, d *target.Descriptor, micro bool) (op uint64, size int) {
	if micro {
		major := uint64(d.Order().Uint16(code) >> 10)
		if low := major & 7; low >= 1 && low <= 3 {
			return major, 2
		}
		return major, 4
	}
	word := uint64(d.Order().Uint32(code))
	switch major := word >> 26; major {
	case 0x00, 0x11, 0x1c, 0x1f: // The function field says which.
		return major<<6 | word&63, 4
	default:
		return major << 6, 4
	}
}

func unwinding(word int) *unwind.Registers {
	const firstFloat = 32
	return &unwind.Registers{Exception: a0, Selector: a1, ModeBit: 1, Column: func(n int) (unwind.Column, bool) {
		switch f := n - firstFloat; {
		case f < 0:
			return unwind.Plain(machine.GPR, n, word)
		case f >= floats:
			return unwind.Column{}, false
		case word == 8:
			return unwind.Plain(machine.FPR, f, 8)
		default:
			// The tables of o32 describe a double as two registers of one word each.
			return unwind.Column{Locs: machine.Locs(machine.FPR, 4, f&^1, f&^1), Shift: 32 * (f & 1)}, true
		}
	}}
}
