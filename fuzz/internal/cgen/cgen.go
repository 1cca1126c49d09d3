// Package cgen writes random C functions of the shapes that real programs have and optimizers look for:
// loop nests over arrays, runs of like statements, records, switches and calls.
//
// Invariants:
//   - The options and the random numbers decide the text, which needs no header.
//   - Every function ends, and nearly all are defined on most inputs. The interpreter says on which.
//   - Two functions share nothing but types and declarations.
package cgen

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// Shapes is a set of the kinds of statement that a function may be built around.
type Shapes uint8

// The shapes.
const (
	Loops    Shapes = 1 << iota // loop nests over arrays, with reductions and recurrences
	Lanes                       // runs of like statements, which the SLP vectorizer packs
	Vectors                     // the vector extensions of GCC and Clang
	Records                     // structs, unions, bit fields and copies of memory
	Branches                    // conditions, switches and state machines
	Calls                       // internal functions and variables, and cleanups
)

// Options say what to write.
type Options struct {
	// Shapes, unless empty, are the only ones to build functions around.
	Shapes Shapes
	// Floats allows float and double, and Wide the integers of over 64 bits.
	Floats, Wide bool
	// Loose allows the pragmas under which float results are not exact.
	Loose bool
}

// OldestClang is the first release that has all the built-ins that are used.
const OldestClang = 17

// Arguments returns what Clang needs to compile the text.
func Arguments() []string {
	return []string{"-w", "-std=gnu17", "-ffp-contract=off", "-fno-math-errno", "-fexceptions", "-fno-pic", "-fno-stack-protector"}
}

// File returns n functions, the only ones in it that are not static.
func File(r *rand.Rand, o Options, n int) []byte {
	text := []byte(prelude())
	for i := range n {
		text = append(text, newFunction(r, o, "c"+strconv.Itoa(i)).write()...)
	}
	return text
}

// function is one in the making.
type function struct {
	Options
	*rand.Rand
	name string
	// pragma, unless empty, loosens its float arithmetic.
	pragma string
	// outside has what stands before the function; locals and body are inside it.
	outside, locals, body strings.Builder
	params                []string
	names                 int

	// palette has the few types that it mostly keeps to, as real code does.
	palette []*ctype
	// scalars may be read anywhere, and results make up what it returns.
	scalars, results []variable
	arrays           []*array
	// loops are those around the statement being written, the outermost first.
	loops []*loop
	// group is set while a run of like statements is being written.
	group *group
	// pure is set in a helper, which has only its parameters.
	pure bool
}

type variable struct {
	name string
	t    *ctype
}

func newFunction(r *rand.Rand, o Options, name string) *function {
	f := &function{Options: o, Rand: r, name: name}
	f.Floats = o.Floats && f.oneIn(3)
	if f.Floats && f.Loose && f.oneIn(4) {
		f.pragma = pick(f, "#pragma clang fp reassociate(on)\n", "#pragma float_control(precise, off)\n", "#pragma clang fp contract(on)\n")
	}
	for range 1 + f.IntN(3) {
		f.palette = append(f.palette, f.anyType())
	}
	return f
}

// An option is something to write, with its odds.
type option struct {
	odds  int
	write func()
}

// either writes one of the options.
func (f *function) either(options ...option) {
	total := 0
	for _, o := range options {
		total += o.odds
	}
	x := f.IntN(total)
	for _, o := range options {
		if x -= o.odds; x < 0 {
			o.write()
			return
		}
	}
}

// when returns the odds, or none.
func when(possible bool, odds int) int {
	if possible {
		return odds
	}
	return 0
}

func pick[T any](f *function, options ...T) T { return options[f.IntN(len(options))] }

func (f *function) oneIn(n int) bool { return f.IntN(n) == 0 }

// statement writes one of some shapes, or of any.
func (f *function) statement(shapes Shapes) {
	odds := func(s Shapes, odds int) int { return when(shapes == 0 || shapes&s != 0, odds) }
	f.either(
		option{odds(Loops, 36), f.loopNest}, option{odds(Loops, 6), f.loopIdiom}, option{odds(Lanes, 30), f.lanes}, option{odds(Vectors, 8), f.vectors},
		option{odds(Records, 7), f.records}, option{odds(Branches, 7), f.branches}, option{odds(Calls, 6), f.calls})
}

