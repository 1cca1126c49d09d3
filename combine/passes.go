package combine

import (
	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/inline"
	"github.com/irrefute/irrefute/combine/internal/loops"
	"github.com/irrefute/irrefute/combine/internal/scalar"
	"github.com/irrefute/irrefute/combine/internal/simplifycfg"
	"github.com/irrefute/irrefute/combine/internal/tailcall"
	"github.com/irrefute/irrefute/ir"
)

// pass is one row of the table of passes.
type pass struct {
	name  string
	level level
	// params are those of LLVM's that may be written after the name. Each asks
	// for what the pass does anyway, or only says how LLVM should go about it.
	params []string
	run    func(*run) error
}

func allPasses() []pass {
	return []pass{
		{name: "break-crit-edges", level: functionLevel, run: eachFunction(cfg.BreakCriticalEdges, keepsAll)},
		{name: "dce", level: functionLevel, run: eachFunction(scalar.DCE, keepsEdges)},
		{name: "early-cse", level: functionLevel, params: []string{"memssa"}, run: eachFunction(scalar.EarlyCSE, keepsEdges)},
		{name: "inline", level: callGraphLevel, run: func(r *run) error { inline.Run(r.Program); return nil }},
		{name: "instcombine", level: functionLevel, params: []string{"no-verify-fixpoint"}, run: (*run).instCombine},
		{name: "lcssa", level: functionLevel, run: eachFunction(loops.Close, keepsAll)},
		{name: "loop-rotate", level: loopLevel, params: []string{"header-duplication", "no-prepare-for-lto"}, run: eachFunction(loops.Rotate, keepsAll)},
		{name: "loop-simplify", level: functionLevel, run: eachFunction(loops.Simplify, keepsAll)},
		{name: "mem2reg", level: functionLevel, run: eachFunction(scalar.Mem2Reg, keepsEdges)},
		{name: "simplifycfg", level: functionLevel, run: eachFunction(simplifycfg.Run, keepsNothing)},
		{name: "tailcallelim", level: functionLevel, run: eachFunction(tailcall.Run, keepsNothing)},
		{name: "verify", level: functionLevel, run: (*run).verify},
	}
}

// optimizing is the pipeline of default<O1> and above.
const optimizing = "mem2reg,early-cse,instcombine,simplifycfg," +
	"inline,mem2reg,early-cse,instcombine,simplifycfg," +
	"tailcallelim,loop-simplify,lcssa,loop-rotate," +
	"early-cse,instcombine,simplifycfg,dce"

// keeps says which of a Graph's analyses are still right after a pass.
type keeps uint8

const (
	keepsNothing keeps = iota
	keepsEdges         // dominators and loops, but not loop-closed form
	keepsAll
)

// eachFunction makes a pass of what transforms one function and cannot fail.
func eachFunction(transform func(*cfg.Graph), kept keeps) func(*run) error {
	return func(r *run) error {
		return r.eachFunction(kept, func(g *cfg.Graph) error {
			transform(g)
			return nil
		})
	}
}

// eachFunction transforms the functions that may be optimized.
func (r *run) eachFunction(kept keeps, transform func(*cfg.Graph) error) error {
	for _, f := range r.Module.Functions {
		if f.IsDeclaration() || f.Attrs.Has(ir.AttrOptNone) {
			continue
		}
		g := r.Graph(f)
		switch kept {
		case keepsNothing:
			g.Forget()
		case keepsEdges:
			g.Closed = false
		}
		if err := transform(g); err != nil {
			return err
		}
		g.Tidy()
	}
	return nil
}

func names(passes []pass) []string {
	var list []string
	for _, p := range passes {
		list = append(list, p.name)
	}
	return list
}
