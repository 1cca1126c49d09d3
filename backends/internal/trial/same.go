package trial

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/runs"
)

// asExpected reports whether the machine code did the very thing that the
// interpreter did. If not, it may still have done something that is allowed.
func (r *run) asExpected() bool {
	events := slices.DeleteFunc(slices.Clone(r.Expected.Calls), func(c runs.Call) bool { return c.Kind != runs.EventCall })
	return r.seen.Ending <= runs.Unwound && r.Expected.Ending == r.seen.Ending &&
		slices.EqualFunc(r.Expected.Result, r.seen.Result, r.isExactly) &&
		sameMemory(r.Expected.Memory, r.seen.Memory) &&
		slices.EqualFunc(events, r.seen.Calls, func(want, got runs.Call) bool {
			return want.Callee == got.Callee && slices.EqualFunc(want.Args, got.Args, r.isExactly) && sameMemory(want.Memory, got.Memory)
		})
}

func (r *run) isExactly(want, got runs.Lane) bool {
	if want.State != runs.Defined {
		return true
	}
	_, known := r.base(want.Object)
	return known && want.Object.Kind != runs.LocalObject && r.bits(want, got.Bits.Width()).Eq(got.Bits)
}

func sameMemory(want, got []runs.ObjectState) bool {
	return slices.EqualFunc(want, got, func(want, got runs.ObjectState) bool {
		return want.Object == got.Object && slices.Equal(want.Bytes, got.Bytes)
	})
}
