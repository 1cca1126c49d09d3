package lower

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/legal"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/ir"
)

// part is a piece of an argument or result that travels as a unit: a scalar, a
// vector in one register, or a byval object.
type part struct {
	mir.Arg
	bits  int // of the scalar, or of each lane
	lanes int // of a vector in one register, else 0
	shift int // how far up its word a narrow integer travels
}

// signature is the parts of a call's arguments and result. A result that is
// too large for registers has none: a pointer to it leads the arguments.
type signature struct {
	args, results []part
	hidden        bool
	variadic      bool
	plan          mir.Plan
}

const vectorRegister = 16 // bytes

func (l *Module) appendParts(parts []part, t *ir.Type) []part {
	widths := l.shape(t)
	switch {
	case len(widths) == 0:
		return parts
	case l.VectorArgs && t.IsVector() && t.Len > 1 && widths[0] >= 8 && (t.Len*widths[0] == 64 || t.Len*widths[0] == 128):
		return append(parts, part{Arg: mir.Arg{Class: mir.Floating, Size: vectorRegister, Align: vectorRegister}, bits: widths[0], lanes: t.Len})
	case t.IsAggregate() || t.IsVector():
		for i := range t.Members() {
			parts = l.appendParts(parts, t.Member(i))
		}
		return parts
	case t.IsFloat():
		return append(parts, part{Arg: mir.Arg{Class: mir.Floating, Size: int64(t.Bits / 8), Align: int64(t.Bits / 8)}, bits: t.Bits})
	}
	size := int64(l.WordsIn(widths[0])) * l.Word()
	return append(parts, part{Arg: mir.Arg{Class: mir.Integer, Size: size, Align: l.alignment(0, t)}, bits: widths[0]})
}

// byValue returns the part that a byval attribute describes.
func (l *Module) byValue(attrs ir.Attrs) (p part, ok bool) {
	attr := attrs.Find(ir.AttrByVal)
	if attr == nil {
		return part{}, false
	}
	size := l.sizeOf(attr.Type)
	if size > uint64(l.MaxFrame) {
		refuse("%s", l.FrameTooLarge())
	}
	return part{Arg: mir.Arg{Class: mir.ByValue, Size: int64(size), Align: l.alignment(attrs.Int(ir.AttrAlign), attr.Type)}}, true
}

// specialAttrs ask for registers or memory that our conventions do not have.
var specialAttrs = [...]ir.AttrKind{ir.AttrInAlloca, ir.AttrPreallocated, "nest", "swiftself", "swifterror", "swiftasync"}

// sign plans a call of type sig with the given arguments.
func (l *Module) sign(conv ir.CallConv, sig *ir.Type, count int, arg func(int) (*ir.Type, ir.Attrs)) signature {
	if conv != ir.CConv && conv != ir.FastConv && conv != ir.ColdConv {
		refuse("calling convention %s", conv)
	}
	s := signature{results: l.appendParts(nil, sig.Elem)}
	if l.resultPlaces(s.results) == nil {
		s = signature{args: l.appendParts(nil, ir.Ptr), hidden: true}
	}
	for i := range count {
		t, attrs := arg(i)
		if k := slices.IndexFunc(specialAttrs[:], attrs.Has); k >= 0 {
			refuse("attribute %s", specialAttrs[k])
		}
		first := len(s.args)
		if p, ok := l.byValue(attrs); ok {
			s.args = append(s.args, p)
		} else {
			s.args = l.appendParts(s.args, t)
		}
		for k := first; k < len(s.args); k++ {
			s.args[k].Variadic = i >= len(sig.Fields)
		}
		if l.InRegAtTop && t.IsInt() && t.Bits < l.WordBits() && attrs.Has(ir.AttrInReg) {
			s.args[first].shift = l.WordBits() - t.Bits
		}
	}
	s.variadic = sig.Variadic
	args := make([]mir.Arg, len(s.args))
	for i, p := range s.args {
		args[i] = p.Arg
	}
	if s.plan = l.Assign(args, sig.Variadic); s.plan.Stack > l.MaxFrame {
		refuse("%s", l.FrameTooLarge())
	}
	return s
}

