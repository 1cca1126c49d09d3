package llvm

import (
	"context"
	"regexp"
	"slices"
	"strconv"
)

// The checks whose handlers are in runtime/checks.c: those of behaviour that the optimizer takes to be impossible.
const checks = "signed-integer-overflow,integer-divide-by-zero,shift-exponent,array-bounds,null,alignment,pointer-overflow,bool," +
	"float-cast-overflow,nonnull-attribute,builtin,unreachable,return"

// Checked returns an object for a program in C or C++, not optimized, that stops at the undefined behaviour
// which Clang can check for. Local variables start as zeros, or else as a pattern. Link it with Linking.Checked.
func (t *Toolchain) Checked(ctx context.Context, s Source, zeros bool) ([]byte, error) {
	clang, err := t.Clang(ctx)
	if err != nil {
		return nil, err
	}
	start := map[bool]string{true: "zero", false: "pattern"}[zeros]
	return runFrontEnd(ctx, clang.Path, s.Dir, slices.Concat([]string{"-x", string(s.Language)}, s.Args, []string{
		"-O0", "-w", "-Qunused-arguments", "-fPIE", "-fsanitize=" + checks, "-fno-sanitize-recover=all", "-ftrivial-auto-var-init=" + start, "-c", "-o", "-", s.argument(),
	})...)
}

// Place is where something stands in a source file.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
	// Function is the one that it is in, if that is known.
	Function string `json:"function,omitempty"`
}

func (p Place) String() string {
	text := p.File + ":" + strconv.Itoa(p.Line)
	if p.Column != 0 {
		text += ":" + strconv.Itoa(p.Column)
	}
	return text
}

var failedCheck = regexp.MustCompile(`\nirrefute's check: (.*):(\d+):(\d+): (.*)\n$`)

// FailedCheck reads the standard error of a checked program. The cause is "" if no check stopped it.
func FailedCheck(stderr string) (cause string, at Place) {
	match := failedCheck.FindStringSubmatch(stderr)
	if match == nil {
		return "", at
	}
	at.File = match[1]
	at.Line, _ = strconv.Atoi(match[2]) // they are digits
	at.Column, _ = strconv.Atoi(match[3])
	return match[4], at
}
