package mips

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// Bits of an ELF header's flags.
const (
	flagN32       = 0x0000_0020
	flagNaN2008   = 0x0000_0400
	flagMicroMIPS = 0x0200_0000
	flagMIPS16    = 0x0400_0000
	flagArch      = 0xf000_0000
	arch32R6      = 0x9000_0000
	arch64R6      = 0xa000_0000
)

// The .MIPS.abiflags section: its size, the offsets of fields, and their values.
const (
	abiFlagsSize = 24
	fieldLevel   = 2
	fieldRev     = 3
	fieldFloat   = 7
	fieldISAExt  = 8
	fieldASEs    = 12

	floatSingle = 2
	floatSoft   = 3

	extOcteonP = 3
	extOcteon  = 5

	aseDSP   = 0x0001
	aseDSPR2 = 0x0002
	aseMSA   = 0x0200
)

// variant is the kind of MIPS that an object was compiled for. Reading it from
// the object lets any of llc's options, or a function's attributes, steer the
// choice of processor and library.
type variant struct {
	order    binary.ByteOrder
	word     int
	flags    uint32
	abiFlags []byte // nil if the object does not say
}

func variantOf(f *elf.File, raw []byte) (variant, error) {
	v := variant{order: f.ByteOrder, word: 4}
	flagsAt := 36 // debug/elf does not keep e_flags
	if f.Class == elf.ELFCLASS64 {
		v.word, flagsAt = 8, 48
	}
	v.flags = v.order.Uint32(raw[flagsAt:])
	if s := f.SectionByType(elf.SHT_MIPS_ABIFLAGS); s != nil {
		data, err := s.Data()
		if err != nil || len(data) != abiFlagsSize {
			return v, &machine.MalformedError{Cause: errors.Join(fmt.Errorf("%s is damaged", s.Name), err)}
		}
		v.abiFlags = data
	}
	var lacking string
	switch {
	case v.flags&flagN32 != 0:
		lacking = "the n32 ABI"
	case v.field(fieldFloat) == floatSingle:
		lacking = "the single-float ABI"
	case v.microMIPS() && !v.softFloat() && !v.revision6():
		lacking = "an FPU on any microMIPS processor; compile with -mattr=+soft-float"
	case v.microMIPS() && v.revision6():
		lacking = "microMIPS revision 6"
	case v.word == 4 && v.field(fieldLevel) > 2 && v.field(fieldLevel) != 32:
		lacking = "a 64-bit processor for the o32 ABI"
	default:
		return v, nil
	}
	return v, &machine.UnsupportedError{Reason: "the emulator lacks " + lacking}
}

func (v variant) field(offset int) byte {
	if v.abiFlags == nil {
		return 0
	}
	return v.abiFlags[offset]
}

func (v variant) wideField(offset int) uint32 {
	if v.abiFlags == nil {
		return 0
	}
	return v.order.Uint32(v.abiFlags[offset:])
}

func (v variant) softFloat() bool { return v.field(fieldFloat) == floatSoft }
func (v variant) microMIPS() bool { return v.flags&flagMicroMIPS != 0 }
func (v variant) mips16() bool    { return v.flags&flagMIPS16 != 0 }
func (v variant) revision6() bool {
	return v.flags&flagArch == arch32R6 || v.flags&flagArch == arch64R6
}

// processor returns the name of a processor of QEMU's that runs the variant,
// and whether it has the NaNs of IEEE 754-2008.
func (v variant) processor() (name string, nan2008 bool) {
	ases, ext := v.wideField(fieldASEs), v.wideField(fieldISAExt)
	dsp, modern := ases&(aseDSP|aseDSPR2) != 0, ases&aseMSA != 0 || v.flags&flagNaN2008 != 0
	switch {
	case v.word == 8 && v.revision6():
		return "I6400", true
	case v.word == 8 && modern:
		return "Loongson-3A4000", true
	case v.word == 8 && dsp:
		return "mips64dspr2", false
	case v.word == 8 && (ext == extOcteon || ext == extOcteonP):
		return "Octeon68XX", false
	case v.word == 8:
		return "MIPS64R2-generic", false
	case v.revision6():
		return "mips32r6-generic", true
	case v.microMIPS():
		return "M14Kc", false
	case v.mips16():
		return "24Kf", false
	case modern:
		return "P5600", true
	case dsp:
		return "74Kf", false
	}
	return "24Kf", false
}

// driverFlags are the flags of the driver's ELF header. QEMU refuses a file
// whose NaNs are not the processor's.
func (v variant) driverFlags() uint32 {
	if _, nan2008 := v.processor(); nan2008 {
		return v.flags | flagNaN2008
	}
	return v.flags
}

func (v variant) emulator() string {
	name := "qemu-mips"
	if v.word == 8 {
		name += "64"
	}
	if v.order == binary.LittleEndian {
		name += "el"
	}
	return name
}

// libgcc returns the GNU triple and the Debian package of the library that
// can be linked with the variant, or "" if Debian has none.
func (v variant) libgcc() (triple, pkg string) {
	little, legacy := v.order == binary.LittleEndian, v.flags&flagNaN2008 == 0
	switch {
	case v.softFloat():
	case v.word == 8 && little && legacy:
		return "mips64el-linux-gnuabi64", "libgcc-12-dev-mips64el-cross"
	case v.word == 8:
	case v.revision6() && little:
		return "mipsisa32r6el-linux-gnu", "libgcc-12-dev-mipsr6el-cross"
	case legacy && little:
		return "mipsel-linux-gnu", "libgcc-12-dev-mipsel-cross"
	case legacy:
		return "mips-linux-gnu", "libgcc-12-dev-mips-cross"
	}
	return "", ""
}
