package claim_test

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/combine/rules/claim"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
	"github.com/irrefute/irrefute/ir/verify"
)

// instructions are written at the width W. N is a narrower one, and L a larger.
func instructions() (all []string) {
	each := func(format, words string) {
		for word := range strings.SplitSeq(words, ",") {
			all = append(all, fmt.Sprintf(format, word))
		}
	}
	for _, flags := range []string{"", " nuw", " nsw"} {
		each("%s"+flags+" iW %%a, %%b", "add,sub,mul,shl")
		each("%s"+flags+" iW %%a to iN", "trunc")
	}
	each("%s iW %%a, %%b", "udiv,sdiv,urem,srem,lshr,ashr,udiv exact,sdiv exact,lshr exact,ashr exact,and,or,xor,or disjoint")
	each("%s iW %%a to iL", "zext,zext nneg,sext")
	each("icmp %s iW %%a, %%b", "eq,ne,ult,ule,ugt,uge,slt,sle,sgt,sge,samesign ult,samesign eq")
	each("call iW @llvm.%s(iW %%a, iW %%b)", "umin,umax,smin,smax,uadd.sat,sadd.sat,usub.sat,ssub.sat,ushl.sat,sshl.sat")
	each("call iL @llvm.%s(iW %%a, iW %%b)", "ucmp,scmp")
	each("call iW @llvm.%s(iW %%a, i1 true)", "abs,ctlz,cttz")
	each("call iW @llvm.%s(iW %%a, i1 false)", "abs,ctlz,cttz")
	each("call iW @llvm.%s(iW %%a)", "ctpop,bitreverse")
	each("call iW @llvm.%s(iW %%a, iW %%b, iW %%c)", "fshl,fshr")
	return append(all, "select i1 %d, iW %a, iW %b")
}

func function(t *testing.T, instruction string, w int) *ir.Function {
	result := "iW"
	for _, other := range []string{"iN", "iL"} {
		if strings.Contains(instruction, other) {
			result = other
		}
	}
	if strings.HasPrefix(instruction, "icmp") {
		result = "i1"
	}
	params := slices.DeleteFunc([]string{"iW %a", "iW %b", "iW %c", "i1 %d"}, func(p string) bool { return !strings.Contains(instruction, p[3:]) })
	text := fmt.Sprintf("define %s @f(%s) {\n%%r = %s\nret %[1]s %%r\n}", result, strings.Join(params, ", "), instruction)
	m, err := verify.Read("t.ll", []byte(strings.NewReplacer("W", fmt.Sprint(w), "N", fmt.Sprint(w-1), "L", fmt.Sprint(w+2)).Replace(text)))
	if err != nil {
		t.Fatal(err)
	}
	return m.Function("f")
}

// outcome states a function's first instruction. A width other than 1 is a variable, which it adds to values.
func outcome(t *testing.T, b *claim.Builder, f *ir.Function, values map[string]*big.Int) claim.Outcome {
	width := func(typ *ir.Type) *claim.Term {
		if typ == ir.I1 {
			return b.Int(1)
		}
		values[typ.String()] = big.NewInt(int64(typ.Bits))
		w := b.Variable(claim.Natural, typ.String())
		b.Assume(b.Int(0).Less(w))
		return w
	}
	in := f.Entry().First()
	o := claim.Operation{Code: in.Op, Pred: in.Pred, Intrinsic: in.Intrinsic(), Width: width(in.Type()), Flags: map[ir.Flags]*claim.Term{}}
	for flag := range in.Flags.All() {
		o.Flags[flag] = b.Bool(true)
	}
	for _, arg := range in.Args() {
		if p, ok := arg.(*ir.Param); ok {
			v := claim.Defined(b.Variable(claim.Natural, p.Name), width(p.Type()))
			v.Poison = b.Variable(claim.Flag, p.Name+".poison")
			o.Args = append(o.Args, v)
		} else if bits, ok := ir.BitsOf(arg); ok {
			o.Args = append(o.Args, claim.Defined(b.Big(bits.Big()), width(arg.Type())))
		}
	}
	result, ok := o.Apply()
	if !ok {
		t.Fatal("it has no meaning")
	}
	return result
}

