package meaning_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

var update = flag.Bool("update", false, "rewrite "+manualFile)

const manualFile = "../../docs/constructs.md"

// In the introduction, ~ stands for a backquote.
const introduction = `# Constructs

<!-- Generated from internal/meaning/table.go by: go test ./internal/meaning -update -->

This page lists each word of the IR that irrefute knows, with its standing, which says
what a verdict may rest on where the word occurs. It counts in the function that is
checked, in all that this reaches, and in the module's flags and data layout.
[Semantics](semantics.md) has the rules.

| standing | meaning |
|---|---|
| modelled | The interpreter and the solver both know its meaning. |
| interpreted | The interpreter knows its meaning. The solver ignores it in the source, and gives at best ~bounded~ if the target has it. |
| harmless | It does not change what a program may do, for the reason given. |
| promise | It is not checked. Ignoring it only makes a program more defined, so it bars a proof only in the target. |
| bar | Its meaning is left out of a run, and it bars a proof on either side. |
| refused | It cannot be run, so the function is ~unsupported~. |
| unlisted | Whatever is not on this page bars a proof on either side. |

Where a proof is barred, the verdict is at best ~bounded~, and ~reason~ names the construct.
A difference is still looked for. A function that has not changed at all is ~proved~
unless it has something unlisted.

A name with ~*~ stands for all that begin so. A number in parentheses is the first release
of LLVM that has the construct; in an earlier one, such metadata and bundles are unlisted.
A construct marked †, like a refused one, makes a function ~unsupported~ when its
[machine code](targets.md) is checked.
`

var (
	headings = map[meaning.Kind]string{
		meaning.Instruction: "Instructions", meaning.Flag: "Flags of instructions", meaning.Attribute: "Attributes",
		meaning.Metadata: "Metadata", meaning.Linkage: "Linkages", meaning.Property: "Other properties of symbols",
		meaning.Bundle: "Operand bundles", meaning.Assumption: "Operand bundles of `llvm.assume`",
		meaning.ModuleFlag: "Module flags", meaning.LayoutField: "Fields of the data layout",
	}
	standings = map[meaning.Standing]string{
		meaning.Modelled: "modelled", meaning.Interpreted: "interpreted", meaning.Harmless: "harmless",
		meaning.Promise: "promise", meaning.Bar: "bar", meaning.Refused: "refused",
	}
)

func entry(r meaning.Row) string {
	text := "`" + r.Name + "`"
	if r.Kind == meaning.Metadata {
		text = "`!" + r.Name + "`"
	}
	if r.Since > ir.Oldest {
		text += fmt.Sprintf(" (%d)", r.Since)
	}
	if r.Inexecutable && r.Standing != meaning.Refused {
		text += " †"
	}
	return text
}

func manual() string {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(introduction, "~", "`"))
	var group []string
	rows := meaning.Rows()
	for i, r := range rows {
		if i == 0 || rows[i-1].Kind != r.Kind {
			fmt.Fprintf(&page, "\n## %s\n\n| construct | standing | note |\n|---|---|---|\n", headings[r.Kind])
		}
		group = append(group, entry(r))
		if next := i + 1; next == len(rows) || rows[next].Kind != r.Kind || rows[next].Standing != r.Standing || rows[next].Why != r.Why {
			fmt.Fprintf(&page, "| %s | %s | %s |\n", strings.Join(group, ", "), standings[r.Standing], r.Why)
			group = nil
		}
	}
	return page.String()
}

func TestTheManualListsTheTable(t *testing.T) {
	for _, r := range meaning.Rows() {
		if headings[r.Kind] == "" || standings[r.Standing] == "" {
			t.Fatalf("the manual has no word for the kind or the standing of %v", r.Construct)
		}
	}
	if *update {
		if err := os.WriteFile(manualFile, []byte(manual()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(manualFile)
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(text), "\r\n", "\n") != manual() {
		t.Errorf("%s is stale; run go test ./internal/meaning -update", manualFile)
	}
}
