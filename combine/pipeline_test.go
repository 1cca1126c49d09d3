package combine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/combine"
)

func TestExpand(t *testing.T) {
	for pipeline, want := range map[string]string{
		"dce":                     "dce",
		"dce ,\tverify":           "dce verify",
		"early-cse<memssa>,dce<>": "early-cse dce",
		"default<O0>":             "verify",
		"module(cgscc(inline,function(loop-mssa(loop-rotate),dce))),lcssa": "inline loop-rotate dce lcssa",
	} {
		if got, err := combine.Expand(pipeline); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, %v; want %q", pipeline, got, err, want)
		}
	}
}

func TestDefaultPipelineRunsTheOptimizingPasses(t *testing.T) {
	passes, err := combine.Expand("default<O2>")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range combine.Passes() {
		if want := name != "verify" && name != "break-crit-edges"; slices.Contains(passes, name) != want {
			t.Errorf("%s being in default<O2> is not %v", name, want)
		}
	}
}

func TestBadPipelines(t *testing.T) {
	for pipeline, want := range map[string]string{
		"":                      "name is missing",
		"dce,,dce":              "name is missing",
		"function()":            "name is missing",
		"dce,gvn":               `unknown pass "gvn"`,
		"function(dce":          "function( is not closed",
		"dce)":                  `unexpected ")"`,
		"function(dce)dce":      `unexpected "dce"`,
		"dce(dce)":              "takes no passes",
		"dce<fast>":             `no parameter "fast"`,
		"early-cse<memssa":      "early-cse< is not closed",
		"default":               "needs a level",
		"function(inline)":      "inline does not fit",
		"function(default<O2>)": "default does not fit",
		"loop(function(dce))":   "function(...) does not fit",

		strings.Repeat("module(", 1000): "more than 32 deep",
	} {
		_, err := combine.Expand(pipeline)
		bad, ok := errors.AsType[*combine.PipelineError](err)
		if !ok || !strings.Contains(bad.Reason, want) || (bad.Unknown == "gvn") != (pipeline == "dce,gvn") {
			t.Errorf("%.40q gives %v; want %q", pipeline, err, want)
		}
	}
}

func FuzzPipeline(f *testing.F) {
	f.Add("default<O2>")
	f.Add("cgscc(inline,function(early-cse<memssa>,loop(loop-rotate))),verify")
	f.Fuzz(func(t *testing.T, pipeline string) {
		passes, err := combine.Expand(pipeline)
		if err != nil {
			return
		}
		if again, err := combine.Expand(strings.Join(passes, ",")); err != nil || !slices.Equal(again, passes) {
			t.Errorf("%q expands to %q, and that to %q, %v", pipeline, passes, again, err)
		}
	})
}
