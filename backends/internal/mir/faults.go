package mir

import "github.com/irrefute/irrefute/internal/fault"

// faultyFrameOffset takes an address to be as aligned as its base, whatever was added to that.
func (b *Builder) faultyFrameOffset(offset int64) int64 {
	if b.Faults.Has(fault.FrameOrIgnoresOffset) {
		return 0
	}
	return offset
}
