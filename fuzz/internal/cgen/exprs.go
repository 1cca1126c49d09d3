package cgen

import (
	"maps"
	"strconv"
)

// expr is an expression, which may differ a little from one lane of a run of like statements to the next.
type expr struct {
	t *ctype
	// bits bounds the magnitude of an integer, which tells whether signed arithmetic on it can overflow.
	bits int
	at   func(lane int) string
}

func plain(t *ctype, text string) expr { return expr{t, t.bits, func(int) string { return text }} }

func (v variable) expr() expr { return plain(v.t, v.name) }

// form returns an expression in which $1, $2… stand for others.
func form(t *ctype, format string, operands ...expr) expr {
	return varied(t, func(int) string { return format }, operands...)
}

func varied(t *ctype, format func(lane int) string, operands ...expr) expr {
	return expr{t, t.bits, func(lane int) string {
		words := make([]string, len(operands))
		for i, x := range operands {
			words[i] = x.at(lane)
		}
		return "(" + sprint(format(lane), words...) + ")"
	}}
}

func (x expr) within(bits int) expr {
	x.bits = min(bits, x.t.bits)
	return x
}

// as converts x, but for a float that is out of the range of an integer.
func (x expr) as(t *ctype) expr {
	switch {
	case x.t == t:
		return x
	case x.t.float && !t.float:
		return form(t, "("+t.name+")($1 > -100 && $1 < 100 ? (i32)$1 : 0)", x)
	case x.t.signed && !t.signed:
		return form(t, "("+t.name+")$1", x)
	}
	return form(t, "("+t.name+")$1", x).within(x.bits)
}

func (f *function) constant(t *ctype) expr {
	literals := f.perLane(func() string { return f.someLiteral(t) }, 2)
	bits := t.bits
	if n, err := strconv.ParseUint(literals(0), 10, 8); err == nil && f.group == nil && n < 256 {
		bits = 8
	}
	return expr{t.promoted(), bits, literals}
}

// leaf returns an element of an array, a variable or a constant.
func (f *function) leaf(t *ctype) expr {
	streams := !f.pure && (len(f.loops) > 0 || f.group != nil)
	var x expr
	f.either(
		option{when(streams, 14) + when(!f.pure, 1), func() { x = f.element(f.array(t), false) }},
		option{when(len(f.scalars) > 0, 4), func() { x = f.scalar() }},
		option{when(!f.pure, 1) + when(!f.pure && len(f.scalars) < 2 && !streams, 6), func() { x = f.newScalar(t) }},
		option{when(len(f.loops) > 0, 2), func() { x = pick(f, f.loops...).counter.expr().within(8) }},
		option{1, func() { x = f.constant(t) }})
	if x.t.float != t.float {
		return x.as(t)
	}
	return x
}

func (f *function) scalar() expr {
	v := pick(f, f.scalars...)
	if f.group == nil || !f.oneIn(3) {
		return v.expr()
	}
	names := f.perLane(func() string { return pick(f, f.scalars...).expr().as(v.t).at(0) }, 1)
	return expr{v.t, v.t.bits, names}
}

// newScalar returns an input that may be read from here on.
func (f *function) newScalar(t *ctype) expr {
	v := f.input(t)
	f.scalars = append([]variable{v}, f.scalars...)
	return v.expr()
}

// value returns an expression of some depth, of a type like t.
func (f *function) value(t *ctype, depth int) expr {
	switch {
	case depth <= 0:
		return f.leaf(t)
	case f.oneIn(8):
		return f.value(f.usual(), depth-1).as(t)
	case f.oneIn(9):
		x, y := f.value(t, depth-1), f.operand(t, depth-1)
		return form(common(x.t, y.t), "$1 ? $2 : $3", f.condition(depth-1), x, y)
	case t.float:
		return f.floatValue(t, depth)
	case f.oneIn(4):
		return f.idiom(t, depth)
	}
	return f.arithmetic(f.value(t, depth-1), f.operand(t, depth-1))
}

// operand returns a second operand, which is often a constant.
func (f *function) operand(t *ctype, depth int) expr {
	if f.oneIn(3) {
		return f.constant(t)
	}
	return f.value(t, f.IntN(depth+1))
}

func (f *function) someValue(t *ctype) expr { return f.value(t, pick(f, 0, 1, 1, 1, 2, 2, 3)) }

