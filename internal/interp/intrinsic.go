package interp

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// firstResult returns the meaning of the first result of an intrinsic that has two, or nil.
func firstResult(id ir.Intrinsic) *scalar.Meaning {
	switch id {
	case ir.SAddOverflow, ir.UAddOverflow:
		return scalar.OfOpcode(ir.Add)
	case ir.SSubOverflow, ir.USubOverflow:
		return scalar.OfOpcode(ir.Sub)
	case ir.SMulOverflow, ir.UMulOverflow:
		return scalar.OfOpcode(ir.Mul)
	case ir.FrExp:
		return scalar.Fraction
	default:
		return nil
	}
}

var reductions = map[ir.Intrinsic]*scalar.Meaning{
	ir.ReduceAdd: scalar.OfOpcode(ir.Add), ir.ReduceMul: scalar.OfOpcode(ir.Mul),
	ir.ReduceAnd: scalar.OfOpcode(ir.And), ir.ReduceOr: scalar.OfOpcode(ir.Or), ir.ReduceXor: scalar.OfOpcode(ir.Xor),
	ir.ReduceSMin: scalar.OfIntrinsic(ir.SMin), ir.ReduceSMax: scalar.OfIntrinsic(ir.SMax),
	ir.ReduceUMin: scalar.OfIntrinsic(ir.UMin), ir.ReduceUMax: scalar.OfIntrinsic(ir.UMax),
	ir.ReduceFAdd: scalar.OfOpcode(ir.FAdd), ir.ReduceFMul: scalar.OfOpcode(ir.FMul),
	ir.ReduceFMin: scalar.OfIntrinsic(ir.MinNum), ir.ReduceFMax: scalar.OfIntrinsic(ir.MaxNum),
	ir.ReduceFMinimum: scalar.OfIntrinsic(ir.Minimum), ir.ReduceFMaximum: scalar.OfIntrinsic(ir.Maximum),
}

func (c *compiler) intrinsic(in *ir.Instr, dst Value, args []Value) {
	switch id := in.Intrinsic(); {
	case firstResult(id) != nil:
		for i := range args {
			args[i] = c.settled(args[i], i)
		}
		first := c.slice(dst, 0, dst.Ty.Fields[0])
		c.apply(scalar.Op{Meaning: firstResult(id), Flags: in.Flags}, first, args...)
		c.apply(scalar.Op{Meaning: scalar.OfIntrinsic(id), Flags: in.Flags}, c.slice(dst, len(first.Parts), dst.Ty.Fields[1]), args...)
	case scalar.OfIntrinsic(id) != nil:
		op := scalar.Op{Meaning: scalar.OfIntrinsic(id), Flags: in.Flags}
		if len(args) > op.Arity {
			op.Imm = immediate(in.Arg(op.Arity))
		}
		c.apply(op, dst, args[:op.Arity]...)
	case reductions[id] != nil:
		c.reduce(reductions[id], in.Flags, dst, args)
	case id.IsInterpreted():
		c.loopIntrinsic(in, dst, args)
	case id.IsPure():
		c.pureIntrinsic(in, dst, args)
	default:
		c.effectfulIntrinsic(in, dst, args)
	}
}

// reduce folds the lanes in order, after the start value if there is one.
func (c *compiler) reduce(meaning *scalar.Meaning, flags ir.Flags, dst Value, args []Value) {
	vector := args[len(args)-1]
	terms := slices.Clone(args[:len(args)-1])
	for i := range vector.Lanes {
		terms = append(terms, c.lane(vector, i))
	}
	if len(terms) == 1 && meaning.Floats > 0 {
		terms = append(terms, terms[0])
	}
	if probe := (scalar.Op{Meaning: meaning, Release: c.options.Release}); probe.SeesSignaling() {
		c.anyOrder(vector)
	}
	total := terms[0]
	for _, term := range terms[1:] {
		total = c.compute(meaning, flags, dst.Ty, total, term)
	}
	c.move(dst, total)
}

// anyOrder notes that with a signaling NaN, a reduction by minnum or maxnum depends on an order that is not fixed.
func (c *compiler) anyOrder(vector Value) {
	f, _ := vector.Ty.Float()
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		for i := range vector.Lanes {
			x := FloatOf(f, vector.Lanes[i].Of(vector.in(r)))
			if bits, loose := x.Bits(), x.loose(); f.IsNaN(bits.Or(loose)) && !bits.And(loose.Not()).Bit(f.FractionBits()-1) {
				m.Risk |= mem.Unknown
			}
		}
	})
}

