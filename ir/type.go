package ir

import "iter"

// TypeKind tells the families of types apart.
type TypeKind uint8

// The kinds of type. Half to SmallFloat are the floats.
const (
	VoidKind TypeKind = iota
	IntKind
	HalfKind
	BFloatKind
	FloatKind
	DoubleKind
	X86FP80Kind
	FP128Kind
	PPCFP128Kind
	SmallFloatKind
	PointerKind
	VectorKind
	ArrayKind
	StructKind
	FuncKind
	LabelKind
	MetadataKind
	TokenKind
	X86MMXKind
	X86AMXKind
	TargetKind
	// ByteKind is raw memory: each bit may be poison, or part of a pointer.
	ByteKind
)

// Type is an IR type. Its fields are read-only; the functions of this package
// are the only way to make one.
type Type struct {
	Kind     TypeKind
	Scalable bool // vector: Len is multiplied by vscale
	Packed   bool // struct
	Named    bool // struct: identified by itself, not by its body
	Opaque   bool // named struct without a body
	Variadic bool // function

	Bits      int     // integer, float, byte: the width
	AddrSpace int     // pointer
	Len       int     // vector, array
	Elem      *Type   // vector, array: the element; function: the result; pointer: the pointee, nil if opaque
	Fields    []*Type // struct: the fields; function: the parameters; target type: its type parameters
	Name      string  // named struct (empty if it is only numbered), target type
	Ints      []int   // target type: its integer parameters; small float: the bits of its exponent and fraction

	id uint64
}

// The types that take no parameters.
var (
	Void         = newType(Type{Kind: VoidKind})
	Half         = newType(Type{Kind: HalfKind, Bits: 16})
	BFloat       = newType(Type{Kind: BFloatKind, Bits: 16})
	Float        = newType(Type{Kind: FloatKind, Bits: 32})
	Double       = newType(Type{Kind: DoubleKind, Bits: 64})
	X86FP80      = newType(Type{Kind: X86FP80Kind, Bits: 80})
	FP128        = newType(Type{Kind: FP128Kind, Bits: 128})
	PPCFP128     = newType(Type{Kind: PPCFP128Kind, Bits: 128})
	Label        = newType(Type{Kind: LabelKind})
	MetadataType = newType(Type{Kind: MetadataKind})
	Token        = newType(Type{Kind: TokenKind})
	X86MMX       = newType(Type{Kind: X86MMXKind, Bits: 64})
	X86AMX       = newType(Type{Kind: X86AMXKind, Bits: 8192})
	Ptr          = newType(Type{Kind: PointerKind})

	I1   = Int(1)
	I8   = Int(8)
	I16  = Int(16)
	I32  = Int(32)
	I64  = Int(64)
	I128 = Int(128)
)

var commonInts = func() (types [257]*Type) {
	for bits := range types {
		types[bits] = newType(Type{Kind: IntKind, Bits: bits})
	}
	return types
}()

// Int returns the integer type of the given width.
func Int(bits int) *Type {
	if bits < len(commonInts) {
		return commonInts[bits]
	}
	return intern(Type{Kind: IntKind, Bits: bits})
}

// Byte returns the byte type of the given width.
func Byte(bits int) *Type { return intern(Type{Kind: ByteKind, Bits: bits}) }

// Pointer returns the opaque pointer type of an address space.
func Pointer(addrSpace int) *Type { return TypedPointer(nil, addrSpace) }

// TypedPointer returns a pointer type as releases 13 and 14 write it. The
// pointee has no meaning; it is kept so that such a module prints as it came.
func TypedPointer(pointee *Type, addrSpace int) *Type {
	if pointee == nil && addrSpace == 0 {
		return Ptr
	}
	return intern(Type{Kind: PointerKind, Elem: pointee, AddrSpace: addrSpace})
}

// Vector returns <n x elem>.
func Vector(n int, elem *Type) *Type { return intern(Type{Kind: VectorKind, Len: n, Elem: elem}) }

// ScalableVector returns <vscale x n x elem>.
func ScalableVector(n int, elem *Type) *Type {
	return intern(Type{Kind: VectorKind, Len: n, Elem: elem, Scalable: true})
}

// Array returns [n x elem].
func Array(n int, elem *Type) *Type { return intern(Type{Kind: ArrayKind, Len: n, Elem: elem}) }

// Struct returns a literal struct type.
func Struct(fields ...*Type) *Type { return intern(Type{Kind: StructKind, Fields: fields}) }

// PackedStruct returns a literal struct type without padding.
func PackedStruct(fields ...*Type) *Type {
	return intern(Type{Kind: StructKind, Fields: fields, Packed: true})
}

