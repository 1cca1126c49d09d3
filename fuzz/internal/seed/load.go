package seed

import (
	"context"
	"fmt"
	"io/fs"
	"path"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// Limits on what is read from a folder, which keep memory flat.
const (
	maxFileSize = 8 << 20
	maxSeeds    = 200_000
)

// Folder is the seeds in some .ll files.
type Folder struct {
	Seeds []*Seed
	// Files counts those that were read whole, and Skipped says why each other one was not.
	Files   int
	Skipped []error
}

// Load adds the seeds of one file of a tree, or of every .ll file below one of its folders.
func (f *Folder) Load(ctx context.Context, tree fs.FS, root string, release ir.Release) error {
	return fs.WalkDir(tree, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".ll" && name != root {
			return err
		}
		m, err := f.read(tree, name)
		if err != nil {
			f.Skipped = append(f.Skipped, err)
		} else {
			f.Files++
		}
		if m != nil {
			f.Add(All(m, release, SmallSize)...)
		}
		return ctx.Err()
	})
}

// Add adds seeds, as long as there is room.
func (f *Folder) Add(seeds ...*Seed) {
	f.Seeds = append(f.Seeds, seeds[:min(len(seeds), maxSeeds-len(f.Seeds))]...)
}

func (f *Folder) read(tree fs.FS, name string) (*ir.Module, error) {
	info, err := fs.Stat(tree, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s: not a regular file of at most %d MB", name, maxFileSize>>20)
	case len(f.Seeds) >= maxSeeds:
		return nil, fmt.Errorf("%s: there are %d seeds already", name, maxSeeds)
	}
	text, err := fs.ReadFile(tree, name)
	if err != nil {
		return nil, err
	}
	// What stands in for an unread function cannot be interpreted, and so is no seed.
	m, omitted, err := verify.ReadPartly(name, text)
	if err == nil && omitted.Unread != nil {
		return m, omitted.Unread
	}
	return m, err
}
