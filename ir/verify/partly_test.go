package verify_test

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

const fromTheFuture = `%new = type future<3>
@odd = global i8 frob (i8 1)
declare void @strange(i8 wobbly)
define i8 @instruction(i8 %x) {
  %r = frob i8 %x ; }
  ret i8 %r
}
define internal i8 @hidden(i8 %x) {
  %r = add shiny i8 %x, 1
  ret i8 %r
}
define i8 @caller() {
  %r = call i8 @hidden(i8 1)
  ret i8 %r
}
define void @declared() {
  call void @strange(i8 1)
  ret void
}
define ptr @variable() { ret ptr @odd }
define void @group() #0 { ret void }
define void @type() {
  %p = alloca %new
  ret void
}
define i8 @plain(i8 %x) {
  ret i8 %x
}
attributes #0 = { nounwind sideways }
`

func TestWhatCannotBeReadCostsOnlyThoseThatReachIt(t *testing.T) {
	for _, text := range []string{fromTheFuture, "\ufeff" + strings.ReplaceAll(strings.TrimSpace(fromTheFuture), "\n", "\r\n")} {
		m, omitted, err := verify.ReadPartly("new.ll", []byte(text))
		if err != nil || omitted.Unread == nil || omitted.Unread.Line != 1 {
			t.Fatalf("got %v and %v", omitted.Unread, err)
		}
		for name, line := range map[string]string{
			"instruction": "line 5", "caller": "line 9", "declared": "line 3", "variable": "line 2", "group": "line 29", "type": "line 23", "plain": "",
		} {
			if why := meaning.Unread(m.Function(name)); !strings.Contains(why, line) || (why == "") != (line == "") {
				t.Errorf("@%s: got %q, want %q", name, why, line)
			}
		}
	}
}

func FuzzReadPartly(f *testing.F) {
	f.Add([]byte(fromTheFuture))
	f.Fuzz(func(t *testing.T, text []byte) {
		m, omitted, err := verify.ReadPartly("fuzz.ll", text)
		if _, strict := verify.Read("fuzz.ll", text); strict == nil && (err != nil || omitted.Unread != nil) {
			t.Fatalf("valid text gives %v and %v", omitted.Unread, err)
		}
		if err == nil {
			if _, err := verify.Read("printed.ll", asm.Print(m)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
