package steady

import (
	"math"
	"runtime"
	"runtime/debug"
	"testing"
)

func TestTheLimitFollowsWhatIsLiveAndIsPutBack(t *testing.T) {
	const room, live = 100 << 20, 200 << 20
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	defer debug.SetGCPercent(debug.SetGCPercent(80))
	stop := Keep(room)
	Keep(2 * room)()
	if got := debug.SetMemoryLimit(-1); got != room {
		t.Errorf("the limit is %d", got)
	}
	data := make([]byte, live)
	if runtime.GC(); limit(room) <= live {
		t.Errorf("%d bytes leave no room above %d", limit(room), live)
	}
	runtime.KeepAlive(data)
	if stop(); debug.SetMemoryLimit(-1) != math.MaxInt64 || debug.SetGCPercent(80) != 80 {
		t.Error("the collector was not left as it was found")
	}
}

func TestTheUsersOwnLimitStays(t *testing.T) {
	const own = 1 << 40
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(own))
	defer Keep(1 << 20)()
	if got := debug.SetMemoryLimit(-1); got != own {
		t.Errorf("the limit is %d", got)
	}
}