func (f *function) write() string {
	f.statement(f.Shapes)
	for f.oneIn(5) {
		f.statement(pick(f, f.Shapes, 0))
	}
	result := "void"
	if len(f.results) > 0 {
		t := f.results[0].t
		for _, v := range f.results[1:] {
			f.line("%s = %s;", f.global(v.t).name, v.name)
		}
		f.line("return %s;", f.results[0].name)
		result = t.name
	}
	attribute := ""
	if f.oneIn(12) {
		attribute = pick(f, "__attribute__((minsize)) ", "__attribute__((cold)) ", "__attribute__((min_vector_width(512))) ")
	}
	return fmt.Sprintf("%s%s%s %s(%s) {\n%s%s%s}\n", &f.outside, attribute, result, f.name, list(f.params), f.pragma, &f.locals, &f.body)
}

func list(params []string) string {
	if len(params) == 0 {
		return "void"
	}
	return strings.Join(params, ", ")
}

func (f *function) line(format string, args ...string) {
	fmt.Fprintln(&f.body, sprint(format, args...))
}

func (f *function) declare(format string, args ...string) {
	fmt.Fprintln(&f.outside, sprint(format, args...))
}

func (f *function) fresh(prefix string) string {
	f.names++
	return prefix + strconv.Itoa(f.names)
}

// symbol returns a name that no other function uses.
func (f *function) symbol(prefix string) string { return f.name + "_" + f.fresh(prefix) }

const mostParams = 6

// input returns a new value that the caller decides.
func (f *function) input(t *ctype) variable {
	if len(f.params) >= mostParams || f.oneIn(10) {
		return f.global(t)
	}
	v := variable{f.fresh("x"), t}
	f.params = append(f.params, t.name+" "+v.name)
	return v
}

func (f *function) global(t *ctype) variable {
	v := variable{f.symbol("g"), t}
	f.declare("%s %s;", t.name, v.name)
	return v
}

// local returns a new variable of the function, which starts as a constant or as an input.
func (f *function) local(t *ctype) variable {
	start := f.constant(t).at(0)
	if f.oneIn(3) {
		start = f.input(t).name
	}
	return f.localFrom(t, start)
}

func (f *function) localFrom(t *ctype, start string) variable {
	v := variable{f.fresh("v"), t}
	fmt.Fprintf(&f.locals, "%s %s = %s;\n", t.name, v.name, start)
	return v
}

// result returns a new local variable whose last value the caller sees.
func (f *function) result(t *ctype) variable { return f.shown(f.local(t)) }

func (f *function) shown(v variable) variable {
	f.results = append(f.results, v)
	return v
}

// within writes a block, in which some more variables may be read.
func (f *function) within(head string, write func(), readable ...variable) {
	before := len(f.scalars)
	f.scalars = append(f.scalars, readable...)
	f.line("%s {", head)
	write()
	f.line("}")
	f.scalars = f.scalars[:before]
}

// sprint puts the words in the places of %s, in order, or of $1 to $9.
func sprint(format string, words ...string) string {
	var b strings.Builder
	for i, next := 0, 0; i < len(format); i++ {
		switch {
		case strings.HasPrefix(format[i:], "%s"):
			b.WriteString(words[next])
			i, next = i+1, next+1
		case format[i] == '$':
			i++
			b.WriteString(words[format[i]-'1'])
		default:
			b.WriteByte(format[i])
		}
	}
	return b.String()
}

func number(n int) string { return strconv.Itoa(n) }

var placeholder = regexp.MustCompile(`\b[A-Z]+\b|#`)

// replaceWords replaces the words in capitals, and the sign #.
func replaceWords(format string, words map[string]string) string {
	return placeholder.ReplaceAllStringFunc(format, func(word string) string { return words[word] })
}
