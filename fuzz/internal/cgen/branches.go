package cgen

// switchOn writes a switch whose cases are dense, evenly spaced, powers of two or scattered.
func (f *function) switchOn(x expr, arm func()) {
	n, first, spacing := 2+f.IntN(pick(f, 2, 7)), pick(f, 0, 0, 0, 1, -2, 5, 97, 125), pick(f, 1, 1, 1, 1, 2, 4, 3, 0, -1)
	selector := sprint(pick(f, "$1", "$1", "$1 & 7", "$1 & 3", "(u8)$1", "(i8)$1", "(u32)$1 % 5", "$1 >> 4", "(u32)$1 - 3"), x.at(0))
	f.within("switch ("+selector+")", func() {
		for i, value := 0, first; i < n; i++ {
			switch spacing {
			case 0:
				value = 1 << i
			case -1:
				value += 1 + f.IntN(9)
			default:
				value = first + i*spacing
			}
			if f.line("case %s:;", number(value)); f.oneIn(5) {
				continue
			}
			if f.within("", arm); !f.oneIn(8) {
				f.line("break;")
			}
		}
		if !f.oneIn(3) {
			f.within("default:", arm)
		}
	})
}

// branches writes statements that choose among values.
func (f *function) branches() {
	t := f.usual()
	v, other, constants := f.result(t), f.result(f.usualInteger()), f.oneIn(2)
	next, step := f.IntN(9), f.IntN(5)
	assign := func() {
		switch next += step; {
		case constants && step > 1:
			f.line("%s = %s;", v.name, number(next))
		case constants:
			f.line("%s = %s;", v.name, f.someLiteral(t))
		default:
			f.within("", func() { f.line("%s = %s;", v.name, f.value(t, f.IntN(3)).as(t).at(0)) }, v, other)
		}
		if f.oneIn(4) {
			f.line(pick(f, "$1 = $2;", "$1 ^= $2;", "tell($1 ^ $2);"), other.name, f.someLiteral(other.t))
		}
	}
	var tree func(depth int)
	tree = func(depth int) {
		if depth == 0 || f.oneIn(5) {
			assign()
			return
		}
		condition := f.condition(f.IntN(2)).at(0)
		if f.oneIn(8) {
			condition = "(__builtin_expect(" + condition + ", 0))"
		}
		if f.within("if "+condition, func() { tree(depth - 1) }); f.oneIn(2) {
			f.within("else", func() { tree(depth - 1) })
		}
	}
	f.either(
		option{5, func() { f.switchOn(f.value(f.usualInteger(), f.IntN(2)), assign) }},
		option{5, func() {
			for tree(3); f.oneIn(2); {
				f.within("", func() { tree(2) }, v, other)
			}
		}},
		option{2, func() { f.stateMachine(assign) }})
}

// stateMachine writes a loop whose rounds each choose the next one's case, by a switch or by jumps.
func (f *function) stateMachine(act func()) {
	n, state := 2+f.IntN(3), f.shown(f.localFrom(i32, "0")).name
	if f.oneIn(2) {
		f.loop(12, func() {
			f.within("switch ("+state+")", func() {
				for i := range n {
					f.within("case "+number(i)+":", act)
					f.line("%s = %s ? %s : %s; break;", state, f.condition(0).at(0), number(f.IntN(n)), number(f.IntN(n)))
				}
			})
		})
		return
	}
	label := f.fresh("state") + "_"
	f.line("if %s goto %s1;", f.condition(0).at(0), label)
	for i := range n {
		f.within(label+number(i)+":", act)
		f.line("if (++%s < 9 && %s) goto %s%s;", state, f.condition(0).at(0), label, number(f.IntN(n)))
	}
}
