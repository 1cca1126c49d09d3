package cgen

import (
	"fmt"
	"strings"
)

// loop counts from 0 or so to below most, or back.
type loop struct {
	counter variable
	most    int
	// cursor, unless empty, is an index that does not move with the counter.
	cursor string
	// unruly is set if it may have what keeps most loops from being vectorized. Few have several such things.
	unruly bool
}

// room returns the greatest stride that stays within an array.
func (l *loop) room() int { return max((arrayLength-32)/(l.most+1), 1) }

// hints steer the loop that follows.
var hints = []string{
	"vectorize(enable)", "vectorize_width(2)", "vectorize_width(4)", "vectorize_width(4) interleave_count(2)", "vectorize_width(8) interleave_count(1)",
	"vectorize_width(1) interleave_count(2)", "vectorize_width(4) vectorize_predicate(enable)", "vectorize_predicate(enable)", "vectorize_width(2, scalable)",
	"interleave_count(3)", "unroll(disable)", "unroll_count(3)", "distribute(enable)", "vectorize(disable)",
}

// loop writes one of at most so many rounds, in one of the ways that people do.
func (f *function) loop(most int, body func()) {
	l := &loop{counter: variable{f.fresh("k"), pick(f, i32, i32, i32, u32, i64, u64)}, most: most, unruly: f.oneIn(4)}
	if l.unruly && f.oneIn(2) {
		l.counter.t = pick(f, u8, i16, i8)
	}
	start, end, step := pick(f, "0", "0", "0", "0", "1", "2"), number(most-pick(f, 0, 0, 0, 1, 3, most/2)), pick(f, "1", "1", "1", "1", "1", "1", "1", "2", "3")
	if !f.oneIn(3) {
		n := f.input(pick(f, l.counter.t, u32)).name
		end = f.localFrom(l.counter.t, sprint(pick(f, "(u32)$1 % ($2 + 1)", "(u32)$1 % ($2 + 1)", "(u32)$1 > $2 ? $2 : $1", "$2 - ($1 & 3)", "(u32)$1 % $2 + 1"), n, number(most))).name
	}
	if f.oneIn(12) {
		start = "(" + f.input(i32).name + " & 3)"
	} else if len(f.loops) > 0 && f.oneIn(6) {
		start = f.loops[len(f.loops)-1].counter.name
	}
	if f.oneIn(12) || l.unruly && f.oneIn(3) {
		l.cursor = f.shown(f.localFrom(pick(f, i32, u32, u64, u8), pick(f, "0", "3"))).name
	}
	if f.oneIn(3) {
		f.line("#pragma clang loop %s", pick(f, hints...))
	}
	head := pick(f, "for ($5 $1 = $2; $1 < $3; $1 += $4)", "for ($5 $1 = $2; $1 < $3; $1 += $4)", "for ($5 $1 = $2; $1 < $3; $1 += $4)", "for ($5 $1 = $2; $1 < $3; $1 += $4)",
		"for ($5 $1 = $2; $1 <= $3; $1 += $4)", "for ($5 $1 = 0; $1 != $3; $1++)", "for ($5 $1 = $3; $1 > $2; $1--)", "for ($5 $1 = $3; $1-- > 0;)",
		"for ($5 $1 = $2; $1 + $4 <= $3; $1 += $4)", "for ($5 $1 = 0, again = 1; again; again = ++$1 < $3)")
	declared := l.counter.t.name
	if f.oneIn(10) && !strings.Contains(head, "again") { // The counter is read after the loop.
		fmt.Fprintf(&f.locals, "%s %s = 0;\n", declared, f.shown(l.counter).name)
		declared = ""
	}
	f.loops = append(f.loops, l)
	f.within(sprint(head, l.counter.name, start, end, step, declared), func() {
		body()
		if l.cursor != "" {
			f.line([]string{"$1++;", "$1 += 2;", "if $2 $1++;"}[f.IntN(2+when(l.unruly, 1))], l.cursor, f.condition(0).at(0))
		}
	})
	f.loops = f.loops[:len(f.loops)-1]
}

func (f *function) loopNest() {
	most := pick(f, 7, 16, 20, 33, 40, 64, 70, 100)
	if !f.oneIn(5) {
		f.loop(most, f.loopBody)
		return
	}
	f.loop(pick(f, 3, 4, 8), func() {
		if f.oneIn(3) {
			f.step()
		}
		f.loop(min(most, pick(f, 4, 16, 16, 40)), f.loopBody)
		if f.oneIn(4) {
			f.step()
		}
	})
}

