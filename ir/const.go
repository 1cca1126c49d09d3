package ir

import "github.com/irrefute/irrefute/ir/num"

// ConstKind tells the forms of constant apart.
type ConstKind uint8

// The forms of constant.
const (
	IntConst          ConstKind = iota // a scalar integer or byte, in Bits
	FloatConst                         // a scalar float, whose encoding in its own format is Bits
	ZeroConst                          // null, zeroinitializer or none; never an integer or float scalar
	UndefConst                         // undef
	PoisonConst                        // poison
	AggregateConst                     // a struct, array or fixed vector of Elems
	SplatConst                         // a vector with Elems[0] in every lane
	StringConst                        // an array of i8 or b8, in Bytes
	ExprConst                          // the constant expression Expr
	BlockAddressConst                  // Elems are the function and the block
	DSOLocalConst                      // dso_local_equivalent Elems[0]
	NoCFIConst                         // no_cfi Elems[0]
	PtrAuthConst                       // ptrauth (Elems...)
)

// Const is a constant other than the address of a symbol. Its Elems, and the
// operands of its Expr, are constants or symbols.
type Const struct {
	Kind  ConstKind
	Ty    *Type
	Bits  num.Int
	Elems []Value
	Bytes string
	Expr  *Instr // in no block
}

// Type returns the constant's type.
func (c *Const) Type() *Type { return c.Ty }

// ConstBits returns the integer or float of type t with the given encoding,
// in every lane if t is a vector.
func ConstBits(t *Type, bits num.Int) *Const {
	switch {
	case t.IsVector():
		return Splat(t, ConstBits(t.Elem, bits))
	case t.IsFloat():
		return &Const{Kind: FloatConst, Ty: t, Bits: bits}
	}
	return &Const{Kind: IntConst, Ty: t, Bits: bits}
}

// ConstInt returns v, truncated or sign-extended, in every lane of the integer type t.
func ConstInt(t *Type, v int64) *Const { return ConstBits(t, num.FromInt(t.Scalar().Bits, v)) }

// ConstBool returns true or false.
func ConstBool(b bool) *Const { return ConstBits(I1, num.FromBool(b)) }

// Zero returns the constant of type t with no bit set.
func Zero(t *Type) *Const {
	if t.IsInt() || t.IsFloat() || t.IsByte() {
		return ConstBits(t, num.Zero(t.Bits))
	}
	return &Const{Kind: ZeroConst, Ty: t}
}

// Undef returns undef.
func Undef(t *Type) *Const { return &Const{Kind: UndefConst, Ty: t} }

// Poison returns poison.
func Poison(t *Type) *Const { return &Const{Kind: PoisonConst, Ty: t} }

// Aggregate returns a struct, array or fixed vector.
func Aggregate(t *Type, elems ...Value) *Const {
	return &Const{Kind: AggregateConst, Ty: t, Elems: elems}
}

// Splat returns the vector of type t with elem in every lane.
func Splat(t *Type, elem Value) *Const { return &Const{Kind: SplatConst, Ty: t, Elems: []Value{elem}} }

// ConstString returns an array of i8, with no terminator added.
func ConstString(s string) *Const { return &Const{Kind: StringConst, Ty: Array(len(s), I8), Bytes: s} }

// ConstExpr returns the constant that the detached instruction computes.
func ConstExpr(expr *Instr) *Const { return &Const{Kind: ExprConst, Ty: expr.Type(), Expr: expr} }

// IsConstant reports whether v is a *Const or a symbol.
func IsConstant(v Value) bool {
	switch v.(type) {
	case *Const, Symbol:
		return true
	}
	return false
}

// Member returns field, element or lane i of a constant of struct, array or
// vector type, whatever its form; nil for an expression.
func (c *Const) Member(i int) Value {
	switch c.Kind {
	case ZeroConst:
		return Zero(c.Ty.Member(i))
	case UndefConst, PoisonConst:
		return &Const{Kind: c.Kind, Ty: c.Ty.Member(i)}
	case AggregateConst:
		return c.Elems[i]
	case SplatConst:
		return c.Elems[0]
	case StringConst:
		return ConstInt(c.Ty.Elem, int64(c.Bytes[i]))
	}
	return nil
}

// Operands returns the values that the constant is made of.
func (c *Const) Operands() []Value {
	if c.Kind == ExprConst {
		return c.Expr.args
	}
	return c.Elems
}

// BitsOf returns the encoding of v, if it is a scalar integer or float
// constant, or a vector with the same such constant in every lane.
func BitsOf(v Value) (num.Int, bool) {
	c, ok := v.(*Const)
	switch {
	case !ok:
		return num.Int{}, false
	case c.Kind == IntConst || c.Kind == FloatConst:
		return c.Bits, true
	case !c.Ty.IsVector():
		return num.Int{}, false
	}
	bits, ok := BitsOf(c.Member(0))
	if ok && c.Kind == AggregateConst {
		for _, lane := range c.Elems[1:] {
			if other, ok := BitsOf(lane); !ok || !other.Eq(bits) {
				return num.Int{}, false
			}
		}
	}
	return bits, ok
}
