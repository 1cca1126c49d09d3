package fault

// Faults in the control-flow passes.
const (
	SplitLosesPhiInput      Name = "split-loses-phi-input"
	SplitAssumesEqualInputs Name = "split-assumes-equal-inputs"
	LCSSAOneTripBehind      Name = "lcssa-one-trip-behind"
	RotateSkipsGuard        Name = "rotate-skips-guard"
	RotateLosesCopy         Name = "rotate-loses-copy"
	TailKeepsFlags          Name = "tail-keeps-flags"
	TailAccumulatesSub      Name = "tail-accumulates-sub"
	TailStartsAtZero        Name = "tail-starts-at-zero"
	InlineSharesByVal       Name = "inline-shares-byval"
	InlineSkipsHandler      Name = "inline-skips-handler"
	SpeculateDivision       Name = "speculate-division"
	MergedBranchLeaksPoison Name = "merged-branch-leaks-poison"
	ForwardIgnoresConflict  Name = "forward-ignores-conflict"
	SwitchRangeOffByOne     Name = "switch-range-off-by-one"
	Mem2RegKeepsFirstStore  Name = "mem2reg-keeps-first-store"
	Mem2RegShallowFrontier  Name = "mem2reg-shallow-frontier"
	CSEKeepsFlags           Name = "cse-keeps-flags"
	CSESwapsSub             Name = "cse-swaps-sub"
	CSELoadAcrossJoin       Name = "cse-load-across-join"
	DCEDropsVolatileLoad    Name = "dce-drops-volatile-load"
)

func passFaults() []Fault {
	in := func(pass string, name Name, description string) Fault {
		return Fault{Name: name, Pass: pass, Description: description}
	}
	return []Fault{
		in("break-crit-edges", SplitLosesPhiInput, "a phi of three or more inputs loses the one for a split edge"),
		in("loop-simplify", SplitAssumesEqualInputs, "edges that are merged all pass on a constant or argument that only one had"),
		in("lcssa", LCSSAOneTripBehind, "a value that leaves a loop is taken from the trip before"),
		in("loop-rotate", RotateSkipsGuard, "a rotated loop runs once even if its test fails at the start"),
		in("loop-rotate", RotateLosesCopy, "a header phi that feeds another one stops changing"),
		in("tailcallelim", TailKeepsFlags, "an accumulator keeps its no-wrap flags though it is reassociated"),
		in("tailcallelim", TailAccumulatesSub, "sub is taken to be associative"),
		in("tailcallelim", TailStartsAtZero, "every accumulator starts at 0, whatever its operation"),
		in("inline", InlineSharesByVal, "a byval argument is not copied"),
		in("inline", InlineSkipsHandler, "calls inlined through an invoke unwind past its landing pad"),
		in("simplifycfg", SpeculateDivision, "a division is hoisted above the branch that guards it"),
		in("simplifycfg", MergedBranchLeaksPoison, "two branches are merged with and/or where a select is needed"),
		in("simplifycfg", ForwardIgnoresConflict, "an empty block is bypassed though a phi tells its edge from another"),
		in("simplifycfg", SwitchRangeOffByOne, "a switch on a run of cases takes in the value after the last"),
		in("mem2reg", Mem2RegKeepsFirstStore, "a block passes on its first store, not its last"),
		in("mem2reg", Mem2RegShallowFrontier, "no phi is placed where only other phis meet"),
		in("early-cse", CSEKeepsFlags, "the instruction that stays keeps flags that its twin lacked"),
		in("early-cse", CSESwapsSub, "sub is taken to be commutative"),
		in("early-cse", CSELoadAcrossJoin, "a load is reused after a join, though another path stores"),
		in("dce", DCEDropsVolatileLoad, "an unused volatile load is removed"),
	}
}
