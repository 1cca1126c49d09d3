package ir_test

import (
	"math"
	"testing"

	"github.com/irrefute/irrefute/ir"
)

const x86Layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

func TestLayoutOfTypes(t *testing.T) {
	mixed := ir.Struct(ir.I8, ir.I64, ir.I16)
	for _, c := range []struct {
		layout              string
		typ                 *ir.Type
		store, alloc, align uint64
	}{
		{"", ir.Int(20), 3, 4, 4},
		{"", ir.I128, 16, 16, 4},
		{"", mixed, 16, 16, 4},
		{x86Layout, mixed, 24, 24, 8},
		{x86Layout, ir.PackedStruct(ir.I8, ir.I64), 9, 9, 1},
		{x86Layout, ir.Int(65), 9, 16, 16},
		{x86Layout, ir.X86FP80, 10, 16, 16},
		{x86Layout, ir.Pointer(270), 4, 4, 4},
		{x86Layout, ir.Vector(3, ir.I32), 12, 16, 16},
		{x86Layout, ir.Vector(9, ir.I1), 2, 2, 2},
		{x86Layout, ir.Array(3, ir.Int(20)), 12, 12, 4},
		{"E-p:32:32-i8:8:32-v128:64", ir.Vector(4, ir.Ptr), 16, 16, 8},
		{"a:32", ir.Struct(ir.I8), 1, 4, 4},
		{"", ir.Array(1<<62, ir.I64), math.MaxUint64, math.MaxUint64, 4},
	} {
		l, err := ir.ParseLayout(c.layout)
		if err != nil {
			t.Fatal(err)
		}
		if got := [3]uint64{l.StoreSize(c.typ), l.AllocSize(c.typ), l.Align(c.typ)}; got != [3]uint64{c.store, c.alloc, c.align} {
			t.Errorf("%v in %q: store size, stride and alignment are %v", c.typ, c.layout, got)
		}
	}
}

func TestPointerAndIndexWidths(t *testing.T) {
	l, err := ir.ParseLayout("p1:128:128:128:48-ni:1")
	if err != nil || l.PointerBits(1) != 128 || l.IndexBits(1) != 48 || l.IndexBits(2) != 64 || !l.NonIntegral(1) || l.NonIntegral(0) {
		t.Fatalf("got %+v, %v", l, err)
	}
}

func FuzzParseLayout(f *testing.F) {
	for _, seed := range []string{x86Layout, "p:0:0", "i8:24", "p1", "x", "a:0:64", "Fn32-P1-A5-G1", "i32:99999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		l, err := ir.ParseLayout(text)
		if err != nil {
			return
		}
		for _, typ := range []*ir.Type{ir.I1, ir.I64, ir.Ptr, ir.Struct(ir.Double, ir.Vector(3, ir.I8))} {
			if align := l.Align(typ); align == 0 || l.AllocSize(typ)%align != 0 || l.AllocSize(typ) < l.StoreSize(typ) {
				t.Fatalf("%v has stride %d and alignment %d", typ, l.AllocSize(typ), align)
			}
		}
	})
}

func TestABitIsAlignedAsAByteFromRelease22(t *testing.T) {
	for text, want := range map[string][2]uint64{"i8:8:32": {1, 4}, "i1:8:16-i8:8:32": {2, 2}, "": {1, 1}} {
		l, err := ir.ParseLayout(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]uint64{l.At(21, 1).PreferredAlign(ir.I1), l.At(22, 1).PreferredAlign(ir.I1)}; got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
