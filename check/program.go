package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/irrefute/irrefute/check/internal/standin"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp"
)

// ProgramRun is what the interpreter saw a whole program do.
type ProgramRun struct {
	// Output is what it wrote to standard output, and Status how it exited.
	Output string
	Status int
	// Undefined is set if it has undefined behaviour.
	Undefined *Fault
	// Unmodelled, unless empty, says why the run shows nothing.
	Unmodelled string
}

// Fault is the cause of undefined behaviour. At, which may be nil, is where it
// began: the instruction that overflowed, say, and not the one that used its result.
type Fault struct {
	Cause string
	At    *ir.Instr
}

// RunProgram interprets the main function of m, with no arguments, for at most timeout.
func RunProgram(ctx context.Context, m *ir.Module, release ir.Release, timeout time.Duration) ProgramRun {
	main := m.Function("main")
	if main == nil || !interp.IsMain(main) {
		return ProgramRun{Unmodelled: "the module defines no main function"}
	}
	program, err := compileProgram(main, release)
	if err != nil {
		return ProgramRun{Unmodelled: err.Error()}
	}
	limited, cancel := context.WithTimeout(ctx, cmp.Or(timeout, DefaultTimeout))
	defer cancel()
	e := program.Execute(limited, 0)
	run := ProgramRun{Output: string(e.Streams[0].Text), Status: e.Status}
	switch {
	case e.Ending == interp.Undefined && e.Doubt == "":
		run.Undefined = &Fault{}
		run.Undefined.Cause, run.Undefined.At = program.Blame(ctx, e)
	case e.Ending == interp.Undefined:
		// Arithmetic on an uninitialised value leaves a choice, and so a doubt.
		if cause, at := program.Blame(ctx, e); at != e.At {
			run.Undefined = &Fault{cause, at}
		} else {
			run.Unmodelled = "it may be undefined (" + e.Reason + "), but " + e.Doubt
		}
	case e.Ending != interp.Returned:
		run.Unmodelled = e.Reason
	case e.Doubt != "":
		if cause, at := program.Blame(ctx, e); at != nil {
			run.Undefined = &Fault{cause, at}
		}
	}
	return run
}

func compileProgram(main *ir.Function, release ir.Release) (*interp.Program, error) {
	return interp.Compile(standin.Program(main), interp.Options{Release: release, Whole: true})
}

const (
	// A target that makes this many times the source's steps, and spareSteps more, may never end.
	slowestTarget, spareSteps = 20, 2_000_000
	// briefProgram is the most steps of a program that is also worth trying as any other function.
	briefProgram = 2000
)

// runPrograms compares two whole programs. brief is set if the other tiers may yet tell more.
func (w *worker) runPrograms(ctx context.Context, source, target *ir.Function) (r Result, brief bool) {
	var programs [2]*interp.Program
	for i, main := range []*ir.Function{source, target} {
		var err error
		if programs[i], err = compileProgram(main, w.release); err != nil {
			return Result{Verdict: Unsupported, Reason: unsupportedReason(err)}, true
		}
	}
	// An optimized program is seldom the slower one.
	first, cancel := context.WithTimeout(ctx, w.Timeout*3/4)
	defer cancel()
	s := programs[0].Execute(first, 0)
	brief = s.Steps <= briefProgram || s.Ending == interp.Unmodelled && len(s.Streams[0].Text) == 0
	if s.Ending == interp.Undefined {
		where := undefinedAt(&interp.Outcome{Ending: s.Ending, Reason: s.Reason, At: s.At}, "")
		return Result{Verdict: Unknown, Reason: "the program is undefined: " + cmp.Or(where, s.Reason), Undefined: where}, brief
	}
	t := programs[1].Execute(ctx, slowestTarget*s.Steps+spareSteps)
	check, detail, doubt := compareExecutions(s, t)
	switch {
	case check == interp.NoCheck && s.Ending == interp.Returned && t.Ending == interp.Returned:
		return Result{Verdict: Tested, Method: Sampled, Inputs: 1, Informative: true, Reason: "the whole program was run"}, brief
	case check == interp.NoCheck && s.Ending != interp.Returned:
		return Result{Verdict: Unknown, Reason: s.Reason + " in the source"}, brief
	case check == interp.NoCheck:
		return Result{Verdict: Unknown, Reason: t.Reason + " in the target"}, brief
	}
	example := &Counterexample{Check: Check(check.String()), Detail: detail, Inputs: []string{}, Source: programEnd(s), Target: programEnd(t)}
	example.Difference = &interp.Difference{
		Check: check, Detail: detail, Input: &interp.Input{},
		Source: &interp.Outcome{Ending: s.Ending}, Target: &interp.Outcome{Ending: t.Ending, Reason: t.Reason, At: t.At},
	}
	if doubt = cmp.Or(doubt, t.Contested); doubt != "" {
		return Result{Verdict: Suspect, Method: Sampled, Reason: doubt, Counterexample: example}, brief
	}
	return Result{Verdict: Wrong, Method: Sampled, Reason: detail, Counterexample: example}, false
}

// compareExecutions returns the first difference that two runs show, if any, and what may have caused it.
func compareExecutions(s, t *interp.Execution) (check interp.Check, detail, doubt string) {
	for i, name := range []string{"standard output", "standard error"} {
		a, b := s.Streams[i], t.Streams[i]
		at := 0
		for at < min(len(a.Text), len(b.Text)) && a.Text[at] == b.Text[at] {
			at++
		}
		// What a run that was cut short has not printed yet is no difference.
		if at == len(a.Text) && (at == len(b.Text) || s.Ending != interp.Returned) || at == len(b.Text) && t.Ending != interp.Returned {
			continue
		}
		if s.Ending != interp.Returned {
			doubt = "the source was not run to its end, and may be undefined later"
		} else if at >= a.Sure {
			doubt = s.Doubt
		}
		line := 1 + bytes.Count(a.Text[:at], []byte("\n"))
		return interp.CheckCalls, fmt.Sprintf("line %d of %s: the source has %s, and the target has %s", line, name, lineAt(a.Text, at), lineAt(b.Text, at)), doubt
	}
	switch {
	case s.Ending != interp.Returned:
	case t.Ending == interp.Undefined:
		return interp.CheckUndefined, "the target is undefined: " + t.Reason, s.Doubt
	case t.Ending == interp.Returned && s.Status != t.Status:
		return interp.CheckValue, fmt.Sprintf("the exit status: the source has %d, and the target has %d", s.Status, t.Status), s.Doubt
	case t.Ending == interp.DidNotReturn:
		return interp.CheckCalls, "the source ends, and the target loops for ever", s.Doubt
	case t.Ending == interp.OutOfFuel && t.Steps > slowestTarget*s.Steps+spareSteps:
		return interp.CheckCalls, "the source ends, and the target does not", fmt.Sprintf("the target was stopped after %d times as many steps", slowestTarget)
	}
	return interp.NoCheck, "", ""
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
	if e.Ending == interp.Returned {
		return Run{Outcome: fmt.Sprintf("printed %d bytes, and exited with %d", len(e.Streams[0].Text)+len(e.Streams[1].Text), e.Status)}
	}
	return Run{Outcome: e.Ending.String() + ": " + undefinedAt(&interp.Outcome{Ending: e.Ending, Reason: e.Reason, At: e.At}, e.Reason)}
}
