package x86

// opcode is a row of the table of encodings: one instruction, or a family
// whose members are told apart by a variant.
type opcode uint8

const (
	aluToRM opcode = iota
	aluFromRM
	aluImm8
	aluImm32
	aluImmRAX
	compare32
	shiftOnce
	shiftImm
	shiftCL
	unary
	indirect
	multiply
	multiplyImm
	setIf
	moveIf
	loadAddress
	loadImm32
	loadImm64
	load8
	load16
	load32
	load64
	loadSigned8
	loadSigned16
	loadSigned32
	store8
	store16
	store32
	store64
	storeImm8
	storeImm16
	storeImm32
	storeImm64
	swap8
	swap16
	swap32
	swap64
	push
	plain
	signToRDX
	fence
	undefined
	singleOp
	doubleOp
	singleCompare
	doubleCompare
	singleFromInt
	doubleFromInt
	singleToInt
	doubleToInt
	singleFromBits
	doubleFromBits
	singleToBits
	doubleToBits
	xmmMove
	xmmLoad
	xmmStore
	xmmHighToLow
	xmmInsertWord
	opcodeCount
)

// variant picks a member of a family. It is added to the opcode in steps, or
// stands in for the register operand.
type variant uint8

// The variants of each family that has them.
const (
	add, or, and, sub, xor, cmp variant = 0, 1, 4, 5, 6, 7
	shl, shr, sar               variant = 4, 5, 7
	not, neg, mul, div, idiv    variant = 2, 3, 4, 6, 7
	call, jump                  variant = 2, 4
	ret, leave                  variant = 0, 6

	fsqrt, fadd, fmul, fresize, fsub, fdiv variant = 1, 8, 9, 10, 12, 14

	below, aboveEqual, equal, notEqual, belowEqual, above variant = 2, 3, 4, 5, 6, 7
	parity, noParity                                      variant = 10, 11
	less, greaterEqual, lessEqual, greater                variant = 12, 13, 14, 15
)

// form says where an instruction's operands go.
type form uint8

const (
	toReg    form = iota // ModRM, and reg is written last in the text
	toRM                 // ModRM, and r/m is
	onlyRM               // ModRM with the variant for reg
	inOpcode             // reg is added to the opcode
	bare
)

type encoding struct {
	names  []string // by variant
	prefix string
	wide   bool   // REX.W
	code   string // the variant times step is added to the last byte
	step   byte
	form   form
	// The sizes in bytes of the operands, where they are integers.
	reg, rm, imm int
	// before and after are implicit operands.
	before, after string
}

func named(name string) []string { return []string{name} }

func conditional(stem, suffix string) []string {
	names := []string{"o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"}
	for i, name := range names {
		names[i] = stem + name + suffix
	}
	return names
}

func scalarNames(suffix, resize string) []string {
	return []string{
		fsqrt: "sqrt" + suffix, fadd: "add" + suffix, fmul: "mul" + suffix, fresize: resize, fsub: "sub" + suffix, fdiv: "div" + suffix,
	}
}

var (
	aluNames   = []string{add: "addq", or: "orq", and: "andq", sub: "subq", xor: "xorq", cmp: "cmpq"}
	shiftNames = []string{shl: "shlq", shr: "shrq", sar: "sarq"}
	jumpNames  = conditional("j", "")
)

