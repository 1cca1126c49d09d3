package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/irrefute/irrefute/check"
)

type doctorCmd struct {
	JSON bool `name:"json" help:"Print one JSON object a line."`
}

func (cmd *doctorCmd) Run(ctx context.Context) error {
	tools := check.Tools(ctx)
	if cmd.JSON {
		out := jsonLines()
		for _, tool := range tools {
			if err := out.Encode(tool); err != nil {
				return err
			}
		}
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, tool := range tools {
		switch {
		case tool.Found:
			fmt.Fprintf(table, "found\t%s\t%s\t%s\n", tool.Name, tool.Enables, tool.Detail)
		case tool.Package == "":
			fmt.Fprintf(table, "missing\t%s\t%s\t%s\n", tool.Name, tool.Enables, tool.Detail)
		default:
			fmt.Fprintf(table, "missing\t%s\t%s\tapt-get install %s\n", tool.Name, tool.Enables, tool.Package)
		}
	}
	return table.Flush()
}
