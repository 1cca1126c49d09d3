package interp

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Format writes the lanes of a value of type t for a person.
func (p *Program) Format(t *ir.Type, lanes []runs.Lane) string {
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
		return t.Lanes(p.Options.VScale)
	}
	return t.Members()
}

// format returns the lanes that are left.
func (p *Program) format(b *strings.Builder, t *ir.Type, lanes []runs.Lane) []runs.Lane {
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
		b.WriteString(runs.FormatLane(t, lanes[0]))
		return lanes[1:]
	}
	return lanes
}

// Describe lists an input for a person, a line for each argument, object, global and reply.
func (p *Program) Describe(in *runs.Input) []string {
	var lines []string
	lanes, unnamed := in.Args, 0
	for _, param := range p.Entry.Source.Params {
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
		line := runs.ObjectID{Kind: runs.GlobalObject, Name: g.Name}.String() + at(g.Address)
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
	if in.World.Cut != runs.Returned {
		lines = append(lines, fmt.Sprintf("external call %d %s", in.World.CutAt+1, in.World.Cut))
	}
	return lines
}

// Summarize says in one line how a run ended, with its result.
func (p *Program) Summarize(o *runs.Outcome) string {
	switch t := p.Entry.Result.Ty; {
	case o.Ending != runs.Returned && o.Reason != "":
		return o.Ending.String() + ": " + o.Reason
	case o.Ending != runs.Returned || t.IsVoid():
		return o.Ending.String()
	default:
		return fmt.Sprintf("returned %s %s", t, p.Format(t, o.Result))
	}
}
