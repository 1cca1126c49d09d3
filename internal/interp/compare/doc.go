// Package compare decides, on given inputs, whether one program refines another, or admits what its machine code did.
//
// It runs each side on the interpreter's machine, and tries other choices only where
// their marks reach something that is observed. It answers Differs only when no choice of the source can match.
package compare