var comparisons = []string{"<", "<", ">", ">", "<=", ">=", "==", "!="}

func (f *function) condition(depth int) expr {
	switch t := f.usual(); {
	case depth > 0 && f.oneIn(4):
		return form(i32, "$1 "+pick(f, "&&", "||", "&", "|", "^")+" $2", f.condition(depth-1), f.condition(depth-1)).within(1)
	case !t.float && f.oneIn(5):
		return form(i32, pick(f, "($1 & $2) != 0", "($1 & $2) == $2", "!$1", "!!$1"), f.value(t, depth), f.constant(t)).within(1)
	default:
		return f.compare(f.value(t, depth), f.operand(t, 0))
	}
}

func (f *function) compare(x, y expr) expr {
	usual, other := pick(f, comparisons...), pick(f, comparisons...)
	return varied(i32, f.lanewise("$1 "+usual+" $2", "$1 "+other+" $2", "$2 "+other+" $1", "$2 "+usual+" $1"), x, y).within(1)
}

// arithmetic returns an operation on two integers that is defined.
func (f *function) arithmetic(x, y expr) expr {
	t, bits := common(x.t, y.t), max(x.bits, y.bits)+1
	operators := pick(f, []string{"+", "-"}, []string{"+", "-"}, []string{"-", "+"}, []string{"+", "|"}, []string{"*", "+"}, []string{"*", "*"},
		[]string{"&", "|"}, []string{"|", "^"}, []string{"^", "&"}, []string{"^", "+"}, []string{"<<"}, []string{">>"}, []string{">>"}, []string{"/"})
	switch operators[0] {
	case "<<", ">>":
		return f.shift(x, y, operators[0])
	case "/":
		return f.division(x, y)
	case "*":
		bits = x.bits + y.bits
	}
	// Signed arithmetic that may overflow is kept now and then, since it lets the optimizer do much more.
	if t.signed && bits >= t.bits && !f.oneIn(pick(f, 3, 12)+when(operators[0] == "*", 20)) {
		return varied(t.unsigned(), f.swappable(operators...), x.as(t.unsigned()), y).as(pick(f, t, t.unsigned()))
	}
	return varied(t, f.swappable(operators...), x, y).within(bits + when(!t.signed, t.bits))
}

func (f *function) shift(x, y expr, operator string) expr {
	t := x.t.promoted()
	amount := form(i32, "$1 & "+number(pick(f, t.bits, max(x.t.bits, 2), 4)-1), y)
	if !f.oneIn(4) {
		amount = expr{i32, 8, f.perLane(func() string { return number(f.IntN(pick(f, 4, x.t.bits, min(x.t.bits+2, t.bits), t.bits))) }, 3)}
	}
	if operator == ">>" {
		return varied(t, f.lanewise("$1 >> $2", "$1"), x, amount).within(x.bits)
	}
	return varied(t.unsigned(), f.lanewise("$1 << $2", "$1", "$1 * 3", "$1 + $1"), x.as(t.unsigned()), amount).as(pick(f, t, t.unsigned()))
}

func (f *function) division(x, y expr) expr {
	t, operator := common(x.t, y.t), pick(f, "/", "/", "%")
	switch f.IntN(5) {
	case 0:
		return form(t, "$2 > 0 ? $1 "+operator+" $2 : $1", x, y)
	case 1:
		return form(t, "$1 "+operator+" (($2 & "+pick(f, "7", "127", "0x7fff")+") + 1)", x, y)
	}
	divisor := expr{i32, 16, f.perLane(func() string {
		return pick(f, "1", "2", "3", "4", "5", "7", "8", "10", "16", "100", "255", "256", "-3", "-4", "65535")
	}, 3)}
	return varied(x.t.promoted(), f.lanewise("$1 "+operator+" $2", "$1"), x, divisor)
}

