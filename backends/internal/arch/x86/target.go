// Package x86 describes x86-64 and i686. Code for x86-64 runs natively where the
// host can, and under QEMU otherwise; it is linked here.
//
// It shares nothing with the code generator, so that each is a check
// on the other's idea of the ABI.
package x86

import (
	"debug/elf"
	"errors"
	"fmt"

	"golang.org/x/arch/x86/x86asm"
	"golang.org/x/sys/cpu"

	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/backends/internal/unwind"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

const family = "x86-64"

// firstHalfInXMM is the first release that passes half as a float.
const firstHalfInXMM ir.Release = 15

var selectors = target.Mostly("", "", "", "", "", "-fast-isel", "-fast-isel", target.GlobalISel)

// Targets returns the descriptors.
func Targets() []*target.Descriptor {
	return []*target.Descriptor{{
		Name: "x86-64", Triple: "x86_64-linux-gnu", Family: family, Spellings: []string{"amd64"}, PointerBits: 64, Machine: elf.EM_X86_64,
		Variations: func(ir.Release) []target.Variation {
			return []target.Variation{processors(), target.Mostly("", "-relocation-model=pic", "-relocation-model=pic", "-code-model=large", "-frame-pointer=all"), selectors}
		},
		Abilities: abilities,
		ABI: func(c target.Config) target.ABI {
			convention := Convention{HalfInGPR: c.Release < firstHalfInXMM}
			return target.ABI{Convention: convention, Int128: true, Half: !convention.HalfInGPR, Vectors: true, X87: true, ReturnsStructure: true, ListBytes: 24, Unwinding: unwinding64()}
		},
		Helpers:    helper.Shared(64, num.Extended),
		Screen:     screen,
		Intrinsics: target.Intrinsics{Prefix: "llvm.x86.", Arguments: intrinsicArguments(), Samples: samples, Modelled: true},
		Runner:     runner{},
		Opcode:     opcode(64),
	}, describe32()}
}

func hasAVX512() bool { return cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ }

// intrinsicArguments leaves out AVX-512 unless the host has it, since QEMU does not, and llc would use it for any vector.
func intrinsicArguments() target.Arguments {
	if hasAVX512() {
		return target.Words("-mcpu=skylake-avx512 -mattr=+sse4a,+sha")
	}
	return target.Words("-mcpu=haswell -mattr=+sse4a,+aes,+sha")
}

// processors keeps to those whose code the host runs, which is faster and
// more faithful than QEMU.
func processors() target.Variation {
	all := []string{"", "", "-mcpu=core2", "-mcpu=atom"}
	if cpu.X86.HasSSE42 {
		all = append(all, "-mcpu=x86-64-v2", "-mattr=+sse4.1")
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasFMA {
		all = append(all, "-mcpu=slm", "-mcpu=sandybridge", "-mcpu=haswell", "-mcpu=skylake", "-mcpu=x86-64-v3",
			"-mcpu=znver2 -mattr=-sse4a", "-mattr=+avx2", "-mattr=+bmi,+bmi2,+lzcnt,+popcnt,+cx16")
	}
	if hasAVX512() {
		all = append(all, "-mcpu=x86-64-v4", "-mcpu=skylake-avx512", "-mattr=+avx512f")
	}
	if cpu.X86.HasAVX512VBMI2 && cpu.X86.HasAVX512GFNI && cpu.X86.HasAVX512BITALG {
		all = append(all, "-mcpu=icelake-server")
	}
	return all
}

func abilities(c target.Config) (a target.Abilities) {
	a.Without(c.Release < 19, "bfloat")
	a.Avoiding(c.Release < 19, ir.Minimum, ir.Maximum, ir.ReduceFMinimum, ir.ReduceFMaximum)
	a.Avoiding(c.Release < 21, ir.Canonicalize)
	return a
}

func screen(c target.Config, t *ir.Type) error {
	const firstSegment = 256
	switch {
	case t.IsPointer() && t.AddrSpace >= firstSegment:
		return fmt.Errorf("address space %d", t.AddrSpace)
	case t == ir.X86FP80 && c.Drops("x87"):
		return errors.New("x86_fp80 without the x87")
	case (t.IsFloat() || t.IsVector()) && (c.Drops("sse", "sse2") || c.Has("soft-float")):
		return errors.New("floats or vectors without SSE2")
	}
	return nil
}

func opcode(mode int) func([]byte) (uint64, int) {
	return func(code []byte) (uint64, int) {
		in, _ := x86asm.Decode(code, mode)
		return uint64(in.Op), max(in.Len, 1)
	}
}

func unwinding64() *unwind.Registers {
	return &unwind.Registers{Exception: rax, Selector: rdx, Column: func(n int) (unwind.Column, bool) {
		const firstVector = 17
		if general := []int{rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8, r9, r10, r11, r12, r13, r14, r15}; n < len(general) {
			return unwind.Plain(machine.GPR, general[n], 8)
		} else if n < firstVector || n >= firstVector+16 {
			return unwind.Column{}, false
		}
		return unwind.Column{Locs: xmm(n-firstVector, 2)}, true
	}}
}
