package guest

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// newMemoryFile returns a file without a name, so that nothing is left behind however we end.
func newMemoryFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("irrefute", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("creating a memory file: %w", err)
	}
	return os.NewFile(uintptr(fd), "irrefute"), nil
}

// shared is all of the child's memory but the driver, mapped here too.
type shared struct {
	file    *os.File
	bytes   []byte
	windows []window
	// memory is the part that belongs to the program.
	memory machine.Memory
}

func share(image *machine.Image, pointerBits int) (*shared, error) {
	const read, write = unix.PROT_READ, unix.PROT_READ | unix.PROT_WRITE
	s := &shared{memory: machine.Memory{Order: image.Order}}
	var size uint64
	add := func(r machine.Range, protection uint64) {
		s.windows = append(s.windows, window{Range: r, offset: size, protection: protection})
		size += r.Size
	}
	work := []machine.Range{
		{Addr: machine.StackBase(pointerBits), Size: machine.StackSize},
		{Addr: machine.ArenaBase(pointerBits), Size: machine.ArenaSize},
	}
	add(machine.Range{Addr: controlBase, Size: controlSize}, write)
	add(work[0], write)
	add(work[1], write)
	for _, segment := range image.Segments {
		pages := segment.Pages()
		switch {
		case segment.Writable:
			add(pages, write)
			pages.Addr += pristineBase - machine.ImageBase
			add(pages, read)
		case segment.Executable:
			add(pages, read|unix.PROT_EXEC)
		default:
			add(pages, read)
		}
	}
	if err := s.create(size); err != nil {
		return nil, err
	}
	for _, r := range work {
		s.memory.Segments = append(s.memory.Segments, machine.Segment{Span: machine.Span{Addr: r.Addr, Data: s.at(r.Addr, r.Size)}, Writable: true})
	}
	for _, segment := range image.Segments {
		contents, n := segment.Data, uint64(len(segment.Data))
		segment.Data = s.at(segment.Addr, n)
		copy(segment.Data, contents)
		if segment.Writable {
			copy(s.at(segment.Addr+pristineBase-machine.ImageBase, n), contents)
		}
		s.memory.Segments = append(s.memory.Segments, segment)
	}
	return s, nil
}

func (s *shared) create(size uint64) (err error) {
	if s.file, err = newMemoryFile(); err != nil {
		return err
	}
	if err = s.file.Truncate(int64(size)); err == nil {
		s.bytes, err = unix.Mmap(int(s.file.Fd()), 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("mapping shared memory: %w", err), s.file.Close())
	}
	return nil
}

// at returns the n bytes that the child has at addr, which must be mapped.
func (s *shared) at(addr, n uint64) []byte {
	for _, w := range s.windows {
		if addr-w.Addr < w.Size {
			return s.bytes[w.offset+addr-w.Addr:][:n:n]
		}
	}
	return nil
}

func (s *shared) close() error { return errors.Join(unix.Munmap(s.bytes), s.file.Close()) }
