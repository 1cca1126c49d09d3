package check

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// ThroughClang has the subject's Clang compile a C program from end to end, and executes its main function. It judges that
// by the interpreter's run of what the front end alone makes. g's arguments are as for llc. The result's Command is Clang's.
func (c *Checker) ThroughClang(ctx context.Context, program []byte, g Codegen) (_ Result, err error) {
	tools := TraitsOf(c.subject).Tools
	if tools == nil {
		return Result{}, errors.New(c.subject.Name() + " has no Clang")
	}
	dir, err := os.MkdirTemp("", "irrefute-c-")
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.WriteFile(filepath.Join(dir, ProgramName), program, 0o666); err != nil {
		return Result{}, err
	}
	build, err := tools.ClangFor(ctx, dir, ProgramName, g.Target.LLCArgs(c.subject.Release(), g.Args))
	if err != nil {
		return Result{}, err
	}
	text, err := build.FrontEnd(ctx)
	if err != nil {
		return Result{}, err
	}
	m, err := verify.Read(ProgramName, text)
	if err != nil {
		return Result{}, err
	}
	options := c.options
	options.Function, options.Baseline, options.Quick, options.Unconfirmed, options.Hint = "main", nil, true, true, nil
	whole := New(clangSubject{c.subject, build}, options)
	defer whole.Close()
	results, err := whole.Target(ctx, m, g)
	if err != nil {
		return Result{}, err
	}
	return append(slices.Collect(results), Result{Verdict: Unknown})[0], nil
}

// ProgramName is the name that the program has in the command of ThroughClang.
const ProgramName = "program.c"

// clangSubject compiles as Clang does, with its optimizer first.
type clangSubject struct {
	Subject
	build *llvm.Build
}

func (s clangSubject) Compile(ctx context.Context, m *ir.Module, _ Codegen, _ time.Duration) ([]byte, error) {
	return s.build.Finish(ctx, asm.Print(m))
}

func (s clangSubject) CompileCommand(Codegen) []string { return s.build.Command() }
