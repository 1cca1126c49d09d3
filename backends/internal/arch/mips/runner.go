package mips

import (
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/confine"
	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/qemu"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/internal/proc"
)

// runner has the configuration of a target's default arguments.
type runner struct{ base target.Config }

// findTools returns the emulator and the linker of a variant.
func findTools(v variant) (emulator string, linker link.Tool, err error) {
	var errs [3]error
	emulator, errs[0] = qemu.Find(v.emulator())
	if linker, errs[1] = link.LLD(); v.mips16() {
		linker.Path, errs[1] = findGNU("ld")
		linker.Args = []string{byteOrderFlag(v.order == binary.BigEndian), fmt.Sprintf("-Ttext-segment=%#x", machine.ImageBase)}
	}
	if triple, pkg := v.libgcc(); triple != "" {
		found, _ := filepath.Glob("/usr/lib/gcc-cross/" + triple + "/*/libgcc.a") // the pattern is well formed
		if linker.Libraries = found[max(len(found)-1, 0):]; len(found) == 0 {
			errs[2] = &proc.MissingError{Tool: "libgcc.a for " + triple, Package: pkg}
		}
	}
	linker.Provides = func(name string) bool {
		return name == "_gp_disp" || name == "__gnu_local_gp" || len(linker.Libraries) > 0 && fromLibgcc(v, name)
	}
	linker.Mode = func(name string) uint64 {
		if v.microMIPS() && name != "__stack_chk_guard" { // the one import that is data
			return 1
		}
		return 0
	}
	return emulator, linker, errors.Join(errs[:]...)
}

// fromLibgcc reports whether a helper comes from libgcc. Division is called
// often, and is plain integer code; our own helpers serve everything else.
func fromLibgcc(v variant, name string) bool {
	mode := "di3"
	if v.word == 8 {
		mode = "ti3"
	}
	operation, ok := strings.CutSuffix(name, mode)
	return ok && slices.Contains([]string{"__div", "__udiv", "__mod", "__umod"}, operation)
}

// likely returns the variant that a configuration should give, before there is an object to say.
func likely(d *target.Descriptor, c target.Config) variant {
	v := variant{order: d.Order(), word: d.PointerBits / 8, abiFlags: make([]byte, abiFlagsSize)}
	if c.Has("soft-float") {
		v.abiFlags[fieldFloat] = floatSoft
	}
	var ases uint32
	for _, row := range []struct {
		when bool
		into *uint32
		bits uint32
	}{
		{strings.HasSuffix(c.CPU, "r6"), &v.flags, arch32R6 | flagNaN2008}, {c.Has("nan2008"), &v.flags, flagNaN2008},
		{c.Has("micromips"), &v.flags, flagMicroMIPS}, {c.Has("msa"), &ases, aseMSA}, {c.Has("dsp", "dspr2"), &ases, aseDSP},
	} {
		if row.when {
			*row.into |= row.bits
		}
	}
	if v.order.PutUint32(v.abiFlags[fieldASEs:], ases); strings.HasPrefix(c.CPU, "octeon") {
		v.order.PutUint32(v.abiFlags[fieldISAExt:], extOcteon)
	}
	return v
}

// Ready returns an error that names each tool which Load needs and cannot find.
func (r runner) Ready(d *target.Descriptor) error {
	_, _, err := findTools(likely(d, r.base))
	return errors.Join(confine.Available(), err)
}

// Standalone says how a program runs without irrefute.
func (runner) Standalone(d *target.Descriptor, c target.Config, _ machine.Setting) (target.Standalone, bool) {
	v, exit := likely(d, c), "li $2, 4001"
	if v.word == 8 {
		exit = "li $2, 5058"
	}
	cpu, _ := v.processor()
	return target.Standalone{
		Entry:    []string{"lui $25, %hi(driver)", "addiu $25, $25, %lo(driver)", "jalr $25", "nop", "move $4, $2", exit, "syscall"},
		Emulator: []string{v.emulator(), "-cpu", cpu},
	}, true
}

// otherCompressed is the bit of a symbol's st_other that microMIPS and Mips16 both set.
const otherCompressed = 0x80

// Load links an object.
func (runner) Load(ctx context.Context, _ *target.Descriptor, _ target.Config, object target.Object) (*machine.Loaded, error) {
	v, err := variantOf(object.File, object.Raw)
	if err != nil {
		return nil, err
	}
	emulator, linker, err := findTools(v)
	if err != nil {
		return nil, err
	}
	program, err := linker.Link(ctx, object.File, object.Raw)
	if err != nil {
		return nil, err
	}
	var standard []machine.Range
	for _, s := range program.All {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Other&otherCompressed == 0 && s.Value%2 == 0 {
			standard = append(standard, machine.Range{Addr: s.Value, Size: s.Size})
		}
	}
	cpu, _ := v.processor()
	return &machine.Loaded{
		Image: program.Image, Floats: floats,
		Convention: Convention{Word: v.word, BigEndian: v.order == binary.BigEndian, SoftFloat: v.softFloat(), globalPointer: program.Symbols["_gp"]},
		Start: func(machine.Setting) (machine.Processor, error) {
			return guest.Load(platform(v, []string{emulator, "-cpu", cpu}, standard), program.Image)
		},
	}, nil
}
