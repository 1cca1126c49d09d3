// Package backends names the targets, compiles for them with the built-in code
// generators, and executes object files for them, whoever compiled those.
//
// Machine code never runs in this process: x86-64 and MIPS run in a confined
// child, and BPF is interpreted with every access checked. Whatever the executor
// itself cannot do is reported as such, never as a fault of the code.
package backends

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// Arch is a family of instruction sets.
type Arch uint8

// The architectures.
const (
	X86 Arch = iota + 1
	MIPS
	BPF
)

// Target is a machine that code can be compiled for and executed on.
type Target struct {
	Name        string // as on the command line
	Triple      string
	Arch        Arch
	BigEndian   bool
	PointerBits int

	cpu      string // llc's -mcpu, unless the user names one
	features string // llc's -mattr, ahead of the user's
}

// Targets returns every target.
func Targets() []Target {
	return []Target{
		{Name: "x86-64", Triple: "x86_64-linux-gnu", Arch: X86, PointerBits: 64},
		{Name: "mips", Triple: "mips-linux-gnu", Arch: MIPS, BigEndian: true, PointerBits: 32, cpu: "mips32r2"},
		{Name: "mipsel", Triple: "mipsel-linux-gnu", Arch: MIPS, PointerBits: 32, cpu: "mips32r2"},
		{Name: "mips32r6", Triple: "mipsisa32r6el-linux-gnu", Arch: MIPS, PointerBits: 32, cpu: "mips32r6"},
		// The only microMIPS processors that QEMU has lack an FPU.
		{Name: "micromips", Triple: "mipsel-linux-gnu", Arch: MIPS, PointerBits: 32, cpu: "mips32r2", features: "+micromips,+soft-float"},
		{Name: "mips64el", Triple: "mips64el-linux-gnuabi64", Arch: MIPS, PointerBits: 64, cpu: "mips64r2"},
		{Name: "bpf", Triple: "bpfel", Arch: BPF, PointerBits: 64},
		{Name: "bpfeb", Triple: "bpfeb", Arch: BPF, BigEndian: true, PointerBits: 64},
	}
}

// ParseTarget returns the target that has the given name or LLVM triple.
func ParseTarget(s string) (Target, error) {
	name := s
	if s != "x86-64" {
		name = nameOfTriple(s)
	}
	var names []string
	for _, t := range Targets() {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Target{}, fmt.Errorf("unknown target %q: use one of %s, or an LLVM triple for one of them on Linux", s, strings.Join(names, ", "))
}

// nameOfTriple returns "" for a triple whose system or ABI is not the one
// that we execute: its calling convention or object format would differ.
func nameOfTriple(triple string) string {
	parts := strings.Split(triple, "-")
	for _, part := range parts[1:] {
		switch part {
		case "", "unknown", "pc", "none", "mti", "img", "redhat", "suse", "alpine",
			"linux", "elf", "gnu", "gnuabi64", "musl", "muslabi64":
		default:
			return ""
		}
	}
	switch arch := parts[0]; arch {
	case "x86_64", "amd64":
		return "x86-64"
	case "mipseb":
		return "mips"
	case "mipsisa32r6el", "mipsr6el":
		return "mips32r6"
	case "bpfel", "bpf_le":
		return "bpf"
	case "bpf_be":
		return "bpfeb"
	default:
		return arch
	}
}

func (t Target) String() string { return t.Name }

func (t Target) order() binary.ByteOrder {
	if t.BigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}
