package feedback

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/cover"
)

// Setting is what decides, beside a program and a pipeline or a target, where the compiler goes.
type Setting struct {
	seed.Machine
	arguments string // each after a NUL, so that settings can be compared
}

// NewSetting returns the setting of a machine and some arguments for llc.
func NewSetting(m seed.Machine, args []string) Setting {
	return Setting{m, strings.Join(append([]string{""}, args...), "\x00")}
}

// Arguments returns those for llc.
func (s Setting) Arguments() []string {
	if s.arguments == "" {
		return nil
	}
	return strings.Split(s.arguments, "\x00")[1:]
}

// Pioneer is a program that was the first to reach some blocks of the compiler. Only a Corpus changes it.
type Pioneer struct {
	Setting Setting
	Blocks  []cover.Block

	seed *seed.Seed
	// cuts is how many the next try at shrinking makes, and failures counts the tries of one cut that have failed in a row.
	cuts, failures int
	picks          int
}

// Corpus holds pioneers. When it is full, a newcomer takes the place of the one that has been mutated most. Goroutines may share it.
type Corpus struct {
	mu        sync.Mutex
	all       []*Pioneer
	bySetting map[Setting][]*Pioneer // the oldest first
	used      int
}

const (
	// corpusBytes is the most that the programs of one corpus take.
	corpusBytes = 16 << 20
	// A program of leastSize is not shrunk, and neither is one after mostFailures.
	leastSize, mostFailures = 5, 4
	// Nor is one with over mostBlocks, since each try costs a breakpoint for each.
	mostBlocks = 200
	// A first try at shrinking makes one cut for so many instructions.
	sizePerCut = 10
)

// Add keeps a program.
func (c *Corpus) Add(s *seed.Seed, setting Setting, blocks []cover.Block) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bySetting == nil {
		c.bySetting = map[Setting][]*Pioneer{}
	}
	p := &Pioneer{Setting: setting, Blocks: blocks, seed: s, cuts: 1 + s.Size/sizePerCut}
	c.all, c.bySetting[setting], c.used = append(c.all, p), append(c.bySetting[setting], p), c.used+s.Bytes()
	for c.used > corpusBytes {
		spent := slices.MaxFunc(c.all, func(a, b *Pioneer) int { return a.picks - b.picks })
		is := func(other *Pioneer) bool { return other == spent }
		c.all, c.bySetting[spent.Setting] = slices.DeleteFunc(c.all, is), slices.DeleteFunc(c.bySetting[spent.Setting], is)
		c.used -= spent.seed.Bytes()
	}
}

// Len returns how many programs there are.
func (c *Corpus) Len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.all)
}

// Pick returns a program to mutate, and its setting; or nil. Given a setting, it mostly keeps to that. Of a few, it takes the one
// with the most blocks beside its own that are still to be reached, for its size and for the times that it has been taken.
func (c *Corpus) Pick(r *rand.Rand, like *Setting, frontier func([]cover.Block) int) (*seed.Seed, Setting) {
	const rivals, mostLookedAt = 2, 64
	c.mu.Lock()
	defer c.mu.Unlock()
	from := c.all
	if len(from) == 0 {
		return nil, Setting{}
	} else if like != nil && len(c.bySetting[*like]) > r.IntN(16) && r.IntN(4) > 0 {
		from = c.bySetting[*like]
	}
	var best *Pioneer
	most := -1.0
	for range rivals {
		p := from[r.IntN(len(from))]
		promise := float64(1+frontier(p.Blocks[:min(len(p.Blocks), mostLookedAt)])) / float64(10+p.picks) / math.Sqrt(float64(p.seed.Size))
		if promise > most {
			best, most = p, promise
		}
	}
	best.picks++
	return best.seed, best.Setting
}

// Trial is a pioneer that is to be shrunk by so many cuts.
type Trial struct {
	*Pioneer
	Seed *seed.Seed
	Cuts int
}

// Unshrunk returns pioneers of one setting that may yet be made smaller, up to a total size, the oldest first.
func (c *Corpus) Unshrunk(r *rand.Rand, size int) (trials []Trial) {
	c.mu.Lock()
	defer c.mu.Unlock()
	isDone := func(p *Pioneer) bool {
		return p.seed.Size <= leastSize || p.failures >= mostFailures || len(p.Blocks) > mostBlocks
	}
	open := slices.DeleteFunc(slices.Clone(c.all), isDone)
	if len(open) == 0 {
		return nil
	}
	first := open[r.IntN(len(open))]
	open = slices.DeleteFunc(open, func(p *Pioneer) bool { return p.Setting != first.Setting })
	// They are taken from both sides of the first.
	from := slices.Index(open, first)
	for left := size / 2; from > 0 && left > 0; from-- {
		left -= open[from].seed.Size
	}
	for _, p := range open[from:] {
		if trials, size = append(trials, Trial{p, p.seed, p.cuts}), size-p.seed.Size; size <= 0 {
			break
		}
	}
	return trials
}

// Shrunk records how a trial went. If smaller is not nil, that reaches all of the pioneer's blocks too.
func (c *Corpus) Shrunk(t Trial, smaller *seed.Seed) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch p := t.Pioneer; {
	case smaller != nil && slices.Contains(c.bySetting[p.Setting], p):
		c.used += smaller.Bytes() - p.seed.Bytes()
		p.seed, p.failures, p.cuts = smaller, 0, min(p.cuts+1, 1+smaller.Size/sizePerCut)
	case p.cuts > 1:
		p.cuts /= 2
	default:
		p.failures++
	}
}

// Kept is a pioneer as it is handed on.
type Kept struct {
	*seed.Seed
	Machine seed.Machine
	Blocks  int
}

// All returns the programs, the oldest first.
func (c *Corpus) All() []Kept {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept := make([]Kept, len(c.all))
	for i, p := range c.all {
		kept[i] = Kept{p.seed, p.Setting.Machine, len(p.Blocks)}
	}
	return kept
}
