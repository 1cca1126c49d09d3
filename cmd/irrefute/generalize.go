package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/check/prove"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

type generalizeCmd struct {
	Files    []string          `arg:"" name:"file" help:"Files of IR with @src/@tgt pairs; - is standard input."`
	Against  string            `xor:"form" placeholder:"AFTER.ll" help:"Take the targets from the functions of the same names in this file."`
	Passes   string            `xor:"form" placeholder:"P" help:"Take the targets from the subject's optimizer; P is as for opt -passes=."`
	Function string            `placeholder:"NAME" help:"Only this function."`
	Require  prove.Requirement `enum:",proved,all-widths" default:"" placeholder:"all-widths" help:"Exit with 1 on anything less than a proof for all widths."`
	Timeout  budget            `default:"2s" placeholder:"D" help:"Budget for one instance of a rule. Default: ${default}."`
	JSON     bool              `name:"json" help:"Print one JSON object a line."`
	subjectFlags
	undefFlags
	jobsFlag
}

// generalized is what became of one pair.
type generalized struct {
	Function string `json:"function"`
	prove.Generalization
}

func (cmd *generalizeCmd) Run(ctx context.Context) error {
	if cmd.Against != "" && len(cmd.Files) != 1 {
		return errors.New("--against takes one file to compare with it")
	}
	subject, err := cmd.subject(ctx)
	if err != nil {
		return err
	}
	checker := check.New(subject, check.Options{Quick: true, Function: strings.TrimPrefix(cmd.Function, "@")})
	defer checker.Close()
	prover := prove.New(prove.Options{NoUndef: cmd.NoUndef, Timeout: time.Duration(cmd.Timeout), Jobs: int(cmd.Jobs)})
	defer prover.Close()
	worst, names := statusOK, map[string]int{}
	for _, path := range cmd.Files {
		pairs, err := cmd.pairs(ctx, checker, path)
		if err != nil {
			complain(err)
			worst = statusUsage
		}
		for _, pair := range pairs {
			g, err := prover.Generalize(ctx, ruleName(path, pair[0].Name, names), pair[0], pair[1])
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if g.File = path; err != nil {
				g.Verdict, g.Reason = check.Unknown, err.Error()
			}
			if !g.Meets(cmd.Require) {
				worst = max(worst, statusFinding)
			}
			if err := cmd.print(generalized{pair[0].Name, g}); err != nil {
				return err
			}
		}
	}
	return worst
}

// pairs returns the sources and targets of a file.
func (cmd *generalizeCmd) pairs(ctx context.Context, checker *check.Checker, path string) (pairs [][2]*ir.Function, err error) {
	m, err := load(ctx, path, checker.Subject())
	if err != nil {
		return nil, err
	}
	judge, err := compilerFlags{Against: cmd.Against, Passes: cmd.Passes}.form(ctx, checker)
	if err != nil {
		return nil, err
	}
	results, err := judge(ctx, m)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	after := m
	if cmd.Against != "" {
		after, _ = check.Load(ctx, cmd.Against, checker.Subject()) // form has read it
	}
	for r := range results {
		source, target := m.Function(r.Function), after.Function(r.Function)
		switch {
		case cmd.Passes != "" && r.Changed && r.Output != nil:
			source, target = r.Source.Function(r.Function), r.Output.Function(r.Function)
		case cmd.Passes != "" || r.Method == check.Identical && cmd.Against != "":
			continue
		case cmd.Against == "":
			target = m.Function(check.Partner(source))
		}
		if source != nil && target != nil {
			pairs = append(pairs, [2]*ir.Function{source, target})
		}
	}
	if pairs == nil {
		return nil, fmt.Errorf("%s: no function is rewritten", path)
	}
	return pairs, nil
}

// ruleName is that of the function without its src, or else of the file, and is not yet taken.
func ruleName(path, function string, taken map[string]int) string {
	name := strings.Trim(strings.TrimSuffix(strings.TrimPrefix(function, "src"), "_src"), "_")
	name = cmp.Or(name, strings.Trim(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "-"), "fold")
	if taken[name]++; taken[name] > 1 {
		name += fmt.Sprint("-", taken[name])
	}
	return name
}

// print keeps standard output a file of rules.
func (cmd *generalizeCmd) print(g generalized) error {
	switch {
	case cmd.JSON:
		return jsonLines().Encode(g)
	case g.Text == "":
		complain(fmt.Errorf("%s: %s: %s", g.File, symbol(g.Function), g.Reason))
		return nil
	}
	_, err := fmt.Println(text.Printable(g.String()))
	return err
}
