package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Session is a long-lived child that is spoken to through pipes. Its time
// limit is the deadline of each exchange: see SetDeadline.
type Session struct {
	cmd     *exec.Cmd
	in, out *os.File
	stderr  cappedBuffer
	kill    context.CancelFunc
	close   sync.Once
}

// Start starts c. The child lives until Close, or until ctx ends.
func Start(ctx context.Context, c Command) (*Session, error) {
	childIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	out, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, childIn.Close(), in.Close())
	}
	ctx, kill := context.WithCancel(ctx)
	s := &Session{cmd: command(ctx, c), in: in, out: out, stderr: cappedBuffer{limit: stderrLimit}, kill: kill}
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = childIn, childOut, &s.stderr
	err = errors.Join(start(s.cmd, c), childIn.Close(), childOut.Close(), s.SetDeadline(time.Now().Add(DefaultTime)))
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// PID returns the child's process ID.
func (s *Session) PID() int { return s.cmd.Process.Pid }

// Resident returns how many bytes of memory the child has that no file backs, or 0 if it has ended.
func (s *Session) Resident() uint64 {
	var size, resident, shared uint64
	pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", s.PID()))
	_, _ = fmt.Sscan(string(pages), &size, &resident, &shared)
	return (resident - shared) * uint64(os.Getpagesize())
}

// SetDeadline makes reads and writes fail with os.ErrDeadlineExceeded from t on.
func (s *Session) SetDeadline(t time.Time) error {
	return errors.Join(s.in.SetWriteDeadline(t), s.out.SetReadDeadline(t))
}

// Exchange calls talk, which asks the child something and reads its answer, under the limits of time and
// memory in c. If talk fails, the child has ended, and ended says how.
func (s *Session) Exchange(ctx context.Context, c Command, talk func() error) (ended *Result, err error) {
	var limit unix.Rlimit
	if unix.Prlimit(s.PID(), unix.RLIMIT_DATA, nil, &limit) == nil { // If not, it has ended.
		limit.Cur = min(c.Memory, limit.Max)
		_ = unix.Prlimit(s.PID(), unix.RLIMIT_DATA, &limit, nil)
	}
	if err := s.SetDeadline(time.Time{}); err != nil {
		return nil, err
	}
	before, _ := scheduled(s.PID())
	defer context.AfterFunc(ctx, s.kill)()
	watched, done := context.WithCancel(ctx)
	defer done()
	late := watch(watched, s.cmd.Process, c, s.kill)
	if talk() == nil && !late.Load() {
		return nil, ctx.Err()
	}
	// A child that is on its way out is left to say how.
	_ = unix.Waitid(unix.P_PID, s.PID(), &unix.Siginfo{}, unix.WEXITED|unix.WNOWAIT, nil)
	ended = s.End()
	ended.TimedOut, ended.CPU = late.Load(), ended.CPU-before
	return ended, ctx.Err()
}

// Write writes to the child's standard input.
func (s *Session) Write(p []byte) (int, error) { return s.in.Write(p) }

// Read reads the child's standard output.
func (s *Session) Read(p []byte) (int, error) { return s.out.Read(p) }

// Close kills the child and waits for it. It may be called again, and while
// another goroutine reads or writes.
func (s *Session) Close() {
	s.close.Do(func() {
		s.kill()
		// The child was killed, so these errors say nothing.
		_, _, _ = s.in.Close(), s.out.Close(), s.cmd.Wait()
	})
}

// End is Close, and says how the child ended: by SIGKILL, if it was still running.
func (s *Session) End() *Result {
	s.Close()
	r := &Result{Exit: -1, Signal: syscall.SIGKILL}
	if s.cmd.ProcessState != nil {
		r = ending(s.cmd.ProcessState)
	}
	r.Stderr = s.stderr.data
	return r
}
