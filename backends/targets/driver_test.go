package targets

import (
	"bytes"
	"cmp"
	"debug/elf"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/qemu"
	"github.com/irrefute/irrefute/internal/testenv"
)

var update = flag.Bool("update", false, "assemble the drivers again")

func TestEachDriverIsWhatItsSourceAssemblesTo(t *testing.T) {
	assembler := testenv.Tool(t, "llvm-mc-22")
	for _, d := range All() {
		runner, ok := d.Runner.(*qemu.Runner)
		if !ok {
			continue
		}
		args := append(strings.Fields(runner.Driver.Assembler), "-filetype=obj", filepath.Join("../internal/arch", runner.Driver.Source))
		for name, value := range qemu.Symbols() {
			args = append(args, fmt.Sprintf("--defsym=%s=%d", name, value))
		}
		var log bytes.Buffer
		command := exec.CommandContext(t.Context(), assembler, args...)
		command.Stderr = &log
		object, err := command.Output()
		if err != nil {
			t.Errorf("%s: %v\n%s", d.Name, err, &log)
			continue
		}
		if got := listing(t, object); *update {
			if err := os.WriteFile(filepath.Join("../internal/arch", runner.Driver.File), []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if got != runner.Driver.Code {
			t.Errorf("%s is out of date; run this test with -update", runner.Driver.File)
		}
	}
}

// listing returns an object's code in the form of qemu.Driver.Code.
func listing(t *testing.T, object []byte) string {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		t.Fatal(err)
	}
	code, _ := file.Section(".text").Data()
	labels, _ := file.Symbols()
	if file.SectionByType(elf.SHT_REL) != nil || file.SectionByType(elf.SHT_RELA) != nil {
		t.Error("a driver is not linked, so it may have no relocations")
	}
	labels = slices.DeleteFunc(labels, func(s elf.Symbol) bool {
		return s.Section == elf.SHN_ABS || s.Name == "" || s.Name[0] == '$' || s.Name[0] == '.'
	})
	slices.SortFunc(labels, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	var text strings.Builder
	for i, label := range labels {
		part := code[label.Value:]
		if i+1 < len(labels) {
			part = code[label.Value:labels[i+1].Value]
		}
		if (label.Name == "stub" || label.Name == "back") && len(part) > machine.StubSize {
			t.Errorf("%s has %d bytes", label.Name, len(part))
		}
		fmt.Fprintf(&text, "%s: %x\n", label.Name, part)
	}
	return text.String()
}
