package interp

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// textServices are those of ctype.h, and those of string.h and stdlib.h that depend on a locale or keep a state.
func textServices() map[string]service {
	lower, upper := func(char uint64) uint64 { return shiftCase(char, 'A', 'a') }, func(char uint64) uint64 { return shiftCase(char, 'a', 'A') }
	all := map[string]service{
		"tolower": {1, func(c routine) { c.giveNumber(lower(c.number(0))) }},
		"toupper": {1, func(c routine) { c.giveNumber(upper(c.number(0))) }},

		"__ctype_b_loc": {0, func(c routine) {
			c.characterTable("classes", 2, func(char uint64) uint64 { return uint64(classesOf(char)<<8 | classesOf(char)>>8) })
		}},
		"__ctype_tolower_loc": {0, func(c routine) { c.characterTable("lower", 4, lower) }},
		"__ctype_toupper_loc": {0, func(c routine) { c.characterTable("upper", 4, upper) }},

		"strcasecmp":  {2, func(c routine) { c.compareFolded(unlimitedLength) }},
		"strncasecmp": {3, func(c routine) { c.compareFolded(c.number(2)) }},
		"strtok":      {2, func(c routine) { c.nextToken(c.static("token", 8)) }},
		"strtok_r":    {3, func(c routine) { c.nextToken(c.arg(2)) }},
		"atof":        {1, routine.parseFloat}, "strtod": {2, routine.parseFloat}, "strtof": {2, routine.parseFloat},
	}
	for class, name := range characterClasses {
		all["is"+name] = service{1, func(c routine) { c.giveTruth(classesOf(c.number(0))>>class&1 != 0) }}
	}
	return all
}

func shiftCase(char uint64, from, to byte) uint64 {
	if char-uint64(from) < 26 {
		return char - uint64(from) + uint64(to)
	}
	return char
}

// characterClasses are in the order of their bits in the GNU library's table, on a big-endian host.
var characterClasses = strings.Fields("upper lower alpha digit xdigit space print graph blank cntrl punct alnum")

func classesOf(char uint64) (classes uint16) {
	in := func(low, high byte) bool { return uint64(low) <= char && char <= uint64(high) }
	upper, lower, digit := in('A', 'Z'), in('a', 'z'), in('0', '9')
	for class, holds := range [...]bool{
		upper, lower, upper || lower, digit, digit || in('a', 'f') || in('A', 'F'), char == ' ' || in('\t', '\r'), in(' ', '~'), in('!', '~'),
		char == ' ' || char == '\t', in(0, ' '-1) || char == 0x7f, in('!', '~') && !upper && !lower && !digit, upper || lower || digit,
	} {
		classes |= uint16(Whether(holds)&1) << class
	}
	return classes
}

// characterTable gives the address of a pointer to a table that the macros of ctype.h look characters up in.
func (c routine) characterTable(name string, size int, entry func(char uint64) uint64) {
	const below, entries = 128, 384
	_, made := c.statics[name]
	holder := c.static(name, 8)
	if c.give(holder); made {
		return
	}
	table := c.block(uint64(size)*entries, heapAlign, true)
	for i := range uint64(entries) {
		char := i - below
		if i < below-1 { // a signed char other than EOF
			char &= 0xff
		}
		c.storeWord(table, i*uint64(size), size, mem.Cell{Bits: entry(char) & (1<<(8*size) - 1)})
	}
	table.Bits += uint64(size) * below
	c.storeWord(holder, 0, c.dst.Size, table)
}

func (c routine) compareFolded(most uint64) {
	var a, b uint64
	for n := uint64(0); n < most && a == b && (n == 0 || a != 0); n++ {
		a, b = shiftCase(uint64(c.character(0, n)), 'A', 'a'), shiftCase(uint64(c.character(1, n)), 'A', 'a')
	}
	c.giveNumber(a - b)
}

// nextToken is strtok, which keeps its place at saved.
func (c routine) nextToken(saved mem.Cell) {
	start, word := c.arg(0), c.args[0].Size
	if start.Plain() && start.Bits == 0 {
		start = c.loadWord(saved, 0, word)
	}
	rest, separators := c.on(start), c.text(1)
	var from, to uint64
	for slices.Contains(separators, rest.character(0, from)) {
		from++
	}
	for to = from; rest.character(0, to) != 0 && !slices.Contains(separators, rest.character(0, to)); {
		to++
	}
	if c.give(mem.Cell{}); to > from {
		c.give(rest.at(0, from))
	}
	if rest.character(0, to) != 0 {
		rest.clear(to, 1)
		to++
	}
	c.storeWord(saved, 0, word, rest.at(0, to))
}

var decimalSyntax = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)

func (c routine) parseFloat() {
	text := c.text(0)
	rest := bytes.TrimLeft(text, " \t\n\v\f\r")
	number := decimalSyntax.Find(rest)
	x, err := strconv.ParseFloat(string(number), c.dst.Width())
	format, isFloat := c.dst.Ty.Format()
	if err != nil || !isFloat || bytes.HasPrefix(bytes.ToLower(bytes.TrimLeft(rest, "+-")), []byte("0x")) || x != 0 && math.Abs(x) < 1e-37 {
		c.Stop(runs.Unmodelled, "the reading of a float is modelled only for decimal numbers of ordinary size")
		return
	}
	if c.giveNumber(format.FromFloat64(x)); len(c.args) > 1 && c.args[1].Ty.Kind == ir.PointerKind && c.arg(1).Marks&mem.Pointer != 0 {
		c.storeWord(c.arg(1), 0, c.args[1].Size, c.at(0, uint64(len(text)-len(rest)+len(number))))
	}
}
