package scalar

// Rows is the length of a column.
const Rows = 256

// Column holds one lane for many inputs.
type Column [Rows]uint64

// ColumnKernel computes a flagless operation for every row.
type ColumnKernel func(o *Op, r, x, y *Column)

// ColumnKernel returns a kernel that is faster than a call of Word for each
// row, or nil. It serves only for rows where the status is OK or NaN, which is
// all of them unless the operation is Partial.
func (o *Op) ColumnKernel() ColumnKernel {
	if o.Flags != 0 {
		return nil
	}
	return o.column
}

// each is small enough that the compiler inlines both it and f.
func each(r, x, y *Column, mask uint64, f func(x, y uint64) uint64) {
	_, _, _ = r[0], x[0], y[0] // The nil checks stay out of the loop.
	for i := range r {
		r[i] = f(x[i], y[i]) & mask
	}
}

func addColumn(o *Op, r, x, y *Column) {
	each(r, x, y, o.mask, func(x, y uint64) uint64 { return x + y })
}

func subColumn(o *Op, r, x, y *Column) {
	each(r, x, y, o.mask, func(x, y uint64) uint64 { return x - y })
}

func mulColumn(o *Op, r, x, y *Column) {
	each(r, x, y, o.mask, func(x, y uint64) uint64 { return x * y })
}

func andColumn(o *Op, r, x, y *Column) {
	each(r, x, y, o.mask, func(x, y uint64) uint64 { return x & y })
}

func orColumn(o *Op, r, x, y *Column) {
	each(r, x, y, o.mask, func(x, y uint64) uint64 { return x | y })
}

func xorColumn(o *Op, r, x, y *Column) {
	each(r, x, y, o.mask, func(x, y uint64) uint64 { return x ^ y })
}

func shlColumn(o *Op, r, x, y *Column) {
	each(r, x, y, o.mask, func(x, y uint64) uint64 { return x << (y & 63) })
}

func lshrColumn(o *Op, r, x, y *Column) {
	each(r, x, y, o.mask, func(x, y uint64) uint64 { return x >> (y & 63) })
}

func ashrColumn(o *Op, r, x, y *Column) {
	sign := o.sign
	each(r, x, y, o.mask, func(x, y uint64) uint64 { return uint64(int64(x^sign-sign) >> (y & 63)) })
}

func icmpColumn(o *Op, r, x, y *Column) {
	bias, holds := o.bias(), truth(o.Pred)
	each(r, x, y, 1, func(x, y uint64) uint64 { return holds >> (order(x^bias, y^bias) & 63) })
}

func resizeColumn(o *Op, r, x, y *Column) {
	each(r, x, y, o.outMask, func(x, _ uint64) uint64 { return x })
}

func sextColumn(o *Op, r, x, y *Column) {
	sign := o.sign
	each(r, x, y, o.outMask, func(x, _ uint64) uint64 { return x ^ sign - sign })
}

// floatColumn makes a kernel of a loop that leaves its results in x.
func floatColumn(loop func(x, y []float64)) ColumnKernel {
	return func(o *Op, r, x, y *Column) {
		if o.floats == nil {
			o.floats = new([2][Rows]float64)
		}
		a, b := o.floats[0][:], o.floats[1][:]
		if o.From.Float64s(a, x[:]); o.Arity == 2 {
			o.From.Float64s(b, y[:])
			loop(a, b)
		}
		o.To.FromFloat64s(r[:], a)
	}
}

func eachFloat(x, y []float64, f func(x, y float64) float64) {
	for i, v := range y[:len(x)] {
		x[i] = f(x[i], v)
	}
}

func addFloats(x, y []float64) { eachFloat(x, y, func(x, y float64) float64 { return x + y }) }
func subFloats(x, y []float64) { eachFloat(x, y, func(x, y float64) float64 { return x - y }) }
func mulFloats(x, y []float64) { eachFloat(x, y, func(x, y float64) float64 { return x * y }) }
func divFloats(x, y []float64) { eachFloat(x, y, func(x, y float64) float64 { return x / y }) }
