package learn

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// mostInstructions keeps a template within what a rule may hold.
const mostInstructions = 24

// template is an example with its types and integer constants taken out.
type template struct {
	inputs         []*value
	source, target []*value // instructions, each after its operands
	result         *value   // of the target
	classes        []*class // those that may vary, and that the source binds
	slots          []*slot
	// spelledOut is set if the source has an intrinsic that rules lack.
	spelledOut bool
}

// value is an input, an instruction, or a constant.
type value struct {
	name  string
	class *class
	lanes int // 0 for a scalar, and where the rule is lifted

	op        ir.Opcode
	pred      ir.Predicate
	flags     ir.Flags
	intrinsic ir.Intrinsic
	mask      []int
	args      []*value
	lone      bool // it has one use in the example

	slot    *slot
	literal *ir.Const // a constant that stays as it is
	origin  ir.Value
}

// slot is the place of an integer constant.
type slot struct {
	index    int
	class    *class
	example  num.Int
	inSource bool
	form     func() *term // unless nil, the only thing that it can be
}

// reader makes a template.
type reader struct {
	*template
	cut      []ir.Value // instructions of the source that count as inputs
	lifted   bool
	lane     int
	inSource bool
	values   map[ir.Value]*value
	twins    map[*ir.Instr]*ir.Instr // of the target's instructions, in the source
	names    map[string]bool
	err      error
}

// read also returns the instructions of the source that the target keeps.
func read(source, target *ir.Function, cut []ir.Value) (*template, []ir.Value, error) {
	var results [2]ir.Value
	for i, f := range []*ir.Function{source, target} {
		if len(f.Blocks) != 1 || f.Entry().Last().Op != ir.Ret || f.Result().IsVoid() {
			return nil, nil, fmt.Errorf("@%s must be one block that returns a value", f.Name)
		}
		results[i] = f.Entry().Last().Arg(0)
	}
	if source.Sig != target.Sig {
		return nil, nil, errors.New("the two functions have different types")
	}
	r := &reader{template: &template{}, cut: cut, values: map[ir.Value]*value{}, names: map[string]bool{"r": true}, inSource: true}
	r.twins = findTwins(source, target)
	r.lifted, r.lane = liftable(results[0], results[1])
	root := r.value(results[0])
	for i, p := range target.Params {
		r.values[p] = r.values[source.Params[i]]
	}
	r.inSource = false
	r.result = r.value(results[1])
	switch {
	case r.err != nil:
		return nil, nil, r.err
	case root.op == 0:
		return nil, nil, errors.New("the source computes nothing")
	case len(r.source)+len(r.target) > mostInstructions:
		return nil, nil, fmt.Errorf("the pair has more than %d instructions; reduce it first", mostInstructions)
	}
	if root.name = "r"; r.result.op != 0 {
		r.result.name = "r"
	}
	root.class.unite(r.result.class)
	r.settleClasses(r.lifted)
	var kept []ir.Value
	for _, v := range slices.Backward(r.target) {
		if in, ok := v.origin.(*ir.Instr); ok && r.twins[in] != nil {
			kept = append(kept, r.twins[in])
		}
	}
	return r.template, kept, nil
}

func operands(in *ir.Instr) []ir.Value {
	if in.Call != nil {
		return in.CallArgs()
	}
	return in.Args()
}

func findTwins(source, target *ir.Function) map[*ir.Instr]*ir.Instr {
	twins := map[*ir.Instr]*ir.Instr{}
	same := func(theirs, ours ir.Value) bool {
		switch v := theirs.(type) {
		case *ir.Instr:
			return twins[v] == ours
		case *ir.Param:
			return source.Params[v.Index()] == ours
		}
		return ir.SameValue(theirs, ours)
	}
	for in := range target.Instrs() {
		for old := range source.Instrs() {
			if in.Op == old.Op && in.Pred == old.Pred && in.Intrinsic() == old.Intrinsic() && in.Type() == old.Type() &&
				slices.Equal(in.Indices, old.Indices) && slices.EqualFunc(operands(in), operands(old), same) {
				twins[in] = old
			}
		}
	}
	return twins
}

