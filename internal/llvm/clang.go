package llvm

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/proc"
)

var clangVersion = regexp.MustCompile(`clang version ((\d+)[\w.]*)`)

// Clang returns the one that lies beside the build's tools, or else one of the
// same release on PATH. When there is none, the error is a *proc.MissingError.
func (t *Toolchain) Clang(ctx context.Context) (*FrontEnd, error) {
	numbered := fmt.Sprintf("clang-%d", t.major)
	for _, name := range []string{filepath.Join(t.Dir, "clang"+t.suffix), filepath.Join(t.Dir, numbered), numbered, "clang"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		out, _ := runFrontEnd(ctx, path, "", "--version") // one that fails names no version
		if match := clangVersion.FindSubmatch(out); match != nil {
			if major, _ := strconv.Atoi(string(match[2])); major == t.major {
				return &FrontEnd{Name: "Clang " + string(match[1]), Path: path, Release: t.Release, version: string(out)}, nil
			}
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, &proc.MissingError{Tool: fmt.Sprintf("clang of LLVM %d", t.major), Package: numbered}
}

// FromC returns the IR that a Clang makes of a text in C for its optimizer, before any pass.
func (f *FrontEnd) FromC(ctx context.Context, text []byte, args ...string) ([]byte, error) {
	return feedFrontEnd(ctx, f.Path, "", text, slices.Concat([]string{"-xc", "-O2"}, args, []string{
		"-Qunused-arguments", "-fno-crash-diagnostics", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-", "-",
	})...)
}

// The passes that these add change what a program does, as they should.
var instrumenting = regexp.MustCompile(`^(-fsanitize=.*(address|memory|thread|dataflow|type)|-fsanitize-coverage|-fprofile-(instr-)?generate|-fprofile-arcs|--?coverage)`)

func (t *Toolchain) translateC(ctx context.Context, s Source, lines bool) (*Translation, error) {
	if i := slices.IndexFunc(s.Args, instrumenting.MatchString); i >= 0 {
		return nil, fmt.Errorf("%s makes the optimizer change what the program does; leave it out", s.Args[i])
	}
	clang, err := t.Clang(ctx)
	if err != nil {
		return nil, err
	}
	common := slices.Concat([]string{"-x", string(s.Language), "-O2"}, s.Args, []string{"-Qunused-arguments", "-fno-crash-diagnostics", "-S", "-o", "-"})
	// Unlike -O0, this keeps what the optimizer is told: types of accesses, lifetimes, inline bodies.
	args := slices.Concat(common, []string{"-emit-llvm", "-Xclang", "-disable-llvm-passes", s.Path})
	if lines {
		args = append(args, "-gline-tables-only", "-gcolumn-info")
	}
	text, err := runFrontEnd(ctx, clang.Path, s.Dir, args...)
	if err != nil {
		return nil, err
	}
	level, forLLVM := clangLevel(s.Args), valuesOf(s.Args, "-mllvm")
	tr := &Translation{
		IR: text, Command: append([]string{filepath.Base(clang.Path)}, args...), Passes: "default<O" + level + ">", OptArgs: forLLVM,
		LLCArgs: slices.Concat([]string{backendLevel(level), relocationModel(text)}, forLLVM),
		Linking: Linking{Language: s.Language, Libraries: libraries(s.Args)},
	}
	if slices.Contains(s.Args, "-ffp-contract=fast") || slices.Contains(s.Args, "-ffast-math") || slices.Contains(s.Args, "-Ofast") {
		tr.LLCArgs = append(tr.LLCArgs, "-fp-contract=fast")
	}
	// An old release fails here, and then the default pipeline is the best that is known.
	printed, _ := runFrontEnd(ctx, clang.Path, s.Dir, append(common, "-mllvm", "-print-pipeline-passes", "-")...)
	return tr, t.follow(ctx, tr, printed)
}

// clangLevel returns what follows the O of the pipeline that the arguments select.
func clangLevel(args []string) string {
	level := "2"
	for _, arg := range args {
		switch given, ok := strings.CutPrefix(arg, "-O"); {
		case !ok:
		case given == "" || given == "g":
			level = "1"
		case len(given) == 1 && strings.ContainsAny(given, "012sz"):
			level = given
		default:
			level = "3"
		}
	}
	return level
}

func relocationModel(module []byte) string {
	if bytes.Contains(module, []byte(`!"PIC Level"`)) {
		return "-relocation-model=pic"
	}
	return "-relocation-model=static"
}

// valuesOf returns what each use of an option is given, after a "=" or as the next argument.
func valuesOf(args []string, option string) (values []string) {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, option+"="); ok {
			values = append(values, value)
		} else if arg == option && i+1 < len(args) {
			values = append(values, args[i+1])
		}
	}
	return values
}

// follow makes tr's pipeline the one that Clang printed, where flags such as
// -fno-vectorize have made that differ from opt's pipeline of the same level.
func (t *Toolchain) follow(ctx context.Context, tr *Translation, printed []byte) error {
	own, err := t.start(ctx, t.Opt(tr.Passes, slices.Concat(tr.OptArgs, []string{"-print-pipeline-passes"})...), nil, proc.DefaultTime)
	actual := transformations(printed)
	if err != nil || !strings.Contains(actual, "function(") || actual == transformations(own.Stdout) {
		return err
	}
	if _, err := t.Run(ctx, t.Opt(actual, tr.OptArgs...), nil, proc.DefaultTime); err != nil {
		tr.Note = "opt does not take the pipeline that Clang runs for these flags, so " + tr.Passes + " stands in for it"
		return ctx.Err()
	}
	// A printed pipeline leaves out how eager its inliner is.
	if threshold, ok := map[string]string{"default<O3>": "250", "default<Os>": "50", "default<Oz>": "5"}[tr.Passes]; ok {
		tr.OptArgs = append([]string{"-inlinedefault-threshold=" + threshold}, tr.OptArgs...)
	}
	tr.Passes = actual
	return nil
}

// transformations returns a printed pipeline without the passes that only verify, print or keep debug information.
func transformations(printed []byte) string {
	line, _, _ := bytes.Cut(printed, []byte("\n"))
	return strings.Join(slices.DeleteFunc(strings.Split(string(line), ","), func(pass string) bool {
		return slices.Contains([]string{"verify", "print", "declare-to-assign", "AssignmentTrackingPass"}, pass)
	}), ",")
}
