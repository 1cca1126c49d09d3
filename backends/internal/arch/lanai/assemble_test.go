package lanai

import (
	"bytes"
	"debug/elf"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
)

// assemble returns the object for text, whose lines may also end with a semicolon.
func assemble(t *testing.T, text string) *elf.File {
	t.Helper()
	result, err := proc.Run(t.Context(), proc.Command{
		Path: testenv.Tool(t, "llvm-mc-22"), Args: []string{"-triple=lanai", "-filetype=obj", "--fatal-warnings"},
		Stdin: []byte(strings.ReplaceAll(text, ";", "\n") + "\n"),
	})
	if err != nil {
		t.Fatal(err)
	}
	if !result.OK() {
		t.Fatalf("llvm-mc: %s\n%.2000s", result.Status(), result.Stderr)
	}
	object, err := elf.NewFile(bytes.NewReader(result.Stdout))
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// program loads text, followed by a return and some data.
func program(t *testing.T, text string) *processor {
	t.Helper()
	image, err := linkObject(assemble(t, text+`
		ld [%sp++], %pc; nop; nop
		.data; .p2align 2; cells: .long 0x80f1e2d3, 0x01020304, cells+4
		.section .rodata; .p2align 2; constant: .long 7`))
	if err != nil {
		t.Fatal(err)
	}
	return start(image)
}

func entrySP() uint64 { return machine.StackBase(32) + machine.StackSize - 1028 }

// call runs a program from its start, with the given values in r6 and up.
func call(t *testing.T, loaded *processor, serve func(int, *machine.Regs) bool, args ...uint32) *machine.Call {
	t.Helper()
	frame := make([]byte, 4)
	c := &machine.Call{Import: serve, Writes: []machine.Span{{Addr: entrySP(), Data: frame}}}
	c.Regs.PC, c.Regs.GPR[regSP] = machine.ImageBase, entrySP()
	for i, arg := range args {
		c.Regs.GPR[regFirst+i] = uint64(arg)
	}
	Convention{}.Enter(&c.Regs, frame)
	if n, err := loaded.Run(t.Context(), []*machine.Call{c}); n != 1 || err != nil {
		t.Fatalf("made %d calls, with the error %v", n, err)
	}
	return c
}
