package rules

import (
	"embed"
	"io/fs"
	"slices"
	"sync"
)

//go:embed builtin/*.rules
var builtinFiles embed.FS

var builtin = sync.OnceValue(func() []*Rule { return parseEmbedded(builtinFiles, "builtin/*.rules") })

// Builtin returns the rules of the pass instcombine, in the order that they are tried.
func Builtin() []*Rule { return slices.Clone(builtin()) }

// parseEmbedded panics on a mistake, which any test of this package would meet.
func parseEmbedded(files embed.FS, pattern string) []*Rule {
	var all []*Rule
	names, _ := fs.Glob(files, pattern)
	for _, name := range names {
		text, _ := files.ReadFile(name)
		rules, err := Parse(name, text)
		if err != nil {
			panic(err)
		}
		all = append(all, rules...)
	}
	return all
}
