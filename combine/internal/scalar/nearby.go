package scalar

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// This is the part of Sweep that looks at loads and stores near each other.

// span is the bytes of an access.
type span struct {
	object, base ir.Value // the pointer without any offsets, and without its constant ones
	from, to     int64    // from base
}

// farthest keeps offsets well within the narrowest pointers, where they cannot wrap.
const farthest = 1 << 12

// spanOf reports whether in is a plain load or store of a known size.
func (s *sweep) spanOf(in *ir.Instr) (span, bool) {
	if in.Op != ir.Load && in.Op != ir.Store || !instr.IsPlain(in) {
		return span{}, false
	}
	t, p := in.AccessType(), in.Pointer()
	if lane := t.Scalar(); t.Scalable || !lane.IsInt() && !lane.IsFloat() && !lane.IsPointer() ||
		s.layout.StoreSize(t) > farthest || s.layout.IndexBits(p.Type().AddrSpace) < 16 {
		return span{}, false
	}
	sp := span{object: p, base: p}
	for range window {
		gep, _ := sp.object.(*ir.Instr)
		if c, ok := sp.object.(*ir.Const); ok {
			gep = c.Expr
		}
		if gep == nil || gep.Op != ir.GetElementPtr {
			break
		}
		if step, ok := debuginfo.ConstantOffset(gep, s.layout); ok && sp.base == sp.object && step > -farthest && step < farthest && max(sp.from, -sp.from) < farthest {
			sp.base, sp.from = gep.Arg(0), sp.from+step
		}
		sp.object = gep.Arg(0)
	}
	sp.to = sp.from + int64(s.layout.StoreSize(t))
	return sp, true
}

func (a span) covers(b span) bool { return a.base == b.base && a.from <= b.from && b.to <= a.to }

func (a span) apartFrom(b span) bool {
	isAlloca := func(v ir.Value) bool { in, ok := v.(*ir.Instr); return ok && in.Op == ir.Alloca }
	isGlobal := func(v ir.Value) bool { _, ok := v.(*ir.Global); return ok }
	isObject := func(v ir.Value) bool { return isAlloca(v) || isGlobal(v) }
	return a.base == b.base && (a.to <= b.from || b.to <= a.from) || a.object != b.object && isObject(a.object) && isObject(b.object)
}

// before returns the instruction that always runs just before in, or nil.
func before(in *ir.Instr) *ir.Instr {
	if pred := cfg.SolePred(in.Parent()); in.Prev() == nil && pred != nil {
		return pred.Last()
	}
	return in.Prev()
}

func (s *sweep) visitLoad(load *ir.Instr) {
	wanted, ok := s.spanOf(load)
	if !ok {
		return
	}
	for in, left := before(load), window; in != nil && left > 0; in, left = before(in), left-1 {
		other, isAccess := s.spanOf(in)
		if isAccess && other.covers(wanted) {
			if v := s.found(in, load, wanted.from-other.from); v != nil {
				s.replace(load, v)
				return
			}
		}
		if instr.Memory(in)&ir.Write != 0 && (!isAccess || !other.apartFrom(wanted)) {
			break
		}
	}
	if uses := load.Uses(); len(uses) == 1 && isWholeBytes(uses[0].User) {
		cast := uses[0].User
		direct := ir.Before(load).Load(cast.Type(), load.Pointer(), s.alignOf(load))
		standIn(direct, cast)
		s.replace(cast, direct)
		erase(load)
	}
}

// found returns what a load gets from an earlier access that starts so many bytes before it, or nil.
func (s *sweep) found(earlier, load *ir.Instr, offset int64) ir.Value {
	if earlier.AccessType() == load.Type() && earlier.Op == ir.Load {
		instr.Absorb(earlier, load)
		return earlier
	}
	if earlier.Op == ir.Load {
		return nil
	}
	stored, t := earlier.Arg(0), load.Type()
	if stored.Type() == t {
		return stored
	}
	bits, known := ir.BitsOf(stored)
	if _, isFloat := t.Format(); !known || !stored.Type().IsInt() || bits.Width()%8 != 0 || t.IsVector() || !isFloat && (!t.IsInt() || t.Bits%8 != 0) {
		return nil
	}
	low := 8 * int(offset)
	if s.layout.BigEndian {
		low = bits.Width() - t.Bits - low
	}
	return ir.ConstBits(t, bits.Extract(low, t.Bits))
}

// isWholeBytes reports whether in is a bitcast that memory could do as well.
func isWholeBytes(in *ir.Instr) bool {
	return in.Op == ir.BitCast && fold.PlainFloats(in.Parent().Parent()) && !slices.ContainsFunc([]*ir.Type{in.Type(), in.Arg(0).Type()}, func(t *ir.Type) bool {
		_, isFloat := t.Scalar().Format()
		return t.Scalable || !isFloat && (!t.Scalar().IsInt() || t.Scalar().Bits%8 != 0)
	})
}

func (s *sweep) alignOf(access *ir.Instr) uint64 {
	if access.Align != 0 {
		return access.Align
	}
	return s.layout.Align(access.AccessType())
}

func (s *sweep) visitStore(store *ir.Instr) {
	written, ok := s.spanOf(store)
	if !ok {
		return
	}
	for in, left := store.Next(), window; left > 0 && instr.Continues(in); in, left = in.Next(), left-1 {
		other, isAccess := s.spanOf(in)
		if isAccess && in.Op == ir.Store && other.covers(written) {
			store.Erase()
			s.changed = true
			return
		}
		if instr.Memory(in)&ir.Read != 0 && (!isAccess || !other.apartFrom(written)) {
			break
		}
	}
	if cast, ok := store.Arg(0).(*ir.Instr); ok && isWholeBytes(cast) {
		store.Align = s.alignOf(store)
		s.set(store, 0, cast.Arg(0))
	}
}

// dropIfNeverRead erases the stores to an alloca that has no other use.
func (s *sweep) dropIfNeverRead(alloca *ir.Instr) {
	var stores []*ir.Instr
	for pointers := []*ir.Instr{alloca}; len(pointers) > 0; pointers = pointers[1:] {
		if len(pointers[0].DebugUses()) > 0 {
			return
		}
		for _, use := range pointers[0].Uses() {
			switch in := use.User; {
			case in.Op == ir.GetElementPtr:
				pointers = append(pointers, in)
			case in.Op == ir.Store && use.Index == 1 && instr.IsPlain(in):
				stores = append(stores, in)
			case !instr.IsLifetime(in):
				return
			}
		}
	}
	for _, store := range stores {
		store.Erase()
		s.changed = true
	}
}