func TestOperationsAgreeWithTheInterpreter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, instruction := range instructions() {
		for _, w := range []int{1, 2, 3, 5} {
			if w == 1 && strings.Contains(instruction, "iN") {
				continue
			}
			f, values := function(t, instruction, w), map[string]*big.Int{}
			program, err := interp.Compile(f, interp.Options{})
			if err != nil {
				t.Fatal(err)
			}
			outcomes := []claim.Outcome{outcome(t, claim.NewPlainBuilder(), f, values), outcome(t, claim.NewBuilder(), f, values)}
			// Every input where there are few, with one number past the last for poison.
			const most = 100
			space := 1
			for _, p := range f.Params {
				space *= 1<<p.Type().Bits + 1
			}
			for _, n := range random.Perm(space)[:min(space, most)] {
				var input runs.Input
				for _, p := range f.Params {
					size := 1 << p.Type().Bits
					lane := runs.Lane{Bits: num.FromInt(p.Type().Bits, int64(n%(size+1)))}
					values[p.Name], values[p.Name+".poison"] = lane.Bits.Big(), big.NewInt(int64(n%(size+1)/size))
					if n%(size+1) == size {
						lane.State, values[p.Name] = runs.Poison, big.NewInt(random.Int64N(64))
					}
					input.Args, n = append(input.Args, lane), n/(size+1)
				}
				for _, o := range outcomes {
					if got, want := describe(o, values), describeRun(program.Run(&input)); got != want {
						t.Fatalf("%s at %v: %s, and the interpreter has %s", instruction, values, got, want)
					}
				}
			}
		}
	}
}

func describe(o claim.Outcome, values map[string]*big.Int) string {
	switch {
	case o.Undefined.Eval(values).Sign() != 0:
		return "undefined"
	case o.Poison.Eval(values).Sign() != 0:
		return "poison"
	}
	return o.Bits.Eval(values).String()
}

func describeRun(o *runs.Outcome) string {
	switch {
	case o.Ending != runs.Returned:
		return "undefined"
	case o.Result[0].State == runs.Poison:
		return "poison"
	}
	return o.Result[0].Bits.Big().String()
}

// terms makes random terms, which lean to the forms that are simplified.
type terms struct {
	*claim.Builder
	*rand.Rand
}

func (g terms) count() *claim.Term {
	v := g.Variable(claim.Natural, []string{"m", "n"}[g.IntN(2)])
	return []*claim.Term{v, v, v, v.Plus(-1), v.Plus(1), g.Builder.Int(g.Int64N(4)), v.Sub(g.Variable(claim.Natural, "m"))}[g.IntN(7)]
}

func (g terms) number(depth int) *claim.Term {
	if depth == 0 {
		v, power := g.Variable(claim.Natural, []string{"x", "y"}[g.IntN(2)]), g.count().Apply(claim.Pow2)
		low := v.Apply(claim.Low, g.count())
		return []*claim.Term{low, low, v.Apply(claim.Wrap, g.count()), g.count(), power, power.Plus(-1), g.Builder.Int(g.Int64N(7) - 2)}[g.IntN(7)]
	}
	x, y := g.number(g.IntN(depth)), g.number(g.IntN(depth))
	switch op := claim.Sum + claim.Op(g.IntN(int(claim.Differ-claim.Sum))); {
	case op == claim.Sum:
		return []*claim.Term{x.Add(y), x.Sub(y), x.Neg().Plus(-1)}[g.IntN(3)].Apply(claim.Low+claim.Op(g.IntN(2)), g.count())
	case op == claim.Choose:
		return g.condition(depth-1).Choose(x, y)
	case op == claim.Pow2:
		return x.Sub(y)
	case op <= claim.Reverse:
		return x.Apply(op, g.count())
	case op >= claim.Size:
		return x.Apply(op)
	default:
		return x.Apply(op, y)
	}
}

func (g terms) condition(depth int) *claim.Term {
	x, y := g.number(depth), g.number(g.IntN(depth+1))
	c := []*claim.Term{x.Less(y), y.Less(x), x.Equal(y), x.IsPow2(), g.count().Less(g.count()), x.Apply(claim.Bit, g.count())}[g.IntN(6)]
	if g.IntN(3) == 0 {
		return c.Not()
	}
	return c
}

func (g terms) values() map[string]*big.Int {
	return map[string]*big.Int{"m": big.NewInt(g.Int64N(4)), "n": big.NewInt(g.Int64N(5)), "x": big.NewInt(g.Int64N(17)), "y": big.NewInt(g.Int64N(17))}
}

func TestRewritingKeepsValues(t *testing.T) {
	changed := 0
	for seed := range uint64(4000) {
		g, b := terms{claim.NewPlainBuilder(), rand.New(rand.NewPCG(seed, 0))}, claim.NewBuilder()
		assumed, term := g.All(g.condition(0), g.condition(0)), g.number(3)
		b.Assume(b.Copy(assumed, map[*claim.Term]*claim.Term{}))
		simple := b.Copy(term, map[*claim.Term]*claim.Term{})
		if len(claim.Parts(simple)) < len(claim.Parts(term)) {
			changed++
		}
		nonNegative := b.NonNegative(simple)
		for range 24 {
			values := g.values()
			if assumed.Eval(values).Sign() == 0 {
				continue
			}
			if want := term.Eval(values); simple.Eval(values).Cmp(want) != 0 || nonNegative && want.Sign() < 0 {
				t.Fatalf("seed %d: given %s,\n%s became\n%s, which differs or is negative at %v", seed, assumed, term, simple, values)
			}
		}
	}
	if changed < 500 {
		t.Errorf("only %d terms were simplified", changed)
	}
}

