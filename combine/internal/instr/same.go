package instr

import (
	"reflect"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// optional are the flags that an instruction can lose and still be right.
const optional = ir.PoisonFlags | ir.Fast

// Twins reports whether two instructions do the same to the same operands,
// apart from what Absorb reconciles.
func Twins(a, b *ir.Instr) bool {
	return a.Pred == b.Pred && SameOperation(a, b) && slices.EqualFunc(a.Args(), b.Args(), ir.SameValue)
}

// SameOperation is Twins without regard to the operands and the predicate.
func SameOperation(a, b *ir.Instr) bool {
	return a.Op == b.Op && a.Type() == b.Type() && a.ElemType == b.ElemType && a.Align == b.Align &&
		a.Flags&^optional == b.Flags&^optional && a.InRange == b.InRange && slices.Equal(a.Indices, b.Indices) &&
		(a.Op != ir.Phi || slices.Equal(a.Incoming(), b.Incoming())) &&
		reflect.DeepEqual(a.Atomic, b.Atomic) && reflect.DeepEqual(a.Call, b.Call)
}

// Absorb weakens kept so that it can stand for its twin too: it is left with
// the flags and metadata that both have, and its own source location.
func Absorb(kept, twin *ir.Instr) {
	kept.Flags = spelledOut(kept.Flags) & spelledOut(twin.Flags)
	if kept.Flags.Has(ir.InBounds) {
		kept.Flags &^= ir.NUSW
	}
	kept.Metadata = slices.DeleteFunc(slices.Clone(kept.Metadata), func(a ir.Attachment) bool {
		return a.Kind != ir.MetaDebug && twin.Metadata.Find(a.Kind) != a.Node
	})
}

func spelledOut(flags ir.Flags) ir.Flags {
	if flags.Has(ir.InBounds) {
		return flags | ir.NUSW
	}
	return flags
}

// Replace makes the uses of in, those by debug records too, refer to with, and erases in.
func Replace(in *ir.Instr, with ir.Value) {
	in.ReplaceUses(with)
	in.Erase()
}

// Named returns a name for something derived from what has the given name.
// What is only numbered gives rise to more of the same.
func Named(name, suffix string) string {
	if name == "" {
		return ""
	}
	const longest = 64 // names that are derived again and again must not grow without end
	return name[:min(len(name), longest)] + suffix
}
