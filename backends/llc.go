package backends

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/backends/targets"
	"github.com/irrefute/irrefute/ir"
)

func (t Target) configure(release ir.Release, user []string) target.Config {
	return targets.Configure(t.descriptor, t.Triple, release, user)
}

// LLCArgs returns the arguments that make llc compile for t. The user's come
// last, and take the place of defaults of the same name; features add up.
func (t Target) LLCArgs(release ir.Release, user []string) []string {
	return t.configure(release, user).Args
}

// CheckArgs returns an error if the user's arguments for llc name another target.
func (t Target) CheckArgs(user []string) error {
	for _, triple := range target.Arguments(user).Values("mtriple") {
		named, err := ParseTarget(triple)
		if err != nil {
			return err
		}
		if named.Family != t.Family || named.BigEndian != t.BigEndian || named.PointerBits != t.PointerBits {
			return fmt.Errorf("-mtriple=%s is not the target %v", triple, t)
		}
	}
	return nil
}

// Assembler returns nil, unless the user's arguments ask for code that llc can write only as
// text. What it then returns makes an object of that text. Its error may be a *NotExecutableError.
func (t Target) Assembler(user []string) func(ctx context.Context, text []byte) ([]byte, error) {
	if t.descriptor.Assemble == nil {
		return nil
	}
	return t.descriptor.Assemble(t.configure(ir.Latest, user))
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

func (t Target) variations(release ir.Release) []target.Variation {
	return append([]target.Variation{target.Mostly("-O2", "-O0", "-O0", "-O1", "-O3")}, t.descriptor.Variations(release)...)
}

// Vary draws arguments for llc that select another path through t's backend:
// the optimization level, processor, features, relocation model and
// instruction selector. The code that they give can be executed here.
func (t Target) Vary(release ir.Release, r *rand.Rand) (args []string) {
	for _, v := range t.variations(release) {
		args = append(args, v.Pick(r)...)
	}
	return args
}

// Unvaried returns the user's arguments without those that Vary could have drawn. The data layout depends on none of those.
func (t Target) Unvaried(release ir.Release, user []string) []string {
	drawn := strings.Fields(strings.Join(slices.Concat(t.variations(release)...), " "))
	return slices.DeleteFunc(slices.Clone(user), func(arg string) bool { return slices.Contains(drawn, arg) })
}
