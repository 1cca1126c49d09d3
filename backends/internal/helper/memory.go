package helper

import (
	"bytes"
	"strconv"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir/num"
)

func (l Library) addMemory(pointer machine.Param) {
	for _, name := range []string{"memcpy", "memmove"} {
		l.add(name, func(c *Call) num.Int {
			c.move(0, 1, c.Args[2].Uint64())
			return c.Args[0]
		}, pointer, pointer, pointer, pointer)
	}
	l.add("memset", func(c *Call) num.Int {
		b := c.bytes(0, c.Args[2].Uint64(), true)
		for i := range b {
			b[i] = byte(c.Args[1].Uint64())
		}
		return c.Args[0]
	}, pointer, pointer, integer(32), pointer)
	l.addWord("strlen", func(c *Call) (n uint64) {
		for at := c.arg(0); ; n++ {
			b, ok := c.Memory.Bytes(at+n, 1, false)
			if !ok {
				c.Fault = "a string without an end"
			}
			if !ok || b[0] == 0 {
				return n
			}
		}
	}, pointer, pointer)
	for _, name := range []string{"memcmp", "bcmp"} {
		l.add(name, func(c *Call) num.Int {
			n := c.Args[2].Uint64()
			return num.FromInt(32, int64(bytes.Compare(c.bytes(0, n, false), c.bytes(1, n, false))))
		}, integer(32), pointer, pointer, pointer)
	}
}

// move copies n bytes between the places that two arguments point to.
func (c *Call) move(to, from int, n uint64) { copy(c.bytes(to, n, true), c.bytes(from, n, false)) }

// updates are the operations of an atomic read-modify-write.
func updates() map[string]func(old, v num.Int) num.Int {
	pick := func(compare func(x, y num.Int) int, sign int) func(old, v num.Int) num.Int {
		return func(old, v num.Int) num.Int {
			if compare(v, old) == sign {
				return v
			}
			return old
		}
	}
	return map[string]func(old, v num.Int) num.Int{
		"add": num.Int.Add, "sub": num.Int.Sub, "and": num.Int.And, "or": num.Int.Or, "xor": num.Int.Xor,
		"nand": func(old, v num.Int) num.Int { return old.And(v).Not() },
		"max":  pick(num.Int.SCmp, 1), "min": pick(num.Int.SCmp, -1), "umax": pick(num.Int.UCmp, 1), "umin": pick(num.Int.UCmp, -1),
	}
}

// addAtomics leaves out the arguments that give a memory order: there is one thread.
func (l Library) addAtomics(pointer machine.Param) {
	var void machine.Param
	for size := 1; size <= 16; size *= 2 {
		bits, suffix := 8*size, "_"+strconv.Itoa(size)
		t := integer(bits)
		modify := func(update func(old, v num.Int) num.Int, names ...string) {
			for _, name := range names {
				l.add(name+suffix, func(c *Call) num.Int {
					old := c.load(0, bits)
					c.store(0, update(old, c.Args[1]))
					return old
				}, t, pointer, t)
			}
		}
		for name, update := range updates() {
			modify(update, "__atomic_fetch_"+name, "__sync_fetch_and_"+name)
		}
		modify(func(_, v num.Int) num.Int { return v }, "__atomic_store", "__atomic_exchange", "__sync_lock_test_and_set")
		l.add("__atomic_load"+suffix, func(c *Call) num.Int { return c.load(0, bits) }, t, pointer)
		l.add("__sync_val_compare_and_swap"+suffix, func(c *Call) num.Int {
			old := c.load(0, bits)
			if old.Eq(c.Args[1]) {
				c.store(0, c.Args[2])
			}
			return old
		}, t, pointer, t, t)
		l.add("__atomic_compare_exchange"+suffix, func(c *Call) num.Int { return c.exchangeIf(0, 1, c.Args[2]) }, integer(1), pointer, pointer, t)
	}

	// The general forms take a size first, and every value by its address.
	l.add("__atomic_load", func(c *Call) num.Int {
		c.move(2, 1, c.Args[0].Uint64())
		return num.Int{}
	}, void, pointer, pointer, pointer)
	l.add("__atomic_store", func(c *Call) num.Int {
		c.move(1, 2, c.Args[0].Uint64())
		return num.Int{}
	}, void, pointer, pointer, pointer)
	l.add("__atomic_exchange", func(c *Call) num.Int {
		n := c.Args[0].Uint64()
		old := bytes.Clone(c.bytes(1, n, false))
		c.move(1, 2, n)
		copy(c.bytes(3, n, true), old)
		return num.Int{}
	}, void, pointer, pointer, pointer, pointer)
	l.add("__atomic_compare_exchange", func(c *Call) num.Int {
		n := c.Args[0].Uint64()
		equal := bytes.Equal(c.bytes(1, n, false), c.bytes(2, n, false))
		if equal {
			c.move(1, 3, n)
		} else {
			c.move(2, 1, n)
		}
		return num.FromBool(equal)
	}, integer(1), pointer, pointer, pointer, pointer)
}

// exchangeIf stores next at one argument if it points to the same value as
// another, and otherwise tells the other what it found.
func (c *Call) exchangeIf(place, expected int, next num.Int) num.Int {
	old := c.load(place, next.Width())
	equal := old.Eq(c.load(expected, next.Width()))
	if equal {
		c.store(place, next)
	} else {
		c.store(expected, old)
	}
	return num.FromBool(equal)
}