// resultPlaces returns the registers of each part, or nil if they are too few.
func (l *Module) resultPlaces(parts []part) []mir.Place {
	places, ints, floats := make([]mir.Place, len(parts)), l.IntResults, l.FloatResults
	for i, p := range parts {
		regs, n := &ints, int(p.Size/l.Word())
		if p.Class == mir.Floating {
			regs, n = &floats, 1
		}
		if n > len(*regs) {
			return nil
		}
		places[i].Regs, *regs = (*regs)[:n], (*regs)[n:]
	}
	return places
}

func inFloatRegister(place mir.Place) bool { return len(place.Regs) > 0 && place.Regs[0] >= mir.F0 }

// memoryOrder returns the number in x of its i'th word in memory.
func (l *Module) memoryOrder(x legal.Int, i int) int {
	if l.layout.BigEndian {
		return len(x.Words) - 1 - i
	}
	return i
}

// toParts turns a value into one Int for each of its parts, extended as attrs ask.
func (l *Module) toParts(t *ir.Type, value []legal.Int, attrs ir.Attrs) []legal.Int {
	var ints []legal.Int
	for _, p := range l.appendParts(nil, t) {
		x := value[0]
		if p.lanes > 0 {
			x = l.pack(value[:p.lanes]).ZExt(8 * vectorRegister)
		} else if signed := attrs.Has(ir.AttrSignExt); signed || attrs.Has(ir.AttrZeroExt) {
			x = x.Padded(l.faultySigned(signed))
		}
		ints, value = append(ints, x), value[max(p.lanes, 1):]
	}
	return ints
}

// appendScalars adds the scalars that a part holds.
func (l *Module) appendScalars(value []legal.Int, p part, x legal.Int) []legal.Int {
	if p.lanes > 0 {
		return append(value, l.unpack(x.ZExt(p.lanes*p.bits), p.lanes)...)
	}
	return append(value, x.Extract(p.shift, p.bits))
}

// send stores the words of each part that go in the stack area, and returns
// the transfers that put the others in their registers.
func (l *Module) send(parts []part, ints []legal.Int, places []mir.Place, area legal.Address) []mir.Transfer {
	var transfers []mir.Transfer
	for i, x := range ints {
		place := places[i]
		switch at := area.Plus(place.Offset); {
		case parts[i].Class == mir.ByValue:
			size := l.Number(l.WordBits(), l.faultyByValSize(parts[i].Size))
			l.CopyBytes(at, legal.Address{Base: x.Words[0], Align: parts[i].Align}, size, false)
			for k, r := range place.Regs {
				transfers = append(transfers, mir.Transfer{Dst: r, Src: l.Load(at.Base, at.Offset+int64(k)*l.Word(), l.Word(), false)})
			}
		case inFloatRegister(place):
			transfers = append(transfers, mir.Transfer{Dst: place.Regs[0], Src: x.InRegister()})
		default:
			x = x.ShlBy(parts[i].shift)
			for k := range x.Words {
				if w := x.Words[l.memoryOrder(x, k)]; k < len(place.Regs) {
					transfers = append(transfers, mir.Transfer{Dst: place.Regs[k], Src: w})
				} else {
					l.Store(at.Base, at.Offset+int64(k)*l.Word(), l.Word(), w)
				}
			}
		}
	}
	return transfers
}

// capture copies the registers of places into variables, by register. It must
// come before anything that could overwrite them.
func (l *Module) capture(places ...mir.Place) (variables [mir.FirstValue]mir.Value) {
	var transfers []mir.Transfer
	for _, place := range places {
		for _, r := range place.Regs {
			variables[r] = l.Variable(r >= mir.F0)
			transfers = append(transfers, mir.Transfer{Dst: variables[r], Src: r})
		}
	}
	l.Copy(transfers)
	return variables
}

// receive gathers a part from captured registers and the stack area.
func (l *Module) receive(p part, place mir.Place, captured *[mir.FirstValue]mir.Value, area mir.Value) legal.Int {
	bits := int(p.Size) * 8
	if inFloatRegister(place) {
		return l.FromRegister(bits, captured[place.Regs[0]])
	}
	x := l.Number(bits, 0)
	for k := range x.Words {
		if k < len(place.Regs) {
			x.Words[l.memoryOrder(x, k)] = captured[place.Regs[k]]
		} else {
			x.Words[l.memoryOrder(x, k)] = l.Load(area, place.Offset+int64(k)*l.Word(), l.Word(), false)
		}
	}
	return x
}
