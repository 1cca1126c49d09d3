package debuginfo

import (
	"iter"
	"slices"

	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

const locationKind = "DILocation"

// Inherit gives in the source location of from, if that has one, and returns in.
func Inherit(in, from *ir.Instr) *ir.Instr {
	if location := from.Metadata.Find(ir.MetaDebug); location != nil {
		in.Metadata = in.Metadata.With(ir.MetaDebug, location)
	}
	return in
}

// Forget takes away the line of an instruction that moves to where a debugger
// would show that line too early.
func Forget(in *ir.Instr) {
	in.Metadata = in.Metadata.Without(ir.MetaDebug)
	// A call that may be inlined must say which function it is in.
	if location := lineZero(in.Parent().Parent()); location != nil && in.Call != nil {
		in.Metadata = in.Metadata.With(ir.MetaDebug, location)
	}
}

// lineZero returns a location that is in f but on no line; nil if f has no debug information.
func lineZero(f *ir.Function) *ir.Node {
	subprogram := f.Metadata.Find(ir.MetaDebug)
	if subprogram == nil {
		return nil
	}
	return &ir.Node{Kind: locationKind, Fields: []ir.Field{{Name: "line", Value: number(0)}, {Name: "scope", Value: subprogram}}}
}

// Move puts in just before another instruction, and leaves its debug records behind.
func Move(in, before *ir.Instr) {
	if next := in.Next(); next != nil && len(in.Debug) > 0 {
		next.Debug, in.Debug = append(in.Debug, next.Debug...), nil
	}
	before.Parent().Insert(in, before)
}

// Lead makes in, which stands for old, take over the
// debug records that stood before old.
func Lead(in, old *ir.Instr) {
	in.Debug, old.Debug = slices.Concat(old.Debug, in.Debug), nil
}

// Declarations returns the #dbg_declare records that say that a variable lives in the alloca.
func Declarations(alloca *ir.Instr) []*ir.DebugRecord {
	var records []*ir.DebugRecord
	for _, use := range alloca.DebugUses() {
		if use.Record != nil && use.Record.Kind == ir.DebugDeclare {
			records = append(records, use.Record)
		}
	}
	return records
}

// Assign records that the declared variable holds v from just before an instruction.
func Assign(declaration *ir.DebugRecord, v ir.Value, before *ir.Instr) {
	before.Debug = append(before.Debug, valueRecord(declaration, v))
}

// AssignFirst records that the declared variable holds a phi from the start of its block.
func AssignFirst(declaration *ir.DebugRecord, phi *ir.Instr) {
	first := phi.Parent().FirstNonPhi()
	if first.Op.IsPad() {
		first = first.Next()
	}
	if first != nil {
		first.Debug = slices.Insert(first.Debug, 0, valueRecord(declaration, phi))
	}
}

func valueRecord(declaration *ir.DebugRecord, v ir.Value) *ir.DebugRecord {
	// Any operation but a fragment works on the address, and there is none any more.
	if words, ok := expressionWords(declaration); !ok || len(words) > 0 && words[0] != opFragment {
		v = ir.Poison(v.Type())
	}
	operands := slices.Clone(declaration.Operands)
	operands[locationOperand] = ir.NewValueMetadata(v)
	return ir.NewDebugRecord(ir.DebugValue, operands...)
}

// DropLostDeclarations removes the #dbg_declare records whose alloca was erased.
func DropLostDeclarations(f *ir.Function) {
	for in := range f.Instrs() {
		in.Debug = slices.DeleteFunc(in.Debug, func(r *ir.DebugRecord) bool {
			address, ok := r.Operands[locationOperand].(*ir.ValueMetadata)
			return ok && r.Kind == ir.DebugDeclare && instr.IsUndefined(address.Value())
		})
	}
}

// Blocks returns the block that each record of the given blocks is in.
func Blocks(blocks iter.Seq[*ir.Block]) map[*ir.DebugRecord]*ir.Block {
	blockOf := map[*ir.DebugRecord]*ir.Block{}
	for b := range blocks {
		for in := range b.Instrs() {
			for _, record := range in.Debug {
				blockOf[record] = b
			}
		}
	}
	return blockOf
}

// Lose marks as optimized out the variables whose value in was.
func Lose(in *ir.Instr) {
	for _, use := range slices.Backward(slices.Clone(in.DebugUses())) {
		use.Set(ir.Poison(in.Type()))
	}
}
