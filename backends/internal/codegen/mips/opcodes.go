package mips

// opcode is a row of the table of encodings.
type opcode uint8

// Each operation on floats is followed by its twin for doubles.
const (
	none opcode = iota
	nop
	addu
	subu
	mul
	and
	or
	xor
	nor
	slt
	sltu
	movn
	movz
	sllv
	srlv
	srav
	sll
	srl
	sra
	addiu
	slti
	sltiu
	andi
	ori
	xori
	lui
	ext
	seb
	seh
	multu
	div
	divu
	mfhi
	mflo
	lbu
	lhu
	lw
	sb
	sh
	sw
	ll
	sc
	ldc1
	sdc1
	beq
	bne
	j
	jal
	jr
	jalr
	sync
	trap
	mtc1
	mthc1
	mfc1
	mfhc1
	movf
	movD
	addS
	addD
	subS
	subD
	mulS
	mulD
	divS
	divD
	sqrtS
	sqrtD
	resizeS
	resizeD
	fromIntS
	fromIntD
	toIntS
	toIntD
	equalS
	equalD
	lessS
	lessD
	lessEqS
	lessEqD
	unorderedS
	unorderedD
	opcodeCount
)

// encoding gives an instruction's fixed bits, and a letter for each operand in
// the order that they are written:
//
//	s t d f  a register in bits 21, 16, 11 or 6 up; a capital for a float
//	i u      a signed or unsigned immediate
//	m        an immediate offset from a register s
//	a        a shift amount
//	x        a field of that many bits, from bit 0
//	b        a branch of that many bytes from the delay slot
//	j        a jump to a symbol
//	z c      $zero and $fcc0, which are implied
type encoding struct {
	name     string
	bits     uint32
	operands string
}

var encodings = [opcodeCount]encoding{
	nop:   {"nop", 0x00000000, ""},
	addu:  {"addu", 0x00000021, "dst"},
	subu:  {"subu", 0x00000023, "dst"},
	mul:   {"mul", 0x70000002, "dst"},
	and:   {"and", 0x00000024, "dst"},
	or:    {"or", 0x00000025, "dst"},
	xor:   {"xor", 0x00000026, "dst"},
	nor:   {"nor", 0x00000027, "dst"},
	slt:   {"slt", 0x0000002a, "dst"},
	sltu:  {"sltu", 0x0000002b, "dst"},
	movn:  {"movn", 0x0000000b, "dst"},
	movz:  {"movz", 0x0000000a, "dst"},
	sllv:  {"sllv", 0x00000004, "dts"},
	srlv:  {"srlv", 0x00000006, "dts"},
	srav:  {"srav", 0x00000007, "dts"},
	sll:   {"sll", 0x00000000, "dta"},
	srl:   {"srl", 0x00000002, "dta"},
	sra:   {"sra", 0x00000003, "dta"},
	addiu: {"addiu", 0x24000000, "tsi"},
	slti:  {"slti", 0x28000000, "tsi"},
	sltiu: {"sltiu", 0x2c000000, "tsi"},
	andi:  {"andi", 0x30000000, "tsu"},
	ori:   {"ori", 0x34000000, "tsu"},
	xori:  {"xori", 0x38000000, "tsu"},
	lui:   {"lui", 0x3c000000, "tu"},
	ext:   {"ext", 0x7c000000, "tsx"},
	seb:   {"seb", 0x7c000420, "dt"},
	seh:   {"seh", 0x7c000620, "dt"},
	multu: {"multu", 0x00000019, "st"},
	div:   {"div", 0x0000001a, "zst"},
	divu:  {"divu", 0x0000001b, "zst"},
	mfhi:  {"mfhi", 0x00000010, "d"},
	mflo:  {"mflo", 0x00000012, "d"},

	lbu:  {"lbu", 0x90000000, "tm"},
	lhu:  {"lhu", 0x94000000, "tm"},
	lw:   {"lw", 0x8c000000, "tm"},
	sb:   {"sb", 0xa0000000, "tm"},
	sh:   {"sh", 0xa4000000, "tm"},
	sw:   {"sw", 0xac000000, "tm"},
	ll:   {"ll", 0xc0000000, "tm"},
	sc:   {"sc", 0xe0000000, "tm"},
	ldc1: {"ldc1", 0xd4000000, "Tm"},
	sdc1: {"sdc1", 0xf4000000, "Tm"},

	beq:  {"beq", 0x10000000, "stb"},
	bne:  {"bne", 0x14000000, "stb"},
	j:    {"j", 0x08000000, "j"},
	jal:  {"jal", 0x0c000000, "j"},
	jr:   {"jr", 0x00000008, "s"},
	jalr: {"jalr", 0x0000f809, "s"},
	sync: {"sync", 0x0000000f, ""},
	trap: {"break", 0x0000000d, ""},

	mtc1:  {"mtc1", 0x44800000, "tD"},
	mthc1: {"mthc1", 0x44e00000, "tD"},
	mfc1:  {"mfc1", 0x44000000, "tD"},
	mfhc1: {"mfhc1", 0x44600000, "tD"},
	movf:  {"movf", 0x00000001, "dzc"},
	movD:  {"mov.d", 0x46200006, "FD"},

	addS: {"add.s", 0x46000000, "FDT"}, addD: {"add.d", 0x46200000, "FDT"},
	subS: {"sub.s", 0x46000001, "FDT"}, subD: {"sub.d", 0x46200001, "FDT"},
	mulS: {"mul.s", 0x46000002, "FDT"}, mulD: {"mul.d", 0x46200002, "FDT"},
	divS: {"div.s", 0x46000003, "FDT"}, divD: {"div.d", 0x46200003, "FDT"},
	sqrtS: {"sqrt.s", 0x46000004, "FD"}, sqrtD: {"sqrt.d", 0x46200004, "FD"},
	resizeS: {"cvt.d.s", 0x46000021, "FD"}, resizeD: {"cvt.s.d", 0x46200020, "FD"},
	fromIntS: {"cvt.s.w", 0x46800020, "FD"}, fromIntD: {"cvt.d.w", 0x46800021, "FD"},
	toIntS: {"trunc.w.s", 0x4600000d, "FD"}, toIntD: {"trunc.w.d", 0x4620000d, "FD"},
	equalS: {"c.eq.s", 0x46000032, "DT"}, equalD: {"c.eq.d", 0x46200032, "DT"},
	lessS: {"c.olt.s", 0x46000034, "DT"}, lessD: {"c.olt.d", 0x46200034, "DT"},
	lessEqS: {"c.ole.s", 0x46000036, "DT"}, lessEqD: {"c.ole.d", 0x46200036, "DT"},
	unorderedS: {"c.un.s", 0x46000031, "DT"}, unorderedD: {"c.un.d", 0x46200031, "DT"},
}
