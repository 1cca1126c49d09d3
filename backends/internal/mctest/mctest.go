// Package mctest holds the built-in encoders to llvm-mc: a listing, once
// assembled, must give the bytes of the object file that it describes.
package mctest

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
)

// Code checks the function that emit writes. Emit may name one outside symbol.
func Code(t *testing.T, triple string, format *object.Format, emit func(a *object.Assembler, outside object.SymbolID)) {
	t.Helper()
	file := object.NewFile(format, true)
	outside := file.Declare(object.Symbol{Name: "outside", Binding: elf.STB_GLOBAL})
	f := file.Declare(object.Symbol{Name: "f", Binding: elf.STB_GLOBAL})
	file.DefineCode(f, 0, 0, nil, func(a *object.Assembler) { emit(a, outside) })
	Compare(t, triple, file.Listing(), file.ELF())
}

// Compare assembles listing, and checks that each symbol has the same linkage
// and bytes as in ours. Fields that are relocated against a symbol defined in
// the file are left out: an assembler may resolve them, or name the section.
func Compare(t *testing.T, triple string, listing, ours []byte) {
	t.Helper()
	args := []string{"-triple=" + triple, "-filetype=obj", "--fatal-warnings", "-o", filepath.Join(t.TempDir(), "out.o")}
	if strings.HasPrefix(triple, "mips") {
		args = append(args, "-mcpu=mips32r2")
	}
	result, err := proc.Run(t.Context(), proc.Command{Path: testenv.Tool(t, "llvm-mc-22"), Args: args, Stdin: listing})
	if err != nil {
		t.Fatal(err)
	}
	if !result.OK() {
		t.Fatalf("llvm-mc: %s\n%.2000s", result.Status(), result.Stderr)
	}
	theirs, err := os.ReadFile(args[4])
	if err != nil {
		t.Fatal(err)
	}
	got, want := read(t, ours), read(t, theirs)
	for name, g := range got {
		if w, ok := want[name]; ok {
			g.compare(t, w)
		} else if !strings.HasPrefix(name, ".L") {
			t.Errorf("the listing does not define %s", name)
		}
	}
}

type definition struct {
	elf.Symbol
	data   []byte
	relocs map[uint64]reloc // by offset in data
}

type reloc struct {
	kind    uint32
	addend  int64
	outside string // the symbol, if it is undefined
}

func (got definition) compare(t *testing.T, want definition) {
	t.Helper()
	if got.Info != want.Info || got.Other != want.Other {
		t.Errorf("%s has info %#x and visibility %d, want %#x and %d", got.Name, got.Info, got.Other, want.Info, want.Other)
	}
	for at, r := range got.relocs {
		if r.outside == "" && int(at) < len(want.data) {
			copy(got.data[at:min(int(at)+8, len(got.data))], want.data[at:])
		} else if r != want.relocs[at] {
			t.Errorf("%s+%#x has the relocation %v, want %v", got.Name, at, r, want.relocs[at])
		}
	}
	if !bytes.Equal(got.data, want.data) {
		at := 0
		for at < min(len(got.data), len(want.data)) && got.data[at] == want.data[at] {
			at++
		}
		from := max(at-8, 0)
		t.Errorf("%s differs at %#x; from %#x it is\n% .24x, want\n% .24x", got.Name, at, from, got.data[from:], want.data[from:])
	}
}

func read(t *testing.T, data []byte) map[string]definition {
	t.Helper()
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	contents, relocs := make([][]byte, len(file.Sections)), map[elf.SectionIndex]map[uint64]reloc{}
	for i, s := range file.Sections {
		if s.Type == elf.SHT_NOBITS {
			contents[i] = make([]byte, s.Size)
		} else if contents[i], err = s.Data(); err != nil {
			t.Fatal(err)
		}
		if s.Type == elf.SHT_REL || s.Type == elf.SHT_RELA {
			relocs[elf.SectionIndex(s.Info)] = readRelocs(file, contents[i], s.Entsize, symbols)
		}
	}
	definitions := map[string]definition{}
	for _, s := range symbols {
		if s.Size == 0 || s.Section == elf.SHN_UNDEF {
			continue
		}
		d := definition{s, bytes.Clone(contents[s.Section][s.Value:][:s.Size]), map[uint64]reloc{}}
		for at, r := range relocs[s.Section] {
			if at-s.Value < s.Size {
				d.relocs[at-s.Value] = r
			}
		}
		definitions[s.Name] = d
	}
	return definitions
}

func readRelocs(file *elf.File, table []byte, entry uint64, symbols []elf.Symbol) map[uint64]reloc {
	relocs, order := map[uint64]reloc{}, file.ByteOrder
	for ; len(table) > 0; table = table[entry:] {
		at, symbol, r := uint64(order.Uint32(table)), elf.R_SYM32(order.Uint32(table[4:])), reloc{kind: elf.R_TYPE32(order.Uint32(table[4:]))}
		if file.Class == elf.ELFCLASS64 {
			at, symbol, r.kind = order.Uint64(table), elf.R_SYM64(order.Uint64(table[8:])), elf.R_TYPE64(order.Uint64(table[8:]))
		}
		if entry == 24 {
			r.addend = int64(order.Uint64(table[16:]))
		}
		if s := symbols[symbol-1]; s.Section == elf.SHN_UNDEF {
			r.outside = s.Name
		}
		relocs[at] = r
	}
	return relocs
}
