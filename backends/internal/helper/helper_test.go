package helper

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir/num"
)

const memoryAt = 0x100

func call(t *testing.T, memory []byte, name string, args ...uint64) (uint64, string) {
	t.Helper()
	h, ok := NewLibrary(32, 0)[name]
	if !ok {
		t.Fatalf("no helper %s", name)
	}
	c := Call{Memory: &machine.Memory{Order: binary.BigEndian, Segments: []machine.Segment{
		{Span: machine.Span{Addr: memoryAt, Data: memory}, Writable: true},
	}}}
	for i, p := range h.Signature.Params {
		c.Args = append(c.Args, num.FromUint(p.Bits, args[i]))
	}
	result := h.Run(&c)
	if result.Width() != h.Signature.Result.Bits {
		t.Errorf("%s gives %d bits, and its signature says %d", name, result.Width(), h.Signature.Result.Bits)
	}
	return result.Uint64(), c.Fault
}

func TestArithmetic(t *testing.T) {
	d, nan := math.Float64bits, math.Float64bits(math.NaN())
	for _, c := range []struct {
		name string
		args []uint64
		want uint64
	}{
		{"__modsi3", []uint64{0xffff_fff9, 4}, 0xffff_fffd},
		{"__ashrdi3", []uint64{1 << 63, 62}, 0xffff_ffff_ffff_fffe},
		{"__gnu_f2h_ieee", []uint64{0x477f_f000}, 0x7c00},
		{"__truncdfhf2", []uint64{d(2049.0000001)}, 0x6801}, // through float it would be 0x6800
		{"__truncsfbf2", []uint64{0x3f81_8000}, 0x3f82},
		{"__truncsfhf2", []uint64{0xff80_0001}, 0xfe00},
		{"__floatundisf", []uint64{math.MaxUint64}, 0x5f80_0000},
		{"__fixdfsi", []uint64{d(-2.9)}, 0xffff_fffe},
		{"__ledf2", []uint64{nan, 0}, 1},
		{"__gedf2", []uint64{nan, 0}, 0xffff_ffff},
		{"fmin", []uint64{0, 1 << 63}, 1 << 63},
		{"fmax", []uint64{nan, d(-3)}, d(-3)},
		{"round", []uint64{d(2.5)}, d(3)},
		{"lrint", []uint64{d(2.5)}, 2},
	} {
		if got, fault := call(t, nil, c.name, c.args...); got != c.want || fault != "" {
			t.Errorf("%s(%#x) = %#x, %q; want %#x", c.name, c.args, got, fault, c.want)
		}
	}
}

// A backend that keeps half in a float register converts on every move.
func TestHalfSurvivesFloat(t *testing.T) {
	for x := range uint64(1 << 16) {
		half, single := num.Half.Float(), num.Single.Float()
		if back := machine.Convert(half, single, machine.Convert(single, half, num.FromUint(16, x))).Uint64(); back != x {
			t.Fatalf("%#x came back as %#x", x, back)
		}
	}
}

func TestMemory(t *testing.T) {
	for _, c := range []struct {
		name  string
		args  []uint64
		want  uint64
		after []byte
	}{
		{"memmove", []uint64{memoryAt + 1, memoryAt, 3}, memoryAt + 1, []byte{1, 1, 2, 3}},
		{"__atomic_fetch_nand_2", []uint64{memoryAt, 0x0f0f}, 0x0102, []byte{0xfe, 0xfd, 3, 4}},
		{"__atomic_compare_exchange_2", []uint64{memoryAt, memoryAt + 2, 9}, 0, []byte{1, 2, 1, 2}},
		{"__sync_val_compare_and_swap_1", []uint64{memoryAt, 1, 9}, 1, []byte{9, 2, 3, 4}},
	} {
		memory := []byte{1, 2, 3, 4}
		if got, fault := call(t, memory, c.name, c.args...); got != c.want || fault != "" || !bytes.Equal(memory, c.after) {
			t.Errorf("%s(%#x) = %#x, %q, leaving %x; want %#x and %x", c.name, c.args, got, fault, memory, c.want, c.after)
		}
	}
	if _, fault := call(t, make([]byte, 4), "memset", memoryAt, 0, 5); fault == "" {
		t.Error("memset ran past the end of memory")
	}
}
