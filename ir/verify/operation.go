package verify

import "github.com/irrefute/irrefute/ir"

func (v *verifier) flags(in *ir.Instr) {
	if extra := in.Flags &^ in.Op.FlagsUpTo(ir.Latest); extra != 0 {
		v.fail("%v cannot be %v", in.Op, extra)
	}
	if in.Flags.Has(ir.Fast) && in.Op != ir.FCmp {
		v.require(isFloats(in.Type()), "fast-math flags need a result made of floats")
	}
}

// isFloats reports whether t is a float, or a vector, array or uniform struct of them.
func isFloats(t *ir.Type) bool {
	if t.Kind == ir.StructKind && !t.Named && len(t.Fields) > 0 {
		for _, field := range t.Fields {
			if field != t.Fields[0] {
				return false
			}
		}
		t = t.Fields[0]
	}
	for t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	return t.Scalar().IsFloat()
}

// operation checks the types of an instruction or constant expression that only computes.
func (v *verifier) operation(in *ir.Instr) {
	op, x := in.Op, in.Arg(0).Type()
	result := x
	switch {
	case op.IsBinary(), op == ir.FNeg:
		if op == ir.FNeg || op >= ir.FAdd {
			v.require(x.Scalar().IsFloat(), "%v needs floats", op)
		} else {
			v.require(x.Scalar().IsInt(), "%v needs integers", op)
		}
		v.requireType(in.Arg(len(in.Args())-1), x)
	case op.IsCast():
		result = in.Type()
		v.require(v.layout.CanCast(op, x, result), "%v cannot convert %v to %v", op, x, result)
	case op == ir.ICmp:
		v.require(!in.Pred.IsFloat() && (x.Scalar().IsInt() || x.Scalar().IsPointer()), "icmp needs integers or pointers")
		v.requireType(in.Arg(1), x)
		result = x.WithScalar(ir.I1)
	case op == ir.FCmp:
		v.require(in.Pred.IsFloat() && x.Scalar().IsFloat(), "fcmp needs floats")
		v.requireType(in.Arg(1), x)
		result = x.WithScalar(ir.I1)
	case op == ir.Select:
		result = in.Arg(1).Type()
		v.requireType(in.Arg(2), result)
		v.require(x == ir.I1 || x == result.WithScalar(ir.I1), "the condition must be an i1, or one for each lane")
		v.require(isData(result) || result.Opaque, "select cannot choose a %v", result)
	case op == ir.Freeze:
		v.require(x != ir.MetadataType, "freeze needs a value")
	case op == ir.ExtractValue, op == ir.InsertValue:
		member := in.IndexedType()
		v.require(member != nil && len(in.Indices) > 0, "the indices name no member of %v", x)
		if op == ir.ExtractValue {
			result = member
		} else {
			v.requireType(in.Arg(1), member)
		}
	case op == ir.GetElementPtr:
		result = v.gep(in)
	default:
		result = v.vectorOperation(in)
	}
	v.require(in.Type() == result, "the result of %v must be %v, not %v", op, result, in.Type())
}

// vectorOperation checks the operands, and returns the type that the result must have.
func (v *verifier) vectorOperation(in *ir.Instr) *ir.Type {
	t := in.Arg(0).Type()
	v.require(t.IsVector(), "%v needs a vector", in.Op)
	if in.Op != ir.ShuffleVector {
		v.require(in.Arg(len(in.Args())-1).Type().IsInt(), "the index must be an integer")
		if in.Op == ir.ExtractElement {
			return t.Elem
		}
		v.requireType(in.Arg(1), t.Elem)
		return t
	}
	v.requireType(in.Arg(1), t)
	v.require(len(in.Indices) > 0, "the mask is empty")
	for _, lane := range in.Indices {
		v.require(lane >= ir.PoisonLane && lane < 2*t.Len, "the mask names a lane that the operands lack")
		v.require(!t.Scalable || lane <= 0 && lane == in.Indices[0], "a scalable mask must be all zero or all poison")
	}
	if t.Scalable {
		return ir.ScalableVector(len(in.Indices), t.Elem)
	}
	return ir.Vector(len(in.Indices), t.Elem)
}

