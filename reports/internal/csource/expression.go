package csource

import (
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

func (w *writer) value(v ir.Value) string {
	k, isConst := v.(*ir.Const)
	t := v.Type()
	if in, ok := v.(*ir.Instr); ok && isNested(in) {
		return fmt.Sprintf("((%s)(%s))", w.typeOf(t), w.instruction(in))
	}
	switch _, isFunction := v.(*ir.Function); {
	case isFunction:
		return fmt.Sprintf("(%s)%s", w.typeOf(t), w.name(v))
	case !isConst:
		return w.name(v)
	case k.Kind == ir.ExprConst:
		return "(" + w.instruction(k.Expr) + ")"
	case t.IsVector() || t.IsAggregate():
		return w.compound(t, func(i int) string { return w.value(k.Member(i)) })
	case t.IsPointer():
		return fmt.Sprintf("(%s)0", w.typeOf(t))
	}
	if bits, ok := ir.BitsOf(k); ok {
		return w.scalar(t, bits)
	}
	return w.scalar(t, num.Zero(max(t.Bits, 1))) // Poison and undef may be anything.
}

func (w *writer) compound(t *ir.Type, member func(i int) string) string {
	const mostLanes = 256
	var members []string
	for i := range min(t.Members(), mostLanes) {
		if members = append(members, member(i)); t.IsVector() && t.Elem == ir.I1 {
			members[i] = "-" + members[i]
		}
	}
	return fmt.Sprintf("(%s){%s}", w.typeOf(t), strings.Join(members, ", "))
}

func (w *writer) scalar(t *ir.Type, bits num.Int) string {
	switch {
	case t == ir.X86FP80:
		return fmt.Sprintf("__builtin_bit_cast(%s, %s)", w.typeOf(t), w.scalar(ir.Int(128), num.FromBig(128, bits.Big())))
	case t.IsFloat():
		return fmt.Sprintf("__builtin_bit_cast(%s, %s)", w.typeOf(t), w.scalar(ir.Int(t.Bits), bits))
	case t.Bits > 64:
		return fmt.Sprintf("(%s)%#xuwb", w.typeOf(t), bits.Big())
	case bits.Uint64() < 1000:
		return fmt.Sprintf("(%s)%d", w.typeOf(t), bits.Uint64())
	}
	return fmt.Sprintf("(%s)%#x", w.typeOf(t), bits.Uint64())
}

// operand returns a value as a signed or unsigned number. Beyond what C does, it promotes an unsigned one to unsigned.
func (w *writer) operand(v ir.Value, signed bool) string {
	switch t := v.Type(); {
	case t == ir.I1 && signed:
		return "-" + w.value(v)
	case signed && t.Scalar().IsInt():
		return fmt.Sprintf("(%s)%s", w.spell(t, true), w.value(v))
	case t == ir.I16 && !w.exact:
		return "(unsigned)" + w.value(v)
	}
	return w.value(v)
}

// convert gives each lane of an expression a type.
func (w *writer) convert(expression string, to *ir.Type, signed bool) string {
	if to.IsVector() {
		return fmt.Sprintf("__builtin_convertvector(%s, %s)", expression, w.spell(to, signed))
	}
	return fmt.Sprintf("(%s)(%s)", w.spell(to, signed), expression)
}

// truncate is convert, which for i1 takes the lowest bit.
func (w *writer) truncate(expression string, to *ir.Type) string {
	switch {
	case to == ir.I1:
		return "(" + expression + ") & 1"
	case to.Scalar() == ir.I1:
		return "-" + w.convert("("+expression+") & 1", to, false)
	}
	return w.convert(expression, to, false)
}

var operators = map[ir.Opcode]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.UDiv: "/", ir.SDiv: "/", ir.URem: "%", ir.SRem: "%", ir.Shl: "<<", ir.LShr: ">>", ir.AShr: ">>",
	ir.And: "&", ir.Or: "|", ir.Xor: "^", ir.FAdd: "+", ir.FSub: "-", ir.FMul: "*", ir.FDiv: "/",
}

