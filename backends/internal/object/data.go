package object

import (
	"bytes"
	"fmt"
	"slices"
)

// Pointer is an address that the linker fills in.
type Pointer struct {
	Offset int64
	Symbol SymbolID
	Addend int64

	spelling string // where the listing has a better name than symbol plus addend
}

// Data is the initial value of a variable.
type Data struct {
	Size, Align int64
	ReadOnly    bool
	Bytes       []byte    // zeros follow, up to Size
	Pointers    []Pointer // in order of offset, and within Bytes
}

func (d *Data) section() section {
	switch {
	case d.ReadOnly && len(d.Pointers) > 0:
		return readOnlyPointers
	case d.ReadOnly:
		return readOnly
	case len(d.Pointers) > 0 || len(bytes.TrimRight(d.Bytes, "\x00")) > 0:
		return writable
	}
	return zeroed
}

// DefineData defines a variable.
func (f *File) DefineData(id SymbolID, d Data) {
	relocs := make([]reloc, len(d.Pointers))
	for i, p := range d.Pointers {
		relocs[i] = reloc{p.Offset, f.format.PointerReloc, p.Symbol, p.Addend}
		if !f.format.Addends {
			copy(d.Bytes[p.Offset:], f.format.AppendWord(nil, p.Addend))
		}
	}
	f.define(id, d.section(), d.Align, d.Size, d.Bytes, relocs)
	f.list(id, d.Align, func() {
		at := int64(0)
		for _, p := range d.Pointers {
			f.listBytes(d.Bytes[at:p.Offset], p.Offset-at)
			if p.spelling == "" {
				p.spelling = f.spell(p.Symbol, p.Addend)
			}
			fmt.Fprintf(f.listing, "\t.%dbyte %s\n", f.format.Word, p.spelling)
			at = p.Offset + f.format.Word
		}
		f.listBytes(d.Bytes[at:], d.Size-at)
	})
}

// listBytes lists data, and then zeros up to size.
func (f *File) listBytes(data []byte, size int64) {
	data = bytes.TrimRight(data, "\x00")
	for line := range slices.Chunk(data, 16) {
		separator := "\t.byte "
		for _, b := range line {
			fmt.Fprintf(f.listing, "%s%d", separator, b)
			separator = ", "
		}
		f.listing.WriteByte('\n')
	}
	if zeros := size - int64(len(data)); zeros > 0 {
		fmt.Fprintf(f.listing, "\t.zero %d\n", zeros)
	}
}
