package lit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const help = `
  --inline-threshold=<int>   - Control the amount of inlining to perform
  --enable-thing             - A switch
  --regalloc=<value>         - Register allocator to use
    =fast                    -   fast register allocator
    =greedy                  -   greedy register allocator
  --some-list=<string>       - Any text
`

func read(text string) []Run {
	return Read([]byte(text), func(string) Options { return ParseHelp([]byte(help)) })
}

func describe(runs []Run) string {
	var parts []string
	for _, r := range runs {
		text := fmt.Sprint(r.Passes, r.OptArgs)
		if r.Compiles {
			text += fmt.Sprint(" llc", r.LLCArgs)
		}
		if r.Skipped != "" {
			text = "skip: " + r.Skipped
		}
		parts = append(parts, fmt.Sprint(r.Line, " ", text))
	}
	return strings.Join(parts, "; ")
}

func TestLinesAreFollowed(t *testing.T) {
	for text, want := range map[string]string{
		"; RUN: opt < %s -passes=instcombine -S | FileCheck %s":                                    "1 instcombine[]",
		"; RUN: opt -S -passes 'sroa,print<domtree>' -inline-threshold=5 %s -o - 2>&1":             "1 sroa[-inline-threshold=5]",
		"; RUN: opt -O2 \\\n; RUN:  -mtriple=i686 %s\n\n; RUN: opt -p dce --enable-thing %s":       "1 default<O2>[-mtriple=i686]; 4 dce[-enable-thing]",
		"; RUN: opt -O2 %s | llvm-dis > %t1\n; RUN: llc -mcpu v3 -regalloc=fast -o - %t1":          "1 default<O2>[]; 2 default<O2>[] llc[-mcpu=v3 -regalloc=fast]",
		"; RUN: llvm-as < %s | opt -passes=a | opt -passes=b -S":                                   "1 module(a),module(b)[]",
		"; RUN: %if x86-registered-target %{ llc -O0 -verify-machineinstrs < %s | FileCheck %s %}": "1 [] llc[-O0]",
		"; RUN: sed s/T/i8/ %s | opt -passes=dce":                                                  "1 skip: its input is not the file as it stands",
		"; RUN: not --crash llc %s":                                                                "1 skip: it expects the tool to fail",
		"; RUN: llc -stop-after=isel %s":                                                           "1 skip: -stop-after runs only a part of the compiler",
		"; RUN: opt -S %s\n; RUN: llvm-as %s":                                                      "1 skip: it runs no pass; 2 skip: it runs neither opt nor llc",
		"; RUN: opt -passes=dce %s \\":                                                             "1 skip: it ends in a backslash, and no line continues it",
	} {
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text+"\n", "\n", "\r\n"), strings.ReplaceAll(text, "; RUN: ", ";\tRUN:\t")} {
			if got := describe(read(saved)); got != want {
				t.Errorf("%q: got %s", saved, got)
			}
		}
	}
}

var hostile = []string{
	"-load-pass-plugin=./x.so", "-load=x.so", "--load x.so", "@response", "-some-list=file", "-regalloc=/tmp/x", "-inline-threshold=/tmp/x",
	"-mattr=$(id)", "-mcpu=`id`", "-passes=dot-cfg", "-passes='internalize<preserve-gv=/etc/x>'", "-passes=sample-profile", "-info-output-file=x",
	"-exec-on-ir-change=sh", "-lto-pass-remarks-output=x", "-split-dwarf-output=x", "-unheard-of",
}

func TestALineNeverLoadsCodeOrNamesAFile(t *testing.T) {
	for _, arg := range hostile {
		for _, tool := range []string{"opt -passes=dce", "llc"} {
			if runs := read("; RUN: " + tool + " " + arg + " %s"); len(runs) != 1 || runs[0].Skipped == "" {
				t.Errorf("%s %s: got %s", tool, arg, describe(runs))
			}
		}
	}
	if got := describe(read("; RUN: opt -passes=dce -o x -pass-remarks-output=y -stats-json %s > z; rm x")); got != "1 dce[]" {
		t.Errorf("got %s", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, arg := range hostile {
		f.Add("; RUN: opt -passes=dce " + arg + " < %s | llc -O2 -o %t\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range read(text) {
			for _, arg := range slices.Concat(r.OptArgs, r.LLCArgs, []string{"-passes=" + r.Passes}) {
				if r.Skipped == "" && (arg[0] != '-' || strings.ContainsAny(arg, "/@$` \t") || strings.HasPrefix(arg, "-load")) {
					t.Fatalf("it keeps %q", arg)
				}
			}
		}
	})
}
