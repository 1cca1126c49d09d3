package asm

import "fmt"

// Limits on what Parse reads. Input past one is refused as soon as it is met.
const (
	// MaxSize is the largest file, in bytes.
	MaxSize = 1 << 30
	// MaxNesting is how deep types, constants and metadata may be written inside one another.
	MaxNesting = 256
	// MaxTypeParts is how many fields and element types one type may have when written out in full.
	MaxTypeParts = 1 << 20
	// MaxMaskLanes is the length of the longest shuffle mask.
	MaxMaskLanes = 1 << 16
	// maxDigits bounds a decimal literal, whose conversion takes more than linear time.
	maxDigits = 20000
)

// An Error is the first mistake in a file. Lines and columns count from 1, columns in characters.
type Error struct {
	File         string
	Line, Column int
	Cause        string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Cause)
}