func (f *function) loopBody() {
	for f.step(); f.oneIn(3); {
		f.step()
	}
}

// step writes a statement of a loop's body.
func (f *function) step() {
	l := f.loops[len(f.loops)-1]
	i := l.counter
	f.either(
		option{30, f.store}, option{18, f.reduce}, option{when(f.group == nil, 9), f.lanes}, option{7, func() { f.search(i) }}, option{7, f.recurrence},
		option{10, func() {
			if f.within("if "+f.condition(f.IntN(2)).at(0), f.step); f.oneIn(3) {
				f.within("else", f.step)
			}
		}},
		option{3, func() { // a temporary with several uses
			x := f.someValue(f.usual())
			v := variable{f.fresh("t"), x.t}
			f.line("%s %s = %s;", v.t.name, v.name, x.at(0))
			f.within("", func() { f.step(); f.step() }, v, v, v)
		}},
		option{1 + when(l.unruly, 10), func() {
			found := f.result(pick(f, i.t, i32))
			f.line(pick(f, "if $1 { $2 = $3; break; }", "if $1 { $2 = $3; break; }", "if $1 break; $2++;", "if $1 continue;"), f.rare().at(0), found.name, i.name)
		}},
		option{2, func() { f.switchOn(f.value(f.usualInteger(), 0), f.store) }},
		option{2, func() {
			f.line("%s = %s;", pick(f, f.global, f.result)(f.usualInteger()).name, f.someValue(f.usualInteger()).at(0))
		}},
		option{1, func() { // a histogram
			f.line("%s[%s & 15] += %s;", f.newArray(pick(f, u32, u64, u8)).name, f.leaf(u8).at(0), pick(f, "1", "3", f.newScalar(u32).at(0)))
		}},
		option{when(l.unruly, 3), func() { f.line("%s = %s;", f.destination(u32).at(0), f.helperCall(u32).at(0)) }})
}

// rare returns a condition that seldom holds, so that a loop goes round for a while.
func (f *function) rare() expr {
	t := f.usualInteger()
	x := f.element(f.array(t), false)
	return form(i32, pick(f, "$1 == $2", "$1 == $2", "($1 & 31) == 7", "!$1", "(u8)$1 > 250"), x, f.operand(t, 0))
}

func (f *function) store() {
	x := f.someValue(f.usual())
	to := f.destination(pick(f, x.t, f.usual()))
	if !to.t.float && !x.t.float && f.oneIn(4) {
		x = f.arithmetic(to, x)
	}
	f.line("%s = %s;", to.at(0), x.as(to.t).at(0))
}

func (f *function) reduce() {
	t := f.usual()
	if t.float && f.pragma == "" && !f.oneIn(4) { // Few machines can sum floats in order.
		t = f.usualInteger()
	}
	sum, x := f.result(t), f.someValue(t)
	if !f.oneIn(6) {
		x = x.as(t)
	}
	switch {
	case f.oneIn(8): // in memory
		sum = f.global(t)
	case !t.float && f.oneIn(4): // a dot product, or a sum of differences
		narrow := pick(f, i8, u8, u8, i16, u16)
		sum = f.result(pick(f, u32, u32, u64))
		x = form(i64, pick(f, "(i64)$1 * $2", "(u32)$1 * $2", "__builtin_abs($1 - $2)", "$1", "$1 * 3"),
			f.element(f.newArray(narrow), false), f.element(f.newArray(pick(f, narrow, narrow, narrow.unsigned())), false))
		f.line("%s %s= %s;", sum.name, pick(f, "+", "+", "-"), x.at(0))
		if !f.oneIn(5) {
			return
		}
	}
	if t == boolean && sum.t == t {
		sum = f.result(u8)
	}
	step := f.reduction(sum)
	f.line("%s;", sprint(step, sum.name, x.at(0)))
	switch f.IntN(14) {
	case 0:
		f.line("%s;", sprint(pick(f, step, f.reduction(sum)), sum.name, f.value(t, 1).as(sum.t).at(0)))
	case 1:
		f.line("if %s %s;", f.condition(0).at(0), sprint(step, sum.name, f.value(t, 1).as(sum.t).at(0)))
	case 2:
		to := f.destination(sum.t)
		f.line("%s = %s;", to.at(0), sum.expr().as(to.t).at(0))
	}
}

