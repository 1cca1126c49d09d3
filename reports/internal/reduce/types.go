package reduce

import (
	"slices"

	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/ir"
)

// typesOf returns the types that values have, and their parts, if is holds of them.
func typesOf(m *ir.Module, is func(*ir.Type) bool) []*ir.Type {
	var types []*ir.Type
	note := func(t *ir.Type) bool {
		if is(t) && !slices.Contains(types, t) {
			types = append(types, t)
		}
		return false
	}
	for _, f := range m.Functions {
		f.Sig.Contains(note)
		for in := range f.Instrs() {
			in.Type().Contains(note)
		}
	}
	return types
}

func dropLanes(v view) []step {
	var steps []step
	var lengths []int
	for _, t := range typesOf(v.Module, func(t *ir.Type) bool { return t.IsVector() && !t.Scalable }) {
		lengths = append(lengths, t.Len)
	}
	slices.Sort(lengths)
	const mostLanes = 8
	for _, n := range slices.Compact(lengths) {
		keep := func(scalar bool, lanes ...int) {
			steps = append(steps, func(p *program) { edit.Relane(p.Module, n, lanes, scalar) })
		}
		for i := range min(n, mostLanes) {
			keep(true, i)
			for j := i + 1; j < min(n, mostLanes); j++ {
				keep(false, i, j)
			}
		}
		all := make([]int, n)
		for i := range all {
			all[i] = i
		}
		if n > 4 {
			keep(false, all[:n/2]...)
			keep(false, all[n/2:]...)
		}
	}
	return steps
}

// narrow tries other widths and float formats; the cost decides which are better.
func narrow(v view) []step {
	var steps []step
	rescale := func(from, to *ir.Type, relative bool) {
		if typeCost(to) < typeCost(from) {
			steps = append(steps, func(p *program) { edit.Rescale(p.Module, from, to, relative) })
		}
	}
	for _, t := range typesOf(v.Module, (*ir.Type).IsInt) {
		widths := []int{8, 16, 32, 64, 128, 3, 5, 6, 7, 9, 12, 17, 33, 65, t.Bits / 2, t.Bits - 1}
		for _, width := range widths {
			if width > 1 {
				rescale(t, ir.Int(width), true)
				rescale(t, ir.Int(width), false)
			}
		}
	}
	for _, t := range typesOf(v.Module, (*ir.Type).IsFloat) {
		for _, to := range []*ir.Type{ir.Float, ir.Half, ir.Double} {
			rescale(t, to, false)
		}
	}
	return steps
}
