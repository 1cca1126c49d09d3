package fuzz

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/debugify"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/reports"
)

// The engines take an input that runs for 10 s for a hang. These limits leave
// room for a busy machine.
const (
	probeLimit       = 2 * time.Second
	probeTriageLimit = 3 * time.Second
	probeInputs      = 48
)

// One program in so many has debug information, but for a Compiler, which need not read that.
const withDebugInfo = 4

// Probe checks a compiler on the program that a fuzzer's bytes describe. It is
// the body of a target for go test -fuzz or go-fuzz, and keeps no state.
type Probe struct {
	Subject check.Subject
	// Passes and Targets are what is tested; the bytes choose one of them.
	Passes, Targets []string
	// Out, unless empty, is the folder for findings. It gets one for each signature.
	Out string
	// Known are the issues that are no failure.
	Known reports.Issues
}

// Try checks one program, and reports whether that gave a proof or a defined
// run. The error for a miscompile or a crash holds the program and what went wrong.
func (p Probe) Try(ctx context.Context, data []byte) (checked bool, err error) {
	k, choices := readKnobs(data)
	e, settings, err := p.choose(ctx, k)
	if err != nil {
		return false, err
	}
	m := gen.FromBytes(k.narrow(settings), choices).Module()
	if !check.TraitsOf(p.Subject).NoDebugInfo && k.Seed%withDebugInfo == 1 {
		debugify.Module(m)
	}
	options := check.Options{Quick: true, Inputs: probeInputs, Seed: k.Seed, Timeout: probeLimit}
	checker := check.New(p.Subject, options)
	defer checker.Close()
	limited, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	results, err := checker.Run(limited, m, e)
	if limited.Err() != nil {
		return false, nil
	} else if err != nil {
		return false, err
	}
	for r := range results {
		if strings.HasPrefix(r.Reason, check.InternalError) {
			return false, ownFault(p.Out, r.Reason, m, r.Output)
		} else if r.Verdict.IsFinding() {
			return false, p.blame(ctx, e, r, options)
		}
		checked = checked || r.Checked()
	}
	return checked, nil
}

// choose returns the experiment that the knobs ask for, and the widest settings that suit it.
func (p Probe) choose(ctx context.Context, k knobs) (e check.Experiment, s gen.Settings, err error) {
	count, release := len(p.Passes)+len(p.Targets), p.Subject.Release()
	if count == 0 {
		return e, s, errors.New("the probe has neither passes nor targets")
	}
	i := int(k.Experiment % uint64(count))
	if i < len(p.Passes) {
		return check.Experiment{Passes: p.Passes[i]}, gen.ForOptimizer(release), nil
	}
	target, err := backends.ParseTarget(p.Targets[i-len(p.Passes)])
	if err != nil {
		return e, s, err
	}
	e.Target, s = target.Name, gen.ForTarget(target.Name, release)
	if check.TraitsOf(p.Subject).Plain {
		s = s.Builtin()
	} else {
		e.LLCArgs = target.Vary(release, rand.New(rand.NewPCG(k.Seed, 0)))
	}
	layout, err := p.Subject.Layout(ctx, check.Codegen{Target: target, Args: e.LLCArgs})
	if err != nil {
		return e, s, err
	}
	s.Layout = layout.String()
	return e, s, target.Ready()
}

// blame reduces a finding as far as time allows, and returns it as an error unless it is known.
func (p Probe) blame(ctx context.Context, e check.Experiment, r check.Result, options check.Options) error {
	f := reports.NewFinding(p.Subject, e, r)
	ctx, cancel := context.WithTimeout(ctx, probeTriageLimit)
	defer cancel()
	triager := reports.Triager{Subject: p.Subject, Options: options, Known: p.Known}
	troubles := triager.Triage(ctx, f)
	if p.Known.Explaining(f) != nil {
		return nil
	}
	detail := r.Log
	if r.Counterexample != nil {
		detail = r.Counterexample.String()
	}
	failure := fmt.Errorf("%s, %v: %s: %s\n%s\n%s\nsignature: %v", p.Subject.Name(), e, r.Verdict, r.Reason, listing(r.Source, r.Output), detail, f.GroupedBy())
	return errors.Join(failure, troubles, saveByCause(p.Out, f, f.GroupedBy().String()))
}

// ownFault is the error, and writes the finding, for a fault in irrefute's reader or oracle.
func ownFault(out, reason string, source, target *ir.Module) error {
	subject, err := check.Builtin(check.BuiltinOptions{})
	if err != nil {
		return err
	}
	headline, _, _ := strings.Cut(reason, "\n")
	r := check.Result{Function: "f", Verdict: check.Crash, Reason: headline, Log: reason, Source: source, Output: target}
	f := reports.NewFinding(subject, check.Experiment{}, r)
	f.Test = "go test ./fuzz" // no compiler is at fault, so a replay could not tell
	return errors.Join(fmt.Errorf("%s\n%s", reason, listing(source, target)), saveByCause(out, f, headline))
}

func listing(source, target *ir.Module) string {
	if target == nil {
		return string(asm.Print(source))
	}
	return fmt.Sprintf("%s\n; ==>\n%s", asm.Print(source), asm.Print(target))
}

// saveByCause writes a finding in the place of any with the same cause, since
// an engine that shrinks a failing input meets the failure hundreds of times.
// Its error says where the finding is.
func saveByCause(out string, f *reports.Finding, cause string) error {
	if out == "" {
		return nil
	}
	f.ID, f.Generator = fmt.Sprintf("%x", sha256.Sum256([]byte(f.Subject+"\n"+cause)))[:len(f.ID)], "bytes"
	store, err := reports.Create(out)
	if err == nil {
		err = store.Save(f)
	}
	if err != nil {
		return fmt.Errorf("the finding was not written: %w", err)
	}
	return fmt.Errorf("the finding is in %s", f.Dir)
}
