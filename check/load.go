package check

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
	"github.com/irrefute/irrefute/llvm"
)

// Load reads and verifies a file of IR; "-" is standard input. Bitcode goes
// through the disassembler of the subject, which may be nil, or of the newest LLVM.
func Load(ctx context.Context, path string, subject Subject) (*ir.Module, error) {
	text, err := readLimited(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(text, []byte("BC\xC0\xDE")) || bytes.HasPrefix(text, []byte("\xDE\xC0\x17\x0B")) {
		if text, err = disassemble(ctx, text, subject); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	m, err := asm.Parse(path, text)
	if err != nil {
		return nil, err
	}
	if err := verify.Module(m); err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return m, nil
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