func (c *compiler) pureIntrinsic(in *ir.Instr, dst Value, args []Value) {
	switch id := in.Intrinsic(); id {
	case ir.VectorReverse, ir.StepVector:
		lanes := make([]Value, len(dst.Lanes))
		for i := range lanes {
			if id == ir.StepVector {
				lanes[i] = c.number(dst.Ty.Elem, int64(i))
			} else {
				lanes[i] = c.lane(args[0], len(lanes)-1-i)
			}
		}
		c.move(dst, lanes...)
	case ir.VectorExtract, ir.VectorInsert:
		c.subvector(dst, args, immediate(in.Arg(len(args)-1)))
	case ir.VScale:
		c.needs.Scalable = true
		c.move(dst, c.resize(c.number(ir.Int(max(dst.Width(), 64)), int64(c.options.VScale)), dst.Width(), ir.ZExt, ir.NUW))
	case ir.PtrMask:
		c.ptrMask(dst, args[0], args[1])
	case ir.Expect:
		c.move(dst, args[0])
	case ir.IsConstantValue, ir.ObjectSize:
		// What these give depends on how much the optimizer has found out.
		example := uint64(0)
		if id == ir.ObjectSize && immediate(in.Arg(1)) == 0 {
			example = scalar.Mask(dst.Width())
		}
		c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
			if mem.Fill(dst.in(r), mem.UnknownCell(example, min(dst.Width(), 64))); m.process != nil {
				mem.Fill(dst.in(r), mem.Cell{Bits: m.foundOut(id, &r[args[0].at], example) & scalar.Mask(dst.Width())})
			}
		})
	default:
		refuse("the intrinsic %s", id)
	}
}

// subvector emits llvm.vector.extract or, given one more argument, llvm.vector.insert.
func (c *compiler) subvector(dst Value, args []Value, index uint64) {
	whole, part := args[0], dst
	if len(args) == 3 {
		part = args[1]
	}
	if part.Ty.Scalable {
		index *= uint64(c.options.VScale)
	}
	switch {
	case index > uint64(len(whole.Lanes)) || int(index)+len(part.Lanes) > len(whole.Lanes):
		c.move(dst, c.operand(ir.Poison(dst.Ty)))
	case len(args) == 3:
		c.overlay(dst, whole, part, whole.Lanes[index].Cell)
	default:
		c.move(dst, c.slice(whole, whole.Lanes[index].Cell, dst.Ty))
	}
}

func (c *compiler) ptrMask(dst, p, mask Value) {
	// Bits above the index width are kept; before 18, a narrow mask was extended with zeros.
	kept := ^scalar.Mask(c.layout.IndexBits(p.Ty.Scalar().AddrSpace)) & scalar.Mask(p.Width())
	mask = c.resize(mask, p.Width(), ir.ZExt, 0)
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		for i := range dst.Parts {
			m.lane = i
			x, y := m.settle(r[p.at+i], 0, 0, p.Width()), m.AsNumber(m.settle(r[mask.at+i], 1, 0, p.Width()))
			cleared := ^(y.Bits | kept) & scalar.Mask(p.Width())
			if x.Is(mem.Pointer) && (cleared|y.Loose) >= m.Object(x.Ref).Align {
				address := m.AsNumber(x)
				x.Loose, x.Deps = x.Loose|address.Loose&scalar.Mask(p.Width()), address.Deps
			}
			x.Bits, x.Loose, x.Deps = x.Bits&^cleared, x.Loose|y.Loose, x.Deps|y.Depends()
			x.Marks = x.Marks&^mem.NanSet | y.Marks&(mem.Shaky|mem.Unstable)
			if x.Is(mem.Poison) || y.Is(mem.Poison) {
				x = mem.PoisonUnless(x.PoisonDepends())
			}
			r[dst.at+i] = x
		}
	})
}

func (c *compiler) effectfulIntrinsic(in *ir.Instr, dst Value, args []Value) {
	switch id := in.Intrinsic(); id {
	case ir.MemCpy, ir.MemCpyInline, ir.MemMove, ir.MemSet, ir.MemSetInline:
		c.memoryFunction(id, args, immediate(in.Arg(3)) != 0)
	case ir.MaskedLoad, ir.MaskedGather, ir.MaskedStore, ir.MaskedScatter:
		c.maskedIntrinsic(in, dst, args)
	case ir.LifetimeStart, ir.LifetimeEnd:
		var size ir.Value
		if len(args) == 2 {
			size = in.Arg(0)
		}
		c.lifetime(id == ir.LifetimeStart, args[len(args)-1], size)
	case ir.StackSave:
		c.stackSave(dst)
	case ir.StackRestore:
		c.stackRestore(args[0])
	case ir.VAStart, ir.VAEnd, ir.VACopy:
		c.vaIntrinsic(id, args)
	case ir.Assume:
		c.emit(assumeStep, runAssume, Value{}, args[0])
		for i, bundle := range in.Call.Bundles {
			c.assumeBundle(bundle.Tag, in.BundleArgs(i))
		}
	case ir.Trap:
		own := promisesOf(in.Call.Attrs)
		c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) {
			if m.hiddenEffect(); m.process != nil {
				m.end(statusTrap)
			}
			m.hang(own, "llvm.trap was called")
		})
	case ir.SideEffect:
		c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) { m.hiddenEffect() })
	case ir.ScopeDecl:
		if scopes := meaning.DeclaredScopes(in); scopes != nil {
			c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) { m.endScopes(m.frame, scopes) })
		}
	case ir.DoNothing:
	default:
		refuse("the intrinsic %s", id)
	}
}

