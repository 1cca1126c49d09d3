// Package csource writes a reduced case, with the input on which it fails, as a C program that checks its own result.
//
// It writes what it can, and leaves it to Clang and the interpreter to say whether that is a program, and a defined one.
package csource

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// ErrNotC is the error for a case that has something which C cannot say.
var ErrNotC = errors.New("it cannot be said in C")

type writer struct {
	layout *ir.Layout
	exact  bool
	// types has the typedefs in an order in which C can read them.
	types []string
	named map[string]bool
	names map[ir.Value]string
	taken map[string]bool
	body  strings.Builder
	err   error
}

// Write returns a program whose main gives 0 if f does on the input what it did in the outcome, and otherwise 1.
// With exact, its narrow integers are of types that C does not promote, which is less ordinary but closer to the IR.
func Write(f *ir.Function, in *runs.Input, did *runs.Outcome, exact bool) ([]byte, error) {
	w := &writer{exact: exact, layout: f.Module().Layout, named: map[string]bool{}, names: map[ir.Value]string{}, taken: map[string]bool{"main": true, "wrong": true}}
	if did.Ending != runs.Returned {
		return nil, ErrNotC
	}
	reached := ir.Reach(f)
	w.line("static int wrong;")
	for _, s := range reached {
		switch s := s.(type) {
		case *ir.Global:
			w.line("_Alignas(%d) char %s[%d];", max(s.Align, w.layout.Align(s.ValueType)), w.name(s), w.layout.AllocSize(s.ValueType))
		case *ir.Function:
			if s != f && !s.IsIntrinsic() {
				w.line("%s;", w.head(s))
			}
		default:
			w.refuse("an alias")
		}
	}
	for _, s := range reached {
		if g, ok := s.(*ir.Function); ok && !g.IsDeclaration() {
			w.function(g)
		} else if ok && !g.IsIntrinsic() {
			w.external(g, did.Calls)
		}
	}
	w.main(f, in, did)
	return []byte(strings.TrimLeft(strings.Join(w.types, "")+"\n"+w.body.String(), "\n")), w.err
}

// IsRight reports whether a traced run of such a program's IR gave 0, and was free of
// arithmetic that gives poison: in C that is undefined behaviour, even if nothing comes of it.
func IsRight(run *runs.Outcome) bool {
	return run.Ending == runs.Returned && run.Result[0].Bits.IsZero() && !slices.ContainsFunc(run.Trace, func(s runs.TraceStep) bool {
		computes := s.At.Op.IsBinary() || s.At.Op.IsCast() || len(s.Value) == 1
		return computes && slices.ContainsFunc(s.Value, func(l runs.Lane) bool { return l.State == runs.Poison })
	})
}

// isNested reports whether an instruction is written where it is used, so that the arm of a select is computed only if it is chosen.
func isNested(in *ir.Instr) bool {
	if len(in.Uses()) != 1 || !in.Op.IsBinary() && !in.Op.IsCast() {
		return false
	}
	user := in.Uses()[0].User
	return user.Parent() == in.Parent() && (user.Op == ir.Select || isNested(user))
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.body, format+"\n", args...) }

// refuse gives up, and returns a word to go on with.
func (w *writer) refuse(what string) string {
	if w.err == nil {
		w.err = fmt.Errorf("%s: %w", what, ErrNotC)
	}
	return "0"
}

var floats = map[*ir.Type][2]string{
	ir.Half: {"f16", "_Float16"}, ir.BFloat: {"bf16", "__bf16"}, ir.Float: {"f32", "float"}, ir.Double: {"f64", "double"},
	ir.X86FP80: {"f80", "long double"}, ir.FP128: {"f128", "__float128"},
}

var integers = map[int]string{8: "char", 16: "short", 32: "int", 64: "long long"}

// typeOf names a type, with its integers unsigned.
func (w *writer) typeOf(t *ir.Type) string { return w.spell(t, false) }

// spell names a type. A vector of i1 is one of bytes that are 0 or -1.
func (w *writer) spell(t *ir.Type, signed bool) string {
	letter, sign := "u", "unsigned "
	if signed {
		letter, sign = "s", "signed "
	}
	switch {
	case t.IsVoid():
		return "void"
	case t == ir.I1:
		return "_Bool"
	case t.IsPointer():
		return w.define("ptr", "char *")
	case t.IsInt() && integers[t.Bits] != "" && (!w.exact || t.Bits > 16):
		return w.define(fmt.Sprint(letter, t.Bits), sign+integers[t.Bits])
	case t.IsInt():
		return w.define(fmt.Sprint(letter, t.Bits), fmt.Sprintf("%s_BitInt(%d)", sign, t.Bits))
	case t.IsFloat():
		return w.define(floats[t][0], floats[t][1])
	case t.IsVector() && t.Elem == ir.I1:
		return w.spell(t.WithScalar(ir.I8), true)
	case t.IsVector() && !t.Scalable:
		lane := w.spell(t.Elem, signed)
		return w.define(fmt.Sprint(lane, "x", t.Len), fmt.Sprintf("%s __attribute__((ext_vector_type(%d)))", lane, t.Len))
	case t.IsAggregate() && t.Members() <= mostMembers:
		name, members := "struct", ""
		for i := range t.Members() {
			name, members = name+"_"+w.typeOf(t.Member(i)), members+fmt.Sprintf(" %s m%d;", w.typeOf(t.Member(i)), i)
		}
		if t.Packed {
			return w.define("packed_"+name, "struct __attribute__((packed)) {"+members+" }")
		}
		return w.define(name, "struct {"+members+" }")
	}
	return w.refuse("the type " + t.String())
}

