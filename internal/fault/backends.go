package fault

// Faults in the code generators. Those without a target in their name are in
// shared code, and break other targets than the one listed too.
const (
	ShiftSkipsExtension    Name = "shift-skips-extension"
	WideAddDropsCarry      Name = "wide-add-drops-carry"
	MulAddsForSubtract     Name = "mul-adds-for-subtract"
	SwitchIgnoresHighWord  Name = "switch-ignores-high-word"
	MaskedSwitchMisaligned Name = "masked-switch-misaligned"
	JumpTableShort         Name = "jump-table-short"
	FrameOrIgnoresOffset   Name = "frame-or-ignores-offset"
	ByValDropsTail         Name = "byval-drops-tail"
	SignExtIgnored         Name = "signext-ignored"
	LiveRangeEndsInLoop    Name = "live-range-ends-in-loop"
	ClobberOverlooked      Name = "clobber-overlooked"
	CopyCycleUnbroken      Name = "copy-cycle-unbroken"
	X86NarrowReload        Name = "x86-narrow-reload"
	X86Disp8Overflow       Name = "x86-disp8-overflow"
	X86EqualIgnoresNaN     Name = "x86-equal-ignores-nan"
	MIPSOffsetOverflow     Name = "mips-offset-overflow"
	MIPSSignedLogicImm     Name = "mips-signed-logic-imm"
	MIPSPairUnaligned      Name = "mips-pair-unaligned"
	BPFUnsignedImm         Name = "bpf-unsigned-imm"
	BPFSignedJump          Name = "bpf-signed-jump"
)

func backendFaults() []Fault {
	return []Fault{
		{Name: ShiftSkipsExtension, Target: "x86-64", Description: "a narrow value is shifted right without clearing the bits above it"},
		{Name: WideAddDropsCarry, Target: "mipsel", Description: "a carry that ripples through a whole word is lost"},
		{Name: MulAddsForSubtract, Target: "x86-64", Description: "multiplying by a constant such as 7 adds the term that it should subtract"},
		{Name: SwitchIgnoresHighWord, Target: "mips", Description: "a switch on several words looks only at the lowest"},
		{Name: MaskedSwitchMisaligned, Target: "mips", Description: "after a word that its mask clears, a switch compares with the wrong word of each case"},
		{Name: JumpTableShort, Target: "x86-64", Description: "the range check of a jump table shuts out its last case"},
		{Name: FrameOrIgnoresOffset, Target: "bpf", Description: "an or on a frame address becomes an offset though an earlier offset has set the same bit"},
		{Name: ByValDropsTail, Target: "x86-64", Description: "a byval argument is copied only up to its last whole word"},
		{Name: SignExtIgnored, Target: "mips", Description: "a signext argument or result is zero-extended"},
		{Name: LiveRangeEndsInLoop, Target: "x86-64", Description: "a value loses its register at its last use, though the loop comes round again"},
		{Name: ClobberOverlooked, Target: "x86-64", Description: "a value that ends just after a call or division stays in a register that it overwrites"},
		{Name: CopyCycleUnbroken, Target: "bpf", Description: "phis or arguments that swap places are copied one after another"},
		{Name: X86NarrowReload, Target: "x86-64", Description: "a reload folded into a comparison reads only 32 bits"},
		{Name: X86Disp8Overflow, Target: "x86-64", Description: "an offset of 128 is put in a signed 8-bit field"},
		{Name: X86EqualIgnoresNaN, Target: "x86-64", Description: "floating-point equality does not test the parity flag"},
		{Name: MIPSOffsetOverflow, Target: "mips", Description: "an offset of 32768 is put in a signed 16-bit field"},
		{Name: MIPSSignedLogicImm, Target: "mips", Description: "andi, ori and xori are taken to sign-extend their immediate"},
		{Name: MIPSPairUnaligned, Target: "mipsel", Description: "a 64-bit argument starts in an odd register"},
		{Name: BPFUnsignedImm, Target: "bpf", Description: "a constant with bit 31 set is used as an immediate, which is sign-extended"},
		{Name: BPFSignedJump, Target: "bpf", Description: "an unsigned greater-than jumps on the signed comparison"},
	}
}
