package anywidth

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/irrefute/irrefute/combine/rules/claim"
)

// Limits on one automaton. Work counts the gates that are computed.
const (
	mostStreams = 12
	mostFlags   = 10
	mostWork    = 10_000_000
)

// automaton reads all variables at once, a bit of each at a time from the lowest.
// A state has a number for each gate: the carry of a sum, the value of a flag,
// or 1 if the sides of an equation have differed. The last number counts the
// steps, for as long as a constant has bits to give.
type automaton struct {
	gates          []gate
	streams, flags int
	longest        int32
	out            []int32 // of each gate, in the step at hand
}

type gate struct {
	*claim.Term
	args  []int
	coefs []int32
	index int // among the streams or the flags
}

// The outputs of a condition.
const (
	no int32 = iota
	maybe
	yes
)

// neverHolds reports whether a condition from asStreams was shown to hold for no values at all.
func neverHolds(ctx context.Context, c *claim.Term) bool {
	a := newAutomaton(c)
	if a == nil {
		return false
	}
	var work [][]int32
	seen := map[string]bool{}
	var key []byte
	reach := func(state []int32) {
		key = key[:0]
		for _, n := range state {
			key = binary.AppendVarint(key, int64(n))
		}
		if !seen[string(key)] {
			seen[string(key)], work = true, append(work, slices.Clone(state))
		}
	}
	next := make([]int32, len(a.gates)+1)
	for flags := range 1 << a.flags {
		for i, g := range a.gates {
			if g.Op == claim.Flag {
				next[i] = int32(flags >> g.index & 1)
			}
		}
		reach(next)
	}
	for done := 0; done < len(work); done++ { //nolint:intrange // the list grows
		if done<<a.streams*len(a.gates) > mostWork || ctx.Err() != nil {
			return false
		}
		for input := range 1 << a.streams {
			a.step(work[done], input, next)
			// Naturals end in zeros. Where those change nothing, every output is as it will stay.
			if input == 0 && slices.Equal(next, work[done]) && a.judge(next, true) == yes {
				return false
			}
			if a.judge(next, false) != no {
				reach(next)
			}
		}
	}
	return true
}

// newAutomaton returns nil if it would be too large.
func newAutomaton(c *claim.Term) *automaton {
	a, place := &automaton{}, map[*claim.Term]int{}
	for i, t := range claim.Parts(c) {
		g := gate{Term: t}
		for _, arg := range t.Args {
			g.args = append(g.args, place[arg])
		}
		total := int64(0)
		for _, coef := range t.Coefs {
			if total += max(coef.Int64(), -coef.Int64()); coef.BitLen() > 2*longestStep || total > 1<<(2*longestStep) {
				return nil
			}
			g.coefs = append(g.coefs, int32(coef.Int64()))
		}
		switch t.Op {
		case claim.Natural:
			g.index, a.streams = a.streams, a.streams+1
		case claim.Flag:
			g.index, a.flags = a.flags, a.flags+1
		case claim.Const, claim.Sum:
			a.longest = max(a.longest, int32(t.Value.BitLen()))
		case claim.Choose, claim.And, claim.Or, claim.Xor, claim.Truth, claim.Not, claim.All, claim.Equal, claim.Less:
		default:
			return nil
		}
		place[t], a.gates = i, append(a.gates, g)
	}
	if a.out = make([]int32, len(a.gates)); a.streams > mostStreams || a.flags > mostFlags {
		return nil
	}
	return a
}

// step reads one bit of each stream. It leaves the conditions to judge.
func (a *automaton) step(state []int32, input int, next []int32) {
	out, at := a.out, state[len(a.gates)]
	next[len(a.gates)] = min(at+1, a.longest)
	for i := range a.gates {
		g := &a.gates[i]
		switch next[i] = state[i]; g.Op {
		case claim.Natural:
			out[i] = int32(input >> g.index & 1)
		case claim.Const, claim.Sum:
			total := state[i] + int32(g.Value.Bit(int(at)))
			for j, arg := range g.args {
				total += g.coefs[j] * out[arg]
			}
			out[i], next[i] = total&1, total>>1
		case claim.Choose:
			out[i] = out[g.args[2-state[g.args[0]]]]
		case claim.And:
			out[i] = out[g.args[0]] & out[g.args[1]]
		case claim.Or:
			out[i] = out[g.args[0]] | out[g.args[1]]
		case claim.Xor:
			out[i] = out[g.args[0]] ^ out[g.args[1]]
		case claim.Equal:
			next[i] |= out[g.args[0]] ^ out[g.args[1]]
		case claim.Less:
			// The state says which side had a one at the last difference.
			if out[g.args[0]] != out[g.args[1]] {
				next[i] = out[g.args[1]]
			}
		}
	}
}

// judge says whether the condition holds after a step, or can still come to.
// If the step is the last, its bits are the signs.
func (a *automaton) judge(state []int32, last bool) int32 {
	out := a.out
	for i := range a.gates {
		switch g := &a.gates[i]; g.Op {
		case claim.Truth:
			out[i] = yes * int32(g.Value.Sign())
		case claim.Flag:
			out[i] = yes * state[i]
		case claim.Not:
			out[i] = yes - out[g.args[0]]
		case claim.All:
			out[i] = yes
			for _, arg := range g.args {
				out[i] = min(out[i], out[arg])
			}
		case claim.Equal:
			if out[i] = yes * (1 - state[i]); !last {
				out[i] = min(out[i], maybe)
			}
		case claim.Less:
			switch left, right := out[g.args[0]], out[g.args[1]]; {
			case !last:
				out[i] = maybe
			case left != right:
				out[i] = yes * left
			default:
				out[i] = yes * state[i]
			}
		}
	}
	return out[len(out)-1]
}
