package anywidth

import (
	_ "embed"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/combine/rules/claim"
)

//go:embed lemmas.lisp
var lemmaText string

// lemma is an entry of lemmas.lisp, which describes the format. Its terms are never added to.
type lemma struct {
	name       string
	definition bool
	variables  []*claim.Term
	statement  *claim.Term
	triggers   [][]*claim.Term
	uses       []use
	measure    *claim.Term
	smaller    []*claim.Term

	// aboutBits is set if it speaks of single bits, and closed if it brings in
	// no function but those that its trigger has, and powers.
	aboutBits, closed bool
}

// use is one case of a lemma.
type use struct {
	lemma *lemma
	args  []*claim.Term
}

// lemmas panics on a mistake in the text, which any test of this package would meet.
var lemmas = sync.OnceValue(func() []*lemma {
	var all []*lemma
	for _, entry := range readLists(lemmaText) {
		all = append(all, readLemma(entry, all))
	}
	return all
})

func named(all []*lemma, name string) *lemma {
	i := slices.IndexFunc(all, func(l *lemma) bool { return l.name == name && !l.definition })
	if i < 0 {
		panic("no earlier lemma is named " + name)
	}
	return all[i]
}

// of copies one of the lemma's terms into b, with args for its variables.
func (l *lemma) of(t *claim.Term, b *claim.Builder, args []*claim.Term) *claim.Term {
	memo := map[*claim.Term]*claim.Term{}
	for i, v := range l.variables {
		memo[v] = args[i]
	}
	return b.Copy(t, memo)
}

// list is a word, or words and lists in brackets.
type list struct {
	word  string
	items []list
}

func readLists(text string) []list {
	open := []list{{}}
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, ";")
		for word := range strings.FieldsSeq(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(line)) {
			item := list{word: word}
			if word == "(" {
				open = append(open, list{})
				continue
			} else if word == ")" {
				item, open = open[len(open)-1], open[:len(open)-1]
			}
			open[len(open)-1].items = append(open[len(open)-1].items, item)
		}
	}
	if len(open) != 1 {
		panic("a bracket is not closed")
	}
	return open[0].items
}

func readLemma(entry list, earlier []*lemma) *lemma {
	b := claim.NewPlainBuilder()
	l := &lemma{name: entry.items[1].word, definition: entry.items[0].word == "define"}
	for _, v := range entry.items[2].items {
		l.variables = append(l.variables, b.Variable(claim.Integer, v.word))
	}
	l.statement = l.term(entry.items[3])
	for _, clause := range entry.items[4:] {
		switch rest := clause.items[1:]; clause.items[0].word {
		case "on":
			l.triggers = append(l.triggers, l.terms(rest))
		case "use":
			l.uses = append(l.uses, use{named(earlier, rest[0].word), l.terms(rest[1:])})
		default:
			l.measure, l.smaller = l.term(rest[0]), l.terms(rest[1].items)
		}
	}
	parts := claim.Parts(l.statement)
	l.aboutBits = slices.ContainsFunc(parts, func(t *claim.Term) bool { return t.Op == claim.Bit })
	l.closed = l.triggers != nil && !slices.ContainsFunc(parts, func(t *claim.Term) bool {
		simplePower := t.Op == claim.Pow2 && t.Args[0].Op == claim.Integer
		return t.Op.IsFunction() && !simplePower && !slices.Contains(claim.Parts(l.triggers[0]...), t)
	})
	return l
}

func (l *lemma) terms(items []list) []*claim.Term {
	terms := make([]*claim.Term, len(items))
	for i, item := range items {
		terms[i] = l.term(item)
	}
	return terms
}

var chains = map[string]func(x, y *claim.Term) *claim.Term{
	"=": (*claim.Term).Equal, "<": (*claim.Term).Less, "<=": (*claim.Term).AtMost, "=>": (*claim.Term).Implies,
	">":  func(x, y *claim.Term) *claim.Term { return y.Less(x) },
	">=": func(x, y *claim.Term) *claim.Term { return y.AtMost(x) },
}

func (l *lemma) term(e list) *claim.Term {
	b := l.variables[0].Builder()
	if n, ok := new(big.Int).SetString(e.word, 10); ok {
		return b.Big(n)
	} else if e.items == nil {
		return l.variables[slices.IndexFunc(l.variables, func(v *claim.Term) bool { return v.Name == e.word })]
	}
	name, args := e.items[0].word, l.terms(e.items[1:])
	x := args[0]
	if relate := chains[name]; relate != nil {
		for i := range args[1:] {
			args[i] = relate(args[i], args[i+1])
		}
		return b.All(args[:len(args)-1]...)
	}
	switch name {
	case "+", "-":
		if name == "-" && len(args) == 1 {
			return x.Neg()
		}
		for _, y := range args[1:] {
			x = map[string]*claim.Term{"+": x.Add(y), "-": x.Sub(y)}[name]
		}
		return x
	case "*":
		return args[1].Scale(x.Value)
	case "or":
		return b.Any(args...)
	case "ite":
		return x.Choose(args[1], args[2])
	case "half":
		return x.Apply(claim.Quot, b.Int(2))
	case "parity":
		return x.Apply(claim.Rem, b.Int(2))
	case "mag":
		return x.Max(x.Neg().Plus(-1))
	}
	for op := range claim.Bit + 1 {
		if op.String() == name {
			return b.Make(op, args...)
		}
	}
	panic(fmt.Sprintf("%s: there is no function %s", l.name, name))
}
