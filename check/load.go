package check

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/convert"
	"github.com/irrefute/irrefute/ir/verify"
	"github.com/irrefute/irrefute/llvm"
)

// Load reads and verifies a file of IR; "-" is standard input. Bitcode goes
// through the disassembler of the subject, which may be nil, or of the newest LLVM.
func Load(ctx context.Context, path string, subject Subject) (*ir.Module, error) {
	m, _, err := LoadNoting(ctx, path, subject)
	return m, err
}

// LoadNoting is Load, and also says what a pasted file lacks that can bear on a verdict.
func LoadNoting(ctx context.Context, path string, subject Subject) (m *ir.Module, note string, err error) {
	text, err := readLimited(path)
	if err != nil {
		return nil, "", err
	}
	if bytes.HasPrefix(text, []byte("BC\xC0\xDE")) || bytes.HasPrefix(text, []byte("\xDE\xC0\x17\x0B")) {
		if text, err = disassemble(ctx, text, subject); err != nil {
			return nil, "", fmt.Errorf("%s: %w", path, err)
		}
	}
	m, omitted, err := verify.ReadPasted(path, text)
	if omitted.DebugInfo && omitted.AttributeGroups {
		note = path + ": its attribute groups are never defined, so it is checked without them, as opt would read it; " + asm.PastingAdvice
	}
	return m, note, err
}

// readLimited reads no more than it takes for the reader to see that a file is too big.
func readLimited(path string) ([]byte, error) {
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

func disassemble(ctx context.Context, bitcode []byte, subject Subject) ([]byte, error) {
	if s, ok := subject.(*llvmSubject); ok {
		if text, err := s.tools.Disassemble(ctx, bitcode); err == nil {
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