func (v *verifier) gep(in *ir.Instr) *ir.Type {
	shape := in.Arg(0).Type()
	pointer := shape.Scalar()
	v.require(pointer.IsPointer(), "getelementptr needs a pointer")
	if len(in.Args()) > 1 {
		v.requireSized(in.ElemType)
	}
	for _, index := range in.Args()[1:] {
		t := index.Type()
		v.require(t.Scalar().IsInt(), "an index must be an integer")
		if t.IsVector() {
			v.require(!shape.IsVector() || sameLanes(shape, t), "the vector operands differ in length")
			shape = t
		}
	}
	v.require(in.IndexedType() != nil, "the indices name no member of %v", in.ElemType)
	v.require(in.ElemType.Kind != ir.StructKind || !v.factsOf(in.ElemType).scalable, "a struct of scalable vectors cannot be indexed")
	if result := in.Type().Scalar(); ir.SameShape(result, pointer) { // a pointee has no meaning
		pointer = result
	}
	return shape.WithScalar(pointer)
}

func (v *verifier) memory(in *ir.Instr) {
	v.requireAlignment(in.Align)
	result := ir.Void
	switch in.Op {
	case ir.Alloca:
		v.requireSized(in.ElemType)
		v.require(len(in.Args()) == 0 || in.Arg(0).Type().IsInt(), "the count must be an integer")
		v.require(in.Type().IsPointer(), "the result of alloca must be a pointer")
		return
	case ir.Fence:
		v.require(in.Atomic.Ordering > ir.Monotonic, "a fence must acquire or release")
	case ir.Load, ir.AtomicRMW:
		result = in.AccessType()
	case ir.CmpXchg:
		v.requireType(in.Arg(2), in.AccessType())
		result = ir.Struct(in.AccessType(), ir.I1)
	}
	v.require(in.Type() == result, "the result of %v must be %v", in.Op, result)
	if in.Op == ir.Fence {
		return
	}
	v.require(in.Pointer().Type().IsPointer(), "%v needs a pointer", in.Op)
	v.requireSized(in.AccessType())
	if in.Atomic != nil {
		v.atomic(in)
	}
}

func (v *verifier) atomic(in *ir.Instr) {
	t, a := in.AccessType(), in.Atomic
	scalar := t.Scalar()
	typeFits := !t.Scalable && (scalar.IsInt() || scalar.IsByte() || scalar.IsFloat() || scalar.IsPointer())
	orderFits := a.Ordering > ir.Unordered
	switch {
	case in.Flags.Has(ir.Elementwise):
		typeFits = typeFits && t.IsVector() && (a.RMW == ir.RMWXchg || a.RMW.IsFloat() == scalar.IsFloat())
	case in.Op == ir.Load:
		orderFits = a.Ordering != ir.NotAtomic && !isForWrites(a.Ordering)
	case in.Op == ir.Store:
		orderFits = a.Ordering != ir.NotAtomic && a.Ordering != ir.AcquireOrder && a.Ordering != ir.AcqRel
	case in.Op == ir.CmpXchg:
		typeFits = t.IsInt() || t.IsPointer()
		orderFits = orderFits && a.Failure > ir.Unordered && !isForWrites(a.Failure)
	case a.RMW == ir.RMWXchg:
		typeFits = typeFits && !t.IsVector()
	case a.RMW.IsFloat():
		typeFits = typeFits && scalar.IsFloat()
	default:
		typeFits = t.IsInt()
	}
	v.require(typeFits, "this atomic operation cannot be done on %v", t)
	v.require(orderFits, "this atomic operation cannot have that ordering")
	v.require(in.Align != 0 || in.Op != ir.Load && in.Op != ir.Store, "an atomic %v needs an alignment", in.Op)
	bits := v.layout.Bits(t)
	v.require(bits >= 8 && bits&(bits-1) == 0, "the size of an atomic access must be a power of two bytes")
}

// isForWrites reports whether the ordering is one that only a write can have.
func isForWrites(o ir.Ordering) bool { return o == ir.ReleaseOrder || o == ir.AcqRel }
