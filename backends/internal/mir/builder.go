package mir

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/object"
)

// Builder appends instructions to a function, folding what it can on the way.
// It leaves behind what folding made dead, for Finish to sweep up.
type Builder struct {
	*Machine
	Func
	small [65]Value // the constants from 0 up, once they are made
}

// Reset starts a new function in the memory of the last one.
func (b *Builder) Reset() {
	b.Func = Func{Insts: b.Insts[:0], Values: b.Values[:0], Params: b.Params[:0], Copies: b.Copies[:0]}
	clear(b.small[:])
	for v := range FirstValue {
		b.NewValue(Info{Kind: Register, Float: v >= F0, width: b.bits()})
	}
	b.noteFrameBase(b.FramePointer, b.StackAlign)
}

// Expect makes room for about n instructions.
func (b *Builder) Expect(n int) {
	b.Insts, b.Values = slices.Grow(b.Insts, n), slices.Grow(b.Values, n)
}

// Finish removes the instructions whose results nothing needs.
func (b *Builder) Finish() *Func {
	used := make([]bool, len(b.Values))
	kept := len(b.Insts)
	for i := kept - 1; i >= 0; i-- {
		in := &b.Insts[i]
		if in.Op >= Store || in.Volatile || in.Dst.IsReg() || used[in.Dst] {
			b.EachUse(in, func(v Value) { used[v] = true })
			kept--
			b.Insts[kept] = *in
		}
	}
	b.Insts = slices.Delete(b.Insts, 0, kept)
	return &b.Func
}

func (b *Builder) bits() uint8 { return uint8(b.Word() * 8) }

// define appends an instruction whose result has at most width bits.
func (b *Builder) define(in Inst, width uint8) Value {
	in.Dst = b.NewValue(Info{Kind: Virtual, width: min(width, b.bits()), def: int32(len(b.Insts) + 1)})
	b.Emit(in)
	return in.Dst
}

// definition returns the instruction that defines v if its operation is op.
func (b *Builder) definition(v Value, op Op) *Inst {
	if def := b.Values[v].def; def > 0 && b.Insts[def-1].Op == op {
		return &b.Insts[def-1]
	}
	return nil
}

// Variable returns a value for a Copy or a label to define.
func (b *Builder) Variable(float bool) Value {
	return b.NewValue(Info{Kind: Virtual, Float: float, width: b.bits()})
}

// Symbol returns the address of a symbol.
func (b *Builder) Symbol(id object.SymbolID) Value {
	return b.NewValue(Info{Kind: Address, Symbol: id, width: b.bits()})
}

// Stack returns the stack pointer as it is now.
func (b *Builder) Stack() Value {
	return b.define(Inst{Op: Move, Args: [4]Value{b.StackPointer}}, b.bits())
}

// MoveStack adds delta to the stack pointer.
func (b *Builder) MoveStack(delta int64) {
	if delta != 0 {
		b.Emit(Inst{Op: Add, Dst: b.StackPointer, Args: [4]Value{b.StackPointer, b.Const(delta)}})
	}
}

// SetStack sets the stack pointer.
func (b *Builder) SetStack(v Value) {
	b.Emit(Inst{Op: Move, Dst: b.StackPointer, Args: [4]Value{v}})
}

// address moves what is constant in base into offset, as far as 32 bits hold
// it. Selection splits an offset that is too much for the target's own field.
func (b *Builder) address(base Value, offset int64) (Value, int64) {
	if add := b.definition(base, Add); add != nil {
		if c, ok := b.Constant(add.Args[1]); ok && Fits(offset+c, 32) {
			return add.Args[0], offset + c
		}
	}
	if !Fits(offset, 32) {
		return b.Offset(base, offset), 0
	}
	return base, offset
}

// Load reads size bytes, a power of two up to a word.
func (b *Builder) Load(base Value, offset, size int64, volatile bool) Value {
	base, offset = b.address(base, offset)
	return b.define(Inst{Op: Load, Size: uint8(size), Volatile: volatile, Args: [4]Value{base}, Imm: offset}, uint8(size*8))
}

// Store writes the low size bytes of v.
func (b *Builder) Store(base Value, offset, size int64, v Value) {
	base, offset = b.address(base, offset)
	b.Emit(Inst{Op: Store, Size: uint8(size), Args: [4]Value{base, v}, Imm: offset})
}

// CompareSwap atomically replaces size bytes with next if they equal old,
// which must be zero-extended. The low bytes of the result are what it found.
func (b *Builder) CompareSwap(address Value, size int64, old, next Value) Value {
	found := b.Variable(false)
	b.Copy([]Transfer{{b.IntArgs[0], address}, {b.IntArgs[1], old}, {b.IntArgs[2], next}})
	b.Emit(Inst{Op: CompareSwap, Size: uint8(size)})
	b.Copy([]Transfer{{found, b.IntResults[0]}})
	return found
}

// Copy makes all the transfers at once. It is how values enter and leave
// physical registers, so it must stand right beside the instruction that
// reads or writes those.
func (b *Builder) Copy(transfers []Transfer) { b.copy(Copy, transfers) }

func (b *Builder) copy(op Op, transfers []Transfer) {
	if len(transfers) > 0 {
		b.Emit(Inst{Op: op, Imm: int64(len(b.Copies))})
		b.Copies = append(b.Copies, transfers)
	}
}

// NewLabel returns a label with the given parameters.
func (b *Builder) NewLabel(params ...Value) object.Label {
	b.Params = append(b.Params, params)
	return object.Label(len(b.Params) - 1)
}

// Jump goes to a label, with a value for each of its parameters.
func (b *Builder) Jump(label object.Label, args ...Value) {
	transfers := make([]Transfer, len(args))
	for i, param := range b.Params[label] {
		transfers[i] = Transfer{param, args[i]}
	}
	b.copy(Pass, transfers)
	b.Emit(Inst{Op: Jump, Imm: int64(label)})
}

// Branch goes to a label without parameters if flag is not zero.
func (b *Builder) Branch(flag Value, label object.Label) {
	if c, ok := b.Constant(flag); !ok {
		cond, x, y := b.comparison(flag)
		b.Emit(Inst{Op: Branch, Cond: cond, Args: [4]Value{x, y}, Imm: int64(label)})
	} else if c != 0 {
		b.Jump(label)
	}
}

// JumpThrough goes to the label at an index of the table.
func (b *Builder) JumpThrough(table object.JumpTable, index Value) {
	entry := b.Binary(Add, b.Symbol(table.Symbol), b.Binary(Mul, index, b.Const(b.Word())))
	b.Emit(Inst{Op: JumpIndirect, Args: [4]Value{b.Load(entry, 0, b.Word(), false)}, Imm: int64(len(b.Tables))})
	b.Tables = append(b.Tables, table)
}
