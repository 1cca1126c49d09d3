package nearmiss

import (
	"math/rand/v2"
	"testing"

	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

func TestProgramsAreValidAndMostlyMatch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	set := rules.NewSet(rules.Builtin())
	made, matched := 0, 0
	for _, rule := range rules.Builtin() {
		instances := Instances(r, rule)
		for range min(2, len(instances)) {
			f := Program(r, instances[r.IntN(len(instances))])
			if err := verify.Module(f.Module()); err != nil {
				t.Fatalf("%s: %v\n%s", rule.Name(), err, asm.Print(f.Module()))
			}
			fired := 0
			if err := set.Rewrite(f, func(rules.Firing) { fired = 1 }); err != nil {
				t.Fatal(err)
			}
			made, matched = made+1, matched+fired
		}
	}
	if made < len(rules.Builtin()) || 2*matched < made {
		t.Errorf("a rule fires in %d of %d programs", matched, made)
	}
}
