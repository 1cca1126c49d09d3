package reports

import (
	"strings"
	"testing"
)

func TestTheReportShowsReachAndRanksYield(t *testing.T) {
	far := &Campaign{
		ID: "far", Subject: "LLVM 22", Totals: Totals{Seconds: 640}, Reach: map[string]Reach{"a|part": {Blocks: 200, Reached: 90}},
		Timeline:   []Moment{{Seconds: 10, Reached: map[string]int{"a|part": 20}}, {Seconds: 200, Reached: map[string]int{"a|part": 70}}},
		Generators: map[string]*Totals{"dear": {Blocks: 80, Seconds: 400}, "thrifty": {Blocks: 10, Seconds: 2, Findings: 1}},
	}
	near := &Campaign{ID: "near", Reach: map[string]Reach{"a|part": {Blocks: 200, Reached: 5}}}
	text := string((&Contents{Campaigns: []*Campaign{far, near}}).Report(nil).Markdown())
	for _, want := range []string{
		"| part | after 10s | after 3m20s | at the end | of | share |", `| a\|part | 20 | 70 | 90 | 200 | 45% |`,
		"| thrifty | 2 | 10 | 5.0 | 1 | 1800 |\n| dear | 400 | 80 | 0.2 | 0 | 0 |",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	if blind := string((&Contents{Campaigns: []*Campaign{{ID: "blind"}}}).Report(nil).Markdown()); strings.Contains(blind, "Yield") {
		t.Errorf("a campaign that watched nothing has\n%s", blind)
	}
}
