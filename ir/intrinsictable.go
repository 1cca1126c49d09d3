package ir

// Intrinsic is an intrinsic function that is modelled.
type Intrinsic uint16

// The intrinsics. Those before MemCpy compute a value and touch no memory.
// Pow to Cos are inexact: no two libraries need agree on them.
// ActiveLaneMask to MemSetPattern are what loop passes write, and only the interpreter runs.
const (
	NoIntrinsic Intrinsic = iota
	Abs
	SMin
	SMax
	UMin
	UMax
	SCmp
	UCmp
	CtPop
	Ctlz
	Cttz
	BSwap
	BitReverse
	FShl
	FShr
	SAddOverflow
	UAddOverflow
	SSubOverflow
	USubOverflow
	SMulOverflow
	UMulOverflow
	SAddSat
	UAddSat
	SSubSat
	USubSat
	SShlSat
	UShlSat
	FAbs
	CopySign
	Sqrt
	FMA
	FMulAdd
	MinNum
	MaxNum
	Minimum
	Maximum
	MinimumNum
	MaximumNum
	Floor
	Ceil
	FTrunc
	Rint
	NearbyInt
	Round
	RoundEven
	Canonicalize
	IsFPClass
	LdExp
	FrExp
	FPToSISat
	FPToUISat
	LRound
	LLRound
	LRint
	LLRint
	Pow
	PowI
	Exp
	Exp2
	Exp10
	Log
	Log2
	Log10
	Sin
	Cos
	ReduceAdd
	ReduceMul
	ReduceAnd
	ReduceOr
	ReduceXor
	ReduceSMin
	ReduceSMax
	ReduceUMin
	ReduceUMax
	ReduceFAdd
	ReduceFMul
	ReduceFMin
	ReduceFMax
	ReduceFMinimum
	ReduceFMaximum
	VectorReverse
	VectorExtract
	VectorInsert
	StepVector
	VScale
	PtrMask
	Expect
	IsConstantValue
	ObjectSize
	MemCpy
	MemCpyInline
	MemMove
	MemSet
	MemSetInline
	MaskedLoad
	MaskedStore
	MaskedGather
	MaskedScatter
	ActiveLaneMask
	VectorLength
	WriteAfterReadMask
	ReadAfterWriteMask
	CttzElts
	VPCttzElts
	ExtractLastActive
	VectorMatch
	VectorCompress
	Splice
	SpliceLeft
	SpliceRight
	Interleave2
	Interleave3
	Interleave4
	Interleave5
	Interleave6
	Interleave7
	Interleave8
	Deinterleave2
	Deinterleave3
	Deinterleave4
	Deinterleave5
	Deinterleave6
	Deinterleave7
	Deinterleave8
	PartialReduceAdd
	PartialReduceFAdd
	MaskedUDiv
	MaskedSDiv
	MaskedURem
	MaskedSRem
	VPUDiv
	VPSDiv
	VPURem
	VPSRem
	VPSelect
	VPMerge
	VPSplat
	VPReverse
	VPSplice
	VPReduceAdd
	VPReduceMul
	VPReduceAnd
	VPReduceOr
	VPReduceXor
	VPReduceSMin
	VPReduceSMax
	VPReduceUMin
	VPReduceUMax
	VPReduceFAdd
	VPReduceFMul
	VPReduceFMin
	VPReduceFMax
	VPReduceFMinimum
	VPReduceFMaximum
	VPLoad
	VPStore
	VPGather
	VPScatter
	VPStridedLoad
	VPStridedStore
	VPLoadFirst
	ExpandLoad
	CompressStore
	HistogramAdd
	HistogramUAddSat
	HistogramUMin
	HistogramUMax
	MemSetPattern
	LifetimeStart
	LifetimeEnd
	StackSave
	StackRestore
	VAStart
	VAEnd
	VACopy
	Assume
	Trap
	DoNothing
	SideEffect
	ScopeDecl
	DbgValue
	DbgDeclare
	DbgAssign
	DbgLabel
	intrinsicEnd
)

