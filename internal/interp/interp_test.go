package interp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// A line of a file in testdata such as
//
//	; run@16 f(1, 2) => returned i8 3
//
// gives a command, optionally a release, a function or a pair, arguments, and the start of the answer:
//
//	run f(args)      runs @f
//	compare x(args)  compares @src_x with @tgt_x on the arguments, in several worlds
//	exhaust x()      does so on all arguments that are not undef
var directive = regexp.MustCompile(`(?m)^; (run|compare|exhaust)(?:@(\d+))? ([\w.]+)\((.*)\) => (.*)$`)

func read(t testing.TB, name, text string) *ir.Module {
	t.Helper()
	m, err := verify.Read(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTables(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.ll")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		m := read(t, file, string(text))
		cases := directive.FindAllStringSubmatch(string(text), -1)
		if len(cases) != strings.Count(string(text), " => ") {
			t.Errorf("%s has a malformed directive", file)
		}
		for _, c := range cases {
			release, _ := strconv.Atoi(c[2])
			got, err := answer(t, m, interp.Options{Release: ir.Release(release)}, c[1], c[3], c[4])
			if err != nil {
				got = "error: " + err.Error()
			}
			if want := c[5]; got != want && !strings.HasPrefix(got, want+":") {
				t.Errorf("%s: %s\n\tgot %s", file, c[0], got)
			}
		}
	}
}

func pairOf(m *ir.Module, name string, o interp.Options) (*interp.Program, *compare.Pair, error) {
	source, err := interp.Compile(m.Function("src_"+name), o)
	if err != nil {
		return nil, nil, err
	}
	target, err := interp.Compile(m.Function("tgt_"+name), o)
	if err != nil {
		return nil, nil, err
	}
	pair, err := compare.NewPair(source, target)
	return source, pair, err
}

func answer(t *testing.T, m *ir.Module, o interp.Options, command, name, args string) (string, error) {
	if command == "run" {
		p, err := interp.Compile(m.Function(name), o)
		if err != nil {
			return "", err
		}
		in, err := p.ParseInput(args)
		if err != nil {
			return "", err
		}
		in.World.Passive = true
		return p.Summarize(p.Run(in)), nil
	}
	source, pair, err := pairOf(m, name, o)
	if err != nil {
		return "", err
	}
	if command == "exhaust" {
		return describe(pair.Exhaust(t.Context()).Result), nil
	}
	in, err := source.ParseInput(args)
	if err != nil {
		return "", err
	}
	first := pair.Compare(in)
	for in.World.Seed = 1; in.World.Seed < 40; in.World.Seed++ {
		if r := pair.Compare(in); r.Verdict == compare.Differs && first.Verdict != compare.Differs {
			first = r
		}
	}
	return describe(first), nil
}

func describe(r compare.Result) string {
	if d := r.Difference; d != nil {
		return fmt.Sprintf("%v: %s: %s", r.Verdict, d.Check, d.Detail)
	}
	return strings.TrimSuffix(r.Verdict.String()+": "+r.Reason, ": ")
}