const mostMembers = 16

func (w *writer) define(name, definition string) string {
	if !w.named[name] {
		w.named[name], w.types = true, append(w.types, fmt.Sprintf("typedef %s %s;\n", definition, name))
	}
	return name
}

// name returns an identifier for a symbol or a local value.
func (w *writer) name(v ir.Value) string {
	if w.names[v] == "" {
		stem := "v"
		switch v := v.(type) {
		case ir.Symbol:
			stem = v.Info().Name
		case *ir.Param:
			stem = v.Name
		}
		if strings.Trim(stem, "abcdefghijklmnopqrstuvwxyz") != "" || len(stem) != 1 && stem != "ext" && stem != "callee" {
			stem = "v"
		}
		name := stem
		for n := 1; w.taken[name] || name == "v"; n++ {
			name = fmt.Sprint(stem, n)
		}
		w.names[v], w.taken[name] = name, true
	}
	return w.names[v]
}

func (w *writer) head(f *ir.Function) string {
	var params []string
	for _, p := range f.Params {
		kind := w.spell(p.Type(), p.Attrs.Has(ir.AttrSignExt))
		if p.Attrs.Has(ir.AttrNoAlias) {
			kind += " restrict"
		}
		if p.Attrs.Has(ir.AttrByVal) || f.Sig.Variadic {
			w.refuse("byval or a variadic function")
		}
		params = append(params, kind+" "+w.name(p))
	}
	if params == nil {
		params = []string{"void"}
	}
	head := fmt.Sprintf("%s %s(%s)", w.spell(f.Result(), f.RetAttrs.Has(ir.AttrSignExt)), w.name(f), strings.Join(params, ", "))
	if f.Linkage.IsLocal() {
		return "static " + head
	}
	return head
}

func (w *writer) function(f *ir.Function) {
	w.line("\n%s {", w.head(f))
	if len(f.Blocks) > 1 {
		for in := range f.Instrs() {
			if in.Op == ir.Phi {
				w.line("  %s %s, next_%[2]s;", w.typeOf(in.Type()), w.name(in))
			} else if !in.Type().IsVoid() && !isNested(in) {
				w.line("  %s %s;", w.typeOf(in.Type()), w.name(in))
			}
		}
	}
	for in := range f.Instrs() {
		if b := in.Parent(); b != f.Entry() && in == b.First() {
			w.line("%s:;", label(b))
		}
		if isNested(in) {
			continue
		}
		switch expression := w.instruction(in); {
		case expression == "":
		case in.Type().IsVoid():
			w.line("  %s;", expression)
		case len(f.Blocks) > 1:
			w.line("  %s = %s;", w.name(in), expression)
		default:
			w.line("  %s %s = %s;", w.typeOf(in.Type()), w.name(in), expression)
		}
	}
	w.line("}")
}

func label(b *ir.Block) string { return fmt.Sprint("block", slices.Index(b.Parent().Blocks, b)) }

// jump gives the phis of a block their next values, and goes there.
func (w *writer) jump(from, to *ir.Block) string {
	text := ""
	for in := to.First(); in.Op == ir.Phi; in = in.Next() {
		text += fmt.Sprintf("next_%s = %s; ", w.name(in), w.value(in.IncomingValue(from)))
	}
	return "{ " + text + "goto " + label(to) + "; }"
}

func (w *writer) control(in *ir.Instr) {
	from := in.Parent()
	switch {
	case in.Op == ir.Ret && len(in.Args()) == 0:
		w.line("  return;")
	case in.Op == ir.Ret:
		w.line("  return %s;", w.value(in.Arg(0)))
	case in.Op == ir.Br && len(in.Args()) == 0:
		w.line("  %s", w.jump(from, in.Succs()[0]))
	case in.Op == ir.Br:
		w.line("  if (%s) %s else %s", w.value(in.Arg(0)), w.jump(from, in.Succs()[0]), w.jump(from, in.Succs()[1]))
	case in.Op == ir.Switch:
		w.line("  switch (%s) {", w.value(in.Arg(0)))
		for i := 1; i < len(in.Args()); i++ {
			w.line("  case %s: %s", w.value(in.Arg(i)), w.jump(from, in.Succs()[i]))
		}
		w.line("  default: %s\n  }", w.jump(from, in.Succs()[0]))
	case in.Op == ir.Unreachable:
		w.line("  __builtin_unreachable();")
	default:
		w.refuse(in.Op.String())
	}
}
