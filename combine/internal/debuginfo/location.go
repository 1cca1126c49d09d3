package debuginfo

import (
	"slices"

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
	// Any operation but a fragment works on the address, and there is none any more.
	if words, ok := expressionWords(declaration); !ok || len(words) > 0 && words[0] != opFragment {
		v = ir.Poison(v.Type())
	}
	operands := slices.Clone(declaration.Operands)
	operands[locationOperand] = ir.NewValueMetadata(v)
	before.Debug = append(before.Debug, ir.NewDebugRecord(ir.DebugValue, operands...))
}

// Locations returns the references to values in a record.
func Locations(record *ir.DebugRecord) []*ir.ValueMetadata {
	var values []*ir.ValueMetadata
	add := func(m ir.Metadata) {
		if v, ok := m.(*ir.ValueMetadata); ok {
			values = append(values, v)
		}
	}
	for _, operand := range record.Operands {
		add(operand)
	}
	if list, ok := record.Operands[locationOperand].(*ir.Node); ok && record.Kind != ir.DebugLabel {
		for _, field := range list.Fields {
			add(field.Value)
		}
	}
	return values
}
