package cover

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
)

// Hit is an armed block that a child reached.
type Hit struct {
	Block Block
	// New is set if no child had reached it before.
	New bool
	// Logged is how much the child had by then written to its standard error, if that is a file.
	Logged int
}

// Watch collects the hits of one run.
type Watch struct {
	image *Image
	// logs is set if hits are to say how much has been logged.
	logs bool

	mu   sync.Mutex
	hits []Hit
	// The child has the image's code at these addresses, which are so much more than its offsets.
	pid  int
	code span
	bias uint64
	log  *os.File
}

// Watch returns a watch with no hits. With logs set, each hit will say how much had been logged.
func (m *Image) Watch(logs bool) *Watch { return &Watch{image: m, logs: logs} }

// End returns the hits, the earliest first.
func (w *Watch) End() []Hit {
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = w.log.Close() // It was only looked at.
	return slices.Clip(w.hits)
}

// Breakpoint is a proc.Breakpoint.
func (w *Watch) Breakpoint(pid int, address uint64) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if (pid != w.pid || address < w.code.start || address >= w.code.end) && !w.locate(pid, address) {
		return false
	}
	b, found := slices.BinarySearch(w.image.offsets, uint32(address-w.bias))
	if !found {
		return false
	}
	hit, first, removed := w.image.take(Block(b))
	if size, err := w.log.Seek(0, io.SeekEnd); err == nil {
		hit.Logged = int(size)
	}
	if first {
		w.hits = append(w.hits, hit)
	}
	return removed
}

// locate finds the mapping of the image that has an address.
func (w *Watch) locate(pid int, address uint64) bool {
	mappings, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid)) // A child that is gone has none.
	for line := range strings.Lines(string(mappings)) {
		var code span
		var offset, inode uint64
		var rights, device string
		_, err := fmt.Sscanf(line, "%x-%x %s %x %s %d", &code.start, &code.end, &rights, &offset, &device, &inode)
		if err == nil && inode == w.image.inode && address >= code.start && address < code.end {
			if w.pid, w.code, w.bias = pid, code, code.start-offset; w.logs {
				_ = w.log.Close()
				w.log, _ = os.Open(fmt.Sprintf("/proc/%d/fd/2", pid)) // Without it, nothing seems to be logged.
			}
			return true
		}
	}
	return false
}
