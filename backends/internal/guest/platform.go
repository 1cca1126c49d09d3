// Package guest executes an image in a child process, natively or under QEMU.
//
// The child is a driver of some hundred instructions that follows a script in
// memory which it shares with us: copy these bytes, make this system call,
// load these registers and jump. Everything else is decided here, in Go: even
// mapping the program and installing signal handlers is only a script. The two
// sides take turns, and hand over with one byte on a pipe.
//
// A signal ends the child, and so does a system call that is not the driver's.
// The next call starts a new one. No call is made before the child is confined.
package guest

import (
	"debug/elf"
	"encoding/binary"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// What a driver must know of the address map.
const (
	// DriverBase is where its code is loaded. A native driver has at most confine.DriverSize bytes.
	DriverBase = 0x0100_1000
	// BootScript is the script that it starts with.
	BootScript = 0x0100_4000
	// DriverStack is a stack for its own use.
	DriverStack = 0x0100_ff00

	controlBase = 0x1c00_0000

	// MailboxGPR, MailboxPC and MailboxFPR hold a machine.Regs, in slots of
	// eight bytes. A narrower register is at the start of its slot.
	MailboxGPR = controlBase
	MailboxPC  = MailboxGPR + 8*machine.GPRs
	MailboxFPR = MailboxPC + 16
	// Continuation is where the script goes on when the current call returns.
	Continuation = MailboxFPR + 8*machine.FPRs
	// SignalNumber and SignalAddress are what the signal handler was told.
	SignalNumber  = Continuation + 8
	SignalAddress = SignalNumber + 8
	// ImportScript hands over to us, and resumes the call afterwards.
	ImportScript = controlBase + 0x500
	// ExitScript ends the child.
	ExitScript = controlBase + 0x600
)

// Routines are the addresses of a driver's parts. A script is a list of
// pointer-sized words: the address of a routine, then its operands.
type Routines struct {
	Start     uint64 // the entry point; runs BootScript
	Goto      uint64 // (script)
	Copy      uint64 // (to, from, bytes), with bytes > 0
	CopyWords uint64 // the same, with all three multiples of four
	Syscall   uint64 // (number, six arguments, where to store the result)
	Call      uint64 // sets Continuation, then does as Resume
	Resume    uint64 // loads the registers from the mailbox, PC last
	Signal    uint64 // a handler: sets SignalNumber and SignalAddress, and runs ExitScript
}

// Syscalls are Linux's numbers on one architecture.
type Syscalls struct {
	Read, Write, Mmap, Exit, Sigaction, Sigaltstack, Setitimer uint64
	// MmapPages is set if Mmap counts its offset in pages of 4,096 bytes, and MmapBlock if it takes its arguments from memory.
	MmapPages, MmapBlock bool
}

// GenericSyscalls returns the numbers that all newer architectures share.
func GenericSyscalls(pointerBits int) Syscalls {
	return Syscalls{Read: 63, Write: 64, Exit: 94, Setitimer: 103, Sigaltstack: 132, Sigaction: 134, Mmap: 222, MmapPages: pointerBits == 32}
}

// Platform is a driver, and the flavour of Linux that it runs on.
type Platform struct {
	// Emulator is the QEMU command that runs the driver, or empty to run it natively.
	Emulator []string

	Order   binary.ByteOrder
	Word    int // bytes in a pointer
	Floats  int // how many slots from MailboxFPR the driver moves
	Machine elf.Machine
	Flags   uint32
	// ABIFlags are the contents of a PT_MIPS_ABIFLAGS segment.
	ABIFlags []byte

	Code     []byte
	Routines Routines
	// Return is the code at machine.ReturnAddress. It stores the registers in
	// the mailbox, and runs the script at Continuation.
	Return []byte
	// Stub returns the code of the import at addr. It stores the registers in
	// the mailbox, with addr as PC, and runs ImportScript.
	Stub func(addr uint64) []byte

	Syscalls Syscalls
	// Scan reports whether code, if it were executed at addr, would start with an
	// instruction that makes a system call, and how far on the next may start.
	// It only names the fault: a call that it misses is confined all the same.
	Scan Scanner
	// Setup, if set, is one more system call to start with: its number, then its arguments.
	Setup []uint64
	// Action is a struct sigaction that runs Routines.Signal on the signal
	// stack, whose mask has MaskBytes.
	Action    []byte
	MaskBytes uint64
	// SignalStack returns the words of a stack_t.
	SignalStack func(addr, size uint64) []uint64
	// Signals names the signals that code can raise, by number. Among them are
	// SIGILL, SIGSEGV and SIGVTALRM, and SIGSYS if it can run natively.
	Signals map[uint64]string
	// Deliberate reports whether four bytes of code start with an instruction whose job it
	// is to raise SIGILL. It is nil where there is none.
	Deliberate func(code []byte) bool
}

// Scanner looks at one instruction.
type Scanner func(addr uint64, code []byte) (syscall bool, step int)

// Usual fills in the signals and their structures, as nearly every architecture has them.
func (p *Platform) Usual() {
	const siginfo, onStack = 4, 0x0800_0000
	p.Action, p.MaskBytes = p.appendWords(nil, p.Routines.Signal, siginfo|onStack, 0, 0, 0), 8
	p.SignalStack = func(addr, size uint64) []uint64 { return []uint64{addr, 0, size} }
	p.Signals = map[uint64]string{4: "SIGILL", 5: "SIGTRAP", 7: "SIGBUS", 8: "SIGFPE", 11: "SIGSEGV", 26: "SIGVTALRM"}
}

func (p *Platform) mailboxSize() uint64 { return MailboxFPR - MailboxGPR + 8*uint64(p.Floats) }

func (p *Platform) native() bool { return len(p.Emulator) == 0 }

const (
	driverLoad   = DriverBase &^ (machine.PageSize - 1)
	bootData     = BootScript + 0x8000
	abiFlagsAt   = 0x200
	abiFlagsType = elf.PT_MIPS_ABIFLAGS
)

// executable returns the driver as an ELF file, with boot at BootScript and a
// stub for each of the imports.
func (p *Platform) executable(boot *script, imports int) ([]byte, error) {
	file := make([]byte, machine.StubAddress(imports)-driverLoad)
	put := func(addr uint64, data []byte) { copy(file[addr-driverLoad:], data) }
	put(DriverBase, p.Code)
	put(BootScript, boot.code)
	put(bootData, boot.data)
	put(machine.ReturnAddress, p.Return)
	for i := range imports {
		put(machine.StubAddress(i), p.Stub(machine.StubAddress(i)))
	}
	copy(file[abiFlagsAt:], p.ABIFlags)

	segments := []elf.ProgHeader{{
		Type: elf.PT_LOAD, Flags: elf.PF_R | elf.PF_W | elf.PF_X,
		Vaddr: driverLoad, Filesz: uint64(len(file)), Align: machine.PageSize,
	}}
	if p.ABIFlags != nil {
		segments = append(segments, elf.ProgHeader{
			Type: abiFlagsType, Flags: elf.PF_R,
			Off: abiFlagsAt, Vaddr: driverLoad + abiFlagsAt, Filesz: uint64(len(p.ABIFlags)), Align: 8,
		})
	}
	headers, err := p.headers(segments)
	copy(file, headers)
	return file, err
}

func (p *Platform) headers(segments []elf.ProgHeader) ([]byte, error) {
	var ident [elf.EI_NIDENT]byte
	copy(ident[:], elf.ELFMAG)
	ident[elf.EI_CLASS], ident[elf.EI_DATA], ident[elf.EI_VERSION] = byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)
	if p.Order == binary.BigEndian {
		ident[elf.EI_DATA] = byte(elf.ELFDATA2MSB)
	}
	if p.Word == 8 {
		file := struct {
			elf.Header64
			Segments [2]elf.Prog64
		}{Header64: elf.Header64{
			Ident: ident, Type: uint16(elf.ET_EXEC), Machine: uint16(p.Machine), Version: 1, Flags: p.Flags,
			Entry: p.Routines.Start, Phoff: 64, Ehsize: 64, Phentsize: 56, Phnum: uint16(len(segments)),
		}}
		for i, s := range segments {
			file.Segments[i] = elf.Prog64{
				Type: uint32(s.Type), Flags: uint32(s.Flags), Off: s.Off, Vaddr: s.Vaddr, Filesz: s.Filesz, Memsz: s.Filesz, Align: s.Align,
			}
		}
		return binary.Append(nil, p.Order, &file)
	}
	ident[elf.EI_CLASS] = byte(elf.ELFCLASS32)
	file := struct {
		elf.Header32
		Segments [2]elf.Prog32
	}{Header32: elf.Header32{
		Ident: ident, Type: uint16(elf.ET_EXEC), Machine: uint16(p.Machine), Version: 1, Flags: p.Flags,
		Entry: uint32(p.Routines.Start), Phoff: 52, Ehsize: 52, Phentsize: 32, Phnum: uint16(len(segments)),
	}}
	for i, s := range segments {
		size := uint32(s.Filesz)
		file.Segments[i] = elf.Prog32{
			Type: uint32(s.Type), Flags: uint32(s.Flags), Off: uint32(s.Off), Vaddr: uint32(s.Vaddr), Filesz: size, Memsz: size, Align: uint32(s.Align),
		}
	}
	return binary.Append(nil, p.Order, &file)
}
