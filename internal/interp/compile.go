package interp

import (
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// stepKind tells apart the steps that can also run over columns.
type stepKind uint8

// The kinds of step.
const (
	otherStep stepKind = iota
	OpStep
	MoveStep
	selectStep
	repackStep
	settleStep
	definedStep
	assumeStep
	returnStep
)

type action func(m *Machine, s *step, r []mem.Cell)

// step is one instruction, or a part of one.
type step struct {
	run action
	Dst Value
	// args are the operands of a step that has a kind, and first is the index of args[0] among the instruction's.
	args  [3]Value
	Op    *scalar.Op
	from  []int // moveStep: the register that each cell is copied from
	at    *ir.Instr
	Kind  stepKind
	first int8
	// flushes is set if subnormal floats may be taken for zero.
	flushes bool
	// shared is set if the result may be read more than once.
	shared bool
	// last is set in the last step of an instruction, which has the instruction's value in result.
	last   bool
	result Value
	// id numbers the instruction within the program.
	id     int
	claims []*Claim
}

type compiler struct {
	program *Program
	options *Options
	needs   *Needs
	layout  *ir.Layout
	shapes  map[*ir.Type]*mem.Shape
	symbols map[ir.Symbol]*Symbol
	types   meaning.Types
	// typeClaims has one claim for each tag.
	typeClaims map[meaning.Tag]*Claim
	// reorderable has the instructions that a loop hint gives the freedom of reassoc.
	reorderable map[*ir.Instr]bool

	fn     *Function
	floats floatMode
	values map[ir.Value]Value
	// variables has the registers of the allocas that have been promoted.
	variables map[ir.Value]Value
	// shadows are the registers in which edges leave the values of phis.
	shadows map[*ir.Instr]Value
	labels  map[*ir.Block]*int
	at      *ir.Instr
	claims  []*Claim // those of at
}

func newCompiler(p *Program) *compiler {
	return &compiler{
		program: p, options: &p.Options, needs: &p.needs, layout: p.Layout, shapes: p.shapes,
		symbols: map[ir.Symbol]*Symbol{}, typeClaims: map[meaning.Tag]*Claim{},
	}
}

func (c *compiler) compile(entry *ir.Function) {
	roots := []ir.Symbol{entry}
	if c.options.Whole {
		roots = meaning.WithStartup(entry)
	}
	reached := ir.Reach(roots...)
	for _, s := range reached {
		c.declare(s)
	}
	c.reorderable = meaning.Reorderable(reached)
	for _, f := range c.needs.Functions {
		c.define(c.symbols[f].Function)
	}
	c.program.Entry = c.symbols[entry].Function
	for _, s := range c.program.Symbols {
		// LLVM may know more of a null that has been cast to another space.
		if s.Info().Linkage == ir.ExternWeak || !s.Internal && s.Variable != nil && s.Type().AddrSpace != 0 && !c.program.castsSpaces {
			c.needs.Nullable = append(c.needs.Nullable, s.Name)
		}
	}
}

func (c *compiler) declare(s ir.Symbol) {
	info := s.Info()
	sym := &Symbol{Symbol: s, Name: symbolName(s), slot: len(c.program.Symbols), Program: c.program, align: 1}
	sym.Internal = info.Linkage.IsLocal()
	switch s := s.(type) {
	case *ir.Function:
		if s.IsIntrinsic() {
			return
		}
		sym.Function, sym.align = &Function{Source: s, name: sym.Name, slot: sym.slot}, meaning.Alignment(c.layout, s)
		if !s.IsDeclaration() {
			c.needs.Functions = append(c.needs.Functions, s)
		} else if l, known := meaning.LibraryOf(s); !known || l.Treatment != meaning.Linked || s.Attrs.Has(ir.AttrNoBuiltin) {
			c.needs.Externals = append(c.needs.Externals, s)
		}
	case *ir.Global:
		c.declareVariable(sym, s)
	case *ir.Alias:
		if s.IFunc {
			refuse("an ifunc")
		}
		return
	}
	c.symbols[s] = sym
	c.program.Symbols = append(c.program.Symbols, sym)
}

func (c *compiler) declareVariable(sym *Symbol, g *ir.Global) {
	if sym.Variable = g; g.ValueType.Sized() {
		sym.Size = c.layout.AllocSize(g.ValueType)
	} else if !c.options.Whole {
		refuse("a global of unsized type")
	}
	sym.align = meaning.Alignment(c.layout, g)
	sym.changeable = sym.Internal && !g.Constant && !c.options.Whole
	c.needs.Globals = append(c.needs.Globals, g)
	if isInput(g) {
		c.needs.Inputs = append(c.needs.Inputs, g)
	}
}

// isInput reports whether the outside decides what g holds at the start.
func isInput(g *ir.Global) bool {
	return g.IsDeclaration() || g.ExternallyInitialized || !g.Constant && !g.Linkage.IsLocal() || meaning.Replaceable(g)
}

// symbolName returns the name, or for a symbol that is only numbered, its number.
func symbolName(s ir.Symbol) string {
	if name := s.Info().Name; name != "" {
		return name
	}
	n := 0
	for other := range s.Info().Module().Symbols() {
		if other == s {
			break
		}
		if other.Info().Name == "" {
			n++
		}
	}
	return strconv.Itoa(n)
}

func (c *compiler) define(fn *Function) {
	f := fn.Source
	size := f.Size()
	c.fn, c.at, c.floats = fn, nil, floatModeOf(f)
	c.values, c.shadows, c.labels = make(map[ir.Value]Value, 2*size), map[*ir.Instr]Value{}, map[*ir.Block]*int{}
	fn.Steps, fn.registers = make([]step, 0, size+size/4+2), make([]mem.Cell, 0, 2*size+len(f.Params))
	if fn.Contract = c.program.newContract(f, nil); c.options.Whole {
		fn.trusted = f.Attrs.Has(meaning.LibraryAttr)
		c.orStop(c.body)
	} else {
		c.body()
	}
}

func (c *compiler) body() {
	fn, f := c.fn, c.fn.Source
	fn.Result = c.shape(f.Result())
	for _, p := range f.Params {
		fn.Params = append(fn.Params, c.temp(p.Type()))
	}
	c.checkFunction(f)
	for i, p := range f.Params {
		c.values[p] = c.promised(fn.Params[i], p.Attrs, false)
	}
	emit := c.instruction
	if c.options.tracer != nil {
		emit = c.traceInstruction
		c.traceEntry(f)
	} else if c.options.Whole {
		emit = c.wholeInstruction
		c.promote(f)
	}
	for _, b := range f.Blocks {
		*c.label(b) = len(fn.Steps)
		c.cover(b)
		for in := range b.Instrs() {
			emit(in)
		}
	}
}

func (c *compiler) instruction(in *ir.Instr) {
	if in.Intrinsic().IsDebug() {
		return
	}
	c.at = in
	start := len(c.fn.Steps)
	dst := c.operand(in)
	c.claims = c.claimsOf(in)
	if in.Metadata.Find("noalias.addrspace") != nil {
		c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) {
			if m.Program.castsSpaces {
				m.mayBeUndefined("!noalias.addrspace is not checked")
			}
		})
	}
	c.lower(in, dst)
	steps := c.fn.Steps[start:]
	shared := isShared(in)
	for i := range steps {
		steps[i].id, steps[i].shared, steps[i].claims = c.program.Steps, shared, c.claims
	}
	if len(steps) > 0 {
		steps[len(steps)-1].last, steps[len(steps)-1].result = true, dst
	}
	c.program.Steps++
}

