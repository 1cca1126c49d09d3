package x86

import (
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/machine"
)

// cursor is the register that points at the current word of the script.
const cursor = rbx

// platform assembles the driver.
func platform(emulator []string) *guest.Platform {
	var a assembler
	a.returnX87()
	routines := a.routines()
	returned := a.here()
	a.saveRegisters()
	a.absolute(load, cursor, guest.Continuation)
	a.next(0)
	imported := a.here()
	a.saveRegisters()
	a.run(guest.ImportScript)

	const siginfo, restorer, onStack = 4, 0x0400_0000, 0x0800_0000
	const archPrctl, setFS = 158, 0x1002
	var action []byte
	for _, word := range []uint64{routines.Signal, siginfo | restorer | onStack, routines.Signal, 0} {
		action = binary.LittleEndian.AppendUint64(action, word)
	}
	return &guest.Platform{
		Emulator: emulator, Order: binary.LittleEndian, Word: 8, Floats: floats, Machine: elf.EM_X86_64,
		Code: a.code, Routines: routines,
		Return:   stub(machine.ReturnAddress, returned),
		Stub:     func(addr uint64) []byte { return stub(addr, imported) },
		Syscalls: guest.Syscalls{Read: 0, Write: 1, Mmap: 9, Sigaction: 13, Setitimer: 38, Sigaltstack: 131, Exit: 231},
		Scan:     scan,
		// A stack protector reads its canary through FS.
		Setup:  []uint64{archPrctl, setFS, guest.DriverStack},
		Action: action, MaskBytes: 8,
		SignalStack: func(addr, size uint64) []uint64 { return []uint64{addr, 0, size} },
		Signals:     map[uint64]string{4: "SIGILL", 5: "SIGTRAP", 7: "SIGBUS", 8: "SIGFPE", 11: "SIGSEGV", 26: "SIGVTALRM", 31: "SIGSYS"},
		Deliberate:  func(code []byte) bool { return slices.Contains(traps, string(code[:2])) },
	}
}

// floats is how many entries the vector registers take.
const floats = 32

// traps are ud2 and ud1.
var traps = []string{"\x0f\x0b", "\x67\x0f"}

// scan looks at every byte, since a wild jump may start an instruction at any.
func scan(_ uint64, code []byte) (bool, int) {
	const longest = 15
	code = code[:min(len(code), longest)]
	for len(code) > 0 && isPrefix(code[0]) {
		code = code[1:]
	}
	switch string(code[:min(len(code), 2)]) {
	case "\x0f\x05", "\x0f\x34", "\xcd\x80": // syscall, sysenter, int 0x80
		return true, 1
	}
	return false, 1
}

func isPrefix(b byte) bool {
	return b&0xf0 == rex(0) || strings.IndexByte("\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3", b) >= 0
}

func stub(addr, routine uint64) []byte {
	var a assembler
	a.absolute(storeImmediate, 0, guest.MailboxPC)
	a.uint32(addr)
	a.emit(0xe9) // jmp
	a.uint32(routine - (addr + uint64(len(a.code)) + 4))
	return a.code
}

// returnX87 is the address of the driver's first routine, which returns XMM0 on top of the x87's stack.
const returnX87 = guest.DriverBase

func (a *assembler) returnX87() {
	a.emit(0x0f, storeVector, 0x44, 0x24, 0xf0) // movups [rsp-16], xmm0
	a.emit(0xdb, 0x6c, 0x24, 0xf0)              // fld tword [rsp-16]
	a.emit(0xc3)                                // ret
}

func (a *assembler) routines() (r guest.Routines) {
	r.Start = a.here()
	a.run(guest.BootScript)

	r.Goto = a.here()
	a.operand(cursor, 1)
	a.next(0)

	r.Copy, r.CopyWords = a.here(), a.here()
	for i, reg := range []int{rdi, rsi, rcx} {
		a.operand(reg, 1+i)
	}
	a.emit(0xfc, 0xf3, 0xa4) // cld; rep movsb
	a.next(4)

	r.Syscall = a.here()
	for i, reg := range []int{rax, rdi, rsi, rdx, r10, r8, r9} {
		a.operand(reg, 1+i)
	}
	a.emit(0x0f, 0x05) // syscall
	a.operand(rcx, 8)
	a.emit(0x48, 0x89, 0x01) // mov [rcx], rax
	a.next(9)

	r.Call = a.here()
	a.emit(0xdb, 0xe3) // fninit: a call that was cut short may have left values on the x87's stack
	a.advance(1)
	a.absolute(store, cursor, guest.Continuation)
	r.Resume = a.here()
	a.moveRegisters(load, loadVector)
	a.emit(0xff, 0x24, 0x25) // jmp [address]
	a.uint32(guest.MailboxPC)

	r.Signal = a.here()
	a.absolute(store, rdi, guest.SignalNumber)
	a.emit(0x48, 0x8b, 0x46, 16) // mov rax, [rsi+si_addr]
	a.absolute(store, rax, guest.SignalAddress)
	a.run(guest.ExitScript)
	return r
}

// Opcodes that take a register and a memory operand.
const (
	load           = 0x8b
	store          = 0x89
	storeImmediate = 0xc7
	loadVector     = 0x10 // movups, after 0x0f
	storeVector    = 0x11
)

type assembler struct{ code []byte }

func (a *assembler) here() uint64    { return guest.DriverBase + uint64(len(a.code)) }
func (a *assembler) emit(b ...byte)  { a.code = append(a.code, b...) }
func (a *assembler) uint32(v uint64) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(v)) }

// rex is the prefix that gives a register field its fourth bit.
func rex(reg int) byte { return 0x40 | byte(reg>>3)<<2 }

const wide = 8 // REX.W

func (a *assembler) absolute(opcode byte, reg int, addr uint64) {
	a.emit(rex(reg)|wide, opcode, byte(reg&7)<<3|4, 0x25)
	a.uint32(addr)
}

// operand loads the nth word from the cursor.
func (a *assembler) operand(reg, n int) {
	a.emit(rex(reg)|wide, load, 0x40|byte(reg&7)<<3|cursor, byte(8*n))
}

func (a *assembler) advance(words int) { a.emit(0x48, 0x83, 0xc0|cursor, byte(8*words)) }

// next goes to the routine that the script names after so many words.
func (a *assembler) next(words int) {
	a.advance(words)
	a.emit(0xff, 0x20|cursor) // jmp [cursor]
}

func (a *assembler) run(script uint64) {
	a.emit(0xb8 | cursor) // mov cursor, script
	a.uint32(script)
	a.next(0)
}

func (a *assembler) saveRegisters() { a.moveRegisters(store, storeVector) }

func (a *assembler) moveRegisters(general, vector byte) {
	for reg := range 16 {
		a.absolute(general, reg, guest.MailboxGPR+8*uint64(reg))
		a.emit(rex(reg), 0x0f, vector, byte(reg&7)<<3|4, 0x25)
		a.uint32(guest.MailboxFPR + 16*uint64(reg))
	}
}
