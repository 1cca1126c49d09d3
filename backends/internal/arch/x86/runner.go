package x86

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/irrefute/irrefute/backends/internal/confine"
	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/qemu"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/internal/proc"
)

const native = runtime.GOARCH == "amd64"

func emulator() ([]string, error) {
	path, err := qemu.Find("qemu-x86_64")
	return []string{path, "-cpu", "max"}, err
}

// runner is that of x86-64.
type runner struct{}

// Ready returns an error that names the tool which Load needs and cannot find.
func (runner) Ready(*target.Descriptor) error {
	if native {
		return confine.Available()
	}
	_, err := emulator()
	return errors.Join(confine.Available(), err)
}

// Load links an object.
func (runner) Load(_ context.Context, d *target.Descriptor, c target.Config, object target.Object) (*machine.Loaded, error) {
	image, err := link.Object(object.File, relocate)
	if err != nil {
		return nil, err
	}
	start := func(machine.Setting) (_ machine.Processor, err error) {
		p := &processor{image: image}
		// A processor too old for lzcnt and tzcnt takes them for bsr and bsf,
		// without a fault to tell us.
		if extended := c.CPU != "" || c.Features != nil; native && (!extended || cpu.X86.HasBMI1) {
			p.Process, err = guest.Load(platform(nil), image)
			return p, err
		}
		return p, p.emulate()
	}
	return &machine.Loaded{Image: image, Convention: d.ABI(c).Convention, Floats: floats, Start: start}, nil
}

// Standalone says how a program runs without irrefute.
func (runner) Standalone(*target.Descriptor, target.Config, machine.Setting) (target.Standalone, bool) {
	s := target.Standalone{Entry: []string{"call driver", "movl %eax, %edi", "movl $60, %eax", "syscall"}}
	if !native {
		s.Emulator = []string{"qemu-x86_64", "-cpu", "max"}
	}
	return s, true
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
