package check

import (
	"context"
	"fmt"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/llvm"
)

// Tool is an outside program or library that irrefute can use.
type Tool struct {
	Name    string `json:"name"`
	Found   bool   `json:"found"`
	Enables string `json:"enables"`
	// Detail says which one was found, and Package which Debian packages hold one that was not.
	Detail  string `json:"detail,omitempty"`
	Package string `json:"package,omitempty"`
}

// Tools says what is installed, and what could be.
func Tools(ctx context.Context) []Tool {
	tools := []Tool{{Name: "built-in compiler", Found: true, Enables: "--builtin", Detail: "needs nothing installed"}}
	return append(tools, llvmTools(ctx)...)
}

func llvmTools(ctx context.Context) []Tool {
	var tools []Tool
	installed := llvm.Installed(ctx)
	if len(installed) == 0 || installed[0].Release < ir.Latest {
		tools = append(tools, Tool{
			Name: fmt.Sprintf("LLVM %d", ir.Latest), Enables: "testing the real opt and llc; reading .bc",
			Package: fmt.Sprintf("llvm-%d", ir.Latest),
		})
	}
	for i, t := range installed {
		enables := fmt.Sprintf("--llvm %d", t.Release)
		if i == 0 {
			enables += " (the default subject)"
		}
		tools = append(tools, Tool{Name: t.String(), Found: true, Enables: enables, Detail: t.Dir})
		for _, part := range [][2]string{{"llc", "--target"}, {"llvm-dis", "reading .bc"}} {
			if _, err := t.Tool(part[0]); err != nil {
				tools = append(tools, Tool{Name: part[0] + " of " + t.String(), Enables: part[1], Package: fmt.Sprintf("llvm-%d", t.Release)})
			}
		}
	}
	return tools
}
