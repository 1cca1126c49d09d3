package check

import (
	"slices"
	"testing"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

func TestPoisonUnderAFatalRangeIsNoWitness(t *testing.T) {
	m, err := verify.Read("range", []byte(`
		define void @f(i16 %x, i16 %y) {
		  call i16 @g(i16 %x, i16 %y), !range !{i16 0, i16 100}
		  ret void
		}
		define internal i16 @g(i16 %x, i16 %y) {
		  %zero = lshr i16 %x, %x
		  %r = add i16 %y, %zero
		  ret i16 %r
		}`))
	if err != nil {
		t.Fatal(err)
	}
	requireInnocent(t, installedLLC(t, "14"), m, Experiment{Passes: "instcombine"})
}

func requireInnocent(t *testing.T, subject Subject, m *ir.Module, e Experiment) {
	t.Helper()
	checker := New(subject, Options{Quick: true})
	defer checker.Close()
	results, err := checker.Run(t.Context(), m, e)
	if err != nil {
		t.Fatal(err)
	}
	if r := slices.Collect(results)[0]; r.Verdict.IsFinding() {
		t.Errorf("%s: %s", r.Verdict, r.Reason)
	}
}

// LLVM changes what each of these does, and has the right to.
func TestLLVMIsNotBlamedForItsFreedoms(t *testing.T) {
	for name, c := range map[string]struct {
		Experiment
		text string
	}{
		"a backend lowers a library call": {Experiment{Target: "x86-64"}, `
			declare ptr @__mempcpy_chk(ptr, ptr, i64, i64)
			define void @f(ptr %to, ptr %from) {
			  call ptr @__mempcpy_chk(ptr %to, ptr %from, i64 0, i64 -1)
			  ret void
			}`},
		"a library function has another target's types": {Experiment{Target: "mipsel"}, `
			@empty = constant [1 x i8] zeroinitializer
			declare i64 @strlen(ptr)
			define i64 @f() {
			  %n = call i64 @strlen(ptr @empty)
			  ret i64 %n
			}`},
		"byval states no alignment": {Experiment{Target: "mips"}, `
			declare void @take(ptr)
			define void @f(ptr align 8 dereferenceable(16) %p) {
			  %odd = getelementptr i8, ptr %p, i32 1
			  call void @take(ptr byval(i64) %odd)
			  ret void
			}`},
		"a function has the name of its own helper": {Experiment{Target: "x86-64"}, `
			define double @fmod(double %x, double %y) {
			  %r = frem double %x, %y
			  ret double %r
			}`},
		"only the call says zeroext": {Experiment{Target: "mipsel"}, `
			define internal i8 @g(i32 %x) noinline {
			  %low = trunc i32 %x to i8
			  ret i8 %low
			}
			define i32 @f(i32 %x) {
			  %low = call zeroext i8 @g(i32 %x)
			  %r = zext i8 %low to i32
			  ret i32 %r
			}`},
		"a target has no vscale": {Experiment{Target: "x86-64"}, `
			define i32 @f() {
			  %r = call i32 @llvm.vscale.i32()
			  ret i32 %r
			}`},
		"a callee promises to keep the registers": {Experiment{Target: "bpf"}, `
			declare void @quick()
			declare void @take(i8)
			define void @f(i8 %x) {
			  call void @quick() "bpf_fastcall"
			  call void @take(i8 %x)
			  ret void
			}`},
		"an alloca is larger than the stack": {Experiment{Target: "x86-64"}, `
			declare void @take(ptr)
			define void @f(i32 %n) {
			  %p = alloca float, i32 %n
			  call void @take(ptr %p)
			  ret void
			}`},
		"only the callee says byval": {Experiment{Passes: "dse"}, `
			declare void @take(ptr byval(i8) align 1)
			define void @f() {
			  %p = alloca i8
			  store i8 1, ptr %p
			  tail call void @take(ptr %p)
			  ret void
			}`},
		"poison is returned for a returned argument": {Experiment{Passes: "nary-reassociate"}, `
			define i8 @f(i8 returned %a, i8 %b, i8 %c) {
			  %same = mul i8 %a, 1
			  %less = sub i8 %same, %b
			  %more = add i8 %less, %c
			  %r = add i8 %more, %b
			  ret i8 %r
			}`},
		"noundef is inferred for a callee whose call has a range": {Experiment{Passes: "function-attrs"}, `
			define internal i8 @zero() {
			  ret i8 0
			}
			define void @f() {
			  call range(i8 1, 0) i8 @zero()
			  ret void
			}`},
		"a call goes through null plus an offset": {Experiment{Passes: "simplifycfg"}, `
			define void @f(i8 %offset) {
			entry:
			  br label %next
			next:
			  %base = phi ptr [ null, %entry ]
			  %code = getelementptr i8, ptr %base, i8 %offset
			  call void %code()
			  ret void
			}`},
		"a scalable vector is less than a byte": {Experiment{Passes: "instcombine"}, `
			define void @f(ptr %p, { <vscale x 1 x i2>, <vscale x 1 x i2> } %v) {
			  store { <vscale x 1 x i2>, <vscale x 1 x i2> } %v, ptr %p
			  ret void
			}`},
	} {
		t.Run(name, func(t *testing.T) {
			if c.Target != "" {
				codegenFor(t, c.Target)
			}
			m, err := verify.Read(name, []byte(c.text))
			if err != nil {
				t.Fatal(err)
			}
			requireInnocent(t, installedLLC(t, "22"), m, c.Experiment)
		})
	}
}

func TestLLVM13AlignsOddVectorsItsOwnWay(t *testing.T) {
	m, err := verify.Read("odd", []byte(`
		define <4 x i2> @f(ptr %p) {
		  %v = load <4 x i2>, ptr %p
		  %same = add <4 x i2> %v, zeroinitializer
		  ret <4 x i2> %same
		}`))
	if err != nil {
		t.Fatal(err)
	}
	requireInnocent(t, installedLLC(t, "13"), m, Experiment{Passes: "instsimplify"})
}
