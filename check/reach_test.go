package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
)

// against judges a module against itself with one piece of text replaced.
func against(t *testing.T, options check.Options, text, old, replacement string) []check.Result {
	if !strings.Contains(text, old) {
		t.Fatalf("the text has no %q", old)
	}
	c := check.New(cases.LLVM(t, 22), options)
	defer c.Close()
	return slices.Collect(c.Against(t.Context(), cases.Read(t, text), cases.Read(t, strings.ReplaceAll(text, old, replacement))))
}

// The fault lies behind three linked nodes with tags, a keyword and a callback, where no random input gets.
const guarded = `
@word = private constant [6 x i8] c"magic\00"
declare i32 @strcmp(ptr, ptr)
define i32 @f(ptr noundef %list) {
entry:
  br label %walk
walk:
  %node = phi ptr [ %list, %entry ], [ %next, %on ]
  %count = phi i32 [ 0, %entry ], [ %more, %on ]
  %ended = icmp eq ptr %node, null
  br i1 %ended, label %out, label %look
look:
  %tag = load i32, ptr %node
  %wanted = add i32 %count, 48879
  %fits = icmp eq i32 %tag, %wanted
  br i1 %fits, label %on, label %out
on:
  %link = getelementptr i8, ptr %node, i64 8
  %next = load ptr, ptr %link
  %more = add i32 %count, 1
  %third = icmp eq i32 %more, 3
  br i1 %third, label %named, label %walk
named:
  %order = call i32 @strcmp(ptr %next, ptr @word)
  %same = icmp eq i32 %order, 0
  br i1 %same, label %deep, label %out
deep:
  %slot = getelementptr i8, ptr %node, i64 16
  %callback = load ptr, ptr %slot
  %answer = call i32 %callback()
  %r = add i32 %answer, 1
  ret i32 %r
out:
  ret i32 0
}`

func TestInputsAreBuiltToReachTheCode(t *testing.T) {
	options := check.Options{Timeout: time.Minute, Unroll: 1}
	if r := against(t, options, guarded, "%answer, 1", "%answer, 2")[0]; r.Verdict != check.Wrong || r.Method != check.Sampled {
		t.Errorf("%s (%s): %s", r.Verdict, r.Method, r.Reason)
	}
}

func TestTestedCountsTheBlocksThatRan(t *testing.T) {
	const text = `
define i32 @f(i32 noundef %x, ...) {
  %list = alloca [24 x i8]
  %never = icmp ult i32 %x, 0
  br i1 %never, label %dead, label %live
dead:
  call void @llvm.va_start.p0(ptr %list)
  %v = va_arg ptr %list, i32
  ret i32 %v
live:
  %size = call i64 @llvm.objectsize.i64.p0(ptr %list, i1 false, i1 false, i1 false)
  %r = add i32 %x, 0
  ret i32 %r
}`
	r := against(t, check.Options{Timeout: time.Minute}, text, "add i32 %x, 0", "or i32 %x, 0")[0]
	if r.Verdict != check.Tested || r.BlocksRun != 2 || r.Blocks != 3 {
		t.Errorf("%s, %d of %d blocks: %s", r.Verdict, r.BlocksRun, r.Blocks, r.Reason)
	}
}

func TestAFaultAtTheEndOfALongChainIsEveryCallersFault(t *testing.T) {
	testenv.Tool(t, "z3")
	const length = 40
	var text strings.Builder
	for i := range length {
		fmt.Fprintf(&text, "define i32 @f%d(i32 %%x) {\n%%y = add i32 %%x, 0\n%%r = call i32 @f%d(i32 %%y)\nret i32 %%r\n}\n", i, i+1)
	}
	fmt.Fprintf(&text, "define i32 @f%d(i32 %%x) {\n%%last = xor i32 %%x, 5\nret i32 %%last\n}\n", length)
	options := check.Options{Timeout: time.Minute, Undef: true, Jobs: 2}
	for _, c := range []struct {
		old, replacement string
		want             check.Verdict
	}{
		{"add i32 %x, 0", "or i32 %x, 0", check.Proved},
		{"xor i32 %x, 5", "xor i32 %x, 4", check.Wrong},
		{"i32 @f40(i32 %x)", "i32 @f40(i32 noundef %x)", check.Wrong},
	} {
		for _, r := range against(t, options, text.String(), c.old, c.replacement) {
			if r.Verdict != c.want {
				t.Errorf("with %s, @%s is %s: %s", c.replacement, r.Function, r.Verdict, r.Reason)
			}
		}
	}
}

