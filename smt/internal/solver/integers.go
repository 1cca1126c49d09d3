package solver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
)

// Integers decides scripts about unbounded integers. It belongs to one goroutine.
type Integers struct{ sessions []*session }

// NewIntegers returns an Integers that asks the programs in turn.
func NewIntegers(programs []Program) *Integers { return &Integers{New(programs).sessions} }

// Close ends the children.
func (s *Integers) Close() { (&Solver{sessions: s.sessions}).Close() }

// ErrUndecided is the answer when no solver had one in time.
var ErrUndecided = errors.New("the solver ran out of time")

// Solve reports whether the assertions of a script, which starts with its logic,
// can hold. If so, it gives the values of the wanted constants, with -1 for one
// that is negative or huge. ctx must have a deadline.
func (s *Integers) Solve(ctx context.Context, script string, wanted []string) (possible bool, values []int, err error) {
	failure := ErrUndecided
	for i, child := range s.sessions {
		turn, cancel := Within(ctx, 1/float64(len(s.sessions)-i))
		possible, values, err = child.solveScript(turn, script, wanted)
		cancel()
		switch {
		case err == nil:
			return possible, values, nil
		case errors.Is(err, ErrUndecided):
			continue
		case ctx.Err() == nil && !errors.Is(err, os.ErrDeadlineExceeded):
			failure = fmt.Errorf("%v %w", child.Dialect, err)
		}
		child.close()
	}
	return false, nil, failure
}

func (s *session) solveScript(ctx context.Context, script string, wanted []string) (possible bool, values []int, err error) {
	defer s.retire()
	if s.child == nil {
		args := map[Dialect][]string{Z3: {"-in", "-smt2"}, CVC5: {"--lang=smt2", "--incremental"}}[s.Dialect]
		if s.child, err = proc.Start(context.Background(), proc.Command{Path: s.Path, Args: args, Memory: memoryLimit}); err != nil {
			return false, nil, fmt.Errorf("did not start: %w", err)
		}
		s.sent = 0
	}
	child := s.child
	deadline, _ := ctx.Deadline()
	if err := child.SetDeadline(deadline.Add(grace)); err != nil {
		return false, nil, err
	}
	defer context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			child.Close()
		}
	})()
	// A line of error before the answer makes the whole reply rubbish.
	reply, err := s.exchange("(reset)\n(set-option :produce-models true)\n" + script + s.timedCheck(time.Until(deadline)))
	switch {
	case err != nil || reply == "unsat":
		return false, nil, err
	case reply == "unknown":
		return false, nil, ErrUndecided
	case reply != "sat":
		return false, nil, rubbish(reply)
	}
	for _, name := range wanted {
		if reply, err = s.exchange("(get-value (" + name + "))\n"); err != nil {
			return false, nil, err
		}
		_, digits, _ := strings.Cut(strings.TrimRight(reply, ")"), " ")
		n, err := strconv.Atoi(digits)
		if err != nil {
			n = -1
		}
		values = append(values, n)
	}
	return true, values, nil
}

func (s *session) timedCheck(limit time.Duration) string {
	if s.Dialect != Z3 {
		return "(check-sat)\n"
	}
	return fmt.Sprintf("(set-option :timeout %d)\n(check-sat)\n(set-option :timeout 4294967295)\n", max(limit.Milliseconds(), 1))
}
