package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/proc"
)

// subjectFlags choose the compiler under test.
type subjectFlags struct {
	LLVM    build `name:"llvm" xor:"subject" placeholder:"N|PATH" help:"The LLVM to test: a release, a bin folder, or a shared library. Default: the newest found, else the built-in compiler."`
	Builtin bool  `xor:"subject" help:"Test the built-in compiler."`
	builtinFlags
}

// build is the value of a flag that names a build, and may be given once.
type build []string

func (b *build) Decode(ctx *kong.DecodeContext) error {
	if len(*b) > 0 {
		return errors.New("it is given twice; a second build goes in --baseline")
	}
	*b = build{""}
	return ctx.Scan.PopValueInto("build", &(*b)[0])
}

func (b build) String() string { return strings.Join(b, "") }

// baselineFlag names a second build.
type baselineFlag struct {
	Baseline build `placeholder:"N|PATH" help:"A second build, named as for --llvm, or builtin. What fails there in the same way is listed apart, and does not set the exit status."`
}

// baseline returns nil if there is none.
func (f baselineFlag) baseline(ctx context.Context) (check.Subject, error) {
	switch f.Baseline.String() {
	case "":
		if f.Baseline != nil {
			return nil, errors.New("--baseline names no build")
		}
		return nil, nil
	case "builtin":
		return check.Builtin(check.BuiltinOptions{})
	}
	tools, err := llvm.Find(ctx, f.Baseline.String())
	if err != nil {
		return nil, fmt.Errorf("--baseline: %w", err)
	}
	return check.LLVM(tools), nil
}

// builtinFlags configure the built-in compiler.
type builtinFlags struct {
	Fault []string `placeholder:"NAME" help:"Turn on a seeded fault of the built-in compiler."`
	Rules []string `sep:"none" placeholder:"FILE" help:"Give the built-in instcombine these rules too, to try before its own."`

	fired func(rules.Firing)
}

func (f builtinFlags) given() bool { return len(f.Fault)+len(f.Rules) > 0 }

func (f builtinFlags) builtin() (check.Subject, error) {
	files, err := check.ReadRuleFiles(f.Rules)
	if err != nil {
		return nil, err
	}
	return check.Builtin(check.BuiltinOptions{Faults: f.Fault, Rules: files, Fired: f.fired})
}

// chosen reports whether the user named a subject.
func (f subjectFlags) chosen() bool { return f.LLVM.String() != "" || f.Builtin || f.given() }

func (f subjectFlags) subject(ctx context.Context) (check.Subject, error) {
	if f.given() && f.LLVM != nil {
		return nil, errors.New("--fault and --rules are for the built-in compiler, not --llvm")
	}
	if !f.Builtin && !f.given() {
		tools, err := llvm.Find(ctx, f.LLVM.String())
		if err == nil {
			return check.LLVM(tools), nil
		}
		if _, absent := errors.AsType[*proc.MissingError](err); !absent || f.chosen() {
			return nil, err
		}
	}
	return f.builtin()
}

// jobsFlag is how many things a long command does at once.
type jobsFlag struct {
	Jobs positive `short:"j" default:"${cores}" placeholder:"N" help:"Parallel jobs. Default: all cores."`
}

// oracleFlags say how hard each function is tried.
type oracleFlags struct {
	Timeout budget `default:"${timeout}" placeholder:"D" help:"Budget for one function. Default: ${timeout}."`
	Inputs  uint16 `placeholder:"N" help:"Chosen inputs to try before any proof. Default: ${inputs}; fewer in a campaign."`
	Unroll  uint16 `placeholder:"N" help:"Prove loops and recursion up to N rounds. Default: ${unroll}, more for a fixed count."`
	DumpSMT folder `name:"dump-smt" placeholder:"DIR" help:"Write the solver's queries to DIR as SMT-LIB."`
	undefFlags
}

// undefFlags say whether undef is an input, where the command's own default does not suit.
type undefFlags struct {
	Undef   bool `xor:"undef" help:"Let arguments, memory and the results of calls be undef. This is the default of check, prove and triage."`
	NoUndef bool `xor:"undef" help:"Leave undef out of the inputs. This is the default of fuzz."`
}

// oracle returns the options of a command that takes undef as an input unless it is told not to.
func (f oracleFlags) oracle() check.Options {
	return check.Options{
		Timeout: time.Duration(f.Timeout), Inputs: int(f.Inputs), Undef: !f.NoUndef, Unroll: int(f.Unroll), DumpSMT: string(f.DumpSMT),
	}
}

// plainOracle returns the options of a command that leaves undef out unless it is asked for.
func (f oracleFlags) plainOracle() check.Options {
	o := f.oracle()
	o.Undef = f.Undef
	return o
}

// folder is a place to write to, which is made if it is missing.
type folder string

func (f folder) Validate() error {
	if f == "" {
		return nil
	}
	return os.MkdirAll(string(f), 0o777)
}

// positive is a count of at least 1.
type positive int

// mostCount keeps a slip of the finger from asking for all memory.
const mostCount = 1 << 24

func (n positive) Validate() error {
	if n < 1 || n > mostCount {
		return fmt.Errorf("must be from 1 to %d", mostCount)
	}
	return nil
}

// budget is a duration above zero.
type budget time.Duration

func (b *budget) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil || d <= 0 {
		return fmt.Errorf("%q is not a duration above zero, such as 500ms, 30s or 2h", text)
	}
	*b = budget(d)
	return nil
}
