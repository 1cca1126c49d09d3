package meaning

import (
	"strconv"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
)

// The first releases with a rule that differs from the one before.
const (
	// MetadataMakesPoison: a broken !range, !nonnull or !align is no longer undefined behaviour.
	MetadataMakesPoison ir.Release = 16
	// UndefMaskIsPoison: an undef lane of a shuffle mask gives poison, not undef.
	UndefMaskIsPoison ir.Release = 17
	// ZeroOffsetIsInBounds: a getelementptr with all-zero indices is never poison.
	ZeroOffsetIsInBounds ir.Release = 17
	// ComparesAddresses: icmp and nonnull ignore the bits of a pointer above its index width.
	ComparesAddresses ir.Release = 22
	// OrderedMinNum: minnum and maxnum follow IEEE's rules for zeros and signaling NaNs.
	OrderedMinNum ir.Release = 21
	// VolatileIsAnEffect: memory(...) and willreturn must allow for a volatile access.
	VolatileIsAnEffect ir.Release = 16
	// VolatileIsNoSync: a volatile access does not synchronize, so a nosync function may make one.
	VolatileIsNoSync ir.Release = 23
	// ExtremesKeepZeros: with nsz, a minimum or a maximum of zeros is either operand, and no other zero.
	ExtremesKeepZeros ir.Release = 23
	// MarkersNeedAllocas: only the function that made an alloca can start or end its lifetime.
	MarkersNeedAllocas ir.Release = 22
)

// releaseNamed returns 0 for an empty text.
func releaseNamed(text string) ir.Release {
	n, _ := strconv.Atoi(text)
	return ir.Release(n)
}

// attributeSince returns 0 for anything but an attribute with a keyword.
func attributeSince(c Construct) ir.Release {
	if c.Kind != Attribute {
		return 0
	}
	a, _ := spec.Attr(ir.AttrKind(c.Name))
	return a.Since
}
