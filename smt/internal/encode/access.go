package encode

import (
	"github.com/irrefute/irrefute/ir"
)

// touch makes it undefined behaviour to access size bytes, at least one, unless
// that is allowed. It returns where they are, and whether they are in an alloca
// outside its lifetime, which may be read.
func (r *run) touch(p lane, t *ir.Type, size expr, align uint64, how ir.Access) (at place, dead expr) {
	p = r.resolve(r.defined(p), t)
	r.spaces[t.AddrSpace] = true
	r.approximate(r.Bool(len(r.spaces) > 1 || r.castsSpaces || p.alt.Width() > r.keyBits),
		"address spaces overlap at equal offsets")
	dead = r.flag(r.dead, p.obj)
	bad := misaligned(p, align).Or(r.inBounds(p, t, size).Not())
	if how&ir.Write != 0 {
		bad = r.Any(bad, dead, r.writable(p.obj).Not())
	} else if !dead.IsFalse() {
		bad = bad.Or(dead.And(r.isStack(p.obj).Not()))
	}
	r.forbid(bad)
	r.checkAccess(p, size, how)
	return r.placeOf(p), dead
}

func (r *run) load(p lane, pointer, t *ir.Type, align uint64) value {
	size := r.storeSize(t)
	if size == 0 {
		return nil
	}
	at, dead := r.touch(p, pointer, r.Int(64, size), align, ir.Read)
	v := r.read(at, t)
	return build(len(v), func(i int) lane { return v[i].taint(dead) })
}

func (r *run) store(p lane, pointer, t *ir.Type, align uint64, v value) {
	if size := r.storeSize(t); size > 0 {
		at, _ := r.touch(p, pointer, r.Int(64, size), align, ir.Write)
		r.put(at, t, v)
	}
}

func (r *run) put(at place, t *ir.Type, v value) {
	for _, l := range v {
		r.checkStoredPointer(l, at.obj)
	}
	// Once in memory a pointer is not followed any further, so it counts as escaped.
	r.escapeAll(v)
	r.write(at, r.toBytes(t, v, r.storeSize(t)))
}

// volatile records a volatile access as an event, and returns its index and
// place. The address need not be in any object, as with a device.
func (r *run) volatile(in *ir.Instr, p lane, stored value) (index expr, at place) {
	t, pointer := in.AccessType(), in.Pointer().Type()
	p = r.defined(p)
	r.forbid(misaligned(p, r.alignment(in, t)))
	r.loose = true
	e := &event{name: in.Op.String() + r.signature(t), args: append(value{p}, stored...)}
	e.types = append([]*ir.Type{pointer}, r.laneTypes(t)[:len(stored)]...)
	r.emit(e)
	r.checkVolatile()
	r.checkCapture(p, ir.CaptureAddress, true)
	how, size := ir.Write, r.Int(64, r.storeSize(t))
	if in.Op == ir.Load {
		how = ir.Read
	}
	p = r.resolve(p, pointer)
	r.checkAccess(p, size, how)
	r.prefer(r.inBounds(p, pointer, size).And(r.Apply("device", 1, e.index).Not()))
	return e.index, r.placeOf(p)
}

func (r *run) loadInstr(in *ir.Instr, p lane) value {
	t := in.Type()
	if !in.Flags.Has(ir.Volatile) {
		return r.load(p, in.Pointer().Type(), t, r.alignment(in, t))
	}
	index, at := r.volatile(in, p, nil)
	return chooseValue(r.Apply("device", 1, index), r.foreignResult("loaded", index, t), r.read(at, t))
}

func (r *run) storeInstr(in *ir.Instr, p lane, v value) {
	t := in.AccessType()
	if !in.Flags.Has(ir.Volatile) {
		r.store(p, in.Pointer().Type(), t, r.alignment(in, t), v)
		return
	}
	index, at := r.volatile(in, p, v)
	r.put(at, t, v)
	r.stop(r.Apply("device", 1, index).And(r.Apply("traps", 1, index)))
}

// update returns where a read-modify-write instruction works, and the old value.
func (r *run) update(in *ir.Instr, p lane) (place, value) {
	if in.Flags.Has(ir.Volatile) {
		panic(unsupported("volatile %v", in.Op))
	}
	t := in.AccessType()
	at, _ := r.touch(p, in.Pointer().Type(), r.Int(64, r.storeSize(t)), r.alignment(in, t), ir.ReadWrite)
	return at, r.read(at, t)
}

func (r *run) compareExchange(in *ir.Instr, p, expected, replacement lane) value {
	at, old := r.update(in, p)
	equal := r.defined(lane{bits: old[0].bits.Eq(expected.bits), poison: old[0].poison.Or(expected.poison)}).bits
	if in.Flags.Has(ir.Weak) {
		equal = equal.And(r.pick("succeeds", 1, equal).Var)
		r.hintResult(1, equal)
	}
	r.when(equal, func() { r.put(at, in.AccessType(), value{replacement}) })
	return value{old[0], r.plain(equal)}
}

func (r *run) readModifyWrite(in *ir.Instr, p lane, operand value) value {
	at, old := r.update(in, p)
	t := in.AccessType()
	result := operand
	if op := in.Atomic.RMW; op != ir.RMWXchg {
		result = build(len(old), func(i int) lane {
			s := scalar{run: r, in: in, index: i, from: t.Scalar(), to: t.Scalar(), args: []lane{old[i], operand[i]}}
			return s.modify(op).taint(old[i].poison.Or(operand[i].poison))
		})
	}
	r.put(at, t, result)
	return old
}

