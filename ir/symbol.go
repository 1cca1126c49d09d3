package ir

// Symbol is something with a name in a module: a *Function, *Global or
// *Alias. As a value it is its own address.
type Symbol interface {
	Value
	Info() *SymbolInfo
	IsDeclaration() bool
}

// Linkage says how a symbol is seen from other modules.
type Linkage uint8

// The linkages.
const (
	External Linkage = iota
	Private
	Internal
	AvailableExternally
	LinkOnce
	LinkOnceODR
	WeakAny
	WeakODR
	Common
	Appending
	ExternWeak
)

// String returns the linkage's keyword.
func (l Linkage) String() string {
	return [...]string{
		"external", "private", "internal", "available_externally", "linkonce", "linkonce_odr",
		"weak", "weak_odr", "common", "appending", "extern_weak",
	}[l]
}

// IsLocal reports whether no other module can name the symbol.
func (l Linkage) IsLocal() bool { return l == Private || l == Internal }

// IsInterposable reports whether the linker may pick a definition with another meaning.
func (l Linkage) IsInterposable() bool {
	return l == LinkOnce || l == WeakAny || l == Common || l == ExternWeak
}

// IsDiscardable reports whether an optimizer may delete the definition when it is unused.
func (l Linkage) IsDiscardable() bool {
	return l.IsLocal() || l == AvailableExternally || l == LinkOnce || l == LinkOnceODR
}

// Keyword is a keyword that is kept as written; empty when there is none.
type Keyword string

// The keywords that have a meaning for us.
const (
	UnnamedAddr      Keyword = "unnamed_addr"
	LocalUnnamedAddr Keyword = "local_unnamed_addr"
	DSOLocal         Keyword = "dso_local"
)

// SymbolInfo is what all symbols have.
type SymbolInfo struct {
	Name string // without the sigil; empty if only numbered. In a module, change it with Rename.
	Ty   *Type  // the pointer type of its address
	Line int32  // in the file that it was read from, else 0

	Linkage     Linkage
	Preemption  Keyword // dso_local, dso_preemptable
	Visibility  Keyword // hidden, protected
	DLLStorage  Keyword // dllimport, dllexport
	ThreadLocal Keyword // thread_local, with its model in parentheses if it has one
	Unnamed     Keyword // unnamed_addr, local_unnamed_addr

	Section, Partition string
	Comdat             *Comdat
	Align              uint64 // in bytes; 0 if none is written
	Metadata           Attachments

	module *Module
}

// Info returns s.
func (s *SymbolInfo) Info() *SymbolInfo { return s }

// Type returns the type of the symbol's address.
func (s *SymbolInfo) Type() *Type { return s.Ty }

// Module returns the module that the symbol was added to.
func (s *SymbolInfo) Module() *Module { return s.module }

// Comdat is a group of symbols that the linker keeps or drops together.
type Comdat struct {
	Name      string
	Selection Keyword
}

// Global is a global variable.
type Global struct {
	SymbolInfo
	ValueType             *Type
	Init                  Value // nil for a declaration
	Constant              bool
	ExternallyInitialized bool
	CodeModel             string
	Sanitizers            []Keyword
	Attrs                 Attrs
}

// NewGlobal returns a variable that is in no module.
func NewGlobal(name string, t *Type, init Value) *Global {
	return &Global{SymbolInfo: SymbolInfo{Name: name, Ty: Ptr}, ValueType: t, Init: init}
}

// IsDeclaration reports whether the variable is defined elsewhere.
func (g *Global) IsDeclaration() bool { return g.Init == nil }

// Alias is another name for an address; or an ifunc, whose Target is the resolver.
type Alias struct {
	SymbolInfo
	ValueType *Type
	Target    Value
	IFunc     bool
}

// IsDeclaration reports false.
func (*Alias) IsDeclaration() bool { return false }
