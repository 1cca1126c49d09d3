package convert

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
)

// respell converts all of a symbol but its pointer types and its intrinsics.
func (c *converter) respell(s ir.Symbol) {
	c.symbol = s
	info := s.Info()
	info.Align = c.alignment(info.Align)
	for _, slot := range ir.Slots(s) {
		if *slot = c.constant(*slot); c.removedOp(*slot) != 0 {
			c.lose("constant expression %v", c.removedOp(*slot))
		}
	}
	switch s := s.(type) {
	case *ir.Global:
		c.checkType(s.ValueType)
		s.Attrs = c.attrs(s.Attrs, nil)
		if c.release < 15 {
			s.Sanitizers = nil
		}
		if c.release < 18 {
			s.CodeModel = ""
		}
	case *ir.Alias:
		c.checkType(s.ValueType)
		if c.release < 22 {
			s.Metadata = nil
		}
	case *ir.Function:
		c.checkType(s.Sig)
		c.checkConvention(s.Conv)
		if c.release < 23 {
			s.PreferredAlign = 0
		}
		s.Attrs, s.RetAttrs = c.attrs(s.Attrs, nil), c.attrs(s.RetAttrs, s.Result())
		for _, p := range s.Params {
			p.Attrs = c.attrs(p.Attrs, p.Type())
		}
		for in := range s.Instrs() {
			c.instr(in)
		}
	}
}

func (c *converter) alignment(align uint64) uint64 {
	if c.release < 14 {
		return min(align, 1<<29)
	}
	return align
}

func (c *converter) checkConvention(conv ir.CallConv) {
	keyword, _, _ := strings.Cut(string(conv), "(")
	if spec.ConvSince(keyword) > c.release || keyword == "webkit_jscc" && c.release > 17 {
		c.lose("calling convention %s", keyword)
	}
}

func (c *converter) checkType(t *ir.Type) {
	if problem := c.typeProblem(t); problem != "" {
		c.lose("%s", problem)
	}
}

// typeProblem names a part of t that the release lacks, if there is one.
func (c *converter) typeProblem(t *ir.Type) string {
	switch {
	case t.Kind == ir.TargetKind && c.release < 16:
		return "target extension types"
	case t.Scalar().IsByte() && c.release < 23:
		return "byte type"
	case t.Kind == ir.X86MMXKind && c.release > 19:
		return "type x86_mmx"
	case t.Kind == ir.ArrayKind && t.Elem.Scalable && c.release < 18:
		return "arrays of scalable vectors"
	case t.IsVector() && t.Elem.Kind == ir.TargetKind && c.release < 21:
		return "vectors of target extension types"
	case !t.IsAggregate() && t.Kind != ir.FuncKind:
		return ""
	}
	problem, known := c.typeProblems[t]
	if !known {
		for part := range t.Parts() {
			if problem = c.typeProblem(part); problem != "" {
				break
			}
		}
		c.typeProblems[t] = problem
	}
	return problem
}

func (c *converter) removeLostTypes() {
	c.module.Types = slices.DeleteFunc(c.module.Types, func(t *ir.Type) bool { return c.typeProblem(t) != "" })
}

// layout respells the parts of the data layout that came with releases 14 and 22.
func (c *converter) layout() {
	text := c.module.Layout.String()
	if c.release >= 22 || text == "" {
		return
	}
	var parts []string
	for part := range strings.SplitSeq(text, "-") {
		if before, rest, named := strings.Cut(part, "("); named {
			_, after, _ := strings.Cut(rest, ")")
			part = before + after
		}
		if plain := "p" + strings.TrimLeft(part, "pue"); part[0] == 'p' && plain != part {
			space, _, _ := strings.Cut(plain[1:], ":")
			if part = plain; strings.Trim(space, "0") != "" {
				part += "-ni:" + space
			}
		}
		if part != "m:l" || c.release >= 14 {
			parts = append(parts, part)
		}
	}
	if respelled := strings.Join(parts, "-"); respelled != text {
		if layout, err := ir.ParseLayout(respelled); err == nil {
			c.module.Layout = layout
		}
	}
}
