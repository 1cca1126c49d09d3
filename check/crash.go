package check

import (
	"regexp"
	"strings"

	"github.com/irrefute/irrefute/internal/text"
)

var (
	// LLVM prints "3  libLLVM.so 0x… name(…) + 12", and Go "path.name(…)".
	frame      = regexp.MustCompile(`(?m)^ *#?\d+ +\S+ +0x[0-9a-f]+ +([^\s(]+)|^ *#\d+ 0x[0-9a-f]+ ([^\s(]+)|^github\.com/irrefute/irrefute/\S*/([\w.()*]+)\(`)
	reporting  = regexp.MustCompile(`(?i)PrintStackTrace|SignalHandler|^(gsignal|raise|abort|__)|report_?fatal|unreachable_internal|crashOnPanic|pthread_kill`)
	notWord    = regexp.MustCompile(`[^\w.+<>-]+`)
	particular = regexp.MustCompile(`: [%@]\S+ = .*|\.L\S+|'[^' ]*'$|0x[0-9a-f]+|[%@][\w.$-]+|"[^"]*"|\b[a-z]*\d\w*|\d+`)
)

// CrashSite says where the subject died, without what varies from one input to the next.
func CrashSite(r Result) string {
	const frames, words = 2, 12
	var site []string
	// What a subject says as it stops is more telling than the stack of its error handler.
	if !strings.Contains(r.Log, "LLVM ERROR") && !strings.Contains(r.Log, "Assertion") {
		for _, match := range frame.FindAllStringSubmatch(r.Log, -1) {
			if name := match[1] + match[2] + match[3]; !reporting.MatchString(name) && len(site) < frames {
				site = append(site, strings.TrimPrefix(name, "llvm::"))
			}
		}
	}
	if site == nil {
		message := r.Reason
		if _, said, ok := strings.Cut(message, ": "); ok {
			message = said
		}
		site = strings.Fields(notWord.ReplaceAllString(particular.ReplaceAllString(message, " "), " "))
		site = site[:min(len(site), words)]
	}
	return text.Word(strings.Join(site, "_"))
}