// NamedStruct returns a new opaque struct type, unequal to every other.
func NamedStruct(name string) *Type {
	return newType(Type{Kind: StructKind, Name: name, Named: true, Opaque: true})
}

// SetBody completes a named struct, before it is shared.
func (t *Type) SetBody(packed bool, fields ...*Type) {
	t.Opaque, t.Packed, t.Fields = false, packed, fields
}

// Func returns a function type.
func Func(result *Type, params ...*Type) *Type {
	return intern(Type{Kind: FuncKind, Elem: result, Fields: params})
}

// VariadicFunc returns a function type whose parameters end in "...".
func VariadicFunc(result *Type, params ...*Type) *Type {
	return intern(Type{Kind: FuncKind, Elem: result, Fields: params, Variadic: true})
}

// TargetType returns target("name", types..., ints...).
func TargetType(name string, types []*Type, ints []int) *Type {
	return intern(Type{Kind: TargetKind, Name: name, Fields: types, Ints: ints})
}

// IsVoid reports whether t is void.
func (t *Type) IsVoid() bool { return t.Kind == VoidKind }

// IsInt reports whether t is a scalar integer.
func (t *Type) IsInt() bool { return t.Kind == IntKind }

// IsByte reports whether t is a scalar of the byte type.
func (t *Type) IsByte() bool { return t.Kind == ByteKind }

// IsFloat reports whether t is a scalar float of any format.
func (t *Type) IsFloat() bool { return t.Kind >= HalfKind && t.Kind <= SmallFloatKind }

// IsPointer reports whether t is a scalar pointer.
func (t *Type) IsPointer() bool { return t.Kind == PointerKind }

// IsVector reports whether t is a fixed or scalable vector.
func (t *Type) IsVector() bool { return t.Kind == VectorKind }

// IsAggregate reports whether t is a struct or an array.
func (t *Type) IsAggregate() bool { return t.Kind == StructKind || t.Kind == ArrayKind }

// Scalar returns the element of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.Kind == VectorKind {
		return t.Elem
	}
	return t
}

// WithScalar returns the type that has t's lanes, if any, and the given scalar.
func (t *Type) WithScalar(scalar *Type) *Type {
	if t.Kind != VectorKind {
		return scalar
	}
	return intern(Type{Kind: VectorKind, Len: t.Len, Elem: scalar, Scalable: t.Scalable})
}

// Lanes returns a vector's length at the given vscale, and 1 for other types.
func (t *Type) Lanes(vscale int) int {
	switch {
	case t.Kind != VectorKind:
		return 1
	case t.Scalable:
		return t.Len * vscale
	}
	return t.Len
}

// Members returns the number of fields or elements of a struct, array or vector.
func (t *Type) Members() int {
	if t.Kind == StructKind {
		return len(t.Fields)
	}
	return t.Len
}

// Member returns the type of field or element i of a struct, array or vector.
func (t *Type) Member(i int) *Type {
	if t.Kind == StructKind {
		return t.Fields[i]
	}
	return t.Elem
}

// Parts yields the types that t is directly made of. A pointee is not one.
func (t *Type) Parts() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		if t.Elem != nil && t.Kind != PointerKind && !yield(t.Elem) {
			return
		}
		for _, field := range t.Fields {
			if !yield(field) {
				return
			}
		}
	}
}

// Contains reports whether t, or a part of it at any depth, satisfies is.
func (t *Type) Contains(is func(*Type) bool) bool {
	if is(t) {
		return true
	}
	for part := range t.Parts() {
		if part.Contains(is) {
			return true
		}
	}
	return false
}

// Sized reports whether values of t can be stored in memory.
func (t *Type) Sized() bool {
	return !t.Contains(func(part *Type) bool {
		switch part.Kind {
		case VoidKind, FuncKind, LabelKind, MetadataKind, TokenKind:
			return true
		}
		return part.Opaque
	})
}

// SameShape reports whether a and b are equal but for the names of structs
// and the pointees of pointers, neither of which has a meaning.
func SameShape(a, b *Type) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind || a.Kind == TargetKind:
		return false
	case a.Kind == PointerKind:
		return a.AddrSpace == b.AddrSpace
	case a.Bits != b.Bits || a.Len != b.Len || len(a.Fields) != len(b.Fields) ||
		a.Scalable != b.Scalable || a.Packed != b.Packed || a.Opaque != b.Opaque || a.Variadic != b.Variadic:
		return false
	}
	for i, field := range a.Fields {
		if !SameShape(field, b.Fields[i]) {
			return false
		}
	}
	return SameShape(a.Elem, b.Elem)
}
