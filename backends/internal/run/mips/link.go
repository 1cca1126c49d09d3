package mips

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
)

// fromLibgcc reports whether a helper comes from libgcc. Division is called
// often, and is plain integer code; our own helpers serve everything else.
func fromLibgcc(v variant, name string) bool {
	mode := "di3"
	if v.word == 8 {
		mode = "ti3"
	}
	switch operation, _ := strings.CutSuffix(name, mode); operation {
	case "__div", "__udiv", "__mod", "__umod":
		return operation != name
	}
	return false
}

// executable is a linked program.
type executable struct {
	*machine.Image
	standard []machine.Range // its functions that are in neither microMIPS nor Mips16
}

// otherCompressed is the bit of a symbol's st_other that both of those set.
const otherCompressed = 0x80

func linkObject(ctx context.Context, v variant, t tools, object *elf.File, raw []byte) (*executable, error) {
	symbols, err := object.Symbols()
	if err != nil {
		return nil, &machine.MalformedError{Cause: fmt.Errorf("reading symbols: %w", err)}
	}
	var imports []string
	var script strings.Builder
	for _, s := range symbols {
		provided := s.Name == "_gp_disp" || s.Name == "__gnu_local_gp" || t.libgcc != "" && fromLibgcc(v, s.Name)
		if s.Section != elf.SHN_UNDEF || s.Name == "" || provided {
			continue
		}
		if strings.ContainsAny(s.Name, "\"\n") {
			return nil, &machine.UnsupportedError{Reason: fmt.Sprintf("the linker cannot be told about a symbol called %q", s.Name)}
		}
		if len(imports) == machine.MaxImports {
			return nil, link.ErrTooLarge
		}
		addr := machine.StubAddress(len(imports))
		if v.microMIPS() && s.Name != "__stack_chk_guard" { // the one import that is data
			addr |= 1
		}
		fmt.Fprintf(&script, "\"%s\" = %#x;\n", s.Name, addr)
		imports = append(imports, s.Name)
	}

	args := []string{"--threads=1", fmt.Sprintf("--image-base=%#x", machine.ImageBase)}
	if v.mips16() {
		args = []string{byteOrderFlag(v.order == binary.BigEndian), fmt.Sprintf("-Ttext-segment=%#x", machine.ImageBase)}
	}
	args = append(args, "-static", "-e0", "-znorelro", fmt.Sprintf("-zmax-page-size=%d", machine.PageSize), "code.o", "imports.ld")
	if t.libgcc != "" {
		args = append(args, t.libgcc)
	}
	linked, failure, err := transform(ctx, t.linker, args, map[string][]byte{"code.o": raw, "imports.ld": []byte(script.String())})
	switch {
	case err != nil:
		return nil, err
	case failure != "":
		return nil, &machine.UnsupportedError{Reason: "the linker " + failure}
	}
	return readExecutable(linked, imports)
}

// complaint finds the first message of a linker or an assembler that is no warning.
var complaint = regexp.MustCompile(`(?m)(?:[Ee]rror|\)): (.*)$`)

// transform runs a tool in a new folder that holds files, and returns the file
// that it writes, or else how it failed.
func transform(ctx context.Context, tool string, args []string, files map[string][]byte) (output []byte, failure string, err error) {
	dir, err := os.MkdirTemp("", "irrefute-mips-")
	if err != nil {
		return nil, "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	for name, contents := range files {
		if err := os.WriteFile(filepath.Join(dir, name), contents, 0o600); err != nil {
			return nil, "", err
		}
	}
	result, err := proc.Run(ctx, proc.Command{Path: tool, Args: append(args, "-o", "output"), Dir: dir})
	if err != nil {
		return nil, "", err
	}
	if !result.OK() {
		failure = result.Status()
		if message := complaint.FindSubmatch(result.Stderr); message != nil {
			failure += ": " + string(message[1])
		}
		return nil, failure, nil
	}
	output, err = os.ReadFile(filepath.Join(dir, "output"))
	return output, "", err
}

func readExecutable(data []byte, imports []string) (*executable, error) {
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("reading the linker's output: %w", err)
	}
	image := &machine.Image{Memory: machine.Memory{Order: f.ByteOrder}, Symbols: map[string]uint64{}, Imports: imports}
	for _, p := range f.Progs {
		if p.Type != elf.PT_LOAD {
			continue
		}
		if p.Vaddr < machine.ImageBase || p.Memsz > machine.ImageLimit || p.Vaddr+p.Memsz > machine.ImageBase+machine.ImageLimit {
			return nil, link.ErrTooLarge
		}
		contents := make([]byte, max(p.Memsz, p.Filesz))
		if _, err := io.ReadFull(p.Open(), contents[:p.Filesz]); err != nil {
			return nil, fmt.Errorf("reading the linker's output: %w", err)
		}
		image.Segments = append(image.Segments, machine.Segment{
			Span: machine.Span{Addr: p.Vaddr, Data: contents}, Writable: p.Flags&elf.PF_W != 0, Executable: p.Flags&elf.PF_X != 0,
		})
	}
	symbols, err := f.Symbols()
	linked := &executable{Image: image}
	for _, s := range symbols {
		image.Symbols[s.Name] = s.Value
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Other&otherCompressed == 0 && s.Value%2 == 0 {
			linked.standard = append(linked.standard, machine.Range{Addr: s.Value, Size: s.Size})
		}
	}
	return linked, err
}
