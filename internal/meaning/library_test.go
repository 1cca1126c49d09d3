package meaning_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/internal/meaning"
)

func TestLibraryOf(t *testing.T) {
	for _, c := range []struct {
		function, name string
		treatment      meaning.Treatment
		checked        bool
	}{
		{"declare i64 @strlen(ptr)", "strlen", meaning.Linked, false},
		{"declare float @sqrtf(float)", "sqrt", meaning.Linked, false},
		{"declare double @__exp_finite(double)", "exp", meaning.Computed, false},
		{"declare i32 @ffsll(i64)", "ffs", meaning.Linked, false},
		{"declare ptr @__strcpy_chk(ptr, ptr, i64)", "strcpy", meaning.Computed, true},
		{"declare ptr @_Znwm(i64)", "new", meaning.Computed, false},
		{"declare ptr @_ZnwmSt11align_val_t(i64, i64)", "new", meaning.Computed, false},
		{"declare ptr @_ZnwmPv(i64, ptr)", "_ZnwmPv", meaning.Rewritten, false},
		{"declare float @tanf(float)", "tan", meaning.Approximated, false},
		{"declare i32 @printf(ptr, ...)", "printf", meaning.Printed, false},
		{"declare ptr @getenv(ptr)", "getenv", meaning.Described, false},
		{"declare i64 @strlen(i64)", "strlen", meaning.Rewritten, false},

		{function: "declare ptr @new(i64)"},
		{function: "declare void @_ZN1S4workEv(ptr)"},
		{function: "define internal i64 @strlen(ptr %p) { ret i64 0 }"},
	} {
		l, known := meaning.LibraryOf(read(t, c.function).Functions[0])
		if known != (c.name != "") || l.Name != c.name || l.Treatment != c.treatment || l.Checked != c.checked {
			t.Errorf("%s: got %+v, %v", c.function, l, known)
		}
	}
}

func TestBuiltin(t *testing.T) {
	for _, c := range []struct {
		callee, call, caller string
		want                 bool
	}{
		{want: true},
		{callee: "nobuiltin"},
		{call: "nobuiltin"},
		{callee: "nobuiltin", call: "builtin", want: true},
		{caller: "nobuiltin", want: true},
		{caller: `"no-builtins"`},
		{caller: `"no-builtin-strlen"`},
		{caller: `"no-builtin-memcpy"`, want: true},
	} {
		m := read(t, fmt.Sprintf("declare i64 @strlen(ptr) %s\ndefine void @f(ptr %%p) %s {\ncall i64 @strlen(ptr %%p) %s\nret void\n}", c.callee, c.caller, c.call))
		if _, got := meaning.Builtin(slices.Collect(m.Function("f").Instrs())[0], m.Function("strlen")); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