// search writes a statement that remembers whether, or where, something held.
func (f *function) search(i variable) {
	t := f.usual()
	x, where := f.value(t, f.IntN(2)).as(t), f.result(pick(f, i.t, i.t, i32, i64, u16))
	f.either(
		option{5, func() {
			f.line("if %s %s = %s;", f.condition(f.IntN(2)).at(0), where.name, pick(f, i.name, i.name, i.name+" + 1", i.name+" * 2", "100 - "+i.name, "1", "-1", x.as(where.t).at(0)))
		}},
		option{3, func() {
			f.line("if ($1 $2 $3) { $3 = $1; $4 = $5; }", x.at(0), pick(f, "<", ">", "<=", ">="), f.result(t).name, where.name, i.name)
		}},
		option{1, func() { f.line("%s += %s;", f.result(pick(f, u32, u8, u64)).name, f.condition(1).at(0)) }})
}

// recurrence writes statements that use a value of an earlier round, or another that grows in step with the counter.
func (f *function) recurrence() {
	t := f.usual()
	v := pick(f, f.local, f.result)(t)
	f.within("", pick(f, f.store, f.store, f.step), v, v, v, v)
	f.either(
		option{4, func() { f.line("%s = %s;", v.name, f.value(t, f.IntN(2)).as(t).at(0)) }},
		option{1, func() {
			older := f.local(t)
			f.within("", f.store, older, older, v)
			f.line("$1 = $2; $2 = $3;", older.name, v.name, f.leaf(t).as(t).at(0))
		}},
		option{when(t != boolean, 4), func() {
			by := pick(f, "1", "2", "3", "-1", "-7", f.input(t).name)
			if t.float {
				f.line("$1 += $2;", v.name, by)
			} else {
				f.line("$1 = ($3)$1 "+pick(f, "+ $2;", "+ $2;", "+ $2;", "+ $2;", "- $2;", "- $2;", pick(f, "* 3;", "<< 1;", "^ $2;")), v.name, by, t.promoted().unsigned().name)
			}
		}})
}

