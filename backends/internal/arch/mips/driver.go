package mips

import (
	"debug/elf"
	"encoding/binary"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/machine"
)

// cursor is the register that points at the current word of the script. The
// driver also uses $k0 and $k1, which no compiler touches and no emulated
// kernel overwrites.
const cursor = s0

// floats is how many float registers there are.
const floats = 32

// platform assembles the driver, from instructions that every revision has.
// standard holds the functions that are in neither microMIPS nor Mips16.
func platform(v variant, emulator []string, standard []machine.Range) *guest.Platform {
	a := assembler{variant: v}
	routines := a.routines()
	returned := a.here()
	a.moveRegisters(a.store, storeDouble)
	a.load(cursor, k0, guest.Continuation-guest.MailboxGPR)
	a.next(0)
	imported := a.here()
	a.moveRegisters(a.store, storeDouble)
	a.store(k1, k0, guest.MailboxPC-guest.MailboxGPR)
	a.run(guest.ImportScript)

	const siginfo, onStack, maskBytes = 8, 0x0800_0000, 16
	action := make([]byte, 2*v.word+maskBytes)
	v.order.PutUint32(action, siginfo|onStack)
	machine.PutUint(v.order, action[v.word:][:v.word], routines.Signal)
	syscalls := guest.Syscalls{Read: 4003, Write: 4004, Mmap: 4090, Setitimer: 4104, Sigaction: 4194, Sigaltstack: 4206, Exit: 4246}
	if v.word == 8 {
		syscalls = guest.Syscalls{Read: 5000, Write: 5001, Mmap: 5009, Sigaction: 5013, Setitimer: 5036, Sigaltstack: 5129, Exit: 5205}
	}
	stub := standardStub
	if v.microMIPS() {
		stub = microStub
	}
	return &guest.Platform{
		Emulator: emulator, Order: v.order, Word: v.word, Floats: floats, Machine: elf.EM_MIPS, Flags: v.driverFlags(), ABIFlags: v.abiFlags,
		Code: a.code, Routines: routines,
		Return:   standardStub(v, machine.ReturnAddress, returned),
		Stub:     func(addr uint64) []byte { return stub(v, addr, imported) },
		Syscalls: syscalls, Action: action, MaskBytes: maskBytes,
		Scan:        func(addr uint64, code []byte) (bool, int) { return v.isSyscall(addr, code, standard), 2 },
		SignalStack: func(addr, size uint64) []uint64 { return []uint64{addr, size, 0} },
		Signals:     map[uint64]string{4: "SIGILL", 5: "SIGTRAP", 8: "SIGFPE", 10: "SIGBUS", 11: "SIGSEGV", 28: "SIGVTALRM"},
	}
}

// syscallInstruction is the standard one, whose middle 20 bits are free.
const syscallInstruction = 0x0000_000c

// isSyscall has to know which instruction set addr holds, since common
// instructions of the compressed sets look like the standard syscall. Mips16
// has none of its own.
func (v variant) isSyscall(addr uint64, code []byte, standard []machine.Range) bool {
	switch {
	case addr%2 != 0 || len(code) < 4:
		return false
	case v.microMIPS() && v.order.Uint16(code)&0xfc00 == 0 && v.order.Uint16(code[2:]) == 0x8b7c:
		return true
	case addr%4 != 0 || v.order.Uint32(code)&0xfc00_003f != syscallInstruction:
		return false
	}
	return !v.microMIPS() && !v.mips16() || slices.ContainsFunc(standard, func(r machine.Range) bool { return addr-r.Addr < r.Size })
}

// standardStub goes to routine with addr in $k1.
func standardStub(v variant, addr, routine uint64) []byte {
	a := assembler{variant: v}
	a.constant(k1, addr)
	a.constant(k0, routine)
	a.jump(k0)
	return a.code
}

// microStub does the same in microMIPS. The linker cannot turn every call
// into one that changes the instruction set, so the stub has to.
func microStub(v variant, addr, routine uint64) []byte {
	const lui, ori, jalr = 0x41a0_0000, 0x5000_0000, 0x0000_0f3c
	var code []byte
	for _, in := range []uint64{
		lui | k1<<16 | addr>>16, ori | k1<<21 | k1<<16 | addr&0xffff,
		lui | k0<<16 | routine>>16, ori | k0<<21 | k0<<16 | routine&0xffff,
		jalr | k0<<16, 0,
	} {
		var halves [4]byte
		v.order.PutUint16(halves[:], uint16(in>>16))
		v.order.PutUint16(halves[2:], uint16(in))
		code = append(code, halves[:]...)
	}
	return code
}

