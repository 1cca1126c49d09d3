// Package debugify gives a program made-up debug information, as if each
// instruction were a line of source that sets a variable. A compiler must keep
// that valid, and must compute the same with it as without.
package debugify

import (
	"strconv"

	"github.com/irrefute/irrefute/ir"
)

type (
	word   = ir.MetadataLiteral
	fields = []ir.Field
)

func field(name string, value ir.Metadata) ir.Field { return ir.Field{Name: name, Value: value} }

func number(n int) word { return word(strconv.Itoa(n)) }

// Module describes every definition of m, which must have no debug information.
func Module(m *ir.Module) {
	file := &ir.Node{Kind: "DIFile", Fields: fields{field("filename", ir.MetadataString("f.c")), field("directory", ir.MetadataString("/"))}}
	unit := &ir.Node{Kind: "DICompileUnit", Distinct: true, Fields: fields{
		field("language", word("DW_LANG_C")), field("file", file), field("emissionKind", word("FullDebug")),
	}}
	const warnOnMismatch, version = 2, 3
	flag := &ir.Node{Fields: fields{
		{Value: ir.NewValueMetadata(ir.ConstInt(ir.I32, warnOnMismatch))}, {Value: ir.MetadataString("Debug Info Version")},
		{Value: ir.NewValueMetadata(ir.ConstInt(ir.I32, version))},
	}}
	m.NamedMetadata = append(m.NamedMetadata,
		&ir.NamedMetadata{Name: "llvm.dbg.cu", Nodes: []*ir.Node{unit}}, &ir.NamedMetadata{Name: "llvm.module.flags", Nodes: []*ir.Node{flag}})
	for _, f := range m.Functions {
		if f.IsDeclaration() {
			continue
		}
		scope := &ir.Node{Kind: "DISubprogram", Distinct: true, Fields: fields{
			field("name", ir.MetadataString(f.Name)), field("file", file),
			field("type", &ir.Node{Kind: "DISubroutineType", Fields: fields{field("types", &ir.Node{})}}),
			field("spFlags", word("DISPFlagDefinition")), field("unit", unit),
		}}
		f.Metadata = append(f.Metadata, ir.Attachment{Kind: ir.MetaDebug, Node: scope})
		describe(f, scope)
	}
}

func describe(f *ir.Function, scope *ir.Node) {
	line := 0
	for in := range f.Instrs() {
		line++
		place := &ir.Node{Kind: "DILocation", Fields: fields{field("line", number(line)), field("scope", scope)}}
		in.Metadata = append(in.Metadata, ir.Attachment{Kind: ir.MetaDebug, Node: place})
		kind, t, next := ir.DebugValue, in.Type(), in.Next()
		if in.Op == ir.Alloca {
			kind, t = ir.DebugDeclare, in.ElemType
		}
		if next == nil || next.Op == ir.Phi || next.Op == ir.LandingPad || t.IsVoid() || t.Contains(func(t *ir.Type) bool { return t.Scalable }) {
			continue
		}
		variable := &ir.Node{Kind: "DILocalVariable", Fields: fields{
			field("name", ir.MetadataString("v"+strconv.Itoa(line))), field("scope", scope),
			field("type", &ir.Node{Kind: "DIBasicType", Fields: fields{field("size", number(int(f.Module().Layout.Bits(t)))), field("encoding", word("DW_ATE_unsigned"))}}),
		}}
		next.Debug = append(next.Debug, ir.NewDebugRecord(kind, ir.NewValueMetadata(in), variable, &ir.Node{Kind: "DIExpression"}, place))
	}
}
