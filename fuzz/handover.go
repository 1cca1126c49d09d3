package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/reports"
)

// handoverDir, below Out, has what one campaign hands on to the next: each arm's
// pool and pioneers, as a corpus like any other, and how far the enumeration has got.
const handoverDir = "corpus"

// enumerationFormat is the version of the enumeration's file.
const enumerationFormat = 1

// enumeration counts, by pipeline, the tiny functions that it has been given.
type enumeration struct {
	Format int               `json:"format"`
	Given  map[string]uint64 `json:"given"`
}

var notInFileName = regexp.MustCompile(`[^a-zA-Z0-9]+`)

func fileNameOf(name string) string {
	const longest = 100
	name = notInFileName.ReplaceAllString(name, "-")
	return name[:min(len(name), longest)]
}

// handoverFile returns a path below Out. Each shard has its own files.
func (r *run) handoverFile(name, extension string) string {
	if name = fileNameOf(name); r.Shard.Count > 1 {
		name += fmt.Sprintf(".%d-of-%d", r.Shard.Index, r.Shard.Count)
	}
	return filepath.Join(handoverDir, name+extension)
}

// isRepeatable reports whether the seed is to decide all, so that nothing may be handed on to this run.
func (r *run) isRepeatable() bool { return r.Seed != nil && r.Batches > 0 }

// remember writes what the next campaign in Out starts from.
func (r *run) remember() error {
	// It did not start from what is there, which may be worth far more.
	if _, err := os.Stat(filepath.Join(r.Out, handoverDir)); err == nil && r.isRepeatable() {
		return nil
	}
	if err := os.MkdirAll(filepath.Join(r.Out, handoverDir), 0o777); err != nil {
		return err
	}
	for _, a := range r.arms {
		m := ir.NewModule()
		for i, s := range a.pool.Seeds() {
			seed.Add(m, s.Function(), i)
		}
		if len(m.Functions) == 0 {
			continue
		}
		if err := r.store.WriteFile(r.handoverFile(a.String(), ".ll"), asm.Print(m)); err != nil {
			return err
		}
	}
	r.mu.Lock()
	text, err := json.Marshal(enumeration{enumerationFormat, r.record.Enumerated})
	r.mu.Unlock()
	return errors.Join(err, r.store.WriteFile(r.handoverFile("enumeration", ".json"), text), r.handOnPioneers())
}

// recall starts from what the last campaign in Out left.
func (r *run) recall(ctx context.Context) error {
	if r.isRepeatable() {
		return nil
	}
	afresh := func(err error) bool {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			r.note("starting afresh: " + err.Error())
		}
		return err != nil
	}
	for _, a := range r.arms {
		if m, err := check.Load(ctx, filepath.Join(r.Out, r.handoverFile(a.String(), ".ll")), nil); !afresh(err) {
			a.pool.Inherit(seed.All(m, a.settings.Release, seed.SmallSize))
		}
	}
	r.findBacklog()
	given, err := readEnumeration(filepath.Join(r.Out, r.handoverFile("enumeration", ".json")))
	if errors.Is(err, reports.ErrNewerFormat) {
		return err
	} else if !afresh(err) {
		// The record of a campaign that is being resumed is newer.
		maps.Copy(given, r.record.Enumerated)
		r.record.Enumerated = given
	}
	return ctx.Err()
}

func readEnumeration(path string) (map[string]uint64, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var e enumeration
	if err = json.Unmarshal(text, &e); e.Format > enumerationFormat {
		err = reports.ErrNewerFormat
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	given := map[string]uint64{}
	maps.Copy(given, e.Given)
	return given, nil
}
