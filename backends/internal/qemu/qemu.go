// Package qemu is the runner of the targets that ld.lld links and QEMU executes.
// Such a target gives only data, and a driver in assembly language.
package qemu

import (
	"context"
	"errors"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/confine"
	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/internal/proc"
)

// Runner is a target.Runner.
type Runner struct {
	// Emulator is the name of the program.
	Emulator string
	// CPU returns the argument of its -cpu.
	CPU    func(Version, machine.Setting) string
	Errata []Erratum
	Driver Driver
	// Flags are those of the driver's ELF header.
	Flags uint32
	// Floats is how many entries of machine.Regs.FPR the driver moves.
	Floats   int
	Syscalls guest.Syscalls
	// Scanner returns what finds the system calls in a program.
	Scanner func(*link.Program) guest.Scanner
	// Traps are the instructions whose job it is to raise SIGILL.
	Traps []string
	// Reserved are the symbols that the linker defines.
	Reserved []string
	// Entry is that of a target.Standalone.
	Entry []string
}

// Find returns the path of an emulator.
func Find(name string) (string, error) { return proc.Find("qemu-user", name, name+"-static") }

// Ready returns an error that names each tool which Load needs and cannot find.
func (r *Runner) Ready(*target.Descriptor) error {
	_, noEmulator := Find(r.Emulator)
	_, noLinker := link.LLD()
	return errors.Join(confine.Available(), noEmulator, noLinker)
}

// Load links an object.
func (r *Runner) Load(ctx context.Context, d *target.Descriptor, c target.Config, object target.Object) (*machine.Loaded, error) {
	path, noEmulator := Find(r.Emulator)
	linker, noLinker := link.LLD()
	if err := errors.Join(noEmulator, noLinker); err != nil {
		return nil, err
	}
	linker.Provides = func(name string) bool { return slices.Contains(r.Reserved, name) }
	program, err := linker.Link(ctx, object.File, object.Raw)
	if err != nil {
		return nil, err
	}
	version, scan := versionOf(path), r.Scanner(program)
	start := func(s machine.Setting) (machine.Processor, error) {
		p := &guest.Platform{
			Emulator: []string{path, "-cpu", r.CPU(version, s)}, Order: d.Order(), Word: d.PointerBits / 8, Floats: r.Floats,
			Machine: d.Machine, Flags: r.Flags, Syscalls: r.Syscalls, Scan: scan, Deliberate: r.isTrap,
		}
		if err := r.Driver.install(p); err != nil {
			return nil, err
		}
		p.Usual()
		return guest.Load(p, program.Image)
	}
	return &machine.Loaded{Image: program.Image, Convention: d.ABI(c).Convention, Floats: r.Floats, Start: start, Doubt: r.doubter(version, program.Image, scan)}, nil
}

func (r *Runner) isTrap(code []byte) bool {
	return slices.ContainsFunc(r.Traps, func(trap string) bool { return string(code[:len(trap)]) == trap })
}

// Standalone says how a program runs without irrefute.
func (r *Runner) Standalone(_ *target.Descriptor, _ target.Config, s machine.Setting) (target.Standalone, bool) {
	path, err := Find(r.Emulator)
	return target.Standalone{Entry: r.Entry, Emulator: []string{r.Emulator, "-cpu", r.CPU(versionOf(path), s)}}, err == nil
}

// Always returns a CPU that has no settings.
func Always(cpu string) func(Version, machine.Setting) string {
	return func(Version, machine.Setting) string { return cpu }
}

// Anywhere returns a Scanner that needs to know nothing of the program.
func Anywhere(scan guest.Scanner) func(*link.Program) guest.Scanner {
	return func(*link.Program) guest.Scanner { return scan }
}
