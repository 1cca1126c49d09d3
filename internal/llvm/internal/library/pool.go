package library

import (
	"context"
	"encoding/gob"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
)

const (
	// A child ends when it has waited longestIdle, or when mostIdle younger ones wait too.
	longestIdle, mostIdle = 20 * time.Second, 8
	// mostServed bytes of input are given to one child, since LLVM keeps a little of each request.
	mostServed = 64 << 20
	// ownMemory is what a child needs beside LLVM.
	ownMemory = 256 << 20
	// An input of at most smallInput bytes is tried again if it kills a child that has served others.
	smallInput = 32 << 10
)

// Pool keeps the children of one library between requests. It may be used by many goroutines.
type Pool struct {
	Path string

	mu   sync.Mutex
	idle []*child // the one that has waited longest first
}

type child struct {
	*proc.Session
	// key is what a request must have in common with those that the child has served.
	key      []string
	log      *proc.Log
	requests *gob.Encoder
	replies  *gob.Decoder
	served   int
	timer    *time.Timer
}

// Run does what the tool at c.Path, which is opt, llc or llvm-dis, would do, under the same limits.
func (p *Pool) Run(ctx context.Context, c proc.Command) (*proc.Result, error) {
	own, shared := split(c.Args)
	key := slices.Concat(shared, own.machine(c.Stdin), []string{c.Path})
	if waiting := p.take(func(ch *child) bool { return slices.Equal(ch.key, key) }); waiting != nil {
		r, alive, err := p.ask(ctx, waiting, c)
		if err != nil || alive || r.TimedOut || len(c.Stdin) > smallInput {
			return r, err
		}
	}
	fresh, err := p.start(ctx, shared, c)
	if err != nil {
		return nil, err
	}
	fresh.key = key
	r, _, err := p.ask(ctx, fresh, c)
	return r, err
}

func (p *Pool) start(ctx context.Context, shared []string, c proc.Command) (*child, error) {
	log, err := proc.NewLog()
	if err != nil {
		return nil, err
	}
	ch := &child{log: log}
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
func (p *Pool) ask(ctx context.Context, ch *child, c proc.Command) (r *proc.Result, alive bool, err error) {
	var answer reply
	c.Memory += ownMemory
	ended, err := ch.Exchange(ctx, c, func() error {
		if err := ch.requests.Encode(request{c.Path, c.Args, c.Stdin}); err != nil {
			return err
		}
		return ch.replies.Decode(&answer)
	})
	if r = ended; r == nil {
		r = &proc.Result{Stdout: answer.Output, Flooded: len(answer.Output) > c.Output}
		if answer.Failed {
			r.Exit = 1
		}
	}
	log, unread := ch.log.Take()
	r.Stderr, err = log, errors.Join(err, unread)
	if ch.served += len(c.Stdin); ended == nil && err == nil && ch.served < mostServed && isReusable(c.Args) {
		p.keep(ch)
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
func (p *Pool) Close() {
	for {
		ch := p.take(func(*child) bool { return true })
		if ch == nil {
			return
		}
		ch.close()
	}
}

// take returns the waiting child that suits and has waited least, or nil.
func (p *Pool) take(suits func(*child) bool) *child {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, ch := range slices.Backward(p.idle) {
		if suits(ch) {
			ch.timer.Stop()
			p.idle = slices.Delete(p.idle, i, i+1)
			return ch
		}
	}
	return nil
}

func (p *Pool) keep(ch *child) {
	p.mu.Lock()
	defer p.mu.Unlock()
	ch.timer = time.AfterFunc(longestIdle, func() {
		if p.take(func(other *child) bool { return other == ch }) != nil {
			ch.close()
		}
	})
	if p.idle = append(p.idle, ch); len(p.idle) > mostIdle+runtime.GOMAXPROCS(0) {
		p.idle[0].timer.Reset(0)
	}
}
