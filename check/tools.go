package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
)

// Tool is an outside program or library that irrefute can use.
type Tool struct {
	Name    string `json:"name"`
	Found   bool   `json:"found"`
	Enables string `json:"enables"`
	// Detail says which one was found, and Package which Debian packages hold one
	// that was not. If no package would help, Detail says why.
	Detail  string `json:"detail,omitempty"`
	Package string `json:"package,omitempty"`
}

// Tools says what is installed, and what could be.
func Tools(ctx context.Context) []Tool {
	tools := []Tool{{Name: "built-in compiler", Found: true, Enables: "--builtin", Detail: "needs nothing installed"}}
	tools = append(tools, solverTools()...)
	return slices.Concat(tools, llvmTools(ctx), frontEnds(ctx), targetTools())
}

func frontEnds(ctx context.Context) (tools []Tool) {
	const forC, forRust = ".c, .cc and .cpp files", ".rs files"
	for _, t := range llvm.Installed(ctx) {
		if clang, err := t.Clang(ctx); err == nil {
			tools = append(tools, Tool{Name: clang.Name, Found: true, Enables: forC, Detail: clang.Path})
		}
	}
	if tools == nil {
		tools = []Tool{{Name: "Clang", Enables: forC, Package: fmt.Sprintf("clang-%d", ir.Usual)}}
	}
	if rustc, err := llvm.Rustc(ctx); err == nil {
		return append(tools, Tool{Name: rustc.Name, Found: true, Enables: forRust, Detail: rustc.Path})
	}
	return append(tools, Tool{Name: "rustc", Enables: forRust, Package: "rustc"})
}

func targetTools() []Tool {
	confinement := Tool{Name: "confinement", Found: true, Enables: "executing machine code", Detail: "seccomp"}
	if err := backends.Confinable(); err != nil {
		confinement.Found, confinement.Detail = false, err.Error()
	}
	tools := []Tool{confinement}
	for _, t := range backends.Targets() {
		tool := Tool{Name: "executor for " + t.Name, Enables: "--target " + t.Name}
		err := t.Ready()
		tool.Found, tool.Package = err == nil, strings.Join(backends.MissingPackages(err), " ")
		if !tool.Found && tool.Package == "" {
			tool.Detail = "needs confinement"
		}
		tools = append(tools, tool)
	}
	return tools
}

func llvmTools(ctx context.Context) []Tool {
	var tools []Tool
	installed := llvm.Installed(ctx)
	if len(installed) == 0 || installed[0].Release < ir.Usual {
		tools = append(tools, Tool{
			Name: fmt.Sprintf("LLVM %d", ir.Usual), Enables: "testing the real opt and llc; reading .bc",
			Package: fmt.Sprintf("llvm-%d", ir.Usual),
		})
	}
	for i, t := range installed {
		enables := fmt.Sprintf("--llvm %d", t.Major())
		if i == 0 {
			enables += " (the default subject)"
		}
		tools = append(tools, Tool{Name: t.String(), Found: true, Enables: enables, Detail: t.Path})
		for _, part := range [][2]string{{"llc", "--target"}, {"llvm-dis", "reading .bc"}} {
			if _, err := t.Tool(part[0]); err != nil && !t.IsLibrary() {
				tools = append(tools, Tool{Name: part[0] + " of " + t.String(), Enables: part[1], Package: fmt.Sprintf("llvm-%d", t.Release)})
			}
		}
	}
	return tools
}
