// Package bpf describes BPF in both byte orders. It links objects itself, and executes them on our virtual machine.
package bpf

import (
	"debug/elf"

	"github.com/irrefute/irrefute/backends/internal/arch/bpf/vm"
	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

// firstV4 is the first release that has signed division, and firstPair the first that returns a value in two registers.
const firstV4, firstPair ir.Release = 18, 23

// Targets returns the descriptors.
func Targets() []*target.Descriptor {
	return []*target.Descriptor{describe("bpf", "bpfel", "bpf_le", false), describe("bpfeb", "bpfeb", "bpf_be", true)}
}

func describe(name, triple, spelling string, bigEndian bool) *target.Descriptor {
	return &target.Descriptor{
		Name: name, Triple: triple, Family: "bpf", Spellings: []string{spelling}, BigEndian: bigEndian, PointerBits: 64, Machine: elf.EM_BPF,
		// The model is Clang's: no loader knows the jump tables of llc's default.
		Defaults: func(user target.Config) target.Arguments {
			if user.Release < firstV4 {
				return target.Words("-mcpu=v3 -relocation-model=static")
			}
			return target.Words("-mcpu=v4 -relocation-model=static")
		},
		Variations: func(r ir.Release) []target.Variation {
			return []target.Variation{target.Mostly(append([]string{"", "-mcpu=v1", "-mcpu=v2", "-mcpu=v3", "-mcpu=v2 -mattr=+alu32"}, target.Since(r, firstV4, "-mcpu=v4")...)...)}
		},
		Abilities: abilities,
		ABI:       func(target.Config) target.ABI { return target.ABI{Convention: Convention{}} },
		Helpers:   helper.Shared(64, 0),
		Runner:    target.Builtin{Link: linkObject, Convention: Convention{}, Start: start},
		Opcode:    func(code []byte) (uint64, int) { return uint64(code[0]), vm.InstructionSize },
	}
}

func abilities(c target.Config) target.Abilities {
	a := target.Abilities{MaxBits: 64, MaxLanes: 4, MaxParams: 5, MaxStack: 128}
	a.Without(true, "floats", "wide-integers", "signed-division", "long-products", "rich-signatures", "indirect-calls", "struct-passing", "varargs",
		"dynamic-allocas", "computed-lengths", "subword-atomics", "atomic-moves", "atomic-compares", "atomic-wraps")
	a.Without(c.CPU == "v1" || c.CPU == "v2", "atomics", "wide-atomics")
	a.Avoiding(c.Release < 19, ir.Ctlz, ir.Cttz)
	if c.CPU == "v4" {
		a.Has = append(a.Has, "signed-division")
	}
	return a
}
