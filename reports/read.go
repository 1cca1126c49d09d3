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
	"slices"
	"strings"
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
		c.addFinding(dir)
		return nil
	}
	findings, err := os.ReadDir(filepath.Join(dir, findingsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is neither a finding nor a folder that fuzz or triage wrote to", dir)
	}
	if err != nil {
		return err
	}
	for _, entry := range findings {
		if !entry.Type().IsRegular() {
			c.addFinding(filepath.Join(dir, findingsDir, entry.Name()))
		}
	}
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
			c.Campaigns = append(c.Campaigns, run)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (c *Contents) addFinding(dir string) {
	if f, err := readFinding(dir); err != nil {
		c.Skipped = append(c.Skipped, err)
	} else {
		c.Findings = append(c.Findings, f)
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
	if !f.Verdict.IsFinding() || f.Function == "" || !validID.MatchString(f.ID) {
		return nil, fmt.Errorf("%s: it lacks a verdict, a function or a usable id", path)
	}
	if f.Build == "" && f.Builtin == nil && len(f.Command) > 0 {
		f.Build = f.Command[0] // A record without a build names it there.
	}
	for _, name := range []fileName{originalFile, reducedFile} {
		if _, err := os.Stat(filepath.Join(dir, string(name))); err != nil {
			return nil, err
		}
	}
	return f, nil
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
	if !ok && f.Dir != "" {
		// A file that is required was seen to be there; one that is optional may not be.
		content, _ = os.ReadFile(filepath.Join(f.Dir, string(name)))
	}
	return content
}

// load brings all the finding's files into memory, so that it can be saved anywhere.
func (f *Finding) load() {
	for _, name := range []fileName{originalFile, afterFile, reducedFile, outputFile, assemblyFile, pairFile, driverFile, scriptFile, logFile} {
		if content := f.file(name); content != nil {
			f.files[name] = content
		}
	}
	f.Dir = ""
}
