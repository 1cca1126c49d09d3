package proc

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// Log is a child's standard error, kept in memory. Unlike a pipe, it tells at any moment just how much has been written.
type Log struct{ file *os.File }

// NewLog returns an empty log, which must be closed.
func NewLog() (*Log, error) {
	descriptor, err := unix.MemfdCreate("log", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return &Log{os.NewFile(uintptr(descriptor), "log")}, nil
}

// Take returns what has been written, and empties the log.
func (l *Log) Take() ([]byte, error) {
	text, err := io.ReadAll(io.NewSectionReader(l.file, 0, MostLog))
	_, unwound := l.file.Seek(0, io.SeekStart) // The child writes at the same offset.
	return text, errors.Join(err, unwound, l.file.Truncate(0))
}

// Close frees the log.
func (l *Log) Close() error { return l.file.Close() }
