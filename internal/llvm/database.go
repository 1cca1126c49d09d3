package llvm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// entry is one object of a compile_commands.json.
type entry struct {
	Directory, File, Command string
	Arguments                []string
}

// readDatabase returns the C and C++ files of a compilation database. Its
// compiler is never run, and only the arguments that sift knows are kept.
func readDatabase(path string) (sources []Source, notes []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	var entries []entry
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, nil, fmt.Errorf("%s:%d: not a compilation database: %w", path, lineOf(text, err), err)
	}
	home, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, nil, err
	}
	dropped, seen := map[string]bool{}, map[string]bool{}
	for i, e := range entries {
		s, unknown, err := e.source(home)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: entry %d: %w", path, i+1, err)
		}
		if s.Language != C && s.Language != CXX {
			notes = append(notes, fmt.Sprintf("%s: leaving out %s, which is not C or C++", path, e.File))
			continue
		}
		for _, arg := range unknown {
			dropped[arg] = true
		}
		if key := fmt.Sprintf("%q", s); !seen[key] {
			seen[key], sources = true, append(sources, s)
		}
	}
	if len(sources) == 0 {
		return nil, nil, fmt.Errorf("%s lists no C or C++ file", path)
	}
	if len(dropped) > 0 {
		notes = append(notes, fmt.Sprintf("%s: leaving out %s; --cc-arg passes on any argument", path, strings.Join(slices.Sorted(maps.Keys(dropped)), " ")))
	}
	return sources, notes, nil
}

// lineOf returns the line of JSON text that a decoding error is about.
func lineOf(text []byte, err error) int {
	var offset int64
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = e.Offset
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = e.Offset
	}
	return 1 + bytes.Count(text[:offset], []byte("\n"))
}

// source also returns the arguments that it left out, and that may have mattered.
func (e entry) source(home string) (s Source, unknown []string, err error) {
	words := e.Arguments
	if words == nil {
		if words, err = shellquote.Split(e.Command); err != nil {
			return s, nil, fmt.Errorf("its command: %w", err)
		}
	}
	if e.File == "" || len(words) == 0 {
		return s, nil, errors.New(`it needs a "file", and "arguments" or a "command"`)
	}
	s.Dir = within(home, e.Directory)
	s.Path, s.Language = within(s.Dir, e.File), languageOf(e.File)
	// The compiler may come after a launcher, such as ccache.
	if s.Language == C && slices.ContainsFunc(words[:min(len(words), 2)], func(word string) bool {
		return !strings.HasPrefix(word, "-") && strings.Contains(filepath.Base(word), "++") && languageOf(word) == ""
	}) {
		s.Language = CXX
	}
	if words, err = expand(words[1:], s.Dir); err != nil {
		return s, nil, err
	}
	if named := valuesOf(words, "-x"); named != nil {
		s.Language = Language(named[len(named)-1])
	}
	s.Args, unknown = sift(words)
	return s, unknown, nil
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// expand replaces each @file by the words in it, so that they are sifted too.
func expand(words []string, dir string) (all []string, err error) {
	const largest = 1 << 20
	for _, word := range words {
		name, ok := strings.CutPrefix(word, "@")
		if !ok {
			all = append(all, word)
			continue
		}
		// One that the build has yet to write is left for sift to name.
		if info, err := os.Stat(within(dir, name)); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
			all = append(all, word)
			continue
		}
		text, err := os.ReadFile(within(dir, name))
		if err != nil {
			return nil, err
		}
		more, err := shellquote.Split(strings.ReplaceAll(string(text), "\r", ""))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", word, err)
		}
		all = append(all, more...)
	}
	return all, nil
}
