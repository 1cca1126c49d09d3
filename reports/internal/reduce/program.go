package reduce

import (
	"strconv"

	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// Case is a module, and the function in it that is checked.
type Case struct {
	Module   *ir.Module
	Function string
}

// Size returns the number of instructions.
func (c Case) Size() int {
	n := 0
	for _, f := range c.Module.Functions {
		n += f.Size()
	}
	return n
}

// program is a copy of a case that is being edited. An edit is made for one
// copy and applied to another, so it finds an instruction by its Line, which
// label makes unique, and a parameter or a symbol by its name.
type program struct {
	Case
	instrs map[int32]*ir.Instr
}

// A step is one edit. It does nothing if what it edits is gone.
type step func(*program)

// synthetic begins the names that label gives.
const synthetic = "v"

// label gives each value and symbol a name of its own, and a Line below zero to each instruction that reduction has made.
func label(m *ir.Module) {
	var line int32
	lines := map[int32]bool{}
	for s := range m.Symbols() {
		for n := 0; s.Info().Name == ""; n++ {
			if name := "g" + strconv.Itoa(n); m.Lookup(name) == nil {
				m.Rename(s, name)
			}
		}
	}
	for _, f := range m.Functions {
		taken, n := map[string]bool{"": true}, 0
		var unnamed []*string
		claim := func(name *string) {
			if taken[*name] {
				unnamed = append(unnamed, name)
			}
			taken[*name] = true
		}
		for _, p := range f.Params {
			claim(&p.Name)
		}
		for in := range f.Instrs() {
			if in.Line <= 0 || lines[in.Line] {
				line--
				in.Line = line
			}
			lines[in.Line] = true
			if !in.Type().IsVoid() {
				claim(&in.Name)
			}
		}
		for _, name := range unnamed {
			for ; taken[*name]; n++ {
				*name = synthetic + strconv.Itoa(n)
			}
			taken[*name] = true
		}
	}
}

// apply returns the case with the steps made and the debris removed, or false
// if that is not valid IR.
func apply(c Case, steps []step) (Case, bool) {
	p := &program{Case: Case{c.Module.Clone(), c.Function}, instrs: map[int32]*ir.Instr{}}
	used := map[*ir.Instr]bool{}
	for _, f := range p.Module.Functions {
		for in := range f.Instrs() {
			p.instrs[in.Line], used[in] = in, len(in.Uses()) > 0
		}
	}
	for _, s := range steps {
		s(p)
	}
	root := p.root()
	if root == nil || root.IsDeclaration() {
		return Case{}, false
	}
	for _, f := range p.Module.Functions {
		if !f.IsDeclaration() {
			edit.Prune(f)
			sweep(f, used)
		}
	}
	reached := map[ir.Symbol]bool{}
	for _, s := range ir.Reach(meaning.Roots(root)...) {
		reached[s] = true
	}
	p.Module.Remove(func(s ir.Symbol) bool { return !reached[s] })
	return p.Case, verify.Module(p.Module) == nil
}

// sweep erases the values that have lost their last use, cycles of phis too.
// One that never had a use stays, since the fault may need it.
func sweep(f *ir.Function, used map[*ir.Instr]bool) {
	live := map[*ir.Instr]bool{}
	var work []*ir.Instr
	mark := func(in *ir.Instr) {
		if !live[in] {
			live[in], work = true, append(work, in)
		}
	}
	for in := range f.Instrs() {
		if !used[in] || hasEffect(in) {
			mark(in)
		}
	}
	for i := 0; i < len(work); i++ { //nolint:intrange // the list grows
		for _, arg := range work[i].Args() {
			if def, ok := arg.(*ir.Instr); ok {
				mark(def)
			}
		}
	}
	for in := range f.Instrs() {
		if !live[in] {
			in.Erase()
		}
	}
}

func hasEffect(in *ir.Instr) bool {
	switch in.Op {
	case ir.Store, ir.Fence, ir.CmpXchg, ir.AtomicRMW, ir.VAArg:
		return true
	case ir.Call:
		return !in.Intrinsic().IsPure()
	}
	return in.Op.IsTerminator() || in.Op.IsPad() || in.Flags.Has(ir.Volatile)
}

func (p *program) root() *ir.Function { return p.Module.Function(p.Function) }

// at returns a step on the counterpart of an instruction.
func at(in *ir.Instr, change func(p *program, in *ir.Instr)) step {
	line := in.Line
	return func(p *program) {
		if in := p.instrs[line]; in != nil && in.Parent() != nil && in.Parent().Parent() != nil {
			change(p, in)
		}
	}
}

// atSymbol returns a step on the counterpart of a symbol.
func atSymbol[S ir.Symbol](s S, change func(p *program, s S)) step {
	name := s.Info().Name
	return func(p *program) {
		if s, ok := p.Module.Lookup(name).(S); ok {
			change(p, s)
		}
	}
}

// atParam returns a step on the counterpart of a parameter.
func atParam(param *ir.Param, change func(*ir.Param)) step {
	name := param.Name
	return atSymbol(param.Parent(), func(_ *program, f *ir.Function) {
		for _, param := range f.Params {
			if param.Name == name {
				change(param)
				return
			}
		}
	})
}
