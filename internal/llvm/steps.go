package llvm

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// StopAfter returns the argument that makes opt or llc skip every optional pass after the first n.
func StopAfter(n int) string { return "-opt-bisect-limit=" + strconv.Itoa(n) }

var stepLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on `)

// Steps returns the name of each optional pass that the invocation runs on the
// module, in order. If the tool dies, the last is the one that had begun.
func (t *Toolchain) Steps(ctx context.Context, inv Invocation, module []byte, limit time.Duration) ([]string, error) {
	const noLimit = 1 << 30
	inv.Args = append(slices.Clone(inv.Args), StopAfter(noLimit))
	r, err := t.start(ctx, inv, module, limit)
	if err != nil {
		return nil, err
	}
	var steps []string
	for _, match := range stepLine.FindAllSubmatch(r.Stderr, -1) {
		steps = append(steps, string(match[1]))
	}
	if inv.Tool != "opt" {
		return steps, nil
	}
	listed, err := t.start(ctx, Invocation{"opt", []string{"--print-passes"}}, nil, limit)
	if err != nil {
		return nil, err
	}
	names := map[string]string{}
	for _, word := range strings.Fields(string(listed.Stdout)) {
		name, _, _ := strings.Cut(word, "<")
		names[squeeze(name)] = name
	}
	for i, class := range steps {
		key := squeeze(strings.TrimSuffix(class, "Pass"))
		if name, ok := irregularPasses[key]; ok {
			steps[i] = name
		} else if name, ok := names[key]; ok {
			steps[i] = name
		}
	}
	return steps, nil
}

func squeeze(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }

// Older releases report a pass by its C++ class. Most are the pipeline's name
// without its hyphens; these are not.
var irregularPasses = map[string]string{
	"argumentpromotion":             "argpromotion",
	"constantmerge":                 "constmerge",
	"controlheightreduction":        "chr",
	"correlatedvaluepropagation":    "correlated-propagation",
	"deadargumentelimination":       "deadargelim",
	"eliminateavailableexternally":  "elim-avail-extern",
	"indvarsimplify":                "indvars",
	"inferfunctionattrs":            "inferattrs",
	"inliner":                       "inline",
	"loopfullunroll":                "loop-unroll-full",
	"loopidiomrecognize":            "loop-idiom",
	"looploadelimination":           "loop-load-elim",
	"lowerexpectintrinsic":          "lower-expect",
	"mergedloadstoremotion":         "mldst-motion",
	"postorderfunctionattrs":        "function-attrs",
	"promote":                       "mem2reg",
	"reversepostorderfunctionattrs": "rpo-function-attrs",
}

// Spellings returns pipelines that run only the named pass: the plain name,
// then each set of parameters that it has in the invocation's pipeline.
func (t *Toolchain) Spellings(ctx context.Context, inv Invocation, pass string, limit time.Duration) ([]string, error) {
	inv.Args = append(slices.Clone(inv.Args), "-print-pipeline-passes") // release 13 lacks it, and prints nothing
	r, err := t.start(ctx, inv, nil, limit)
	if err != nil {
		return nil, err
	}
	spellings := []string{pass}
	for word := range strings.FieldsFuncSeq(string(r.Stdout), func(r rune) bool { return strings.ContainsRune(",()\n", r) }) {
		if strings.HasPrefix(word, pass+"<") && !slices.Contains(spellings, word) {
			spellings = append(spellings, word)
		}
	}
	if strings.Contains(pass, "loop") || pass == "licm" {
		for _, spelling := range spellings {
			spellings = append(spellings, "loop-mssa("+spelling+")")
		}
	}
	return spellings, nil
}
