package backends_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// listingOf returns the assembly text of a module on one line.
func listingOf(t *testing.T, target, source string) string {
	t.Helper()
	listing := mustCompile(t, parseModule(t, source), builtinTarget(t, target), true)
	return strings.NewReplacer("\n\t", "; ", "\n", "; ").Replace(string(listing))
}

// orLoad returns a function that defines %base as given, and loads from (%base + offset) | bits.
func orLoad(base string, offset int, flag, bits string) string {
	return fmt.Sprintf(`define i8 @f(ptr %%p, i64 %%n) {
		%%base = %s
		%%moved = getelementptr i8, ptr %%base, i32 %d
		%%address = ptrtoint ptr %%moved to i64
		%%or = or %s i64 %%address, %s
		%%at = inttoptr i64 %%or to ptr
		%%r = load i8, ptr %%at
		ret i8 %%r }`, base, offset, flag, bits)
}

// anOr matches an or on each target, but not MIPS's way to copy a register.
var anOr = regexp.MustCompile(`; or[lqi] |; or \$\w+, \$\w+, \$[^z]| \|= `)

func TestOrOnAFrameAddressBecomesAnOffset(t *testing.T) {
	const slot, rounded = "alloca [32 x i8], align 8", "alloca [32 x i8], align 32"
	fromFrame := func(n int) map[string]string {
		return map[string]string{"x86-64": fmt.Sprintf(`movzbl -%d\(%%rbp\)`, n), "mips": fmt.Sprintf(`lbu \$v0, -%d\(\$fp\)`, n), "bpf": fmt.Sprintf(`\(r10 - %d\)`, n)}
	}
	for _, c := range []struct {
		name, source string
		want         map[string]string
	}{
		{"plain", orLoad(slot, 0, "", "4"), fromFrame(28)},
		{"disjoint", orLoad(slot, 0, "disjoint", "7"), fromFrame(25)},
		{"after an offset", orLoad(slot, 10, "", "5"), fromFrame(17)},
		{"aligned beyond the stack", orLoad(rounded, 2, "", "20"), map[string]string{"x86-64": `movzbl 22\(%`, "mips": `lbu \$v0, 22\(`, "bpf": `\(r\d \+ 22\)`}},
		{"of varying size", orLoad("alloca i8, i64 %n, align 32", 0, "", "20"), map[string]string{"x86-64": `movzbl 20\(%`, "mips": `lbu \$v0, 20\(`}},
	} {
		for target, want := range c.want {
			if listing := listingOf(t, target, c.source); !regexp.MustCompile(want).MatchString(listing) || anOr.MatchString(listing) {
				t.Errorf("%s on %s: want %s and no or in\n%s", c.name, target, want, listing)
			}
		}
	}
}

func TestOrStaysWhereABitMayBeSet(t *testing.T) {
	const slot = "alloca [32 x i8], align 8"
	for name, source := range map[string]string{
		"set by the offset":       orLoad(slot, 4, "", "6"),
		"set by the slot":         orLoad("alloca [3 x i8], align 1", 0, "", "1"),
		"beyond the alignment":    orLoad(slot, 0, "", "16"),
		"beyond a rounded slot":   orLoad("alloca [64 x i8], align 32", 0, "", "32"),
		"negative":                orLoad(slot, 0, "", "-16"),
		"no constant":             orLoad(slot, 0, "", "%n"),
		"no address in the frame": orLoad("freeze ptr %p", 0, "", "4"),
	} {
		for _, target := range []string{"x86-64", "mips", "bpf"} {
			if listing := listingOf(t, target, source); !anOr.MatchString(listing) {
				t.Errorf("%s on %s: want an or in\n%s", name, target, listing)
			}
		}
	}
}

// Each function stores through an or, and returns the byte that it should have hit.
func TestOrOnAFrameAddressAgreesWithTheInterpreter(t *testing.T) {
	var text strings.Builder
	for _, align := range []int{2, 8, 16, 64} {
		for _, offset := range []int{0, 1, 4, 6, 8, 27, 32} {
			for _, bits := range []int{1, 4, 7, 9, 48} {
				if bits >= align {
					continue
				}
				flag := ""
				if offset&bits == 0 && offset%4 == 0 {
					flag = "disjoint"
				}
				fmt.Fprintf(&text, `define i8 @align%d.offset%d.or%d(i8 %%x, i8 %%y) {
					%%before = alloca i8
					%%slot = alloca [64 x i8], align %[1]d
					%%expected = getelementptr i8, ptr %%slot, i32 %[4]d
					store i8 %%y, ptr %%expected
					%%moved = getelementptr i8, ptr %%slot, i32 %[2]d
					%%address = ptrtoint ptr %%moved to i64
					%%or = or %[5]s i64 %[3]d, %%address
					%%at = inttoptr i64 %%or to ptr
					store i8 %%x, ptr %%at
					%%r = load i8, ptr %%expected
					ret i8 %%r }
					`, align, offset, bits, offset|bits, flag)
			}
		}
	}
	eachBuiltinTarget(t, func(t *testing.T, target string) {
		word := fmt.Sprint("i", builtinTarget(t, target).PointerBits)
		expectAgreement(t, parseModule(t, strings.ReplaceAll(text.String(), "i64", word)), target)
	})
}
