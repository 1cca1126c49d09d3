// Package lower translates LLVM IR into machine IR, and global variables into
// data. It never changes the module.
//
// A value of any type becomes a flat list of scalars, so vectors and
// aggregates end here; package legal then takes each scalar down to words.
package lower

import (
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/legal"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/ir"
)

// The limits. What is past them is unsupported.
const (
	maxIntBits   = 128
	maxScalars   = 1024 // in a value of vector or aggregate type
	maxCodeAlign = 1 << 16
	maxData      = 1 << 28 // bytes of all variables
)

// Module lowers the symbols of one module, one at a time.
type Module struct {
	legal.Builder
	layout  *ir.Layout
	file    *object.File
	symbols map[ir.Symbol]object.SymbolID
	shapes  map[*ir.Type][]int
	data    uint64 // bytes so far

	function // the one being lowered
}

// New declares m's symbols in file.
func New(m *ir.Module, layout *ir.Layout, machine *mir.Machine, file *object.File) *Module {
	l := &Module{layout: layout, file: file, symbols: map[ir.Symbol]object.SymbolID{}, shapes: map[*ir.Type][]int{}}
	l.Machine = machine
	for s := range m.Symbols() {
		info := s.Info()
		symbol := object.Symbol{Name: strings.TrimPrefix(info.Name, "\x01"), Binding: elf.STB_WEAK, Section: info.Section}
		if symbol.Name == "" {
			symbol.Name = fmt.Sprintf("__unnamed_%d", len(l.symbols)+1)
		}
		if info.Linkage.IsLocal() {
			symbol.Binding = elf.STB_LOCAL
		} else if info.Linkage == ir.External || info.Linkage == ir.AvailableExternally {
			symbol.Binding = elf.STB_GLOBAL
		}
		switch info.Visibility {
		case "hidden":
			symbol.Visibility = elf.STV_HIDDEN
		case "protected":
			symbol.Visibility = elf.STV_PROTECTED
		}
		l.symbols[s] = file.Declare(symbol)
	}
	return l
}

// SymbolOf returns the object file's symbol for one of the module's.
func (l *Module) SymbolOf(s ir.Symbol) object.SymbolID { return l.symbols[s] }

// IsEmitted reports whether s has a definition that belongs in the object file.
func IsEmitted(s ir.Symbol) bool {
	info := s.Info()
	return !s.IsDeclaration() && info.Linkage != ir.AvailableExternally && info.Section != "llvm.metadata"
}

// refusal is the panic that abandons a symbol, and says why.
type refusal string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

// catch turns a refusal into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = errors.New(string(r))
	default:
		panic(r)
	}
}

// bitsOf returns the width of a scalar type, or of a vector's lanes.
func (l *Module) bitsOf(t *ir.Type) int {
	switch s := t.Scalar(); {
	case t.Scalable:
	case s.IsInt() && s.Bits <= maxIntBits, (s == ir.Float || s == ir.Double) && len(l.Floats) > 0:
		return s.Bits
	case s.IsPointer() && l.layout.PointerBits(s.AddrSpace) == l.WordBits() && l.layout.IndexBits(s.AddrSpace) == l.WordBits():
		return l.WordBits()
	}
	refuse("type %s", t)
	return 0
}

// shape returns the widths of the scalars that make up a type.
func (l *Module) shape(t *ir.Type) []int {
	widths, ok := l.shapes[t]
	if ok || t.IsVoid() {
		return widths
	}
	if t.IsAggregate() && !t.Opaque || t.IsVector() && !t.Scalable {
		for i := range t.Members() {
			if widths = append(widths, l.shape(t.Member(i))...); max(i+1, len(widths)) > maxScalars {
				refuse("type %s has more than %d parts", t, maxScalars)
			}
		}
	} else {
		widths = []int{l.bitsOf(t)}
	}
	l.shapes[t] = widths
	return widths
}

// generate makes each scalar of a value of type t.
func (l *Module) generate(t *ir.Type, scalar func(i, bits int) legal.Int) []legal.Int {
	widths := l.shape(t)
	value := make([]legal.Int, len(widths))
	for i, bits := range widths {
		value[i] = scalar(i, bits)
	}
	return value
}

func (l *Module) zero(t *ir.Type) []legal.Int {
	return l.generate(t, func(_, bits int) legal.Int { return l.Number(bits, 0) })
}

func (l *Module) pointer(v mir.Value) legal.Int { return l.Wrap(l.WordBits(), v) }

// value returns an operand's scalars, which are not to be changed. A constant
// or a place in the frame is made anew at each use, where it may fold away.
func (l *Module) value(v ir.Value) []legal.Int {
	switch v := v.(type) {
	case *ir.Instr:
		if offset, ok := l.allocas[v]; ok {
			return []legal.Int{l.pointer(l.Offset(l.FramePointer, offset))}
		}
		return l.results[v]
	case *ir.Param:
		return l.params[v.Index()]
	case *ir.Const:
		return l.constant(v)
	case ir.Symbol:
		return l.addressOf(v)
	}
	refuse("inline assembly")
	return nil
}

// scalar returns an operand that is one scalar.
func (l *Module) scalar(v ir.Value) legal.Int { return l.value(v)[0] }

func (l *Module) addressOf(s ir.Symbol) []legal.Int {
	if s.Info().ThreadLocal != "" {
		refuse("thread-local storage")
	}
	if alias, ok := s.(*ir.Alias); ok && !alias.IFunc && !alias.Linkage.IsInterposable() {
		return l.value(alias.Target)
	}
	return []legal.Int{l.Wrap(l.bitsOf(s.Type()), l.Symbol(l.symbols[s]))}
}

// constant gives undef and poison the value zero.
func (l *Module) constant(c *ir.Const) []legal.Int {
	widths := l.shape(c.Ty)
	switch c.Kind {
	case ir.IntConst, ir.FloatConst:
		return []legal.Int{l.Literal(c.Bits)}
	case ir.ZeroConst, ir.UndefConst, ir.PoisonConst:
		return l.zero(c.Ty)
	case ir.AggregateConst, ir.SplatConst, ir.StringConst:
		value := make([]legal.Int, 0, len(widths))
		for i := range c.Ty.Members() {
			value = append(value, l.value(c.Member(i))...)
		}
		return value
	case ir.ExprConst:
		return l.compute(c.Expr)
	case ir.DSOLocalConst, ir.NoCFIConst:
		return l.value(c.Elems[0])
	}
	refuse("blockaddress or ptrauth constant")
	return nil
}
