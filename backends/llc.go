package backends

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/irrefute/irrefute/backends/internal/run/mips"
	"github.com/irrefute/irrefute/ir"
)

// firstBPFv4 is the first release that has BPF's signed division.
const firstBPFv4 ir.Release = 18

// LLCArgs returns the arguments that make llc compile for t. The user's come
// last, and take the place of defaults of the same name; features add up.
func (t Target) LLCArgs(release ir.Release, user []string) []string {
	processor := t.cpu
	if t.Arch == BPF {
		processor = "v3"
		if release >= firstBPFv4 {
			processor = "v4"
		}
	}
	var args []string
	if options(user, "mtriple") == nil {
		args = append(args, "-mtriple="+t.Triple)
	}
	if processor != "" && options(user, "mcpu") == nil {
		args = append(args, "-mcpu="+processor)
	}
	if t.features != "" {
		args = append(args, "-mattr="+t.features)
	}
	// As Clang does: no loader knows the jump tables of llc's default.
	if t.Arch == BPF && options(user, "relocation-model") == nil {
		args = append(args, "-relocation-model=static")
	}
	if t.NeedsAssembler(user) {
		args = append(args, "-mattr=+soft-float")
	}
	if !slices.ContainsFunc(user, func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), "O") }) {
		args = append(args, "-O2")
	}
	return append(args, user...)
}

// CheckArgs returns an error if the user's arguments for llc name another target.
func (t Target) CheckArgs(user []string) error {
	for _, triple := range options(user, "mtriple") {
		named, err := ParseTarget(triple)
		if err != nil {
			return err
		}
		if named.Arch != t.Arch || named.BigEndian != t.BigEndian || named.PointerBits != t.PointerBits {
			return fmt.Errorf("-mtriple=%s is not the target %v", triple, t)
		}
	}
	return nil
}

// NeedsAssembler reports whether the user's arguments ask for Mips16, which llc
// can write only as text. That text then goes through Assemble.
func (t Target) NeedsAssembler(user []string) bool {
	return t.Arch == MIPS && slices.Contains(strings.Split(features(user), ","), "+mips16")
}

// Assemble returns the object for llc's Mips16 text. Its error may be a *NotExecutableError.
func (t Target) Assemble(ctx context.Context, text []byte) ([]byte, error) {
	return mips.Assemble(ctx, text, t.BigEndian)
}

func features(args []string) string { return strings.Join(options(args, "mattr"), ",") }

// options returns the values that args give an option, however LLVM lets it be spelled.
func options(args []string, name string) []string {
	var values []string
	for i, arg := range args {
		key, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if key != name || !strings.HasPrefix(arg, "-") {
			continue
		}
		if !joined && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			value = args[i+1]
		}
		values = append(values, value)
	}
	return values
}

// inexactOption returns the first of args that lets llc change the results of float operations.
func inexactOption(args []string) string {
	for _, arg := range args {
		name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		relaxes := strings.HasPrefix(name, "enable-") && strings.HasSuffix(name, "-fp-math") && name != "enable-no-trapping-fp-math"
		if relaxes && value != "false" && value != "0" || name == "fp-contract" && value == "fast" ||
			strings.HasPrefix(name, "denormal-fp-math") && value != "ieee" {
			return arg
		}
	}
	return ""
}

// variation is one choice among arguments of llc, of which the first is the commonest.
type variation []string

func (v variation) pick(r *rand.Rand) []string {
	i := 0
	if r.IntN(2) == 0 {
		i = r.IntN(len(v))
	}
	return strings.Fields(v[i])
}

// Vary draws arguments for llc that select another path through t's backend:
// the optimization level, processor, features, relocation model and
// instruction selector. The code that they give can be executed here.
func (t Target) Vary(release ir.Release, r *rand.Rand) []string {
	choices := []variation{{"-O2", "-O0", "-O0", "-O1", "-O3"}}
	const globalISel = "-global-isel -global-isel-abort=0"
	switch t.Arch {
	case X86:
		processors := x86Processors()
		choices = append(choices, variation{processors[r.IntN(len(processors))]},
			variation{"", "-relocation-model=pic", "-relocation-model=pic", "-code-model=large", "-frame-pointer=all"},
			variation{"", "", "", "", "", "-fast-isel", "-fast-isel", globalISel})
	case MIPS:
		choices = append(choices, t.mipsProcessors(),
			variation{"", "-relocation-model=pic", "-relocation-model=pic", "-relocation-model=static -mattr=+noabicalls", "-frame-pointer=all"})
		if t.Name == "mips" || t.Name == "mipsel" {
			// GlobalISel often loops here, and each such batch costs as much as hundreds of others.
			choices = append(choices, slices.Concat(slices.Repeat(variation{"", "", "", "-fast-isel"}, 16), variation{globalISel}))
		}
	case BPF:
		processors := variation{"", "-mcpu=v1", "-mcpu=v2", "-mcpu=v3", "-mcpu=v2 -mattr=+alu32"}
		if release >= firstBPFv4 {
			processors = append(processors, "-mcpu=v4")
		}
		choices = append(choices, processors)
	}
	var args []string
	for _, v := range choices {
		args = append(args, v.pick(r)...)
	}
	return args
}

// x86Processors keeps to those whose code the host runs, which is faster and
// more faithful than QEMU.
func x86Processors() []string {
	processors := []string{"", "", "-mcpu=core2", "-mcpu=atom"}
	if cpu.X86.HasSSE42 {
		processors = append(processors, "-mcpu=x86-64-v2", "-mattr=+sse4.1")
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasFMA {
		processors = append(processors, "-mcpu=slm", "-mcpu=sandybridge", "-mcpu=haswell", "-mcpu=skylake", "-mcpu=x86-64-v3",
			"-mcpu=znver2 -mattr=-sse4a", "-mattr=+avx2", "-mattr=+bmi,+bmi2,+lzcnt,+popcnt,+cx16")
	}
	if cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ {
		processors = append(processors, "-mcpu=x86-64-v4", "-mcpu=skylake-avx512", "-mattr=+avx512f")
	}
	if cpu.X86.HasAVX512VBMI2 && cpu.X86.HasAVX512GFNI && cpu.X86.HasAVX512BITALG {
		processors = append(processors, "-mcpu=icelake-server")
	}
	return processors
}

func (t Target) mipsProcessors() variation {
	switch t.Name {
	case "mips", "mipsel":
		return variation{"", "-mcpu=mips32", "-mcpu=mips2", "-mattr=+fp64", "-mattr=+dspr2", "-mcpu=mips32r5 -mattr=+msa,+fp64"}
	case "mips32r6":
		return variation{"", "-mips-compact-branches=always", "-mips-compact-branches=never"}
	case "mips64el":
		return variation{"", "-mcpu=mips64", "-mcpu=mips3", "-mcpu=mips4", "-mcpu=mips64r6", "-mcpu=mips64r6 -mattr=+msa"}
	}
	return variation{""}
}
