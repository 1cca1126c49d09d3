package edit

import (
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// Unlink removes, from the phis of to, the entry for one edge from a block.
func Unlink(from, to *ir.Block) {
	for phi := range to.Phis() {
		if i := slices.Index(phi.Incoming(), from); i >= 0 {
			phi.RemoveIncoming(i)
		}
	}
}

// KeepEdge replaces a terminator by a branch to its successor i. An invoke
// that keeps its normal edge becomes a call.
func KeepEdge(end *ir.Instr, i int) {
	from, to := end.Parent(), end.Succs()[i]
	for j, succ := range end.Succs() {
		if j != i {
			Unlink(from, succ)
		}
	}
	b := ir.Before(end)
	if end.Op == ir.Invoke && i == 0 {
		call := b.New(ir.Call, end.Type(), slices.Clone(end.Args())...)
		call.Name, call.Line, call.Call = end.Name, end.Line, end.Call
		end.ReplaceUses(call)
	}
	b.Br(to)
	end.Erase()
}

// Prune removes the blocks that the entry does not reach.
func Prune(f *ir.Function) {
	reached := map[*ir.Block]bool{}
	for _, b := range analysis.ReversePostorder(f) {
		reached[b] = true
	}
	f.RemoveBlocks(func(b *ir.Block) bool { return !reached[b] })
}

// Merge appends to a block the one that only it leads to, and reports whether
// there was one. The emptied block stays, unreachable, until Prune.
func Merge(b *ir.Block) bool {
	end := b.Last()
	if end.Op != ir.Br || len(end.Succs()) != 1 || len(end.Succs()[0].Edges()) != 1 || end.Succs()[0] == b {
		return false
	}
	next := end.Succs()[0]
	for phi := range next.Phis() {
		Replace(phi, phi.Arg(0))
	}
	end.Erase()
	for in := range next.Instrs() {
		b.Append(in)
	}
	ir.AtEnd(next).Unreachable()
	for _, succ := range b.Succs() {
		renameIncoming(succ, next, b)
	}
	return true
}

// Split moves an instruction and those after it to a new block, to which the old one jumps.
func Split(at *ir.Instr) *ir.Block {
	head := at.Parent()
	f := head.Parent()
	tail := f.NewBlock("")
	f.Blocks = slices.Insert(f.Blocks, slices.Index(f.Blocks, head)+1, tail)
	for at != nil {
		next := at.Next()
		tail.Append(at)
		at = next
	}
	for _, succ := range tail.Succs() {
		renameIncoming(succ, head, tail)
	}
	ir.AtEnd(head).Br(tail)
	return tail
}

func renameIncoming(in, from, to *ir.Block) {
	for phi := range in.Phis() {
		for i, incoming := range phi.Incoming() {
			if incoming == from {
				phi.SetIncoming(i, to)
			}
		}
	}
}

// Bypass sends the edges into a block that only branches straight on to its successor.
func Bypass(b *ir.Block) {
	if b.First().Op != ir.Br || len(b.Succs()) != 1 || b.Succs()[0] == b {
		return
	}
	next := b.Succs()[0]
	for _, edge := range slices.Clone(b.Edges()) {
		edge.SetSucc(slices.Index(edge.Succs(), b), next)
		for phi := range next.Phis() {
			phi.AddIncoming(phi.IncomingValue(b), edge.Parent())
		}
	}
}

// Return ends the function just before an instruction, with the result v,
// which may be nil. If that changes the result's type, other returns give zero.
func Return(before *ir.Instr, v ir.Value) {
	b := before.Parent()
	f := b.Parent()
	for _, succ := range b.Succs() {
		Unlink(b, succ)
	}
	ret := ir.Before(before).Ret(v)
	ret.Line = b.Last().Line
	for b.Last() != ret {
		b.Last().Erase()
	}
	result := ir.Void
	if v != nil {
		result = v.Type()
	}
	if result == f.Result() {
		return
	}
	f.RetAttrs = nil
	f.SetSignature(result, f.Sig.Variadic, f.Params...)
	for _, p := range f.Params {
		p.Attrs = p.Attrs.Without(ir.AttrReturned, ir.AttrSRet)
	}
	for _, other := range f.Blocks {
		switch end := other.Last(); {
		case end.Op != ir.Ret || end == ret:
		case v == nil:
			end.SetArgs()
		default:
			end.SetArgs(ir.Zero(result))
		}
	}
}

// Callers returns the direct calls of f in its module.
func Callers(f *ir.Function) []*ir.Instr {
	var calls []*ir.Instr
	for _, caller := range f.Module().Functions {
		for in := range caller.Instrs() {
			if in.CalledFunction() == f {
				calls = append(calls, in)
			}
		}
	}
	return calls
}

// AddParam gives f one more parameter. Calls of f are left as they are.
func AddParam(f *ir.Function, name string, t *ir.Type) *ir.Param {
	p := ir.NewParam(name, t)
	f.SetSignature(f.Result(), f.Sig.Variadic, append(slices.Clone(f.Params), p)...)
	return p
}

// RemoveParam takes an unused parameter from its function, and from the direct calls of that.
func RemoveParam(p *ir.Param) {
	f, i := p.Parent(), p.Index()
	calls := Callers(f)
	p.ReplaceUses(ir.Zero(p.Type()))
	f.SetSignature(f.Result(), f.Sig.Variadic, slices.Delete(slices.Clone(f.Params), i, i+1)...)
	for _, call := range calls {
		call.SetArgs(slices.Delete(slices.Clone(call.Args()), i, i+1)...)
		call.Call.Sig = f.Sig
		if attrs := call.Call.ArgAttrs; i < len(attrs) {
			call.Call.ArgAttrs = slices.Delete(attrs, i, i+1)
		}
	}
}
