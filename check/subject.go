package check

import (
	"context"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/ir"
)

// Subject is a compiler under test. It may be used by many goroutines, and
// does not change the modules that it is given, which are in the form of its
// release. When it cannot do what is asked of a module, the error is a
// *Failure; any other error, such as a pipeline that it does not know, ends the run.
type Subject interface {
	// Name says which compiler this is, with its version.
	Name() string
	// Release is the one whose IR the subject reads, and whose semantics it is held to.
	Release() ir.Release
	Optimize(ctx context.Context, m *ir.Module, p Pipeline, limit time.Duration) (*ir.Module, error)
	// Compile returns a relocatable ELF object.
	Compile(ctx context.Context, m *ir.Module, g Codegen, limit time.Duration) ([]byte, error)
	// Layout returns the data layout that Compile uses.
	Layout(ctx context.Context, g Codegen) (*ir.Layout, error)
	// OptimizeCommand and CompileCommand return what a person would type to do the same to a file.
	OptimizeCommand(p Pipeline) []string
	CompileCommand(g Codegen) []string
	// Plan lists the passes that one stage of an experiment runs on m.
	Plan(ctx context.Context, m *ir.Module, e Experiment, limit time.Duration) (*Plan, error)
}

// Pipeline is what an optimizer is asked to do.
type Pipeline struct {
	Passes string   // as for opt -passes=
	Args   []string // further arguments
}

// Codegen is what a backend is asked to do.
type Codegen struct {
	Target backends.Target
	Args   []string // the user's arguments, which override the target's own
}

// Failure is a subject's failure on a module.
type Failure struct {
	// Verdict is Crash, or Unsupported if the subject refused the input.
	Verdict Verdict
	Reason  string
	Log     string
	// Suspects are the functions that are probably to blame.
	Suspects []string
	// Refusals says, of symbols that the subject named, why it cannot compile them.
	Refusals map[string]string
	// Slow is set if the failure took the whole time limit.
	Slow bool
}

func (f *Failure) Error() string { return f.Reason }
