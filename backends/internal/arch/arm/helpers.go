package arm

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir/num"
)

// inCoreRegisters has the helpers of ARM's run-time ABI that are GCC's by another name, but pass floats as integers.
var inCoreRegisters = map[string]string{
	"__aeabi_idiv": "__divsi3", "__aeabi_uidiv": "__udivsi3", "__aeabi_lmul": "__muldi3",
	"__aeabi_llsl": "__ashldi3", "__aeabi_llsr": "__lshrdi3", "__aeabi_lasr": "__ashrdi3",
	"__aeabi_f2lz": "__fixsfdi", "__aeabi_f2ulz": "__fixunssfdi", "__aeabi_d2lz": "__fixdfdi", "__aeabi_d2ulz": "__fixunsdfdi",
	"__aeabi_l2f": "__floatdisf", "__aeabi_ul2f": "__floatundisf", "__aeabi_l2d": "__floatdidf", "__aeabi_ul2d": "__floatundidf",
	"__aeabi_h2f": "__extendhfsf2", "__aeabi_f2h": "__truncsfhf2", "__aeabi_d2h": "__truncdfhf2",
	"__gnu_h2f_ieee": "__extendhfsf2", "__gnu_f2h_ieee": "__truncsfhf2",
}

func addHelpers(l helper.Library) {
	for name, same := range inCoreRegisters {
		h := l[same]
		h.Signature.Params = slices.Clone(h.Signature.Params)
		for i := range h.Signature.Params {
			h.Signature.Params[i].Class = machine.Integer
		}
		h.Signature.Result.Class = machine.Integer
		l[name] = h
	}
	for name, parts := range map[string][2]string{
		"__aeabi_idivmod": {"__divsi3", "__modsi3"}, "__aeabi_uidivmod": {"__udivsi3", "__umodsi3"},
		"__aeabi_ldivmod": {"__divdi3", "__moddi3"}, "__aeabi_uldivmod": {"__udivdi3", "__umoddi3"},
	} {
		h, quotient, remainder := l[parts[0]], l[parts[0]].Run, l[parts[1]].Run
		h.Signature.Result.Bits *= 2
		h.Run = func(c *helper.Call) num.Int { return remainder(c).Concat(quotient(c)) }
		l[name] = h
	}
}
