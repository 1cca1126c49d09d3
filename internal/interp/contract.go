package interp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// promises is a set of things that a call does not do.
type promises uint16

const (
	noUnwind promises = 1 << iota
	willReturn
	noReturn
	noFree
	noRecurse
	noSync
	mustProgress
	freshResult
	allocator
	noCallBack
	// noNewPoison is that defined arguments give a defined result.
	noNewPoison
	speculatable
	convergent
	// noHiddenEffects is that the memory which the module cannot reach is not both read and written.
	noHiddenEffects
)

func promisesOf(attrs ir.Attrs) promises {
	var p promises
	for i := range attrs {
		if attrs[i].Quoted {
			continue
		}
		switch attrs[i].Kind {
		case ir.AttrNoUnwind:
			p |= noUnwind
		case ir.AttrWillReturn:
			p |= willReturn
		case ir.AttrSpeculatable:
			p |= noUnwind | willReturn | speculatable
		case ir.AttrNoCallback:
			p |= noCallBack
		case ir.AttrNoCreateUndefOrPoison:
			p |= noNewPoison
		case ir.AttrConvergent:
			p |= convergent
		case ir.AttrNoReturn:
			p |= noReturn
		case ir.AttrNoFree:
			p |= noFree
		case ir.AttrNoRecurse:
			p |= noRecurse
		case ir.AttrNoSync:
			p |= noSync
		case ir.AttrMustProgress:
			p |= mustProgress
		case ir.AttrAllocKind:
			p |= allocator
		}
	}
	return p
}

// contract is what the attributes of a call and of its callee together promise about the call as a whole.
type contract struct {
	promises promises
	// What may be done to memory through the arguments, to other memory, and to what the module cannot reach.
	arg, other, hidden ir.Access
	// regions are those that it may write.
	regions regions
	Params  []param
	// Returned is the parameter that the result equals, or -1.
	Returned int
	// Binds is set if some parameter needs a copy or a view.
	Binds bool
	// size has the arguments whose product is the least size of the result, and alignedBy that of its alignment, or -1.
	size      []uint64
	alignedBy int
	// Passing spells how the call alone says that the values are passed, and jointPassing how it and its callee do.
	Passing, JointPassing string
	// misfit is set if the call and its callee do not say the same about that, and misplaced if machine code would then lose a value.
	misfit, misplaced bool
}

func (c *contract) writes() bool { return (c.arg|c.other|c.hidden)&ir.Write != 0 }

func (c *contract) has(p promises) bool { return c.promises&p != 0 }

// limitsMemory reports whether some access that the module can make is forbidden.
func (c *contract) limitsMemory() bool { return c.arg&c.other != ir.ReadWrite }

// param is what is promised about one pointer argument.
type param struct {
	pointer, noAlias, noFree bool
	// writable is how many bytes count as stored on entry.
	writable                   uint64
	deadOnUnwind, deadOnReturn bool
	// deadOnReturnBytes and deadOnUnwindBytes, unless zero, limit those to the first so many.
	deadOnReturnBytes, deadOnUnwindBytes uint64
	access                               ir.Access
	captures                             ir.Captures
	initializes                          []num.Range
	// copyAlign is not zero for a byval argument.
	copySize, copyAlign uint64
	// assumedAlign is what a code generator may take the original's alignment to be, where none is stated.
	assumedAlign uint64
	// disputed is set if just one of a call and its callee says byval.
	disputed bool
}

// unlimited is a parameter that is no pointer, although one may be in it.
var unlimited = param{access: ir.ReadWrite, captures: ir.Attrs{}.Captures()}

func (p *param) captured() bool { return p.captures.Other == ir.CaptureAll }

func (p *param) limited() bool {
	return p.noAlias || p.noFree || p.deadOnUnwind || p.access != ir.ReadWrite || !p.captured() || p.initializes != nil || p.writable != 0
}

// newContract reads the attributes of a callee and of a call, either of which may be nil.
func (p *Program) newContract(f *ir.Function, call *ir.Instr) *contract {
	var attrs, results ir.Attrs
	var args []ir.Value
	if f != nil {
		attrs, results = f.Attrs, f.RetAttrs
		for _, param := range f.Params {
			args = append(args, param)
		}
	}
	if call != nil {
		attrs, results, args = slices.Concat(attrs, call.Call.Attrs), slices.Concat(results, call.Call.RetAttrs), call.CallArgs()
	}
	e := attrs.Effects()
	if attrs.Has(ir.AttrSpeculatable) && f != nil && f.IsDeclaration() {
		e = e.Intersect(ir.UniformEffects(ir.Read))
	}
	c := &contract{promises: promisesOf(attrs), arg: e.Arg, other: e.Other, Returned: -1, alignedBy: -1, Params: make([]param, len(args))}
	if size := attrs.Find(ir.AttrAllocSize); size != nil {
		c.size = size.Ints
	}
	c.hidden, c.regions = e.Inaccessible|e.Target[0]|e.Target[1], regionsWritten(e)
	if results.Has(ir.AttrNoAlias) {
		c.promises |= freshResult
	}
	if e.Any()&ir.Write == 0 {
		c.promises |= noFree
	}
	if c.hidden != ir.ReadWrite {
		c.promises |= noHiddenEffects
	}
	c.hidden |= e.Errno &^ e.Other
	if call != nil {
		c.Passing, c.JointPassing = p.passing(nil, call), p.passing(f, call)
		c.misfit = f != nil && !meaning.PassesAlike(p.Layout, call, f)
		c.misplaced = c.misfit && p.Options.Linked && meaning.LosesValue(call, f)
	}
	for i, arg := range args {
		attrs := paramAttrs(f, call, i)
		if c.Params[i] = unlimited; attrs.Has(ir.AttrAllocAlign) {
			c.alignedBy = i
		}
		if attrs.Has(ir.AttrReturned) {
			c.Returned = i
		}
		if arg.Type().Scalar().IsPointer() {
			c.Params[i] = p.newParam(attrs)
			c.Params[i].disputed = f != nil && call != nil && i < len(f.Params) && f.Params[i].Attrs.Has(ir.AttrByVal) != call.Call.Arg(i).Has(ir.AttrByVal)
			c.Binds = c.Binds || c.Params[i].limited() || c.Params[i].copyAlign != 0 || c.arg != c.other
		}
	}
	return c
}

