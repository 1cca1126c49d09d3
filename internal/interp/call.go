package interp

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// callSite is a call of something other than an intrinsic or a modelled library function.
type callSite struct {
	in     *ir.Instr
	args   []Value
	dst    Value
	target Value
	// callee is set if the call is direct, and contract is then its own.
	callee   *Function
	contract *contract
	// contracts has those for the callees of an indirect call, nil standing for unknown code.
	contracts map[*Function]*contract
	// results has the attributes of the result, and those that its metadata amounts to.
	results ir.Attrs
	// unwind is nil unless the call is an invoke.
	unwind *pad
	claims []*Claim
	// library is set if the callee is known as one, and builtin if the call is then one of that.
	library        meaning.Library
	known, builtin bool
	// opaque is set if the callee stands for an intrinsic.
	opaque bool
	// callees, unless nil, names all that may be called.
	callees []string
}

func isTail(in *ir.Instr) bool { return in.Call.Tail == ir.Tail || in.Call.Tail == ir.MustTail }

// namedCallee returns the function that a call names, whatever its signature.
func namedCallee(callee ir.Value) *ir.Function {
	switch v := callee.(type) {
	case *ir.Function:
		return v
	case *ir.Alias:
		return namedCallee(v.Target)
	case *ir.Const:
		if v.Kind == ir.ExprConst && v.Expr.Op == ir.BitCast {
			return namedCallee(v.Expr.Arg(0))
		}
	}
	return nil
}

func (c *compiler) call(in *ir.Instr, dst Value) {
	f := namedCallee(in.Callee())
	if c.options.Whole && f != nil && c.serve(in, f, dst) {
		return
	}
	c.checkCall(in, f)
	if f != nil && !ir.SameShape(f.Sig, in.Call.Sig) {
		f = nil // What the declaration's attributes say is about other arguments.
	}
	attrsFrom, results := f, in.Call.RetAttrs
	if in.Intrinsic() != ir.NoIntrinsic {
		attrsFrom = nil
	} else if f != nil {
		results = slices.Concat(results, f.RetAttrs)
		c.contestResult(in, f)
	}
	args := make([]Value, len(in.CallArgs()))
	for i, arg := range in.CallArgs() {
		if args[i].Shape = c.shape(ir.Void); arg.Type() != ir.MetadataType {
			args[i] = c.promised(c.operand(arg), paramAttrs(attrsFrom, in, i), false)
		}
	}
	c.finish(in, results, dst, func(dst Value) {
		if model := c.libraryModel(in, f); model != nil {
			c.underContract(in, args, func(args []Value) { model(c, in, dst, args) })
			c.doubtSignaling(dst)
		} else if in.Intrinsic() != ir.NoIntrinsic {
			c.underContract(in, args, func(args []Value) { c.intrinsic(in, dst, args) })
		} else if evaluate := c.evaluator(in, f); evaluate != nil {
			c.withFastMath(in.Flags, dst, func(dst Value) { c.evaluated(in, evaluate, dst, args) })
		} else {
			c.withFastMath(in.Flags, dst, func(dst Value) { c.realCall(in, f, dst, args, results) })
		}
	})
	if in.Op == ir.Invoke {
		c.jump(in.Succs()[0])
	}
}

// underContract emits a modelled call, and holds it to the attributes that the call itself has.
func (c *compiler) underContract(in *ir.Instr, args []Value, emit func(args []Value)) {
	own := in.Call
	if in.Intrinsic() == ir.PtrMask && (own.RetAttrs.Has(ir.AttrNoAlias) || own.Arg(0).Captures() != unlimited.captures) {
		c.approximate("noalias or captures(...) on a call of llvm.ptrmask is not checked")
	}
	if own.Attrs == nil && own.ArgAttrs == nil {
		emit(args)
		return
	}
	terms := c.program.newContract(nil, in)
	limits := terms.Binds || (terms.has(noFree) || terms.limitsMemory()) && slices.ContainsFunc(terms.Params, func(p param) bool { return p.pointer })
	if id := in.Intrinsic(); !limits || id.IsPure() || id >= ir.LifetimeStart {
		emit(args)
	} else {
		bound := make([]Value, len(args))
		for i, arg := range args {
			bound[i] = c.temp(arg.Ty)
			c.move(bound[i], arg)
		}
		c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
			f := m.nextFrame(terms)
			f.fn = nil
			m.depth++
			m.bind(f, bound, r)
		})
		emit(bound)
		c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) {
			f := m.frames[m.depth-1]
			m.closeViews(f, nil, nil)
			for _, v := range m.origins[f.base:m.used] {
				v.denied = ir.NoAccess // What the call returns is its argument itself.
			}
			m.depth--
		})
	}
	if terms.has(noReturn) && in.Intrinsic() != ir.Trap {
		c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) { m.undefined("a noreturn call returns") })
	}
	if terms.has(noNewPoison) || terms.Returned >= 0 {
		c.approximate("what a call promises of the result of a modelled function is not checked")
	}
}