// liftable reports whether the lanes never meet. If so, one lane stands for
// all: the first in which every constant is a number.
func liftable(roots ...ir.Value) (lifted bool, lane int) {
	var open []int
	for seen := map[ir.Value]bool{}; len(roots) > 0; roots = roots[1:] {
		if seen[roots[0]] {
			continue
		}
		seen[roots[0]] = true
		switch v := roots[0].(type) {
		case *ir.Const:
			for i, elem := range v.Elems {
				if _, ok := ir.BitsOf(elem); !ok {
					open = append(open, i)
				}
			}
		case *ir.Instr:
			if v.Op == ir.ExtractElement || v.Op == ir.InsertElement || v.Op == ir.ShuffleVector ||
				v.Op == ir.BitCast && !ir.SameShape(v.Type(), v.Arg(0).Type()) {
				return false, 0
			}
			roots = append(roots, operands(v)...)
		}
	}
	for slices.Contains(open, lane) {
		lane++
	}
	return true, lane
}

func (r *reader) fail(format string, args ...any) *value {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
	return &value{class: &class{example: ir.I1}}
}

var notWord, symbolName = regexp.MustCompile(`\W`), regexp.MustCompile(`^C\d*$`)

func (r *reader) newValue(name string, t *ir.Type) *value {
	v := &value{name: notWord.ReplaceAllString(name, "_"), class: &class{example: t.Scalar()}}
	for n := 1; v.name == "" || r.names[v.name] || symbolName.MatchString(v.name); n++ {
		v.name = fmt.Sprint("v", n)
	}
	if r.names[v.name] = true; t.IsVector() && !r.lifted {
		v.lanes = t.Len
	}
	return v
}

func (r *reader) value(from ir.Value) *value {
	if v := r.values[from]; v != nil {
		return v
	}
	t := from.Type()
	if !t.Scalar().IsInt() && !slices.Contains(floats, t.Scalar()) || t.Scalable && !r.lifted {
		return r.fail("a rule cannot be learnt for the type %s", t)
	}
	in, isInstr := from.(*ir.Instr)
	param, isParam := from.(*ir.Param)
	var v *value
	switch {
	case isInstr && !r.inSource && slices.Contains(r.cut, ir.Value(r.twins[in])) && r.values[r.twins[in]] != nil:
		return r.values[r.twins[in]]
	case isInstr && !slices.Contains(r.cut, from):
		v = r.instruction(in)
	case isInstr:
		v = r.newValue(in.Name, t)
		r.inputs = append(r.inputs, v)
	case isParam && r.inSource:
		v = r.newValue(param.Name, t)
		r.inputs = append(r.inputs, v)
	case isParam:
		return r.fail("the target reads argument %d, and the source does not", param.Index()+1)
	default:
		return r.constant(from, false)
	}
	v.origin, r.values[from] = from, v
	return v
}

func (r *reader) constant(from ir.Value, literal bool) *value {
	c, ok := from.(*ir.Const)
	if !ok {
		return r.fail("a rule cannot name a global")
	}
	v := &value{class: &class{example: c.Ty.Scalar()}}
	if c.Ty.IsVector() && !r.lifted {
		v.lanes = c.Ty.Len
	} else if c.Kind == ir.AggregateConst {
		c, _ = c.Elems[min(r.lane, len(c.Elems)-1)].(*ir.Const)
	}
	bits, isNumber := ir.BitsOf(c)
	switch {
	case c != nil && c.Kind == ir.PoisonConst:
		v.literal = c
	case !isNumber:
		return r.fail("a rule cannot hold a constant with undef, with an address, or with lanes that differ and meet")
	case literal || v.class.example.IsFloat():
		v.literal = ir.ConstBits(v.class.example, bits)
		if v.class.fixed = literal || !inEveryFormat(v.literal); literalText(v.literal) == "" {
			return r.fail("a rule cannot hold an infinity or a NaN")
		}
	default:
		v.slot = &slot{index: len(r.slots), class: v.class, example: bits, inSource: r.inSource}
		r.slots = append(r.slots, v.slot)
	}
	return v
}

