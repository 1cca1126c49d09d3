package reduce

import (
	"slices"

	"github.com/irrefute/irrefute/combine"
	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/ir"
)

// eachInstr collects the steps that propose gives for each instruction of the module.
func eachInstr(v view, propose func(in *ir.Instr) []step) []step {
	var steps []step
	for _, f := range v.Module.Functions {
		for in := range f.Instrs() {
			steps = append(steps, propose(in)...)
		}
	}
	return steps
}

// when returns the one step that makes a change at in, if it applies there.
func when(applies bool, in *ir.Instr, change func(*program, *ir.Instr)) []step {
	if !applies {
		return nil
	}
	return []step{at(in, change)}
}

// checkCallee checks a function that the case reaches, in its place.
func checkCallee(v view) []step {
	var steps []step
	for _, f := range v.Module.Functions {
		if !f.IsDeclaration() && f != v.root() {
			steps = append(steps, atSymbol(f, func(p *program, f *ir.Function) { p.Function, f.Linkage = f.Name, ir.External }))
		}
	}
	return steps
}

func dropBodies(v view) []step {
	var steps []step
	for _, f := range v.Module.Functions {
		if !f.IsDeclaration() && f != v.root() {
			steps = append(steps, atSymbol(f, func(_ *program, f *ir.Function) { f.DropBody() }))
		}
	}
	return steps
}

// returnable reports whether in is a value of the checked function that could be its result.
func returnable(v view, in *ir.Instr) bool {
	return in.Parent().Parent() == v.root() && in.Type().Sized() && !in.Op.IsTerminator() && in.Op != ir.Alloca
}

func returnAfter(in *ir.Instr) {
	next := in.Next()
	if in.Op == ir.Phi {
		next = in.Parent().FirstNonPhi()
	}
	edit.Return(next, in)
}

// returnEarly ends the function with a value as soon as it is computed, or after a store or a call.
func returnEarly(v view) []step {
	return eachInstr(v, func(in *ir.Instr) []step {
		if in.Parent().Parent() == v.root() && in.Type().IsVoid() && !in.Op.IsTerminator() {
			return when(true, in, func(_ *program, in *ir.Instr) { edit.Return(in.Next(), nil) })
		}
		return when(returnable(v, in), in, func(_ *program, in *ir.Instr) { returnAfter(in) })
	})
}

// keepSlice returns a value, and drops everything that it is not computed from.
func keepSlice(v view) []step {
	return eachInstr(v, func(in *ir.Instr) []step {
		return when(returnable(v, in), in, func(p *program, in *ir.Instr) {
			returnAfter(in)
			edit.Prune(p.root())
			for _, b := range slices.Backward(p.root().Blocks) {
				for other := b.Last().Prev(); other != nil; {
					previous := other.Prev()
					if len(other.Uses()) == 0 && !other.Op.IsPad() {
						other.Erase()
					}
					other = previous
				}
			}
		})
	})
}

// returnInstead keeps the control flow, and has each return give another value, or none.
func returnInstead(v view) []step {
	instead := func(p *program, result ir.Value) {
		for _, b := range p.root().Blocks {
			if b.Last().Op == ir.Ret {
				edit.Return(b.Last(), result)
			}
		}
	}
	return append(eachInstr(v, func(in *ir.Instr) []step {
		return when(returnable(v, in), in, func(p *program, in *ir.Instr) { instead(p, in) })
	}), func(p *program) { instead(p, nil) })
}

// keepEdge replaces a choice of successors by the first; or for side 1, by each other in turn.
func keepEdge(side int) func(view) []step {
	return func(v view) []step {
		return eachInstr(v, func(in *ir.Instr) []step {
			var steps []step
			for i := range in.Succs() {
				if min(i, 1) == side && len(in.Succs()) > 1 && in.Op != ir.CatchSwitch && !in.Succs()[i].FirstNonPhi().Op.IsPad() {
					steps = append(steps, at(in, func(_ *program, in *ir.Instr) {
						if i < len(in.Succs()) {
							edit.KeepEdge(in, i)
						}
					}))
				}
			}
			return steps
		})
	}
}

func dropCases(v view) []step {
	return eachInstr(v, func(in *ir.Instr) []step {
		var steps []step
		for i := 1; in.Op == ir.Switch && i < len(in.Args()); i++ {
			label := in.Arg(i) // constants are shared with the copy
			steps = append(steps, at(in, func(_ *program, in *ir.Instr) {
				if i := slices.Index(in.Args(), label); i > 0 {
					edit.Unlink(in.Parent(), in.Succs()[i])
					in.RemoveCase(i - 1)
				}
			}))
		}
		return steps
	})
}

func joinBlocks(v view) []step {
	return eachInstr(v, func(in *ir.Instr) []step {
		return when(in.Op == ir.Br && len(in.Succs()) == 1, in, func(_ *program, in *ir.Instr) {
			if !edit.Merge(in.Parent()) {
				edit.Bypass(in.Parent())
			}
		})
	})
}

// runPasses lets our own optimizer tidy what single steps cannot.
func runPasses(view) []step {
	var steps []step
	for _, pipeline := range []string{"inline,simplifycfg", "mem2reg", "simplifycfg", "early-cse", "instcombine"} {
		steps = append(steps, func(p *program) {
			if combine.Run(p.Module, pipeline, combine.Options{}) != nil {
				p.Function = ""
			}
		})
	}
	return steps
}
