package lower

import "github.com/irrefute/irrefute/internal/fault"

// faultySigned treats signext as zeroext.
func (l *Module) faultySigned(signed bool) bool {
	return signed && !l.Faults.Has(fault.SignExtIgnored)
}

// faultyByValSize rounds the size of a copy down to whole words.
func (l *Module) faultyByValSize(size int64) int64 {
	if l.Faults.Has(fault.ByValDropsTail) {
		return size &^ (l.Word() - 1)
	}
	return size
}
