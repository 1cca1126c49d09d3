package verify

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// loopLanesFit is lanesFit for the intrinsics that loop passes write.
func loopLanesFit(id ir.Intrinsic, result *ir.Type, params []*ir.Type) bool {
	isMask := func(t *ir.Type) bool { return t.IsVector() && t.Elem == ir.I1 }
	switch {
	case id >= ir.Interleave2 && id <= ir.Interleave8:
		return splitsInto(result, params)
	case id >= ir.Deinterleave2 && id <= ir.Deinterleave8:
		return result.Kind == ir.StructKind && len(result.Fields) == int(id-ir.Deinterleave2)+2 && splitsInto(params[0], result.Fields)
	case id >= ir.MaskedUDiv && id <= ir.VPSRem:
		return result.IsVector()
	case id >= ir.HistogramAdd && id <= ir.HistogramUMax:
		return params[0].IsVector()
	}
	switch id {
	case ir.ActiveLaneMask:
		return isMask(result)
	case ir.WriteAfterReadMask, ir.ReadAfterWriteMask:
		return isMask(result) && (params[0].IsPointer() || params[0].IsInt())
	case ir.CttzElts:
		return params[0].IsVector()
	case ir.VPCttzElts:
		return isMask(params[2]) && sameLanes(params[0], params[2])
	case ir.VectorMatch:
		return params[0].IsVector() && params[1].IsVector() && !params[1].Scalable && params[0].Elem == params[1].Elem
	case ir.PartialReduceAdd, ir.PartialReduceFAdd:
		long := params[1]
		return result.IsVector() && long.IsVector() && long.Elem == result.Elem && long.Len%result.Len == 0
	case ir.VPGather:
		return sameLanes(result, params[0])
	case ir.VPScatter:
		return sameLanes(params[0], params[1])
	case ir.VPLoad, ir.VPLoadFirst, ir.VPStridedLoad, ir.ExpandLoad, ir.MemSetPattern:
		return params[0].IsPointer()
	case ir.VPStore, ir.VPStridedStore, ir.CompressStore:
		return params[1].IsPointer()
	}
	return true
}

// splitsInto reports whether the parts are vectors of one type that together have the lanes of whole.
func splitsInto(whole *ir.Type, parts []*ir.Type) bool {
	part := parts[0]
	return part.IsVector() && part.Elem == whole.Elem && part.Scalable == whole.Scalable && part.Len*len(parts) == whole.Len &&
		!slices.ContainsFunc(parts, func(t *ir.Type) bool { return t != part })
}
