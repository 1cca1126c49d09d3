package object

import (
	"debug/elf"
	"encoding/binary"
)

// record appends the fields of ELF structures, whose 32-bit and 64-bit forms
// mostly differ only in the size of a word.
type record struct {
	format *Format
	data   []byte
}

func (r *record) byte(n ...byte) { r.data = append(r.data, n...) }
func (r *record) half(n int)     { r.data = r.order().AppendUint16(r.data, uint16(n)) }
func (r *record) long(n int)     { r.data = r.order().AppendUint32(r.data, uint32(n)) }
func (r *record) word(n int64)   { r.data = r.format.AppendWord(r.data, n) }

func (r *record) order() binary.AppendByteOrder { return r.format.Order() }

func (r *record) pad() {
	for len(r.data)%8 != 0 {
		r.byte(0)
	}
}

// stringTable serves for the names of both sections and symbols.
type stringTable []byte

func (t *stringTable) add(s string) int {
	at := len(*t)
	*t = append(append(*t, s...), 0)
	return at
}

type elfSection struct {
	name               string
	kind               elf.SectionType
	flags              elf.SectionFlag
	data               []byte
	size, align, entry int64
	link, info         int
}

// The tables come first, so that other sections can refer to them by number.
const (
	stringsIndex = 1
	symbolsIndex = 2
)

// ELF returns the file as a relocatable object.
func (f *File) ELF() []byte {
	sections := make([]elfSection, symbolsIndex+1)
	sectionIndex := map[*section]int{}
	for _, s := range f.sections {
		sectionIndex[s] = len(sections)
		sections = append(sections, elfSection{
			name: s.name, kind: s.kind, flags: s.flags | elf.SHF_ALLOC, data: s.data, size: s.size, align: s.align,
		})
	}
	names := stringTable{0}
	var symbolIndex []int
	sections[symbolsIndex], symbolIndex = f.symbolTable(&names, sectionIndex)
	for _, s := range f.sections {
		if len(s.relocs) > 0 {
			sections = append(sections, f.relocTable(s, sectionIndex[s], symbolIndex))
		}
	}
	sections = append(sections, elfSection{name: ".note.GNU-stack", kind: elf.SHT_PROGBITS, align: 1})
	sections[stringsIndex] = elfSection{name: ".strtab", kind: elf.SHT_STRTAB, align: 1}
	return f.layOut(sections, names)
}

// symbolTable returns the table, locals first as ELF demands, and the index in
// it of each SymbolID.
func (f *File) symbolTable(names *stringTable, sectionIndex map[*section]int) (elfSection, []int) {
	entry := 8 + 2*f.format.Word
	r := record{f.format, make([]byte, entry, entry*int64(len(f.symbols)))}
	index := make([]int, len(f.symbols))
	count := 1
	write := func(local bool) {
		for id, s := range f.symbols {
			if (s.Binding == elf.STB_LOCAL) != local || s.home == nil && !s.referenced {
				continue
			}
			index[id] = count
			count++
			r.symbol(&s, names.add(s.Name), sectionIndex[s.home])
		}
	}
	write(true)
	locals := count
	write(false)
	return elfSection{
		name: ".symtab", kind: elf.SHT_SYMTAB, data: r.data, align: f.format.Word, entry: entry, link: stringsIndex, info: locals,
	}, index
}

func (r *record) symbol(s *Symbol, name, section int) {
	extent := func() { r.word(s.offset); r.word(s.size) }
	r.long(name)
	if r.format.Word == 4 {
		extent()
	}
	r.byte(elf.ST_INFO(s.Binding, s.kind), byte(s.Visibility))
	r.half(section)
	if r.format.Word == 8 {
		extent()
	}
}

func (f *File) relocTable(s *section, target int, symbolIndex []int) elfSection {
	r := record{format: f.format}
	for _, rel := range s.relocs {
		r.word(rel.offset)
		if symbol := uint32(symbolIndex[rel.symbol]); f.format.Word == 4 {
			r.word(int64(elf.R_INFO32(symbol, rel.kind)))
		} else {
			r.word(int64(elf.R_INFO(symbol, rel.kind)))
		}
		if f.format.Addends {
			r.word(rel.addend)
		}
	}
	prefix, kind := ".rel", elf.SHT_REL
	if f.format.Addends {
		prefix, kind = ".rela", elf.SHT_RELA
	}
	return elfSection{
		name: prefix + s.name, kind: kind, flags: elf.SHF_INFO_LINK, data: r.data,
		align: f.format.Word, entry: int64(len(r.data) / len(s.relocs)), link: symbolsIndex, info: target,
	}
}

// layOut writes the header, the section headers and then the contents.
func (f *File) layOut(sections []elfSection, names stringTable) []byte {
	nameAt := make([]int, len(sections))
	for i, s := range sections[1:] {
		nameAt[i+1] = names.add(s.name)
	}
	sections[stringsIndex].data = names

	word := int(f.format.Word)
	headerSize, sectionHeaderSize := 40+3*word, 16+6*word
	head := record{format: f.format}
	head.header(headerSize, sectionHeaderSize, len(sections))
	head.byte(make([]byte, sectionHeaderSize)...)
	body := record{f.format, make([]byte, headerSize+len(sections)*sectionHeaderSize)}
	for i, s := range sections[1:] {
		body.pad()
		head.long(nameAt[i+1])
		head.long(int(s.kind))
		for _, n := range []int64{int64(s.flags), 0, int64(len(body.data)), max(s.size, int64(len(s.data)))} {
			head.word(n)
		}
		head.long(s.link)
		head.long(s.info)
		head.word(s.align)
		head.word(s.entry)
		body.byte(s.data...)
	}
	copy(body.data, head.data)
	return body.data
}

func (r *record) header(size, sectionHeaderSize, sections int) {
	class, order := elf.ELFCLASS64, elf.ELFDATA2LSB
	if r.format.Word == 4 {
		class = elf.ELFCLASS32
	}
	if r.format.BigEndian {
		order = elf.ELFDATA2MSB
	}
	r.byte([]byte(elf.ELFMAG)...)
	r.byte(byte(class), byte(order), byte(elf.EV_CURRENT))
	r.byte(make([]byte, elf.EI_NIDENT-len(r.data))...)
	r.half(int(elf.ET_REL))
	r.half(int(r.format.Machine))
	r.long(int(elf.EV_CURRENT))
	r.word(0)           // no entry point
	r.word(0)           // no program headers
	r.word(int64(size)) // the section headers come next
	r.long(int(r.format.Flags))
	for _, n := range []int{size, 0, 0, sectionHeaderSize, sections, stringsIndex} {
		r.half(n)
	}
}
