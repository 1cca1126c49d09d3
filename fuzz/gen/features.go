package gen

import "strings"

// Features is a set of the things that a program may contain. With none, a
// program is straight-line arithmetic, compares, selects and casts on i1, i8,
// i16, i32 and i64.
type Features uint64

// The features. One that refines another, as Half does Floats, has no effect
// without it.
const (
	OddWidths           Features = 1 << iota // integers of any width, and vectors of any length
	WideIntegers                             // integers of more than 64 bits
	Vectors                                  // vectors of a fixed length
	ScalableVectors                          // <vscale x N x T>, and llvm.vscale
	Floats                                   // float and double
	Half                                     // half
	BFloat                                   // bfloat
	FloatLibrary                             // float operations that a backend may turn into libm calls
	Flags                                    // nuw, nsw, exact, disjoint, nneg, samesign, inbounds, nusw
	FastMath                                 // nnan, ninf, nsz
	LooseMath                                // reassoc, arcp, contract, afn, and inexact intrinsics such as llvm.sin
	Poison                                   // poison constants and lanes, and freeze
	Undef                                    // undef lanes, and weak cmpxchg
	Division                                 // udiv, urem
	SignedDivision                           // sdiv, srem
	Intrinsics                               // the arithmetic intrinsics
	LongProducts                             // multiplication with overflow on more than 32 bits
	Aggregates                               // struct and array values
	ConstantExpressions                      // constant expressions over globals
	RichSignatures                           // vectors, aggregates and wide integers as arguments and results
	Branches                                 // conditional branches without cycles
	Switches                                 // switch
	Loops                                    // loops and loop nests
	Calls                                    // calls to internal functions
	Recursion                                // recursive calls
	IndirectCalls                            // calls through pointers and constant tables
	ExternalCalls                            // calls to declarations
	StructPassing                            // byval and sret
	Varargs                                  // variadic calls
	Exceptions                               // invoke, landingpad, resume
	Allocas                                  // stack objects of a fixed size
	DynamicAllocas                           // stack objects of a computed size
	Globals                                  // global variables and constant tables
	PointerParams                            // memory that the caller passes in
	PointerCasts                             // ptrtoint, inttoptr, ptrtoaddr, llvm.ptrmask
	AddressSpaces                            // globals outside address space 0, and addrspacecast
	Volatile                                 // volatile accesses
	MemoryIntrinsics                         // memcpy, memmove, memset, lifetime markers
	ComputedLengths                          // those with a length that is no constant
	MaskedMemory                             // masked loads, stores, gathers and scatters
	Atomics                                  // cmpxchg, and atomicrmw xchg, add, sub, and, or, xor, on 32 bits
	SubwordAtomics                           // atomic accesses of 8 and 16 bits
	WideAtomics                              // atomic accesses of 64 bits
	AtomicMoves                              // atomic loads and stores, and fences
	AtomicCompares                           // atomicrmw nand, minimum, maximum, and on floats
	AtomicWraps                              // atomicrmw uinc_wrap, udec_wrap, usub_cond, usub_sat
	Attributes                               // parameter, result and function attributes
	Metadata                                 // !range, !nonnull, !noundef and their kin
	Assumptions                              // llvm.assume and unreachable
	Hints                                    // llvm.expect, llvm.objectsize and other intrinsics that only inform
	Traps                                    // llvm.trap
	BackendShapes                            // large programs aimed at a code generator

	// AllFeatures has every feature.
	AllFeatures Features = 1<<iota - 1
)

// featureTable has a row for each feature, in order. The odds are those of its
// being on in a batch, in percent. They are low for what hides bugs from the
// oracle (Undef, LooseMath), and high for what many idioms need.
var featureTable = [...]struct {
	name string
	odds int
}{
	{"odd-widths", 70}, {"wide-integers", 40}, {"vectors", 55}, {"scalable-vectors", 10},
	{"floats", 50}, {"half", 50}, {"bfloat", 25}, {"float-library", 70},
	{"flags", 80}, {"fast-math", 70}, {"loose-math", 5}, {"poison", 65}, {"undef", 10},
	{"division", 85}, {"signed-division", 85}, {"intrinsics", 90}, {"long-products", 100}, {"aggregates", 35},
	{"constant-expressions", 25}, {"rich-signatures", 92},
	{"branches", 55}, {"switches", 40}, {"loops", 45},
	{"calls", 40}, {"recursion", 30}, {"indirect-calls", 35}, {"external-calls", 40},
	{"struct-passing", 35}, {"varargs", 25}, {"exceptions", 20},
	{"allocas", 45}, {"dynamic-allocas", 25}, {"globals", 50}, {"pointer-params", 45},
	{"pointer-casts", 30}, {"address-spaces", 15}, {"volatile", 25}, {"memory-intrinsics", 50},
	{"computed-lengths", 60}, {"masked-memory", 20}, {"atomics", 30}, {"subword-atomics", 75}, {"wide-atomics", 60},
	{"atomic-moves", 70}, {"atomic-compares", 80}, {"atomic-wraps", 50},
	{"attributes", 60}, {"metadata", 60}, {"assumptions", 40}, {"hints", 15}, {"traps", 10},
	{"backend-shapes", 70},
}

// Has reports whether f has every feature of want.
func (f Features) Has(want Features) bool { return f&want == want }

// String lists the features' names, with commas between.
func (f Features) String() string {
	var names []string
	for i, row := range featureTable {
		if f.Has(1 << i) {
			names = append(names, row.name)
		}
	}
	return strings.Join(names, ",")
}

// subset keeps each feature with its own odds. Programs that leave things out
// go deeper into what is left than programs that have a little of everything.
func (f Features) subset(c *choices) Features {
	for i, row := range featureTable {
		if c.intn(100) >= row.odds {
			f &^= 1 << i
		}
	}
	return f
}
