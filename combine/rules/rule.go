// Package rules gives rewrite rules their meaning. One compiled Rule serves
// both a Set, which rewrites functions with it, and its Instances, whose
// obligations a prover checks. Both build the replacement with the same code
// and evaluate the same terms, so the text that runs is the text that is proved.
//
// Whatever the matcher accepts beyond the letter of a pattern only gives the
// source more behaviours than the obligation's source has: more flags, or
// poison and undef lanes in a constant. docs/rules.md has the argument.
//
// A Rule and a Set are immutable, and may be used by many goroutines.
package rules

import (
	"fmt"

	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
	"github.com/irrefute/irrefute/ir"
)

// MaxBytes is the size of the largest rule file.
const MaxBytes = syntax.MaxBytes

// Limits on one rule.
const (
	maxVariables = 8
	maxValues    = 32 // inputs, symbolic constants and instructions
	maxCommuted  = 8  // commutative instructions in the source
	maxTermSize  = 2048
)

// Rule is a rewrite that has been checked for form, though not for truth.
type Rule struct {
	text *syntax.Rule

	variables      []variable
	values         []*value
	source, target []*node
	clauses        []clause
	comparisons    []static // of widths; instances lie on both sides of each
	bounded        static   // which instances the declared bound covers

	lifts    bool     // it is written for scalars, and holds lane by lane
	optional ir.Flags // written with a question mark
	commuted int      // how many source instructions can be read either way round
	needs    uint64   // what the root's operands must be; see shapeOf
	literals []int    // the numbers in the text, with the widths of its fixed types
	mentions mention
}

// mention is a set of the things, beyond its variables, that a rule looks at.
type mention uint8

const (
	mentionsByteOrder mention = 1 << iota
	mentionsVScale
	mentionsMask
	mentionsDemand
	mentionsRoot // in a clause
)

// value is a named thing in a rule: %x, C, or the result of an instruction.
type value struct {
	name     string
	slot     int
	typ      *typ
	constant bool
	node     *node // nil for an input or a constant

	analysed bool // a clause states a fact about it
	bits     bool // possible_bits is asked of it
	reused   bool // it is a source instruction that the target uses
	// loose is set on an input that is only ever the condition of a select,
	// and so may stay scalar when the rule is lifted.
	loose bool
	undef undefCare
}

// undefCare is what must be done about a value that may be undef.
type undefCare uint8

const (
	undefIsFine undefCare = iota
	freezeUndef           // the target reads it more than once
	refuseUndef           // and some of those reads cannot be changed
)

// node is an instruction of a rule.
type node struct {
	result    *value
	op        ir.Opcode // 0 if the result is just args[0]
	resizes   bool      // op becomes whatever the types call for; see directCast
	intrinsic ir.Intrinsic
	pred      ir.Predicate
	flags     ir.Flags
	optional  ir.Flags
	args      []operand
	elem      *typ // what a getelementptr steps over
	mask      *mask
	variables uint // that its types depend on

	swap uint // in the source, its bit in a choice of commutations
	// pinned is set in the source if the target goes on using what this computes.
	pinned bool
	// pushes is set in a lemma's target on the root's cast, applied to an input.
	pushes bool
}

// operand is a value, a computed constant, or else poison or zeroinitializer.
type operand struct {
	typ     *typ
	value   *value
	term    *term
	special ir.ConstKind
	scalar  bool // it is not lifted: an intrinsic's immediate
	loose   bool // it need not be lifted
}

// mask is a shuffle's mask: lanes(count, each), or any mask at all if each is nil.
type mask struct{ count, each static }

// clause is one conjunct of the precondition.
type clause struct {
	static static // set if it is about types alone
	term   *term
	values []*value // that it states a fact about
	negate bool     // the rule applies unless it is known to hold
	// advisory clauses say when a rewrite pays, and are no part of its proof.
	advisory bool
}

// Parse reads and compiles a rule file. An error begins with the file and line.
func Parse(file string, src []byte) ([]*Rule, error) {
	texts, err := syntax.Parse(file, src)
	if err != nil {
		return nil, err
	}
	rules := make([]*Rule, len(texts))
	lines := map[string]int{}
	for i, text := range texts {
		if line, taken := lines[text.Name]; taken {
			return nil, &syntax.Error{File: file, Line: text.Line, Cause: fmt.Sprintf("the name %s is taken by the rule on line %d", text.Name, line)}
		}
		lines[text.Name] = text.Line
		if rules[i], err = compile(text); err != nil {
			return nil, err
		}
	}
	return rules, nil
}

// Name returns the rule's name, with a suffix for each of its `for` lines.
func (r *Rule) Name() string { return r.text.Name }

// Family returns the name on the last `family` line before the rule, if any.
func (r *Rule) Family() string { return r.text.Family }

// Position returns the file and line where the rule begins.
func (r *Rule) Position() (file string, line int) { return r.text.File, r.text.Line }

// String returns the canonical text, which comments and spacing do not change.
func (r *Rule) String() string { return r.text.String() }

func (r *Rule) root() *node { return r.source[len(r.source)-1] }
