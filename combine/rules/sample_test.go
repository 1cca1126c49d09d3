package rules

import (
	"math/rand/v2"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// sampler writes out a rule's source with random constants, and with inputs of
// which something random is known, so that now and then the rule applies.
type sampler struct {
	*side
	random *rand.Rand
	// generic inputs and constants are those most likely to be left alone by other rules.
	generic bool
}

// Sample returns a module whose @f has the form of the instance's source.
func (in Instance) Sample(random *rand.Rand) *ir.Module {
	r := in.rule
	s := &sampler{side: in.newSide(in.module(), "f", false), random: random, generic: random.IntN(2) == 0}
	for _, v := range r.values {
		switch t := (&operand{typ: v.typ, loose: v.loose}).typeOf(s.binding); {
		case v.constant:
			s.raw[v.slot] = s.constant(t)
		case v.node == nil:
			s.raw[v.slot] = s.input(v, t)
		}
		s.values[v.slot] = s.raw[v.slot]
	}
	s.defineAll(r.source)
	if s.demand != nil {
		s.demand = s.constant(s.demand.Type())
	}
	result := s.demanded(r.root())
	// A second use keeps rules that ask for one_use from getting in first.
	if extra := r.source[random.IntN(len(r.source))]; random.IntN(3) == 0 {
		s.at.Store(s.values[extra.result.slot], s.param("out", ir.Ptr, false), 1)
	}
	s.finish(result)
	return s.function.Module()
}

func (s *sampler) bits(t *ir.Type) num.Int {
	w := t.Bits
	if format, ok := t.Format(); ok {
		return num.FromUint(w, format.FromInt64(s.random.Int64N(9)-4))
	}
	switch n := s.random.IntN(w); s.random.IntN(6) {
	case 0:
		return num.One(w).Shl(n)
	case 1:
		return num.LowBits(w, n)
	case 2:
		return num.LowBits(w, n).Not()
	case 3:
		return num.FromInt(w, int64(n))
	case 4:
		return num.FromInt(w, int64(s.numbers[s.random.IntN(len(s.rule.variables)+1)%maxVariables]))
	}
	return num.FromInt(w, int64(s.random.Uint64()))
}

// constant sometimes differs between lanes, or has one that is poison or undef.
func (s *sampler) constant(t *ir.Type) ir.Value {
	lane := ir.ConstBits(t.Scalar(), s.bits(t.Scalar()))
	if !t.IsVector() {
		return lane
	}
	lanes := make([]ir.Value, t.Len)
	for i := range lanes {
		lanes[i] = lane
	}
	if !s.generic {
		odd := []ir.Value{ir.ConstBits(t.Elem, s.bits(t.Elem)), ir.Poison(t.Elem), ir.Undef(t.Elem)}
		lanes[s.random.IntN(t.Len)] = odd[s.random.IntN(len(odd))]
	}
	return ir.Aggregate(t, lanes...)
}

func (s *sampler) input(v *value, t *ir.Type) ir.Value {
	if s.rule.text.Lemma && v.typ.text == s.rule.root().args[0].typ.text {
		return s.leaf(v, t)
	}
	if s.generic && !v.analysed {
		return s.param(v.name+".in", t, false)
	}
	return s.known(v.name, t)
}

// leaf returns something that absorbs the lemma's cast.
func (s *sampler) leaf(v *value, t *ir.Type) ir.Value {
	root := s.rule.root()
	to := s.lift(root.result.typ.resolve(s.binding))
	var inverses []ir.Opcode
	for op := ir.Trunc; op <= ir.BitCast; op++ {
		if s.layout.CanCast(op, to, t) {
			inverses = append(inverses, op)
		}
	}
	switch {
	case t.Scalar().IsInt() && s.random.IntN(4) == 0:
		ops := []ir.Opcode{ir.Add, ir.Mul, ir.Xor, ir.LShr}
		return s.at.Binary(ops[s.random.IntN(len(ops))], s.leaf(v, t), s.leaf(v, t))
	case len(inverses) > 0 && s.random.IntN(3) > 0:
		return s.at.Cast(inverses[s.random.IntN(len(inverses))], s.known(v.name, to), t)
	case t.Scalar().IsPointer():
		return ir.Zero(t)
	case s.random.IntN(3) == 0:
		return s.known(v.name, t)
	}
	return s.constant(t)
}

func (s *sampler) known(name string, t *ir.Type) ir.Value {
	p, lane := s.param(name+".in", t, false), t.Scalar()
	switch choice := s.random.IntN(5); {
	case lane.IsFloat() && choice < 3:
		never := []ir.FPClass{ir.AnyNormal | ir.NegZero, ir.AnyNaN, ir.AnyClass &^ (ir.PosNormal | ir.PosZero)}[choice]
		p.Attrs = ir.Attrs{{Kind: ir.AttrNoFPClass, Classes: never}}
	case lane.IsInt() && choice == 0 && lane.Bits > 3 && s.random.IntN(2) == 0:
		least := num.FromInt(lane.Bits, 1-7*s.random.Int64N(2))
		p.Attrs = ir.Attrs{{Kind: ir.AttrRange, Ranges: []num.Range{{Lo: least, Hi: least.Add(num.FromUint(lane.Bits, 6))}}}}
	case !lane.IsInt() || choice == 0:
	case choice == 1:
		return s.at.Binary(ir.And, p, s.constant(t))
	default:
		hi := s.bits(lane)
		if lo := []num.Int{num.Zero(lane.Bits), hi.Neg(), s.bits(lane)}[choice-2]; !lo.Eq(hi) {
			p.Attrs = ir.Attrs{{Kind: ir.AttrRange, Ranges: []num.Range{{Lo: lo, Hi: hi}}}}
		}
	}
	return p
}