// passing spells how a call passes its values, by its own attributes and those of f, which may be nil.
func (p *Program) passing(f *ir.Function, call *ir.Instr) string {
	results := call.Call.RetAttrs
	if f != nil && f.RetAttrs != nil {
		results = slices.Concat(results, f.RetAttrs)
	}
	text := string(call.Call.Conv) + meaning.Passing(p.Layout, results)
	for i := range call.CallArgs() {
		if how := meaning.Passing(p.Layout, paramAttrs(f, call, i)); how != "" {
			text += ", argument " + strconv.Itoa(i+1) + how
		}
	}
	return strings.TrimLeft(text, ", ")
}

func paramAttrs(f *ir.Function, call *ir.Instr, i int) ir.Attrs {
	var own, given ir.Attrs
	if f != nil && i < len(f.Params) {
		own = f.Params[i].Attrs
	}
	if call != nil {
		given = call.Call.Arg(i)
	}
	return slices.Concat(given, own)
}

// wider returns the limit of a promise that is made again. Zero is no limit.
func wider(madeBefore bool, before, now uint64) uint64 {
	switch {
	case !madeBefore:
		return now
	case before == 0 || now == 0:
		return 0
	}
	return max(before, now)
}

// dies reports whether a byte that was written at an offset from the pointer becomes poison as the function ends.
func (p *param) dies(offset uint64, unwinding bool) bool {
	within := func(bytes uint64) bool { return bytes == 0 || offset < bytes }
	return p.deadOnReturn && within(p.deadOnReturnBytes) || unwinding && p.deadOnUnwind && within(p.deadOnUnwindBytes)
}

func (p *Program) newParam(attrs ir.Attrs) param {
	r := param{pointer: true, access: ir.ReadWrite, captures: ir.Attrs{}.Captures()}
	for i := range attrs {
		switch a := &attrs[i]; a.Kind {
		case ir.AttrNoAlias:
			r.noAlias = true
		case ir.AttrNoFree:
			r.noFree = true
		case ir.AttrDeadOnReturn:
			bytes := attrs[i : i+1].Int(ir.AttrDeadOnReturn)
			r.deadOnReturnBytes, r.deadOnUnwindBytes = wider(r.deadOnReturn, r.deadOnReturnBytes, bytes), wider(r.deadOnUnwind, r.deadOnUnwindBytes, bytes)
			r.deadOnReturn, r.deadOnUnwind = true, true
		case ir.AttrDeadOnUnwind:
			r.deadOnUnwind, r.deadOnUnwindBytes = true, 0
		case ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly:
			r.access &= attrs[i : i+1].Effects().Arg
		case ir.AttrNoCapture, ir.AttrCaptures:
			captures := attrs[i : i+1].Captures()
			r.captures = ir.Captures{Other: r.captures.Other & captures.Other, Ret: r.captures.Ret & (captures.Ret | captures.Other)}
		case ir.AttrWritable:
			r.writable = max(attrs.Int(ir.AttrDereferenceable), attrs.Int(ir.AttrDereferenceableOrNull))
			if result := attrs.Find(ir.AttrSRet); result != nil && result.Type.Sized() {
				r.writable = max(r.writable, p.Layout.StoreSize(result.Type))
			}
		case ir.AttrInitializes:
			r.initializes = append(r.initializes, a.Ranges...)
		case ir.AttrByVal:
			r.copySize, r.copyAlign = p.Layout.AllocSize(a.Type), cmp.Or(attrs.Int(ir.AttrAlign), p.Layout.Align(a.Type))
			if !attrs.Has(ir.AttrAlign) {
				r.assumedAlign = r.copyAlign
			}
		}
	}
	return r
}

// refuseAttrs refuses the attributes that change what a program means in ways that are not modelled.
func (c *compiler) refuseAttrs(attrs ir.Attrs) {
	for i := range attrs {
		if word := meaning.OfAttr(&attrs[i]); meaning.Lookup(c.options.Release, word).Standing == meaning.Refused {
			refuse("%s", word)
		}
	}
}

// checkFunction emits what holds of a definition as a whole.
func (c *compiler) checkFunction(f *ir.Function) {
	c.refuseAttrs(f.Attrs)
	if f.Prologue != nil {
		refuse("prologue data")
	}
	if f != c.needs.Functions[0] && !c.options.Whole {
		if c.fn.Contract.has(allocator) {
			c.doubt("LLVM may drop a call of @" + f.Name + ", which says that it only allocates or frees")
		}
		if meaning.Replaceable(f) || meaning.Inexact(f) {
			c.approximate("the linker may choose another definition of @" + f.Name)
		}
	}
	if r := f.Attrs.Find(ir.AttrVScaleRange); r != nil {
		most := r.Ints[len(r.Ints)-1]
		if vscale := uint64(c.options.VScale); vscale < r.Ints[0] || most != 0 && vscale > most || vscale&(vscale-1) != 0 {
			c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) { m.undefined("vscale is outside vscale_range") })
		}
	}
}
