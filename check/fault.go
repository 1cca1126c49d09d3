package check

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
)

// Fault is undefined behaviour in a user's program.
type Fault struct {
	Cause string `json:"cause"`
	// Place is where it began: the sum that overflowed, say, and not where that was used.
	// If that is inside a system's header or library, it is the user's line that led there.
	llvm.Place `json:",omitzero"`
	// Text is that line of the file.
	Text string `json:"text,omitempty"`
	// Stack has the very place, and then the calls that led to it.
	Stack []llvm.Place `json:"stack,omitempty"`
}

func (f *Fault) result() Result {
	if f == nil {
		return Result{}
	}
	reason := "your program has undefined behaviour: "
	if f.Line != 0 {
		reason += f.String() + ": "
	}
	return Result{Verdict: Unknown, Reason: reason + f.Cause, Fault: f}
}

// newFault returns one whose places are as a front end that ran in dir names them.
func newFault(cause string, stack []llvm.Place, dir string) *Fault {
	const mostPlaces = 20
	f := &Fault{Cause: cause, Stack: stack[:min(len(stack), mostPlaces)]}
	if len(stack) == 0 {
		return f
	}
	f.Place = stack[max(slices.IndexFunc(stack, func(p llvm.Place) bool { return !isSystemFile(p.File) }), 0)]
	path := f.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	// A #line directive may name anything.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		text, _ := ReadText(path)
		if lines := strings.Split(string(text), "\n"); f.Line <= len(lines) {
			f.Text = strings.TrimSpace(strings.TrimPrefix(lines[max(f.Line, 1)-1], "\ufeff"))
		}
	}
	return f
}

func isSystemFile(path string) bool {
	return slices.ContainsFunc([]string{"/usr/include/", "/usr/lib/", "/usr/bin/", "/rustc/", "/lib/rustlib/", "/include/c++/", "/lib/clang/"}, func(part string) bool {
		return strings.Contains(path, part)
	})
}

// findFault returns the undefined behaviour that a run of a source has shown, if any.
func (w *worker) findFault(ctx context.Context, s *Source, run *interp.Execution) (*Fault, error) {
	if run.Ending != runs.Undefined && run.Doubt == "" {
		return nil, nil
	}
	located, err := translate(ctx, s.Tools, s.File, true)
	if err != nil {
		return nil, err
	}
	p, run := w.interpret(ctx, located.Module.Function("main"), 0)
	if p == nil {
		return nil, nil
	}
	// Blame makes a dozen runs at most, of which none is longer than the first.
	blamed := p.Blame(ctx, run)
	if blamed == nil {
		return nil, ctx.Err()
	}
	var stack []llvm.Place
	for _, in := range blamed.Stack {
		stack = append(stack, placesOf(in, s.File.Dir)...)
	}
	return newFault(blamed.Cause, stack, s.File.Dir), nil
}

// placesOf returns where an instruction comes from, and then the calls that it was inlined through.
// One without a line, such as the store of a parameter, has that of the next one with a line.
func placesOf(in *ir.Instr, dir string) (places []llvm.Place) {
	child := func(n *ir.Node, field string) *ir.Node {
		if n == nil {
			return nil
		}
		found, _ := n.Field(field).(*ir.Node)
		return found
	}
	number := func(n *ir.Node, field string) int {
		digits, _ := n.Field(field).(ir.MetadataLiteral)
		value, _ := strconv.Atoi(string(digits)) // one that is left out is 0
		return value
	}
	text := func(n *ir.Node, field string) string {
		if n == nil {
			return ""
		}
		value, _ := n.Field(field).(ir.MetadataString)
		return string(value)
	}
	for in.Next() != nil && in.Metadata.Find(ir.MetaDebug) == nil {
		in = in.Next()
	}
	here, _ := filepath.Abs(dir) // without it, paths are only longer
	for at := in.Metadata.Find(ir.MetaDebug); at != nil; at = child(at, "inlinedAt") {
		scope := child(at, "scope")
		file := child(scope, "file")
		p := llvm.Place{File: text(file, "filename"), Line: number(at, "line"), Column: number(at, "column")}
		if home := text(file, "directory"); !filepath.IsAbs(p.File) && home != here {
			p.File = filepath.Join(home, p.File)
		}
		for ; scope != nil && p.Function == ""; scope = child(scope, "scope") {
			p.Function = cmp.Or(text(scope, "name"), text(scope, "linkageName"))
		}
		if p.Line != 0 {
			places = append(places, p)
		}
	}
	return places
}
