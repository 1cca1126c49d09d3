package num

import "testing"

func TestLimbs(t *testing.T) {
	for _, width := range []int{1, 64, 65, 200} {
		x := FromInt(width, -3).LShr(width / 3)
		if got := FromLimbs(width, x.Limb); !got.Eq(x) || x.Limb(1) != x.LShr(64).Uint64() || x.Limb(4) != 0 {
			t.Errorf("i%d %v came back as %v", width, x, got)
		}
	}
}
