package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// explain describes the difference between the target's run and the source's plainest.
func (p *Pair) explain(in *runs.Input) *Difference {
	p.source.Run(in, interp.Policy{}, interp.Tracing)
	p.run()
	d := &Difference{Check: p.check, Detail: p.detail(), Input: in, Source: p.source.Outcome()}
	if !p.observed {
		d.Target = p.target.Outcome()
	}
	return d
}

func (p *Pair) detail() string {
	s, t, w := p.source, p.target, p.where
	place, source, target := "the result", "", ""
	switch {
	case w.event >= 0 && w.behind:
		return fmt.Sprintf("event %d, %s: what argument %d points to differs", 1+p.eventsBefore(w.event), describeEvent(s, w.event), w.argument+1)
	case w.event >= 0:
		place, source, target = "event "+strconv.Itoa(1+p.eventsBefore(w.event)), describeEvent(s, w.event), describeEvent(t, w.targetEvent)
	case w.object == nil && p.what != "":
		return p.what
	case w.object == nil:
		result := s.Program.Entry.Result
		if len(result.Lanes) > 1 {
			place = fmt.Sprintf("lane %d of the result", w.at)
		}
		lane := result.Lanes[w.at].Ty
		source, target = runs.FormatLane(lane, s.ExportLanes(s.Result, result)[w.at]), runs.FormatLane(lane, t.ExportLanes(t.Result, result)[w.at])
	}
	if w.object != nil {
		id := s.Identify(w.object)
		when := "at the end"
		if w.event >= 0 {
			when = "at " + source
		}
		place = fmt.Sprintf("byte %d of %s %s", w.at, id, when)
		if p.what != "" {
			return id.String() + ": " + p.what
		}
		source, target = describeByte(s, id, w.event, w.at), describeByte(t, id, w.targetEvent, w.at)
	}
	if p.partlyUndef && w.object == nil {
		target += ", in which some bits are undef"
	}
	if source == target && w.event >= 0 && p.what == "" {
		p.what = fmt.Sprintf("argument %d differs", w.argument+1)
	}
	if source == target && p.what != "" {
		return fmt.Sprintf("%s, %s: %s", place, source, p.what)
	}
	return fmt.Sprintf("%s: the source has %s, and the target has %s", place, source, target)
}

func (p *Pair) eventsBefore(contact int) int {
	n := 0
	for i := p.nextEvent(p.source.Contacts, 0); i < contact; i = p.nextEvent(p.source.Contacts, i+1) {
		n++
	}
	return n
}

func describeEvent(m *interp.Machine, i int) string {
	if i >= len(m.Contacts) {
		return "none"
	}
	c := &m.Contacts[i]
	args, lanes := make([]string, len(c.Types)), m.ExportArgs(c)
	for k, t := range c.Types {
		args[k], lanes = m.Program.Format(t.Ty, lanes), lanes[len(t.Lanes):]
	}
	switch {
	case c.Kind == runs.VolatileLoad:
		return fmt.Sprintf("a volatile load of %d bytes from %s", c.Size, args[0])
	case c.Callee == interp.Output:
		return fmt.Sprintf("the output of %s to %s", ir.AppendQuoted(nil, interp.PlainText(c.Bytes)), cmp.Or(strings.Join(args, ""), "stdout"))
	case c.Kind == runs.VolatileStore && len(args) == 1:
		return fmt.Sprintf("a volatile store of %d bytes to %s", c.Size, args[0])
	case c.Kind == runs.VolatileStore:
		return fmt.Sprintf("a volatile store of %s %s to %s", c.Types[1].Ty, args[1], args[0])
	case c.Callee == "" && len(args) > 0:
		return fmt.Sprintf("the call (%s)(%s)", args[0], strings.Join(args[1:], ", "))
	}
	return fmt.Sprintf("the call @%s(%s)", ir.AppendName(nil, c.Callee), strings.Join(args, ", "))
}

// describeByte says what an object held at an event, or at the end if that is negative.
func describeByte(m *interp.Machine, id runs.ObjectID, event, at int) string {
	o := m.Find(id)
	var bytes []mem.Byte
	if event >= 0 {
		for _, s := range slices.Backward(m.Contacts[event].Memory) {
			if m.Identify(s.Object) == id {
				o, bytes = s.Object, s.Bytes
			}
		}
	} else if o != nil {
		bytes = ifWritten(m, o)
	}
	if o == nil || uint64(at) >= o.Size {
		return "other contents"
	}
	bytes = orInitial(m, o, bytes)
	p, isWhole := m.WholeAt(bytes, at)
	if !isWhole {
		return runs.FormatByte(bytes[at].Bits, bytes[at].Undef, bytes[at].Poison != 0)
	}
	c := m.DecodeCell(bytes, p)
	if c.Is(mem.Pointer) {
		return runs.FormatLane(ir.Ptr, m.ExportLane([]mem.Cell{c}, int(p.Width), true))
	}
	if _, narrow := m.Nans.Sets[c.Ref].Format.Word(); !narrow {
		return fmt.Sprintf("0x%X, a part of a NaN", c.Bits)
	}
	return fmt.Sprintf("the NaN 0x%X", c.Bits)
}
