package meaning_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
)

const referenceFile = "/usr/share/doc/llvm-22-doc/html/_sources/LangRef.rst.txt"

func word(kind meaning.Kind, name string) meaning.Construct {
	return meaning.Construct{Kind: kind, Name: name}
}

func isListed(c meaning.Construct) bool {
	return meaning.Lookup(ir.Latest, c).Standing != meaning.Unlisted
}

// leftUnlisted is what the Language Reference lists and the table does not, with the reason.
var leftUnlisted = map[meaning.Construct]string{
	word(meaning.Flag, "fast"):      "the reader turns it into the seven flags that it stands for",
	word(meaning.Bundle, "unknown"): "it is an example of a bundle that has no meaning",
	word(meaning.LayoutField, "F"):  "it is always written Fi or Fn",
}

// section returns the text from a heading of the Language Reference up to a later one.
func section(t *testing.T, reference, from, to string) string {
	t.Helper()
	heading := func(title string) []int {
		at := regexp.MustCompile(`\n` + regexp.QuoteMeta(title) + `\n[-=^]{4,}\n`).FindStringIndex(reference)
		if at == nil {
			t.Fatalf("the Language Reference has no heading %q", title)
		}
		return at
	}
	return reference[heading(from)[1]:heading(to)[0]]
}

