package ir

import (
	"strconv"
)

var kindNames = [...]string{
	VoidKind: "void", HalfKind: "half", BFloatKind: "bfloat", FloatKind: "float", DoubleKind: "double",
	X86FP80Kind: "x86_fp80", FP128Kind: "fp128", PPCFP128Kind: "ppc_fp128", LabelKind: "label",
	MetadataKind: "metadata", TokenKind: "token", X86MMXKind: "x86_mmx", X86AMXKind: "x86_amx",
}

// String returns the type as LLVM writes it.
func (t *Type) String() string { return string(t.Append(nil, nil)) }

// Append appends the type's text. number gives the numbers of the named
// structs that have no name; it may be nil.
func (t *Type) Append(b []byte, number map[*Type]int) []byte {
	switch t.Kind {
	case IntKind:
		return appendInt(append(b, 'i'), t.Bits)
	case ByteKind:
		return appendInt(append(b, 'b'), t.Bits)
	case SmallFloatKind:
		return appendInt(append(appendInt(append(b, 'e'), t.Ints[0]), 'm'), t.Ints[1])
	case PointerKind:
		if t.Elem == nil {
			return appendAddrSpace(append(b, "ptr"...), t.AddrSpace)
		}
		return append(appendAddrSpace(t.Elem.Append(b, number), t.AddrSpace), '*')
	case VectorKind:
		b = append(b, '<')
		if t.Scalable {
			b = append(b, "vscale x "...)
		}
		return append(t.Elem.Append(append(appendInt(b, t.Len), " x "...), number), '>')
	case ArrayKind:
		return append(t.Elem.Append(append(appendInt(append(b, '['), t.Len), " x "...), number), ']')
	case StructKind:
		switch {
		case !t.Named:
			return t.AppendBody(b, number)
		case t.Name == "":
			return appendInt(append(b, '%'), number[t])
		}
		return AppendName(append(b, '%'), t.Name)
	case FuncKind:
		b = appendTypes(append(t.Elem.Append(b, number), " ("...), t.Fields, number)
		if t.Variadic && len(t.Fields) > 0 {
			b = append(b, ", "...)
		}
		if t.Variadic {
			b = append(b, "..."...)
		}
		return append(b, ')')
	case TargetKind:
		b = AppendQuoted(append(b, "target("...), t.Name)
		for _, param := range t.Fields {
			b = param.Append(append(b, ", "...), number)
		}
		for _, n := range t.Ints {
			b = appendInt(append(b, ", "...), n)
		}
		return append(b, ')')
	}
	return append(b, kindNames[t.Kind]...)
}

// AppendBody appends a struct's fields, even if it has a name.
func (t *Type) AppendBody(b []byte, number map[*Type]int) []byte {
	if t.Opaque {
		return append(b, "opaque"...)
	}
	if t.Packed {
		b = append(b, '<')
	}
	if len(t.Fields) == 0 {
		b = append(b, "{}"...)
	} else {
		b = append(appendTypes(append(b, "{ "...), t.Fields, number), " }"...)
	}
	if t.Packed {
		b = append(b, '>')
	}
	return b
}

func appendTypes(b []byte, types []*Type, number map[*Type]int) []byte {
	for i, t := range types {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = t.Append(b, number)
	}
	return b
}

func appendInt(b []byte, n int) []byte { return strconv.AppendUint(b, uint64(n), 10) }

func appendAddrSpace(b []byte, space int) []byte {
	if space == 0 {
		return b
	}
	return append(appendInt(append(b, " addrspace("...), space), ')')
}

// AppendName appends a name without its sigil, in quotes if it needs them.
func AppendName(b []byte, name string) []byte {
	for i := range len(name) {
		c := name[i]
		letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '.' || c == '-' || c == '$'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return AppendQuoted(b, name)
		}
	}
	return append(b, name...)
}

// AppendQuoted appends s as an LLVM string literal.
func AppendQuoted(b []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	b = append(b, '"')
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			b = append(b, '\\', hex[c>>4], hex[c&15])
		} else {
			b = append(b, c)
		}
	}
	return append(b, '"')
}
