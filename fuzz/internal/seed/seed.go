// Package seed keeps programs for mutation: one function each, with all that it
// reaches. They are kept as text, which is compact, costs the garbage collector
// nothing, and gives a private copy each time that it is read.
package seed

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/convert"
)

// Entry is the name of a seed's function.
const Entry = "f"

const (
	// SmallSize is the most instructions in a seed of which there are many like it: a mutation of a larger program is unlikely to land where it matters.
	SmallSize = 80
	// MaxSize is the most in any, such as the only one that reaches some part of a compiler.
	MaxSize = 500
)

// Seed is an immutable program in the latest release's form.
type Seed struct {
	text   []byte
	packed bool
	// Size counts the instructions, and Traits are the features that they use.
	Size   int
	Traits gen.Features
}

// New makes a seed of f. It fails if that has more than so many instructions, cannot be interpreted,
// has nothing to change, or cannot be written for the release.
func New(f *ir.Function, release ir.Release, most int) (*Seed, bool) {
	if f.IsDeclaration() || f.Size() < 2 || f.Size() > most || f.Name == "" {
		return nil, false
	}
	m := f.Module().ExtractUpTo(func(ir.Symbol) bool { return false }, f)
	if len(convert.InPlace(m, max(release, ir.Usual))) > 0 {
		return nil, false
	}
	f = m.Function(f.Name)
	strip(m, f)
	s := &Seed{Traits: Traits(m)}
	for _, f := range m.Functions {
		s.Size += f.Size()
	}
	if _, err := interp.Compile(f, interp.Options{Release: release}); err != nil || s.Size > most {
		return nil, false
	}
	s.text = slices.Clone(printWithOwnTypes(m)) // without the printer's spare room
	return s, len(convert.InPlace(m, release)) == 0 && s.Function() != nil
}

// printWithOwnTypes leaves out the named types that the program does not use. It has those of its whole
// file or batch, and a batch of such programs would hand the types of all on to each of the next generation.
func printWithOwnTypes(m *ir.Module) []byte {
	all := m.Types
	m.Types = slices.DeleteFunc(slices.Clone(all), func(t *ir.Type) bool { return t.Name != "" })
	text := asm.Print(m)
	if len(m.Types) == len(all) {
		return text
	}
	written := map[string]bool{}
	for _, name := range typeName.FindAll(text, -1) {
		written[string(name)] = true
	}
	used := map[*ir.Type]bool{}
	var use func(t *ir.Type)
	use = func(t *ir.Type) {
		if !used[t] {
			used[t] = true
			for part := range t.Parts() {
				use(part)
			}
		}
	}
	for _, t := range all {
		if t.Name == "" || written[t.String()] {
			use(t)
		}
	}
	if m.Types = slices.DeleteFunc(slices.Clone(all), func(t *ir.Type) bool { return !used[t] }); len(m.Types) == 0 {
		return text
	}
	return asm.Print(m)
}

// typeName matches the names of types, and those of values too.
var typeName = regexp.MustCompile(`%(?:"[^"]*"|[-$.\w]+)`)

// strip leaves f the only function to check, and drops what ties a module to
// its file or its machine.
func strip(m *ir.Module, f *ir.Function) {
	m.SourceName, m.Triple, m.Layout, m.Asm, m.NamedMetadata, m.Comdats = "", "", ir.DefaultLayout, nil, nil, nil
	if other := m.Lookup(Entry); other != nil && other != ir.Symbol(f) {
		m.Rename(other, Entry+".other")
	}
	m.Rename(f, Entry)
	m.StripDebugInfo()
	for s := range m.Symbols() {
		info := s.Info()
		info.Comdat, info.Section, info.Metadata = nil, "", nil
		if info.Name == "" {
			m.Rename(s, "unnamed."+strconv.Itoa(int(info.Line)))
		}
	}
	for _, g := range m.Functions {
		if Untune(g); !g.IsDeclaration() {
			g.Linkage, g.Visibility, g.DLLStorage = ir.Internal, "", ""
		}
	}
	f.Linkage = ir.External
}

// All makes a seed of each function of m that can be one.
func All(m *ir.Module, release ir.Release, most int) []*Seed {
	var seeds []*Seed
	for _, f := range m.Functions {
		if f.Linkage.IsLocal() {
			continue
		}
		if s, ok := New(f, release, most); ok {
			seeds = append(seeds, s)
		}
	}
	return seeds
}

// Pieces makes a seed of each function of a real program that can be one, if need be without the bodies of those that it calls.
func Pieces(m *ir.Module, release ir.Release) (seeds []*Seed) {
	const most = MaxSize / 2
	for _, f := range m.Functions {
		if f.IsDeclaration() || f.Size() > most {
			continue
		}
		isOther := func(s ir.Symbol) bool { _, isFunction := s.(*ir.Function); return isFunction && s != ir.Symbol(f) }
		size := 0
		for _, s := range ir.Reach(f) {
			if g, ok := s.(*ir.Function); ok {
				size += g.Size()
			}
		}
		if size > most {
			f = m.ExtractUpTo(isOther, f).Function(f.Name)
		}
		if s, ok := New(f, release, most); ok && s.Bytes() <= most*bytesPerInstruction {
			seeds = append(seeds, s)
		}
	}
	return seeds
}

// bytesPerInstruction is more than code takes, and leaves out the programs that are mostly tables.
const bytesPerInstruction = 100

// Name returns that of a program's function in the batch that it was added to with the number n.
func Name(n int) string { return Entry + suffixOf(n) }

func suffixOf(n int) string { return "_" + strconv.Itoa(n) }

// Bytes returns the memory that the seed takes.
func (s *Seed) Bytes() int { return len(s.text) }

// Function returns a new copy of the program.
func (s *Seed) Function() *ir.Function {
	m, err := asm.Parse("seed", s.plainText())
	if err != nil {
		return nil // only while New is deciding
	}
	return m.Function(Entry)
}

// Add copies a program, which is spent afterwards, into a batch. Its names get
// a suffix made of n, but for plain declarations, so that LLVM still knows the
// library functions among them.
func Add(batch *ir.Module, f *ir.Function, n int) {
	suffix := suffixOf(n)
	program := f.Module()
	for i, t := range program.Types {
		t.Name = cmp.Or(t.Name, "unnamed"+strconv.Itoa(i)) + suffix
	}
	if len(program.Functions) > 1 {
		reached := ir.Reach(f)
		program.Remove(func(s ir.Symbol) bool { return !slices.Contains(reached, s) })
	}
	batch.Include(program, suffix, func(own, other ir.Symbol) bool {
		a, _ := own.(*ir.Function)
		b, _ := other.(*ir.Function)
		return isPlain(a) && isPlain(b) && a.Sig == b.Sig
	})
}

func isPlain(f *ir.Function) bool {
	return f != nil && f.IsDeclaration() && f.Conv == ir.CConv && f.Linkage == ir.External && len(f.Attrs)+len(f.RetAttrs) == 0 &&
		!slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return len(p.Attrs) > 0 })
}
