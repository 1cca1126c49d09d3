// Package cause says what a reduced case shows about the fault behind it, and
// whether another case shows the same.
//
// Reduction has taken away all that the fault can do without. So what is left, down
// to a flag or an odd width, is something that it needs, or the scaffolding that makes it visible.
package cause

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// Evidence is what a case shows. Each list is sorted.
type Evidence struct {
	// Operations are those of the source, with one name for those that a compiler usually treats alike.
	Operations []string
	// Names are the own names of those that are its core.
	Names []string
	// Conditions are its unusual types, constants, flags and attributes.
	Conditions []string
	forms      []string
	// Rewrite is nil unless an optimizer is at fault.
	*Rewrite
}

// Of returns the evidence of a source, and of what an optimizer made of it unless that is nil.
func Of(source, target *ir.Function) *Evidence {
	e, operations := &Evidence{Conditions: Conditions(source), forms: formsOf(source)}, set{}
	for in := range instrs(source) {
		if name := family(in); name != "" {
			operations.add(name)
		}
	}
	e.Operations = operations.sorted()
	core, names := e.Core(), set{}
	for in := range instrs(source) {
		if slices.Contains(core, family(in)) {
			names.add(operation(in))
		}
	}
	if e.Names = names.sorted(); target != nil {
		e.Rewrite = between(source, target)
	}
	return e
}

// operation is an instruction's own name, or that of the intrinsic or library function that it calls.
func operation(in *ir.Instr) string {
	switch callee := in.CalledFunction(); {
	case instrKind(in) == "":
		return ""
	case in.Intrinsic() != ir.NoIntrinsic:
		return strings.TrimPrefix(in.Intrinsic().String(), "llvm.")
	case callee != nil && (callee.IsIntrinsic() || IsLibrary(callee)):
		return overloads.ReplaceAllString(strings.TrimPrefix(callee.Name, "llvm."), "")
	}
	return in.Op.String()
}

var overloads = regexp.MustCompile(`(?:\.(?:(?:nx)?v\d+)?(?:i|f|bf|p)\d+)+$`)

// IsLibrary reports whether a compiler knows a function by its name.
func IsLibrary(f *ir.Function) bool {
	_, known := meaning.LibraryOf(f)
	return known
}

var siblings = map[string]string{
	"memmove": "memcpy", "cttz": "ctlz", "llrint": "lround", "llround": "lround", "lrint": "lround", "fptoui_sat": "fptosi_sat",
	"sext": "zext", "invoke": "call", "fmuladd": "fma",
}

// family is one name for the operations that a fault seldom tells apart.
func family(in *ir.Instr) string {
	kind := instrKind(in)
	if kind == "call" {
		return operation(in)
	} else if in.Op == ir.AtomicRMW && in.Atomic.RMW >= ir.RMWMax && in.Atomic.RMW <= ir.RMWUMin {
		return "atomic minmax"
	}
	return cmp.Or(siblings[kind], kind)
}

// scaffolding only carries values to where a fault strikes, or from there to where it is seen.
var scaffolding = strings.Fields(`alloca bitcast br call extractelement extractvalue freeze getelementptr insertelement insertvalue
	landingpad lifetime_end lifetime_start load phi resume shufflevector store trunc unreachable zext`)

// Core returns the operations that are not scaffolding, or all if there are none.
func (e *Evidence) Core() []string {
	if core := without(e.Operations, scaffolding); len(core) > 0 {
		return core
	}
	return e.Operations
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}

func within(words, others []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(others, word) })
}

// MayHold reports whether a case, reduced or not, has all that the fault of e needs.
func (e *Evidence) MayHold(other *Evidence) bool {
	return within(e.Core(), other.Operations) && within(e.Conditions, other.Conditions) && (e.Rewrite != nil || within(e.forms, other.forms))
}

// Explains reports whether another reduced case was rewritten as e was, or for a backend, needs just what e does.
func (e *Evidence) Explains(other *Evidence) bool {
	switch core := e.Core(); {
	case (e.Rewrite == nil) != (other.Rewrite == nil):
		return false
	case e.Rewrite != nil:
		// What e could not do without, the other has too, or else something in its place.
		lacking := len(without(core, other.Operations))
		return within(e.Conditions, other.Conditions) && e.isLike(other.Rewrite) && 2*lacking <= len(core) && lacking <= len(without(other.Operations, e.Operations))
	}
	unusual := without(other.Conditions, e.Conditions)
	return e.MayHold(other) && within(without(other.Operations, scaffolding), e.Operations) && len(without(unusual, kindsOfType)) == len(unusual)
}

// Distance counts what only one of two cases shows.
func (e *Evidence) Distance(other *Evidence) int {
	n := apart(e.Operations, other.Operations) + apart(e.Names, other.Names) + apart(e.Conditions, other.Conditions) + apart(e.forms, other.forms)
	if e.Rewrite != nil && other.Rewrite != nil {
		n += apart(e.changes, other.changes)
	}
	return n
}

func apart(a, b []string) int { return len(without(a, b)) + len(without(b, a)) }
