// Package lanai describes Lanai. It links objects itself, and executes them on our virtual machine.
//
// The stubs of imports hold no code. The machine stops wherever control leaves
// the object's own code, and this package decides what that address means.
package lanai

import (
	"debug/elf"
	"encoding/binary"

	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

// Targets returns the descriptors.
func Targets() []*target.Descriptor {
	return []*target.Descriptor{{
		Name: "lanai", Triple: "lanai", Family: "lanai", BigEndian: true, PointerBits: 32, Machine: elf.EM_LANAI,
		Variations: func(ir.Release) []target.Variation {
			return []target.Variation{target.Mostly("", "-lanai-nop-delay-filler", "-disable-lanai-mem-alu-combiner", "-lanai-constant-mul-threshold=40", "-disable-peephole")}
		},
		Abilities: abilities,
		ABI:       func(target.Config) target.ABI { return target.ABI{Convention: Convention{}} },
		Helpers:   helper.Shared(32, 0),
		Runner:    target.Builtin{Link: linkObject, Convention: Convention{}, Start: func(i *machine.Image, _ target.Config) machine.Processor { return start(i) }},
		Opcode:    func(code []byte) (uint64, int) { return uint64(binary.BigEndian.Uint32(code) & 0xf003_0000), 4 },
	}}
}

func abilities(c target.Config) target.Abilities {
	// Larger frames, and vectors that need the stack realigned, meet the same few bugs again and again.
	a := target.Abilities{MaxBits: 128, MaxLanes: 4, MaxStack: 256}
	a.Without(true, "bfloat", "atomic-moves")
	a.Without(c.Release < 14, "rich-signatures")
	a.Avoiding(c.Release < 19, ir.Minimum, ir.Maximum, ir.ReduceFMinimum, ir.ReduceFMaximum)
	a.Avoiding(c.Release < 21, ir.Canonicalize)
	return a
}
