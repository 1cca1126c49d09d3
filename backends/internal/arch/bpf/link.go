package bpf

import (
	"debug/elf"
	"encoding/binary"
	"fmt"

	"github.com/cilium/ebpf/asm"

	"github.com/irrefute/irrefute/backends/internal/arch/bpf/vm"
	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
)

// The relocations of BPF, with the bytes that each covers. All keep their
// addend in the place.
const (
	relocWideLoad = 1 // R_BPF_64_64
	relocData64   = 2 // R_BPF_64_ABS64
	relocData32   = 3 // R_BPF_64_ABS32
	relocCall     = 10
)

func linkObject(object *elf.File) (*machine.Image, error) {
	order := object.ByteOrder
	image, err := link.Object(object, func(r link.Relocation) error { return relocate(order, r) })
	if err != nil {
		return nil, err
	}
	return image, rebaseJumpTables(object, image)
}

// rebaseJumpTables does a loader's job: LLVM fills jump tables with offsets
// into the code's section, and writes no relocations for them.
func rebaseJumpTables(object *elf.File, image *machine.Image) error {
	tables := image.Sections[link.JumpTables]
	if len(tables.Data) == 0 {
		return nil
	}
	for _, s := range object.Sections {
		if s.Flags&elf.SHF_EXECINSTR != 0 && s.Size > 0 && s.Name != ".text" {
			return &machine.UnsupportedError{Reason: "jump tables, with code outside .text"}
		}
	}
	for entries := tables.Data; len(entries) >= 8; entries = entries[8:] {
		image.Order.PutUint64(entries, image.Order.Uint64(entries)+image.Sections[".text"].Addr)
	}
	return nil
}

func relocate(order binary.ByteOrder, r link.Relocation) error {
	size, ok := map[uint32]int{relocWideLoad: 2 * vm.InstructionSize, relocData64: 8, relocData32: 4, relocCall: vm.InstructionSize}[r.Type]
	if !ok {
		return &machine.UnsupportedError{Reason: fmt.Sprintf("the linker lacks BPF relocation %d", r.Type)}
	}
	if len(r.Place) < size {
		return link.ErrTruncated
	}
	place := r.Place[:size]
	switch r.Type {
	case relocWideLoad:
		low, high := place[4:], place[vm.InstructionSize+4:]
		value := r.S + uint64(int32(order.Uint32(low)))
		order.PutUint32(low, uint32(value))
		order.PutUint32(high, uint32(value>>32))
	case relocCall:
		in := vm.Decode(order, place)
		if r.Imported {
			// An import is the helper function whose number is its address.
			in.Src, in.Imm = asm.R0, int32(r.S)
		} else {
			in.Imm += int32(int64(r.S-r.P) / vm.InstructionSize)
		}
		in.Encode(order, place)
	default:
		machine.PutUint(order, place, r.S+machine.Uint(order, place))
	}
	return nil
}
