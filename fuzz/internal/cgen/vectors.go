package cgen

import "strings"

// vector is a vector type.
type vector struct {
	name  string
	elem  *ctype
	lanes int
}

func (f *function) vectorType(elem *ctype, lanes int) vector {
	v := vector{f.symbol("vector"), elem, lanes}
	f.declare("typedef %s %s __attribute__((ext_vector_type(%s)));", elem.name, v.name, number(lanes))
	return v
}

func (f *function) vectorGlobal(v vector) string {
	name := f.symbol("w")
	f.declare("%s %s;", v.name, name)
	return name
}

// vectors writes a few statements on vectors, such as code with intrinsics comes to.
func (f *function) vectors() {
	elem := f.usualInteger()
	if f.Floats && f.oneIn(2) {
		elem = pick(f, f32, f64)
	}
	v := f.vectorType(elem, pick(f, 2, 2, 4, 4, 4, 8, 8, 16))
	values := []string{f.vectorGlobal(v), f.vectorGlobal(v)}
	for range 1 + f.IntN(5) {
		x, y, name := values[len(values)-1-f.IntN(2)], pick(f, values...), f.fresh("w")
		f.line("%s %s = %s;", v.name, name, sprint(f.vectorOperation(v), x, y))
		values = append(values, name)
	}
	last := values[len(values)-1]
	f.either(
		option{4, func() { f.line("%s = %s;", f.vectorGlobal(v), last) }},
		option{3, func() {
			operator := pick(f, "+", "*", "<", "==")
			if !elem.float {
				operator = pick(f, "^", "&", "|", "+ 0ull +", "<", "==")
			}
			f.line("%s = %s[%s] %s %s[%s];", f.result(elem).name, last, f.lane(v), operator, pick(f, values...), f.lane(v))
		}},
		option{when(!elem.float, 3), func() {
			f.line("%s = __builtin_reduce_%s(%s);", f.result(elem).name, pick(f, "add", "add", "mul", "and", "or", "xor", "min", "max"), last)
		}},
		option{1, func() { f.line("%s[%s] = %s[%s];", f.vectorGlobal(v), f.lane(v), last, f.lane(v)) }})
}

func (f *function) lane(v vector) string {
	if f.oneIn(6) {
		return f.input(u32).name + " % " + number(v.lanes)
	}
	return number(f.IntN(v.lanes))
}

// vectorOperation returns the format of an operation on $1 and $2.
func (f *function) vectorOperation(v vector) (format string) {
	each := func(n int, word func(lane int) string) string {
		words := make([]string, n)
		for lane := range words {
			words[lane] = word(lane)
		}
		return strings.Join(words, ", ")
	}
	shuffle := func(x, y string, from, to int) string {
		start, step, kind := f.IntN(from), pick(f, 0, 1, 1, 2, -1), f.IntN(4)
		return sprint("__builtin_shufflevector(%s, %s, %s)", x, y, each(to, func(lane int) string {
			return number([]int{f.IntN(2 * from), lane%from + from*f.IntN(2), lane/2%from + lane%2*from, (start + step*lane) & (2*from - 1)}[kind])
		}))
	}
	other := func(lanes int) vector { return f.vectorType(pick(f, integers...), lanes) }
	operator := pick(f, "+", "-", "*", "&", "|", "^")
	if v.elem.float {
		operator = pick(f, "+", "-", "*", "/")
	}
	f.either(
		option{6, func() { format = "$1 " + operator + " $2" }},
		option{3, func() {
			format = "$1 " + operator + " (" + v.name + "){" + each(v.lanes, func(int) string { return f.someLiteral(v.elem) }) + "}"
		}},
		option{2, func() {
			format = "$1 " + operator + " (" + v.name + ")" + pick(f, f.input(v.elem).name, "$2["+f.lane(v)+"]")
		}},
		option{8, func() { format = shuffle("$1", "$2", v.lanes, v.lanes) }},
		option{2, func() {
			n := pick(f, max(v.lanes/2, 2), 2*v.lanes)
			format = shuffle(shuffle("$1", "$2", v.lanes, n)+" "+operator+" "+shuffle("$2", "$1", v.lanes, n), shuffle("$1", "$1", v.lanes, n), n, v.lanes)
		}},
		option{3, func() {
			format = "({ " + v.name + " r = $1; r[" + f.lane(v) + "] = " + pick(f, "$2["+f.lane(v)+"]", f.leaf(v.elem).as(v.elem).at(0)) + "; r; })"
		}},
		option{2, func() { format = "__builtin_elementwise_" + pick(f, "min", "max") + "($1, $2)" }},
		option{2, func() {
			format = "__builtin_convertvector($1 " + pick(f, comparisons...) + " $2, " + v.name + ") " + operator + " $2"
		}},
		option{when(!v.elem.float, 3), func() {
			via := other(v.lanes).name
			format = sprint("__builtin_convertvector(__builtin_convertvector(%s, %s) %s __builtin_convertvector(%s, %s), %s)", "$1", via, operator, "$2", via, v.name)
		}},
		option{when(!v.elem.float, 3), func() {
			format = pick(f, "$1 >> ("+v.name+")"+number(f.IntN(v.elem.bits)), "$1 << $2", "$1 >> $2", "__builtin_elementwise_add_sat($1, $2)", "__builtin_elementwise_sub_sat($1, $2)", "~$1")
		}},
		option{2, func() {
			if elem := pick(f, u8, u16, u32, u64); v.lanes*v.elem.bits >= 2*elem.bits && v.lanes*v.elem.bits <= 32*elem.bits {
				via := f.vectorType(elem, v.lanes*v.elem.bits/elem.bits)
				format = "(" + v.name + ")(" + pick(f, shuffle("("+via.name+")$1", "("+via.name+")$2", via.lanes, via.lanes), "("+via.name+")$1 & ("+via.name+")$2") + ")"
			} else {
				format = "-$1"
			}
		}})
	return format
}
