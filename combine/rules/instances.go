package rules

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// Limits on enumerating one rule.
const (
	maxInstances = 1 << 20
	maxSteps     = 1 << 26
	maxFlips     = 3 // of one comparison, as one variable grows
	maxReach     = 1 << 13
)

// proofLayout has a pointer of 64 bits, one of 32, and one whose index is
// narrower than it is.
const proofLayout = "p1:32:32-p2:64:64:64:32"

// StandardWidths returns the widths that rules are proved at by default: the
// small ones, those at and past a word, two words, and each float format's
// precision with its two neighbours.
func StandardWidths() []int {
	return []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 23, 24, 25, 32, 33, 52, 53, 54, 64, 65, 128}
}

// Instances returns the rule at every assignment of types that is valid and
// meets the clauses about types, smallest first. Integers have the given widths,
// and any others that lie either side of a comparison or that a bitcast calls
// for. It fails if there are more than a million.
func (r *Rule) Instances(widths []int) ([]Instance, error) { return r.enumerate(widths, floatTypes) }

// SmallInstances returns the rule's scalar instances at float formats that LLVM
// lacks, of 2 to 4 bits of exponent and 1 to 8 of fraction. A rule without a
// float variable has none.
func (r *Rule) SmallInstances() ([]Instance, error) {
	if !slices.ContainsFunc(r.variables, func(v variable) bool { return v.sort == floatType }) {
		return nil, nil
	}
	var formats []*ir.Type
	for exponent := 2; exponent <= 4; exponent++ {
		for fraction := 1; fraction <= 8; fraction++ {
			formats = append(formats, ir.SmallFloat(exponent, fraction))
		}
	}
	all, err := r.enumerate([]int{1, 2, 3, 4, 5, 6}, formats)
	return slices.DeleteFunc(all, func(in Instance) bool { return in.binding.shape != nil }), err
}

func (r *Rule) enumerate(widths []int, formats []*ir.Type) ([]Instance, error) {
	e := &enumerator{Rule: r, widths: widths, formats: formats, checks: r.constraints(), reach: r.reach(1100, maxReach)}
	for i := range r.variables {
		e.order = append(e.order, i)
	}
	slices.SortStableFunc(e.order, func(x, y int) int { return cmp.Compare(r.variables[x].sort, r.variables[y].sort) })
	vscales := []int{unboundedVScale}
	if r.mentions&mentionsVScale != 0 {
		vscales = []int{1, 2, 3, unboundedVScale}
	}
	for _, order := range []string{"e", "E"} {
		if order == "E" && !r.mayDependOnByteOrder() {
			continue
		}
		e.layout, _ = ir.ParseLayout(order + "-" + proofLayout)
		for _, e.vscaleBits = range vscales {
			if e.passes(0, 0, false) {
				e.assign(0, 0, widths)
			}
		}
	}
	if e.exhausted() {
		return nil, fmt.Errorf("%s has too many instances to prove; give it fewer type variables, or use fewer widths", r.Name())
	}
	slices.SortStableFunc(e.found, Instance.Compare)
	return e.found, nil
}

// reach returns twice the greatest number in the text, within bounds.
func (r *Rule) reach(least, most int) int {
	for _, n := range r.literals {
		least = max(least, 2*n)
	}
	return min(least, most)
}

func (r *Rule) mayDependOnByteOrder() bool {
	return r.mentions&mentionsByteOrder != 0 ||
		!r.lifts && slices.ContainsFunc(slices.Concat(r.source, r.target), func(n *node) bool { return n.op == ir.BitCast })
}

// enumerator assigns a rule's variables one by one, and checks each constraint
// as soon as its variables have values.
type enumerator struct {
	*Rule
	binding
	widths  []int
	formats []*ir.Type
	reach   int // how far to look for a width that is not listed
	order   []int
	checks  []check
	found   []Instance
	steps   int
}

// check is a constraint on types: that a part of the rule is valid IR, or else a clause.
type check struct {
	variables uint
	typing    bool
	holds     func(*binding) bool
}

func (r *Rule) constraints() []check {
	var checks []check
	for _, n := range slices.Concat(r.source, r.target) {
		checks = append(checks, check{n.variables, true, n.wellTyped})
	}
	for _, cl := range r.clauses {
		if cl.term != nil {
			checks = append(checks, check{cl.term.variables(), true, cl.term.wellTyped})
		} else if !cl.advisory {
			checks = append(checks, check{cl.static.variables, false, cl.static.holds})
		}
	}
	return checks
}

func (e *enumerator) exhausted() bool { return len(e.found) > maxInstances || e.steps > maxSteps }

// passes makes the checks, or only those of typing, that the latest of the
// assigned variables has made possible.
func (e *enumerator) passes(assigned, latest uint, onlyTyping bool) bool {
	e.steps++
	return !slices.ContainsFunc(e.checks, func(c check) bool {
		return c.variables&^assigned == 0 && c.variables&latest == latest && (c.typing || !onlyTyping) && !c.holds(&e.binding)
	})
}

func (e *enumerator) assign(depth int, assigned uint, widths []int) {
	if e.exhausted() {
		return
	}
	if depth == len(e.order) {
		e.vary()
		return
	}
	i := e.order[depth]
	s, bit := e.variables[i].sort, uint(1)<<i
	descend := func() {
		if e.passes(assigned|bit, bit, false) {
			e.assign(depth+1, assigned|bit, widths)
		}
	}
	if !s.isNumber() {
		for _, e.types[i] = range e.typesOf(s) {
			descend()
		}
		return
	}
	if s.isWidth() && (depth == 0 || !e.variables[e.order[depth-1]].sort.isWidth()) {
		widths = e.widened(assigned)
	}
	for _, e.numbers[i] = range e.candidates(i, assigned, widths) {
		descend()
	}
}

