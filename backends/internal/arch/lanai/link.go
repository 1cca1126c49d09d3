package lanai

import (
	"encoding/binary"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/arch/lanai/vm"
	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
)

// The relocations of Lanai. Each patches one word with an absolute address.
const (
	relocNone      = iota
	relocSmall     // R_LANAI_21
	relocSmallWord // R_LANAI_21_F
	relocBranch    // R_LANAI_25
	relocData      // R_LANAI_32
	relocHigh      // R_LANAI_HI16
	relocLow       // R_LANAI_LO16
)

// branchReach is the first address that a branch cannot name.
const branchReach = 1 << 25

func relocate(r link.Relocation) error {
	value := uint32(r.S + uint64(r.Addend))
	var mask uint32
	switch r.Type {
	case relocNone:
		return nil
	case relocSmall, relocSmallWord:
		return &machine.UnsupportedError{Reason: "Lanai's small code model and small sections, which need addresses below 2 MB"}
	case relocBranch:
		if value >= branchReach {
			return &machine.UnsupportedError{Reason: "a branch to an address above 32 MB"}
		}
		mask = branchReach - vm.WordSize
	case relocData:
		mask = 0xffff_ffff
	case relocHigh:
		// The low half is joined by an or, so nothing is carried into the high one.
		value, mask = value>>16, 0xffff
	case relocLow:
		mask = 0xffff
	default:
		return &machine.UnsupportedError{Reason: fmt.Sprintf("the linker lacks Lanai relocation %d", r.Type)}
	}
	if len(r.Place) < vm.WordSize {
		return link.ErrTruncated
	}
	binary.BigEndian.PutUint32(r.Place, binary.BigEndian.Uint32(r.Place)&^mask|value&mask)
	return nil
}
