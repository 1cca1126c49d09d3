// Package reports turns a wrong result into a report that a maintainer
// accepts. It keeps findings on disk; reduces, bisects and groups them; and
// renders them as Markdown and HTML. Nothing is ever sent anywhere.
//
// A finding is a folder that appears, and is replaced, in one step: whoever
// reads it, whenever its writer died, sees all of it or nothing.
package reports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/meaning"
)

// findingFormat is the version of finding.json that is written.
const findingFormat = 1

// Finding is one miscompile or crash. Its fields are those of finding.json.
type Finding struct {
	Format  int           `json:"format"`
	ID      string        `json:"id"`
	Verdict check.Verdict `json:"verdict"`
	Found   time.Time     `json:"found"`

	// Subject is the compiler's name, and Release is the IR that it reads.
	Subject string `json:"subject"`
	check.Origin
	Release ir.Release `json:"release"`
	// Baseline names the other build that fails in the same way, if one was tried and does.
	Baseline string `json:"baseline,omitempty"`

	// The experiment shows the fault in Function of original.ll. It is empty
	// for a comparison of two files, of which the second is after.ll.
	check.Experiment
	Function string      `json:"function"`
	Stage    check.Stage `json:"stage,omitempty"`
	// Batched is set if the fault shows only beside the other functions of original.ll.
	Batched bool `json:"batched,omitempty"`
	// Test is the user's script that decided what shows the fault, if one did.
	Test string `json:"test,omitempty"`
	// FrontEnd is the command that made original.ll of a source file, or the IR that was optimized into it.
	FrontEnd []string `json:"front_end,omitempty"`
	// Seed is that of the campaign, and Generator made the program.
	Seed      uint64 `json:"seed"`
	Generator string `json:"generator,omitempty"`
	// From is the test, with its RUN line, that a review started from.
	From string `json:"from,omitempty"`

	// Reason, Counterexample and Command are about reduced.ll.
	Reason         string                `json:"reason"`
	Counterexample *check.Counterexample `json:"counterexample,omitempty"`
	Command        []string              `json:"command,omitempty"`

	// Triage is nil while reduced.ll is still a copy of original.ll.
	Triage *Triage `json:"triage,omitempty"`
	// Signature is what the finding is grouped by; before triage, it is that of
	// a reduced finding that this one resembles, if there is one.
	Signature Signature `json:"signature,omitzero"`

	// Dir is the folder that the finding was read from, or last written to.
	Dir   string `json:"-"`
	files files
}

// Triage is what reducing and bisecting a finding showed.
type Triage struct {
	// The experiment shows the fault in Function of reduced.ll.
	check.Experiment
	Function string `json:"function"`
	// Pass is the one at fault, if that is known.
	Pass string `json:"pass,omitempty"`
	// Kinds are the kinds of instruction, of flag on them, and of unusual type in reduced.ll.
	Kinds []string `json:"kinds,omitempty"`
	// Before and After count the instructions of original.ll and reduced.ll.
	Before int `json:"before"`
	After  int `json:"after"`
	// Interrupted is set if the work was cut short; Flaky, if the fault does not show every time.
	Interrupted bool `json:"interrupted,omitempty"`
	Flaky       bool `json:"flaky,omitempty"`
	// WrongIn and RightIn are the installed releases that have the fault, and that do not.
	WrongIn []ir.Release `json:"wrong_in,omitempty"`
	RightIn []ir.Release `json:"right_in,omitempty"`
}

// fileName is the name of a file in a finding's folder.
type fileName string

const (
	recordFile   fileName = "finding.json"
	originalFile fileName = "original.ll"
	afterFile    fileName = "after.ll"
	reducedFile  fileName = "reduced.ll"
	outputFile   fileName = "output.ll"
	assemblyFile fileName = "output.s"
	pairFile     fileName = "pair.ll"
	driverFile   fileName = "driver.ll"
	scriptFile   fileName = "reproduce.sh"
	logFile      fileName = "crash.log"
	reportFile   fileName = "report.md"
)

type files map[fileName][]byte

