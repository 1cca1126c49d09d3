package ir

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

var intrinsicsByName = func() map[string]Intrinsic {
	byName := map[string]Intrinsic{
		"experimental.vector.reverse": VectorReverse,
		"experimental.vector.extract": VectorExtract,
		"experimental.vector.insert":  VectorInsert,
		"experimental.stepvector":     StepVector,

		"experimental.vector.splice":             Splice,
		"experimental.vector.interleave2":        Interleave2,
		"experimental.vector.deinterleave2":      Deinterleave2,
		"experimental.vector.partial.reduce.add": PartialReduceAdd,
	}
	for id := range Intrinsics() {
		byName[intrinsics[id].name] = id
		if id >= ReduceAdd && id <= ReduceUMax {
			byName["experimental."+intrinsics[id].name] = id
		}
	}
	return byName
}()

// Intrinsics yields every modelled intrinsic.
func Intrinsics() iter.Seq[Intrinsic] { return span(NoIntrinsic+1, intrinsicEnd) }

// String returns the name without its types, such as "llvm.ctpop".
func (id Intrinsic) String() string { return "llvm." + intrinsics[id].name }

// Since returns the first release that has the intrinsic, under any name.
func (id Intrinsic) Since() Release { return intrinsics[id].since }

// IsPure reports whether the intrinsic only computes a value from its arguments.
func (id Intrinsic) IsPure() bool { return id != NoIntrinsic && id < MemCpy }

// IsInterpreted reports whether only the interpreter knows the intrinsic. None of those counts
// as pure, since many are undefined on some arguments, or leave their result open.
func (id Intrinsic) IsInterpreted() bool { return id >= ActiveLaneMask && id <= MemSetPattern }

// IsInexact reports whether the result depends on the mathematics library.
func (id Intrinsic) IsInexact() bool { return id >= Pow && id <= Cos }

// IsDebug reports whether the intrinsic is the old form of a debug record.
func (id Intrinsic) IsDebug() bool { return id >= DbgValue }

// IsIntrinsic reports whether the function is an intrinsic, modelled or not.
func (f *Function) IsIntrinsic() bool { return strings.HasPrefix(f.Name, "llvm.") }

// Intrinsic returns the modelled intrinsic that the function is, or NoIntrinsic.
// The forms of releases before 13, which LLVM still reads, are not modelled.
func (f *Function) Intrinsic() Intrinsic {
	id := LookupIntrinsic(f.Name)
	extra := len(f.Params) - strings.IndexByte(intrinsics[id].signature, ':')
	if _, former := id.FormerParam(); extra == 0 || extra == 1 && former != nil {
		return id
	}
	return NoIntrinsic
}

// FormerParam returns the position and type of the constant argument that the
// intrinsic lost in release 22: a size or an alignment. The type is nil if it lost none.
func (id Intrinsic) FormerParam() (int, *Type) {
	switch id {
	case LifetimeStart, LifetimeEnd:
		return 0, I64
	case MaskedLoad, MaskedGather:
		return 1, I32
	case MaskedStore, MaskedScatter:
		return 2, I32
	}
	return 0, nil
}

// LookupIntrinsic returns the intrinsic that a function's name stands for, or
// NoIntrinsic. Only mangled types may follow the intrinsic's own name, so that
// llvm.memcpy.element.unordered.atomic is not taken for llvm.memcpy.
func LookupIntrinsic(name string) Intrinsic {
	name, ok := strings.CutPrefix(name, "llvm.")
	for ok {
		if id, found := intrinsicsByName[name]; found {
			return id
		}
		dot := strings.LastIndexByte(name, '.')
		name, ok = name[:max(dot, 0)], dot >= 0 && looksMangled(name[dot+1:])
	}
	// The name of a pointee struct, as in p0s_struct.a, can have dots of its own.
	if at := strings.Index(name, "s_"); at > 0 {
		if dot := strings.LastIndexByte(name[:at], '.'); dot > 0 && looksMangled(name[dot+1:at]) {
			return LookupIntrinsic("llvm." + name[:dot])
		}
	}
	return NoIntrinsic
}

func looksMangled(part string) bool { return strings.ContainsAny(part, "0123456789") }

// Declare returns the module's declaration of an intrinsic with the signature
// sig, and adds it if there is none. sig has the latest release's form.
func (m *Module) Declare(id Intrinsic, sig *Type) *Function {
	name := id.Name(sig)
	if f := m.Function(name); f != nil {
		return f
	}
	return m.AddFunction(name, sig)
}

