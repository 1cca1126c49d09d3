package llvm

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Build is Clang with a C file and its arguments.
type Build struct {
	path, dir, file string
	args            []string
}

// ClangFor returns the build of a file in dir for the machine and the level that arguments of llc name.
// It leaves out those that no user of Clang gives, such as the choice of an instruction selector.
func (t *Toolchain) ClangFor(ctx context.Context, dir, file string, llcArgs []string) (*Build, error) {
	clang, err := t.Clang(ctx)
	if err != nil {
		return nil, err
	}
	args, level := []string{"-fno-pic", "-w"}, "-O2"
	for _, arg := range llcArgs {
		switch option, value, _ := strings.Cut(arg, "="); {
		case strings.HasPrefix(arg, "-O"):
			level = arg
		case option == "-mtriple":
			args = append(args, "--target="+value)
		case option == "-target-abi":
			args = append(args, "-mabi="+value)
		case option == "-mcpu":
			args = append(args, "-Xclang", "-target-cpu", "-Xclang", value)
		case option == "-mattr":
			for feature := range strings.SplitSeq(value, ",") {
				args = append(args, "-Xclang", "-target-feature", "-Xclang", feature)
			}
		}
	}
	return &Build{clang.Path, dir, file, append(args, level)}, nil
}

// Command returns what a person types to build the program.
func (b *Build) Command() []string {
	return slices.Concat([]string{filepath.Base(b.path)}, b.args, []string{b.file})
}

// FrontEnd returns the IR before any pass has run.
func (b *Build) FrontEnd(ctx context.Context) ([]byte, error) {
	return b.run(ctx, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", b.file)
}

// Finish does the rest of Clang's work on that IR, and returns the object file.
func (b *Build) Finish(ctx context.Context, text []byte) ([]byte, error) {
	const name = "front-end.ll"
	if err := os.WriteFile(filepath.Join(b.dir, name), text, 0o666); err != nil {
		return nil, err
	}
	return b.run(ctx, "-c", name)
}

func (b *Build) run(ctx context.Context, args ...string) ([]byte, error) {
	return runFrontEnd(ctx, b.path, b.dir, slices.Concat(b.args, args, []string{"-fno-crash-diagnostics", "-o", "-"})...)
}
