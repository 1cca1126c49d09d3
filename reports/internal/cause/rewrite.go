package cause

import (
	"maps"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// Rewrite is what an optimizer did to a function.
type Rewrite struct {
	// Taken are the operations that there are fewer of, and Given those that there are more of.
	Taken, Given []string
	// Gained has the promises that more operations make, such as "add nsw", and those that a function gained.
	Gained []string
	// Swaps has each operation that gave way to another of its kind, and after a "+" that other.
	Swaps []string
	// Altered are the operations that stayed, with another predicate, type or operands.
	Altered []string

	// changes has the families that were taken, and after a "+" those that were given.
	changes []string
}

// census counts the instructions of a function by several descriptions.
type census struct {
	operations, families, promises, details map[string]int
	familyOf                                map[string]string
}

func countOf(f *ir.Function) census {
	c := census{map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}, map[string]string{}}
	for in := range instrs(f) {
		name := operation(in)
		if name == "" {
			continue
		}
		c.familyOf[name] = family(in)
		c.operations[name]++
		c.families[family(in)]++
		c.details[name+" "+details(in)]++
		for _, mark := range marks(in) {
			c.promises[name+" "+mark]++
		}
	}
	for reached := range functions(f) {
		lists := []ir.Attrs{reached.Attrs, reached.RetAttrs}
		for _, p := range reached.Params {
			lists = append(lists, p.Attrs)
		}
		for _, attr := range slices.Concat(lists...) {
			if !reached.IsDeclaration() {
				c.promises["function "+text.Word(string(attr.Kind))]++
			}
		}
	}
	return c
}

// details describes an instruction but for its flags. Its operands are described by what makes them.
func details(in *ir.Instr) string {
	words := []string{in.Pred.String(), in.Type().String()}
	for _, arg := range in.Args() {
		word := "constant"
		if bits, ok := ir.BitsOf(arg); ok {
			word = bits.Big().String()
		} else if p, ok := arg.(*ir.Param); ok {
			word = "%" + p.Name
		} else if def, ok := arg.(*ir.Instr); ok {
			word = operation(def)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// more returns the words that a has more of than b.
func more(a, b map[string]int) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(word string) bool { return a[word] <= b[word] })
}

func between(source, target *ir.Function) *Rewrite {
	before, after := countOf(source), countOf(target)
	r := &Rewrite{
		Taken: more(before.operations, after.operations), Given: more(after.operations, before.operations),
		Gained: more(after.promises, before.promises), changes: more(before.families, after.families),
	}
	for _, name := range more(after.families, before.families) {
		r.changes = append(r.changes, "+"+name)
	}
	swaps, altered := set{}, set{}
	for _, taken := range r.Taken {
		for _, given := range r.Given {
			if kind := before.familyOf[taken]; kind == after.familyOf[given] && before.families[kind] == after.families[kind] {
				swaps.add(text.Word(taken), "+"+text.Word(given))
			}
		}
	}
	for _, described := range more(before.details, after.details) {
		if name, _, _ := strings.Cut(described, " "); !slices.Contains(r.Taken, name) {
			altered.add(name)
		}
	}
	r.Swaps, r.Altered = swaps.sorted(), altered.sorted()
	if len(r.changes) == 0 {
		r.changes = r.subtleChanges(before)
	}
	return r
}

// subtleChanges describes a rewrite that left as many of each family as there were.
func (r *Rewrite) subtleChanges(before census) []string {
	changes := set{}
	changes.add(r.Swaps...)
	for _, name := range r.Altered {
		changes.add("~" + before.familyOf[name])
	}
	for _, promise := range r.Gained {
		if name, mark, _ := strings.Cut(promise, " "); len(r.Swaps)+len(r.Altered) == 0 {
			changes.add(before.familyOf[name] + " " + mark)
		}
	}
	if len(changes) == 0 { // It only moved them.
		changes.add(slices.Collect(maps.Keys(before.families))...)
	}
	return changes.sorted()
}

// essence leaves out the scaffolding that a rewrite touched on the way. So it does the arithmetic
// that a pass moves or copies when it changes the control flow.
func (r *Rewrite) essence() []string {
	only := func(keep func(string) bool) []string {
		return slices.DeleteFunc(slices.Clone(r.changes), func(change string) bool { return !keep(strings.TrimLeft(change, "+~")) })
	}
	if flow := only(isFlow); len(flow) > 0 {
		return flow
	}
	if core := only(func(name string) bool { return !slices.Contains(scaffolding, name) }); len(core) > 0 {
		return core
	}
	return r.changes
}

func isFlow(name string) bool { return name == "br" || name == "switch" || name == "phi" }

// SameShape reports whether two rewrites made the same change to the control flow, or only added the same promise.
// The arithmetic around such a change is whatever happened to make it visible. Either may be nil.
func (r *Rewrite) SameShape(other *Rewrite) bool {
	if r == nil || other == nil {
		return false
	}
	own := r.essence()
	onlyGains := len(r.Gained) > 0 && len(r.Taken)+len(r.Given)+len(r.Altered) == 0
	return slices.Equal(own, other.essence()) && (onlyGains || len(own) > 0 && isFlow(strings.TrimLeft(own[0], "+~")))
}

// isLike reports whether two rewrites have most of their changes in common.
func (r *Rewrite) isLike(other *Rewrite) bool {
	own, theirs := r.essence(), other.essence()
	shared := len(own) - len(without(own, theirs))
	return shared >= 2*apart(own, theirs) && within(other.Swaps, r.Swaps)
}
