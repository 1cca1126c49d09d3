package llvm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Linking says what a whole program is linked with.
type Linking struct {
	// Language selects the run-time library.
	Language Language `json:"language"`
	// Libraries has the user's -l and -L arguments.
	Libraries []string `json:"libraries,omitempty"`
	// Checked is set for an object that Toolchain.Checked made.
	Checked bool `json:"-"`
}

var libraryArg = regexp.MustCompile(`^-[lL][^@]`)

func libraries(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !libraryArg.MatchString(arg) })
}

// LinkError says why objects do not make a program.
type LinkError struct{ Cause string }

func (e *LinkError) Error() string { return "it cannot be linked: " + e.Cause }

var linkProblem = regexp.MustCompile(`(?m)(?:undefined (?:hidden )?(?:symbol|reference)|cannot find|unable to find).*$`)

// Link makes a static program for the host from an object, and returns its path in
// dir, which may be used again. The program needs to open no file, and unless
// the object is not position-independent, lies at other addresses in each run.
func (t *Toolchain) Link(ctx context.Context, dir string, object []byte, independent bool, l Linking) (string, error) {
	clang, err := t.Clang(ctx)
	if err != nil {
		return "", err
	}
	input, program := filepath.Join(dir, "program.o"), filepath.Join(dir, "program")
	if err := os.WriteFile(input, object, 0o666); err != nil {
		return "", err
	}
	args := []string{"-static", input, "-o", program}
	if independent {
		args[0] = "-static-pie"
	}
	// A library puts constructors in .ctors, which only the system's linker moves to where they are run.
	if lld, err := t.Tool("ld.lld"); err == nil && t.library == nil {
		args = append(args, "--ld-path="+lld, "-Wl,--strip-all")
	}
	var extra string
	switch {
	case l.Language == Rust:
		extra, err = rustLibrary(ctx)
	case l.Checked:
		extra, err = clang.built(ctx, checkHandlers, []string{"-xc", "-fPIE", "-c", "-oa.o"}, "a.o", nil)
	}
	if err != nil {
		return "", err
	} else if extra != "" {
		args = append(args, extra, "-Wl,--gc-sections")
	}
	if l.Language == CXX {
		args = append(args, "--driver-mode=g++")
	}
	// A stored finding is not trusted with other arguments.
	_, err = runFrontEnd(ctx, clang.Path, "", slices.Concat(args, libraries(l.Libraries), []string{"-lm", "-pthread"})...)
	if failure, ok := errors.AsType[*FrontEndError](err); ok {
		if problem := linkProblem.FindString(failure.Log); problem != "" {
			return "", &LinkError{strings.TrimSpace(problem)}
		}
		return "", &LinkError{failure.Summary + ": " + headline([]byte(failure.Log))}
	}
	return program, err
}

// rustLibrary returns an archive of the standard library, with the allocator
// that rustc adds when it links: the static library of an empty crate.
func rustLibrary(ctx context.Context) (string, error) {
	rustc, err := Rustc(ctx)
	if err != nil {
		return "", err
	}
	return rustc.built(ctx, "", []string{"--crate-type=staticlib", "-Ctarget-feature=+crt-static", "-o", "a.a"}, "a.a", nil)
}
