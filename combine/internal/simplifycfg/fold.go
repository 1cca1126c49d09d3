package simplifycfg

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// foldPhis replaces the phis of b that merge just one value.
func foldPhis(b *ir.Block) (changed bool) {
	for phi := range b.Phis() {
		if sole := instr.SoleInput(phi); sole != nil {
			instr.Replace(phi, sole)
			changed = true
		}
	}
	return changed
}

// foldInstrs folds constants from first to the end of its block, and cuts the
// block short where execution cannot go on.
func foldInstrs(first *ir.Instr) (changed bool) {
	b := first.Parent()
	for in := first; in != nil; {
		next := in.Next()
		if k := fold.Instr(in); k != nil {
			instr.Replace(in, k)
			changed = true
		} else if isUndefined(in) {
			cfg.Truncate(in)
			next, changed = nil, true
		} else if in.Op == ir.Call && instr.Has(in, ir.AttrNoReturn) && !instr.TiedToFrame(in) && next.Op != ir.Unreachable {
			cfg.Truncate(next)
			next, changed = nil, true
		}
		in = next
	}
	// What is sure to reach an unreachable may as well not happen.
	for last := b.Last(); last.Op == ir.Unreachable; changed = true {
		in := last.Prev()
		if in == nil || in.Op.IsPad() || in.Type() == ir.Token || !instr.Continues(in) {
			break
		}
		in.Erase()
	}
	return changed
}

// isUndefined reports whether executing in is undefined, whatever came before.
func isUndefined(in *ir.Instr) bool {
	switch {
	case in.Op == ir.Store:
		return !in.Flags.Has(ir.Volatile) && isInvalidAddress(in.Pointer(), in) && !isEmptyType(in.AccessType())
	case in.Intrinsic() == ir.Assume:
		holds, known := ir.BitsOf(in.Arg(0))
		return known && holds.IsZero() || instr.IsUndefined(in.Arg(0))
	case in.Op == ir.Call:
		return isInvalidAddress(in.Callee(), in)
	case in.Op == ir.Switch || in.Op == ir.IndirectBr || cfg.IsCondBr(in):
		return instr.IsUndefined(in.Arg(0))
	}
	return false
}

func isInvalidAddress(pointer ir.Value, user *ir.Instr) bool {
	k, ok := pointer.(*ir.Const)
	nullIsInvalid := pointer.Type().AddrSpace == 0 && !user.Parent().Parent().Attrs.Has(ir.AttrNullPointerIsValid)
	return ok && nullIsInvalid && (k.Kind == ir.ZeroConst || instr.IsUndefined(k))
}

// isEmptyType reports whether a value of type t may take up no bytes.
func isEmptyType(t *ir.Type) bool { return t.IsAggregate() || t.Kind == ir.TargetKind }

// isDeadEnd reports whether entering b is undefined.
func isDeadEnd(b *ir.Block) bool { return b.FirstNonPhi().Op == ir.Unreachable }

// foldBranch turns a branch, switch or indirectbr into a jump, if it is known
// where it goes.
func foldBranch(term *ir.Instr) bool {
	to := knownSuccessor(term)
	if to == nil {
		return false
	}
	cond := term.Arg(0)
	cfg.Jump(term, to)
	eraseIfDead(cond)
	return true
}

func knownSuccessor(term *ir.Instr) *ir.Block {
	succs := term.Succs()
	if k, ok := term.Arg(0).(*ir.Const); ok && k.Kind == ir.BlockAddressConst && term.Op == ir.IndirectBr {
		if i := slices.Index(succs, k.Elems[1].(*ir.Block)); i >= 0 {
			return succs[i]
		}
	}
	cond := term.Arg(0)
	if k := cfg.Decided(cond, term.Parent()); k != nil {
		cond = k
	}
	if to := successorFor(term, cond); to != nil {
		return to
	}
	var sole *ir.Block
	for _, succ := range succs {
		switch {
		case succ == sole || isDeadEnd(succ):
		case sole != nil:
			return nil
		default:
			sole = succ
		}
	}
	if sole == nil && len(succs) > 0 {
		return succs[0]
	}
	return sole
}

// successorFor returns where a branch or switch goes on v, if that is an integer constant.
func successorFor(term *ir.Instr, v ir.Value) *ir.Block {
	bits, known := ir.BitsOf(v)
	switch {
	case !known:
		return nil
	case term.Op == ir.Br && bits.IsZero():
		return term.Succs()[1]
	}
	for i := 1; i < len(term.Args()); i++ {
		if ir.SameValue(term.Arg(i), v) {
			return term.Succs()[i]
		}
	}
	return term.Succs()[0]
}

// eraseIfDead erases a computation that has no use left, and then its operands likewise.
func eraseIfDead(v ir.Value) {
	for work := []ir.Value{v}; len(work) > 0; work = work[1:] {
		if in, ok := work[0].(*ir.Instr); ok && in.Parent() != nil && fold.Dead(in) {
			work = append(work, in.Args()...)
			debuginfo.Salvage(in)
			in.Erase()
		}
	}
}

// invokeToCall turns an invoke into a call, if it cannot unwind or its handler
// is undefined.
func invokeToCall(invoke *ir.Instr) bool {
	normal, pad := invoke.Succs()[0], invoke.Succs()[1].FirstNonPhi()
	// With funclets, a fault in a callee that does not throw may still be caught.
	if pad.Op != ir.LandingPad || instr.MayUnwind(invoke) && pad.Next().Op != ir.Unreachable {
		return false
	}
	before := ir.Before(invoke)
	call := before.New(ir.Call, invoke.Type(), slices.Clone(invoke.Args())...)
	call.Name, call.Call, call.Metadata = invoke.Name, invoke.Call, invoke.Metadata.Without(ir.MetaProfile, ir.MetaLoop)
	debuginfo.Lead(call, invoke)
	invoke.ReplaceUses(call)
	cfg.Jump(invoke, normal)
	return true
}
