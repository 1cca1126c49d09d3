package reports

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
)

// Report is campaigns and their findings, merged.
type Report struct {
	Groups []*Group
	// Campaign has the sum of all records; its Seconds are those of the longest.
	Campaign
	Subjects []string
	Runs     []*Campaign
	Stored   int
}

// Report merges the contents.
func (c *Contents) Report(known Issues) *Report {
	r := &Report{Groups: c.Groups(known), Runs: c.Campaigns, Stored: len(c.Findings)}
	r.Experiments, r.Generators, r.Exercised = map[string]*Totals{}, map[string]*Totals{}, map[string]map[string]int{}
	longest := 0.0
	for _, run := range c.Campaigns {
		r.Subjects, longest = append(r.Subjects, run.Subject), max(longest, run.Seconds)
		r.Add(run.Totals)
		addTotals(r.Experiments, run.Experiments)
		addTotals(r.Generators, run.Generators)
		for op, counts := range run.Exercised {
			if r.Exercised[op] == nil {
				r.Exercised[op] = map[string]int{}
			}
			for kind, n := range counts {
				r.Exercised[op][kind] += n
			}
		}
	}
	for _, f := range c.Findings {
		r.Subjects = append(r.Subjects, f.Subject)
	}
	slices.Sort(r.Subjects)
	r.Subjects, r.Seconds = slices.Compact(r.Subjects), longest
	return r
}

func addTotals(into, from map[string]*Totals) {
	for name, totals := range from {
		if into[name] == nil {
			into[name] = &Totals{}
		}
		if totals != nil {
			into[name].Add(*totals)
		}
	}
}

// New returns how many groups are not known issues.
func (r *Report) New() int {
	n := 0
	for _, g := range r.Groups {
		if g.IsNew() {
			n++
		}
	}
	return n
}

// Headline says in one sentence what was found.
func (r *Report) Headline() string {
	line := fmt.Sprintf("%s in %s, %d new", text.Count(r.Stored, "finding"), text.Count(len(r.Groups), "group"), r.New())
	ungrouped := 0
	for _, run := range r.Runs {
		for _, n := range run.Unstored {
			ungrouped += n
		}
	}
	for _, g := range r.Groups {
		ungrouped -= g.Unstored
	}
	if ungrouped > 0 {
		line += fmt.Sprintf("; %d more were only counted, and are in no group", ungrouped)
	}
	if len(r.Runs) > 0 {
		line += fmt.Sprintf("; %s checked %d of %d functions", text.Count(len(r.Runs), "campaign"), r.Checked, r.Generated)
	}
	return line
}

// IsNew reports whether the group is neither a known issue nor a fault that the baseline has too.
func (g *Group) IsNew() bool { return g.Known == nil && g.Lead().Baseline == "" }

// Status returns "new", "baseline", or what the known-issues file says.
func (g *Group) Status() string {
	switch {
	case g.IsNew():
		return "new"
	case g.Known == nil:
		return "baseline"
	}
	return string(g.Known.Status)
}

// Markdown returns the report as Markdown.
func (r *Report) Markdown() []byte {
	var p page
	p.para("# irrefute report")
	p.para(plain(strings.Join(r.Subjects, "; ")), ": ", r.Headline(), ".")
	var rows [][]string
	for i, g := range r.Groups {
		rows = append(rows, []string{strconv.Itoa(i + 1), g.Status(), strconv.Itoa(g.Count()), plain(g.Lead().Title()), plain(g.Lead().ID)})
	}
	p.table("Groups", []string{"group", "status", "count", "title", "smallest finding"}, rows)
	p.totals("Verdicts by pass and target", r.Experiments)
	p.totals("Verdicts by generator", r.Generators)
	const mostInFull = 200
	for i, g := range r.Groups[:min(len(r.Groups), mostInFull)] {
		f := g.Lead()
		p.para(fmt.Sprintf("## %d. ", i+1), plain(f.Title()))
		p.para("In ", code(f.Dir), ". Signature: ", code(f.GroupedBy().String()))
		if g.Known != nil {
			p.para(g.Status(), ": ", plain(g.Known.Note))
		}
		f.writeCase(&p)
		p.para(plain(f.Reason))
	}
	return []byte(p.String())
}

func (p *page) totals(title string, totals map[string]*Totals) {
	head := []string{"", "generated", "checked", "seconds"}
	for _, verdict := range check.Verdicts() {
		head = append(head, string(verdict))
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		t := totals[name]
		row := []string{plain(name), strconv.Itoa(t.Generated), strconv.Itoa(t.Checked), fmt.Sprintf("%.0f", t.Seconds)}
		for _, verdict := range check.Verdicts() {
			row = append(row, strconv.Itoa(t.Verdicts[verdict]))
		}
		rows = append(rows, row)
	}
	p.table(title, head, rows)
}

func (p *page) table(title string, head []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.para("## ", title)
	for _, row := range slices.Concat([][]string{head, slices.Repeat([]string{"---"}, len(head))}, rows) {
		p.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	p.WriteString("\n")
}
