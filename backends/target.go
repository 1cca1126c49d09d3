// Package backends names the targets, compiles for them with the built-in code
// generators, and executes object files for them, whoever compiled those.
//
// It has three parts, all under internal. The descriptors are in arch. Execution knows a target only
// by its descriptor. A code generator, in codegen, fills in a mir.Machine and comes after lower, legal and regalloc.
// It selects instructions after allocation, so that it sees each operand as a register, a slot or a constant.
//
// Machine code never runs in this process: it runs in a confined child, or is
// interpreted with every access checked. Whatever the executor itself cannot do
// is reported as such, never as a fault of the code.
package backends

import (
	"errors"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/backends/targets"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
)

// Family names the targets that share one of LLVM's backends, such as "mips".
type Family = target.Family

// Target is a machine that code can be compiled for and executed on.
type Target struct {
	Name        string // as on the command line
	Triple      string
	Family      Family
	BigEndian   bool
	PointerBits int

	descriptor *target.Descriptor
}

func newTarget(d *target.Descriptor, triple string) Target {
	return Target{Name: d.Name, Triple: triple, Family: d.Family, BigEndian: d.BigEndian, PointerBits: d.PointerBits, descriptor: d}
}

// Targets returns every target.
func Targets() (all []Target) {
	for _, d := range targets.All() {
		all = append(all, newTarget(d, d.Triple))
	}
	return all
}

// ParseTarget returns the target that has the given name or LLVM triple.
func ParseTarget(s string) (Target, error) {
	d, triple, err := targets.Find(s)
	if err != nil {
		return Target{}, err
	}
	return newTarget(d, triple), nil
}

func (t Target) String() string { return t.Name }

// Ready returns nil if code for t can be executed here, and otherwise an error
// that names each missing emulator, linker and library with its package, or
// says that the code could not be confined.
func (t Target) Ready() error {
	if err := t.descriptor.Runner.Ready(t.descriptor); err != nil {
		return oneLine{err}
	}
	return nil
}

// oneLine is several errors, without the line breaks between them.
type oneLine struct{ error }

func (e oneLine) Error() string { return strings.ReplaceAll(e.error.Error(), "\n", "; ") }

func (e oneLine) Unwrap() error { return e.error }

// MissingPackages returns the Debian packages that an error of Ready names.
func MissingPackages(err error) (packages []string) {
	type joined interface {
		error
		Unwrap() []error
	}
	if all, ok := errors.AsType[joined](err); ok {
		for _, part := range all.Unwrap() {
			packages = append(packages, MissingPackages(part)...)
		}
	} else if missing, ok := errors.AsType[*proc.MissingError](err); ok {
		packages = append(packages, missing.Package)
	}
	return packages
}

// Opcode tells the first instruction of some code roughly apart from others.
func (t Target) Opcode(code []byte) (op uint64, size int) {
	if len(code) < 4 {
		return 0, len(code)
	}
	return t.descriptor.Opcode(code)
}

// Standalone is what a script needs to run a program that has no library.
type Standalone = target.Standalone

// Standalone says how what llc makes with the user's arguments runs without irrefute, or reports that it cannot.
func (t Target) Standalone(release ir.Release, user []string, vscale int) (Standalone, bool) {
	return t.descriptor.Runner.Standalone(t.descriptor, t.configure(release, user), machine.Setting{VScale: vscale})
}

// Owners returns the targets that can execute an intrinsic, or just the preferred one if it is among them.
func Owners(intrinsic string, preferred Target) []Target {
	owners := slices.DeleteFunc(Targets(), func(t Target) bool {
		prefix := t.descriptor.Intrinsics.Prefix
		return prefix == "" || !strings.HasPrefix(intrinsic, prefix)
	})
	if i := slices.IndexFunc(owners, func(t Target) bool { return t.Name == preferred.Name }); i >= 0 {
		return owners[i : i+1]
	}
	return owners
}

// IntrinsicArgs returns the arguments with which llc compiles the most of t's own intrinsics.
func (t Target) IntrinsicArgs() []string { return t.descriptor.Intrinsics.Arguments }

// Samples returns some of t's own intrinsics, which llc compiles with IntrinsicArgs.
func (t Target) Samples(release ir.Release) []targets.Sample {
	if t.descriptor.Intrinsics.Samples == nil {
		return nil
	}
	return t.descriptor.Intrinsics.Samples(release)
}

// HasModels reports whether the interpreter knows what t's Samples mean.
func (t Target) HasModels() bool { return t.descriptor.Intrinsics.Modelled }

// HasContrary reports whether Setting.Contrary makes a difference to t.
func (t Target) HasContrary() bool { return t.descriptor.Intrinsics.Contrary }

// LeavesOpen reports whether a lane of an intrinsic's result is unspecified
// although execution gives it a value.
func (t Target) LeavesOpen(c targets.Call, lane int) bool {
	open := t.descriptor.Intrinsics.Open
	return open != nil && open(c, lane)
}
