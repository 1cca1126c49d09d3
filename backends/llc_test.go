package backends

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/ir"
)

func TestLLCArgs(t *testing.T) {
	for _, c := range []struct {
		target     string
		release    ir.Release
		user, want string
	}{
		{"x86-64", 22, "", "-mtriple=x86_64-linux-gnu -O2"},
		{"mips", 22, "--mcpu mips2 -O0", "-mtriple=mips-linux-gnu --mcpu mips2 -O0"},
		{"micromips", 22, "-mattr=+dsp", "-mtriple=mipsel-linux-gnu -mcpu=mips32r2 -mattr=+micromips,+soft-float -O2 -mattr=+dsp"},
		{"bpf", 16, "-mtriple=bpf", "-mcpu=v3 -relocation-model=static -O2 -mtriple=bpf"},
		{"riscv32", 22, "-mattr=-d", "-mtriple=riscv32-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=ilp32f -O2 -mattr=-d"},
		{"thumbv7-none-eabihf", 22, "", "-mtriple=thumbv7-linux-gnueabihf -O2"},
		{"bpfeb", 19, "-O=1 -relocation-model=pic", "-mtriple=bpfeb -mcpu=v4 -O=1 -relocation-model=pic"},
	} {
		if got := strings.Join(mustTarget(t, c.target).LLCArgs(c.release, strings.Fields(c.user)), " "); got != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.target, c.user, got, c.want)
		}
	}
}

func TestArgumentsMustSuitTheTarget(t *testing.T) {
	err := mustTarget(t, "bpf").CheckArgs([]string{"-mtriple=x86_64"})
	if err == nil || !strings.Contains(err.Error(), "is not the target bpf") {
		t.Errorf("error %v", err)
	}
}
