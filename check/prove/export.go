package prove

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir/asm"
)

// EmitTests writes the instances of each rule into dir as pairs of @src and
// @tgt: one file for each rule and data layout.
func (p *Prover) EmitTests(dir string, list []*rules.Rule) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	taken := map[string]int{}
	for _, r := range list {
		instances, err := p.Instances(r)
		if err != nil {
			return err
		}
		for _, m := range rules.Obligations(instances) {
			name := strings.ReplaceAll(r.Name(), "/", ".")
			if taken[name]++; taken[name] > 1 {
				name = fmt.Sprintf("%s+%d", name, taken[name])
			}
			content := fmt.Appendf(nil, "%s\n\n%s", text.Indent(strings.TrimSpace(r.String()), "; "), asm.Print(m))
			if err := os.WriteFile(filepath.Join(dir, name+".ll"), content, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a test case for each result, which fails unless the rule passed.
func WriteJUnit(w io.Writer, results []Result) error {
	suite, total := junitSuite{Name: "irrefute prove", Tests: len(results)}, 0.0
	for _, r := range results {
		c := junitCase{Name: r.Rule, Class: cmp.Or(r.Family, r.File), File: r.File, Line: r.Line, Time: fmt.Sprintf("%.3f", r.Seconds)}
		if r.Passed() {
			c.Output = r.String()
		} else {
			c.Failure = &junitFailure{string(r.Verdict), r.String()}
			suite.Failures++
		}
		suite.Cases, total = append(suite.Cases, c), total+r.Seconds
	}
	suite.Time = fmt.Sprintf("%.3f", total)
	body, err := xml.MarshalIndent(suite, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, body)
	}
	return err
}
