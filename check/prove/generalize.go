package prove

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/check/prove/internal/learn"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Generalization is a proved rule that was made from one example.
type Generalization struct {
	// Text is the rule, as a file.
	Text         string `json:"text"`
	Precondition string `json:"precondition"`
	// ExampleIsWrong is set if the example does not meet the precondition, since it is not a correct rewrite.
	ExampleIsWrong bool `json:"example_is_wrong"`
	// Share is how many of the sampled cases in which the rewrite is right meet the precondition, from 0 to 1.
	Share float64 `json:"share"`
	// Notes say where the rule is narrower than was hoped.
	Notes []string `json:"notes,omitempty"`
	Result
}

// String is the rule, below comments that say what is known of it.
func (g Generalization) String() string {
	lines := []string{"Proved " + g.Scope() + "."}
	if g.ExampleIsWrong {
		lines = append(lines, "The example is wrong, and does not meet the precondition.")
	}
	if g.Precondition != "" {
		lines = append(lines, fmt.Sprintf("The precondition admits %d%% of the sampled cases in which the rewrite is right.", int(100*g.Share)))
	}
	for _, note := range g.Notes {
		lines = append(lines, "Note: "+note+".")
	}
	return "; " + strings.Join(lines, "\n; ") + "\n" + g.Text
}

var notInName = regexp.MustCompile(`^\W|[^\w./-]`)

// Generalize makes a rule of a pair of functions, each of one block. It gives
// their types and constants names, and finds the weakest precondition that it can.
func (p *Prover) Generalize(ctx context.Context, name string, source, target *ir.Function) (Generalization, error) {
	thorough := *p
	thorough.options.givesUp = true
	narrow := thorough
	narrow.options.Widths, narrow.cache = []int{1, 2, 3, 4, 5, 8}, newCache(Options{})
	results := map[string]Result{}
	judge := func(text string, brief bool) (learn.Judgement, error) {
		list, err := rules.Parse("the rule", []byte(text))
		if err != nil {
			return learn.Judgement{}, fmt.Errorf("the pair cannot be written as a rule: %w", err)
		}
		if brief {
			if result := narrow.Rule(ctx, list[0]); !result.AllWidths {
				return judgementOf(list[0], result), nil
			}
		}
		results[text] = thorough.Rule(ctx, list[0])
		return judgementOf(list[0], results[text]), nil
	}
	rule, err := learn.From(ctx, notInName.ReplaceAllString(name, "_"), source, target, !p.options.NoUndef, judge)
	if err != nil {
		return Generalization{}, err
	}
	result := results[rule.Text]
	result.File, result.Line = "", 0
	return Generalization{rule.Text, rule.Precondition, rule.ExampleIsWrong, rule.Share, rule.Notes, result}, nil
}

func judgementOf(r *rules.Rule, result Result) learn.Judgement {
	j := learn.Judgement{Proved: result.Verdict == check.Proved, AllWidths: result.AllWidths}
	if result.open != "" {
		j.Undecided = widestIn(result.open)
	}
	in, err := r.ParseInstance(result.Instance)
	if result.Counterexample == nil || result.Counterexample.Difference == nil || err != nil {
		return j
	}
	j.Types, j.Values = typesIn(result.Instance), map[string][]runs.Lane{}
	lanes := result.Counterexample.Difference.Input.Args
	for _, param := range in.Obligation().Function("src").Params {
		n := param.Type().Lanes(1)
		j.Values[param.Name], lanes = lanes[:n], lanes[n:]
	}
	return j
}

func typesIn(instance string) map[string]string {
	types := map[string]string{}
	for word := range strings.FieldsSeq(instance) {
		name, value, _ := strings.Cut(word, "=")
		types[name] = value
	}
	return types
}

func widestIn(instance string) (widest int) {
	for _, value := range typesIn(instance) {
		if bits, err := strconv.Atoi(value); err == nil {
			widest = max(widest, bits)
		}
	}
	return widest
}
