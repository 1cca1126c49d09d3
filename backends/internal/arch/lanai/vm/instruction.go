package vm

// instruction is an encoded instruction. Its methods are the fields that several formats share.
type instruction uint32

func (in instruction) field(low, width int) uint32 { return uint32(in) >> low & (1<<width - 1) }

func (in instruction) bit(n int) bool { return in>>n&1 != 0 }

// signed returns the lowest bits, sign-extended.
func (in instruction) signed(width int) uint32 { return signExtend(uint32(in), width) }

func (in instruction) rd() uint32  { return in.field(23, 5) }
func (in instruction) rs1() uint32 { return in.field(18, 5) }
func (in instruction) rs2() uint32 { return in.field(11, 5) }

func (in instruction) setsFlags() bool { return in.bit(17) }

// absolute is the 21-bit constant of the SLS and SLI formats.
func (in instruction) absolute() uint32 { return in.rs1()<<16 | in.field(0, 16) }

// operation is that of the RR and RRM formats.
func (in instruction) operation() operation {
	op := operation(in.field(8, 3))
	switch special := in.field(3, 5); {
	case op != opShift, special>>3 == 0b10:
		return op
	case special>>3 == 0b11:
		return opShiftSigned
	case special == 0:
		return opSelect
	}
	return opReserved
}

func signExtend(v uint32, width int) uint32 { return uint32(int32(v<<(32-width)) >> (32 - width)) }
