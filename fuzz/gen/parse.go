package gen

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// An idiom is one line of a file in idioms/: an expression with wildcards.
//
//	select(eq(z, 0), x, or(shl/lshr(x, z), lshr/shl(x|y, sub(W, z))))
//	t1 = checked(x, y|C1); select(ov(t1), C2|-1|0|x, val(t1))
//
// The notation is:
//
//	add(…), ult(…), folt(…), umin(…)   an instruction, a compare (of floats, with f), an intrinsic
//	bin(…), cmp(…), ext:T(…)           any member of a group in groups.txt; the same one throughout, unless primed: bin'
//	not, neg, land, lor                shorthands
//	again(x), reorder(x), like(c, x)   x with other flags; its bytes permuted with shifts; c in the type of x
//	blank(x)                           poison or undef, in the type of x
//	blend, splat, extract, pack, …     vector operations with random masks and lanes; see vectors.go
//	add+nsw(…)                         with a flag
//	a|b, add|sub(…)                    either; the same text decides the same way
//	a/b                                either, and every such pair of the idiom takes the same side
//	zext:L(…)                          the result's type: T the idiom's own, N narrower, L wider, D double, B i1, E i32;
//	                                   F its float, H narrower, G wider, I the integer as wide as F
//	x y z w, a b c, u v, p q r, s t    variables of T, N, L, B, and of one lane of T
//	f g h, k, d, i j, e                variables of F, H, G, I, and of one lane of F
//	C1, K1, P1, M1                     any constant, a shift amount, a power of two, a low mask
//	W, SMIN, SMAX, UMAX, INF, NAN, TINY, numbers   constants of the type they stand in; W:N is that of N
//
// Equal text is one value, and arithmetic on constants is folded. An operand of the wrong type is converted, so no
// idiom can give invalid IR. A new opcode or intrinsic is one row in ops.go or intrinsics.go, and one idiom.
type idiom struct {
	text  string
	root  *node
	nodes int // distinct subexpressions
	slots int // distinct decisions
	size  int // operand positions, which are where a near miss can strike
}

type nodeKind uint8

const (
	variableNode nodeKind = iota
	constantNode
	callNode
	choiceNode // a|b: one of args
	pairedNode // a/b: one of args, at the same index throughout the idiom
)

// A node is a subexpression. Those with the same text are one node, and so
// become one value.
type node struct {
	kind  nodeKind
	id    int
	slot  int // shared by the nodes that must make the same decision
	name  string
	role  role         // of a variable, the result of a cast, or a limit such as SMAX:N
	ops   []*operation // the operations that a call may be
	flags ir.Flags
	args  []*node
	needs Features // what every expansion of the node needs
}

// A term is a node as written, before it has borrowed arguments.
type term struct {
	head string // name, flags and primes
	role role
	args []*node
}

type idiomParser struct {
	groups map[string][]*operation
	tokens []string
	idiom  *idiom
	nodes  map[string]*node
	slots  map[string]int
	lets   map[string]*node
	err    error
}

var idiomToken = regexp.MustCompile(`[-\w.+':]+|\S`)

func parseIdiom(text string, groups map[string][]*operation) (*idiom, error) {
	p := &idiomParser{
		groups: groups, tokens: idiomToken.FindAllString(text, -1), idiom: &idiom{text: text},
		nodes: map[string]*node{}, slots: map[string]int{"/": pairedSlot}, lets: map[string]*node{},
	}
	for len(p.tokens) > 1 && p.tokens[1] == "=" {
		name := p.next()
		p.next()
		p.lets[name] = p.expression()
		p.expect(";")
	}
	p.idiom.root = p.expression()
	p.expect("")
	p.idiom.nodes, p.idiom.slots = len(p.nodes), len(p.slots)
	return p.idiom, p.err
}

// pairedSlot holds the one decision that all of an idiom's a/b pairs share.
const pairedSlot = 0

func (p *idiomParser) fail(format, subject string) {
	if p.err == nil {
		p.err = fmt.Errorf(format, subject)
	}
}