func (a *assembler) routines() (r guest.Routines) {
	r.Start = a.here()
	a.run(guest.BootScript)

	r.Goto = a.here()
	a.operand(cursor, 1)
	a.next(0)

	r.Copy = a.copy(loadByte, storeByte, 1)
	r.CopyWords = a.copy(loadWord, storeWord, 4)

	r.Syscall = a.here()
	a.constant(sp, guest.DriverStack)
	a.operand(v0, 1)
	for i := range 6 {
		a.operand(a0+i, 2+i)
		a.store(a0+i, sp, i*a.word) // where o32 looks for the last two
	}
	a.emit(syscallInstruction)
	a.operand(a0, 8)
	a.store(v0, a0, 0)
	a.next(9)

	r.Call = a.here()
	a.add(cursor, a.word)
	a.constant(k0, guest.Continuation)
	a.store(cursor, k0, 0)
	r.Resume = a.here()
	a.moveRegisters(a.load, loadDouble)
	a.load(k0, k0, guest.MailboxPC-guest.MailboxGPR)
	a.jump(k0)

	r.Signal = a.here()
	a.constant(k0, guest.SignalNumber)
	a.store(a0, k0, 0)
	a.load(a0, a1, 8+a.word) // si_addr
	a.store(a0, k0, guest.SignalAddress-guest.SignalNumber)
	a.run(guest.ExitScript)
	return r
}

func (a *assembler) copy(load, store uint32, size int) (start uint64) {
	start = a.here()
	for i := range 3 {
		a.operand(a0+i, 1+i)
	}
	loop := a.here()
	a.immediate(load, a3, a1, 0)
	a.add(a2, -size)
	a.immediate(store, a3, a0, 0)
	a.add(a0, size)
	a.immediate(branchUnequal, zero, a2, int(int64(loop-a.here())/4-1))
	a.add(a1, size) // in the delay slot
	a.next(4)
	return start
}

// Major opcodes.
const (
	branchUnequal  = 0x05
	addImmediate   = 0x09
	orImmediate    = 0x0d
	loadUpper      = 0x0f
	addImmediate64 = 0x19
	loadByte       = 0x20
	loadWord       = 0x23
	storeByte      = 0x28
	storeWord      = 0x2b
	loadDouble     = 0x35
	load64         = 0x37
	storeDouble    = 0x3d
	store64        = 0x3f
)

type assembler struct {
	variant
	code []byte
}

func (a *assembler) here() uint64 { return guest.DriverBase + uint64(len(a.code)) }

func (a *assembler) emit(in uint32) {
	a.code = a.order.(binary.AppendByteOrder).AppendUint32(a.code, in)
}

func (a *assembler) immediate(opcode uint32, rt, rs, value int) {
	a.emit(opcode<<26 | uint32(rs)<<21 | uint32(rt)<<16 | uint32(uint16(value)))
}

// sized picks the opcode for a pointer-sized operation.
func (a *assembler) sized(narrow, wide uint32) uint32 {
	if a.word == 8 {
		return wide
	}
	return narrow
}

func (a *assembler) load(rt, base, offset int) {
	a.immediate(a.sized(loadWord, load64), rt, base, offset)
}

func (a *assembler) store(rt, base, offset int) {
	a.immediate(a.sized(storeWord, store64), rt, base, offset)
}

func (a *assembler) add(r, n int) { a.immediate(a.sized(addImmediate, addImmediate64), r, r, n) }

func (a *assembler) constant(r int, v uint64) {
	a.immediate(loadUpper, r, zero, int(v>>16))
	a.immediate(orImmediate, r, r, int(v))
}

// jump is jalr with no link, since revision 6 dropped jr.
func (a *assembler) jump(r int) {
	a.emit(uint32(r)<<21 | 0x09)
	a.emit(0)
}

// operand loads the nth word from the cursor.
func (a *assembler) operand(r, n int) { a.load(r, cursor, n*a.word) }

// next goes to the routine that the script names after so many words.
func (a *assembler) next(words int) {
	a.add(cursor, words*a.word)
	a.operand(k0, 0)
	a.jump(k0)
}

func (a *assembler) run(script uint64) {
	a.constant(cursor, script)
	a.next(0)
}

// moveRegisters leaves the mailbox's address in $k0.
func (a *assembler) moveRegisters(move func(rt, base, offset int), moveDouble uint32) {
	a.constant(k0, guest.MailboxGPR)
	for r := at; r <= ra; r++ {
		if r != k0 && r != k1 {
			move(r, k0, 8*r)
		}
	}
	for f := 0; f < 32 && !a.softFloat(); f += 8 / a.word {
		a.immediate(moveDouble, f, k0, guest.MailboxFPR-guest.MailboxGPR+8*f)
	}
}
