package link

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
)

// Tool is a linker that runs as a child.
type Tool struct {
	Path string
	// Args put the image at machine.ImageBase.
	Args []string
	// Libraries are searched for the symbols of which Provides says so. The linker defines some of those itself.
	Libraries []string
	Provides  func(name string) bool
	// Mode returns bits for the address of an import that select an instruction set. Without
	// it an import is a function, for which the linker changes the instruction set as it must.
	Mode func(name string) uint64
}

// LLD finds ld.lld.
func LLD() (Tool, error) {
	names := []string{"ld.lld"}
	for release := ir.Latest; release >= ir.Oldest; release-- {
		names = append(names, "ld.lld-"+strconv.Itoa(int(release)))
	}
	path, err := proc.Find("lld", names...)
	return Tool{Path: path, Args: []string{"--threads=1", fmt.Sprintf("--image-base=%#x", machine.ImageBase)}}, err
}

// Program is what a tool has linked.
type Program struct {
	*machine.Image
	// All has every symbol, the local ones too.
	All []elf.Symbol
}

// Link makes an image of an object, whose file is raw. Each symbol that the object leaves undefined becomes an import.
func (t Tool) Link(ctx context.Context, object *elf.File, raw []byte) (*Program, error) {
	bound := slices.Clone(raw)
	imports, err := t.bind(object, bound)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(t.Args, []string{"-static", "-e0", "-znorelro", fmt.Sprintf("-zmax-page-size=%d", machine.PageSize), "input"}, t.Libraries)
	linked, failure, err := Transform(ctx, t.Path, args, bound)
	switch {
	case err != nil:
		return nil, err
	case failure != "":
		return nil, &machine.UnsupportedError{Reason: "the linker " + failure}
	}
	return readProgram(linked, imports)
}

// bind gives each undefined symbol in the file the address of a stub, and returns their names.
func (t Tool) bind(object *elf.File, file []byte) (imports []string, err error) {
	symbols, err := object.Symbols()
	if err != nil {
		return nil, &machine.MalformedError{Cause: fmt.Errorf("reading symbols: %w", err)}
	}
	// Where a symbol has its value, and its type, which its visibility and section follow.
	size, word, valueAt, infoAt := elf.Sym32Size, 4, 4, 12
	if object.Class == elf.ELFCLASS64 {
		size, word, valueAt, infoAt = elf.Sym64Size, 8, 8, 4
	}
	table := object.SectionByType(elf.SHT_SYMTAB)
	if table.Flags&elf.SHF_COMPRESSED != 0 {
		return nil, &machine.MalformedError{Cause: errors.New("its symbols are compressed")}
	}
	for i, s := range symbols {
		if s.Section != elf.SHN_UNDEF || s.Name == "" || s.Name == gotSymbol || t.Provides != nil && t.Provides(s.Name) {
			continue
		}
		if len(imports) == machine.MaxImports {
			return nil, ErrTooLarge
		}
		addr, kind := machine.StubAddress(len(imports)), elf.STT_FUNC
		if t.Mode != nil {
			addr, kind = addr|t.Mode(s.Name), elf.STT_NOTYPE
		}
		entry := file[table.Offset:][(i+1)*size:]
		machine.PutUint(object.ByteOrder, entry[valueAt:][:word], addr)
		entry[infoAt] = elf.ST_INFO(elf.STB_GLOBAL, kind)
		object.ByteOrder.PutUint16(entry[infoAt+2:], uint16(elf.SHN_ABS))
		imports = append(imports, s.Name)
	}
	return imports, nil
}

// complaint finds the first message of a linker or an assembler that is no warning.
var complaint = regexp.MustCompile(`(?m)(?:[Ee]rror|\)): (.*)$`)

// Transform runs a tool in a new folder that holds a file called input, and
// returns the file that it writes, or else how it failed.
func Transform(ctx context.Context, tool string, args []string, input []byte) (output []byte, failure string, err error) {
	dir, err := os.MkdirTemp("", "irrefute-link-")
	if err != nil {
		return nil, "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.WriteFile(filepath.Join(dir, "input"), input, 0o600); err != nil {
		return nil, "", err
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

func readProgram(data []byte, imports []string) (*Program, error) {
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("reading the linker's output: %w", err)
	}
	image := &machine.Image{Memory: machine.Memory{Order: f.ByteOrder}, Symbols: map[string]uint64{}, Sections: map[string]machine.Span{}, Imports: imports}
	for _, p := range f.Progs {
		if p.Type != elf.PT_LOAD {
			continue
		}
		if p.Vaddr < machine.ImageBase || p.Memsz > machine.ImageLimit || p.Vaddr+p.Memsz > machine.ImageBase+machine.ImageLimit {
			return nil, ErrTooLarge
		}
		contents := make([]byte, max(p.Memsz, p.Filesz))
		if _, err := io.ReadFull(p.Open(), contents[:p.Filesz]); err != nil {
			return nil, fmt.Errorf("reading the linker's output: %w", err)
		}
		image.Segments = append(image.Segments, machine.Segment{
			Span: machine.Span{Addr: p.Vaddr, Data: contents}, Writable: p.Flags&elf.PF_W != 0, Executable: p.Flags&elf.PF_X != 0,
		})
	}
	for _, s := range f.Sections {
		if contents, ok := image.Bytes(s.Addr, s.Size, false); ok {
			image.Sections[s.Name] = machine.Span{Addr: s.Addr, Data: contents}
		}
	}
	symbols, err := f.Symbols()
	for _, s := range symbols {
		image.Symbols[s.Name] = s.Value
	}
	return &Program{Image: image, All: symbols}, err
}
