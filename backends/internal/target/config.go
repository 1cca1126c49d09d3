package target

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Arguments are those of llc.
type Arguments []string

// Words returns the arguments in a text, which has spaces between them.
func Words(text string) Arguments { return strings.Fields(text) }

// Values returns those that an option is given, however LLVM lets it be spelled.
func (args Arguments) Values(name string) []string {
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

// Value returns the last value of an option, or "".
func (args Arguments) Value(name string) string {
	if values := args.Values(name); values != nil {
		return values[len(values)-1]
	}
	return ""
}

// Config is one way to compile for a target.
type Config struct {
	Release ir.Release
	Args    Arguments
	CPU     string
	// Features are those that are named, each with its sign. A later one overrides an earlier one.
	Features []string
}

// NewConfig reads the arguments of llc.
func NewConfig(release ir.Release, args Arguments) Config {
	features := splitFeatures(strings.Join(args.Values("mattr"), ","))
	for i, f := range features {
		if f[0] != '+' && f[0] != '-' {
			features[i] = "+" + f // as llc does
		}
	}
	return Config{Release: release, Args: args, CPU: args.Value("mcpu"), Features: features}
}

func splitFeatures(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

// For adds the attributes of a function. As in llc, its processor overrides that of the arguments, but its features do not.
func (c Config) For(f *ir.Function) Config {
	for _, attr := range f.Attrs {
		switch attr.Kind {
		case "target-cpu":
			c.CPU = attr.Text
		case "target-features":
			c.Features = append(splitFeatures(attr.Text), c.Features...)
		}
	}
	return c
}

// Has reports whether any of the features is switched on by name.
func (c Config) Has(features ...string) bool { return c.says('+', features) }

// Drops reports whether any of the features is switched off by name.
func (c Config) Drops(features ...string) bool { return c.says('-', features) }

func (c Config) says(sign byte, features []string) bool {
	return slices.ContainsFunc(features, func(name string) bool {
		for _, f := range slices.Backward(c.Features) {
			if f[1:] == name {
				return f[0] == sign
			}
		}
		return false
	})
}

// Number returns the value of a numeric option, or 0.
func (c Config) Number(name string) int {
	n, _ := strconv.Atoi(c.Args.Value(name))
	return n
}

// Variation is one choice among arguments of llc. One that is listed twice is made twice as often.
type Variation []string

// Pick makes the choice.
func (v Variation) Pick(r *rand.Rand) Arguments {
	return Words(v[r.IntN(len(v))])
}

// Mostly returns a variation that makes its first choice half of the time, and otherwise any.
func Mostly(choices ...string) Variation {
	return append(slices.Repeat(choices[:1], len(choices)), choices...)
}

// GlobalISel selects that instruction selector, with the usual one for what it cannot do.
const GlobalISel = "-global-isel -global-isel-abort=0"

// Since returns the choices if a release has them, and else none.
func Since(release, first ir.Release, choices ...string) []string {
	if release < first {
		return nil
	}
	return choices
}
