package csource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// mostBytes of an object are set, and compared.
const mostBytes = 256

// external defines a function that checks its arguments, and answers as it did in the run.
func (w *writer) external(f *ir.Function, calls []runs.Call) {
	w.line("\n__attribute__((noinline, optnone)) %s {\n  static int calls;\n  switch (calls++) {", w.head(f))
	n := 0
	for _, c := range calls {
		if c.Callee != f.Name {
			continue
		} else if c.Ending != runs.Returned || c.Kind != runs.EventCall {
			w.refuse("a call that unwinds, or that may be dropped")
		}
		w.line("  case %d:", n)
		for _, p := range f.Params {
			c.Args = w.expect(w.name(p), p.Type(), c.Args)
		}
		if n++; f.Result().IsVoid() {
			w.line("  return;")
		} else {
			w.line("  return %s;", w.given(f.Module(), f.Result(), &c.Result))
		}
	}
	w.line("  }\n  __builtin_trap();\n}")
}

func (w *writer) main(f *ir.Function, in *runs.Input, did *runs.Outcome) {
	w.line("")
	for i, object := range in.Objects {
		w.line("_Alignas(%d) char object%d[%d];", max(object.Align, 1), i, max(object.Size, len(object.Bytes), 1))
	}
	w.line("int main(void) {")
	for i, object := range in.Objects {
		w.fill(fmt.Sprint("object", i), max(object.Size, len(object.Bytes)), object.Contents)
	}
	for _, s := range ir.Reach(f) {
		if g, ok := s.(*ir.Global); ok {
			w.start(g, in)
		}
	}
	var args []string
	lanes := in.Args
	for _, p := range f.Params {
		args = append(args, w.given(f.Module(), p.Type(), &lanes))
	}
	w.line("  __typeof__(%s) *volatile hidden = %[1]s;", w.name(f))
	if call := "hidden(" + strings.Join(args, ", ") + ")"; f.Result().IsVoid() {
		w.line("  %s;", call)
	} else {
		w.line("  %s result = %s;", w.typeOf(f.Result()), call)
		w.expect("result", f.Result(), did.Result)
	}
	for _, state := range did.Memory {
		if state.Written && len(state.Pointers) == 0 {
			w.expectBytes(w.object(f.Module(), state.Object), state.Contents)
		}
	}
	w.line("  return wrong;\n}")
}

// expectBytes compares each stretch of an object that is defined.
func (w *writer) expectBytes(name string, c runs.Contents) {
	end := min(len(c.Bytes), extent(c), mostBytes)
	for from, to := 0, 0; from < end; from = to + 1 {
		for to = from; to < end && (to >= len(c.Poison) || !c.Poison[to]) && (to >= len(c.Undef) || c.Undef[to] == 0); {
			to++
		}
		if to > from {
			w.line("  wrong |= __builtin_memcmp(%s + %d, %s, %d) != 0;", name, from, quoted(c.Bytes[from:to]), to-from)
		}
	}
}

func quoted(bytes []byte) string {
	return `"` + strings.ReplaceAll(fmt.Sprintf(" % x", bytes), " ", `\x`) + `"`
}

// extent returns how many bytes are worth a look: those that are not zero, and a few more.
func extent(c runs.Contents) int {
	const beyond = 16
	return len(strings.TrimRight(string(c.Bytes), "\x00")) + beyond
}

func (w *writer) fill(name string, size int, c runs.Contents) {
	if len(c.Pointers) > 0 || slices.Contains(c.Poison, true) {
		w.refuse("pointers or poison in memory")
	}
	w.line("  __builtin_memset(%s, 0, %d);", name, size)
	if bytes := strings.TrimRight(string(c.Bytes), "\x00"); bytes != "" {
		w.line("  __builtin_memcpy(%s, %s, %d);", name, quoted([]byte(bytes)), len(bytes))
	}
}

func (w *writer) start(g *ir.Global, in *runs.Input) {
	w.fill(w.name(g), int(w.layout.AllocSize(g.ValueType)), runs.Contents{})
	if k, ok := g.Init.(*ir.Const); ok && k.Kind != ir.ZeroConst {
		w.line("  { %s t = %s; __builtin_memcpy(%s, &t, sizeof %[3]s); }", w.typeOf(g.ValueType), w.value(k), w.name(g))
	}
	for _, given := range in.Globals {
		if given.Name == g.Name && len(given.Bytes) > 0 {
			w.fill(w.name(g), len(given.Bytes), given.Contents)
		}
	}
}

func (w *writer) object(m *ir.Module, id runs.ObjectID) string {
	switch id.Kind {
	case runs.CallerObject:
		return fmt.Sprint("object", id.Index)
	case runs.GlobalObject:
		return w.value(m.Lookup(id.Name))
	}
	return w.refuse("an object that the program made")
}

// given takes a value's lanes from the front of a list.
func (w *writer) given(m *ir.Module, t *ir.Type, lanes *[]runs.Lane) string {
	if t.IsVector() || t.IsAggregate() {
		return w.compound(t, func(i int) string { return w.given(m, t.Member(i), lanes) })
	} else if len(*lanes) == 0 || (*lanes)[0].State != runs.Defined {
		return w.refuse("poison or undef as an input")
	}
	lane := (*lanes)[0]
	switch *lanes = (*lanes)[1:]; {
	case !t.IsPointer():
		return w.scalar(t, lane.Bits)
	case lane.Object.Kind == runs.NoObject:
		return fmt.Sprintf("(%s)%#x", w.typeOf(t), lane.Bits.Uint64())
	}
	return fmt.Sprint(w.object(m, lane.Object), " + ", lane.Bits.Int64())
}

// expect compares a value with its lanes, and returns the lanes that are left. C does not say which NaN an operation gives.
func (w *writer) expect(value string, t *ir.Type, lanes []runs.Lane) []runs.Lane {
	if t.IsVector() || t.IsAggregate() {
		for i := range t.Members() {
			lanes = w.expect(fmt.Sprintf(map[bool]string{true: "%s[%d]", false: "%s.m%d"}[t.IsVector()], value, i), t.Member(i), lanes)
		}
		return lanes
	} else if len(lanes) == 0 {
		return nil
	}
	lane := lanes[0]
	switch format, isFloat := t.Float(); {
	case lane.State != runs.Defined || t.IsPointer():
	case isFloat && format.IsNaN(lane.Bits):
		w.line("  wrong |= %s == %[1]s;", value)
	case lane.Loose:
	case isFloat && t != ir.X86FP80:
		w.line("  wrong |= __builtin_bit_cast(%s, (%s)%s) != %s;", w.typeOf(ir.Int(t.Bits)), w.typeOf(t), value, w.scalar(ir.Int(t.Bits), lane.Bits))
	default:
		w.line("  wrong |= (%s)%s != %s;", w.typeOf(t), value, w.scalar(t, lane.Bits))
	}
	return lanes[1:]
}
