package helper

import (
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir/num"
)

// floatModes has GCC's names for the formats.
func floatModes() map[string]num.Float {
	return map[string]num.Float{
		"hf": num.Half.Float(), "bf": num.BFloat.Float(), "sf": num.Single.Float(), "df": num.Double.Float(),
		"xf": num.Extended, "tf": num.Quad,
	}
}

func float(f num.Float) machine.Param {
	switch {
	case f.Width() == 16:
		return machine.Param{Class: machine.Half, Bits: 16, Extend: machine.ZeroExtend}
	case f == num.Extended:
		return machine.Param{Class: machine.X87, Bits: f.Width()}
	case f == num.Quad:
		return machine.Param{Class: machine.Quad, Bits: f.Width()}
	}
	return machine.Param{Class: machine.Float, Bits: f.Width()}
}

func (c *Call) arg(i int) uint64 { return c.Args[i].Uint64() }

// addWord adds a helper whose result fits in a word.
func (l Library) addWord(name string, run func(*Call) uint64, result machine.Param, params ...machine.Param) {
	l.add(name, func(c *Call) num.Int { return num.FromUint(result.Bits, run(c)) }, result, params...)
}

func (l Library) addUnary(name string, f num.Float, op func(x num.Int) num.Int) {
	l.add(name, func(c *Call) num.Int { return op(c.Args[0]) }, float(f), float(f))
}

func (l Library) addBinary(name string, f num.Float, op func(x, y num.Int) num.Int) {
	l.add(name, func(c *Call) num.Int { return op(c.Args[0], c.Args[1]) }, float(f), float(f), float(f))
}

func (l Library) addSoftFloat() {
	for mode, f := range floatModes() {
		for name, op := range map[string]func(x, y num.Int) num.Int{"add": f.Add, "sub": f.Sub, "mul": f.Mul, "div": f.Div} {
			l.addBinary("__"+name+mode+"3", f, op)
		}
		l.addComparisons(mode, f)
		for fromMode, from := range floatModes() {
			verb := "__trunc"
			if from.Width() < f.Width() {
				verb = "__extend"
			}
			l.add(verb+fromMode+mode+"2", func(c *Call) num.Int { return machine.Convert(f, from, c.Args[0]) }, float(f), float(from))
		}
		for intMode, bits := range integerModes() {
			for signed, names := range map[bool][2]string{true: {"__float", "__fix"}, false: {"__floatun", "__fixuns"}} {
				l.add(names[0]+intMode+mode, func(c *Call) num.Int { return f.FromInt(c.Args[0], signed) }, float(f), integer(bits))
				l.add(names[1]+mode+intMode, func(c *Call) num.Int {
					nearest, _ := f.ToInt(c.Args[0], bits, signed)
					return nearest
				}, integer(bits), float(f))
			}
		}
	}
	l.add("__gnu_h2f_ieee", l["__extendhfsf2"].Run, float(num.Single.Float()), integer(16))
	l.add("__gnu_f2h_ieee", l["__truncsfhf2"].Run, integer(16), float(num.Single.Float()))
}

// addComparisons adds functions that give -1, 0 or 1, and differ in what they give for a NaN.
func (l Library) addComparisons(mode string, f num.Float) {
	for name, unordered := range map[string]int64{"eq": 1, "ne": 1, "lt": 1, "le": 1, "gt": -1, "ge": -1} {
		results := map[num.Order]int64{num.Less: -1, num.Equal: 0, num.Greater: 1, num.Unordered: unordered}
		l.addWord("__"+name+mode+"2", func(c *Call) uint64 { return uint64(results[f.Compare(c.Args[0], c.Args[1])]) }, integer(32), float(f), float(f))
	}
	l.addWord("__unord"+mode+"2", func(c *Call) uint64 {
		return num.FromBool(f.Compare(c.Args[0], c.Args[1]) == num.Unordered).Uint64()
	}, integer(32), float(f), float(f))
}

func (l Library) addMath(longBits int, longDouble num.Float) {
	forms := map[string]num.Float{"f": num.Single.Float(), "": num.Double.Float(), "f128": num.Quad}
	if longDouble != 0 {
		forms["l"] = longDouble
	}
	for suffix, f := range forms {
		t := float(f)
		l.addRounding(suffix, f, longBits)
		l.addExtremes(suffix, f)
		l.addBinary("fmod"+suffix, f, f.Rem)
		l.addBinary("copysign"+suffix, f, func(x, y num.Int) num.Int { return f.WithSign(x, y.Negative()) })
		l.addUnary("fabs"+suffix, f, f.Abs)
		l.addUnary("sqrt"+suffix, f, f.Sqrt)
		l.add("fma"+suffix, func(c *Call) num.Int { return f.FMA(c.Args[0], c.Args[1], c.Args[2]) }, t, t, t, t)
		l.add("ldexp"+suffix, func(c *Call) num.Int { return f.Ldexp(c.Args[0], c.Args[1].Int64()) }, t, t, integer(32))
		l.add("frexp"+suffix, func(c *Call) num.Int {
			fraction, exponent := f.Frexp(c.Args[0])
			c.store(1, num.FromInt(32, int64(exponent)))
			return fraction
		}, t, t, integer(longBits))
	}
}

func (l Library) addRounding(suffix string, f num.Float, longBits int) {
	for name, how := range map[string]num.Rounding{
		"floor": num.Down, "ceil": num.Up, "trunc": num.TowardZero, "round": num.NearestAway,
		"roundeven": num.NearestEven, "rint": num.NearestEven, "nearbyint": num.NearestEven,
	} {
		l.addUnary(name+suffix, f, func(x num.Int) num.Int { return f.Round(x, how) })
		if name != "round" && name != "rint" {
			continue
		}
		for prefix, bits := range map[string]int{"l": longBits, "ll": 64} {
			l.add(prefix+name+suffix, func(c *Call) num.Int {
				nearest, _ := f.ToInt(f.Round(c.Args[0], how), bits, true)
				return nearest
			}, integer(bits), float(f))
		}
	}
}

// addExtremes adds the minima and maxima, which all put -0 below +0.
func (l Library) addExtremes(suffix string, f num.Float) {
	for name, side := range map[string]num.Order{"fmin": num.Less, "fmax": num.Greater} {
		withNaN := func(x, y num.Int) num.Int {
			switch found := f.Compare(x, y); {
			case found == num.Unordered:
				return f.NaN()
			case found == side || found == num.Equal && x.Negative() == (side == num.Less):
				return x
			}
			return y
		}
		number := func(x, y num.Int) num.Int {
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
