package check

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// LLVM returns the subject that runs a build's opt and llc, or its library.
func LLVM(tools *llvm.Toolchain) Subject {
	return &llvmSubject{tools, tools.Run, &layoutCache{layouts: map[string]*ir.Layout{}}}
}

// Traced returns a subject like s, which is one of LLVM, whose optimizer and backends run under a trace.
func Traced(s Subject, trace *llvm.Trace) Subject {
	traced := *s.(*llvmSubject)
	traced.run = trace.Run
	return &traced
}

type llvmSubject struct {
	tools *llvm.Toolchain
	run   func(context.Context, llvm.Invocation, []byte, time.Duration) ([]byte, error)
	*layoutCache
}

type layoutCache struct {
	mu      sync.Mutex
	layouts map[string]*ir.Layout // by llc's arguments
}

func (s *llvmSubject) Name() string { return s.tools.String() }

func (s *llvmSubject) Release() ir.Release { return s.tools.Release }

func (s *llvmSubject) Traits() Traits {
	return Traits{Tools: s.tools, Origin: Origin{Version: s.tools.Version, Build: s.tools.Path}}
}

func (s *llvmSubject) opt(p Pipeline) llvm.Invocation { return s.tools.Opt(p.Passes, p.Args...) }

func (s *llvmSubject) llcArgs(g Codegen) []string { return g.Target.LLCArgs(s.Release(), g.Args) }

func (s *llvmSubject) OptimizeCommand(p Pipeline) []string { return s.tools.Command(s.opt(p)) }

func (s *llvmSubject) CompileCommand(g Codegen) []string {
	return s.tools.Command(llvm.Invocation{Tool: "llc", Args: s.llcArgs(g)})
}

func (s *llvmSubject) Optimize(ctx context.Context, m *ir.Module, p Pipeline, limit time.Duration) (*ir.Module, error) {
	text, err := s.run(ctx, s.opt(p), asm.Print(m), limit)
	if err != nil {
		return nil, s.failure(err)
	}
	out, err := verify.Read("the output of opt", text)
	if err != nil {
		return s.readPartly(ctx, text, limit, err)
	}
	return out, nil
}

// readPartly blames the subject for output that we cannot read only if it
// cannot read it either. Otherwise that costs the functions which it is in.
func (s *llvmSubject) readPartly(ctx context.Context, text []byte, limit time.Duration, cause error) (*ir.Module, error) {
	again, err := s.tools.Run(ctx, s.tools.Opt("verify"), text, limit)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// A subject that prints rubbish may well do so again, and exit with 0.
	if err != nil || !strings.HasPrefix(string(again), "; ModuleID") || !strings.HasPrefix(string(text), "; ModuleID") {
		return nil, &Failure{Verdict: Crash, Reason: "opt wrote invalid IR: " + cause.Error(), Log: string(text)}
	}
	if out, _, err := verify.ReadPartly("the output of opt", text); err == nil {
		return out, nil
	}
	return nil, &Failure{Verdict: Unsupported, Reason: "cannot read " + cause.Error()}
}

func (s *llvmSubject) Compile(ctx context.Context, m *ir.Module, g Codegen, limit time.Duration) ([]byte, error) {
	if assemble := g.Target.Assembler(g.Args); assemble != nil {
		text, err := s.run(ctx, llvm.Invocation{Tool: "llc", Args: append(s.llcArgs(g), "-o", "-")}, asm.Print(m), limit)
		if err != nil {
			return nil, s.failure(err)
		}
		return assemble(ctx, text)
	}
	object, err := s.run(ctx, s.tools.LLC(s.llcArgs(g)...), asm.Print(m), limit)
	return object, s.failure(err)
}

var irrelevantToLayout = regexp.MustCompile(`^-(O\d|(mcpu|mattr|relocation-model|code-model|frame-pointer)=.*)$`)

func (s *llvmSubject) Layout(ctx context.Context, g Codegen) (*ir.Layout, error) {
	if err := g.Target.CheckArgs(g.Args); err != nil {
		return nil, err
	}
	// A campaign varies these for each batch, and the layout depends on none of them.
	g.Args = slices.DeleteFunc(g.Target.Unvaried(s.Release(), g.Args), irrelevantToLayout.MatchString)
	args := s.llcArgs(g)
	key := strings.Join(args, "\x00")
	s.mu.Lock()
	defer s.mu.Unlock()
	if layout := s.layouts[key]; layout != nil {
		return layout, nil
	}
	layout, err := s.tools.Layout(ctx, args...)
	if err != nil {
		return nil, fmt.Errorf("%s cannot compile for %v: %w", s.Name(), g.Target, err)
	}
	s.layouts[key] = layout
	return layout, nil
}

func (s *llvmSubject) failure(err error) error {
	f, ok := errors.AsType[*llvm.Failure](err)
	if !ok {
		return err
	}
	verdict := Crash
	switch f.Cause {
	case llvm.BadUsage:
		return fmt.Errorf("%s: %s", s.Name(), f.Message)
	case llvm.Rejected, llvm.Unsupported:
		verdict = Unsupported
	}
	return &Failure{Verdict: verdict, Reason: f.Message, Log: f.Log, Suspects: f.Suspects, Refusals: f.Refusals, Slow: f.Cause == llvm.Hung || f.Cause == llvm.Outgrew}
}

// Installed returns a subject for each release of LLVM that is installed, the newest first.
func Installed(ctx context.Context) []Subject {
	var subjects []Subject
	for _, tools := range llvm.Installed(ctx) {
		subjects = append(subjects, LLVM(tools))
	}
	return subjects
}
