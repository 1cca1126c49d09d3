package interp

import (
	"maps"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// systemServices is the little of the system that a language's own library asks
// for. The program is alone on it, with one thread and no signals.
func systemServices() map[string]service {
	const pageSize = 4096
	fails := service{0, func(c routine) { c.giveNumber(^uint64(0)) }}
	all := map[string]service{
		"write":  {3, func(c routine) { c.write(c.read(1, c.number(2))) }},
		"writev": {3, routine.writeParts},
		"sysconf": {1, func(c routine) {
			const askingPageSize = 30
			if c.giveNumber(pageSize); c.number(0) != askingPageSize {
				c.Stop(runs.Unmodelled, "sysconf is asked for something other than the size of a page")
			}
		}},
		"gettid": giving(1), "pthread_self": giving(1), "pthread_getattr_np": fails,
		"poll": {3, routine.pollStandardFiles}, "signal": giving(0), "sigaction": {3, routine.ignoredAction},
		"posix_memalign": {3, func(c routine) {
			c.storeWord(c.arg(0), 0, c.args[0].Size, c.newBlock(c.number(1), false, 2))
			c.giveNumber(0)
		}},
		// Hash tables take their keys from it. Both programs get the same ones.
		"getrandom": {2, func(c routine) { c.clear(0, c.number(1)); c.giveNumber(c.number(1)) }},

		"_Unwind_RaiseException": {1, routine.throwForeign},
	}
	maps.Copy(all, textServices())
	return all
}

func (c routine) write(text []byte) {
	stream := c.number(0) - 1
	if stream >= uint64(len(streamNames)) {
		c.Stop(runs.Unmodelled, "the program writes to a file other than standard output and error")
		return
	}
	c.show(int(stream), text)
	c.giveNumber(uint64(len(text)))
}

func (c routine) writeParts() {
	var text []byte
	word := c.args[1].Size
	for i := uint64(0); i < c.number(2) && !c.Stopped; i++ {
		part := c.at(1, 2*i*uint64(word))
		size := c.printable(c.loadWord(part, uint64(word), word))
		text = append(text, c.on(c.loadWord(part, 0, word)).read(0, size)...)
	}
	c.write(text)
}

// on returns the call as if its only argument were the pointer p.
func (c routine) on(p mem.Cell) routine {
	i := slices.IndexFunc(c.args, func(arg Value) bool { return arg.Ty.IsPointer() })
	return routine{Machine: c.Machine, r: []mem.Cell{p}, args: []Value{{Shape: c.args[i].Shape}}, room: unlimitedLength}
}

// pollStandardFiles answers a poll that only asks whether files are open.
func (c routine) pollStandardFiles() {
	const entry, events = 8, 4
	for i := uint64(0); i < c.number(1) && !c.Stopped; i++ {
		if c.printable(c.loadWord(c.arg(0), i*entry+events, 2)) != 0 {
			c.Stop(runs.Unmodelled, "the program waits for a file")
		}
	}
	c.giveNumber(0)
}

// ignoredAction says that a signal is ignored already, so that no library sets up a stack to handle it on.
func (c routine) ignoredAction() {
	if old := c.arg(2); old.Is(mem.Pointer) {
		c.storeWord(old, 0, c.args[2].Size, mem.Cell{Bits: 1})
	}
	c.giveNumber(0)
}

// throwForeign starts an exception that only a clause for every type catches, such as Rust's panic.
func (c routine) throwForeign() {
	c.thrownObjects = slices.DeleteFunc(c.thrownObjects, func(e *thrownObject) bool { return c.Object(e.object.Ref).Dead })
	e := &thrownObject{object: c.arg(0), typ: "\x00foreign"}
	c.thrownObjects = append(c.thrownObjects, e)
	c.raise(e)
}

// isPresent reports whether a whole program's library has an extern_weak symbol.
func isPresent(s *Symbol) bool {
	f, isFunction := s.Symbol.(*ir.Function)
	if isFunction {
		_, isFunction = serviceOf(f)
	}
	return isFunction || s.Name == "__dso_handle"
}