// idioms are what people write in C for an operation that a machine has. The operands are of the type T. U is that
// unsigned, W is twice as wide, N counts its bits, and LEAST and MOST are its limits.
var idioms = []string{
	"$1 < $2 ? $1 : $2", "$1 > $2 ? $1 : $2", "$1 < $2 ? $1 : $2", "$1 > $2 ? $1 : $2", "$1 < 0 ? -(U)$1 : $1", "$1 > $2 ? (U)$1 - $2 : (U)$2 - $1",
	"$1 < 0 ? 0 : $1 > 127 ? 127 : $1", "$1 < -128 ? -128 : $1 > 127 ? 127 : $1", "$1 > 255 ? 255 : $1", "($1 > $2) - ($1 < $2)", "$1 < 0 ? -1 : $1 > 0",
	"((W)$1 + (U)$2 + 1) >> 1", "((W)$1 + (U)$2) >> 1", "($1 & $2) + (U)(($1 ^ $2) >> 1)", "(W)(1ull * $1 * $2) >> (N - 1)", "(W)(1ull * $1 * $2) >> N / 2 >> N / 2",
	"(U)((U)$1 + $2) < (U)$1 ? (U)-1 : (U)$1 + $2", "(U)$1 > (U)$2 ? (U)$1 - $2 : 0", "(W)(1ull * $1 + $2) > MOST ? MOST : (W)(1ull * $1 + $2) < LEAST ? LEAST : (U)$1 + $2",
	"1u * (U)$1 << 3 | (U)$1 >> (N - 3)", "1u * (U)$1 << ($2 & (N - 1)) | (U)$1 >> (-(U)$2 & (N - 1))", "1u * (U)$1 << 5 | (U)$2 >> (N - 5)",
	"(U)$1 & ((U)$1 - 1)", "(U)$1 & -(U)$1", "~$1", "-(U)$1", "!$1", "($1 & $2) | (~$1 & 85)", "$1 == $2", "-(U)($1 < $2)", "$1 >> (N - 1)", "(i8)$1", "(u8)$1", "(i16)$1",
	"__builtin_popcountll((U)$1)", "$1 ? __builtin_clzll((U)$1) : 64", "(u32)$1 ? __builtin_ctz($1) : 32", "__builtin_parity($1)", "__builtin_ffs($1)",
	"__builtin_bswap16($1)", "__builtin_bswap32($1)", "__builtin_bitreverse8($1)", "__builtin_abs((i16)$1)",
	"({ T r; __builtin_add_overflow($1, $2, &r) ? MOST : r; })", "({ T r; __builtin_sub_overflow($1, $2, &r) ? LEAST : r; })", "({ T r; __builtin_mul_overflow($1, $2, &r); })",
}

// fill replaces the words that tell of a type in an idiom, and some more.
func fill(format string, t *ctype, more map[string]string) string {
	least, most := t.limits()
	words := map[string]string{"T": t.name, "U": t.unsigned().name, "W": t.wider().name, "N": number(t.bits), "LEAST": least, "MOST": most}
	maps.Copy(words, more)
	return replaceWords(format, words)
}

func (f *function) idiom(t *ctype, depth int) expr {
	if t == boolean || t.bits > 64 {
		t = f.usualInteger()
	}
	// An operand stands several times in an idiom, so it is kept small.
	x, y := f.value(t, min(depth-1, 1)).as(t), f.operand(t, 0).as(t)
	cast := "(" + t.name + ")("
	return varied(t, f.lanewise(cast+fill(pick(f, idioms...), t, nil)+")", cast+fill(pick(f, idioms...), t, nil)+")", "$1"), x, y)
}

// floatIdioms have # where the name of a function of float ends in f.
var floatIdioms = []string{
	"-$1", "$1 < $2 ? $1 : $2", "$1 > $2 ? $1 : $2", "$1 < 0 ? -$1 : $1", "$1 != $1 ? $2 : $1", "$1 * $1", "__builtin_fabs#($1)", "__builtin_fmin#($1, $2)", "__builtin_fmax#($1, $2)",
	"__builtin_copysign#($1, $2)", "__builtin_sqrt#($1)", "__builtin_floor#($1)", "__builtin_trunc#($1)", "__builtin_fma#($1, $2, $1)", "__builtin_isinf($1) ? $2 : $1",
}

func (f *function) floatValue(t *ctype, depth int) expr {
	if f.oneIn(4) {
		return form(t, replaceWords(pick(f, floatIdioms...), map[string]string{"#": map[*ctype]string{f32: "f"}[t]}), f.value(t, min(depth-1, 1)).as(t), f.operand(t, 0).as(t))
	}
	x, y := f.value(t, depth-1), f.operand(t, depth-1)
	return varied(common(x.t, y.t), f.swappable(pick(f, "+", "+", "-", "*", "*", "/"), pick(f, "+", "-", "*")), x, y)
}
