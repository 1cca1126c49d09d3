package convert

import (
	"regexp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
)

// attrs returns the list as the release has it; t is the type of the value
// that it describes, if any. LLVM itself upgrades the attributes that it retired.
func (c *converter) attrs(list ir.Attrs, t *ir.Type) ir.Attrs {
	if t == nil {
		list = c.denormalModes(list)
	}
	if !slices.ContainsFunc(list, func(a ir.Attr) bool { return !c.keeps(a, t) }) {
		return list
	}
	var out ir.Attrs
	for _, a := range list {
		switch {
		case c.keeps(a, t):
			out = append(out, a)
		case a.Kind == "nooutline":
			out = append(out, ir.Attr{Kind: a.Kind, Quoted: !a.Quoted})
		case a.Quoted:
		case a.Kind == ir.AttrMemory && c.release >= 16:
			out = append(out, ir.Attr{Kind: ir.AttrMemory, Memory: c.effects(a.Memory)})
		case a.Kind == ir.AttrCaptures && a.Captures == ir.Captures{} && !list.Has(ir.AttrNoCapture):
			out = append(out, ir.Attr{Kind: ir.AttrNoCapture})
		case a.Kind == "uwtable":
			out = append(out, ir.Attr{Kind: a.Kind})
		}
	}
	if t == nil && c.release < 16 && list.Has(ir.AttrMemory) {
		out = withEffectKeywords(out, list.Effects())
	}
	return out
}

// keeps reports whether the release reads the attribute as it is.
func (c *converter) keeps(a ir.Attr, t *ir.Type) bool {
	if a.Type != nil {
		c.checkType(a.Type)
	}
	if a.Kind == "nooutline" {
		return a.Quoted == (c.release < 23)
	}
	if a.Quoted {
		return a.Kind != "frame-pointer" ||
			(a.Text != "reserved" || c.release >= 19) && (a.Text != "non-leaf-no-reserve" || c.release >= 22)
	}
	if described, _ := spec.Attr(a.Kind); described.Since > c.release {
		return false
	}
	switch a.Kind {
	case ir.AttrMemory:
		return c.effects(a.Memory) == a.Memory
	case ir.AttrAlign:
		return c.release >= 14 || a.Ints[0] == c.alignment(a.Ints[0]) && (t == nil || !t.IsVector())
	case ir.AttrDeadOnReturn:
		return c.release >= 23 || a.Ints == nil
	case ir.AttrRange:
		return c.release >= 20 || !a.Ranges[0].Lo.Eq(a.Ranges[0].Hi)
	case ir.AttrNoFPClass:
		return c.release >= 20 || t.Kind != ir.StructKind
	case "uwtable":
		return c.release >= 15 || a.Text == ""
	}
	return true
}

// denormalModes respells the attributes that say what becomes of subnormals. Release 23 ignores the old ones in a text.
func (c *converter) denormalModes(list ir.Attrs) ir.Attrs {
	const forAll, forFloat = "denormal-fp-math", "denormal-fp-math-f32"
	if c.release < 23 {
		env := list.Find(ir.AttrDenormalEnv)
		if env == nil {
			return list
		}
		out := list.Without(ir.AttrDenormalEnv, forAll, forFloat)
		for part := range strings.SplitSeq(env.Text, ", ") {
			mode, isFloat := strings.CutPrefix(part, "float: ")
			if !strings.Contains(mode, "|") {
				mode += "|" + mode
			}
			mode = strings.NewReplacer("|", ",", "preservesign", "preserve-sign", "positivezero", "positive-zero").Replace(mode)
			out = append(out, ir.Attr{Kind: map[bool]ir.AttrKind{false: forAll, true: forFloat}[isFloat], Quoted: true, Text: mode})
		}
		return out
	}
	var parts []string
	for i, key := range []string{forAll, forFloat} {
		if mode, _ := list.Quoted(key); oldDenormalMode.MatchString(mode) {
			parts = append(parts, []string{"", "float: "}[i]+strings.NewReplacer(",", "|", "-", "").Replace(mode))
		}
	}
	if parts == nil {
		return list
	}
	return list.Without(forAll, forFloat).With(ir.Attr{Kind: ir.AttrDenormalEnv, Text: strings.Join(parts, ", ")})
}

var oldDenormalMode = regexp.MustCompile(`^(ieee|preserve-sign|positive-zero|dynamic)(,(ieee|preserve-sign|positive-zero|dynamic))?$`)

// effects merges the kinds of memory that the release does not tell apart.
func (c *converter) effects(e ir.MemoryEffects) ir.MemoryEffects {
	if c.release < 22 {
		for _, access := range e.Target {
			if access != e.Other {
				e.Inaccessible |= access
			}
		}
	}
	if c.release < 21 {
		e.Other |= e.Errno
		e.Errno = e.Other
	}
	if c.release < 22 {
		e.Target = [2]ir.Access{e.Other, e.Other}
	}
	return e
}

// withEffectKeywords says as much of e as the keywords of releases before 16 can.
func withEffectKeywords(list ir.Attrs, e ir.MemoryEffects) ir.Attrs {
	list = list.Without(ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly,
		ir.AttrArgMemOnly, ir.AttrInaccessibleMemOnly, ir.AttrInaccessibleOrArgMem)
	switch e.Any() {
	case ir.NoAccess:
		return append(list, ir.Attr{Kind: ir.AttrReadNone})
	case ir.Read:
		list = append(list, ir.Attr{Kind: ir.AttrReadOnly})
	case ir.Write:
		list = append(list, ir.Attr{Kind: ir.AttrWriteOnly})
	}
	switch {
	case e.Other|e.Errno != ir.NoAccess:
		return list
	case e.Inaccessible|e.Target[0]|e.Target[1] == ir.NoAccess:
		return append(list, ir.Attr{Kind: ir.AttrArgMemOnly})
	case e.Arg == ir.NoAccess:
		return append(list, ir.Attr{Kind: ir.AttrInaccessibleMemOnly})
	}
	return append(list, ir.Attr{Kind: ir.AttrInaccessibleOrArgMem})
}
