package cover

import (
	"debug/elf"
	"os"
	"slices"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/irrefute/irrefute/internal/testenv"
)

func TestLengthsAreThoseOfADisassembler(t *testing.T) {
	path := testenv.Tool(t, "llvm-mc-22")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f, err := elf.Open(path)
	if err != nil || f.Machine != elf.EM_X86_64 {
		t.Skip("this is no program for x86-64:", err)
	}
	defer f.Close() //nolint:errcheck // it is only read
	file, compared := loaded{f.Progs, data}, 0
	functions, err := file.functions()
	if err != nil {
		t.Fatal(err)
	}
	for _, function := range functions {
		_, code := file.at(function.start)
		for code = code[:function.end-function.start]; len(code) > 0; compared++ {
			ours := decode(code)
			if theirs, err := x86asm.Decode(code, 64); ours.size == 0 || err == nil && theirs.Op != 0 && theirs.Len != ours.size {
				t.Fatalf("% x: %d bytes, but it is %v", code[:min(len(code), 15)], ours.size, theirs)
			}
			code = code[ours.size:]
		}
	}
	if compared < 1000 {
		t.Errorf("only %d instructions", compared)
	}
}

func TestHeads(t *testing.T) {
	for _, c := range []struct {
		name, code string
		want       []uint32
	}{
		{"a branch over an increment", "\x74\x02" + "\xff\xc0" + "\xc3", []uint32{0, 2, 4}},
		{"a call ends no block", "\xe8\x00\x00\x00\x00" + "\xc3", []uint32{0}},
		{"padding after a jump through a table", "\xff\xe0" + "\x66\x90\x0f\x1f\x00\xcc" + "\xc3", []uint32{0, 8}},
		{"VEX and EVEX", "\xc5\xf8\x77" + "\xc4\xe3\x79\x16\xc0\x01" + "\x62\xf1\x7c\x48\x10\x40\x01" + "\x75\xee" + "\xc3", []uint32{0, 18}},
		{"an immediate of eight bytes", "\x48\xb8\xc3\xc3\xc3\xc3\xc3\xc3\xc3\xc3" + "\xf7\xc0\xc3\xc3\xc3\xc3" + "\xc3", []uint32{0}},
		{"a jump into an instruction", "\x74\x01" + "\xff\xc0" + "\xc3", nil},
		{"an instruction that is cut short", "\xc3" + "\xe9\x00", nil},
		{"no instruction", "\xc3" + "\x06", nil},
	} {
		if got := heads(nil, []byte(c.code), 0); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", c.name, got, c.want)
		}
	}
}

func FuzzHeads(f *testing.F) {
	f.Add([]byte("\x74\x02\xff\xc0\xc3"))
	f.Add(slices.Repeat([]byte{0x66}, 40))
	f.Fuzz(func(t *testing.T, code []byte) {
		found := heads(nil, code, 0)
		if !slices.IsSorted(found) || slices.ContainsFunc(found, func(at uint32) bool { return decode(code[at:]).size == 0 }) {
			t.Errorf("%v", found)
		}
	})
}
