package check

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/convert"
	"github.com/irrefute/irrefute/ir/verify"
)

// Load reads and verifies a file of IR; "-" is standard input. Bitcode goes
// through the disassembler of the subject, which may be nil, or of the newest LLVM.
func Load(ctx context.Context, path string, subject Subject) (*ir.Module, error) {
	file, err := Read(ctx, path, subject)
	if err == nil && file.Unread != nil {
		return nil, file.Unread
	}
	return file.Module, err
}

// File is a file of IR, as far as it could be read.
type File struct {
	Module *ir.Module
	// Unread is the first mistake in the parts that Module does without. Invalid is set
	// unless the subject reads them, in which case they are only newer than we know.
	Unread  error
	Invalid bool
	// Note says what a pasted file lacks that can bear on a verdict.
	Note string
}

// Read is Load, but a function that cannot be read costs only itself and those that reach it.
func Read(ctx context.Context, path string, subject Subject) (File, error) {
	text, err := ReadText(path)
	if err != nil {
		return File{}, err
	}
	return Parse(ctx, path, text, subject)
}

// Parse is Read for the content of a file.
func Parse(ctx context.Context, path string, text []byte, subject Subject) (file File, err error) {
	tools := TraitsOf(subject).Tools
	if bytes.HasPrefix(text, []byte("BC\xC0\xDE")) || bytes.HasPrefix(text, []byte("\xDE\xC0\x17\x0B")) {
		if text, err = disassemble(ctx, text, tools); err != nil {
			return file, fmt.Errorf("%s: %w", path, err)
		}
	}
	m, omitted, err := verify.ReadPartly(path, text)
	if file.Module = m; err != nil {
		return file, err
	}
	if omitted.DebugInfo && omitted.AttributeGroups {
		file.Note = path + ": its attribute groups are never defined, so it is checked without them, as opt would read it; " + asm.PastingAdvice
	}
	if omitted.Unread != nil {
		file.Unread, file.Invalid = omitted.Unread, true
		if tools != nil {
			_, err := tools.Run(ctx, tools.Opt("verify", "-disable-output"), bytes.TrimPrefix(text, []byte("\ufeff")), proc.DefaultTime)
			file.Invalid = err != nil
		}
	}
	return file, ctx.Err()
}

// ReadText reads no more than it takes for the reader to see that a file is too big.
func ReadText(path string) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // it was only read
	}
	if info, err := file.Stat(); err == nil && info.Size() > asm.MaxSize {
		return nil, fmt.Errorf("%s: the file has %d bytes, and the limit is %d", path, info.Size(), asm.MaxSize)
	}
	return io.ReadAll(io.LimitReader(file, asm.MaxSize+1))
}

func disassemble(ctx context.Context, bitcode []byte, tools *llvm.Toolchain) ([]byte, error) {
	if tools != nil {
		if text, err := tools.Disassemble(ctx, bitcode); err == nil {
			return text, nil
		}
	}
	newest, err := llvm.Find(ctx, "")
	if err != nil {
		return nil, fmt.Errorf("reading bitcode takes llvm-dis: %w", err)
	}
	return newest.Disassemble(ctx, bitcode)
}

// Convert returns a copy of m in the form of a release, or an error that names
// a function which has no such form.
func Convert(m *ir.Module, release ir.Release) (*ir.Module, error) {
	if release < ir.Oldest || release > ir.Latest {
		return nil, fmt.Errorf("there is no release %d: use one from %d to %d", release, ir.Oldest, ir.Latest)
	}
	converted, lost := convert.To(m, release)
	if len(lost) > 0 {
		name := slices.Min(slices.Collect(maps.Keys(lost)))
		return nil, fmt.Errorf("@%s cannot be written for LLVM %d: %s", name, release, lost[name])
	}
	return converted, nil
}
