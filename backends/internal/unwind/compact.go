package unwind

import (
	"cmp"
	"errors"
	"fmt"
)

// ARM's registers, by their numbers in DWARF.
const (
	armStack  = 13
	armLink   = 14
	armPC     = 15
	armDouble = 256
)

// offset31 reads an address that is 31 bits, counted from its own place.
func (r *reader) offset31() (addr, word uint64) {
	at := r.addr
	word = r.fixed(4)
	return r.wrap(at + extend(word, 31)), word
}

// indexed finds a call in the tables of ARM's exception handling ABI.
func (u *Unwinder) indexed(call uint64) (f frame, err error) {
	const cannotUnwind, inline = 1, 1 << 31
	index := u.Image.Sections[".ARM.exidx"]
	var table, word uint64
	for r := u.at(index.Addr); r.addr+8 <= index.Addr+uint64(len(index.Data)) && r.err == nil; {
		start, _ := r.offset31()
		if start &^= u.ModeBit; start > call {
			break
		}
		f.start = start
		table, word = r.offset31()
	}
	if f.start == 0 || word == cannotUnwind {
		return f, noEntry(call)
	}
	r := u.at(table)
	if word&inline == 0 {
		word = r.fixed(4)
	}
	// The first word has two or three instructions, and may count the words that follow.
	first, more, personal := 3, uint64(0), word&inline == 0
	if personal {
		word = r.fixed(4)
		more = word >> 24
	} else if word>>24 != 0x80 {
		first, more = 2, word>>16&0xff
	}
	var code []byte
	for n := first; ; n, more, word = 4, more-1, r.fixed(4) {
		for i := range n {
			code = append(code, byte(word>>(8*(n-1-i))))
		}
		if more == 0 {
			break
		}
	}
	if personal {
		f.sites = r.addr
	}
	f.leave = func(s *state) error { return (&popper{state: s, code: code}).run() }
	return f, r.err
}

// popper follows the instructions that undo a function's prologue.
type popper struct {
	*state
	code []byte
	err  error
}

const finish = 0xb0

func (p *popper) next() uint64 {
	if len(p.code) == 0 {
		return finish
	}
	b := p.code[0]
	p.code = p.code[1:]
	return uint64(b)
}

// pop restores the registers that have a bit in the mask, which starts at the one with the given number.
func (p *popper) pop(first int, mask, size uint64) {
	sp := &p.regs.GPR[armStack]
	at := *sp
	for n := first; mask != 0; n, mask = n+1, mask>>1 {
		if mask&1 != 0 {
			*sp += size
			p.err = cmp.Or(p.err, p.restore(n, at))
			at += size
		}
	}
}

func (p *popper) run() error {
	regs := &p.regs.GPR
	regs[armPC] = 0
	for op := p.next(); op != finish && p.err == nil; op = p.next() {
		switch sp := &regs[armStack]; {
		case op < 0x40:
			*sp += op<<2 + 4
		case op < 0x80:
			*sp -= op&0x3f<<2 + 4
		case op < 0x90:
			mask := op&0xf<<8 | p.next()
			if mask == 0 {
				return errors.New("an unwind table refuses to unwind")
			}
			p.pop(4, mask, 4)
		case op < 0xa0:
			*sp = regs[op&0xf]
		case op < 0xb0:
			p.pop(4, 2<<(op&7)-1|op&8<<7, 4)
		case op == 0xb1:
			p.pop(0, p.next()&0xf, 4)
		case op == 0xb2:
			*sp += 0x204
			for shift, b := 2, uint64(0x80); b >= 0x80 && len(p.code) > 0; shift += 7 {
				b = p.next()
				*sp += b & 0x7f << shift
			}
		case op == 0xc8 || op == 0xc9:
			b := p.next()
			p.pop(armDouble+int(b>>4+16*(0xc9-op)), 2<<(b&0xf)-1, 8)
		case op&0xf8 == 0xd0:
			p.pop(armDouble+8, 2<<(op&7)-1, 8)
		default:
			return fmt.Errorf("ARM's unwinding instruction %#x: %w", op, ErrUnmodelled)
		}
	}
	p.regs.PC = cmp.Or(regs[armPC], regs[armLink])
	return p.err
}
