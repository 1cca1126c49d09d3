package learn

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// rule writes the guess as the text of a rule, with a line for each condition that is not empty.
func (g *guess) rule(name string, freeze uint, conditions ...string) string {
	p := printer{guess: g, names: map[*value]string{}}
	fmt.Fprintf(&p, "rule %s\n", name)
	for _, v := range g.source {
		p.instruction(v)
	}
	for _, c := range append(conditions, g.advice()) {
		if c != "" {
			fmt.Fprintf(&p, "  where %s\n", c)
		}
	}
	p.WriteString("=>\n")
	for i, v := range g.inputs {
		if freeze>>i&1 != 0 {
			fmt.Fprintf(&p, "  %%%s.frozen = freeze %s\n", v.name, p.typed(v))
			p.names[v] = v.name + ".frozen"
		}
	}
	for _, v := range g.target {
		p.instruction(v)
	}
	if g.result.op == 0 {
		fmt.Fprintf(&p, "  %%r = %s\n", p.operand(g.result))
	}
	return p.String()
}

// advice keeps a rule from making more instructions than it does away with.
func (t *template) advice() string {
	var parts []string
	for _, arg := range t.source[len(t.source)-1].args {
		if part := "one_use(%" + arg.name + ")"; arg.lone && len(t.target) > 1 && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " && ")
}

// readTwice returns the set of inputs of which the target could see two values, were they undef.
func (t *template) readTwice() (set uint) {
	reads := map[*value]int{t.result: 1}
	for _, v := range slices.Backward(t.target) {
		if v.op == ir.Freeze {
			reads[v] = 1
		}
		for _, arg := range v.args {
			reads[arg] = min(2, reads[arg]+reads[v])
		}
	}
	for i, v := range t.inputs {
		if reads[v] > 1 {
			set |= 1 << i
		}
	}
	return set
}

type printer struct {
	strings.Builder
	*guess
	names map[*value]string // that have changed
}

func (p *printer) operand(v *value) string {
	switch {
	case v.slot != nil && v.class.find().example == ir.I1 && !v.class.varies():
		if word := map[string]string{"0": "false", "1": "true", "-1": "true"}[p.forms[v.slot.index].text]; word != "" {
			return word
		}
		fallthrough
	case v.slot != nil:
		return p.forms[v.slot.index].text
	case v.literal != nil:
		return literalText(v.literal)
	case p.names[v] != "":
		return "%" + p.names[v]
	}
	return "%" + v.name
}

// literalText is empty for a float that is not finite.
func literalText(c *ir.Const) string {
	bits, _ := ir.BitsOf(c)
	format, isFloat := c.Ty.Format()
	switch {
	case c.Kind == ir.PoisonConst:
		return "poison"
	case c.Ty == ir.I1:
		return strconv.FormatBool(!bits.IsZero())
	case !isFloat:
		return bits.Big().String()
	}
	v := format.Float64(bits.Uint64())
	if math.IsInf(v, 0) || math.IsNaN(v) {
		return ""
	}
	digits, exponent, scaled := strings.Cut(strconv.FormatFloat(v, 'g', -1, 64), "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if scaled {
		digits += "e" + exponent
	}
	return digits
}

func (v *value) typeText() string {
	if v.lanes > 0 {
		return fmt.Sprintf("<%d x %s>", v.lanes, v.class)
	}
	return v.class.String()
}

func (p *printer) typed(v *value) string { return v.typeText() + " " + p.operand(v) }

func (p *printer) instruction(v *value) {
	words := []string{v.op.String()}
	for flag := range v.flags.All() {
		words = append(words, flag.String())
	}
	var args []string
	for _, arg := range v.args {
		args = append(args, p.typed(arg))
	}
	last, tail := len(args)-1, ""
	switch {
	case v.op == ir.ICmp || v.op == ir.FCmp:
		words = append(words, v.pred.String())
		fallthrough
	case v.op.IsBinary():
		args[1] = p.operand(v.args[1])
	case v.op.IsCast():
		tail = " to " + v.typeText()
	case v.op == ir.Call:
		args[0], tail = fmt.Sprintf("%s @%s(%s", v.typeText(), v.intrinsic, args[0]), ")"
	case v.op == ir.ExtractElement || v.op == ir.InsertElement:
		args[last] = "index " + p.operand(v.args[last])
	case v.op == ir.ShuffleVector:
		each := strconv.Itoa(v.mask[len(v.mask)-1])
		for lane, from := range slices.Backward(v.mask[:len(v.mask)-1]) {
			each = fmt.Sprintf("if(lane == %d, %d, %s)", lane, from, each)
		}
		args = append(args, fmt.Sprintf("lanes(%d, %s)", len(v.mask), each))
	}
	fmt.Fprintf(p, "  %%%s = %s %s%s\n", v.name, strings.Join(words, " "), strings.Join(args, ", "), tail)
}