// checkCall refuses the calls that are not modelled. f is nil if the call is indirect.
func (c *compiler) checkCall(in *ir.Instr, f *ir.Function) {
	if c.refuseAttrs(in.Call.Attrs); f != nil && !f.IsIntrinsic() {
		c.refuseAttrs(f.Attrs)
	}
	switch {
	case len(in.Call.Bundles) > 0 && in.Intrinsic() != ir.Assume:
		refuse("the operand bundle %q", in.Call.Bundles[0].Tag)
	case in.Call.Tail == ir.MustTail && c.fn.Source.Sig.Variadic:
		refuse("a musttail call that forwards variable arguments")
	case f == nil:
	case f.IsIntrinsic() && in.Intrinsic() == ir.NoIntrinsic:
		refuse("the intrinsic %s", f.Name)
	case !f.IsDeclaration() && !ir.SameShape(f.Sig, in.Call.Sig):
		refuse("%s", otherSignature)
	}
}

const otherSignature = "a call with another signature than its callee's"

// contestResult notes a call that may turn into poison a result which only its
// callee promises to be defined. LLVM takes the two together, as we do, but also
// infers the promise from the callee's body alone.
func (c *compiler) contestResult(in *ir.Instr, f *ir.Function) {
	if f.IsDeclaration() || !f.RetAttrs.Has(ir.AttrNoUndef) {
		return
	}
	poisons := func(a ir.Attr) bool {
		return slices.Contains([]ir.AttrKind{ir.AttrRange, ir.AttrNoFPClass, ir.AttrNonNull, ir.AttrAlign}, a.Kind)
	}
	own := slices.Concat(in.Call.RetAttrs, meaning.MetadataAttrs(in))
	if !own.Has(ir.AttrNoUndef) && (slices.ContainsFunc(own, poisons) || in.Flags.Has(ir.NNaN|ir.NInf)) {
		c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) {
			m.contest("a callee's noundef may not be about what the call's own attributes or flags make of the result")
		})
	}
}

func (c *compiler) realCall(in *ir.Instr, f *ir.Function, dst Value, args []Value, results ir.Attrs) {
	site := &callSite{in: in, args: args, dst: dst, results: slices.Concat(results, meaning.MetadataAttrs(in)), claims: c.claims}
	c.program.callClaims = c.program.callClaims || c.claims != nil
	if list := in.Metadata.Find("callees"); list != nil {
		site.callees = []string{}
		for i := range list.Fields {
			name, _, _ := c.relocation(list.ValueAt(i))
			site.callees = append(site.callees, name)
		}
	}
	if f != nil {
		site.library, site.known = meaning.LibraryOf(f)
		_, site.builtin = meaning.Builtin(in, f)
		site.opaque = f.IsDeclaration() && strings.HasPrefix(f.Name, meaning.OpaquePrefix)
		site.callee, site.contract = c.symbols[f].Function, c.program.newContract(f, in)
	} else {
		site.target, site.contracts = c.operand(in.Callee()), map[*Function]*contract{}
	}
	if in.Op == ir.Invoke {
		site.unwind = c.pad(in.Succs()[1])
	}
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		m.frame.site = site
		if m.call(site, r); m.unwinding {
			m.land(site.unwind, r)
		}
	})
	c.doubtSignaling(dst)
}

