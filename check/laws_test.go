package check_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// operand is where a value is used.
type operand struct {
	*ir.Instr
	index int
}

func (o operand) value() ir.Value { return o.Arg(o.index) }

func (o operand) set(v ir.Value) { o.SetArg(o.index, v) }

func (o operand) freeze() { o.set(ir.Before(o.Instr).Unary(ir.Freeze, o.value())) }

// fix puts some constant in the place of the operand.
func (o operand) fix(rng *rand.Rand) {
	if t := o.value().Type(); t.Scalar().IsInt() || t.Scalar().IsFloat() {
		o.set(ir.ConstInt(t, []int64{0, 1, -1, 16, 1000}[rng.IntN(5)]))
	} else {
		o.set(ir.Zero(t))
	}
}

// promises are the attributes that only narrow what is defined.
var promises = []ir.AttrKind{
	ir.AttrAlign, ir.AttrCaptures, ir.AttrDeadOnReturn, ir.AttrDeadOnUnwind, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrInitializes,
	ir.AttrMemory, ir.AttrMustProgress, ir.AttrNoAlias, ir.AttrNoFPClass, ir.AttrNoFree, ir.AttrNonNull, ir.AttrNoRecurse, ir.AttrNoReturn, ir.AttrNoSync,
	ir.AttrNoUndef, ir.AttrNoUnwind, ir.AttrRange, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrReturned, ir.AttrWillReturn, ir.AttrWriteOnly,
}

// laws are rewrites that any pass may make at any operand. Each edits one place in two copies of a function.
var laws = map[string]func(source, target operand, rng *rand.Rand){
	"poison is any value": func(source, _ operand, _ *rand.Rand) { source.set(ir.Poison(source.value().Type())) },
	"undef is any constant": func(source, target operand, rng *rand.Rand) {
		source.set(ir.Undef(source.value().Type()))
		target.fix(rng)
	},
	"frozen poison is any constant": func(source, target operand, rng *rand.Rand) {
		source.set(ir.Poison(source.value().Type()))
		source.freeze()
		target.fix(rng)
	},
	"a value may be frozen": func(_, target operand, _ *rand.Rand) { target.freeze() },
	"attributes may be dropped": func(_, target operand, rng *rand.Rand) {
		f := target.Parent().Parent()
		lists := []*ir.Attrs{&f.Attrs, &f.RetAttrs}
		if p, ok := target.value().(*ir.Param); ok {
			lists = append(lists, &p.Attrs)
		}
		if call := target.Call; call != nil {
			lists = append(lists, &call.Attrs, &call.RetAttrs)
			for i := range call.ArgAttrs {
				lists = append(lists, &call.ArgAttrs[i])
			}
		}
		for _, list := range lists {
			if !list.Has(ir.AttrByVal) {
				*list = slices.DeleteFunc(slices.Clone(*list), func(a ir.Attr) bool { return slices.Contains(promises, a.Kind) && rng.IntN(2) == 0 })
			}
		}
	},
	"flags and metadata may be dropped": func(_, target operand, _ *rand.Rand) {
		target.Flags, target.Metadata = target.Flags&^(ir.PoisonFlags|ir.Fast), nil
	},
}

// operandsOf returns those in front of which an instruction may stand. A clause is no value, and a lifetime marker does nothing with poison.
func operandsOf(f *ir.Function) (all []operand) {
	for in := range f.Instrs() {
		if in.Op == ir.Phi || in.Op == ir.LandingPad || in.Intrinsic() == ir.LifetimeStart || in.Intrinsic() == ir.LifetimeEnd {
			continue
		}
		for i, arg := range in.Args() {
			if _, called := arg.(*ir.Function); arg.Type().Sized() && (!called || in.Call == nil) {
				all = append(all, operand{in, i})
			}
		}
	}
	return all
}

type rewrite struct {
	law            string
	source, target *ir.Function
}

// rewrites applies each law to each operand of f, and leaves out what is not valid IR.
func rewrites(f *ir.Function, rng *rand.Rand) (all []rewrite) {
	copyOf := func() *ir.Function { return f.Module().Extract(f).Function(f.Name) }
	for n := range operandsOf(f) {
		for _, law := range slices.Sorted(maps.Keys(laws)) {
			w := rewrite{law, copyOf(), copyOf()}
			laws[law](operandsOf(w.source)[n], operandsOf(w.target)[n], rng)
			if verify.Module(w.source.Module()) == nil && verify.Module(w.target.Module()) == nil {
				all = append(all, w)
			}
		}
	}
	return all
}

// holdToLaws fails if a lawful rewrite of some function is wrong. It takes every nth text, unless the tests are to run in full.
// An oracle that is lenient with poison, and strict with the value that takes its place, would blame each pass that folds one to the other.
func holdToLaws(t *testing.T, texts []txtar.File, nth int) {
	const largest = 60
	c := check.New(cases.Builtin(t), check.Options{Quick: true, Undef: true, Inputs: 24, Timeout: time.Second})
	defer c.Close()
	judged := 0
	for i, text := range texts {
		if i%nth != 0 && !testenv.Full() {
			continue
		}
		m, err := verify.Read(text.Name, text.Data)
		// Symbols without names are matched by their order, which leaving one out would change.
		if err != nil || slices.ContainsFunc(m.Functions, func(f *ir.Function) bool { return f.Name == "" }) {
			continue
		}
		rng := rand.New(rand.NewPCG(uint64(i), 0))
		for _, f := range slices.DeleteFunc(c.Units(m), func(f *ir.Function) bool { return f.Size() > largest }) {
			for _, w := range rewrites(f, rng) {
				switch r := c.Refines(t.Context(), w.source, w.target); {
				case r.Verdict == check.Tested || r.Verdict == check.Proved:
					judged++
				case strings.Contains(r.Reason, "a pointer is captured"): // LLVM's own rules let poison be returned where a pointer may not.
				case r.Verdict == check.Wrong || strings.HasPrefix(r.Reason, check.InternalError):
					t.Errorf("%s: %s, yet: %s\n%s\n; ==>\n%s", text.Name, w.law, r.Reason, asm.Print(w.source.Module()), asm.Print(w.target.Module()))
				}
			}
		}
	}
	if t.Logf("%d rewrites were judged", judged); judged < 500 {
		t.Error("that is too few")
	}
}

func TestNoLawfulRewriteOfLLVMsTestsIsWrong(t *testing.T) {
	var texts []txtar.File
	for _, path := range testenv.Files(t, testenv.Shared(t, "data/llvm/valid"), ".ll") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, txtar.File{Name: path, Data: text})
	}
	holdToLaws(t, texts, 100)
}

func TestNoLawfulRewriteOfAClauseIsWrong(t *testing.T) {
	var texts []txtar.File
	for _, path := range testenv.Files(t, "testdata/clauses", ".txtar") {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, archive.Files...)
	}
	holdToLaws(t, texts, 10)
}