// matches returns what the groups of a pattern match in a text, sorted. In the pattern, ~ stands for a backquote.
func matches(text, pattern string) (names []string) {
	for _, groups := range regexp.MustCompile("(?m)"+strings.ReplaceAll(pattern, "~", "`")).FindAllStringSubmatch(text, -1) {
		names = append(names, slices.DeleteFunc(groups[1:], func(name string) bool { return name == "" })...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestTheTableHasAllThatTheLanguageReferenceLists(t *testing.T) {
	reference, err := os.ReadFile(referenceFile)
	if err != nil {
		t.Skipf("the package llvm-22-doc is not installed: %v", err)
	}
	// A term of a definition list has an indented line below it.
	const term = `^~~("?[\w-]+"?).*\n+ +\S`
	met := map[meaning.Construct]bool{}
	for _, list := range []struct {
		kind              meaning.Kind
		from, to, pattern string
		// count keeps a pattern from passing because it has missed the list.
		count int
	}{
		{meaning.Instruction, "Instruction Reference", "Debug Records", `^'~~(\w+)[ .to]*~~' Instruction$`, 66},
		{meaning.Flag, "Fast-Math Flags", "Use-list Order Directives", term, 8},
		{meaning.Flag, "Atomic Memory Ordering Constraints", "Floating-Point Environment", term, 6},
		{meaning.Attribute, "Parameter Attributes", "Garbage Collector Strategy Names", term, 36},
		{meaning.Attribute, "Function Attributes", "Global Attributes", term, 81},
		{meaning.Attribute, "Global Attributes", "Operand Bundles", term, 4},
		{meaning.Metadata, "Metadata", "Module Flags Metadata", `^'~~([\w.-]+)~~'(?: and '~~([\w.]+)~~' Metadata| Metadata)?$`, 71},
		{meaning.Metadata, "Instruction Reference", "Debug Records", `optional ~~!([\w.]+)~~ metadata`, 9},
		{meaning.Linkage, "Linkage Types", "Calling Conventions", `^~~(\w+)~~(?:, ~~(\w+)~~)?$`, 11},
		{meaning.Bundle, "Operand Bundles", "Assume Operand Bundles", `"([\w.-]+)"~*\s+operand\s+bundle`, 4},
		{meaning.Bundle, "Preallocated Operand Bundles", "Module-Level Inline Assembly", `"([\w.-]+)"~*\s+operand\s+bundle`, 7},
		{meaning.Assumption, "Assume Operand Bundles", "Preallocated Operand Bundles", `"(\w+)"\(|(\w+)\(<|also be ~(\w+)~`, 6},
		{meaning.ModuleFlag, "Synthesized Functions Module Flags Metadata", "Embedded Objects Names Metadata",
			`^- "([\w-]+)":|\* - ~~(Objective-C [\w ]+)~~|!"([\w-]+)"`, 11},
		{meaning.LayoutField, "Data Layout", "Target Triple", `^~~([a-zA-Z]+)[<\[:~].*\n +\S`, 15},
	} {
		names := matches(section(t, string(reference), list.from, list.to), list.pattern)
		if len(names) < list.count {
			t.Errorf("%s: found only %d of %d: %q", list.from, len(names), list.count, names)
		}
		for _, name := range names {
			c := word(list.kind, name)
			// The text leaves the quotes off some attributes that have no keyword.
			if _, isKeyword := spec.Attr(ir.AttrKind(name)); list.kind == meaning.Attribute && !isKeyword && strings.Contains(name, "-") {
				c.Name = `"` + strings.Trim(name, `"`) + `"`
			}
			if met[c] = true; !isListed(c) && leftUnlisted[c] == "" {
				t.Errorf("%v, under %s, has no row", c, list.from)
			}
		}
	}
	for c := range leftUnlisted {
		if isListed(c) || !met[c] {
			t.Errorf("%v does not belong in leftUnlisted", c)
		}
	}
}

func TestTheTableHasAllThatTheReaderKnows(t *testing.T) {
	var known []meaning.Construct
	for op := range ir.Opcodes() {
		known = append(known, word(meaning.Instruction, op.String()))
		for flag := range op.Flags().All() {
			known = append(known, word(meaning.Flag, flag.String()))
		}
	}
	for o := ir.Unordered; o <= ir.SeqCst; o++ {
		known = append(known, word(meaning.Flag, o.String()))
	}
	for l := ir.External; l <= ir.ExternWeak; l++ {
		known = append(known, word(meaning.Linkage, l.String()))
	}
	for kind := range spec.Attrs() {
		known = append(known, word(meaning.Attribute, string(kind)))
	}
	for _, c := range known {
		if !isListed(c) {
			t.Errorf("%v has no row", c)
		}
	}
}

func TestEachRowIsTheOneThatItsConstructGets(t *testing.T) {
	seen := map[meaning.Construct]bool{}
	for _, r := range meaning.Rows() {
		if got := meaning.Lookup(ir.Latest, r.Construct); got != r || seen[r.Construct] {
			t.Errorf("%v has two rows", r.Construct)
		}
		if seen[r.Construct] = true; !strings.HasSuffix(r.Why, ".") {
			t.Errorf("%v has no sentence for a reason", r.Construct)
		}
		if r.Since < ir.Oldest || r.Since > ir.Latest {
			t.Errorf("%v came with release %d", r.Construct, r.Since)
		}
	}
}

func TestLookup(t *testing.T) {
	for _, c := range []struct {
		release ir.Release
		kind    meaning.Kind
		name    string
		want    meaning.Standing
	}{
		{22, meaning.Instruction, "add", meaning.Modelled},
		{22, meaning.Instruction, "callbr", meaning.Refused},
		{22, meaning.Flag, "unwind to caller", meaning.Refused},
		{22, meaning.Metadata, "range", meaning.Modelled},
		{22, meaning.Metadata, "made.up", meaning.Unlisted},
		{22, meaning.Bundle, "align", meaning.Unlisted},
		{22, meaning.Assumption, "align", meaning.Modelled},
		{22, meaning.Attribute, `"noundef"`, meaning.Unlisted},
		{22, meaning.ModuleFlag, "PIC Level", meaning.Harmless},

		// A row with a star stands for all names of its own kind that begin so, unless they have a row.
		{22, meaning.Attribute, `"no-builtin-memcpy"`, meaning.Modelled},
		{22, meaning.Metadata, "llvm.loop.unroll.count", meaning.Harmless},
		{22, meaning.Metadata, "llvm.loop.made.up", meaning.Unlisted},
		{22, meaning.Bundle, "llvm.loop.unroll.count", meaning.Unlisted},

		// A release cannot read a later keyword, but it carries later free text along without a meaning.
		{13, meaning.Flag, "samesign", meaning.Modelled},
		{13, meaning.Attribute, "captures", meaning.Modelled},
		{21, meaning.Metadata, "captures", meaning.Unlisted},
		{22, meaning.Metadata, "captures", meaning.Interpreted},
		{15, meaning.Bundle, "kcfi", meaning.Unlisted},
		{16, meaning.Bundle, "kcfi", meaning.Refused},
		{15, meaning.Assumption, "separate_storage", meaning.Unlisted},
		{16, meaning.Assumption, "separate_storage", meaning.Modelled},
	} {
		asked := word(c.kind, c.name)
		if r := meaning.Lookup(c.release, asked); r.Standing != c.want || r.Construct != asked {
			t.Errorf("in release %d, %v gives %+v; want standing %d", c.release, asked, r, c.want)
		}
	}
}

func TestARowKnowsItsReleaseAndWhetherItCanBeExecuted(t *testing.T) {
	for _, c := range []struct {
		meaning.Construct
		since        ir.Release
		inexecutable bool
	}{
		{word(meaning.Instruction, "add"), 13, false},
		{word(meaning.Flag, "nneg"), 18, false},
		{word(meaning.Attribute, "captures"), 21, false},
		{word(meaning.Attribute, "naked"), 13, true},
		{word(meaning.Property, "thread_local"), 13, true},
	} {
		if r := meaning.Lookup(ir.Latest, c.Construct); r.Since != c.since || r.Inexecutable != c.inexecutable {
			t.Errorf("got %+v, want %+v", r, c)
		}
	}
}
