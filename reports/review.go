package reports

import (
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/internal/text"
)

// Review is what the review of a patch found.
type Review struct {
	Subject  string `json:"subject"`
	Baseline string `json:"baseline"`
	Seed     uint64 `json:"seed"`
	// Of the RUN lines of so many Files, Lines were followed and the others Skipped.
	Files   int `json:"files"`
	Lines   int `json:"lines"`
	Skipped int `json:"skipped"`

	Tests   ReviewTally `json:"tests"`
	Mutants ReviewTally `json:"mutants"`
	// Seconds is the time that the mutants took.
	Seconds float64 `json:"seconds"`
	// Findings are those that the baseline lacks. Repeats counts the others like them.
	Findings []*Finding `json:"findings"`
	Repeats  int        `json:"repeats"`
}

// ReviewTally counts functions.
type ReviewTally struct {
	Tried int `json:"tried"`
	// Changed ones were compiled to other code than the baseline's. Of those, Inherited ones fail in both builds,
	// Suspect ones are that with the patch alone, and nothing could be shown of the Undecided.
	Changed   int `json:"changed"`
	Inherited int `json:"inherited"`
	Suspect   int `json:"suspect"`
	Undecided int `json:"undecided"`
}

// Markdown returns a comment for the pull request.
func (r *Review) Markdown() []byte {
	var p page
	if len(r.Findings) == 0 {
		p.para("### irrefute found no new miscompile")
	} else {
		p.para("### irrefute found ", text.Count(len(r.Findings), "fault"), " that the baseline lacks")
	}
	for _, f := range r.Findings {
		r.writeFinding(&p, f)
	}
	lines := text.Count(r.Lines, "RUN line") + " of " + text.Count(r.Files, "test")
	if r.Skipped > 0 {
		lines += fmt.Sprintf(", and skipped %d", r.Skipped)
	}
	p.para("It compared ", plain(r.Subject), " with the baseline, ", plain(r.Baseline), ". It followed ", lines, ".")
	p.para("- Tests: ", r.Tests.describe(), "\n", fmt.Sprintf("- Mutants (%.0f s, seed %d): ", r.Seconds, r.Seed), r.Mutants.describe())
	switch {
	case r.Repeats > 0:
		p.para("It met ", text.Count(r.Repeats, "more failure"), ", which it did not reduce or took for the same.")
	case r.Tests.Changed+r.Mutants.Changed == 0 && len(r.Findings) == 0:
		p.para("The patch changed no output, so this says nothing about the code that it adds.")
	}
	return []byte(strings.TrimSuffix(p.String(), "\n"))
}

func (r *Review) writeFinding(p *page, f *Finding) {
	const mostBytes = 6000
	origin := "A mutant of a function of "
	if f.Generator == "test" {
		origin = "The function " + code("@"+f.Function) + " of "
	}
	p.para("#### ", plain(f.Title()))
	p.para(origin, code(f.From), " reduces to this, for ", code(f.commandLine(string(reducedFile))), ":")
	p.block("llvm", excerpt(f.file(reducedFile), mostBytes))
	if output := f.file(outputFile); output != nil {
		p.para("With the patch it becomes:")
		p.block("llvm", excerpt(output, mostBytes))
	}
	p.para(f.witness())
}

func (t ReviewTally) describe() string {
	line := fmt.Sprintf("the patch changed the output for %d of %s", t.Changed, text.Count(t.Tried, "function"))
	if t.Tried > 0 {
		line += fmt.Sprintf(" (%.1f%%)", 100*float64(t.Changed)/float64(t.Tried))
	}
	for i, n := range []int{t.Inherited, t.Suspect, t.Undecided} {
		if n > 0 {
			line += fmt.Sprintf("; %d %s", n, []string{"failed in the baseline too", "showed a difference that may be allowed", "could not be decided"}[i])
		}
	}
	return line + "."
}
