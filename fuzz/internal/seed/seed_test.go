package seed

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/irrefute/irrefute/corpus"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

func load(t *testing.T, release ir.Release, files map[string]string) Folder {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	var folder Folder
	if err := folder.Load(t.Context(), tree, ".", release); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestLoadKeepsWhatCanBeChecked(t *testing.T) {
	files := map[string]string{
		"notes.txt":  "not IR",
		"broken.ll":  "define i8 @f(",
		"a/typed.ll": "\ufeffdefine i8 @load(i8* %p) {\r\n\t%v = load i8, i8* %p\r\n\tret i8 %v\r\n}",
		"a/b/more.ll": `define void @empty() { ret void }
			define i8 @order(i8 %x) {
			  %r = call i8 @llvm.scmp.i8.i8(i8 %x, i8 0)
			  ret i8 %r
			}
			define i8 @assembly() {
			  %r = call i8 asm "nop", "=r"()
			  ret i8 %r
			}
			declare i8 @llvm.scmp.i8.i8(i8, i8)`,
	}
	folder := load(t, ir.Usual, files)
	if len(folder.Seeds) != 2 || folder.Files != 2 || len(folder.Skipped) != 1 || !strings.HasPrefix(folder.Skipped[0].Error(), "broken.ll:1:") {
		t.Fatalf("%d seeds from %d files, skipped %v", len(folder.Seeds), folder.Files, folder.Skipped)
	}
	if s := folder.Seeds[1]; s.Traits != Memory || s.Function().Params[0].Type() != ir.Ptr {
		t.Errorf("traits %v in\n%s", s.Traits, s.text)
	}
}

func TestSeedsOfDifferentFilesShareABatch(t *testing.T) {
	const program = `%0 = type { T }
		%1 = type { %0 }
		%pair = type { %1, T }
		@g = global %pair zeroinitializer
		declare void @use(T)
		define void @f() {
		  %v = load %pair, ptr @g
		  %x = extractvalue %pair %v, 1
		  call void @use(T %x)
		  ret void
		}`
	folder := load(t, ir.Usual, map[string]string{"a.ll": strings.ReplaceAll(program, "T", "i8"), "b.ll": strings.ReplaceAll(program, "T", "float")})
	batch := ir.NewModule()
	for i := range 4 {
		Add(batch, folder.Seeds[i%2].Function(), i)
	}
	if _, err := verify.Read("batch", asm.Print(batch)); err != nil || len(gen.Entries(batch)) != 4 || len(batch.Globals) != 4 {
		t.Errorf("%v\n%s", err, asm.Print(batch))
	}
}

func TestShippedSeedsSuitEveryRelease(t *testing.T) {
	counts := map[int]bool{}
	for _, release := range []ir.Release{ir.Oldest, ir.Usual} {
		var folder Folder
		if err := folder.Load(t.Context(), corpus.Seeds(), ".", release); err != nil || folder.Skipped != nil || len(folder.Seeds) < 50 {
			t.Fatalf("%d seeds: %v %v", len(folder.Seeds), err, folder.Skipped)
		}
		counts[len(folder.Seeds)] = true
	}
	if len(counts) != 1 {
		t.Errorf("the releases get different numbers of seeds: %v", counts)
	}
}

func TestFits(t *testing.T) {
	bpf := gen.ForTarget("bpf", 16)
	for body, want := range map[string]bool{
		"udiv i32 %x, 3": true, "sdiv i32 %x, 3": false, "zext i32 %x to i65": false, "bitcast i32 %x to float": false,
		"bitcast i32 %x to <8 x i4>": false, "call i32 @llvm.ctlz.i32(i32 %x, i1 false)": false,
		"getelementptr <4 x i8>, ptr null, i32 %x": true, "getelementptr <vscale x 4 x i8>, ptr null, i32 %x": false, "alloca <vscale x 4 x i8>": false,
		"add i32 %x, ptrtoint (ptr getelementptr (<vscale x 1 x i8>, ptr null, i32 1) to i32)": false,
	} {
		m, err := verify.Read("test", []byte("define void @f(i32 %x) {\n%r = "+body+"\nret void\n}"))
		if err != nil {
			t.Fatal(err)
		}
		if Fits(m, bpf) != want {
			t.Errorf("%s: want %v", body, want)
		}
	}
}

func TestEnds(t *testing.T) {
	for step, want := range map[string]bool{"1": true, "2": false} {
		m, err := verify.Read("test", []byte(`define i8 @f(i8 %x, ptr %p) {
			entry:
			  br label %loop
			loop:
			  %i = phi i8 [ %x, %entry ], [ %next, %loop ]
			  store i8 %i, ptr %p
			  %next = add i8 %i, `+step+`
			  %done = icmp eq i8 %next, 0
			  br i1 %done, label %exit, label %loop
			exit:
			  ret i8 %i
			}`))
		if err != nil {
			t.Fatal(err)
		}
		if Ends(m.Function("f")) != want {
			t.Errorf("step %s: want %v", step, want)
		}
	}
}

func TestASeedHasOnlyTheTypesThatItUses(t *testing.T) {
	m, err := verify.Read("test", []byte(`
%inner = type { i8 }
%"outer one" = type { %inner, i32 }
%inner2 = type { i64 }
define ptr @f(ptr %p) {
  %q = getelementptr %"outer one", ptr %p, i32 1, i32 1
  ret ptr %q
}`))
	if err != nil {
		t.Fatal(err)
	}
	s, ok := New(m.Function("f"), ir.Usual, SmallSize)
	if !ok {
		t.Fatal("it is no seed")
	}
	for _, s := range []*Seed{s, s.Packed(), s.Packed().Packed()} {
		if types := s.Function().Module().Types; len(types) != 2 || types[1].Name != "outer one" {
			t.Errorf("it has the types %v", types)
		}
	}
}
