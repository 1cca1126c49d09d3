package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/llvm"
)

type toolCmd struct {
	Words []string `arg:"" help:"LLVM's shared library; opt or llc; its options, with = before each value; a file; and -o FILE."`
}

func (cmd *toolCmd) Run(ctx context.Context) error {
	if len(cmd.Words) < 2 || cmd.Words[1] != "opt" && cmd.Words[1] != "llc" {
		return errors.New("give a library, then opt or llc, then its arguments")
	}
	tool := cmd.Words[1]
	tools, err := llvm.Find(ctx, cmd.Words[0])
	if err != nil {
		return err
	}
	args, from, to := cmd.Words[2:], "-", "-"
	if i := slices.Index(args, "-o"); i >= 0 && i+1 < len(args) {
		to, args = args[i+1], slices.Concat(args[:i], args[i+2:])
	}
	if i := slices.IndexFunc(args, func(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") }); i >= 0 {
		from, args = args[i], slices.Concat(args[:i], args[i+1:])
	}
	input, err := check.ReadText(from)
	if err != nil {
		return err
	}
	r, err := tools.Emulate(ctx, llvm.Invocation{Tool: tool, Args: args}, input)
	if err != nil {
		return err
	}
	if _, err = os.Stderr.Write(r.Stderr); !r.OK() {
		complain(errors.New(tool + " " + r.Status()))
		return statusFinding
	}
	if to != "-" {
		return errors.Join(err, os.WriteFile(to, r.Stdout, 0o666))
	}
	_, err = os.Stdout.Write(r.Stdout)
	return err
}
