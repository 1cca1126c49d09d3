package cover

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
)

// Landmark says that the code from some symbol on, up to the next landmark, belongs to a part. A linker
// keeps the objects of one library together, so a few symbols divide up a file that names little else.
type Landmark struct {
	// Symbol is the start of a name. If several have it, the lowest counts.
	Symbol string
	// Part is empty for code that is not to be watched.
	Part string
	// Ends is set if the part is instead the code before the symbol, back to the last landmark.
	Ends bool
}

// ErrNoLandmarks is the error of a file that has none of the code to watch.
var ErrNoLandmarks = errors.New("it has no symbols by which to find its parts")

// span is a range of addresses.
type span struct{ start, end uint64 }

// stretch is a range of addresses in one part.
type stretch struct {
	span
	Landmark
}

// stretches returns those of the named parts, the lowest first.
func stretches(f *elf.File, landmarks []Landmark) ([]stretch, error) {
	symbols, err := f.Symbols()
	if err != nil {
		symbols, _ = f.DynamicSymbols() // A stripped library still has these.
	}
	var all []stretch
	for _, mark := range landmarks {
		s := stretch{span{math.MaxUint64, math.MaxUint64}, mark}
		for i := range symbols {
			// A name with a dot is that of a piece, such as the cold one, which the linker puts elsewhere.
			if symbol := &symbols[i]; strings.HasPrefix(symbol.Name, mark.Symbol) && symbol.Value != 0 && elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && !strings.Contains(symbol.Name, ".") {
				s.start = min(s.start, symbol.Value)
			}
		}
		if s.start != math.MaxUint64 {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(all); i++ {
		if all[i-1].end = all[i].start; all[i].Ends {
			all[i-1].Part, all[i].Part = all[i].Part, ""
		}
	}
	if all = slices.DeleteFunc(all, func(s stretch) bool { return s.Part == "" }); len(all) == 0 {
		return nil, ErrNoLandmarks
	}
	return all, nil
}

// loaded is the bytes of a file that a process maps.
type loaded struct {
	segments []*elf.Prog
	data     []byte
}

// at returns where an address is in the file, and the bytes from there to the end of its segment.
func (l loaded) at(address uint64) (offset uint64, rest []byte) {
	for _, p := range l.segments {
		if p.Type == elf.PT_LOAD && address-p.Vaddr < p.Filesz && p.Off+p.Filesz <= uint64(len(l.data)) {
			offset = address - p.Vaddr + p.Off
			return offset, l.data[offset : p.Off+p.Filesz]
		}
	}
	return 0, nil
}

// functions returns the code that has unwinding information, in order. That is all that a C++ compiler wrote, and no data.
// The formats of .eh_frame_hdr and .eh_frame are in the Linux Standard Base.
func (l loaded) functions() ([]span, error) {
	// This is version 1, with an address relative to itself, a count, and a table relative to the header, each of four bytes.
	const usualHeader, headerSize, rowSize, sizeInEntry = "\x01\x1b\x03\x3b", 12, 8, 12
	i := slices.IndexFunc(l.segments, func(p *elf.Prog) bool { return p.Type == elf.PT_GNU_EH_FRAME })
	if i < 0 {
		return nil, errors.New("it has no table of its functions")
	}
	header := l.segments[i].Vaddr
	_, table := l.at(header)
	if len(table) < headerSize || string(table[:4]) != usualHeader {
		return nil, errors.New("its table of functions has an unknown form")
	}
	relative := func(b []byte) uint64 { return header + uint64(int32(binary.LittleEndian.Uint32(b))) }
	var functions []span
	for n, rows := binary.LittleEndian.Uint32(table[8:]), table[headerSize:]; n > 0 && len(rows) >= rowSize; n, rows = n-1, rows[rowSize:] {
		if _, entry := l.at(relative(rows[4:])); len(entry) >= sizeInEntry+4 {
			start := relative(rows)
			functions = append(functions, span{start, start + uint64(binary.LittleEndian.Uint32(entry[sizeInEntry:]))})
		}
	}
	return functions, nil
}

// blocks returns the offset of each block in the stretches, in order, and the parts that they make up.
func (l loaded) blocks(in []stretch) (offsets []uint32, parts []part, err error) {
	functions, err := l.functions()
	for _, s := range in {
		first := Block(len(offsets))
		for _, f := range functions {
			offset, code := l.at(f.start)
			inOrder := len(offsets) == 0 || offset > uint64(offsets[len(offsets)-1])
			if f.start >= s.start && f.start < s.end && f.end-f.start <= uint64(len(code)) && inOrder {
				offsets = heads(offsets, code[:f.end-f.start], uint32(offset))
			}
		}
		parts = append(parts, part{s.Part, first, Block(len(offsets))})
	}
	return offsets, parts, err
}
