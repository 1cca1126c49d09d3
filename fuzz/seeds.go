package fuzz

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/irrefute/irrefute/corpus"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/text"
)

// ErrNoSeeds is the error of a corpus in which no function can be mutated.
var ErrNoSeeds = errors.New("no function there can be a seed")

func (r *run) loadSeeds(ctx context.Context) error {
	var shipped seed.Folder
	if err := shipped.Load(ctx, corpus.Seeds(), ".", r.Subject.Release()); err != nil {
		return err
	}
	r.shipped = shipped.Seeds
	for _, dir := range r.Corpus {
		folder, err := r.loadCorpus(ctx, dir)
		if err != nil {
			return err
		}
		note := fmt.Sprintf("%s: %s from %s", dir, text.Count(len(folder.Seeds), "seed"), text.Count(folder.Files, "file"))
		if n := len(folder.Skipped); n > 0 {
			note += fmt.Sprintf("; skipped %d, as in %v", n, folder.Skipped[0])
		}
		if r.note(note); len(folder.Seeds) == 0 {
			return fmt.Errorf("%s: %w", dir, ErrNoSeeds)
		}
		r.corpus = append(r.corpus, folder.Seeds...)
	}
	return nil
}

func (r *run) loadCorpus(ctx context.Context, path string) (folder seed.Folder, err error) {
	files, root := os.DirFS(path), "."
	switch info, err := os.Stat(path); {
	case err != nil:
		return folder, err
	case !info.IsDir() && llvm.IsSource(path):
		return r.sourceSeeds(ctx, path)
	case !info.IsDir():
		files, root = os.DirFS(filepath.Dir(path)), filepath.Base(path)
	}
	if err := folder.Load(ctx, files, root, r.Subject.Release()); err != nil {
		return folder, fmt.Errorf("%s: %w", path, err)
	}
	return folder, nil
}
