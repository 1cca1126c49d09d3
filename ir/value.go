package ir

// Value is what an operand can be: *Const, *Param, *Instr, *Function,
// *Global, *Alias, *InlineAsm or *MetadataValue; or a *Block, though only
// inside a blockaddress constant or metadata.
type Value interface {
	Type() *Type
}

// Local is a value that belongs to one function and knows its uses: a *Param
// or an *Instr.
type Local interface {
	Value
	Uses() []Use
	ReplaceUses(with Value)
	DebugUses() []*ValueMetadata
	base() *local
}

// Use is one operand of one instruction.
type Use struct {
	User  *Instr
	Index int
}

// local is what parameters and instructions share.
type local struct {
	Name string // without the sigil; empty if the value is only numbered

	typ       *Type
	uses      []Use
	debugUses []*ValueMetadata
}

func (l *local) base() *local { return l }

// Type returns the value's type.
func (l *local) Type() *Type { return l.typ }

// SetType changes the type, and nothing else.
func (l *local) SetType(t *Type) { l.typ = t }

// Uses returns the operands that are this value, in no useful order. Uses by
// metadata are not among them. The slice is valid until an operand changes.
func (l *local) Uses() []Use { return l.uses }

// DebugUses returns the references to this value from metadata.
func (l *local) DebugUses() []*ValueMetadata { return l.debugUses }

// ReplaceUses makes every use, those by metadata too, refer to another value.
func (l *local) ReplaceUses(with Value) {
	if asLocal(with) == l {
		return
	}
	for len(l.uses) > 0 {
		use := l.uses[len(l.uses)-1]
		use.User.SetArg(use.Index, with)
	}
	l.replaceDebugUses(with)
}

func (l *local) replaceDebugUses(with Value) {
	for len(l.debugUses) > 0 {
		l.debugUses[len(l.debugUses)-1].Set(with)
	}
}

func asLocal(v Value) *local {
	switch v := v.(type) {
	case *Instr:
		return &v.local
	case *Param:
		return &v.local
	}
	return nil
}

// Param is a parameter of a function.
type Param struct {
	local
	Attrs Attrs

	parent *Function
	index  int
}

// NewParam returns a parameter of no function. A reader can use it to stand
// for a value that is defined later, and then replace its uses.
func NewParam(name string, t *Type) *Param { return &Param{local: local{Name: name, typ: t}} }

// Parent returns the parameter's function.
func (p *Param) Parent() *Function { return p.parent }

// Index returns the parameter's position.
func (p *Param) Index() int { return p.index }

// InlineAsm is the callee of a call to inline assembly.
type InlineAsm struct {
	Ty                                           *Type // a pointer
	Text, Constraints                            string
	SideEffect, AlignStack, IntelDialect, Unwind bool
}

// Type returns a pointer type.
func (a *InlineAsm) Type() *Type { return a.Ty }

// MetadataValue is metadata passed as the argument of a call.
type MetadataValue struct{ Metadata Metadata }

// Type returns the type metadata.
func (*MetadataValue) Type() *Type { return MetadataType }
