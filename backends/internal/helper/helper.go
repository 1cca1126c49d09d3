// Package helper is the run-time library of compiled code: the functions of
// libgcc, libatomic, libm and libc that a backend calls where the processor
// has no instruction. They run here, on the arithmetic of package num, so one
// copy serves every target and release.
//
// Only functions with an exact result are here. Where a standard leaves a
// choice, they take one that the IR's semantics allow in every release.
package helper

import (
	"strings"
	"sync"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir/num"
)

// Helper is one function.
type Helper struct {
	Signature machine.Signature
	Run       func(c *Call) num.Int
}

// Call is what a helper works on.
type Call struct {
	Args   []num.Int
	Memory *machine.Memory
	// Fault is set by a helper that is given a bad pointer, or divides by zero.
	Fault string
}

// Library is the helpers of one target, by name.
type Library map[string]Helper

// Shared returns a function that makes a library once, and lets each of the given ones add to it.
func Shared(pointerBits int, longDouble num.Float, additions ...func(Library)) func() Library {
	return sync.OnceValue(func() Library {
		l := NewLibrary(pointerBits, longDouble)
		for _, add := range additions {
			add(l)
		}
		return l
	})
}

// NewLibrary returns the helpers of a target on which pointers and C's long have this width.
// longDouble is the format of that type, or 0 if it is no wider than double.
func NewLibrary(pointerBits int, longDouble num.Float) Library {
	l := Library{}
	for mode, bits := range integerModes() {
		l.addIntegers(mode, bits, integer(pointerBits))
	}
	l.addSoftFloat()
	l.addMath(pointerBits, longDouble)
	l.addMemory(integer(pointerBits))
	l.addAtomics(integer(pointerBits))
	return l
}

func (l Library) add(name string, run func(*Call) num.Int, result machine.Param, params ...machine.Param) {
	// LLVM calls libatomic from the IR, before any instruction is selected, and so as it calls any C function.
	lowered := !strings.HasPrefix(name, "__atomic_")
	l[name] = Helper{Signature: machine.Signature{Params: params, Result: result, Helper: lowered}, Run: run}
}

// integerModes has GCC's names for the widths.
func integerModes() map[string]int { return map[string]int{"si": 32, "di": 64, "ti": 128} }

// integer is extended in the way that suits every ABI when it is a result.
func integer(bits int) machine.Param {
	if bits < 32 {
		return machine.Param{Bits: bits, Extend: machine.ZeroExtend}
	}
	return machine.Param{Bits: bits, Extend: machine.SignExtend}
}

func (l Library) addIntegers(mode string, bits int, pointer machine.Param) {
	t, amount := integer(bits), integer(32)
	for name, op := range map[string]func(x, y num.Int) num.Int{
		"div": num.Int.SDiv, "udiv": num.Int.UDiv, "mod": num.Int.SRem, "umod": num.Int.URem,
	} {
		l.add("__"+name+mode+"3", func(c *Call) num.Int {
			if c.Args[1].IsZero() {
				c.Fault = "division by zero"
				return c.Args[1]
			}
			return op(c.Args[0], c.Args[1])
		}, t, t, t)
	}
	l.add("__mul"+mode+"3", func(c *Call) num.Int { return c.Args[0].Mul(c.Args[1]) }, t, t, t)
	l.add("__mulo"+mode+"4", func(c *Call) num.Int {
		whole := c.Args[0].SExt(2 * bits).Mul(c.Args[1].SExt(2 * bits))
		c.store(2, num.FromBool(!whole.Trunc(bits).SExt(2*bits).Eq(whole)).ZExt(32))
		return whole.Trunc(bits)
	}, t, t, t, pointer)
	for name, op := range map[string]func(num.Int, int) num.Int{"ashl": num.Int.Shl, "lshr": num.Int.LShr, "ashr": num.Int.AShr} {
		l.add("__"+name+mode+"3", func(c *Call) num.Int { return op(c.Args[0], int(c.Args[1].Uint64())%bits) }, t, t, amount)
	}
}

// bytes returns the memory that argument i points to, or a harmless stand-in after setting c.Fault.
func (c *Call) bytes(i int, size uint64, write bool) []byte {
	b, ok := c.Memory.Bytes(c.Args[i].Uint64(), size, write)
	if !ok {
		c.Fault = "an invalid pointer or size"
		return make([]byte, min(size, 16))
	}
	return b
}

func (c *Call) load(i, bits int) num.Int {
	return machine.Decode(c.Memory.Order, c.bytes(i, uint64(bits/8), false))
}

func (c *Call) store(i int, v num.Int) {
	machine.Encode(c.Memory.Order, c.bytes(i, uint64(v.Width()/8), true), v)
}
