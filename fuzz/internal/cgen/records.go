package cgen

import "strings"

// record is a struct or a union.
type record struct {
	name string
	// members are the paths to its scalars.
	members []variable
}

func (f *function) record(depth int) *record {
	r, keyword := &record{}, pick(f, "struct", "struct", "struct", "union")
	var fields strings.Builder
	for range 2 + f.IntN(4) {
		t, name := f.usual(), f.fresh("m")
		if t == boolean {
			t = u8
		}
		f.either(
			option{8, func() {
				fields.WriteString(sprint("%s %s; ", t.name, name))
				r.members = append(r.members, variable{name, t})
			}},
			option{when(!t.float && t.bits <= 64, 4), func() {
				fields.WriteString(sprint("%s %s : %s; ", t.name, name, number(1+f.IntN(t.bits))))
				r.members = append(r.members, variable{name, t})
			}},
			option{3, func() {
				n := 2 + f.IntN(3)
				fields.WriteString(sprint("%s %s[%s]; ", t.name, name, number(n)))
				r.members = append(r.members, variable{name + "[0]", t}, variable{name + "[" + number(n-1) + "]", t}, variable{name + "[" + f.input(u8).name + " & 1]", t})
			}},
			option{when(depth > 0, 2), func() {
				inner := f.record(depth - 1)
				fields.WriteString(sprint("%s %s; ", inner.name, name))
				for _, m := range inner.members {
					r.members = append(r.members, variable{name + "." + m.name, m.t})
				}
			}})
	}
	r.name = keyword + " " + f.symbol("r")
	f.declare("%s { %s}%s;", r.name, fields.String(), pick(f, "", "", "", "", " __attribute__((packed))", " __attribute__((aligned(16)))"))
	return r
}

// instance returns a new object of a record's type, with a value in every byte.
func (f *function) instance(r *record) string {
	name := f.symbol("s")
	f.either(
		option{2, func() { f.declare("%s %s;", r.name, name) }},
		option{1, func() {
			f.declare("%s %s[4];", r.name, name)
			name += "[" + pick(f, "1", f.input(u32).name+" & 3") + "]"
		}},
		option{when(len(f.params) < mostParams, 2), func() {
			f.params = append(f.params, r.name+pick(f, " *", " *restrict ")+name)
			name = "(*" + name + ")"
		}},
		option{4, func() {
			f.declare("%s %s_first;", r.name, name)
			f.line("$1 $2; "+pick(f, "$2 = $2_first;", "$2 = $2_first;", "__builtin_memset(&$2, 0, sizeof $2);", "__builtin_memset(&$2, $3, sizeof $2);"), r.name, name, f.someLiteral(u8))
		}})
	return name
}

// records writes statements that copy records, and read and write their members.
func (f *function) records() {
	r := f.record(1)
	objects := []string{f.instance(r), f.instance(r), f.instance(r)}
	member := func() variable {
		m := pick(f, r.members...)
		return variable{pick(f, objects...) + "." + m.name, m.t}
	}
	bytes := func() string { return "(u8 *)&" + pick(f, objects...) + " + " + pick(f, "0", "0", "1") }
	length := func() string {
		return sprint(pick(f, "1", "sizeof($1) - 1", "sizeof($1) / 2", "$2 % sizeof($1)"), r.name, f.input(u32).name)
	}
	var step func()
	step = func() {
		to := member()
		f.either(
			option{8, func() {
				f.within("", func() { f.line("%s = %s;", to.name, f.someValue(to.t).as(to.t).at(0)) }, member(), member(), member())
			}},
			option{5, func() { f.line("%s = %s;", pick(f, objects...), pick(f, objects...)) }},
			option{1, func() { f.line("{ $1 t = $2; $2 = $3; $3 = t; }", r.name, objects[0], objects[1]) }},
			option{3, func() { f.line("__builtin_memmove(%s, %s, %s);", bytes(), bytes(), length()) }},
			option{2, func() { f.line("__builtin_memcpy((u8 *)&%s, (u8 *)&%s + 1, %s);", objects[0], objects[2], length()) }},
			option{2, func() {
				f.line("__builtin_memset(%s, %s, %s);", bytes(), pick(f, "0", "255", f.input(u8).name), length())
			}},
			option{1, func() {
				f.line("%s = __builtin_memcmp(%s, %s, %s) %s 0;", f.result(i32).name, bytes(), bytes(), length(), pick(f, comparisons...))
			}},
			option{2, func() {
				f.line("$1 = $2.$4 == $3.$4 && $2.$5 == $3.$5;", f.result(i32).name, objects[0], objects[1], r.members[0].name, r.members[1].name)
			}},
			option{2, func() { f.passRecord(r, pick(f, objects...), pick(f, objects...)) }},
			option{3, func() { f.within("if "+f.condition(0).at(0), step) }},
			option{when(len(f.loops) == 0, 1), func() { f.loop(4, step) }})
	}
	for range 2 + f.IntN(4) {
		step()
	}
	if m := member(); f.oneIn(2) {
		f.line("%s = %s;", f.result(m.t).name, m.name)
	} else {
		out := f.symbol("s")
		f.declare("%s %s;", r.name, out)
		f.line("%s = %s;", out, pick(f, objects...))
	}
}

// passRecord has a helper make one record of another.
func (f *function) passRecord(r *record, to, from string) {
	name, m := f.symbol("h"), r.members[0]
	change := sprint("%s = %s", m.name, f.someLiteral(m.t))
	if f.oneIn(2) {
		f.declare("static %s%s %s(%s s) { s.%s; return s; }", f.inlining(), r.name, name, r.name, change)
		f.line("%s = %s(%s);", to, name, from)
	} else {
		f.declare("static %svoid %s(%s *to, const %s *from) { %s s = *from; s.%s; *to = s; }", f.inlining(), name, r.name, r.name, r.name, change)
		f.line("%s(&%s, &%s);", name, to, from)
	}
}
