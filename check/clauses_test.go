package check

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/irrefute/irrefute/check/internal/standin"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// clause is a pair on one clause of the Language Reference: a module with @src
// and @tgt, or two modules with @f.
type clause struct {
	name, before, after string
	wrong               bool
	rows                []string
}

var clauseHeader = regexp.MustCompile(`(?m)^; (expect|row): (.*)$`)

func readClauses(t *testing.T) (all []clause) {
	for _, path := range testenv.Files(t, "testdata/clauses", ".txtar") {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasSuffix(file.Name, ".after.ll") {
				all[len(all)-1].after = string(file.Data)
				continue
			}
			c := clause{name: strings.TrimSuffix(file.Name, ".ll"), before: string(file.Data)}
			for _, line := range clauseHeader.FindAllStringSubmatch(c.before, -1) {
				if c.wrong = c.wrong || line[2] == "wrong"; line[1] == "row" {
					c.rows = append(c.rows, line[2])
				}
			}
			all = append(all, c)
		}
	}
	return all
}

func (c clause) functions(t *testing.T) (source, target *ir.Function) {
	read := func(text string) *ir.Module {
		m, err := verify.Read(c.name, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	if c.after != "" {
		return read(c.before).Function("f"), read(c.after).Function("f")
	}
	m := read(c.before)
	return m.Function("src"), m.Function("tgt")
}

func clauseWorker(t *testing.T) *worker {
	testenv.Tool(t, "z3")
	w := &worker{Options: Options{Timeout: 5 * time.Second, Inputs: DefaultInputs, Undef: true}, release: ir.Usual}
	t.Cleanup(func() { w.close() })
	return w
}

// verdict is wrong or proved, as the label says, unless weaker.tsv has a weaker one.
func (c clause) verdict(weaker map[string]Verdict) Verdict {
	if v, ok := weaker[c.name]; ok {
		return v
	} else if c.wrong {
		return Wrong
	}
	return Proved
}

func readWeaker(t *testing.T) map[string]Verdict {
	text, err := os.ReadFile("testdata/clauses/weaker.tsv")
	if err != nil {
		t.Fatal(err)
	}
	weaker := map[string]Verdict{}
	for line := range strings.Lines(string(text)) {
		if name, verdict, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			weaker[name] = Verdict(verdict)
		}
	}
	return weaker
}

func TestClausesGetTheirVerdicts(t *testing.T) {
	w, weaker := clauseWorker(t), readWeaker(t)
	unused := maps.Clone(weaker)
	for _, c := range readClauses(t) {
		source, target := c.functions(t)
		got, want := w.refines(t.Context(), source, target), c.verdict(weaker)
		if c.wrong && (want == Proved || want == Vacuous) || !c.wrong && want == Wrong {
			t.Errorf("%s: weaker.tsv contradicts its label", c.name)
		}
		if delete(unused, c.name); got.Verdict != want || strings.HasPrefix(got.Reason, InternalError) {
			t.Errorf("%s\t%s (%s), want %s", c.name, got.Verdict, got.Reason, want)
		}
	}
	if len(unused) > 0 {
		t.Errorf("weaker.tsv lists pairs that do not exist: %v", unused)
	}
}

// The chosen inputs refute most of the wrong pairs, and would hide a later tier's false proof.
func TestNoTierAloneProvesAWrongClause(t *testing.T) {
	w := clauseWorker(t)
	for _, c := range readClauses(t) {
		if !c.wrong {
			continue
		}
		source, target := c.functions(t)
		pair := standin.Replace(standin.Construct(source, target, w.release), target)
		trial, err := w.newTrial(pair.Source, pair.Target)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		results := []Result{trial.solve(t.Context(), time.Second)}
		if cost, ok := trial.sweepCost(); ok && cost < cheapSweep {
			results = append(results, trial.sweep(t.Context()))
		}
		for _, r := range results {
			if r = r.despite(pair.Trusted); r.Verdict == Proved && trial.instances[0].pair.Mismatch() == "" || r.Verdict == Vacuous {
				t.Errorf("%s is %s by %s", c.name, r.Verdict, r.Method)
			}
		}
	}
}

func modelledRows() map[string]meaning.Row {
	rows := map[string]meaning.Row{}
	for _, row := range meaning.Rows() {
		if row.Standing <= meaning.Interpreted {
			rows[row.Kind.String()+" "+row.Name] = row
		}
	}
	return rows
}

func TestEachModelledRowHasAClauseInEachDirection(t *testing.T) {
	rows, covered := modelledRows(), map[string][2]bool{}
	for _, c := range readClauses(t) {
		for _, name := range c.rows {
			if _, ok := rows[name]; !ok {
				t.Errorf("%s is about %s, which the table does not call modelled", c.name, name)
			}
			covered[name] = [2]bool{covered[name][0] || c.wrong, covered[name][1] || !c.wrong}
		}
	}
	for name := range rows {
		if covered[name] != [2]bool{true, true} {
			t.Errorf("%s lacks a wrong pair or a right one", name)
		}
	}
}

// strip takes a flag, an attribute, an attachment or an assumption out of a module.
func strip(m *ir.Module, c meaning.Construct) {
	attrs := func(list *ir.Attrs) {
		*list = slices.DeleteFunc(slices.Clone(*list), func(a ir.Attr) bool {
			word, prefix := meaning.OfAttr(&a), strings.TrimSuffix(c.Name, `*"`)
			return word == c || word.Kind == c.Kind && prefix != c.Name && strings.HasPrefix(word.Name, prefix)
		})
	}
	for _, f := range m.Functions {
		attrs(&f.Attrs)
		attrs(&f.RetAttrs)
		for _, p := range f.Params {
			attrs(&p.Attrs)
		}
		for in := range f.Instrs() {
			if stripInstr(in, c); in.Call != nil {
				attrs(&in.Call.Attrs)
				attrs(&in.Call.RetAttrs)
				for i := range in.Call.ArgAttrs {
					attrs(&in.Call.ArgAttrs[i])
				}
			}
		}
	}
}

func stripInstr(in *ir.Instr, c meaning.Construct) {
	is := func(kind meaning.Kind, name string) bool { return c == meaning.Construct{Kind: kind, Name: name} }
	for flag := range in.Flags.All() {
		if is(meaning.Flag, flag.String()) {
			in.Flags &^= flag
		}
	}
	in.Metadata = slices.DeleteFunc(slices.Clone(in.Metadata), func(a ir.Attachment) bool {
		return is(meaning.Metadata, string(a.Kind)) || a.Kind == ir.MetaLoop && slices.Contains(slices.Collect(a.Node.Properties()), c.Name)
	})
	for _, arg := range in.Args() {
		if k, ok := arg.(*ir.Const); ok && k.Kind == ir.ExprConst && is(meaning.Flag, "inrange") {
			k.Expr.InRange = nil
		}
	}
	if in.Call == nil {
		return
	}
	if is(meaning.Flag, "tail") {
		in.Call.Tail = ir.NoMarker
	}
	for i, b := range in.Call.Bundles {
		if is(meaning.Assumption, b.Tag) {
			in.Call.Bundles[i].Tag = "ignore"
		}
	}
}

// To ignore a construct is to judge the pairs as if it were not there, so that must change some verdict.
func TestIgnoringAModelledWordFailsAClause(t *testing.T) {
	w, weaker, clauses := clauseWorker(t), readWeaker(t), readClauses(t)
	for name, row := range modelledRows() {
		if !slices.Contains([]meaning.Kind{meaning.Flag, meaning.Attribute, meaning.Metadata, meaning.Assumption}, row.Kind) {
			continue
		}
		if !slices.ContainsFunc(clauses, func(c clause) bool {
			if !slices.Contains(c.rows, name) {
				return false
			}
			source, target := c.functions(t)
			strip(source.Module(), row.Construct)
			strip(target.Module(), row.Construct)
			return w.refines(t.Context(), source, target).Verdict != c.verdict(weaker)
		}) {
			t.Errorf("no verdict depends on %s", name)
		}
	}
}
