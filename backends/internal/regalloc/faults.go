package regalloc

import (
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/internal/fault"
)

// faultyLoops forgets that a value used in a loop is needed on the next trip.
func faultyLoops(faults fault.Set, loops []span) []span {
	if faults.Has(fault.LiveRangeEndsInLoop) {
		return nil
	}
	return loops
}

// faultyEnd overlooks a call or division in the last few steps of an interval.
func faultyEnd(faults fault.Set, iv interval) int32 {
	if faults.Has(fault.ClobberOverlooked) {
		return iv.end - 3
	}
	return iv.end
}

// faultySave sets aside the new value of a place instead of the old one, as
// if the copies had been made one after another.
func faultySave(faults fault.Set, place, incoming mir.Value) mir.Value {
	if faults.Has(fault.CopyCycleUnbroken) {
		return incoming
	}
	return place
}
