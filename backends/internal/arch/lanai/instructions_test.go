package lanai

import (
	"fmt"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// cells points r12 at the test's data.
const cells = "mov hi(cells), %r12; or %r12, lo(cells), %r12;"

// instructionCases start with x in r6 and y in r7, and give what r8 and r9 must hold at the end.
var instructionCases = []struct {
	name, text   string
	x, y, r8, r9 uint32
}{
	{"fixed registers", "add %r6, 1, %r0; add %r6, 1, %r1; mov %r0, %r8; mov %r1, %r9", 5, 0, 0, 0xffffffff},
	{"pc", "nop; mov %pc, %r8", 0, 0, machine.ImageBase + 4, 0},
	{"RI add", "add %r6, 0xffff, %r8; add %r6, 0x20000, %r9", 1, 0, 0x10000, 0x20001},
	{"RI sub", "sub %r6, 2, %r8; sub %r6, 0x10000, %r9", 1, 0, 0xffffffff, 0xffff0001},
	{"RI and", "and %r6, 0xffff00f0, %r8; and %r6, 0x0f00ffff, %r9", 0x12345678, 0, 0x12340070, 0x02005678},
	{"RI or, xor", "or %r6, 0x8001, %r8; xor %r6, 0x30000, %r9", 0x10001, 0, 0x18001, 0x20001},
	{"RI carry", "add.f %r6, 1, %r0; addc %r7, 1, %r8; subb %r7, 1, %r9", 0xffffffff, 5, 7, 4},
	{"RI borrow", "sub.f %r6, 1, %r0; addc %r7, 1, %r8; subb %r7, 1, %r9", 0, 5, 6, 3},
	{"RI sh", "sh %r6, 4, %r8; sh %r6, -4, %r9", 0x80000010, 0, 0x100, 0x08000001},
	{"RI sha", "sha %r6, 4, %r8; sha %r6, -31, %r9", 0x80000010, 0, 0x100, 0xffffffff},
	{"carry of shifts", "sh.f %r6, 2, %r0; suge %r8; sh.f %r6, -1, %r0; suge %r9", 0x40000001, 0, 1, 0},
	{"carry of logic", "sub.f %r6, 0, %r0; or.f %r6, %r6, %r0; suge %r8; or.f %r6, 1, %r0; suge %r9", 1, 0, 1, 0},
	{"flags stay", "sub.f %r6, %r6, %r0; add %r6, 1, %r8; seq %r9", 1, 0, 2, 1},
	{"RR add, sub", "add %r6, %r7, %r8; sub %r6, %r7, %r9", 3, 5, 8, 0xfffffffe},
	{"RR and, xor", "and %r6, %r7, %r8; xor %r6, %r7, %r9", 3, 5, 1, 6},
	{"RR carry chain", "add.f %r6, %r7, %r0; addc.f %r6, %r0, %r8; addc %r7, %r0, %r9", 0xffffffff, 1, 0, 2},
	{"RR borrow chain", "sub.f %r6, %r7, %r0; subb.f %r6, %r0, %r8; subb %r7, %r0, %r9", 0, 1, 0xffffffff, 0},
	{"RR left", "sh %r6, %r7, %r8; sha %r6, %r7, %r9", 0x80000003, 1, 6, 6},
	{"RR right", "sh %r6, %r7, %r8; sha %r6, %r7, %r9", 0x80000003, 0xffffffff, 0x40000001, 0xc0000001},
	{"counts", "popc %r6, %r8; leadz %r6, %r9", 0x00f00100, 0, 5, 8},
	{"counts of zero", "trailz %r6, %r8; trailz %r7, %r9", 0x100, 0, 8, 32},
	{"SLI", "mov 0x1abcde, %r8", 0, 0, 0x1abcde, 0},

	{"RM load", cells + "ld 4[%r12], %r8; ld 8[%r12], %r9; ld -4[%r9], %r9", 0, 0, 0x01020304, 0x80f1e2d3},
	{"RM before and after", cells + "ld 4[*%r12], %r0; ld -4[%r12*], %r8; ld 0[%r12], %r9", 0, 0, 0x01020304, 0x80f1e2d3},
	{"RM store", "st %r6, [--%sp]; st %r7, [--%sp]; ld [%sp++], %r8; ld [%sp++], %r9", 1, 2, 2, 1},
	{"RM into its base", cells + "ld 4[*%r12], %r12; mov %r12, %r8", 0, 0, 0x01020304, 0},
	{"RRM word", cells + "ld [%r12 add %r6], %r8; add %r12, 4, %r12; ld [%r12 sub %r6], %r9", 4, 0, 0x01020304, 0x80f1e2d3},
	{"RRM half", cells + "ld.h [%r12 add %r6], %r8; uld.h [%r12 or %r6], %r9", 2, 0, 0xffffe2d3, 0xe2d3},
	{"RRM byte", cells + "ld.b [%r12* add %r6], %r8; uld.b [*%r12 add %r6], %r9", 1, 0, 0xffffff80, 0xe2},
	{"RRM store", cells + "st.b %r7, [%r12 add %r6]; ld 0[%r12], %r8; st.h %r7, [%r12 add %r6]; ld 0[%r12], %r9", 2, 0x1234, 0x80f134d3, 0x80f11234},
	{"RRM shift", cells + "sh %r12, -2, %r12; ld [%r12 sh %r6], %r8", 2, 0, 0x80f1e2d3, 0},
	{"SPLS half", cells + "ld.h 2[*%r12], %r8; uld.h -2[%r12], %r9", 0, 0, 0xffffe2d3, 0x80f1},
	{"SPLS byte", cells + "ld.b [%r12++], %r8; uld.b 0[%r12], %r9", 0, 0, 0xffffff80, 0xf1},
	{"SPLS store", cells + "st.b %r6, 1[%r12]; st.h %r6, 6[%r12]; ld 0[%r12], %r8; ld 4[%r12], %r9", 0xaabbccdd, 0, 0x80dde2d3, 0x0102ccdd},
	{"deep stack", "st %r7, -4[%sp]; sub %sp, 0x800000, %r12; st %r6, 0[%r12]; ld 0[%r12], %r8; ld -4[%sp], %r9", 1, 2, 1, 2},

	{"BR has one slot", "bt out; add %r8, 1, %r8; add %r8, 2, %r8; out:", 0, 0, 1, 0},
	{"BRR has one slot", "bt.r 12; add %r8, 1, %r8; add %r8, 2, %r8; add %r8, 4, %r8", 0, 0, 5, 0},
	{"ALU jump has one slot", "add %pc, 12, %pc; add %r8, 1, %r8; add %r8, 2, %r8; add %r8, 4, %r8", 0, 0, 5, 0},
	{"load has two slots", "add %pc, 24, %r9; st %r9, -4[%sp]; ld -4[%sp], %pc; add %r8, 1, %r8; add %r8, 2, %r8; add %r8, 4, %r8; mov 0, %r9", 0, 0, 3, 0},
	{"loop", "again: sub.f %r6, 1, %r6; bne again; add %r8, %r7, %r8", 3, 5, 15, 0},
}

func TestInstructions(t *testing.T) {
	for _, test := range instructionCases {
		t.Run(test.name, func(t *testing.T) {
			c := call(t, program(t, test.text), nil, test.x, test.y)
			if r := c.Regs.GPR; c.Fault != nil || r[8] != uint64(test.r8) || r[9] != uint64(test.r9) {
				t.Errorf("r8 is %#x and r9 %#x, with the fault %v; want %#x and %#x", r[8], r[9], c.Fault, test.r8, test.r9)
			}
		})
	}
}

// TestConditions holds each condition to what it means after x - y, in every format that has one.
func TestConditions(t *testing.T) {
	values := []int32{0, 1, 2, -1, -2, 1<<31 - 1, -1 << 31}
	overflows := func(x, y int32) bool { return int64(x)-int64(y) != int64(x-y) }
	for name, meaning := range map[string]func(x, y int32) bool{
		"t":   func(_, _ int32) bool { return true },
		"f":   func(_, _ int32) bool { return false },
		"ugt": func(x, y int32) bool { return uint32(x) > uint32(y) },
		"ule": func(x, y int32) bool { return uint32(x) <= uint32(y) },
		"ult": func(x, y int32) bool { return uint32(x) < uint32(y) },
		"uge": func(x, y int32) bool { return uint32(x) >= uint32(y) },
		"ne":  func(x, y int32) bool { return x != y },
		"eq":  func(x, y int32) bool { return x == y },
		"vc":  func(x, y int32) bool { return !overflows(x, y) },
		"vs":  overflows,
		"pl":  func(x, y int32) bool { return x-y >= 0 },
		"mi":  func(x, y int32) bool { return x-y < 0 },
		"ge":  func(x, y int32) bool { return x >= y },
		"lt":  func(x, y int32) bool { return x < y },
		"gt":  func(x, y int32) bool { return x > y },
		"le":  func(x, y int32) bool { return x <= y },
	} {
		t.Run(name, func(t *testing.T) {
			// The assembler reads "st" as a store, and ".f" as a wish for flags.
			set, add := "s"+name+" %r16", "add."+name+" %r3, %r0, %r18"
			switch name {
			case "t":
				set = ".long 0xe0400002"
			case "f":
				add = ".long 0xc90d0000"
			}
			loaded := program(t, fmt.Sprintf(`mov 1, %%r3; sub.f %%r6, %%r7, %%r0; %[2]s; sel.%[1]s %%r3, %%r0, %%r17; %[3]s
				b%[1]s out; mov 1, %%r19; mov 0, %%r19; out: b%[1]s.r 12; mov 1, %%r20; mov 0, %%r20`, name, set, add))
			for _, x := range values {
				for _, y := range values {
					var want [5]uint64
					if meaning(x, y) {
						want = [5]uint64{1, 1, 1, 1, 1}
					}
					c := call(t, loaded, nil, uint32(x), uint32(y))
					if got := [5]uint64(c.Regs.GPR[16:]); c.Fault != nil || got != want {
						t.Errorf("after %d - %d, SCC, select, RR, BR and BRR give %v, with the fault %v; want %v", x, y, got, c.Fault, want)
					}
				}
			}
		})
	}
}
