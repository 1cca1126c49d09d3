package ir

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir/num"
)

// AttrKind is the keyword of an attribute, or the key of a quoted one.
type AttrKind string

// The attributes that have a meaning for us. Others are kept by their keyword.
const (
	AttrAlign                 AttrKind = "align"
	AttrAllocAlign            AttrKind = "allocalign"
	AttrAllocKind             AttrKind = "allockind"
	AttrAllocPtr              AttrKind = "allocptr"
	AttrAllocSize             AttrKind = "allocsize"
	AttrAlwaysInline          AttrKind = "alwaysinline"
	AttrArgMemOnly            AttrKind = "argmemonly"
	AttrByRef                 AttrKind = "byref"
	AttrByVal                 AttrKind = "byval"
	AttrCaptures              AttrKind = "captures"
	AttrConvergent            AttrKind = "convergent"
	AttrDeadOnReturn          AttrKind = "dead_on_return"
	AttrDeadOnUnwind          AttrKind = "dead_on_unwind"
	AttrDenormalEnv           AttrKind = "denormal_fpenv"
	AttrDereferenceable       AttrKind = "dereferenceable"
	AttrDereferenceableOrNull AttrKind = "dereferenceable_or_null"
	AttrElementType           AttrKind = "elementtype"
	AttrImmArg                AttrKind = "immarg"
	AttrInaccessibleMemOnly   AttrKind = "inaccessiblememonly"
	AttrInaccessibleOrArgMem  AttrKind = "inaccessiblemem_or_argmemonly"
	AttrInAlloca              AttrKind = "inalloca"
	AttrInitializes           AttrKind = "initializes"
	AttrInReg                 AttrKind = "inreg"
	AttrMemory                AttrKind = "memory"
	AttrMustProgress          AttrKind = "mustprogress"
	AttrNaked                 AttrKind = "naked"
	AttrNoAlias               AttrKind = "noalias"
	AttrNoBuiltin             AttrKind = "nobuiltin"
	AttrNoCallback            AttrKind = "nocallback"
	AttrNoCapture             AttrKind = "nocapture"
	AttrNoCreateUndefOrPoison AttrKind = "nocreateundeforpoison"
	AttrNoDuplicate           AttrKind = "noduplicate"
	AttrNoFPClass             AttrKind = "nofpclass"
	AttrNoFree                AttrKind = "nofree"
	AttrNoInline              AttrKind = "noinline"
	AttrNonNull               AttrKind = "nonnull"
	AttrNoRecurse             AttrKind = "norecurse"
	AttrNoReturn              AttrKind = "noreturn"
	AttrNoSync                AttrKind = "nosync"
	AttrNoUndef               AttrKind = "noundef"
	AttrNoUnwind              AttrKind = "nounwind"
	AttrNullPointerIsValid    AttrKind = "null_pointer_is_valid"
	AttrOptNone               AttrKind = "optnone"
	AttrPreallocated          AttrKind = "preallocated"
	AttrRange                 AttrKind = "range"
	AttrReadNone              AttrKind = "readnone"
	AttrReadOnly              AttrKind = "readonly"
	AttrReturned              AttrKind = "returned"
	AttrReturnsTwice          AttrKind = "returns_twice"
	AttrSignExt               AttrKind = "signext"
	AttrSpeculatable          AttrKind = "speculatable"
	AttrSRet                  AttrKind = "sret"
	AttrStrictFP              AttrKind = "strictfp"
	AttrVScaleRange           AttrKind = "vscale_range"
	AttrWillReturn            AttrKind = "willreturn"
	AttrWritable              AttrKind = "writable"
	AttrWriteOnly             AttrKind = "writeonly"
	AttrZeroExt               AttrKind = "zeroext"
)

// AttrUnread is the key of a quoted attribute on whatever stands in for text that could not be read. Its value says why.
const AttrUnread AttrKind = "irrefute.unread"

