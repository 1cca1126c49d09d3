package llvm

import (
	"slices"

	"github.com/irrefute/irrefute/internal/cover"
	"github.com/irrefute/irrefute/internal/llvm/internal/library"
)

// executedBackends are those whose code irrefute can run.
var executedBackends = []string{"AArch64", "ARM", "BPF", "Lanai", "Mips", "PowerPC", "RISCV", "SystemZ", "X86"}

// landmarks divide LLVM into the parts that transform code, each by a symbol near the start of its library.
// The reader, the verifier and the printer are left out, since to reach more of those finds no miscompile.
func landmarks() []cover.Landmark {
	marks := []cover.Landmark{
		{Symbol: "_ZN4llvm18ComputeLinearIndexE", Part: "code generation"},
		{Symbol: "_ZN4llvm12SelectionDAG7CombineE", Part: "SelectionDAG"},
		{Symbol: "_ZN4llvm14AccelTableBase"},
		{Symbol: "_ZN4llvm12GISelCSEInfo5setMFE", Part: "GlobalISel"},
		{Symbol: "_ZN4llvm5dwarf9TagStringE"},
		{Symbol: "_ZN4llvm21AddDiscriminatorsPass3runE", Part: "transform utilities"},
		{Symbol: "_ZN4llvm20AddressSanitizerPass3runE"},
		{Symbol: "_ZN4llvm25AggressiveInstCombinePass3runE", Part: "scalar passes"},
		{Symbol: "_ZN4llvm16TruncInstCombine3runE", Part: "InstCombine"},
		{Symbol: "_ZN4llvm8ADCEPass3runE", Part: "scalar passes"},
		{Symbol: "_ZN4llvm17AlwaysInlinerPass3runE", Part: "interprocedural passes"},
		{Symbol: "_ZN4llvm43initializeLoadStoreVectorizerLegacyPassPassE", Part: "vectorizers"},
		{Symbol: "_ZN4llvm14ObjCARCOptPass3runE"},
		{Symbol: "_ZN4llvm9AAResults5aliasE", Part: "analyses"},
		{Symbol: "_ZN4llvm21ScopedNoAliasAAResult5aliasE"},
		{Symbol: "LLVMAddAnalysisPasses"},
	}
	for _, backend := range library.Backends {
		mark := cover.Landmark{Symbol: "LLVMInitialize" + backend + "TargetInfo", Ends: true}
		if slices.Contains(executedBackends, backend) {
			mark.Part = backend + " backend"
		}
		marks = append(marks, mark)
	}
	return marks
}