var encodings = [opcodeCount]encoding{
	aluToRM:     {names: aluNames, wide: true, code: "\x01", step: 8, form: toRM, reg: 8, rm: 8},
	aluFromRM:   {names: aluNames, wide: true, code: "\x03", step: 8, reg: 8, rm: 8},
	aluImm8:     {names: aluNames, wide: true, code: "\x83", form: onlyRM, rm: 8, imm: 1},
	aluImm32:    {names: aluNames, wide: true, code: "\x81", form: onlyRM, rm: 8, imm: 4},
	aluImmRAX:   {names: aluNames, wide: true, code: "\x05", step: 8, form: bare, imm: 4, after: "%rax"},
	compare32:   {names: named("cmpl"), code: "\x3b", reg: 4, rm: 4},
	shiftOnce:   {names: shiftNames, wide: true, code: "\xd1", form: onlyRM, rm: 8},
	shiftImm:    {names: shiftNames, wide: true, code: "\xc1", form: onlyRM, rm: 8, imm: 1},
	shiftCL:     {names: shiftNames, wide: true, code: "\xd3", form: onlyRM, rm: 8, before: "%cl"},
	unary:       {names: []string{not: "notq", neg: "negq", mul: "mulq", div: "divq", idiv: "idivq"}, wide: true, code: "\xf7", form: onlyRM, rm: 8},
	indirect:    {names: []string{call: "callq *", jump: "jmpq *"}, code: "\xff", form: onlyRM, rm: 8},
	multiply:    {names: named("imulq"), wide: true, code: "\x0f\xaf", reg: 8, rm: 8},
	multiplyImm: {names: named("imulq"), wide: true, code: "\x69", reg: 8, rm: 8, imm: 4},
	setIf:       {names: conditional("set", ""), code: "\x0f\x90", step: 1, form: onlyRM, rm: 1},
	moveIf:      {names: conditional("cmov", "q"), wide: true, code: "\x0f\x40", step: 1, reg: 8, rm: 8},

	loadAddress:  {names: named("leaq"), wide: true, code: "\x8d", reg: 8},
	loadImm32:    {names: named("movl"), code: "\xb8", form: inOpcode, reg: 4, imm: 4},
	loadImm64:    {names: named("movabsq"), wide: true, code: "\xb8", form: inOpcode, reg: 8, imm: 8},
	load8:        {names: named("movzbl"), code: "\x0f\xb6", reg: 4, rm: 1},
	load16:       {names: named("movzwl"), code: "\x0f\xb7", reg: 4, rm: 2},
	load32:       {names: named("movl"), code: "\x8b", reg: 4, rm: 4},
	load64:       {names: named("movq"), wide: true, code: "\x8b", reg: 8, rm: 8},
	loadSigned8:  {names: named("movsbq"), wide: true, code: "\x0f\xbe", reg: 8, rm: 1},
	loadSigned16: {names: named("movswq"), wide: true, code: "\x0f\xbf", reg: 8, rm: 2},
	loadSigned32: {names: named("movslq"), wide: true, code: "\x63", reg: 8, rm: 4},
	store8:       {names: named("movb"), code: "\x88", form: toRM, reg: 1, rm: 1},
	store16:      {names: named("movw"), prefix: "\x66", code: "\x89", form: toRM, reg: 2, rm: 2},
	store32:      {names: named("movl"), code: "\x89", form: toRM, reg: 4, rm: 4},
	store64:      {names: named("movq"), wide: true, code: "\x89", form: toRM, reg: 8, rm: 8},
	storeImm8:    {names: named("movb"), code: "\xc6", form: onlyRM, imm: 1},
	storeImm16:   {names: named("movw"), prefix: "\x66", code: "\xc7", form: onlyRM, imm: 2},
	storeImm32:   {names: named("movl"), code: "\xc7", form: onlyRM, imm: 4},
	storeImm64:   {names: named("movq"), wide: true, code: "\xc7", form: onlyRM, rm: 8, imm: 4},
	swap8:        {names: named("lock cmpxchgb"), prefix: "\xf0", code: "\x0f\xb0", form: toRM, reg: 1},
	swap16:       {names: named("lock cmpxchgw"), prefix: "\x66\xf0", code: "\x0f\xb1", form: toRM, reg: 2},
	swap32:       {names: named("lock cmpxchgl"), prefix: "\xf0", code: "\x0f\xb1", form: toRM, reg: 4},
	swap64:       {names: named("lock cmpxchgq"), prefix: "\xf0", wide: true, code: "\x0f\xb1", form: toRM, reg: 8},

	push:      {names: named("pushq"), code: "\x50", form: inOpcode, reg: 8},
	plain:     {names: []string{ret: "retq", leave: "leave"}, code: "\xc3", step: 1, form: bare},
	signToRDX: {names: named("cqto"), wide: true, code: "\x99", form: bare},
	fence:     {names: named("mfence"), code: "\x0f\xae\xf0", form: bare},
	undefined: {names: named("ud2"), code: "\x0f\x0b", form: bare},

	singleOp:       {names: scalarNames("ss", "cvtss2sd"), prefix: "\xf3", code: "\x0f\x50", step: 1, reg: xmmSize, rm: xmmSize},
	doubleOp:       {names: scalarNames("sd", "cvtsd2ss"), prefix: "\xf2", code: "\x0f\x50", step: 1, reg: xmmSize, rm: xmmSize},
	singleCompare:  {names: named("ucomiss"), code: "\x0f\x2e", reg: xmmSize, rm: xmmSize},
	doubleCompare:  {names: named("ucomisd"), prefix: "\x66", code: "\x0f\x2e", reg: xmmSize, rm: xmmSize},
	singleFromInt:  {names: named("cvtsi2ssq"), prefix: "\xf3", wide: true, code: "\x0f\x2a", reg: xmmSize, rm: 8},
	doubleFromInt:  {names: named("cvtsi2sdq"), prefix: "\xf2", wide: true, code: "\x0f\x2a", reg: xmmSize, rm: 8},
	singleToInt:    {names: named("cvttss2si"), prefix: "\xf3", wide: true, code: "\x0f\x2c", reg: 8, rm: xmmSize},
	doubleToInt:    {names: named("cvttsd2si"), prefix: "\xf2", wide: true, code: "\x0f\x2c", reg: 8, rm: xmmSize},
	singleFromBits: {names: named("movd"), prefix: "\x66", code: "\x0f\x6e", reg: xmmSize, rm: 4},
	doubleFromBits: {names: named("movq"), prefix: "\x66", wide: true, code: "\x0f\x6e", reg: xmmSize, rm: 8},
	singleToBits:   {names: named("movd"), prefix: "\x66", code: "\x0f\x7e", form: toRM, reg: xmmSize, rm: 4},
	doubleToBits:   {names: named("movq"), prefix: "\x66", wide: true, code: "\x0f\x7e", form: toRM, reg: xmmSize, rm: 8},
	xmmMove:        {names: named("movaps"), code: "\x0f\x28", reg: xmmSize, rm: xmmSize},
	xmmLoad:        {names: named("movups"), code: "\x0f\x10", reg: xmmSize},
	xmmStore:       {names: named("movups"), code: "\x0f\x11", form: toRM, reg: xmmSize},
	xmmHighToLow:   {names: named("movhlps"), code: "\x0f\x12", reg: xmmSize, rm: xmmSize},
	xmmInsertWord:  {names: named("movhps"), code: "\x0f\x16", reg: xmmSize},
}
