package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/irrefute/irrefute/check/internal/standin"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// IsProgram reports whether f is the main function of a whole program.
func IsProgram(f *ir.Function) bool { return f != nil && interp.IsMain(f) }

// compileProgram prepares a whole program, with the library that it needs. Without
// that library a run may still end, so lack says what is missing and is no error.
func compileProgram(ctx context.Context, main *ir.Function, options interp.Options) (p *interp.Program, lack string, err error) {
	library, err := libraryFor(ctx, main)
	if err != nil {
		lack = " (" + err.Error() + ")"
	}
	p, err = interp.Compile(standin.Program(main, library), options)
	return p, lack, err
}

// interpret runs a whole program for at most the budget. A target has a limit of steps too, and its blocks are counted.
// The program is nil if it could not be started.
func (w *worker) interpret(ctx context.Context, main *ir.Function, steps int) (*interp.Program, *interp.Execution) {
	located := hasFlag(main.Module(), "Debug Info Version")
	p, lack, err := compileProgram(ctx, main, interp.Options{Release: w.release, Whole: true, Cover: steps != 0, Blamable: located})
	if err != nil {
		return nil, &interp.Execution{Ending: runs.Unmodelled, Reason: unsupportedReason(err) + " is not modelled"}
	}
	limited, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	e := p.Execute(limited, steps)
	switch {
	case e.Ending == runs.Undefined && steps == 0:
		w.settle(ctx, e)
	case e.Ending == runs.Unmodelled:
		e.Reason += lack
	case e.Ending == runs.OutOfFuel && limited.Err() != nil:
		e.Reason = fmt.Sprintf("the run takes longer than %v", w.Timeout)
	}
	return p, e
}

// settle must come before anything is blamed on the strength of a run.
func (w *worker) settle(ctx context.Context, e *interp.Execution) {
	ctx, cancel := context.WithTimeout(ctx, 4*w.Timeout)
	defer cancel()
	e.Settle(ctx)
}

const (
	// A target that makes this many times the source's steps, and spareSteps more, may never end.
	slowestTarget, spareSteps = 20, 2_000_000
	// briefProgram is the most steps of a program that is also worth trying as any other function.
	briefProgram = 2000
)

// isBrief reports whether the tiers for any other function may tell more of a program that ran in this way.
func isBrief(e *interp.Execution) bool {
	return e.Steps <= briefProgram || e.Ending == runs.Unmodelled && len(e.Streams[0].Text) == 0
}

// compareProgram judges a whole program by the run that its source made.
func (w *worker) compareProgram(ctx context.Context, s *interp.Execution, target *ir.Function) Result {
	if s.Ending == runs.Undefined {
		where := undefinedAt(&runs.Outcome{Ending: s.Ending, Reason: s.Reason, At: s.At}, s.Reason)
		return Result{Verdict: Unknown, Reason: "the program is undefined: " + where, Undefined: where}
	}
	if s.Ending != runs.Returned && len(s.Streams[0].Text)+len(s.Streams[1].Text) == 0 {
		return Result{Verdict: Unknown, Reason: s.Reason + " in the source"}
	}
	p, t := w.interpret(ctx, target, slowestTarget*s.Steps+spareSteps)
	check, detail, doubt := compareExecutions(s, t)
	if check != compare.NoCheck && doubt == "" {
		w.settle(ctx, s)
		check, detail, doubt = compareExecutions(s, t)
	}
	switch {
	case check == compare.NoCheck && s.Ending == runs.Returned && t.Ending == runs.Returned:
		r := Result{Verdict: Tested, Method: Sampled, Inputs: 1, Informative: true, Reason: "the whole program was run"}
		p.Coverage().Settle(true)
		r.BlocksRun, r.Blocks = p.Coverage().Count()
		return r
	case check == compare.NoCheck && s.Ending != runs.Returned:
		return Result{Verdict: Unknown, Reason: s.Reason + " in the source"}
	case check == compare.NoCheck:
		return Result{Verdict: Unknown, Reason: t.Reason + " in the target"}
	}
	example := &Counterexample{Check: Check(check.String()), Detail: detail, Inputs: []string{}, Source: programEnd(s), Target: programEnd(t), Whole: true}
	if doubt = cmp.Or(doubt, t.Contested); doubt != "" {
		return Result{Verdict: Suspect, Method: Sampled, Reason: doubt, Counterexample: example}
	}
	return Result{Verdict: Wrong, Method: Sampled, Reason: detail, Counterexample: example}
}

var streamNames = [...]string{"standard output", "standard error"}

// parting returns the length of what two texts begin with alike, and says how they go on.
func parting(stream int, a, b []byte) (at int, detail string) {
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	line := 1 + bytes.Count(a[:at], []byte("\n"))
	return at, fmt.Sprintf("line %d of %s: the source has %s, and the target has %s", line, streamNames[stream], lineAt(a, at), lineAt(b, at))
}

// compareExecutions returns the first difference that two runs show, if any, and what may have caused it.
func compareExecutions(s, t *interp.Execution) (check compare.Check, detail, doubt string) {
	for i := range streamNames {
		a, b := s.Streams[i], t.Streams[i]
		at, detail := parting(i, a.Text, b.Text)
		// What a run that was cut short has not printed yet is no difference.
		if at == len(a.Text) && (at == len(b.Text) || s.Ending != runs.Returned) || at == len(b.Text) && t.Ending != runs.Returned {
			continue
		}
		if s.Ending != runs.Returned {
			doubt = "the source was not run to its end, and may be undefined later"
		} else if at >= a.Sure {
			doubt = s.Doubt
		}
		return compare.CheckCalls, detail, cmp.Or(doubt, t.Inexact)
	}
	switch doubt = cmp.Or(s.Doubt, t.Inexact); {
	case s.Ending != runs.Returned:
	case t.Ending == runs.Undefined:
		return compare.CheckUndefined, "the target is undefined: " + t.Reason, doubt
	case t.Ending == runs.Returned && s.Status != t.Status:
		return compare.CheckValue, fmt.Sprintf("the exit status: the source has %d, and the target has %d", s.Status, t.Status), doubt
	case t.Ending == runs.DidNotReturn:
		return compare.CheckCalls, "the source ends, and the target loops for ever", doubt
	case t.Ending == runs.OutOfFuel && t.Steps > slowestTarget*s.Steps+spareSteps:
		return compare.CheckCalls, "the source ends, and the target does not", fmt.Sprintf("the target was stopped after %d times as many steps", slowestTarget)
	}
	return compare.NoCheck, "", ""
}

// lineAt quotes the line of text that has an offset, or the part of a long one around it.
func lineAt(text []byte, at int) string {
	const around = 60
	if at == len(text) && (at == 0 || text[at-1] == '\n') {
		return "no more"
	}
	start := max(bytes.LastIndexByte(text[:at], '\n')+1, at-around)
	rest, _, _ := bytes.Cut(text[at:min(at+around, len(text))], []byte("\n"))
	return string(ir.AppendQuoted(nil, string(text[start:at+len(rest)])))
}

func programEnd(e *interp.Execution) Run {
	if e.Ending == runs.Returned {
		return Run{Outcome: fmt.Sprintf("printed %d bytes, and exited with %d", len(e.Streams[0].Text)+len(e.Streams[1].Text), e.Status)}
	}
	return Run{Outcome: e.Ending.String() + ": " + undefinedAt(&runs.Outcome{Ending: e.Ending, Reason: e.Reason, At: e.At}, e.Reason)}
}
