package asm_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir/asm"
)

// TestLLVMSeesNoDifference gives opt-22 each file and our reprint of a clone of it.
func TestLLVMSeesNoDifference(t *testing.T) {
	opt := testenv.Tool(t, "opt-22")
	normalised := func(text string) []byte {
		r, err := proc.Run(t.Context(), proc.Command{Path: opt, Args: []string{"-S"}, Stdin: []byte(text)})
		if err != nil {
			t.Fatal(err)
		}
		if !r.OK() {
			return nil
		}
		return r.Stdout
	}
	if normalised(read(t, "testdata/opaque.ll")) == nil {
		t.Error("opt-22 rejects testdata/opaque.ll")
	}
	var all, grammar struct{ same, files int }
	for i, path := range testenv.Files(t, testenv.Shared(t, "data/llvm/valid"), ".ll") {
		if i%41 != 0 && !testenv.Full() {
			continue
		}
		text, same := read(t, path), 0
		if got := normalised(reprint(t, text)); got != nil && bytes.Equal(got, normalised(text)) {
			same = 1
		} else {
			t.Logf("%s differs", path)
		}
		all.same, all.files = all.same+same, all.files+1
		if folder := filepath.Base(filepath.Dir(path)); folder == "Assembler" || folder == "Verifier" {
			grammar.same, grammar.files = grammar.same+same, grammar.files+1
		}
	}
	t.Logf("the same: %v of all files, %v of Assembler and Verifier", all, grammar)
	if all.same*100 < all.files*99 || grammar.same*100 < grammar.files*90 {
		t.Error("want 99% and 90%")
	}
}

// Whatever is read, valid or not, must print as text that reads back to the same.
func checkStable(t *testing.T, name string, text []byte) {
	t.Helper()
	m, err := asm.Parse(name, text)
	if err != nil {
		return
	}
	first := string(asm.Print(m.Clone()))
	if second := reprint(t, first); first != second {
		t.Errorf("%s prints as\n%s\nand then as\n%s", name, first, second)
	}
}

func TestSharedFilesAreStable(t *testing.T) {
	for _, path := range testenv.Files(t, testenv.Shared(t, "data/llvm"), ".ll") {
		checkStable(t, path, []byte(read(t, path)))
	}
}