func TestLargeProgramsGetADefinedRun(t *testing.T) {
	var table strings.Builder
	for i := range 2 << 20 {
		table.WriteByte(byte('a' + i%26))
	}
	for name, text := range map[string]string{
		"a table": fmt.Sprintf(`@t = private constant [%d x i8] c"%s"
define i8 @f(i16 noundef %%x) {
  %%i = zext i16 %%x to i64
  %%p = getelementptr i8, ptr @t, i64 %%i
  %%v = load i8, ptr %%p
  %%r = add i8 %%v, 1
  ret i8 %%r
}`, table.Len(), &table),
		"a loop": `define i32 @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = sub i32 %i, -3
  %done = icmp ugt i32 %j, 900000
  br i1 %done, label %out, label %loop
out:
  %r = add i32 %j, 1
  ret i32 %r
}`,
	} {
		if r := against(t, check.Options{Timeout: time.Minute}, text, ", 1\n", ", 2\n")[0]; r.Verdict != check.Wrong {
			t.Errorf("%s: %s: %s", name, r.Verdict, r.Reason)
		}
	}
}

func TestPoisonInMemoryCountsUnlessAFrontEndMadeTheModule(t *testing.T) {
	testenv.Tool(t, "z3")
	const copied, loaded = "call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)", "%v = load i64, ptr %from, align 1\nstore i64 %v, ptr %to, align 1"
	const text, ident = "define void @f(ptr %to, ptr %from) {\n" + copied + "\nret void\n}\n", "!llvm.ident = !{!0}\n!0 = !{!\"rustc version 1.95.0\"}\n"
	options := check.Options{Timeout: time.Minute}
	if r := against(t, options, text, copied, loaded)[0]; r.Verdict != check.Wrong {
		t.Errorf("written by hand: %s: %s", r.Verdict, r.Reason)
	}
	if r := against(t, options, text+ident, copied, loaded)[0]; r.Verdict != check.Bounded || !strings.Contains(r.Reason, "no memory holds poison") {
		t.Errorf("from a front end: %s: %s", r.Verdict, r.Reason)
	}
	if r := against(t, options, text+ident, copied, strings.ReplaceAll(loaded, "i64", "i32"))[0]; r.Verdict != check.Wrong {
		t.Errorf("half a copy: %s: %s", r.Verdict, r.Reason)
	}
}

func TestWholeProgramsDifferOnlyInWhatIsSpecified(t *testing.T) {
	const text = `@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
define i32 @main() {
entry:
  %a = call ptr @malloc(i64 4)
  %b = call ptr @malloc(i64 4)
  %below = icmp ult ptr %a, %b
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %done = icmp eq i32 %j, 100000
  br i1 %done, label %out, label %loop
out:
  %n = select i1 %below, i32 %j, i32 OTHERWISE
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret i32 0
}`
	for otherwise, want := range map[string]check.Verdict{"%j": check.Wrong, "7": check.Suspect} {
		if r := against(t, check.Options{Timeout: time.Minute}, strings.Replace(text, "OTHERWISE", otherwise, 1), "i32 %n)", "i32 7)")[0]; r.Verdict != want {
			t.Errorf("with %s: got %s (%s), want %s", otherwise, r.Verdict, r.Reason, want)
		}
	}
}
