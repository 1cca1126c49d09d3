package text

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/proc"
)

func TestAShellReadsACommandBack(t *testing.T) {
	words := []string{"-passes=default<O2>", "", "it's", "$HOME `id`", "a b\nc", "*"}
	script := Command(append([]string{"printf", "%s|"}, words...))
	r, err := proc.Run(t.Context(), proc.Command{Path: "sh", Args: []string{"-c", script}})
	if want := strings.Join(words, "|") + "|"; err != nil || string(r.Stdout) != want {
		t.Fatalf("%s gave %+v, %v", script, r, err)
	}
}

func TestPrintableDisarmsEscapes(t *testing.T) {
	if got := Printable("a\x1b[2J\r\tb\n"); got != "a\ufffd[2J\ufffd\tb\n" {
		t.Fatalf("got %q", got)
	}
}
