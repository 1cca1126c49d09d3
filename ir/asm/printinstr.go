package asm

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

func (p *printer) instr(in *ir.Instr) *printer {
	p.bareInstr(in)
	p.attachments(", ", in.Metadata)
	return p
}

func (p *printer) bareInstr(in *ir.Instr) {
	if !in.Type().IsVoid() {
		p.value(in).text(" = ")
	}
	p.opcode(in)
	switch op := in.Op; {
	case op.IsCall():
		p.call(in)
	case op.IsPad():
		p.pad(in)
	case op.IsTerminator():
		p.terminator(in)
	case op >= ir.Alloca && op <= ir.AtomicRMW:
		p.memory(in)
	case op == ir.Phi:
		p.text(" ").typ(in.Type())
		for i, from := range in.Incoming() {
			p.textIf(i > 0, ",").text(" [ ").value(in.Arg(i)).text(", ").value(from).text(" ]")
		}
	case op == ir.VAArg:
		p.text(" ").typed(in.Arg(0)).text(", ").typ(in.Type())
	default:
		p.text(" ").operation(in, inInstruction)
	}
}

// opcode writes the opcode with the keywords around it.
func (p *printer) opcode(in *ir.Instr) {
	if in.Call != nil {
		p.keyword(ir.Keyword(tailKeywords[in.Call.Tail]))
	}
	p.text(in.Op.String()).textIf(in.Atomic != nil && (in.Op == ir.Load || in.Op == ir.Store), " atomic")
	flags := in.Flags & leadingFlags
	if flags.Has(ir.InBounds) {
		flags &^= ir.NUSW
	}
	if flags&ir.Fast == ir.Fast {
		flags &^= ir.Fast
		p.text(" fast")
	}
	if flags != 0 {
		p.text(" ").text(flags.String())
	}
	if in.Op == ir.ICmp || in.Op == ir.FCmp {
		p.text(" ").text(in.Pred.String())
	}
}

// operation writes the operands of an opcode that constant expressions have too.
func (p *printer) operation(in *ir.Instr, where context) *printer {
	switch op := in.Op; {
	case where == inInstruction && (op.IsBinary() || op == ir.ICmp || op == ir.FCmp):
		return p.typed(in.Arg(0)).text(", ").value(in.Arg(1))
	case op == ir.GetElementPtr:
		p.typ(in.ElemType)
		for i, arg := range in.Args() {
			p.text(", ").textIf(slices.Contains(in.Indices, i), "inrange ").typed(arg)
		}
		return p
	}
	p.typedList(in.Args())
	switch {
	case in.Op.IsCast():
		p.text(" to ").typ(in.Type())
	case in.Op == ir.ShuffleVector:
		p.mask(in)
	default:
		for _, i := range in.Indices {
			p.text(", ").number(i)
		}
	}
	return p
}

func (p *printer) mask(in *ir.Instr) {
	unknown := "poison"
	if p.release < 17 {
		unknown = "undef"
	}
	p.text(", ").typ(in.Type().WithScalar(ir.I32)).text(" ")
	allAre := func(lane int) bool { return !slices.ContainsFunc(in.Indices, func(i int) bool { return i != lane }) }
	switch {
	case allAre(0):
		p.text("zeroinitializer")
	case allAre(ir.PoisonLane):
		p.text(unknown)
	case in.Type().Scalable: // which the verifier rejects
		p.text("splat (i32 ").number(in.Indices[0]).text(")")
	default:
		p.text("<")
		for i, lane := range in.Indices {
			if p.comma(i).text("i32 "); lane == ir.PoisonLane {
				p.text(unknown)
			} else {
				p.number(lane)
			}
		}
		p.text(">")
	}
}

func (p *printer) memory(in *ir.Instr) {
	switch in.Op {
	case ir.Alloca:
		p.text(" ").typ(in.ElemType).textIf(len(in.Args()) > 0, ",")
	case ir.Load:
		p.text(" ").typ(in.Type()).text(",")
	case ir.AtomicRMW:
		p.text(" ").text(in.Atomic.RMW.String())
	}
	p.textIf(len(in.Args()) > 0, " ").typedList(in.Args())
	if a := in.Atomic; a != nil {
		p.property(" syncscope(", a.Scope).textIf(a.Scope != "", ")").text(" ").text(a.Ordering.String())
		if in.Op == ir.CmpXchg {
			p.text(" ").text(a.Failure.String())
		}
	}
	if in.Align != 0 {
		p.text(", align ").unsigned(in.Align)
	}
	if in.Op == ir.Alloca && in.Type().AddrSpace != 0 {
		p.addrSpace(", ", in.Type().AddrSpace)
	}
}

