package check

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// library is the compiled part of a language's standard library, as IR that the interpreter runs with a whole program.
type library struct {
	language llvm.Language
	// own matches the names of its symbols.
	own *regexp.Regexp

	mu     sync.Mutex
	module *ir.Module
	err    error
}

var libraries = []*library{
	{language: llvm.Rust, own: regexp.MustCompile(`^_R[A-Z]|^_ZN.*17h[0-9a-f]{16}E$`)},
	{language: llvm.CXX, own: regexp.MustCompile(`^_Z(T[IV]|N|NK|TVN|TIN)?S[tosa]|^__(dynamic_cast|cxa_bad_|cxa_throw_bad|libc_single)`)},
}

// libraryFor returns the one that a program needs, or nil if it needs none.
func libraryFor(ctx context.Context, main *ir.Function) (*ir.Module, error) {
	reached := ir.Reach(meaning.WithStartup(main)...)
	for _, l := range libraries {
		if !slices.ContainsFunc(reached, func(s ir.Symbol) bool {
			f, isFunction := s.(*ir.Function)
			return s.IsDeclaration() && l.own.MatchString(s.Info().Name) && (!isFunction || !interp.Provides(f))
		}) {
			continue
		}
		m, err := l.load(ctx)
		if arch, _, _ := strings.Cut(main.Module().Triple, "-"); err == nil && (!strings.HasPrefix(m.Triple, arch+"-") || !strings.Contains(main.Module().Triple, "linux")) {
			err = fmt.Errorf("it is for %s", m.Triple)
		}
		if err != nil {
			return nil, fmt.Errorf("the standard library of %s is not at hand: %w", l.language, err)
		}
		return m, nil
	}
	return nil, nil
}

func (l *library) load(ctx context.Context) (*ir.Module, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.module != nil || l.err != nil {
		return l.module, l.err
	}
	m, err := l.build(ctx)
	if ctx.Err() == nil {
		l.module, l.err = m, err
	}
	return m, err
}

func (l *library) build(ctx context.Context) (*ir.Module, error) {
	tools, err := llvm.Find(ctx, "")
	if err != nil {
		return nil, err
	}
	text, err := tools.Library(ctx, l.language, trimLibrary)
	if err != nil {
		return nil, err
	}
	m, err := asm.Parse("the library", text)
	if err != nil {
		return nil, err
	}
	for _, f := range m.Functions {
		f.Attrs = f.Attrs.With(ir.Attr{Kind: meaning.LibraryAttr})
	}
	return m, nil
}

// symbolizer matches the code that prints a backtrace. That is most of Rust's library, and no run gets there.
var symbolizer = regexp.MustCompile(`backtrace_rs|gimli|addr2line|rustc_demangle|miniz_oxide`)

func trimLibrary(text []byte) ([]byte, error) {
	m, err := verify.Read("the library", text)
	if err != nil {
		return nil, err
	}
	for _, f := range m.Functions {
		if symbolizer.MatchString(f.Name) {
			f.DropBody()
		}
	}
	return asm.Print(m.Extract(slices.DeleteFunc(slices.Collect(m.Symbols()), func(s ir.Symbol) bool {
		return s.IsDeclaration() || s.Info().Name == "main" || s.Info().Unnamed == ir.UnnamedAddr && s.Info().Linkage == ir.Private
	})...)), nil
}
