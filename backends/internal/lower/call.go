package lower

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/legal"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/ir"
)

// entry is what a function learns from its caller.
type entry struct {
	plan          mir.Plan
	area          mir.Value // the address of the stack arguments
	savedRegs     int64     // where a variadic function keeps its argument registers
	resultPointer []legal.Int
}

// enter receives the function's parameters.
func (l *Module) enter() {
	f := l.source
	s := l.sign(f.Conv, f.Sig, len(f.Params), func(i int) (*ir.Type, ir.Attrs) { return f.Params[i].Type(), f.Params[i].Attrs })
	if f.Sig.Variadic {
		l.savedRegs = l.VarArgs.Save(&l.Builder.Builder)
	}
	places := s.plan.Places
	if l.plan = s.plan; s.plan.Area != mir.None {
		places = append(places, mir.Place{Regs: []mir.Value{s.plan.Area}})
	}
	captured := l.capture(places...)
	if l.area = captured[s.plan.Area]; l.area == mir.None {
		l.area = l.Offset(l.FramePointer, l.Incoming)
	}
	next := 0
	take := func(t *ir.Type) (value []legal.Int) {
		for ; len(value) < len(l.shape(t)); next++ {
			if p := s.args[next]; p.Class == mir.ByValue {
				value = append(value, l.receiveObject(p, places[next], &captured))
			} else {
				value = l.appendScalars(value, p, l.receive(p, places[next], &captured, l.area))
			}
		}
		return value
	}
	if s.hidden {
		l.resultPointer = take(ir.Ptr)
	}
	for _, p := range f.Params {
		l.params = append(l.params, take(p.Type()))
		if p.Attrs.Has(ir.AttrSRet) {
			l.resultPointer = l.params[p.Index()]
		}
	}
}

// receiveObject returns the address of a byval parameter, once it is whole and aligned.
func (l *Module) receiveObject(p part, place mir.Place, captured *[mir.FirstValue]mir.Value) legal.Int {
	for k, r := range place.Regs {
		l.Store(l.area, place.Offset+int64(k)*l.Word(), l.Word(), captured[r])
	}
	if p.Align <= l.StackAlign {
		return l.pointer(l.Offset(l.area, place.Offset))
	}
	aligned := legal.Address{Base: l.local(uint64(p.Size), p.Align), Align: p.Align}
	l.CopyBytes(aligned, legal.Address{Base: l.area, Offset: place.Offset, Align: l.StackAlign}, l.Number(l.WordBits(), p.Size), false)
	return l.pointer(aligned.Base)
}

// leave returns. A function whose result is in memory returns its address.
func (l *Module) leave(in *ir.Instr) {
	t, attrs := l.source.Result(), l.source.RetAttrs
	var value []legal.Int
	if !t.IsVoid() {
		value = l.value(in.Arg(0))
	}
	if l.resultPointer != nil {
		if !t.IsVoid() {
			l.store(legal.Address{Base: l.resultPointer[0].Words[0], Align: l.resultAlign(t)}, t, value)
		}
		t, value, attrs = ir.Ptr, l.resultPointer, nil
	}
	parts := l.appendParts(nil, t)
	l.Copy(l.send(parts, l.toParts(t, value, attrs), l.resultPlaces(parts), legal.Address{}))
	l.Emit(mir.Inst{Op: mir.Return})
}

func (l *Module) resultAlign(t *ir.Type) int64 { return min(l.alignment(0, t), l.StackAlign) }

// borrow returns frame memory that is free from now until a call has returned.
func (l *Module) borrow(size int64) legal.Address {
	if size > l.scratch.size {
		l.scratch.offset, l.scratch.size = l.reserve(uint64(size), l.StackAlign), size
	}
	return legal.Address{Base: l.FramePointer, Offset: l.scratch.offset, Align: l.StackAlign}
}

// argumentAttrs returns what a call and its callee say of an argument.
func argumentAttrs(in *ir.Instr, i int) ir.Attrs {
	if callee := in.CalledFunction(); callee != nil && i < len(callee.Params) && len(callee.Params[i].Attrs) > 0 {
		return slices.Concat(in.Call.Arg(i), callee.Params[i].Attrs)
	}
	return in.Call.Arg(i)
}

