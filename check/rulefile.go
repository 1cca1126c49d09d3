package check

import (
	"io"
	"os"

	"github.com/irrefute/irrefute/combine/rules"
)

// RuleFile is a user's file of rewrite rules. A finding keeps the text, so that
// it can be replayed after the file has changed.
type RuleFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// ReadRuleFiles reads files of rules, without parsing them.
func ReadRuleFiles(paths []string) ([]RuleFile, error) {
	var files []RuleFile
	for _, path := range paths {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		// One byte too many is enough for the parser to refuse the file.
		text, err := io.ReadAll(io.LimitReader(f, rules.MaxBytes+1))
		_ = f.Close()
		if err != nil {
			return nil, err
		}
		files = append(files, RuleFile{path, string(text)})
	}
	return files, nil
}

// Rules compiles the file.
func (f RuleFile) Rules() ([]*rules.Rule, error) { return rules.Parse(f.Path, []byte(f.Text)) }
