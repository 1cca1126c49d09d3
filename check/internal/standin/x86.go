package standin

import (
	"regexp"

	"github.com/irrefute/irrefute/ir"
)

// x86Name finds the operation between the instruction set and the suffixes
// that only repeat the types.
var x86Name = regexp.MustCompile(`^llvm\.x86\.(?:sse2?|ssse3|sse41|avx2?|avx512)\.(.+?)(?:\.(?:[bwdq]|p[sd]|[qhsd]i|[sd]f))?(?:\.(?:128|256|512))?$`)

// laneBits is the size of the parts within which wide instructions move data.
const laneBits = 128

func x86Model(name string) model {
	found := x86Name.FindStringSubmatch(name)
	if found == nil {
		return model{}
	}
	switch op := found[1]; op {
	case "psll", "psrl", "psra", "psllv", "psrlv", "psrav":
		return model{"vvv", shift(op)}
	case "pslli", "psrli", "psrai":
		return model{"viv", shift(op)}
	case "phadd", "phsub", "phadd.sw", "phsub.sw":
		return model{"vvv", horizontal(op)}
	case "packsswb", "packssdw", "packuswb", "packusdw":
		return model{"vvv", pack(op[4] == 's')}
	case "pternlog":
		return model{"vvviv", ternaryLogic}
	case "pblendvb", "blendvps", "blendvpd", "blendv":
		return model{"vvvv", func(b body) ir.Value { return b.Select(b.signs(b.args[2]), b.args[1], b.args[0]) }}
	case "movmsk", "pmovmskb":
		return model{"vi", signMask}
	case "vpermi2var":
		return model{"vvvv", permuteTwo}
	default:
		return model{"vvv", map[string]func(body) ir.Value{
			"pavg": average, "psign": applySign, "pshuf": shuffleBytes, "vpermilvar": permuteInLanes,
			"permvar": permute, "permd": permute, "permps": permute,
			"pmulh": multiplyHigh(ir.SExt), "pmulhu": multiplyHigh(ir.ZExt), "pmul.hr.sw": multiplyRounded,
			"pmadd.wd": multiplyAdd(ir.SExt), "pmaddw": multiplyAdd(ir.SExt),
			"pmadd.ub.sw": multiplyAdd(ir.ZExt), "pmaddubs": multiplyAdd(ir.ZExt),
		}[op]}
	}
}

// shift gives zeros, or the sign, for a count of the width or more.
func shift(name string) func(body) ir.Value {
	return func(b body) ir.Value {
		x, count := b.args[0], b.args[1]
		n, bits := x.Type().Len, x.Type().Elem.Bits
		switch name[4:] {
		case "":
			count = b.splat(b.ExtractElement(b.Cast(ir.BitCast, count, ir.Vector(2, ir.I64)), ir.Zero(ir.I32)), n)
		case "i":
			count = b.splat(count, n)
		}
		near := b.test(ir.ULT, count, bits)
		count = b.resize(ir.ZExt, b.Select(near, count, ir.ConstInt(count.Type(), int64(bits-1))), bits)
		op := map[string]ir.Opcode{"psll": ir.Shl, "psrl": ir.LShr, "psra": ir.AShr}[name[:4]]
		if op == ir.AShr {
			return b.Binary(op, x, count)
		}
		return b.Binary(ir.And, b.Binary(op, x, count), b.resize(ir.SExt, near, bits))
	}
}

// interleave returns, for each 128-bit lane, every step-th element of x's from
// the first on, and then the same of y's.
func (b body) interleave(x, y ir.Value, perLane, first, step int) ir.Value {
	n, half := x.Type().Len, perLane/step
	return b.pick(x, y, 2*n/step, func(i int) int {
		return i/half%2*n + i/(2*half)*perLane + i%half*step + first
	})
}

func horizontal(name string) func(body) ir.Value {
	return func(b body) ir.Value {
		perLane := max(laneBits/b.result.Elem.Bits, 2)
		x, y := b.interleave(b.args[0], b.args[1], perLane, 0, 2), b.interleave(b.args[0], b.args[1], perLane, 1, 2)
		switch name {
		case "phadd":
			return b.Binary(ir.Add, x, y)
		case "phsub":
			return b.Binary(ir.Sub, x, y)
		case "phadd.sw":
			return b.Intrinsic(ir.SAddSat, x.Type(), x, y)
		}
		return b.Intrinsic(ir.SSubSat, x.Type(), x, y)
	}
}

func pack(signed bool) func(body) ir.Value {
	return func(b body) ir.Value {
		bits := b.result.Elem.Bits
		least, greatest := int64(0), int64(1)<<bits-1
		if signed {
			least, greatest = -1<<(bits-1), 1<<(bits-1)-1
		}
		x := b.interleave(b.args[0], b.args[1], max(laneBits/(2*bits), 1), 0, 1)
		x = b.Intrinsic(ir.SMax, x.Type(), x, ir.ConstInt(x.Type(), least))
		return b.resize(ir.ZExt, b.Intrinsic(ir.SMin, x.Type(), x, ir.ConstInt(x.Type(), greatest)), bits)
	}
}

