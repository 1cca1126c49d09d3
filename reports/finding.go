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
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/reports/internal/cause"
)

// findingFormat is the version of finding.json that is written.
const findingFormat = 1

// Finding is one miscompile or crash. Its fields are those of finding.json.
type Finding struct {
	Format  int           `json:"format"`
	ID      string        `json:"id"`
	Verdict check.Verdict `json:"verdict"`
	// Gravity is only written; Severity works it out afresh.
	Gravity Severity  `json:"severity"`
	Found   time.Time `json:"found"`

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
	// Whole is set if a run of a whole program showed the fault.
	Whole bool `json:"whole,omitempty"`
	// Program names the file of C, C++ or Rust in the finding's folder that shows the fault, if there is one.
	Program fileName `json:"program,omitempty"`
	// Clang is the command that gets the program wrong, if irrefute wrote that.
	Clang []string `json:"clang,omitempty"`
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
	Dir      string `json:"-"`
	files    files
	identity identity
}

// Triage is what reducing and bisecting a finding showed.
type Triage struct {
	// The experiment shows the fault in Function of reduced.ll.
	check.Experiment
	Function string `json:"function"`
	// Pass is the one at fault, if that is known.
	Pass string `json:"pass,omitempty"`
	// Range has the passes of which one is at fault, if the steps between them cannot be judged.
	Range []string `json:"range,omitempty"`
	// Kinds are the kinds of instruction, of flag on them, and of unusual type in reduced.ll.
	Kinds []string `json:"kinds,omitempty"`
	// Before and After count the instructions of original.ll and reduced.ll.
	Before int `json:"before"`
	After  int `json:"after"`
	// Interrupted is set if the work was cut short; Flaky, if the fault does not show every time.
	Interrupted bool `json:"interrupted,omitempty"`
	Flaky       bool `json:"flaky,omitempty"`
	// RareInput is set if the inputs that a check chooses afresh were not seen to show the fault.
	RareInput bool `json:"rare_input,omitempty"`
	// WrongIn and RightIn are the installed releases that have the fault, and that do not.
	WrongIn []ir.Release `json:"wrong_in,omitempty"`
	RightIn []ir.Release `json:"right_in,omitempty"`
	// StockIsRight is set if the subject is not the installed build of its release, and that one lacks the fault.
	StockIsRight bool `json:"stock_is_right,omitempty"`
	// Tried says, of known reproducers that the case looks like, whether they fail in this experiment too.
	Tried map[string]bool `json:"tried,omitempty"`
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
	f := &Finding{
		Format: findingFormat, Verdict: r.Verdict, Found: time.Now().UTC().Truncate(time.Second), Baseline: r.Baseline, Experiment: e,
		Function: r.Function, Stage: r.Stage, Batched: r.Batched, Whole: r.Counterexample != nil && r.Counterexample.Whole,
		files: files{originalFile: asm.Print(r.Source)},
	}
	f.record(subject)
	if r.Stage != "" {
		// Where the backend of a chain went wrong, the source is what the optimizer made.
		f.Experiment = e.Only(r.Stage)
	} else if r.Output != nil {
		f.files[afterFile] = asm.Print(r.Output)
	}
	identity := fmt.Sprintf("%q %q %q %s %s", f.Subject, f.Function, fmt.Sprintf("%#v", f.Experiment), f.files[originalFile], f.files[afterFile])
	f.ID = fmt.Sprintf("%x", sha256.Sum256([]byte(identity)))[:12]
	if r.Verdict == check.Crash && r.Source.Function(r.Function) != nil {
		f.Signature = newSignature(place(f.Experiment, ""), r)
	}
	f.show(r)
	return f
}

// record notes which compiler the finding is about.
func (f *Finding) record(subject check.Subject) {
	f.Subject, f.Origin, f.Release = subject.Name(), check.TraitsOf(subject).Origin, subject.Release()
	f.Version = cmp.Or(f.Version, f.Subject)
}

// KeepProgram gives the finding a copy of the source file that shows the fault, if that can still be read.
func (f *Finding) KeepProgram(path string) {
	name := "program" + filepath.Ext(path)
	if text, err := check.ReadText(path); err == nil && validProgram.MatchString(name) {
		f.Program, f.files[fileName(name)] = fileName(name), text
	}
}

var validProgram = regexp.MustCompile(`^(?:program\.[\w+]+)?$`)

// conclude records the end of triage; place is what the signature blames.
func (f *Finding) conclude(t *Triage, place string, r check.Result) {
	source := r.Source.Function(r.Function)
	t.Kinds = slices.Sorted(slices.Values(slices.AppendSeq(cause.Types(source), maps.Keys(cause.Kinds(source)))))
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
	f.identify(r.Source, nil)
	if r.Output != nil && r.Verdict == check.Wrong && r.Stage != check.Backend {
		f.identify(r.Source, r.Output)
		f.files[outputFile] = asm.Print(r.Output)
		if r.Counterexample == nil || !r.Counterexample.Whole {
			f.files[pairFile] = asm.Print(pair(r))
		}
	}
	f.Gravity = f.Severity()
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
	if c.files = (files{}); c.Counterexample != nil {
		c.Counterexample = &check.Counterexample{Check: f.Counterexample.Check, Undef: needsPoison(f.Counterexample)}
	}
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
