// Package proc runs child processes. Every child has a memory limit, ends
// with its context, and is killed by the kernel when we die.
package proc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Limits that apply where a Command leaves them zero.
const (
	DefaultTime   = time.Minute
	DefaultMemory = 2 << 30
	DefaultOutput = 1 << 30
	// MostMemory is the limit of a session whose exchanges each set their own.
	MostMemory = 8 << 30

	stderrLimit = 1 << 20
)

// Command is a program to run, and its limits.
type Command struct {
	Path  string
	Args  []string
	Env   []string // added to our own environment
	Dir   string
	Stdin []byte
	Files []*os.File // open in the child, from descriptor 3 on
	// Log, unless nil, takes the child's standard error.
	Log *Log

	Time   time.Duration // not counting the wait for a core; Run only
	Memory uint64        // bytes of private writable memory
	Output int           // bytes of standard output; Run only
	// LastWords makes Run abort a child that is out of time, and wait a moment
	// before it kills it, so that a crash handler can say where it was.
	LastWords bool
}

// Result is how a child ended.
type Result struct {
	Stdout, Stderr []byte
	Exit           int            // -1 after a signal
	Signal         syscall.Signal // 0 after a normal exit
	TimedOut       bool
	Flooded        bool // it wrote more than Command.Output
	CPU            time.Duration
}

// OK reports whether the child exited by itself with status 0.
func (r *Result) OK() bool { return r.Exit == 0 && !r.TimedOut && !r.Flooded }

// Status describes the ending for a person.
func (r *Result) Status() string {
	switch {
	case r.TimedOut:
		return "ran out of time"
	case r.Flooded:
		return "wrote too much output"
	case r.Signal != 0:
		return fmt.Sprintf("was killed by signal %d (%v)", r.Signal, r.Signal)
	}
	return fmt.Sprintf("exited with status %d", r.Exit)
}

// Run runs c to its end. A child that fails is a Result; the error is for a
// child that could not start, or a ctx that ended.
func Run(ctx context.Context, c Command) (*Result, error) {
	if c.Time == 0 {
		c.Time = DefaultTime
	}
	if c.Output == 0 {
		c.Output = DefaultOutput
	}
	limited, stop := context.WithCancel(ctx)
	defer stop()
	stdout := &cappedBuffer{limit: c.Output, onFull: stop}
	stderr := &cappedBuffer{limit: stderrLimit}
	cmd := command(limited, c)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	if err := start(cmd, c); err != nil {
		return nil, err
	}
	late := watch(limited, cmd.Process, c, stop)
	err := cmd.Wait()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	state := cmd.ProcessState
	if state == nil {
		return nil, err
	}
	r := ending(state)
	r.Stdout, r.Stderr, r.Flooded = stdout.data, stderr.data, stdout.full
	r.TimedOut = late.Load() && !state.Success()
	return r, nil
}

func ending(state *os.ProcessState) *Result {
	r := &Result{Exit: state.ExitCode(), CPU: state.UserTime() + state.SystemTime()}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		r.Signal = status.Signal()
	}
	return r
}

// cappedBuffer keeps the first limit bytes and discards the rest.
type cappedBuffer struct {
	data   []byte
	limit  int
	full   bool
	onFull func()
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	room := b.limit - len(b.data)
	b.data = append(b.data, p[:min(room, len(p))]...)
	if len(p) > room && !b.full {
		b.full = true
		if b.onFull != nil {
			b.onFull()
		}
	}
	return len(p), nil
}

// MissingError says that a tool is not installed, and how to get it.
type MissingError struct {
	Tool    string
	Package string // the Debian package
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("%s was not found; install it with: apt-get install %s", e.Tool, e.Package)
}

// Find returns the path of the first of names that is on PATH, or a
// *MissingError that names the Debian package pkg.
func Find(pkg string, names ...string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", &MissingError{Tool: names[0], Package: pkg}
}
