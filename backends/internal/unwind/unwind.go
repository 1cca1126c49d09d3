// Package unwind plays the run-time library that carries an exception up the stack.
//
// It reads the tables that the compiler wrote, as the real one does: DWARF's call
// frame information or ARM's compact form, and the call sites of the Itanium ABI.
// Its exception has every type, so it enters the first landing pad that it meets.
// The tables are untrusted: whatever they hold gives an error at worst.
package unwind

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// Registers is what the unwinder must know of a target.
type Registers struct {
	// Column returns the register that has a number in DWARF, if the machine has it.
	Column func(number int) (Column, bool)
	// Length is the number of a column that measures scalable vectors, and LengthUnit its value at a vscale of 1.
	Length, LengthUnit int
	// Exception and Selector are the general registers in which a landing pad gets its values.
	Exception, Selector int
	// ModeBit is the bit of an address of code that selects the instruction set.
	ModeBit uint64
	// Compact is set for the tables of ARM's ABI.
	Compact bool
}

// Column is one register.
type Column struct {
	// Locs are in the order in which the register is saved in memory.
	Locs []machine.Loc
	// Mask, unless it is zero, has the only bits that belong to the column.
	Mask uint64
	// Shift is where in its entry a column starts that has only a part of it.
	Shift int
	// Fill has the bits of its entry that are set when it is restored.
	Fill uint64
}

// Plain returns the column of a register that has one entry.
func Plain(bank machine.Bank, index, bytes int) (Column, bool) {
	return Column{Locs: machine.Locs(bank, bytes, index, index)}, true
}

// Unwinder unwinds the frames of one image.
type Unwinder struct {
	*Registers
	Image      *machine.Image
	Convention machine.Convention
	Word       int // bytes in a pointer
	VScale     int

	entries []entry // once they have been read
}

// ErrUnmodelled is in the error for tables that are sound, but use something that is not read here.
var ErrUnmodelled = errors.New("the unwinder lacks it")

// mostFrames is more than the stack of any defined run has.
const mostFrames = 1 << 16

// frame is what the tables say of the function that a return address lies in.
type frame struct {
	start, sites uint64 // the function's address, and that of its call sites or 0
	// pushed is how many bytes of arguments the call has left on the stack.
	pushed uint64
	// leave turns the registers into the caller's.
	leave func(*state) error
}

// state is the registers of one frame.
type state struct {
	*Unwinder
	regs   *machine.Regs
	memory *machine.Memory
}

// Throw starts from registers as a call leaves them when it returns. It turns them
// into those at a landing pad, or else into those at machine.ReturnAddress.
func (u *Unwinder) Throw(regs *machine.Regs, memory *machine.Memory) (landed bool, err error) {
	s := &state{u, regs, memory}
	for range mostFrames {
		if regs.PC&^u.ModeBit == machine.ReturnAddress {
			return false, nil
		}
		find, call := u.described, regs.PC&^u.ModeBit-1
		if u.Compact {
			find = u.indexed
		}
		f, err := find(call)
		if err != nil {
			return false, err
		}
		pad, err := u.landingPad(f, call)
		if err != nil {
			return false, err
		}
		if pad != 0 {
			regs.PC = pad | regs.PC&u.ModeBit
			regs.GPR[u.Convention.SP()] += f.pushed
			return true, nil
		}
		if err := f.leave(s); err != nil {
			return false, err
		}
	}
	return false, errors.New("the frames have no end")
}

func noEntry(call uint64) error { return fmt.Errorf("no unwind table covers the call at %#x", call) }

// landingPad returns that of a call, or 0 if an exception passes it.
func (u *Unwinder) landingPad(f frame, call uint64) (uint64, error) {
	if f.sites == 0 {
		return 0, nil
	}
	r, base := u.at(f.sites), f.start
	if encoding := r.byte(); encoding != omitted {
		base = r.pointer(encoding)
	}
	if r.byte() != omitted {
		r.unsigned() // where the types are
	}
	encoding, size := r.byte(), r.unsigned()
	for end := r.addr + size; r.addr < end && r.err == nil; {
		start, length, pad := r.pointer(encoding), r.pointer(encoding), r.pointer(encoding)
		r.unsigned() // the action
		if call-f.start-start&^u.ModeBit >= length {
			continue
		}
		if pad == 0 {
			return 0, r.err
		}
		return (base + pad) &^ u.ModeBit, r.err
	}
	return 0, errors.Join(r.err, fmt.Errorf("the table of call sites lacks the call at %#x", call))
}

func (s *state) load(addr uint64, size int) (uint64, error) {
	b, ok := s.memory.Bytes(s.wrap(addr), uint64(size), false)
	if !ok {
		return 0, fmt.Errorf("an unwind table points to %#x, where there is no memory", addr)
	}
	return machine.Uint(s.memory.Order, b), nil
}

func (u *Unwinder) wrap(addr uint64) uint64 { return addr & (1<<(8*u.Word) - 1) }

// restore loads a column from where it was saved. One that the machine lacks is passed over.
func (s *state) restore(number int, addr uint64) error {
	column, _ := s.Column(number)
	f := machine.Frame{Regs: s.regs}
	for _, l := range column.Locs {
		v, err := s.load(addr, l.Bytes)
		if err != nil {
			return err
		}
		addr += uint64(l.Bytes)
		mask := cmp.Or(column.Mask, 1<<(8*l.Bytes)-1) << column.Shift
		l.Bytes = 8
		f.SetWord(l, v<<column.Shift&mask|f.Word(l)&^mask|column.Fill)
	}
	return nil
}

func (s *state) read(number int) (uint64, error) {
	if number == s.Length && s.LengthUnit != 0 {
		return uint64(s.LengthUnit * s.VScale), nil
	}
	column, ok := s.Column(number)
	if !ok {
		return 0, fmt.Errorf("register %d: %w", number, ErrUnmodelled)
	}
	return machine.Frame{Regs: s.regs}.Word(column.Locs[0]), nil
}
