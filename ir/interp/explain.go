package interp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// explain describes the difference between the target's run and the source's plainest.
func (p *Pair) explain(in *Input) *Difference {
	p.source.run(in, policy{}, tracing)
	p.run()
	d := &Difference{Check: p.check, Detail: p.detail(), Input: in, Source: p.source.outcome()}
	if !p.observed {
		d.Target = p.target.outcome()
	}
	return d
}

func (p *Pair) detail() string {
	s, t, w := p.source, p.target, p.where
	place, source, target := "the result", "", ""
	switch {
	case w.event >= 0 && w.behind:
		return fmt.Sprintf("event %d, %s: what argument %d points to differs", 1+p.eventsBefore(w.event), s.describeEvent(w.event), w.argument+1)
	case w.event >= 0:
		place, source, target = "event "+strconv.Itoa(1+p.eventsBefore(w.event)), s.describeEvent(w.event), t.describeEvent(w.targetEvent)
	case w.object == nil && p.what != "":
		return p.what
	case w.object == nil:
		result := s.program.entry.result
		if len(result.lanes) > 1 {
			place = fmt.Sprintf("lane %d of the result", w.at)
		}
		lane := result.lanes[w.at].ty
		source, target = formatLane(lane, s.exportLanes(s.result, result)[w.at]), formatLane(lane, t.exportLanes(t.result, result)[w.at])
	}
	if w.object != nil {
		id := s.identify(w.object)
		when := "at the end"
		if w.event >= 0 {
			when = "at " + source
		}
		place = fmt.Sprintf("byte %d of %s %s", w.at, id, when)
		if p.what != "" {
			return id.String() + ": " + p.what
		}
		source, target = s.describeByte(id, w.event, w.at), t.describeByte(id, w.targetEvent, w.at)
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
	for i := p.nextEvent(p.source.contacts, 0); i < contact; i = p.nextEvent(p.source.contacts, i+1) {
		n++
	}
	return n
}

func (m *machine) describeEvent(i int) string {
	if i >= len(m.contacts) {
		return "none"
	}
	c := &m.contacts[i]
	args, lanes := make([]string, len(c.types)), m.exportArgs(c)
	for k, t := range c.types {
		args[k], lanes = m.program.Format(t.ty, lanes), lanes[len(t.lanes):]
	}
	switch {
	case c.kind == VolatileLoad:
		return fmt.Sprintf("a volatile load of %d bytes from %s", c.size, args[0])
	case c.callee == output:
		return fmt.Sprintf("the output of %s to %s", ir.AppendQuoted(nil, plainText(c.bytes)), cmp.Or(strings.Join(args, ""), "stdout"))
	case c.kind == VolatileStore && len(args) == 1:
		return fmt.Sprintf("a volatile store of %d bytes to %s", c.size, args[0])
	case c.kind == VolatileStore:
		return fmt.Sprintf("a volatile store of %s %s to %s", c.types[1].ty, args[1], args[0])
	case c.callee == "" && len(args) > 0:
		return fmt.Sprintf("the call (%s)(%s)", args[0], strings.Join(args[1:], ", "))
	}
	return fmt.Sprintf("the call @%s(%s)", ir.AppendName(nil, c.callee), strings.Join(args, ", "))
}

// describeByte says what an object held at an event, or at the end if that is negative.
func (m *machine) describeByte(id ObjectID, event, at int) string {
	o := m.find(id)
	var bytes []mbyte
	if event >= 0 {
		for _, s := range slices.Backward(m.contacts[event].memory) {
			if m.identify(s.object) == id {
				o, bytes = s.object, s.bytes
			}
		}
	} else if o != nil {
		bytes = m.ifWritten(o)
	}
	if o == nil || uint64(at) >= o.size {
		return "other contents"
	}
	bytes = m.orInitial(o, bytes)
	p, isWhole := m.wholeAt(bytes, at)
	if !isWhole {
		return formatByte(bytes[at].bits, bytes[at].undef, bytes[at].poison != 0)
	}
	c := m.decodeCell(bytes, p)
	if c.is(pointer) {
		return formatLane(ir.Ptr, m.exportLane([]cell{c}, int(p.width), true))
	}
	if _, narrow := m.nans.sets[c.ref].format.Word(); !narrow {
		return fmt.Sprintf("0x%X, a part of a NaN", c.bits)
	}
	return fmt.Sprintf("the NaN 0x%X", c.bits)
}
