package vm

import (
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/cilium/ebpf/asm"
)

// The assembler below reads the syntax of the bpf_conformance project.

var (
	aluOps = map[string]asm.ALUOp{
		"add": asm.Add, "sub": asm.Sub, "mul": asm.Mul, "div": asm.Div, "sdiv": asm.Div, "mod": asm.Mod, "smod": asm.Mod,
		"or": asm.Or, "and": asm.And, "xor": asm.Xor, "lsh": asm.LSh, "rsh": asm.RSh, "arsh": asm.ArSh,
		"neg": asm.Neg, "mov": asm.Mov,
	}
	jumpOps = map[string]asm.JumpOp{
		"jeq": asm.JEq, "jne": asm.JNE, "jset": asm.JSet, "jgt": asm.JGT, "jge": asm.JGE, "jlt": asm.JLT, "jle": asm.JLE,
		"jsgt": asm.JSGT, "jsge": asm.JSGE, "jslt": asm.JSLT, "jsle": asm.JSLE,
	}
	sizes = map[string]asm.Size{"b": asm.Byte, "h": asm.Half, "w": asm.Word, "dw": asm.DWord}

	memoryOp  = regexp.MustCompile(`^(ldxs|ldx|stx|st)(b|h|w|dw)$`)
	swapOp    = regexp.MustCompile(`^(le|be|bswap|swap)(16|32|64)$`)
	extendOp  = regexp.MustCompile(`^movsx(8|16|32)(32|64)$`)
	reference = regexp.MustCompile(`^\[(%r\d+)([+-]\w+)?\]$`)
)

type assembler struct {
	t      *testing.T
	labels map[string]int
	code   []Instruction
}

func assemble(t *testing.T, order binary.ByteOrder, text string) []byte {
	t.Helper()
	a := assembler{t: t, labels: map[string]int{}}
	for range 2 { // the first pass finds the labels
		a.code = nil
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			if words := strings.Fields(strings.ReplaceAll(line, ",", " ")); len(words) > 0 {
				a.line(words[0], words[1:])
			}
		}
	}
	out := make([]byte, len(a.code)*InstructionSize)
	for i, in := range a.code {
		in.Encode(order, out[i*InstructionSize:])
	}
	return out
}

func (a *assembler) line(name string, args []string) {
	if label, ok := strings.CutSuffix(name, ":"); ok {
		a.labels[label] = len(a.code)
		return
	}
	switch name {
	case "lddw":
		v := a.number(args[1])
		a.code = append(a.code, Instruction{Op: asm.LoadImmOp(asm.DWord), Dst: a.register(args[0]), Imm: int32(v)}, Instruction{Imm: int32(v >> 32)})
		return
	case "exit":
		if _, ok := a.labels["exit"]; !ok {
			a.labels["exit"] = len(a.code)
		}
	}
	a.code = append(a.code, a.instruction(name, args))
}