// Attr is one attribute. Which of the arguments it uses depends on its kind.
type Attr struct {
	Kind   AttrKind
	Quoted bool // written "key" or "key"="value"

	Text     string      // a quoted attribute's value; the argument of allockind, uwtable and denormal_fpenv
	Ints     []uint64    // align, alignstack, dereferenceable…, allocsize, vscale_range
	Type     *Type       // byval, sret, byref, inalloca, preallocated, elementtype
	Ranges   []num.Range // range (one), initializes
	Classes  FPClass     // nofpclass
	Memory   MemoryEffects
	Captures Captures
}

// IntAttr returns an attribute with integer arguments, such as align.
func IntAttr(kind AttrKind, ints ...uint64) Attr { return Attr{Kind: kind, Ints: ints} }

// Attrs is a list of attributes. It is never changed in place, so it may be shared.
type Attrs []Attr

// Find returns the attribute of that kind, or nil. It is read-only.
func (a Attrs) Find(kind AttrKind) *Attr {
	for i := range a {
		if a[i].Kind == kind && !a[i].Quoted {
			return &a[i]
		}
	}
	return nil
}

// Has reports whether there is an attribute of that kind.
func (a Attrs) Has(kind AttrKind) bool { return a.Find(kind) != nil }

// Int returns the first integer argument of the attribute, or 0 if it is absent.
func (a Attrs) Int(kind AttrKind) uint64 {
	if attr := a.Find(kind); attr != nil && len(attr.Ints) > 0 {
		return attr.Ints[0]
	}
	return 0
}

// Quoted returns the value of the attribute "key".
func (a Attrs) Quoted(key string) (value string, ok bool) {
	for i := range a {
		if a[i].Quoted && string(a[i].Kind) == key {
			return a[i].Text, true
		}
	}
	return "", false
}

// With returns the list with attr in the place of any of its kind.
func (a Attrs) With(attr Attr) Attrs { return append(a.Without(attr.Kind), attr) }

// Without returns a new list that lacks those kinds.
func (a Attrs) Without(kinds ...AttrKind) Attrs {
	return slices.DeleteFunc(slices.Clone(a), func(attr Attr) bool { return slices.Contains(kinds, attr.Kind) })
}

// FlushesSubnormals reports whether a function's attribute, in the spelling of any release, lets a subnormal be taken for zero.
func (a *Attr) FlushesSubnormals() bool {
	if a.Quoted && !strings.HasPrefix(string(a.Kind), "denormal-fp-math") || !a.Quoted && a.Kind != AttrDenormalEnv {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(a.Text, func(r rune) bool { return strings.ContainsRune(",|: ", r) }), func(word string) bool {
		return word != "ieee" && word != "float"
	})
}

// FlushesSubnormals reports whether any of the attributes does.
func (a Attrs) FlushesSubnormals() bool {
	return slices.ContainsFunc(a, func(attr Attr) bool { return attr.FlushesSubnormals() })
}

// FPClass is a set of classes of float, as nofpclass and llvm.is.fpclass encode it.
type FPClass = num.Class

// The classes.
const (
	SignalingNaN = num.SignalingNaN
	QuietNaN     = num.QuietNaN
	NegInf       = num.NegInf
	NegNormal    = num.NegNormal
	NegSubnormal = num.NegSubnormal
	NegZero      = num.NegZero
	PosZero      = num.PosZero
	PosSubnormal = num.PosSubnormal
	PosNormal    = num.PosNormal
	PosInf       = num.PosInf

	AnyNaN       = SignalingNaN | QuietNaN
	AnyInf       = NegInf | PosInf
	AnyNormal    = NegNormal | PosNormal
	AnySubnormal = NegSubnormal | PosSubnormal
	AnyZero      = NegZero | PosZero
	AnyClass     = AnyNaN | AnyInf | AnyNormal | AnySubnormal | AnyZero
)

