package fault

import (
	"errors"
	"regexp"
	"strings"
	"testing"
)

func TestEveryFaultIsDescribedOnce(t *testing.T) {
	flagWord := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`)
	seen := map[Name]bool{}
	for _, f := range All() {
		if seen[f.Name] || !flagWord.MatchString(string(f.Name)) {
			t.Errorf("%q is repeated, or is not lower-case words joined by hyphens", f.Name)
		}
		seen[f.Name] = true
		if f.Description == "" || (f.Pass == "") == (f.Target == "") {
			t.Errorf("%s needs a description, and either a pass or a target", f.Name)
		}
	}
}

func TestParse(t *testing.T) {
	set, err := Parse("cse-swaps-sub", "cse-keeps-flags", "cse-swaps-sub")
	if err != nil || set.String() != "cse-keeps-flags,cse-swaps-sub" || !set.Has(CSESwapsSub) {
		t.Errorf("got %v, %v", set, err)
	}
	set.Names()[0] = "changed"
	if !set.Has(CSEKeepsFlags) {
		t.Error("the set changed through the slice that Names returned")
	}
	if (Set{}).Has(CSESwapsSub) {
		t.Error("the zero set has a fault")
	}
	_, err = Parse("cse-swaps-sub", "nonesuch")
	if unknown, ok := errors.AsType[*UnknownError](err); !ok || unknown.Name != "nonesuch" {
		t.Errorf("got %v, want an UnknownError for nonesuch", err)
	}
}

func TestListHasOneLineForEachFault(t *testing.T) {
	var out strings.Builder
	if err := List(&out); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	if len(lines) != len(All()) {
		t.Fatalf("got %d lines for %d faults", len(lines), len(All()))
	}
	for i, f := range All() {
		if !strings.HasPrefix(lines[i], string(f.Name)+" ") || !strings.HasSuffix(lines[i], f.Description) {
			t.Errorf("line %q does not describe %s", lines[i], f.Name)
		}
	}
}
