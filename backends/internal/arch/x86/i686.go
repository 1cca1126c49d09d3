package x86

import (
	"debug/elf"
	_ "embed" // for the driver
	"encoding/binary"
	"errors"
	"regexp"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/qemu"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/backends/internal/unwind"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

//go:embed driver32.hex
var driver32 string

func describe32() *target.Descriptor {
	return &target.Descriptor{
		Name: "i686", Triple: "i686-linux-gnu", Family: family, Spellings: []string{"i386", "i486", "i586"}, PointerBits: 32, Machine: elf.EM_386,
		Defaults: func(target.Config) target.Arguments { return target.Words("-mcpu=pentium4") },
		Variations: func(ir.Release) []target.Variation {
			return []target.Variation{
				{"", "", "-mcpu=core2", "-mcpu=atom", "-mcpu=nehalem", "-mcpu=slm", "-mcpu=sandybridge", "-mcpu=haswell", "-mattr=+bmi,+bmi2,+lzcnt,+popcnt", "-mcpu=i686"},
				target.Mostly("", "-relocation-model=pic", "-relocation-model=pic", "-frame-pointer=all"),
				selectors,
			}
		},
		Abilities: func(c target.Config) target.Abilities {
			a := abilities(c)
			a.MaxBits = 128
			a.Without(!hasSSE2(c), "floats", "vectors")
			a.Without(c.Args.Values("global-isel") != nil, "floats") // It crashes on most of those that the x87 touches.
			return a
		},
		ABI: func(c target.Config) target.ABI {
			return target.ABI{Convention: cdecl{halfInGPR: c.Release < firstHalfInXMM}, X87: true, ReturnsStructure: true, QuietsResults: true, Unwinding: unwinding32()}
		},
		Helpers: helper.Shared(32, num.Extended),
		Screen: func(c target.Config, t *ir.Type) error {
			if t.IsFloat() && !hasSSE2(c) {
				return errors.New("floats without SSE2, where LLVM knowingly rounds them otherwise")
			}
			return screen(c, t)
		},
		Runner: &qemu.Runner{
			Emulator: "qemu-i386", CPU: qemu.Always("max"), Floats: 16,
			Driver:   qemu.Driver{Source: "x86/driver32.asm", Assembler: "-triple=i686", File: "x86/driver32.hex", Code: driver32},
			Syscalls: guest.Syscalls{Read: 3, Write: 4, Setitimer: 104, Sigaction: 174, Sigaltstack: 186, Mmap: 192, Exit: 252, MmapPages: true},
			Scanner:  qemu.Anywhere(scan), Traps: traps,
			Entry: []string{"andl $-16, %esp", "call driver", "movl %eax, %ebx", "movl $1, %eax", "int $0x80"},
		},
		Opcode: opcode(32),
	}
}

var beforeSSE2 = regexp.MustCompile(`^(generic|i[3-6]86|pentium(-mmx|pro|2|3m?)?|k6.*|athlon(-tbird|-4|-xp|-mp)?|geode|c3.*|winchip.*|lakemont)$`)

func hasSSE2(c target.Config) bool {
	return !beforeSSE2.MatchString(c.CPU) || c.Has("sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "avx", "avx2")
}

// cdecl is the System V convention of i386: every argument is on the stack, and a float comes back in the x87.
type cdecl struct{ halfInGPR bool }

// Place lays out a call.
func (c cdecl) Place(s machine.Signature) (machine.Placement, bool) {
	placement := machine.Placement{Stack: c.Pushed()}
	passes := func(p machine.Param) bool {
		return p.Class != machine.Vector && p.Class != machine.Quad && (p.Class != machine.Integer || p.Bits <= 64) && p.Align <= 4
	}
	for i, p := range s.Params {
		if !passes(p) || p.Structure && i > 0 {
			return placement, false
		}
		words := p.Words(4)
		placement.Params = append(placement.Params, machine.Slot{Param: p, Locs: placement.Push(words, 4, 4), Supplied: 32 * words})
		if p.Structure {
			placement.Popped = 4
		}
	}
	result := machine.Slot{Param: s.Result, Locs: xmm(0, min(s.Result.Words(8), 2)), Supplied: 32 * s.Result.Words(4)}
	switch class := s.Result.Class; {
	case class == machine.Integer || class == machine.Half && c.halfInGPR:
		result.Locs = []machine.Loc{{Index: rax, Bytes: 4}, {Index: rdx, Bytes: 4}}[:min(s.Result.Words(4), 2)]
	case class != machine.Half:
		result.Through = guest.DriverBase + 16*uint64(s.Result.Words(4)-1)
	}
	placement.Result = result
	return placement, passes(s.Result)
}

// SP returns the number of the stack pointer.
func (cdecl) SP() int { return rsp }

// Pushed returns the size of a return address.
func (cdecl) Pushed() int { return 4 }

// Alignment returns what a caller aligns the stack to.
func (cdecl) Alignment() int { return 16 }

// Enter pushes the return address.
func (cdecl) Enter(_ *machine.Regs, frame []byte) {
	binary.LittleEndian.PutUint32(frame, machine.ReturnAddress)
}

// Leave pops the return address.
func (cdecl) Leave(regs *machine.Regs, m *machine.Memory) bool { return pop(regs, m, 4) }

// Preserved lists the callee-saved registers.
func (cdecl) Preserved() (saved []machine.Register) {
	for i, name := range []string{rbx: "ebx", rbp: "ebp", rsi: "esi", rdi: "edi"} {
		if name != "" {
			saved = append(saved, machine.Register{Loc: machine.Loc{Index: i, Bytes: 4}, Name: name})
		}
	}
	return saved
}

// Scratch lists the caller-saved registers.
func (cdecl) Scratch() []machine.Loc {
	return append(machine.Locs(machine.GPR, 4, rax, rdx), machine.Locs(machine.FPR, 8, 0, 15)...)
}

func unwinding32() *unwind.Registers {
	return &unwind.Registers{Exception: rax, Selector: rdx, Column: func(n int) (unwind.Column, bool) {
		return unwind.Column{Locs: machine.Locs(machine.GPR, 4, n, min(n, rdi))}, n <= rdi
	}}
}
