package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// Firing is one use of a rule. Its instructions are as they are described only
// until the observer returns.
type Firing struct {
	Instance Instance
	// Old is the instruction that is replaced; for a step in a tree, the one whose cast is.
	Old *ir.Instr
	// New is its replacement, and Added the instructions that were made for it.
	New   ir.Value
	Added []*ir.Instr
}

// String shows the rewrite for a trace, in several lines. Values that are only
// numbered have their numbers of the moment.
func (f Firing) String() string {
	function := f.Old.Parent().Parent()
	names := asm.Names(function)
	lines := []string{
		strings.TrimSpace(fmt.Sprintf("%s: %s  %s", names.Value(function), f.Instance.rule.Name(), f.Instance)),
		"  - " + names.Instr(f.Old),
	}
	if f.Old.Type() != f.New.Type() {
		lines[1] = fmt.Sprintf("  - %s of %s", f.Instance.rule.root().op, names.Instr(f.Old))
	}
	for _, in := range f.Added {
		lines = append(lines, "  + "+names.Instr(in))
	}
	if len(f.Added) == 0 || f.Added[len(f.Added)-1] != f.New {
		lines = append(lines, "  = "+names.Typed(f.New))
	}
	return strings.Join(lines, "\n")
}

// Tally counts firings. The zero value is empty, and it may be shared by goroutines.
type Tally struct {
	mu     sync.Mutex
	counts map[Count]int // keyed with Times zero
}

// Count is how often a rule fired at one instance, which ParseInstance can read.
type Count struct {
	Rule     string `json:"rule"`
	Instance string `json:"instance"`
	Times    int    `json:"times"`
}

// Add counts one firing.
func (t *Tally) Add(f Firing) {
	key := Count{Rule: f.Instance.rule.Name(), Instance: f.Instance.String()}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[Count]int{}
	}
	t.counts[key]++
}

// Counts returns what has fired so far, by rule and then by instance.
func (t *Tally) Counts() []Count {
	t.mu.Lock()
	defer t.mu.Unlock()
	var counts []Count
	for count, times := range t.counts {
		count.Times = times
		counts = append(counts, count)
	}
	slices.SortFunc(counts, func(x, y Count) int {
		return cmp.Or(strings.Compare(x.Rule, y.Rule), strings.Compare(x.Instance, y.Instance))
	})
	return counts
}
