package llvm

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// Language is what a source file is written in.
type Language string

// The languages.
const (
	C    Language = "c"
	CXX  Language = "c++"
	Rust Language = "rust"
)

func languageOf(path string) Language {
	return map[string]Language{".c": C, ".cc": CXX, ".cpp": CXX, ".cxx": CXX, ".rs": Rust}[filepath.Ext(path)]
}

func isDatabase(path string) bool { return filepath.Ext(path) == ".json" }

// IsSource reports whether path names a source file or a compilation database, and so not IR.
func IsSource(path string) bool { return languageOf(path) != "" || isDatabase(path) }

// Source is one file for a front end.
type Source struct {
	Path     string
	Language Language
	// Dir is where the front end runs, if not here.
	Dir  string
	Args []string
}

// argument returns the path in a form that no front end takes for an option.
func (s Source) argument() string {
	if strings.HasPrefix(s.Path, "-") || strings.HasPrefix(s.Path, "@") {
		return "./" + s.Path
	}
	return s.Path
}

// With returns the source with further arguments, which override its own.
func (s Source) With(args ...string) Source {
	s.Args = slices.Concat(s.Args, args)
	return s
}

// Sources returns the file at path, or those that a compilation database there
// lists, each with the user's arguments last. The notes say what was left out.
func Sources(path string, args []string) (sources []Source, notes []string, err error) {
	sources = []Source{{Path: path, Language: languageOf(path)}}
	if isDatabase(path) {
		sources, notes, err = readDatabase(path)
	}
	for i := range sources {
		sources[i] = sources[i].With(args...)
	}
	return sources, notes, err
}

// Translation is a front end's IR before any pass, and what the compiler would go on to do with it.
type Translation struct {
	IR []byte
	// Passes and OptArgs make opt do the optimizer's work, and LLCArgs make llc do the backend's.
	Passes           string
	OptArgs, LLCArgs []string
	Linking          Linking
	// Command is the one that wrote the IR.
	Command []string
	// Note, unless empty, says how the subject differs from the real compiler.
	Note string
}

// FrontEndError is a front end's refusal of a file, or its death.
type FrontEndError struct {
	// Summary is one line, and Log is all that the front end said.
	Summary, Log string
}

func (e *FrontEndError) Error() string { return e.Log + e.Summary }

// Translate runs the front end. With lines, instructions have their source
// locations. If the front end fails, the error is a *FrontEndError.
func (t *Toolchain) Translate(ctx context.Context, s Source, lines bool) (*Translation, error) {
	// Clang hands the bare name on to a second stage, which would read arguments from such a file.
	if strings.HasPrefix(filepath.Base(s.Path), "@") {
		return nil, fmt.Errorf("%s: a front end takes a name that starts with @ for a file of arguments; rename it", s.Path)
	}
	s.Path = s.argument()
	if s.Language == Rust {
		return t.translateRust(ctx, s, lines)
	}
	return t.translateC(ctx, s, lines)
}

// The limits of a front end or a linker.
const (
	frontEndTime   = 2 * time.Minute
	frontEndMemory = 4 << 30
)

func runFrontEnd(ctx context.Context, path, dir string, args ...string) ([]byte, error) {
	return feedFrontEnd(ctx, path, dir, nil, args...)
}

func feedFrontEnd(ctx context.Context, path, dir string, input []byte, args ...string) ([]byte, error) {
	r, err := proc.Run(ctx, proc.Command{
		Path: path, Args: args, Dir: dir, Stdin: input, Time: frontEndTime, Memory: frontEndMemory, Output: asm.MaxSize,
		// rustup would download any toolchain that a file in the folder names.
		Env: []string{"RUSTUP_AUTO_INSTALL=0"},
	})
	switch {
	case err != nil:
		return nil, err
	case !r.OK():
		return nil, &FrontEndError{Summary: filepath.Base(path) + " " + r.Status(), Log: string(r.Stderr)}
	}
	return r.Stdout, nil
}

// FrontEnd is an installed compiler that writes IR.
type FrontEnd struct {
	// Name has its version, as in "Clang 22.1.8".
	Name, Path string
	// Release is that of its own LLVM.
	Release ir.Release

	version string // all that it says of itself
}

// backendLevel returns llc's argument for one of the optimizer's levels.
func backendLevel(level string) string {
	if level == "s" || level == "z" {
		return "-O2"
	}
	return "-O" + level
}
