package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
)

// streamNames are the variables that hold the streams which a program can print on.
var streamNames = []string{"stdout", "stderr"}

// initializeExternal gives each stream's variable its own address. No other variable of the library can be read.
func (m *Machine) initializeExternal(o *Object, contents []mem.Byte) {
	if !slices.Contains(streamNames, o.Symbol.Name) || len(contents) > 8 {
		m.Stop(runs.Unmodelled, "the program uses the variable @"+o.Symbol.Name+", which it does not define")
		return
	}
	mem.EncodeCell(contents, m.wordPart(0, len(contents)), m.pointerTo(o.ref))
}

// printer is a function that prints. stream and format are the numbers of those arguments, or -1.
type printer struct {
	stream, format int
	// text gives what is printed, and the result, if there is no format.
	text func(routine) ([]byte, uint64)
	// listed is set if a va_list follows the format, toMemory if the first argument is a buffer, and bounded if the second is its size.
	listed, toMemory, bounded bool
}

func oneCharacter(c routine) ([]byte, uint64) { return []byte{byte(c.number(0))}, c.number(0) & 0xff }

var printers = map[string]printer{
	"printf": {stream: -1}, "vprintf": {stream: -1, listed: true},
	"fprintf": {format: 1}, "vfprintf": {format: 1, listed: true},
	"sprintf": {stream: -1, format: 1, toMemory: true}, "vsprintf": {stream: -1, format: 1, toMemory: true, listed: true},
	"snprintf":  {stream: -1, format: 2, toMemory: true, bounded: true},
	"vsnprintf": {stream: -1, format: 2, toMemory: true, bounded: true, listed: true},
	"putchar":   {stream: -1, text: oneCharacter}, "fputc": {stream: 1, text: oneCharacter},
	"fputs": {stream: 1, text: func(c routine) ([]byte, uint64) { return c.text(0), 1 }},
	"puts": {stream: -1, text: func(c routine) ([]byte, uint64) {
		text := append(c.text(0), '\n')
		return text, uint64(len(text))
	}},
	"fwrite": {stream: 3, text: func(c routine) ([]byte, uint64) { return c.read(0, c.number(1)*c.number(2)), c.number(2) }},
}

func (p printer) print(c routine) {
	var text []byte
	var result uint64
	if p.text != nil {
		text, result = p.text(c)
	} else {
		text = c.convert(c.text(p.format), c.argumentsAfter(p.format, p.listed))
		result = uint64(len(text))
	}
	stream := 0
	if c.giveNumber(result); p.toMemory {
		c.putText(text, p.bounded)
		return
	} else if p.stream >= 0 {
		stream = slices.Index(streamNames, c.typeName(c.arg(p.stream)))
	}
	if stream < 0 {
		c.Stop(runs.Unmodelled, "the program prints on a stream other than stdout and stderr")
		return
	}
	c.show(stream, text)
}
