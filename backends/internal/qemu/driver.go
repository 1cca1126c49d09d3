package qemu

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/guest"
)

// Driver is the code that follows the scripts of package guest. It is kept
// assembled, so that running code needs no assembler; a test holds the two together.
//
// It has a label for each of guest.Routines: start, goto, copy, words, syscall, call,
// resume and signal. The code after back is guest.Platform.Return, and that after stub
// is copied for each import, so it has to find its own address. Any other label is its own affair.
type Driver struct {
	// Source is the assembly file, Assembler the arguments of llvm-mc, and File the one that holds Code.
	Source, Assembler, File string
	// Code has a line for each label, with the bytes that follow it in hexadecimal.
	Code string
}

// Symbols returns the names that a driver's source may use. Those in the mailbox are offsets from MAILBOX.
func Symbols() map[string]uint64 {
	return map[string]uint64{
		"DRIVER": guest.DriverBase, "STACK": guest.DriverStack, "MAILBOX": guest.MailboxGPR,
		"BOOT_SCRIPT": guest.BootScript, "IMPORT_SCRIPT": guest.ImportScript, "EXIT_SCRIPT": guest.ExitScript,
		"PROGRAM_COUNTER": guest.MailboxPC - guest.MailboxGPR, "FLOATS": guest.MailboxFPR - guest.MailboxGPR,
		"CONTINUATION":  guest.Continuation - guest.MailboxGPR,
		"SIGNAL_NUMBER": guest.SignalNumber - guest.MailboxGPR, "SIGNAL_ADDRESS": guest.SignalAddress - guest.MailboxGPR,
	}
}

func (d Driver) install(p *guest.Platform) error {
	r := &p.Routines
	routines := map[string]*uint64{
		"start": &r.Start, "goto": &r.Goto, "copy": &r.Copy, "words": &r.CopyWords,
		"syscall": &r.Syscall, "call": &r.Call, "resume": &r.Resume, "signal": &r.Signal,
	}
	for line := range strings.Lines(d.Code) {
		label, digits, _ := strings.Cut(line, ":")
		code, err := hex.DecodeString(strings.TrimSpace(digits))
		if err != nil {
			return fmt.Errorf("the driver from %s: %w", d.Source, err)
		}
		switch addr := routines[label]; {
		case addr != nil:
			*addr = guest.DriverBase + uint64(len(p.Code))
		case label == "back":
			p.Return = code
		case label == "stub":
			p.Stub = func(uint64) []byte { return code }
		}
		p.Code = append(p.Code, code...)
	}
	return nil
}
