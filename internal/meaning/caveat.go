package meaning

// Effects is a set of the ways in which two runs can differ.
type Effects uint8

// The effects.
const (
	// Values are those computed from the thing's own result, and what they decide.
	Values Effects = 1 << iota
	// Events are which calls are made and with what, and all that follows once those differ.
	Events
	// Everything is what undefined behaviour allows.
	Everything = ^Effects(0)
)

// Caveat says what is not modelled, and which differences that could cause.
// One that causes none still keeps an agreement from being a proof.
type Caveat struct {
	What   string
	Causes Effects
	// Opaque is set if What has no meaning here at all, so that a difference which hangs on it was never really seen.
	Opaque bool
}

// IsSet reports whether there is a caveat.
func (c Caveat) IsSet() bool { return c.What != "" }

// Or returns c if it is set, and else other.
func (c Caveat) Or(other Caveat) Caveat {
	if c.IsSet() {
		return c
	}
	return other
}
