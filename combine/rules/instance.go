package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Instance is a rule at one assignment of types, with one choice of its
// optional flags, mask and byte order.
type Instance struct {
	rule    *Rule
	binding binding
	size    int // the bits of all its values
}

func newInstance(r *Rule, b binding) Instance {
	b.values = nil
	in := Instance{rule: r, binding: b}
	for _, v := range r.values {
		in.size += int(b.layout.Bits(b.lift(v.typ.resolve(&in.binding))))
	}
	return in
}

// Rule returns the rule that this is an instance of.
func (in Instance) Rule() *Rule { return in.rule }

// Compare orders instances by size.
func (in Instance) Compare(other Instance) int { return in.size - other.size }

// Bounded returns the theorem that the rule cites in place of a proof of this
// instance. It is empty where a proof is expected.
func (in Instance) Bounded() string {
	if in.rule.bounded.holds(&in.binding) {
		return in.rule.text.Bound.Theorem
	}
	return ""
}

// String describes the instance in words that ParseInstance reads, such as
// "A=8 fF=half lanes=2". A pointer is p, its address space, its width and its
// index width: "pP=p1:64:32".
func (in Instance) String() string {
	r, b := in.rule, &in.binding
	var words []string
	add := func(present bool, word string) {
		if present {
			words = append(words, word)
		}
	}
	for i, v := range r.variables {
		if v.sort.isNumber() {
			words = append(words, v.name+"="+strconv.Itoa(b.numbers[i]))
		} else {
			words = append(words, v.name+"="+typeWord(b.types[i], b.layout))
		}
	}
	if b.shape != nil {
		words = append(words, "lanes="+strconv.Itoa(b.shape.Len))
	}
	add(b.scalarCondition, "scalar-condition")
	add(b.flags != 0, b.flags.String())
	add(b.mask != nil, "mask="+strings.ReplaceAll(strings.Trim(fmt.Sprint(b.mask), "[]"), " ", ","))
	add(r.mentions&mentionsVScale != 0 && b.vscaleBits != unboundedVScale, "vscale_bits="+strconv.Itoa(b.vscaleBits))
	add(b.layout.BigEndian && r.mayDependOnByteOrder(), "big-endian")
	return strings.Join(words, " ")
}

func typeWord(t *ir.Type, layout *ir.Layout) string {
	switch {
	case t.IsVector():
		return strconv.Itoa(t.Len) + "x" + typeWord(t.Elem, layout)
	case t.IsPointer():
		return fmt.Sprintf("p%d:%d:%d", t.AddrSpace, layout.PointerBits(t.AddrSpace), layout.IndexBits(t.AddrSpace))
	}
	return t.String()
}

// ParseInstance reads what Instance.String wrote, so that an instance which
// fired in one run can be proved in another.
func (r *Rule) ParseInstance(text string) (Instance, error) {
	p := instanceParser{Rule: r, binding: binding{vscaleBits: unboundedVScale}, specs: []string{"e"}}
	for word := range strings.FieldsSeq(text) {
		if !p.word(word) {
			return Instance{}, fmt.Errorf("%s has no instance with %.40q", r.Name(), word)
		}
	}
	for i, v := range r.variables {
		if p.numbers[i] == 0 && p.types[i] == nil {
			return Instance{}, fmt.Errorf("an instance of %s must give %s", r.Name(), v.name)
		}
	}
	var err error
	if p.layout, err = ir.ParseLayout(strings.Join(p.specs, "-")); err != nil {
		return Instance{}, fmt.Errorf("an instance of %s: %w", r.Name(), err)
	}
	if (p.mask != nil) != (r.mentions&mentionsMask != 0) ||
		slices.ContainsFunc(r.constraints(), func(c check) bool { return !c.holds(&p.binding) }) {
		return Instance{}, fmt.Errorf("%s does not apply at %.200q", r.Name(), text)
	}
	return newInstance(r, p.binding), nil
}

type instanceParser struct {
	*Rule
	binding
	specs []string // of the data layout
}

func (p *instanceParser) word(word string) bool {
	name, text, _ := strings.Cut(word, "=")
	n, err := strconv.Atoi(text)
	isSize := err == nil && n >= 1 && n <= ir.MaxIntWidth
	switch i := p.lookup(name); {
	case i >= 0 && p.variables[i].sort.isNumber():
		p.numbers[i] = n
		return isSize
	case i >= 0:
		p.types[i] = p.typ(text)
		return p.types[i] != nil && p.variables[i].sort.has(p.types[i])
	case name == "lanes" && isSize:
		p.shape = ir.Vector(n, ir.I1)
		return p.lifts
	case name == "vscale_bits":
		p.vscaleBits = n
		return isSize && n <= 32
	case name == "mask":
		for lane := range strings.SplitSeq(text, ",") {
			if n, err = strconv.Atoi(lane); err != nil {
				return false
			}
			p.mask = append(p.mask, n)
		}
		return true
	case word == "scalar-condition":
		p.scalarCondition = true
		return p.hasLooseCondition()
	case word == "big-endian":
		p.specs[0] = "E"
		return true
	}
	for flag := range p.optional.All() {
		if flag.String() == word {
			p.flags |= flag
			return true
		}
	}
	return false
}

var typeWordPattern = regexp.MustCompile(`^(?:([1-9]\d{0,5})x)?(?:i([1-9]\d{0,5})|p(\d{1,6}):(\d+):(\d+)|([a-z]+))$`)

func (p *instanceParser) typ(text string) *ir.Type {
	parts := typeWordPattern.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	number := func(i int) int { n, _ := strconv.Atoi(parts[i]); return n }
	t := floatNamed(parts[6])
	switch {
	case parts[2] != "":
		t = ir.Int(number(2))
	case parts[3] != "":
		t = ir.Pointer(number(3))
		p.specs = append(p.specs, fmt.Sprintf("p%s:%s:8:8:%s", parts[3], parts[4], parts[5]))
	}
	if t != nil && parts[1] != "" {
		return ir.Vector(number(1), t)
	}
	return t
}
