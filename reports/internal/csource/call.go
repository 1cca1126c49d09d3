package csource

import (
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// builtins says how C writes an intrinsic. $1 is its first operand and #1 the same as
// a signed number; $W is the width of its result.
var builtins = map[string]string{
	"abs": "__builtin_elementwise_abs(#1)", "fabs": "__builtin_elementwise_abs($1)",
	"smin": "__builtin_elementwise_min(#1, #2)", "umin": "__builtin_elementwise_min($1, $2)", "minnum": "__builtin_elementwise_min($1, $2)",
	"smax": "__builtin_elementwise_max(#1, #2)", "umax": "__builtin_elementwise_max($1, $2)", "maxnum": "__builtin_elementwise_max($1, $2)",
	"scmp": "(#1 > #2) - (#1 < #2)", "ucmp": "($1 > $2) - ($1 < $2)",
	"ctpop": "__builtin_elementwise_popcount($1)", "ctlz": "__builtin_clzg($1, $W)", "cttz": "__builtin_ctzg($1, $W)", "bswap": "__builtin_bswap$W($1)",
	"fshl": "__builtin_elementwise_fshl($1, $2, $3)", "fshr": "__builtin_elementwise_fshr($1, $2, $3)",
	"sadd.sat": "__builtin_elementwise_add_sat(#1, #2)", "uadd.sat": "__builtin_elementwise_add_sat($1, $2)",
	"ssub.sat": "__builtin_elementwise_sub_sat(#1, #2)", "usub.sat": "__builtin_elementwise_sub_sat($1, $2)",
	"is.fpclass": "__builtin_isfpclass($1, $2)", "ldexp": "__builtin_elementwise_ldexp($1, #2)",
	"vector.reduce.smin": "__builtin_reduce_min(#1)", "vector.reduce.umin": "__builtin_reduce_min($1)",
	"vector.reduce.smax": "__builtin_reduce_max(#1)", "vector.reduce.umax": "__builtin_reduce_max($1)",
	"memcpy": "__builtin_memcpy($1, $2, $3)", "memmove": "__builtin_memmove($1, $2, $3)", "memset": "__builtin_memset($1, $2, $3)",
	"assume": "__builtin_assume($1)", "expect": "__builtin_expect($1, $2)", "lifetime.start": "(void)0", "lifetime.end": "(void)0",
	"ptrmask": "(__UINTPTR_TYPE__)$1 & $2",
}

func (w *writer) call(in *ir.Instr) string {
	var args, words []string
	for i, arg := range in.CallArgs() {
		args = append(args, w.value(arg))
		words = append(words, fmt.Sprint("$", i+1), args[i], fmt.Sprint("#", i+1), w.signed(arg))
	}
	callee, t := in.CalledFunction(), in.Type()
	if callee == nil {
		return w.refuse("an indirect call")
	} else if !callee.IsIntrinsic() {
		return fmt.Sprintf("%s(%s)", w.name(callee), strings.Join(args, ", "))
	}
	name := strings.TrimPrefix(in.Intrinsic().String(), "llvm.")
	text, listed := builtins[name]
	if (name == "ctlz" || name == "cttz") && args[1] == w.value(ir.ConstBool(true)) {
		text = strings.Replace(text, ", $W", "", 1)
	} else if operation, ok := strings.CutSuffix(name, ".with.overflow"); ok {
		operands := map[bool]string{true: "#1, #2", false: "$1, $2"}[name[0] == 's']
		text = fmt.Sprintf("({ %s t; _Bool over = __builtin_%s_overflow(%s, &t); (%s){t, over}; })", w.spell(t.Member(0), name[0] == 's'), operation[1:], operands, w.typeOf(t))
	} else if operation, ok := strings.CutPrefix(name, "vector.reduce."); ok && !listed {
		text = "__builtin_reduce_" + operation + "($1)"
	} else if !listed {
		text = fmt.Sprintf("__builtin_elementwise_%s(%s)", name, strings.Join(args, ", "))
	}
	text = strings.NewReplacer(append(words, "$W", fmt.Sprint(t.Scalar().Bits))...).Replace(text)
	if t.IsVoid() || t.IsAggregate() {
		return text
	}
	return w.convert(text, t, false)
}

func (w *writer) signed(v ir.Value) string {
	if v.Type().Scalar().IsInt() {
		return w.operand(v, true)
	}
	return w.value(v)
}
