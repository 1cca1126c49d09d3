package reports

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
)

//go:embed page
var pageFiles embed.FS

// pageData is what the page's script draws. It goes in as JSON, and the script
// only ever makes text nodes of it.
type pageData struct {
	Headline    string                    `json:"headline"`
	Warnings    []string                  `json:"warnings"`
	Subjects    []string                  `json:"subjects"`
	Verdicts    []check.Verdict           `json:"verdicts"`
	Groups      []pageGroup               `json:"groups"`
	Runs        []pageRun                 `json:"runs"`
	Experiments map[string]*Totals        `json:"experiments"`
	Generators  map[string]*Totals        `json:"generators"`
	Exercised   map[string]map[string]int `json:"exercised"`
	Gaps        []gap                     `json:"gaps"`
	Grids       []grid                    `json:"grids"`
	// Reach has pairs of a time and the blocks that had been reached by then.
	Reach [][2]float64 `json:"reach"`
	// Found has the time of each finding, in seconds since 1970.
	Found []int64 `json:"found"`
}

type pageRun struct {
	Date    string `json:"date"`
	Started int64  `json:"started"`
	Subject string `json:"subject"`
	// Seed may have more digits than a script's numbers hold.
	Seed     uint64   `json:"seed,string"`
	Shard    string   `json:"shard"`
	Length   string   `json:"length"`
	Ending   Ending   `json:"ending"`
	Checked  int      `json:"checked"`
	Timeline []Moment `json:"timeline"`
}

type pageGroup struct {
	Title    string        `json:"title"`
	Status   string        `json:"status"`
	Known    string        `json:"known,omitempty"`
	Verdict  check.Verdict `json:"verdict"`
	Severity Severity      `json:"severity"`
	// Places are the passes and targets that may be at fault. AnyPass is set if any of a whole pipeline's may.
	Places    []string `json:"places"`
	AnyPass   bool     `json:"any_pass,omitempty"`
	Backend   bool     `json:"backend,omitempty"`
	Unreduced bool     `json:"unreduced,omitempty"`
	Repeats   int      `json:"repeats"`
	Signature string   `json:"signature"`
	Dir       string   `json:"dir"`
	IDs       []string `json:"ids"`
	Subject   string   `json:"subject"`
	Releases  string   `json:"releases,omitempty"`
	Command   string   `json:"command,omitempty"`
	Reason    string   `json:"reason"`
	Source    string   `json:"source"`
	Output    string   `json:"output,omitempty"`
	Assembly  string   `json:"assembly,omitempty"`
	Log       string   `json:"log,omitempty"`
	Program   string   `json:"program,omitempty"`
	Ticket    string   `json:"ticket"`
	// Words has those of the group's findings that the rest lacks, for the search.
	Words          string                `json:"words,omitempty"`
	Counterexample *check.Counterexample `json:"counterexample,omitempty"`
}

// HTML returns the report as one page that loads nothing else.
func (r *Report) HTML() ([]byte, error) {
	data := pageData{
		Headline: r.Headline(), Warnings: r.Warnings(), Subjects: r.Subjects, Verdicts: check.Verdicts(),
		Experiments: r.Experiments, Generators: r.Generators, Exercised: r.Exercised, Gaps: r.gaps(), Grids: r.grids(), Reach: r.reachPoints(),
	}
	for _, run := range r.Runs {
		data.Runs = append(data.Runs, pageRun{run.date(), run.Started.Unix(), run.Subject, run.Seed, run.Shard, run.length(), run.State(), run.Checked, run.Timeline})
	}
	for _, g := range r.Groups {
		data.Groups = append(data.Groups, newPageGroup(g))
		for _, f := range g.Findings {
			data.Found = append(data.Found, f.Found.Unix())
		}
	}
	page, err := template.ParseFS(pageFiles, "page/*")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.ExecuteTemplate(&out, "report.html", data)
	return out.Bytes(), err
}

var passName = regexp.MustCompile(`([\w-]+)(?:<[^>]*>)?(?:$|[,)])`)

func newPageGroup(g *Group) pageGroup {
	const mostBytes = 20_000
	f := g.Lead()
	show := func(name fileName) string { return excerpt(f.file(name), mostBytes) }
	shown := pageGroup{
		Title: f.Title(), Status: g.Status(), Verdict: f.Verdict, Severity: f.Severity(), Backend: f.Target != "", Unreduced: !f.IsReduced(),
		Repeats: g.Unstored, Signature: f.GroupedBy().String(), Dir: f.Dir, Subject: f.Subject, Reason: f.Reason,
		Command: f.commandLine(filepath.Join(f.Dir, string(reducedFile))), Source: show(reducedFile), Output: show(outputFile),
		Assembly: excerpt([]byte(f.assembly()), mostBytes), Log: show(logFile), Program: show(f.Program), Ticket: f.markdown(), Counterexample: f.Counterexample,
	}
	words := map[string]bool{}
	for _, member := range g.Findings {
		shown.IDs = append(shown.IDs, member.ID)
		shown.addPlaces(member)
		for word := range strings.FieldsSeq(member.searchable()) {
			words[word] = true
		}
	}
	for word := range strings.FieldsSeq(shown.Source + " " + shown.Output + " " + shown.Ticket) {
		delete(words, word)
	}
	shown.Words = strings.Join(slices.Sorted(maps.Keys(words)), " ")
	shown.Places = slices.Compact(slices.Sorted(slices.Values(shown.Places)))
	if g.Known != nil {
		shown.Known = strings.TrimSpace(g.Known.Name + " " + g.Known.Note)
	}
	if t := f.Triage; t != nil && len(t.WrongIn) > 0 {
		shown.Releases = "wrong in " + releases(t.WrongIn) + "; right in " + releases(t.RightIn)
	}
	return shown
}

func (shown *pageGroup) addPlaces(f *Finding) {
	e := f.experiment()
	switch t := cmp.Or(f.Triage, &Triage{}); {
	case e.Target != "":
		shown.Places = append(shown.Places, e.Target)
	case t.Pass != "":
		shown.Places = append(shown.Places, t.Pass)
	case t.Range != nil:
		shown.Places = append(shown.Places, t.Range...)
	case strings.Contains(e.Passes, "<O"):
		shown.Places, shown.AnyPass = append(shown.Places, e.Passes), true
	default:
		for _, match := range passName.FindAllStringSubmatch(e.Passes, -1) {
			shown.Places = append(shown.Places, match[1])
		}
	}
}

// searchable returns the text in which a person may look for the finding.
func (f *Finding) searchable() string {
	parts := []string{f.Title(), f.Subject, f.Function, f.Generator, f.From, f.Reason, f.Passes, f.GroupedBy().String(), f.commandLine("")}
	for _, name := range []fileName{reducedFile, outputFile, assemblyFile, logFile} {
		parts = append(parts, excerpt(f.file(name), 4000))
	}
	if c := f.Counterexample; c != nil {
		parts = append(append(parts, c.Inputs...), c.Source.Outcome, c.Target.Outcome)
	}
	return strings.Join(parts, " ")
}