// loopIdioms are loops that an optimizer replaces whole. $1 and $2 are arrays of T, $3 is a count, $4 and $5 are inputs of U, and $6 is the result.
var loopIdioms = []string{
	"for (i32 i = 0; i < $3; i++) $1[i] = $4;", "for (u64 i = 0; i < $3; i++) $1[i] = 0;", "for (i32 i = $3; i > 0; i--) $1[i] = $1[i - 1];",
	"for (u32 i = 0; i < $3; i++) $1[i] = $2[i];", "for (i32 i = 0; i < $3; i++) $1[i] = $1[i + K];", "for (i32 i = 0; i < $3; i++) $1[2 * i] = -1, $1[2 * i + 1] = -1;",
	"for (i32 i = 0; i < $3 / 8; i++) __builtin_memset($1 + i * K, $4, K * sizeof *$1);", "for (i32 i = 0; i < $3 / 8; i++) for (i32 j = 0; j < K; j++) $1[i * K + j] = $2[i * K + j];",
	"for (__auto_type p = $1 + 0; p != $1 + $3; p++) *p = (U)*p + $4;", "for (__auto_type p = $1 + $3; p > $1;) $6 += *--p;",
	"{ __auto_type p = $1 + 0; __auto_type q = $2 + 0; for (u32 n = $3; n--;) *p++ = (U)*q++ * K; $6 = p - $1; }",
	"for (i32 i = 0, j = $3; i < j; i++, j--) { T t = $1[i]; $1[i] = $1[j]; $1[j] = t; }",
	"$1[$3] = 0; { __auto_type p = $1 + 0; while (*p) p++; $6 = p - $1; }", "{ u32 i = K; while (++i != $3 + 9u) if ($1[i] != $2[i]) break; $6 = i; }",
	"$6 = $3; for (u64 i = 0; i < $3; i++) if ($1[i] == (T)$4) { $6 = i; break; }",
	"$6 = $3; for (__auto_type p = $1 + 0; p != $1 + $3; p++) for (__auto_type q = $2 + 0; q != $2 + K; q++) if (*p == *q) { $6 = p - $1; goto LABEL; } LABEL:;",
	"for (U x = $4; x; x &= x - 1) $6++;", "for (U x = $4; x; x >>= 1) $6++;", "for (U x = $4; x; x <<= 1) $6++;", "for (U x = $4; x > K; x >>= 1) $6++;",
	"{ U x = $4 | 1; do { x <<= 1; $6++; } while (x && !(x >> (N - 1))); $1[0] = x; }", "for (U x = $4 | 1; !(x & (U)1 << (N - K)); x <<= 1) $6++;",
	"{ u32 n = 0; while (n < N && $4 >> n) n++; $6 = n; }", "for (i32 i = 0; i < N; i++) $6 = $6 << 1 | ($4 >> i & 1);",
	"{ U c = $4; for (i32 i = 0; i < 8; i++) c = (c ^ (u8)$5 >> i) & 1 ? c >> 1 ^ (U)0xedb88320 : c >> 1; $6 = c; }",
	"{ U c = $4; u8 d = $5; for (i32 i = 0; i < 8; i++, d >>= 1) c = (c ^ d) & 1 ? c >> 1 ^ (U)0xa001 : c >> 1; $6 = c; }",
	"{ U c = $4; for (i32 i = 0; i < K; i++) c = c >> (N - 1) ? c << 1 ^ (U)0x1021 : c << 1; $6 = c; }",
	"{ T least = $4; i64 at = K; for (i64 i = 0; i < $3; i++) if ($1[i] <= least) least = $1[i], at = i; $6 = at; $2[0] = least; }",
	"{ T most = $4; i64 at = 0; for (i64 i = K / 4; i < $3; i++) if ($1[i] > most) most = $1[i], at = i; $6 = at; }",
	"{ word p = (word)$1; for (u32 n = $3; n--; p += sizeof *$1) $6 += *(__typeof__($1 + 0))p; }",
	"{ const T own[8] = {1, K, 3, 0, 5, K, 7, 9}; const T *p = $4 & 1 ? own : own + 4; for (u32 i = 0; i < $3; i++) $1[i] = p[$2[i] & 3]; }",
	"{ u32 i = 0; for (; i < $3; i += 2) { $1[i] = $4; $1[i + 1] = $4; } $6 = K > 3 ? i : 0; }",
	"{ i32 i = 0; for (; i < 12 * K; i += 3) { $6 += $1[i]; $6 += $1[i + 1]; $6 += $1[i + 2]; } $2[0] = K > 3 ? i : 0; }",
	"for (u32 i = 0; i < $3 / 8; i++) for (u32 j = 0; j < K; j++) $1[i * K + j] = $4 ^ (K > 3 ? i * K : i * K + j);",
	"for (i32 i = 0; i < 5; i++) for (i32 j = 0; j < 2 * K; j++) $1[j * 5 + i] = (U)$1[j * 5 + i + K] + $2[i];",
	"for (u32 i = 0; i < $3; i++) $6 += i * i * K + $4;", "for (U i = $4; i != (U)($4 + $3 * K); i += K) $6 += i;", "for (T i = (i8)$4 / 2; i < (i8)$5 / 2; i++) $6 ^= i;",
	"for (u8 i = $4; i < (u8)$5 && i < 240; i += K) $6 = $6 * 3 + i;", "for (i32 i = 0; i < $3; i++) for (i32 j = 0; j < i % K; j++) $6 += j;",
	"for (i32 i = 0; i < $3; i++) { if (i < (i8)$4) $1[i] = 1; else $2[i] = 2; }", "for (i32 i = 0; i < $3; i++) { if ((u32)i >= (u8)$4) { tell(i); break; } $6 += $1[i]; }",
	"{ U a = $4, b = $5; while (b) { U t = a % b; a = b; b = t; } $6 = a; }",
}

func (f *function) loopIdiom() {
	t := f.usualInteger()
	count := f.localFrom(pick(f, i32, u32, u64), "(u32)"+f.input(u32).name+" % 70")
	format := fill(pick(f, loopIdioms...), t, map[string]string{"K": pick(f, "1", "2", "3", "4", "7", "8"), "LABEL": f.fresh("done")})
	f.line(format, f.newArray(t).name, f.newArray(t).name, count.name, f.input(t.unsigned()).name, f.input(t.unsigned()).name, f.result(pick(f, u32, u64, t.unsigned())).name)
}
