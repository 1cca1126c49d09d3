package harness

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/ir"
)

// ABI says which signatures have a C calling convention.
type ABI struct {
	target.ABI
	Target *target.Descriptor
	// Config is what all functions are compiled with.
	Config target.Config
	Layout *ir.Layout
	// InexactFloats names an option that lets the compiler change float results.
	InexactFloats string
	// Helpers are the functions that compiled code may call in the run-time library.
	Helpers helper.Library
}

// maxByValue is the largest copy of memory that we pass ourselves.
const maxByValue = 1 << 12

// Shape is a signature with a C calling convention.
type Shape struct {
	machine.Signature
	// Returned is the argument, an sret pointer, that the result repeats; or -1.
	Returned int
}

// Function returns the shape of f's own parameters, if it has one.
func (a ABI) Function(f *ir.Function) (Shape, bool) {
	return a.shape(f.Sig, f.Conv, f.Sig.Fields, f.RetAttrs, func(i int) ir.Attrs { return f.Params[i].Attrs })
}

// Call returns the shape of a call, if it has one.
func (a ABI) Call(call *ir.Instr) (Shape, bool) {
	var types []*ir.Type
	for _, arg := range call.CallArgs() {
		types = append(types, arg.Type())
	}
	callee, result := call.CalledFunction(), call.Call.RetAttrs
	if callee != nil {
		result = slices.Concat(result, callee.RetAttrs)
	}
	return a.shape(call.Call.Sig, call.Call.Conv, types, result, func(i int) ir.Attrs { return ArgumentAttrs(call, i) })
}

// callable reports whether we can call f ourselves, and read its result.
func (a ABI) callable(f *ir.Function) bool {
	shape, direct := a.Function(f)
	if !direct {
		return false
	}
	placement, _ := a.Convention.Place(shape.Signature)
	return placement.Result.Through == 0
}

// ArgumentAttrs returns what a call and its callee say about an argument.
func ArgumentAttrs(call *ir.Instr, i int) ir.Attrs {
	if callee := call.CalledFunction(); callee != nil && i < len(callee.Params) {
		return slices.Concat(call.Call.Arg(i), callee.Params[i].Attrs)
	}
	return call.Call.Arg(i)
}

func (a ABI) shape(sig *ir.Type, conv ir.CallConv, args []*ir.Type, result ir.Attrs, attrs func(int) ir.Attrs) (Shape, bool) {
	s := Shape{Signature: machine.Signature{Variadic: sig.Variadic, Fixed: len(sig.Fields)}, Returned: -1}
	ok := conv == ir.CConv
	for i, t := range args {
		p, plain := a.param(t, attrs(i))
		s.Params, ok = append(s.Params, p), ok && plain
		if p.Structure && a.ReturnsStructure {
			s.Result, s.Returned = p, i
		}
	}
	if !sig.Elem.IsVoid() {
		p, plain := a.param(sig.Elem, result)
		s.Result, ok = p, ok && plain
	}
	if ok {
		_, ok = a.Convention.Place(s.Signature)
	}
	return s, ok
}

func (a ABI) param(t *ir.Type, attrs ir.Attrs) (machine.Param, bool) {
	p := machine.Param{Bits: t.Bits}
	for _, attr := range attrs {
		switch attr.Kind {
		case ir.AttrSignExt:
			p.Extend = machine.SignExtend
		case ir.AttrZeroExt:
			p.Extend = machine.ZeroExtend
		case ir.AttrSRet:
			p.Structure = true
		case ir.AttrInReg, "nest", "swiftself", "swiftasync":
			return p, false
		case ir.AttrByVal:
			size, align := a.Layout.AllocSize(attr.Type), attrs.Int(ir.AttrAlign)
			if align == 0 {
				align = a.Layout.Align(attr.Type)
			}
			p = machine.Param{Class: machine.ByValue, Bits: 8 * int(size), Align: int(align)}
			return p, size > 0 && size <= maxByValue && p.Align <= a.Convention.Alignment()
		}
	}
	switch t.Kind {
	case ir.IntKind:
		return p, t.Bits <= 64 || t.Bits == 128 && a.Int128
	case ir.PointerKind:
		p.Bits = a.Layout.PointerBits(t.AddrSpace)
		return p, true
	case ir.FloatKind, ir.DoubleKind:
		p.Class = machine.Float
		return p, true
	case ir.X86FP80Kind:
		p.Class = machine.X87
		return p, a.X87
	case ir.FP128Kind:
		p.Class = machine.Quad
		return p, true
	case ir.HalfKind:
		p.Class = machine.Half
		return p, a.Half
	case ir.VectorKind:
		p.Class, p.Bits = machine.Vector, t.Len*t.Elem.Bits
		whole := t.Elem == ir.Float || t.Elem == ir.Double || t.Elem.IsInt() && t.Elem.Bits >= 8 && t.Elem.Bits <= 64
		return p, a.Vectors && whole && !t.Scalable && p.Bits == 128 && p.Extend == machine.Junk
	}
	return p, false
}
