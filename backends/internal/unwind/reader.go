package unwind

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// reader reads the image from an address on. After an error it gives zeros.
type reader struct {
	*Unwinder
	addr uint64
	err  error
}

func (u *Unwinder) at(addr uint64) *reader { return &reader{Unwinder: u, addr: addr} }

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *reader) fixed(size int) uint64 {
	b, ok := r.Image.Bytes(r.addr, uint64(size), false)
	if !ok || r.err != nil {
		r.fail(errors.New("an unwind table runs past the end of the image"))
		return 0
	}
	r.addr += uint64(size)
	return machine.Uint(r.Image.Order, b)
}

func (r *reader) byte() byte { return byte(r.fixed(1)) }

func extend(v uint64, bits int) uint64 {
	spare := max(64-bits, 0)
	return uint64(int64(v<<spare) >> spare)
}

func (r *reader) varying() (v uint64, bits int) {
	for {
		b := r.byte()
		v |= uint64(b&0x7f) << bits
		if bits += 7; b < 0x80 {
			return v, bits
		}
	}
}

func (r *reader) unsigned() uint64 {
	v, _ := r.varying()
	return v
}

func (r *reader) signed() uint64 { return extend(r.varying()) }

// The encodings of a pointer that are not just a size.
const (
	omitted  = 0xff
	relative = 0x10
)

// pointer does not follow an indirect one, since only the personality is such.
func (r *reader) pointer(encoding byte) (v uint64) {
	at := r.addr
	switch form := encoding & 0x0f; form {
	case 0x0, 0x8:
		v = r.fixed(r.Word)
	case 0x1:
		v = r.unsigned()
	case 0x9:
		v = r.signed()
	case 0x2, 0x3, 0x4:
		v = r.fixed(1 << (form - 1))
	case 0xa, 0xb, 0xc:
		v = extend(r.fixed(1<<(form-9)), 8<<(form-9))
	default:
		r.fail(fmt.Errorf("%#x is no encoding of a pointer", encoding))
	}
	switch base := encoding & 0x70; {
	case base == relative && v != 0:
		v += at
	case base > relative:
		r.fail(fmt.Errorf("the encoding %#x of a pointer: %w", encoding, ErrUnmodelled))
	}
	return r.wrap(v)
}