// isShared reports whether a lane of the result may be read more than once for one time that it is computed.
func isShared(in *ir.Instr) bool {
	uses := in.Uses()
	if len(uses) != 1 {
		return len(uses) > 1
	}
	user := uses[0].User
	once := scalar.OfOpcode(user.Op) != nil || scalar.OfIntrinsic(user.Intrinsic()) != nil && !user.Type().IsAggregate() ||
		user.Op == ir.Select && !user.Type().IsVector() ||
		slices.Contains([]ir.Opcode{ir.Ret, ir.Freeze, ir.InsertElement, ir.ExtractElement, ir.BitCast}, user.Op)
	return !once || user.Parent() != in.Parent()
}

// lowerer emits the steps that compute in into dst.
type lowerer func(c *compiler, in *ir.Instr, dst Value)

func (c *compiler) lower(in *ir.Instr, dst Value) {
	lower := lowererOf(in.Op)
	if lower == nil {
		refuse("the instruction %s", in.Op)
	}
	lower(c, in, dst)
	if in.Op == ir.Load || in.Op == ir.BitCast {
		c.distrustEncodings(dst)
	}
}

// lowererOf returns nil for an opcode that is not modelled.
func lowererOf(op ir.Opcode) lowerer {
	switch op {
	case ir.Ret:
		return (*compiler).ret
	case ir.Br, ir.Switch:
		return (*compiler).branch
	case ir.Unreachable:
		return (*compiler).unreachable
	case ir.Call, ir.Invoke:
		return (*compiler).call
	case ir.LandingPad:
		return (*compiler).landingPad
	case ir.Resume:
		return (*compiler).resume
	case ir.VAArg:
		return (*compiler).vaArg
	case ir.Phi:
		return (*compiler).phi
	case ir.Select:
		return (*compiler).selectInstr
	case ir.Freeze:
		return (*compiler).freeze
	case ir.ICmp:
		return (*compiler).icmp
	case ir.BitCast:
		return (*compiler).bitcast
	case ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.AddrSpaceCast:
		return (*compiler).pointerCast
	case ir.GetElementPtr:
		return (*compiler).gep
	case ir.ExtractElement, ir.InsertElement:
		return (*compiler).element
	case ir.ShuffleVector:
		return (*compiler).shuffle
	case ir.ExtractValue, ir.InsertValue:
		return (*compiler).member
	case ir.Alloca:
		return (*compiler).alloca
	case ir.Load:
		return (*compiler).loadInstr
	case ir.Store:
		return (*compiler).storeInstr
	case ir.Fence:
		return (*compiler).fence
	case ir.CmpXchg:
		return (*compiler).cmpxchg
	case ir.AtomicRMW:
		return (*compiler).atomicRMW
	default:
		if scalar.OfOpcode(op) != nil {
			return (*compiler).arithmetic
		}
		return nil
	}
}

