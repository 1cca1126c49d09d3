package inputs

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Bounds on what a survey keeps, and on the caller's objects.
const (
	mostConstants  = 64
	smallestExtent = 64
	largestExtent  = 1 << 20
	// arrayExtent has room for 128 elements of 8 bytes at every other index.
	arrayExtent = 2048
)

// survey is what a look through the programs suggests about their inputs.
type survey struct {
	ints    []num.Int
	floats  []num.Int  // as fp128
	types   []*ir.Type // the integer and float scalars that values have
	loaded  []*ir.Type // those among them that are read from memory
	extent  uint64     // how far from a pointer the programs may reach
	layout  *ir.Layout
	convert bool // between integers and floats
	// walks is set if a loop computes addresses, and so may go through an array.
	walks  bool
	instrs int
	pools  map[*ir.Type][]num.Int
	// precisions, like pools, has what has been worked out for a type, since every draw asks.
	precisions map[*ir.Type][]int
	// public has the symbols to which a caller can have a pointer, and callable names the functions among them that are used as values.
	public   map[string]ir.Symbol
	callable []string
}

func newSurvey(layout *ir.Layout, programs []interp.Needs) *survey {
	s := &survey{layout: layout, extent: smallestExtent, pools: map[*ir.Type][]num.Int{}, precisions: map[*ir.Type][]int{}}
	for _, needs := range programs {
		for _, f := range needs.Functions {
			for in := range f.Instrs() {
				s.instr(in)
			}
			s.walks = s.walks || walksArray(f)
		}
	}
	if s.walks {
		s.extent = max(s.extent, arrayExtent)
	}
	s.extent = min(s.extent, largestExtent)
	return s
}

// findPublic looks for the symbols that all the programs reach, and that no pass may replace by others.
func (s *survey) findPublic(programs []interp.Needs) {
	s.public = map[string]ir.Symbol{}
	count := map[string]int{}
	for _, needs := range programs {
		for _, symbol := range ir.Reach(needs.Functions[0]) {
			info := symbol.Info()
			if _, isAlias := symbol.(*ir.Alias); isAlias || info.Name == "" || info.Linkage.IsLocal() || info.Unnamed == ir.UnnamedAddr {
				continue
			}
			if count[info.Name]++; count[info.Name] == len(programs) {
				s.public[info.Name] = symbol
			}
		}
	}
	for _, f := range programs[0].Functions {
		for in := range f.Instrs() {
			for _, arg := range in.Args() {
				if g, ok := arg.(*ir.Function); ok && s.public[g.Name] != nil && in.CalledFunction() != g && !slices.Contains(s.callable, g.Name) {
					s.callable = append(s.callable, g.Name)
				}
			}
		}
	}
}

// around surveys the first few instructions that a parameter flows into, whose
// constants would be lost among those of a large program. For a small one it returns nil.
func (s *survey) around(p *ir.Param) *survey {
	const large, few = 60, 8
	if s.instrs < large {
		return nil
	}
	near := newSurvey(s.layout, nil)
	for flow := []ir.Local{p}; len(flow) > 0 && near.instrs < few; flow = flow[1:] {
		for _, use := range flow[0].Uses()[:min(len(flow[0].Uses()), few)] {
			near.instr(use.User)
			flow = append(flow, use.User)
		}
	}
	return near
}

func (s *survey) instr(in *ir.Instr) {
	s.instrs++
	note(&s.types, in.Type().Scalar())
	for _, arg := range in.Args() {
		if k, ok := arg.(*ir.Const); ok {
			s.constant(k)
		}
	}
	if attached := in.Metadata.Find(ir.MetaRange); attached != nil {
		for i := range attached.Fields {
			if k, ok := attached.ValueAt(i).(*ir.Const); ok {
				s.constant(k)
			}
		}
	}
	switch in.Op {
	case ir.FPToSI, ir.FPToUI, ir.SIToFP, ir.UIToFP:
		s.convert = true
		note(&s.types, in.Arg(0).Type().Scalar())
	case ir.Load, ir.Store, ir.AtomicRMW, ir.CmpXchg:
		note(&s.loaded, in.AccessType().Scalar())
		s.reach(s.layout.StoreSize(in.AccessType()))
	case ir.GetElementPtr:
		stride := uint64(1)
		if len(in.Args()) > 1 {
			if first, ok := ir.BitsOf(in.Arg(1)); ok {
				stride += first.Abs().Clamp(largestExtent)
			}
		}
		s.reach(stride * min(s.layout.AllocSize(in.ElemType), largestExtent))
	case ir.Call:
		if id := in.Intrinsic(); id >= ir.MemCpy && id <= ir.MemSetInline {
			if size, ok := ir.BitsOf(in.Arg(2)); ok {
				s.reach(size.Clamp(largestExtent))
			}
		}
	}
}

func (s *survey) reach(bytes uint64) {
	if bytes <= largestExtent {
		s.extent = max(s.extent, (bytes+smallestExtent/2)&^(smallestExtent-1)+smallestExtent)
	}
}

func note(types *[]*ir.Type, t *ir.Type) {
	if _, isFloat := t.Float(); (t.IsInt() || isFloat) && !slices.Contains(*types, t) {
		*types = append(*types, t)
	}
}

func (s *survey) constant(k *ir.Const) {
	if len(s.ints)+len(s.floats) >= mostConstants {
		return
	}
	if format, ok := k.Ty.Float(); ok && k.Kind == ir.FloatConst {
		if v := num.Quad.Convert(format, k.Bits); !slices.ContainsFunc(s.floats, v.Eq) {
			s.floats = append(s.floats, v)
		}
	}
	if k.Kind == ir.IntConst && !slices.ContainsFunc(s.ints, k.Bits.Eq) {
		s.ints = append(s.ints, k.Bits)
	}
	for _, operand := range k.Operands() {
		if part, ok := operand.(*ir.Const); ok {
			s.constant(part)
		}
	}
}
