package fold

import (
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// Dead reports whether an instruction has no use and no effect.
func Dead(in *ir.Instr) bool { return len(in.Uses()) == 0 && instr.Removable(in) }
