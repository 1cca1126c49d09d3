package confine

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
)

func run(t *testing.T, c proc.Command) *proc.Result {
	t.Helper()
	r, err := proc.Run(t.Context(), Command(c))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestLandlockGuardsFilesBeforeTheSeal(t *testing.T) {
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION); errno != 0 {
		t.Skip("Landlock:", errno)
	}
	path := filepath.Join(t.TempDir(), "new")
	r := run(t, proc.Command{Path: testenv.Tool(t, "tee"), Args: []string{path}, Stdin: []byte("ran")})
	if _, err := os.Stat(path); err == nil || string(r.Stdout) != "ran" {
		t.Errorf("the file's error is %v; the child said %q and %q", err, r.Stdout, r.Stderr)
	}
}

func TestOnlyPassedFilesAreInherited(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	leaked, err := unix.Open(path, unix.O_CREAT|unix.O_RDWR, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Close(leaked) })
	passed, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = passed.Close() })
	// A low descriptor would be overwritten by the one that is passed.
	high, err := unix.FcntlInt(uintptr(leaked), unix.F_DUPFD, 50)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Close(high) })
	r := run(t, proc.Command{Path: testenv.Tool(t, "readlink"), Args: []string{"/proc/self/fd/3", "/proc/self/fd/" + strconv.Itoa(high)}, Files: []*os.File{passed}})
	if got := strings.TrimSpace(string(r.Stdout)); got != os.DevNull {
		t.Errorf("the child has %q open, and says %q", got, r.Stderr)
	}
}

func TestAProgramThatCannotStartIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent")
	if r := run(t, proc.Command{Path: path}); r.OK() || !strings.Contains(string(r.Stderr), path) {
		t.Errorf("it %s, and said %q", r.Status(), r.Stderr)
	}
}
