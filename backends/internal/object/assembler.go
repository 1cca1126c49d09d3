package object

import (
	"fmt"
	"slices"
)

// Label names a place in a function.
type Label int32

// JumpTable is an array of the addresses of labels.
type JumpTable struct {
	Symbol SymbolID
	Labels []Label
}

// Assembler receives the code of one function, in several passes. Each pass
// sees the labels where the one before left them, and jumps only ever grow, so
// the passes come to an end with every distance right.
type Assembler struct {
	*Format
	Code []byte
	// Listing is set on the pass that wants text: see List.
	Listing bool

	file     *File
	function SymbolID
	relocs   []reloc
	labels   int     // handed out in this pass
	places   []int64 // by label, from the last pass
	marks    []int64 // by label, from this pass
	jumps    []jump  // in this pass
	far      []bool  // by position in jumps
}

// jump is the span of offsets that one jump can reach in its short form.
type jump struct {
	target    Label
	low, high int64
}

// patientPasses bounds a chain of jumps that each push the next out of reach.
// After so many passes all jumps take their long form.
const patientPasses = 10

// DefineCode defines a function whose code is what emit writes. Emit is called
// more than once; it starts with the given number of labels.
func (f *File) DefineCode(id SymbolID, align int64, labels int, tables []JumpTable, emit func(*Assembler)) {
	a := &f.asm
	*a = Assembler{Format: f.format, file: f, function: id, Code: a.Code, relocs: a.relocs, jumps: a.jumps}
	pass := func() {
		a.Code, a.relocs, a.jumps, a.labels = a.Code[:0], a.relocs[:0], a.jumps[:0], labels
		a.places, a.marks = a.marks, make([]int64, max(labels, len(a.marks)))
		emit(a)
	}
	pass()
	for n := 1; a.growJumps(n >= patientPasses) || len(a.jumps) > 0 && !slices.Equal(a.places, a.marks); n++ {
		pass()
	}
	align = max(align, f.format.CodeAlign)
	f.define(id, text, align, int64(len(a.Code)), a.Code, a.relocs)
	f.list(id, align, func() {
		a.Listing = true
		pass()
	})
	for _, table := range tables {
		size := int64(len(table.Labels)) * a.Word
		data := Data{Size: size, Align: a.Word, ReadOnly: true, Bytes: make([]byte, size)}
		for i, label := range table.Labels {
			data.Pointers = append(data.Pointers, Pointer{int64(i) * a.Word, id, a.marks[label], a.LabelName(label)})
		}
		f.DefineData(table.Symbol, data)
	}
}

// growJumps gives the long form to each jump that fell short, or to all, and
// reports whether there was one.
func (a *Assembler) growJumps(all bool) bool {
	grew := false
	for i, j := range a.jumps {
		if at := a.marks[j.target]; !a.far[i] && (all || at < j.low || at > j.high) {
			a.far[i], grew = true, true
		}
	}
	return grew
}

// Here returns the offset of the next byte in the function.
func (a *Assembler) Here() int64 { return int64(len(a.Code)) }

// NewLabel returns a label for use within one instruction's expansion.
func (a *Assembler) NewLabel() Label {
	a.labels++
	if a.labels > len(a.marks) {
		a.marks = append(a.marks, 0)
	}
	return Label(a.labels - 1)
}

// Mark places a label here.
func (a *Assembler) Mark(label Label) {
	a.marks[label] = a.Here()
	if a.Listing {
		fmt.Fprintf(a.file.listing, "%s:\n", a.LabelName(label))
	}
}

// Place returns the offset of a label in the function.
func (a *Assembler) Place(label Label) int64 {
	if int(label) >= len(a.places) {
		return 0
	}
	return a.places[label]
}

// Near reports whether a jump may take its short form, which reaches from
// back bytes before here to forward bytes after. Every jump must ask, once.
func (a *Assembler) Near(target Label, back, forward int64) bool {
	a.jumps = append(a.jumps, jump{target, a.Here() - back, a.Here() + forward})
	if len(a.jumps) > len(a.far) {
		a.far = append(a.far, false)
	}
	return !a.far[len(a.jumps)-1]
}

// Function returns the symbol of the function being assembled.
func (a *Assembler) Function() SymbolID { return a.function }

// Reloc asks the linker to fill in the bytes that come next.
func (a *Assembler) Reloc(kind uint32, symbol SymbolID, addend int64) {
	a.relocs = append(a.relocs, reloc{a.Here(), kind, symbol, addend})
}

// List adds an instruction's text. Call it only when Listing is set.
func (a *Assembler) List(instruction string) {
	fmt.Fprintf(a.file.listing, "\t%s\n", instruction)
}

// SymbolName spells a symbol plus an offset.
func (a *Assembler) SymbolName(id SymbolID, offset int64) string { return a.file.spell(id, offset) }

// LabelName spells a label.
func (a *Assembler) LabelName(label Label) string {
	return fmt.Sprintf("%sBB%d_%d", a.LocalPrefix, a.function, label)
}