// emit appends a step. The pointer is good until the next one is appended.
func (c *compiler) emit(kind stepKind, run action, dst Value, args ...Value) *step {
	c.fn.Steps = append(c.fn.Steps, step{run: run, Kind: kind, Dst: dst, at: c.at, shared: true})
	s := &c.fn.Steps[len(c.fn.Steps)-1]
	copy(s.args[:], args)
	return s
}

// do appends a step that carries its operands itself.
func (c *compiler) do(dst Value, run action) { c.emit(otherStep, run, dst) }

// temp returns new registers for a value of type t.
func (c *compiler) temp(t *ir.Type) Value {
	v := Value{at: len(c.fn.registers), Shape: c.shape(t)}
	if v.at+len(v.Parts) > maxFrameCells {
		refuse("a function with over %d words of values", maxFrameCells)
	}
	c.fn.registers = append(c.fn.registers, make([]mem.Cell, len(v.Parts))...)
	return v
}

// operand returns the registers that hold v.
func (c *compiler) operand(v ir.Value) Value {
	if known, ok := c.values[v]; ok {
		return known
	}
	r := c.temp(v.Type())
	steps := len(c.fn.Steps)
	if _, computed := v.(*ir.Instr); !computed {
		c.constant(v, r)
	}
	// The steps of a constant expression are repeated at each use, as the first need not dominate the rest.
	if len(c.fn.Steps) == steps {
		c.values[v] = r
	}
	return r
}

func (c *compiler) operands(args []ir.Value) []Value {
	values := make([]Value, len(args))
	for i, arg := range args {
		values[i] = c.operand(arg)
	}
	return values
}

func (c *compiler) label(b *ir.Block) *int {
	if c.labels[b] == nil {
		c.labels[b] = new(int)
	}
	return c.labels[b]
}

// slice returns the part of v that starts at the given cell and has type t.
func (c *compiler) slice(v Value, cell int, t *ir.Type) Value { return Value{v.at + cell, c.shape(t)} }

// lane returns lane i of a vector.
func (c *compiler) lane(v Value, i int) Value { return c.slice(v, v.Lanes[i].Cell, v.Lanes[i].Ty) }
