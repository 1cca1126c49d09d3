package gen

import (
	"strconv"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// A generator makes one program: a function to test, and what it reaches.
type generator struct {
	choices
	Settings
	*body

	lib    *library
	module *ir.Module
	layout *ir.Layout
	name   string

	theme    theme
	integers []num.Int // the constants so far, for later ones to relate to
	reals    []float64
	globals  []object
	// lastImmediate is the latest constant that an intrinsic of a target demanded.
	lastImmediate int

	// careful is set in large programs, where one poison value or one division
	// by zero would leave little to check.
	careful  bool
	flagOdds int // an instruction gets flags once in so many times
	steps    int // left to spend
	depth    int // of nested statements and callees
	trips    int // the most times that the current block can run
	stack    int // bytes of allocas so far
	symbols  int
}

const (
	maxDepth = 3
	maxTrips = 128
	// maxLibraryBits is the widest integer that run-time libraries take. LLVM
	// expands wider operations itself, but not all, and not in vectors.
	maxLibraryBits = 128
)

func newGenerator(m *ir.Module, s Settings, c choices, name string) *generator {
	return &generator{choices: c, Settings: s, lib: theLibrary(), module: m, layout: m.Layout, name: name, trips: 1, flagOdds: 8}
}

// program adds the function to test to the module, and returns it.
func (g *generator) program() *ir.Function {
	smallOdds := 5
	if g.has(BackendShapes) {
		smallOdds = 2
	}
	small := g.weighted(smallOdds, 4) == 0 && g.Focus&^(Vectors|Floats) == 0
	g.steps = 1 + g.few(min(3, g.Steps))
	if !small {
		g.steps = 1 + g.few(g.Steps)
	}
	g.careful = g.steps > 3
	g.flagOdds = pick(g, 8, 3, 30)
	if g.careful {
		g.flagOdds *= 3
	}
	if g.has(Vectors|WideIntegers) && g.MaxBits > maxLibraryBits {
		if g.oneIn(6) {
			g.Features &^= Vectors
		} else {
			g.MaxBits = maxLibraryBits
		}
	}
	if !small && g.target == nil && !g.oneIn(8) {
		// Many passes abort on scalable vectors in phis, and each abort splits a batch.
		g.Features &^= ScalableVectors
	}
	g.theme = g.newTheme(small)

	f := g.module.AddFunction(g.name, ir.Func(ir.Void))
	g.define(f, func() {
		for g.steps > 0 {
			switch {
			case len(g.Native) > 0:
				g.step((*generator).nativeStep)
			case small:
				g.step((*generator).idiom)
			default:
				g.statement()
			}
		}
	})
	return f
}

func (g *generator) has(f Features) bool { return g.Features.Has(f) }

func (g *generator) focusesOn(f Features) bool { return (g.Features & g.Focus).Has(f) }

// mayCall is true once in n times, if the settings allow an arithmetic intrinsic.
func (g *generator) mayCall(id ir.Intrinsic, n int) bool { return g.allows(id) && g.may(Intrinsics, n) }

// may is true once in n times, if the features allow.
func (g *generator) may(f Features, n int) bool { return g.has(f) && g.oneIn(n) }

// symbol returns a name that belongs to this program alone, and that LLVM knows nothing of.
func (g *generator) symbol(kind string) string {
	g.symbols++
	return g.name + "_" + kind + strconv.Itoa(g.symbols)
}

// step spends one step, and one frame of a fuzzer's bytes, on build.
func (g *generator) step(build func(*generator)) {
	g.steps--
	outer := g.enterFrame()
	build(g)
	g.leaveFrame(outer)
}

// A statement is a kind of step. It leaves its results pending.
type statement struct {
	weight int
	needs  Features
	nests  bool // it has steps inside it
	build  func(*generator)
}

func statements() []statement {
	return []statement{
		{10, 0, false, (*generator).idiom},
		{2, Aggregates, false, (*generator).aggregate},
		{2, Assumptions, false, (*generator).assumption},
		{1, Hints, false, (*generator).hint},
		{2, Loops, true, (*generator).closed},

		{8, Branches, true, (*generator).ifElse},
		{5, Branches, true, (*generator).web},
		{2, Branches, true, (*generator).earlyExit},
		{1, Branches | Division, false, (*generator).guardedDivision},
		{8, Switches, true, (*generator).switchStatement},
		{7, Loops, true, (*generator).countedLoop},
		{2, Loops, true, (*generator).loopNest},
		{1, Loops, true, (*generator).matrixLoop},
		{2, Loops, true, (*generator).shrinkingLoop},
		{3, Loops, true, (*generator).arrayLoop},
		{1, Loops, true, (*generator).pointerLoop},
		{1, Loops | Branches, true, (*generator).irreducibleLoop},

		{8, Calls, true, (*generator).callHelper},
		{2, Calls, true, (*generator).callForPointer},
		{5, Recursion, true, (*generator).recursion},
		{3, IndirectCalls, true, (*generator).callIndirect},
		{4, ExternalCalls, false, (*generator).callExternal},
		{3, StructPassing, true, (*generator).callWithStruct},
		{3, Varargs, true, (*generator).callVariadic},
		{4, Exceptions, true, (*generator).invoke},

		{10, 0, false, (*generator).accesses},
		{2, Allocas, false, (*generator).accesses},
		{2, 0, true, (*generator).readAround},
		{2, MemoryIntrinsics, true, (*generator).readAround},
		{2, 0, false, (*generator).splitAccess},
		{2, 0, false, (*generator).pointerGames},
		{2, Globals, false, (*generator).tableLookup},
		{4, Allocas, true, (*generator).localVariable},
		{2, DynamicAllocas, true, (*generator).dynamicAlloca},
		{4, MemoryIntrinsics, false, (*generator).bulkMemory},
		{2, MemoryIntrinsics | Allocas | ExternalCalls, false, (*generator).callWithCopy},
		{1, Allocas | ExternalCalls, false, (*generator).followReturned},
		{3, MaskedMemory | Vectors, false, (*generator).maskedAccess},
		{7, Atomics, false, (*generator).atomic},

		{3, BackendShapes, true, (*generator).registerPressure},
		{2, BackendShapes | Calls, true, (*generator).manyArguments},
		{2, BackendShapes | Calls, true, (*generator).farAccess},
		{2, BackendShapes | Allocas, false, (*generator).largeFrame},
		{4, BackendShapes | Allocas | PointerCasts, false, (*generator).orAddress},
	}
}

// statement takes one step of any kind that the features allow.
func (g *generator) statement() {
	g.step(func(g *generator) {
		all := g.lib.statements
		weights := make([]int, 0, 64)
		for _, s := range all {
			if !g.has(s.needs) || s.nests && g.depth >= maxDepth {
				s.weight = 0
			} else if g.depth == 0 && g.Focus&s.needs != 0 {
				s.weight *= 12
			}
			weights = append(weights, s.weight)
		}
		block, last := g.b.Block, g.b.Block.Last()
		all[g.weighted(weights...)].build(g)
		if block.Last() == last {
			g.idiom() // The statement found no memory, or no room, to work with.
		}
	})
}

// nested fills the inside of a statement: with one idiom, or with more steps
// while there are some left.
func (g *generator) nested() {
	g.depth++
	if g.steps <= 0 && !g.oneIn(4) {
		g.step((*generator).idiom)
	} else {
		g.statement()
	}
	for g.steps > 0 && g.oneIn(3) {
		g.statement()
	}
	if len(g.variables) > 0 && g.coin() {
		g.assign(pick(g, g.variables...))
	}
	g.depth--
}
