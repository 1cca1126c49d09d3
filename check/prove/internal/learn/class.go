package learn

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

var floats = []*ir.Type{ir.Half, ir.BFloat, ir.Float, ir.Double}

// class is a set of values whose lanes must have one type.
type class struct {
	parent  *class
	example *ir.Type
	fixed   bool
	// A variable has a name, and a place in a world.
	name  string
	index int
	// Unless from is nil, the width is times that one's, plus some.
	from        *class
	times, plus int
}

func (c *class) find() *class {
	for c.parent != nil {
		c = c.parent
	}
	return c
}

func (c *class) unite(other *class) {
	if c, other = c.find(), other.find(); c == other {
		return
	}
	if other.from != nil {
		c, other = other, c
	}
	other.parent, c.fixed = c, c.fixed || other.fixed
}

// settleClasses names the classes that the source binds, and ties the target's
// own to those. Without vary, every type stays as it is.
func (t *template) settleClasses(vary bool) {
	var bound []*class
	for _, v := range t.source {
		for _, v := range append([]*value{v}, v.args...) {
			if c := v.class.find(); vary && !c.fixed && c.from == nil && !slices.Contains(bound, c) {
				bound = append(bound, c)
			}
		}
	}
	slices.SortStableFunc(bound, func(x, y *class) int { return x.example.Bits - y.example.Bits })
	names := map[bool][]string{false: {"A", "B", "D", "E", "H"}, true: {"fF", "fG", "fK"}}
	for _, c := range bound {
		if free := names[c.example.IsFloat()]; len(free) > 0 {
			c.name, c.index, names[c.example.IsFloat()] = free[0], len(t.classes), free[1:]
			t.classes = append(t.classes, c)
		}
	}
	for _, v := range t.target {
		for _, v := range append([]*value{v}, v.args...) {
			if c := v.class.find(); !c.fixed && c.from == nil && !slices.Contains(bound, c) {
				t.tie(c)
			}
		}
	}
}

func (t *template) tie(c *class) {
	if i := slices.IndexFunc(t.classes, func(other *class) bool { return other.example == c.example }); i >= 0 {
		t.classes[i].unite(c)
		return
	}
	for _, step := range [][2]int{{2, 0}, {1, 1}} {
		for _, other := range t.classes {
			if c.from == nil && other.example.IsInt() && c.example == ir.Int(step[0]*other.example.Bits+step[1]) {
				c.from, c.times, c.plus = other, step[0], step[1]
			}
		}
	}
}

// fixTypes makes every type that of the example.
func (t *template) fixTypes() {
	for _, c := range t.classes {
		c.name = ""
	}
	t.classes = nil
}

func (c *class) varies() bool {
	c = c.find()
	return c.name != "" || c.from != nil && c.from.varies()
}

// in returns the type, given those of the variables.
func (c *class) in(types []*ir.Type) *ir.Type {
	switch c = c.find(); {
	case !c.varies():
		return c.example
	case c.from != nil:
		return ir.Int(c.times*c.from.in(types).Bits + c.plus)
	}
	return types[c.index]
}

func (c *class) String() string {
	switch c = c.find(); {
	case !c.varies():
		return c.example.String()
	case c.from != nil:
		return fmt.Sprintf("i(%s)", widthOf(c).text)
	case c.example.IsFloat():
		return c.name
	}
	return "i" + c.name
}
