package ir

// TailKind is the marker before "call".
type TailKind uint8

// The markers.
const (
	NoMarker TailKind = iota
	Tail
	MustTail
	NoTail
)

// CallConv is a calling convention as it is written, such as "fastcc" or
// "cc 10". That of C is empty.
type CallConv string

// The conventions that passes and targets treat specially.
const (
	CConv    CallConv = ""
	FastConv CallConv = "fastcc"
	ColdConv CallConv = "coldcc"
)

// CallInfo is what a call, invoke or callbr has beside its operands.
type CallInfo struct {
	Sig      *Type
	Conv     CallConv
	Tail     TailKind
	Attrs    Attrs
	RetAttrs Attrs
	ArgAttrs []Attrs // may be shorter than the arguments
	Bundles  []Bundle
}

// Bundle is an operand bundle. Its Count operands lie among the instruction's,
// after the arguments and those of earlier bundles.
type Bundle struct {
	Tag   string
	Count int
}

// Arg returns the attributes that the call itself puts on argument i.
func (c *CallInfo) Arg(i int) Attrs {
	if i < len(c.ArgAttrs) {
		return c.ArgAttrs[i]
	}
	return nil
}

// SetArg replaces the attributes of argument i.
func (c *CallInfo) SetArg(i int, attrs Attrs) {
	for len(c.ArgAttrs) <= i {
		c.ArgAttrs = append(c.ArgAttrs, nil)
	}
	c.ArgAttrs[i] = attrs
}

// Callee returns what a call calls.
func (in *Instr) Callee() Value { return in.args[len(in.args)-1] }

// CalledFunction returns the callee of a direct call whose signature is the
// callee's own, and nil for any other instruction.
func (in *Instr) CalledFunction() *Function {
	if in.Call == nil {
		return nil
	}
	if f, ok := in.Callee().(*Function); ok && f.Sig == in.Call.Sig {
		return f
	}
	return nil
}

// Intrinsic returns the modelled intrinsic that the instruction calls, or NoIntrinsic.
func (in *Instr) Intrinsic() Intrinsic {
	if f := in.CalledFunction(); f != nil {
		return f.Intrinsic()
	}
	return NoIntrinsic
}

// CallArgs returns a call's arguments. The slice is read-only.
func (in *Instr) CallArgs() []Value {
	n := len(in.args) - 1
	for _, bundle := range in.Call.Bundles {
		n -= bundle.Count
	}
	return in.args[:n:n]
}

// BundleArgs returns the operands of a call's bundle i. The slice is read-only.
func (in *Instr) BundleArgs(i int) []Value {
	end := len(in.args) - 1
	for _, later := range in.Call.Bundles[i+1:] {
		end -= later.Count
	}
	return in.args[end-in.Call.Bundles[i].Count : end : end]
}