// ternaryLogic looks each triple of bits up in the last operand.
func ternaryLogic(b body) ir.Value {
	var lookup func(depth, row int) ir.Value
	lookup = func(depth, row int) ir.Value {
		if depth == 3 {
			bit := b.resize(ir.ZExt, b.with(ir.LShr, b.args[3], row), 1)
			return b.splat(b.resize(ir.SExt, bit, b.result.Elem.Bits), b.result.Len)
		}
		set := b.Binary(ir.And, b.args[depth], lookup(depth+1, 2*row+1))
		return b.Binary(ir.Or, set, b.Binary(ir.And, b.with(ir.Xor, b.args[depth], -1), lookup(depth+1, 2*row)))
	}
	return lookup(0, 0)
}

func (b body) signs(x ir.Value) ir.Value {
	return b.test(ir.SLT, b.Cast(ir.BitCast, x, x.Type().WithScalar(ir.Int(x.Type().Elem.Bits))), 0)
}

func signMask(b body) ir.Value {
	return b.Resize(ir.ZExt, b.Cast(ir.BitCast, b.signs(b.args[0]), ir.Int(b.args[0].Type().Len)), b.result)
}

// widened returns the first two operands at twice their width.
func (b body) widened(first, second ir.Opcode) (x, y ir.Value) {
	bits := 2 * b.args[0].Type().Elem.Bits
	return b.resize(first, b.args[0], bits), b.resize(second, b.args[1], bits)
}

// halveUp returns (x + 1) / 2 in the result's width.
func (b body) halveUp(x ir.Value) ir.Value {
	return b.resize(ir.ZExt, b.with(ir.LShr, b.with(ir.Add, x, 1), 1), b.result.Elem.Bits)
}

func average(b body) ir.Value {
	x, y := b.widened(ir.ZExt, ir.ZExt)
	return b.halveUp(b.Binary(ir.Add, x, y))
}

func applySign(b body) ir.Value {
	y := b.args[1]
	return b.Binary(ir.Mul, b.args[0], b.Intrinsic(ir.SCmp, y.Type(), y, ir.Zero(y.Type())))
}

func multiplyHigh(ext ir.Opcode) func(body) ir.Value {
	return func(b body) ir.Value {
		x, y := b.widened(ext, ext)
		bits := b.result.Elem.Bits
		return b.resize(ir.ZExt, b.with(ir.LShr, b.Binary(ir.Mul, x, y), bits), bits)
	}
}

func multiplyRounded(b body) ir.Value {
	x, y := b.widened(ir.SExt, ir.SExt)
	return b.halveUp(b.with(ir.LShr, b.Binary(ir.Mul, x, y), b.result.Elem.Bits-2))
}

// multiplyAdd adds neighbouring products. With an unsigned first operand, the sum saturates.
func multiplyAdd(ext ir.Opcode) func(body) ir.Value {
	return func(b body) ir.Value {
		x, y := b.widened(ext, ir.SExt)
		p, n := b.Binary(ir.Mul, x, y), x.Type().Len/2
		even, odd := b.pick(p, p, n, func(i int) int { return 2 * i }), b.pick(p, p, n, func(i int) int { return 2*i + 1 })
		if ext == ir.ZExt {
			return b.Intrinsic(ir.SAddSat, even.Type(), even, odd)
		}
		return b.Binary(ir.Add, even, odd)
	}
}

// gather returns the elements of from that index names, each within its own
// group of that size.
func (b body) gather(from, index ir.Value, group int) ir.Value {
	index = b.with(ir.And, index, group-1)
	var all ir.Value = ir.Poison(b.result)
	for i := range b.result.Len {
		at := ir.ConstInt(ir.I32, int64(i))
		place := b.with(ir.Add, b.ExtractElement(index, at), i/group*group)
		all = b.InsertElement(all, b.ExtractElement(from, place), at)
	}
	return all
}

func shuffleBytes(b body) ir.Value {
	return b.Select(b.signs(b.args[1]), ir.Zero(b.result), b.gather(b.args[0], b.args[1], laneBits/8))
}

func permuteInLanes(b body) ir.Value {
	index, bits := b.args[1], b.result.Elem.Bits
	if bits == 64 {
		index = b.with(ir.LShr, index, 1)
	}
	return b.gather(b.args[0], index, max(laneBits/bits, 1))
}

func permute(b body) ir.Value { return b.gather(b.args[0], b.args[1], b.result.Len) }

func permuteTwo(b body) ir.Value {
	n := 2 * b.result.Len
	return b.gather(b.pick(b.args[0], b.args[2], n, func(i int) int { return i }), b.args[1], n)
}
