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
	Section    string // empty for the usual one

	kind         elf.SymType
	home         *section // nil while undefined
	offset, size int64
	referenced   bool
}

type section struct {
	name  string
	kind  elf.SectionType
	flags elf.SectionFlag

	data        []byte
	size, align int64
	relocs      []reloc
}

// The sections of symbols that name none.
var (
	text             = section{name: ".text", kind: elf.SHT_PROGBITS, flags: elf.SHF_EXECINSTR}
	readOnly         = section{name: ".rodata", kind: elf.SHT_PROGBITS}
	readOnlyPointers = section{name: ".data.rel.ro", kind: elf.SHT_PROGBITS, flags: elf.SHF_WRITE}
	writable         = section{name: ".data", kind: elf.SHT_PROGBITS, flags: elf.SHF_WRITE}
	zeroed           = section{name: ".bss", kind: elf.SHT_NOBITS, flags: elf.SHF_WRITE}
)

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
	sections []*section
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
	return f.Declare(Symbol{Name: fmt.Sprintf(".Ltable.%d", len(f.symbols))})
}

// DefineAlias defines a symbol as an offset from one that is defined already,
// and reports whether that one is.
func (f *File) DefineAlias(id, base SymbolID, offset int64) bool {
	s, b := &f.symbols[id], &f.symbols[base]
	s.kind, s.home, s.offset, s.size = b.kind, b.home, b.offset+offset, max(b.size-offset, 0)
	if f.listing != nil {
		f.listLinkage(id)
		fmt.Fprintf(f.listing, "\t.set %s, %s\n", f.spell(id, 0), f.spell(base, offset))
	}
	return b.home != nil
}

// sectionFor returns the section that s names, or else the usual one.
func (f *File) sectionFor(s *Symbol, usual section) *section {
	if s.Section != "" && s.Section != usual.name {
		usual.name, usual.kind = s.Section, elf.SHT_PROGBITS
	}
	for _, sec := range f.sections {
		if sec.name == usual.name && sec.kind == usual.kind && sec.flags == usual.flags {
			return sec
		}
	}
	f.sections = append(f.sections, &usual)
	return &usual
}

// define places a symbol of the given size at the end of its section. The
// bytes are data, then zeros.
func (f *File) define(id SymbolID, usual section, align, size int64, data []byte, relocs []reloc) {
	s := &f.symbols[id]
	sec := f.sectionFor(s, usual)
	s.kind, s.home, s.offset, s.size = elf.STT_OBJECT, sec, (sec.size+align-1)&^(align-1), size
	if sec.flags == elf.SHF_EXECINSTR {
		s.kind = elf.STT_FUNC
	}
	sec.size, sec.align = s.offset+size, max(sec.align, align)
	if sec.kind != elf.SHT_NOBITS {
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
	if s.kind == elf.STT_FUNC {
		kind = "function"
	}
	flags := [...]string{0: "a", elf.SHF_WRITE: "aw", elf.SHF_EXECINSTR: "ax"}[s.home.flags]
	contents := [...]string{elf.SHT_PROGBITS: "progbits", elf.SHT_NOBITS: "nobits"}[s.home.kind]
	fmt.Fprintf(f.listing, "\n\t.section %s,%q,@%s\n\t.balign %d\n", quote(s.home.name), flags, contents, align)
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

var plainName = regexp.MustCompile(`^\.?[A-Za-z_][A-Za-z0-9_.]*$`)

// quote keeps a name a name, whatever is in it.
func quote(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(name) + `"`
}

// spell returns a symbol plus an offset as an assembler expression.
func (f *File) spell(id SymbolID, offset int64) string {
	name := quote(f.symbols[id].Name)
	if offset == 0 {
		return name
	}
	return fmt.Sprintf("%s%+d", name, offset)
}

// Listing returns the assembly text of a file that keeps a listing.
func (f *File) Listing() []byte {
	for id, s := range f.symbols {
		if s.home == nil && s.referenced {
			f.listLinkage(SymbolID(id))
		}
	}
	f.listing.WriteString("\n\t.section .note.GNU-stack,\"\",@progbits\n")
	return f.listing.Bytes()
}
