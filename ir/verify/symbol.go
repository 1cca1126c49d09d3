package verify

import "github.com/irrefute/irrefute/ir"

func (v *verifier) checkSymbol(s ir.Symbol) {
	info := s.Info()
	v.symbol, v.in, v.line = s, nil, info.Line
	v.require(info.Ty.IsPointer(), "its address is not a pointer")
	v.requireAlignment(info.Align)
	if s.IsDeclaration() {
		v.require(info.Linkage == ir.External || info.Linkage == ir.ExternWeak, "a declaration cannot be %v", info.Linkage)
		v.require(info.Comdat == nil, "a declaration cannot be in a comdat")
	} else {
		v.require(info.Linkage != ir.ExternWeak, "a definition cannot be extern_weak")
	}
	if info.Linkage.IsLocal() {
		v.require(info.Visibility == "" && info.DLLStorage == "", "a local symbol has no visibility or DLL storage class")
	}
	v.require(info.DLLStorage != "dllimport" || info.Preemption != ir.DSOLocal, "dllimport contradicts dso_local")
	for _, slot := range ir.Slots(s) {
		if *slot != nil {
			v.constant(*slot)
		}
	}
	if g, ok := s.(*ir.Global); ok {
		v.global(g)
		return
	}
	v.require(info.Linkage != ir.Common && info.Linkage != ir.Appending, "only a variable can be %v", info.Linkage)
	switch s := s.(type) {
	case *ir.Alias:
		v.alias(s)
	case *ir.Function:
		v.function(s)
	}
}

func (v *verifier) global(g *ir.Global) {
	t := g.ValueType
	v.require(t.IsAggregate() || t.Kind != ir.X86AMXKind && v.factsOf(t).sized, "a variable cannot have type %v", t)
	v.require(!v.factsOf(t).scalable, "a variable cannot hold a scalable vector")
	v.require(g.Linkage != ir.Appending || t.Kind == ir.ArrayKind, "only an array can be appending")
	if g.Init == nil {
		return
	}
	v.requireSized(t)
	v.requireType(g.Init, t)
	v.require(g.Linkage != ir.Common || !g.Constant && g.Comdat == nil, "a common variable is neither constant nor in a comdat")
	switch g.Name {
	case "llvm.used", "llvm.compiler.used":
		v.require(g.Linkage == ir.Appending && t.Elem.IsPointer(), "it must be an appending array of pointers")
	case "llvm.global_ctors", "llvm.global_dtors":
		v.require(g.Linkage == ir.Appending && len(t.Elem.Fields) == 3 && t.Elem.Fields[0] == ir.I32,
			"it must be an appending array of { i32, ptr, ptr }")
	}
}

func (v *verifier) alias(a *ir.Alias) {
	v.require(a.Target != nil && a.Target.Type().IsPointer(), "its target is not a pointer")
	if a.IFunc {
		v.require(a.Linkage != ir.AvailableExternally, "an ifunc cannot be available_externally")
		return
	}
	v.requireType(a.Target, a.Ty)
	v.followAliases(a, 0)
}

// maxAliasChain bounds the recursion of whatever resolves an alias.
const maxAliasChain = 1000

func (v *verifier) followAliases(target ir.Value, depth int) {
	switch target := target.(type) {
	case *ir.Alias:
		v.require(depth < maxAliasChain, "its aliases form a cycle, or too long a chain")
		if !target.IFunc && !v.settled[target] {
			v.followAliases(target.Target, depth+1)
			v.settled[target] = true
		}
	case ir.Symbol:
		v.require(!target.IsDeclaration(), "an alias must lead to a definition")
	case *ir.Const:
		if target.Kind == ir.ExprConst {
			for _, operand := range target.Operands() {
				v.followAliases(operand, depth)
			}
		}
	}
}

// constant checks a value that must be a constant or a symbol.
func (v *verifier) constant(value ir.Value) {
	switch value := value.(type) {
	case *ir.Const:
		v.constantShape(value)
		if value.Kind != ir.BlockAddressConst {
			for _, operand := range value.Operands() {
				v.constant(operand)
			}
		}
		v.constantTypes(value)
	case ir.Symbol:
		v.requireMember(value)
		if f, ok := value.(*ir.Function); ok && f.IsIntrinsic() {
			v.fail("the intrinsic @%s can only be called", f.Name)
		}
	default:
		v.fail("expected a constant")
	}
}

func (v *verifier) requireMember(s ir.Symbol) {
	if v.module != nil && s.Info().Module() != v.module {
		v.fail("@%s is not in the module", s.Info().Name)
	}
}

// constantShape checks that the form of a constant suits its type.
func (v *verifier) constantShape(c *ir.Const) {
	t, ok := c.Ty, false
	switch c.Kind {
	case ir.IntConst:
		ok = (t.IsInt() || t.IsByte()) && c.Bits.Width() == t.Bits
	case ir.FloatConst:
		ok = t.IsFloat() && c.Bits.Width() == t.Bits
	case ir.ZeroConst:
		ok = t == ir.Token || !t.IsInt() && !t.IsFloat() && t.Kind != ir.X86AMXKind && isData(t)
	case ir.UndefConst, ir.PoisonConst:
		ok = t == ir.Token || isData(t)
	case ir.AggregateConst:
		ok = (t.IsAggregate() || t.IsVector()) && !t.Scalable && !t.Opaque && len(c.Elems) == t.Members()
	case ir.SplatConst:
		ok = t.IsVector() && len(c.Elems) == 1
	case ir.StringConst:
		ok = t.Kind == ir.ArrayKind && t.Elem == ir.I8 && t.Len == len(c.Bytes)
	case ir.ExprConst:
		ok = t == c.Expr.Type() && hasArity(c.Expr)
	case ir.BlockAddressConst:
		ok = t.IsPointer() && len(c.Elems) == 2
	case ir.DSOLocalConst, ir.NoCFIConst:
		ok = t.IsPointer() && len(c.Elems) == 1
	case ir.PtrAuthConst:
		ok = t.IsPointer() && len(c.Elems) >= 2 && len(c.Elems) <= 5
	}
	if !ok {
		v.printable = false
		v.fail("malformed constant of type %v", t)
	}
}

// isData reports whether ordinary instructions can make and pass on values of type t.
func isData(t *ir.Type) bool {
	switch t.Kind {
	case ir.VoidKind, ir.FuncKind, ir.LabelKind, ir.MetadataKind, ir.TokenKind:
		return false
	}
	return !t.Opaque
}

func (v *verifier) constantTypes(c *ir.Const) {
	switch c.Kind {
	case ir.AggregateConst, ir.SplatConst:
		for i, elem := range c.Elems {
			v.requireType(elem, c.Ty.Member(i))
		}
	case ir.ExprConst:
		v.operation(c.Expr)
	case ir.BlockAddressConst:
		b, isBlock := c.Elems[1].(*ir.Block)
		v.require(isBlock && b.Parent() != nil && b.Parent() == c.Elems[0], "a blockaddress needs a function and one of its blocks")
		v.constant(b.Parent())
	case ir.PtrAuthConst:
		for i, elem := range c.Elems {
			if want := [5]*ir.Type{1: ir.I32, 2: ir.I64}[i]; want != nil {
				_, isNumber := ir.BitsOf(elem)
				v.require(isNumber && elem.Type() == want, "a ptrauth needs an i32 key and an i64 discriminator")
			} else {
				v.require(elem.Type().IsPointer(), "a ptrauth needs pointers")
			}
		}
	}
}
