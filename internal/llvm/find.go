// Package llvm finds installed builds of LLVM and runs their tools, libraries and
// front ends. It deals in text and bytes, and says of every failure whose fault it was.
package llvm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/internal/llvm/internal/library"
	"github.com/irrefute/irrefute/internal/llvm/lit"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
)

// Toolchain is one build of LLVM. It may be used by many goroutines.
type Toolchain struct {
	Release ir.Release // a build newer than ir.Latest is judged as that
	Version string     // such as "22.1.8"
	Path    string     // of the tool or the library by which it was found
	Dir     string     // where its programs are

	major    int
	suffix   string        // such as "-22"
	library  *library.Pool // nil if it has tools
	accepted invocations

	listing sync.Mutex
	options map[string]lit.Options // by tool
}

// String names the build, as in "LLVM 22.1.8".
func (t *Toolchain) String() string {
	if t.major > int(ir.Latest) {
		return fmt.Sprintf("LLVM %s (newer than %d, the latest known)", t.Version, ir.Latest)
	}
	return "LLVM " + t.Version
}

// Major returns the number of its release, even if that is past ir.Latest.
func (t *Toolchain) Major() int { return t.major }

// IsLibrary reports whether a shared library does the work of opt and llc.
func (t *Toolchain) IsLibrary() bool { return t.library != nil }

// Find returns the build that spec names: a release number, a folder of tools, a build
// folder or a shared library; or, if spec is empty, the newest that is installed. When there is
// none, the error is a *proc.MissingError.
func Find(ctx context.Context, spec string) (*Toolchain, error) {
	want, err := strconv.Atoi(spec)
	switch {
	case spec != "" && err != nil:
		return atPath(ctx, spec)
	case spec != "" && want < int(ir.Oldest):
		return nil, fmt.Errorf("LLVM %d is not supported: the oldest supported release is %d", want, ir.Oldest)
	}
	for t := range installed(ctx, want) {
		return t, nil
	}
	if want > int(ir.Usual) {
		return nil, fmt.Errorf("neither opt-%d nor libLLVM.so.%d was found; give --llvm the path of a build or of its library: %w", want, want, missing("opt", want))
	}
	return nil, missing("opt", cmp.Or(want, int(ir.Usual)))
}

// Again returns the build that had this path and version. If the path is gone, a release
// that was installed by its number stands in for itself, and otherwise only a build of the same version.
func Again(ctx context.Context, path, version string) (*Toolchain, error) {
	name := filepath.Base(path)
	if filepath.IsAbs(path) && (toolName.MatchString(name) || libraryName.MatchString(name)) {
		if t, err := identify(ctx, path); err == nil {
			return t, nil
		}
	}
	major, _, _ := strings.Cut(version, ".")
	if _, err := strconv.Atoi(major); err == nil {
		if t, err := Find(ctx, major); err == nil && (t.Version == version || strings.HasSuffix(name, "-"+major)) {
			return t, nil
		}
	}
	return nil, fmt.Errorf("LLVM %s is not at %s, nor installed", version, cmp.Or(path, "a known place"))
}

// Installed returns one build of each release that is installed, the newest first.
func Installed(ctx context.Context) []*Toolchain { return slices.Collect(installed(ctx, 0)) }

var (
	toolName    = regexp.MustCompile(`^(?:opt|llc)(?:-(\d+))?$`)
	libraryName = regexp.MustCompile(`^libLLVM(?:-(\d+)\S*\.so\S*|\.so(?:\.(\d+)\S*)?)$`)
)

// candidate is a tool or a library, with the release that its name says, or 0.
type candidate struct {
	path  string
	major int
}

// installed yields the builds of a release, or for 0 of each. Tools come before libraries.
func installed(ctx context.Context, only int) func(func(*Toolchain) bool) {
	return func(yield func(*Toolchain) bool) {
		dirs := filepath.SplitList(os.Getenv("PATH"))
		candidates := candidatesIn(dirs, "opt-*")
		plain, err := identify(ctx, "opt")
		if err == nil {
			candidates = append(candidates, candidate{plain.Path, plain.major})
		}
		// The library of a release that has tools is often there only for the sake of a graphics driver.
		candidates = append(candidates, slices.DeleteFunc(candidatesIn(libraryDirs(dirs), "libLLVM*"), func(c candidate) bool {
			return c.major <= int(ir.Usual)
		})...)
		slices.SortStableFunc(candidates, func(a, b candidate) int { return b.major - a.major })
		last := 0
		for _, c := range candidates {
			if c.major == last || c.major == 0 || only != 0 && c.major != only {
				continue
			}
			t := plain
			if t == nil || c.path != t.Path {
				if t, err = identify(ctx, c.path); err != nil {
					continue
				}
			}
			if last = c.major; !yield(t) {
				return
			}
		}
	}
}

