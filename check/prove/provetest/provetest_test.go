package provetest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check/prove"
	"github.com/irrefute/irrefute/check/prove/provetest"
	"github.com/irrefute/irrefute/internal/proc"
)

const folderVariable = "PROVETEST_FOLDER"

func TestDir(t *testing.T) {
	dir := os.Getenv(folderVariable)
	if dir == "" {
		dir = "testdata"
	}
	provetest.Dir(t, dir, prove.Options{Widths: []int{1, 2, 5}, Require: prove.RequireAllWidths})
}

// The test above is run in a child, on the same files with a mistake in each,
// and on a rule that holds only at the widths that it tries.
func TestDirFailsOnWrongFolds(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"folds.rules", "pair.ll"} {
		text, err := os.ReadFile(filepath.Join("testdata", name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(string(text), "shl", "sub")), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	narrow := "rule byte\n%r = and iA %x, 255\n=>\n%r = %x\n"
	if err := os.WriteFile(filepath.Join(dir, "narrow.rules"), []byte(narrow), 0o600); err != nil {
		t.Fatal(err)
	}
	child, err := proc.Run(t.Context(), proc.Command{Path: os.Args[0], Args: []string{"-test.run=^TestDir$"}, Env: []string{folderVariable + "=" + dir}})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"FAIL: TestDir/folds.rules/double", "FAIL: TestDir/pair.ll/src", "FAIL: TestDir/narrow.rules/byte"} {
		if !strings.Contains(string(child.Stdout), want) {
			t.Errorf("no %q in\n%s", want, child.Stdout)
		}
	}
}
