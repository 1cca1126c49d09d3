package backends

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/harness"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/num"
)

// moody counts its calls in a global, and adds what @outside says; but it
// stores through a wild pointer when given 1, and never returns when given 2.
const moody = `
@count = internal global i32 10
declare i32 @outside(i32)
define i32 @f(i32 %mood) {
  switch i32 %mood, label %calm [ i32 1, label %wild
                                  i32 2, label %stuck ]
wild:
  store volatile i32 0, ptr inttoptr (i32 64 to ptr)
  br label %stuck
stuck:
  br label %stuck
calm:
  %old = load volatile i32, ptr @count
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @count
  %told = call i32 @outside(i32 %mood)
  %sum = add i32 %new, %told
  ret i32 %sum
}`

func mustTarget(tb testing.TB, name string) Target {
	tb.Helper()
	target, err := ParseTarget(name)
	if err != nil {
		tb.Fatal(err)
	}
	return target
}

// compileMoody returns the harness of moody, and the object that llc makes of it.
func compileMoody(tb testing.TB, target Target) (*Harness, []byte) {
	tb.Helper()
	m, err := asm.Parse("moody.ll", []byte(moody))
	if err != nil {
		tb.Fatal(err)
	}
	layout := map[bool]string{false: "e", true: "E"}[target.BigEndian] + map[int]string{32: "-p:32:32"}[target.PointerBits]
	if m.Layout, err = ir.ParseLayout(layout); err != nil {
		tb.Fatal(err)
	}
	executor, err := NewExecutor(target, ir.Usual, nil, m.Layout)
	if err != nil {
		tb.Skip(err)
	}
	h := executor.Harness(m, []*ir.Function{m.Function("f")})
	llc := exec.Command(testenv.Tool(tb, "llc-22"), append(target.LLCArgs(ir.Usual, nil), "-filetype=obj", "-o", "-")...)
	llc.Stdin = bytes.NewReader(asm.Print(h.Module))
	object, err := llc.Output()
	if err != nil {
		tb.Fatal(err)
	}
	return h, object
}

// moodyCall lays out f(mood), with an @outside that doubles its argument.
func moodyCall(h *Harness, loaded *machine.Loaded, p machine.Processor, mood uint64) (*machine.Call, func() uint64) {
	c, order, bits := loaded.Convention, loaded.Image.Order, h.executor.target.PointerBits
	table, _ := loaded.Image.Bytes(loaded.Image.Symbols[harness.Table], uint64(h.harness.Entries*bits/8), false)
	placement, _ := c.Place(machine.Signature{Params: []machine.Param{{Bits: 32}}, Result: machine.Param{Bits: 32}})
	var noise machine.Noise
	call := &machine.Call{Import: func(_ int, regs *machine.Regs) bool {
		stack, _ := p.Memory().Bytes(regs.GPR[c.SP()], uint64(placement.Stack), false)
		frame := machine.Frame{Regs: regs, Stack: stack, Order: order}
		v, _ := frame.Get(&placement.Params[0])
		frame.Put(&placement.Result, v.Add(v), &noise)
		return c.Leave(regs, p.Memory())
	}}
	for s, i := range h.harness.Index {
		switch addr := machine.Uint(order, table[i*bits/8:][:bits/8]); s.Info().Name {
		case "f":
			call.Regs.PC = addr
		case "count":
			call.Resets = []machine.Range{{Addr: addr, Size: 4}}
		}
	}
	frame := machine.Frame{Regs: &call.Regs, Stack: make([]byte, placement.Stack+64), Order: order}
	sp := machine.StackBase(bits) + machine.StackSize - 1024 - uint64(c.Pushed())
	call.Regs.GPR[c.SP()] = sp
	frame.Put(&placement.Params[0], num.FromUint(32, mood), &noise)
	c.Enter(&call.Regs, frame.Stack)
	call.Writes = []machine.Span{{Addr: sp, Data: frame.Stack}}
	return call, func() uint64 {
		v, _ := frame.Get(&placement.Result)
		return v.Uint64()
	}
}

func TestFaultBelongsToOneCall(t *testing.T) {
	for _, target := range Targets() {
		t.Run(target.Name, func(t *testing.T) {
			h, object := compileMoody(t, target)
			e, err := h.Load(t.Context(), object)
			if err != nil {
				t.Fatal(err)
			}
			t.Parallel()
			p, err := e.Start(Setting{})
			if err != nil {
				t.Fatal(err)
			}
			moods := []uint64{5, 1, 6, 7}
			if testenv.Full() || slices.Contains([]string{"x86-64", "mips", "bpf", "aarch64", "riscv32"}, target.Name) { // a hang takes a second
				moods = append(moods, 2, 8)
			}
			var calls []*machine.Call
			var results []func() uint64
			for _, mood := range moods {
				call, result := moodyCall(h, e.Loaded, p, mood)
				calls, results = append(calls, call), append(results, result)
			}
			for rest := calls; len(rest) > 0; {
				n, err := p.Run(t.Context(), rest)
				if err != nil {
					t.Fatal(err)
				}
				rest = rest[n:]
			}
			for i, mood := range moods {
				want, faults := map[uint64]machine.FaultKind{1: machine.Trap, 2: machine.Hang}[mood]
				if fault := calls[i].Fault; faults != (fault != nil) || faults && fault.Kind != want || !faults && results[i]() != 11+2*mood {
					t.Errorf("f(%d) = %d, fault %v", mood, results[i](), fault)
				}
			}
			if err := p.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestBadObjects(t *testing.T) {
	_, foreign := compileMoody(t, mustTarget(t, "bpfeb"))
	for _, name := range []string{"x86-64", "mipsel", "bpf"} {
		h, object := compileMoody(t, mustTarget(t, name))
		for want, bad := range map[string][]byte{
			"truncated":        object[:len(object)/2],
			"not ELF":          []byte("define void @f()"),
			"it is for EM_BPF": foreign,
		} {
			_, err := h.Load(t.Context(), bad)
			if _, ok := errors.AsType[*ObjectError](err); !ok || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: error %q, want an ObjectError with %q", name, err, want)
			}
		}
	}
}

func TestMissingToolsAreNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := mustTarget(t, "mips64el").Ready()
	if _, ok := errors.AsType[*proc.MissingError](err); !ok {
		t.Fatalf("error %v, want a MissingError", err)
	}
	for _, want := range []string{"qemu-mips64el", "apt-get install qemu-user", "ld.lld", "apt-get install lld"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q lacks %q", err, want)
		}
	}
	if err := mustTarget(t, "bpf").Ready(); err != nil {
		t.Errorf("BPF needs a tool: %v", err)
	}
}

// FuzzLoad holds that no object makes our own linker panic.
func FuzzLoad(f *testing.F) {
	var harnesses []*Harness
	for _, name := range []string{"x86-64", "bpf", "lanai"} {
		h, object := compileMoody(f, mustTarget(f, name))
		harnesses = append(harnesses, h)
		r := rand.New(rand.NewPCG(1, 0))
		for range 300 {
			damaged := slices.Clone(object)
			for range r.IntN(4) {
				damaged[r.IntN(len(damaged))] = byte(r.Uint32())
			}
			f.Add(damaged)
		}
	}
	f.Fuzz(func(t *testing.T, object []byte) {
		for _, h := range harnesses {
			if e, err := h.Load(t.Context(), object); err == nil {
				if err := e.Close(); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
