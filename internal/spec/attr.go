// Package spec lists the vocabulary of LLVM's IR that package ir keeps only by
// name: attributes, calling conventions and specialised metadata. For each word
// it says how it is written, where it may stand and which releases know it, so
// that the reader, the verifier and the converter agree.
package spec

import (
	"iter"
	"maps"

	"github.com/irrefute/irrefute/ir"
)

// Form is how an attribute's arguments are written.
type Form uint8

// The forms.
const (
	Bare     Form = iota
	Align         // align 8, align(8), or in a group align=8
	Ints          // (8) or (1, 2)
	Type          // (i32)
	Word          // nothing, or (sync)
	String        // ("alloc")
	Range         // (i8 0, 4)
	Ranges        // ((0, 4), (8, 12))
	Classes       // (nan inf)
	Memory        // (read, argmem: write)
	Captures      // (address, ret: provenance)
	Size          // nothing, or (8)
	Denormal      // (preservesign|ieee, float: dynamic)
)

// Place is a set of the positions that an attribute can have.
type Place uint8

// The positions.
const (
	OnFunction Place = 1 << iota
	OnParam
	OnResult

	onValue = OnParam | OnResult
)

// Subject is the class of types that an attribute of a value can describe.
type Subject uint8

// The classes.
const (
	AnyValue Subject = iota
	Integer
	Integers // or a vector of them
	Pointer
	Pointers // or a vector of them
	Floats   // or a vector, array or struct of them
)

// Attribute describes an attribute that has a keyword.
type Attribute struct {
	Form    Form
	Place   Place
	Subject Subject
	Since   ir.Release
}

// Attr describes the attribute with that keyword, if there is one.
func Attr(kind ir.AttrKind) (Attribute, bool) {
	a, ok := attributes[kind]
	return a, ok
}

// Attrs yields the keyword of every attribute, in no order.
func Attrs() iter.Seq[ir.AttrKind] { return maps.Keys(attributes) }

var attributes = func() map[ir.AttrKind]Attribute {
	table := map[ir.AttrKind]Attribute{
		ir.AttrAlign:                 {Align, onValue | OnFunction, Pointers, 13},
		"alignstack":                 {Align, OnParam | OnFunction, AnyValue, 13},
		"allocalign":                 {Bare, OnParam, Integer, 15},
		"allockind":                  {String, OnFunction, AnyValue, 15},
		"allocptr":                   {Bare, OnParam, Pointer, 15},
		ir.AttrAllocSize:             {Ints, OnFunction, AnyValue, 13},
		ir.AttrByRef:                 {Type, OnParam, Pointer, 13},
		ir.AttrByVal:                 {Type, OnParam, Pointer, 13},
		ir.AttrCaptures:              {Captures, OnParam, Pointer, 21},
		ir.AttrDenormalEnv:           {Denormal, OnFunction, AnyValue, 23},
		ir.AttrDeadOnReturn:          {Size, OnParam, Pointer, 21},
		ir.AttrDeadOnUnwind:          {Bare, OnParam, Pointer, 18},
		ir.AttrDereferenceable:       {Ints, onValue, Pointer, 13},
		ir.AttrDereferenceableOrNull: {Ints, onValue, Pointer, 13},
		ir.AttrElementType:           {Type, OnParam, Pointer, 13},
		ir.AttrImmArg:                {Bare, OnParam, AnyValue, 13},
		ir.AttrInAlloca:              {Type, OnParam, Pointer, 13},
		ir.AttrInitializes:           {Ranges, OnParam, Pointer, 19},
		ir.AttrInReg:                 {Bare, onValue, AnyValue, 13},
		ir.AttrMemory:                {Memory, OnFunction, AnyValue, 16},
		"nest":                       {Bare, OnParam, Pointer, 13},
		ir.AttrNoAlias:               {Bare, onValue, Pointer, 13},
		ir.AttrNoCapture:             {Bare, OnParam, Pointer, 13},
		"noext":                      {Bare, onValue, AnyValue, 20},
		ir.AttrNoFPClass:             {Classes, onValue, Floats, 17},
		ir.AttrNoFree:                {Bare, OnParam | OnFunction, AnyValue, 13},
		ir.AttrNonNull:               {Bare, onValue, Pointer, 13},
		ir.AttrNoUndef:               {Bare, onValue, AnyValue, 13},
		ir.AttrPreallocated:          {Type, OnParam | OnFunction, Pointer, 13},
		ir.AttrRange:                 {Range, onValue, Integers, 19},
		ir.AttrReadNone:              {Bare, OnParam | OnFunction, Pointer, 13},
		ir.AttrReadOnly:              {Bare, OnParam | OnFunction, Pointer, 13},
		ir.AttrReturned:              {Bare, OnParam, AnyValue, 13},
		ir.AttrSignExt:               {Bare, onValue, Integer, 13},
		ir.AttrSRet:                  {Type, OnParam, Pointer, 13},
		"swiftasync":                 {Bare, OnParam, AnyValue, 13},
		"swifterror":                 {Bare, OnParam, Pointer, 13},
		"swiftself":                  {Bare, OnParam, AnyValue, 13},
		"uwtable":                    {Word, OnFunction, AnyValue, 13},
		ir.AttrVScaleRange:           {Ints, OnFunction, AnyValue, 13},
		ir.AttrWritable:              {Bare, OnParam, Pointer, 18},
		ir.AttrWriteOnly:             {Bare, OnParam | OnFunction, AnyValue, 13},
		ir.AttrZeroExt:               {Bare, onValue, Integer, 13},
	}
	for since, kinds := range bareFunctionAttributes {
		for _, kind := range kinds {
			table[kind] = Attribute{Place: OnFunction, Since: since}
		}
	}
	return table
}()

var bareFunctionAttributes = map[ir.Release][]ir.AttrKind{
	13: {
		"alwaysinline", "argmemonly", "builtin", "cold", "convergent", "hot", "inaccessiblememonly",
		"inaccessiblemem_or_argmemonly", "inlinehint", "jumptable", "minsize", "mustprogress", "naked", "nobuiltin",
		"nocallback", "nocf_check", "noduplicate", "noimplicitfloat", "noinline", "nomerge", "nonlazybind", "noprofile",
		"norecurse", "noredzone", "noreturn", "nosanitize_coverage", "nosync", "nounwind", "null_pointer_is_valid",
		"optforfuzzing", "optnone", "optsize", "returns_twice", "safestack", "sanitize_address", "sanitize_hwaddress",
		"sanitize_memory", "sanitize_memtag", "sanitize_thread", "shadowcallstack", "speculatable",
		"speculative_load_hardening", "ssp", "sspreq", "sspstrong", "strictfp", "willreturn",
	},
	14: {"disable_sanitizer_instrumentation"},
	15: {"fn_ret_thunk_extern", "nosanitize_bounds", "presplitcoroutine"},
	16: {"skipprofile"},
	18: {"coro_only_destroy_when_complete", "optdebug"},
	19: {"hybrid_patchable", "sanitize_numerical_stability"},
	20: {"coro_elide_safe", "nodivergencesource", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_type"},
	22: {"nocreateundeforpoison", "sanitize_alloc_token"},
	23: {"flatten", "noipa", "nooutline"},
}
