package verify

import (
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// A body is the verifier inside one function.
type body struct {
	*verifier
	f      *ir.Function
	blocks map[*ir.Block]bool
	tree   *analysis.Dominators // nil if there is only one block
	passed map[*ir.Instr]bool   // those checked so far that have uses
}

func (v *verifier) function(f *ir.Function) {
	v.require(f.Sig.Kind == ir.FuncKind && len(f.Params) == len(f.Sig.Fields), "its parameters do not match its type")
	for i, p := range f.Params {
		v.requireType(p, f.Sig.Fields[i])
		v.require(isData(p.Type()) || p.Type().Opaque || f.IsIntrinsic() && p.Type() != ir.Label,
			"a parameter cannot have type %v", p.Type())
		v.require(!f.Attrs.Has(ir.AttrNaked) || len(p.Uses()) == 0, "a naked function cannot use its parameters")
	}
	v.require(f.IsIntrinsic() || f.Result() != ir.Token && f.Result() != ir.X86AMX, "only an intrinsic can return %v", f.Result())
	v.declaredAttrs(f)
	if f.IsDeclaration() {
		return
	}
	v.require(!f.IsIntrinsic(), "an intrinsic cannot be defined")

	b := &body{verifier: v, f: f, blocks: make(map[*ir.Block]bool, len(f.Blocks)), passed: map[*ir.Instr]bool{}}
	b.controlFlow()
	if len(f.Blocks) > 1 {
		b.tree = analysis.NewDominators(f)
	}
	for _, block := range f.Blocks {
		for in := block.First(); in != nil; in = in.Next() {
			b.instr(in)
		}
	}
}

// controlFlow checks what the dominator tree is built from.
func (b *body) controlFlow() {
	for _, block := range b.f.Blocks {
		b.require(block.Parent() == b.f && !b.blocks[block], "the block %q is listed twice, or belongs elsewhere", block.Name)
		b.require(block.Terminator() != nil, "the block %q has no terminator", block.Name)
		b.blocks[block] = true
	}
	for _, block := range b.f.Blocks {
		b.in, b.printable = block.Terminator(), false
		for _, succ := range block.Succs() {
			b.require(b.blocks[succ], "a branch leads out of the function")
			b.require(succ != b.f.Entry(), "a branch leads to the entry block")
		}
		for _, edge := range block.Edges() {
			b.require(b.blocks[edge.Parent()], "a branch that is not in the function leads to the block %q", block.Name)
		}
	}
}

func (b *body) instr(in *ir.Instr) {
	b.in, b.printable = in, false
	b.require(hasArity(in), "a %v has the wrong operands or successors", in.Op)
	b.printable = true
	b.require(!in.Op.IsTerminator() || in.Next() == nil, "a terminator stands in the middle of a block")
	for i, arg := range in.Args() {
		b.operand(in, i, arg)
	}
	switch op := in.Op; {
	case op.IsCall():
		b.call(in)
	case op == ir.Phi:
		b.phi(in)
	case op.IsPad():
		b.pad(in)
	case op.IsTerminator():
		b.terminator(in)
	case op >= ir.Alloca && op <= ir.AtomicRMW:
		b.memory(in)
	case op == ir.VAArg:
		b.require(in.Arg(0).Type().IsPointer() && isData(in.Type()), "va_arg takes a pointer and gives data")
	default:
		b.operation(in)
	}
	b.flags(in)
	b.successors(in)
	b.attachments(in)
	for _, r := range in.Debug {
		for _, operand := range r.Operands {
			b.localMetadata(operand)
		}
	}
	if len(in.Uses()) > 0 {
		b.passed[in] = true
	}
	for _, use := range in.Uses() {
		b.require(b.blocks[use.User.Parent()], "its result is used by a %v that is not in the function", use.User.Op)
	}
}

// hasArity reports whether in has the operands, successors and details that its opcode calls for.
func hasArity(in *ir.Instr) bool {
	args, succs := len(in.Args()), len(in.Succs())
	if slices.Contains(in.Args(), nil) || in.Type() == nil || succs > 0 && !in.Op.IsTerminator() {
		return false
	}
	switch in.Op {
	case ir.Ret:
		return args <= 1 && succs == 0
	case ir.Br:
		return args <= 1 && succs == args+1
	case ir.Switch:
		return args >= 1 && succs == args
	case ir.Unreachable:
		return args+succs == 0
	case ir.Resume:
		return args == 1 && succs == 0
	case ir.CatchRet:
		return args == 1 && succs == 1
	case ir.CleanupRet:
		return args == 1 && succs <= 1
	case ir.CatchSwitch:
		return args == 1 && succs >= 1
	case ir.Call, ir.Invoke, ir.CallBr:
		return hasCallArity(in)
	case ir.Phi:
		return args == len(in.Incoming())
	case ir.LandingPad:
		return true
	case ir.CatchPad, ir.CleanupPad:
		return args >= 1
	case ir.GetElementPtr:
		return args >= 1 && in.ElemType != nil
	case ir.Alloca:
		return args <= 1 && in.ElemType != nil
	case ir.Fence:
		return args == 0 && in.Atomic != nil
	case ir.AtomicRMW:
		return args == 2 && in.Atomic != nil
	case ir.CmpXchg:
		return args == 3 && in.Atomic != nil
	case ir.Select, ir.InsertElement:
		return args == 3
	case ir.ICmp, ir.FCmp, ir.ExtractElement, ir.ShuffleVector, ir.InsertValue, ir.Store:
		return args == 2
	}
	return args == 1 && !in.Op.IsBinary() || args == 2 && in.Op.IsBinary()
}

func hasCallArity(in *ir.Instr) bool {
	if in.Call == nil || in.Call.Sig.Kind != ir.FuncKind {
		return false
	}
	needed, succs := 1, len(in.Succs())
	for _, bundle := range in.Call.Bundles {
		needed += bundle.Count
	}
	return len(in.Args()) >= needed && (in.Op != ir.Invoke || succs == 2) && (in.Op != ir.CallBr || succs >= 1)
}

func (b *body) operand(in *ir.Instr, i int, arg ir.Value) {
	isCallee := in.Op.IsCall() && i == len(in.Args())-1
	switch arg := arg.(type) {
	case *ir.Instr:
		b.require(b.blocks[arg.Parent()] && !arg.Type().IsVoid(), "an operand is no result in this function")
		if !b.dominates(arg, in, i) {
			b.fail("%s is not defined on every path to its use", b.names().Value(arg))
		}
	case *ir.Param:
		b.require(b.owns(arg), "an operand is not a parameter of this function")
	case *ir.InlineAsm:
		b.require(isCallee, "inline assembly can only be called")
	case *ir.MetadataValue:
		b.require(!isCallee && (in.Op.IsCall() || in.Op.IsPad()), "metadata can only be an argument")
		b.localMetadata(arg.Metadata)
	case *ir.Block:
		b.fail("a block is not a value")
	case *ir.Function:
		if in.Op.IsCall() && i >= len(in.CallArgs()) { // an intrinsic can be the callee, or in a bundle
			b.requireMember(arg)
		} else {
			b.constant(arg)
		}
	default:
		b.constant(arg)
	}
}

func (b *body) owns(p *ir.Param) bool {
	return p.Index() < len(b.f.Params) && b.f.Params[p.Index()] == p
}

// dominates reports whether def is available as operand i of user.
func (b *body) dominates(def, user *ir.Instr, i int) bool {
	from, at := def.Parent(), user.Parent()
	if user.Op == ir.Phi {
		at = user.Incoming()[i]
	}
	switch {
	case b.tree == nil:
		return b.passed[def]
	case !b.blocks[at]:
		return true // the phi's own check reports this
	case !b.tree.Reachable(at):
		return true
	case def.Op == ir.Invoke: // its result exists only on the normal edge
		normal := def.Succs()[0]
		if user.Op == ir.Phi && at == from && user.Parent() == normal {
			return true
		}
		bypasses := func(edge *ir.Instr) bool { return edge != def && !b.tree.Dominates(normal, edge.Parent()) }
		return b.tree.Dominates(normal, at) && !slices.ContainsFunc(normal.Edges(), bypasses)
	case from == at && user.Op != ir.Phi:
		return b.passed[def]
	}
	return b.tree.Dominates(from, at)
}
