package lanai

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir/num"
)

func TestFaults(t *testing.T) {
	for _, test := range []struct {
		text   string
		kind   machine.FaultKind
		detail string
	}{
		{"ld 0[%r0], %r8", machine.Trap, "invalid access to 4 bytes at 0x0"},
		{"ld 2[%sp], %r8", machine.Trap, "misaligned access to 4"},
		{"st.h %r8, 1[%sp]", machine.Trap, "misaligned access to 2"},
		{"ld 1028[%sp], %r8", machine.Trap, "invalid access"},
		{"st %r8, 0[%pc]", machine.Trap, "invalid access"},
		{"mov hi(constant), %r8; or %r8, lo(constant), %r8; st %r8, 0[%r8]", machine.Trap, "invalid access"},
		{"ld [0x12344], %r8", machine.Trap, "at 0x12344"},
		{"bt cells; nop", machine.Trap, "no instruction"},
		{"add %pc, 10, %pc; nop", machine.Trap, "no instruction"},
		{"bt outside+4; nop", machine.Trap, "no instruction"},
		{"again: bt again; nop", machine.Hang, "fuel"},
		{"again: sub %sp, 0x1000, %sp; bt again; st %r0, 0[%sp]", machine.Limit, "stack"},
		{"sub %sp, 0x1000000, %sp; bt outside; nop", machine.Limit, "stack"},
		{".long 0xd0000007", machine.Limit, "lacks instruction 0xd0000007"},
		{".long 0xc0000708", machine.Limit, "lacks instruction"},
		{".long 0xa0000006", machine.Limit, "lacks instruction"},
		{".long 0xf0038000", machine.Limit, "lacks instruction"},
	} {
		if f := call(t, program(t, test.text), nil).Fault; f == nil || f.Kind != test.kind || !strings.Contains(f.Detail, test.detail) {
			t.Errorf("%s: the fault is %v, want kind %d with %q", test.text, f, test.kind, test.detail)
		}
	}
}

const callOutside = "add %pc, 16, %rca; st %rca, [--%sp]; bt outside; add %r7, 1, %r7;"

func TestImport(t *testing.T) {
	loaded := program(t, callOutside+"add %r8, 100, %r8")
	for goesOn, want := range map[bool]uint64{true: 112, false: 12} {
		c := call(t, loaded, func(index int, regs *machine.Regs) bool {
			regs.GPR[regResult] = regs.GPR[6] * regs.GPR[7]
			return loaded.Image.Imports[index] == "outside" && (Convention{}).Leave(regs, loaded.Memory()) && goesOn
		}, 3, 3)
		if got := c.Regs.GPR[regResult]; c.Fault != nil || got != want {
			t.Errorf("the result is %d, with the fault %v; want %d", got, c.Fault, want)
		}
	}
}

func TestWideResult(t *testing.T) {
	loaded := program(t, "sub %sp, 32, %r6;"+callOutside+"ld -32[%sp], %r8; ld -20[%sp], %r9")
	placement, _ := Convention{}.Place(machine.Signature{Result: machine.Param{Class: machine.Quad, Bits: 128}, Helper: true})
	c := call(t, loaded, func(_ int, regs *machine.Regs) bool {
		machine.Frame{Regs: regs}.Put(&placement.Result, num.FromUint(64, 1<<32).Concat(num.FromUint(64, 2)), new(machine.Noise))
		regs.GPR[regFirst], regs.PC = 0, placement.Result.Through
		return true
	})
	if r := c.Regs.GPR; c.Fault != nil || r[8] != 1 || r[9] != 2 {
		t.Errorf("the first word is %d and the last %d, with the fault %v; want 1 and 2", r[8], r[9], c.Fault)
	}
}

func TestStackProtectorSecret(t *testing.T) {
	c := call(t, program(t, "mov hi(__stack_chk_guard), %r8; or %r8, lo(__stack_chk_guard), %r8; ld 0[%r8], %r8"), nil)
	if c.Fault != nil || c.Regs.GPR[8] == 0 {
		t.Errorf("the secret is %#x, with the fault %v", c.Regs.GPR[8], c.Fault)
	}
}

func TestRelocationOutOfReach(t *testing.T) {
	for _, text := range []string{"ld [outside], %r8", "bt outside+0x1000000"} {
		_, err := linkObject(assemble(t, text))
		if _, ok := errors.AsType[*machine.UnsupportedError](err); !ok {
			t.Errorf("%s: the error is %v, want that it is unsupported", text, err)
		}
	}
}

func TestNegativeAddend(t *testing.T) {
	loaded := program(t, ".long outside-4")
	if got, want := loaded.Image.Order.Uint32(loaded.Image.Sections[".text"].Data), machine.StubAddress(0)-4; uint64(got) != want {
		t.Errorf("the word is %#x, want %#x", got, want)
	}
}

func TestPlace(t *testing.T) {
	i8, i64, quad := machine.Param{Bits: 8}, machine.Param{Bits: 64}, machine.Param{Class: machine.Quad, Bits: 128}
	for _, test := range []struct {
		name string
		machine.Signature
		want []int // of all arguments' words: a register, or minus an offset in the stack; nil if refused
	}{
		{"C", machine.Signature{Params: []machine.Param{i8, i64}}, []int{-4, -12, -8}},
		{"helper", machine.Signature{Params: []machine.Param{i8, i64, i64}, Helper: true}, []int{6, 18, 7, -4, 19}},
		{"wide result of a helper", machine.Signature{Params: []machine.Param{quad}, Result: quad, Helper: true}, []int{-4, 19, 18, 7}},
		{"wide result", machine.Signature{Params: []machine.Param{quad}, Result: quad}, nil},
		{"byval", machine.Signature{Params: []machine.Param{{Class: machine.ByValue, Bits: 32}}}, nil},
	} {
		placement, ok := Convention{}.Place(test.Signature)
		var got []int
		for _, s := range placement.Params {
			for _, l := range s.Locs {
				got = append(got, map[machine.Bank]int{machine.GPR: l.Index, machine.Stack: -l.Index}[l.Bank])
			}
		}
		if ok != (test.want != nil) || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v and %v, want %v", test.name, got, ok, test.want)
		}
	}
}
