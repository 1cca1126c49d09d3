package main

import (
	"context"
	"fmt"
	"os"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

type optCmd struct {
	File    string `arg:"" help:"A file of IR (.ll or .bc); - is standard input."`
	Passes  string `default:"verify" placeholder:"P" help:"The pipeline, with LLVM's names. verify only reads and prints."`
	Release int    `placeholder:"N" help:"Write the IR for this release of LLVM."`
	Stats   bool   `help:"List the rules that fired, with their types and counts, on standard error."`
	Trace   bool   `help:"Show each rewrite of instcombine on standard error."`
	builtinFlags
}

func (cmd *optCmd) Run(ctx context.Context) error {
	var tally rules.Tally
	if cmd.Stats || cmd.Trace {
		cmd.fired = func(f rules.Firing) {
			if tally.Add(f); cmd.Trace {
				fmt.Fprintln(os.Stderr, f)
			}
		}
	}
	subject, err := cmd.builtin()
	if err != nil {
		return err
	}
	m, err := load(ctx, cmd.File, nil)
	if err != nil {
		return err
	}
	if cmd.Passes != "verify" {
		if m, err = check.Convert(m, subject.Release()); err != nil {
			return fmt.Errorf("%s: %w", cmd.File, err)
		}
		if m, err = subject.Optimize(ctx, m, check.Pipeline{Passes: cmd.Passes}, 0); err != nil {
			return crashStatus(err)
		}
	}
	if cmd.Stats {
		for _, count := range tally.Counts() {
			fmt.Fprintf(os.Stderr, "%6d  %s  %s\n", count.Times, count.Rule, count.Instance)
		}
	}
	if cmd.Release != 0 {
		if m, err = check.Convert(m, ir.Release(cmd.Release)); err != nil {
			return fmt.Errorf("%s: %w", cmd.File, err)
		}
	}
	_, err = os.Stdout.Write(asm.Print(m))
	return err
}
