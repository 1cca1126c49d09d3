package inputs

import (
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// walksArray reports whether a loop of f computes an address that may be another in each round.
func walksArray(f *ir.Function) bool {
	if len(f.Blocks) < 2 {
		return false
	}
	var loops *analysis.Loops
	for in := range f.Instrs() {
		if in.Op != ir.GetElementPtr || !mayAdvance(in) {
			continue
		}
		if loops == nil {
			loops = analysis.NewLoops(analysis.NewDominators(f))
		}
		if loops.Of(in.Parent()) != nil {
			return true
		}
	}
	return false
}

// mayAdvance reports whether a getelementptr has a variable index, or steps a pointer that is kept in a phi or in memory.
func mayAdvance(gep *ir.Instr) bool {
	return slices.ContainsFunc(gep.Args()[1:], func(index ir.Value) bool { return !ir.IsConstant(index) }) ||
		slices.ContainsFunc(gep.Uses(), func(u ir.Use) bool { return u.User.Op == ir.Phi || u.User.Op == ir.Store && u.Index == 0 })
}

// filled returns how much of an object gets chosen contents.
func (s *survey) filled() int {
	if s.walks {
		return arrayExtent
	}
	return filledBytes
}

// fillArray makes each element one of a few values of a type that the programs load. With random
// bytes, a long loop nearly always overflows, indexes out of bounds, and finds no two elements equal.
func (c *Chooser) fillArray(bytes []byte) {
	const values, rarity = 16, 32
	t := c.survey.loaded[c.rng.IntN(len(c.survey.loaded))]
	stored, stride := int(c.layout.StoreSize(t)), int(c.layout.AllocSize(t))
	// A steady array has long runs of one value, which take a search far before it ends.
	small, steady := !c.chance(3), c.chance(3)
	palette, limit, signed := make([]byte, values*stride), int64(2)<<c.rng.IntN(6), c.chance(2)
	for i := range values {
		n := c.rng.Int64N(limit)
		switch {
		case steady && i == 0:
			n %= 2
		case signed && c.chance(2):
			n = -n
		}
		v := smallValue(t, n)
		if !small {
			v = c.draw(t, c.survey.pool(t))
		}
		c.encode(palette[i*stride:][:stored], v)
	}
	for at := 0; at < len(bytes); at += stride {
		pick := c.rng.Uint32()
		if steady && pick/values%rarity != 0 {
			pick = 0
		}
		copy(bytes[at:], palette[int(pick%values)*stride:][:stride])
	}
}

func smallValue(t *ir.Type, n int64) num.Int {
	if format, ok := t.Float(); ok {
		return format.FromFloat64(float64(n))
	}
	return num.FromInt(t.Bits, n)
}
