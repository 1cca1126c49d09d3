package ir

import (
	"slices"

	"github.com/irrefute/irrefute/ir/num"
)

// PoisonLane stands in a shuffle's mask for a lane written undef or poison.
const PoisonLane = -1

// Instr is an instruction, or the body of a constant expression. The comments
// on the opcodes say which operands and fields each one uses.
type Instr struct {
	local
	Op    Opcode
	Pred  Predicate
	Flags Flags
	Line  int32 // in the file that it was read from, else 0

	Align    uint64 // in bytes; 0 if none is written, which means the type's own
	ElemType *Type
	Indices  []int // a scalable shuffle has one for each lane at vscale 1
	InRange  *num.Range
	Atomic   *Atomic // nil for a plain load or store
	Call     *CallInfo

	Metadata Attachments
	Debug    []*DebugRecord // those that stand just before the instruction

	args   []Value
	slots  []int32  // where each operand is in its value's use list
	blocks []*Block // a terminator's successors; a phi's incoming blocks

	edgeSlots []int32 // where each edge is in its successor's list

	parent     *Block
	prev, next *Instr
}

// Atomic describes an atomic access or a fence.
type Atomic struct {
	Ordering Ordering
	Failure  Ordering // cmpxchg
	RMW      RMWOp    // atomicrmw
	Scope    string   // empty for the whole system
}

// NewInstr returns an instruction that is in no block. It keeps args.
func NewInstr(op Opcode, result *Type, args ...Value) *Instr {
	in := &Instr{local: local{typ: result}, Op: op, args: args, slots: make([]int32, len(args))}
	for i := range args {
		in.link(i)
	}
	return in
}

func (in *Instr) link(i int) {
	if l := asLocal(in.args[i]); l != nil {
		in.slots[i] = int32(len(l.uses))
		l.uses = append(l.uses, Use{in, i})
	}
}

func (in *Instr) unlink(i int) {
	l := asLocal(in.args[i])
	if l == nil {
		return
	}
	slot, last := in.slots[i], len(l.uses)-1
	moved := l.uses[last]
	l.uses[slot] = moved
	moved.User.slots[moved.Index] = slot
	l.uses[last] = Use{}
	l.uses = l.uses[:last]
}

// Args returns the operands. The slice is read-only.
func (in *Instr) Args() []Value { return in.args }

// Arg returns operand i.
func (in *Instr) Arg(i int) Value { return in.args[i] }

// SetArg changes operand i.
func (in *Instr) SetArg(i int, v Value) {
	in.unlink(i)
	in.args[i] = v
	in.link(i)
}

// SetArgs replaces all the operands. It keeps args, which must not be the
// slice that Args returned.
func (in *Instr) SetArgs(args ...Value) {
	for i := range in.args {
		in.unlink(i)
	}
	in.args, in.slots = args, make([]int32, len(args))
	for i := range args {
		in.link(i)
	}
}

func (in *Instr) appendArg(v Value) {
	in.args, in.slots = append(in.args, v), append(in.slots, 0)
	in.link(len(in.args) - 1)
}

// removeArg puts the last operand in the place of operand i.
func (in *Instr) removeArg(i int) {
	last := len(in.args) - 1
	in.SetArg(i, in.args[last])
	in.unlink(last)
	in.args, in.slots = in.args[:last], in.slots[:last]
}

// Succs returns a terminator's successors, one for each edge. The slice is read-only.
func (in *Instr) Succs() []*Block {
	if in.Op == Phi {
		return nil
	}
	return in.blocks
}

// AddSucc appends a successor.
func (in *Instr) AddSucc(b *Block) {
	in.blocks = append(in.blocks, b)
	in.edgeSlots = append(in.edgeSlots, 0)
	in.linkEdge(len(in.blocks) - 1)
}

func (in *Instr) linkEdge(i int) {
	b := in.blocks[i]
	in.edgeSlots[i] = int32(len(b.edges))
	b.edges, b.edgeSuccs = append(b.edges, in), append(b.edgeSuccs, int32(i))
}

// unlinkEdge takes constant time, however many edges enter the successor.
func (in *Instr) unlinkEdge(i int) {
	b := in.blocks[i]
	slot, last := in.edgeSlots[i], len(b.edges)-1
	b.edges[slot], b.edgeSuccs[slot] = b.edges[last], b.edgeSuccs[last]
	b.edges[slot].edgeSlots[b.edgeSuccs[slot]] = slot
	b.edges, b.edgeSuccs = b.edges[:last], b.edgeSuccs[:last]
}

