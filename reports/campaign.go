package reports

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/irrefute/irrefute/check"
)

// campaignFormat is the version of the campaign records that are written.
const campaignFormat = 1

// Campaign is the record of one run of a campaign, in campaigns/ID.json.
type Campaign struct {
	Format  int       `json:"format"`
	ID      string    `json:"id"`
	Subject string    `json:"subject"`
	Seed    uint64    `json:"seed"`
	Shard   string    `json:"shard,omitempty"`
	Started time.Time `json:"started"`
	// Scope has the pipelines, targets, arguments and generators that were named.
	Scope string `json:"scope,omitempty"`
	// Next is the first batch that is not yet done, at which a later run can resume.
	Next uint64 `json:"next"`
	// Enumerated counts, by pipeline, the tiny functions that it has been given.
	Enumerated map[string]uint64 `json:"enumerated,omitempty"`
	// Finished is set unless the run waits to be resumed, or is still going.
	Finished bool `json:"finished"`
	// Ending is empty while it runs, and until a run that was killed is resumed.
	Ending Ending `json:"ending,omitempty"`
	// Planned is the time that it was given, in seconds, and Arms are the pipelines and targets that it was to test.
	Planned float64  `json:"planned,omitempty"`
	Arms    []string `json:"arms,omitempty"`
	running bool

	Totals
	// Experiments has the totals of each pipeline and target, and Generators those of each source of programs.
	Experiments map[string]*Totals `json:"experiments"`
	Generators  map[string]*Totals `json:"generators"`
	// Mutators has those of each kind of mutation, over the functions that it had a part in.
	Mutators map[string]*Totals `json:"mutators,omitempty"`
	// Reach has that of each part of LLVM, if its coverage was watched.
	Reach map[string]Reach `json:"reach,omitempty"`
	// Timeline has the totals so far, at intervals that grow so that it stays short.
	Timeline []Moment `json:"timeline"`
	// Exercised counts the instructions checked: by opcode or intrinsic, then by kind of type or flag.
	Exercised map[string]map[string]int `json:"exercised"`
	// Unstored counts, by signature, the findings that were too like earlier ones to keep.
	Unstored map[string]int `json:"unstored,omitempty"`
}

// Ending is how a campaign ended.
type Ending string

// The endings.
const (
	Completed   Ending = "completed"
	Interrupted Ending = "interrupted"
	Failed      Ending = "failed"
	Killed      Ending = "killed"
	Running     Ending = "running"
)

// State returns how the campaign ended, even if it had no chance to say.
func (c *Campaign) State() Ending {
	switch {
	case c.Ending != "":
		return c.Ending
	case c.running:
		return Running
	case c.Finished:
		return Completed
	}
	return Killed
}

// Totals count functions.
type Totals struct {
	Generated int `json:"generated"`
	// Checked functions had a proof, or a defined run with something to compare.
	Checked int `json:"checked"`
	// Changed of the Optimized functions were changed by the optimizer.
	Optimized int `json:"optimized"`
	Changed   int `json:"changed"`
	Findings  int `json:"findings"`
	// Blocks counts those of LLVM's machine code that the functions were the first to reach.
	Blocks   int                   `json:"blocks,omitempty"`
	Seconds  float64               `json:"seconds"`
	Verdicts map[check.Verdict]int `json:"verdicts"`
}

// Add adds other totals to t.
func (t *Totals) Add(other Totals) {
	t.Generated += other.Generated
	t.Checked += other.Checked
	t.Optimized += other.Optimized
	t.Changed += other.Changed
	t.Findings += other.Findings
	t.Blocks += other.Blocks
	t.Seconds += other.Seconds
	if t.Verdicts == nil {
		t.Verdicts = map[check.Verdict]int{}
	}
	for verdict, n := range other.Verdicts {
		t.Verdicts[verdict] += n
	}
}

// Moment is the totals of a campaign at some time after its start.
type Moment struct {
	Seconds  float64 `json:"seconds"`
	Checked  int     `json:"checked"`
	Findings int     `json:"findings"`
	// Reached counts the blocks by part of LLVM.
	Reached map[string]int `json:"reached,omitempty"`
}

// SaveCampaign writes a campaign's record, in the place of any earlier one with its ID.
func (s *Store) SaveCampaign(c *Campaign) error {
	c.Format = campaignFormat
	text, err := marshal(c)
	if err != nil {
		return err
	}
	return s.WriteFile(filepath.Join(campaignsDir, c.ID+".json"), text)
}

func lockPath(dir, id string) string {
	return filepath.Join(dir, campaignsDir, filepath.Base(id)+".lock")
}

func isLocked(dir, id string) bool {
	file, err := os.Open(lockPath(dir, id))
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it is only a lock
	return errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB), unix.EWOULDBLOCK)
}

// Lock marks a campaign as running, until the lock is closed or this process
// dies. It fails if another process holds it.
func (s *Store) Lock(id string) (io.Closer, error) {
	file, err := os.OpenFile(lockPath(s.dir, id), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	// Some cluster file systems have no locks; there, every campaign counts as stopped.
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
