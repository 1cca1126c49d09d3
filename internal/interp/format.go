package interp

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// arguments gives the next one of a format, which is to be of a kind and take so many bytes.
type arguments func(kind ir.TypeKind, size int) mem.Cell

func (c routine) argumentsAfter(format int, listed bool) arguments {
	if listed && format+1 < len(c.args) {
		return func(_ ir.TypeKind, size int) mem.Cell { return c.loadWord(c.nextListed(c.arg(format+1), 8), 0, size) }
	}
	return func(kind ir.TypeKind, size int) mem.Cell {
		switch format++; {
		case format >= len(c.args):
			c.undefined("a format has too few arguments")
		case c.args[format].Ty.Kind != kind || c.args[format].Size < size:
			c.undefined("an argument is not of the type that the format says")
		default:
			return c.arg(format)
		}
		return mem.Cell{}
	}
}

var conversionSyntax = regexp.MustCompile(`^([-+ #0]*)(\*|\d{0,7})(\.(?:\*|\d{0,7}))?(hh|h|ll|l|j|z|t|L|)(.)`)

// conversion is one directive of a format.
type conversion struct {
	flags, length    string
	width, precision int // the precision is negative if there is none
	verb             byte
}

func (v conversion) has(flag string) bool { return strings.Contains(v.flags, flag) }

// convert returns the text that a format gives, as the GNU library writes it.
func (c routine) convert(format []byte, next arguments) (text []byte) {
	amount := func(spelling []byte) int {
		n, _ := strconv.Atoi(string(spelling)) // none counts as 0
		if string(spelling) == "*" {
			n = int(int32(c.printable(next(ir.IntKind, 4))))
		}
		return min(max(n, -mostOutput), mostOutput)
	}
	for !c.Stopped {
		plain, rest, found := bytes.Cut(format, []byte("%"))
		parts := conversionSyntax.FindSubmatch(rest)
		if text = append(text, plain...); !found {
			break
		} else if parts == nil {
			c.undefined("a format ends in the middle of a conversion")
			break
		}
		v := conversion{flags: string(parts[1]), width: amount(parts[2]), precision: -1, length: string(parts[4]), verb: parts[5][0]}
		if v.width < 0 {
			v.flags, v.width = v.flags+"-", -v.width
		}
		if len(parts[3]) > 0 {
			v.precision = amount(parts[3][1:])
		}
		text, format = append(text, c.spell(v, next)...), rest[len(parts[0]):]
	}
	return text
}

func (c routine) printable(v mem.Cell) uint64 { return c.decide(&v, "poison or undef is printed") }

func (c routine) spell(v conversion, next arguments) string {
	word := c.Program.Layout.PointerBits(0) / 8
	switch {
	case v.verb == '%':
		return "%"
	case v.length == "L" || v.length == "l" && (v.verb == 's' || v.verb == 'c'):
	case strings.IndexByte("diuoxX", v.verb) >= 0:
		size := map[string]int{"hh": 1, "h": 2, "": 4, "ll": 8, "j": 8, "l": word, "z": word, "t": word}[v.length]
		return v.integer(c.printable(next(ir.IntKind, max(size, 4)))&scalar.Mask(8*size), 8*size)
	case strings.IndexByte("fFeEgGaA", v.verb) >= 0:
		return v.float(math.Float64frombits(c.printable(next(ir.DoubleKind, 8))))
	case v.verb == 'c':
		return v.pad("", string([]byte{byte(c.printable(next(ir.IntKind, 4)))}), false)
	case v.verb == 's':
		from := c.on(next(ir.PointerKind, word))
		return v.pad("", string(from.read(0, from.lengthOf(0, uint64(v.precision)))), false)
	case v.verb == 'p':
		if address := c.printable(next(ir.PointerKind, word)); address != 0 {
			return v.pad("0x", strconv.FormatUint(address, 16), false)
		}
		return v.pad("", "(nil)", false)
	}
	c.Stop(runs.Unmodelled, "the conversion %"+v.length+string(rune(v.verb))+" is not modelled")
	return ""
}

func (v conversion) pad(prefix, digits string, zeros bool) string {
	missing := max(v.width-len(prefix)-len(digits), 0)
	switch {
	case v.has("-"):
		return prefix + digits + strings.Repeat(" ", missing)
	case zeros && v.has("0"):
		return prefix + strings.Repeat("0", missing) + digits
	}
	return strings.Repeat(" ", missing) + prefix + digits
}

func (v conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case v.has("+"):
		return "+"
	case v.has(" "):
		return " "
	}
	return ""
}

func (v conversion) cased(text string) string {
	if v.verb <= 'Z' {
		return strings.ToUpper(text)
	}
	return text
}

func (v conversion) integer(n uint64, width int) string {
	prefix, base := "", 10
	switch v.verb {
	case 'd', 'i':
		negative := n>>(width-1) != 0
		if prefix = v.sign(negative); negative {
			n = -n & scalar.Mask(width)
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; v.has("#") && n != 0 {
			prefix = "0x"
		}
	}
	digits := strings.TrimPrefix(strconv.FormatUint(n, base), "0")
	least := v.precision
	if least < 0 {
		least = 1
	}
	if v.verb == 'o' && v.has("#") {
		least = max(least, len(digits)+1)
	}
	return v.cased(v.pad(prefix, strings.Repeat("0", max(least-len(digits), 0))+digits, v.precision < 0))
}

func (v conversion) float(x float64) string {
	sign, style, precision := v.sign(math.Signbit(x)), v.verb|' ', v.precision
	if x = math.Abs(x); math.IsNaN(x) {
		return v.cased(v.pad(sign, "nan", false))
	} else if math.IsInf(x, 0) {
		return v.cased(v.pad(sign, "inf", false))
	}
	if precision < 0 && style != 'a' {
		precision = 6
	}
	switch style {
	case 'a':
		style, sign = 'x', sign+"0x"
	case 'g':
		precision = max(precision, 1) - 1
		_, spelled, _ := strings.Cut(strconv.FormatFloat(x, 'e', precision, 64), "e")
		exponent, _ := strconv.Atoi(spelled)
		if style = 'e'; exponent >= -4 && exponent <= precision {
			style, precision = 'f', precision-exponent
		}
	}
	digits, exponent := strconv.FormatFloat(x, style, precision, 64), ""
	if style == 'x' {
		mantissa, power, _ := strings.Cut(digits[len("0x"):], "p")
		n, _ := strconv.Atoi(power)
		digits, exponent = mantissa, "p"+power[:1]+strconv.Itoa(max(n, -n))
	} else if at := strings.IndexByte(digits, 'e'); at >= 0 {
		digits, exponent = digits[:at], digits[at:]
	}
	if point := strings.Contains(digits, "."); !point && v.has("#") {
		digits += "."
	} else if point && v.verb|' ' == 'g' && !v.has("#") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return v.cased(v.pad(sign, digits+exponent, true))
}
