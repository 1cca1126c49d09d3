package ir

import (
	"iter"
	"slices"
)

// Function is a function definition, or a declaration if it has no blocks.
type Function struct {
	SymbolInfo
	Sig      *Type
	Params   []*Param
	Blocks   []*Block // the entry first; may be reordered freely
	Conv     CallConv
	Attrs    Attrs
	RetAttrs Attrs

	GC                            string
	PreferredAlign                uint64 // in bytes; 0 if none is written
	Prefix, Prologue, Personality Value
}

// NewFunction returns a declaration that is in no module.
func NewFunction(name string, sig *Type) *Function {
	f := &Function{SymbolInfo: SymbolInfo{Name: name, Ty: Ptr}}
	f.Sig = sig
	for _, t := range sig.Fields {
		f.addParam(NewParam("", t))
	}
	return f
}

func (f *Function) addParam(p *Param) {
	p.parent, p.index = f, len(f.Params)
	f.Params = append(f.Params, p)
}

// SetSignature gives the function another result type and these parameters,
// which may be its own or new ones. Calls are left as they are.
func (f *Function) SetSignature(result *Type, variadic bool, params ...*Param) {
	types := make([]*Type, len(params))
	f.Params = nil
	for i, p := range params {
		types[i] = p.typ
		f.addParam(p)
	}
	f.Sig = intern(Type{Kind: FuncKind, Elem: result, Fields: types, Variadic: variadic})
}

// Result returns the type that the function returns.
func (f *Function) Result() *Type { return f.Sig.Elem }

// IsDeclaration reports whether the function has no body.
func (f *Function) IsDeclaration() bool { return len(f.Blocks) == 0 }

// Entry returns the first block.
func (f *Function) Entry() *Block { return f.Blocks[0] }

// AddBlock appends an empty block.
func (f *Function) AddBlock(name string) *Block {
	b := f.NewBlock(name)
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewBlock returns an empty block of f, for the caller to place in Blocks.
func (f *Function) NewBlock(name string) *Block { return &Block{Name: name, parent: f} }

// DropBody makes the function a declaration.
func (f *Function) DropBody() {
	f.RemoveBlocks(func(*Block) bool { return true })
	f.Linkage, f.Personality, f.Comdat, f.Metadata = External, nil, nil, nil
}

// RemoveBlocks erases the blocks that are dead, with their instructions and
// their entries in the phis of other blocks. No live block may lead to one.
func (f *Function) RemoveBlocks(dead func(*Block) bool) {
	var gone []*Block
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool {
		if !dead(b) {
			return false
		}
		gone = append(gone, b)
		return true
	})
	for _, b := range gone {
		for _, succ := range b.Succs() {
			for phi := range succ.Phis() {
				if i := slices.Index(phi.blocks, b); i >= 0 {
					phi.RemoveIncoming(i)
				}
			}
		}
		for b.last != nil {
			b.last.Erase()
		}
		b.parent = nil
	}
}

// Instrs yields the instructions of all blocks, as Block.Instrs does.
func (f *Function) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, b := range f.Blocks {
			for in := range b.Instrs() {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Size returns the number of instructions.
func (f *Function) Size() int {
	n := 0
	for range f.Instrs() {
		n++
	}
	return n
}
