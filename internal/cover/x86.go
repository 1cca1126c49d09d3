package cover

import "encoding/binary"

// What follows each opcode of x86-64, sixteen opcodes a row, from the opcode maps in volume 2 of Intel's manual.
// Decoding only this is some twenty times as fast as disassembling, and LLVM has ten million instructions.
//
//	.  nothing                  m  ModRM                    p  the opcode is a prefix
//	b  one byte                 B  ModRM and one byte       ?  invalid, or decoded apart
//	w  two bytes                Z  ModRM and z              e  three bytes
//	z  two or four bytes        v  two, four or eight       a  an address
//	j  a jump by one byte       J  a jump by four bytes     c  a call
//	r  nothing, and it returns  R  two bytes, and returns
const (
	oneByteMap = "mmmmbz??mmmmbz??" + "mmmmbz??mmmmbz??" + "mmmmbzp?mmmmbzp?" + "mmmmbzp?mmmmbzp?" +
		"pppppppppppppppp" + "................" + "???mppppzZbB...." + "jjjjjjjjjjjjjjjj" +
		"BZ?Bmmmmmmmmmmmm" + "..........?....." + "aaaa....bz......" + "bbbbbbbbvvvvvvvv" +
		"BBRr??BZe.Rr.b?r" + "mmmm???.mmmmmmmm" + "jjjjbbbbcJ?j...." + "p.pp..mm......mm"
	twoByteMap = "mmmm?.....?.?m.?" + "mmmmmmmmmmmmmmmm" + "mmmm????mmmmmmmm" + "......?.????????" +
		"mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "BBBBmmm.????mmmm" +
		"JJJJJJJJJJJJJJJJ" + "mmmmmmmmmmmmmmmm" + "...mBm??...mBmmm" + "mmmmmmmmmmBmmmmm" +
		"mmBmBBBm........" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm"
)

const (
	longestInstruction = 15
	breakpoint         = 0xcc
)

// instruction is what it takes to find the blocks around one.
type instruction struct {
	size int // 0 if it is not known
	// leaves is set for a jump or a return. A direct one goes so far from its own end.
	leaves, direct bool
	distance       int
	// pads is set for what a compiler fills gaps with.
	pads bool
}

// decode reads the first instruction of some code.
func decode(code []byte) (in instruction) {
	var b [2 * longestInstruction]byte // What is past the end reads as zero.
	copy(b[:longestInstruction], code)
	at, short, wide, narrowAddress := 0, false, false, false
	for ; oneByteMap[b[at]] == 'p'; at++ {
		short, narrowAddress, wide = short || b[at] == 0x66, narrowAddress || b[at] == 0x67, b[at]&0xf8 == 0x48
	}
	first := b[at]
	form, skip := formOf(b[at:])
	in.pads = first == breakpoint || first == 0x90 || first == 0x0f && b[at+1] == 0x1f
	at += skip
	z := 4
	if short && !wide {
		z = 2
	}
	if form == 'm' || form == 'B' || form == 'Z' {
		switch extension := b[at] >> 3 & 7; {
		case first&^1 == 0xf6 && extension < 2: // test
			form = "BZ"[first&1]
		case first == 0xff && extension&^1 == 4:
			in.leaves = true
		case first == 0x8f && extension != 0: // AMD's XOP
			return instruction{}
		}
		at += operandSize(b[at], b[at+1])
	}
	switch form {
	case '?':
		return instruction{}
	case 'b', 'B':
		at++
	case 'w':
		at += 2
	case 'e':
		at += 3
	case 'c':
		at += 4
	case 'z', 'Z', 'v':
		if at += z; form == 'v' && wide {
			at += 4
		}
	case 'a':
		if at += 8; narrowAddress {
			at -= 4
		}
	case 'r':
		in.leaves = true
	case 'R':
		in.leaves, at = true, at+2
	case 'j':
		in.leaves, in.direct, in.distance, at = true, true, int(int8(b[at])), at+1
	case 'J':
		in.leaves, in.direct, in.distance, at = true, true, int(int32(binary.LittleEndian.Uint32(b[at:]))), at+4
	}
	if in.size = at; at > min(len(code), longestInstruction) {
		return instruction{}
	}
	return in
}

// formOf returns what follows an opcode, and the size of that opcode with its escapes or its VEX or EVEX prefix.
func formOf(b []byte) (form byte, size int) {
	var opcodeMap byte
	switch {
	case b[0] == 0x0f && b[1] == 0x38:
		opcodeMap, size = 2, 3
	case b[0] == 0x0f && b[1] == 0x3a:
		opcodeMap, size = 3, 3
	case b[0] == 0x0f:
		opcodeMap, size = 1, 2
	case b[0] == 0xc5:
		opcodeMap, size = 1, 3
	case b[0] == 0xc4:
		opcodeMap, size = b[1]&0x1f, 4
	case b[0] == 0x62:
		opcodeMap, size = b[1]&7, 5
	default:
		return oneByteMap[b[0]], 1
	}
	switch opcodeMap {
	case 1:
		return twoByteMap[b[size-1]], size
	case 2:
		return 'm', size
	case 3:
		return 'B', size
	}
	return '?', size
}

// operandSize returns the size of a ModRM byte with the SIB byte and the displacement that it calls for.
func operandSize(modRM, sib byte) int {
	mode, base, size := modRM>>6, modRM&7, 1
	if mode != 3 && base == 4 {
		base, size = sib&7, 2
	}
	switch {
	case mode == 1:
		return size + 1
	case mode == 2 || mode == 0 && base == 5:
		return size + 4
	}
	return size
}

// heads appends where the blocks of one function start: at its entry, at a jump's target, and after a jump or a return.
// It appends none unless all of the code decodes, and each jump within it lands on an instruction.
func heads(found []uint32, code []byte, offset uint32) []uint32 {
	const isInstruction, isHead = 1, 2
	marks, due := make([]byte, len(code)), true
	for at := 0; at < len(code); {
		in := decode(code[at:])
		if in.size == 0 {
			return found
		}
		if marks[at] |= isInstruction; due && !in.pads {
			marks[at], due = marks[at]|isHead, false
		}
		at += in.size
		if due = due || in.leaves; in.direct && at+in.distance >= 0 && at+in.distance < len(code) {
			marks[at+in.distance] |= isHead
		}
	}
	before := len(found)
	for at, mark := range marks {
		if mark == isHead {
			return found[:before]
		} else if mark&isHead != 0 && code[at] != breakpoint {
			found = append(found, offset+uint32(at))
		}
	}
	return found
}
