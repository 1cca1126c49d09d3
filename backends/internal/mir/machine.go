package mir

import (
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/fault"
)

// Machine is all that the shared stages know about a target.
type Machine struct {
	Format object.Format
	// Layout is the data layout of a module that states none, less the byte order.
	Layout string
	Faults fault.Set

	// What the hardware can do. Legalization expands the rest.
	MulHigh      bool
	SignedDivide bool
	JumpTables   bool
	Unaligned    bool
	MinAtomic    int64 // the least Size of a CompareSwap

	// Ints and Floats are the registers to allocate, cheapest first. A machine
	// without Floats has no floating point.
	Ints, Floats []Value
	// IntTemp and FloatTemp break cycles of moves. Moves leave them alone.
	IntTemp, FloatTemp Value
	FloatSlot          int64 // bytes of a spilled floating-point register
	// A function must save CalleeSaved before it uses them; a Call or a
	// CompareSwap may overwrite CallerSaved.
	CalleeSaved, CallerSaved RegSet
	// Clobbers, if set, returns the registers that any other instruction overwrites.
	Clobbers func(f *Func, in *Inst) RegSet

	FramePointer Value
	StackPointer Value // None if frames have a fixed size
	StackAlign   int64
	MaxFrame     int64

	Convention

	// Select writes the machine code of an allocated function.
	Select func(f *Func, a *object.Assembler)
}

// Word returns the size of a register and of a pointer, in bytes.
func (m *Machine) Word() int64 { return m.Format.Word }

// FrameTooLarge returns the reason to refuse a function that outgrows MaxFrame.
func (m *Machine) FrameTooLarge() error {
	return fmt.Errorf("a stack frame of more than %d bytes", m.MaxFrame)
}

// Convention is a calling convention.
type Convention struct {
	// Assign places the arguments of a call.
	Assign func(args []Arg, variadic bool) Plan
	// IntArgs are the integer argument registers, in order.
	IntArgs []Value
	// Results that outnumber these registers return through a hidden pointer.
	IntResults, FloatResults []Value
	// VectorArgs says that vectors of 8 and 16 bytes travel as one float does.
	// Other vectors travel lane by lane.
	VectorArgs bool
	// InRegAtTop says that a narrow inreg argument is the tail of a struct, and
	// so lies at the top of its word.
	InRegAtTop bool
	// CallTarget holds the address of an indirect call.
	CallTarget Value
	// FloatCount tells a variadic callee how many float registers are in use.
	FloatCount Value
	// Incoming is the offset of the stack arguments from the frame pointer.
	Incoming int64
	// HomeArea is the least room that a caller leaves for stack arguments.
	HomeArea int64
	VarArgs  VarArgs
}

// Class says what sort of register suits an argument.
type Class uint8

// The classes of argument.
const (
	Integer Class = iota
	Floating
	ByValue // a copy of some memory
)

// Arg is one scalar argument, or one byval object.
type Arg struct {
	Class       Class
	Size, Align int64 // an Integer's Size is a whole number of words
	Variadic    bool  // it comes after the named parameters
}

// Place is where an argument travels. Taking its words in memory order, the
// first go in Regs, and any other word i at Offset plus i words in the stack
// area. One floating-point register takes the whole argument.
type Place struct {
	Regs   []Value
	Offset int64
}

// Plan places all the arguments of a call.
type Plan struct {
	Places       []Place
	Ints, Floats int   // registers used
	Stack        int64 // bytes of the stack area used
	// Area is the register that points to the stack area, on a machine with no
	// stack pointer.
	Area Value
}

// Push makes room for an argument in the stack area, and returns its offset.
func (p *Plan) Push(size, align, word int64) int64 {
	offset := AlignUp(p.Stack, max(align, word))
	p.Stack = AlignUp(offset+size, word)
	return offset
}

// VarArgs is the callee's half of a variadic call.
type VarArgs interface {
	// Save stores the argument registers before anything else is done, and
	// returns their offset from the frame pointer.
	Save(b *Builder) int64
	// Start fills in a va_list. Saved is the address of what Save stored, and
	// stack that of the first stack argument after the named ones.
	Start(b *Builder, list Value, named *Plan, saved, stack Value)
	// Next steps a va_list over an argument, and returns the argument's address.
	Next(b *Builder, list Value, arg Arg) Value
	// ListSize returns the size of a va_list in words.
	ListSize() int64
}

// PointerList is the VarArgs whose va_list is a pointer into the stack area.
type PointerList struct{}

// Save stores the argument registers in the home area, if there is one.
func (PointerList) Save(b *Builder) int64 {
	for i := range b.HomeArea / b.Word() {
		b.Store(b.FramePointer, b.Incoming+i*b.Word(), b.Word(), b.IntArgs[i])
	}
	return b.Incoming
}

// Start implements VarArgs.
func (PointerList) Start(b *Builder, list Value, _ *Plan, _, stack Value) {
	b.Store(list, 0, b.Word(), stack)
}

// Next implements VarArgs.
func (PointerList) Next(b *Builder, list Value, arg Arg) Value {
	address := b.Load(list, 0, b.Word(), false)
	if align := min(arg.Align, b.StackAlign); align > b.Word() {
		address = b.AlignUp(address, align)
	}
	b.Store(list, 0, b.Word(), b.Offset(address, AlignUp(arg.Size, b.Word())))
	return address
}

// ListSize implements VarArgs.
func (PointerList) ListSize() int64 { return 1 }
