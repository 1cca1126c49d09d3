package rules

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
	"github.com/irrefute/irrefute/ir"
)

// variable is a width, a lane count or a type that the source pattern binds.
type variable struct {
	name string
	sort sort
}

// sort is what a variable stands for. Instances assign variables in this
// order, so that a width which others determine comes after them.
type sort uint8

const (
	laneCount    sort = iota // N in <N x T>
	floatType                // fF
	pointerType              // pP, and ptr
	scalarType               // T
	anyType                  // vT
	elementWidth             // A in <N x iA>
	width                    // A in iA
)

func (s sort) isWidth() bool  { return s >= elementWidth }
func (s sort) isNumber() bool { return s == laneCount || s.isWidth() }

// has reports whether a variable of the sort can stand for t.
func (s sort) has(t *ir.Type) bool {
	if s == anyType && t.IsVector() && !t.Scalable {
		t = t.Elem
	}
	switch {
	case t.IsInt():
		return s != floatType && s != pointerType
	case t.IsPointer():
		return s != floatType
	}
	return s != pointerType && slices.Contains(floatTypes, t)
}

// binding is what a rule's variables stand for, in one match or one instance.
type binding struct {
	numbers [maxVariables]int      // 0 until bound
	types   [maxVariables]*ir.Type // nil until bound
	layout  *ir.Layout
	// shape is a vector type whose lanes a lifted rule works on, or nil.
	shape           *ir.Type
	scalarCondition bool
	flags           ir.Flags // the optional flags that are present
	mask            []int
	vscaleBits      int

	lane   int        // while a mask is computed
	values []ir.Value // by slot; only a match has them
}

// typ is a type as a rule writes it, before any lifting.
type typ struct {
	text      string // equal types have equal text
	fixed     *ir.Type
	variable  int    // of the type, its width or its lane count; -1 if there is none
	size      static // an integer's width or a vector's lane count
	elem      *typ
	variables uint
	sort      sort
}

var (
	boolType = fixedType(ir.I1)
	// indexType is the index of a lane. It matches any integer type; a constant is read as an i64.
	indexType = &typ{text: "index", fixed: ir.I64, variable: -1, sort: width}
)

func fixedType(t *ir.Type) *typ {
	if t.IsFloat() {
		return &typ{text: t.String(), fixed: t, variable: -1, sort: floatType}
	}
	return &typ{text: t.String(), fixed: t, variable: -1, sort: width}
}

func (t *typ) isVector() bool { return t.elem != nil }

// isLane reports whether t is surely a scalar.
func (t *typ) isLane() bool { return !t.isVector() && t.sort != anyType }

// maxSize bounds a computed width or lane count.
const maxSize = 1 << 16

// resolve returns the type that t stands for, or nil if there is none.
func (t *typ) resolve(b *binding) *ir.Type {
	if t.fixed != nil {
		return t.fixed
	}
	if t.size.eval == nil {
		return b.types[t.variable]
	}
	n := t.size.eval(b)
	if n < 1 || n > maxSize && t.variable < 0 {
		return nil
	}
	if !t.isVector() {
		return ir.Int(int(n))
	}
	if elem := t.elem.resolve(b); elem != nil {
		return ir.Vector(int(n), elem)
	}
	return nil
}

// lift returns the type of the values that have the scalar type t in each lane.
func (b *binding) lift(t *ir.Type) *ir.Type {
	if b.shape == nil {
		return t
	}
	return b.shape.WithScalar(t)
}

var (
	fixedInt     = regexp.MustCompile(`^i[1-9][0-9]{0,3}$`)
	variableName = regexp.MustCompile(`^[ifpv]?[A-Z]\w*$`)
	constantName = regexp.MustCompile(`^C([0-9_]\w*)?$`)
	floatTypes   = []*ir.Type{ir.Half, ir.BFloat, ir.Float, ir.Double}
	typeSorts    = map[byte]sort{'f': floatType, 'p': pointerType, 'v': anyType}
)

