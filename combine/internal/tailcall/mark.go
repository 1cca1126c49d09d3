// Package tailcall marks the calls that do not need their caller's frame, and
// turns those of them that are recursive, and come last, into loops.
package tailcall

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// Run marks tail calls and eliminates tail recursion. It keeps no analysis.
func Run(g *cfg.Graph) {
	if disabled, _ := g.Func.Attrs.Quoted("disable-tail-calls"); disabled == "true" {
		return
	}
	calls := framelessCalls(g.Func)
	for _, call := range calls {
		call.Call.Tail = max(call.Call.Tail, ir.Tail)
	}
	eliminateRecursion(g, calls)
}

// framelessCalls returns the calls that cannot touch the function's own stack
// objects, and may be marked tail.
func framelessCalls(f *ir.Function) []*ir.Instr {
	for in := range f.Instrs() {
		if instr.Has(in, ir.AttrReturnsTwice) || instr.Calls(in, "coro.") {
			return nil
		}
	}
	frame := traceFrame(f)
	exposed := frame.exposedBlocks(f)
	var calls []*ir.Instr
	for _, b := range f.Blocks {
		for in := b.First(); in != nil && !exposed[b] && !frame.escapes[in]; in = in.Next() {
			if in.Op == ir.Call && !frame.touches[in] && markable(in) {
				calls = append(calls, in)
			}
		}
	}
	return calls
}

func markable(call *ir.Instr) bool {
	id := call.Intrinsic()
	return call.Call.Tail != ir.NoTail && id != ir.StackRestore && !id.IsDebug() &&
		!slices.ContainsFunc(call.Call.Bundles, func(b ir.Bundle) bool {
			return b.Tag != "kcfi" && b.Tag != "ptrauth" && b.Tag != "clang.arc.attachedcall"
		})
}

// frame says what becomes of pointers into a function's stack frame.
type frame struct {
	touches map[*ir.Instr]bool // the calls that are given one
	escapes map[*ir.Instr]bool // the instructions after which any call might have one
}

func traceFrame(f *ir.Function) frame {
	fr := frame{map[*ir.Instr]bool{}, map[*ir.Instr]bool{}}
	var work []ir.Local
	for _, p := range f.Params {
		if instr.PassesCopy(p.Attrs) {
			work = append(work, p)
		}
	}
	for in := range f.Instrs() {
		if in.Op == ir.Alloca {
			work = append(work, in)
		} else if instr.TiedToFrame(in) && !instr.IsMustTail(in) {
			fr.escapes[in] = true
		}
	}
	derived := map[*ir.Instr]bool{}
	for i := 0; i < len(work); i++ {
		for _, use := range work[i].Uses() {
			if fr.note(use) && !derived[use.User] {
				derived[use.User] = true
				work = append(work, use.User)
			}
		}
	}
	return fr
}

// note records one use of a pointer into the frame, and reports whether the user is another.
func (fr frame) note(use ir.Use) (derived bool) {
	switch in := use.User; {
	case in.Op == ir.GetElementPtr || in.Op == ir.BitCast || in.Op == ir.AddrSpaceCast || in.Op == ir.Phi || in.Op == ir.Select:
		return true
	case in.Op == ir.Load || in.Op == ir.ICmp || in.Op == ir.Store && use.Index == 1:
	case in.Call != nil && use.Index < len(in.CallArgs()):
		attrs := instr.ArgAttrs(in, use.Index)
		if attrs.Has(ir.AttrByVal) {
			break
		}
		fr.touches[in] = true
		movesBytes := in.Intrinsic() >= ir.MemCpy && in.Intrinsic() <= ir.MemSetInline
		if !movesBytes && !instr.IsLifetime(in) && attrs.Captures() != (ir.Captures{}) {
			fr.escapes[in] = true
		}
	default:
		fr.escapes[in] = true
	}
	return false
}

// exposedBlocks returns the blocks that can be entered after an escape.
func (fr frame) exposedBlocks(f *ir.Function) map[*ir.Block]bool {
	exposed := map[*ir.Block]bool{}
	var work []*ir.Block
	for in := range f.Instrs() {
		if fr.escapes[in] && (len(work) == 0 || work[len(work)-1] != in.Parent()) {
			work = append(work, in.Parent())
		}
	}
	for i := 0; i < len(work); i++ {
		for _, succ := range work[i].Succs() {
			if !exposed[succ] {
				exposed[succ] = true
				work = append(work, succ)
			}
		}
	}
	return exposed
}
