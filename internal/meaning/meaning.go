// Package meaning says which parts of LLVM's IR are modelled.
//
// The world is closed. Each instruction, flag, attribute, metadata kind,
// linkage, operand bundle, module flag and data-layout field has a row that
// calls it modelled, harmless or a bar to a proof, and whatever has no row is a
// bar. The interpreter, the encoder and the backend check ask this table, and
// keep no lists of their own.
package meaning

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Kind is a family of constructs.
type Kind uint8

// The kinds.
const (
	Instruction Kind = iota
	// Flag is a keyword of an instruction.
	Flag
	Attribute
	// Metadata is an attachment, or a property in a loop's attachment.
	Metadata
	Linkage
	// Property is what a symbol has beside its linkage and attributes.
	Property
	// Bundle is an operand bundle of any call but llvm.assume, and Assumption one of that.
	Bundle
	Assumption
	ModuleFlag
	LayoutField
)

func (k Kind) String() string {
	return [...]string{
		"instruction", "flag", "attribute", "metadata", "linkage", "symbol property", "operand bundle", "assumption",
		"module flag", "data-layout field",
	}[k]
}

// Construct is one word of the IR.
type Construct struct {
	Kind Kind
	// Name is the word as it is written. That of a quoted attribute has its quotes.
	Name string
}

func (c Construct) String() string {
	if c.Kind == Metadata {
		return "!" + c.Name
	}
	return "the " + c.Kind.String() + " " + c.Name
}

// OfAttr returns the construct that an attribute is.
func OfAttr(a *ir.Attr) Construct {
	if a.Quoted {
		return Construct{Attribute, `"` + string(a.Kind) + `"`}
	}
	return Construct{Attribute, string(a.Kind)}
}

// Standing says what a verdict may rest on where a construct occurs.
type Standing uint8

// The standings. All from Promise on bar a proof.
const (
	// Modelled has its whole meaning in the interpreter and in the encoder.
	Modelled Standing = iota
	// Interpreted has it in the interpreter. The solver ignores it in the source, and in the target gives a bounded proof.
	Interpreted
	// Harmless does not change what a program may do.
	Harmless
	// Promise is not checked. Ignoring it makes a program more defined, so only the target's is a bar.
	Promise
	// Bar is ignored in a run, and is a bar on either side.
	Bar
	// Refused cannot be run at all.
	Refused
	// Unlisted is the standing of whatever has no row. It is a bar even where nothing has changed.
	Unlisted
)

// Row is what is known of one construct. A name that ends in * stands for all that begin so.
type Row struct {
	Construct
	Standing Standing
	// Since is the first release that has the construct.
	Since ir.Release
	// Why is what a modelled construct means, why a harmless one is so, or what is missing for a bar.
	Why string
	// Inexecutable is set if machine code that has the construct cannot be held to the interpreter.
	Inexecutable bool
}

// group is rows that differ only in their names, which spaces separate. An
// underscore after a backslash is a space in a name, and name@N came with release N.
type group struct {
	standing   Standing
	names, why string
}

var (
	rows     []Row
	exact    = map[Construct]int{}
	prefixes []int
)

func init() {
	for kind, groups := range table {
		for _, g := range groups {
			for word := range strings.FieldsSeq(g.names) {
				r := newRow(Kind(kind), word, g)
				if strings.Contains(r.Name, "*") {
					prefixes = append(prefixes, len(rows))
				}
				exact[r.Construct], rows = len(rows), append(rows, r)
			}
		}
	}
}

func newRow(kind Kind, word string, g group) Row {
	name, since, _ := strings.Cut(strings.ReplaceAll(word, `\_`, " "), "@")
	r := Row{Construct: Construct{kind, name}, Standing: g.standing, Why: g.why}
	r.Since = cmp.Or(releaseNamed(since), attributeSince(r.Construct), ir.Oldest)
	r.Inexecutable = g.standing == Refused || slices.Contains(inexecutable, r.Construct)
	return r
}

// Rows returns the table, kind by kind. The slice is read-only.
func Rows() []Row { return rows }

// Lookup returns the row of a construct in a release. A release that lacks a
// keyword cannot read it, so there the later rule applies. Metadata, bundles and
// quoted attributes that it lacks, it carries along without a meaning.
func Lookup(release ir.Release, c Construct) Row {
	i, ok := exact[c]
	for _, at := range prefixes {
		if ok {
			break
		}
		prefix, _, _ := strings.Cut(rows[at].Name, "*")
		i, ok = at, rows[at].Kind == c.Kind && strings.HasPrefix(c.Name, prefix)
	}
	freeText := c.Kind == Metadata || c.Kind == Bundle || c.Kind == Assumption || strings.HasPrefix(c.Name, `"`)
	if !ok || freeText && release < rows[i].Since {
		return Row{Construct: c, Standing: Unlisted}
	}
	r := rows[i]
	r.Construct = c
	return r
}

// Objection says, of a row that bars a proof, why.
func (r Row) Objection() string {
	switch r.Standing {
	case Unlisted:
		return r.String() + " has no known meaning"
	case Promise, Interpreted:
		return r.String() + " is not checked"
	default:
		return r.String() + " is not modelled"
	}
}
