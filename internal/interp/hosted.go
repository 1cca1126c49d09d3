package interp

import (
	"maps"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// service is a function that only a whole program's run-time library provides.
type service struct {
	arguments int // the least that it takes
	run       func(routine)
}

// services is filled late, since they call back into the program.
var services map[string]service

// giving returns the service that does nothing but give a number.
func giving(n uint64) service { return service{0, func(c routine) { c.giveNumber(n) }} }

func init() {
	abort, nothing := service{0, func(c routine) { c.end(statusAbort) }}, service{0, func(routine) {}}
	withArgument := service{2, func(c routine) { c.onExit(c.arg(1), false) }}
	perThread := service{2, func(c routine) { c.onExit(c.arg(1), true) }}
	services = map[string]service{
		"exit":  {1, func(c routine) { c.exit(c.number(0)) }},
		"_exit": {1, routine.exitAtOnce}, "_Exit": {1, routine.exitAtOnce},
		"abort": abort, "__assert_fail": abort, "__stack_chk_fail": abort, "_ZSt9terminatev": abort, "__cxa_pure_virtual": abort,
		"atexit":       {1, func(c routine) { c.onExit(mem.Cell{}, false) }},
		"__cxa_atexit": withArgument, "__cxa_thread_atexit": perThread, "__cxa_thread_atexit_impl": perThread,
		"qsort": {4, routine.sort}, "bsearch": {5, routine.searchSorted},
		"fflush": giving(0), "setvbuf": giving(0), "setbuf": nothing,
		"getenv": {0, func(c routine) { c.give(mem.Cell{}) }},
		"srand":  {1, func(c routine) { c.random.seed(uint32(c.number(0))) }},
		"rand":   {0, func(c routine) { c.giveNumber(uint64(c.random.next())) }},

		"__errno_location": {0, func(c routine) { c.give(c.static("errno", 4)) }},

		"__cxa_guard_acquire": {1, func(c routine) { c.giveTruth(c.character(0, 0) == 0) }},
		"__cxa_guard_release": {1, func(c routine) { c.storeWord(c.arg(0), 0, 1, mem.Cell{Bits: 1}) }},
		"__cxa_guard_abort":   nothing,
		// A program that only includes the streams of C++ needs no more of them than this.
		"_ZNSt8ios_base4InitC1Ev": nothing, "_ZNSt8ios_base4InitD1Ev": nothing,

		"__cxa_allocate_exception": {1, func(c routine) { c.give(c.newBlock(heapAlign, false, 0)) }},
		"__cxa_free_exception":     {1, func(c routine) { c.free(0) }},
		"__cxa_throw":              {3, routine.throwObject},
		"__cxa_rethrow":            {0, routine.rethrow},
		"__cxa_begin_catch":        {1, routine.beginCatch},
		"__cxa_get_exception_ptr":  {1, func(c routine) { c.give(c.exceptionAt(c.arg(0)).caught) }},
		"__cxa_end_catch":          {0, routine.endCatch},
		"llvm.eh.typeid.for":       {1, func(c routine) { c.giveNumber(c.selectorOf(c.typeName(c.arg(0)))) }},
		"llvm.load.relative.i32":   {2, routine.loadRelative},
		"llvm.invariant.start":     {0, func(c routine) { c.give(mem.Cell{}) }},
		"llvm.invariant.end":       nothing,
	}
	maps.Copy(services, systemServices())
	for name, p := range printers {
		services[name] = service{max(p.format, p.stream) + 1, p.print}
	}
}

// serviceOf returns what a call of a declaration does in a whole program, if that is not as anywhere else.
func serviceOf(f *ir.Function) (service, bool) {
	name := f.Name
	if l, known := meaning.LibraryOf(f); known && l.Treatment == meaning.Printed {
		name = l.Name
	} else if f.IsIntrinsic() {
		name = strings.TrimSuffix(strings.TrimSuffix(name, "i8"), ".p0")
	}
	s, ok := services[name]
	return s, ok && f.IsDeclaration()
}

// Provides reports whether a whole program can call a declaration without a library that defines it.
func Provides(f *ir.Function) bool {
	_, served := serviceOf(f)
	l, known := meaning.LibraryOf(f)
	return served || f.IsIntrinsic() || known && l.Treatment <= meaning.Approximated
}

// giveBody lets a function of the library be called through a pointer: it gets a body that calls it by name.
func (p *Program) giveBody(fn *Function) {
	f := fn.Source
	if !Provides(f) || f.Sig.Variadic || f.Module() == nil {
		return
	}
	m := ir.NewModule()
	m.Triple, m.Layout = f.Module().Triple, f.Module().Layout
	thunk := m.AddFunction(f.Name, f.Sig)
	args := make([]ir.Value, len(thunk.Params))
	for i, param := range thunk.Params {
		args[i] = param
	}
	b := ir.AtEnd(thunk.AddBlock(""))
	if call := b.Call(f, args...); call.Type().IsVoid() {
		b.Ret(nil)
	} else {
		b.Ret(call)
	}
	thunk.Attrs, fn.Source = ir.Attrs{{Kind: meaning.LibraryAttr}}, thunk
	c := newCompiler(p)
	c.symbols[f] = &Symbol{Function: &Function{Source: f, name: fn.name, slot: fn.slot}}
	c.define(fn)
}

// serve emits a call of a service, and reports whether it is one.
func (c *compiler) serve(in *ir.Instr, f *ir.Function, dst Value) bool {
	s, ok := serviceOf(f)
	if !ok {
		return false
	}
	args, site := c.operands(in.CallArgs()), &callSite{in: in}
	if len(args) < s.arguments || len(dst.Parts) > 1 || slices.ContainsFunc(args, func(v Value) bool { return len(v.Parts) == 0 }) {
		refuse("a call of @%s with another signature than it has", f.Name)
	}
	if in.Op == ir.Invoke {
		site.unwind = c.pad(in.Succs()[1])
	}
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		m.frame.site = site
		if s.run(routine{m, r, args, dst, unlimitedLength}); m.unwinding {
			m.land(site.unwind, r)
		}
	})
	if in.Op == ir.Invoke {
		c.jump(in.Succs()[0])
	}
	return true
}

