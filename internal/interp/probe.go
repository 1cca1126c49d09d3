package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// probe is an instruction of a traced program, with its registers. Tracing
// adds steps around the instruction's own, so other programs pay nothing for it.
type probe struct {
	*Tracer
	in   *ir.Instr
	args []Value
	dst  Value
}

// watcher is a step that only looks on. terms is parallel to r.
type watcher func(m *Machine, r []mem.Cell, terms []int32)

func (c *compiler) watch(w watcher) {
	if w == nil {
		return
	}
	t := c.options.tracer
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		m.fuel++
		w(m, r, t.terms[m.depth])
	})
}

// traceEntry emits the step that gives the parameters their terms.
func (c *compiler) traceEntry(f *ir.Function) {
	t := c.options.tracer
	params := make([]Value, len(f.Params))
	for i, p := range f.Params {
		params[i] = c.values[p]
	}
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		m.fuel++
		for len(t.terms) <= m.depth {
			t.terms = append(t.terms, nil)
		}
		terms := slices.Grow(t.terms[m.depth][:0], len(r))[:len(r)]
		clear(terms)
		t.terms[m.depth] = terms
		lane, passed := 0, t.passed
		for i, p := range params {
			if m.depth == 1 {
				t.readLanes(Place{Part: InArgs, At: lane}, p, r, terms)
				lane += len(p.Lanes)
				continue
			}
			if rules := &m.frame.contract.Params[i]; rules.copyAlign != 0 && len(passed) > 0 {
				copy(t.tags(t.first(p, r, terms), rules.copySize), t.tags(passed[0], rules.copySize))
				passed[0].Term = 0
			}
			for j := 0; j < len(p.Parts) && len(passed) > 0; j, passed = j+1, passed[1:] {
				terms[p.at+j] = passed[0].Term
			}
		}
	})
}

// traceInstruction emits an instruction between the steps that follow it.
func (c *compiler) traceInstruction(in *ir.Instr) {
	if in.Intrinsic().IsDebug() {
		return
	}
	c.at = in
	p := &probe{Tracer: c.options.tracer, in: in, dst: c.operand(in)}
	for _, arg := range in.Args() {
		_, isCode := arg.(*ir.Function)
		if in.Op == ir.Phi || arg.Type() == ir.MetadataType || isCode && in.Call != nil && arg == in.Callee() {
			p.args = append(p.args, Value{Shape: c.shape(ir.Void)})
		} else {
			p.args = append(p.args, c.operand(arg))
		}
	}
	c.watch(c.before(p))
	c.watch(c.fork(p))
	c.watch(c.phiTerms(in))
	c.instruction(in)
	if in.Op != ir.Invoke {
		c.watch(c.after(p))
		return
	}
	last := len(c.fn.Steps) - 1
	jump := c.fn.Steps[last]
	c.fn.Steps = c.fn.Steps[:last]
	c.watch(c.after(p))
	c.watch(c.phiTerms(in))
	c.fn.Steps = append(c.fn.Steps, jump)
}

func (p *probe) arg(i int, r []mem.Cell, terms []int32) Traced { return p.first(p.args[i], r, terms) }

func (v Value) terms(all []int32) []int32 { return all[v.at : v.at+len(v.Parts)] }

// before returns what is done ahead of an instruction that may end the run, or nil for any other.
func (c *compiler) before(p *probe) watcher {
	var work func(r []mem.Cell, terms []int32)
	switch p.in.Op {
	case ir.Load:
		work = p.loading
	case ir.Store:
		work = p.storing
	case ir.Call, ir.Invoke:
		work = p.calling
	case ir.Ret:
		work = func(_ []mem.Cell, terms []int32) {
			if p.returned = p.returned[:0]; len(p.args) > 0 {
				p.returned = append(p.returned, p.args[0].terms(terms)...)
			}
		}
	case ir.Br, ir.Switch, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.AtomicRMW, ir.CmpXchg:
		if len(p.args) == 0 {
			return nil
		}
	default:
		return nil
	}
	return func(m *Machine, r []mem.Cell, terms []int32) {
		if p.risky, p.riskyDepth = p, m.depth; work != nil {
			work(r, terms)
		}
	}
}

func (p *probe) loading(r []mem.Cell, terms []int32) {
	clear(p.dst.terms(terms))
	from := p.arg(0, r, terms)
	tags := p.tags(from, uint64(p.dst.Size))
	for i := 0; i < len(p.dst.Lanes) && len(tags) == p.dst.Size; i++ {
		l := &p.dst.Lanes[i]
		terms[p.dst.at+l.Cell] = p.load(from, tags, l, p.dst.Parts[l.Cell])
	}
}

