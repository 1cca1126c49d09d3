package interp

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

// Format writes the lanes of a value of type t for a person.
func (p *Program) Format(t *ir.Type, lanes []Lane) string {
	var b strings.Builder
	p.format(&b, t, lanes)
	return b.String()
}

func brackets(t *ir.Type) string {
	switch t.Kind {
	case ir.VectorKind:
		return "<>"
	case ir.ArrayKind:
		return "[]"
	case ir.StructKind:
		return "{}"
	default:
		return ""
	}
}

func (p *Program) members(t *ir.Type) int {
	if t.IsVector() {
		return t.Lanes(p.options.VScale)
	}
	return t.Members()
}

// format returns the lanes that are left.
func (p *Program) format(b *strings.Builder, t *ir.Type, lanes []Lane) []Lane {
	pair := brackets(t)
	switch {
	case t.IsVoid():
		b.WriteString("void")
	case pair != "":
		b.WriteByte(pair[0])
		for i := range p.members(t) {
			if i > 0 {
				b.WriteString(", ")
			}
			lanes = p.format(b, t.Member(i), lanes)
		}
		b.WriteByte(pair[1])
	case len(lanes) == 0:
		b.WriteByte('?')
	default:
		b.WriteString(formatLane(t, lanes[0]))
		return lanes[1:]
	}
	return lanes
}

func formatLane(t *ir.Type, l Lane) string {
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

func formatByte(bits, undef uint8, poisoned bool) string {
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
			words = append(words, "("+formatLane(ir.Ptr, c.Pointers[k].Pointer)+")")
			i += max(c.Pointers[k].Size-1, 0)
			continue
		}
		var undef uint8
		if i < len(c.Undef) {
			undef = c.Undef[i]
		}
		words = append(words, formatByte(c.Bytes[i], undef, i < len(c.Poison) && c.Poison[i]))
	}
	return "[" + strings.Join(words, " ") + "]"
}

// Describe lists an input for a person, a line for each argument, object, global and reply.
func (p *Program) Describe(in *Input) []string {
	var lines []string
	lanes, unnamed := in.Args, 0
	for _, param := range p.entry.source.Params {
		name := string(ir.AppendName(nil, param.Name))
		if param.Name == "" {
			name = strconv.Itoa(unnamed)
			unnamed++
		}
		var b strings.Builder
		lanes = p.format(&b, param.Type(), lanes)
		lines = append(lines, fmt.Sprintf("%s %%%s = %s", param.Type(), name, &b))
	}
	at := func(address uint64) string {
		if address == 0 {
			return ""
		}
		return fmt.Sprintf(" at 0x%x", address)
	}
	for i, o := range in.Objects {
		place := at(o.Address)
		if o.Null {
			place = " at null"
		}
		lines = append(lines, fmt.Sprintf("object%d = %d bytes%s, align %d: %s", i, max(o.Size, len(o.Bytes)), place, max(o.Align, 1), o.Contents))
	}
	for _, g := range in.Globals {
		line := ObjectID{Kind: GlobalObject, Name: g.Name}.String() + at(g.Address)
		if g.Null {
			line += " at null"
		}
		if len(g.Bytes) > 0 {
			line += " = " + g.String()
		}
		lines = append(lines, line)
	}
	for k, r := range in.World.Replies {
		line := fmt.Sprintf("external call %d %s", k+1, r.Ending)
		for _, w := range r.Writes {
			line += fmt.Sprintf(", and wrote %s at %s%+d", w.Contents, w.Object, w.At)
		}
		for _, id := range r.Frees {
			line += ", and freed " + id.String()
		}
		lines = append(lines, line)
	}
	if in.World.Cut != Returned {
		lines = append(lines, fmt.Sprintf("external call %d %s", in.World.CutAt+1, in.World.Cut))
	}
	return lines
}

// Summarize says in one line how a run ended, with its result.
func (p *Program) Summarize(o *Outcome) string {
	switch t := p.entry.result.ty; {
	case o.Ending != Returned && o.Reason != "":
		return o.Ending.String() + ": " + o.Reason
	case o.Ending != Returned || t.IsVoid():
		return o.Ending.String()
	default:
		return fmt.Sprintf("returned %s %s", t, p.Format(t, o.Result))
	}
}
