package llvm

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
)

// Invocation is a tool with its arguments. It reads standard input and writes standard output.
type Invocation struct {
	Tool string // "opt" or "llc"
	Args []string
}

var bareInstCombine = regexp.MustCompile(`(^|[,(])instcombine($|[,)])`)

// Opt returns the invocation that runs a pipeline and writes text.
//
// From release 18 a bare instcombine aborts when a second round would change
// the code, which valid input can cause, so that check is turned off.
func (t *Toolchain) Opt(passes string, args ...string) Invocation {
	for t.Release >= 18 && bareInstCombine.MatchString(passes) {
		passes = bareInstCombine.ReplaceAllString(passes, "${1}instcombine<no-verify-fixpoint>${2}")
	}
	return Invocation{"opt", slices.Concat([]string{"-S", "-passes=" + passes}, args)}
}

// LLC returns the invocation that writes an object file.
func (t *Toolchain) LLC(args ...string) Invocation {
	return Invocation{"llc", slices.Concat(args, []string{"-filetype=obj", "-o", "-"})}
}

// Command returns the invocation as a person would type it.
func (t *Toolchain) Command(inv Invocation) []string {
	if t.library != nil {
		return append([]string{"irrefute", "tool", t.library.Path, inv.Tool}, inv.Args...)
	}
	tool := inv.Tool + t.suffix
	if t.suffix == "" {
		tool = filepath.Join(t.Dir, tool)
	}
	return append([]string{tool}, inv.Args...)
}

// Run gives the module to the tool and returns what it wrote. If the tool
// fails, or is still running after limit, the error is a *Failure.
func (t *Toolchain) Run(ctx context.Context, inv Invocation, module []byte, limit time.Duration) ([]byte, error) {
	return t.runBy(ctx, inv, module, limit, func(limit time.Duration) (*proc.Result, error) { return t.start(ctx, inv, module, limit) })
}

// runBy is Run, where start runs the tool once.
func (t *Toolchain) runBy(ctx context.Context, inv Invocation, module []byte, limit time.Duration, start func(time.Duration) (*proc.Result, error)) ([]byte, error) {
	const stalledStretch = 5
	r, err := start(limit)
	switch {
	case err != nil:
	// A tool that loops has spent its time computing. One that has not was held up, as by a disk or by being suspended.
	case r.TimedOut && r.CPU < limit/2:
		r, err = start(stalledStretch * limit)
	// No tool sends itself these: they come from a person, or from a kernel that is short of memory.
	case !r.TimedOut && !r.Flooded && (r.Signal == syscall.SIGKILL || r.Signal == syscall.SIGTERM):
		r, err = start(limit)
	}
	if err != nil {
		return nil, err
	}
	switch ignored := ignoredArgument(inv, r.Stderr); {
	case ignored != "":
		return nil, &Failure{Cause: BadUsage, Message: ignored}
	case r.OK():
		return r.Stdout, nil
	}
	return nil, t.diagnose(ctx, inv, module, limit, r)
}

func toolCommand(ctx context.Context, inv Invocation, input []byte, limit time.Duration) proc.Command {
	return proc.Command{
		Path: inv.Tool, Args: inv.Args, Stdin: input, Time: limit, Memory: toolMemory(ctx, limit), LastWords: true,
		Output: 64<<20 + 64*len(input),
		// A stack trace takes a second to symbolize, and the loader's own symbols are enough.
		Env: []string{"LLVM_DISABLE_SYMBOLIZATION=1"},
	}
}

func (t *Toolchain) start(ctx context.Context, inv Invocation, input []byte, limit time.Duration) (*proc.Result, error) {
	c := toolCommand(ctx, inv, input, limit)
	if t.library != nil {
		return t.library.Run(ctx, c)
	}
	var err error
	if c.Path, err = t.Tool(inv.Tool); err != nil {
		return nil, err
	}
	return proc.Run(ctx, c)
}

// Emulate runs a tool just once, as a person would, and returns all that it wrote.
func (t *Toolchain) Emulate(ctx context.Context, inv Invocation, input []byte) (*proc.Result, error) {
	return t.start(ctx, inv, input, proc.DefaultTime)
}

// Disassemble turns bitcode into text.
func (t *Toolchain) Disassemble(ctx context.Context, bitcode []byte) ([]byte, error) {
	r, err := t.start(ctx, Invocation{"llvm-dis", []string{"-o", "-"}}, bitcode, proc.DefaultTime)
	switch {
	case err != nil:
		return nil, err
	case !r.OK():
		return nil, fmt.Errorf("llvm-dis of %v %s: %s", t, r.Status(), headline(r.Stderr))
	}
	return r.Stdout, nil
}

var layoutLine = regexp.MustCompile(`target datalayout = "([^"]*)"`)

// Layout returns the data layout that llc uses when it is given these arguments.
func (t *Toolchain) Layout(ctx context.Context, args ...string) (*ir.Layout, error) {
	inv := Invocation{"llc", slices.Concat(args, []string{"-stop-after=finalize-isel", "-o", "-"})}
	out, err := t.Run(ctx, inv, nil, proc.DefaultTime)
	if err != nil {
		return nil, err
	}
	match := layoutLine.FindSubmatch(out)
	if match == nil {
		return nil, fmt.Errorf("llc of %v printed no data layout", t)
	}
	return ir.ParseLayout(string(match[1]))
}
