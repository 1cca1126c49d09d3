package machine

import (
	"context"
	"slices"
)

// Emulated is the Processor of a machine that we emulate in this process.
type Emulated struct {
	Image *Image
	// Mem is a clone of the image. Its last segment is the arena, which starts empty.
	Mem *Memory
	// Execute runs one call, whose objects are in place.
	Execute func(*Call) *Fault
}

// Memory implements Processor.
func (p *Emulated) Memory() *Memory { return p.Mem }

// Close implements Processor.
func (*Emulated) Close() error { return nil }

// Run implements Processor.
func (p *Emulated) Run(ctx context.Context, calls []*Call) (int, error) {
	for i, c := range calls {
		if err := ctx.Err(); err != nil {
			return i, err
		}
		p.prepare(c)
		c.Fault = p.Execute(c)
		for _, r := range c.Reads {
			copy(r.Data, p.bytes(r.Addr, len(r.Data)))
		}
		if c.Fault != nil {
			return i + 1, nil
		}
	}
	return len(calls), nil
}

func (p *Emulated) prepare(c *Call) {
	for _, r := range c.Resets {
		pristine, _ := p.Image.Bytes(r.Addr, r.Size, false)
		copy(p.bytes(r.Addr, len(pristine)), pristine)
	}
	// The arena ends with the last of this call's objects.
	arena := &p.Mem.Segments[len(p.Mem.Segments)-1]
	arena.Data = arena.Data[:0]
	for _, w := range c.Writes {
		if offset := w.Addr - arena.Addr; offset < ArenaSize {
			end := max(int(offset)+len(w.Data), len(arena.Data))
			arena.Data = slices.Grow(arena.Data, end-len(arena.Data))[:end]
		}
		copy(p.bytes(w.Addr, len(w.Data)), w.Data)
	}
}

func (p *Emulated) bytes(addr uint64, n int) []byte {
	b, _ := p.Mem.Bytes(addr, uint64(n), false)
	return b
}
