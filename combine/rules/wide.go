package rules

import (
	"slices"
)

// WideInstances returns the rule at widths beyond the standard ones, smallest
// first. A rule can begin to apply, or to fail, where no comparison says so:
// at the width where one of its numbers becomes a valid shift or a possible
// count of bits, or where such a count needs that many bits itself.
func (r *Rule) WideInstances() ([]Instance, error) {
	standard := slices.Max(StandardWidths())
	// The narrow ones are for the other side of a cast.
	widths := []int{1, 8, 64, 256, 1025}
	for _, n := range r.literals {
		if n >= standard && n <= maxReach {
			widths = append(widths, n, n+1)
		}
		if n < 32 && 1<<n > 1025 && 1<<n <= maxReach {
			widths = append(widths, 1<<n+1)
		}
	}
	all, err := r.Instances(slices.Compact(slices.Sorted(slices.Values(widths))))
	return slices.DeleteFunc(all, func(in Instance) bool { return in.widest() <= standard }), err
}

// widest returns the greatest integer width that the instance gives a variable.
func (in Instance) widest() (bits int) {
	for i, v := range in.rule.variables {
		if v.sort.isWidth() {
			bits = max(bits, in.binding.numbers[i])
		} else if t := in.binding.types[i]; !v.sort.isNumber() && t.IsInt() {
			bits = max(bits, t.Bits)
		}
	}
	return bits
}
