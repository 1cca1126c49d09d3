package fuzz

import (
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// census counts instructions by operation, and by kind of type or flag.
type census map[usage]int

type usage struct {
	op        ir.Opcode
	intrinsic ir.Intrinsic
	kind      string   // of type; or
	flag      ir.Flags // one flag
}

func (c census) add(f *ir.Function) {
	for in := range f.Instrs() {
		key := usage{op: in.Op, intrinsic: in.Intrinsic()}
		for flag := range in.Flags.All() {
			c[usage{op: key.op, intrinsic: key.intrinsic, flag: flag}]++
		}
		t := in.Type()
		if (t.IsVoid() || in.Op == ir.ICmp || in.Op == ir.FCmp) && len(in.Args()) > 0 {
			t = in.Arg(0).Type()
		}
		key.kind = typeKind(t.Scalar())
		c[key]++
		if t.IsVector() {
			key.kind = typeKind(t)
			c[key]++
		}
	}
}

func typeKind(t *ir.Type) string {
	switch {
	case t.IsVector() && t.Scalable:
		return "scalable"
	case t.IsVector():
		return "vector"
	case t.IsAggregate():
		return "aggregate"
	case t.IsPointer():
		return "ptr"
	case t.IsFloat():
		return [...]string{"half", "bfloat", "float", "double", "wide float"}[min(t.Kind-ir.HalfKind, 4)]
	case !t.IsInt():
		return "void"
	case t.Bits == 1:
		return "i1"
	case t.Bits > 64:
		return "wide"
	case t.Bits < 8 || t.Bits&(t.Bits-1) != 0:
		return "odd"
	}
	return "i8–i64"
}

func (c census) merge(other census) {
	for key, n := range other {
		c[key] += n
	}
}

// table returns the counts as a campaign's record has them.
func (c census) table() map[string]map[string]int {
	table := map[string]map[string]int{}
	for key, n := range c {
		row, column := key.op.String(), key.kind
		if key.intrinsic != ir.NoIntrinsic {
			row = key.intrinsic.String()
		}
		if key.flag != 0 {
			column = "+" + strings.Fields(key.flag.String())[0]
		}
		if table[row] == nil {
			table[row] = map[string]int{}
		}
		table[row][column] += n
	}
	return table
}