func (c routine) exitAtOnce() { c.end(int(c.number(0) & 0xff)) }

// onExit registers a handler. Those of the thread run before all others.
func (c routine) onExit(argument mem.Cell, ofThread bool) {
	at := len(c.atExit)
	if ofThread {
		c.threadHandlers++
	} else {
		at -= c.threadHandlers
	}
	c.atExit = slices.Insert(c.atExit, at, [2]mem.Cell{c.arg(0), argument})
	c.giveNumber(0)
}

// static returns a block that the library owns, which starts as zeros.
func (m *Machine) static(name string, size uint64) mem.Cell {
	if m.statics == nil {
		m.statics = map[string]mem.Cell{}
	}
	if _, ok := m.statics[name]; !ok {
		m.statics[name] = m.block(size, heapAlign, true)
	}
	return m.statics[name]
}

// order calls the comparison in argument i.
func (c routine) order(i int, a, b mem.Cell) int {
	answer := c.callBack(c.functionAt(c.arg(i)), a, b)
	return int(int32(c.decide(&answer, "a comparison gives poison or undef")))
}

// sort keeps equal elements in order, as the GNU library does where it has the memory.
func (c routine) sort() {
	count, size := c.number(1), c.number(2)
	if count == 0 || size == 0 || max(count, size) > wholeMemory || c.access(new(c.arg(0)), count*size, 1, ir.Read) == nil {
		return
	}
	ranked := make([]uint64, count)
	for i := range ranked {
		ranked[i] = uint64(i) * size
	}
	slices.SortStableFunc(ranked, func(a, b uint64) int { return c.order(3, c.at(0, a), c.at(0, b)) })
	before := slices.Clone(c.access(new(c.arg(0)), count*size, 1, ir.Read))
	if after := c.access(new(c.arg(0)), count*size, 1, ir.Write); after != nil {
		for i, from := range ranked {
			copy(after[uint64(i)*size:], before[from:][:size])
		}
	}
}

func (c routine) searchSorted() {
	size := c.number(3)
	for low, high := uint64(0), c.number(2); low < high && !c.Stopped; {
		middle := low + (high-low)/2
		switch order := c.order(4, c.arg(0), c.at(1, middle*size)); {
		case order == 0:
			c.give(c.at(1, middle*size))
			return
		case order < 0:
			high = middle
		default:
			low = middle + 1
		}
	}
	c.give(mem.Cell{})
}

// generator is the additive one behind the GNU library's rand.
type generator struct{ recent []uint32 }

func (g *generator) seed(seed uint32) {
	const degree, warmUp = 31, 310
	g.recent = []uint32{max(seed, 1)}
	for i := 1; i < degree; i++ {
		const modulus = 1<<31 - 1
		g.recent = append(g.recent, uint32((16807*int64(int32(g.recent[i-1]))%modulus+modulus)%modulus))
	}
	g.recent = append(g.recent[3:], g.recent[:3]...)
	for range warmUp {
		g.next()
	}
}

func (g *generator) next() uint32 {
	if g.recent == nil {
		g.seed(1)
	}
	n := g.recent[0] + g.recent[len(g.recent)-3]
	g.recent = append(g.recent[1:], n)
	return n >> 1
}