func (p *idiomParser) next() string {
	if len(p.tokens) == 0 {
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *idiomParser) accept(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.next()
	return true
}

func (p *idiomParser) expect(token string) {
	if got := p.next(); got != token {
		p.fail("unexpected %q", got)
	}
}

// expression reads terms joined by | and by /, which binds tighter.
func (p *idiomParser) expression() *node {
	p.idiom.size++
	terms := []term{p.term()}
	var paired []bool
	for {
		slash := p.accept("/")
		if !slash && !p.accept("|") {
			break
		}
		terms, paired = append(terms, p.term()), append(paired, slash)
	}
	p.borrow(terms)
	var options, pair []*node
	for i, t := range terms {
		pair = append(pair, p.node(t))
		if i == len(paired) || !paired[i] {
			options, pair = append(options, p.either(pairedNode, pair)), nil
		}
	}
	return p.either(choiceNode, options)
}

func (p *idiomParser) term() term {
	head, letter, _ := strings.Cut(p.next(), ":")
	t := term{head: head}
	if letter != "" {
		var ok bool
		if t.role, ok = roleNamed(letter); !ok {
			p.fail("unknown type %q", letter)
		}
	}
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			t.args = append(t.args, p.expression())
		}
		p.expect(")")
	}
	return t
}

// borrow gives a bare operation the arguments of the term after it, so that
// add|sub(x, y) is add(x, y)|sub(x, y).
func (p *idiomParser) borrow(terms []term) {
	for i := len(terms) - 2; i >= 0; i-- {
		t := &terms[i]
		if name, _ := splitHead(t.head); t.args == nil && p.groups[name] != nil {
			t.args = terms[i+1].args
			if t.role == noRole {
				t.role = terms[i+1].role
			}
		}
	}
}

func splitHead(head string) (name string, flags []string) {
	parts := strings.Split(strings.TrimRight(head, "'"), "+")
	return parts[0], parts[1:]
}

func (p *idiomParser) node(t term) *node {
	if let := p.lets[t.head]; let != nil {
		return let
	}
	n := &node{name: t.head, role: t.role, args: t.args}
	switch r, isVariable := variableRole(t.head); {
	case t.args != nil:
		n.kind = callNode
		p.resolveCall(n)
	case isVariable:
		n.kind, n.role = variableNode, r
	case constantName.MatchString(t.head):
		n.kind = constantNode
	default:
		p.fail("unknown name %q", t.head)
	}
	n.needs |= n.role.needs()
	return p.intern(n, t.head)
}

func (p *idiomParser) resolveCall(n *node) {
	name, flags := splitHead(n.name)
	if n.ops = p.groups[name]; n.ops == nil {
		p.fail("unknown operation %q", name)
	}
	n.needs = AllFeatures
	for _, op := range n.ops {
		n.needs &= op.needs
		if len(op.operands) != len(n.args) {
			p.fail("wrong number of arguments to %q", name)
		}
	}
	for _, arg := range n.args {
		n.needs |= arg.needs
	}
	for _, flag := range flags {
		if flagNames[flag] == 0 {
			p.fail("unknown flag %q", flag)
		}
		n.flags |= flagNames[flag]
	}
}

var flagNames = map[string]ir.Flags{"nuw": ir.NUW, "nsw": ir.NSW, "exact": ir.Exact}

// either joins alternatives. Two choices among the same names decide alike,
// whatever their arguments.
func (p *idiomParser) either(kind nodeKind, options []*node) *node {
	if len(options) == 1 {
		return options[0]
	}
	n := &node{kind: kind, args: options, name: "|", needs: AllFeatures}
	for _, option := range options {
		n.name += option.name + "|"
		n.needs &= option.needs
	}
	if kind == pairedNode {
		return p.intern(n, "/")
	}
	return p.intern(n, n.name)
}

func (p *idiomParser) intern(n *node, decision string) *node {
	key := fmt.Sprint(n.kind, n.name, n.role)
	for _, arg := range n.args {
		key += fmt.Sprint(" ", arg.id)
	}
	if old := p.nodes[key]; old != nil {
		return old
	}
	if _, ok := p.slots[decision]; !ok {
		p.slots[decision] = len(p.slots)
	}
	n.id, n.slot = len(p.nodes), p.slots[decision]
	p.nodes[key] = n
	return n
}
