package gen

import "github.com/irrefute/irrefute/ir"

// convert makes a value of type t out of v, with no new poison if the features allow.
func (g *generator) convert(v ir.Value, t *ir.Type) ir.Value {
	from := v.Type()
	switch {
	case from == t:
		return v
	case from.IsAggregate():
		return g.convert(g.b.ExtractValue(v, g.intn(from.Members())), t)
	case t.IsAggregate():
		return g.withMember(ir.Zero(t), v)
	case from.Len == t.Len && from.Scalable == t.Scalable:
		return g.convertLanes(v, t)
	case isFixedVector(from) && isFixedVector(t):
		mask := make([]int, t.Len)
		for i := range mask {
			mask[i] = i % from.Len
		}
		return g.convertLanes(g.b.Shuffle(v, g.filler(from), mask), t)
	case from.IsVector():
		return g.convert(g.toScalar(v), t)
	}
	return g.toVector(g.convert(v, t.Elem), t)
}

// convertLanes changes the type of each lane.
func (g *generator) convertLanes(v ir.Value, t *ir.Type) ir.Value {
	from, to := v.Type().Scalar(), t.Scalar()
	switch {
	case from == to:
		return v
	case from.IsInt() && to == ir.I1 && !g.oneIn(4):
		return g.b.Cmp(g.intPredicate(), v, g.constant(v.Type()))
	case from.IsInt() && to.IsInt():
		return g.b.Resize(pick(g, ir.ZExt, ir.SExt), v, t)
	case g.tooWideToConvert(from):
		return g.convertLanes(g.b.Cast(ir.Trunc, v, t.WithScalar(ir.Int(maxLibraryBits))), t)
	case from.IsInt():
		return g.b.Cast(pick(g, ir.SIToFP, ir.UIToFP), v, t)
	case to == ir.I1:
		return g.b.Cmp(pick(g, ir.FOLT, ir.FOGT, ir.FUGE, ir.FULE), v, g.constant(v.Type()))
	case to.IsInt() && to.Bits <= maxLibraryBits && g.mayCall(ir.FPToSISat, 2):
		return g.b.Intrinsic(ir.FPToSISat, t, v)
	case to.IsInt():
		return g.convertLanes(g.b.Cast(ir.BitCast, v, t.WithScalar(ir.Int(from.Bits))), t)
	case from.Bits == to.Bits:
		return g.b.Cast(ir.FPTrunc, g.b.Cast(ir.FPExt, v, t.WithScalar(ir.Float)), t)
	case from.Bits < to.Bits:
		return g.b.Cast(ir.FPExt, v, t)
	}
	return g.b.Cast(ir.FPTrunc, v, t)
}

// tooWideToConvert reports whether t is an integer that the target cannot convert to or from a float.
func (g *generator) tooWideToConvert(t *ir.Type) bool {
	return g.libraryConversions && t.IsInt() && t.Bits > maxLibraryBits
}

func (g *generator) intPredicate() ir.Predicate { return ir.EQ + ir.Predicate(g.intn(10)) }

// toScalar boils a vector down to a scalar.
func (g *generator) toScalar(v ir.Value) ir.Value {
	t := v.Type()
	switch {
	case !t.Scalable && g.allowsWidth(t.Len*t.Elem.Bits) && g.coin():
		return g.b.Cast(ir.BitCast, v, ir.Int(t.Len*t.Elem.Bits))
	case t.Elem.IsInt() && g.mayCall(ir.ReduceAdd, 2):
		return g.b.Intrinsic(ir.ReduceAdd, t.Elem, v)
	}
	first := g.intn(t.Len)
	var sum ir.Value = g.b.ExtractElement(v, lane(first))
	for i := 1; i < min(t.Len, 3); i++ {
		sum = g.blend(sum, g.b.ExtractElement(v, lane((first+i)%t.Len)))
	}
	return sum
}

// toVector spreads a scalar over lanes, which it makes unequal if it can.
func (g *generator) toVector(v ir.Value, t *ir.Type) ir.Value {
	splat := g.b.Shuffle(g.b.InsertElement(g.filler(t), v, lane(0)), g.filler(t), make([]int, t.Len))
	if t.Scalable || g.oneIn(3) {
		return splat
	}
	return g.blend(splat, g.laneConstants(t, g.anyBits))
}

func lane(i int) ir.Value { return ir.ConstInt(ir.I32, int64(i)) }

// filler returns an operand whose value does not matter.
func (g *generator) filler(t *ir.Type) ir.Value {
	if g.has(Poison) {
		return ir.Poison(t)
	}
	return ir.Zero(t)
}

// withMember puts v, converted, into some member of an aggregate.
func (g *generator) withMember(aggregate, v ir.Value) ir.Value {
	path, t := g.memberPath(aggregate.Type())
	return g.b.InsertValue(aggregate, g.convert(v, t), path...)
}

// memberPath returns the way to a member that is no aggregate, and its type.
func (g *generator) memberPath(t *ir.Type) (path []int, member *ir.Type) {
	for t.IsAggregate() {
		i := g.intn(t.Members())
		path, t = append(path, i), t.Member(i)
	}
	return path, t
}

func typesOf(values []ir.Value) []*ir.Type {
	types := make([]*ir.Type, len(values))
	for i, v := range values {
		types[i] = v.Type()
	}
	return types
}

func (g *generator) structOf(values []ir.Value) ir.Value {
	all := g.filler(ir.Struct(typesOf(values)...))
	for i, v := range values {
		all = g.b.InsertValue(all, v, i)
	}
	return all
}
