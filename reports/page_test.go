package reports

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
)

// manyGroups returns n findings with nothing in common.
func manyGroups(tb testing.TB, n int) *Contents {
	tb.Helper()
	var c Contents
	for i := range n {
		f := crash(tb, fmt.Sprintf("case%dx", i), "boom")
		f.Triage = &Triage{Experiment: f.Experiment, Function: f.Function, Pass: fmt.Sprint("pass", i%50)}
		f.Signature = Signature{f.Verdict, f.Triage.Pass, []string{fmt.Sprint("site", i)}}
		f.identity.symptom = symptom(fmt.Sprint("site", i))
		c.Findings = append(c.Findings, f)
	}
	return &c
}

// morning returns a night of two campaigns, the second of which was killed, with a finding of each kind.
func morning(t *testing.T) *Report {
	t.Helper()
	c, start := manyGroups(t, 300), time.Date(2026, 1, 2, 3, 0, 0, 0, time.UTC)
	value, poison := rewritten(t, "%r = or i8 %x, %y", "%r = xor i8 %x, %y"), rewritten(t, "%r = add i8 %x, %y", "%r = add nsw i8 %x, %y")
	twin := rewritten(t, "%needle = or i8 %y, %x\n%r = freeze i8 %needle", "%needle = xor i8 %y, %x\n%r = freeze i8 %needle")
	unreduced, backend := rewritten(t, "%r = mul i8 %x, %y", "%r = sub i8 %x, %y"), rewritten(t, "%r = shl i8 %x, 1", "%r = shl i8 %x, 2")
	unreduced.Triage, unreduced.Signature, unreduced.Passes = nil, Signature{}, "default<O2>"
	backend.Target, backend.Triage.Experiment, backend.Signature.Place = "mips", check.Experiment{Target: "mips"}, "mips"
	backend.files[outputFile], backend.files[assemblyFile], backend.Dir = nil, []byte("\t.text\n\tsll $2, $4, 2\n"), "out/findings/1"
	c.Findings = append(c.Findings, poison, value, twin, unreduced, backend)
	for i, ending := range []Ending{Completed, ""} {
		c.Campaigns = append(c.Campaigns, &Campaign{
			Seed: 1<<63 + 1, Started: start.Add(time.Duration(i) * time.Hour), Ending: ending, Planned: 7200, Totals: Totals{Seconds: 3600},
			Timeline: []Moment{{Seconds: 3600, Checked: 36_000}}, Unstored: map[string]int{value.Signature.String(): 2},
			Arms: []string{"licm"}, Exercised: map[string]map[string]int{"add": {"i1": 1}},
		})
	}
	return c.Report(nil)
}

const (
	shown     = `document.getElementById("shown").textContent`
	titles    = `[...document.querySelectorAll("summary .title")].map(node => node.textContent.split(/[:(]/)[0].trim()).join("; ")`
	pageText  = `document.body.innerText`
	wholePage = "304 of 304 groups, with 305 findings and 4 repeats"
)