func (p *printer) labels(blocks []*ir.Block) *printer {
	for i, b := range blocks {
		p.comma(i).typed(b)
	}
	return p
}

// lineBreak starts a further line of one instruction.
func (p *printer) lineBreak(indent string) *printer {
	if p.inline {
		return p.text(" ")
	}
	return p.text("\n").text(indent)
}

func (p *printer) terminator(in *ir.Instr) {
	args, succs := in.Args(), in.Succs()
	switch in.Op {
	case ir.Ret, ir.Resume:
		p.text(" ").typedList(args).textIf(len(args) == 0, "void")
	case ir.Br:
		p.text(" ").typedList(args).comma(len(args)).labels(succs)
	case ir.Switch:
		p.text(" ").typed(args[0]).text(", ").typed(succs[0]).text(" [")
		for i := 1; i < len(args); i++ {
			p.lineBreak("    ").typed(args[i]).text(", ").typed(succs[i])
		}
		p.lineBreak("  ").text("]")
	case ir.IndirectBr:
		p.text(" ").typed(args[0]).text(", [").labels(succs).text("]")
	case ir.CatchRet:
		p.text(" from ").value(args[0]).text(" to ").typed(succs[0])
	case ir.CleanupRet:
		p.text(" from ").value(args[0]).unwinds(succs)
	}
}

// unwinds writes where an instruction unwinds to: one block, or with none the caller.
func (p *printer) unwinds(to []*ir.Block) {
	p.text(" unwind ").labels(to).textIf(len(to) == 0, "to caller")
}

func (p *printer) pad(in *ir.Instr) {
	if in.Op == ir.LandingPad {
		p.text(" ").typ(in.Type()).textIf(in.Flags.Has(ir.Cleanup), " cleanup")
		for _, clause := range in.Args() {
			isFilter := clause.Type().Kind == ir.ArrayKind
			p.textIf(isFilter, " filter ").textIf(!isFilter, " catch ").typed(clause)
		}
		return
	}
	p.text(" within ").value(in.Arg(0)).text(" [")
	if in.Op != ir.CatchSwitch {
		p.typedList(in.Args()[1:]).text("]")
		return
	}
	handlers := len(in.Succs())
	if !in.Flags.Has(ir.UnwindsToCaller) {
		handlers--
	}
	p.labels(in.Succs()[:handlers]).text("]").unwinds(in.Succs()[handlers:])
}

func (p *printer) call(in *ir.Instr) {
	info, args := in.Call, in.CallArgs()
	p.textIf(info.Conv != ir.CConv, " ").text(string(info.Conv)).attrs(info.RetAttrs).codeSpace(in.Callee().Type())
	// The result alone implies a signature only if the arguments are its parameters.
	implied := slices.EqualFunc(args, info.Sig.Fields, func(v ir.Value, t *ir.Type) bool { return v.Type() == t })
	if p.text(" "); implied && !info.Sig.Variadic {
		p.typ(info.Sig.Elem)
	} else {
		p.typ(info.Sig)
	}
	p.text(" ").value(in.Callee()).text("(")
	for i, arg := range args {
		p.comma(i).typ(arg.Type()).attrs(info.Arg(i)).text(" ").value(arg)
	}
	if info.Tail == ir.MustTail && p.current != nil && p.current.Sig.Variadic {
		p.comma(len(args)).text("...")
	}
	p.text(")").functionAttrs(info.Attrs)
	for i, bundle := range info.Bundles {
		p.textIf(i == 0, " [ ").comma(i).quoted(bundle.Tag).text("(").typedList(in.BundleArgs(i)).text(")")
	}
	p.textIf(len(info.Bundles) > 0, " ]")
	switch succs := in.Succs(); in.Op {
	case ir.Invoke:
		p.text(" to ").typed(succs[0]).unwinds(succs[1:])
	case ir.CallBr:
		p.text(" to ").typed(succs[0]).text(" [").labels(succs[1:]).text("]")
	}
}
