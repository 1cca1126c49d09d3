// Package debuginfo keeps source locations and the values of source variables
// right as passes change the code. Nothing here changes what a program does,
// and no pass decides anything by debug information.
package debuginfo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// word is an operation of a DIExpression, or one of its operands.
type word = ir.MetadataLiteral

const (
	opArg        word = "DW_OP_LLVM_arg"
	opConvert    word = "DW_OP_LLVM_convert"
	opEntryValue word = "DW_OP_LLVM_entry_value"
	opFragment   word = "DW_OP_LLVM_fragment"
	opStackValue word = "DW_OP_stack_value"
)

// The operands of a debug record.
const (
	locationOperand = iota
	variableOperand
	expressionOperand
)

// maxWords bounds an expression, which grows with each instruction that it replaces.
const maxWords = 128

// Salvage rewrites the debug records that refer to in, which is about to be
// erased, to compute its value from its first operand. A record that cannot be
// rewritten is left to become poison: a debugger shows "optimized out".
func Salvage(in *ir.Instr) {
	if len(in.DebugUses()) == 0 {
		return
	}
	steps, ok := recompute(in, in.Parent().Parent().Module().Layout)
	if !ok {
		return
	}
	for _, use := range slices.Backward(slices.Clone(in.DebugUses())) {
		if len(steps) == 0 || use.Record != nil && extend(use, steps, in.Op == ir.GetElementPtr) {
			use.Set(in.Arg(0))
		}
	}
}

// recompute returns the DWARF operations that turn in's first operand into its result.
func recompute(in *ir.Instr, layout *ir.Layout) (steps []word, ok bool) {
	switch {
	case in.Op == ir.BitCast:
		return nil, true
	case in.Type().IsVector():
		return nil, false
	case in.Op == ir.GetElementPtr:
		bytes, ok := ConstantOffset(in, layout)
		return addition(bytes), ok
	case in.Op.IsBinary():
		return arithmetic(in)
	}
	encoding := word("DW_ATE_unsigned")
	switch in.Op {
	case ir.SExt:
		encoding = "DW_ATE_signed"
	case ir.ZExt, ir.Trunc, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr:
	default:
		return nil, false
	}
	from, to := layout.Bits(in.Arg(0).Type()), layout.Bits(in.Type())
	if from == to {
		return nil, true
	}
	return []word{opConvert, number(from), encoding, opConvert, number(to), encoding}, true
}

func arithmetic(in *ir.Instr) (steps []word, ok bool) {
	k, known := ir.BitsOf(in.Arg(1))
	if !known || k.Width() > 64 {
		return nil, false
	}
	var op word
	switch in.Op {
	case ir.Add:
		return addition(k.Int64()), true
	case ir.Sub:
		return addition(-k.Int64()), true
	case ir.Mul:
		op = "DW_OP_mul"
	case ir.And:
		op = "DW_OP_and"
	case ir.Or:
		op = "DW_OP_or"
	case ir.Xor:
		op = "DW_OP_xor"
	case ir.Shl:
		op = "DW_OP_shl"
	default:
		// Division and right shifts depend on upper bits that DWARF does not define.
		return nil, false
	}
	return []word{"DW_OP_constu", number(uint64(k.Int64())), op}, true
}

func addition(k int64) []word {
	switch {
	case k > 0:
		return []word{"DW_OP_plus_uconst", number(uint64(k))}
	case k < 0:
		return []word{"DW_OP_constu", number(uint64(-k)), "DW_OP_minus"}
	}
	return nil
}

// ConstantOffset returns what a getelementptr adds to its pointer, modulo 2^64, if every index is a constant.
func ConstantOffset(gep *ir.Instr, layout *ir.Layout) (bytes int64, ok bool) {
	t := gep.ElemType
	if t.Contains(func(part *ir.Type) bool { return part.Scalable }) {
		return 0, false
	}
	for i, arg := range gep.Args()[1:] {
		index, known := ir.BitsOf(arg)
		switch {
		case !known || index.Width() > 64:
			return 0, false
		case i > 0 && t.Kind == ir.StructKind:
			bytes += int64(layout.FieldOffset(t, int(index.Uint64())))
			t = t.Fields[index.Uint64()]
			continue
		case i > 0:
			t = t.Elem
		}
		bytes += index.Int64() * int64(layout.AllocSize(t))
	}
	return bytes, true
}

func number(n uint64) word { return word(strconv.FormatUint(n, 10)) }

// extend makes the expression of use's record apply steps to use before all else.
func extend(use *ir.ValueMetadata, steps []word, isOffset bool) bool {
	record := use.Record
	isAddress := record.Kind == ir.DebugDeclare
	words, ok := expressionWords(record)
	if !ok || isAddress && !isOffset || slices.Contains(words, opEntryValue) {
		return false
	}
	switch location := record.Operands[locationOperand].(type) {
	case *ir.ValueMetadata:
		if location != use {
			return false // the address of a #dbg_assign
		}
		if slices.Contains(words, opArg) {
			words = insertAfterArg(words, 0, steps)
		} else {
			words = slices.Concat(steps, words)
		}
	case *ir.Node:
		arg := slices.IndexFunc(location.Fields, func(f ir.Field) bool { return f.Value == use })
		if arg < 0 {
			return false
		}
		words = insertAfterArg(words, arg, steps)
	}
	if !isAddress && !slices.Contains(words, opStackValue) {
		// A fragment says which bits of the variable are meant, and must stay last.
		end := slices.Index(words, opFragment)
		if end < 0 {
			end = len(words)
		}
		words = slices.Insert(words, end, opStackValue)
	}
	if len(words) > maxWords {
		return false
	}
	expr := &ir.Node{Kind: "DIExpression", Fields: make([]ir.Field, len(words))}
	for i, w := range words {
		expr.Fields[i].Value = w
	}
	record.Operands[expressionOperand] = expr
	return true
}

// expressionWords returns a record's expression, unless it spells operations as numbers.
func expressionWords(record *ir.DebugRecord) (words []word, ok bool) {
	expr, ok := record.Operands[expressionOperand].(*ir.Node)
	if !ok {
		return nil, false
	}
	for _, field := range expr.Fields {
		w, _ := field.Value.(word)
		words = append(words, w)
	}
	return words, len(words) == 0 || strings.HasPrefix(string(words[0]), "DW_OP_")
}

func insertAfterArg(words []word, arg int, steps []word) []word {
	var result []word
	for i, w := range words {
		result = append(result, w)
		if i > 0 && words[i-1] == opArg && w == number(uint64(arg)) {
			result = append(result, steps...)
		}
	}
	return result
}
