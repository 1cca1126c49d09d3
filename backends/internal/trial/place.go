package trial

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir/num"
)

// guard is the least junk on each side of an object of the caller's. Code that
// changes it has stored out of bounds.
const guard = 16

// Place returns a copy of in that says where each object and symbol lies for
// the machine code, and what each external global holds. Its world does only
// what can be replayed.
func (f *Function) Place(in *runs.Input) *runs.Input {
	placed := *in
	placed.World.Tame, placed.World.Throws = true, f.exe.unwinder != nil
	placed.Objects = slices.Clone(in.Objects)
	next := machine.ArenaBase(f.exe.pointerBits)
	for i := range placed.Objects {
		// An object is aligned no better than it promises, to catch code that assumes more.
		o := &placed.Objects[i]
		align := uint64(max(o.Align, 1))
		o.Address = machine.AlignUp(next+guard, 2*align) + align
		next = o.Address + uint64(o.Size)
	}
	placed.Globals = make([]runs.GlobalInput, len(f.order))
	noise := machine.Noise(in.World.Seed)
	for i, name := range f.order {
		s, g := f.symbols[name], &placed.Globals[i]
		g.Name, g.Address = name, s.Addr
		if given := slices.IndexFunc(in.Globals, func(g runs.GlobalInput) bool { return g.Name == name }); given >= 0 && s.writable {
			g.Contents = in.Globals[given].Contents
		}
		if missing := int(s.Size) - len(g.Bytes); s.declared && missing > 0 {
			g.Bytes = slices.Concat(g.Bytes, noise.Bytes(missing))
		}
	}
	return &placed
}

// base returns the address of an object.
func (r *run) base(id runs.ObjectID) (addr uint64, known bool) {
	switch id.Kind {
	case runs.NoObject:
		return 0, true
	case runs.CallerObject:
		return r.Input.Objects[id.Index].Address, true
	case runs.GlobalObject:
		s, ok := r.symbols[id.Name]
		return s.Addr, ok
	}
	addr, known = r.locals[id]
	return addr, known
}

// bits returns what the machine is given for a lane: junk for poison and
// undef, and an address for a pointer.
func (r *run) bits(l runs.Lane, width int) num.Int {
	if l.State != runs.Defined {
		return num.FromInt(width, int64(r.noise.Next()))
	}
	if l.Object.Kind == runs.NoObject {
		return resize(l.Bits, width)
	}
	addr, known := r.base(l.Object)
	if !known {
		r.giveUp("an external call gives a pointer to memory that the executor has not laid out")
	}
	return num.FromUint(width, addr+uint64(l.Bits.Int64()))
}

func resize(v num.Int, width int) num.Int {
	if v.Width() < width {
		return v.ZExt(width)
	}
	return v.Extract(0, width)
}

// fill stores contents at the start of b.
func (r *run) fill(b []byte, c runs.Contents) {
	copy(b, c.Bytes)
	for _, p := range c.Pointers {
		if p.At+p.Size <= len(b) {
			machine.Encode(r.exe.Image.Order, b[p.At:][:p.Size], r.bits(p.Pointer, 8*p.Size))
		}
	}
}

// extent returns how many bytes contents cover.
func extent(c runs.Contents) int {
	n := len(c.Bytes)
	for _, p := range c.Pointers {
		n = max(n, p.At+p.Size)
	}
	return n
}
