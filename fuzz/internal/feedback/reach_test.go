package feedback

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/cover"
)

func TestSettingsKeepTheirArguments(t *testing.T) {
	for _, args := range [][]string{nil, {""}, {"-O0", "-mattr=+a b"}} {
		if got := NewSetting(seed.Machine{}, args).Arguments(); !slices.Equal(got, args) {
			t.Errorf("%q, want %q", got, args)
		}
	}
}

func TestPioneersBesideUnreachedBlocksArePickedMore(t *testing.T) {
	var c Corpus
	spent, promising := &seed.Seed{Size: 9}, &seed.Seed{Size: 9}
	c.Add(spent, Setting{}, []cover.Block{0})
	c.Add(promising, Setting{}, []cover.Block{30})
	r, picks := rand.New(rand.NewPCG(1, 2)), map[*seed.Seed]int{}
	for range 200 {
		s, _ := c.Pick(r, nil, func(blocks []cover.Block) int { return int(blocks[0]) })
		picks[s]++
	}
	if picks[promising] < 2*picks[spent] || picks[spent] == 0 {
		t.Errorf("%d picks against %d", picks[promising], picks[spent])
	}
}

func TestShrinkingKeepsToOneSettingAndComesToAnEnd(t *testing.T) {
	var c Corpus
	for i := range 6 {
		c.Add(&seed.Seed{Size: 40}, NewSetting(seed.Machine{}, []string{"-O0", "-O2"}[i%2:i%2+1]), []cover.Block{cover.Block(i)})
	}
	r := rand.New(rand.NewPCG(1, 2))
	for rounds := 0; ; rounds++ {
		trials := c.Unshrunk(r, 1000)
		if len(trials) == 0 {
			break
		} else if len(trials) != 3 || trials[0].Setting != trials[2].Setting || rounds > 50 {
			t.Fatalf("round %d has %+v", rounds, trials)
		}
		for _, trial := range trials {
			var smaller *seed.Seed
			if trial.Seed.Size-trial.Cuts >= 30 {
				smaller = &seed.Seed{Size: trial.Seed.Size - trial.Cuts}
			}
			c.Shrunk(trial, smaller)
		}
	}
	if slices.ContainsFunc(c.All(), func(k Kept) bool { return k.Size != 30 }) {
		t.Errorf("%+v", c.All())
	}
}