func (r *reader) instruction(in *ir.Instr) *value {
	if in.Op == ir.ExtractValue {
		return r.overflow(in)
	}
	switch id := in.Intrinsic(); {
	case in.Op == ir.Call && id.IsPure() && !id.IsInexact() && id != ir.VScale:
	case in.Op.IsBinary() || in.Op.IsCast():
	case !slices.Contains([]ir.Opcode{ir.ICmp, ir.FCmp, ir.Select, ir.FNeg, ir.Freeze, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector}, in.Op):
		return r.fail("a rule cannot hold this %s", in.Op)
	}
	var args []*value
	for i, arg := range operands(in) {
		_, isConstant := arg.(*ir.Const)
		isIndex := i == len(in.Args())-1 && (in.Op == ir.ExtractElement || in.Op == ir.InsertElement)
		switch twin := r.values[r.twins[in]]; {
		case isConstant && twin != nil && twin.op != 0:
			args = append(args, twin.args[i])
		case isConstant:
			args = append(args, r.constant(arg, isIndex || in.Intrinsic().IsImmediate(i)))
		case isIndex && arg.Type() != ir.I64:
			return r.fail("the index of a lane must be a constant or an i64")
		default:
			args = append(args, r.value(arg))
		}
	}
	v := r.newValue(in.Name, in.Type())
	v.pred, v.flags, v.intrinsic, v.mask, v.lone = in.Pred, in.Flags, in.Intrinsic(), in.Indices, len(in.Uses()) == 1
	return r.add(v, in.Op, args...)
}

// add finishes an instruction, and unites the classes that must be one type.
func (r *reader) add(v *value, op ir.Opcode, args ...*value) *value {
	v.op, v.args = op, args
	switch {
	case op.IsCast():
	case op == ir.ICmp || op == ir.FCmp || v.intrinsic == ir.SCmp || v.intrinsic == ir.UCmp:
		args[0].class.unite(args[1].class)
		v.class.find().fixed = v.class.find().fixed || op != ir.Call
	default:
		for i, arg := range args {
			if op == ir.Select && i == 0 {
				arg.class.find().fixed = true
			} else if arg.class.example == v.class.example && !v.intrinsic.IsImmediate(i) {
				v.class.unite(arg.class)
			}
		}
	}
	if r.inSource {
		r.source = append(r.source, v)
	} else {
		r.target = append(r.target, v)
	}
	return v
}

// overflow spells out a part of the result of an llvm.*.with.overflow, since rules have no structs.
func (r *reader) overflow(in *ir.Instr) *value {
	call, _ := in.Arg(0).(*ir.Instr)
	if call == nil || call.Intrinsic() < ir.SAddOverflow || call.Intrinsic() > ir.UMulOverflow {
		return r.fail("a rule cannot hold this %s", in.Op)
	}
	r.spelledOut = r.spelledOut || r.inSource
	kind := call.Intrinsic() - ir.SAddOverflow
	op, signed, t := []ir.Opcode{ir.Add, ir.Sub, ir.Mul}[kind/2], kind%2 == 0, call.Arg(0).Type()
	x, y := r.value(call.Arg(0)), r.value(call.Arg(1))
	if x.class.unite(y.class); in.Indices[0] == 0 {
		return r.add(r.newValue(in.Name, t), op, x, y)
	}
	wide := &class{example: ir.Int(2 * t.Scalar().Bits), from: x.class, times: 2}
	step := func(name string, op ir.Opcode, args ...*value) *value {
		v := r.newValue(name, t.WithScalar(wide.example))
		v.class = wide
		return r.add(v, op, args...)
	}
	constant := func(form func(number) *term) *value {
		s := &slot{index: len(r.slots), class: wide, form: func() *term { return form(widthOf(x.class)) }}
		r.slots = append(r.slots, s)
		return &value{class: wide, lanes: x.lanes, slot: s}
	}
	extend := map[bool]ir.Opcode{false: ir.ZExt, true: ir.SExt}[signed]
	exact := step("exact", op, step("left", extend, x), step("right", extend, y))
	if signed {
		exact = step("biased", ir.Add, exact, constant(func(w number) *term { return powerOf(w.plus(-1), wide) }))
	}
	v := r.newValue(in.Name, in.Type())
	v.pred = ir.UGT
	return r.add(v, ir.ICmp, exact, constant(func(w number) *term { return mask.of(w.in(wide)) }))
}