func (p *probe) storing(r []mem.Cell, terms []int32) {
	v := p.args[0]
	tags := p.tags(p.arg(1, r, terms), uint64(v.Size))
	for i := 0; i < len(v.Parts) && len(tags) == v.Size; i++ {
		from, size := span(v.Parts[i])
		for at := range size {
			tags[from+at] = tag{terms[v.at+i], int32(at)}
		}
	}
}

func (p *probe) calling(r []mem.Cell, terms []int32) {
	switch p.in.Intrinsic() {
	case ir.NoIntrinsic:
		p.passed, p.returned = p.passed[:0], p.returned[:0]
		for _, arg := range p.args[:len(p.in.CallArgs())] {
			for i := range arg.Parts {
				p.passed = append(p.passed, p.traced(&r[arg.at+i], terms[arg.at+i]))
			}
		}
	case ir.MemCpy, ir.MemCpyInline, ir.MemMove:
		size := p.arg(2, r, terms).Bits
		copy(p.tags(p.arg(0, r, terms), size), p.tags(p.arg(1, r, terms), size))
	case ir.MemSet, ir.MemSetInline:
		clear(p.tags(p.arg(0, r, terms), p.arg(2, r, terms).Bits))
	default:
	}
}

// phiTerms returns the step that hands terms on to the phis after a terminator, or nil.
func (c *compiler) phiTerms(in *ir.Instr) watcher {
	var moves []move
	for _, to := range in.Succs() {
		for phi := range to.Phis() {
			shadow, v := c.shadow(phi), c.operand(phi.IncomingValue(in.Parent()))
			for i := range v.Parts {
				moves = append(moves, move{shadow.at + i, v.at + i})
			}
		}
	}
	if moves == nil {
		return nil
	}
	return func(_ *Machine, _ []mem.Cell, terms []int32) {
		for _, mv := range moves {
			terms[mv.to] = terms[mv.from]
		}
	}
}

// fork returns the step that records which way an instruction goes, or nil if it is no fork.
func (c *compiler) fork(p *probe) watcher {
	ways, way := p.waysOf()
	if ways == 0 {
		return nil
	}
	first := p.ways
	p.ways += ways
	return func(_ *Machine, r []mem.Cell, terms []int32) {
		f := Fork{At: p.in, First: first, Ways: ways}
		if len(p.args) > 0 {
			f.X = p.arg(0, r, terms)
		}
		if len(p.args) > 1 {
			f.Y = p.arg(1, r, terms)
		}
		f.Taken = way(f.X.Bits, f.Y.Bits)
		p.flow.Forks = append(p.flow.Forks, f)
	}
}

func (p *probe) waysOf() (ways int32, way func(x, y uint64) int32) {
	in := p.in
	switch {
	case in.Op == ir.LandingPad:
		return 1, func(_, _ uint64) int32 { return 0 }
	case len(p.args) == 0 || len(p.args[0].Parts) == 0 || p.args[0].Ty.IsVector():
	case in.Op == ir.Switch:
		index := map[uint64]int32{}
		for i, k := range in.Args()[1:] {
			bits, _ := scalarBits(k)
			index[bits.Limb(0)] = int32(1 + i)
		}
		return int32(len(in.Args())), func(x, _ uint64) int32 { return index[x] }
	case in.Op == ir.ICmp && (in.Pred == ir.EQ || in.Pred == ir.NE):
		return 2, func(x, y uint64) int32 { return int32(Whether(x == y) & 1) }
	case in.Op == ir.ICmp:
		var sign uint64
		if in.Pred.IsSigned() {
			sign = 1 << (min(p.args[0].Width(), 64) - 1)
		}
		return 3, func(x, y uint64) int32 { return int32(Whether(x^sign >= y^sign)&1 + Whether(x^sign > y^sign)&1) }
	case in.Op == ir.Br || in.Op == ir.Select:
		if cond, ok := in.Arg(0).(*ir.Instr); !ok || cond.Op != ir.ICmp {
			return 2, func(x, _ uint64) int32 { return int32(x & 1) }
		}
	}
	return 0, nil
}

// after returns the step that gives an instruction's result its terms, or nil.
func (c *compiler) after(p *probe) watcher {
	in, dst := p.in, p.dst
	copying := func(from Value) watcher {
		return func(_ *Machine, _ []mem.Cell, terms []int32) { copy(dst.terms(terms), terms[from.at:]) }
	}
	switch {
	case in.Call != nil && in.Intrinsic() == ir.NoIntrinsic:
		return c.afterCall(p)
	case len(dst.Parts) == 0 || len(p.args) == 0 || in.Op == ir.Load || in.Op == ir.Alloca:
		return nil
	case in.Op == ir.Phi:
		return copying(c.shadow(in))
	case in.Op == ir.ExtractValue:
		return copying(Value{at: p.args[0].at + c.memberCell(in)})
	case in.Op == ir.InsertValue:
		at := dst.at + c.memberCell(in)
		return func(_ *Machine, _ []mem.Cell, terms []int32) {
			copy(dst.terms(terms), p.args[0].terms(terms))
			copy(terms[at:], p.args[1].terms(terms))
		}
	case in.Op == ir.Select:
		return p.selected
	case in.Op == ir.GetElementPtr && !dst.Ty.IsVector():
		return c.afterGEP(p)
	case slices.Contains([]ir.Opcode{ir.Freeze, ir.BitCast, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.AddrSpaceCast}, in.Op) && len(p.args[0].Parts) == len(dst.Parts):
		return copying(p.args[0])
	}
	return p.computed
}

