package ir

import (
	"encoding/binary"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// The table of types holds them weakly: a campaign invents new struct and
// function types for hours, and must not keep them all.
var interned = struct {
	sync.RWMutex
	types map[string]weak.Pointer[Type]
}{types: map[string]weak.Pointer[Type]{}}

var lastTypeID atomic.Uint64

func newType(t Type) *Type {
	t.id = lastTypeID.Add(1)
	return &t
}

func intern(t Type) *Type {
	var buf [64]byte
	key := t.appendKey(buf[:0])
	interned.RLock()
	found := interned.types[string(key)].Value()
	interned.RUnlock()
	if found != nil {
		return found
	}

	interned.Lock()
	defer interned.Unlock()
	name := string(key)
	if found := interned.types[name].Value(); found != nil {
		return found
	}
	t.Fields, t.Ints = slices.Clone(t.Fields), slices.Clone(t.Ints)
	made := newType(t)
	interned.types[name] = weak.Make(made)
	runtime.AddCleanup(made, forgetType, name)
	return made
}

func forgetType(key string) {
	interned.Lock()
	defer interned.Unlock()
	if interned.types[key].Value() == nil {
		delete(interned.types, key)
	}
}

func (t *Type) appendKey(key []byte) []byte {
	// No kind has more than one of these three.
	var marked byte
	if t.Scalable || t.Packed || t.Variadic {
		marked = 1
	}
	key = append(key, byte(t.Kind), marked)
	var elem uint64
	if t.Elem != nil {
		elem = t.Elem.id
	}
	for _, n := range [...]uint64{uint64(t.Bits), uint64(t.AddrSpace), uint64(t.Len), elem, uint64(len(t.Fields)), uint64(len(t.Ints))} {
		key = binary.AppendUvarint(key, n)
	}
	for _, field := range t.Fields {
		key = binary.AppendUvarint(key, field.id)
	}
	for _, n := range t.Ints {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return append(key, t.Name...)
}
