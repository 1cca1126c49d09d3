package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/reports/internal/cause"
)

// Title names the finding as an issue tracker would.
func (f *Finding) Title() string {
	if f.Verdict == check.Crash {
		return fmt.Sprintf("[%s] %s", f.culprit(), firstLine(f.Reason))
	}
	title := fmt.Sprintf("[%s] Miscompile", f.culprit())
	if e := f.identity.Evidence; f.hasEvidence() && f.Triage.After <= smallEnough {
		switch {
		case e.Rewrite != nil:
			title += ": " + rewriteInWords(e.Rewrite)
		case len(e.Operations) > 0:
			title += " of " + list(e.Names)
		default:
			title += " of an argument or a result"
		}
		if len(e.Conditions) > 0 {
			title += ", with " + list(e.Conditions)
		}
	}
	if c := f.Counterexample; c != nil {
		title += " (" + cmp.Or(consequences[c.Check].short, string(c.Check)) + ")"
	}
	return title
}

// smallEnough is the most instructions of a case whose every operation is worth a mention.
const smallEnough = 60

// culprit names what is to blame, as closely as that is known.
func (f *Finding) culprit() string {
	e := f.experiment()
	switch t := f.Triage; {
	case e.Target != "":
		if g, err := e.Codegen(); err == nil {
			e.Target = g.Target.Name
		}
		return e.String() + strings.Replace(selector(e), "-", " ", 1)
	case t != nil && t.Range != nil:
		return t.Range[0] + " to " + t.Range[len(t.Range)-1]
	case t != nil && t.Pass != "":
		return t.Pass
	}
	return cmp.Or(e.String(), "comparison")
}

func rewriteInWords(r *cause.Rewrite) string {
	agree := func(subjects []string, one, many string) string {
		if len(subjects) > 1 {
			one = many
		}
		return list(subjects) + " " + one
	}
	switch {
	case len(r.Taken) > 0 && len(r.Given) > 0:
		return agree(r.Taken, "becomes ", "become ") + list(r.Given)
	case len(r.Taken) > 0:
		return agree(r.Taken, "is", "are") + " folded away"
	case len(r.Given) > 0:
		return agree(r.Given, "is", "are") + " brought in"
	case len(r.Altered) > 0:
		return agree(r.Altered, "is", "are") + " rewritten"
	case len(r.Gained) > 0:
		owner, _, _ := strings.Cut(r.Gained[0], " ")
		return owner + " gains " + strings.ReplaceAll(list(r.Gained), owner+" ", "")
	}
	return "instructions are moved or marked"
}

// list joins a few words as a sentence does.
func list(words []string) string {
	const most = 4
	if len(words) > most {
		words = append(slices.Clone(words[:most-1]), "more")
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// consequences says, for each part of refinement, what its failure is called and why it makes the target wrong.
var consequences = map[check.Check]struct{ short, why string }{
	"value":               {"wrong value", "the target gives a result that the source cannot"},
	"memory":              {"wrong memory", "the target leaves something in memory that the source cannot, where the caller can read it"},
	"calls":               {"wrong effects", "the target's calls and volatile accesses are not those of the source, and other code can see that"},
	"poison":              {"poison", "its result is not poison, but the target's is. A compiler may replace poison by a value, and never a value by poison"},
	"undefined behaviour": {"undefined behaviour", "the target is not. A compiler may take undefined behaviour away, and never add it"},
	"interface":           {"interface", "code that was compiled against it does not fit the target"},
}
