package asm

import (
	"strconv"

	"github.com/irrefute/irrefute/ir"
)

// labels holds the printed names of those locals of a function that do not
// print as their own: the unnamed, and all but the first of each name.
type labels map[ir.Value]name

func (p *printer) labelsOf(f *ir.Function) labels {
	if known, ok := p.locals[f]; ok || f == nil {
		return known
	}
	result := labels{}
	taken := &p.taken
	taken.reset()
	var repeats []ir.Value
	visit := func(v ir.Value, text string) {
		switch n := (name{text: text}); {
		case text == "":
			result[v] = name{id: taken.next}
			taken.next++
		case taken.get(n):
			result[v] = n
			repeats = append(repeats, v)
		default:
			taken.set(n, true)
		}
	}
	for _, param := range f.Params {
		visit(param, param.Name)
	}
	for _, b := range f.Blocks {
		visit(b, b.Name)
		for in := b.First(); in != nil; in = in.Next() {
			if !in.Type().IsVoid() {
				visit(in, in.Name)
			}
		}
	}
	suffixes := map[string]int{}
	for _, v := range repeats {
		stem := result[v].text
		for taken.get(result[v]) {
			suffixes[stem]++
			result[v] = name{text: stem + "." + strconv.Itoa(suffixes[stem])}
		}
		taken.set(result[v], true)
	}
	p.locals[f] = result
	return result
}

// localName writes the name, without a sigil, of a local of f whose own name is text.
func (p *printer) localName(v ir.Value, text string, f *ir.Function) *printer {
	n, relabelled := p.labelsOf(f)[v]
	switch {
	case relabelled && n.text == "":
		return p.number(n.id)
	case relabelled:
		return p.name(n.text)
	case text == "":
		return p.text("<badref>") // not in the function, which the verifier reports
	}
	return p.name(text)
}

func (p *printer) symbolName(s ir.Symbol) *printer {
	if text := s.Info().Name; text != "" {
		return p.name(text)
	}
	if p.symbolIDs == nil {
		p.symbolIDs = map[ir.Symbol]int{}
		for other := range p.module.Symbols() {
			if other.Info().Name == "" {
				p.symbolIDs[other] = len(p.symbolIDs)
			}
		}
	}
	return p.number(p.symbolIDs[s])
}

// A Scope writes single values and instructions of one function as Print names
// them. It describes the function as it was when first used, and serves one goroutine.
type Scope struct{ p *printer }

// Names returns the scope of f. That of nil serves for constants and named values.
func Names(f *ir.Function) *Scope {
	var m *ir.Module
	if f != nil {
		m = f.Module()
	}
	if m == nil {
		m = ir.NewModule()
	}
	p := newPrinter(m)
	p.current, p.inline = f, true
	return &Scope{p}
}

func (s *Scope) flush() string {
	text := string(s.p.out)
	s.p.out = s.p.out[:0]
	return text
}

// Value returns an operand without its type, such as %x, @g or 42.
func (s *Scope) Value(v ir.Value) string {
	s.p.value(v)
	return s.flush()
}

// Typed returns an operand with its type, such as i32 %x.
func (s *Scope) Typed(v ir.Value) string {
	s.p.typed(v)
	return s.flush()
}

// Instr returns an instruction on one line, without its attachments.
func (s *Scope) Instr(in *ir.Instr) string {
	s.p.bareInstr(in)
	return s.flush()
}
