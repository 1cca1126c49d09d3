// Package testenv gives tests what lies outside the repository, and skips
// them, saying why, where it is absent.
package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
)

// Full reports whether IRREFUTE_FULL is set, which asks tests that normally
// take a sample to take everything.
func Full() bool { return os.Getenv("IRREFUTE_FULL") != "" }

// Root returns the repository's top folder.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatal("no go.mod above the working folder")
	return ""
}

// Shared returns the path of rel in the folder of public test data, which
// lies beside the repository.
func Shared(tb testing.TB, rel string) string {
	tb.Helper()
	path := filepath.Join(Root(tb), "..", "shared", rel)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("../shared/%s is absent", rel)
	}
	return path
}

// Files returns the files below dir whose extension is ext, in lexical order.
func Files(tb testing.TB, dir, ext string) []string {
	tb.Helper()
	var files []string
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && filepath.Ext(path) == ext {
			files = append(files, path)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		tb.Fatalf("no %s files in %s: %v", ext, dir, err)
	}
	return files
}

// Tool returns the path of an installed program.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		tb.Skipf("%s is not installed", name)
	}
	return path
}

// Build compiles the irrefute command, and returns its path.
func Build(tb testing.TB) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "irrefute")
	r, err := proc.Run(tb.Context(), proc.Command{
		Path: Tool(tb, "go"), Args: []string{"build", "-o", path, "./cmd/irrefute"}, Dir: Root(tb), Time: 10 * time.Minute, Memory: 8 << 30,
	})
	if err != nil || !r.OK() {
		tb.Fatalf("go build: %v, %+v", err, r)
	}
	return path
}
