package regalloc

import "github.com/irrefute/irrefute/backends/internal/mir"

// rewrite replaces each value by its place.
func (a *allocator) rewrite() {
	f, old := a.f, a.f.Insts
	f.Insts = make([]mir.Inst, 0, len(old)+len(old)/4+16)
	var saved []mir.Transfer
	for _, r := range a.m.Ints {
		if (a.taken & a.m.CalleeSaved).Has(r) {
			slot := a.newSlot(false, a.m.Word())
			saved = append(saved, mir.Transfer{Dst: r, Src: slot})
			a.move(slot, r)
		}
	}
	f.Framed = f.Frame > 0
	copier := newCopier(a)
	for _, in := range old {
		f.EachUse(&in, func(v mir.Value) {
			f.Framed = f.Framed || v == a.m.FramePointer || v == a.m.StackPointer
		})
		switch in.Op {
		case mir.Copy, mir.Pass:
			copier.copy(f.Copies[in.Imm])
			continue
		case mir.Mark:
			// Copies that came to nothing leave more jumps that can fall through.
			if a.lastJump[in.Label()] > 0 {
				f.Mark(in.Label())
			}
			continue
		case mir.Call:
			f.Framed = true
		case mir.Return:
			for _, t := range saved {
				a.move(t.Dst, t.Src)
			}
		}
		if in.Dst = a.places[in.Dst]; in.Dst == mir.None && in.Volatile {
			in.Dst = a.m.IntTemp
		}
		for i, v := range in.Args {
			in.Args[i] = a.places[v]
		}
		f.Emit(in)
	}
	f.Frame = mir.AlignUp(f.Frame, a.m.StackAlign)
}

func (a *allocator) move(dst, src mir.Value) {
	a.f.Emit(mir.Inst{Op: mir.Move, Dst: dst, Args: [4]mir.Value{src}})
}

// copier turns parallel copies into sequences of moves. Its tables are by
// place, and all zero between copies.
type copier struct {
	*allocator
	source  []mir.Value // what the place is still to receive
	readers []int32     // how many places are still to receive it
}

func newCopier(a *allocator) *copier {
	return &copier{a, make([]mir.Value, len(a.f.Values)), make([]int32, len(a.f.Values))}
}

func (c *copier) copy(transfers []mir.Transfer) {
	for _, t := range transfers {
		if dst, src := c.places[t.Dst], c.places[t.Src]; dst != mir.None && dst != src {
			c.source[dst] = src
			c.readers[src]++
		}
	}
	for _, t := range transfers {
		c.drain(c.places[t.Dst])
	}
	// Only cycles are left.
	for _, t := range transfers {
		if first := c.places[t.Dst]; c.source[first] != mir.None {
			c.breakCycle(first)
			c.drain(first)
		}
	}
}

// drain fills dst if nothing waits to read it, then its source likewise, and so on.
func (c *copier) drain(dst mir.Value) {
	for c.source[dst] != mir.None && c.readers[dst] == 0 {
		src := c.source[dst]
		c.move(dst, src)
		c.source[dst] = mir.None
		c.readers[src]--
		dst = src
	}
}

// breakCycle sets first's value aside for the one place that reads it.
func (c *copier) breakCycle(first mir.Value) {
	temp := c.m.IntTemp
	if c.f.Values[first].Float {
		temp = c.m.FloatTemp
	}
	reader := first
	for c.source[reader] != first {
		reader = c.source[reader]
	}
	c.move(temp, faultySave(c.m.Faults, first, c.source[first]))
	c.source[reader] = temp
	c.readers[first]--
	c.readers[temp]++
}
