package reports

import (
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

func firstLine(s string) string {
	const longest = 160
	line, _, _ := strings.Cut(s, "\n")
	return strings.ToValidUTF8(line[:min(len(line), longest)], "")
}

// page is Markdown in the making. Whatever came from a user or a tool goes in
// through plain, code or block, and so stays text.
type page struct{ strings.Builder }

func (p *page) para(words ...string) { p.WriteString(strings.Join(words, "") + "\n\n") }

func (p *page) block(language, content string) {
	const mostBytes = 40_000 // LLVM's tracker takes 65,536 characters
	if len(content) > mostBytes {
		content = strings.ToValidUTF8(content[:mostBytes], "") + "\n… (cut short; the folder has it all)"
	}
	fence := backticks(content, 3)
	p.para(fence, language, "\n", text.Printable(strings.TrimSpace("\x00" + content)[1:]), "\n", fence)
}

// backticks returns a run of at least n that s does not contain.
func backticks(s string, n int) string {
	run := strings.Repeat("`", n)
	for strings.Contains(s, run) {
		run += run
	}
	return run
}

func code(s string) string {
	s = text.Printable(strings.Join(strings.Fields(s), " "))
	if fence := backticks(s, 1); len(fence) > 1 {
		return fence + " " + s + " " + fence
	}
	return "`" + s + "`"
}

var markup = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "](", `]\(`, "]:", `]\:`, "<", "&lt;", ">", "&gt;", "&", "&amp;",
	"|", `\|`, "#", `\#`, "~", `\~`, "@", `\@`, "\n", " ")

func plain(s string) string { return markup.Replace(text.Printable(s)) }

func releases(list []ir.Release) string {
	if len(list) == 0 {
		return "none that was tried"
	}
	return "LLVM " + strings.ReplaceAll(strings.Trim(fmt.Sprint(list), "[]"), " ", ", ")
}

// excerpt returns the start of a file.
func excerpt(content []byte, mostBytes int) string {
	if len(content) > mostBytes {
		return strings.ToValidUTF8(string(content[:mostBytes]), "") + "\n…"
	}
	return string(content)
}
