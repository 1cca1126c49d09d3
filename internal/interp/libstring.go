package interp

import (
	"bytes"
	"math/big"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

const unlimitedLength = ^uint64(0)

// routines has the library functions that are written in Go, in the C locale.
// It is filled late, since a routine may have to compile an initializer.
var routines map[string]func(routine)

func init() {
	routines = map[string]func(routine){
		"memcpy":  func(c routine) { c.copy(0, c.size(2)); c.give(c.arg(0)) },
		"mempcpy": func(c routine) { n := c.size(2); c.copy(0, n); c.give(c.at(0, n)) },
		"memmove": func(c routine) { c.move(0, 1); c.give(c.arg(0)) },
		"bcopy":   func(c routine) { c.move(1, 0) },
		"memset":  routine.set,
		"bzero":   func(c routine) { c.clear(0, c.size(1)) },
		"memccpy": routine.copyUntil,
		"memcmp":  func(c routine) { c.compareBytes(true) },
		"bcmp":    func(c routine) { c.compareBytes(false) },
		"memchr":  routine.findByte,
		"memrchr": func(c routine) { c.giveIndex(bytes.LastIndexByte(c.read(0, c.size(2)), byte(c.number(1)))) },
		"strlen":  func(c routine) { c.giveNumber(c.lengthOf(0, unlimitedLength)) },
		"strnlen": func(c routine) { c.giveNumber(c.lengthOf(0, c.number(1))) },
		"wcslen":  routine.wideLength,
		"strchr":  routine.findCharacter,
		"strrchr": func(c routine) { c.giveIndex(bytes.LastIndexByte(append(c.text(0), 0), byte(c.number(1)))) },
		"strstr":  func(c routine) { c.giveIndex(bytes.Index(c.text(0), c.text(1))) },
		"strpbrk": func(c routine) { c.giveIndex(c.span(false, -1)) },
		"strspn":  func(c routine) { c.giveNumber(uint64(c.span(true, 0))) },
		"strcspn": func(c routine) { c.giveNumber(uint64(c.span(false, 0))) },
		"strcmp":  func(c routine) { c.compareText(unlimitedLength) },
		"strncmp": func(c routine) { c.compareText(c.number(2)) },
		"strcpy":  func(c routine) { c.append(0, unlimitedLength); c.give(c.arg(0)) },
		"stpcpy":  func(c routine) { c.give(c.at(0, c.append(0, unlimitedLength))) },
		"strcat":  func(c routine) { c.append(c.lengthOf(0, unlimitedLength), unlimitedLength); c.give(c.arg(0)) },
		"strncat": func(c routine) { c.append(c.lengthOf(0, unlimitedLength), c.number(2)); c.give(c.arg(0)) },
		"strncpy": func(c routine) { c.copyPadded(); c.give(c.arg(0)) },
		"stpncpy": func(c routine) { c.give(c.at(0, c.copyPadded())) },
		"strlcpy": func(c routine) { c.appendWithin(0) },
		"strlcat": func(c routine) { c.appendWithin(c.lengthOf(0, c.number(2))) },
		"atoi":    func(c routine) { c.parse(10, true, false) },
		"strtol":  func(c routine) { c.parse(c.number(2), true, true) },
		"strtoul": func(c routine) { c.parse(c.number(2), false, true) },
		"isdigit": func(c routine) { c.giveTruth((c.number(0)-'0')&scalar.Mask(c.args[0].Width()) < 10) },
		"isascii": func(c routine) { c.giveTruth(c.number(0) < 128) },
		"toascii": func(c routine) { c.giveNumber(c.number(0) & 127) },

		"strdup":        func(c routine) { c.duplicate(unlimitedLength) },
		"strndup":       func(c routine) { c.duplicate(c.number(1)) },
		"malloc":        func(c routine) { c.give(c.newBlock(heapAlign, false, 0)) },
		"calloc":        func(c routine) { c.give(c.newBlock(heapAlign, true, 0, 1)) },
		"aligned_alloc": func(c routine) { c.give(c.newBlock(c.number(0), false, 1)) },
		"realloc":       func(c routine) { c.reallocate(0, c.newBlock(heapAlign, false, 1)) },
		"free":          func(c routine) { c.free(0) },
	}
}

func (m *Machine) byteAt(bytes []mem.Byte, i int) mem.Cell {
	return m.DecodeCell(bytes, mem.Part{First: int32(i), Dir: 1, Width: 8})
}

// character reads the byte at an offset from argument i. It gives 0 once the run has stopped.
func (c routine) character(i int, offset uint64) byte {
	if c.fuel -= int(offset & 1); c.fuel < 0 && c.process == nil {
		c.Stop(runs.OutOfFuel, "the limit of steps was reached")
	}
	if c.Stopped {
		return 0
	}
	read := c.access(new(c.at(i, offset)), 1, 1, ir.Read)
	if read == nil {
		return 0
	}
	return byte(c.decide(new(c.byteAt(read, 0)), "a library function reads poison or undef"))
}

func (c routine) read(i int, size uint64) (read []byte) {
	for n := uint64(0); n < size && !c.Stopped; n++ {
		read = append(read, c.character(i, n))
	}
	return read
}

func (c routine) lengthOf(i int, most uint64) (n uint64) {
	for n < most && c.character(i, n) != 0 {
		n++
	}
	return n
}

func (c routine) text(i int) []byte { return c.read(i, c.lengthOf(i, unlimitedLength)) }

// giveIndex gives a pointer into argument 0, or null for -1.
func (c routine) giveIndex(i int) {
	if c.give(mem.Cell{}); i >= 0 {
		c.give(c.at(0, uint64(i)))
	}
}

func (c routine) giveTruth(b bool) { c.giveNumber(uint64(Whether(b) & 1)) }

func (c routine) move(to, from int) {
	if n := c.size(2); c.fits(0, n) {
		c.transfer(new(c.arg(to)), new(c.arg(from)), n, true)
	}
}

func (c routine) set() {
	v := c.AsNumber(c.arg(1))
	v.Bits, v.Loose = v.Bits&0xff, v.Loose&0xff
	if n := c.size(2); c.fits(0, n) {
		c.memset(new(c.arg(0)), v, n)
	}
	c.give(c.arg(0))
}

func (c routine) search(i int, wanted byte, most uint64) (uint64, bool) {
	for n := uint64(0); n < most && !c.Stopped; n++ {
		if c.character(i, n) == wanted {
			return n, true
		}
	}
	return most, false
}

func (c routine) findByte() {
	c.give(mem.Cell{})
	if n, found := c.search(0, byte(c.number(1)), c.number(2)); found {
		c.give(c.at(0, n))
	}
}

func (c routine) findCharacter() {
	c.giveIndex(bytes.IndexByte(append(c.text(0), 0), byte(c.number(1))))
}

func (c routine) copyUntil() {
	n, found := c.search(1, byte(c.number(2)), c.number(3))
	if c.give(mem.Cell{}); found {
		n++
		c.give(c.at(0, n))
	}
	c.copy(0, n)
}

// span returns how long argument 0 stays inside, or outside, the characters of argument 1.
// If that is all of it, and atEnd is negative, it returns atEnd.
func (c routine) span(inside bool, atEnd int) int {
	text, set := c.text(0), c.text(1)
	n := slices.IndexFunc(text, func(b byte) bool { return slices.Contains(set, b) != inside })
	if n < 0 && atEnd == 0 {
		return len(text)
	}
	return n
}

func (c routine) wideLength() {
	var size uint64
	for name, v := range c.Program.Entry.Source.Module().Flags() {
		if n, ok := ir.BitsOf(v); ok && name == "wchar_size" {
			size = n.Clamp(8)
		}
	}
	if size == 0 {
		c.Stop(runs.Unmodelled, "the module does not say how wide wchar_t is")
	}
	c.locate(new(c.arg(0)), 0, max(size&-size, 1))
	for n := uint64(0); !c.Stopped; n++ {
		var all byte
		for i := range size {
			all |= c.character(0, n*size+i)
		}
		if c.giveNumber(n); all == 0 {
			return
		}
	}
}

// giveOrder gives the result of a comparison that ended at two bytes. C promises only
// its sign, or that it is not zero. The choice is among what LLVM makes of it, of which the caller may know more.
func (c routine) giveOrder(a, b byte, signed bool, others ...uint64) {
	mask := scalar.Mask(c.dst.Width())
	difference, unit := (uint64(a)-uint64(b))&mask, uint64(1)
	if a < b && signed {
		unit = mask
	}
	switch c.Relied |= runs.OnCallerMemory; {
	case a == b:
		c.give(mem.Cell{})
	case c.process != nil:
		// Like an address, the size of the result should not matter, and Settle sees whether it does.
		if c.Relied |= runs.OnAddress; c.arrangement == descending {
			difference = unit
		}
		c.give(mem.Cell{Bits: difference})
	case c.Program.Options.Linked:
		c.give(mem.Cell{Bits: difference, Loose: mask >> (Whether(signed) & 1), Deps: mem.Unknown})
	default:
		c.lane = 0
		options, loose := []uint64{difference, unit}, uint64(0)
		if a < b && !signed {
			options = append(options, mask)
		}
		for _, other := range others {
			options = append(options, other&mask)
		}
		for _, option := range options {
			loose |= difference ^ option
		}
		picked, d := c.chooseAmong(WhichOrder, runs.ResultOperand, c.dst.Width(), options...)
		c.give(mem.Cell{Bits: picked, Loose: loose, Deps: d})
	}
}

func (c routine) compareText(most uint64) {
	var a, b byte
	for n := uint64(0); n < most && a == b && (n == 0 || a != 0); n++ {
		a, b = c.character(0, n), c.character(1, n)
	}
	c.giveOrder(a, b, true)
}

func (c routine) compareBytes(signed bool) {
	n := c.size(2)
	if c.give(mem.Cell{}); n == 0 {
		return
	}
	x := slices.Clone(c.access(new(c.arg(0)), n, 1, ir.Read))
	y := c.access(new(c.arg(1)), n, 1, ir.Read)
	first := -1
	for i := range min(len(x), len(y)) {
		switch a, b := c.byteAt(x, i), c.byteAt(y, i); {
		case !a.Plain() || !b.Plain():
			if c.give(mem.UnknownCell(0, c.dst.Width())); c.process != nil {
				c.inexact = "a comparison of bytes that are addresses or uninitialised"
			} else if a.Is(mem.Poison|mem.Undef) || b.Is(mem.Poison|mem.Undef) {
				c.mayBeUndefined("LLVM takes it that the bytes which memcmp reads are neither poison nor undef")
			}
			return
		case a.Bits != b.Bits && first < 0:
			first = i
		}
	}
	if first < 0 {
		return
	}
	var others []uint64
	if n > 1 && 8*n < uint64(c.dst.Width()) { // So few bytes are subtracted as one number.
		whole := uint64(0)
		for i := range min(len(x), len(y)) {
			whole = whole<<8 + uint64(x[i].Bits) - uint64(y[i].Bits)
		}
		others = append(others, whole)
	}
	c.giveOrder(x[first].Bits, y[first].Bits, signed, others...)
}

// append copies at most so much of the text of argument 1 to an offset in argument 0, ends it, and returns its length.
func (c routine) append(offset, most uint64) uint64 {
	n := c.lengthOf(1, most)
	if c.keepApart(offset+n+1, 1, min(n+1, most)); c.fits(offset, n+1) {
		c.copy(offset, n)
		c.clear(offset+n, 1)
	}
	return n
}

func (c routine) copyPadded() uint64 {
	size := c.size(2)
	n := c.lengthOf(1, size)
	if c.keepApart(size, 1, min(n+1, size)); c.fits(0, size) {
		c.copy(0, n)
		c.clear(n, size-n)
	}
	return n
}

// appendWithin is strlcpy or strlcat, whose third argument is the room for the whole.
func (c routine) appendWithin(offset uint64) {
	size := c.number(2)
	total := offset + c.lengthOf(1, unlimitedLength)
	c.keepApart(size, 1, total-offset+1)
	if c.fits(0, size) && offset < size {
		c.append(offset, size-offset-1)
	}
	c.giveNumber(total)
}

// parse is strtol, strtoul, or without an end pointer atoi, which is undefined if the number does not fit.
func (c routine) parse(base uint64, signed, hasEnd bool) {
	text := append(c.text(0), 0, 0, 0)
	at := len(text) - len(bytes.TrimLeft(text, " \t\n\v\f\r"))
	negative := text[at] == '-'
	if negative || text[at] == '+' {
		at++
	}
	switch prefixed := text[at] == '0' && text[at+1]|0x20 == 'x' && digit(text[at+2]) < 16; {
	case base == 1 || base > 36:
		c.Stop(runs.Unmodelled, "a number is read in no valid base")
	case prefixed && (base == 0 || base == 16):
		base, at = 16, at+2
	case base == 0 && text[at] == '0':
		base = 8
	case base == 0:
		base = 10
	}
	value, end := new(big.Int), 0
	for ; digit(text[at]) < base && !c.Stopped; at, end = at+1, at+1 {
		value.Add(value.Mul(value, new(big.Int).SetUint64(base)), new(big.Int).SetUint64(digit(text[at])))
	}
	width := c.dst.Width()
	limit := num.Ones(width)
	if signed && negative {
		limit = num.MinSigned(width)
	} else if signed {
		limit = num.MaxSigned(width)
	}
	result := num.FromBig(width, value)
	switch {
	case value.Cmp(limit.Big()) > 0 && !hasEnd:
		c.undefined("a number does not fit the result of atoi")
	case value.Cmp(limit.Big()) > 0:
		result = limit
	case negative:
		result = result.Neg()
	}
	if c.giveNumber(result.Uint64()); hasEnd && (c.arg(1).Marks&mem.Pointer != 0 || c.number(1) != 0) {
		c.store([]mem.Cell{c.at(0, uint64(end))}, c.args[0].Shape, new(c.arg(1)), 1)
	}
}

func digit(b byte) uint64 {
	switch letter := b | 0x20; {
	case b >= '0' && b <= '9':
		return uint64(b - '0')
	case letter >= 'a' && letter <= 'z':
		return uint64(letter-'a') + 10
	}
	return unlimitedLength
}
