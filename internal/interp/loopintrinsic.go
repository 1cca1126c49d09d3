package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir"
)

// loopIntrinsic emits one of the intrinsics that loop passes write.
func (c *compiler) loopIntrinsic(in *ir.Instr, dst Value, args []Value) {
	switch id := in.Intrinsic(); {
	case id >= ir.Interleave2 && id <= ir.Interleave8:
		c.interleave(dst, args)
	case id >= ir.Deinterleave2 && id <= ir.Deinterleave8:
		c.deinterleave(dst, args[0])
	case id >= ir.MaskedUDiv && id <= ir.MaskedSRem:
		c.divideSome(divisions[id-ir.MaskedUDiv], dst, args[0], args[1], c.predicate(args[2], c.laneCount(dst)))
	case id >= ir.VPUDiv && id <= ir.VPSRem:
		c.divideSome(divisions[id-ir.VPUDiv], dst, args[0], args[1], c.predicate(args[2], args[3]))
	case id >= ir.VPReduceAdd && id <= ir.VPReduceFMaximum:
		c.reduceSome(reductions[id-ir.VPReduceAdd+ir.ReduceAdd], in.Flags, dst, args[0], args[1], c.predicate(args[2], args[3]))
	case id == ir.PartialReduceAdd || id == ir.PartialReduceFAdd:
		c.partialSum(in, dst, args[0], args[1])
	case id >= ir.VPLoad:
		c.withFastMath(in.Flags, dst, func(dst Value) { c.loopAccess(in, dst, args) })
	default:
		c.withFastMath(in.Flags, dst, func(dst Value) { c.loopValue(in, dst, args) })
	}
}

func (c *compiler) loopValue(in *ir.Instr, dst Value, args []Value) {
	switch id := in.Intrinsic(); id {
	case ir.ActiveLaneMask:
		c.activeLaneMask(dst, args[0], args[1])
	case ir.WriteAfterReadMask, ir.ReadAfterWriteMask:
		c.dependenceMask(dst, args[0], args[1], immediate(in.Arg(2)), id == ir.ReadAfterWriteMask)
	case ir.VectorLength:
		c.vectorLength(dst, args[0], immediate(in.Arg(1)), immediate(in.Arg(2)) != 0)
	case ir.CttzElts:
		all := c.number(args[0].Ty.WithScalar(ir.I1), -1)
		c.firstSet(dst, args[0], all, c.laneCount(all), immediate(in.Arg(1)) != 0)
	case ir.VPCttzElts:
		c.firstSet(dst, args[0], c.predicate(args[2], args[3]), args[3], immediate(in.Arg(1)) != 0)
	case ir.ExtractLastActive:
		c.lastActive(dst, args[0], args[1], args[2])
	case ir.VectorMatch:
		c.matchLanes(dst, args[0], args[1], args[2])
	case ir.VectorCompress:
		c.compress(dst, args[0], args[1], args[2])
	case ir.Splice:
		if offset := int64(int32(immediate(in.Arg(2)))); offset < 0 {
			c.splice(dst, args[0], args[1], c.number(ir.I64, -offset), true)
		} else {
			c.splice(dst, args[0], args[1], args[2], false)
		}
	case ir.SpliceLeft, ir.SpliceRight:
		c.splice(dst, args[0], args[1], args[2], id == ir.SpliceRight)
	case ir.VPSelect:
		below := c.predicate(c.number(args[0].Ty, -1), args[3])
		c.move(dst, c.choose(below, c.choose(args[0], args[1], args[2]), c.operand(ir.Undef(dst.Ty))))
	case ir.VPMerge:
		// A pivot, unlike a length, may lie past the last lane.
		pivot := c.compute(scalar.OfIntrinsic(ir.UMin), 0, ir.I32, args[3], c.laneCount(dst))
		c.move(dst, c.choose(c.shorten(args[0], pivot), args[1], args[2]))
	case ir.VPSplat:
		c.keepEnabled(dst, c.splat(dst.Ty, args[0]), c.predicate(args[1], args[2]))
	case ir.VPReverse:
		c.keepEnabled(dst, c.reverseFirst(args[0], args[2]), c.predicate(args[1], args[2]))
	case ir.VPSplice:
		c.spliceFirst(dst, args, int(int32(immediate(in.Arg(2)))))
	default:
		refuse("the intrinsic %s", id)
	}
}

func (c *compiler) loopAccess(in *ir.Instr, dst Value, args []Value) {
	switch id := in.Intrinsic(); id {
	case ir.VPLoad, ir.VPGather, ir.VPStridedLoad:
		c.accessSome(in, dst, c.operand(ir.Poison(dst.Ty)), 0, args)
	case ir.VPStore, ir.VPScatter, ir.VPStridedStore:
		c.accessSome(in, dst, args[0], 1, args)
	case ir.VPLoadFirst:
		c.loadFirst(in, dst, args[0], args[1], args[2])
	case ir.ExpandLoad:
		c.masked(dst, args[2], c.packedPointers(args[0], args[1], dst.Ty), args[1], 1)
	case ir.CompressStore:
		c.masked(dst, args[0], c.packedPointers(args[1], args[2], args[0].Ty), args[2], 1)
	case ir.HistogramAdd, ir.HistogramUAddSat, ir.HistogramUMin, ir.HistogramUMax:
		c.histogram(histogramUpdates[id], args[0], args[1], args[2])
	case ir.MemSetPattern:
		c.fillPattern(in, args[0], args[1], args[2])
	default:
		refuse("the intrinsic %s", id)
	}
}
