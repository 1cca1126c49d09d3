package reports

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// Report is campaigns and their findings, merged.
type Report struct {
	Groups []*Group
	// Campaign has the sum of all records.
	Campaign
	Subjects []string
	// Runs has the earliest first.
	Runs []*Campaign
	// Stored counts the findings, and Repeats the failures that campaigns only counted. So many of those are Ungrouped.
	Stored, Repeats, Ungrouped int
	Damaged                    []string
}

// Report merges the contents.
func (c *Contents) Report(known Issues) *Report {
	r := &Report{Groups: c.Groups(known), Stored: len(c.Findings)}
	r.Runs = slices.SortedStableFunc(slices.Values(c.Campaigns), func(a, b *Campaign) int { return a.Started.Compare(b.Started) })
	r.Experiments, r.Generators, r.Exercised = map[string]*Totals{}, map[string]*Totals{}, map[string]map[string]int{}
	r.Mutators = map[string]*Totals{}
	for _, run := range r.Runs {
		r.merge(run)
	}
	for _, f := range c.Findings {
		r.Subjects = append(r.Subjects, f.Subject)
	}
	r.Ungrouped = r.Repeats
	for _, g := range r.Groups {
		r.Ungrouped -= g.Unstored
	}
	for _, err := range c.Skipped {
		r.Damaged = append(r.Damaged, err.Error())
	}
	slices.Sort(r.Subjects)
	r.Subjects = slices.Compact(r.Subjects)
	return r
}

func (r *Report) merge(run *Campaign) {
	r.Subjects, r.Arms = append(r.Subjects, run.Subject), append(r.Arms, run.Arms...)
	r.Add(run.Totals)
	addTotals(r.Experiments, run.Experiments)
	addTotals(r.Generators, run.Generators)
	addTotals(r.Mutators, run.Mutators)
	for op, counts := range run.Exercised {
		if r.Exercised[op] == nil {
			r.Exercised[op] = map[string]int{}
		}
		for kind, n := range counts {
			r.Exercised[op][kind] += n
		}
	}
	for _, n := range run.Unstored {
		r.Repeats += n
	}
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

// New returns how many groups are no known issue, and at least so grave.
func (r *Report) New(least Severity) int {
	n := 0
	for _, g := range r.Groups {
		if g.IsNew() && slices.ContainsFunc(g.Findings, func(f *Finding) bool { return f.Severity() >= least }) {
			n++
		}
	}
	return n
}

// Headline says in one sentence what was found.
func (r *Report) Headline() string {
	line := fmt.Sprintf("%s in %s, %d new", text.Count(r.Stored, "finding"), text.Count(len(r.Groups), "group"), r.New(Crashes))
	if r.Repeats > 0 {
		line += "; " + text.Count(r.Repeats, "repeat") + " only counted"
	}
	if r.Ungrouped > 0 {
		line += fmt.Sprintf(", %d of them in no group", r.Ungrouped)
	}
	if len(r.Runs) > 0 {
		line += fmt.Sprintf("; %s checked %d of %d functions", text.Count(len(r.Runs), "campaign"), r.Checked, r.Generated)
	}
	return line
}

// Warnings say why the report may not be the whole story.
func (r *Report) Warnings() (warnings []string) {
	for _, run := range r.Runs {
		if state := run.State(); state != Completed {
			verb := map[Ending]string{Running: "is still running", Failed: "failed"}[state]
			if verb == "" {
				verb = "was " + string(state)
			}
			warnings = append(warnings, fmt.Sprintf("The campaign of %s %s after %s.", run.date(), verb, run.length()))
		}
	}
	for _, damage := range r.Damaged {
		warnings = append(warnings, "This cannot be read, and is left out: "+damage)
	}
	return warnings
}

func (c *Campaign) date() string { return c.Started.UTC().Format("2006-01-02 15:04:05 UTC") }

func (c *Campaign) length() string {
	length := (time.Duration(c.Seconds) * time.Second).String()
	if c.Planned > 0 && c.State() != Completed {
		length += " of " + (time.Duration(c.Planned) * time.Second).String()
	}
	return length
}

// gap is one kind of thing that no campaign checked.
type gap struct {
	Kind  string   `json:"kind"`
	Names []string `json:"names"`
}

// gaps returns what was never exercised.
func (r *Report) gaps() []gap {
	var targets, instructions, intrinsics []string
	for _, t := range backends.Targets() {
		targets = append(targets, t.Name)
	}
	for op := range ir.Opcodes() {
		instructions = append(instructions, op.String())
	}
	for id := range ir.Intrinsics() {
		intrinsics = append(intrinsics, id.String())
	}
	checked := func(name string) bool { return r.Experiments[name] != nil && r.Experiments[name].Checked > 0 }
	met := func(name string) bool { return r.Exercised[name] != nil }
	return slices.DeleteFunc([]gap{
		{"Pipelines and targets", slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(append(targets, r.Arms...)))), checked)},
		{"Instructions", slices.DeleteFunc(instructions, met)},
		{"Intrinsics", slices.DeleteFunc(intrinsics, met)},
	}, func(g gap) bool { return len(g.Names) == 0 || len(r.Runs) == 0 })
}

// Markdown returns the report as Markdown.
func (r *Report) Markdown() []byte {
	var p page
	p.para("# irrefute report")
	p.para(plain(strings.Join(r.Subjects, "; ")), ": ", r.Headline(), ".")
	for _, warning := range r.Warnings() {
		p.para("**", plain(warning), "**")
	}
	var groups, runs [][]string
	for i, g := range r.Groups {
		f := g.Lead()
		groups = append(groups, []string{
			strconv.Itoa(i + 1), g.Status(), f.Severity().String(), strconv.Itoa(len(g.Findings)), strconv.Itoa(g.Unstored), plain(f.Title()), plain(f.ID),
		})
	}
	for _, run := range r.Runs {
		runs = append(runs, []string{run.date(), plain(run.Subject), fmt.Sprint(run.Seed), run.length(), plain(string(run.State())), strconv.Itoa(run.Checked)})
	}
	p.table("Groups", []string{"group", "status", "severity", "findings", "repeats", "title", "first finding"}, groups)
	p.table("Campaigns", []string{"started", "subject", "seed", "time", "ending", "checked"}, runs)
	p.totals("Verdicts by pass and target", r.Experiments)
	p.totals("Verdicts by generator", r.Generators)
	for _, g := range r.grids() {
		for _, row := range g.Rows {
			row[0] = plain(row[0])
		}
		p.table(plain(g.Title), g.Head, g.Rows)
	}
	for i, g := range r.gaps() {
		if i == 0 {
			p.para("## Never exercised")
		}
		p.para(g.Kind, ": ", code(strings.Join(g.Names, ", ")))
	}
	const mostInFull = 200
	for i, g := range r.Groups[:min(len(r.Groups), mostInFull)] {
		f := g.Lead()
		p.para(fmt.Sprintf("## %d. ", i+1), plain(f.Title()))
		p.para("In ", code(f.Dir), ". Signature: ", code(f.GroupedBy().String()))
		if g.Known != nil {
			p.para(g.Status(), " as ", code(g.Known.Name), ": ", plain(g.Known.Note))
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
