// Package verify checks that a module is well formed, so that whatever
// interprets, encodes or transforms it can rely on its shape.
//
// It accepts what any of releases 13 to 23 accepts. It checks every rule that
// bears on the meaning of code; it does not look into debug information,
// alias-analysis metadata, inline assembly or intrinsics that are not modelled.
package verify

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// An Error is the first broken rule.
type Error struct {
	Line  int    // in the file that the culprit was read from, else 0
	Cause string // names the symbol and the instruction
}

func (e *Error) Error() string { return e.Cause }

// Read parses and verifies a file. Its errors are of type *asm.Error.
func Read(name string, src []byte) (*ir.Module, error) {
	m, err := asm.Parse(name, src)
	if err != nil {
		return nil, err
	}
	return located(name, src, m)
}

// ReadPasted is Read for a person's file, which asm.ParsePasted reads.
func ReadPasted(name string, src []byte) (*ir.Module, asm.Omissions, error) {
	m, omitted, err := asm.ParsePasted(name, src)
	if err == nil {
		m, err = located(name, src, m)
	}
	return m, omitted, err
}

// ReadPartly is ReadPasted, but does without what it cannot read, as asm.ParsePartly does.
func ReadPartly(name string, src []byte) (*ir.Module, asm.Omissions, error) {
	if m, omitted, err := ReadPasted(name, src); err == nil {
		return m, omitted, nil
	}
	return asm.ParsePartly(name, src, func(m *ir.Module) error {
		_, err := located(name, src, m)
		return err
	})
}

// located verifies a module, and places any error in the text that it was read from.
func located(name string, src []byte, m *ir.Module) (*ir.Module, error) {
	if broken, ok := errors.AsType[*Error](Module(m)); ok {
		line := max(broken.Line, 1)
		return nil, &asm.Error{File: name, Line: line, Column: indentation(src, line) + 1, Cause: broken.Cause}
	}
	return m, nil
}

func indentation(src []byte, line int) int {
	for text := range bytes.Lines(src) {
		if line--; line == 0 {
			return len(text) - len(bytes.TrimLeft(text, " \t"))
		}
	}
	return 0
}

// Module checks a whole module. Its error is an *Error.
func Module(m *ir.Module) error {
	return newVerifier(m).run(func(v *verifier) {
		for s := range m.Symbols() {
			v.checkSymbol(s)
		}
		v.symbol = nil
		for _, named := range m.NamedMetadata {
			v.namedMetadata(named)
		}
	})
}

// Function checks one function, but not the symbols that it uses. Its error is an *Error.
func Function(f *ir.Function) error {
	return newVerifier(f.Module()).run(func(v *verifier) { v.checkSymbol(f) })
}

// A verifier panics with an *Error at the first broken rule, so that each
// check may rely on those before it.
type verifier struct {
	module *ir.Module // nil for a function that is in none
	layout *ir.Layout
	facts  map[*ir.Type]typeFacts
	// settled holds the aliases that are known to lead to no cycle.
	settled map[*ir.Alias]bool

	// What is being checked.
	symbol ir.Symbol
	in     *ir.Instr
	line   int32
	// printable is set once in has the operands that the writer expects.
	printable bool
}

func newVerifier(m *ir.Module) *verifier {
	v := &verifier{module: m, layout: ir.DefaultLayout, facts: map[*ir.Type]typeFacts{}, settled: map[*ir.Alias]bool{}}
	if m != nil {
		v.layout = m.Layout
	}
	return v
}

func (v *verifier) run(checks func(*verifier)) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = r
		default:
			panic(r)
		}
	}()
	checks(v)
	return nil
}

func (v *verifier) require(ok bool, format string, args ...any) {
	if !ok {
		v.fail(format, args...)
	}
}

func (v *verifier) fail(format string, args ...any) {
	cause, line := fmt.Sprintf(format, args...), v.line
	if v.symbol != nil {
		cause = fmt.Sprintf("in %s: %s", v.names().Value(v.symbol), cause)
	}
	if v.in != nil && v.in.Line != 0 {
		line = v.in.Line
	}
	if v.in != nil && v.printable {
		cause += fmt.Sprintf(": %.200s", v.names().Instr(v.in))
	}
	panic(&Error{Line: int(line), Cause: cause})
}

func (v *verifier) names() *asm.Scope {
	f, _ := v.symbol.(*ir.Function)
	return asm.Names(f)
}

// typeFacts is what a walk over all the parts of a type finds.
type typeFacts struct{ sized, scalable bool }

func (v *verifier) factsOf(t *ir.Type) typeFacts {
	if !t.IsAggregate() {
		return typeFacts{t.Kind == ir.TargetKind || t.Sized(), t.Scalable}
	}
	facts, known := v.facts[t]
	if known {
		return facts
	}
	facts.sized = !t.Opaque
	for part := range t.Parts() {
		inner := v.factsOf(part)
		facts = typeFacts{facts.sized && inner.sized, facts.scalable || inner.scalable}
	}
	for _, field := range t.Fields { // offsets must be all fixed or all multiples of vscale
		facts.sized = facts.sized && (!facts.scalable || field == t.Fields[0])
	}
	v.facts[t] = facts
	return facts
}

func (v *verifier) requireSized(t *ir.Type) {
	v.require(t != nil && v.factsOf(t).sized, "%v has no size", t)
}

func (v *verifier) requireType(value ir.Value, want *ir.Type) {
	if value.Type() != want {
		v.fail("%s has type %v, where %v is needed", v.names().Value(value), value.Type(), want)
	}
}

func (v *verifier) requireAlignment(align uint64) {
	if align&(align-1) != 0 || align > 1<<32 {
		v.fail("the alignment %d is not a power of two up to 2^32", align)
	}
}

// sameLanes reports whether a and b are both scalars, or vectors of one length.
func sameLanes(a, b *ir.Type) bool {
	return a.IsVector() == b.IsVector() && a.Lanes(1) == b.Lanes(1) && a.Scalable == b.Scalable
}
