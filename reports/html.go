package reports

import (
	"bytes"
	"embed"
	"html/template"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
)

//go:embed page
var pageFiles embed.FS

// pageData is what the page's script draws. It goes in as JSON, and the script
// only ever makes text nodes of it.
type pageData struct {
	Headline    string                    `json:"headline"`
	Subjects    []string                  `json:"subjects"`
	Verdicts    []check.Verdict           `json:"verdicts"`
	Groups      []pageGroup               `json:"groups"`
	Experiments map[string]*Totals        `json:"experiments"`
	Generators  map[string]*Totals        `json:"generators"`
	Exercised   map[string]map[string]int `json:"exercised"`
	Timelines   [][]Moment                `json:"timelines"`
}

type pageGroup struct {
	Title          string                `json:"title"`
	Status         string                `json:"status"`
	Note           string                `json:"note,omitempty"`
	Verdict        check.Verdict         `json:"verdict"`
	Place          string                `json:"place"`
	Count          int                   `json:"count"`
	Signature      string                `json:"signature"`
	Dir            string                `json:"dir"`
	IDs            []string              `json:"ids"`
	Releases       string                `json:"releases,omitempty"`
	Command        string                `json:"command,omitempty"`
	Reason         string                `json:"reason"`
	Source         string                `json:"source"`
	Output         string                `json:"output,omitempty"`
	Counterexample *check.Counterexample `json:"counterexample,omitempty"`
}

// HTML returns the report as one page that loads nothing else.
func (r *Report) HTML() ([]byte, error) {
	data := pageData{
		Headline: r.Headline(), Subjects: r.Subjects, Verdicts: check.Verdicts(),
		Experiments: r.Experiments, Generators: r.Generators, Exercised: r.Exercised,
	}
	for _, run := range r.Runs {
		data.Timelines = append(data.Timelines, run.Timeline)
	}
	for _, g := range r.Groups {
		data.Groups = append(data.Groups, newPageGroup(g))
	}
	page, err := template.ParseFS(pageFiles, "page/report.html", "page/report.css", "page/report.js")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, data)
	return out.Bytes(), err
}

func newPageGroup(g *Group) pageGroup {
	f := g.Lead()
	excerpt := func(content []byte) string { return excerpt(content, 20_000) }
	shown := pageGroup{
		Title: f.Title(), Status: g.Status(), Verdict: f.Verdict, Place: f.GroupedBy().Place, Count: g.Count(),
		Signature: f.GroupedBy().String(), Dir: f.Dir, Command: text.Command(f.Command), Reason: f.Reason,
		Source: excerpt(f.file(reducedFile)), Output: excerpt(f.file(outputFile)) + excerpt(f.file(logFile)), Counterexample: f.Counterexample,
	}
	for _, member := range g.Findings {
		shown.IDs = append(shown.IDs, member.ID)
	}
	if g.Known != nil {
		shown.Note = g.Known.Note
	}
	if t := f.Triage; t != nil && len(t.WrongIn) > 0 {
		shown.Releases = "wrong in " + releases(t.WrongIn) + "; right in " + releases(t.RightIn)
	}
	return shown
}
