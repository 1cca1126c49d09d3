package reports

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// The folders of a store. Whatever is being written lies in scratchDir.
const (
	findingsDir  = "findings"
	campaignsDir = "campaigns"
	scratchDir   = ".tmp"
)

// Store is a folder of findings and campaign records. Several processes may share one.
type Store struct{ dir string }

// Create returns the store in dir, making it if need be, and clears away what
// a writer that was killed left half done.
func Create(dir string) (*Store, error) {
	s := &Store{dir}
	for _, sub := range []string{findingsDir, campaignsDir, scratchDir} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o777); err != nil {
			return nil, err
		}
	}
	entries, err := os.ReadDir(filepath.Join(dir, scratchDir))
	for _, entry := range entries {
		// A younger one may belong to another campaign that is still running.
		if info, statErr := entry.Info(); statErr == nil && time.Since(info.ModTime()) > time.Hour {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, scratchDir, entry.Name())))
		}
	}
	return s, err
}

// Save writes a finding. One that is there already is replaced, unless it has
// been through triage and f has not.
func (s *Store) Save(f *Finding) (err error) {
	final := filepath.Join(s.dir, findingsDir, f.ID)
	f.Gravity = f.Severity()
	if f.files[recordFile], err = marshal(f); err != nil {
		return err
	}
	f.files[reportFile] = []byte(f.markdown())
	draft, err := os.MkdirTemp(filepath.Join(s.dir, scratchDir), f.ID+"-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	// The folder itself is made inside, where it gets the usual permissions.
	staged := filepath.Join(draft, f.ID)
	if err := f.write(staged); err != nil {
		return fmt.Errorf("writing finding %s: %w", f.ID, err)
	}
	err = os.Rename(staged, final)
	if errors.Is(err, fs.ErrExist) {
		if old, damage := readFinding(final); damage == nil && old.Triage != nil && f.Triage == nil {
			err = nil
		} else {
			err = replaceDir(staged, final)
		}
	}
	f.Dir = final
	return err
}

func (f *Finding) write(dir string) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for name, content := range f.files {
		mode := fs.FileMode(0o666)
		if name == scriptFile {
			mode = 0o777
		}
		if err := writeSynced(filepath.Join(dir, string(name)), content, mode); err != nil {
			return err
		}
	}
	return nil
}

// replaceDir swaps two folders. Network file systems cannot, and there the
// files are replaced one by one, each whole, the record last.
func replaceDir(staged, final string) error {
	if unix.Renameat2(unix.AT_FDCWD, staged, unix.AT_FDCWD, final, unix.RENAME_EXCHANGE) == nil {
		return nil
	}
	entries, err := os.ReadDir(staged)
	for _, entry := range entries {
		if err == nil && entry.Name() != string(recordFile) {
			err = os.Rename(filepath.Join(staged, entry.Name()), filepath.Join(final, entry.Name()))
		}
	}
	if err != nil {
		return err
	}
	return os.Rename(filepath.Join(staged, string(recordFile)), filepath.Join(final, string(recordFile)))
}

// writeSynced reports a full disk now, rather than after the file has been put in place.
func writeSynced(path string, content []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

// WriteFile replaces a file of the store in one step. path is relative to the store.
func (s *Store) WriteFile(path string, content []byte) (err error) {
	draft, err := os.MkdirTemp(filepath.Join(s.dir, scratchDir), "file-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	staged := filepath.Join(draft, filepath.Base(path))
	if err := writeSynced(staged, content, 0o666); err != nil {
		return err
	}
	return os.Rename(staged, filepath.Join(s.dir, path))
}

func marshal[T *Finding | *Campaign](record T) ([]byte, error) {
	text, err := json.MarshalIndent(record, "", "  ")
	return append(text, '\n'), err
}