// Name returns the intrinsic's full name in the latest release, for a signature that it accepts.
func (id Intrinsic) Name(sig *Type) string {
	name := []byte(id.String())
	overloads, _ := id.match(sig)
	for _, t := range overloads {
		name = t.AppendMangled(append(name, '.'))
	}
	return string(name)
}

// Accepts reports whether sig has the form of the intrinsic in the latest release.
func (id Intrinsic) Accepts(sig *Type) bool {
	_, ok := id.match(sig)
	return ok
}

// IsImmediate reports whether argument i must be an integer constant.
func (id Intrinsic) IsImmediate(i int) bool {
	params, _, _ := strings.Cut(intrinsics[id].signature, ":")
	return i < len(params) && strings.IndexByte("iwq", params[i]) >= 0
}

func (id Intrinsic) match(sig *Type) (overloads []*Type, ok bool) {
	params, result, _ := strings.Cut(intrinsics[id].signature, ":")
	if sig.Variadic || len(sig.Fields) != len(params) {
		return nil, false
	}
	letters, types := result+params, append([]*Type{sig.Elem}, sig.Fields...)
	if result == "X" || result == "Y" {
		pair := sig.Elem
		if pair.Kind != StructKind || len(pair.Fields) != 2 {
			return nil, false
		}
		if letters, types = "FJ"+params, slices.Concat(pair.Fields, sig.Fields); result == "Y" {
			letters = "Vl" + params
		}
	}
	for i, t := range types {
		if strings.IndexByte("IJFNPQVWT", letters[i]) >= 0 && strings.IndexByte(letters, letters[i]) == i {
			overloads = append(overloads, t)
		}
	}
	for i, t := range types {
		if t != types[strings.IndexByte(letters, letters[i])] || !fitsLetter(t, letters[i], overloads) {
			return overloads, false
		}
	}
	return overloads, true
}

func fitsLetter(t *Type, letter byte, overloads []*Type) bool {
	switch letter {
	case 'I', 'J':
		return t.Scalar().IsInt()
	case 'F':
		return t.Scalar().IsFloat()
	case 'N':
		return t.IsInt()
	case 'P', 'Q':
		return t.Scalar().IsPointer()
	case 'V', 'W':
		return t.IsVector()
	case 'E':
		return overloads[0].IsVector() && t == overloads[0].Elem
	case 'M':
		return t == overloads[0].WithScalar(I1)
	case 'O':
		return t.Kind == StructKind && slices.Equal(t.Fields, []*Type{overloads[0], overloads[0].WithScalar(I1)})
	case 'b', 'i':
		return t == I1
	case 'c':
		return t == I8
	case 'w', 'l':
		return t == I32
	case 'q':
		return t == I64
	case 'm':
		return t == MetadataType
	case 'v':
		return t == Void
	}
	return true
}

// AppendMangled appends the type as the name of an overloaded intrinsic spells it.
func (t *Type) AppendMangled(b []byte) []byte {
	switch t.Kind {
	case PointerKind:
		b = appendInt(append(b, 'p'), t.AddrSpace)
		if t.Elem != nil {
			b = t.Elem.AppendMangled(b)
		}
		return b
	case VectorKind:
		if t.Scalable {
			b = append(b, "nx"...)
		}
		return t.Elem.AppendMangled(appendInt(append(b, 'v'), t.Len))
	case ArrayKind:
		return t.Elem.AppendMangled(appendInt(append(b, 'a'), t.Len))
	case StructKind:
		if t.Named {
			return append(append(append(b, "s_"...), t.Name...), 's')
		}
		return append(t.appendMangledParts(append(b, "sl_"...)), 's')
	case FuncKind:
		b = t.appendMangledParts(append(b, "f_"...))
		if t.Variadic {
			b = append(b, "vararg"...)
		}
		return append(b, 'f')
	case HalfKind, FloatKind, DoubleKind, X86FP80Kind, FP128Kind:
		return strconv.AppendInt(append(b, 'f'), int64(t.Bits), 10)
	case BFloatKind:
		return append(b, "bf16"...)
	case PPCFP128Kind:
		return append(b, "ppcf128"...)
	case VoidKind:
		return append(b, "isVoid"...)
	}
	return t.Append(b, nil)
}

func (t *Type) appendMangledParts(b []byte) []byte {
	for part := range t.Parts() {
		b = part.AppendMangled(b)
	}
	return b
}
