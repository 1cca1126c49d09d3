package helper

import (
	"math"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir/num"
)

// floatModes has GCC's names for the formats.
func floatModes() map[string]num.Format {
	return map[string]num.Format{"hf": num.Half, "bf": num.BFloat, "sf": num.Single, "df": num.Double}
}

func float(f num.Format) machine.Param {
	if f.Width() == 16 {
		return machine.Param{Class: machine.Half, Bits: 16, Extend: machine.ZeroExtend}
	}
	return machine.Param{Class: machine.Float, Bits: f.Width()}
}

func (c *Call) arg(i int) uint64 { return c.Args[i].Uint64() }

// addWord adds a helper whose result fits in a word.
func (l Library) addWord(name string, run func(*Call) uint64, result machine.Param, params ...machine.Param) {
	l.add(name, func(c *Call) num.Int { return num.FromUint(result.Bits, run(c)) }, result, params...)
}

func (l Library) addBinary(name string, f num.Format, op func(x, y uint64) uint64) {
	l.addWord(name, func(c *Call) uint64 { return op(c.arg(0), c.arg(1)) }, float(f), float(f), float(f))
}

func (l Library) addSoftFloat() {
	for mode, f := range floatModes() {
		for name, op := range map[string]func(x, y uint64) uint64{"add": f.Add, "sub": f.Sub, "mul": f.Mul, "div": f.Div} {
			l.addBinary("__"+name+mode+"3", f, op)
		}
		l.addComparisons(mode, f)
		for fromMode, from := range floatModes() {
			verb := "__trunc"
			if from.Width() < f.Width() {
				verb = "__extend"
			}
			l.addWord(verb+fromMode+mode+"2", func(c *Call) uint64 { return convert(f, from, c.arg(0)) }, float(f), float(from))
		}
		for intMode, bits := range integerModes() {
			for signed, names := range map[bool][2]string{true: {"__float", "__fix"}, false: {"__floatun", "__fixuns"}} {
				l.addWord(names[0]+intMode+mode, func(c *Call) uint64 { return f.FromInt(c.Args[0], signed) }, float(f), integer(bits))
				l.add(names[1]+mode+intMode, func(c *Call) num.Int {
					nearest, _ := f.ToInt(c.arg(0), bits, signed)
					return nearest
				}, integer(bits), float(f))
			}
		}
	}
	l.add("__gnu_h2f_ieee", l["__extendhfsf2"].Run, float(num.Single), integer(16))
	l.add("__gnu_f2h_ieee", l["__truncsfhf2"].Run, integer(16), float(num.Single))
}

// addComparisons adds functions that give -1, 0 or 1, and differ in what they give for a NaN.
func (l Library) addComparisons(mode string, f num.Format) {
	for name, unordered := range map[string]int64{"eq": 1, "ne": 1, "lt": 1, "le": 1, "gt": -1, "ge": -1} {
		results := map[num.Order]int64{num.Less: -1, num.Equal: 0, num.Greater: 1, num.Unordered: unordered}
		l.addWord("__"+name+mode+"2", func(c *Call) uint64 { return uint64(results[f.Compare(c.arg(0), c.arg(1))]) }, integer(32), float(f), float(f))
	}
	l.addWord("__unord"+mode+"2", func(c *Call) uint64 {
		return num.FromBool(f.Compare(c.arg(0), c.arg(1)) == num.Unordered).Uint64()
	}, integer(32), float(f), float(f))
}

// convert keeps as much of a NaN as fits, and does not quiet it: backends
// carry half in float registers, and a mere move must keep every bit.
func convert(to, from num.Format, x uint64) uint64 {
	if !from.IsNaN(x) {
		return to.Convert(from, x)
	}
	payload := x << (64 - from.FractionBits()) >> (64 - to.FractionBits())
	if payload == 0 {
		payload = to.QuietBit()
	}
	if x&from.SignBit() != 0 {
		payload |= to.SignBit()
	}
	return to.Inf() | payload
}

func (l Library) addMath(longBits int) {
	for suffix, f := range map[string]num.Format{"f": num.Single, "": num.Double} {
		t := float(f)
		l.addRounding(suffix, f, longBits)
		l.addExtremes(suffix, f)
		l.addBinary("fmod"+suffix, f, f.Rem)
		l.addBinary("copysign"+suffix, f, func(x, y uint64) uint64 { return f.Abs(x) | y&f.SignBit() })
		l.addWord("fabs"+suffix, func(c *Call) uint64 { return f.Abs(c.arg(0)) }, t, t)
		l.addWord("sqrt"+suffix, func(c *Call) uint64 { return f.Sqrt(c.arg(0)) }, t, t)
		l.addWord("fma"+suffix, func(c *Call) uint64 { return f.FMA(c.arg(0), c.arg(1), c.arg(2)) }, t, t, t, t)
		l.addWord("ldexp"+suffix, func(c *Call) uint64 { return f.Ldexp(c.arg(0), c.Args[1].Int64()) }, t, t, integer(32))
		l.addWord("frexp"+suffix, func(c *Call) uint64 {
			fraction, exponent := math.Frexp(f.Float64(c.arg(0)))
			c.store(1, num.FromInt(32, int64(exponent)))
			return f.FromFloat64(fraction)
		}, t, t, integer(longBits))
	}
}

func (l Library) addRounding(suffix string, f num.Format, longBits int) {
	for name, round := range map[string]func(float64) float64{
		"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "round": math.Round,
		"roundeven": math.RoundToEven, "rint": math.RoundToEven, "nearbyint": math.RoundToEven,
	} {
		rounded := func(c *Call) uint64 { return f.FromFloat64(round(f.Float64(c.arg(0)))) }
		l.addWord(name+suffix, rounded, float(f), float(f))
		if name != "round" && name != "rint" {
			continue
		}
		for prefix, bits := range map[string]int{"l": longBits, "ll": 64} {
			l.add(prefix+name+suffix, func(c *Call) num.Int {
				nearest, _ := f.ToInt(rounded(c), bits, true)
				return nearest
			}, integer(bits), float(f))
		}
	}
}

// addExtremes adds the minima and maxima, which all put -0 below +0.
func (l Library) addExtremes(suffix string, f num.Format) {
	for name, pick := range map[string]func(x, y float64) float64{
		"fmin": func(x, y float64) float64 { return min(x, y) },
		"fmax": func(x, y float64) float64 { return max(x, y) },
	} {
		withNaN := func(x, y uint64) uint64 { return f.FromFloat64(pick(f.Float64(x), f.Float64(y))) }
		number := func(x, y uint64) uint64 {
			if f.IsNaN(x) {
				x = y
			} else if f.IsNaN(y) {
				y = x
			}
			return withNaN(x, y)
		}
		l.addBinary(name+suffix, f, number)
		l.addBinary(name+"imum_num"+suffix, f, number)
		l.addBinary(name+"imum"+suffix, f, withNaN)
	}
}
