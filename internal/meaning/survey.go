package meaning

import (
	"cmp"
	"iter"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Survey yields the row of each construct in the symbols, which are of one
// module, and of those that hold for that whole module. It may repeat itself.
func Survey(release ir.Release, symbols []ir.Symbol) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		m := symbols[0].Info().Module()
		s := &surveyor{release: release, layout: m.Layout, yield: yield}
		for _, symbol := range symbols {
			s.symbol(symbol)
		}
		for name := range m.Flags() {
			s.note(ModuleFlag, name)
		}
		for key := range m.Layout.Fields() {
			if s.unstable || Lookup(release, Construct{LayoutField, key}).Standing != Bar {
				s.note(LayoutField, key)
			}
		}
	}
}

// First returns the first row, of all that f reaches, for which is holds.
func First(release ir.Release, f *ir.Function, is func(Row) bool) (Row, bool) {
	for r := range Survey(release, ir.Reach(f)) {
		if is(r) {
			return r, true
		}
	}
	return Row{}, false
}

// Objection says what in a pair of functions bars a proof, or returns "".
// If the two are the same, only what has no row does.
func Objection(release ir.Release, source, target *ir.Function, same bool) string {
	if same {
		return objection(release, source, Unlisted)
	}
	return cmp.Or(objection(release, source, Bar), objection(release, target, Promise))
}

func objection(release ir.Release, f *ir.Function, least Standing) string {
	if r, found := First(release, f, func(r Row) bool { return r.Standing >= least }); found {
		return r.Objection()
	}
	return ""
}

type surveyor struct {
	release ir.Release
	layout  *ir.Layout
	yield   func(Row) bool
	stopped bool
	// The opcodes and flags that have been yielded, since most instructions repeat them.
	opcodes [256]bool
	flags   ir.Flags
	// unstable is set once a non-integral pointer has been met.
	unstable bool
}

func (s *surveyor) note(kind Kind, name string) {
	s.stopped = s.stopped || !s.yield(Lookup(s.release, Construct{kind, name}))
}

func (s *surveyor) noteIf(present bool, kind Kind, name string) {
	if present {
		s.note(kind, name)
	}
}

func (s *surveyor) symbol(symbol ir.Symbol) {
	info := symbol.Info()
	f, isFunction := symbol.(*ir.Function)
	if isFunction && f.Intrinsic() != ir.NoIntrinsic {
		return // LLVM gives an intrinsic its attributes itself, whatever the declaration says.
	}
	s.note(Linkage, info.Linkage.String())
	s.noteIf(info.Preemption != "", Property, string(info.Preemption))
	s.noteIf(info.Unnamed != "", Property, string(info.Unnamed))
	s.noteIf(info.Visibility != "", Property, "visibility")
	s.noteIf(info.DLLStorage != "", Property, "dllstorage")
	s.noteIf(info.ThreadLocal != "", Property, "thread_local")
	s.noteIf(info.Section != "", Property, "section")
	s.noteIf(info.Partition != "", Property, "partition")
	s.noteIf(info.Comdat != nil, Property, "comdat")
	s.noteIf(info.Align != 0, Property, "alignment")
	s.metadata(info.Metadata)
	switch symbol := symbol.(type) {
	case *ir.Function:
		s.function(symbol)
	case *ir.Alias:
		s.noteIf(symbol.IFunc, Property, "ifunc")
		s.noteIf(!symbol.IFunc, Property, "alias")
		s.value(symbol.Target)
	case *ir.Global:
		s.noteIf(symbol.Constant, Property, "constant")
		s.noteIf(symbol.ExternallyInitialized, Property, "externally_initialized")
		s.noteIf(symbol.CodeModel != "", Property, "code_model")
		for _, word := range symbol.Sanitizers {
			s.note(Attribute, string(word))
		}
		s.attrs(symbol.Attrs)
		s.value(symbol.Init)
	}
}

