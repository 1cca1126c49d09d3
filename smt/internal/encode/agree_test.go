package encode

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/num"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// The tests here make up a world, evaluate the encoding of one function in it,
// and run the interpreter on the same world with the same choices.

func awkward(r *rand.Rand, width int) num.Int {
	if f := map[int]num.Float{80: num.Extended, 128: num.Quad}[width]; f != 0 && r.IntN(8) != 0 {
		exponents := []int{0, 0, 1, f.Bias() - 1, f.Bias(), f.Bias() + r.IntN(130), f.Bias() - r.IntN(1100), 2 * f.Bias(), 2*f.Bias() + 1, 2*f.Bias() + 1}
		return f.WithSign(f.Join(exponents[r.IntN(len(exponents))], awkward(r, f.FractionBits())), r.IntN(2) == 0)
	}
	noise := num.FromUint(64, r.Uint64()).Concat(num.FromUint(64, r.Uint64())).SExt(width)
	switch r.IntN(6) {
	case 0:
		return num.FromInt(width, int64(r.IntN(min(width, 9)+3)-2))
	case 1:
		return num.LowBits(width, r.IntN(width+1)).Shl(r.IntN(width))
	case 2: // as a float, one near 1 or beyond the finite ones
		top := min(width, []int{6, 9, 12}[r.IntN(3)])
		high := []num.Int{num.Ones(top), num.MaxSigned(top), num.MaxSigned(top).LShr(1)}[r.IntN(3)]
		return high.Add(num.FromInt(top, int64(r.IntN(2)*r.IntN(30)))).ZExt(width).Shl(width - top).Or(noise.Shl(r.IntN(width + 1)).LShr(top))
	case 3:
		return num.MinSigned(width).Add(num.FromInt(width, int64(r.IntN(3)-1)))
	}
	return noise.LShr(r.IntN(width) * r.IntN(2))
}

// imagine gives values to the variables and functions of q.
func imagine(r *rand.Rand, q *Query) *term.Model {
	const size, spacing = 256, 1 << 16
	w, m := q.world, term.NewModel()
	address := func(id uint64, width int) num.Int { return num.FromUint(width, id*spacing) }
	for _, a := range w.args {
		m.Set(a.bits, awkward(r, a.bits.Width()))
		m.Set(a.poison, num.FromBool(r.IntN(12) == 0))
		if a.obj != nil {
			id := uint64(len(w.globals) + 1 + r.IntN(3))
			m.Set(term.Vars(a.obj)[0], num.FromUint(idBits-1, id))
			m.Set(a.bits, address(id, a.bits.Width()).Add(num.FromInt(a.bits.Width(), int64(16*r.IntN(3)))))
		}
	}
	for _, e := range w.extents {
		if id := m.Eval(e.obj).Uint64(); e.obj.IsConst() && w.objects[e.obj] != nil {
			m.Set(e.about, address(id, e.low.Width()).LShr(e.low.Width()-e.about.Width()).Trunc(e.about.Width()))
		} else {
			m.Set(e.low, address(id, e.low.Width()))
			m.Set(e.high, m.Eval(e.low).Add(num.FromInt(e.low.Width(), size)))
		}
	}
	for _, c := range q.TargetChoices {
		// The interpreter takes no orders about these.
		if name := c.Var.Name(); name != "undef" && name != "frozen" && name != trialChoice && name != "unspecified" && name != "signal" {
			m.Set(c.Var, awkward(r, c.Var.Width()))
		}
	}
	roots := append([]expr{q.target.undefined, w.ordinary}, q.TargetValues...)
	term.Walk(func(t expr) {
		name := t.Name()
		if t.Op() == term.OpApply && (name == "byte" || strings.HasPrefix(name, "result") && !strings.Contains(name, ".")) {
			m.Set(t, awkward(r, t.Width()))
		}
	}, roots...)
	return m
}

