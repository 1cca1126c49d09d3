package llvm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/internal/cover"
	"github.com/irrefute/irrefute/internal/llvm/internal/library"
	"github.com/irrefute/irrefute/internal/proc"
)

// Coverage watches the code that one of a build's tools runs. It may be used by many goroutines.
type Coverage struct {
	*cover.Image
	tools *Toolchain
	// original is the shared library that the image copies; or the tool, if that is static.
	original string
	static   bool
	library  *library.Pool
}

// Cover starts to watch the named tools, and returns the coverage of each. Those that load the same library share one, which must be closed.
func (t *Toolchain) Cover(ctx context.Context, tools ...string) (_ map[string]*Coverage, err error) {
	byTool, byFile := map[string]*Coverage{}, map[string]*Coverage{}
	defer func() {
		for _, c := range byFile {
			if err != nil {
				c.Close()
			}
		}
	}()
	for _, tool := range tools {
		file, static, err := t.codeOf(ctx, tool)
		if err != nil {
			return nil, err
		}
		if byFile[file] == nil {
			image, err := cover.Open(file, landmarks())
			if err != nil {
				return nil, err
			}
			byFile[file] = &Coverage{image, t, file, static, &library.Pool{Path: cover.Path}}
		}
		byTool[tool] = byFile[file]
		if err := byTool[tool].try(ctx, tool); err != nil {
			return nil, err
		}
	}
	return byTool, nil
}

var loadedLibrary = regexp.MustCompile(`(?m)^\s*libLLVM(?:-\d[^ ]*)?\.so\S* => (/.*) \(0x`)

// codeOf returns the file that has a tool's passes.
func (t *Toolchain) codeOf(ctx context.Context, tool string) (file string, static bool, err error) {
	if t.library != nil {
		return t.library.Path, false, nil
	}
	if file, err = t.Tool(tool); err != nil {
		return "", false, err
	}
	// As for ldd, the loader lists the libraries and runs nothing.
	r, err := proc.Run(ctx, proc.Command{Path: file, Args: []string{"--version"}, Env: []string{"LD_TRACE_LOADED_OBJECTS=1"}})
	if err != nil {
		return "", false, err
	}
	match := loadedLibrary.FindSubmatch(r.Stdout)
	if static = match == nil; !static {
		file = string(match[1])
	}
	file, err = filepath.EvalSymlinks(file)
	return file, static, err
}

// try runs a tool on a trivial function. That shows whether it can be traced here, and spends the blocks that every run reaches.
func (c *Coverage) try(ctx context.Context, tool string) error {
	inv := c.tools.Opt("instcombine")
	if tool == "llc" {
		inv = c.tools.LLC()
	}
	trace := &Trace{Coverage: c}
	r, err := trace.start(ctx, inv, []byte("define void @f() {\n  ret void\n}\n"), proc.DefaultTime)
	// A build without a backend for the host refuses the function, but only after it has met breakpoints.
	if err == nil && (r.Signal != 0 || r.TimedOut || trace.Met == 0) {
		return fmt.Errorf("%s %s on a copy of %s, after %d breakpoints: %s", tool, r.Status(), c.original, trace.Met, headline(r.Stderr))
	}
	return err
}

// Close frees the copy.
func (c *Coverage) Close() {
	c.library.Close()
	c.Image.Close()
}

// Trace collects the armed blocks that some runs of the tools reach. It belongs to one goroutine.
type Trace struct {
	*Coverage
	// Units, unless nil, has the tools say what they work on, which slows them.
	// It has the name of each function that is defined, and the unit that this is a part of.
	Units map[string]string
	// Hits has those of the runs that succeeded by unit, and under "" if that is not known. The blocks of the other runs are armed again.
	Hits map[string][]cover.Hit
	// Met counts the hits of all runs.
	Met int
}

// Run is the toolchain's, on the watched copy.
func (t *Trace) Run(ctx context.Context, inv Invocation, module []byte, limit time.Duration) ([]byte, error) {
	return t.tools.runBy(ctx, inv, module, limit, func(limit time.Duration) (*proc.Result, error) { return t.start(ctx, inv, module, limit) })
}

func (t *Trace) start(ctx context.Context, inv Invocation, input []byte, limit time.Duration) (r *proc.Result, err error) {
	// The user's own limit on the passes must stand.
	if t.Units != nil && !slices.ContainsFunc(inv.Args, func(arg string) bool { return strings.Contains(arg, "opt-bisect") }) {
		inv.Args = append(slices.Clone(inv.Args), library.Narrate)
	}
	c, preloaded := toolCommand(ctx, inv, input, limit), cover.HandlerPath
	if t.tools.library == nil && !t.static {
		preloaded += " " + cover.Path // The loader then takes the copy for the library of its name.
	}
	c.Files, c.Env = t.Files(), append(c.Env, "LD_PRELOAD="+os.Getenv("LD_PRELOAD")+" "+preloaded)
	// The copy has no place of its own from which to find the libraries that it needs.
	c.Env = append(c.Env, "LD_LIBRARY_PATH="+strings.Trim(os.Getenv("LD_LIBRARY_PATH")+":"+filepath.Join(filepath.Dir(t.original), t.libraries()), ":"))
	if t.tools.library != nil {
		r, err = t.library.Run(ctx, c)
	} else {
		r, err = t.startTool(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	var hits []cover.Hit
	hits, r.Stderr = t.Image.Hits(r.Stderr)
	if t.Met += len(hits); r.OK() {
		t.divide(hits, r.Stderr)
	} else {
		t.Arm(cover.Blocks(hits)...)
	}
	return r, nil
}

// libraries returns the way from the original's folder to the libraries that came with it.
func (c *Coverage) libraries() string {
	if c.static {
		return "../lib"
	}
	return "."
}

func (c *Coverage) startTool(ctx context.Context, command proc.Command) (r *proc.Result, err error) {
	if c.static {
		command.Path = cover.Path
	} else if command.Path, err = c.tools.Tool(command.Path); err != nil {
		return nil, err
	}
	if command.Log, err = proc.NewLog(); err != nil {
		return nil, err
	}
	if r, err = proc.Run(ctx, command); err == nil {
		r.Stderr, err = command.Log.Take()
	}
	return r, errors.Join(err, command.Log.Close())
}

// divide gives each hit to the unit that the log was about at the time.
func (t *Trace) divide(hits []cover.Hit, log []byte) {
	if t.Hits == nil {
		t.Hits = map[string][]cover.Hit{}
	}
	logged, unit := 0, ""
	for _, hit := range hits {
		if hit.Logged != logged && t.Units != nil {
			logged, unit = hit.Logged, t.lastUnit(log[:hit.Logged])
		}
		t.Hits[unit] = append(t.Hits[unit], hit)
	}
}

// lastUnit reads back past the passes that name only a loop, or a function that LLVM has made itself.
func (t *Trace) lastUnit(log []byte) string {
	for {
		i := bytes.LastIndex(log, []byte("BISECT: "))
		if i < 0 {
			return ""
		}
		line, _, _ := bytes.Cut(log[i:], []byte("\n"))
		_, subject, _ := strings.Cut(string(line), " on ")
		if log = log[:i]; strings.HasPrefix(subject, "[module]") || strings.HasPrefix(subject, "module (") {
			return ""
		}
		for word := range strings.FieldsFuncSeq(subject, func(r rune) bool { return strings.ContainsRune(` (),"@`, r) }) {
			if unit, ok := t.Units[word]; ok {
				return unit
			}
		}
	}
}
