package solver

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"strings"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir/num"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// Dialect says which solver a program is.
type Dialect uint8

// The solvers, in order of preference.
const (
	Z3 Dialect = iota
	CVC5
)

func (d Dialect) String() string { return [...]string{"z3", "cvc5"}[d] }

// Program is an installed solver.
type Program struct {
	Dialect Dialect
	Path    string
}

const (
	// Two solvers and our own tables together stay under 2 GB.
	memoryLimit = 640 << 20
	// grace is how long Z3 may take to notice its own time limit, which spares
	// a restart.
	grace = 50 * time.Millisecond
	// Solvers grow with use and never shrink, so one is not kept once it has answered so much text, or is so large.
	lifetimeBytes, largestIdle = 32 << 20, 96 << 20
	longestReply               = 16 << 20
	endOfReply                 = "irrefute-end"
)

// session is one solver process, started when it is first needed and again
// after any failure.
type session struct {
	Program
	child *proc.Session
	sent  int
}

func (s *session) close() {
	if s.child != nil {
		s.child.Close()
		s.child = nil
	}
}

// retire ends a process that is not worth keeping for the next question.
func (s *session) retire() {
	if s.child != nil && (s.sent > lifetimeBytes || s.child.Resident() > largestIdle) {
		s.close()
	}
}

func (s *session) start() (preamble string, err error) {
	if s.child != nil {
		return "(pop 1)\n", nil
	}
	args := []string{"-in", "-smt2"}
	if s.Dialect == CVC5 {
		args = []string{"--lang=smt2", "--incremental"}
	}
	s.sent = 0
	s.child, err = proc.Start(context.Background(), proc.Command{Path: s.Path, Args: args, Memory: memoryLimit})
	return "(set-option :produce-models true)\n(set-logic BV)\n", err
}

// question is a formula as text.
type question struct {
	script   string
	declared []*term.Term
	// hard asks for preprocessing, which is wasted on a query of milliseconds.
	hard bool
}

// ask decides q before ctx, which has a deadline, ends. Running out of time is
// no error. After an error the process is gone.
func (s *session) ask(ctx context.Context, q question) (Answer, error) {
	defer s.retire()
	answer, err := s.converse(ctx, q)
	if err == nil {
		return answer, nil
	}
	s.close()
	if ctx.Err() != nil || errors.Is(err, os.ErrDeadlineExceeded) {
		return Answer{}, nil
	}
	return Answer{}, fmt.Errorf("%v %w", s.Dialect, err)
}

func (s *session) converse(ctx context.Context, q question) (Answer, error) {
	preamble, err := s.start()
	if err != nil {
		return Answer{}, fmt.Errorf("did not start: %w", err)
	}
	child := s.child
	deadline, _ := ctx.Deadline()
	if err := child.SetDeadline(deadline.Add(grace)); err != nil {
		return Answer{}, err
	}
	defer context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			child.Close()
		}
	})()
	check := "(check-sat)\n"
	if s.Dialect == Z3 {
		if q.hard {
			check = "(check-sat-using (then simplify solve-eqs bit-blast sat))\n"
		}
		// The limit is lifted afterwards, or it would interrupt the next push.
		check = fmt.Sprintf("(set-option :timeout %d)\n%s(set-option :timeout 4294967295)\n",
			max(time.Until(deadline).Milliseconds(), 1), check)
	}
	reply, err := s.exchange(preamble + "(push 1)\n" + q.script + check)
	switch {
	case err != nil, reply == "unknown":
		return Answer{}, err
	case reply == "unsat":
		return Answer{Decided: true}, nil
	case reply != "sat":
		return Answer{}, rubbish(reply)
	}
	m, err := s.model(q.declared)
	return Answer{Decided: true, Model: m}, err
}

func rubbish(reply string) error { return fmt.Errorf("answered %.80q", reply) }

// exchange sends commands and returns all that they print.
func (s *session) exchange(commands string) (string, error) {
	s.sent += len(commands)
	if _, err := io.WriteString(s.child, commands+"(echo \""+endOfReply+"\")\n"); err != nil {
		return "", fmt.Errorf("stopped listening: %w", err)
	}
	var reply strings.Builder
	lines := bufio.NewScanner(io.LimitReader(s.child, longestReply))
	lines.Buffer(nil, longestReply)
	for lines.Scan() {
		if strings.Trim(lines.Text(), `"`) == endOfReply {
			return strings.TrimSpace(reply.String()), nil
		}
		reply.WriteString(lines.Text() + "\n")
	}
	switch {
	case lines.Err() != nil:
		return "", lines.Err()
	case reply.Len() > 0:
		return "", rubbish(reply.String())
	}
	return "", errors.New("died, or ran out of memory")
}

func (s *session) model(vars []*term.Term) (*term.Model, error) {
	if len(vars) == 0 {
		return term.NewModel(), nil
	}
	symbols := make([]string, len(vars))
	for i, v := range vars {
		symbols[i] = v.Symbol()
	}
	reply, err := s.exchange("(get-value (" + strings.Join(symbols, " ") + "))\n")
	if err != nil {
		return nil, err
	}
	return parseValues(reply, vars)
}

// parseValues reads the reply to get-value.
func parseValues(reply string, vars []*term.Term) (*term.Model, error) {
	words := strings.Fields(strings.NewReplacer("(", " ", ")", " ", "true", "#b1", "false", "#b0").Replace(reply))
	if len(words) != 2*len(vars) {
		return nil, rubbish(reply)
	}
	m := term.NewModel()
	for i, v := range vars {
		digits, literal := strings.CutPrefix(words[2*i+1], "#")
		value, ok := new(big.Int).SetString("0"+digits, 0)
		if !literal || !ok {
			return nil, rubbish(reply)
		}
		m.Set(v, num.FromBig(v.Width(), value))
	}
	return m, nil
}
