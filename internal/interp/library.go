package interp

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// model emits what a call of a library function does.
type model func(c *compiler, in *ir.Instr, dst Value, args []Value)

// libraryModel returns the model of a call of f, which may be nil; or nil if the world plays the callee.
func (c *compiler) libraryModel(in *ir.Instr, f *ir.Function) model {
	if f == nil || !f.IsDeclaration() || f.IsIntrinsic() || f.Conv != in.Call.Conv {
		return nil
	}
	l, builtin := meaning.Builtin(in, f)
	if known, ok := meaning.LibraryOf(f); c.options.Whole && ok {
		l, builtin = known, true // nothing else can define it
	}
	if c.options.Linked {
		// The executors supply these whatever the call says.
		if l, known := meaning.LibraryOf(f); known && l.Treatment == meaning.Linked && !f.Attrs.Has(ir.AttrNoBuiltin) {
			return modelOf(l, f)
		}
		return nil
	}
	var found model
	if _, known := meaning.LibraryOf(f); !known || builtin && l.Treatment == meaning.Rewritten {
		found = allocatorModel(in, f)
	} else if builtin && l.Treatment <= meaning.Approximated {
		found = modelOf(l, f)
	}
	if found == nil {
		return nil
	}
	return func(c *compiler, in *ir.Instr, dst Value, args []Value) {
		c.fn.computes = true
		found(c, in, dst, args)
	}
}

func modelOf(l meaning.Library, f *ir.Function) model {
	if l.Treatment == meaning.Approximated {
		return inexactModel(l.Name)
	}
	if run := routines[l.Name]; run != nil {
		return routineModel(run, l.Checked)
	}
	switch l.Name {
	case "ffs", "fls":
		return findBitModel(l.Name == "fls")
	case "abs":
		if f.Sig.Elem != f.Sig.Fields[0] {
			return nil
		}
		return operationModel(scalar.Op{Meaning: scalar.OfIntrinsic(ir.Abs), Imm: 1})
	case "new", "delete":
		return operatorModel(l.Name == "new", f)
	}
	return mathModel(l.Name, f)
}

// mathModel returns the model of a function of libm that has an intrinsic. errno is not modelled.
func mathModel(name string, f *ir.Function) model {
	op := scalar.Op{Meaning: scalar.OfIntrinsic(ir.LookupIntrinsic("llvm." + strings.NewReplacer("fmini", "mini", "fmaxi", "maxi", "_", "").Replace(name)))}
	switch name {
	case "fmod":
		op.Meaning = scalar.OfOpcode(ir.FRem)
	case "fmin":
		op = scalar.Op{Meaning: scalar.OfIntrinsic(ir.MinNum), Flags: ir.NSZ}
	case "fmax":
		op = scalar.Op{Meaning: scalar.OfIntrinsic(ir.MaxNum), Flags: ir.NSZ}
	}
	if slices.ContainsFunc(f.Sig.Fields, func(t *ir.Type) bool { return t.IsFloat() && t != f.Result() }) {
		return nil
	}
	return operationModel(op)
}

func operationModel(op scalar.Op) model {
	return func(c *compiler, in *ir.Instr, dst Value, args []Value) {
		op.Flags |= in.Flags
		c.apply(op, dst, args...)
	}
}

// inexactModel gives unknown results, of which the examples are equal for equal arguments.
func inexactModel(name string) model {
	return func(c *compiler, _ *ir.Instr, dst Value, args []Value) {
		stored, word := dst.Size, c.layout.Align(ir.I32)
		if name == "modf" || name == "sincos" {
			word = c.layout.Align(args[0].Ty)
		}
		switch name {
		case "frexp", "remquo":
			stored = int(c.layout.StoreSize(ir.I32))
		case "sincos":
			stored = args[0].Size
		case "modf":
		default:
			stored = 0
		}
		c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
			example := mem.MixText(0, name)
			for _, arg := range args {
				if arg.Ty.IsPointer() && stored != 0 {
					mem.FillBytes(m.access(&r[arg.at], uint64(stored), min(uint64(stored), word), ir.Write), mem.UnknownByte)
					continue
				}
				for _, a := range arg.in(r) {
					example = mem.Mix(example, a.Bits)
				}
			}
			for i, p := range dst.Parts {
				r[dst.at+i] = mem.UnknownCell(example&scalar.Mask(int(p.Width))>>2, int(p.Width))
			}
			if m.approximate("the result of " + name + " is not known"); m.process != nil {
				m.inexact = name
			}
		})
	}
}

