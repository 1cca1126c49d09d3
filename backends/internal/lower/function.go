package lower

import (
	"github.com/irrefute/irrefute/backends/internal/legal"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// function is the state of lowering one function.
type function struct {
	source  *ir.Function
	params  [][]legal.Int
	results map[*ir.Instr][]legal.Int
	allocas map[*ir.Instr]int64 // offsets from the frame pointer
	blocks  map[*ir.Block]*block
	passed  map[edge][]ir.Value // what an edge gives to each phi

	entry
	scratch struct{ offset, size int64 } // frame memory that any one call may use
}

type block struct {
	label  object.Label
	order  int
	inLoop bool // it may run more than once
}

type edge struct{ from, to *ir.Block }

// Function lowers a function, or says why it is unsupported. The result is
// valid until the next symbol is lowered.
func (l *Module) Function(f *ir.Function) (lowered *mir.Func, err error) {
	defer catch(&err)
	if f.Prefix != nil || f.Prologue != nil || f.GC != "" || f.Attrs.Has(ir.AttrNaked) {
		refuse("prefix, prologue, gc or naked")
	}
	if f.Align > maxCodeAlign {
		refuse("alignment %d", f.Align)
	}
	size := f.Size()
	l.Reset()
	l.Expect(3 * size)
	l.function = function{
		source: f, results: make(map[*ir.Instr][]legal.Int, size), allocas: map[*ir.Instr]int64{},
		blocks: make(map[*ir.Block]*block, len(f.Blocks)), passed: map[edge][]ir.Value{},
	}
	order := analysis.ReversePostorder(f)
	l.enter()
	l.labelBlocks(order)
	for _, b := range order {
		l.Mark(l.blocks[b].label)
		for in := b.FirstNonPhi(); !in.Op.IsTerminator(); in = in.Next() {
			if result := l.instruction(in); result != nil {
				l.results[in] = result
			}
		}
		l.terminator(b.Terminator())
	}
	return l.Finish(), nil
}

// labelBlocks gives each block a label, whose parameters are its phis.
func (l *Module) labelBlocks(order []*ir.Block) {
	for i, b := range order {
		var params []mir.Value
		phis := 0
		for phi := range b.Phis() {
			l.results[phi] = l.generate(phi.Type(), func(_, bits int) legal.Int { return l.Fresh(bits) })
			params = append(params, legal.Words(l.results[phi])...)
			for k, from := range phi.Incoming() {
				if e := (edge{from, b}); len(l.passed[e]) == phis {
					l.passed[e] = append(l.passed[e], phi.Arg(k))
				}
			}
			phis++
		}
		l.blocks[b] = &block{label: l.NewLabel(params...), order: i}
	}
	earliest := len(order)
	for i := len(order) - 1; i >= 0; i-- {
		for _, succ := range order[i].Succs() {
			earliest = min(earliest, l.blocks[succ].order)
		}
		l.blocks[order[i]].inLoop = earliest <= i
	}
}

// instruction lowers anything but a phi or a terminator.
func (l *Module) instruction(in *ir.Instr) []legal.Int {
	switch in.Op {
	case ir.Alloca:
		return l.alloca(in)
	case ir.Load:
		value := l.load(l.accessed(in), in.Type())
		l.fence(in, ir.AcquireOrder)
		return value
	case ir.Store:
		l.fence(in, ir.ReleaseOrder)
		l.store(l.accessed(in), in.Arg(0).Type(), l.value(in.Arg(0)))
		l.fence(in, ir.SeqCst)
		return nil
	case ir.Fence:
		l.fence(in, in.Atomic.Ordering)
		return nil
	case ir.CmpXchg, ir.AtomicRMW:
		return l.atomic(in)
	case ir.Call:
		if callee, ok := in.Callee().(*ir.Function); ok && callee.IsIntrinsic() {
			return l.intrinsic(in, callee)
		}
		return l.call(in)
	case ir.VAArg:
		return l.vaArg(in)
	}
	return l.compute(in)
}

func (l *Module) terminator(in *ir.Instr) {
	switch succs := in.Succs(); {
	case in.Op == ir.Ret:
		l.leave(in)
	case in.Op == ir.Unreachable:
		l.Emit(mir.Inst{Op: mir.Trap})
	case in.Op == ir.Br && len(succs) == 1:
		l.follow(edge{in.Parent(), succs[0]})
	case in.Op == ir.Br:
		l.fork(in, func(targets []object.Label) {
			l.Branch(l.scalar(in.Arg(0)).Unsigned(), targets[0])
			l.Jump(targets[1])
		})
	case in.Op == ir.Switch:
		l.fork(in, func(targets []object.Label) { l.switchTo(in, targets) })
	default:
		refuse("instruction %s", in.Op)
	}
}

// follow jumps along an edge, with the values for the phis at its end.
func (l *Module) follow(e edge) {
	var args []mir.Value
	for _, v := range l.passed[e] {
		args = append(args, legal.Words(l.value(v))...)
	}
	l.Jump(l.blocks[e.to].label, args...)
}

// fork has choose jump to one of a terminator's successors. An edge that feeds
// phis gets a landing of its own, to make the copies in.
func (l *Module) fork(in *ir.Instr, choose func(targets []object.Label)) {
	targets := make([]object.Label, len(in.Succs()))
	landings := map[edge]object.Label{}
	var edges []edge
	for i, succ := range in.Succs() {
		e := edge{in.Parent(), succ}
		if len(l.passed[e]) == 0 {
			targets[i] = l.blocks[succ].label
			continue
		}
		if _, ok := landings[e]; !ok {
			landings[e] = l.NewLabel()
			edges = append(edges, e)
		}
		targets[i] = landings[e]
	}
	choose(targets)
	for _, e := range edges {
		l.Mark(landings[e])
		l.follow(e)
	}
}
