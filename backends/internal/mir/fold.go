package mir

import "math/bits"

// Const returns the word that holds the low bits of n.
func (b *Builder) Const(n int64) Value {
	if uint64(n) >= uint64(len(b.small)) {
		return b.newConst(n)
	}
	if b.small[n] == None {
		b.small[n] = b.newConst(n)
	}
	return b.small[n]
}

func (b *Builder) newConst(n int64) Value {
	unused := 64 - b.bits()
	return b.NewValue(Info{Kind: Constant, Imm: n << unused >> unused, width: uint8(bits.Len64(b.unsigned(n)))})
}

func (b *Builder) unsigned(n int64) uint64 {
	unused := 64 - b.bits()
	return uint64(n) << unused >> unused
}

// Offset returns v plus a constant.
func (b *Builder) Offset(v Value, n int64) Value {
	if n == 0 {
		return v
	}
	return b.Binary(Add, v, b.Const(n))
}

// AlignUp rounds v up to a multiple of align, a power of two.
func (b *Builder) AlignUp(v Value, align int64) Value {
	return b.Binary(And, b.Offset(v, align-1), b.Const(-align))
}

// Binary returns x op y, for an operation from Add to SRem.
func (b *Builder) Binary(op Op, x, y Value) Value {
	if op.Commutes() && b.Values[x].Kind == Constant {
		x, y = y, x
	}
	if c, ok := b.Constant(y); ok {
		if v := b.foldConstant(op, x, c); v != None {
			return v
		}
	} else if b.Values[x].width == 0 && op >= Shl {
		return x
	}
	return b.define(Inst{Op: op, Args: [4]Value{x, y}}, b.resultWidth(op, x, y))
}

// foldConstant returns something simpler than x op c, or None.
func (b *Builder) foldConstant(op Op, x Value, c int64) Value {
	info, u := b.Values[x], b.unsigned(c)
	powerOfTwo := bits.OnesCount64(u) == 1
	switch {
	case c == 0 && (op == Mul || op == MulHigh || op == And):
		return b.Const(0)
	case c == 0 && op >= UDiv:
		return None // traps when it runs, if it does
	case c == 0, op == And && ^u<<(64-info.width) == 0:
		return x
	case info.Kind == Constant:
		return b.Const(b.evaluate(op, info.Imm, c))
	case op == Sub:
		return b.Offset(x, -c)
	case op == Or && b.orAddsToFrame(x, c):
		return b.Offset(x, c)
	case op == Add && info.Kind == Address && Fits(info.Imm+c, 32):
		info.Imm += c
		return b.NewValue(info)
	case op == Mul && powerOfTwo:
		return b.Binary(Shl, x, b.Const(int64(bits.TrailingZeros64(u))))
	case op == UDiv && powerOfTwo:
		return b.Binary(LShr, x, b.Const(int64(bits.TrailingZeros64(u))))
	case op == URem && powerOfTwo:
		return b.Binary(And, x, b.Const(c-1))
	}
	if add := b.definition(x, Add); add != nil && op == Add {
		if first, ok := b.Constant(add.Args[1]); ok {
			return b.Offset(add.Args[0], first+c)
		}
	}
	if set := b.definition(x, Set); set != nil && op == Xor && c == 1 {
		return b.Compare(set.Cond.Not(), set.Args[0], set.Args[1])
	}
	return None
}

// evaluate computes an operation on constants. A divisor is not zero.
func (b *Builder) evaluate(op Op, x, y int64) int64 {
	ux, uy := b.unsigned(x), b.unsigned(y)
	shift := uy % uint64(b.bits())
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case MulHigh:
		high, _ := bits.Mul64(ux<<(64-b.bits()), uy)
		return int64(high)
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Shl:
		return x << shift
	case LShr:
		return int64(ux >> shift)
	case AShr:
		return x >> shift
	case UDiv:
		return int64(ux / uy)
	case URem:
		return int64(ux % uy)
	case SDiv:
		return x / y
	default:
		return x % y
	}
}

// resultWidth bounds the bits of x op y that can be set.
func (b *Builder) resultWidth(op Op, x, y Value) uint8 {
	wx, wy := b.Values[x].width, b.Values[y].width
	c, constant := b.Constant(y)
	shift := uint8(c) % b.bits()
	switch {
	case op == And:
		return min(wx, wy)
	case op == Or, op == Xor:
		return max(wx, wy)
	case op == Add:
		return max(wx, wy) + 1
	case op == Shl && constant:
		return wx + shift
	case op == LShr && constant:
		return wx - min(wx, shift)
	case op == LShr, op == UDiv, op == URem:
		return wx
	}
	return b.bits()
}