func TestThePage(t *testing.T) {
	b, report := newBrowser(t), morning(t)
	has := func(of, text string) { t.Helper(); b.expect(of+".includes("+jsString(text)+")", "true") }

	t.Log("The counts agree, and the gravest come first.")
	b.open(report, "")
	b.expect(shown, wholePage)
	has(pageText, "305 findings in 304 groups, 304 new; 4 repeats")
	b.expect(`[...document.querySelectorAll("summary .severity")].slice(0, 5).map(node => node.textContent)`, "wrong value,wrong value,wrong value,poison only,crash")

	t.Log("An unreduced finding is labelled, and any pass of its pipeline may be at fault.")
	b.set("place", "instcombine")
	b.expect(titles, "[instcombine] Miscompile; [default<O2>] Miscompile; [instcombine] Miscompile")
	b.expect(`document.querySelectorAll(".unreduced").length`, "1")

	t.Log("The search finds what only a later member of a group has, and the filters outlast a reload and Back.")
	b.set("q", "needle")
	b.expect(shown, "1 of 304 groups, with 2 findings and 4 repeats")
	link := b.eval("location.hash")
	b.eval(`window.stale = true; location.reload()`)
	b.expect(`window.stale + document.readyState`, "undefinedcomplete")
	b.expect(shown, "1 of 304 groups, with 2 findings and 4 repeats")
	b.eval("history.back()")
	b.expect(shown, "3 of 304 groups, with 4 findings and 4 repeats")
	b.eval("history.back()")
	b.expect(shown, wholePage)

	t.Log("A link opens the same view, with a diff and a text to copy.")
	b.open(report, link)
	b.expect(`[...document.querySelectorAll("del, ins")].map(node => node.textContent.trim())`, "-   %r = or i8 %x, %y,+   %r = xor i8 %x, %y")
	has(`document.querySelector("textarea").value`, "# [instcombine] Miscompile: or becomes xor (wrong value)")
	b.expect(`{ const button = document.querySelector("details button"); button.click(); button.textContent }`, "Copied")

	t.Log("A backend's finding has its assembly, and a command that can be run.")
	b.open(report, "?q=mips")
	has(pageText, "sll $2, $4, 2")
	has(pageText, "opt -passes=instcombine out/findings/1/reduced.ll")

	t.Log("The campaigns have their dates and seeds, follow one another in time, and do not hide what they missed.")
	has(pageText, "The campaign of 2026-01-02 04:00:00 UTC was killed after 1h0m0s of 2h0m0s.")
	has(pageText, "9223372036854775809")
	b.expect(`[...document.querySelector("svg").querySelectorAll("text")].slice(-2).map(node => node.textContent)`, "10,05:00:00 UTC")
	b.expect(`{ const gaps = document.getElementById("gaps").innerText; [/\blicm;/, /\bmips;/, /\bsub;/, /\sadd;/].map(name => name.test(gaps)) }`, "true,true,true,false")

	t.Log("It fits a phone.")
	b.call("Emulation.setDeviceMetricsOverride", `{"width": 320, "height": 640, "deviceScaleFactor": 2, "mobile": true}`)
	b.open(report, link)
	has(pageText, "Before and after")
	b.expect(`document.documentElement.scrollWidth`, "320")
}

func TestNamesAndLogsStayText(t *testing.T) {
	const hostile = "</script><img src=x onerror=alert(1)> ``` [link](x) \x1b[2J $(id)"
	f := crash(t, hostile, hostile)
	f.Dir = hostile
	r := (&Contents{Findings: []*Finding{f}, Campaigns: []*Campaign{{
		Subject: hostile, Experiments: map[string]*Totals{hostile: {}}, Exercised: map[string]map[string]int{hostile: {hostile: 1}},
		Timeline: []Moment{{Seconds: 1, Checked: 5}},
	}}}).Report(nil)
	for _, markdown := range []string{string(r.Markdown()), f.markdown()} {
		fence := ""
		for line := range strings.Lines(markdown) {
			run := line[:len(line)-len(strings.TrimLeft(line, "`"))]
			switch inCode := strings.Contains(line, "`` "); {
			case strings.Contains(line, "\x1b"):
				t.Errorf("a control character in %q", line)
			case len(run) >= 3 && fence == "":
				fence = run
			case fence != "" && len(run) >= len(fence):
				fence = ""
			case fence == "" && !inCode && (strings.Contains(line, "<img") || strings.Contains(line, "[link](")):
				t.Errorf("markup in %q", line)
			}
		}
	}
	b := newBrowser(t)
	b.open(r, "")
	b.expect(`[document.querySelectorAll("img").length, document.querySelector("details pre").innerText.includes("<img src=x"), document.querySelectorAll("polyline").length]`, "0,true,2")
}

// BenchmarkReport reads 10,000 findings from disk, each a group of its own, and writes their report. It compares
// opening and filtering that page with doing so for one finding.
func BenchmarkReport(b *testing.B) {
	browser := newBrowser(b)
	var seconds [2]float64
	for i, n := range []int{1, 10_000} {
		store := newStore(b, manyGroups(b, n).Findings...)
		start := time.Now()
		c, err := Read(store.dir)
		if err != nil {
			b.Fatal(err)
		}
		report := c.Report(must(Shipped()))
		b.Log(len(report.Markdown()), len(must(report.HTML())))
		b.ReportMetric(time.Since(start).Seconds(), "report-s")
		start = time.Now()
		browser.open(report, "#q=case0x")
		browser.expect(shown+`.split(",")[0]`, fmt.Sprint("1 of ", text.Count(n, "group")))
		seconds[i] = time.Since(start).Seconds()
		start = time.Now()
		browser.set("q", "boom")
		b.ReportMetric(time.Since(start).Seconds(), "filter-s")
	}
	b.ReportMetric(seconds[1]/seconds[0], "open-large/small")
}
