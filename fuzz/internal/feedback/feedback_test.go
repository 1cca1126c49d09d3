package feedback

import (
	"slices"
	"testing"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

func function(t *testing.T, typ, operation string) *ir.Function {
	t.Helper()
	m, err := verify.Read("test", []byte("define "+typ+" @f("+typ+" %x) {\n%r = "+operation+"\nret "+typ+" %r\n}"))
	if err != nil {
		t.Fatal(err)
	}
	return m.Function("f")
}

func TestARewriteIsKnownByItsOperations(t *testing.T) {
	multiply := Rewrite(function(t, "i8", "mul i8 %x, 4"), function(t, "i8", "shl i8 %x, 2"))
	wider := Rewrite(function(t, "i33", "mul nuw i33 %x, 8"), function(t, "i33", "shl i33 %x, 3"))
	backwards := Rewrite(function(t, "i8", "shl i8 %x, 2"), function(t, "i8", "mul i8 %x, 4"))
	none := Rewrite(function(t, "i8", "add i8 4, %x"), function(t, "i8", "add i8 %x, 4"))
	if len(multiply) != 1 || !slices.Equal(multiply, wider) || slices.Equal(multiply, backwards) || none != nil {
		t.Errorf("multiply %v, wider %v, backwards %v, none %v", multiply, wider, backwards, none)
	}
}

func TestCodeIsKnownByItsOpcodes(t *testing.T) {
	for _, name := range []string{"x86-64", "mips", "mipsel", "bpf", "bpfeb"} {
		target, _ := backends.ParseTarget(name)
		signs := func(operation string) []Sign {
			m := function(t, "i32", operation).Module()
			m.Layout, _ = target.BuiltinLayout()
			object, err := backends.Compile(m, target, backends.CompileOptions{})
			if err != nil {
				t.Fatal(err)
			}
			return Code(object, target)["f"]
		}
		and := signs("and i32 %x, 5")
		if len(and) < 2 || !slices.Equal(and, signs("and i32 %x, 6")) || slices.Equal(and, signs("xor i32 %x, 5")) {
			t.Errorf("%s: signs do not follow opcodes alone", name)
		}
		if len(Code([]byte("rubbish"), target)) > 0 {
			t.Errorf("%s: rubbish has signs", name)
		}
	}
}

func TestPoolKeepsTheSmallestProgramOfEachSign(t *testing.T) {
	p := NewPool(1 << 24)
	for _, step := range []struct {
		signs       []Sign
		size, novel int
		left        []int
	}{
		{[]Sign{1, 2, 2}, 9, 2, []int{9}},
		{[]Sign{2}, 10, 0, []int{9}},
		{[]Sign{1}, 5, 0, []int{9, 5}},
		{[]Sign{2, 3}, 7, 1, []int{5, 7}},
	} {
		novel := p.Offer(step.signs, step.size, func() (*seed.Seed, bool) { return &seed.Seed{Size: step.size}, true })
		var left []int
		for _, s := range p.Seeds() {
			left = append(left, s.Size)
		}
		if novel != step.novel || !slices.Equal(left, step.left) {
			t.Fatalf("%+v: %d novel, and the pool has %v", step, novel, left)
		}
	}
	for i := range 2 * mostSeeds {
		p.Offer([]Sign{Sign(i)}, 1, func() (*seed.Seed, bool) { return &seed.Seed{}, true })
	}
	if n := len(p.Seeds()); n != mostSeeds {
		t.Errorf("the pool has %d programs, want %d", n, mostSeeds)
	}
}
