package cgen

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

func TestTheSeedDecidesTheText(t *testing.T) {
	text := func(seed uint64) []byte { return File(rand.New(rand.NewPCG(seed, 0)), Options{Floats: true}, 20) }
	if first := text(1); !bytes.Equal(first, text(1)) || bytes.Equal(first, text(2)) {
		t.Error("one seed must give one text, and another seed another")
	}
}

func translate(t *testing.T, subject check.Subject, text []byte, triple string) *ir.Module {
	clang, err := check.TraitsOf(subject).Tools.Clang(t.Context())
	if err != nil {
		t.Skip(err)
	}
	out, err := clang.FromC(t.Context(), text, append(Arguments(), "--target="+triple)...)
	if err != nil {
		t.Fatal(triple, err)
	}
	return cases.Read(t, string(out))
}

func TestClangTakesEveryFunction(t *testing.T) {
	n := 400
	if testenv.Full() {
		n = 20_000
	}
	for seed, triple := range []string{"x86_64-linux-gnu", "aarch64-linux-gnu", "mips-linux-gnu"} {
		options := Options{Floats: true, Loose: true, Wide: triple != "mips-linux-gnu"}
		translate(t, cases.LLVM(t, ir.Usual), File(rand.New(rand.NewPCG(uint64(seed), 0)), options, n), triple)
	}
}

func TestEachShapeIsDefinedAndGivesItsPassWork(t *testing.T) {
	const n = 30
	subject := cases.LLVM(t, ir.Usual)
	for shape, isSign := range map[Shapes]func(*ir.Instr) bool{
		Loops:    func(in *ir.Instr) bool { return in.Type().IsVector() && len(in.Parent().Parent().Blocks) > 1 },
		Lanes:    func(in *ir.Instr) bool { return in.Type().IsVector() },
		Vectors:  func(in *ir.Instr) bool { return in.Op == ir.ShuffleVector },
		Records:  func(in *ir.Instr) bool { return in.Metadata.Find("tbaa") != nil },
		Branches: func(in *ir.Instr) bool { return in.Op == ir.Switch || in.Op == ir.Select },
		Calls:    func(in *ir.Instr) bool { return in.Op.IsCall() },
	} {
		m := translate(t, subject, File(rand.New(rand.NewPCG(uint64(shape), 0)), Options{Shapes: shape}, n), "x86_64-linux-gnu")
		checked, signs := 0, 0
		for name, r := range cases.Run(t, subject, check.Options{Quick: true, Inputs: 8}, m, check.Experiment{Passes: "default<O2>"}) {
			if r.Checked() {
				checked++
				for in := range r.Output.Function(name).Instrs() {
					if isSign(in) {
						signs++
						break
					}
				}
			}
		}
		if checked < n*8/10 || signs < n/10 {
			t.Errorf("shape %d: %d of %d functions were checked, and %d have what it is for", shape, checked, n, signs)
		}
	}
}