// libraryDirs returns where a library may be: beside the programs on PATH, and where the loader, conda and Debian look.
func libraryDirs(programs []string) []string {
	dirs := filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		dirs = append(dirs, filepath.Join(prefix, "lib"))
	}
	for _, dir := range programs {
		multiarch, _ := filepath.Glob(filepath.Join(dir, "../lib/*-linux-gnu")) // A strange name matches nothing.
		dirs = append(append(dirs, filepath.Join(dir, "../lib")), multiarch...)
	}
	return dirs
}

func candidatesIn(dirs []string, pattern string) (found []candidate) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // One that cannot be read has none.
		for _, entry := range entries {
			if matches, _ := filepath.Match(pattern, entry.Name()); !matches || !filepath.IsAbs(dir) {
				continue
			}
			for _, name := range []*regexp.Regexp{toolName, libraryName} {
				if match := name.FindStringSubmatch(entry.Name()); match != nil {
					major, _ := strconv.Atoi(strings.Join(match[1:], ""))
					found = append(found, candidate{filepath.Join(dir, entry.Name()), major})
				}
			}
		}
	}
	return found
}

func atPath(ctx context.Context, path string) (*Toolchain, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return identify(ctx, path)
	}
	programs, libraries := []string{path, filepath.Join(path, "bin")}, []string{path, filepath.Join(path, "lib"), filepath.Join(path, "../lib")}
	for _, found := range [][]candidate{
		candidatesIn(programs, "opt"), candidatesIn(programs, "llc"), candidatesIn(programs, "opt-*"), candidatesIn(libraries, "libLLVM*"),
	} {
		if found = slices.DeleteFunc(found, func(c candidate) bool { return isFolder(c.path) }); len(found) > 0 {
			return identify(ctx, slices.MaxFunc(found, func(a, b candidate) int { return a.major - b.major }).path)
		}
	}
	return nil, fmt.Errorf("no opt, llc or libLLVM at %s: --llvm takes a release number, LLVM's bin folder or its shared library", path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

var versionLine = regexp.MustCompile(`LLVM version ((\d+)\S*)`)

// identify asks opt, llc or a library for its version.
func identify(ctx context.Context, path string) (t *Toolchain, err error) {
	t = &Toolchain{options: map[string]lit.Options{}}
	name := filepath.Base(path)
	if toolName.MatchString(name) {
		t.Path, err = exec.LookPath(path)
		t.Dir, t.suffix = filepath.Dir(t.Path), name[len("opt"):]
	} else {
		t.Path, err = filepath.EvalSymlinks(path)
		t.Dir, t.library = filepath.Join(t.Path, "../../bin"), &library.Pool{Path: t.Path}
	}
	if err != nil {
		return nil, err
	}
	r, err := t.start(ctx, Invocation{name[:min(len(name), len("opt"))], []string{"--version"}}, nil, proc.DefaultTime)
	if err != nil {
		return nil, err
	}
	// Before release 16 a library does not know its version.
	if match := libraryName.FindStringSubmatch(filepath.Base(t.Path)); match != nil && r.OK() && len(r.Stdout) == 0 {
		r.Stdout = []byte("LLVM version " + match[1])
	}
	match := versionLine.FindSubmatch(r.Stdout)
	if match == nil {
		return nil, fmt.Errorf("%s %s, and named no LLVM version: %s", t.Path, r.Status(), headline(r.Stderr))
	}
	if t.major, err = strconv.Atoi(string(match[2])); err != nil || t.major < int(ir.Oldest) {
		return nil, fmt.Errorf("%s is LLVM %s; the oldest supported release is %d", t.Path, match[1], ir.Oldest)
	}
	t.Release, t.Version = min(ir.Release(t.major), ir.Latest), string(match[1])
	return t, nil
}

// Tool returns the path of one of the build's programs, such as "llc".
func (t *Toolchain) Tool(name string) (string, error) {
	path, err := exec.LookPath(filepath.Join(t.Dir, name+t.suffix))
	if err != nil {
		return "", missing(name, t.major)
	}
	return path, nil
}

func missing(tool string, release int) error {
	return &proc.MissingError{Tool: fmt.Sprintf("%s of LLVM %d", tool, release), Package: fmt.Sprintf("llvm-%d", release)}
}
