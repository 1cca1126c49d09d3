package scalar

import (
	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// EarlyCSE replaces each instruction that repeats one that dominates it. In
// the same walk of the dominator tree it folds constants, uses the outcomes of
// branches, forwards stores to loads, and drops stores that have no effect.
func EarlyCSE(g *cfg.Graph) {
	dom := g.Dominators()
	c := cse{
		Graph:    g,
		computed: newScoped[uint64](dom),
		memory:   newScoped[location](dom),
		outcomes: newScoped[ir.Value](dom),
	}
	versionAtEnd := map[*ir.Block]int{}
	for _, b := range dom.Preorder() {
		c.lastStore = nil
		if pred := memoryPred(g, b); pred != nil {
			c.version = versionAtEnd[pred]
		} else {
			c.clobber()
		}
		c.learnOutcome(b)
		for in := range b.Instrs() {
			c.visit(in)
		}
		versionAtEnd[b] = c.version
	}
}

type cse struct {
	*cfg.Graph
	computed scoped[uint64]   // instructions, by hash
	memory   scoped[location] // the loads and stores that show what is in memory
	outcomes scoped[ir.Value] // the branches that were taken, by condition

	// version names the present contents of memory. Any write makes a new one.
	version, versions int
	// lastStore is a store of this block that nothing can have observed yet.
	lastStore *ir.Instr
}

// location is what a load reads.
type location struct {
	pointer uint64 // its hash
	typ     *ir.Type
	version int
}

func (c *cse) clobber() {
	c.versions++
	c.version = c.versions
}

func (c *cse) locationOf(access *ir.Instr) location {
	return location{hashValue(access.Pointer()), access.AccessType(), c.version}
}

func (c *cse) learnOutcome(b *ir.Block) {
	if pred := cfg.SolePred(b); pred != nil && cfg.IsCondBr(pred.Last()) {
		if cond := pred.Last().Arg(0); !ir.IsConstant(cond) {
			c.outcomes.add(cond, b, pred.Last())
		}
	}
}

func (c *cse) useOutcomes(in *ir.Instr) {
	for i, arg := range in.Args() {
		if arg.Type() == ir.I1 {
			for taken, branch := range c.outcomes.visible(arg, in.Parent()) {
				in.SetArg(i, ir.ConstBool(branch.Succs()[0] == taken))
				break
			}
		}
	}
}

func (c *cse) visit(in *ir.Instr) {
	if in.Op != ir.Phi {
		c.useOutcomes(in)
	}
	if fold.Dead(in) {
		erase(in)
		return
	}
	if simpler := c.simplify(in); simpler != nil {
		instr.Replace(in, simpler)
		return
	}
	switch access := instr.Memory(in); {
	case in.Op == ir.Load && access == ir.Read:
		c.visitLoad(in)
	case in.Op == ir.Store && access == ir.Write:
		c.visitStore(in)
	default:
		if access != ir.NoAccess || !instr.Continues(in) {
			c.lastStore = nil
		}
		if access&ir.Write != 0 {
			c.clobber()
		} else if repeatable(in) {
			c.visitComputation(in, access)
		}
	}
}

// simplify returns a constant or an operand that in is equal to, or nil.
func (c *cse) simplify(in *ir.Instr) ir.Value {
	if k := fold.Instr(in); k != nil {
		return k
	}
	if in.Op == ir.ICmp {
		if k := cfg.Decided(in, in.Parent()); k != nil {
			return k
		}
	}
	return instr.PassedOn(in)
}

// repeatable reports whether in, which writes no memory, gives the same each
// time that it is run on the same operands and memory.
func repeatable(in *ir.Instr) bool {
	if in.Op == ir.Call && !instr.IsArithmetic(in) {
		fresh := in.Call.RetAttrs.Has(ir.AttrNoAlias) || in.CalledFunction() != nil && in.CalledFunction().RetAttrs.Has(ir.AttrNoAlias)
		// A coroutine may resume on another thread, where the same call gives something else.
		return !fresh && !in.Type().IsVoid() && instr.Copyable(in) && !instr.Has(in, ir.AttrStrictFP) &&
			!in.Parent().Parent().Attrs.Has(instr.AttrCoroutine)
	}
	return instr.IsArithmetic(in)
}

func (c *cse) visitComputation(in *ir.Instr, access ir.Access) {
	key := hashInstr(in)
	if access != ir.NoAccess {
		key += uint64(c.version)
	}
	for _, earlier := range c.computed.visible(key, in.Parent()) {
		if equivalent(earlier, in) || swappedSub(c.Graph, earlier, in) {
			absorb(c.Graph, earlier, in)
			instr.Replace(in, earlier)
			return
		}
	}
	c.computed.add(key, in.Parent(), in)
}

func equivalent(a, b *ir.Instr) bool {
	if instr.Twins(a, b) {
		return true
	}
	isCompare := a.Op == ir.ICmp || a.Op == ir.FCmp
	swappable := isCompare && a.Pred == b.Pred.Swapped() || a.Op.IsCommutative()
	return swappable && instr.SameOperation(a, b) && ir.SameValue(a.Arg(0), b.Arg(1)) && ir.SameValue(a.Arg(1), b.Arg(0))
}

// content returns what a load or store would find at its address, if that is known.
func (c *cse) content(access *ir.Instr) (v ir.Value, from *ir.Instr) {
	for _, earlier := range c.memory.visible(c.locationOf(access), access.Parent()) {
		switch {
		case !ir.SameValue(earlier.Pointer(), access.Pointer()):
		case earlier.Op == ir.Store:
			return earlier.Arg(0), earlier
		default:
			return earlier, earlier
		}
	}
	return nil, nil
}

func (c *cse) visitLoad(load *ir.Instr) {
	known, from := c.content(load)
	if known == nil {
		c.memory.add(c.locationOf(load), load.Parent(), load)
		c.lastStore = nil
		return
	}
	if from.Op == ir.Load {
		absorb(c.Graph, from, load)
	}
	instr.Replace(load, known)
}

func (c *cse) visitStore(store *ir.Instr) {
	if known, _ := c.content(store); known != nil && ir.SameValue(known, store.Arg(0)) {
		store.Erase()
		return
	}
	if last := c.lastStore; last != nil && last.AccessType() == store.AccessType() && ir.SameValue(last.Pointer(), store.Pointer()) {
		last.Erase()
	}
	c.clobber()
	c.memory.add(c.locationOf(store), store.Parent(), store)
	c.lastStore = store
}
