package rules_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

func parseRule(t *testing.T, text string) *rules.Rule {
	t.Helper()
	list, err := rules.Parse("t.rules", []byte("rule a\n"+strings.ReplaceAll(text, " // ", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return list[0]
}

// A claim must fail on just the inputs on which the interpreter finds its obligation to.
func TestClaimsAgreeWithObligations(t *testing.T) {
	var list []*rules.Rule
	for _, r := range rules.Builtin() {
		if _, err := r.Claims(true); err == nil {
			list = append(list, r)
			for _, m := range r.Mutants() {
				list = append(list, m.Rule)
			}
		}
	}
	for number := range strings.SplitSeq("A / (B - 5),(A - 4) % (B - 4),(A - 3) * B,log2(A - 2),min(A; 3) + max(B; 4),if(is_pow2(A); 1; B)", ",") {
		number = strings.ReplaceAll(number, ";", ",")
		list = append(list, parseRule(t, "%w = zext iA %x to iB // %r = add iB %w, C // where C s<= "+number+" // => // %r = "+number))
	}
	for _, number := range []string{"A << B", "(0 - A) >> B - 3", "A & B | 4 ^ B", "~A", "1 << 20 * B"} {
		list = append(list, parseRule(t, "%r = zext iA %x to iB // where ("+number+") % 3 != 0 || A == 2 && !(B >= 4) // => // %r = 0"))
	}
	random, failures := rand.New(rand.NewPCG(1, 1)), 0
	for _, r := range list {
		if claims, _ := r.Claims(true); claims != nil {
			failures += compareWithObligations(t, claims[random.IntN(len(claims))], random)
		}
	}
	if failures < 1000 {
		t.Errorf("only %d inputs showed a rule to be wrong", failures)
	}
}

func compareWithObligations(t *testing.T, c rules.Claim, random *rand.Rand) (failures int) {
	values, widths := map[string]*big.Int{}, make([]int, len(c.Widths))
	for tries, found := 0, 0; tries < 12 && found < 3; tries++ {
		for i, w := range c.Widths {
			widths[i] = []int{1, 2, 3, 4, 5, 6, 9, 12, 16}[random.IntN(9)]
			values[w.Name] = big.NewInt(int64(widths[i]))
		}
		for _, in := range c.Instances(widths) {
			m := in.Obligation()
			params := m.Function("src").Params
			// Pointers have no number, and a choice would have to be tried every way.
			if slices.ContainsFunc(params, func(p *ir.Param) bool { return p.Type().IsPointer() }) || strings.Contains(in.Rule().String(), "freeze") {
				return 0
			}
			for flag := range ir.PoisonFlags.All() {
				values["flag!"+flag.String()] = num.FromBool(slices.Contains(strings.Fields(in.String()), flag.String())).Big()
			}
			pair := pairOf(t, m)
			for range 6 {
				input := randomInput(params, values, random)
				// The first failure is a float that the claim does not know, and a shift may be too long to work out.
				var outcomes []*big.Int
				for _, f := range c.Failures {
					outcomes = append(outcomes, f.Eval(values))
				}
				if slices.Contains(outcomes, nil) || outcomes[0].Sign() != 0 {
					continue
				}
				fails := slices.ContainsFunc(outcomes, func(n *big.Int) bool { return n.Sign() != 0 })
				// An assumption about poison is undefined in the obligation, and lifted in the claim.
				if verdict := pair.Compare(input).Verdict; fails != (verdict == compare.Differs) && (verdict != compare.SourceUndefined || !hasFacts(params)) {
					t.Fatalf("%s\nat %s, %v: the interpreter says %s", in.Rule(), in, values, verdict)
				} else if fails {
					failures++
				}
			}
			found++
		}
	}
	return failures
}

func hasFacts(params []*ir.Param) bool {
	return slices.ContainsFunc(params, func(p *ir.Param) bool { return strings.HasSuffix(p.Name, ".poison") })
}

func pairOf(t *testing.T, m *ir.Module) *compare.Pair {
	var programs [2]*interp.Program
	for i, name := range []string{"src", "tgt"} {
		var err error
		if programs[i], err = interp.Compile(m.Function(name), interp.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	pair, err := compare.NewPair(programs[0], programs[1])
	if err != nil {
		t.Fatal(err)
	}
	return pair
}

// randomInput also gives the claim's variables the same values.
func randomInput(params []*ir.Param, values map[string]*big.Int, random *rand.Rand) *runs.Input {
	input := &runs.Input{}
	for _, p := range params {
		lane := runs.Lane{Bits: num.FromInt(p.Type().Bits, random.Int64N(1<<(1+random.IntN(min(p.Type().Bits, 60))))-random.Int64N(2))}
		name, kind, _ := strings.Cut(p.Name, ".")
		switch {
		case kind == "poison":
			lane.Bits = num.FromBool(random.IntN(8) == 0)
			values["poison!"+name] = lane.Bits.Big()
		case kind == "possible":
			values["possible!"+name] = lane.Bits.Big()
		case !p.Attrs.Has(ir.AttrNoUndef):
			if values["poison!"+p.Name] = num.FromBool(random.IntN(8) == 0).Big(); values["poison!"+p.Name].Sign() != 0 {
				lane.State = runs.Poison
			}
			fallthrough
		default:
			values[p.Name], values["value!"+p.Name], values["constant!"+p.Name] = lane.Bits.Big(), lane.Bits.Big(), lane.Bits.Big()
		}
		input.Args = append(input.Args, lane)
	}
	return input
}

func TestWhatCannotBeStatedForAllWidths(t *testing.T) {
	for text, want := range map[string]string{
		"%r = add i8 %x, 0 // => // %r = %x":                                                 "no width that varies",
		"%r = add <N x iA> %x, %y // => // %r = %x":                                          "vector types",
		"%w = fpext fF %x to fG // %r = fptoui fG %w to iA // => // %r = 0":                  "fpext",
		"%r = call iA @llvm.bswap(iA %x) // => // %r = %x":                                   "llvm.bswap",
		"%r = mul iA %x, 2 // => // %r = add iA %x, %x":                                      "reads %x twice",
		"%r = mul iA %x, 2 // => // %y = xor iA %x, 0 // %r = add iA %y, %y":                 "reads %x twice",
		"%f = freeze iA %x // %z = and iA %x, 0 // %r = or iA %f, %z // => // %r = %x":       "only the source freezes",
		"%r = add iA %x, 0 // where A * A * A < 0 // => // %r = 0":                           "overflow",
		"%r = add iA %x, 0 // where (1 << A) + (1 << A) < 0 // => // %r = 0":                 "overflow",
		"%r = add iA %x, 0 // where size(iA) > 9000 // => // %r = 0":                         "layout",
		"%r = add iA %x, 0 // where width(i(A + A)) == 0 // => // %r = 0":                    "layout",
		"%c = icmp eq T %x, %y // %r = zext i1 %c to iA // => // %r = 0":                     "pointers",
		"%s = select nnan i1 %c, T %x, T %y // %r = bitcast T %s to iA // => // %r = poison": "floats",
	} {
		if _, err := parseRule(t, text).Claims(true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
