package check

import (
	"slices"
	"testing"

	"github.com/irrefute/irrefute/ir/verify"
)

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
			checker := New(installedLLC(t, "22"), Options{Quick: true})
			defer checker.Close()
			results, err := checker.Run(t.Context(), m, c.Experiment)
			if err != nil {
				t.Fatal(err)
			}
			if r := slices.Collect(results)[0]; r.Verdict.IsFinding() {
				t.Errorf("%s: %s", r.Verdict, r.Reason)
			}
		})
	}
}
