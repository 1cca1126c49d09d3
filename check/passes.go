package check

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/check/internal/identical"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/convert"
)

// Passes runs the subject's optimizer on m, and judges each function.
func (c *Checker) Passes(ctx context.Context, m *ir.Module, p Pipeline) (iter.Seq[Result], error) {
	return c.passes(ctx, m, p, nil)
}

// passes also tells optimized, unless that is nil, of each part that the optimizer accepted.
func (c *Checker) passes(ctx context.Context, m *ir.Module, p Pipeline, optimized func(part batch, out *ir.Module)) (iter.Seq[Result], error) {
	w := c.acquire()
	defer c.release(w)
	b, failed := c.prepare(m)
	byName := map[string]task{}
	// The module goes to the optimizer as it is. What that discards goes a second time, to be kept.
	for len(b.units) > 0 {
		discarded := map[string]bool{}
		more, err := c.options.isolate(ctx, b, func(part batch) error {
			out, err := c.optimize(ctx, part, p)
			if err != nil {
				return err
			}
			if optimized != nil {
				optimized(part, out)
			}
			units := stillUnits(part.units, out)
			if !c.options.Quick {
				part.chain = newChain(units, out)
			}
			for _, f := range units {
				if wasDiscarded(f, out) && !c.options.Quick {
					discarded[f.Name] = true
				}
				byName[f.Name] = task{f.Name, func(ctx context.Context, w *worker) Result {
					return c.judgeOptimized(ctx, w, part, f, out, p)
				}}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		for name, r := range more {
			failed[name] = c.blameOptimizer(r, p)
		}
		if len(discarded) == 0 {
			break
		}
		b = b.keeping(discarded)
	}
	var tasks []task
	for _, f := range c.Units(m) {
		if r, ok := failed[f.Name]; ok {
			tasks = append(tasks, decided(r))
		} else if t, ok := byName[f.Name]; ok {
			tasks = append(tasks, t)
		}
	}
	return c.run(ctx, tasks), nil
}

// stillUnits leaves out the internal functions whose address no longer escapes in after.
func stillUnits(units []*ir.Function, after *ir.Module) []*ir.Function {
	if !slices.ContainsFunc(units, func(f *ir.Function) bool { return f.Linkage.IsLocal() }) {
		return units
	}
	escaping := meaning.Escaping(after)
	return slices.DeleteFunc(slices.Clone(units), func(f *ir.Function) bool {
		return f.Linkage.IsLocal() && escaping[after.Function(f.Name)] == nil
	})
}

// prepare returns a copy of m in the form of the subject's release, and the
// results of the functions that have no such form.
func (c *Checker) prepare(m *ir.Module) (batch, map[string]Result) {
	return c.adopt(m.Clone())
}

// adopt is prepare, for a module that it may change.
func (c *Checker) adopt(converted *ir.Module) (batch, map[string]Result) {
	lost := convert.InPlace(converted, c.subject.Release())
	// Numbers shift when a pass removes a symbol, and only a name can tell that two declarations are the same.
	for i, s := range slices.Collect(converted.Symbols()) {
		if name := "unnamed." + strconv.Itoa(i); s.Info().Name == "" && s.IsDeclaration() && converted.Lookup(name) == nil {
			converted.Rename(s, name)
		}
	}
	failed := map[string]Result{}
	for name, reason := range lost {
		failed[name] = Result{Function: name, Verdict: Unsupported, Reason: reason}
	}
	return batch{module: converted, units: c.Units(converted)}, failed
}

func (c *Checker) optimize(ctx context.Context, b batch, p Pipeline) (*ir.Module, error) {
	out, err := c.subject.Optimize(ctx, b.module, p, c.options.subjectLimit(b.module))
	if err != nil {
		return nil, err
	}
	for _, f := range b.units {
		if kept := out.Function(f.Name); (kept == nil || kept.IsDeclaration()) && !mayRemove(f, p) {
			return nil, &Failure{Verdict: Crash, Reason: "the optimizer's output does not define @" + f.Name, Suspects: []string{f.Name}}
		}
	}
	// opt fills in a missing layout from the triple, and updates an old one,
	// as it reads. That is then the layout that it took the source to have.
	if out.Layout.String() != "" {
		b.module.Layout = out.Layout
	}
	return out, nil
}

// mayRemove reports whether a correct optimizer can drop the definition: the
// passes named here rename symbols, hide them, or move them to other modules.
func mayRemove(f *ir.Function, p Pipeline) bool {
	for _, pass := range []string{"internalize", "metarenamer", "mergefunc", "rewrite-symbols", "lowertypetests", "coro", "dfsan"} {
		if strings.Contains(p.Passes, pass) {
			return true
		}
	}
	return f.Linkage.IsDiscardable()
}

// judgeOptimized judges one unit of a batch, and confirms a miscompile with that unit alone.
func (c *Checker) judgeOptimized(ctx context.Context, w *worker, b batch, f *ir.Function, out *ir.Module, p Pipeline) Result {
	target := out.Function(f.Name)
	if target == nil || target.IsDeclaration() || target.Linkage.IsLocal() && len(stillUnits([]*ir.Function{target}, out)) == 0 ||
		target.Linkage.IsLocal() != f.Linkage.IsLocal() {
		return Result{Verdict: Unknown, Reason: "the optimizer removed or hid the definition, as it may"}
	}
	r := b.chain.refines(ctx, w, f, target)
	r.Source, r.Output = b.module, out
	if r.Verdict == Wrong && !c.options.Unconfirmed && !b.isAlone() {
		alone := b.only(f)
		out, err := c.optimize(ctx, alone, p)
		if err == nil {
			if again := c.judgeOptimized(ctx, w, alone, alone.units[0], out, p); again.Verdict == Wrong {
				return again
			}
		}
		r.Batched = true
	}
	return c.blameOptimizer(r, p)
}

func (c *Checker) blameOptimizer(r Result, p Pipeline) Result {
	if r.Verdict.IsFinding() || r.Verdict == Suspect {
		r.Stage, r.Command = Optimizer, c.subject.OptimizeCommand(p)
	}
	return r
}

// ErrNoPairs is the error of Pairs for a module that has no @src… with its @tgt….
var ErrNoPairs = errors.New("no @src and @tgt pair; to check a compiler, give --passes or --target")

// Pairs judges whether each @src… of m refines to the @tgt… with the same
// suffix, and each @…_src to the @…_tgt with the same prefix.
func (c *Checker) Pairs(ctx context.Context, m *ir.Module) (iter.Seq[Result], error) {
	var tasks []task
	paired := false
	for _, source := range m.Functions {
		name := Partner(source)
		if name == "" || source.IsDeclaration() {
			continue
		}
		target := m.Function(name)
		paired = paired || target != nil
		if only := c.options.Function; only == "" || only == source.Name || only == name {
			tasks = append(tasks, counterpart(source, target, "there is no definition of @"+name))
		}
	}
	if !paired {
		return nil, ErrNoPairs
	}
	return c.run(ctx, tasks), nil
}

// Partner names the target of a function that is named as the source of a pair, and is otherwise "".
func Partner(source *ir.Function) string {
	name := ""
	if suffix, ok := strings.CutPrefix(source.Name, "src"); ok {
		name = "tgt" + suffix
	}
	// @tgt_src is the target of @src_src.
	if prefix, ok := strings.CutSuffix(source.Name, "_src"); ok && !strings.HasPrefix(prefix, "tgt") && (name == "" || source.Module().Function(name) == nil) {
		name = prefix + "_tgt"
	}
	return name
}

// Against judges whether each function of before refines to the one of the same
// name in after. A visible variable or alias that none of them reaches gets a result of its own if it has changed.
func (c *Checker) Against(ctx context.Context, before, after *ir.Module) iter.Seq[Result] {
	var tasks []task
	var roots []ir.Symbol
	units := stillUnits(c.Units(before), after)
	links := newChain(units, after)
	for _, source := range units {
		tasks, roots = append(tasks, links.counterpart(source, after.Function(source.Name), "the other module does not define it")), append(roots, source)
	}
	reached := map[ir.Symbol]bool{}
	for _, s := range ir.Reach(roots...) {
		reached[s] = true
	}
	for s := range before.Symbols() {
		g, other := s.Info(), after.Lookup(s.Info().Name)
		_, isFunction := s.(*ir.Function)
		if isFunction || c.options.Function != "" || other == nil || g.Linkage.IsLocal() || g.Linkage == ir.Appending || reached[s] {
			continue
		}
		if source, target := accessor(s), accessor(other); !identical.Functions(source, target) {
			tasks = append(tasks, task{g.Name, counterpart(source, target, "").judge})
		}
	}
	return c.run(ctx, tasks)
}

// accessor returns a function, in a module of its own, that gives the address of s.
func accessor(s ir.Symbol) *ir.Function {
	m := s.Info().Module().Extract(meaning.WithStartup(s)...)
	f := m.AddFunction("address of "+s.Info().Name, ir.Func(s.Type()))
	ir.AtEnd(f.AddBlock("")).Ret(m.Lookup(s.Info().Name))
	return f
}

func counterpart(source, target *ir.Function, absent string) task {
	return chain(nil).counterpart(source, target, absent)
}

func (c chain) counterpart(source, target *ir.Function, absent string) task {
	if target == nil || target.IsDeclaration() {
		return decided(Result{Function: source.Name, Verdict: Unknown, Reason: absent})
	}
	return task{source.Name, func(ctx context.Context, w *worker) Result {
		r := c.refines(ctx, w, source, target)
		r.Source, r.Output = source.Module(), target.Module()
		return r
	}}
}
