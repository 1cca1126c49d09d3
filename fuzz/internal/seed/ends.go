package seed

import (
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Ends reports whether f ends soon on a few plain inputs. A mutant whose loop
// no longer does would use up the oracle's fuel on every input, and show nothing.
func Ends(f *ir.Function) bool {
	const fuel, objectSize = 5000, 256
	if Traits(f.Module())&(gen.Loops|gen.Calls) == 0 {
		return true
	}
	p, err := interp.Compile(f, interp.Options{Fuel: fuel})
	if err != nil {
		return false
	}
	types := slices.Concat(p.Needs().Params...)
	for _, first := range []int64{0, -1, 5, 0x6b8b4567327b23c6} {
		in := runs.Input{World: runs.World{Passive: true}}
		for i, t := range types {
			if !t.IsPointer() {
				in.Args = append(in.Args, runs.Lane{Bits: num.FromInt(t.Bits, first*int64(2*i+1))})
				continue
			}
			object := runs.ObjectID{Kind: runs.CallerObject, Index: len(in.Objects)}
			in.Args = append(in.Args, runs.Lane{Bits: num.Zero(f.Module().Layout.IndexBits(t.AddrSpace)), Object: object})
			in.Objects = append(in.Objects, runs.Object{Size: objectSize, Align: 64})
		}
		if p.Run(&in).Ending == runs.OutOfFuel {
			return false
		}
	}
	return true
}
