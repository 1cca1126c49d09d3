// Package provetest makes a Go test out of a folder of rules and of pairs.
//
//	func TestFolds(t *testing.T) { provetest.Dir(t, "testdata", prove.Options{Cache: prove.DefaultCache()}) }
package provetest

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/check/prove"
	"github.com/irrefute/irrefute/combine/rules"
)

// Rules runs a subtest for each rule, which must meet o.Require.
func Rules(t *testing.T, list []*rules.Rule, o prove.Options) {
	t.Helper()
	prover := prove.New(o)
	defer prover.Close()
	for _, r := range list {
		t.Run(r.Name(), func(t *testing.T) {
			if result := prover.Rule(t.Context(), r); !result.Meets(o.Require) {
				t.Errorf("%s:%d: %s", result.File, result.Line, result)
			}
		})
	}
}

// Dir runs a subtest for each rule in the .rules files below dir, and for each
// pair of @src… and @tgt… in the .ll files, which must be proved. A folder with
// neither is a failure.
func Dir(t *testing.T, dir string, o prove.Options) {
	t.Helper()
	found := false
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		test := map[string]func(*testing.T, string, prove.Options){".rules": ruleFile, ".ll": pairFile}[filepath.Ext(name)]
		if err == nil && test != nil && !entry.IsDir() {
			found = true
			t.Run(name, func(t *testing.T) { test(t, filepath.Join(dir, name), o) })
		}
		return err
	})
	if err != nil {
		t.Fatal(dir, ": ", err)
	}
	if !found {
		t.Fatalf("%s has no .rules or .ll file", dir)
	}
}

func ruleFile(t *testing.T, path string, o prove.Options) {
	list, err := prove.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	Rules(t, list, o)
}

func pairFile(t *testing.T, path string, o prove.Options) {
	subject, err := check.Builtin(check.BuiltinOptions{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := check.Load(t.Context(), path, subject)
	if err != nil {
		t.Fatal(err)
	}
	checker := check.New(subject, check.Options{Timeout: o.Timeout, Jobs: o.Jobs})
	defer checker.Close()
	results, err := checker.Pairs(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	for r := range results {
		t.Run(r.Function, func(t *testing.T) {
			if r.Counterexample != nil {
				t.Errorf("%s\n%s", r.Verdict, r.Counterexample)
			} else if r.Verdict != check.Proved {
				t.Errorf("%s: %s", r.Verdict, r.Reason)
			}
		})
	}
}
