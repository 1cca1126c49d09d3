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

const heapAlign = 16

// operatorModel is that of new, or of delete.
func operatorModel(allocates bool, f *ir.Function) model {
	switch params := f.Sig.Fields; {
	case len(params) == 0:
	case allocates && strings.Contains(f.Name, meaning.AlignedOperator):
		if f.Result().IsPointer() && len(params) > 1 && params[0] == params[1] && params[0].IsInt() && params[0].Bits <= 64 {
			return routineModel(func(c routine) { c.give(c.newBlock(c.number(1), false, 0)) }, false)
		}
	case allocates && f.Result().IsPointer() && params[0].IsInt() && params[0].Bits <= 64:
		return routineModel(routines["malloc"], false)
	case !allocates && f.Result().IsVoid() && params[0].IsPointer():
		return routineModel(routines["free"], false)
	}
	return nil
}

// allocatorModel returns the model of a call of a declaration whose attributes say all that it does, or nil.
func allocatorModel(in *ir.Instr, f *ir.Function) model {
	attrs := slices.Concat(in.Call.Attrs, f.Attrs)
	kind, size := attrs.Find(ir.AttrAllocKind), attrs.Find(ir.AttrAllocSize)
	if kind == nil {
		return nil
	}
	is := func(word string) bool { return slices.Contains(strings.Split(kind.Text, ","), word) }
	marked := func(with ir.AttrKind) int {
		return slices.IndexFunc(f.Params, func(p *ir.Param) bool { return paramAttrs(f, in, p.Index()).Has(with) })
	}
	old, aligned := marked(ir.AttrAllocPtr), marked(ir.AttrAllocAlign)
	if is("free") && old >= 0 && f.Result().IsVoid() {
		return routineModel(func(c routine) { c.free(old) }, false)
	}
	if size == nil || !f.Result().IsPointer() || !is("uninitialized") && !is("zeroed") && old < 0 || is("realloc") != (old >= 0) ||
		slices.ContainsFunc(size.Ints, func(i uint64) bool { return i >= uint64(len(f.Params)) }) {
		return nil
	}
	return routineModel(func(c routine) {
		align := max(heapAlign, f.RetAttrs.Int(ir.AttrAlign), c.step.at.Call.RetAttrs.Int(ir.AttrAlign))
		if aligned >= 0 {
			align = c.number(aligned)
		}
		factors := make([]int, len(size.Ints))
		for i, n := range size.Ints {
			factors[i] = int(n)
		}
		if block := c.newBlock(align, is("zeroed"), factors...); old >= 0 {
			c.reallocate(old, block)
		} else {
			c.give(block)
		}
	}, false)
}

// newBlock allocates as many bytes as the product of the given arguments. It gives null if there can be no such block.
func (c routine) newBlock(align uint64, zeroed bool, factors ...int) mem.Cell {
	c.approximate("allocation is taken never to fail")
	var high uint64
	size := uint64(1)
	for _, i := range factors {
		high, size = bits.Mul64(size, c.decide(new(c.arg(i)), "allocation of a poison or undef size"))
	}
	if high != 0 || size > scalar.Mask(c.args[factors[0]].Width()) || bits.OnesCount64(align) != 1 {
		c.mayBeUndefined("an allocation that must fail may be taken to succeed")
		return mem.Cell{}
	}
	return c.block(size, max(align, heapAlign), zeroed)
}

func (m *Machine) block(size, align uint64, zeroed bool) mem.Cell {
	o := m.Allocate(heapObject, size, align)
	o.zeroed, o.Written = zeroed, true
	m.leaks++
	return m.pointerTo(o.ref)
}

func (c routine) duplicate(most uint64) {
	c.approximate("allocation is taken never to fail")
	n := c.lengthOf(0, most)
	copied := c.block(n+1, heapAlign, true)
	c.transfer(&copied, new(c.arg(0)), n, false)
	c.give(copied)
}

// reallocate moves what argument old points to into a new block.
func (c routine) reallocate(old int, block mem.Cell) {
	if p := c.arg(old); p.Is(mem.Pointer) && block.Is(mem.Pointer) {
		c.transfer(&block, &p, min(c.Object(p.Ref).Size, c.Object(block.Ref).Size), false)
	}
	if c.give(block); block.Is(mem.Pointer) {
		c.free(old)
	}
}

func (c routine) free(i int) {
	p := c.arg(i)
	if p.Plain() && p.Bits == 0 {
		return
	}
	origin := c.locate(&p, 0, 1)
	if origin == nil {
		return
	}
	if o := origin.object; p.Bits != o.Base || o.Kind == stackObject || o.Kind == SymbolObject {
		c.undefined("free of something that is not a heap block")
	}
	if !c.mayFree(origin) {
		c.undefined("a free that an attribute rules out")
	}
	if origin.object.Dead = true; c.process != nil {
		c.discard(origin.object)
	}
	c.effects++
}

func (m *Machine) mayFree(through *origin) bool {
	for v := through; v.parent != nil; v = v.parent {
		if v.frame != nil && v.rules.noFree {
			return false
		}
	}
	o := through.object
	return m.allowed(through)&ir.Write != 0 && !slices.ContainsFunc(m.active(), func(f *frame) bool {
		return f.contract.has(noFree) && (!o.Local() || int(o.ref) < f.base)
	})
}
