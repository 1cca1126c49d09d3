package llvm

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/irrefute/irrefute/internal/proc"
)

var (
	//go:embed runtime/library.cc
	cxxLibrary string
	//go:embed runtime/checks.c
	checkHandlers string
)

// Library returns IR that defines the compiled part of the standard library of C++ or Rust, for the host.
// It is built once, and trim makes it the text that is kept.
func (t *Toolchain) Library(ctx context.Context, language Language, trim func([]byte) ([]byte, error)) ([]byte, error) {
	find, source, args := t.Clang, cxxLibrary, []string{"-xc++", "-std=gnu++17", "-O1", "-fno-access-control", "-fno-strict-aliasing", "-w", "-c", "-emit-llvm", "-oa.bc"}
	if language == Rust {
		// Optimization at link time brings all of the library into one module, and no pass is run to drop any of it.
		find, source = Rustc, "fn main() {}"
		args = []string{"--crate-name=a", "-Copt-level=2", "-Clto=fat", "-Ccodegen-units=1", "-Cno-prepopulate-passes", "--emit=llvm-bc,link"}
	}
	compiler, err := find(ctx)
	if err != nil {
		return nil, err
	}
	path, err := compiler.built(ctx, source, args, "a.bc", func(path string) error {
		bitcode, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		text, err := t.Run(ctx, t.Opt("verify", "-strip-debug"), bitcode, proc.DefaultTime)
		if err == nil {
			text, err = trim(text)
		}
		return errors.Join(err, os.WriteFile(path, text, 0o666))
	})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// cacheFormat is part of the name of each file that built keeps.
const cacheFormat = 1

// built returns the path, in the user's cache, of the output that a compiler
// makes of a source. Unless it is nil, finish changes that file before it is kept.
func (f *FrontEnd) built(ctx context.Context, source string, args []string, output string, finish func(path string) error) (path string, err error) {
	home, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	home = filepath.Join(home, "irrefute", "libraries")
	path = filepath.Join(home, fmt.Sprintf("%d-%.16x%s", cacheFormat, sha256.Sum256(fmt.Appendf(nil, "%q %q %q", f.version, source, args)), filepath.Ext(output)))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(home, 0o777); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(home, "draft-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.WriteFile(filepath.Join(dir, "source"), []byte(source), 0o666); err != nil {
		return "", err
	}
	if _, err = runFrontEnd(ctx, f.Path, dir, append(slices.Clone(args), "source")...); err == nil && finish != nil {
		err = finish(filepath.Join(dir, output))
	}
	if err != nil {
		return "", err
	}
	return path, os.Rename(filepath.Join(dir, output), path)
}
