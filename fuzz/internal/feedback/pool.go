package feedback

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/irrefute/irrefute/fuzz/internal/seed"
)

// mostSeeds is the most programs in a pool, however small they are.
const mostSeeds = 1 << 13

// Pool holds, for each sign, the smallest program that has shown it; and no
// program that is not the smallest for some sign. When it is full, a newcomer
// takes the place of the oldest. Goroutines may share it.
type Pool struct {
	room  int  // bytes, for programs
	slots Sign // for signs; those that share one count as the same

	mu      sync.Mutex
	signs   map[Sign]*entry // by slot
	entries []*entry
	used    int
}

// NewPool returns an empty pool that stays within about twice so many bytes.
func NewPool(room int) *Pool {
	const least, bytesPerSlot = 1 << 19, 48
	room = max(room, least)
	return &Pool{room: room, slots: Sign(room / bytesPerSlot), signs: map[Sign]*entry{}}
}

type entry struct {
	seed  *seed.Seed // nil once it has left the pool
	size  int
	signs int // that it is the smallest for
}

// Offer tells of a program of some size that showed signs, and returns how
// many were new. It calls keep only if the program is worth keeping.
func (p *Pool) Offer(signs []Sign, size int, keep func() (*seed.Seed, bool)) (novel int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	e := &entry{size: size}
	for _, sign := range signs {
		old := p.signs[sign%p.slots]
		switch {
		case old == nil:
			novel++
		case old.size <= size:
			continue
		default:
			if old.signs--; old.signs == 0 {
				p.drop(old)
			}
		}
		p.signs[sign%p.slots] = e
		e.signs++
	}
	if e.signs == 0 {
		return 0
	}
	if s, ok := keep(); ok {
		e.seed = s
		p.add(e, 1)
	}
	return novel
}

// add appends an entry, and drops the oldest until the pool is at most one such part full.
func (p *Pool) add(e *entry, part int) {
	p.entries, p.used = append(p.entries, e), p.used+e.seed.Bytes()
	for len(p.entries) > mostSeeds/part || p.used > p.room/part {
		p.drop(p.entries[0])
	}
}

func (p *Pool) drop(e *entry) {
	if e.seed != nil {
		i := slices.Index(p.entries, e)
		p.used -= e.seed.Bytes()
		e.seed, p.entries = nil, slices.Delete(p.entries, i, i+1)
	}
}

// Pick returns some program, or nil if there is none.
func (p *Pool) Pick(r *rand.Rand) *seed.Seed {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.entries) == 0 {
		return nil
	}
	return p.entries[r.IntN(len(p.entries))].seed
}

// Len returns how many programs there are.
func (p *Pool) Len() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.entries)
}

// Seeds returns the programs, the oldest first.
func (p *Pool) Seeds() []*seed.Seed {
	p.mu.Lock()
	defer p.mu.Unlock()
	seeds := make([]*seed.Seed, len(p.entries))
	for i, e := range p.entries {
		seeds[i] = e.seed
	}
	return seeds
}

// Inherit starts an empty pool, up to half full, with programs whose signs are not known.
// They stay until they are the oldest in a full pool.
func (p *Pool) Inherit(seeds []*seed.Seed) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range seeds {
		p.add(&entry{seed: s}, 2)
	}
}
