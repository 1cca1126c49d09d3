package fuzz

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/mutate"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports"
)

var reviewStride = flag.Int("review.stride", 1, "BenchmarkReview takes one regression in so many")

func isPackaged(r ir.Release) bool { return r <= 16 || r == 19 || r == 22 }

// nearby returns a random mutant of a case that both builds get right.
func nearby(b *testing.B, c cases.Case, builds ...check.Subject) *ir.Module {
	root, ok := seed.New(c.Module.Function("f"), builds[0].Release(), seed.SmallSize)
	settings := gen.ForOptimizer(builds[1].Release())
	if g, err := c.Experiment.Codegen(); err == nil {
		settings = gen.ForTarget(g.Target.Name, builds[1].Release()).ForArguments(c.Experiment.LLCArgs)
	}
	m := &mutate.Mutator{Rand: rand.New(rand.NewPCG(1, 0)), Settings: settings}
	for try := 0; ok && try < 50; try++ {
		one := &batch{settings: settings, module: ir.NewModule()}
		one.module.Layout, one.module.Triple = c.Module.Layout, c.Module.Triple
		if one.add(m, root.Function(), 1, 0) && !slices.ContainsFunc(builds, func(build check.Subject) bool {
			r := cases.Run(b, build, check.Options{Timeout: time.Second, Undef: true}, one.module, c.Experiment)[seed.Entry+"_0"]
			return !r.Checked() || r.Verdict.IsFinding()
		}) {
			return one.module
		}
	}
	return nil
}

// BenchmarkReview takes each regression that an earlier release lacks for a patch, and a passing mutant of it for the patch's test.
// Two releases differ by much more than one patch, so it also counts how often what is reported is that very regression.
func BenchmarkReview(b *testing.B) {
	var tried, reported, same float64
	shipped, err := reports.Shipped()
	if err != nil {
		b.Fatal(err)
	}
	n := 0
	for _, c := range cases.All(b) {
		wrong := slices.IndexFunc(c.WrongIn, func(r ir.Release) bool { return len(c.RightIn) > 0 && r > c.RightIn[0] && isPackaged(r) })
		if wrong < 0 {
			continue
		} else if n++; n%*reviewStride != 0 {
			continue
		}
		earlier := slices.DeleteFunc(slices.Clone(c.RightIn), func(r ir.Release) bool { return r > c.WrongIn[wrong] || !isPackaged(r) })
		subject, baseline := cases.LLVM(b, c.WrongIn[wrong]), cases.LLVM(b, slices.Max(earlier))
		test := nearby(b, c, subject, baseline)
		if test == nil {
			b.Logf("%s: no mutant of it is a test that passes", c.Name)
			continue
		}
		ctx, stop := context.WithCancel(b.Context())
		report, err := Review{
			Subject: subject, Oracle: check.Options{Baseline: baseline, Timeout: 2 * time.Second}, Time: time.Minute, Jobs: 1, Seed: 1,
			Tests: []*check.Test{{Path: c.Name, File: check.File{Module: test}, Runs: []check.TestRun{{Line: 1, Experiment: c.Experiment}}}},
			Found: func(f *reports.Finding) {
				if issue := shipped.Explaining(f); issue != nil && issue.Name == c.Name {
					same++
					stop()
				}
				b.Logf("%s: %s", c.Name, f.Title())
			},
		}.Run(ctx)
		if stop(); err != nil {
			b.Fatal(err)
		}
		tried, reported = tried+1, reported+float64(min(len(report.Findings), 1))
		b.Logf("%s, %s against %s: %d found in %.0f s; %+v", c.Name, subject.Name(), baseline.Name(), len(report.Findings), report.Seconds, report.Mutants)
	}
	b.ReportMetric(tried, "regressions")
	b.ReportMetric(reported, "reported")
	b.ReportMetric(same, "the-same")
}
