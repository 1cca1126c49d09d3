package x86

import (
	"debug/elf"
	"encoding/binary"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
)

// relocate applies the relocations of every code model, static or PIC.
func relocate(r link.Relocation) error {
	var value uint64
	size, kind := 4, elf.R_X86_64(r.Type)
	switch kind {
	case elf.R_X86_64_NONE:
		return nil
	case elf.R_X86_64_32, elf.R_X86_64_32S:
		value = r.S
	case elf.R_X86_64_PC32, elf.R_X86_64_PLT32:
		value = r.S - r.P
	case elf.R_X86_64_GOTPCREL, elf.R_X86_64_GOTPCRELX, elf.R_X86_64_REX_GOTPCRELX:
		value = r.Slot - r.P
	case elf.R_X86_64_GOTPC32:
		value = r.GOT - r.P
	case elf.R_X86_64_64:
		value, size = r.S, 8
	case elf.R_X86_64_PC64:
		value, size = r.S-r.P, 8
	case elf.R_X86_64_GOTOFF64, elf.R_X86_64_PLTOFF64:
		value, size = r.S-r.GOT, 8
	case elf.R_X86_64_GOT64:
		value, size = r.Slot-r.GOT, 8
	case elf.R_X86_64_GOTPC64:
		value, size = r.GOT-r.P, 8
	default:
		return &machine.UnsupportedError{Reason: fmt.Sprintf("the linker lacks relocation %v", kind)}
	}
	value += uint64(r.Addend)
	if len(r.Place) < size {
		return link.ErrTruncated
	}
	fits := int64(value) == int64(int32(value))
	if kind == elf.R_X86_64_32 {
		fits = value>>32 == 0
	}
	if size == 4 && !fits {
		return &machine.UnsupportedError{Reason: fmt.Sprintf("an address is out of range for relocation %v", kind)}
	}
	machine.PutUint(binary.LittleEndian, r.Place[:size], value)
	return nil
}