// Access is a set of ways to touch memory.
type Access uint8

// The accesses.
const (
	NoAccess Access = iota
	Read
	Write
	ReadWrite
)

// MemoryEffects is the argument of memory(...): what may be done to each kind
// of memory. The zero value is memory(none).
type MemoryEffects struct {
	Arg, Inaccessible, Errno, Other Access
	Target                          [2]Access // target_mem0, target_mem1
}

// UniformEffects returns the effects that allow a everywhere.
func UniformEffects(a Access) MemoryEffects { return MemoryEffects{a, a, a, a, [2]Access{a, a}} }

// Intersect returns what both allow.
func (e MemoryEffects) Intersect(o MemoryEffects) MemoryEffects {
	return MemoryEffects{
		e.Arg & o.Arg, e.Inaccessible & o.Inaccessible, e.Errno & o.Errno, e.Other & o.Other,
		[2]Access{e.Target[0] & o.Target[0], e.Target[1] & o.Target[1]},
	}
}

// Any returns what may be done to some memory.
func (e MemoryEffects) Any() Access {
	return e.Arg | e.Inaccessible | e.Errno | e.Other | e.Target[0] | e.Target[1]
}

// Effects returns what a function's or a call's attributes allow, whether they
// say it with memory(...) or with the keywords of releases before 16.
func (a Attrs) Effects() MemoryEffects {
	e := UniformEffects(ReadWrite)
	hidden := MemoryEffects{Inaccessible: ReadWrite, Target: [2]Access{ReadWrite, ReadWrite}}
	for i := range a {
		if a[i].Quoted {
			continue
		}
		switch a[i].Kind {
		case AttrMemory:
			e = e.Intersect(a[i].Memory)
		case AttrReadNone:
			e = MemoryEffects{}
		case AttrReadOnly:
			e = e.Intersect(UniformEffects(Read))
		case AttrWriteOnly:
			e = e.Intersect(UniformEffects(Write))
		case AttrArgMemOnly:
			e = e.Intersect(MemoryEffects{Arg: ReadWrite})
		case AttrInaccessibleMemOnly:
			e = e.Intersect(hidden)
		case AttrInaccessibleOrArgMem:
			e = e.Intersect(MemoryEffects{Arg: ReadWrite, Inaccessible: ReadWrite, Target: hidden.Target})
		}
	}
	return e
}

// Capture is a set of the parts of a pointer that may be captured.
type Capture uint8

// The parts. Each of Address and Provenance includes the one before it.
const (
	CaptureNone           Capture = 0
	CaptureAddressIsNull  Capture = 1
	CaptureAddress        Capture = 3
	CaptureReadProvenance Capture = 4
	CaptureProvenance     Capture = 12
	CaptureAll                    = CaptureAddress | CaptureProvenance
)

// Captures is the argument of captures(...). The zero value is captures(none).
type Captures struct{ Other, Ret Capture }

// Captures returns what a parameter's attributes allow to be captured, whether
// they say it with captures(...) or with nocapture.
func (a Attrs) Captures() Captures {
	if a.Has(AttrNoCapture) {
		return Captures{}
	}
	if attr := a.Find(AttrCaptures); attr != nil {
		return attr.Captures
	}
	return Captures{CaptureAll, CaptureAll}
}

// Same reports whether two attributes, which may be of different modules, say the same.
func (a Attr) Same(b Attr) bool {
	sameRange := func(x, y num.Range) bool { return x.Lo.Eq(y.Lo) && x.Hi.Eq(y.Hi) }
	return a.Kind == b.Kind && a.Quoted == b.Quoted && a.Text == b.Text && slices.Equal(a.Ints, b.Ints) &&
		SameShape(a.Type, b.Type) && slices.EqualFunc(a.Ranges, b.Ranges, sameRange) &&
		a.Classes == b.Classes && a.Memory == b.Memory && a.Captures == b.Captures
}
