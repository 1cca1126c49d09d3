package inline

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// rerouteUnwinding sends the exceptions that would leave the inlined blocks to
// the landing pad of the invoke, which is about to be erased.
func rerouteUnwinding(g *cfg.Graph, invoke *ir.Instr, blocks []*ir.Block) {
	h := handler{Graph: g, block: invoke.Succs()[1], inputs: map[*ir.Instr]ir.Value{}}
	h.pad = h.block.FirstNonPhi()
	for phi := range h.block.Phis() {
		h.inputs[phi] = phi.IncomingValue(invoke.Parent())
	}
	var calls, resumes []*ir.Instr
	for _, b := range blocks {
		for in := range b.Instrs() {
			switch {
			// An intrinsic cannot be invoked. The few that unwind are never inlined.
			case in.Op == ir.Call && mayUnwind(g, in) && !instr.CallsUnknownIntrinsic(in):
				calls = append(calls, in)
			case in.Op == ir.Resume:
				resumes = append(resumes, in)
			case in.Op == ir.LandingPad:
				// The unwinder stops here only for what the pad says that it wants.
				in.SetArgs(slices.Concat(in.Args(), h.pad.Args())...)
				in.Flags |= h.pad.Flags
			}
		}
	}
	for _, call := range slices.Backward(calls) {
		h.catch(call)
	}
	if len(resumes) > 0 {
		h.takeOver(resumes)
	}
	cfg.DropInputs(h.block, invoke.Parent())
}

// handler is the landing pad of an invoke that is being inlined.
type handler struct {
	*cfg.Graph
	block  *ir.Block
	pad    *ir.Instr
	inputs map[*ir.Instr]ir.Value // what each phi of block takes from the invoke
}

// catch turns a call into an invoke that unwinds to the handler.
func (h *handler) catch(call *ir.Instr) {
	b := call.Parent()
	normal := h.SplitBlock(call.Next(), instr.Named(call.Name, ".noexc"))
	b.Last().Erase()
	call.Op, call.Flags, call.Call.Tail = ir.Invoke, 0, ir.NoMarker
	call.Metadata = call.Metadata.Without(ir.MetaProfile)
	call.AddSucc(normal)
	call.AddSucc(h.block)
	for phi := range h.block.Phis() {
		phi.AddIncoming(h.inputs[phi], b)
	}
}

// takeOver turns resumes into jumps to the handler's code. Only unwinding may
// enter a pad, so they join it just after that.
func (h *handler) takeOver(resumes []*ir.Instr) {
	body := h.SplitBlock(h.pad.Next(), instr.Named(h.block.Name, ".body"))
	joined := map[ir.Value]ir.Value{}
	for in := h.pad; in != nil; in = in.Prev() {
		phi := cfg.NewPhi(body, in.Type(), instr.Named(in.Name, ".body"))
		in.ReplaceUses(phi)
		phi.AddIncoming(in, h.block)
		joined[in] = phi
	}
	for _, resume := range resumes {
		for in := h.pad; in != nil; in = in.Prev() {
			input := h.inputs[in]
			if in == h.pad {
				input = resume.Arg(0)
			} else if renamed := joined[input]; renamed != nil {
				input = renamed
			}
			joined[in].(*ir.Instr).AddIncoming(input, resume.Parent())
		}
		cfg.ReplaceTerminator(resume, ir.Before(resume).Br(body))
	}
}
