package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// probes are the target intrinsics that some functions call, each compiled in a function
// of its own, so that executing that says what it gives. They must be closed once they have run.
type probes struct {
	*backend
	executable *backends.Executable
	byCall     map[*ir.Instr]*probe
	// scales are those at which all of them can be run.
	scales []int
	// name is that of one of the intrinsics.
	name string
}

// probe is one intrinsic, with the operands that have to be constants in place.
type probe struct {
	name     string
	function *ir.Function
	// passed says of each operand whether it is a parameter.
	passed []bool
}

// opaqueCalls returns the calls of what stands for intrinsics without a model.
func opaqueCalls(functions ...*ir.Function) (calls []*ir.Instr) {
	for _, f := range functions {
		for _, s := range ir.Reach(f) {
			g, ok := s.(*ir.Function)
			if !ok {
				continue
			}
			for in := range g.Instrs() {
				if intrinsicOf(in) != "" && !slices.Contains(calls, in) {
					calls = append(calls, in)
				}
			}
		}
	}
	return calls
}

func intrinsicOf(in *ir.Instr) string {
	if f := in.CalledFunction(); f != nil && f.IsDeclaration() && strings.HasPrefix(f.Name, meaning.OpaquePrefix+"llvm.") {
		return strings.TrimPrefix(f.Name, meaning.OpaquePrefix)
	}
	return ""
}

// errNoOwner is for an intrinsic that belongs to no target of ours, of which there is no more to say than its name.
var errNoOwner = errors.New("no target has it")

// probe compiles the intrinsics of some calls, for the module's own target if that has them.
func (c *Checker) probe(ctx context.Context, calls []*ir.Instr) (*probes, error) {
	m := calls[0].Parent().Parent().Module()
	preferred, _ := backends.ParseTarget(m.Triple)
	owners := backends.Owners(intrinsicOf(calls[0]), preferred)
	for _, call := range calls {
		others := backends.Owners(intrinsicOf(call), preferred)
		owners = slices.DeleteFunc(owners, func(t backends.Target) bool { return t.BigEndian != m.Layout.BigEndian || !slices.Contains(others, t) })
	}
	if len(owners) == 0 || c.options.ModelsOnly {
		return nil, errNoOwner
	}
	declared, err := c.declarations(ctx, calls)
	if err != nil {
		return nil, err
	}
	var first error
	for _, t := range owners {
		p, err := c.compileProbes(ctx, Codegen{Target: t, Args: t.IntrinsicArgs()}, calls, declared)
		if err == nil {
			return p, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

func (c *Checker) emptyModule() *ir.Module {
	m := ir.NewModule()
	m.Release = c.subject.Release()
	return m
}

// addProbe adds a function that makes the same call. The operands that are not passed to it stay as they are.
func addProbe(m *ir.Module, call *ir.Instr, passes func(operand int) bool) *probe {
	p := &probe{name: intrinsicOf(call)}
	callee := m.Function(p.name)
	if callee == nil {
		callee = m.AddFunction(p.name, call.Call.Sig)
	}
	var types []*ir.Type
	for i, arg := range call.CallArgs() {
		if p.passed = append(p.passed, passes(i)); passes(i) {
			types = append(types, arg.Type())
		}
	}
	p.function = m.AddFunction(fmt.Sprint("probe", len(m.Functions)), ir.Func(call.Type(), types...))
	args, params := slices.Clone(call.CallArgs()), p.function.Params
	for i := range args {
		if p.passed[i] {
			args[i], params = params[0], params[1:]
		}
	}
	b := ir.AtEnd(p.function.AddBlock(""))
	b.Ret(b.Call(callee, args...))
	return p
}

func isNumber(v ir.Value) bool {
	_, ok := ir.BitsOf(v)
	return ok && !v.Type().IsVector()
}

// declarations has the subject say what it knows of each call's intrinsic, and fails unless all are pure.
func (c *Checker) declarations(ctx context.Context, calls []*ir.Instr) (map[*ir.Instr]*ir.Function, error) {
	m, names := c.emptyModule(), map[*ir.Instr]string{}
	for _, call := range calls {
		if call.Type().IsVoid() || call.Call.Sig.Variadic || call.Call.Sig.Contains((*ir.Type).IsPointer) {
			return nil, fmt.Errorf("%s is not a function of plain values", intrinsicOf(call))
		}
		names[call] = addProbe(m, call, func(i int) bool { return !isNumber(call.Arg(i)) }).function.Name
	}
	read, err := c.subject.Optimize(ctx, m, Pipeline{Passes: "verify"}, c.options.subjectLimit(m))
	if err != nil {
		return nil, err
	}
	declared := map[*ir.Instr]*ir.Function{}
	for _, call := range calls {
		// The subject may have given an old intrinsic another name, or put other code in its place.
		for _, s := range ir.Reach(read.Function(names[call]))[1:] {
			f, ok := s.(*ir.Function)
			if !ok || f.Attrs.Effects().Any() != ir.NoAccess || f.Attrs.Has(ir.AttrConvergent) {
				return nil, fmt.Errorf("%s is not pure", intrinsicOf(call))
			}
			if ir.SameShape(f.Sig, call.Call.Sig) {
				declared[call] = f
			}
		}
	}
	return declared, nil
}

func (c *Checker) compileProbes(ctx context.Context, g Codegen, calls []*ir.Instr, declared map[*ir.Instr]*ir.Function) (*probes, error) {
	k, err := c.backend(ctx, g)
	if err != nil {
		return nil, err
	}
	all := &probes{backend: k, byCall: map[*ir.Instr]*probe{}, name: intrinsicOf(calls[0])}
	b := batch{module: c.emptyModule()}
	b.module.Triple, b.module.Layout = g.Target.Triple, k.layout
	for _, call := range calls {
		// Every operand that can be is a variable, or the backend would fold the probe as it does the code under test.
		p := addProbe(b.module, call, func(i int) bool {
			return !isNumber(call.Arg(i)) || declared[call] != nil && !declared[call].Params[i].Attrs.Has(ir.AttrImmArg)
		})
		if err := k.executor.Screen(p.function); err != nil {
			return nil, err
		}
		all.byCall[call], b.units, all.scales = p, append(b.units, p.function), k.executor.Scales(p.function)
	}
	all.executable, err = k.link(ctx, b)
	return all, err
}

func (p *probes) close() {
	if p != nil {
		_ = p.executable.Close() // Their values have been read.
	}
}

// caveat says what a verdict rests on.
func (p *probes) caveat() string {
	return fmt.Sprintf("it rests on the backend for %v, whose code for %s was executed to learn its value", p.codegen.Target, p.name)
}

// whyNotExecuted returns the reason of a function that is unsupported for an intrinsic.
func whyNotExecuted(intrinsic string, err error) string {
	if errors.Is(err, errNoOwner) {
		return intrinsic
	}
	return fmt.Sprintf("%s, which cannot be executed: %s", intrinsic, strings.ReplaceAll(err.Error(), "\n", "; "))
}
