// Package corpus holds the programs that ship with irrefute.
//
// A regression case is a small reproducer of a real miscompile in LLVM. Its
// leading comment says how to run it, and which releases get it wrong. No
// campaign takes one as a seed, so that finding it again means something.
package corpus

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

//go:embed regressions/*.ll
var regressions embed.FS

//go:embed seeds/*.ll
var seeds embed.FS

//go:embed start
var start embed.FS

//go:embed known-issues.txt
var knownIssues []byte

// KnownIssues returns the known-issues file that applies by default.
func KnownIssues() []byte { return knownIssues }

// Seeds returns the .ll files whose functions every campaign mutates. They
// are everyday code, and none is a regression case.
func Seeds() fs.FS { return seeds }

// Start returns the programs with which a campaign that sees LLVM's coverage begins. Our own generators
// made them. Each file is a batch in gzip, named for its pipeline or target and numbered by its worth.
func Start() fs.FS {
	files, _ := fs.Sub(start, "start") // The name is valid.
	return files
}

// Case is a regression case. The function under test is @f.
type Case struct {
	Name string
	Text []byte
	// Stage is the tool, "opt" or "llc", and Args are its arguments.
	Stage string
	Args  []string
	// A release in neither list cannot compile the case.
	WrongIn, RightIn []ir.Release
}

// Regressions returns the regression cases, by name.
func Regressions() ([]Case, error) {
	paths, err := fs.Glob(regressions, "regressions/*.ll")
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(paths))
	for i, file := range paths {
		c := &cases[i]
		c.Name = strings.TrimSuffix(path.Base(file), ".ll")
		if c.Text, err = regressions.ReadFile(file); err != nil {
			return nil, err
		}
		if err := c.readHeader(); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return cases, nil
}

func (c *Case) readHeader() (err error) {
	for line := range strings.Lines(string(c.Text)) {
		key, value, _ := strings.Cut(line, ":")
		switch words := strings.Fields(value); key {
		case "; stage":
			c.Stage = strings.TrimSpace(value)
		case "; args":
			c.Args = words
		case "; wrong-in":
			c.WrongIn, err = releases(words)
		case "; right-in":
			c.RightIn, err = releases(words)
		}
		if err != nil {
			return err
		}
	}
	if c.Stage != "opt" && c.Stage != "llc" || len(c.WrongIn) == 0 {
		return errors.New("the header needs a stage and a wrong-in line")
	}
	return nil
}

func releases(words []string) ([]ir.Release, error) {
	list := make([]ir.Release, len(words))
	for i, word := range words {
		n, err := strconv.Atoi(word)
		if err != nil {
			return nil, err
		}
		list[i] = ir.Release(n)
	}
	return list, nil
}