// widened adds the widths around each comparison of one width with what is
// already known. Every width variable tries them, and one more besides, since
// that one may be the narrow side of a cast from another.
func (e *enumerator) widened(assigned uint) []int {
	widths := slices.Clone(e.widths)
	for _, c := range e.comparisons {
		if open := c.variables &^ assigned; bits.OnesCount(open) == 1 {
			for _, at := range e.flips(c, bits.TrailingZeros(open), e.reach) {
				if !slices.Contains(e.widths, at-1) || !slices.Contains(e.widths, at) {
					widths = append(widths, at-1, at, at+1)
				}
			}
		}
	}
	return widths
}

// flips returns the values of variable i at which a comparison changes its answer.
func (e *enumerator) flips(c static, i, reach int) []int {
	var flips []int
	var before bool
	for n := 1; n <= reach && len(flips) < maxFlips; n++ {
		e.numbers[i] = n
		now := c.holds(&e.binding)
		if n > 1 && now != before {
			flips = append(flips, n)
		}
		before = now
	}
	e.steps += reach / 16
	return flips
}

func (e *enumerator) candidates(i int, assigned uint, widths []int) []int {
	list, reach, bit := slices.Clone(widths), e.reach, uint(1)<<i
	if e.variables[i].sort == laneCount {
		list, reach = []int{1, 2, 3, 4, 8}, e.Rule.reach(64, 1024)
	}
	for _, c := range e.comparisons {
		if c.variables&^assigned == bit {
			for _, at := range e.flips(c, i, reach) {
				list = append(list, at-1, at)
			}
		}
	}
	valid := func(n int) bool {
		e.numbers[i] = n
		return e.passes(assigned|bit, bit, true)
	}
	if list = slices.DeleteFunc(list, func(n int) bool { return !valid(n) }); len(list) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(list)))
	}
	for n := 1; n <= reach; n++ {
		if valid(n) {
			return []int{n}
		}
	}
	return nil
}

// typesOf returns the types that a variable of the given sort is tried at.
func (e *enumerator) typesOf(s sort) []*ir.Type {
	pointers := []*ir.Type{ir.Ptr, ir.Pointer(1), ir.Pointer(2)}
	switch s {
	case floatType:
		return e.formats
	case pointerType:
		return pointers
	}
	var types []*ir.Type
	for _, w := range e.widths {
		types = append(types, ir.Int(w))
	}
	types = slices.Concat(types, e.formats, pointers)
	if s == anyType {
		for _, lanes := range []int{1, 2, 4} {
			for _, elem := range []*ir.Type{ir.I1, ir.Int(2), ir.Int(3), ir.I8, ir.I16, ir.I32, ir.Half, ir.Float, ir.Ptr} {
				types = append(types, ir.Vector(lanes, elem))
			}
		}
	}
	return types
}

// vary records the instances that one assignment of types has: with and
// without each optional flag, at several masks, and lifted to two lanes.
func (e *enumerator) vary() {
	if e.layout.BigEndian && e.mentions&mentionsByteOrder == 0 && !e.reshapes() {
		return
	}
	lift := e.lifts && (len(e.found) == 0 || e.isSample())
	for _, mask := range e.masks() {
		// Each subset of the optional flags.
		for flags := e.optional; ; flags = (flags - 1) & e.optional {
			b := e.binding
			b.mask, b.flags, b.lane = mask, flags, 0
			e.add(b)
			if lift {
				b.shape = ir.Vector(2, ir.I1)
				e.add(b)
				if b.scalarCondition = e.hasLooseCondition(); b.scalarCondition {
					e.add(b)
				}
			}
			if flags == 0 {
				break
			}
		}
	}
}

func (e *enumerator) add(b binding) { e.found = append(e.found, newInstance(e.Rule, b)) }

// isSample reports whether a lifted rule is proved on vectors at these types.
// Lanes do not interact there, so a few small widths show the lifting is right.
func (e *enumerator) isSample() bool {
	for i, v := range e.variables {
		n := e.numbers[i]
		if t := e.types[i]; !v.sort.isNumber() && t.IsInt() {
			n = t.Bits
		}
		if n > 3 && n != 8 || e.types[i] == ir.Double {
			return false
		}
	}
	return true
}

func (e *enumerator) reshapes() bool {
	return slices.ContainsFunc(slices.Concat(e.source, e.target), func(n *node) bool {
		return n.op == ir.BitCast && n.args[0].typ.resolve(&e.binding).Lanes(1) != n.result.typ.resolve(&e.binding).Lanes(1)
	})
}

func (r *Rule) hasLooseCondition() bool {
	return slices.ContainsFunc(r.source, func(n *node) bool { return n.op == ir.Select && n.args[0].loose })
}

// masks returns those that M is tried at: a reversal, and one that repeats a
// lane, takes from the second operand and leaves a lane poison.
func (e *enumerator) masks() [][]int {
	i := slices.IndexFunc(e.source, func(n *node) bool { return n.mask != nil && n.mask.each.eval == nil })
	if i < 0 {
		return [][]int{nil}
	}
	n := int(e.source[i].mask.count.eval(&e.binding))
	reverse, mixed := make([]int, n), make([]int, n)
	for lane := range n {
		reverse[lane], mixed[lane] = n-1-lane, []int{2*n - 1, 0, ir.PoisonLane, 0}[lane%4]
	}
	return [][]int{reverse, mixed}
}
