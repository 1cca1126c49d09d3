package llvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
)

var rustcVersion = regexp.MustCompile(`(?s)^(rustc \S+).*LLVM version: (\d+)`)

// Rustc returns the one on PATH. When there is none, the error is a *proc.MissingError.
func Rustc(ctx context.Context) (*FrontEnd, error) {
	path, err := proc.Find("rustc", "rustc")
	if err != nil {
		return nil, err
	}
	out, err := runFrontEnd(ctx, path, "", "-vV")
	if err != nil {
		return nil, err
	}
	match := rustcVersion.FindSubmatch(out)
	if match == nil {
		return nil, fmt.Errorf("%s -vV named no LLVM version", path)
	}
	major, err := strconv.Atoi(string(match[2]))
	return &FrontEnd{Name: string(match[1]), Path: path, Release: ir.Release(major), version: string(out)}, err
}

var (
	rustMain    = regexp.MustCompile(`(?m)^(pub )?fn\s+main\s*\(`)
	clangsLevel = regexp.MustCompile(`^-O[0-3sz]$`)
	notInName   = regexp.MustCompile(`\W`)
)

func (t *Toolchain) translateRust(ctx context.Context, s Source, lines bool) (tr *Translation, err error) {
	rustc, err := Rustc(ctx)
	if err != nil {
		return nil, err
	}
	args, level, err := rustArgs(s)
	if err != nil {
		return nil, err
	}
	if args = append(args, "-Ccodegen-units=1", "-Cno-prepopulate-passes", "--emit=llvm-ir", s.Path); lines {
		args = append(args, "-Cdebuginfo=1")
	}
	dir, err := os.MkdirTemp("", "irrefute-rustc-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	out := filepath.Join(dir, "out.ll")
	if _, err := runFrontEnd(ctx, rustc.Path, s.Dir, append(args, "-o", out)...); err != nil {
		return nil, err
	}
	var forLLVM []string
	for _, words := range codegenOptions(args, "llvm-args") {
		forLLVM = append(forLLVM, strings.Fields(words)...)
	}
	tr = &Translation{Command: append([]string{"rustc"}, args...), Passes: "default<O" + level + ">", OptArgs: forLLVM, Linking: Linking{Language: Rust}}
	// rustc packs straight-line code into vectors only at its highest level.
	if level == "2" || level == "s" {
		tr.OptArgs = append([]string{"-vectorize-slp=false"}, forLLVM...)
	}
	if level == "s" || level == "z" {
		tr.OptArgs = append([]string{"-disable-loop-unrolling"}, tr.OptArgs...)
	}
	if rustc.Release != t.Release {
		tr.Note = fmt.Sprintf("%s is built on LLVM %d, but the passes that are checked are those of %v", rustc.Name, rustc.Release, t)
	}
	tr.IR, err = os.ReadFile(out)
	tr.LLCArgs = slices.Concat([]string{backendLevel(level), relocationModel(tr.IR)}, forLLVM)
	return tr, err
}

// rustArgs adds to the user's arguments the defaults that they do not override,
// since rustc refuses some options twice. It also returns the level of optimization.
func rustArgs(s Source) (args []string, level string, err error) {
	text, err := os.ReadFile(s.Path)
	if err != nil {
		return nil, "", err
	}
	args = []string{"-Copt-level=2"}
	for _, arg := range s.Args {
		if arg == "-O" {
			arg = "-O3"
		}
		if clangsLevel.MatchString(arg) {
			arg = "-Copt-level=" + arg[len("-O"):]
		}
		args = append(args, arg)
	}
	kind := "lib"
	if rustMain.Match(text) {
		kind = "bin"
	}
	name := notInName.ReplaceAllString(strings.TrimSuffix(filepath.Base(s.Path), ".rs"), "_")
	for _, option := range [][2]string{{"--edition", "2021"}, {"--crate-type", kind}, {"--crate-name", cmp.Or(name, "main")}} {
		if valuesOf(args, option[0]) == nil && !strings.Contains(string(text), "#!["+strings.ReplaceAll(option[0][2:], "-", "_")) {
			args = append(args, option[0]+"="+option[1])
		}
	}
	levels := codegenOptions(args, "opt-level")
	return args, levels[len(levels)-1], nil
}

// codegenOptions returns the values that args give one of rustc's -C options, however it is spelled.
func codegenOptions(args []string, name string) (values []string) {
	for i, arg := range args {
		if (arg == "-C" || arg == "--codegen") && i+1 < len(args) {
			arg = "-C" + args[i+1]
		} else if option, ok := strings.CutPrefix(arg, "--codegen="); ok {
			arg = "-C" + option
		}
		if key, value, _ := strings.Cut(arg, "="); strings.ReplaceAll(key, "_", "-") == "-C"+name {
			values = append(values, value)
		}
	}
	return values
}
