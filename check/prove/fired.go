package prove

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/irrefute/irrefute/combine/rules"
)

const (
	firedFormat = 1
	firedFolder = "fired"
)

// Fired holds, by the name of a rule, the instances at which it has fired.
type Fired map[string][]string

type firedFile struct {
	Format int           `json:"format"`
	Counts []rules.Count `json:"counts"`
}

// RecordFired adds what fired in one run to a campaign's folder. Each run has a
// file of its own, so shards may share the folder.
func RecordFired(campaign string, counts []rules.Count) error {
	if len(counts) == 0 {
		return nil
	}
	return writeJSON(filepath.Join(campaign, firedFolder, rand.Text()+".json"), firedFile{firedFormat, counts})
}

// ReadFired merges what campaigns recorded.
func ReadFired(campaigns ...string) (Fired, error) {
	fired := Fired{}
	for _, campaign := range campaigns {
		entries, err := os.ReadDir(filepath.Join(campaign, firedFolder))
		if err != nil {
			return nil, fmt.Errorf("%s is not a campaign in which rules fired: %w", campaign, err)
		}
		for _, e := range entries {
			if filepath.Ext(e.Name()) != ".json" {
				continue
			}
			if err := fired.read(filepath.Join(campaign, firedFolder, e.Name())); err != nil {
				return nil, err
			}
		}
	}
	for name, instances := range fired {
		fired[name] = slices.Compact(slices.Sorted(slices.Values(instances)))
	}
	return fired, nil
}

func (f Fired) read(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var file firedFile
	if err := json.Unmarshal(text, &file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if file.Format != firedFormat {
		return fmt.Errorf("%s has format %d, and this irrefute reads format %d", path, file.Format, firedFormat)
	}
	for _, count := range file.Counts {
		f[count.Rule] = append(f[count.Rule], count.Instance)
	}
	return nil
}

func (f Fired) instances(r *rules.Rule) ([]rules.Instance, error) {
	var instances []rules.Instance
	for _, text := range f[r.Name()] {
		in, err := r.ParseInstance(text)
		if err != nil {
			return nil, fmt.Errorf("the rule has changed since it fired: %w", err)
		}
		instances = append(instances, in)
	}
	slices.SortStableFunc(instances, rules.Instance.Compare)
	return instances, nil
}