func (c *compiler) typ(e *syntax.Expr) *typ {
	t := &typ{text: e.String(), variable: -1, sort: width}
	switch {
	case e.Kind == syntax.Vector:
		t.sort, t.elem = anyType, c.typ(e.Args[1])
		if !t.elem.isLane() || t.elem == indexType {
			c.fail("%s cannot be the element of a vector", t.elem.text)
		}
		if v := t.elem.variable; v >= 0 && c.variables[v].sort == width {
			c.variables[v].sort = elementWidth
		}
		c.size(t, e.Args[0], laneCount)
		t.variables |= t.elem.variables
	case e.Kind == syntax.Call && e.Text == "i" && len(e.Args) == 1:
		c.size(t, e.Args[0], width)
	case t.text == indexType.text:
		return indexType
	case floatNamed(t.text) != nil:
		return fixedType(floatNamed(t.text))
	case fixedInt.MatchString(t.text):
		bits, _ := strconv.Atoi(t.text[1:])
		c.literals = append(c.literals, bits)
		return fixedType(ir.Int(bits))
	case t.text != "ptr" && (!variableName.MatchString(t.text) || constantName.MatchString(t.text)):
		c.fail("%s is not a type; expected one such as i8, iA, half, fF, ptr, T, vT or <N x T>", t.text)
	case t.text[0] == 'i':
		c.size(t, &syntax.Expr{Kind: syntax.Name, Text: t.text[1:]}, width)
	default:
		t.sort = scalarType
		if s, ok := typeSorts[t.text[0]]; ok {
			t.sort = s
		}
		t.variable = c.declare(t.text, t.sort)
		t.variables = 1 << t.variable
	}
	return t
}

// size gives t its width or lane count.
func (c *compiler) size(t *typ, e *syntax.Expr, s sort) {
	if e.Kind == syntax.Name && isUpper(e.Text) {
		t.variable = c.declare(e.Text, s)
	}
	t.size = c.static(e)
	t.variables = t.size.variables
}

func isUpper(name string) bool { return 'A' <= name[0] && name[0] <= 'Z' }

// declare returns the index of a variable. Only the source may bring in a new one.
func (c *compiler) declare(name string, s sort) int {
	i := c.lookup(name)
	switch {
	case constantName.MatchString(name):
		c.fail("%s is a symbolic constant, and cannot be a width or a lane count", name)
	case i >= 0 && c.variables[i].sort != s && (!s.isNumber() || !c.variables[i].sort.isNumber()):
		c.fail("%s is used both as a number and as a type", name)
	case i < 0 && c.part != declaring:
		c.fail("%s does not appear in a type of the source", name)
	case i < 0 && len(c.variables) == maxVariables:
		c.fail("a rule may have at most %d type variables", maxVariables)
	case i < 0:
		i = len(c.variables)
		c.variables = append(c.variables, variable{name: name, sort: s})
	}
	return i
}

func (r *Rule) lookup(name string) int {
	return slices.IndexFunc(r.variables, func(v variable) bool { return v.name == name })
}

// isType reports whether an expression names a type rather than a number.
func (c *compiler) isType(e *syntax.Expr) bool {
	if e.Kind != syntax.Name {
		return e.Kind == syntax.Vector || e.Kind == syntax.Call && e.Text == "i"
	}
	if i := c.lookup(e.Text); i >= 0 {
		return !c.variables[i].sort.isNumber()
	}
	return fixedInt.MatchString(e.Text) || e.Text[0] == 'i' && c.lookup(e.Text[1:]) >= 0 || floatNamed(e.Text) != nil
}

func floatNamed(name string) *ir.Type {
	if i := slices.IndexFunc(floatTypes, func(t *ir.Type) bool { return t.String() == name }); i >= 0 {
		return floatTypes[i]
	}
	return nil
}
