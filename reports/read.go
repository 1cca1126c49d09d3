package reports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/ordered"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// Contents is what some stores hold.
type Contents struct {
	// Findings has each finding once, the oldest first.
	Findings  []*Finding
	Campaigns []*Campaign
	// Skipped names each finding or record that is damaged, or of a newer format.
	Skipped []error
}

// ErrNewerFormat is in the error for something that a later irrefute wrote.
var ErrNewerFormat = errors.New("it needs a newer irrefute")

// Read reads stores, or the folders of single findings.
func Read(dirs ...string) (*Contents, error) {
	c := &Contents{}
	for _, dir := range dirs {
		if err := c.read(dir); err != nil {
			return nil, err
		}
	}
	// Of two copies of a finding, one that has been through triage is kept.
	best := map[string]*Finding{}
	for _, f := range c.Findings {
		if old := best[f.ID]; old == nil || old.Triage == nil && f.Triage != nil {
			best[f.ID] = f
		}
	}
	c.Findings = slices.DeleteFunc(c.Findings, func(f *Finding) bool { return best[f.ID] != f })
	slices.SortStableFunc(c.Findings, func(a, b *Finding) int { return a.Found.Compare(b.Found) })
	seen := map[string]bool{}
	c.Campaigns = slices.DeleteFunc(c.Campaigns, func(run *Campaign) bool {
		again := seen[run.ID]
		seen[run.ID] = true
		return again
	})
	return c, nil
}

// IsFinding reports whether dir is the folder of one finding.
func IsFinding(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, string(recordFile)))
	return err == nil
}

func (c *Contents) read(dir string) error {
	if IsFinding(dir) {
		c.addFindings(dir)
		return nil
	}
	findings, err := os.ReadDir(filepath.Join(dir, findingsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is neither a finding nor a folder that fuzz or triage wrote to", dir)
	}
	if err != nil {
		return err
	}
	var folders []string
	for _, entry := range findings {
		if !entry.Type().IsRegular() {
			folders = append(folders, filepath.Join(dir, findingsDir, entry.Name()))
		}
	}
	c.addFindings(folders...)
	records, err := os.ReadDir(filepath.Join(dir, campaignsDir))
	for _, entry := range records {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		run := &Campaign{}
		if err := readRecord(filepath.Join(dir, campaignsDir, entry.Name()), campaignFormat, run); err != nil {
			c.Skipped = append(c.Skipped, err)
		} else {
			run.ID = strings.TrimSuffix(entry.Name(), ".json")
			run.running = run.Ending == "" && isLocked(dir, run.ID)
			c.Campaigns = append(c.Campaigns, run)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (c *Contents) addFindings(dirs ...string) {
	type read struct {
		*Finding
		err error
	}
	for r := range ordered.Map(dirs, runtime.GOMAXPROCS(0), func(dir string) read {
		f, err := readFinding(dir)
		return read{f, err}
	}) {
		if r.err != nil {
			c.Skipped = append(c.Skipped, r.err)
		} else {
			c.Findings = append(c.Findings, r.Finding)
		}
	}
}

// An ID becomes the name of a folder.
var validID = regexp.MustCompile(`^\w[\w.-]*$`)

func readFinding(dir string) (*Finding, error) {
	f := &Finding{Dir: dir, ID: filepath.Base(dir), files: files{}}
	path := filepath.Join(dir, string(recordFile))
	if err := readRecord(path, findingFormat, f); err != nil {
		return nil, err
	}
	if !f.Verdict.IsFinding() || f.Function == "" || !validID.MatchString(f.ID) || !validProgram.MatchString(string(f.Program)) {
		return nil, fmt.Errorf("%s: it lacks a verdict, a function or a usable id", path)
	}
	if f.Build == "" && f.Builtin == nil && len(f.Command) > 0 {
		f.Build = f.Command[0] // A record without a build names it there.
	}
	return f, f.readCases()
}

// readCases makes sure that the finding's IR is whole, and notes its evidence.
func (f *Finding) readCases() error {
	_, reduced := f.reduced()
	modules := map[fileName]*ir.Module{}
	for i, name := range []fileName{originalFile, reducedFile, outputFile} {
		path, function := filepath.Join(f.Dir, string(name)), []string{f.Function, reduced, ""}[i]
		text, err := check.ReadText(path)
		if name == outputFile && errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err == nil {
			modules[name], err = asm.Parse(path, text)
		}
		// A fault of irrefute's own may have no program.
		if err == nil && function != "" && f.Test == "" && modules[name].Function(function) == nil {
			err = fmt.Errorf("%s does not define @%s", path, function)
		}
		if err != nil {
			return err
		}
	}
	f.identify(modules[reducedFile], modules[outputFile])
	return nil
}

// readRecord checks the version first, since a newer record may not decode as ours.
func readRecord[T *Finding | *Campaign](path string, format int, into T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var header struct{ Format int }
	switch err := json.Unmarshal(text, &header); {
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case header.Format > format:
		return fmt.Errorf("%s: format %d is past %d: %w", path, header.Format, format, ErrNewerFormat)
	case header.Format < 1:
		return fmt.Errorf("%s: it names no format", path)
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// file returns one of the finding's files, reading it if need be; nil if there is none.
func (f *Finding) file(name fileName) []byte {
	content, ok := f.files[name]
	if !ok && f.Dir != "" && name != "" {
		// A file that is required was seen to be there; one that is optional may not be.
		content, _ = os.ReadFile(filepath.Join(f.Dir, string(name)))
	}
	return content
}

// load brings all the finding's files into memory, so that it can be saved anywhere.
func (f *Finding) load() {
	for _, name := range []fileName{originalFile, afterFile, reducedFile, outputFile, assemblyFile, pairFile, driverFile, scriptFile, logFile, f.Program} {
		if content := f.file(name); content != nil {
			f.files[name] = content
		}
	}
	f.Dir = ""
}
