// Command irrefute fuzzes and verifies compilers of LLVM IR. docs/cli.md is its manual.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strconv"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Check      checkCmd      `cmd:"" help:"Check @src/@tgt pairs, two files, an optimizer or a backend."`
	Run        runCmd        `cmd:"" help:"Interpret a function, or execute it on a target."`
	Prove      proveCmd      `cmd:"" help:"Prove rewrite rules; with no file, the built-in ones."`
	Generalize generalizeCmd `cmd:"" aliases:"generalise" help:"Make a proved rule out of a @src/@tgt pair."`
	Opt        optCmd        `cmd:"" help:"Run the built-in optimizer, and print the IR."`
	Compile    compileCmd    `cmd:"" help:"Run the built-in code generator, and write an object file."`
	Fuzz       fuzzCmd       `cmd:"" help:"Run a campaign: generate programs, and check the subject on them."`
	Review     reviewCmd     `cmd:"" help:"Check a patch: its tests and their mutants, against a baseline. Prints a comment for the pull request."`
	Triage     triageCmd     `cmd:"" help:"Confirm a fault, find its pass, reduce it, and write a report."`
	Replay     replayCmd     `cmd:"" help:"Say which findings still fail, and which are fixed."`
	Report     reportCmd     `cmd:"" help:"Merge campaigns into Markdown and HTML."`
	Tool       toolCmd       `cmd:"" passthrough:"" help:"Do the work of opt or llc with LLVM's shared library."`
	Faults     faultsCmd     `cmd:"" help:"List the seeded faults that --fault can turn on."`
	Doctor     doctorCmd     `cmd:"" help:"Say which tools were found, and how to install the rest."`
}

// status is an exit status. As an error, it ends the program with nothing more to say.
type status int

const (
	statusOK          status = 0
	statusFinding     status = 1
	statusUsage       status = 2
	statusSuspect     status = 3
	statusSkip        status = 125 // what git bisect takes for "cannot tell"
	statusInterrupted status = 130
)

func (s status) Error() string { return "exit status " + strconv.Itoa(int(s)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), endings()...)
	// After the first signal, a second one kills us.
	context.AfterFunc(ctx, stop)
	os.Exit(int(execute(ctx, os.Args[1:])))
}

// endings are the signals after which a command saves its work and stops. Under nohup, a hangup is none of them.
func endings() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

func execute(ctx context.Context, args []string) status {
	parser := kong.Must(&commands{},
		kong.Name("irrefute"),
		kong.Description("Differential fuzzing and verification for compilers of LLVM IR."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.WithHyphenPrefixedParameters(true),
		kong.BindFor(ctx),
		kong.Vars{
			"version":     "irrefute " + version(),
			"cores":       strconv.Itoa(runtime.GOMAXPROCS(0)),
			"unroll":      strconv.Itoa(check.DefaultUnroll),
			"timeout":     check.DefaultTimeout.String(),
			"triageShare": fmt.Sprint(fuzz.DefaultTriageShare),
			"solverShare": fmt.Sprint(fuzz.DefaultSolverShare),
			"inputs":      strconv.Itoa(check.DefaultInputs),
		})
	command, err := parser.Parse(args)
	if err != nil {
		complain(fmt.Errorf("%w (see irrefute --help)", err))
		return statusUsage
	}
	err = command.Run()
	if s, ok := errors.AsType[status](err); ok {
		return s
	}
	switch {
	case err == nil:
		return statusOK
	case ctx.Err() != nil:
		return statusInterrupted
	}
	complain(err)
	return statusUsage
}

func complain(err error) { fmt.Fprintln(os.Stderr, "irrefute:", text.Printable(err.Error())) }

// load reads a file of IR, all of which must be understood.
func load(ctx context.Context, path string, subject check.Subject) (*ir.Module, error) {
	file, err := noted(check.Read(ctx, path, subject))
	return file.Module, cmp.Or(err, file.Unread)
}

// noted says what a file had to do without.
func noted(file check.File, err error) (check.File, error) {
	if err == nil && file.Note != "" {
		note(file.Note)
	}
	return file, err
}

func note(message string) { fmt.Fprintln(os.Stderr, text.Printable(message)) }

// crashStatus reports a crash of the subject, and gives the status for it. Other errors pass through.
func crashStatus(err error) error {
	if failure, ok := errors.AsType[*check.Failure](err); ok && failure.Verdict == check.Crash {
		complain(err)
		return statusFinding
	}
	return err
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
