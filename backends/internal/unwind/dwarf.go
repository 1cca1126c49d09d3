package unwind

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// common is what the entries of several functions share.
type common struct {
	codeUnit, dataUnit uint64
	returnColumn       int
	// augmented is set if entries have more data, and pointers and sites are encodings.
	augmented       bool
	pointers, sites byte
	program         machine.Range
}

// entry describes the frames of one function.
type entry struct {
	*common
	code, own machine.Range
	sites     uint64
}

func (u *Unwinder) readEntries() error {
	section, commons := u.Image.Sections[".eh_frame"], map[uint64]*common{}
	for r := u.at(section.Addr); r.addr < section.Addr+uint64(len(section.Data)); {
		start, size := r.addr, r.fixed(4)
		if size == 0 {
			return r.err
		}
		end := r.addr + size
		if back := r.fixed(4); back == 0 {
			commons[start] = r.common(end)
		} else if c := commons[start+4-back]; c != nil {
			u.entries = append(u.entries, r.entry(c, end))
		}
		if r.err != nil {
			return r.err
		}
		r.addr = end
	}
	return nil
}

func (r *reader) common(end uint64) *common {
	version, c := r.byte(), &common{sites: omitted}
	var augmentation []byte
	for b := r.byte(); b != 0; b = r.byte() {
		augmentation = append(augmentation, b)
	}
	c.codeUnit, c.dataUnit = r.unsigned(), r.signed()
	if version == 1 {
		c.returnColumn = int(r.byte())
	} else {
		c.returnColumn = int(r.unsigned())
	}
	for _, letter := range augmentation {
		switch letter {
		case 'z':
			c.augmented = r.unsigned() > 0
		case 'P':
			r.pointer(r.byte())
		case 'L':
			c.sites = r.byte()
		case 'R':
			c.pointers = r.byte()
		}
	}
	c.program = machine.Range{Addr: r.addr, Size: end - r.addr}
	return c
}

func (r *reader) entry(c *common, end uint64) entry {
	e := entry{common: c, code: machine.Range{Addr: r.pointer(c.pointers) &^ r.ModeBit, Size: r.pointer(c.pointers & 0x0f)}}
	if c.augmented {
		size := r.unsigned()
		after := r.addr + size
		if c.sites != omitted {
			e.sites = r.pointer(c.sites)
		}
		r.addr = after
	}
	e.own = machine.Range{Addr: r.addr, Size: end - r.addr}
	return e
}

// rule says where a value is: at an offset from a register or from the frame, or where an expression says.
type rule struct {
	kind       ruleKind
	register   int
	offset     uint64
	expression machine.Range
}

type ruleKind uint8

const (
	fromRegister ruleKind = iota
	inFrame
	computed
)

// row is the rules at one address: for the frame itself, and for each register that has been saved.
type row struct {
	frame  rule
	saved  map[int]rule
	pushed uint64
}

func (w row) clone() row {
	w.saved = maps.Clone(w.saved)
	return w
}

func (u *Unwinder) described(call uint64) (frame, error) {
	if u.entries == nil {
		if err := u.readEntries(); err != nil {
			u.entries = nil
			return frame{}, err
		}
	}
	i := slices.IndexFunc(u.entries, func(e entry) bool { return call-e.code.Addr < e.code.Size })
	if i < 0 {
		return frame{}, noEntry(call)
	}
	e := &u.entries[i]
	p := &program{common: e.common, row: row{saved: map[int]rule{}}, left: call - e.code.Addr}
	first := p.run(u, e.program)
	p.initial = p.clone()
	err := cmp.Or(first, p.run(u, e.own))
	return frame{start: e.code.Addr, sites: e.sites, pushed: p.pushed, leave: p.leave}, err
}

// program works out the row of an address.
type program struct {
	*common
	row
	initial    row
	remembered []row
	// left is how far the address lies ahead.
	left uint64
}

func (p *program) run(u *Unwinder, instructions machine.Range) error {
	r := u.at(instructions.Addr)
	for r.addr-instructions.Addr < instructions.Size && r.err == nil {
		var advance uint64
		switch op := r.byte(); {
		case op>>6 == 1:
			advance = uint64(op & 0x3f)
		case op >= 2 && op <= 4:
			advance = r.fixed(1 << (op - 2))
		case op>>6 == 2:
			p.saved[int(op&0x3f)] = rule{kind: inFrame, offset: r.unsigned() * p.dataUnit}
		case op>>6 == 3:
			p.reset(int(op & 0x3f))
		default:
			p.step(op, r)
		}
		if advance *= p.codeUnit; advance > p.left {
			break
		}
		p.left -= advance
	}
	return r.err
}

