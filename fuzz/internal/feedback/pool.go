package feedback

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/irrefute/irrefute/fuzz/internal/seed"
)

// Limits that keep a pool's memory flat.
const (
	signSlots = 1 << 18
	maxSeeds  = 1 << 13
)

// Pool holds, for each sign, the smallest program that has shown it; and no
// program that is not the smallest for some sign. When it is full, a newcomer
// takes the place of the oldest. The zero value is empty, and goroutines may share it.
type Pool struct {
	mu      sync.Mutex
	signs   map[Sign]*entry // by slot
	entries []*entry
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
	if p.signs == nil {
		p.signs = map[Sign]*entry{}
	}
	e := &entry{size: size}
	for _, sign := range signs {
		old := p.signs[sign%signSlots]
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
		p.signs[sign%signSlots] = e
		e.signs++
	}
	if e.signs == 0 {
		return 0
	}
	if s, ok := keep(); ok {
		if len(p.entries) == maxSeeds {
			p.drop(p.entries[0])
		}
		e.seed, p.entries = s, append(p.entries, e)
	}
	return novel
}

func (p *Pool) drop(e *entry) {
	if e.seed != nil {
		i := slices.Index(p.entries, e)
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
	for _, s := range seeds[max(len(seeds)-maxSeeds/2, 0):] {
		p.entries = append(p.entries, &entry{seed: s})
	}
}
