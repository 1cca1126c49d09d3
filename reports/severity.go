package reports

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/check"
)

// Severity is what a finding means to a user of the compiler.
type Severity uint8

// The severities, from the least.
const (
	Crashes     Severity = iota // the compiler dies or hangs, so nobody is misled
	PoisonOnly                  // it takes poison or undef to see the difference
	WrongValue                  // ordinary inputs give a wrong result or effect
	WrongInReal                 // so they do in a program of C, C++ or Rust
)

var severityNames = []string{"crash", "poison", "value", "c"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText returns the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a name.
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, string(text))
	if i < 0 {
		return fmt.Errorf("%.20q is not a severity: use c, value, poison or crash", text)
	}
	*s = Severity(i)
	return nil
}

// Severity returns what the finding means. One that a script decided counts as a wrong value.
func (f *Finding) Severity() Severity {
	switch {
	case f.Verdict == check.Crash:
		return Crashes
	case f.Counterexample != nil && needsPoison(f.Counterexample) && !f.Whole:
		return PoisonOnly
	case f.FrontEnd != nil || f.Program != "":
		return WrongInReal
	}
	return WrongValue
}