// computed gives each cell of the result a term over the same cells of the first two operands.
func (p *probe) computed(_ *Machine, r []mem.Cell, terms []int32) {
	for i, at := range p.dst.Parts {
		var operands [2]Traced
		term := Term{Op: p.in.Op, Pred: p.in.Pred, Width: at.Width}
		for k, arg := range p.args[:min(len(p.args), 2)] {
			if n := len(arg.Parts); n > 0 {
				operands[k] = p.traced(&r[arg.at+i%n], terms[arg.at+i%n])
				term.From = max(term.From, arg.Parts[i%n].Width)
			}
		}
		term.X, term.Y, term.Result = operands[0], operands[1], p.traced(&r[p.dst.at+i], 0)
		terms[p.dst.at+i] = p.add(term).Term
	}
}

func (p *probe) selected(_ *Machine, r []mem.Cell, terms []int32) {
	cond := p.arg(0, r, terms)
	if p.dst.Ty != ir.I1 {
		copy(p.dst.terms(terms), p.args[2-cond.Bits&1].terms(terms))
		return
	}
	// That is how a logical and or or is written.
	term := Term{Op: ir.And, Width: 1, From: 1, X: cond, Y: p.arg(1, r, terms), Result: Traced{Bits: r[p.dst.at].Bits}}
	if ir.IsConstant(p.in.Arg(1)) {
		term.Op, term.Y = ir.Or, p.arg(2, r, terms)
	}
	terms[p.dst.at] = p.add(term).Term
}

func (c *compiler) afterGEP(p *probe) watcher {
	var indices []Value
	parts := c.gepTerms(p.in)
	for _, term := range parts {
		indices = append(indices, c.operand(term.index))
	}
	return func(_ *Machine, r []mem.Cell, terms []int32) {
		var offset Traced
		for i, v := range indices {
			index, spare := p.first(v, r, terms), 64-min(v.Width(), 64)
			size := uint64(int64(index.Bits<<spare)>>spare) * parts[i].scale
			scaled := p.word(ir.Mul, index, Traced{Bits: parts[i].scale}, size)
			offset = p.word(ir.Add, offset, scaled, offset.Bits+size)
		}
		base := p.arg(0, r, terms)
		result := Traced{Bits: (base.Bits + offset.Bits) & scalar.Mask(p.dst.Width()), object: base.object}
		terms[p.dst.at] = p.add(Term{Op: ir.GetElementPtr, Width: uint8(p.dst.Width()), X: base, Y: offset, Result: result}).Term
	}
}

func (c *compiler) afterCall(p *probe) watcher {
	name := ""
	if f := p.in.CalledFunction(); f != nil && c.libraryModel(p.in, f) != nil {
		name = f.Name
	}
	return func(m *Machine, r []mem.Cell, terms []int32) {
		if m.unwinding {
			return
		}
		clear(p.dst.terms(terms))
		switch n := len(m.Contacts); {
		case slices.Contains([]string{"memcmp", "bcmp", "strncmp", "strcmp"}, name):
			size := uint64(mostCompared)
			if name != "strcmp" {
				size = p.arg(2, r, terms).Bits
			}
			terms[p.dst.at] = p.compareBytes([2]Traced{p.arg(0, r, terms), p.arg(1, r, terms)}, size, name[0] == 's').Term
		case name != "":
		case n > 0 && m.Contacts[n-1].At == p.in && m.Contacts[n-1].event > 0:
			p.replied(&m.Contacts[n-1], r, terms)
		default:
			copy(p.dst.terms(terms), p.returned)
		}
	}
}

// replied notes that the input decides the result of an event, and what that leaves in the locals that it may write.
func (p *probe) replied(call *Contact, r []mem.Cell, terms []int32) {
	p.readLanes(Place{Part: InResult, Event: call.event - 1}, p.dst, r, terms)
	for i := 0; call.Contract != nil && i < len(call.Contract.Params); i++ {
		rules, to := &call.Contract.Params[i], p.arg(i, r, terms)
		if rules.pointer && rules.copyAlign == 0 && rules.access&call.Contract.arg&ir.Write != 0 && p.machine.Object(to.object).Local() {
			p.markRegion(p.tags(to, mostWritten), Place{Part: InWrites, Event: call.event - 1, Object: runs.ObjectID{Kind: runs.ArgumentObject, Index: i}})
		}
	}
}
