package library

import (
	"context"
	"encoding/gob"
	"errors"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/irrefute/irrefute/internal/proc"
)

const (
	// A child that has grown to largestIdle is not kept. LLVM keeps a little of each request, and gives little back after a large one.
	largestIdle = 48 << 20
	// An input of at most smallInput bytes is tried again if it kills a child that has served others.
	smallInput = 32 << 10
)

// ownMemory returns what a child needs beside LLVM: the tables of Go's runtime and the stacks of its
// threads, little of which it touches, and copies of the input and the output.
func ownMemory(input []byte) uint64 {
	const tables, threads, copies = 88 << 20, 5, 8
	stack := uint64(8 << 20)
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_STACK, &limit) == nil && limit.Cur != unix.RLIM_INFINITY {
		stack = limit.Cur
	}
	return tables + threads*stack + copies*uint64(len(input))
}

// Pool keeps the children of one library between requests. It may be used by many goroutines.
type Pool struct{ Path string }

type child struct {
	*proc.Session
	pool *Pool
	// key is what a request must have in common with those that the child has served.
	key      []string
	log      *proc.Log
	requests *gob.Encoder
	replies  *gob.Decoder
	timer    *time.Timer
}

// Run does what the tool at c.Path, which is opt, llc or llvm-dis, would do, under the same limits.
func (p *Pool) Run(ctx context.Context, c proc.Command) (*proc.Result, error) {
	own, shared := split(c.Args)
	key := slices.Concat(shared, own.machine(c.Stdin), []string{c.Path})
	if used := idle.take(func(ch *child) bool { return ch.pool == p && slices.Equal(ch.key, key) }); used != nil {
		r, alive, err := used.ask(ctx, c)
		if err != nil || alive || r.TimedOut || len(c.Stdin) > smallInput {
			return r, err
		}
	}
	fresh, err := p.start(ctx, shared, c)
	if err != nil {
		return nil, err
	}
	fresh.key = key
	r, _, err := fresh.ask(ctx, c)
	return r, err
}

func (p *Pool) start(ctx context.Context, shared []string, c proc.Command) (*child, error) {
	log, err := proc.NewLog()
	if err != nil {
		return nil, err
	}
	ch := &child{pool: p, log: log}
	ch.Session, err = proc.Start(context.WithoutCancel(ctx), proc.Command{
		Path: "/proc/self/exe", Args: append([]string{childFlag, p.Path}, shared...), Log: log, Memory: proc.MostMemory,
		Env: append([]string{"GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1"}, c.Env...), Files: c.Files,
	})
	if err != nil {
		return nil, errors.Join(err, ch.log.Close())
	}
	ch.requests, ch.replies = gob.NewEncoder(ch), gob.NewDecoder(ch)
	return ch, nil
}

// ask gives a child one request, and then keeps or ends it.
func (ch *child) ask(ctx context.Context, c proc.Command) (r *proc.Result, alive bool, err error) {
	var answer reply
	stop := makeRoom(ch, c.Memory)
	c.Memory += ownMemory(c.Stdin)
	ended, err := ch.Exchange(ctx, c, func() error {
		if err := ch.requests.Encode(request{c.Path, c.Args, c.Stdin}); err != nil {
			return err
		}
		return ch.replies.Decode(&answer)
	})
	stop()
	if r = ended; r == nil {
		r = &proc.Result{Stdout: answer.Output, Flooded: len(answer.Output) > c.Output}
		if answer.Failed {
			r.Exit = 1
		}
	}
	log, unread := ch.log.Take()
	r.Stderr, err = log, errors.Join(err, unread)
	if ended == nil && err == nil && isReusable(c.Args) && ch.Resident() < largestIdle {
		idle.keep(ch)
	} else {
		ch.close()
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return r, ended == nil, err
}

func (ch *child) close() {
	ch.Close()
	_ = ch.log.Close() // It is only memory.
}

// Close ends the children that wait.
func (p *Pool) Close() { idle.end(func(ch *child) bool { return ch.pool == p }) }
