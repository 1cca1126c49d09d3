package mips

import (
	"context"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/link"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
)

// findGNU finds a program of GNU binutils. Mips16 needs them: llc cannot
// encode it, and ld.lld lacks its relocations. Either build does both byte orders.
func findGNU(program string) (string, error) {
	return proc.Find("binutils-mipsel-linux-gnu", "mipsel-linux-gnu-"+program, "mips-linux-gnu-"+program)
}

func byteOrderFlag(bigEndian bool) string {
	if bigEndian {
		return "-EB"
	}
	return "-EL"
}

// assemble turns llc's text for soft-float Mips16 into an object.
func assemble(ctx context.Context, text []byte, bigEndian bool) ([]byte, error) {
	assembler, err := findGNU("as")
	if err != nil {
		return nil, err
	}
	object, failure, err := link.Transform(ctx, assembler, []string{byteOrderFlag(bigEndian), "-mips32r2", "-msoft-float", "input"}, text)
	if failure != "" {
		return nil, &machine.UnsupportedError{Reason: fmt.Sprintf("the assembler %s", failure)}
	}
	return object, err
}
