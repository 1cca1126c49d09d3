package ordered

import (
	"slices"
	"testing"
)

func TestMapKeepsOrderWhenLaterItemsFinishFirst(t *testing.T) {
	second := make(chan struct{})
	got := slices.Collect(Map([]int{0, 1, 2, 3}, 2, func(n int) int {
		switch n {
		case 0:
			<-second
		case 1:
			close(second)
		}
		return 10 * n
	}))
	if !slices.Equal(got, []int{0, 10, 20, 30}) {
		t.Fatalf("got %v", got)
	}
}
