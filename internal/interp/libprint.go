package interp

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Output is the callee of the event that every way of printing a text comes to. No symbol can have this name.
const Output = "\x00output"

// print plays a function that writes a text, and reports whether it could work that text out.
func (m *Machine) print(site *callSite, terms *contract, r []mem.Cell) bool {
	c := routine{m, r, site.args, site.dst, unlimitedLength}
	var text []byte
	stream, ok := -1, true
	switch site.library.Name {
	case "printf":
		text, ok = c.format(0)
	case "fprintf":
		text, ok = c.format(1)
		stream = 0
	case "puts":
		text = append(c.text(0), '\n')
	case "fputs":
		text, stream = c.text(0), 1
	case "putchar":
		text = []byte{byte(c.number(0))}
	case "fputc":
		text, stream = []byte{byte(c.number(0))}, 1
	case "fwrite":
		text, ok = c.items()
		stream = 3
	default:
		return c.printToMemory(site.library.Name == "snprintf")
	}
	m.Relied |= runs.OnWorld
	if !ok || m.Stopped {
		return m.Stopped
	}
	if c.giveNumber(0); len(text) > 0 {
		m.emitOutput(site, terms, c, text, site.args[max(stream, 0):stream+1])
	}
	return true
}

func (m *Machine) emitOutput(site *callSite, terms *contract, c routine, text []byte, stream []Value) {
	call := m.record(runs.EventCall, c.r, stream...)
	call.Callee, call.May = Output, m.freedoms(terms)&(mayWriteHidden|MayHang)
	from := len(m.kept)
	for _, b := range text {
		m.kept = append(m.kept, mem.Byte{Bits: b})
	}
	call.Bytes, m.passed = m.kept[from:], m.passed[:0]
	m.hiddenWrites++
	if call.reply = m.replyFor(site, &call, nil); call.reply.Ending == runs.DidNotReturn {
		m.hang(terms.promises, "the output does not end")
	}
	m.ImportLanes(site.dst.in(c.r), site.dst.Shape, call.reply.Result)
	m.Contacts = append(m.Contacts, call)
}

// PlainText returns the bits of some bytes, whatever their marks.
func PlainText(text []mem.Byte) string {
	plain := make([]byte, len(text))
	for i, b := range text {
		plain[i] = b.Bits
	}
	return string(plain)
}

// items reads what fwrite is given, unless some of it is not plain bytes.
func (c routine) items() ([]byte, bool) {
	size, count := c.number(1), c.number(2)
	if size == 0 || count == 0 {
		return nil, true
	}
	high, bytes := bits.Mul64(size, count)
	if high != 0 {
		bytes = math.MaxUint64
	}
	read := c.access(new(c.arg(0)), bytes, 1, ir.Read)
	for i := range read {
		if !read[i].Plain() {
			return nil, false
		}
	}
	return []byte(PlainText(read)), true
}

// format returns the text that the format in argument i gives, if it has no conversions but %s, %c and %%.
func (c routine) format(i int) (text []byte, ok bool) {
	rest := c.text(i)
	for {
		plain, conversion, found := bytes.Cut(rest, []byte("%"))
		if text = append(text, plain...); !found {
			return text, true
		}
		switch {
		case bytes.HasPrefix(conversion, []byte("%")):
			text = append(text, '%')
		case len(conversion) == 0 || i+1 == len(c.args) && bytes.ContainsAny(conversion[:1], "scdiuxp"):
			c.undefined("a format ends in %, or has too few arguments")
			return nil, false
		case i+1 == len(c.args):
			return nil, false
		case bytes.HasPrefix(conversion, []byte("s")) && c.args[i+1].Ty.IsPointer():
			i++
			text = append(text, c.text(i)...)
		case bytes.HasPrefix(conversion, []byte("c")) && c.args[i+1].Ty.IsInt():
			i++
			text = append(text, byte(c.number(i)))
		default:
			return nil, false
		}
		rest = conversion[1:]
	}
}

// printToMemory is sprintf, or snprintf.
func (c routine) printToMemory(bounded bool) bool {
	format, room := 1, unlimitedLength
	if bounded {
		format, room = 2, c.number(1)
	}
	text, ok := c.format(format)
	if c.Relied |= runs.OnCallerMemory; !ok && room != 0 {
		c.dereferenceable(new(c.arg(0)), 1)
	}
	if !ok || c.Stopped {
		return c.Stopped
	}
	c.giveNumber(uint64(len(text)))
	written := c.putText(text, bounded)
	for i := format; i < len(c.args); i++ {
		c.keepApart(written, i, written)
	}
	return true
}

// putText writes as much of a text as fits to argument 0, whose size is argument 1 if it is bounded. It returns how many bytes that took.
func (c routine) putText(text []byte, bounded bool) uint64 {
	room := unlimitedLength
	if bounded {
		room = c.number(1)
	}
	if room == 0 {
		return 0
	}
	text = append(text[:min(uint64(len(text)), room-1)], 0)
	to := c.access(new(c.arg(0)), uint64(len(text)), 1, ir.Write)
	for i := range to {
		to[i] = mem.Byte{Bits: text[i]}
	}
	return uint64(len(text))
}
