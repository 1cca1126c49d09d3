package cover

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"encoding/hex"
	"os"
	"slices"
	"strings"
)

//go:embed handler.hex
var handlerHex string

// These are in handler.asm too.
const (
	shiftMark  = " isshift"
	recordMark = "\x00\xffht"
	recordSize = len(recordMark) + 4

	// Path is where a child that has an image's Files finds the image.
	Path = "/proc/self/fd/3"
	// HandlerPath is where it finds the library that it must preload.
	HandlerPath = "/proc/self/fd/5"
	// Installer is the function of that library which takes SIGTRAP again.
	Installer = "irrefute_handle_traps"
)

// handler returns the library for an image whose offsets are so much more than their distance from its first page.
func handler(shift uint64) []byte {
	library, _ := hex.DecodeString(strings.Join(strings.Fields(handlerHex), "")) // A test reads it too.
	return bytes.Replace(library, []byte(shiftMark), binary.LittleEndian.AppendUint64(nil, shift), 1)
}

// Files returns those that a child must have open, from descriptor 3 on.
func (m *Image) Files() []*os.File { return []*os.File{m.copy, m.original, m.handler} }

// Hit is an armed block that a child reached, and so disarmed.
type Hit struct {
	Block Block
	// New is set if no child had reached it before.
	New bool
	// Logged is how much else the child had by then written to its standard error.
	Logged int
}

// Blocks returns those of some hits.
func Blocks(hits []Hit) []Block {
	blocks := make([]Block, len(hits))
	for i, hit := range hits {
		blocks[i] = hit.Block
	}
	return blocks
}

// Hits takes the records out of a child's standard error. It returns them in order, and the rest.
func (m *Image) Hits(log []byte) (hits []Hit, rest []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for {
		i := bytes.Index(log, []byte(recordMark))
		if i < 0 || len(log)-i < recordSize {
			return hits, append(rest, log...)
		}
		rest = append(rest, log[:i]...)
		b, found := slices.BinarySearch(m.offsets, binary.LittleEndian.Uint32(log[i+len(recordMark):]))
		if log = log[i+recordSize:]; !found {
			continue
		}
		if hits = append(hits, Hit{Block(b), !m.reached[b], len(rest)}); !m.reached[b] {
			m.reached[b] = true
			m.counts[slices.IndexFunc(m.parts, func(p part) bool { return Block(b) < p.end })]++
		}
	}
}
