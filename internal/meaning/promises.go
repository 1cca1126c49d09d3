package meaning

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// MetadataAttrs returns what the metadata of a load or a call promises of its value, as attributes.
func MetadataAttrs(in *ir.Instr) ir.Attrs {
	var attrs ir.Attrs
	for _, md := range in.Metadata {
		bits := func(i int) num.Int { b, _ := ir.BitsOf(md.Node.ValueAt(i)); return b }
		a := ir.Attr{Kind: ir.AttrKind(md.Kind)}
		switch md.Kind {
		case ir.MetaNonNull, ir.MetaNoUndef:
		case ir.MetaAlign, ir.MetaDereferenceable, ir.MetaDereferenceableOrNull:
			a.Ints = []uint64{bits(0).Uint64()}
		case ir.MetaNoFPClass:
			a.Classes = ir.FPClass(bits(0).Uint64()) & ir.AnyClass
		case ir.MetaRange:
			for i := 0; i+1 < len(md.Node.Fields); i += 2 {
				a.Ranges = append(a.Ranges, num.Range{Lo: bits(i), Hi: bits(i + 1)})
			}
		default:
			continue
		}
		attrs = append(attrs, a)
	}
	return attrs
}