// A signature is one letter for each parameter, a colon, and one for the
// result, as the latest release has them. Equal letters are equal types.
//
//	overloaded, and spelled in the name, the result's first:
//	  I J  integer or vector of integers   F    float or vector of floats
//	  N    integer                         P Q  pointer or vector of pointers
//	  V W  vector                          T    any type
//	derived from the first overloaded type:
//	  E  its element   M  its lanes of i1   O  { it, M }
//	  X  { it, an overloaded integer type }   Y  { it, i32 }
//	  x  a type that package verify checks
//	fixed:
//	  b i1   c i8   l i32   m metadata   v void   constants: i i1, w i32, q i64
var intrinsics = [intrinsicEnd]struct {
	name, signature string
	since           Release // under this name or an earlier one
}{
	Abs:                {"abs", "Ii:I", 13},
	SMin:               {"smin", "II:I", 13},
	SMax:               {"smax", "II:I", 13},
	UMin:               {"umin", "II:I", 13},
	UMax:               {"umax", "II:I", 13},
	SCmp:               {"scmp", "JJ:I", 19},
	UCmp:               {"ucmp", "JJ:I", 19},
	CtPop:              {"ctpop", "I:I", 13},
	Ctlz:               {"ctlz", "Ii:I", 13},
	Cttz:               {"cttz", "Ii:I", 13},
	BSwap:              {"bswap", "I:I", 13},
	BitReverse:         {"bitreverse", "I:I", 13},
	FShl:               {"fshl", "III:I", 13},
	FShr:               {"fshr", "III:I", 13},
	SAddOverflow:       {"sadd.with.overflow", "II:O", 13},
	UAddOverflow:       {"uadd.with.overflow", "II:O", 13},
	SSubOverflow:       {"ssub.with.overflow", "II:O", 13},
	USubOverflow:       {"usub.with.overflow", "II:O", 13},
	SMulOverflow:       {"smul.with.overflow", "II:O", 13},
	UMulOverflow:       {"umul.with.overflow", "II:O", 13},
	SAddSat:            {"sadd.sat", "II:I", 13},
	UAddSat:            {"uadd.sat", "II:I", 13},
	SSubSat:            {"ssub.sat", "II:I", 13},
	USubSat:            {"usub.sat", "II:I", 13},
	SShlSat:            {"sshl.sat", "II:I", 13},
	UShlSat:            {"ushl.sat", "II:I", 13},
	FAbs:               {"fabs", "F:F", 13},
	CopySign:           {"copysign", "FF:F", 13},
	Sqrt:               {"sqrt", "F:F", 13},
	FMA:                {"fma", "FFF:F", 13},
	FMulAdd:            {"fmuladd", "FFF:F", 13},
	MinNum:             {"minnum", "FF:F", 13},
	MaxNum:             {"maxnum", "FF:F", 13},
	Minimum:            {"minimum", "FF:F", 13},
	Maximum:            {"maximum", "FF:F", 13},
	MinimumNum:         {"minimumnum", "FF:F", 20},
	MaximumNum:         {"maximumnum", "FF:F", 20},
	Floor:              {"floor", "F:F", 13},
	Ceil:               {"ceil", "F:F", 13},
	FTrunc:             {"trunc", "F:F", 13},
	Rint:               {"rint", "F:F", 13},
	NearbyInt:          {"nearbyint", "F:F", 13},
	Round:              {"round", "F:F", 13},
	RoundEven:          {"roundeven", "F:F", 13},
	Canonicalize:       {"canonicalize", "F:F", 13},
	IsFPClass:          {"is.fpclass", "Fw:M", 15},
	LdExp:              {"ldexp", "FJ:F", 17},
	FrExp:              {"frexp", "F:X", 17},
	FPToSISat:          {"fptosi.sat", "F:I", 13},
	FPToUISat:          {"fptoui.sat", "F:I", 13},
	LRound:             {"lround", "F:I", 13},
	LLRound:            {"llround", "F:I", 13},
	LRint:              {"lrint", "F:I", 13},
	LLRint:             {"llrint", "F:I", 13},
	Pow:                {"pow", "FF:F", 13},
	PowI:               {"powi", "FN:F", 13},
	Exp:                {"exp", "F:F", 13},
	Exp2:               {"exp2", "F:F", 13},
	Exp10:              {"exp10", "F:F", 18},
	Log:                {"log", "F:F", 13},
	Log2:               {"log2", "F:F", 13},
	Log10:              {"log10", "F:F", 13},
	Sin:                {"sin", "F:F", 13},
	Cos:                {"cos", "F:F", 13},
	ReduceAdd:          {"vector.reduce.add", "I:E", 13},
	ReduceMul:          {"vector.reduce.mul", "I:E", 13},
	ReduceAnd:          {"vector.reduce.and", "I:E", 13},
	ReduceOr:           {"vector.reduce.or", "I:E", 13},
	ReduceXor:          {"vector.reduce.xor", "I:E", 13},
	ReduceSMin:         {"vector.reduce.smin", "I:E", 13},
	ReduceSMax:         {"vector.reduce.smax", "I:E", 13},
	ReduceUMin:         {"vector.reduce.umin", "I:E", 13},
	ReduceUMax:         {"vector.reduce.umax", "I:E", 13},
	ReduceFAdd:         {"vector.reduce.fadd", "EF:E", 13},
	ReduceFMul:         {"vector.reduce.fmul", "EF:E", 13},
	ReduceFMin:         {"vector.reduce.fmin", "F:E", 13},
	ReduceFMax:         {"vector.reduce.fmax", "F:E", 13},
	ReduceFMinimum:     {"vector.reduce.fminimum", "F:E", 17},
	ReduceFMaximum:     {"vector.reduce.fmaximum", "F:E", 17},
	VectorReverse:      {"vector.reverse", "V:V", 13},
	VectorExtract:      {"vector.extract", "Wq:V", 13},
	VectorInsert:       {"vector.insert", "VWq:V", 13},
	StepVector:         {"stepvector", ":I", 13},
	VScale:             {"vscale", ":N", 13},
	PtrMask:            {"ptrmask", "PI:P", 13},
	Expect:             {"expect", "II:I", 13},
	IsConstantValue:    {"is.constant", "T:b", 13},
	ObjectSize:         {"objectsize", "Piii:N", 13},
	MemCpy:             {"memcpy", "PQNi:v", 13},
	MemCpyInline:       {"memcpy.inline", "PQNi:v", 13},
	MemMove:            {"memmove", "PQNi:v", 13},
	MemSet:             {"memset", "PcNi:v", 13},
	MemSetInline:       {"memset.inline", "PcNi:v", 15},
	MaskedLoad:         {"masked.load", "PMV:V", 13},
	MaskedStore:        {"masked.store", "VPM:v", 13},
	MaskedGather:       {"masked.gather", "PMV:V", 13},
	MaskedScatter:      {"masked.scatter", "VPM:v", 13},
	ActiveLaneMask:     {"get.active.lane.mask", "NN:V", 13},
	VectorLength:       {"experimental.get.vector.length", "Nwi:l", 17},
	WriteAfterReadMask: {"loop.dependence.war.mask", "TTx:V", 22},
	ReadAfterWriteMask: {"loop.dependence.raw.mask", "TTx:V", 22},
	CttzElts:           {"experimental.cttz.elts", "Ii:N", 18},
	VPCttzElts:         {"vp.cttz.elts", "Iixl:N", 19},
	ExtractLastActive:  {"experimental.vector.extract.last.active", "VME:E", 20},
	VectorMatch:        {"experimental.vector.match", "IJM:M", 20},
	VectorCompress:     {"experimental.vector.compress", "VMV:V", 19},
	Splice:             {"vector.splice", "VVw:V", 13},
	SpliceLeft:         {"vector.splice.left", "VVl:V", 22},
	SpliceRight:        {"vector.splice.right", "VVl:V", 22},
	Interleave2:        {"vector.interleave2", "xx:V", 17},
	Interleave3:        {"vector.interleave3", "xxx:V", 21},
	Interleave4:        {"vector.interleave4", "xxxx:V", 21},
	Interleave5:        {"vector.interleave5", "xxxxx:V", 21},
	Interleave6:        {"vector.interleave6", "xxxxxx:V", 21},
	Interleave7:        {"vector.interleave7", "xxxxxxx:V", 21},
	Interleave8:        {"vector.interleave8", "xxxxxxxx:V", 21},
	Deinterleave2:      {"vector.deinterleave2", "V:x", 17},
	Deinterleave3:      {"vector.deinterleave3", "V:x", 21},
	Deinterleave4:      {"vector.deinterleave4", "V:x", 21},
	Deinterleave5:      {"vector.deinterleave5", "V:x", 21},
	Deinterleave6:      {"vector.deinterleave6", "V:x", 21},
	Deinterleave7:      {"vector.deinterleave7", "V:x", 21},
	Deinterleave8:      {"vector.deinterleave8", "V:x", 21},
	PartialReduceAdd:   {"vector.partial.reduce.add", "IJ:I", 19},
	PartialReduceFAdd:  {"vector.partial.reduce.fadd", "FW:F", 22},
	MaskedUDiv:         {"masked.udiv", "IIM:I", 23},
	MaskedSDiv:         {"masked.sdiv", "IIM:I", 23},
	MaskedURem:         {"masked.urem", "IIM:I", 23},
	MaskedSRem:         {"masked.srem", "IIM:I", 23},
	VPUDiv:             {"vp.udiv", "IIMl:I", 13},
	VPSDiv:             {"vp.sdiv", "IIMl:I", 13},
	VPURem:             {"vp.urem", "IIMl:I", 13},
	VPSRem:             {"vp.srem", "IIMl:I", 13},
	VPSelect:           {"vp.select", "MVVl:V", 14},
	VPMerge:            {"vp.merge", "MVVl:V", 14},
	VPSplat:            {"experimental.vp.splat", "EMl:V", 19},
	VPReverse:          {"experimental.vp.reverse", "VMl:V", 18},
	VPSplice:           {"experimental.vp.splice", "VVwMll:V", 14},
	VPReduceAdd:        {"vp.reduce.add", "EIMl:E", 14},
	VPReduceMul:        {"vp.reduce.mul", "EIMl:E", 14},
	VPReduceAnd:        {"vp.reduce.and", "EIMl:E", 14},
	VPReduceOr:         {"vp.reduce.or", "EIMl:E", 14},
	VPReduceXor:        {"vp.reduce.xor", "EIMl:E", 14},
	VPReduceSMin:       {"vp.reduce.smin", "EIMl:E", 14},
	VPReduceSMax:       {"vp.reduce.smax", "EIMl:E", 14},
	VPReduceUMin:       {"vp.reduce.umin", "EIMl:E", 14},
	VPReduceUMax:       {"vp.reduce.umax", "EIMl:E", 14},
	VPReduceFAdd:       {"vp.reduce.fadd", "EFMl:E", 14},
	VPReduceFMul:       {"vp.reduce.fmul", "EFMl:E", 14},
	VPReduceFMin:       {"vp.reduce.fmin", "EFMl:E", 14},
	VPReduceFMax:       {"vp.reduce.fmax", "EFMl:E", 14},
	VPReduceFMinimum:   {"vp.reduce.fminimum", "EFMl:E", 19},
	VPReduceFMaximum:   {"vp.reduce.fmaximum", "EFMl:E", 19},
	VPLoad:             {"vp.load", "PMl:V", 14},
	VPStore:            {"vp.store", "VPMl:v", 14},
	VPGather:           {"vp.gather", "PMl:V", 14},
	VPScatter:          {"vp.scatter", "VPMl:v", 14},
	VPStridedLoad:      {"experimental.vp.strided.load", "PNMl:V", 15},
	VPStridedStore:     {"experimental.vp.strided.store", "VPNMl:v", 15},
	VPLoadFirst:        {"vp.load.ff", "PMl:Y", 22},
	ExpandLoad:         {"masked.expandload", "PMV:V", 13},
	CompressStore:      {"masked.compressstore", "VPM:v", 13},
	HistogramAdd:       {"experimental.vector.histogram.add", "PNM:v", 19},
	HistogramUAddSat:   {"experimental.vector.histogram.uadd.sat", "PNM:v", 21},
	HistogramUMin:      {"experimental.vector.histogram.umin", "PNM:v", 21},
	HistogramUMax:      {"experimental.vector.histogram.umax", "PNM:v", 21},
	MemSetPattern:      {"experimental.memset.pattern", "PTNi:v", 20},
	LifetimeStart:      {"lifetime.start", "P:v", 13},
	LifetimeEnd:        {"lifetime.end", "P:v", 13},
	StackSave:          {"stacksave", ":P", 13},
	StackRestore:       {"stackrestore", "P:v", 13},
	VAStart:            {"va_start", "P:v", 13},
	VAEnd:              {"va_end", "P:v", 13},
	VACopy:             {"va_copy", "PP:v", 13},
	Assume:             {"assume", "b:v", 13},
	Trap:               {"trap", ":v", 13},
	DoNothing:          {"donothing", ":v", 13},
	SideEffect:         {"sideeffect", ":v", 13},
	ScopeDecl:          {"experimental.noalias.scope.decl", "m:v", 13},
	DbgValue:           {"dbg.value", "mmm:v", 13},
	DbgDeclare:         {"dbg.declare", "mmm:v", 13},
	DbgAssign:          {"dbg.assign", "mmmmmm:v", 16},
	DbgLabel:           {"dbg.label", "m:v", 13},
}
