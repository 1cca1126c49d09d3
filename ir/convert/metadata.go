package convert

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
)

// eachMetadata visits every node of the module once, and every value in metadata.
func (c *converter) eachMetadata(visit func(ir.Metadata)) {
	seen := map[*ir.Node]bool{}
	var nodes []*ir.Node
	meet := func(m ir.Metadata) {
		if n, ok := m.(*ir.Node); !ok {
			visit(m)
		} else if !seen[n] {
			seen[n], nodes = true, append(nodes, n)
		}
	}
	attached := func(list ir.Attachments) {
		for _, a := range list {
			meet(a.Node)
		}
	}
	for _, named := range c.module.NamedMetadata {
		for _, n := range named.Nodes {
			meet(n)
		}
	}
	for s := range c.module.Symbols() {
		attached(s.Info().Metadata)
	}
	for in := range c.instrs {
		attached(in.Metadata)
		for _, r := range in.Debug {
			for _, operand := range r.Operands {
				meet(operand)
			}
		}
		for _, arg := range in.Args() {
			if m, ok := arg.(*ir.MetadataValue); ok {
				meet(m.Metadata)
			}
		}
	}
	for i := 0; i < len(nodes); i++ { //nolint:intrange // the list grows
		visit(nodes[i])
		for _, field := range nodes[i].Fields {
			meet(field.Value)
		}
	}
}

func (c *converter) eachMetadataValue(visit func(*ir.ValueMetadata)) {
	c.eachMetadata(func(m ir.Metadata) {
		if v, ok := m.(*ir.ValueMetadata); ok {
			visit(v)
		}
	})
}

// instrs yields every instruction of the module, with its function as the current symbol.
func (c *converter) instrs(yield func(*ir.Instr) bool) {
	for _, f := range c.module.Functions {
		c.symbol = f
		for in := range f.Instrs() {
			if !yield(in) {
				return
			}
		}
	}
	c.symbol = nil
}

// metadata converts the constants in metadata, and the module flags.
func (c *converter) metadata() {
	c.eachMetadataValue(func(m *ir.ValueMetadata) {
		k, ok := m.Value().(*ir.Const)
		switch {
		case !ok:
		case c.typeProblem(k.Ty) != "":
			m.Set(ir.Poison(ir.I1))
		case c.removedOp(k) != 0:
			m.Set(ir.Poison(k.Ty))
		default:
			m.Set(c.constant(k))
		}
	})
	const mergeByMax, mergeByMin = 7, 8
	for _, named := range c.module.NamedMetadata {
		if named.Name != "llvm.module.flags" || c.release >= 15 {
			continue
		}
		for _, flag := range named.Nodes {
			if merge, _ := ir.BitsOf(flag.ValueAt(0)); merge.Uint64() == mergeByMin {
				flag.Fields[0].Value = ir.NewValueMetadata(ir.ConstInt(ir.I32, mergeByMax))
			}
		}
	}
}

// debugInfo drops the fields that the release lacks, or all debug information
// if that is not enough, and turns records into calls before release 19.
func (c *converter) debugInfo() {
	if c.release >= ir.Latest {
		return
	}
	readable := true
	c.eachMetadata(func(m ir.Metadata) {
		if n, ok := m.(*ir.Node); ok && n.Kind != "" {
			readable = c.debugNode(n) && readable
		}
	})
	if !readable {
		c.module.StripDebugInfo()
	}
	for in := range c.instrs {
		if c.release < 22 {
			in.Debug = slices.DeleteFunc(in.Debug, func(r *ir.DebugRecord) bool { return r.Kind == ir.DebugDeclareValue })
		}
		if c.release < 19 {
			recordsToCalls(in)
		}
	}
}

// debugNode drops the fields of n that are too new, and reports whether the release reads the rest.
func (c *converter) debugNode(n *ir.Node) bool {
	kind, _ := spec.Node(n.Kind)
	n.Fields = slices.DeleteFunc(n.Fields, func(f ir.Field) bool { return kind.Later[f.Name] > c.release })
	for _, field := range n.Fields {
		literal, isLiteral := field.Value.(ir.MetadataLiteral)
		isComputedSize := !isLiteral && (field.Name == "size" || field.Name == "offset")
		if enumeratorSince(string(literal)) > c.release || isComputedSize && c.release < 21 {
			return false
		}
	}
	switch n.Kind {
	case "DIAssignID":
		return true // nothing will refer to it
	case "DICompileUnit":
		return n.Field("language") != nil
	case "DIGlobalVariable":
		return n.Field("name") != nil || c.release >= 15
	}
	return kind.Since <= c.release
}

func enumeratorSince(word string) ir.Release {
	if language, ok := strings.CutPrefix(word, "DW_LANG_"); ok {
		switch language {
		case "C17", "C_plus_plus_17", "C_plus_plus_20", "Kotlin", "Zig", "Crystal", "Fortran18", "Ada2005", "Ada2012":
			return 16
		case "Mojo", "HIP", "Assembly", "C_sharp", "GLSL", "GLSL_ES", "HLSL", "OpenCL_CPP", "CPP_for_OpenCL", "SYCL", "Ruby", "Move", "Hylo":
			return 19
		case "Metal":
			return 20
		}
	}
	switch word {
	case "Apple":
		return 17
	case "DW_OP_LLVM_extract_bits_sext", "DW_OP_LLVM_extract_bits_zext", "DW_TAG_LLVM_ptrauth_type", "DW_TAG_template_alias":
		return 19
	}
	return ir.Oldest
}

func recordsToCalls(in *ir.Instr) {
	records := in.Debug
	in.Debug = nil
	if in.Op == ir.Phi || in.Op.IsPad() {
		return // nothing can stand before these
	}
	for _, r := range records {
		last := len(r.Operands) - 1
		args := make([]ir.Value, last)
		for i, operand := range r.Operands[:last] {
			args[i] = &ir.MetadataValue{Metadata: operand}
			if v, ok := operand.(*ir.ValueMetadata); ok {
				v.Record = nil
			}
		}
		call := ir.Before(in).Intrinsic(ir.LookupIntrinsic("llvm.dbg."+string(r.Kind)), ir.Void, args...)
		if location, ok := r.Operands[last].(*ir.Node); ok {
			call.Metadata = ir.Attachments{{Kind: ir.MetaDebug, Node: location}}
		}
	}
}
