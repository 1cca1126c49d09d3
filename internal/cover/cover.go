// Package cover tells which blocks of machine code a stock program reaches.
//
// An Image is a copy, in memory, of a program or a library for x86-64, with a breakpoint at the head of each block that is
// armed. All children map that one copy. The first to meet a breakpoint removes it for all, so a
// block that has been reached costs nothing more, and neither does starting a child.
package cover

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// Block is the number of a block in an Image. Numbers rise with addresses.
type Block uint32

// Image is the copy. It may be used by many goroutines.
type Image struct {
	// File is what a child loads.
	File *os.File

	inode   uint64
	offsets []uint32 // by block
	bytes   []byte   // by block, the one that a breakpoint covers
	parts   []part

	mu             sync.Mutex
	armed, reached []bool // by block
	counts         []int  // by part, of the blocks that have been reached
}

type part struct {
	name       string
	first, end Block
}

// Open returns a copy of a file with every block of its parts armed. It must be closed.
func Open(path string, landmarks []Landmark) (*Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	m, err := copyOf(file, landmarks)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func copyOf(file *os.File, landmarks []Landmark) (_ *Image, err error) {
	f, err := elf.NewFile(file)
	if err != nil {
		return nil, errors.New("it is no ELF file")
	} else if f.Machine != elf.EM_X86_64 || runtime.GOARCH != "amd64" {
		return nil, errors.New("only code for x86-64 can be watched")
	}
	watched, err := stretches(f, landmarks)
	if err != nil {
		return nil, err
	}
	var size uint64 // Debug information lies past the segments.
	for _, p := range f.Progs {
		size = max(size, p.Off+p.Filesz)
	}
	if size > math.MaxInt32 {
		return nil, errors.New("it is over 2 GB")
	}
	descriptor, err := unix.MemfdCreate("watched", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	m := &Image{File: os.NewFile(uintptr(descriptor), "watched")}
	if err := m.fill(file, f.Progs, int(size), watched); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func (m *Image) fill(from io.Reader, segments []*elf.Prog, size int, watched []stretch) error {
	var status unix.Stat_t
	if _, err := io.CopyN(m.File, from, int64(size)); err != nil {
		return err
	} else if err := unix.Fstat(int(m.File.Fd()), &status); err != nil {
		return err
	}
	data, err := unix.Mmap(int(m.File.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return err
	}
	m.offsets, m.parts, err = loaded{segments, data}.blocks(watched)
	n := len(m.offsets)
	m.inode, m.bytes, m.armed, m.reached, m.counts = status.Ino, make([]byte, n), slices.Repeat([]bool{true}, n), make([]bool, n), make([]int, len(m.parts))
	for b, offset := range m.offsets {
		m.bytes[b], data[offset] = data[offset], breakpoint
	}
	return errors.Join(err, unix.Munmap(data))
}

// Close frees the copy, once no child has it.
func (m *Image) Close() error { return m.File.Close() }

// Blocks returns how many there are.
func (m *Image) Blocks() int { return len(m.offsets) }

// Arm has the next child that reaches one of the blocks tell of it.
func (m *Image) Arm(blocks ...Block) { m.setAll(blocks, true) }

// Disarm undoes that.
func (m *Image) Disarm(blocks ...Block) { m.setAll(blocks, false) }

func (m *Image) setAll(blocks []Block, armed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, b := range blocks {
		m.set(b, armed)
	}
}

// set reports whether the block is now as asked. It must be called with mu held.
func (m *Image) set(b Block, armed bool) bool {
	head := m.bytes[b]
	if armed {
		head = breakpoint
	}
	if m.armed[b] != armed {
		if _, err := m.File.WriteAt([]byte{head}, int64(m.offsets[b])); err == nil {
			m.armed[b] = armed
		}
	}
	return m.armed[b] == armed
}

// take disarms a block at which a child has stopped. Another child may have got there first.
func (m *Image) take(b Block) (hit Hit, first, removed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	hit, first = Hit{Block: b, New: !m.reached[b]}, m.armed[b]
	if m.reached[b] = true; hit.New {
		m.counts[slices.IndexFunc(m.parts, func(p part) bool { return b < p.end })]++
	}
	return hit, first, m.set(b, false)
}

// Frontier counts the blocks that no child has reached, and that lie just after one of these.
// Most often, such a block is the other way of a branch.
func (m *Image) Frontier(blocks []Block) (n int) {
	const near = 3
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, b := range blocks {
		for _, reached := range m.reached[b:min(int(b)+near+1, len(m.reached))] {
			if !reached {
				n++
			}
		}
	}
	return n
}

// Reach says how many blocks a part has, and how many of them have ever been reached.
type Reach struct {
	Blocks  int `json:"blocks"`
	Reached int `json:"reached"`
}

// Reach returns that of each part, by name.
func (m *Image) Reach() map[string]Reach {
	m.mu.Lock()
	defer m.mu.Unlock()
	all := map[string]Reach{}
	for i, p := range m.parts {
		all[p.name] = Reach{all[p.name].Blocks + int(p.end-p.first), all[p.name].Reached + m.counts[i]}
	}
	return all
}
