// Package runs says what goes into a run of a function, and what comes out. The
// interpreter, the solver, the choice of inputs and the execution of machine code all speak in these terms.
package runs
