package ir

import (
	"iter"
	"slices"
)

// Module is a unit of compilation. Its lists of symbols may be reordered in
// place, but grow and shrink only through Add and Remove.
type Module struct {
	// Release is the one whose spellings the module uses, and so is written
	// with. It says nothing about the meaning, which is the subject's.
	Release    Release
	SourceName string
	Triple     string
	Layout     *Layout // never nil
	Asm        []AsmLine
	// Partial is set if some of the text could not be read; see AttrUnread.
	Partial bool

	Types         []*Type // the named structs
	Comdats       []*Comdat
	Globals       []*Global
	Aliases       []*Alias
	Functions     []*Function
	NamedMetadata []*NamedMetadata

	// These describe the module as a whole, and have no meaning. Clone keeps them; Extract does not.
	UseOrders []UseOrder
	Summary   []string // the entries ^0 = ... of a ThinLTO summary

	symbols map[string]Symbol
}

// AsmLine is a line of a module's assembly, with the processor and features that it is for, if it names them.
type AsmLine struct{ Text, CPU, Features string }

// UseOrder is a uselistorder directive: a permutation of the uses of a value.
type UseOrder struct {
	In    *Function // where it is written; nil for the top level
	Value Value
	Order []int
}

// NewModule returns an empty module with the default layout.
func NewModule() *Module {
	return &Module{Release: Usual, Layout: DefaultLayout, symbols: map[string]Symbol{}}
}

// Add appends a symbol, whose name must be empty or new to the module.
func (m *Module) Add(s Symbol) {
	switch s := s.(type) {
	case *Function:
		m.Functions = append(m.Functions, s)
	case *Global:
		m.Globals = append(m.Globals, s)
	case *Alias:
		m.Aliases = append(m.Aliases, s)
	}
	info := s.Info()
	info.module = m
	if info.Name != "" {
		m.symbols[info.Name] = s
	}
}

// AddFunction appends a new declaration.
func (m *Module) AddFunction(name string, sig *Type) *Function {
	f := NewFunction(name, sig)
	m.Add(f)
	return f
}

// AddGlobal appends a new variable.
func (m *Module) AddGlobal(name string, t *Type, init Value) *Global {
	g := NewGlobal(name, t, init)
	m.Add(g)
	return g
}

// Remove takes out the symbols that are dead. Nothing that stays may refer to one.
func (m *Module) Remove(dead func(Symbol) bool) {
	m.Functions = removeSymbols(m, m.Functions, dead)
	m.Globals = removeSymbols(m, m.Globals, dead)
	m.Aliases = removeSymbols(m, m.Aliases, dead)
}

func removeSymbols[S Symbol](m *Module, list []S, dead func(Symbol) bool) []S {
	return slices.DeleteFunc(list, func(s S) bool {
		if !dead(s) {
			return false
		}
		delete(m.symbols, s.Info().Name)
		s.Info().module = nil
		return true
	})
}

// Rename gives one of the module's symbols a name that no other has.
func (m *Module) Rename(s Symbol, name string) {
	delete(m.symbols, s.Info().Name)
	s.Info().Name = name
	if name != "" {
		m.symbols[name] = s
	}
}

// Lookup returns the symbol of that name, or nil.
func (m *Module) Lookup(name string) Symbol { return m.symbols[name] }

// Function returns the function of that name, or nil.
func (m *Module) Function(name string) *Function {
	f, _ := m.symbols[name].(*Function)
	return f
}

// Global returns the variable of that name, or nil.
func (m *Module) Global(name string) *Global {
	g, _ := m.symbols[name].(*Global)
	return g
}

// Symbols yields the variables, the aliases and the functions, in that order.
func (m *Module) Symbols() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		_ = yieldSymbols(m.Globals, yield) && yieldSymbols(m.Aliases, yield) && yieldSymbols(m.Functions, yield)
	}
}

func yieldSymbols[S Symbol](list []S, yield func(Symbol) bool) bool {
	for _, s := range list {
		if !yield(s) {
			return false
		}
	}
	return true
}

// Reach returns the roots and every symbol that their bodies, initializers and
// targets lead to, each once, in the order that they are met. References from
// metadata do not count.
func Reach(roots ...Symbol) []Symbol { return ReachUpTo(nil, roots...) }

// ReachUpTo is Reach, but does not look into the symbols of which last holds, unless that is nil.
func ReachUpTo(last func(Symbol) bool, roots ...Symbol) []Symbol {
	var found []Symbol
	seen := map[Value]bool{}
	var visit func(Value)
	visit = func(v Value) {
		switch v := v.(type) {
		case Symbol:
			if !seen[v] {
				seen[v] = true
				found = append(found, v)
			}
		case *Const:
			for _, operand := range v.Operands() {
				visit(operand)
			}
		}
	}
	for _, root := range roots {
		visit(root)
	}
	for i := 0; i < len(found); i++ { //nolint:intrange // the list grows
		if last != nil && last(found[i]) {
			continue
		}
		for v := range Operands(found[i]) {
			visit(v)
		}
	}
	return found
}

// Operands yields the values that a symbol mentions outside metadata: its
// initializer, target, prefix, prologue and personality, and the operands of
// its instructions. It does not look into constants.
func Operands(s Symbol) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for _, slot := range Slots(s) {
			if *slot != nil && !yield(*slot) {
				return
			}
		}
		if f, ok := s.(*Function); ok {
			for in := range f.Instrs() {
				for _, arg := range in.args {
					if !yield(arg) {
						return
					}
				}
			}
		}
	}
}

// Slots returns the fields of a symbol that hold a constant, or nil.
func Slots(s Symbol) []*Value {
	switch s := s.(type) {
	case *Global:
		return []*Value{&s.Init}
	case *Alias:
		return []*Value{&s.Target}
	}
	f := s.(*Function)
	return []*Value{&f.Prefix, &f.Prologue, &f.Personality}
}
