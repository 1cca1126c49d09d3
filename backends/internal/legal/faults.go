package legal

import (
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/internal/fault"
)

// faultyShiftee lets the junk above a narrow value be shifted down into it.
func (x Int) faultyShiftee(extended mir.Value) mir.Value {
	if x.b.Faults.Has(fault.ShiftSkipsExtension) {
		return x.Words[0]
	}
	return extended
}

// faultyRipple loses the carry that comes of adding a carry.
func (b *Builder) faultyRipple(carry mir.Value) mir.Value {
	if b.Faults.Has(fault.WideAddDropsCarry) {
		return b.Const(0)
	}
	return carry
}

// faultyTerm loses the sign of the term -1.
func (b *Builder) faultyTerm(t term) term {
	if b.Faults.Has(fault.MulAddsForSubtract) && t.shift == 0 {
		t.negative = false
	}
	return t
}

// faultySwitchValue narrows a switch to one word when all its cases fit one,
// as if the value had to fit too.
func (x Int) faultySwitchValue(cases []Case) Int {
	if !x.b.Faults.Has(fault.SwitchIgnoresHighWord) || len(x.Words) == 1 {
		return x
	}
	for _, c := range cases {
		if x.Bits-c.Value.SignBits() >= x.b.WordBits() {
			return x
		}
	}
	return x.ZExt(x.b.WordBits()).Resize(x.Bits, true)
}

// faultyChunkStart does not move on through the cases' values past a word that is left out.
func (b *Builder) faultyChunkStart(low, kept int) int {
	if b.Faults.Has(fault.MaskedSwitchMisaligned) {
		return kept * b.WordBits()
	}
	return low
}

// faultyLastIndex is one short.
func (b *Builder) faultyLastIndex(last int) int {
	if b.Faults.Has(fault.JumpTableShort) {
		return last - 1
	}
	return last
}
