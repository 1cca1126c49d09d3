package interp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir/num"
)

const observed = `
declare void @use(i8)
define { i8, half, i32 } @f(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  call void @use(i8 %x)
  %second = getelementptr i8, ptr %p, i64 1
  store i8 poison, ptr %second
  %frozen = freeze i32 poison
  %even = shl i32 %frozen, 1
  %nan = fdiv half 0.0, 0.0
  %a = insertvalue { i8, half, i32 } poison, i8 %x, 0
  %b = insertvalue { i8, half, i32 } %a, half %nan, 1
  %r = insertvalue { i8, half, i32 } %b, i32 %even, 2
  ret { i8, half, i32 } %r
}`

func start(t *testing.T) (*interp.Program, *runs.Input) {
	t.Helper()
	p, err := interp.Compile(read(t, "f.ll", observed).Function("f"), interp.Options{})
	if err != nil {
		t.Fatal(err)
	}
	in, err := p.ParseInput("&2, 7")
	if err != nil {
		t.Fatal(err)
	}
	in.World.Passive = true
	return p, in
}

func TestAdmits(t *testing.T) {
	p, in := start(t)
	for name, c := range map[string]struct {
		change func(*runs.Outcome)
		want   string
	}{
		"the same":          {func(*runs.Outcome) {}, "agrees"},
		"any NaN":           {func(o *runs.Outcome) { o.Result[1].Bits = num.FromUint(16, 0xFDFF) }, "agrees"},
		"another choice":    {func(o *runs.Outcome) { o.Result[2].Bits = num.FromUint(32, 2) }, "agrees"},
		"under poison":      {func(o *runs.Outcome) { o.Memory[0].Bytes[1], o.Memory[0].Poison = 9, nil }, "agrees"},
		"no such choice":    {func(o *runs.Outcome) { o.Result[2].Bits = num.FromUint(32, 3) }, "differs: value"},
		"another byte":      {func(o *runs.Outcome) { o.Memory[0].Bytes[0] = 8 }, "differs: memory"},
		"no call":           {func(o *runs.Outcome) { o.Calls = nil }, "differs: calls"},
		"another argument":  {func(o *runs.Outcome) { o.Calls[0].Args[0].Bits = num.Zero(8) }, "differs: calls"},
		"a store made late": {func(o *runs.Outcome) { o.Calls[0].Memory[0].Bytes[0] = 0 }, "differs: calls"},
		"a fault":           {func(o *runs.Outcome) { o.Ending = runs.Undefined }, "differs: undefined behaviour"},
	} {
		seen := p.Run(in)
		c.change(seen)
		if got := describe(compare.NewObserver(p).Admits(in, seen)); got != c.want && !strings.HasPrefix(got, c.want+":") {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestChoicesAndRepliesAreReplayed(t *testing.T) {
	p, in := start(t)
	choices := p.Run(in).Choices
	choices[0].Bits = num.FromUint(32, 21)
	write := runs.Write{Object: in.Args[0].Object, Contents: runs.Contents{Bytes: []byte{0xAB}}}
	in.World.Replies = []runs.Reply{{Writes: []runs.Write{write}}}
	out := p.Trace(in, choices...)
	if got, want := p.Summarize(out), "returned { i8, half, i32 } {7, nan(0x7E00), 42}"; got != want || !out.ChoicesMatter || len(out.Trace) != 11 {
		t.Errorf("got %s in %d steps, want %s in 11", got, len(out.Trace), want)
	}
	if got := out.Memory[0].String(); got != "[ab poison]" {
		t.Errorf("memory is %s", got)
	}
	want := []string{"ptr %p = object0", "i8 %x = 7", "object0 = 2 bytes, align 64: all 00", "external call 1 returned, and wrote [ab] at object0+0"}
	if got := p.Describe(in); !slices.Equal(got, want) {
		t.Errorf("the input is described as %q", got)
	}
}
