package encode

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// exceptionType is what is thrown: the object and its selector.
func exceptionType() *ir.Type { return ir.Struct(ir.Pointer(0), ir.I32) }

func (r *run) checkExceptionType(t *ir.Type) {
	if types := r.laneTypes(t); len(types) != 2 || !types[0].IsPointer() || types[0].AddrSpace != 0 || types[1] != ir.I32 {
		panic(unsupported("exceptions of type %v", t))
	}
}

// mayThrow reports whether the search for a handler, which comes before any
// cleanup, can end without passing a function that promises not to unwind.
func (r *run) mayThrow() bool {
	at := r.at
	for _, f := range slices.Backward(r.stack) {
		if at.Op == ir.Invoke && len(at.Succs()[1].FirstNonPhi().Args()) > 0 {
			return true
		}
		if f.fn.Attrs.Has(ir.AttrNoUnwind) || f.call != nil && f.call.attrs.Has(ir.AttrNoUnwind) {
			return false
		}
		if f.call != nil {
			at = f.call.in
		}
	}
	return true
}

func (r *run) land(in *ir.Instr) value {
	r.checkExceptionType(in.Type())
	r.approximate(r.Bool(len(in.Args()) > 0), "a landingpad catches every exception")
	if own := r.frame().fn.Personality; r.personality == nil {
		r.personality = own
	} else {
		r.approximate(r.Bool(!sameConstant(own, r.personality)), "all personalities do the same")
	}
	return r.frame().exception
}

func (r *run) resume(in *ir.Instr, exception value) {
	r.checkExceptionType(in.Arg(0).Type())
	r.checkCapture(exception[0], ir.CaptureAll, len(r.stack) == 1)
	r.escapeAll(exception)
	r.unwind(exit{state: r.state, value: exception})
}

// unwind sends an exception out of the current function.
func (r *run) unwind(e exit) {
	if f := r.frame(); f.fn.Attrs.Has(ir.AttrNoUnwind) {
		r.undefined = r.undefined.Or(e.reach)
	} else if !e.reach.IsFalse() {
		f.unwinds = append(f.unwinds, e)
	}
}
