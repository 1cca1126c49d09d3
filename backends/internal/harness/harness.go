// Package harness prepares a module so that its functions can be called from
// outside once it is compiled.
//
// It never touches the body, type or attributes of a function. It adds a table
// of addresses, storage for globals that are only declared, and, where a
// signature has no C calling convention, a small function that moves the values
// between that signature and a buffer in memory. A definition that has the name
// of a run-time helper gets another.
package harness

import (
	"strconv"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir"
)

// Prefix starts the name of every symbol that is added.
const Prefix = "irrefute."

// wrapperPrefix and a function's name make that of its wrapper.
const wrapperPrefix = Prefix + "call."

// renamedPrefix goes before the name of a definition that would take the place of a run-time helper.
const renamedPrefix = Prefix + "own."

// Table is the name of the array of addresses.
const Table = Prefix + "addresses"

// Harness is a module that is ready to be compiled.
type Harness struct {
	Module *ir.Module
	ABI    ABI
	// Index gives the place in the table of each symbol of the original module.
	Index   map[ir.Symbol]int
	Entries int
	// Wrappers has the functions that are called through a buffer.
	Wrappers map[*ir.Function]Wrapper
	// Thunks has the external functions that call us through a buffer, by the
	// name of the import that they call.
	Thunks map[string]Thunk
}

// Wrapper is a function that takes the address of a buffer.
type Wrapper struct {
	Buffer
	Index int // in the table
}

// Thunk is the body that an external function was given.
type Thunk struct {
	Buffer
	Callee string
}

// Build returns the harness of m's functions roots, which have passed ABI.Screen.
func Build(m *ir.Module, roots []*ir.Function, abi ABI) *Harness {
	symbols := make([]ir.Symbol, len(roots))
	for i, f := range roots {
		symbols[i] = f
	}
	h := &Harness{
		Module: m.Extract(symbols...), ABI: abi,
		Index: map[ir.Symbol]int{}, Wrappers: map[*ir.Function]Wrapper{}, Thunks: map[string]Thunk{},
	}
	h.Module.Asm = nil
	copies := make([]ir.Symbol, len(roots))
	for i, f := range roots {
		copies[i] = h.Module.Lookup(f.Name)
	}
	// Symbols need have no name, but both modules reach them in one order.
	originals, reached := ir.Reach(symbols...), ir.Reach(copies...)
	var table []ir.Value
	for i, s := range reached {
		if f, ok := s.(*ir.Function); ok && f.IsIntrinsic() {
			continue
		}
		h.define(s)
		h.Index[originals[i]] = len(table)
		table = append(table, s)
	}
	for i, f := range roots {
		if !abi.callable(f) {
			wrapper, buffer := wrap(copies[i].(*ir.Function), wrapperPrefix+f.Name)
			h.Wrappers[f] = Wrapper{Buffer: buffer, Index: len(table)}
			table = append(table, wrapper)
		}
	}
	for _, s := range reached {
		if name := s.Info().Name; !s.IsDeclaration() && abi.isHelper(name) {
			h.Module.Rename(s, renamedPrefix+name)
		}
	}
	h.addTable(table)
	return h
}

// Original returns the name, in the original module, of the function that one in the harness is or calls.
func Original(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, wrapperPrefix), renamedPrefix)
}

// isHelper reports whether a backend may call a function of this name where the IR calls none.
func (a ABI) isHelper(name string) bool {
	_, known := a.Helpers[name]
	return known || strings.HasPrefix(name, "__") || inexactStems()[strings.TrimRight(name, "fl")]
}

// inexactStems has the names, less their suffix, of the libm functions that inexact intrinsics become.
var inexactStems = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for id := range ir.Intrinsics() {
		stems[strings.TrimPrefix(id.String(), "llvm.")] = id.IsInexact()
	}
	return stems
})

// define makes sure that the object file will have s, or import it in a way that we can serve.
func (h *Harness) define(s ir.Symbol) {
	info := s.Info()
	if info.Linkage == ir.AvailableExternally || info.Linkage == ir.ExternWeak {
		info.Linkage = ir.External
	}
	if !s.IsDeclaration() {
		return
	}
	switch s := s.(type) {
	case *ir.Global:
		s.Init, s.Constant, s.Section = ir.Zero(s.ValueType), false, ""
		info.DLLStorage = ""
	case *ir.Function:
		if _, direct := h.ABI.Function(s); !direct && !s.Sig.Variadic && carriable(s.Sig) {
			name := Prefix + "import." + strconv.Itoa(len(h.Thunks))
			h.Thunks[name] = Thunk{Buffer: thunk(s, name), Callee: s.Name}
		}
	}
}

func (h *Harness) addTable(addresses []ir.Value) {
	for i, v := range addresses {
		if v.Type().AddrSpace != 0 {
			addresses[i] = ir.ConstExpr(ir.NewInstr(ir.AddrSpaceCast, ir.Ptr, v))
		}
	}
	t := ir.Array(len(addresses), ir.Ptr)
	h.Module.AddGlobal(Table, t, ir.Aggregate(t, addresses...))
	h.Entries = len(addresses)
}

// BufferSignature is that of wrappers, and of the imports that thunks call.
func (h *Harness) BufferSignature() machine.Signature {
	return machine.Signature{Params: []machine.Param{{Bits: h.Module.Layout.PointerBits(0)}}}
}
