package prove_test

import (
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/check/prove"
	"github.com/irrefute/irrefute/check/prove/provetest"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/testenv"
)

// options are for a few widths, or the standard ones in a full run. The budget
// is generous, so that a busy machine fails no test.
func options(tb testing.TB, widths ...int) prove.Options {
	testenv.Tool(tb, "z3")
	if testenv.Full() {
		widths = nil
	}
	return prove.Options{Widths: widths, Jobs: runtime.GOMAXPROCS(0), Timeout: 5 * time.Minute}
}

func newProver(tb testing.TB, o prove.Options) *prove.Prover {
	p := prove.New(o)
	tb.Cleanup(p.Close)
	return p
}

func parse(t *testing.T, src string) *rules.Rule {
	t.Helper()
	list, err := rules.Parse("t.rules", []byte("rule a\n"+strings.ReplaceAll(src, " // ", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return list[0]
}

var notAnInteger = regexp.MustCompile(`\b(f[A-Z]|p[A-Z]|v[A-Z])\w*|<[^ =]+ x |fp|ptr|vscale|bitcast|bswap`)

// Those about scalar integers of some varying width must be proved for all widths.
func TestBuiltinRules(t *testing.T) {
	var integer, others []*rules.Rule
	for _, r := range rules.Builtin() {
		if _, body, _ := strings.Cut(r.String(), "%"); !notAnInteger.MatchString(body) && strings.ContainsAny(body, "ABDT") {
			integer = append(integer, r)
		} else {
			others = append(others, r)
		}
	}
	o := options(t, 1, 2, 4)
	provetest.Rules(t, others, o)
	o.Require = prove.RequireAllWidths
	provetest.Rules(t, integer, o)
}

func TestWrongFoldsAreRefuted(t *testing.T) {
	p := newProver(t, options(t, 1, 2, 3, 8, 9, 10, 33))
	for _, path := range []string{"testdata/known.rules", "../../combine/faults.rules"} {
		list, err := prove.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		for r := range p.All(t.Context(), list) {
			if r.Verdict != check.Wrong || r.Counterexample == nil {
				t.Errorf("%s: %s", r.Rule, r)
			}
		}
	}
}

func TestRulesThatAreFalseOnlyAtWideTypes(t *testing.T) {
	list, err := prove.Load("testdata/wide.rules")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{
		"popcount-small": "A=128", "count-needs-nine-bits": "A=256", "count-needs-thirteen-bits": "A=4097", "count-fits-a-byte": "A=256",
		"poison-until-wide": "A=3001", "only-a-wide-constant": "A=201", "also-a-wide-constant": "A=301", "width-as-a-value": "A=1025",
		"any-wide-type": "T=i500", "many-lanes": "N=100", "mask-of-a-word": "A=65", "mask-of-four-words": "A=1025", "count-of-sixteen-thousand": "A=16384",
	}
	got := map[string]string{}
	for r := range newProver(t, options(t)).All(t.Context(), list) {
		if r.Verdict == check.Wrong && !r.Passed() {
			got[r.Rule] = r.Instance
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("refuted at %v, want %v", got, want)
	}
}

func TestRuleThatOnlyWideTypesAdmitIsProvedThere(t *testing.T) {
	r := parse(t, "%r = and iA %x, C // where A >= 8 && C == 200 && C u< A // => // %r = and iA %x, 200")
	if got := newProver(t, options(t)).Rule(t.Context(), r); got.Verdict != check.Proved || !strings.Contains(fmt.Sprint(got.Groups[0].Instances), "A=256") {
		t.Errorf("%s at %v", got, got.Groups)
	}
}

func TestRoundTripFailsJustPastEachPrecision(t *testing.T) {
	p := newProver(t, options(t, rules.StandardWidths()...))
	for format, width := range map[string]int{"bfloat": 9, "half": 12, "float": 25, "double": 54} {
		r := parse(t, strings.NewReplacer("FORMAT", format, "INT", fmt.Sprint("i", width+1)).Replace("%f = sitofp INT %x to FORMAT // %r = fptosi FORMAT %f to iB // "+
			"where B - 1 <= precision(FORMAT) && B >= precision(FORMAT) // => // %r = trunc INT %x to iB"))
		if got := p.Rule(t.Context(), r); got.Instance != fmt.Sprint("B=", width) {
			t.Errorf("%s: %s", format, got)
		}
	}
}

func TestWhenARuleHoldsForAllWidths(t *testing.T) {
	o := options(t, 1, 2, 4)
	for _, c := range []struct {
		why, rule string
		noUndef   bool
		verdict   check.Verdict
		reason    string // why not; empty if it does
	}{
		{"a proof lifts a bound", `%r = mul iA %x, %y // => // %r = mul iA %y, %x // bounded "none"`, false, check.Proved, ""},
		{"the widths that were tried are not all", "%r = and iA %x, 255 // => // %r = %x", false, check.Proved, "no method"},
		{"unless the rule asks for no others", "%r = and iA %x, 255 // where A <= 8 // => // %r = %x", false, check.Proved, ""},
		{"undef is an input", "%r = or iA %x, %x // => // %r = and iA %x, %x", false, check.Proved, "twice"},
		{"unless it is left out", "%r = or iA %x, %x // => // %r = and iA %x, %x", true, check.Proved, ""},
		{"two freezes may differ", "%f = freeze iA %x // %r = xor iA %f, %f // => // %g = freeze iA %x // %h = freeze iA %x // %r = xor iA %g, %h", true, check.Wrong, "-"},
		{"one width is not all", "%r = add i8 %x, 0 // => // %r = %x", false, check.Proved, "no width"},
		{"a rule that never applies is not proved", "%r = add iA %x, C // where C u< 0 // => // %r = 0", false, check.Vacuous, "-"},
	} {
		o.NoUndef = c.noUndef
		got := newProver(t, o).Rule(t.Context(), parse(t, c.rule))
		if got.Verdict != c.verdict || got.AllWidths != (c.reason == "") || got.Verdict == check.Wrong && got.Reason != "" || !strings.Contains(got.NotAllWidths+"-", c.reason) {
			t.Errorf("%s: %s", c.why, got)
		}
	}
}

func TestWhatAnObligationMeans(t *testing.T) {
	p := newProver(t, options(t, 1, 2, 4))
	for _, c := range []struct {
		why, rule string
		want      check.Verdict
		at        string
	}{
		{"a fact says nothing of poison", "%r = select i1 %c, i2 %x, i2 0 // where %x == 0 // => // %r = %x", check.Wrong, ""},
		{"nor does one of an instruction", "%a = add i2 %x, 1 // %r = select i1 %c, i2 %a, i2 0 // where %a == 0 // => // %r = %a", check.Wrong, ""},
		{"a kept instruction may have flags", "%a = and i2 C, 0 // %r = select i1 %c, i2 %a, i2 0 // => // %r = %a", check.Wrong, ""},
		{"a fact is assumed", "%r = lshr iA %x, 1 // where %x u<= 1 // => // %r = 0", check.Proved, ""},
		{"advice is not", "%r = lshr iA %x, 1 // where %x u<= 1 || one_use(%x) // => // %r = 0", check.Wrong, "A=2"},
		{"nor is unless", "%r = lshr iA %x, 1 // unless %x u> 1 // => // %r = 0", check.Wrong, "A=2"},
		{"possible bits may be too many", "%r = and iA %x, C // where possible_bits(%x) == 1 && C == 1 // => // %r = 1", check.Wrong, "A=1"},
		{"only demanded bits count", "%r = add iA %x, 2 // where demanded_bits u<= 1 // => // %r = %x", check.Proved, ""},
		{"but all of those", "%r = add iA %x, 2 // where demanded_bits u<= 2 // => // %r = %x", check.Wrong, "A=2"},
		{"an optional flag may be there", "%r = sub nuw? iA %x, C // => // %r = add nuw? iA %x, -C", check.Wrong, "A=1 nuw"},
		{"bytes have two orders", "%v = bitcast i16 %x to <2 x i8> // %r = extractelement <2 x i8> %v, index 0 // => // %r = trunc i16 %x to i8", check.Wrong, "big-endian"},
		{"an index may be narrower than a pointer", "%r = ptrtoaddr pP %p to iA // where A != width(pP) // => // %r = 0", check.Wrong, "pP=p2:64:32 A=32"},
		{"a width beyond the list is tried", "%r = add iA %x, 0 // => // %r = add iA %x, if(A == 77, 1, 0)", check.Wrong, "A=77"},
		{"a shift in a condition is never poison", "%r = add iA %x, C // where 1 << C == 0 // => // %r = %x", check.Wrong, "A=1"},
		{"no types", "%r = zext iA %x to iB // where A > B // => // %r = 0", check.Vacuous, ""},
		{"no constants", "%r = add iA %x, C // where C u< 0 // => // %r = 0", check.Vacuous, ""},
		{"no values but poison", "%r = add iA %x, 1 // where %x s< 0 && %x s> 0 // => // %r = 0", check.Vacuous, ""},
		{"a bound hides no counterexample", `%r = mul i64 %x, %y // => // %r = add i64 %x, %y // bounded "none"`, check.Wrong, ""},
		{"a theorem must hold in small formats", "%wx = fpext fN %x to fW // %wy = fpext fN %y to fW // %w = fadd fW %wx, %wy // " +
			`%r = fptrunc fW %w to fN // => // %r = fadd fN %x, %y // bounded "Figueroa"`, check.Tested, ""},
	} {
		if got := p.Rule(t.Context(), parse(t, c.rule)); got.Verdict != c.want || got.Instance != c.at {
			t.Errorf("%s: want %s at %q, got %s", c.why, c.want, c.at, got)
		}
	}
}

func TestMutantsAreRefutedOrSound(t *testing.T) {
	list := rules.Builtin()
	if !testenv.Full() {
		list = slices.DeleteFunc(list, func(r *rules.Rule) bool { return r.Family() != "trunc-shift" && r.Family() != "sext-icmp" })
	}
	refuted := map[string]int{}
	for m := range newProver(t, options(t, 1, 2, 3, 4)).Mutations(t.Context(), list) {
		if !m.Explained() {
			t.Errorf("%s: %s", m.Rule, m)
		}
		if kind, _, _ := strings.Cut(m.Change, " "); m.Verdict == check.Wrong {
			refuted[kind]++
		}
	}
	for _, kind := range []string{"drop", "add", "swap", "move"} {
		if refuted[kind] == 0 {
			t.Errorf("no mutant of the kind %q was refuted", kind)
		}
	}
}

// BenchmarkProofCache proves every eighth built-in rule, or all in a full run,
// and reports how many times as fast it is to do so again.
func BenchmarkProofCache(b *testing.B) {
	var list []*rules.Rule
	for i, r := range rules.Builtin() {
		if i%8 == 0 || testenv.Full() {
			list = append(list, r)
		}
	}
	for b.Loop() {
		o := options(b)
		o.Cache = b.TempDir()
		seconds := func() float64 {
			start := time.Now()
			for r := range newProver(b, o).All(b.Context(), list) {
				if !r.Passed() {
					b.Errorf("%s: %s", r.Rule, r)
				}
			}
			return time.Since(start).Seconds()
		}
		cold := seconds()
		b.ReportMetric(cold, "s/cold")
		b.ReportMetric(cold/seconds(), "warm-ratio")
	}
}
