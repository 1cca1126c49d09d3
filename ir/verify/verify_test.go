package verify_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

func contents(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestInvalid(t *testing.T) {
	for _, text := range strings.Split(string(contents(t, "testdata/invalid.ll")), "\n\n")[1:] {
		before, after, _ := strings.Cut(text, "; error: ")
		cause, _, _ := strings.Cut(after, "\n")
		line := before[strings.LastIndexByte(before, '\n')+1:]
		_, err := verify.Read("bad.ll", []byte(text))
		got, ok := errors.AsType[*asm.Error](err)
		if !ok || got.Line != strings.Count(before, "\n")+1 || line[got.Column-1:] != strings.TrimLeft(line, " ") ||
			!strings.Contains(got.Cause, cause) {
			t.Errorf("got %v for\n%s", err, text)
		}
	}
}

// These are the mistakes that a pass can make and a file cannot.
func TestBrokenInMemory(t *testing.T) {
	const text = "define i8 @f(i8 %x) {\n%y = add i8 %x, 1\nbr label %b\nb: ret i8 %y }\ndeclare void @g(i8)"
	for cause, damage := range map[string]func(f *ir.Function, add *ir.Instr){
		"an operand is no result":   func(_ *ir.Function, add *ir.Instr) { add.SetArg(1, ir.NewInstr(ir.Freeze, ir.I8, ir.Zero(ir.I8))) },
		"not a parameter of this":   func(f *ir.Function, add *ir.Instr) { add.SetArg(0, f.Module().Function("g").Params[0]) },
		"add has the wrong operand": func(_ *ir.Function, add *ir.Instr) { add.SetArgs(add.Arg(0)) },
		"add cannot be exact":       func(_ *ir.Function, add *ir.Instr) { add.Flags = ir.Exact },
		"where i8 is needed":        func(_ *ir.Function, add *ir.Instr) { add.SetArg(1, ir.Zero(ir.I16)) },
		"has no terminator":         func(_ *ir.Function, add *ir.Instr) { add.Next().Erase() },
		"leads out of the function": func(f *ir.Function, _ *ir.Instr) { f.Blocks = f.Blocks[:1] },
		"used by a freeze":          func(_ *ir.Function, add *ir.Instr) { ir.NewInstr(ir.Freeze, ir.I8, add) },
		"@h is not in the module":   func(_ *ir.Function, add *ir.Instr) { ir.Before(add).Call(ir.NewFunction("h", ir.Func(ir.Void))) },
	} {
		m, err := verify.Read("good.ll", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		f := m.Function("f")
		damage(f, f.Entry().First())
		if err := verify.Function(f); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestSharedValidFilesAreAccepted(t *testing.T) {
	for _, path := range testenv.Files(t, testenv.Shared(t, "data/llvm/valid"), ".ll") {
		if _, err := verify.Read(path, contents(t, path)); err != nil {
			t.Error(err)
		}
	}
}

func TestMostSharedInvalidFilesAreRejected(t *testing.T) {
	files, rejected := testenv.Files(t, testenv.Shared(t, "data/llvm/invalid"), ".ll"), 0
	for _, path := range files {
		if _, err := verify.Read(path, contents(t, path)); err != nil {
			rejected++
		}
	}
	t.Logf("rejected %d of %d", rejected, len(files))
	if rejected*3 < len(files)*2 {
		t.Error("want two thirds")
	}
}
