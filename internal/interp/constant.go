package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// constant puts v into the registers dst: once and for all, or by steps if it is an expression.
func (c *compiler) constant(v ir.Value, dst Value) {
	switch v := v.(type) {
	case *ir.Alias:
		if meaning.Replaceable(v) {
			c.approximate("the linker may replace the alias @" + v.Name)
		}
		c.constant(v.Target, dst)
	case ir.Symbol:
		if c.symbols[v] == nil {
			refuse("the address of an intrinsic")
		}
		c.fn.addresses = append(c.fn.addresses, address{dst.at, c.symbols[v].slot})
	case *ir.Const:
		c.literal(v, dst)
	default:
		refuse("inline assembly")
	}
}

func (c *compiler) literal(k *ir.Const, dst Value) {
	cells := dst.in(c.fn.registers)
	switch k.Kind {
	case ir.IntConst, ir.FloatConst:
		setBits(cells, k.Bits)
		if k.Ty == ir.X86FP80 && !num.Extended.IsCanonical(k.Bits) {
			c.distrustEncodings(dst)
		}
	case ir.ZeroConst:
	case ir.PoisonConst:
		mem.Fill(cells, mem.Cell{Marks: mem.Poison})
	case ir.UndefConst:
		for i, p := range dst.Parts {
			cells[i] = mem.UndefCell(int(p.Width))
		}
	case ir.AggregateConst, ir.SplatConst, ir.StringConst:
		for i, at := 0, 0; at < len(cells); i++ {
			member := c.slice(dst, at, k.Ty.Member(i))
			c.constant(k.Member(i), member)
			at += len(member.Parts)
		}
	case ir.ExprConst:
		c.lower(k.Expr, dst)
		if r := k.Expr.InRange; r != nil {
			c.narrow(dst, &param{access: ir.ReadWrite, captures: ir.Attrs{}.Captures()}, r)
		}
	case ir.BlockAddressConst:
		refuse("blockaddress")
	default:
		refuse("a dso_local_equivalent, no_cfi or ptrauth constant")
	}
}

func setBits(lane []mem.Cell, bits num.Int) {
	for i := range lane {
		lane[i] = mem.Cell{Bits: bits.Limb(i)}
	}
}

// number returns registers that hold n in every lane of the integer type t.
func (c *compiler) number(t *ir.Type, n int64) Value { return c.operand(ir.ConstInt(t, n)) }

// scalarBits returns the value of a scalar integer constant.
func scalarBits(v ir.Value) (num.Int, bool) {
	if k, ok := v.(*ir.Const); ok && k.Kind == ir.IntConst {
		return k.Bits, true
	}
	return num.Int{}, false
}

// immediate returns an intrinsic's constant argument.
func immediate(v ir.Value) uint64 {
	bits, ok := scalarBits(v)
	if !ok {
		refuse("a variable in the place of an immediate argument")
	}
	return bits.Uint64()
}

// Image is the initializer of a global as bytes, but for the addresses in it.
type Image struct {
	Bytes []mem.Byte
	Links []link
	// relatives has, by offset, the symbols of which a table holds the distance from itself.
	relatives map[uint64]link
	// rough is set if any other expression in it has not been worked out.
	rough bool
}

// link says that an image holds the address of a symbol plus an offset.
type link struct {
	Part   mem.Part
	name   string
	offset uint64
}

// Initializer returns the symbol's image, which is built when it is first needed.
func (s *Symbol) Initializer() *Image {
	if s.image == nil {
		s.image = &Image{Bytes: make([]mem.Byte, s.Size)}
		mem.FillBytes(s.image.Bytes, mem.UndefByte)
		newCompiler(s.Program).paint(s.image, s.Variable.Init, 0)
	}
	return s.image
}

// paint writes v into an image at the given offset.
func (c *compiler) paint(im *Image, v ir.Value, at int) {
	t := v.Type()
	bytes := im.Bytes[at : at+int(c.layout.StoreSize(t))]
	k, _ := v.(*ir.Const)
	switch {
	case k != nil && k.Kind == ir.ZeroConst:
		clear(bytes)
	case k != nil && k.Kind == ir.UndefConst:
	case k != nil && k.Kind == ir.PoisonConst:
		mem.FillBytes(bytes, mem.PoisonByte)
	case k != nil && k.Kind == ir.StringConst:
		for i := range bytes {
			bytes[i] = mem.Byte{Bits: k.Bytes[i]}
		}
	case k != nil && k.Kind == ir.AggregateConst && t.IsAggregate():
		for i, member := range k.Elems {
			c.paint(im, member, at+int(memberOffset(c.layout, t, i)))
		}
	default:
		if err := refusal(func() { c.paintLanes(im, v, at) }); err != nil {
			mem.FillBytes(bytes, mem.UnknownByte)
			im.rough = !c.paintRelative(im, v, at) || im.rough
		}
	}
}

