package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
)

// render returns the page as headless Chromium has it once its script has run.
func render(tb testing.TB, r *Report, query string) string {
	tb.Helper()
	dir := tb.TempDir()
	page, err := r.HTML()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "report.html"), page, 0o666)
	}
	if err != nil {
		tb.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--virtual-time-budget=1000", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	result, err := proc.Run(tb.Context(), proc.Command{
		Path: testenv.Tool(tb, "chromium"), Args: append(args, "file://"+dir+"/report.html?q="+query), Time: 3 * time.Minute, Memory: 1 << 40,
	})
	if err != nil || !result.OK() {
		tb.Fatalf("chromium: %v, %+v", err, result)
	}
	// The script itself holds every string.
	shown, _, _ := strings.Cut(string(result.Stdout), "<script>")
	return shown
}

// manyGroups returns a report on n findings with nothing in common.
func manyGroups(tb testing.TB, n int) *Report {
	tb.Helper()
	var c Contents
	for i := range n {
		f := crash(tb, fmt.Sprintf("case%dx", i), "boom")
		f.Triage, f.Signature = &Triage{}, Signature{f.Verdict, fmt.Sprint("pass", i%50), []string{fmt.Sprint("site", i)}}
		c.Findings = append(c.Findings, f)
	}
	return c.Report(nil)
}

func TestThePageFiltersItsGroups(t *testing.T) {
	shown := render(t, manyGroups(t, 300), "case12")
	if !strings.Contains(shown, "11 of 300") || strings.Count(shown, "<details") != 11 {
		t.Fatalf("got\n%s", shown)
	}
}

func TestNamesAndLogsStayText(t *testing.T) {
	const hostile = "</script><img src=x onerror=alert(1)> ``` [link](x) \x1b[2J $(id)"
	f := crash(t, hostile, hostile)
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
	if shown := render(t, r, ""); !strings.Contains(shown, "&lt;img") || strings.Contains(shown, `<img src="x"`) ||
		!strings.Contains(shown, "<pre") || !strings.Contains(shown, "<polyline") {
		t.Fatalf("got\n%s", shown)
	}
}

// BenchmarkPage compares opening and filtering a report on 10,000 groups with doing so on one.
func BenchmarkPage(b *testing.B) {
	var seconds [2]float64
	for b.Loop() {
		for i, n := range []int{1, 10_000} {
			start := time.Now()
			if shown := render(b, manyGroups(b, n), "case0x"); !strings.Contains(shown, fmt.Sprint("1 of ", n)) {
				b.Fatalf("got\n%s", shown)
			}
			seconds[i] = time.Since(start).Seconds()
		}
	}
	b.ReportMetric(seconds[1]/seconds[0], "large/small")
}
