package seed

import (
	"bytes"
	"compress/flate"
	"io"
	"slices"
	"sync"
)

// A compressor takes far longer to make than to use.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.DefaultCompression) // The level is valid.
	return w
}}

// Packed returns the same program in about a quarter of the memory. It takes a little longer to copy.
func (s *Seed) Packed() *Seed {
	if s.packed {
		return s
	}
	var text bytes.Buffer
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(&text)
	_, _ = w.Write(s.text) // A buffer takes everything.
	_ = w.Close()
	packed := *s
	packed.text, packed.packed = slices.Clone(text.Bytes()), true
	return &packed
}

func (s *Seed) plainText() []byte {
	if !s.packed {
		return s.text
	}
	text, _ := io.ReadAll(flate.NewReader(bytes.NewReader(s.text))) // Packed wrote it.
	return text
}
