package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/fault"
)

type compileCmd struct {
	File     string   `arg:"" help:"A file of IR (.ll or .bc); - is standard input."`
	Target   string   `required:"" placeholder:"T" help:"x86-64, mips, mipsel, bpf, bpfeb, or a triple for one of them."`
	Output   string   `short:"o" placeholder:"FILE" help:"Where to write; - is standard output, the default with -S."`
	Assembly bool     `short:"S" help:"Write assembly text, not an ELF object."`
	Fault    []string `placeholder:"NAME" help:"Turn on a seeded fault of the built-in compiler."`
}

func (cmd *compileCmd) Validate() error {
	if cmd.Output == "" && !cmd.Assembly {
		return errors.New("give -o FILE for an object file, or -S for assembly text")
	}
	return nil
}

func (cmd *compileCmd) Run(ctx context.Context) error {
	target, err := backends.ParseTarget(cmd.Target)
	if err != nil {
		return err
	}
	faults, err := fault.Parse(cmd.Fault...)
	if err != nil {
		return err
	}
	m, err := load(ctx, cmd.File, nil)
	if err != nil {
		return err
	}
	out, err := backends.Compile(m, target, backends.CompileOptions{Assembly: cmd.Assembly, Faults: faults})
	if unsupported, ok := errors.AsType[*backends.UnsupportedError](err); ok {
		for _, r := range unsupported.Refusals {
			complain(fmt.Errorf("%s:%d: %s", cmd.File, r.Symbol.Info().Line, r))
		}
		return statusUsage
	} else if err != nil {
		return fmt.Errorf("%s: %w", cmd.File, err)
	}
	if cmd.Output == "" || cmd.Output == "-" {
		_, err = os.Stdout.Write(out)
		return err
	}
	return os.WriteFile(cmd.Output, out, 0o666)
}
