package riscv

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
)

// processor returns the argument of -cpu that has the most extensions. An
// instruction may fill the lanes that it is agnostic of with ones, or leave them.
func processor(bits int) func(path string, s machine.Setting) string {
	var models sync.Map // by the emulator's path
	return func(path string, s machine.Setting) string {
		model, known := models.Load(path)
		if !known {
			model = fullest(path, bits)
			models.Store(path, model)
		}
		return fmt.Sprintf("%s,vlen=%d,rvv_ta_all_1s=%t,rvv_ma_all_1s=%[3]t", model, max(s.VScale, 2)*block, !s.Contrary)
	}
}

// fullest asks an emulator for its models. Before QEMU 8.2 none has every extension.
func fullest(path string, bits int) string {
	listed, err := proc.Run(context.Background(), proc.Command{Path: path, Args: []string{"-cpu", "help"}})
	if err == nil && bytes.Contains(listed.Stdout, []byte("max\n")) {
		return "max"
	}
	return fmt.Sprintf("rv%d,v=true,vext_spec=v1.0,Zfh=true,Zfhmin=true,zbkb=true,zbkc=true,zbkx=true,zkn=true,zks=true", bits)
}
