package check

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/irrefute/irrefute/combine"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// BuiltinName is the Name of the built-in subject with no fault on and no rules added.
const BuiltinName = "built-in"

// BuiltinOptions configure the built-in compiler.
type BuiltinOptions struct {
	// Faults names the seeded faults to turn on.
	Faults []string `json:"faults,omitempty"`
	// Rules are tried by instcombine before its own.
	Rules []RuleFile `json:"rules,omitempty"`
	// Fired, unless nil, is told of each rule that fires, perhaps from several goroutines.
	Fired func(rules.Firing) `json:"-"`
}

// Builtin returns the subject that runs our own compiler, in this process.
func Builtin(o BuiltinOptions) (Subject, error) {
	faults, err := fault.Parse(o.Faults...)
	if err != nil {
		return nil, err
	}
	options := combine.Options{Faults: faults, Fired: o.Fired}
	for _, file := range o.Rules {
		parsed, err := file.Rules()
		if err != nil {
			return nil, err
		}
		options.Rules = append(options.Rules, parsed...)
	}
	return &builtinSubject{given: o, options: options}, nil
}

type builtinSubject struct {
	given   BuiltinOptions
	options combine.Options
}

func (s *builtinSubject) Name() string {
	name := BuiltinName
	if len(s.given.Faults) > 0 {
		name += " with fault " + strings.Join(s.given.Faults, ", ")
	}
	for _, file := range s.given.Rules {
		name += " + " + file.Path
	}
	return name
}

func (s *builtinSubject) Release() ir.Release { return ir.Usual }

func (s *builtinSubject) Traits() Traits {
	return Traits{Plain: true, OurRules: true, Origin: Origin{Version: BuiltinName, Builtin: &s.given}}
}

func (s *builtinSubject) command(words ...string) []string {
	words = append([]string{"irrefute"}, words...)
	for _, name := range s.given.Faults {
		words = append(words, "--fault="+name)
	}
	return words
}

func (s *builtinSubject) OptimizeCommand(p Pipeline) []string {
	words := s.command("opt", "--passes="+p.Passes)
	for _, file := range s.given.Rules {
		words = append(words, "--rules="+file.Path)
	}
	return words
}

func (s *builtinSubject) CompileCommand(g Codegen) []string {
	return s.command("compile", "--target="+g.Target.Name, "-S")
}

// crashOnPanic turns a panic of the compiler into its failure. It must be deferred.
func crashOnPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = &Failure{Verdict: Crash, Reason: fmt.Sprint("panic: ", cause), Log: string(debug.Stack())}
	}
}

func (s *builtinSubject) Optimize(_ context.Context, m *ir.Module, p Pipeline, _ time.Duration) (out *ir.Module, err error) {
	if len(p.Args) > 0 {
		return nil, errors.New("the built-in optimizer takes no --opt-arg")
	}
	defer crashOnPanic(&err)
	out = m.Clone()
	err = combine.Run(out, p.Passes, s.options)
	if _, usage := errors.AsType[*combine.PipelineError](err); usage {
		return nil, err
	}
	if err != nil {
		return nil, &Failure{Verdict: Crash, Reason: err.Error()}
	}
	if err := verify.Module(out); err != nil {
		if err := verify.Module(m); err != nil {
			return nil, &Failure{Verdict: Unsupported, Reason: "the input is invalid: " + err.Error()}
		}
		return nil, &Failure{Verdict: Crash, Reason: "the optimizer made invalid IR: " + err.Error()}
	}
	return out, nil
}

func (s *builtinSubject) Plan(ctx context.Context, m *ir.Module, e Experiment, limit time.Duration) (*Plan, error) {
	if e.Passes == "" {
		return &Plan{UpTo: func(int) Experiment { return e }}, nil
	}
	passes, err := combine.Expand(e.Passes)
	plan := &Plan{
		Passes: passes,
		UpTo: func(n int) Experiment {
			return Experiment{Passes: strings.Join(append([]string{"verify"}, passes[:n]...), ",")}
		},
		Alone: func(_ context.Context, pass string) ([]Experiment, error) { return []Experiment{{Passes: pass}}, nil },
	}
	for i := 0; i < len(passes) && m != nil; i++ {
		// Optimize gives no module when the pass crashes.
		m, _ = s.Optimize(ctx, m, Pipeline{Passes: passes[i]}, limit)
		plan.Passes = passes[:i+1]
	}
	return plan, err
}