// doubtCopies notes the byval arguments of which the Language Reference promises nothing.
func (m *Machine) doubtCopies(site *callSite, c *contract, r []mem.Cell) {
	for i, arg := range site.args {
		switch rules := &c.Params[i]; {
		case rules.disputed:
			m.mayBeUndefined("a call and its callee disagree on byval")
		case rules.assumedAlign != 0 && r[arg.at].Bits%rules.assumedAlign != 0:
			m.mayBeUndefined("a byval argument with no stated alignment is less aligned than a code generator may assume")
		}
	}
}

func (m *Machine) call(site *callSite, r []mem.Cell) {
	fn, c := site.callee, site.contract
	if fn == nil {
		if fn = m.calleeAt(&r[site.target.at], site); m.Stopped {
			return
		}
		if site.callees != nil && (fn == nil || !slices.Contains(site.callees, fn.name)) {
			m.undefined("a call of something that its !callees does not list")
			return
		}
		if c = site.contracts[fn]; c == nil {
			var f *ir.Function
			if fn != nil {
				f = fn.Source
			}
			c = m.Program.newContract(f, site.in)
			site.contracts[fn] = c
		}
	}
	if c.misplaced {
		m.mayBeUndefined("a call passes a value otherwise than its callee takes it")
	}
	if c.Binds {
		m.doubtCopies(site, c, r)
	}
	if m.process != nil && fn != nil && fn.Steps == nil {
		m.Program.giveBody(fn)
	}
	switch {
	case fn != nil && fn.Source.Conv != site.in.Call.Conv && fn.Steps != nil:
		m.undefined("a call with another convention than its callee's")
	case fn != nil && site.callee != nil && m.Object(m.slots[fn.slot]).absent():
		m.undefined("a call of an extern_weak function that is not there")
	case m.process != nil && fn == nil:
		m.undefined("a call through a pointer to no function")
	case m.process != nil && fn.Steps == nil:
		m.Stop(runs.Unmodelled, "the program calls @"+fn.name+", which is not modelled")
	case fn == nil || fn.Steps == nil:
		m.callOutside(site, fn, c, r)
	case m.depth >= m.Program.Options.Depth:
		m.Stop(runs.OutOfFuel, "the limit of call depth was reached")
	default:
		m.callDefinition(site, fn, c, r)
	}
}

// calleeAt returns the function that p points to, or nil for code that is not known.
func (m *Machine) calleeAt(p *mem.Cell, site *callSite) *Function {
	if !m.defined(p, "call through a poison or undef pointer") {
		return nil
	}
	m.Risk |= p.Depends()
	o := m.Object(0)
	if p.Is(mem.Pointer) {
		o = m.Object(p.Ref)
	}
	// A pass may test a pointer against a function's address, and then call that directly.
	for i := 0; i < len(m.Places.Places) && (o.Kind != SymbolObject || o.Base != p.Bits); i++ {
		if v := m.origins[1+i]; v.object.Base == p.Bits && v.object.Symbol.Function != nil {
			o = v.object
		}
	}
	switch {
	case p.Bits == 0 && !m.frame.fn.Source.Attrs.Has(ir.AttrNullPointerIsValid):
		m.undefined("call through a null pointer")
	case o.Kind == callerObject || o.Kind == WorldObject:
	case o.Kind == noObject && p.Loose == 0:
		// LLVM takes a call through null plus an offset for undefined, and the Language Reference does not say.
		m.mayBeUndefined("a call through a pointer into no object")
	case o.Kind != SymbolObject || o.Symbol.Function == nil || p.Bits != o.Base,
		o.Symbol.Program != m.Program && !o.Symbol.IsDeclaration():
		m.Stop(runs.Unmodelled, "a call through a pointer to something other than a function")
	case ir.SameShape(o.Symbol.Function.Source.Sig, site.in.Call.Sig):
		return o.Symbol.Function
	case o.Symbol.IsDeclaration():
		m.mayBeUndefined(otherSignature + " may be undefined")
		return site.standIn(o.Symbol.Name)
	default:
		m.Stop(runs.Unmodelled, otherSignature+" is not modelled")
	}
	return nil
}

