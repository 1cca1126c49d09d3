package backends_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/backends/internal/mctest"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

var builtinTargets = []string{"x86-64", "mips", "mipsel", "bpf", "bpfeb"}

func eachBuiltinTarget(t *testing.T, test func(t *testing.T, target string)) {
	for _, target := range builtinTargets {
		t.Run(target, func(t *testing.T) { test(t, target) })
	}
}

func builtinTarget(tb testing.TB, name string) backends.Target {
	tb.Helper()
	target, err := backends.ParseTarget(name)
	if err != nil {
		tb.Fatal(err)
	}
	return target
}

func parseModule(tb testing.TB, text string) *ir.Module {
	tb.Helper()
	m, err := asm.Parse("test.ll", []byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func mustCompile(tb testing.TB, m *ir.Module, target backends.Target, assembly bool) []byte {
	tb.Helper()
	out, err := backends.Compile(m, target, backends.CompileOptions{Assembly: assembly})
	if err != nil {
		tb.Fatal(err)
	}
	return out
}

func generatedBatch(tb testing.TB, target string, seed uint64, n int) *ir.Module {
	tb.Helper()
	layout, err := builtinTarget(tb, target).BuiltinLayout()
	if err != nil {
		tb.Fatal(err)
	}
	settings := gen.ForTarget(target, ir.Usual).Builtin()
	settings.Layout = layout.String()
	return gen.Batch(settings, seed, n)
}

// supportedPart removes from m what the target refuses, and all that reaches that.
func supportedPart(tb testing.TB, m *ir.Module, target backends.Target) *ir.Module {
	tb.Helper()
	_, err := backends.Compile(m, target, backends.CompileOptions{})
	if unsupported, ok := errors.AsType[*backends.UnsupportedError](err); ok {
		refused := map[ir.Symbol]bool{}
		for _, r := range unsupported.Refusals {
			refused[r.Symbol] = true
		}
		return m.Extract(slices.DeleteFunc(slices.Collect(m.Symbols()), func(s ir.Symbol) bool {
			return slices.ContainsFunc(ir.Reach(s), func(s ir.Symbol) bool { return refused[s] })
		})...)
	} else if err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestListingsAssembleToTheSameObject(t *testing.T) {
	eachBuiltinTarget(t, func(t *testing.T, name string) {
		target := builtinTarget(t, name)
		for seed := range uint64(5) {
			m := supportedPart(t, generatedBatch(t, name, seed, 60), target)
			before := asm.Print(m)
			object := mustCompile(t, m, target, false)
			if !bytes.Equal(object, mustCompile(t, m, target, false)) || !bytes.Equal(before, asm.Print(m)) {
				t.Errorf("seed %d: compiling changed the module, or gave two results", seed)
			}
			mctest.Compare(t, target.Triple, mustCompile(t, m, target, true), object)
		}
	})
}

func TestSelection(t *testing.T) {
	const load = "define i32 @f(ptr %p) { %q = getelementptr i8, ptr %p, i64 OFFSET %r = load i32, ptr %q ret i32 %r }"
	const pressure = `declare void @g()
		define i64 @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f) { call void @g()
		%1 = add i64 %a, %b %2 = add i64 %1, %c %3 = add i64 %2, %d %4 = add i64 %3, %e %5 = add i64 %4, %f ret i64 %5 }`
	const slot = "define void @f() { %p = alloca [4 x i32] %q = getelementptr i32, ptr %p, i32 1 store i32 0, ptr %q ret void }"
	at := func(offset string) string { return strings.Replace(load, "OFFSET", offset, 1) }
	for _, c := range []struct{ name, target, source, want string }{
		{"offset in the field", "mips", at("32764"), "lw $v0, 32764($a0)"},
		{"offset past the field", "mips", at("32768"), "lui $at, 1; addu $at, $at, $a0; lw $v0, -32768($at)"},
		{"offset in the field", "bpf", at("-32768"), "*(u32 *)(r1 - 32768)"},
		{"offset past the field", "bpf", at("32768"), "r0 = r1; r0 += 32768; r1 = *(u32 *)(r0 + 0)"},
		{"offset in the field", "x86-64", at("2147483647"), "movl 2147483647(%rdi), %eax"},
		{"offset past the field", "x86-64", at("2147483648"), "movl $2147483648, %r11d; addq %r11, %rdi; movl 0(%rdi), %eax"},
		{"frame slot", "x86-64", slot, "movl $0, -12(%rbp)"},
		{"frame slot", "mips", slot, "sw $zero, -12($fp)"},
		{"frame slot", "bpf", slot, "*(u32 *)(r10 - 12) = 0"},
		{"folded reload", "x86-64", pressure, "addq -8(%rbp), %r"},
		{"multiplication by shifts", "mips", "define i32 @f(i32 %x) { %r = mul i32 %x, 7 ret i32 %r }", "sll $v0, $a0, 3; subu $v0, $v0, $a0"},
		{"a loop has one jump", "x86-64",
			"define void @f() { br label %1 1: %i = phi i64 [0, %0], [%n, %1] %n = add i64 %i, 1 %c = icmp ult i64 %n, 9 br i1 %c, label %1, label %2 2: ret void }",
			"addq $1, %rax; cmpq $9, %rax; jb .LBB1_1"},
		{"floats stay in their registers", "x86-64",
			"define double @f(double %x, double %y) { %p = fmul double %x, %y %r = fadd double %p, %y ret double %r }",
			"mulsd %xmm1, %xmm0; addsd %xmm1, %xmm0; retq"},
	} {
		listing := string(mustCompile(t, parseModule(t, c.source), builtinTarget(t, c.target), true))
		if !strings.Contains(strings.ReplaceAll(listing, "\n\t", "; "), c.want) {
			t.Errorf("%s on %s: want %q in\n%s", c.name, c.target, c.want, listing)
		}
	}
}

func TestEachUnsupportedSymbolIsNamed(t *testing.T) {
	m := parseModule(t, `
		@local = thread_local global i32 0
		@huge = global [1000000000 x i8] zeroinitializer
		define i32 @fine() { ret i32 0 }
		define float @float(float %x) { ret float %x }
		define void @wide(i129 %x) { ret void }
		define void @long(<2000 x i1> %x) { ret void }
		define void @deep() { %p = alloca [513 x i8] ret void }
		define void @dynamic(i32 %n) { %p = alloca i8, i32 %n ret void }
		define void @"in line"() { call void asm "", ""() ret void }`)
	_, err := backends.Compile(m, builtinTarget(t, "bpf"), backends.CompileOptions{})
	const want = `@float: unsupported: type float
@wide: unsupported: type i129
@long: unsupported: type <2000 x i1> has more than 1024 parts
@deep: unsupported: a stack frame of more than 512 bytes
@dynamic: unsupported: a stack frame of varying size
@"in line": unsupported: inline assembly
@local: unsupported: thread-local storage
@huge: unsupported: more than 256 MiB of data`
	if _, ok := errors.AsType[*backends.UnsupportedError](err); !ok || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

// LLVM's own tests are full of odd IR. Each file must compile or be refused.
func TestCompileSurvivesLLVMsTests(t *testing.T) {
	compiled := 0
	for i, path := range testenv.Files(t, testenv.Shared(t, "data/llvm/valid"), ".ll") {
		if i%8 != 0 && !testenv.Full() {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		m, err := verify.Read(path, text)
		if err != nil {
			continue
		}
		m.Layout, m.Asm = ir.DefaultLayout, nil
		t.Run(path, func(t *testing.T) {
			for _, name := range builtinTargets {
				_, err := backends.Compile(m, builtinTarget(t, name), backends.CompileOptions{Assembly: i%16 == 0})
				if _, refused := errors.AsType[*backends.UnsupportedError](err); err == nil {
					compiled++
				} else if !refused {
					t.Error(err)
				}
			}
		})
	}
	if compiled == 0 {
		t.Error("no file compiled")
	}
}
