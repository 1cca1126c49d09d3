// Package targets lists the descriptors of all targets. Each family has a
// folder of its own, and nothing outside that folder knows its architecture.
//
// A new target is one name in the list here, and one folder under internal/arch, of which systemz is a short example:
//   - target.go returns the descriptor: names, llc's default arguments and their variations, what the
//     generator must leave out, and a qemu.Runner, or for a machine that QEMU lacks a Runner of its own.
//   - convention.go says where arguments go. It may refuse any signature but one pointer, since a wrapper
//     then makes the call. A table of DWARF's numbers for the registers turns on exceptions.
//   - driver.asm is the entry stub. Make an empty driver.hex, and go test ./backends/targets -update assembles it.
//
// The tests of conventions, layouts and unwinding then run on it by themselves. Add a row to that of stray system calls.
package targets

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/backends/internal/arch/aarch64"
	"github.com/irrefute/irrefute/backends/internal/arch/arm"
	"github.com/irrefute/irrefute/backends/internal/arch/bpf"
	"github.com/irrefute/irrefute/backends/internal/arch/lanai"
	"github.com/irrefute/irrefute/backends/internal/arch/mips"
	"github.com/irrefute/irrefute/backends/internal/arch/ppc"
	"github.com/irrefute/irrefute/backends/internal/arch/riscv"
	"github.com/irrefute/irrefute/backends/internal/arch/systemz"
	"github.com/irrefute/irrefute/backends/internal/arch/x86"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

// Descriptor is one target.
type Descriptor = target.Descriptor

// Abilities narrows or widens what programs are generated for a target.
type Abilities = target.Abilities

// Sample is one of a target's own intrinsics.
type Sample = target.Sample

// Operand is what a Sample takes in one place.
type Operand = target.Operand

// Call is one execution of an intrinsic.
type Call = target.Call

// Argument is what a Call is given in one place.
type Argument = target.Argument

// All returns every descriptor. None may be changed.
func All() []*Descriptor { return all() }

var all = sync.OnceValue(func() []*Descriptor {
	return slices.Concat(x86.Targets(), mips.Targets(), bpf.Targets(), aarch64.Targets(), riscv.Targets(), arm.Targets(), ppc.Targets(), systemz.Targets(), lanai.Targets())
})

// Find returns the descriptor that has the given name or LLVM triple, and the triple that llc should be given.
func Find(name string) (d *Descriptor, triple string, err error) {
	var names []string
	for _, d := range All() {
		if d.Name == name {
			return d, d.Triple, nil
		}
		names = append(names, d.Name)
	}
	parts := strings.Split(name, "-")
	for _, d := range All() {
		arch, rest, _ := strings.Cut(d.Triple, "-")
		switch {
		case !hasSystem(d, parts[1:]):
		case parts[0] == arch || parts[0] == d.Name || slices.Contains(d.Spellings, parts[0]):
			return d, d.Triple, nil
		case slices.Contains(d.Modes, parts[0]):
			return d, parts[0] + "-" + rest, nil
		}
	}
	return nil, "", fmt.Errorf("unknown target %q: use one of %s, or an LLVM triple for one of them on Linux", name, strings.Join(names, ", "))
}

// hasSystem reports whether the later parts of a triple leave the calling convention and the object format as the descriptor has them.
func hasSystem(d *Descriptor, parts []string) bool {
	allowed := d.Environments
	if allowed == nil {
		allowed = []string{"gnu", "musl"}
	}
	allowed = append([]string{"", "unknown", "pc", "none", "mti", "img", "ibm", "redhat", "suse", "alpine", "linux", "elf"}, allowed...)
	return !slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(allowed, part) })
}

// Configure returns the way of compiling that the user's arguments for llc select.
// Those come last, and take the place of defaults of the same name; features add up.
func Configure(d *Descriptor, triple string, release ir.Release, user target.Arguments) target.Config {
	defaults := target.Arguments{"-mtriple=" + triple}
	if d.Defaults != nil {
		defaults = append(defaults, d.Defaults(target.NewConfig(release, user))...)
	}
	defaults = slices.DeleteFunc(defaults, func(arg string) bool {
		name, _, _ := strings.Cut(arg[1:], "=")
		return name != "mattr" && user.Values(name) != nil
	})
	if !slices.ContainsFunc(user, func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), "O") }) {
		defaults = append(defaults, "-O2")
	}
	return target.NewConfig(release, append(defaults, user...))
}
