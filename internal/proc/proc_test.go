package proc

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(script string) Command { return Command{Path: "sh", Args: []string{"-c", script}} }

func TestRunReportsEachEnding(t *testing.T) {
	echo, slow, loud, greedy := shell("cat; echo oops >&2; exit 3"), shell("sleep 60 & wait"), shell("yes"), shell("read go; ulimit -d")
	echo.Stdin, slow.Time, loud.Output = []byte("hi"), 50*time.Millisecond, 100
	greedy.Stdin, greedy.Memory = []byte("\n"), 64<<20
	for name, c := range map[string]struct {
		cmd  Command
		want func(*Result) bool
	}{
		"exit":   {echo, func(r *Result) bool { return r.Exit == 3 && string(r.Stdout) == "hi" && string(r.Stderr) == "oops\n" }},
		"signal": {shell("kill -SEGV $$"), func(r *Result) bool { return r.Signal == syscall.SIGSEGV && !r.OK() }},
		"time":   {slow, func(r *Result) bool { return r.TimedOut && !r.OK() }},
		"flood":  {loud, func(r *Result) bool { return r.Flooded && len(r.Stdout) == 100 && !r.TimedOut }},
		"memory": {greedy, func(r *Result) bool { return r.OK() && string(r.Stdout) == "65536\n" }},
	} {
		r, err := Run(t.Context(), c.cmd)
		if err != nil || !c.want(r) {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}

func TestCancellationIsNotACrash(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if r, err := Run(ctx, shell("sleep 60")); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %+v, %v", r, err)
	}
}

func TestSessionHonoursItsDeadline(t *testing.T) {
	s, err := Start(t.Context(), Command{Path: "cat"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.Write([]byte("ping\n")); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(s)
	if line, err := lines.ReadString('\n'); line != "ping\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	if err := s.SetDeadline(time.Now()); err != nil {
		t.Fatal(err)
	}
	if _, err := lines.ReadString('\n'); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
}

func TestFindNamesThePackage(t *testing.T) {
	if _, err := Find("some-package", "no-such-tool"); err == nil || !strings.Contains(err.Error(), "install some-package") {
		t.Fatalf("got %v", err)
	}
}
