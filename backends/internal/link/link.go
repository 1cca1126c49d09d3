// Package link turns one relocatable ELF object into an image, without any
// outside tool. Each symbol that the object leaves undefined becomes an
// import. The object is untrusted: whatever it holds gives an error at worst.
package link

import (
	"debug/elf"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// Relocation is one place to patch.
type Relocation struct {
	Type uint32
	// Place is the rest of the section from the place on, and P its address.
	Place []byte
	P     uint64
	// S is the symbol's address, and Slot that of a word that holds S.
	S, Slot  uint64
	Addend   int64 // zero if the addend lies in the place
	Imported bool
	GOT      uint64 // where the slots start
}

// Relocator patches a place, which has at least one byte.
type Relocator func(Relocation) error

// ErrTruncated is the error of a relocation that runs past its section.
var ErrTruncated = errors.New("a relocation lies outside its section")

// JumpTables is the name of the section that has BPF's jump tables.
const JumpTables = ".jumptables"

const gotSymbol = "_GLOBAL_OFFSET_TABLE_"

type linker struct {
	file     *elf.File
	symbols  []elf.Symbol
	image    *machine.Image
	sections []machine.Span // by section index; Addr is 0 if not loaded
	values   []uint64       // by symbol index
	got      uint64
	word     int // the size of an address
}

// Object links a 32-bit or 64-bit object at machine.ImageBase.
func Object(f *elf.File, patch Relocator) (*machine.Image, error) {
	image, err := link(f, patch)
	if _, sound := errors.AsType[*machine.UnsupportedError](err); err != nil && !sound {
		return nil, &machine.MalformedError{Cause: err}
	}
	return image, err
}

func link(f *elf.File, patch Relocator) (*machine.Image, error) {
	symbols, err := f.Symbols()
	if err != nil {
		return nil, fmt.Errorf("reading symbols: %w", err)
	}
	l := &linker{
		file: f, symbols: append([]elf.Symbol{{}}, symbols...),
		image:    &machine.Image{Memory: machine.Memory{Order: f.ByteOrder}, Symbols: map[string]uint64{}, Sections: map[string]machine.Span{}},
		sections: make([]machine.Span, len(f.Sections)),
		word:     8,
	}
	if f.Class == elf.ELFCLASS32 {
		l.word = 4
	}
	l.values = make([]uint64, len(l.symbols))
	if err := l.layOut(); err != nil {
		return nil, err
	}
	if err := l.resolve(); err != nil {
		return nil, err
	}
	for _, s := range f.Sections {
		if s.Type == elf.SHT_REL || s.Type == elf.SHT_RELA {
			if err := l.relocate(s, patch); err != nil {
				return nil, fmt.Errorf("%s: %w", s.Name, err)
			}
		}
	}
	return l.image, nil
}

// cursor hands out addresses.
type cursor struct {
	next     uint64
	overflow bool
}

func (c *cursor) take(size, align uint64) uint64 {
	if size > machine.ImageLimit || align > machine.ImageLimit || align&(align-1) != 0 {
		c.overflow = true
		return c.next
	}
	at := machine.AlignUp(c.next, max(align, 1))
	c.next = at + size
	c.overflow = c.overflow || c.next > machine.ImageBase+machine.ImageLimit
	return at
}

// ErrTooLarge is the error of an object that does not fit the address map.
var ErrTooLarge error = &machine.UnsupportedError{Reason: fmt.Sprintf("code and globals take more than %d MB", machine.ImageLimit>>20)}

// layOut makes three segments: code, constants with the GOT, and variables.
func (l *linker) layOut() error {
	c := cursor{next: machine.ImageBase}
	for _, kind := range []elf.SectionFlag{elf.SHF_EXECINSTR, 0, elf.SHF_WRITE} {
		start := c.take(0, machine.PageSize)
		var members []int
		for i, s := range l.file.Sections {
			if loaded(s) && s.Flags&(elf.SHF_EXECINSTR|elf.SHF_WRITE) == kind {
				l.sections[i].Addr = c.take(s.Size, s.Addralign)
				members = append(members, i)
			}
		}
		if kind == 0 {
			l.got = c.take(8*uint64(len(l.symbols)), 8)
		}
		for i, s := range l.symbols {
			if kind == elf.SHF_WRITE && s.Section == elf.SHN_COMMON {
				l.values[i] = c.take(s.Size, s.Value)
			}
		}
		// A wide access to an aligned global may run past the end of the last one.
		c.take(64, 1)
		if c.overflow {
			return ErrTooLarge
		}
		data := make([]byte, c.next-start)
		l.image.Segments = append(l.image.Segments, machine.Segment{
			Span: machine.Span{Addr: start, Data: data}, Writable: kind == elf.SHF_WRITE, Executable: kind == elf.SHF_EXECINSTR,
		})
		for _, i := range members {
			s := l.file.Sections[i]
			l.sections[i].Data = data[l.sections[i].Addr-start:][:s.Size]
			l.image.Sections[s.Name] = l.sections[i]
			if s.Type == elf.SHT_NOBITS {
				continue
			}
			contents, err := s.Data()
			if err != nil {
				return fmt.Errorf("reading %s: %w", s.Name, err)
			}
			copy(l.sections[i].Data, contents)
		}
	}
	return nil
}

// loaded takes in BPF's jump tables, which LLVM does not mark as part of the program.
func loaded(s *elf.Section) bool {
	return s.Flags&elf.SHF_ALLOC != 0 || s.Name == JumpTables
}

func (l *linker) resolve() error {
	for i, s := range l.symbols {
		switch {
		case i == 0 || s.Section == elf.SHN_COMMON:
		case s.Name == gotSymbol:
			l.values[i] = l.got
		case s.Section == elf.SHN_UNDEF && len(l.image.Imports) == machine.MaxImports:
			return ErrTooLarge
		case s.Section == elf.SHN_UNDEF:
			l.values[i] = machine.StubAddress(len(l.image.Imports))
			l.image.Imports = append(l.image.Imports, s.Name)
		case s.Section == elf.SHN_ABS:
			l.values[i] = s.Value
		case int(s.Section) < len(l.sections):
			l.values[i] = l.sections[s.Section].Addr + s.Value
		default:
			return fmt.Errorf("symbol %q lies in section %d, which does not exist", s.Name, s.Section)
		}
		if elf.ST_BIND(s.Info) != elf.STB_LOCAL {
			l.image.Symbols[s.Name] = l.values[i]
		}
		slot, _ := l.image.Bytes(l.got+8*uint64(i), 8, false)
		machine.PutUint(l.file.ByteOrder, slot[:l.word], l.values[i])
	}
	return nil
}

func (l *linker) relocate(table *elf.Section, patch Relocator) error {
	if int(table.Info) >= len(l.sections) {
		return errors.New("it relocates a section that does not exist")
	}
	section := l.sections[table.Info]
	if section.Addr == 0 {
		return nil
	}
	data, err := table.Data()
	if err != nil {
		return err
	}
	// An entry is two or three words: the offset, the symbol with the type, and the addend.
	size := 2 * l.word
	if table.Type == elf.SHT_RELA {
		size += l.word
	}
	for ; len(data) >= size; data = data[size:] {
		field := func(i int) uint64 { return machine.Uint(l.file.ByteOrder, data[i*l.word:][:l.word]) }
		offset, info := field(0), field(1)
		if l.word == 4 {
			info = elf.R_INFO(elf.R_SYM32(uint32(info)), elf.R_TYPE32(uint32(info)))
		}
		symbol := int(elf.R_SYM64(info))
		if offset >= uint64(len(section.Data)) || symbol >= len(l.symbols) {
			return ErrTruncated
		}
		r := Relocation{
			Type: elf.R_TYPE64(info), Place: section.Data[offset:], P: section.Addr + offset,
			S: l.values[symbol], Slot: l.got + 8*uint64(symbol), GOT: l.got,
			Imported: l.symbols[symbol].Section == elf.SHN_UNDEF,
		}
		if table.Type == elf.SHT_RELA {
			unused := 64 - 8*l.word
			r.Addend = int64(field(2)<<unused) >> unused
		}
		if err := patch(r); err != nil {
			return err
		}
	}
	return nil
}
