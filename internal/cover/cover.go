// Package cover tells which blocks of machine code a stock program reaches.
//
// An Image is a copy, in memory, of a program or a library for x86-64, with a breakpoint at the head of each block that is
// armed. All children map that one copy. The first to meet a breakpoint removes it for all, so a
// block that has been reached costs nothing more, and neither does starting a child.
package cover

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// Block is the number of a block in an Image. Numbers rise with addresses.
type Block uint32

// Image is the copy. It may be used by many goroutines.
type Image struct {
	copy, original, handler *os.File

	offsets []uint32 // by block
	bytes   []byte   // by block, the one that a breakpoint covers
	parts   []part

	mu      sync.Mutex
	reached []bool // by block
	counts  []int  // by part, of the blocks that have been reached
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
	m := &Image{original: file}
	if err := m.load(landmarks); err != nil {
		m.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (m *Image) load(landmarks []Landmark) error {
	f, err := elf.NewFile(m.original)
	if err != nil {
		return errors.New("it is no ELF file")
	} else if f.Machine != elf.EM_X86_64 || runtime.GOARCH != "amd64" {
		return errors.New("only code for x86-64 can be watched")
	}
	watched, err := stretches(f, landmarks)
	if err != nil {
		return err
	}
	size, base := uint64(0), uint64(math.MaxUint64) // Debug information lies past the segments.
	for _, p := range f.Progs {
		if p.Type == elf.PT_LOAD {
			size, base = max(size, p.Off+p.Filesz), min(base, p.Vaddr&^uint64(os.Getpagesize()-1))
		}
	}
	if size > math.MaxInt32 {
		return errors.New("it is over 2 GB")
	}
	if m.copy, err = inMemory(io.NewSectionReader(m.original, 0, int64(size))); err != nil {
		return err
	}
	info, err := m.copy.Stat()
	if err != nil {
		return err
	}
	data, err := unix.Mmap(int(m.copy.Fd()), 0, int(info.Size()), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return err
	}
	defer unix.Munmap(data) //nolint:errcheck // it is mapped
	file := loaded{f.Progs, data}
	if m.offsets, m.parts, err = file.blocks(watched); err != nil {
		return err
	}
	m.bytes, m.reached, m.counts = make([]byte, len(m.offsets)), make([]bool, len(m.offsets)), make([]int, len(m.parts))
	for b, offset := range m.offsets {
		m.bytes[b], data[offset] = data[offset], breakpoint
	}
	offset, _ := file.at(watched[0].start)
	m.handler, err = inMemory(bytes.NewReader(handler(offset - (watched[0].start - base))))
	return err
}

func inMemory(content io.Reader) (*os.File, error) {
	descriptor, err := unix.MemfdCreate("watched", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(descriptor), "watched")
	_, err = io.Copy(file, content)
	return file, err
}

// Close frees the copy, once no child has it.
func (m *Image) Close() {
	for _, file := range m.Files() {
		_ = file.Close() // None has anything to keep.
	}
}

// Len returns how many blocks there are.
func (m *Image) Len() int { return len(m.offsets) }

// Arm has the next child that reaches one of the blocks tell of it.
func (m *Image) Arm(blocks ...Block) {
	for _, b := range blocks {
		m.put(b, breakpoint)
	}
}

// Disarm undoes that.
func (m *Image) Disarm(blocks ...Block) {
	for _, b := range blocks {
		m.put(b, m.bytes[b])
	}
}

func (m *Image) put(b Block, head byte) {
	_, _ = m.copy.WriteAt([]byte{head}, int64(m.offsets[b])) // Either byte leaves the program whole.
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
