package riscv

import (
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/qemu"
)

// processor returns the argument of -cpu that has the most extensions. An
// instruction may fill the lanes that it is agnostic of with ones, or leave them.
func processor(bits int) func(qemu.Version, machine.Setting) string {
	return func(v qemu.Version, s machine.Setting) string {
		model := "max"
		if v < 802 {
			model = fmt.Sprintf("rv%d,v=true,vext_spec=v1.0,Zfh=true,Zfhmin=true,zbkb=true,zbkc=true,zbkx=true,zkn=true,zks=true", bits)
		}
		return fmt.Sprintf("%s,vlen=%d,rvv_ta_all_1s=%t,rvv_ma_all_1s=%[3]t", model, max(s.VScale, 2)*block, !s.Contrary)
	}
}

var errata = map[int][]qemu.Erratum{
	// It counts into the upper word.
	64: {{Name: "ctzw", Right: 1000, Matches: qemu.Encoded(0xfff0_707f, 0x6010_101b)}},
	// They keep only a word of a double.
	32: {{Name: "vfslide1up or vfslide1down", Right: 1000, Matches: qemu.Encoded(0xfc00_707f, 0x3800_5057, 0x3c00_5057)}},
}