// hiddenEffect notes a write to the memory that the module cannot reach.
func (m *Machine) hiddenEffect() {
	m.effects++
	if slices.ContainsFunc(m.active(), func(f *frame) bool { return f.contract.hidden&ir.Write == 0 }) {
		m.approximate("what memory(...) promises of llvm.trap and llvm.sideeffect is not checked")
	}
}

func (c *compiler) maskedIntrinsic(in *ir.Instr, dst Value, args []Value) {
	at := 0
	if len(dst.Parts) == 0 {
		at = 1
	}
	align := in.Call.Arg(at).Int(ir.AttrAlign)
	if len(args) == 4 {
		align, args = immediate(in.Arg(at+1)), slices.Delete(args, at+1, at+2)
	}
	if at == 0 {
		c.masked(dst, args[2], args[0], args[1], cmp.Or(align, 1))
	} else {
		c.masked(dst, args[0], args[1], args[2], cmp.Or(align, 1))
	}
}

func runAssume(m *Machine, s *step, r []mem.Cell) {
	if m.decide(&r[s.args[0].at], "llvm.assume of poison or undef") == 0 {
		m.undefined("llvm.assume of false")
	}
}

func (c *compiler) assumeBundle(tag string, args []ir.Value) {
	attrs := ir.Attrs{{Kind: ir.AttrKind(tag)}, {Kind: ir.AttrNoUndef}}
	switch kind := attrs[0].Kind; {
	case meaning.Lookup(c.options.Release, meaning.Construct{Kind: meaning.Assumption, Name: tag}).Standing == meaning.Harmless:
	case tag == "separate_storage" && len(args) == 2:
		c.assumeSeparate(c.operand(args[0]), c.operand(args[1]))
	case kind == ir.AttrDereferenceable && len(args) == 2 && args[0].Type().IsPointer() && args[1].Type().IsInt():
		p, size := c.operand(args[0]), c.resize(c.operand(args[1]), 64, ir.ZExt, 0)
		c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
			m.dereferenceable(&r[p.at], m.decide(&r[size.at], "an assumption about poison or undef"))
		})
	case kind == ir.AttrAlign && len(args) >= 2 && args[0].Type().IsPointer():
		c.assumeAligned(c.operands(args))
	case len(args) == 1 && (kind == ir.AttrNonNull || kind == ir.AttrNoUndef):
		c.promised(c.operand(args[0]), attrs, false)
	default:
		c.doubt("the assumption \"" + tag + "\" is not checked")
	}
}

func (c *compiler) assumeSeparate(p, q Value) {
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		m.Relied |= runs.OnAddress
		a, b := &r[p.at], &r[q.at]
		m.defined(a, "an assumption about poison or undef")
		if m.defined(b, "an assumption about poison or undef"); a.Is(mem.Pointer) && b.Is(mem.Pointer) && m.Object(a.Ref) == m.Object(b.Ref) {
			m.Risk |= a.Depends() | b.Depends()
			m.undefined("two pointers that are assumed to have separate storage are into one object")
		}
	})
}

// assumeAligned is given a pointer, an alignment, and perhaps an offset to take from the pointer first.
func (c *compiler) assumeAligned(args []Value) {
	p, align, offset := args[0], c.resize(args[1], 64, ir.ZExt, 0), c.number(ir.I64, 0)
	if len(args) > 2 {
		offset = c.resize(args[2], 64, ir.SExt, 0)
	}
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		const complaint = "an assumption about poison or undef"
		moved, n := r[p.at], m.decide(&r[align.at], complaint)
		m.defined(&moved, complaint)
		moved.Bits -= m.decide(&r[offset.at], complaint)
		if n&(n-1) != 0 {
			n = 0
		}
		// Only null has an alignment that is no power of two.
		broken, deps := m.breaks(moved, n)
		if m.Risk |= deps; broken == (n != 0) {
			m.undefined("an assumed alignment does not hold")
		}
	})
}
