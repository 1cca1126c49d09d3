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

// NewEmulated returns a processor with its own copy of an image. The caller adds the arena, and sets Execute.
func NewEmulated(image *Image) Emulated {
	p := Emulated{Image: image, Mem: image.Clone()}
	// The stack protector's secret is the one import that is data.
	if i := slices.Index(image.Imports, "__stack_chk_guard"); i >= 0 {
		secret := Span{Addr: StubAddress(i), Data: []byte{0x00, 0xc3, 0x5a, 0x97, 0x1e, 0x64, 0xb8, 0x2d}}
		p.Mem.Segments = append(p.Mem.Segments, Segment{Span: secret})
	}
	return p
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
