package runs

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// formatFloat writes the shortest decimal that reads back as the same float. A NaN
// has its encoding too, and an x86_fp80 that is not canonical has only that.
func formatFloat(t *ir.Type, bits num.Int) string {
	f, _ := t.Float()
	switch {
	case !f.IsCanonical(bits):
		return fmt.Sprintf("0x%020X", bits.Big())
	case f.IsNaN(bits):
		return fmt.Sprintf("nan(0x%X)", bits.Big())
	case f.IsInf(bits) && bits.Negative():
		return "-inf"
	case f.IsInf(bits):
		return "inf"
	}
	v := f.Big(bits)
	if v.IsInt() && math.Abs(f.Float64(bits)) < 1e9 {
		return v.Text('f', 1)
	}
	for digits := 0; ; digits++ {
		text := v.Text('e', digits)
		if back, err := ParseFloat(f, text); err != nil || !back.Eq(bits) {
			continue
		}
		// The exponent decides between the two forms as it does for Go's shortest %g.
		exponent, _ := strconv.Atoi(text[strings.IndexByte(text, 'e')+1:])
		if exponent < -4 || exponent >= 6 {
			return text
		}
		return v.Text('f', max(digits-exponent, 0))
	}
}

// ParseFloat accepts a decimal, inf, nan, and an encoding as 0x... or nan(0x...).
func ParseFloat(f num.Float, word string) (num.Int, error) {
	encoding := strings.TrimSuffix(strings.TrimPrefix(word, "nan("), ")")
	if strings.HasPrefix(encoding, "0x") && !strings.Contains(encoding, "p") {
		return ParseInt(f.Width(), encoding)
	}
	bad := errors.New("it is not a number in range")
	v, err := strconv.ParseFloat(word, 64)
	if _, narrow := f.Word(); narrow && err == nil || err == nil && (math.IsNaN(v) || math.IsInf(v, 0)) {
		return f.FromFloat64(v), nil
	} else if narrow || errors.Is(err, strconv.ErrSyntax) {
		return num.Int{}, bad
	}
	exact, ok := new(big.Rat).SetString(word)
	if !ok {
		return num.Int{}, bad
	}
	bits := f.WithSign(f.FromRat(exact), math.Signbit(v))
	if f.IsInf(bits) {
		return num.Int{}, bad
	}
	return bits, nil
}

// ParseInt accepts whatever fits the width as a signed or as an unsigned number.
func ParseInt(width int, word string) (num.Int, error) {
	base := 10
	if strings.ContainsAny(word, "xXbB") {
		base = 0
	}
	v, ok := new(big.Int).SetString(word, base)
	if !ok {
		return num.Int{}, errors.New("it is not an integer")
	}
	bits := num.FromBig(width, v)
	if bits.Big().Cmp(v) != 0 && bits.SignedBig().Cmp(v) != 0 {
		return num.Int{}, errors.New("it does not fit")
	}
	return bits, nil
}
