package gen

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// orAddress reaches into a stack object by setting low bits of an address, which
// a code generator may treat as an offset only if they were clear. The object's
// alignment decides those bits, so the result does not depend on where it lies.
func (g *generator) orAddress() {
	align := pick(g, 8, 16, 4, 32)
	size := max(align, 16)
	word := ir.Int(g.layout.PointerBits(0))
	if !g.roomOnStack(ir.Array(size, ir.I8)) || !g.allowsWidth(word.Bits) || word.Bits != g.layout.IndexBits(0) {
		return
	}
	o := g.stackObject(size, uint64(align))
	t := g.accessType(align / 2)
	unit := floorPowerOfTwo(2*g.sizeOf(t) - 1)
	offset, bits := unit*g.intn(size/unit), unit*g.between(1, align/unit-1)

	address := g.b.Cast(ir.PtrToInt, g.offset(o.place, offset).ptr, word)
	or := g.b.Binary(ir.Or, address, ir.ConstInt(word, int64(bits)))
	if offset&bits == 0 && g.coin() {
		or.Flags = g.allowedFlags(or)
	}
	at := place{g.b.Cast(ir.IntToPtr, or, ir.Ptr), alignAfter(o.align, offset|bits)}
	// Going there by both routes shows a wrong address whatever the object held.
	other := g.offset(o.place, offset|bits)
	if g.coin() {
		at, other = other, at
	}
	g.store(g.storable(t), at)
	g.keep(g.load(t, other))
}

// chunkBits is the narrowest word that a code generator splits a value into.
const chunkBits = 32

// chunkedCases returns a wide value under a mask that clears, keeps or thins
// out each of its words, and distinct cases that often agree on some words.
func (g *generator) chunkedCases() (ir.Value, []num.Int) {
	t := ir.I64
	if g.has(WideIntegers) && !g.oneIn(4) {
		t = g.intAtLeast(128)
		if g.may(OddWidths, 3) {
			t = ir.Int(g.between(65, t.Bits))
		}
	}
	mask := num.Zero(t.Bits)
	for low := 0; low < t.Bits; low += chunkBits {
		// Few bits, so that inputs hit the cases.
		few := uint64(g.between(1, 7)) << pick(g, 0, chunkBits-3, g.intn(chunkBits-3))
		mask = mask.Or(num.FromUint(t.Bits, pick(g, few, 0, few, 0, 1<<chunkBits-1)).Shl(low))
	}
	cases := []num.Int{pick(g, mask, num.Zero(t.Bits), g.intBits(t.Bits).And(mask))}
	for range g.between(1, 12) {
		change := num.FromUint(t.Bits, 1<<chunkBits-1).Shl(chunkBits * g.intn((t.Bits+chunkBits-1)/chunkBits))
		if !g.oneIn(8) { // Otherwise the case may be one that the mask rules out.
			change = change.And(mask)
		}
		if c := pick(g, cases...).Xor(change.And(g.randomInt(t.Bits))); !slices.ContainsFunc(cases, c.Eq) {
			cases = append(cases, c)
		}
	}
	return g.b.Binary(ir.And, g.operand(t), ir.ConstBits(t, mask)), cases
}
