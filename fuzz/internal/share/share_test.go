package share

import (
	"math"
	"math/rand/v2"
	"testing"
)

// spend runs a table, and returns the part of the cost that each option got.
func spend(t *Table, costs, rewards []float64) []float64 {
	r := rand.New(rand.NewPCG(1, 2))
	parts, total := make([]float64, len(costs)), 0.0
	for range 20000 {
		i, _ := t.Pick(r)
		t.Report(i, costs[i], rewards[i])
		parts[i], total = parts[i]+costs[i], total+costs[i]
	}
	for i := range parts {
		parts[i] /= total
	}
	return parts
}

func TestEachOptionHasAFirstTurnInOrder(t *testing.T) {
	table, r := New(1, 1000, 0.001), rand.New(rand.NewPCG(1, 2))
	for want := range 4 {
		if i, first := table.Pick(r); first != (want < 3) || first && i != want {
			t.Errorf("turn %d went to %d, first %v", want, i, first)
		}
	}
}

func TestCostFollowsPriorsWhateverATurnCosts(t *testing.T) {
	parts := spend(New(3, 1), []float64{1, 10}, []float64{0, 0})
	if math.Abs(parts[0]-0.75) > 0.05 {
		t.Errorf("parts are %v, want 0.75 and 0.25", parts)
	}
}

func TestYieldAttractsCostButStarvesNothing(t *testing.T) {
	parts := spend(New(1, 1), []float64{1, 1}, []float64{0, 0.1})
	if parts[0] < 0.05 || parts[0] > 0.25 {
		t.Errorf("the barren option got %v", parts[0])
	}
}