// ZeroExtend clears all but the low n bits of v.
func (b *Builder) ZeroExtend(v Value, n int) Value {
	if int(b.Values[v].width) <= n {
		return v
	}
	return b.Binary(And, v, b.Const(1<<n-1))
}

// SignExtend copies bit n-1 of v into the bits above it.
func (b *Builder) SignExtend(v Value, n int) Value {
	switch info := b.Values[v]; {
	case int(info.width) < n || n == int(b.bits()):
		return v
	case info.Kind != Constant && (n == 8 || n == 16 || n == 32):
		return b.define(Inst{Op: SignExtend, Size: uint8(n / 8), Args: [4]Value{v}}, b.bits())
	}
	unused := b.Const(int64(int(b.bits()) - n))
	return b.Binary(AShr, b.Binary(Shl, v, unused), unused)
}

// Compare returns 1 if x cond y, else 0.
func (b *Builder) Compare(cond Cond, x, y Value) Value {
	if b.Values[x].Kind == Constant {
		cond, x, y = cond.Swapped(), y, x
	}
	cx, xKnown := b.Constant(x)
	cy, yKnown := b.Constant(y)
	switch {
	case xKnown:
		return b.flag(b.holds(cond, cx, cy))
	case x == y, yKnown && cy == 0 && (cond == LtU || cond == GeU):
		return b.flag(b.holds(cond, 0, 0))
	}
	return b.define(Inst{Op: Set, Cond: cond, Args: [4]Value{x, y}}, 1)
}

func (b *Builder) flag(set bool) Value {
	if set {
		return b.Const(1)
	}
	return b.Const(0)
}

func (b *Builder) holds(cond Cond, x, y int64) bool {
	switch cond {
	case Eq:
		return x == y
	case LtU:
		return b.unsigned(x) < b.unsigned(y)
	case LtS:
		return x < y
	case GtU, GtS:
		return b.holds(cond.Swapped(), y, x)
	}
	return !b.holds(cond.Not(), x, y)
}

// comparison returns a comparison that holds when flag is not zero.
func (b *Builder) comparison(flag Value) (cond Cond, x, y Value) {
	if set := b.definition(flag, Set); set != nil {
		return set.Cond, set.Args[0], set.Args[1]
	}
	return Ne, flag, b.Const(0)
}

// Choose returns then if flag is not zero, else otherwise.
func (b *Builder) Choose(flag, then, otherwise Value) Value {
	c, known := b.Constant(flag)
	switch {
	case known && c == 0:
		return otherwise
	case known, then == otherwise, b.Values[then].Kind == Constant && b.Values[then] == b.Values[otherwise]:
		return then
	}
	cond, x, y := b.comparison(flag)
	width := max(b.Values[then].width, b.Values[otherwise].width)
	return b.define(Inst{Op: Select, Cond: cond, Args: [4]Value{x, y, then, otherwise}}, width)
}

// Floating applies an operation from FromBits to FUnordered, other than ToBits.
func (b *Builder) Floating(op Op, size int64, args ...Value) Value {
	if op == FromBits {
		if f := b.splitFrom(size, args); f != None {
			return f
		}
	}
	in := Inst{Op: op, Size: uint8(size)}
	copy(in.Args[:], args)
	if op >= FEq {
		return b.define(in, 1)
	}
	v := b.define(in, b.bits())
	b.Values[v].Float = op != ToInt
	return v
}

// splitFrom returns the float that the words were taken from, or None. This
// fold keeps a chain of arithmetic in floating-point registers.
func (b *Builder) splitFrom(size int64, words []Value) Value {
	whole := None
	for i, w := range words {
		in := b.definition(w, ToBits)
		if in == nil || int64(in.Size) != size || in.Imm != int64(i) || i > 0 && in.Args[0] != whole {
			return None
		}
		whole = in.Args[0]
	}
	return whole
}

// BitsOf returns one word of a float, counting from the least significant.
func (b *Builder) BitsOf(f Value, size int64, word int) Value {
	return b.define(Inst{Op: ToBits, Size: uint8(size), Args: [4]Value{f}, Imm: int64(word)}, uint8(size*8))
}
