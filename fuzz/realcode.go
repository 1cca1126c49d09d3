package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/cgen"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/convert"
	"github.com/irrefute/irrefute/ir/verify"
)

// A cut is the passes that run on a front end's output before that is taken for a program.
type cut string

const (
	raw         cut = "verify"
	inRegisters cut = "function(sroa,simplifycfg)"
	simplified  cut = "thinlto-pre-link<O2>" // All but unrolling and the vectorizers have run.
	finished    cut = "default<O3>"
)

// cuts returns where code is as the arm would meet it in Clang, each as often as it is to be used.
func (a *arm) cuts() []cut {
	switch {
	case isWholePipeline(a.Passes):
		return []cut{raw, inRegisters, inRegisters, inRegisters}
	case a.Passes == "":
		return []cut{simplified, finished, finished}
	case a.settings.Focus == 0:
		return []cut{inRegisters, simplified, finished}
	case a.settings.Focus.Has(gen.Allocas):
		return []cut{raw, inRegisters}
	case a.settings.Focus.Has(gen.Vectors), a.settings.Focus == gen.Loops:
		return []cut{inRegisters, simplified, simplified}
	}
	return []cut{inRegisters}
}

func isWholePipeline(passes string) bool {
	return strings.Contains(passes, "<O") && !strings.Contains(passes, "(")
}

// shapesFor has the shapes of C that give passes what they focus on.
var shapesFor = map[gen.Features]cgen.Shapes{
	gen.Loops: cgen.Loops, gen.Vectors: cgen.Lanes | cgen.Vectors, gen.Allocas: cgen.Records, gen.Branches: cgen.Branches, gen.Calls: cgen.Calls, gen.Recursion: cgen.Calls,
}

// frontEnd is a Clang that takes what we write, with the tools of its release.
type frontEnd struct {
	clang *llvm.FrontEnd
	tools *llvm.Toolchain

	csmith *llvm.Csmith // nil if it is not installed
	mu     sync.Mutex
	// latest has the functions of Csmith's last programs.
	latest []*seed.Seed
}

// findFrontEnd prefers the subject's own Clang. It returns nil if there is none to use.
func (r *run) findFrontEnd(ctx context.Context) *frontEnd {
	if r.traits.Tools == nil || !r.uses(CPrograms) && !r.uses(CsmithMutants) {
		return nil
	}
	usable := func(tools *llvm.Toolchain) *frontEnd {
		if tools.Release < cgen.OldestClang || tools.Release > max(r.Subject.Release(), ir.Usual) {
			return nil
		}
		clang, err := tools.Clang(ctx)
		if err != nil {
			return nil
		}
		return &frontEnd{clang: clang, tools: tools, csmith: llvm.FindCsmith()}
	}
	if f := usable(r.traits.Tools); f != nil {
		return f
	}
	for _, tools := range llvm.Installed(ctx) {
		if f := usable(tools); f != nil {
			return f
		}
	}
	r.note(fmt.Sprintf("leaving out programs in C, which need Clang %d or later; install it with: apt-get install clang-%d", cgen.OldestClang, ir.Usual))
	return nil
}

// translate returns C as IR at some cut.
func (f *frontEnd) translate(ctx context.Context, text []byte, at cut, args ...string) (*ir.Module, error) {
	text, err := f.clang.FromC(ctx, text, args...)
	if err != nil {
		return nil, err
	}
	return cutAt(ctx, f.tools, text, at)
}

func cutAt(ctx context.Context, tools *llvm.Toolchain, text []byte, at cut) (m *ir.Module, err error) {
	if at != raw {
		if text, err = tools.Run(ctx, tools.Opt(string(at)), text, check.DefaultTimeout); err != nil {
			return nil, err
		}
	}
	m, _, err = verify.ReadPartly("the output of Clang", text)
	return m, err
}

// cPrograms fills a batch with functions that are written in C.
func (r *run) cPrograms(b *batch) {
	const perBatch = 40
	options := cgen.Options{
		Floats: b.settings.Features.Has(gen.Floats), Wide: b.module.Layout.PointerBits(0) == 64,
		Loose: b.settings.Features.Has(gen.LooseMath),
	}
	for feature, shapes := range shapesFor {
		if b.settings.Focus.Has(feature) {
			options.Shapes |= shapes
		}
	}
	args, machine := cgen.Arguments(), b.setting.Machine
	if b.Target != "" { // Its code is to have been through the vectorizers, as for some processor.
		if like := slices.DeleteFunc(slices.Clone(r.machines), func(m seed.Machine) bool { return m.Triple != machine.Triple }); len(like) > 0 {
			machine = like[b.rand.IntN(len(like))]
		}
	}
	if machine.Triple != "" {
		args = append(args, "--target="+machine.Triple)
	}
	if machine.CPU != "" {
		args = append(args, "-Xclang", "-target-cpu", "-Xclang", machine.CPU)
	}
	if b.rand.IntN(12) == 0 {
		args = append(args, []string{"-Os", "-fwrapv", "-fno-strict-aliasing", "-ffinite-math-only", "-fno-signed-zeros"}[b.rand.IntN(5)])
	}
	cuts := b.arm.cuts()
	m, err := r.frontEnd.translate(b.ctx, cgen.File(b.rand, options, min(b.size, perBatch)), cuts[b.rand.IntN(len(cuts))], args...)
	if err != nil {
		return // An optimizer that fails on it will be seen to, in a whole pipeline.
	}
	b.addUnchanged(m)
}

// csmithMutants has Csmith write a program, and fills a batch with mutants of the functions in its latest ones.
func (r *run) csmithMutants(b *batch) {
	const mostKept = 200
	f, cuts := r.frontEnd, b.arm.cuts()
	text, err := f.csmith.Write(b.ctx, b.rand.Uint32())
	if err != nil {
		return
	}
	m, err := f.translate(b.ctx, text, cuts[len(cuts)-1], f.csmith.Arguments()...)
	if err != nil {
		return
	}
	f.mu.Lock()
	f.latest = append(f.latest[max(len(f.latest)-mostKept, 0):], seed.Pieces(m, b.settings.Release)...)
	latest := slices.Clip(f.latest)
	f.mu.Unlock()
	if len(latest) > 0 {
		b.mutants(func() *seed.Seed { return latest[b.rand.IntN(len(latest))] })
	}
}

// sourceSeeds returns the functions of a source file, or of those in a compilation database, at several cuts.
func (r *run) sourceSeeds(ctx context.Context, path string) (folder seed.Folder, err error) {
	sources, notes, err := llvm.Sources(path, nil)
	if err != nil {
		return folder, err
	}
	for _, note := range notes {
		r.note(note)
	}
	translator := check.New(r.Subject, check.Options{})
	defer translator.Close()
	for _, file := range sources {
		source, err := translator.Translate(ctx, file)
		if ctx.Err() != nil || err != nil && len(sources) == 1 {
			return folder, cmp.Or(ctx.Err(), err)
		} else if err != nil {
			folder.Skipped = append(folder.Skipped, fmt.Errorf("%s: %w", file.Path, err))
			continue
		}
		folder.Files++
		convert.InPlace(source.Module, source.Tools.Release)
		text := asm.Print(source.Module)
		for _, at := range []cut{inRegisters, simplified, finished} {
			if m, err := cutAt(ctx, source.Tools, text, at); err == nil {
				folder.Add(seed.Pieces(m, r.Subject.Release())...)
			}
		}
	}
	return folder, nil
}
