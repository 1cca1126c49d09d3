package cgen

import "strings"

func (f *function) inlining() string {
	return pick(f, "", "", "inline ", "__attribute__((noinline)) ", "__attribute__((noinline)) ")
}

// helper declares a static function of some integers, and returns its name.
func (f *function) helper(result *ctype, params []*ctype) string {
	h := &function{Options: f.Options, Rand: f.Rand, name: f.symbol("h"), palette: append([]*ctype{result}, params...), pure: true}
	var names []string
	for _, t := range params {
		v := variable{h.fresh("x"), t}
		h.scalars, h.params, names = append(h.scalars, v), append(h.params, t.name+" "+v.name), append(names, v.name)
	}
	h.scalars = h.scalars[:1+f.IntN(len(params))] // The rest go unused.
	value := func() string { return h.someValue(result).as(result).at(0) }
	first, rest := names[0], strings.Join(append([]string{""}, names[1:]...), ", ")
	f.either(
		option{4, func() {}},
		option{3, func() { h.line("if %s return %s;", h.condition(1).at(0), value()) }},
		option{1, func() { h.line("if %s tell(%s);", h.condition(0).at(0), first) }},
		option{2, func() {
			call := sprint("%s((%s & 7) - 1%s)", h.name, first, rest)
			h.line("if (%s & 7) return "+pick(f, "%s;", "%s + 1u;", "%s * 3u;", "%s ^ 5;"), first, call)
		}},
		option{2, func() {
			h.line("static $1 last = $2; $1 before = last; last = $3; if (before == $2) $4++;", result.name, f.someLiteral(result), pick(f, value(), "1"), first)
		}})
	h.line("return %s;", value())
	f.declare("static %s%s %s(%s) {\n%s}", f.inlining(), result.name, h.name, list(h.params), h.body.String())
	return h.name
}

// helperCall returns one or two calls of a new helper, directly or through a pointer.
func (f *function) helperCall(t *ctype) expr {
	params := []*ctype{f.usualInteger()}
	for f.oneIn(2) && len(params) < 4 {
		params = append(params, f.usualInteger())
	}
	callee := f.helper(t, params)
	f.either(
		option{6, func() {}},
		option{1, func() { callee = "(" + f.condition(0).at(0) + " ? " + callee + " : " + f.helper(t, params) + ")" }},
		option{1, func() {
			table := f.symbol("table")
			f.declare("static __typeof__(&$2) $4 $1[] = {$2, $3};", table, callee, f.helper(t, params), pick(f, "const", ""))
			callee = table + "[" + f.input(u32).name + " & 1]"
		}},
		option{1, func() { // a callback, for which a copy of its caller may be made
			apply := f.symbol("h")
			f.declare("static $3__typeof__(&$2) $1(__typeof__(&$2) f, u32 x) { if (x == 9) tell(x); return f; }", apply, callee, f.inlining())
			callee = apply + "(" + callee + ", " + f.leaf(u32).at(0) + ")"
		}})
	call := func() string {
		var args []string
		for _, p := range params {
			args = append(args, f.operand(p, 1).at(0))
		}
		return callee + "(" + strings.Join(args, ", ") + ")"
	}
	if f.oneIn(2) {
		return plain(t, "("+call()+" ^ "+call()+")")
	}
	return plain(t, call())
}

// calls writes statements that give the interprocedural passes something to do.
func (f *function) calls() {
	t := f.usualInteger()
	v, name := f.result(t), f.symbol("h")
	f.either(
		option{6, func() { f.line("%s = %s;", v.name, f.helperCall(t).at(0)) }},
		option{3, func() { // arguments by reference
			f.declare(fill("static $2 T $1(T *p, const T *$3q) { "+pick(f, "return *p ^ *q;", "*p = *q; return 1;", "if (*q > 3) *p ^= 1; return *q;", "return p == q ? 0 : *q;", "T old = *p; *p = 7; return old & *q;")+" }", t, nil),
				name, f.inlining(), pick(f, "", "", "restrict "))
			f.line("$1 ^= $2(&$3, &$4);", v.name, name, pick(f, f.result, f.global)(t).name, pick(f, f.local, f.global)(t).name)
		}},
		option{3, func() { // a variable that only this file sees
			kept := f.symbol("g")
			f.declare("static $1 $2 = $3; static $5void $4($1 x) { $2 = "+pick(f, "x", "$3", "1", "$2 ^ x")+"; }", t.name, kept, f.someLiteral(t), name, f.inlining())
			f.line("if %s %s(%s);", f.condition(0).at(0), name, f.operand(t, 1).at(0))
			f.within("", func() { f.line("%s = %s;", v.name, f.value(t, 1).at(0)) }, variable{kept, t}, variable{kept, t})
		}},
		option{3, func() { // a constant table, or a local copy of one
			pick(f, f.declare, f.line)(pick(f, "static const", "const", "")+" %s %s[8] = {%s, %s, %s, %s, %s};", t.name, name, f.someLiteral(t), f.someLiteral(t), f.someLiteral(t), f.someLiteral(t), f.someLiteral(t))
			f.line("%s = %s[%s & 7] %s %s;", v.name, name, f.leaf(t).at(0), pick(f, "==", "<", "&", "^"), f.someLiteral(t))
		}},
		option{2, func() { // a cleanup, which also runs when an exception passes
			f.declare("static $3void $2($1 *p) { tell(*p); }", t.name, name, f.inlining())
			f.line("{ $1 held __attribute__((cleanup($2))) = $3; held ^= ask(held); if $4 held = ask($5); $6 = held; }",
				t.name, name, f.leaf(t).at(0), f.condition(0).at(0), f.helperCall(t).at(0), v.name)
		}})
}
