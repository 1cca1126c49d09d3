package llvm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/irrefute/irrefute/internal/proc"
)

// Csmith is an installed generator of C programs.
type Csmith struct{ path, headers string }

// FindCsmith returns the one on PATH, or nil if that or its headers are missing.
func FindCsmith() *Csmith {
	path, err := exec.LookPath("csmith")
	if err != nil {
		return nil
	}
	headers, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "../include/csmith*/csmith.h")) // A strange name matches nothing.
	if len(headers) == 0 {
		return nil
	}
	return &Csmith{path, filepath.Dir(headers[0])}
}

// Arguments returns what Clang needs for its programs.
func (c *Csmith) Arguments() []string { return []string{"-w", "-I", c.headers} }

// Write returns a program of a few small functions. None of its symbols is static, so that none is folded away.
func (c *Csmith) Write(ctx context.Context, seed uint32) (_ []byte, err error) {
	dir, err := os.MkdirTemp("", "irrefute-csmith-") // It leaves a file where it runs.
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	r, err := proc.Run(ctx, proc.Command{Path: c.path, Dir: dir, Args: []string{
		"--seed", strconv.FormatUint(uint64(seed), 10), "--nomain", "--concise", "--no-volatiles", "--max-pointer-depth", "1",
		"--max-funcs", "8", "--max-block-size", "3", "--max-block-depth", "3", "--max-expr-complexity", "4", "--max-array-dim", "2", "--max-array-len-per-dim", "6",
	}})
	if err == nil && !r.OK() {
		err = fmt.Errorf("csmith %s", r.Status())
	}
	if err != nil {
		return nil, err
	}
	return bytes.ReplaceAll(r.Stdout, []byte("\nstatic "), []byte("\n")), nil
}
