// Package x86 executes x86-64 objects in a child process: natively where
// the host can, and under QEMU otherwise. It links them itself.
//
// It shares nothing with the code generator, so that each is a check
// on the other's idea of the ABI.
package x86

import (
	"context"
	"debug/elf"
	"errors"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
)

const native = runtime.GOARCH == "amd64"

func emulator() ([]string, error) {
	path, err := proc.Find("qemu-user", "qemu-x86_64", "qemu-x86_64-static")
	return []string{path, "-cpu", "max"}, err
}

// Ready returns an error that names the tool which Load needs and cannot find.
func Ready() error {
	if native {
		return nil
	}
	_, err := emulator()
	return err
}

// Load links an object. extended says that it may use instructions beyond the
// first x86-64 processor's.
func Load(object *elf.File, convention Convention, extended bool) (*machine.Loaded, error) {
	image, err := link.Object(object, relocate)
	if err != nil {
		return nil, err
	}
	p := &processor{image: image}
	// A processor too old for lzcnt and tzcnt takes them for bsr and bsf,
	// without a fault to tell us.
	if native && (!extended || cpu.X86.HasBMI1) {
		p.Process, err = guest.Load(platform(nil), image)
	} else {
		err = p.emulate()
	}
	if err != nil {
		return nil, err
	}
	return &machine.Loaded{Image: image, Processor: p, Convention: convention}, nil
}

// processor moves to QEMU at the first instruction that the host lacks.
type processor struct {
	*guest.Process
	image    *machine.Image
	emulated bool
}

func (p *processor) emulate() error {
	command, err := emulator()
	if err != nil {
		return err
	}
	next, err := guest.Load(platform(command), p.image)
	if err != nil {
		return err
	}
	if p.Process != nil {
		err = p.Close()
	}
	p.Process, p.emulated = next, true
	return err
}

func (p *processor) Run(ctx context.Context, calls []*machine.Call) (int, error) {
	n, err := p.Process.Run(ctx, calls)
	if err != nil || n == 0 || p.emulated {
		return n, err
	}
	fault := calls[n-1].Fault
	if fault == nil || fault.Detail != guest.LacksInstruction {
		return n, nil
	}
	var missing *proc.MissingError
	if err := p.emulate(); errors.As(err, &missing) {
		fault.Detail += ", and " + missing.Error()
		return n, nil
	} else if err != nil {
		return n, err
	}
	fault.Kind = machine.Retry
	return n, nil
}
