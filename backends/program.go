package backends

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/irrefute/irrefute/backends/internal/confine"
	"github.com/irrefute/irrefute/internal/proc"
)

// Host returns the target of a triple, or why whole programs for it cannot be run here.
func Host(triple string) (Target, error) {
	t, err := ParseTarget(triple)
	if err != nil || t.Name != "x86-64" || runtime.GOARCH != "amd64" {
		return t, fmt.Errorf("programs are only run for x86-64 Linux, on such a host; this one is for %q", triple)
	}
	return t, Confinable()
}

// ProgramEnd is what a whole program did.
type ProgramEnd struct {
	Stdout, Stderr string
	// How says how it ended, as in "exited with status 0".
	How string
	// Finished is false if it was stopped, for its time or for the length of its output.
	Finished bool
	CPU      time.Duration
}

// RunProgram runs a static executable for the host, confined, with no arguments and no input.
func RunProgram(ctx context.Context, path string, limit time.Duration) (ProgramEnd, error) {
	if err := Confinable(); err != nil {
		return ProgramEnd{}, err
	}
	const mostOutput = 64 << 20
	r, err := proc.Run(ctx, confine.Program(proc.Command{Path: "./" + filepath.Base(path), Dir: filepath.Dir(path), Time: limit, Output: mostOutput}))
	if err != nil {
		return ProgramEnd{}, err
	}
	if cause, failed := strings.CutPrefix(string(r.Stderr), confine.LaunchFailure); failed {
		return ProgramEnd{}, fmt.Errorf("the program did not start: %s", strings.TrimSpace(cause))
	}
	return ProgramEnd{Stdout: string(r.Stdout), Stderr: string(r.Stderr), How: r.Status(), Finished: !r.TimedOut && !r.Flooded, CPU: r.CPU}, nil
}
