package llvm

import (
	"regexp"
	"slices"
	"strings"
)

// A compilation database comes with a checkout, so its arguments are not the
// user's. Clang has too many ways to load code or write a file for a list of
// those to stay whole; these are lists of what is known to do neither.
var (
	// searching options take a macro or a path to read, joined or as the next word. Longer names come first.
	searching = []string{"-isystem", "-iquote", "-idirafter", "-isysroot", "-imacros", "-include", "--sysroot", "-I", "-D", "-U"}

	harmless = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`-O(?:[0-4sgz]|fast)?|-ansi|-pthread|-nostdinc(?:\+\+)?|-m(?:16|32|64|x32)`,
		`(?:--?std|-stdlib|--target|-m(?:arch|tune|cpu|abi|fpu|fpmath|float-abi|cmodel|prefer-vector-width))=[\w.+-]+`,
		`-m(?:no-)?(?:(?:s?sse|avx|bmi|fma|amx|xsave|sha|crc|cx16)[\w.-]*|mmx|x87|80387|aes|vaes|gfni|pclmul|vpclmulqdq|popcnt|lzcnt|adx|f16c|movbe|` +
			`rdrnd|rdseed|red-zone|soft-float|hard-float|thumb|arm|omit-leaf-frame-pointer|ms-bitfields|general-regs-only|strict-align)`,
		`-f(?:no-)?(?:pic|PIC|pie|PIE|plt|common|builtin(?:-\w+)?|freestanding|hosted|exceptions|cxx-exceptions|rtti|threadsafe-statics|` +
			`strict-(?:aliasing|overflow|enums|return|vtable-pointers|float-cast-overflow)|wrapv|wrapv-pointer|trapv|delete-null-pointer-checks|` +
			`(?:un)?signed-char|short-enums|short-wchar|char8_t|gnu89-inline|gnu-keywords|asm|ms-extensions|declspec|permissive|operator-names|` +
			`coroutines|sized-deallocation|aligned-(?:new|allocation)|elide-constructors|access-control|use-cxa-atexit|finite-loops|` +
			`fast-math|math-errno|finite-math-only|unsafe-math-optimizations|associative-math|reciprocal-math|signed-zeros|trapping-math|` +
			`rounding-math|approx-func|honor-(?:nans|infinities)|inline(?:-functions)?|unroll-loops|(?:tree-)?(?:slp-)?vectorize|jump-tables|` +
			`optimize-sibling-calls|omit-frame-pointer|(?:asynchronous-)?unwind-tables|semantic-interposition|merge-all-constants|` +
			`visibility-inlines-hidden|stack-protector(?:-strong|-all)?|stack-clash-protection|openmp(?:-simd)?)`,
		`-f(?:visibility|fp-contract|fp-model|excess-precision|denormal-fp-math|strict-flex-arrays|trivial-auto-var-init|tls-model|cf-protection|` +
			`pack-struct|template-depth|constexpr-(?:depth|steps)|bracket-depth)=[\w,-]+`,
	}, "|") + `)$`)

	// immaterial options say only where output goes and what is reported.
	immaterial = regexp.MustCompile(`^-(?:[cSwv]|-|pipe|pedantic.*|[Mgolx].*|L.*|W(?:[^p]|p[^,]).*|W|f(?:no-)?(?:diagnostics|color|message|function-sections|data-sections|(?:file|debug|macro)-prefix).*)$`)
	// passedOn options hand the next word to another tool, or take it for a file.
	passedOn = regexp.MustCompile(`^(?:-X.*|-mllvm|-mmlir|-o|-M[FTQJ]|-include-pch|--config|--param)$`)
)

// sift returns the arguments that are safe to give Clang, and those of the others that may have mattered.
func sift(words []string) (kept, unknown []string) {
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		next := func() (value string) {
			if len(words) > 0 {
				value, words = words[0], words[1:]
			}
			return value
		}
		if word == "-target" {
			word = "--target=" + next()
		}
		// Distributions define macros in this way.
		if macro, ok := strings.CutPrefix(word, "-Wp,"); ok && !strings.Contains(macro, ",") && (strings.HasPrefix(macro, "-D") || strings.HasPrefix(macro, "-U")) {
			word = macro
		}
		i := slices.IndexFunc(searching, func(option string) bool { return strings.HasPrefix(word, option) })
		switch {
		case passedOn.MatchString(word):
			if value := next(); !immaterial.MatchString(word) {
				unknown = append(unknown, word+" "+value)
			}
		case i >= 0:
			option, value := searching[i], word[len(searching[i]):]
			if value == "" {
				value = next()
			} else if option == "--sysroot" {
				value = strings.TrimPrefix(value, "=")
			}
			// Both of Clang's stages read arguments from a word that starts with @, wherever it stands.
			if value == "" || value[0] == '@' || value[0] == '-' {
				unknown = append(unknown, option+value)
			} else {
				kept = append(kept, option, value)
			}
		case harmless.MatchString(word):
			kept = append(kept, word)
		case strings.HasPrefix(word, "@") || strings.HasPrefix(word, "-") && !immaterial.MatchString(word):
			unknown = append(unknown, word)
		}
	}
	return kept, unknown
}
