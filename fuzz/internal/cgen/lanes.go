package cgen

import "strings"

// group is a run of like statements. The SLP vectorizer goes wrong where they are nearly alike.
type group struct {
	*function
	size int
	// One in so many operations differs between the lanes.
	ragged int
}

// table returns a value for each lane, drawn once.
func table[T any](g *group, draw func(lane int) T) func(lane int) T {
	values := make([]T, g.size)
	for lane := range values {
		values[lane] = draw(lane)
	}
	return func(lane int) T { return values[lane%len(values)] }
}

// perLane draws a word for all lanes, or one time in n, for each.
func (f *function) perLane(draw func() string, n int) func(lane int) string {
	first := draw()
	if f.group == nil || !f.oneIn(n) {
		return func(int) string { return first }
	}
	mostly := f.oneIn(2)
	return table(f.group, func(int) string {
		if mostly && !f.oneIn(3) {
			return first
		}
		return draw()
	})
}

// lanewise returns the first format, but sometimes another for some of the lanes.
func (f *function) lanewise(usual string, others ...string) func(lane int) string {
	if f.group == nil || !f.oneIn(f.group.ragged) {
		return func(int) string { return usual }
	}
	other, alternate, odd := pick(f, others...), f.oneIn(3), f.IntN(f.group.size)
	return table(f.group, func(lane int) string {
		if alternate && lane%2 == 1 || !alternate && (lane == odd || f.oneIn(5)) {
			return other
		}
		return usual
	})
}

// swappable returns the format of a binary operation. In some lanes that may be the last operator, swapped, or left out.
func (f *function) swappable(operators ...string) func(lane int) string {
	first, last := operators[0], operators[len(operators)-1]
	return f.lanewise("$1 "+first+" $2", "$1 "+last+" $2", "$1 "+last+" $2", "$2 "+first+" $1", "$1", "$1", "$2")
}

// offsets returns which element each lane has.
func (g *group) offsets(stored bool) func(lane int) int {
	n, turn, order, stride := g.size, 1+g.IntN(g.size), g.Perm(g.size), 1+when(len(g.loops) == 0, 1+g.IntN(3))
	distinct := []func(int) int{
		func(lane int) int { return n - 1 - lane }, func(lane int) int { return (lane + turn) % n }, func(lane int) int { return order[lane] },
		func(lane int) int { return lane ^ 1 }, func(lane int) int { return lane * stride }, func(lane int) int { return lane + lane/2*(stride-1) },
	}
	switch {
	case g.oneIn(2) || stored && !g.oneIn(3):
		return func(lane int) int { return lane }
	case stored || g.oneIn(2):
		return table(g, pick(g.function, distinct...))
	}
	return table(g, pick(g.function, func(int) int { return 0 }, func(lane int) int { return lane / 2 }, func(lane int) int { return lane % 2 },
		func(int) int { return g.IntN(n) }, func(lane int) int { return min(lane, n-2) }))
}

// lanes writes like computations, and what takes their results.
func (f *function) lanes() {
	size := pick(f, 2, 2, 2, 3, 4, 4, 4, 4, 4, 5, 6, 7, 8, 8, 8, 12, 16)
	if len(f.loops) > 0 {
		size = min(size, f.loops[len(f.loops)-1].room(), 8)
	}
	f.group = &group{f, max(size, 2), pick(f, 2, 4, 4, 12)}
	defer func() { f.group = nil }()
	t := f.usual()
	depth := func() int { return f.IntN(2 + when(size <= 8, 1) + when(size <= 4, 1)) }
	f.within("", func() {
		x := f.named(f.value(t, depth()))
		for f.oneIn(3) && size <= 8 {
			x = f.named(f.mix(x, depth()))
		}
		f.consume(x)
		if f.oneIn(4) {
			f.consume(pick(f, x, f.mix(x, 0)))
		}
		// A lane with a further use must be extracted again, at its own width and sign.
		for f.oneIn(4) {
			f.line("%s = %s;", f.result(f.sameKind(x.t)).name, x.at(f.IntN(size)))
		}
	})
}

func (f *function) sameKind(t *ctype) *ctype {
	if other := f.usual(); other.float || !t.float {
		return other
	}
	return t
}

func (f *function) eachLane(write func(lane int)) {
	for lane := range f.group.size {
		write(lane)
	}
}

