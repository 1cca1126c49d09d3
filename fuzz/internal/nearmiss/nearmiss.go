// Package nearmiss turns rewrite rules into programs that match them. Where our
// rule needs a precondition, LLVM's version of the fold needs one too, and may
// have got it wrong.
package nearmiss

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/fuzz/internal/mutate"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

var families = sync.OnceValue(func() (all [][]*rules.Rule) {
	for _, rule := range rules.Builtin() {
		if len(all) == 0 || all[len(all)-1][0].Family() != rule.Family() {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], rule)
	}
	return all
})

// Rule returns a built-in rule. Each family is as likely, however many variants it spells out.
func Rule(r *rand.Rand) *rules.Rule {
	family := families()[r.IntN(len(families()))]
	return family[r.IntN(len(family))]
}

// Instances returns a rule's instances at a few random widths. They include
// both sides of each comparison of widths that it makes.
func Instances(r *rand.Rand, rule *rules.Rule) []rules.Instance {
	widths := []int{1 + r.IntN(7), 8 << r.IntN(4), 9 + r.IntN(57)}
	instances, _ := rule.Instances(widths) // There are none if there would be too many.
	return instances
}

// Program returns the rule's pattern with constants that meet its
// precondition, if a short search finds any. Half of the time the precondition
// is also assumed, so that an analysis can know what it says of variables.
func Program(r *rand.Rand, instance rules.Instance) *ir.Function {
	m := instance.Obligation()
	m.Remove(func(s ir.Symbol) bool { return s.Info().Name == "tgt" })
	f := m.Function("src")
	m.Rename(f, seed.Entry)
	for _, p := range slices.Clone(f.Params) {
		if strings.HasSuffix(p.Name, ".poison") {
			for _, use := range slices.Clone(p.Uses()) {
				if in := use.User; in.Op == ir.Select && strings.HasSuffix(in.Name, ".or.poison") {
					edit.Replace(in, in.Arg(2))
				}
			}
			fix(p, ir.Zero(p.Type()))
		}
	}
	values := search(r, f)
	for i, p := range slices.Clone(f.Params) {
		if isSymbolic(p) {
			fix(p, ir.ConstBits(p.Type(), values[i]))
		} else {
			p.Attrs = nil
		}
	}
	dropAssumptions := r.IntN(2) == 0
	for _, b := range slices.Backward(f.Blocks) {
		for _, in := range slices.Backward(slices.Collect(b.Instrs())) {
			if in.Intrinsic() == ir.Assume && dropAssumptions || len(in.Uses()) == 0 && !in.Type().IsVoid() {
				in.Erase()
			}
		}
	}
	return f
}

// isSymbolic reports whether a parameter stands for a constant, or for what an analysis knows.
func isSymbolic(p *ir.Param) bool {
	t := p.Type().Scalar()
	return (t.IsInt() || t.IsFloat()) &&
		(unicode.IsUpper(rune(p.Name[0])) || strings.HasSuffix(p.Name, ".possible") || p.Name == "demanded_bits")
}

func fix(p *ir.Param, c *ir.Const) {
	p.ReplaceUses(c)
	edit.RemoveParam(p)
}

// search returns a value for each parameter, on which f is defined if it can find such.
func search(r *rand.Rand, f *ir.Function) []num.Int {
	const tries = 24
	values := make([]num.Int, len(f.Params))
	program, err := interp.Compile(f, interp.Options{})
	for range tries {
		var input runs.Input
		for i, p := range f.Params {
			t := p.Type().Scalar()
			if t.IsPointer() {
				t = ir.Int(f.Module().Layout.PointerBits(t.AddrSpace))
			}
			values[i] = mutate.Bits(r, t)
			if err == nil {
				input.Args = append(input.Args, slices.Repeat([]runs.Lane{{Bits: values[i]}}, len(program.Needs().Params[i]))...)
			}
		}
		if err != nil {
			break
		}
		if o := program.Run(&input); o.Ending == runs.Returned && o.Result[0].State == runs.Defined {
			break
		}
	}
	return values
}
