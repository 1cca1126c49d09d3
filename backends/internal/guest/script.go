package guest

import (
	"maps"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// The rest of the control block.
const (
	ignored      = SignalAddress + 8 // takes the results of system calls
	turn         = ignored + 8       // the byte that is read
	confinement  = turn + 8          // takes the result of installing a native driver's filter
	signalStack  = controlBase + machine.PageSize
	mainScript   = signalStack + machine.PageSize
	scriptSize   = 4 << 20
	mainData     = mainScript + scriptSize
	dataSize     = 48 << 20
	controlSize  = mainData + dataSize - controlBase
	pristineBase = 0x3000_0000 // a second copy of the image, for resets
)

// The byte with which the child hands over says why. Neither occurs in text.
const (
	finished = 0xf8 + iota
	importing
	reasons = bootData - finished // where those bytes lie, less their value
	timer   = bootData + 8
)

// hangSeconds is the processor time after which a call has hung.
const hangSeconds = 1

// script builds a script, and the data that it refers to.
type script struct {
	*Platform
	codeAt, dataAt uint64
	code, data     []byte
}

func (s *script) here() uint64 { return s.codeAt + uint64(len(s.code)) }

func (p *Platform) appendWords(b []byte, words ...uint64) []byte {
	for _, w := range words {
		var word [8]byte
		machine.PutUint(p.Order, word[:p.Word], w)
		b = append(b, word[:p.Word]...)
	}
	return b
}

func (s *script) emit(words ...uint64) { s.code = s.appendWords(s.code, words...) }

// reserve returns the address of n new bytes of data, and those bytes.
func (s *script) reserve(n int) (uint64, []byte) {
	at := len(s.data)
	size := int(machine.AlignUp(uint64(n), 8))
	s.data = slices.Grow(s.data, size)[:at+size]
	return s.dataAt + uint64(at), s.data[at : at+n]
}

func (s *script) constant(b []byte) uint64 {
	addr, room := s.reserve(len(b))
	copy(room, b)
	return addr
}

func (s *script) copy(to, from, n uint64) {
	switch {
	case n == 0:
	case (to|from|n)%4 == 0:
		s.emit(s.Routines.CopyWords, to, from, n)
	default:
		s.emit(s.Routines.Copy, to, from, n)
	}
}

func (s *script) syscall(number uint64, args ...uint64) {
	var six [6]uint64
	copy(six[:], args)
	s.emit(s.Routines.Syscall, number, six[0], six[1], six[2], six[3], six[4], six[5], ignored)
}

// handOver wakes us, and waits until we wake the child.
func (s *script) handOver(reason uint64) {
	s.syscall(s.Syscalls.Write, uint64(unix.Stdout), reasons+reason, 1)
	s.syscall(s.Syscalls.Read, uint64(unix.Stdin), turn, 1)
}

// window is a part of the shared file that the child maps.
type window struct {
	machine.Range
	offset     uint64
	protection uint64
}

// bootScript maps the windows of the shared file, installs the signal handler
// and any filter, and waits for the first script.
func bootScript(p *Platform, windows []window) (*script, error) {
	s := &script{Platform: p, codeAt: BootScript, dataAt: bootData}
	s.constant([]byte{finished, importing})
	s.constant(p.appendWords(nil, 0, 0, hangSeconds, 0))
	for _, w := range windows {
		s.mmap(w)
	}
	s.syscall(p.Syscalls.Sigaltstack, s.constant(p.appendWords(nil, p.SignalStack(signalStack, machine.PageSize)...)))
	action := s.constant(p.Action)
	for _, signal := range slices.Sorted(maps.Keys(p.Signals)) {
		s.syscall(p.Syscalls.Sigaction, signal, action, 0, p.MaskBytes)
	}
	if p.Setup != nil {
		s.syscall(p.Setup[0], p.Setup[1:]...)
	}
	if p.native() {
		if err := s.confineDriver(); err != nil {
			return nil, err
		}
	}
	s.finish()
	return s, nil
}

func (s *script) mmap(w window) {
	if s.Syscalls.MmapPages {
		w.offset /= 4096
	}
	args := []uint64{w.Addr, w.Size, w.protection, unix.MAP_SHARED | unix.MAP_FIXED, sharedDescriptor, w.offset}
	if s.Syscalls.MmapBlock {
		args = []uint64{s.constant(s.appendWords(nil, args...))}
	}
	s.syscall(s.Syscalls.Mmap, args...)
}

func (s *script) finish() {
	s.handOver(finished)
	s.emit(s.Routines.Goto, mainScript)
}

// fixedScripts returns the scripts that the driver goes to by itself.
func fixedScripts(p *Platform) []*script {
	imports := &script{Platform: p, codeAt: ImportScript}
	imports.handOver(importing)
	imports.emit(p.Routines.Resume)
	exit := &script{Platform: p, codeAt: ExitScript}
	exit.syscall(p.Syscalls.Exit)
	wait := &script{Platform: p, codeAt: waitScript}
	wait.finish()
	return []*script{imports, exit, wait}
}

// waitScript ends every main script. It lies apart from them because we write
// the next one while the child waits.
const waitScript = controlBase + 0x800

// scripted says where a script leaves the results of one call.
type scripted struct {
	continuation uint64
	regs         uint64 // the reads follow
}

func (s *script) call(c *machine.Call) scripted {
	for _, r := range c.Resets {
		s.copy(r.Addr, r.Addr-machine.ImageBase+pristineBase, r.Size)
	}
	for _, w := range c.Writes {
		s.copy(w.Addr, s.constant(w.Data), uint64(len(w.Data)))
	}
	mailboxSize := s.mailboxSize()
	regs, room := s.reserve(int(mailboxSize))
	s.encodeRegs(room, &c.Regs)
	s.copy(MailboxGPR, regs, mailboxSize)
	s.syscall(s.Syscalls.Setitimer, uint64(unix.ItimerVirtual), timer)
	s.emit(s.Routines.Call)
	result := scripted{continuation: s.here(), regs: regs}
	s.copy(regs, MailboxGPR, mailboxSize)
	for _, r := range c.Reads {
		to, _ := s.reserve(len(r.Data))
		s.copy(to, r.Addr, uint64(len(r.Data)))
	}
	return result
}

func (p *Platform) encodeRegs(b []byte, r *machine.Regs) {
	for i := range r.GPR {
		machine.PutUint(p.Order, b[8*i:][:p.Word], r.GPR[i])
	}
	for i := range p.Floats {
		p.Order.PutUint64(b[MailboxFPR-MailboxGPR+8*i:], r.FPR[i])
	}
	machine.PutUint(p.Order, b[MailboxPC-MailboxGPR:][:p.Word], r.PC)
}

func (p *Platform) decodeRegs(b []byte, r *machine.Regs) {
	for i := range r.GPR {
		r.GPR[i] = machine.Uint(p.Order, b[8*i:][:p.Word])
	}
	for i := range p.Floats {
		r.FPR[i] = p.Order.Uint64(b[MailboxFPR-MailboxGPR+8*i:])
	}
	r.PC = machine.Uint(p.Order, b[MailboxPC-MailboxGPR:][:p.Word])
}