// named gives each lane of x a variable, which may then change under a condition or in a loop.
func (f *function) named(x expr) expr {
	t, name := pick(f, x.t, x.t, f.sameKind(x.t)), f.fresh("t")+"_"
	held := expr{t, t.bits, func(lane int) string { return name + number(lane%f.group.size) }}
	f.eachLane(func(lane int) { f.line("%s %s = %s;", t.name, held.at(lane), x.at(lane)) })
	update := func() {
		next := f.mix(held, f.IntN(2))
		f.eachLane(func(lane int) { f.line("%s = %s;", held.at(lane), next.at(lane)) })
	}
	f.either(
		option{10, func() {}},
		option{2, func() { f.within("if "+f.condition(0).at(0), update) }},
		option{when(len(f.loops) == 0, 2), func() { f.loop(8, update) }})
	return held
}

// mix computes with the lanes of x, in place or across.
func (f *function) mix(x expr, depth int) expr {
	from := f.group.offsets(false)
	moved := expr{x.t, x.bits, func(lane int) string { return x.at(from(lane)) }}
	y := pick(f, moved, f.operand(x.t, depth), f.operand(x.t, depth))
	switch {
	case f.oneIn(5):
		return form(common(x.t, y.t), "$1 "+pick(f, comparisons...)+" $2 ? $1 : $3", x, f.operand(x.t, 0), y)
	case x.t.float:
		return varied(common(x.t, y.t), f.swappable(pick(f, "+", "-", "*"), pick(f, "+", "-")), x, y)
	}
	return f.arithmetic(x, y)
}

// consume stores the lanes, reduces them or builds a vector of them.
func (f *function) consume(x expr) {
	f.either(option{10, func() {
		to := f.destination(pick(f, x.t, f.sameKind(x.t)))
		stored := x.as(to.t)
		order := pick(f, f.group.offsets(true), func(lane int) int { return lane })
		f.eachLane(func(lane int) { f.line("%s = %s;", to.at(order(lane)%f.group.size), stored.at(order(lane))) })
	}}, option{6, func() {
		sum, from := f.result(f.sameKind(x.t)), f.group.offsets(false)
		step := f.reduction(sum)
		if !f.oneIn(4) {
			x = x.as(sum.t)
		}
		f.eachLane(func(lane int) { f.line("%s;", sprint(step, sum.name, x.at(from(lane)))) })
		for f.oneIn(3) {
			f.line("%s;", sprint(step, sum.name, pick(f, x, f.operand(x.t, 0)).at(f.IntN(f.group.size))))
		}
	}}, option{2, func() {
		test := f.compare(x, f.operand(x.t, 0))
		f.line("%s = %s;", f.result(pick(f, i32, boolean, u8)).name, f.joined(test, pick(f, " && ", " || ", " & ", " | ", " + ", " ^ ")))
	}}, option{when(!x.t.float, 1), func() {
		bits := pick(f, 1, 64/f.group.size, min(8, 64/f.group.size))
		packed := expr{at: func(lane int) string {
			return sprint("(u64)(%s & %s) << %s", x.at(lane), u64.literal(1<<bits-1), number(lane*bits))
		}}
		f.line("%s = %s;", f.result(pick(f, u64, u32)).name, f.joined(packed, " | "))
	}}, option{when(x.t != boolean && x.t.bits <= 64, 2), func() {
		v := f.vectorType(x.t, f.group.size)
		f.line("%s = (%s){%s};", f.vectorGlobal(v), v.name, f.joined(x, ", "))
	}})
}

func (f *function) joined(x expr, separator string) string {
	var words []string
	f.eachLane(func(lane int) { words = append(words, x.at(lane)) })
	return strings.Join(words, separator)
}

// reduction returns the format of a statement that folds $2 into the variable $1.
func (f *function) reduction(sum variable) string {
	extremes := []string{"$1 = $2 < $1 ? $2 : $1", "$1 = $2 > $1 ? $2 : $1"}
	if sum.t.float {
		suffix := map[*ctype]string{f32: "f"}[sum.t]
		return pick(f, append(extremes, "$1 += $2", "$1 += $2", "$1 -= $2", "$1 *= $2", "$1 = __builtin_fmax"+suffix+"($1, $2)", "$1 = __builtin_fmin"+suffix+"($1, $2)")...)
	}
	wrapping := "$1 = (" + sum.t.promoted().unsigned().name + ")$1 "
	return pick(f, append(extremes, wrapping+"+ $2", wrapping+"+ $2", wrapping+"+ $2", wrapping+"- $2", wrapping+"* $2", "$1 += (i8)$2", "$1 &= $2", "$1 |= $2", "$1 ^= $2")...)
}