// NewFinding records a result that is wrong or a crash, as it was found.
func NewFinding(subject check.Subject, e check.Experiment, r check.Result) *Finding {
	name := subject.Name()
	f := &Finding{
		Format: findingFormat, Verdict: r.Verdict, Found: time.Now().UTC().Truncate(time.Second),
		Subject: name, Origin: check.TraitsOf(subject).Origin, Release: subject.Release(), Baseline: r.Baseline, Experiment: e,
		Function: r.Function, Stage: r.Stage, Batched: r.Batched,
		files: files{originalFile: asm.Print(r.Source)},
	}
	f.Version = cmp.Or(f.Version, name)
	if r.Stage != "" {
		// Where the backend of a chain went wrong, the source is what the optimizer made.
		f.Experiment = e.Only(r.Stage)
	} else if r.Output != nil {
		f.files[afterFile] = asm.Print(r.Output)
	}
	identity := fmt.Sprintf("%q %q %q %s %s", name, f.Function, fmt.Sprintf("%#v", f.Experiment), f.files[originalFile], f.files[afterFile])
	f.ID = fmt.Sprintf("%x", sha256.Sum256([]byte(identity)))[:12]
	f.show(r)
	return f
}

// conclude records the end of triage; place is what the signature blames.
func (f *Finding) conclude(t *Triage, place string, r check.Result) {
	t.Kinds = slices.Sorted(maps.Keys(featuresOf(r.Source, r.Function)))
	f.Triage, f.Signature = t, newSignature(place, r)
	f.show(r)
}

// show makes a result the one that the finding presents.
func (f *Finding) show(r check.Result) {
	f.Reason, f.Counterexample, f.Command = r.Reason, r.Counterexample, r.Command
	f.files[reducedFile] = asm.Print(r.Source)
	for _, name := range []fileName{outputFile, assemblyFile, pairFile, driverFile, scriptFile, logFile} {
		delete(f.files, name)
	}
	if r.Log != "" {
		f.files[logFile] = []byte(r.Log)
	}
	if r.Output != nil && r.Verdict == check.Wrong && r.Stage != check.Backend {
		f.files[outputFile] = asm.Print(r.Output)
		if r.Counterexample == nil || !r.Counterexample.Whole {
			f.files[pairFile] = asm.Print(pair(r))
		}
	}
	f.addReproducer(r)
}

// Bytes returns the size of the files that the finding holds in memory.
func (f *Finding) Bytes() (n int) {
	for _, content := range f.files {
		n += len(content)
	}
	return n
}

// Outline returns what it takes to group the finding, which is little enough to keep thousands.
func (f *Finding) Outline() *Finding {
	c := *f
	c.files, c.Counterexample = files{}, nil
	return &c
}

// Copy returns a finding that can be triaged while this one is being read.
func (f *Finding) Copy() *Finding {
	c := *f
	c.files = maps.Clone(f.files)
	return &c
}

// IsReduced reports whether the finding has been through all of triage.
func (f *Finding) IsReduced() bool { return f.Triage != nil && !f.Triage.Interrupted }

// reduced returns the experiment that shows the fault in reduced.ll, and the function that it shows in.
func (f *Finding) reduced() (check.Experiment, string) {
	if f.Triage != nil {
		return f.Triage.Experiment, f.Triage.Function
	}
	return f.Experiment, f.Function
}

// pair returns a module in which the source of a result is @src, and what the optimizer made of it @tgt.
func pair(r check.Result) *ir.Module {
	m := r.Source.Extract(meaning.Roots(r.Source.Function(r.Function))...)
	after := r.Output.Extract(meaning.Roots(r.Output.Function(r.Function))...)
	name := func(m *ir.Module, to string) {
		f := m.Function(r.Function)
		for _, reserved := range []string{"src", "tgt"} {
			if other := m.Lookup(reserved); other != nil && other != f {
				m.Rename(other, "not."+reserved)
			}
		}
		m.Rename(f, to)
	}
	name(m, "src")
	name(after, "tgt")
	// The two sides share the variables that both have, alike.
	m.Include(after, ".tgt", func(own, other ir.Symbol) bool {
		a, aOK := own.(*ir.Global)
		b, bOK := other.(*ir.Global)
		return aOK && bOK && ir.SameShape(a.ValueType, b.ValueType) || own.IsDeclaration() && other.IsDeclaration()
	})
	m.Rename(m.Function("tgt.tgt"), "tgt")
	return m
}