// SetSucc changes successor i. Phis are left as they are.
func (in *Instr) SetSucc(i int, b *Block) {
	in.unlinkEdge(i)
	in.blocks[i] = b
	in.linkEdge(i)
}

// AddCase appends a case to a switch. Case i has operand and successor i+1.
func (in *Instr) AddCase(v *Const, b *Block) {
	in.appendArg(v)
	in.AddSucc(b)
}

// RemoveCase removes case i of a switch; the last case takes its place.
func (in *Instr) RemoveCase(i int) {
	last := len(in.blocks) - 1
	in.SetSucc(i+1, in.blocks[last])
	in.unlinkEdge(last)
	in.removeEntry(i + 1)
	in.edgeSlots = in.edgeSlots[:last]
}

// Incoming returns a phi's blocks, one for each operand. The slice is read-only.
func (in *Instr) Incoming() []*Block { return in.blocks }

// IncomingValue returns a phi's value for an edge from b, or nil.
func (in *Instr) IncomingValue(b *Block) Value {
	if i := slices.Index(in.blocks, b); i >= 0 {
		return in.args[i]
	}
	return nil
}

// AddIncoming appends an entry to a phi.
func (in *Instr) AddIncoming(v Value, from *Block) {
	in.appendArg(v)
	in.blocks = append(in.blocks, from)
}

// SetIncoming changes the block of a phi's entry i.
func (in *Instr) SetIncoming(i int, from *Block) { in.blocks[i] = from }

// RemoveIncoming removes a phi's entry i; the last entry takes its place.
func (in *Instr) RemoveIncoming(i int) { in.removeEntry(i) }

func (in *Instr) removeEntry(i int) {
	in.removeArg(i)
	last := len(in.blocks) - 1
	in.blocks[i] = in.blocks[last]
	in.blocks = in.blocks[:last]
}

// Parent returns the instruction's block, or nil.
func (in *Instr) Parent() *Block { return in.parent }

// Next returns the following instruction of the block, or nil.
func (in *Instr) Next() *Instr { return in.next }

// Prev returns the preceding instruction of the block, or nil.
func (in *Instr) Prev() *Instr { return in.prev }

// Detach takes the instruction out of its block, with its operands, uses and
// debug records intact.
func (in *Instr) Detach() {
	b := in.parent
	if b == nil {
		return
	}
	if in.prev != nil {
		in.prev.next = in.next
	} else {
		b.first = in.next
	}
	if in.next != nil {
		in.next.prev = in.prev
	} else {
		b.last = in.prev
	}
	in.parent, in.prev, in.next = nil, nil, nil
}

// Erase destroys the instruction. Any uses that remain become poison, and its
// debug records pass to the next instruction.
func (in *Instr) Erase() {
	if in.next != nil && len(in.Debug) > 0 {
		in.next.Debug = append(in.Debug, in.next.Debug...)
	}
	in.Debug = nil
	in.SetArgs()
	for i := range in.Succs() {
		in.unlinkEdge(i)
	}
	in.blocks, in.edgeSlots = nil, nil
	if len(in.uses)+len(in.debugUses) > 0 {
		in.ReplaceUses(Poison(in.typ))
	}
	in.Detach()
}

// Pointer returns the address that a load, store, cmpxchg or atomicrmw accesses.
func (in *Instr) Pointer() Value {
	if in.Op == Store {
		return in.args[1]
	}
	return in.args[0]
}

// AccessType returns the type that a load, store, cmpxchg or atomicrmw moves.
func (in *Instr) AccessType() *Type {
	switch in.Op {
	case Load:
		return in.typ
	case Store:
		return in.args[0].Type()
	}
	return in.args[1].Type()
}

// IndexedType returns the type that the indices of a getelementptr,
// extractvalue or insertvalue lead to, or nil if they lead nowhere.
func (in *Instr) IndexedType() *Type {
	if in.Op != GetElementPtr {
		t := in.args[0].Type()
		for _, i := range in.Indices {
			if !t.IsAggregate() || i < 0 || i >= t.Members() {
				return nil
			}
			t = t.Member(i)
		}
		return t
	}
	t := in.ElemType
	for _, index := range in.args[min(2, len(in.args)):] {
		switch t.Kind {
		case ArrayKind, VectorKind:
			t = t.Elem
		case StructKind:
			i, ok := BitsOf(index)
			if !ok || i.Width() != 32 || index.Type().Scalable || i.Uint64() >= uint64(len(t.Fields)) {
				return nil
			}
			t = t.Fields[i.Uint64()]
		default:
			return nil
		}
	}
	return t
}