func (l *Module) checkCall(in *ir.Instr, s *signature) {
	callee := in.CalledFunction()
	switch {
	case in.Call.Tail == ir.MustTail:
		refuse("musttail")
	case len(in.Call.Bundles) > 0:
		refuse("operand bundle %q", in.Call.Bundles[0].Tag)
	case in.Call.Attrs.Has(ir.AttrReturnsTwice) || callee != nil && callee.Attrs.Has(ir.AttrReturnsTwice):
		refuse("attribute %s", ir.AttrReturnsTwice)
	case s.plan.Area != mir.None && callee != nil && callee.IsDeclaration():
		refuse("an external call whose arguments do not all fit in registers")
	}
}

func (l *Module) call(in *ir.Instr) []legal.Int {
	args := in.CallArgs()
	s := l.sign(in.Call.Conv, in.Call.Sig, len(args), func(i int) (*ir.Type, ir.Attrs) { return args[i].Type(), argumentAttrs(in, i) })
	l.checkCall(in, &s)

	// The stack area is pushed for the call, or else borrowed from the frame,
	// as is the room for a result in memory.
	pushed, borrowed := mir.AlignUp(max(s.plan.Stack, l.HomeArea), l.StackAlign), int64(0)
	if s.plan.Area != mir.None {
		pushed, borrowed = 0, pushed
	}
	var ints []legal.Int
	var result legal.Address
	if s.hidden {
		result = l.borrow(borrowed + int64(l.sizeOf(in.Type()))).Plus(borrowed)
		ints = append(ints, l.pointer(l.Offset(result.Base, result.Offset)))
	}
	for i, arg := range args {
		ints = append(ints, l.toParts(arg.Type(), l.value(arg), argumentAttrs(in, i))...)
	}
	callee := l.scalar(in.Callee()).Words[0]
	l.MoveStack(-pushed)
	l.transferControl(callee, &s, ints, borrowed)
	places := l.resultPlaces(s.results)
	captured := l.capture(places...)
	l.MoveStack(pushed)
	if s.hidden {
		return l.load(result, in.Type())
	}
	var value []legal.Int
	for i, p := range s.results {
		value = l.appendScalars(value, p, l.receive(p, places[i], &captured, mir.None))
	}
	return value
}

// transferControl puts the arguments in place and makes the call.
func (l *Module) transferControl(callee mir.Value, s *signature, ints []legal.Int, borrowed int64) {
	area := legal.Address{Base: l.StackPointer, Align: l.StackAlign}
	if s.plan.Area != mir.None {
		area = l.borrow(borrowed)
	}
	transfers := l.send(s.args, ints, s.plan.Places, area)
	if s.plan.Area != mir.None {
		transfers = append(transfers, mir.Transfer{Dst: s.plan.Area, Src: l.Offset(area.Base, area.Offset)})
	}
	if s.variadic && l.FloatCount != mir.None {
		transfers = append(transfers, mir.Transfer{Dst: l.FloatCount, Src: l.Const(int64(s.plan.Floats))})
	}
	if info := l.Values[callee]; info.Kind != mir.Address || info.Imm != 0 {
		transfers = append(transfers, mir.Transfer{Dst: l.CallTarget, Src: callee})
		callee = l.CallTarget
	}
	l.Copy(transfers)
	l.Emit(mir.Inst{Op: mir.Call, Args: [4]mir.Value{callee}})
}

func (l *Module) vaStart(list mir.Value) {
	if !l.source.Sig.Variadic {
		refuse("llvm.va_start in a function that is not variadic")
	}
	l.VarArgs.Start(&l.Builder.Builder, list, &l.plan, l.Offset(l.FramePointer, l.savedRegs), l.Offset(l.area, l.plan.Stack))
}

func (l *Module) vaArg(in *ir.Instr) []legal.Int {
	list := l.scalar(in.Arg(0)).Words[0]
	var value []legal.Int
	for _, p := range l.appendParts(nil, in.Type()) {
		value = l.appendScalars(value, p, l.receive(p, mir.Place{}, nil, l.VarArgs.Next(&l.Builder.Builder, list, p.Arg)))
	}
	return value
}
