package vm

import (
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/testenv"
)

const (
	codeAt  = 0x1000_0000
	dataAt  = 0x2000_0000
	stackAt = 0x3000_0000
	frames  = 8
)

// execute runs code with R1 and R2 describing data. Helpers return their
// first argument.
func execute(order binary.ByteOrder, code, data []byte) (uint64, *machine.Fault) {
	m := &machine.Memory{Order: order, Segments: []machine.Segment{
		{Span: machine.Span{Addr: codeAt, Data: code}, Executable: true},
		{Span: machine.Span{Addr: dataAt, Data: data}, Writable: true},
		{Span: machine.Span{Addr: stackAt, Data: make([]byte, frames*FrameSize)}, Writable: true},
	}}
	regs := machine.Regs{PC: codeAt}
	regs.GPR[1], regs.GPR[2], regs.GPR[10] = dataAt, uint64(len(data)), stackAt+frames*FrameSize
	fault := New(m).Run(&regs, 100_000, func(_ uint64, r *machine.Regs) bool {
		r.GPR[0] = r.GPR[1]
		return true
	})
	return regs.GPR[0], fault
}

func sections(text string) map[string]string {
	parts, name := map[string]string{}, ""
	for line := range strings.Lines(text) {
		if header, ok := strings.CutPrefix(line, "-- "); ok {
			name = strings.TrimSpace(header)
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		parts[name] += line + "\n"
	}
	return parts
}

func TestConformance(t *testing.T) {
	for _, path := range testenv.Files(t, testenv.Shared(t, "data/bpf"), ".data") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			parts := sections(string(text))
			data, err := hex.DecodeString(strings.Join(strings.Fields(parts["mem"]), ""))
			if err != nil {
				t.Fatal(err)
			}
			want := uint64((&assembler{t: t}).number(strings.TrimSpace(parts["result"])))
			got, fault := execute(binary.LittleEndian, assemble(t, binary.LittleEndian, parts["asm"]), data)
			if fault != nil || got != want {
				t.Errorf("r0 = %#x, fault %v; want %#x", got, fault, want)
			}
		})
	}
}

func TestBigEndian(t *testing.T) {
	for text, want := range map[string]uint64{
		"ldxw %r0, [%r1]":                        0x01020304,
		"sth [%r1], 0x0506\nldxb %r0, [%r1]":     5,
		"lddw %r0, 0x1122334455667788\nbe32 %r0": 0x55667788,
		"lddw %r0, 0x1122334455667788\nle32 %r0": 0x88776655,
		"mov %r0, 0x1122\nbswap16 %r0":           0x2211,
	} {
		got, fault := execute(binary.BigEndian, assemble(t, binary.BigEndian, text+"\nexit"), []byte{1, 2, 3, 4})
		if fault != nil || got != want {
			t.Errorf("%q: r0 = %#x, fault %v; want %#x", text, got, fault, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]machine.FaultKind{
		"ldxw %r0, [%r1+1]\nexit":           machine.Trap,
		"ldxb %r0, [%r1-1]\nexit":           machine.Trap,
		"stb [%r10-513], 0\nexit":           machine.Trap,
		"stb [%r10], 0\nexit":               machine.Trap,
		"mov %r1, 0x10000000\nstb [%r1], 0": machine.Trap,
		"mov %r10, 0\nexit":                 machine.Trap,
		"mov %r11, 0\nexit":                 machine.Limit,
		"mov %r0, 0":                        machine.Trap,
		"ja -2":                             machine.Trap,
		"ja -1":                             machine.Hang,
		"again:\ncall local again":          machine.Limit,
		"movsx3232 %r0, %r1\nexit":          machine.Limit,
	} {
		_, fault := execute(binary.LittleEndian, assemble(t, binary.LittleEndian, text), make([]byte, 4))
		if fault == nil || fault.Kind != want {
			t.Errorf("%q: fault %v, want one of kind %d", text, fault, want)
		}
	}
}

// FuzzRun holds that no code makes the machine panic, or changes the code.
func FuzzRun(f *testing.F) {
	f.Add([]byte("\xdb\x21\x00\x00\xf1\x00\x00\x00\x8d\x00\x00\x00\x01\x00\x00\x00\x18\x00\x00\x00\x00\x00\x00\x00"), false)
	f.Fuzz(func(t *testing.T, code []byte, big bool) {
		var order binary.ByteOrder = binary.LittleEndian
		if big {
			order = binary.BigEndian
		}
		before := string(code)
		execute(order, code, make([]byte, 16))
		if string(code) != before {
			t.Error("the code was overwritten")
		}
	})
}