// standIn returns a declaration with the call's own signature and no attributes.
func (site *callSite) standIn(name string) *Function {
	for fn := range site.contracts {
		if fn != nil && fn.name == name {
			return fn
		}
	}
	return &Function{Source: ir.NewFunction(name, site.in.Call.Sig), name: name}
}

// variadic is an argument beyond a function's parameters.
type variadic struct {
	shape *mem.Shape
	cells []mem.Cell
}

func (m *Machine) callDefinition(site *callSite, fn *Function, c *contract, r []mem.Cell) {
	f := m.push(fn, c)
	if site.builtin && site.library.Treatment != meaning.Described {
		m.Shadowed++
	}
	if m.nullIsUsed && !fn.Source.Attrs.Has(ir.AttrNullPointerIsValid) {
		m.mayBeUndefined("an object lies at null, which a function without null_pointer_is_valid may take to be impossible")
	}
	if isTail(site.in) {
		f.barred = m.frame.base
	}
	for i, arg := range site.args {
		if i < len(fn.Params) {
			copy(fn.Params[i].in(f.regs), arg.in(r))
		} else {
			f.varargs = append(f.varargs, variadic{arg.Shape, arg.in(r)})
		}
	}
	m.execute(f)
	copy(site.dst.in(r), f.result)
}

// vaList is a va_list that has been started. Its bytes in memory mean nothing.
type vaList struct {
	address uint64
	rest    []variadic
	// open is set if the arguments are those of the entry function, which are not part of an input.
	open bool
}

func (m *Machine) vaList(p *mem.Cell) *vaList {
	if m.locate(p, 1, 1) == nil {
		return nil
	}
	i := slices.IndexFunc(m.lists, func(l vaList) bool { return l.address == p.Bits })
	if i < 0 {
		m.Stop(runs.Unmodelled, "a va_list was not started in this run")
		return nil
	}
	return &m.lists[i]
}

// startList makes the memory at p a va_list.
func (m *Machine) startList(p *mem.Cell, list vaList) {
	origin := m.locate(p, 1, 1)
	if origin == nil {
		return
	}
	if !origin.object.holds(p.Bits, uint64(m.Program.Options.ListBytes)) {
		m.mayBeUndefined("a va_list has less room than the target needs")
	}
	if o, word := origin.object, uint64(m.Program.Layout.PointerBits(0)/8); m.Program.Options.Linked && (p.Bits%word != 0 || o.Kind != callerObject && o.Align < word) {
		m.mayBeUndefined("a va_list is not aligned as the target needs")
	}
	const largest = 32
	mem.FillBytes(m.access(p, min(origin.object.Base+origin.object.Size-p.Bits, largest), 1, ir.Write), mem.UnknownByte)
	list.address = p.Bits
	m.lists = slices.Insert(m.lists, 0, list)
	m.approximate("the layout of a va_list is not modelled")
}

func (c *compiler) vaIntrinsic(id ir.Intrinsic, args []Value) {
	if c.options.Whole {
		c.realList(id, args)
		return
	}
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		p := &r[args[0].at]
		if id == ir.VAStart {
			m.startList(p, vaList{rest: m.frame.varargs, open: m.depth == 1})
		} else if id == ir.VAEnd {
			m.lists = slices.DeleteFunc(m.lists, func(l vaList) bool { return l.address == p.Bits })
		} else if from := m.vaList(&r[args[1].at]); from != nil {
			m.startList(p, *from)
		}
	})
}

func (c *compiler) vaArg(in *ir.Instr, dst Value) {
	p := c.operand(in.Arg(0))
	if c.options.Whole {
		c.realArgument(p, dst)
		return
	}
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		switch list := m.vaList(&r[p.at]); {
		case list == nil:
		case list.open:
			m.Stop(runs.Unmodelled, "va_arg reads the variable arguments of the function that is checked")
		case len(list.rest) == 0:
			m.undefined("va_arg reads past the last argument")
		case !ir.SameShape(list.rest[0].shape.Ty, dst.Ty):
			m.Stop(runs.Unmodelled, "va_arg reads an argument of another type")
		default:
			copy(dst.in(r), list.rest[0].cells)
			list.rest = list.rest[1:]
			m.effects++
		}
	})
}
