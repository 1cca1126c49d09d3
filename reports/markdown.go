package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// Title names the finding as an issue tracker would.
func (f *Finding) Title() string {
	e, _ := f.reduced()
	place := cmp.Or(e.String(), "comparison")
	if f.Triage != nil && f.Triage.Pass != "" && e.Target == "" {
		place = f.Triage.Pass
	}
	if f.Verdict == check.Crash {
		return fmt.Sprintf("[%s] %s", place, firstLine(f.Reason))
	}
	title := fmt.Sprintf("[%s] Miscompile", place)
	if f.Counterexample != nil {
		title += fmt.Sprintf(" (%s)", f.Counterexample.Check)
	}
	const mostKinds = 6
	if t := f.Triage; t != nil {
		// "add.nsw" says all that "add" does.
		kinds := slices.DeleteFunc(slices.Clone(t.Kinds), func(kind string) bool {
			return strings.HasPrefix(kind, typePrefix) || slices.ContainsFunc(t.Kinds, func(other string) bool { return strings.HasPrefix(other, kind+".") })
		})
		if len(kinds) > 0 && len(kinds) <= mostKinds {
			title += " of " + strings.ReplaceAll(strings.Join(kinds, ", "), ".", " ")
		}
	}
	return title
}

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

// markdown returns report.md.
func (f *Finding) markdown() string {
	var p page
	p.para("# ", plain(f.Title()))
	f.writeCase(&p)
	if c := f.Counterexample; c != nil {
		p.para("## Expected and actual")
		p.para("- Expected: ", code(c.Source.Outcome), "\n- Actual: ", code(c.Target.Outcome), "\n- Difference: ", plain(c.Detail))
		p.block("text", c.String())
		if f.Stage == check.Backend && !c.Whole {
			p.para("The caller left junk in the unused bits of arguments and registers, as the calling convention allows.")
		}
		if f.Release < ir.Usual && f.Builtin == nil {
			p.para(fmt.Sprintf("Where the Language Reference of release %d is silent, the rules of release %d were applied.", f.Release, ir.Usual))
		}
	} else {
		p.para("## What happens")
		p.para(plain(f.Reason))
	}
	if log := f.file(logFile); log != nil {
		p.block("text", string(log))
	}
	if t := f.Triage; t != nil && len(t.WrongIn) > 0 {
		p.para("## Releases")
		p.para("- Affected: ", releases(t.WrongIn), "\n- Not affected: ", releases(t.RightIn))
	}
	if pair := f.file(pairFile); pair != nil {
		p.para("## As a pair")
		p.para("For `irrefute check` or Alive2:")
		p.block("llvm", string(pair))
	}
	p.para("---")
	if f.Generator != "" {
		p.para("Found by a fuzzer, irrefute (", plain(f.Generator), fmt.Sprintf(", seed %d).", f.Seed))
	} else {
		p.para("Found and reduced with a fuzzer, irrefute.")
	}
	return strings.TrimSuffix(p.String(), "\n")
}

func (f *Finding) writeCase(p *page) {
	_, function := f.reduced()
	facts := []string{"- Version: " + plain(f.Subject), "- Function: " + code("@"+function)}
	switch t := f.Triage; {
	case t == nil:
		facts = append(facts, "- Not yet reduced: run `irrefute triage` on this folder.")
	case t.Interrupted:
		facts = append(facts, "- Reduction was cut short: `irrefute triage` on this folder starts it again.")
	}
	if t := f.Triage; t != nil && t.Pass != "" {
		facts = append(facts, "- Pass: "+code(t.Pass))
	}
	if f.Triage != nil && f.Triage.Flaky {
		facts = append(facts, "- It does not happen on every run.")
	}
	if f.FrontEnd != nil {
		facts = append(facts, "- Front end: "+code(text.Command(f.FrontEnd)))
	}
	if because := f.Native.Because; because != "" {
		facts = append(facts, "- It was found by running two builds natively, since "+plain(because)+".")
		if e, _ := f.reduced(); !e.Native.IsZero() {
			facts = append(facts, "- No function shows it alone, and the program was not reduced. Undefined behaviour that Clang cannot check for would look the same.")
		}
	}
	if f.Batched {
		facts = append(facts, "- It happens only beside the file's other functions.")
	}
	p.para(strings.Join(facts, "\n"))
	p.block("llvm", string(f.file(reducedFile)))
	if f.Command != nil {
		p.block("sh", text.Command(append(slices.Clone(f.Command), string(reducedFile))))
	}
	if output := f.file(outputFile); output != nil {
		p.para("becomes")
		p.block("llvm", string(output))
	}
}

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

// toolCommand returns the command as it is typed where the build is on PATH.
func (f *Finding) toolCommand() []string {
	if f.Builtin != nil || f.Stage == "" {
		return f.Command
	}
	return append([]string{string(f.Stage)}, f.Command[max(slices.IndexFunc(f.Command, func(word string) bool { return strings.HasPrefix(word, "-") }), 0):]...)
}

// witness says in a sentence or two on what input the finding shows, and how.
func (f *Finding) witness() string {
	c := f.Counterexample
	if c == nil {
		return plain(f.Reason) + "."
	}
	var inputs []string
	for _, input := range c.Inputs {
		inputs = append(inputs, code(firstLine(input)))
	}
	opening := "On any input"
	if inputs != nil {
		opening = "With " + strings.Join(inputs, ", ")
	}
	return opening + ", the source gives " + code(c.Source.Outcome) + " and the target " + code(c.Target.Outcome) + ". The difference is in " + plain(c.Detail) + "."
}
