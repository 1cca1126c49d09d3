package bpf

// opcode is a row of the table of encodings.
type opcode uint8

const (
	add opcode = iota
	sub
	mul
	div
	mod
	and
	or
	xor
	lsh
	rsh
	arsh
	mov
	mov32
	neg
	jeq
	jne
	jlt
	jge
	jgt
	jle
	jslt
	jsge
	jsgt
	jsle
	ja
	jaLong
	call
	callx
	exit
	loadImm64
	load8
	load16
	load32
	load64
	store8
	store16
	store32
	store64
	swap32
	swap64
	fetchAdd
	opcodeCount
)

// encoding gives an instruction's first byte and its text, in which $d and $s
// are the registers' numbers, $o the offset, $l the target, and $x the last
// operand: a register, a number or a symbol.
type encoding struct {
	code byte
	// withRegister is what changes in code when $x is a register.
	withRegister byte
	text         string
	imm          int64 // where the immediate is part of the operation
}

var encodings = [opcodeCount]encoding{
	add:   {code: 0x07, withRegister: 8, text: "r$d += $x"},
	sub:   {code: 0x17, withRegister: 8, text: "r$d -= $x"},
	mul:   {code: 0x27, withRegister: 8, text: "r$d *= $x"},
	div:   {code: 0x37, withRegister: 8, text: "r$d /= $x"},
	mod:   {code: 0x97, withRegister: 8, text: "r$d %= $x"},
	and:   {code: 0x57, withRegister: 8, text: "r$d &= $x"},
	or:    {code: 0x47, withRegister: 8, text: "r$d |= $x"},
	xor:   {code: 0xa7, withRegister: 8, text: "r$d ^= $x"},
	lsh:   {code: 0x67, withRegister: 8, text: "r$d <<= $x"},
	rsh:   {code: 0x77, withRegister: 8, text: "r$d >>= $x"},
	arsh:  {code: 0xc7, withRegister: 8, text: "r$d s>>= $x"},
	mov:   {code: 0xb7, withRegister: 8, text: "r$d = $x"},
	mov32: {code: 0xbc, text: "w$d = w$s"},
	neg:   {code: 0x87, text: "r$d = -r$d"},

	jeq:    {code: 0x15, withRegister: 8, text: "if r$d == $x goto $l"},
	jne:    {code: 0x55, withRegister: 8, text: "if r$d != $x goto $l"},
	jlt:    {code: 0xa5, withRegister: 8, text: "if r$d < $x goto $l"},
	jge:    {code: 0x35, withRegister: 8, text: "if r$d >= $x goto $l"},
	jgt:    {code: 0x25, withRegister: 8, text: "if r$d > $x goto $l"},
	jle:    {code: 0xb5, withRegister: 8, text: "if r$d <= $x goto $l"},
	jslt:   {code: 0xc5, withRegister: 8, text: "if r$d s< $x goto $l"},
	jsge:   {code: 0x75, withRegister: 8, text: "if r$d s>= $x goto $l"},
	jsgt:   {code: 0x65, withRegister: 8, text: "if r$d s> $x goto $l"},
	jsle:   {code: 0xd5, withRegister: 8, text: "if r$d s<= $x goto $l"},
	ja:     {code: 0x05, text: "goto $l"},
	jaLong: {code: 0x06, text: "gotol $l"},
	call:   {code: 0x85, text: "call $x", imm: -1},
	callx:  {code: 0x8d, text: "callx r$d"},
	exit:   {code: 0x95, text: "exit"},

	loadImm64: {code: 0x18, text: "r$d = $x ll"},
	load8:     {code: 0x71, text: "r$d = *(u8 *)(r$s $o)"},
	load16:    {code: 0x69, text: "r$d = *(u16 *)(r$s $o)"},
	load32:    {code: 0x61, text: "r$d = *(u32 *)(r$s $o)"},
	load64:    {code: 0x79, text: "r$d = *(u64 *)(r$s $o)"},
	store8:    {code: 0x72, withRegister: 1, text: "*(u8 *)(r$d $o) = $x"},
	store16:   {code: 0x6a, withRegister: 1, text: "*(u16 *)(r$d $o) = $x"},
	store32:   {code: 0x62, withRegister: 1, text: "*(u32 *)(r$d $o) = $x"},
	store64:   {code: 0x7a, withRegister: 1, text: "*(u64 *)(r$d $o) = $x"},
	swap32:    {code: 0xc3, text: "w0 = cmpxchg32_32(r$d $o, w0, w$s)", imm: 0xf1},
	swap64:    {code: 0xdb, text: "r0 = cmpxchg_64(r$d $o, r0, r$s)", imm: 0xf1},
	fetchAdd:  {code: 0xdb, text: "r$s = atomic_fetch_add((u64 *)(r$d $o), r$s)", imm: 0x01},
}
