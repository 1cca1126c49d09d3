package cgen

import "slices"

// array is a global array or a pointer parameter.
type array struct {
	name string
	t    *ctype
	// stored is set once it is written to. A loop that also reads it then has a dependence.
	stored bool
}

// arrayLength leaves room for the longest loop, with a stride.
const arrayLength = 256

// array returns an old or a new one, with elements of a type like t.
func (f *function) array(t *ctype) *array {
	apart := len(f.loops) > 0 && !f.loops[len(f.loops)-1].unruly && !f.oneIn(5)
	like := slices.DeleteFunc(slices.Clone(f.arrays), func(a *array) bool { return a.t.float != t.float || apart && a.stored })
	if len(like) > 0 && (len(f.arrays) > 4 || f.oneIn(2)) {
		return pick(f, like...)
	}
	if narrow := f.usual(); narrow.float == t.float && f.oneIn(3) {
		t = narrow
	}
	return f.newArray(t)
}

func (f *function) newArray(t *ctype) *array {
	if t == boolean { // Most bytes are no _Bool.
		t = u8
	}
	a := &array{name: f.symbol("a"), t: t}
	if len(f.params) < mostParams && t.bits <= 32 && f.oneIn(3) {
		a.name = f.fresh("p")
		f.params = append(f.params, t.name+pick(f, " *", " *restrict ")+a.name)
	} else {
		f.declare("%s %s[%s];", t.name, a.name, number(arrayLength))
	}
	f.arrays = append(f.arrays, a)
	return a
}

// destination returns an element to store to.
func (f *function) destination(t *ctype) expr {
	if len(f.arrays) > 0 && f.oneIn(6) {
		return f.element(pick(f, f.arrays...), true)
	}
	return f.element(f.newArray(t), true)
}

// element returns one that suits the loops and the lanes around it.
func (f *function) element(a *array, stored bool) expr {
	base, offset := f.index(stored), func(int) int { return 0 }
	if a.stored = a.stored || stored; f.group != nil {
		offset = f.group.offsets(stored)
	}
	return expr{a.t, a.t.bits, func(lane int) string { return a.name + "[" + base + " + " + number(offset(lane)) + "]" }}
}

// index returns the part of an index that all lanes share.
func (f *function) index(stored bool) (text string) {
	if len(f.loops) == 0 {
		if f.oneIn(12) {
			return "(" + f.newScalar(pick(f, i32, u8, u64)).at(0) + " & 15)"
		}
		return pick(f, "0", "0", "0", "1", "4", "16")
	}
	l := f.loops[len(f.loops)-1]
	i, outer := l.counter.name, f.loops[max(len(f.loops)-2, 0)].counter.name
	if f.group != nil {
		return i + " * " + number(min(f.group.size+when(f.oneIn(6), 1), l.room()))
	}
	stride := min(pick(f, 2, 2, 3, 4, 5, 8), l.room())
	f.either(
		option{24, func() { text = i }},
		option{5, func() { text = i + " + " + pick(f, "1", "1", "2", "3", "4", "8", "17") }},
		option{3, func() { text = number(l.most) + " - " + i }},
		option{4, func() { text = i + " * " + number(stride) + " + " + number(f.IntN(stride)) }},
		option{1, func() { text = "(" + number(l.most) + " - " + i + ") * " + number(stride) }},
		option{2, func() {
			text = "(" + f.newArray(pick(f, u8, i32, u16)).name + "[" + i + "] & " + pick(f, "3", "15", "63") + ")"
		}},
		option{1, func() { text = "(" + i + pick(f, " / 2", " & 7", " % 3", " ^ 1", " >> 2", " | 1") + ")" }},
		option{1, func() {
			text = i + pick(f, " + (", " * (") + f.newScalar(pick(f, i32, u32, i64)).at(0) + " & " + number(min(3, l.room()-1)) + ")"
		}},
		option{1 + when(!stored, 1), func() { text = pick(f, "0", "5", "40") }},
		option{when(l.cursor != "", 8), func() { text = pick(f, l.cursor, "("+l.cursor+" & 127)") }},
		option{when(len(f.loops) > 1, 20), func() {
			text = sprint(pick(f, "$1 * 16 + $2", "$1 * 16 + $2", "$1 + $2", "$1", "$2 * 3 + $1"), outer, i)
		}})
	return text
}
