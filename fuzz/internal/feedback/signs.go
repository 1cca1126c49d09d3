// Package feedback learns, from what an uninstrumented compiler writes, which
// programs made it do something new, and keeps the smallest of those.
package feedback

import (
	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/ir"
)

// A Sign is the hash of something that a compiler was seen to do.
type Sign uint64

func (s Sign) then(x uint64) Sign {
	h := (uint64(s) ^ x) * 0x9e3779b97f4a7c15
	return Sign(h ^ h>>29)
}

// maxRewritten is the most instructions in a function whose change still tells
// of one rewrite, and not of a chance combination of several.
const maxRewritten = 12

// Rewrite returns the kind of change between two functions: which operations
// went and which came, whatever their types, constants and number. There is
// none if the function is large, or the same operations remain.
func Rewrite(before, after *ir.Function) []Sign {
	if before.Size() > maxRewritten {
		return nil
	}
	balance := map[Sign]int{}
	for in := range before.Instrs() {
		balance[operation(in)]--
	}
	for in := range after.Instrs() {
		balance[operation(in)]++
	}
	var sum Sign // A sum does not depend on the order.
	for op, n := range balance {
		if n != 0 {
			sum += op.then(uint64(min(max(n, -1), 1)))
		}
	}
	if sum == 0 {
		return nil
	}
	return []Sign{sum}
}

func operation(in *ir.Instr) Sign {
	s := Sign(1).then(uint64(in.Op)).then(uint64(in.Intrinsic()))
	if in.Op == ir.ICmp && in.Pred > ir.NE {
		return s.then(1)
	}
	return s
}

// Code returns, by function, the pairs of machine instructions that follow one
// another in an ELF object, without their operands. It is empty if the object
// cannot be read, which is for others to report.
func Code(object []byte, target backends.Target) map[string][]Sign {
	signs := map[string][]Sign{}
	for name, code := range backends.FunctionCode(object) {
		for previous := uint64(0); len(code) > 0; {
			op, size := target.Opcode(code)
			signs[name] = append(signs[name], Sign(1).then(previous).then(op))
			previous, code = op, code[min(size, len(code)):]
		}
	}
	return signs
}
