// Package fault names the bugs that can be switched on in the built-in
// compiler, to measure how well the harness finds them.
//
// Each fault is modelled on a kind of real compiler bug, and is off unless it
// is in the Set that the compiler's options carry. This package holds only
// names and descriptions. What a fault does is written in a faults.go beside
// the code that it breaks, so that code still reads as a correct compiler.
package fault

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// Name is a fault's name, as given to --fault.
type Name string

// Fault describes one seeded bug.
type Fault struct {
	Name Name
	// Pass is the optimizer pass that the fault breaks, in pipeline syntax.
	// It is empty for a fault in a code generator.
	Pass string
	// Target is a target whose code the fault breaks, as given to --target.
	// It is empty for a fault in the optimizer.
	Target string
	// Description says what goes wrong, in one line.
	Description string
}

// All returns every fault: those of rules, then passes, then code generators.
func All() []Fault {
	return slices.Concat(ruleFaults(), passFaults(), backendFaults())
}

// List writes a table of all faults, one a line.
func List(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, f := range All() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", f.Name, f.Pass+f.Target, f.Description)
	}
	return table.Flush()
}

// Set is an immutable set of faults. The zero Set is the correct compiler.
type Set struct {
	names []Name // sorted, without repeats
}

// NewSet returns the set of the given faults.
func NewSet(names ...Name) Set {
	return Set{slices.Compact(slices.Sorted(slices.Values(names)))}
}

// UnknownError reports a name that no fault has.
type UnknownError struct {
	Name string
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("unknown fault %.40q (irrefute faults lists them)", e.Name)
}

// Parse returns the set named by the values of a repeated --fault flag.
func Parse(args ...string) (Set, error) {
	var names []Name
	for _, arg := range args {
		if !slices.ContainsFunc(All(), func(f Fault) bool { return f.Name == Name(arg) }) {
			return Set{}, &UnknownError{arg}
		}
		names = append(names, Name(arg))
	}
	return NewSet(names...), nil
}

// Has reports whether the fault is switched on.
func (s Set) Has(name Name) bool { return slices.Contains(s.names, name) }

// Names returns the faults of the set, sorted.
func (s Set) Names() []Name { return slices.Clone(s.names) }

// String returns the names of the set, joined by commas.
func (s Set) String() string {
	words := make([]string, len(s.names))
	for i, name := range s.names {
		words[i] = string(name)
	}
	return strings.Join(words, ",")
}
