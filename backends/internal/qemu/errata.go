package qemu

import (
	"context"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
)

// Version is a release of QEMU, as 100 times its major number plus its minor one.
type Version int

func (v Version) String() string { return fmt.Sprintf("%d.%d", int(v/100), int(v%100)) }

var (
	versions      sync.Map // by the emulator's path
	versionNumber = regexp.MustCompile(`version (\d+)\.(\d+)`)
)

// versionOf returns 0 for an emulator that does not say, which is then taken to have every erratum.
func versionOf(path string) Version {
	if known, ok := versions.Load(path); ok {
		return known.(Version)
	}
	var v Version
	if said, err := proc.Run(context.Background(), proc.Command{Path: path, Args: []string{"--version"}}); err == nil {
		if match := versionNumber.FindSubmatch(said.Stdout); match != nil {
			major, _ := strconv.Atoi(string(match[1]))
			minor, _ := strconv.Atoi(string(match[2]))
			v = Version(100*major + minor)
		}
	}
	versions.Store(path, v)
	return v
}

// Erratum is an instruction that some releases of QEMU get wrong. A difference in code that has it is only suspect.
type Erratum struct {
	Name string
	// Right is the first release that is known to get it right, or 0 if none is.
	Right Version
	// Matches is given at least four bytes.
	Matches func(code []byte) bool
}

func (e Erratum) describe(v Version) string {
	text := fmt.Sprintf("the code has %s, which QEMU %v gets wrong", e.Name, v)
	if e.Right != 0 {
		text += fmt.Sprintf(", and %v gets right", e.Right)
	}
	return text
}

// Encoded matches an instruction of four bytes, the least significant first, by the bits under a mask.
func Encoded(mask uint32, encodings ...uint32) func([]byte) bool {
	return func(code []byte) bool { return slices.Contains(encodings, binary.LittleEndian.Uint32(code)&mask) }
}

// doubter returns what finds the errata of an emulator in a range of code, or nil if it has none.
func (r *Runner) doubter(v Version, image *machine.Image, scan guest.Scanner) func(machine.Range) string {
	errata := slices.DeleteFunc(slices.Clone(r.Errata), func(e Erratum) bool { return e.Right != 0 && v >= e.Right })
	if len(errata) == 0 {
		return nil
	}
	return func(function machine.Range) string {
		s := image.Find(function.Addr, 1)
		for at := function.Addr; s != nil && s.Executable && at-function.Addr < function.Size && at+4 <= s.Addr+uint64(len(s.Data)); {
			code := s.Data[at-s.Addr:]
			if i := slices.IndexFunc(errata, func(e Erratum) bool { return e.Matches(code) }); i >= 0 {
				return errata[i].describe(v)
			}
			_, step := scan(at, code)
			at += uint64(step)
		}
		return ""
	}
}
