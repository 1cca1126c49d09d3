// Package object collects code and data, and writes them as an ELF
// relocatable object or as assembly text.
//
// Both forms come from the same calls, so they describe the same bytes.
// Relocations always name a symbol, never a section.
package object

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
)

// Format is a target's flavour of ELF and of assembly text.
type Format struct {
	Machine   elf.Machine
	Flags     uint32
	Word      int64 // bytes of an address
	BigEndian bool
	// Addends says that relocations carry their addends. Otherwise an addend is
	// written at the place that is relocated.
	Addends      bool
	PointerReloc uint32
	CodeAlign    int64
	// Preamble opens the assembly text. Labels there begin with LocalPrefix.
	Preamble, LocalPrefix string
}

// Order returns the byte order.
func (f *Format) Order() binary.AppendByteOrder {
	if f.BigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// AppendWord appends an address-sized number.
func (f *Format) AppendWord(data []byte, n int64) []byte {
	if f.Word == 4 {
		return f.Order().AppendUint32(data, uint32(n))
	}
	return f.Order().AppendUint64(data, uint64(n))
}

// SymbolID names a symbol of a File. The first is 1.
type SymbolID int32

// Symbol is a name for code or data, defined here or elsewhere.
type Symbol struct {
	Name       string
	Binding    elf.SymBind
	Visibility elf.SymVis

	kind         elf.SymType
	section      sectionID
	offset, size int64
	referenced   bool
}

type sectionID uint8

const (
	undefined sectionID = iota
	text
	readOnly
	readOnlyPointers
	writable
	zeroed
	sectionCount
)

type sectionKind struct {
	name      string
	directive string
	kind      elf.SectionType
	flags     elf.SectionFlag
}

var sectionKinds = [sectionCount]sectionKind{
	text:             {".text", ".text", elf.SHT_PROGBITS, elf.SHF_EXECINSTR},
	readOnly:         {".rodata", `.section .rodata,"a",@progbits`, elf.SHT_PROGBITS, 0},
	readOnlyPointers: {".data.rel.ro", `.section .data.rel.ro,"aw",@progbits`, elf.SHT_PROGBITS, elf.SHF_WRITE},
	writable:         {".data", ".data", elf.SHT_PROGBITS, elf.SHF_WRITE},
	zeroed:           {".bss", `.section .bss,"aw",@nobits`, elf.SHT_NOBITS, elf.SHF_WRITE},
}

type section struct {
	data        []byte
	size, align int64
	relocs      []reloc
}

type reloc struct {
	offset int64
	kind   uint32
	symbol SymbolID
	addend int64
}

// File is an object file in the making.
type File struct {
	format   *Format
	symbols  []Symbol
	sections [sectionCount]section
	listing  *bytes.Buffer // nil unless assembly text is wanted
	asm      Assembler
}

// NewFile returns an empty file, which keeps a listing if asked to.
func NewFile(format *Format, listing bool) *File {
	f := &File{format: format, symbols: make([]Symbol, 1)}
	if listing {
		f.listing = bytes.NewBufferString(format.Preamble)
	}
	return f
}

// Declare adds a symbol, as yet undefined.
func (f *File) Declare(s Symbol) SymbolID {
	f.symbols = append(f.symbols, s)
	return SymbolID(len(f.symbols) - 1)
}

// DeclareLocal adds a symbol of the compiler's own.
func (f *File) DeclareLocal() SymbolID {
	return f.Declare(Symbol{Name: fmt.Sprintf("%stmp.%d", f.format.LocalPrefix, len(f.symbols))})
}

// DefineAlias defines a symbol as an offset from one that is defined already,
// and reports whether that one is.
func (f *File) DefineAlias(id, base SymbolID, offset int64) bool {
	s, b := &f.symbols[id], &f.symbols[base]
	s.kind, s.section, s.offset, s.size = b.kind, b.section, b.offset+offset, max(b.size-offset, 0)
	if f.listing != nil {
		f.listLinkage(id)
		fmt.Fprintf(f.listing, "\t.set %s, %s\n", f.spell(id, 0), f.spell(base, offset))
	}
	return b.section != undefined
}

// define places a symbol of the given size at the end of a section. The
// bytes are data, then zeros.
func (f *File) define(id SymbolID, in sectionID, align, size int64, data []byte, relocs []reloc) {
	sec, s := &f.sections[in], &f.symbols[id]
	s.kind, s.section, s.offset, s.size = elf.STT_OBJECT, in, (sec.size+align-1)&^(align-1), size
	if in == text {
		s.kind = elf.STT_FUNC
	}
	sec.size, sec.align = s.offset+size, max(sec.align, align)
	if in != zeroed {
		sec.data = append(sec.data, make([]byte, sec.size-int64(len(sec.data)))...)
		copy(sec.data[s.offset:], data)
	}
	for _, r := range relocs {
		r.offset += s.offset
		sec.relocs = append(sec.relocs, r)
		f.symbols[r.symbol].referenced = true
	}
}

// list adds a defined symbol to the listing, around what body adds.
func (f *File) list(id SymbolID, align int64, body func()) {
	if f.listing == nil {
		return
	}
	s, name, kind := &f.symbols[id], f.spell(id, 0), "object"
	if s.section == text {
		kind = "function"
	}
	fmt.Fprintf(f.listing, "\n\t%s\n\t.balign %d\n", sectionKinds[s.section].directive, align)
	f.listLinkage(id)
	fmt.Fprintf(f.listing, "\t.type %s,@%s\n%[1]s:\n", name, kind)
	body()
	fmt.Fprintf(f.listing, "\t.size %s, .-%[1]s\n", name)
}

func (f *File) listLinkage(id SymbolID) {
	s := &f.symbols[id]
	for _, directive := range []string{
		[...]string{elf.STB_GLOBAL: ".globl", elf.STB_WEAK: ".weak"}[s.Binding],
		[...]string{elf.STV_HIDDEN: ".hidden", elf.STV_PROTECTED: ".protected"}[s.Visibility],
	} {
		if directive != "" {
			fmt.Fprintf(f.listing, "\t%s %s\n", directive, f.spell(id, 0))
		}
	}
}

var plainName = regexp.MustCompile(`^(\.L|[A-Za-z_])[A-Za-z0-9_.]*$`)

// spell returns a symbol plus an offset as an assembler expression.
func (f *File) spell(id SymbolID, offset int64) string {
	name := f.symbols[id].Name
	if !plainName.MatchString(name) {
		name = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(name) + `"`
	}
	if offset == 0 {
		return name
	}
	return fmt.Sprintf("%s%+d", name, offset)
}

// Listing returns the assembly text of a file that keeps a listing.
func (f *File) Listing() []byte {
	for id, s := range f.symbols {
		if s.section == undefined && s.referenced {
			f.listLinkage(SymbolID(id))
		}
	}
	f.listing.WriteString("\n\t.section .note.GNU-stack,\"\",@progbits\n")
	return f.listing.Bytes()
}