func (s *surveyor) function(f *ir.Function) {
	s.noteIf(f.PreferredAlign != 0, Property, "prefalign")
	s.noteIf(f.GC != "", Property, "gc")
	s.noteIf(f.Prefix != nil, Property, "prefix")
	s.noteIf(f.Prologue != nil, Property, "prologue")
	s.noteIf(f.Personality != nil, Property, "personality")
	s.noteIf(f.Conv != ir.CConv, Property, "convention")
	s.attrs(f.Attrs)
	s.attrs(f.RetAttrs)
	for _, p := range f.Params {
		s.attrs(p.Attrs)
	}
	for in := range f.Instrs() {
		if s.stopped {
			return
		}
		s.instr(in)
	}
}

func (s *surveyor) instr(in *ir.Instr) {
	if !s.opcodes[in.Op] {
		s.opcodes[in.Op] = true
		s.note(Instruction, in.Op.String())
	}
	for flag := range (in.Flags &^ s.flags).All() {
		s.note(Flag, flag.String())
	}
	s.flags |= in.Flags
	s.noteIf(in.InRange != nil || in.Op == ir.GetElementPtr && in.Indices != nil, Flag, "inrange")
	if a := in.Atomic; a != nil {
		s.note(Flag, a.Ordering.String())
		s.noteIf(a.Scope != "", Flag, "syncscope")
	}
	if in.Call != nil {
		s.call(in)
	}
	s.metadata(in.Metadata)
	for _, arg := range in.Args() {
		s.value(arg)
	}
}

func (s *surveyor) call(in *ir.Instr) {
	c := in.Call
	s.noteIf(c.Tail != ir.NoMarker, Flag, [...]string{ir.Tail: "tail", ir.MustTail: "musttail", ir.NoTail: "notail"}[c.Tail])
	s.attrs(c.Attrs)
	s.attrs(c.RetAttrs)
	for _, attrs := range c.ArgAttrs {
		s.attrs(attrs)
	}
	kind := Bundle
	if c.Bundles != nil && in.Intrinsic() == ir.Assume {
		kind = Assumption
	}
	for _, b := range c.Bundles {
		s.note(kind, b.Tag)
	}
}

func (s *surveyor) value(v ir.Value) {
	if v == nil {
		return
	}
	if t := v.Type().Scalar(); t.IsPointer() && t.AddrSpace != 0 && s.layout.NonIntegral(t.AddrSpace) {
		s.unstable = true
	}
	switch k, ok := v.(*ir.Const); {
	case !ok:
	case k.Kind == ir.ExprConst:
		s.instr(k.Expr)
	default:
		for _, member := range k.Elems {
			s.value(member)
		}
	}
}

func (s *surveyor) attrs(attrs ir.Attrs) {
	for i := range attrs {
		if a := &attrs[i]; !IsOff(a) {
			s.note(Attribute, OfAttr(a).Name)
		}
	}
}

// IsOff reports whether an attribute has the value that its absence stands for.
func IsOff(a *ir.Attr) bool {
	isDenormal := a.Kind == ir.AttrDenormalEnv || a.Quoted && strings.HasPrefix(string(a.Kind), "denormal-fp-math")
	return a.Quoted && a.Text == "false" || isDenormal && !a.FlushesSubnormals()
}

// Unread says why something that f reaches could not be read, or returns "".
func Unread(f *ir.Function) string {
	if !f.Module().Partial {
		return ""
	}
	var lists []ir.Attrs
	for _, s := range ir.Reach(f) {
		switch s := s.(type) {
		case *ir.Global:
			lists = append(lists, s.Attrs)
		case *ir.Function:
			lists = append(lists, s.Attrs)
			for in := range s.Instrs() {
				if in.Call != nil {
					lists = append(lists, in.Call.Attrs)
				}
			}
		}
	}
	for _, attrs := range lists {
		if why, ok := attrs.Quoted(string(ir.AttrUnread)); ok {
			return "cannot read " + why
		}
	}
	return ""
}

func (s *surveyor) metadata(list ir.Attachments) {
	for _, md := range list {
		s.note(Metadata, string(md.Kind))
		if md.Kind == ir.MetaLoop {
			for name := range md.Node.Properties() {
				s.note(Metadata, name)
			}
		}
	}
}