func (a *assembler) instruction(name string, args []string) Instruction {
	if m := memoryOp.FindStringSubmatch(name); m != nil {
		return a.memory(m[1], sizes[m[2]], args)
	}
	if m := swapOp.FindStringSubmatch(name); m != nil {
		op := map[string]asm.OpCode{"le": 0xd4, "be": 0xdc, "bswap": 0xd7, "swap": 0xd7}[m[1]]
		return Instruction{Op: op, Dst: a.register(args[0]), Imm: int32(a.number(m[2]))}
	}
	if m := extendOp.FindStringSubmatch(name); m != nil {
		in := a.instruction("mov"+strings.TrimSuffix(m[2], "64"), args)
		in.Offset = int16(a.number(m[1]))
		return in
	}
	base, narrow := strings.CutSuffix(name, "32")
	if op, ok := aluOps[base]; ok {
		in := a.binary(asm.OpCode(op), asm.ALU64Class, asm.ALUClass, narrow, args)
		if base == "sdiv" || base == "smod" {
			in.Offset = 1
		}
		return in
	}
	if op, ok := jumpOps[base]; ok {
		in := a.binary(asm.OpCode(op), asm.JumpClass, asm.Jump32Class, narrow, args)
		in.Offset = int16(a.distance(args[2]))
		return in
	}
	switch {
	case name == "lock":
		return a.atomic(args)
	case name == "exit":
		return Instruction{Op: 0x95}
	case name == "ja":
		return Instruction{Op: 0x05, Offset: int16(a.distance(args[0]))}
	case name == "ja32":
		return Instruction{Op: 0x06, Imm: a.distance(args[0])}
	case name == "call" && args[0] == "local":
		return Instruction{Op: 0x85, Src: asm.PseudoCall, Imm: a.distance(args[1])}
	case name == "call" && args[0][0] == '%':
		return Instruction{Op: 0x8d, Dst: a.register(args[0])}
	case name == "call":
		return Instruction{Op: 0x85, Imm: int32(a.number(args[0]))}
	}
	a.t.Fatalf("unknown instruction %q", name)
	return Instruction{}
}

func (a *assembler) binary(op asm.OpCode, wide, narrow asm.Class, isNarrow bool, args []string) Instruction {
	in := Instruction{Op: op | asm.OpCode(wide), Dst: a.register(args[0])}
	if isNarrow {
		in.Op = op | asm.OpCode(narrow)
	}
	switch {
	case len(args) == 1:
	case args[1][0] == '%':
		in.Op, in.Src = in.Op|asm.OpCode(asm.RegSource), a.register(args[1])
	default:
		in.Imm = int32(a.number(args[1]))
	}
	return in
}

func (a *assembler) memory(kind string, size asm.Size, args []string) (in Instruction) {
	switch kind {
	case "ldx", "ldxs":
		in.Op, in.Dst = asm.LoadMemOp(size), a.register(args[0])
		if kind == "ldxs" {
			in.Op = asm.LoadMemSXOp(size)
		}
		in.Src, in.Offset = a.reference(args[1])
		return in
	case "stx":
		in.Op, in.Src = asm.StoreMemOp(size), a.register(args[1])
	default:
		in.Op, in.Imm = asm.StoreImmOp(size), int32(a.number(args[1]))
	}
	in.Dst, in.Offset = a.reference(args[0])
	return in
}

func (a *assembler) atomic(args []string) Instruction {
	var fetch int32
	if args[0] == "fetch" {
		fetch, args = 1, args[1:]
	}
	name, narrow := strings.CutSuffix(args[0], "32")
	in := Instruction{Op: 0xdb, Src: a.register(args[2])}
	if narrow {
		in.Op = 0xc3
	}
	in.Imm = fetch | map[string]int32{"add": 0, "or": 0x40, "and": 0x50, "xor": 0xa0, "xchg": 0xe1, "cmpxchg": 0xf1}[name]
	in.Dst, in.Offset = a.reference(args[1])
	return in
}

func (a *assembler) reference(s string) (asm.Register, int16) {
	m := reference.FindStringSubmatch(s)
	if m == nil {
		a.t.Fatalf("bad address %q", s)
	}
	if m[2] == "" {
		return a.register(m[1]), 0
	}
	return a.register(m[1]), int16(a.number(m[2]))
}

func (a *assembler) register(s string) asm.Register {
	return asm.Register(a.number(strings.TrimPrefix(s, "%r")))
}

func (a *assembler) distance(s string) int32 {
	if s[0] == '+' || s[0] == '-' {
		return int32(a.number(s))
	}
	return int32(a.labels[s] - len(a.code) - 1)
}

func (a *assembler) number(s string) int64 {
	digits, negative := strings.CutPrefix(strings.TrimPrefix(s, "+"), "-")
	v, err := strconv.ParseUint(digits, 0, 64)
	if err != nil {
		a.t.Fatal(err)
	}
	if negative {
		v = -v
	}
	return int64(v)
}
