package cover

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/internal/testenv"
)

var update = flag.Bool("update", false, "assemble the handler again")

func mustRun(t *testing.T, tool string, args ...string) {
	t.Helper()
	if log, err := exec.CommandContext(t.Context(), testenv.Tool(t, tool), args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, log)
	}
}

func TestTheHandlerIsWhatItsSourceLinksTo(t *testing.T) {
	object, linked := filepath.Join(t.TempDir(), "handler.o"), filepath.Join(t.TempDir(), "handler.so")
	mustRun(t, "llvm-mc-22", "-triple=x86_64-linux-gnu", "-filetype=obj", "-o", object, "handler.asm")
	mustRun(t, "ld.lld-22", "-shared", "-s", "-Bsymbolic", "-z", "initfirst", "-z", "norelro", "--hash-style=gnu", "--build-id=none", "-o", linked, object)
	library, err := os.ReadFile(linked)
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		var text []byte
		for line := range slices.Chunk(library, 48) {
			text = append(hex.AppendEncode(text, line), '\n')
		}
		if err := os.WriteFile("handler.hex", text, 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	code := func(library []byte) []byte {
		f, err := elf.NewFile(bytes.NewReader(library))
		if err != nil {
			t.Fatal(err)
		}
		text, _ := f.Section(".text").Data()
		return text
	}
	if want := bytes.Replace(code(library), []byte(shiftMark), make([]byte, len(shiftMark)), 1); !bytes.Equal(code(handler(0)), want) {
		t.Error("handler.hex is out of date; run this test with -update")
	}
}
