// Package mips links MIPS objects with ld.lld, and executes them under QEMU.
//
// It shares nothing with the code generator, so that each is a check
// on the other's idea of the ABI.
package mips

import (
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"path/filepath"
	"strconv"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
)

// tools are the paths of what a variant needs.
type tools struct {
	emulator, linker string
	libgcc           string // empty if our helpers stand in for it
}

func findTools(v variant) (tools, error) {
	var t tools
	var errs [3]error
	t.emulator, errs[0] = proc.Find("qemu-user", v.emulator(), v.emulator()+"-static")
	linkers := []string{"ld.lld"}
	for release := ir.Latest; release >= ir.Oldest; release-- {
		linkers = append(linkers, "ld.lld-"+strconv.Itoa(int(release)))
	}
	t.linker, errs[1] = proc.Find("lld", linkers...)
	if v.mips16() {
		t.linker, errs[1] = findGNU("ld")
	}
	if triple, pkg := v.libgcc(); triple != "" {
		found, _ := filepath.Glob("/usr/lib/gcc-cross/" + triple + "/*/libgcc.a") // the pattern is well formed
		if len(found) == 0 {
			errs[2] = &proc.MissingError{Tool: "libgcc.a for " + triple, Package: pkg}
		} else {
			t.libgcc = found[len(found)-1]
		}
	}
	return t, errors.Join(errs[:]...)
}

// Ready returns an error that names each tool which Load needs for code of
// this kind, and cannot find.
func Ready(c Convention, revision6 bool) error {
	v := variant{order: binary.LittleEndian, word: c.Word, abiFlags: make([]byte, abiFlagsSize)}
	if c.BigEndian {
		v.order = binary.BigEndian
	}
	if c.SoftFloat {
		v.abiFlags[fieldFloat] = floatSoft
	}
	if revision6 {
		v.flags = arch32R6 | flagNaN2008
	}
	_, err := findTools(v)
	return err
}

// Load links an object, whose file is raw.
func Load(ctx context.Context, object *elf.File, raw []byte) (*machine.Loaded, error) {
	v, err := variantOf(object, raw)
	if err != nil {
		return nil, err
	}
	t, err := findTools(v)
	if err != nil {
		return nil, err
	}
	linked, err := linkObject(ctx, v, t, object, raw)
	if err != nil {
		return nil, err
	}
	image := linked.Image
	cpu, _ := v.processor()
	process, err := guest.Load(platform(v, []string{t.emulator, "-cpu", cpu}, linked.standard), image)
	if err != nil {
		return nil, err
	}
	return &machine.Loaded{Image: image, Processor: process, Convention: Convention{
		Word: v.word, BigEndian: v.order == binary.BigEndian, SoftFloat: v.softFloat(), globalPointer: image.Symbols["_gp"],
	}}, nil
}