func (s scalar) modify(op ir.RMWOp) lane {
	a, b := s.args[0], s.args[1]
	x, y := a.bits, b.bits
	one := x.Like(1)
	switch op {
	case ir.RMWAdd, ir.RMWSub, ir.RMWAnd, ir.RMWOr, ir.RMWXor:
		return s.plain(arithmetic([...]ir.Opcode{
			ir.RMWAdd: ir.Add, ir.RMWSub: ir.Sub, ir.RMWAnd: ir.And, ir.RMWOr: ir.Or, ir.RMWXor: ir.Xor,
		}[op], x, y))
	case ir.RMWNand:
		return s.plain(x.And(y).Not())
	case ir.RMWMax, ir.RMWMin, ir.RMWUMax, ir.RMWUMin:
		return s.plain(extreme([...]ir.Predicate{ir.SGT, ir.SLT, ir.UGT, ir.ULT}[op-ir.RMWMax])(x, y))
	case ir.RMWUIncWrap:
		return s.plain(x.Ult(y).Ite(x.Add(one), x.Like(0)))
	case ir.RMWUDecWrap:
		return s.plain(x.Is(0).Or(y.Ult(x)).Ite(y, x.Sub(one)))
	case ir.RMWUSubCond:
		return s.plain(x.Ult(y).Ite(x, x.Sub(y)))
	case ir.RMWUSubSat:
		return s.saturate(ir.Sub, false)
	case ir.RMWFAdd:
		return s.floatBinary(ir.FAdd, a, b)
	case ir.RMWFSub:
		return s.floatBinary(ir.FSub, a, b)
	}
	return s.floatExtreme([...]ir.Intrinsic{ir.MaxNum, ir.MinNum, ir.Maximum, ir.Minimum, ir.MaximumNum, ir.MinimumNum}[op-ir.RMWFMax], a, b)
}

// transfer evaluates memcpy, memmove and memset.
func (r *run) transfer(in *ir.Instr, to, from, length lane, volatile bool) {
	if volatile {
		panic(unsupported("volatile %v", in.Intrinsic()))
	}
	size := r.defined(length).bits
	r.when(size.Is(0).Not(), func() {
		if from.obj == nil {
			target, _ := r.touch(to, in.Arg(0).Type(), size, 1, ir.Write)
			r.overwrite(target, size, func(expr) lane { return r.redraw()(r.dataByte(from)) })
			return
		}
		source, dead := r.touch(from, in.Arg(1).Type(), size, 1, ir.Read)
		target, _ := r.touch(to, in.Arg(0).Type(), size, 1, ir.Write)
		if in.Intrinsic() != ir.MemMove {
			r.forbid(source.offset.Ne(target.offset).And(overlap(source, target, size, size)))
		}
		r.copyBytes(target, source, size, dead)
	})
}

func overlap(a, b place, sizeA, sizeB expr) expr {
	width := a.offset.Width()
	return a.obj.Eq(b.obj).And(a.offset.Sub(b.offset).Ult(sizeB.ZExt(width)).Or(b.offset.Sub(a.offset).Ult(sizeA.ZExt(width))))
}

func (r *run) copyBytes(to, from place, size, poison expr) {
	before := r.bytes
	r.overwrite(to, size, func(distance expr) lane {
		return r.redraw()(before.read(place{from.obj, from.offset.Add(distance)})).taint(poison)
	})
}

// copyArgument returns a pointer to the callee's own copy of a byval argument.
func (r *run) copyArgument(p lane, param *ir.Param, t *ir.Type) lane {
	size := r.Uint(64, r.size(t))
	align := param.Attrs.Int(ir.AttrAlign)
	if align == 0 {
		align = r.layout.Align(t)
	}
	own := r.allocate(param.Type(), size, align, stackObject, param)
	if r.size(t) > 0 {
		// The caller makes the copy, so the callee's promises do not cover it.
		stack := r.stack
		r.stack = stack[:len(stack)-1]
		from, dead := r.touch(p, param.Type(), size, 1, ir.Read)
		r.stack = stack
		r.copyBytes(r.placeOf(own), from, size, dead)
	}
	if len(r.stack) == 1 {
		own.tags = p.tags
	}
	return own
}

// masked evaluates the masked loads, stores, gathers and scatters.
func (r *run) masked(in *ir.Instr, args []value) value {
	id := in.Intrinsic()
	loads := id == ir.MaskedLoad || id == ir.MaskedGather
	address, data, mask := 1, 0, len(args)-1
	if loads {
		address, data, mask = 0, len(args)-1, len(args)-2
	}
	t, pointer := in.Arg(data).Type().Elem, in.Arg(address).Type().Scalar()
	if r.layout.Bits(t) != 8*r.size(t) {
		panic(unsupported("%v of padded elements", id))
	}
	align := in.Call.Arg(address).Int(ir.AttrAlign)
	if len(args) == 4 { // before release 22 the alignment is an operand
		if align = args[address+1][0].bits.Value().Uint64(); align == 0 {
			align = r.layout.Align(t)
		}
	}
	if len(args[address]) == 1 {
		r.prefer(misaligned(args[address][0], align).Not()) // it may be a promise even if no lane is enabled
	}
	v := build(len(args[data]), func(i int) lane {
		l, enabled := args[data][i], r.settle("frozen")(args[mask][i])
		r.approximate(enabled.poison, "a poison lane in a mask is undefined behaviour")
		r.forbid(enabled.poison)
		r.when(enabled.bits, func() {
			p := args[address][min(i, len(args[address])-1)]
			r.forbid(misaligned(p, align))
			if id == ir.MaskedLoad || id == ir.MaskedStore {
				p = advance(p, p.alt.Like(i*r.storeSize(t)))
			}
			if loads {
				l = choose(enabled.bits, r.load(p, pointer, t, 1)[0], l)
			} else {
				r.store(p, pointer, t, 1, value{l})
			}
		})
		return l
	})
	if loads {
		return v
	}
	return nil
}
