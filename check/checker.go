package check

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check/internal/inputs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt"
)

// Defaults for the Options that are left zero.
const (
	DefaultTimeout = 10 * time.Second
	DefaultInputs  = 300
)

// Options say how hard a Checker tries.
type Options struct {
	// Timeout is the budget for judging one function.
	Timeout time.Duration
	// Jobs is how many functions are judged at once; 1 if zero.
	Jobs int
	// Function, unless empty, is the only one to check.
	Function string
	// Inputs is the number of chosen inputs, and Seed is what chooses them.
	Inputs int
	Seed   uint64
	// Undef lets arguments, memory and the results of external calls be undef.
	Undef bool
	// Unroll is how often the solver lets a loop go round, or a function call itself.
	Unroll int
	// DumpSMT, unless empty, is a folder that gets the solver's queries.
	DumpSMT string
	// Quick leaves out the solver and all else that costs much more than the chosen inputs.
	Quick bool
	// Sweep is the longest that a trial of every input may take, and still come
	// before the solver. Zero is a default that suits single functions.
	Sweep time.Duration
	// Unconfirmed leaves out the second run that confirms a miscompile with its function alone.
	Unconfirmed bool
	// ModelsOnly leaves out the execution of target intrinsics, which costs a run of the backend for each function.
	ModelsOnly bool
	// Baseline, unless nil, is a second build. Run says of each finding and suspect whether that has it too.
	Baseline Subject
	// Hint is an input to try first.
	Hint *Hint
}

// Hint is an input that showed something in a related program.
type Hint = inputs.Hint

// Checker judges functions. It may be used by many goroutines, which then
// share its jobs. Its methods that take a module do not change it; the
// sequences that they return end early if the context does.
type Checker struct {
	subject Subject
	options Options
	idle    chan *worker
}

// worker is what one job keeps from function to function.
type worker struct {
	Options
	checker *Checker
	release ir.Release
	prover  *smt.Prover
	// cleanMemory is set while the inputs with poison in memory are left out.
	cleanMemory bool
}

// New returns a checker, which must be closed.
func New(subject Subject, o Options) *Checker {
	o.Timeout, o.Inputs, o.Jobs = cmp.Or(o.Timeout, DefaultTimeout), cmp.Or(o.Inputs, DefaultInputs), max(o.Jobs, 1)
	c := &Checker{subject: subject, options: o, idle: make(chan *worker, o.Jobs)}
	for range o.Jobs {
		c.idle <- &worker{Options: o, checker: c, release: subject.Release()}
	}
	return c
}

// Close waits for the jobs under way, and stops their solvers.
func (c *Checker) Close() {
	for range c.options.Jobs {
		defer c.release(c.acquire().close())
	}
}

func (w *worker) close() *worker {
	if w.prover != nil {
		w.prover.Close()
	}
	return w
}

// Subject returns the compiler under test.
func (c *Checker) Subject() Subject { return c.subject }

func (c *Checker) acquire() *worker { return <-c.idle }

func (c *Checker) release(w *worker) { c.idle <- w }

// task judges one function.
type task struct {
	function string
	judge    func(ctx context.Context, w *worker) Result
}

func decided(r Result) task {
	return task{r.Function, func(context.Context, *worker) Result { return r }}
}

// run returns the tasks' results in order. With more than one job they start
// at once, so that the next file's work can fill the gaps in this one's.
func (c *Checker) run(ctx context.Context, tasks []task) iter.Seq[Result] {
	await := func(i int) Result { return c.perform(ctx, c.acquire(), tasks[i]) }
	if c.options.Jobs > 1 {
		done := make([]chan Result, len(tasks))
		for i := range done {
			done[i] = make(chan Result, 1)
		}
		go func() {
			for i, t := range tasks {
				w := c.acquire()
				go func() { done[i] <- c.perform(ctx, w, t) }()
			}
		}()
		await = func(i int) Result { return <-done[i] }
	}
	return func(yield func(Result) bool) {
		for i := range tasks {
			if r := await(i); ctx.Err() != nil || !yield(r) {
				return
			}
		}
	}
}

// perform runs a task and gives its worker back. A fault of our own costs the
// one function, and is never taken for a verdict on the subject.
func (c *Checker) perform(ctx context.Context, w *worker, t task) (r Result) {
	start := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			r = Result{Verdict: Unknown, Reason: fmt.Sprintf("%s%v", InternalError, cause)}
			w.close()
		}
		r.Function = t.function
		r = r.timed(start)
		c.release(w)
	}()
	if ctx.Err() != nil {
		return Result{}
	}
	return t.judge(ctx, w)
}

// InternalError begins the reason of a result that is Unknown through a bug in irrefute.
const InternalError = "internal error: "

// Refines judges whether target refines source. They may be in different modules.
func (c *Checker) Refines(ctx context.Context, source, target *ir.Function) Result {
	return c.perform(ctx, c.acquire(), counterpart(source, target, "the target has no body"))
}

// IsQuick reports whether the checker leaves out the solver.
func (c *Checker) IsQuick() bool { return c.options.Quick }

// Units returns the definitions of m that code outside it can call, since a
// compiler may change what any other means.
func (c *Checker) Units(m *ir.Module) []*ir.Function {
	escaping := meaning.Escaping(m)
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f *ir.Function) bool {
		return f.IsDeclaration() || f.Linkage.IsLocal() && escaping[f] == nil || f.Name == "" ||
			c.options.Function != "" && f.Name != c.options.Function
	})
}

// visible returns those of the units that other modules can name.
func visible(units []*ir.Function) []*ir.Function {
	return slices.DeleteFunc(units, func(f *ir.Function) bool { return f.Linkage.IsLocal() })
}
