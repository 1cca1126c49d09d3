package riscv

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

// Bits of an intrinsic's policy.
const tailAgnostic, maskAgnostic = 1, 2

// isAgnostic reports whether a vector intrinsic leaves a lane open: in the tail of a mask, or as its policy says.
// Execution does not always show that, since nothing is written at a length of zero, and a lane may hold ones already.
func isAgnostic(c target.Call, lane int) bool {
	operands, policy := c.Operands, uint64(0)
	isWord := func(fromEnd int) bool {
		return len(operands) >= fromEnd && operands[len(operands)-fromEnd].Type.IsInt()
	}
	if !c.Result.Scalable || !strings.HasPrefix(c.Name, "llvm.riscv.v") || strings.HasPrefix(c.Name, "llvm.riscv.vector.") || !isWord(1) {
		return false
	}
	if last := operands[len(operands)-1]; last.Immediate && isWord(2) {
		operands, policy = operands[:len(operands)-1], last.Lanes[0]
	}
	if length := operands[len(operands)-1].Lanes[0]; uint64(lane) >= length {
		return policy&tailAgnostic != 0 || c.Result.Elem == ir.I1
	}
	if policy&maskAgnostic == 0 || !strings.Contains(c.Name, ".mask.") {
		return false
	}
	for _, o := range slices.Backward(operands) {
		if o.Type == c.Result.WithScalar(ir.I1) {
			return o.Lanes[lane] == 0
		}
	}
	return false
}
