package reports

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// markdown returns report.md, which a maintainer can take as it is.
func (f *Finding) markdown() string {
	var p page
	p.para("# ", plain(f.Title()))
	f.writeCase(&p)
	if c := f.Counterexample; c != nil {
		f.writeDifference(&p, c)
	} else {
		p.para("## What happens")
		p.para(plain(f.Reason))
	}
	if log := f.file(logFile); log != nil {
		p.block("text", string(log))
	}
	if program := f.file(f.Program); program != nil {
		p.para("## As a program")
		if f.Clang != nil {
			p.para("This should exit with 0, and does not when it is built with ", code(text.Command(f.Clang)), ":")
		} else {
			p.para(code(text.Command(f.FrontEnd)), " gives the IR that this came from:")
		}
		p.block(strings.TrimPrefix(filepath.Ext(string(f.Program)), "."), string(program))
	}
	if t := f.Triage; t != nil && len(t.WrongIn) > 0 {
		p.para("## Releases")
		p.para("- Affected: ", releases(t.WrongIn), "\n- Not affected: ", releases(t.RightIn))
		if t.StockIsRight {
			p.para(fmt.Sprintf("The installed build of release %d is not affected, so it is this build that brings the fault.", f.Release))
		}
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

func (f *Finding) writeDifference(p *page, c *check.Counterexample) {
	p.para("## Why that is wrong")
	input := "any"
	if len(c.Inputs) > 0 {
		input = f.inputs()
	}
	p.para("- Input: ", input, "\n- Expected: ", code(c.Source.Outcome), "\n- Actual: ", code(c.Target.Outcome), "\n- Difference: ", plain(c.Detail))
	if why := consequences[c.Check].why; why != "" {
		p.para("The source is free of undefined behaviour on this input, and ", why, ".")
	}
	p.block("text", c.String())
	if f.Stage == check.Backend && !c.Whole {
		p.para("The caller left junk in the unused bits of arguments and registers, as the calling convention allows.")
	}
	if f.Release < ir.Usual && f.isOfLLVM() {
		p.para(fmt.Sprintf("Where the Language Reference of release %d is silent, the rules of release %d were applied.", f.Release, ir.Usual))
	}
}

func (f *Finding) writeCase(p *page) {
	_, function := f.reduced()
	facts := []string{"Version: " + plain(f.Subject), "Function: " + code("@"+function)}
	add := func(applies bool, fact string) {
		if applies {
			facts = append(facts, fact)
		}
	}
	t := cmp.Or(f.Triage, &Triage{})
	add(f.Triage == nil, "Not yet reduced: run `irrefute triage` on this folder.")
	add(t.Interrupted, "Reduction was cut short: `irrefute triage` on this folder starts it again.")
	add(t.Pass != "", "Pass: "+code(t.Pass))
	add(t.Range != nil, "Pass: one of "+code(strings.Join(t.Range, ", "))+". The steps between these cannot be judged.")
	add(t.Flaky, "It does not happen on every run.")
	add(f.FrontEnd != nil && f.Program == "", "Front end: "+code(text.Command(f.FrontEnd)))
	add(f.Native.Because != "", "It was found by running two builds natively, since "+plain(f.Native.Because)+".")
	add(t.Native.Because != "", "No function shows it alone, and the program was not reduced. Undefined behaviour that Clang cannot check for would look the same.")
	add(f.Batched, "It happens only beside the file's other functions.")
	p.para("- ", strings.Join(facts, "\n- "))
	p.block("llvm", string(f.file(reducedFile)))
	if f.Command != nil {
		p.block("sh", f.commandLine(string(reducedFile)))
	}
	if output := f.file(outputFile); output != nil {
		p.para("becomes")
		p.block("llvm", string(output))
	} else if assembly := f.assembly(); assembly != "" {
		p.para("becomes")
		p.block("asm", assembly)
	}
}

// commandLine returns the command that shows the fault in a file. For a library it is that of the tool which does the same.
func (f *Finding) commandLine(path string) string {
	words := f.Command
	if options := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }); f.isOfLLVM() && options > 1 {
		words = words[options-1:]
	}
	if words == nil {
		return ""
	}
	return text.Command(append(slices.Clone(words), path))
}

// assembly returns the wrong code, without the directives that only describe it.
func (f *Finding) assembly() string {
	var kept strings.Builder
	for line := range strings.Lines(string(f.file(assemblyFile))) {
		if word, _, _ := strings.Cut(strings.TrimSpace(line), "\t"); word != "" && !slices.Contains(describing, word) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

var describing = strings.Fields(".file .text .globl .type .size .p2align .ident .section .attribute .eabi_attribute .addrsig")

func (f *Finding) inputs() string {
	var inputs []string
	for _, input := range f.Counterexample.Inputs {
		inputs = append(inputs, code(firstLine(input)))
	}
	return strings.Join(inputs, ", ")
}

// witness says in a sentence or two on what input the finding shows, and how.
func (f *Finding) witness() string {
	c := f.Counterexample
	if c == nil {
		return plain(f.Reason) + "."
	}
	opening := "On any input"
	if len(c.Inputs) > 0 {
		opening = "With " + f.inputs()
	}
	return opening + ", the source gives " + code(c.Source.Outcome) + " and the target " + code(c.Target.Outcome) + ". The difference is in " + plain(c.Detail) + "."
}