func TestSimplifyKeepsSolutions(t *testing.T) {
	for seed := range uint64(1500) {
		g := terms{claim.NewPlainBuilder(), rand.New(rand.NewPCG(seed, 1))}
		c := g.All(g.condition(0), g.condition(1), g.condition(2))
		simple := claim.Simplify(c)
		var added []string
		for _, part := range claim.Parts(simple) {
			if strings.HasPrefix(part.Name, "exponent") {
				added = append(added, part.Name)
			}
		}
		for range 16 {
			if values := g.values(); canHold(simple, values, added) != (c.Eval(values).Sign() != 0) {
				t.Fatalf("seed %d:\n%s became\n%s, which differs at %v", seed, c, simple, values)
			}
		}
	}
}

func canHold(c *claim.Term, values map[string]*big.Int, free []string) bool {
	if len(free) == 0 {
		return c.Eval(values).Sign() != 0
	}
	values = maps.Clone(values)
	for n := range int64(14) {
		if values[free[0]] = big.NewInt(n); canHold(c, values, free[1:]) {
			return true
		}
	}
	return false
}

// Each format is tried on both sides of where it runs out of precision, and of range.
func TestFloatsAgreeWithTheInterpreter(t *testing.T) {
	b, random := claim.NewPlainBuilder(), rand.New(rand.NewPCG(1, 3))
	variable := func(name string, bits int) claim.Value {
		return claim.Defined(b.Variable(claim.Natural, name), b.Int(int64(bits)))
	}
	for _, typ := range []*ir.Type{ir.Half, ir.BFloat, ir.Float, ir.Double} {
		format, _ := typ.Format()
		whole := func(name string) claim.Float {
			return claim.Float{Value: claim.Converted(variable(name, 60).Bits.Apply(claim.Wrap, b.Int(60)), format, b.Bool(false)), Format: format}
		}
		x, y, c := whole("a"), whole("b"), claim.Float{Value: variable("c", typ.Bits), Format: format}
		cases, unknown := map[string]claim.Value{
			"fptoui F %x to i59": x.ToInteger(b.Int(59), false), "fptosi F %x to i59": x.ToInteger(b.Int(59), true),
			"fptoui F %c to i59": c.ToInteger(b.Int(59), false), "fptosi F %c to i59": c.ToInteger(b.Int(59), true),
			"call i59 @llvm.fptoui.sat(F %c)": c.Saturate(b.Int(59), false), "call i59 @llvm.fptosi.sat(F %c)": c.Saturate(b.Int(59), true),
		}, map[string]*claim.Term{}
		for p := range ir.Predicates(ir.FCmp) {
			cases[fmt.Sprintf("fcmp %s F %%x, %%c", p)] = x.Compare(p, c)
		}
		for _, code := range []ir.Opcode{ir.FAdd, ir.FSub, ir.FMul} {
			text := code.String() + " F %x, %y"
			cases[text], unknown[text] = x.Arithmetic(code, y)
		}
		for _, text := range slices.Sorted(maps.Keys(cases)) {
			result := map[int64]string{1: "i1", 59: "i59", int64(typ.Bits): "F"}[cases[text].Width.Value.Int64()]
			source := fmt.Sprintf("define %s @f(i60 %%a, i60 %%b, F %%c) {\n%%x = sitofp i60 %%a to F\n%%y = sitofp i60 %%b to F\n%%r = %s\nret %[1]s %%r\n}", result, text)
			m, err := verify.Read("t.ll", []byte(strings.ReplaceAll(source, "F", typ.String())))
			if err != nil {
				t.Fatal(err)
			}
			program, err := interp.Compile(m.Function("f"), interp.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for range 150 {
				near := func() int64 {
					power := []int{0, 3, 16, format.FractionBits() + 1, random.IntN(59)}[random.IntN(5)]
					return (1<<power + random.Int64N(7) - 3) * (1 - 2*random.Int64N(2))
				}
				a := near()
				other := []uint64{format.FromInt64(a), format.FromInt64(near()), format.Inf(), format.SignBit(), random.Uint64()}[random.IntN(5)] + random.Uint64N(3) - 1
				input := runs.Input{Args: []runs.Lane{{Bits: num.FromInt(60, a)}, {Bits: num.FromInt(60, near())}, {Bits: num.FromUint(typ.Bits, other)}}}
				values := map[string]*big.Int{"a": input.Args[0].Bits.Big(), "b": input.Args[1].Bits.Big(), "c": input.Args[2].Bits.Big()}
				if unknown[text] != nil && unknown[text].Eval(values).Sign() != 0 {
					continue
				}
				if got, want := describe(claim.Outcome{Value: cases[text], Undefined: b.Bool(false)}, values), describeRun(program.Run(&input)); got != want {
					t.Fatalf("%s in %s at %v: %s, and the interpreter has %s", text, typ, values, got, want)
				}
			}
		}
	}
}
