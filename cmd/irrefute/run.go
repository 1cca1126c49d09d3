package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

type runCmd struct {
	File     string   `arg:"" help:"A file of IR (.ll or .bc); - is standard input."`
	Function string   `placeholder:"NAME" help:"The function to run. Default: the file's only visible one, or main."`
	Args     string   `placeholder:"A,B" help:"Its arguments, such as 1,-2.5,<1,poison>,null."`
	Trace    bool     `help:"Print each value on the way."`
	VScale   int      `name:"vscale" placeholder:"N" help:"The value of vscale. Default: the least allowed."`
	Fuel     positive `default:"10000000" placeholder:"N" help:"The most steps to take. Default: ${default}."`
	Target   string   `placeholder:"T" help:"Compile for T and execute the machine code, instead of interpreting."`
	LLCArg   []string `name:"llc-arg" sep:"none" placeholder:"ARG" help:"Pass an argument on to llc (repeatable)."`
	JSON     bool     `name:"json" help:"Print a JSON object."`
	subjectFlags
}

func (cmd *runCmd) Validate() error {
	if cmd.Trace && cmd.Target != "" {
		return errors.New("--trace cannot be used with --target")
	} else if cmd.LLCArg != nil && cmd.Target == "" {
		return errors.New("--llc-arg needs --target")
	}
	return nil
}

func (cmd *runCmd) Run(ctx context.Context) error {
	subject, err := cmd.subject(ctx)
	if err != nil {
		return err
	}
	m, err := load(ctx, cmd.File, subject)
	if err != nil {
		return err
	}
	f, err := cmd.function(m)
	if err != nil {
		return err
	}
	if cmd.Target != "" {
		return cmd.execute(ctx, f, subject)
	}
	program, err := interp.Compile(f, interp.Options{Release: subject.Release(), VScale: cmd.VScale, Fuel: int(cmd.Fuel)})
	if err != nil {
		return fmt.Errorf("%s: %s: %w", cmd.File, symbol(f.Name), err)
	}
	input, err := program.ParseInput(cmd.Args)
	if err != nil {
		return fmt.Errorf("--args: %w", err)
	}
	run := program.Run
	if cmd.Trace {
		run = program.Trace
	}
	return cmd.print(f, subject, check.NewRun(program, run(input)))
}

func (cmd *runCmd) execute(ctx context.Context, f *ir.Function, subject check.Subject) error {
	g, err := check.Experiment{Target: cmd.Target, LLCArgs: cmd.LLCArg}.Codegen()
	if err != nil {
		return err
	}
	checker := check.New(subject, check.Options{})
	defer checker.Close()
	run, caution, err := checker.Execute(ctx, f, cmd.Args, g)
	if err != nil {
		return crashStatus(fmt.Errorf("%s: %s: %w", cmd.File, symbol(f.Name), err))
	}
	if caution != "" {
		complain(errors.New(caution))
	}
	return cmd.print(f, subject, run)
}

func (cmd *runCmd) print(f *ir.Function, subject check.Subject, run check.Run) error {
	if cmd.JSON {
		return jsonLines().Encode(struct {
			File     string `json:"file"`
			Function string `json:"function"`
			check.Run
			Subject string `json:"subject"`
		}{cmd.File, f.Name, run, subject.Name()})
	}
	shown := run.Outcome + "\n"
	if cmd.Trace {
		shown = run.String()
	}
	_, err := fmt.Print(text.Printable(shown))
	return err
}

func (cmd *runCmd) function(m *ir.Module) (*ir.Function, error) {
	var visible []string
	var only *ir.Function
	for _, f := range m.Functions {
		if !f.IsDeclaration() && !f.Linkage.IsLocal() {
			visible, only = append(visible, symbol(f.Name)), f
		}
	}
	name := strings.TrimPrefix(cmd.Function, "@")
	if name == "" {
		if len(visible) == 1 {
			return only, nil
		}
		name = "main"
	}
	if f := m.Function(name); f != nil && !f.IsDeclaration() {
		return f, nil
	}
	const mostListed = 10
	if len(visible) > mostListed {
		visible = append(visible[:mostListed], "…")
	}
	return nil, fmt.Errorf("%s does not define %s; choose with --function from: %s", cmd.File, symbol(name), strings.Join(visible, ", "))
}
