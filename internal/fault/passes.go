package fault

// Faults in the control-flow passes.
const (
	CSEKeepsFlags Name = "cse-keeps-flags"
	CSESwapsSub   Name = "cse-swaps-sub"
)

func passFaults() []Fault {
	return []Fault{
		{Name: CSEKeepsFlags, Pass: "early-cse", Description: "the instruction that stays keeps flags that its twin lacked"},
		{Name: CSESwapsSub, Pass: "early-cse", Description: "sub is taken to be commutative"},
	}
}
