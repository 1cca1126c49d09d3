package meaning

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// ScaleIsPowerOfTwo reports whether f runs only where vscale is a power of two,
// by its own word or by that of its architecture.
func ScaleIsPowerOfTwo(f *ir.Function) bool {
	return f.Attrs.Has(ir.AttrVScaleRange) || slices.ContainsFunc([]string{"aarch64", "arm64", "riscv"}, func(arch string) bool {
		return strings.HasPrefix(f.Module().Triple, arch)
	})
}

// Scales returns the least few values that vscale can have in f, and whether those are all.
func Scales(f *ir.Function) (scales []int, all bool) {
	const few = 3
	if !ScaleIsPowerOfTwo(f) {
		return []int{1, 2, 3, 4}, false
	}
	scale, greatest := 1, 0
	if a := f.Attrs.Find(ir.AttrVScaleRange); a != nil {
		scale, greatest = max(int(a.Ints[0]), 1), int(a.Ints[len(a.Ints)-1])
	}
	for ; len(scales) < few && (greatest == 0 || scale <= greatest); scale *= 2 {
		scales = append(scales, scale)
	}
	return scales, greatest != 0 && scale > greatest
}

// AllowsScale reports whether f's vscale_range has a value. Zero stands for a machine without scalable vectors.
func AllowsScale(f *ir.Function, scale int) bool {
	a := f.Attrs.Find(ir.AttrVScaleRange)
	if a == nil || scale == 0 {
		return true
	}
	greatest := int(a.Ints[len(a.Ints)-1])
	return scale >= int(a.Ints[0]) && (greatest == 0 || scale <= greatest)
}

// LaneCount returns how many scalars a value has at a vscale.
func LaneCount(t *ir.Type, vscale int) int {
	if t.Kind == ir.ArrayKind {
		return t.Len * LaneCount(t.Elem, vscale)
	}
	if t.Kind != ir.StructKind {
		return t.Lanes(vscale)
	}
	n := 0
	for _, field := range t.Fields {
		n += LaneCount(field, vscale)
	}
	return n
}