// agree returns how many of n worlds gave a defined run on both sides.
func agree(t *testing.T, f *ir.Function, release ir.Release, seed uint64, n int) (defined int) {
	t.Helper()
	q, err := Encode(t.Context(), f, f, Options{Release: release, Unroll: 8, FixedTrips: 64, VScale: 2})
	if _, unsupported := errors.AsType[*interp.UnsupportedError](err); unsupported || errors.Is(err, ErrTooLarge) {
		return 0
	}
	p, err := interp.Compile(f, interp.Options{Release: release, VScale: 2})
	if err != nil {
		return 0
	}
	r := rand.New(rand.NewPCG(seed, 0))
	for range n {
		m := imagine(r, q)
		if !m.Holds(q.world.ordinary) {
			for _, c := range q.world.ordinary.Conjuncts() {
				if a := c.Args(); c.Op() == term.OpEq && a[0].Op() == term.OpApply {
					m.Set(a[0], m.Eval(a[1]))
				}
			}
		}
		d := q.newReader(m)
		e := d.example()
		got := p.Trace(e.Input, e.Choices...)
		compared, problem := d.disagreement(got)
		if problem != "" {
			t.Errorf("seed %d, release %d: %s\n%s\n=> %s\n%s", seed, release, problem, strings.Join(p.Describe(e.Input), "\n"),
				p.Summarize(got), asm.Print(f.Module().Extract(f)))
			break
		}
		if compared {
			defined++
		}
	}
	return defined
}

// disagreement says how the interpreter's outcome differs from the target's encoding.
func (d *reader) disagreement(got *runs.Outcome) (compared bool, problem string) {
	run := d.target
	if !d.Holds(d.world.ordinary) || d.Holds(run.unfinished) || got.MayBeUndefined || got.Ending > runs.Undefined || d.asksAboutALocal() {
		return false, ""
	}
	if undefined := d.Holds(run.undefined); undefined != (got.Ending == runs.Undefined) {
		return true, fmt.Sprintf("the encoder says undefined is %v", undefined)
	} else if undefined || got.Ending != runs.Returned {
		return false, ""
	}
	if !d.Holds(run.end.returned) {
		return true, "the encoder does not return"
	}
	for i, l := range run.end.result {
		want, lane := d.lane(l), got.Result[i]
		unspecified := slices.ContainsFunc(term.Vars(l.bits), func(v expr) bool { return v.Name() == "unspecified" })
		unpinned := lane.Loose && (unspecified || l.hasUndef() || d.Loose || len(d.choices()) == 0)
		if unpinned || lane.State == runs.Undef || lane.Object.Kind == runs.LocalObject {
			continue
		}
		if want.State != lane.State || want.State == runs.Defined && (!want.Bits.Eq(lane.Bits) || want.Object != lane.Object) {
			return true, fmt.Sprintf("lane %d is %+v in the encoder, %+v in the interpreter", i, want, lane)
		}
	}
	return true, d.memoryDisagreement(got)
}

// asksAboutALocal reports whether a call that is no event is given a local object. An example
// has no name for one that has not escaped, so the interpreter makes up its own answer.
func (d *reader) asksAboutALocal() bool {
	return slices.ContainsFunc(d.target.answers, func(e *event) bool {
		return d.Holds(e.before.reach) && slices.ContainsFunc(e.args, func(l lane) bool {
			return l.obj != nil && d.number(l.obj) >= firstLocalID && d.ids[d.number(l.obj)].Kind == runs.NoObject
		})
	})
}

func (d *reader) memoryDisagreement(got *runs.Outcome) string {
	for _, at := range d.target.written {
		id := d.number(at.obj)
		i, b := int(d.number(at.offset)-d.lows[id]), d.target.end.bytes.read(at)
		for _, o := range got.Memory {
			if o.Object != d.ids[id] || i < 0 || i >= len(o.Bytes) || o.Pointers != nil || got.ChoicesMatter || !o.Written {
				continue
			}
			poison := i < len(o.Poison) && o.Poison[i]
			if !b.hasUndef() && (poison != d.Holds(b.poison) || !poison && uint64(o.Bytes[i]) != d.number(b.bits)) {
				return fmt.Sprintf("byte %d of %+v is %+v in the encoder, %d in the interpreter", i, o.Object, d.lane(b), o.Bytes[i])
			}
		}
	}
	return ""
}

func TestGeneratedFunctionsAgree(t *testing.T) {
	batches, functions, defined := 60, 0, 0
	if testenv.Full() {
		batches = 2000
	}
	for seed := range uint64(batches) {
		settings := gen.ForOptimizer(ir.Latest)
		settings.Layout = []string{"e", "E", "e-p:32:32"}[seed%3]
		for _, f := range gen.Entries(gen.Batch(settings, seed, 8)) {
			functions++
			defined += min(agree(t, f, ir.Latest, seed, 6), 1)
		}
	}
	if defined < functions*2/3 {
		t.Errorf("only %d of %d functions were compared on a defined run", defined, functions)
	}
}
