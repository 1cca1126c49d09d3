package gen

import (
	"math/bits"
	"math/rand/v2"
)

// frameSize is the number of a fuzzer's bytes that one step of a program owns.
const frameSize = 64

// choices is the one source of the generator's decisions. It is backed by a
// seeded random generator or by a fuzzer's bytes.
//
// Choice 0 is the simplest at every decision, and is what bytes that have run
// out give. Each step reads from a frame of its own, so a changed byte alters
// one step and leaves the others their bytes. A copy makes the same choices again.
type choices struct {
	seeded bool
	random rand.PCG
	frame  []byte // what is left of the current step's bytes
	rest   []byte // the frames of later steps
}

func seededChoices(seed uint64) choices {
	return choices{seeded: true, random: *rand.NewPCG(seed, mix(seed))}
}

func byteChoices(data []byte) choices {
	c := choices{rest: data}
	c.enterFrame()
	return c
}

// mix is the SplitMix64 finalizer: neighbouring seeds give unrelated results.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// enterFrame starts a step, and returns the frame to give to leaveFrame.
func (c *choices) enterFrame() (outer []byte) {
	n := min(frameSize, len(c.rest))
	outer, c.frame, c.rest = c.frame, c.rest[:n], c.rest[n:]
	return outer
}

func (c *choices) leaveFrame(outer []byte) { c.frame = outer }

// word returns a number of up to size bytes.
func (c *choices) word(size int) uint64 {
	if c.seeded {
		return c.random.Uint64() >> (64 - 8*size)
	}
	var x uint64
	n := min(size, len(c.frame))
	for i, b := range c.frame[:n] {
		x |= uint64(b) << (8 * i)
	}
	c.frame = c.frame[n:]
	return x
}

// intn returns a number in [0, n), or 0 if there is no choice to make.
func (c *choices) intn(n int) int {
	switch {
	case n <= 1:
		return 0
	case c.seeded:
		x, _ := bits.Mul64(c.random.Uint64(), uint64(n))
		return int(x)
	}
	return int(c.word((bits.Len(uint(n-1))+7)/8) % uint64(n))
}

// between returns a number in [lo, hi], or lo if that is empty.
func (c *choices) between(lo, hi int) int { return lo + c.intn(hi-lo+1) }

// few returns a number in [0, n), with the odds falling as it grows.
func (c *choices) few(n int) int { return c.intn(c.intn(n) + 1) }

// oneIn is true once in n times. False must be the simpler outcome.
func (c *choices) oneIn(n int) bool { return c.intn(n) == n-1 }

func (c *choices) coin() bool { return c.oneIn(2) }

// weighted returns an index with odds in proportion to its weight. At least
// one weight must be positive.
func (c *choices) weighted(weights ...int) int {
	total := 0
	for _, w := range weights {
		total += w
	}
	x, i := c.intn(total), 0
	for ; x >= weights[i]; i++ {
		x -= weights[i]
	}
	return i
}

func pick[T any](g *generator, options ...T) T { return options[g.intn(len(options))] }
