package lower

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/legal"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Global defines a global variable, or says why it is unsupported.
func (l *Module) Global(g *ir.Global) (err error) {
	defer catch(&err)
	l.Reset()
	l.addressOf(g)
	if g.Linkage == ir.Appending {
		refuse("appending linkage")
	}
	size, align := max(l.layout.AllocSize(g.ValueType), 1), g.Align
	if align == 0 {
		align = l.layout.PreferredAlign(g.ValueType)
	}
	// An atomic access to a narrow variable touches the whole unit around it.
	align = max(align, uint64(l.MinAtomic))
	if size > maxData || l.data+size+align > maxData {
		refuse("more than %d MiB of data", maxData>>20)
	}
	l.data += size + align
	data := object.Data{Size: int64(size), Align: int64(align), ReadOnly: g.Constant}
	l.initialize(&data, 0, g.Init)
	l.file.DefineData(l.symbols[g], data)
	return nil
}

// Alias defines an alias, once all functions and variables are defined.
func (l *Module) Alias(a *ir.Alias) (err error) {
	defer catch(&err)
	l.Reset()
	if a.IFunc {
		refuse("ifunc")
	}
	target := l.Values[l.scalar(a.Target).Words[0]]
	if target.Kind != mir.Address || !l.file.DefineAlias(l.symbols[a], target.Symbol, target.Imm) {
		refuse("alias of something that is not defined here")
	}
	return nil
}

// initialize writes a constant at an offset that lies after all written so far.
func (l *Module) initialize(data *object.Data, offset int64, v ir.Value) {
	t := v.Type()
	c, isConst := v.(*ir.Const)
	switch {
	case isConst && (c.Kind == ir.ZeroConst || c.Kind == ir.UndefConst || c.Kind == ir.PoisonConst):
	case isConst && (c.Kind == ir.IntConst || c.Kind == ir.FloatConst):
		put(data, offset, l.bytesOf(c.Bits))
	case isConst && c.Kind == ir.StringConst:
		put(data, offset, []byte(c.Bytes))
	case isConst && c.Kind != ir.ExprConst && l.hasAddressableMembers(t):
		for i := range t.Members() {
			l.initialize(data, offset+l.memberOffset(t, i), c.Member(i))
		}
	default:
		// The builder's folding is the evaluator of constant expressions.
		scalars := l.value(v)
		l.eachField(t, offset, func(offset int64, count, _ int) {
			l.initializeField(data, offset, l.pack(scalars[:count]))
			scalars = scalars[count:]
		})
		l.Reset()
	}
}

func (l *Module) initializeField(data *object.Data, offset int64, x legal.Int) {
	if n, ok := x.Constant(); ok {
		put(data, offset, l.bytesOf(n))
		return
	}
	address := l.Values[x.Words[0]]
	if address.Kind != mir.Address || x.Bits != l.WordBits() {
		refuse("an initializer that is neither a number nor an address")
	}
	put(data, offset, make([]byte, l.Word()))
	data.Pointers = append(data.Pointers, object.Pointer{Offset: offset, Symbol: address.Symbol, Addend: address.Imm})
}

func (l *Module) bytesOf(n num.Int) []byte {
	bytes := n.Big().FillBytes(make([]byte, (n.Width()+7)/8))
	if !l.layout.BigEndian {
		slices.Reverse(bytes)
	}
	return bytes
}

func put(data *object.Data, offset int64, bytes []byte) {
	data.Bytes = append(append(data.Bytes, make([]byte, offset-int64(len(data.Bytes)))...), bytes...)
}