// findBitModel is that of ffs, or of fls, which counts to the last bit that is set.
func findBitModel(last bool) model {
	return func(c *compiler, _ *ir.Instr, dst Value, args []Value) {
		x := c.settled(args[0], 0)
		position := c.binary(ir.Add, c.compute(scalar.OfIntrinsic(ir.Cttz), 0, x.Ty, x), c.number(x.Ty, 1))
		if last {
			position = c.binary(ir.Sub, c.number(x.Ty, int64(x.Width())), c.compute(scalar.OfIntrinsic(ir.Ctlz), 0, x.Ty, x))
		}
		zero := c.number(x.Ty, 0)
		c.move(dst, c.resize(c.choose(c.compare(ir.EQ, x, zero), zero, position), dst.Width(), ir.ZExt, 0))
	}
}

// routine is a call of a library function that works on memory.
type routine struct {
	*Machine
	r    []mem.Cell
	args []Value
	dst  Value
	// room is what a checked form may write, from its first argument on.
	room uint64
}

func routineModel(run func(routine), checked bool) model {
	return func(c *compiler, _ *ir.Instr, dst Value, args []Value) {
		c.needs.LoadsPointers = true
		c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
			call := routine{m, r, args, dst, ^uint64(0)}
			if last := len(args) - 1; checked && call.number(last) != scalar.Mask(args[last].Width()) {
				call.room = call.number(last)
			}
			if isTail(m.step.at) && slices.ContainsFunc(args, func(a Value) bool { return m.ownStack(&r[a.at]) }) {
				m.mayBeUndefined("a tail call is given its caller's stack")
			}
			run(call)
		})
	}
}

func (c routine) arg(i int) mem.Cell { return c.r[c.args[i].at] }

func (c routine) number(i int) uint64 {
	return c.decide(&c.r[c.args[i].at], "a library function is given poison or undef")
}

// size reads an argument that is a number of bytes.
func (c routine) size(i int) uint64 { return c.length(&c.r[c.args[i].at]) }

// at returns argument i, moved on by so many bytes.
func (c routine) at(i int, offset uint64) mem.Cell {
	p := c.arg(i)
	p.Bits = (p.Bits + offset) & scalar.Mask(c.args[i].Width())
	return p
}

func (c routine) give(result mem.Cell) {
	if len(c.dst.Parts) > 0 {
		c.r[c.dst.at] = result
	}
}

func (c routine) giveNumber(n uint64) { c.give(mem.Cell{Bits: n & scalar.Mask(c.dst.Width())}) }

// fits ends the program, as a checked form does, if it would write past its room.
func (c routine) fits(offset, size uint64) bool {
	if end, carry := bits.Add64(offset, size, 0); c.room != ^uint64(0) && (end > c.room || carry != 0) {
		c.hang(0, "a checked library function has too little room")
	}
	return !c.Stopped
}

// keepApart makes it undefined, as restrict does, for the bytes that are written at argument 0 to overlap those that are read at another.
func (c routine) keepApart(written uint64, from int, read uint64) {
	p, q := c.arg(0), c.arg(from)
	if p.Is(mem.Pointer) && q.Is(mem.Pointer) && c.Object(p.Ref) == c.Object(q.Ref) && min(written, read) > 0 && (q.Bits-p.Bits < written || p.Bits-q.Bits < read) {
		c.undefined("a library function writes over what it reads")
	}
}

// copy copies size bytes of argument 1 to an offset in argument 0.
func (c routine) copy(offset, size uint64) {
	if c.fits(offset, size) {
		c.transfer(new(c.at(0, offset)), new(c.arg(1)), size, false)
	}
}

// clear writes size zeros at an offset in argument 0.
func (c routine) clear(offset, size uint64) {
	if c.fits(offset, size) {
		c.memset(new(c.at(0, offset)), mem.Cell{}, size)
	}
}