func (p *program) reset(register int) {
	if initial, ok := p.initial.saved[register]; ok {
		p.saved[register] = initial
	} else {
		delete(p.saved, register)
	}
}

func (r *reader) block() machine.Range {
	size := r.unsigned()
	r.addr += size
	return machine.Range{Addr: r.addr - size, Size: size}
}

// step follows one of DWARF's instructions that have a whole byte.
func (p *program) step(op byte, r *reader) {
	register := func() int { return int(r.unsigned()) }
	switch op {
	case 0x00, 0x2d: // nop, and AArch64's negate_ra_state
	case 0x05: // offset_extended
		n := register()
		p.saved[n] = rule{kind: inFrame, offset: r.unsigned() * p.dataUnit}
	case 0x11: // offset_extended_sf
		n := register()
		p.saved[n] = rule{kind: inFrame, offset: r.signed() * p.dataUnit}
	case 0x06: // restore_extended
		p.reset(register())
	case 0x07, 0x08: // undefined, same_value
		delete(p.saved, register())
	case 0x09: // register
		n := register()
		p.saved[n] = rule{register: register()}
	case 0x0a: // remember_state
		p.remembered = append(p.remembered, p.clone())
	case 0x0b: // restore_state
		last := len(p.remembered) - 1
		if last < 0 {
			r.fail(errors.New("an unwind table restores a state that it has not remembered"))
			return
		}
		p.frame, p.saved, p.remembered = p.remembered[last].frame, p.remembered[last].saved, p.remembered[:last]
	case 0x0c: // def_cfa
		p.frame = rule{register: register(), offset: r.unsigned()}
	case 0x12: // def_cfa_sf
		p.frame = rule{register: register(), offset: r.signed() * p.dataUnit}
	case 0x0d: // def_cfa_register
		p.frame.kind, p.frame.register = fromRegister, register()
	case 0x0e: // def_cfa_offset
		p.frame.offset = r.unsigned()
	case 0x13: // def_cfa_offset_sf
		p.frame.offset = r.signed() * p.dataUnit
	case 0x0f: // def_cfa_expression
		p.frame.kind, p.frame.expression = computed, r.block()
	case 0x10: // expression
		n := register()
		p.saved[n] = rule{kind: computed, expression: r.block()}
	case 0x2e: // GNU_args_size
		p.pushed = r.unsigned()
	default:
		r.fail(fmt.Errorf("the call frame instruction %#x: %w", op, ErrUnmodelled))
	}
}

// locate returns the address or the value that a rule gives.
func (s *state) locate(r rule, stack ...uint64) (uint64, error) {
	switch r.kind {
	case computed:
		return s.evaluate(r.expression, stack)
	case inFrame:
		return stack[0] + r.offset, nil
	}
	v, err := s.read(r.register)
	return v + r.offset, err
}

func (p *program) leave(s *state) error {
	callee := &state{s.Unwinder, new(*s.regs), s.memory}
	top, err := callee.locate(p.frame)
	if err != nil {
		return err
	}
	// The first row says how far the frame's address is from the stack pointer that a call leaves.
	s.regs.GPR[s.Convention.SP()] = s.wrap(top - p.initial.frame.offset + uint64(s.Convention.Pushed()))
	if _, saved := p.saved[p.returnColumn]; !saved {
		return errors.New("an unwind table does not say where the return address is")
	}
	for _, number := range slices.Sorted(maps.Keys(p.saved)) {
		r := p.saved[number]
		v, err := callee.locate(r, top)
		switch column, known := s.Column(number); {
		case err != nil:
		case number == p.returnColumn && r.kind == fromRegister:
			s.regs.PC = v
		case number == p.returnColumn:
			s.regs.PC, err = s.load(v, s.Word)
		case r.kind != fromRegister:
			err = s.restore(number, v)
		case known:
			machine.Frame{Regs: s.regs}.SetWord(column.Locs[0], v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
