package runs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

func (id ObjectID) String() string {
	switch id.Kind {
	case CallerObject:
		return "object" + strconv.Itoa(id.Index)
	case GlobalObject:
		return "@" + string(ir.AppendName(nil, id.Name))
	case LocalObject:
		if id.Index < 0 {
			return "local"
		}
		return "local" + strconv.Itoa(id.Index)
	case WorldObject:
		return "foreign" + strconv.Itoa(id.Index)
	case ArgumentObject:
		return "argument" + strconv.Itoa(id.Index+1)
	default:
		return "no object"
	}
}

// FormatLane writes a lane as a report shows it.
func FormatLane(t *ir.Type, l Lane) string {
	switch bits := l.Bits; {
	case l.State == Poison:
		return "poison"
	case l.State == Undef:
		return "undef"
	case l.Object.Kind != NoObject && bits.IsZero():
		return l.Object.String()
	case l.Object.Kind != NoObject:
		return fmt.Sprintf("%s%+d", l.Object, bits.Int64())
	case t.IsPointer() && bits.IsZero():
		return "null"
	case t.IsPointer():
		return fmt.Sprintf("0x%x", bits.Uint64())
	case t.IsFloat():
		return formatFloat(t, bits)
	case t == ir.I1:
		return strconv.FormatBool(!bits.IsZero())
	default:
		return bits.String()
	}
}

// FormatByte writes a byte of memory as a report shows it.
func FormatByte(bits, undef uint8, poisoned bool) string {
	switch {
	case poisoned:
		return "poison"
	case undef == 0xff:
		return "undef"
	case undef != 0:
		return fmt.Sprintf("%02x(undef %02x)", bits&^undef, undef)
	}
	return fmt.Sprintf("%02x", bits)
}

// String writes the first bytes in hexadecimal, with pointers in their places.
func (c Contents) String() string {
	const most, few = 64, 8
	uniform := !slices.ContainsFunc(c.Bytes, func(b byte) bool { return b != c.Bytes[0] }) && len(c.Pointers) == 0 &&
		!slices.Contains(c.Poison, true) && !slices.ContainsFunc(c.Undef, func(b byte) bool { return b != 0 })
	switch {
	case uniform && len(c.Bytes) == 0:
		return "all 00"
	case uniform && len(c.Bytes) > few:
		return fmt.Sprintf("%d times %02x", len(c.Bytes), c.Bytes[0])
	}
	var words []string
	for i := 0; i < len(c.Bytes); i++ {
		if len(words) == most {
			words = append(words, "...")
			break
		}
		if k := slices.IndexFunc(c.Pointers, func(p StoredPointer) bool { return p.At == i }); k >= 0 {
			words = append(words, "("+FormatLane(ir.Ptr, c.Pointers[k].Pointer)+")")
			i += max(c.Pointers[k].Size-1, 0)
			continue
		}
		var undef uint8
		if i < len(c.Undef) {
			undef = c.Undef[i]
		}
		words = append(words, FormatByte(c.Bytes[i], undef, i < len(c.Poison) && c.Poison[i]))
	}
	return "[" + strings.Join(words, " ") + "]"
}
