package proc

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// mostLog is the size of a Log. What is written past that is lost.
const mostLog = 16 << 20

// Log is a child's standard error, kept in memory. Unlike a pipe it wakes no reader, and has all that was written by the time that the child answers.
type Log struct{ file *os.File }

// NewLog returns an empty log, which must be closed.
func NewLog() (*Log, error) {
	descriptor, err := unix.MemfdCreate("log", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	l := &Log{os.NewFile(uintptr(descriptor), "log")}
	if err = l.file.Truncate(mostLog); err == nil {
		_, err = unix.FcntlInt(uintptr(descriptor), unix.F_ADD_SEALS, unix.F_SEAL_GROW)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Take returns what has been written, and empties the log.
func (l *Log) Take() ([]byte, error) {
	size, err := l.file.Seek(0, io.SeekCurrent) // The child writes at the same offset.
	text := make([]byte, size)
	_, unread := l.file.ReadAt(text, 0)
	_, unwound := l.file.Seek(0, io.SeekStart)
	return text, errors.Join(err, unread, unwound)
}

// Close frees the log.
func (l *Log) Close() error { return l.file.Close() }
