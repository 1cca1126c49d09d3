package check

import (
	"context"
	"path/filepath"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/llvm"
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

// Traits are what sets one kind of subject apart from the others. A Subject that has
// any says so with a method Traits() Traits; TraitsOf reads that.
type Traits struct {
	// Plain is set if it takes no arguments, and compiles only the programs and targets that our own code generators do.
	Plain bool
	// NoDebugInfo is set if it need not read debug information.
	NoDebugInfo bool
	// OurRules is set if its optimizer is our few passes and our rules.
	OurRules bool
	// Tools, unless nil, has its front end, its disassembler and its linker. It then has other releases too.
	Tools *llvm.Toolchain
	Origin
}

// TraitsOf returns a subject's traits.
func TraitsOf(s Subject) Traits {
	if described, ok := s.(interface{ Traits() Traits }); ok {
		return described.Traits()
	}
	return Traits{}
}

// Origin is what it takes to find a subject again.
type Origin struct {
	Version string `json:"version"`
	// Build is the path of one of LLVM's tools, or of its library.
	Build   string          `json:"build,omitempty"`
	Builtin *BuiltinOptions `json:"builtin,omitempty"`
}

// Open returns the subject. Another installed build stands in for one that is gone only if it has the same version.
func (o Origin) Open(ctx context.Context) (Subject, error) {
	if o.Builtin != nil {
		return Builtin(*o.Builtin)
	}
	tools, err := llvm.Again(ctx, o.Build, o.Version)
	if err != nil {
		return nil, err
	}
	return LLVM(tools), nil
}

// SameBuild reports whether two subjects run the same code: one file, or the tools and the library of one installation.
func SameBuild(a, b Subject) bool {
	home := func(s Subject) string {
		path, _ := filepath.EvalSymlinks(TraitsOf(s).Build) // The built-in compiler has no file.
		return filepath.Dir(path)
	}
	return a.Name() == b.Name() && home(a) == home(b)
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
	// Slow is set if the failure took the whole limit of time or of memory.
	Slow bool
}

func (f *Failure) Error() string { return f.Reason }
