package backends_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// switchOn returns a function that loads %x, and switches on the value that is
// made of it. Case i returns 101 + i, and otherwise is the default block's body.
func switchOn(typ, value, otherwise string, cases ...string) string {
	var arms, blocks strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&arms, "%s %s, label %%case%d ", typ, c, i)
		fmt.Fprintf(&blocks, "case%d: ret i32 %d\n", i, 101+i)
	}
	return fmt.Sprintf("define i32 @f(ptr %%p) { %%x = load %s, ptr %%p %%v = %s switch %[1]s %%v, label %%other [ %[3]s]\n%sother: %s }",
		typ, value, &arms, &blocks, otherwise)
}

// What each target's loads through the first argument, and its conditional branches, look like.
var switchSyntax = map[string]struct{ load, branch *regexp.Regexp }{
	"x86-64": {regexp.MustCompile(`(\d+)\(%rdi\)`), regexp.MustCompile(`; j[^m]\w* `)},
	"mipsel": {regexp.MustCompile(`(\d+)\(\$a0\)`), regexp.MustCompile(`; b(eq|ne) \$[^z]`)},
	"bpf":    {regexp.MustCompile(`\(r1 \+ (\d+)\)`), regexp.MustCompile(`; if `)},
}

func TestMaskedSwitchGoesWordByWord(t *testing.T) {
	const ret, bit64, bit65 = "ret i32 0", "u0x10000000000000000", "u0x20000000000000000"
	const high, ends = "and i128 %x, u0x30000000000000000", "and i128 u0x300000000000000FF, %x"
	const fiveAndOne, fiveAndTwo = "u0x10000000000000005", "u0x20000000000000005"
	for _, c := range []struct {
		name, source   string
		loads, loads32 string // the offsets of the words that are read, with 64-bit and with 32-bit words
		branches       int
	}{
		{"cleared words are not read", switchOn("i128", high, ret, bit64, bit65), "8", "8", 2},
		{"a shared word is compared once", switchOn("i128", ends, ret, fiveAndOne, fiveAndTwo), "0 8", "0 8", 3},
		{"a case outside the mask is dropped", switchOn("i128", high, ret, bit64, fiveAndTwo), "8", "8", 1},
		{"no case is inside the mask", switchOn("i128", high, ret, "1", "2"), "", "", 0},
		{"an empty mask", switchOn("i128", "and i128 %x, 0", ret, "1", "0"), "", "", 0},
		{"a word that must match is not read", switchOn("i128", ends, "unreachable", fiveAndOne, fiveAndTwo), "8", "8", 2},
		{"an or is no mask", switchOn("i128", "or i128 %x, 3", ret, "3", "7"), "0 8", "0 4 8 12", 2},
		{"a variable is no mask", switchOn("i128", "and i128 %x, %x", ret, fiveAndOne, fiveAndTwo), "0 8", "0 4 8 12", 2},
		{"one word is not split", switchOn("i32", "and i32 %x, 3", ret, "1", "4"), "0", "0", 2},
	} {
		for target, syntax := range switchSyntax {
			listing, want := listingOf(t, target, c.source), c.loads
			if target == "mipsel" {
				want = c.loads32
			}
			var loads []string
			for _, match := range syntax.load.FindAllStringSubmatch(listing, -1) {
				loads = append(loads, match[1])
			}
			got, branches := strings.Join(loads, " "), len(syntax.branch.FindAllString(listing, -1))
			if got != want || branches != c.branches {
				t.Errorf("%s on %s: loads at [%s] and %d branches, want [%s] and %d, in\n%s", c.name, target, got, branches, want, c.branches, listing)
			}
		}
	}
}

func TestAWordOfAMaskedSwitchGetsAJumpTable(t *testing.T) {
	// As whole values, these cases are much too far apart for one.
	source := switchOn("i128", "and i128 %x, u0x70000000000000000", "ret i32 0",
		"0", "u0x10000000000000000", "u0x20000000000000000", "u0x40000000000000000")
	for target, want := range map[string]string{"x86-64": `jmpq \*`, "mips": `jr \$[^r]`} {
		if listing := listingOf(t, target, source); !regexp.MustCompile(want).MatchString(listing) {
			t.Errorf("%s: want %s in\n%s", target, want, listing)
		}
	}
}