// instruction returns an expression for an instruction, or "" once it has written statements for it.
func (w *writer) instruction(in *ir.Instr) string {
	t := in.Type()
	switch op := in.Op; {
	case op.IsTerminator():
		w.control(in)
		return ""
	case operators[op] != "":
		signed := op == ir.SDiv || op == ir.SRem || op == ir.AShr || in.Flags.Has(ir.NSW) && op != ir.Shl
		return w.truncate(w.operand(in.Arg(0), signed)+" "+operators[op]+" "+w.operand(in.Arg(1), signed), t)
	case op.IsCast():
		return w.cast(in)
	}
	switch in.Op {
	case ir.FNeg:
		return "-" + w.value(in.Arg(0))
	case ir.FRem:
		return fmt.Sprintf("__builtin_elementwise_fmod(%s, %s)", w.value(in.Arg(0)), w.value(in.Arg(1)))
	case ir.ICmp, ir.FCmp:
		return w.comparison(in)
	case ir.Select:
		condition := w.value(in.Arg(0))
		if in.Arg(0).Type().IsVector() {
			condition = w.convert(condition, t.WithScalar(ir.Int(max(t.Elem.Bits, 8))), true)
		}
		return fmt.Sprintf("%s ? %s : %s", condition, w.value(in.Arg(1)), w.value(in.Arg(2)))
	case ir.Freeze:
		return w.value(in.Arg(0))
	case ir.Phi:
		return "next_" + w.name(in)
	case ir.Call:
		return w.call(in)
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.ExtractValue, ir.InsertValue:
		return w.member(in)
	}
	return w.access(in)
}

func (w *writer) cast(in *ir.Instr) string {
	from, to := in.Arg(0), in.Type()
	switch in.Op {
	case ir.BitCast:
		return fmt.Sprintf("__builtin_bit_cast(%s, %s)", w.typeOf(to), w.value(from))
	case ir.Trunc:
		return w.truncate(w.value(from), to)
	case ir.FPToSI:
		return w.convert(w.convert(w.value(from), to, true), to, false)
	case ir.PtrToInt, ir.IntToPtr:
		return w.convert("(__UINTPTR_TYPE__)"+w.value(from), to, false)
	}
	signed := in.Op == ir.SExt || in.Op == ir.SIToFP
	if t := from.Type(); t.IsVector() && t.Elem == ir.I1 && !signed {
		return w.convert("-"+w.value(from), to, false)
	}
	return w.convert(w.operand(from, signed), to, false)
}

