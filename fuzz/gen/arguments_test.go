package gen

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/backends/targets"
	"github.com/irrefute/irrefute/ir"
)

func TestDescriptorsNameOnlyFeaturesThatExist(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for i, d := range targets.All() {
		for release := ir.Oldest; release <= ir.Latest; release++ {
			for range 20 {
				a := d.Abilities(targets.Configure(d, d.Triple, release, backends.Targets()[i].Vary(release, r)))
				for _, name := range slices.Concat(a.Has, a.Lacks) {
					if featureNamed(string(name)) == 0 {
						t.Fatalf("%s names the feature %q", d.Name, name)
					}
				}
			}
		}
	}
}

func TestArgumentsDecideWhetherVectorsAreScalable(t *testing.T) {
	for _, c := range []struct {
		target, arg string
		want        bool
	}{
		{"aarch64", "-mcpu=cortex-a53", false}, {"aarch64", "-mcpu=neoverse-v2", true}, {"riscv32", "-mattr=+v", true}, {"x86-64", "-mattr=+v", false},
	} {
		s := ForTarget(c.target, ir.Latest).ForArguments([]string{c.arg})
		scalable := false
		for seed := range uint64(8) {
			for _, f := range Batch(s, seed, 20).Functions {
				scalable = scalable || f.Sig.Contains(func(t *ir.Type) bool { return t.Scalable })
			}
		}
		if scalable != c.want {
			t.Errorf("%s with %s: scalable is %t", c.target, c.arg, scalable)
		}
	}
}