// paintRelative reports whether v is the distance from the table that is being painted to a symbol, and notes that.
func (c *compiler) paintRelative(im *Image, v ir.Value, at int) bool {
	for _, op := range []ir.Opcode{ir.Trunc, ir.Sub} {
		k, ok := v.(*ir.Const)
		if !ok || k.Kind != ir.ExprConst || k.Expr.Op != op {
			return false
		}
		if op == ir.Trunc {
			v = k.Expr.Arg(0)
		}
	}
	difference := v.(*ir.Const).Expr
	name, offset, ok := c.relocation(difference.Arg(0))
	table, start, _ := c.relocation(difference.Arg(1))
	if !ok || start != 0 || !slices.ContainsFunc(c.program.Symbols, func(s *Symbol) bool { return s.Name == table && s.image == im }) {
		return false
	}
	if im.relatives == nil {
		im.relatives = map[uint64]link{}
	}
	im.relatives[uint64(at)] = link{name: name, offset: offset}
	return true
}

// loadRelative is llvm.load.relative, on a table of the kind that LLVM makes of one of pointers.
func (c routine) loadRelative() {
	table := c.arg(0)
	if o := c.Object(table.Ref); table.Is(mem.Pointer) && table.Bits == o.Base && o.Kind == SymbolObject && o.Symbol.Variable != nil && !isInput(o.Symbol.Variable) && o.Constant {
		if c.locate(new(c.at(0, c.number(1))), 4, 1) == nil {
			return
		}
		if l, ok := o.Symbol.Initializer().relatives[c.number(1)]; ok {
			p := c.pointerTo(uint16(1 + c.Places.byName[l.name]))
			p.Bits += l.offset
			c.give(p)
			return
		}
	}
	c.Stop(runs.Unmodelled, "llvm.load.relative is modelled only on a constant table")
}

func (c *compiler) paintLanes(im *Image, v ir.Value, at int) {
	s := c.shape(v.Type())
	cells := make([]mem.Cell, len(s.Parts))
	for i, l := range s.Lanes {
		element := v
		if k, ok := v.(*ir.Const); ok && s.Ty.IsVector() {
			element = k.Member(i)
		}
		if name, offset, ok := c.relocation(element); ok && l.Width == c.layout.PointerBits(0) || ok && l.Ty.IsPointer() {
			p := s.Parts[l.Cell]
			p.First += int32(at)
			im.Links = append(im.Links, link{p, name, offset})
			continue
		}
		k, ok := element.(*ir.Const)
		if ok && k.Kind == ir.ExprConst && k.Expr.Op == ir.IntToPtr && k.Expr.Arg(0).Type().Bits == l.Width {
			k, ok = k.Expr.Arg(0).(*ir.Const) // as in the offsets of a table of virtual functions
		}
		if !ok || k.Kind == ir.ExprConst {
			refuse("an expression in an initializer")
		}
		c.fn = &Function{registers: cells}
		c.literal(k, Value{l.Cell, c.shape(l.Ty)})
	}
	mem.Encode(im.Bytes[at:at+s.Size], s, cells)
}

// relocation reads a constant as the address of a symbol plus an offset.
func (c *compiler) relocation(v ir.Value) (name string, offset uint64, ok bool) {
	switch v := v.(type) {
	case *ir.Alias:
		return c.relocation(v.Target)
	case ir.Symbol:
		return symbolName(v), 0, true
	case *ir.Const:
		if v.Kind != ir.ExprConst {
			return "", 0, false
		}
		name, offset, ok = c.relocation(v.Expr.Arg(0))
		switch v.Expr.Op {
		case ir.BitCast, ir.PtrToInt:
			return name, offset, ok
		case ir.GetElementPtr:
			for _, term := range c.gepTerms(v.Expr) {
				index, known := scalarBits(term.index)
				offset, ok = offset+uint64(index.Int64())*term.scale, ok && known
			}
			return name, offset, ok
		default:
		}
	}
	return "", 0, false
}