var relations = map[string]string{"eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}

// Of floats, these are the comparisons that are not just one of C's.
var floatRelations = map[string]string{
	"false": "(A < B) & (A > B)", "true": "(A < B) | !(A < B)", "one": "(A < B) | (A > B)", "ord": "(A == A) & (B == B)", "uno": "(A != A) | (B != B)",
	"ueq": "!((A < B) | (A > B))", "ugt": "!(A <= B)", "uge": "!(A < B)", "ult": "!(A >= B)", "ule": "!(A > B)",
}

func (w *writer) comparison(in *ir.Instr) string {
	name := in.Pred.String()
	text := "A " + relations[name[len(name)-2:]] + " B"
	if in.Op == ir.FCmp && floatRelations[name] != "" {
		text = floatRelations[name]
	}
	signed := name[0] == 's'
	text = strings.NewReplacer("A", w.operand(in.Arg(0), signed), "B", w.operand(in.Arg(1), signed)).Replace(text)
	if in.Type().IsVector() {
		return w.convert(text, in.Type(), false)
	}
	return text
}

func (w *writer) member(in *ir.Instr) string {
	whole, path := w.value(in.Arg(0)), ""
	for _, index := range in.Indices {
		path += fmt.Sprint(".m", index)
	}
	switch in.Op {
	case ir.ShuffleVector:
		lanes := strings.ReplaceAll(strings.Trim(fmt.Sprint(in.Indices), "[]"), " ", ", ")
		return fmt.Sprintf("__builtin_shufflevector(%s, %s, %s)", whole, w.value(in.Arg(1)), lanes)
	case ir.ExtractElement:
		return fmt.Sprintf("(%s)[%s]", whole, w.value(in.Arg(1)))
	case ir.ExtractValue:
		return "(" + whole + ")" + path
	}
	part := w.value(in.Arg(1))
	if in.Op == ir.InsertElement {
		if path = "[" + w.value(in.Arg(2)) + "]"; in.Type().Elem == ir.I1 {
			part = "-" + part
		}
	}
	return fmt.Sprintf("({ %s t = %s; t%s = %s; t; })", w.typeOf(in.Type()), whole, path, part)
}

var orderings = map[string]string{"monotonic": "RELAXED", "unordered": "RELAXED", "acquire": "ACQUIRE", "release": "RELEASE", "acq_rel": "ACQ_REL", "seq_cst": "SEQ_CST"}

func ordering(o ir.Ordering) string { return "__ATOMIC_" + orderings[o.String()] }

// place returns a pointer through which memory of any type may be accessed.
func (w *writer) place(in *ir.Instr, signed bool) string {
	t := in.AccessType()
	if w.layout.StoreSize(t) != w.layout.AllocSize(t) || t.Scalar().Bits%8 != 0 {
		w.refuse("an access with padding")
	}
	name, volatile := w.spell(t, signed), ""
	align := max(in.Align, 1)
	if in.Flags.Has(ir.Volatile) {
		volatile = "volatile "
	}
	loose := w.define(fmt.Sprintf("%s_at%d", name, align), fmt.Sprintf("%s __attribute__((may_alias, aligned(%d)))", name, align))
	return fmt.Sprintf("(%s%s *)%s", volatile, loose, w.value(in.Pointer()))
}

func (w *writer) access(in *ir.Instr) string {
	switch in.Op {
	case ir.Alloca:
		w.line("  _Alignas(%d) char room_%s[%d * %s];", max(in.Align, 1), w.name(in), w.layout.AllocSize(in.ElemType), w.count(in))
		return "room_" + w.name(in)
	case ir.Load:
		return "*" + w.place(in, false)
	case ir.Store:
		return "*" + w.place(in, false) + " = " + w.value(in.Arg(0))
	case ir.GetElementPtr:
		return w.address(in)
	case ir.AtomicRMW:
		name := in.Atomic.RMW.String()
		builtin := "fetch_" + strings.TrimLeft(name, "uf")
		if name == "xchg" {
			builtin = "exchange_n"
		}
		return fmt.Sprintf("__atomic_%s(%s, %s, %s)", builtin, w.place(in, name == "min" || name == "max"), w.value(in.Arg(1)), ordering(in.Atomic.Ordering))
	case ir.CmpXchg:
		return fmt.Sprintf("({ %s t = {%s}; t.m1 = __atomic_compare_exchange_n(%s, &t.m0, %s, 0, %s, %s); t; })",
			w.typeOf(in.Type()), w.value(in.Arg(1)), w.place(in, false), w.value(in.Arg(2)), ordering(in.Atomic.Ordering), ordering(in.Atomic.Failure))
	}
	return w.refuse(in.Op.String())
}

func (w *writer) count(alloca *ir.Instr) string {
	if len(alloca.Args()) == 0 {
		return "1"
	}
	return w.value(alloca.Arg(0))
}

func (w *writer) address(in *ir.Instr) string {
	text, t := w.value(in.Arg(0)), in.ElemType
	for i, index := range in.Args()[1:] {
		bits, isConst := ir.BitsOf(index)
		switch {
		case i > 0 && t.Kind == ir.StructKind:
			text, t = fmt.Sprint(text, " + ", w.layout.FieldOffset(t, int(bits.Uint64()))), t.Member(int(bits.Uint64()))
			continue
		case i > 0:
			t = t.Elem
		}
		if size := int64(w.layout.AllocSize(t)); isConst {
			text += fmt.Sprint(" + ", bits.Int64()*size)
		} else {
			text += fmt.Sprintf(" + (long)%s * %d", w.operand(index, true), size)
		}
	}
	return text
}
