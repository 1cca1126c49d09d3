// Package llvm finds installed releases of LLVM and runs their tools and front
// ends. It deals in text and bytes, and says of every failure whose fault it was.
package llvm

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
)

// Toolchain is one build of LLVM. It may be used by many goroutines.
type Toolchain struct {
	Release ir.Release // a build newer than ir.Latest counts as that
	Version string     // such as "22.1.8"
	Dir     string     // where its tools are

	suffix   string // such as "-22"
	accepted invocations
}

// String names the build, as in "LLVM 22.1.8".
func (t *Toolchain) String() string { return "LLVM " + t.Version }

// Find returns the build that spec names: a release number, a folder of tools
// or a build folder; or, if spec is empty, the newest on PATH. When there is
// none, the error is a *proc.MissingError.
func Find(ctx context.Context, spec string) (*Toolchain, error) {
	n, err := strconv.Atoi(spec)
	if spec != "" && err != nil {
		return inFolder(ctx, spec)
	}
	want := ir.Release(n)
	if spec != "" && (want < ir.Oldest || want > ir.Latest) {
		return nil, fmt.Errorf("LLVM %d is not supported: use a release from %d to %d", n, ir.Oldest, ir.Latest)
	}
	if spec != "" {
		if t, err := identify(ctx, "opt-"+spec); err == nil {
			return t, nil
		}
	}
	for _, t := range installed(ctx, spec == "") {
		if spec == "" || t.Release == want {
			return t, nil
		}
	}
	if spec == "" {
		want = ir.Latest
	}
	return nil, missing("opt", want)
}

// Installed returns one build of each release on PATH, the newest first.
func Installed(ctx context.Context) []*Toolchain { return installed(ctx, false) }

func installed(ctx context.Context, newestOnly bool) []*Toolchain {
	var found []*Toolchain
	for release := ir.Latest; release >= ir.Oldest && (!newestOnly || found == nil); release-- {
		if t, err := identify(ctx, fmt.Sprintf("opt-%d", release)); err == nil {
			found = append(found, t)
		}
	}
	if newestOnly && found != nil && found[0].Release == ir.Latest {
		return found
	}
	if t, err := identify(ctx, "opt"); err == nil {
		found = append(found, t)
	}
	slices.SortStableFunc(found, func(a, b *Toolchain) int { return int(b.Release - a.Release) })
	return slices.CompactFunc(found, func(a, b *Toolchain) bool { return a.Release == b.Release })
}

func inFolder(ctx context.Context, dir string) (*Toolchain, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	names := []string{"opt", "bin/opt", "llc", "bin/llc"}
	for release := ir.Latest; release >= ir.Oldest; release-- {
		names = append(names, fmt.Sprintf("opt-%d", release))
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return identify(ctx, path)
		}
	}
	return nil, fmt.Errorf("no opt or llc in %s: --llvm takes a release number or LLVM's bin folder", dir)
}

var versionLine = regexp.MustCompile(`LLVM version ((\d+)\S*)`)

// identify asks opt or llc for its version.
func identify(ctx context.Context, tool string) (*Toolchain, error) {
	path, err := exec.LookPath(tool)
	if err != nil {
		return nil, err
	}
	r, err := proc.Run(ctx, proc.Command{Path: path, Args: []string{"--version"}})
	if err != nil {
		return nil, err
	}
	match := versionLine.FindSubmatch(r.Stdout)
	if match == nil {
		return nil, fmt.Errorf("%s --version %s, and named no LLVM version", path, r.Status())
	}
	major, err := strconv.Atoi(string(match[2]))
	if err != nil || ir.Release(major) < ir.Oldest {
		return nil, fmt.Errorf("%s is LLVM %s; the oldest supported release is %d", path, match[1], ir.Oldest)
	}
	return &Toolchain{
		Release: min(ir.Release(major), ir.Latest),
		Version: string(match[1]),
		Dir:     filepath.Dir(path),
		suffix:  filepath.Base(path)[len("opt"):],
	}, nil
}

// Tool returns the path of one of the build's programs, such as "llc".
func (t *Toolchain) Tool(name string) (string, error) {
	path, err := exec.LookPath(filepath.Join(t.Dir, name+t.suffix))
	if err != nil {
		return "", missing(name, t.Release)
	}
	return path, nil
}

func missing(tool string, release ir.Release) error {
	return &proc.MissingError{Tool: fmt.Sprintf("%s of LLVM %d", tool, release), Package: fmt.Sprintf("llvm-%d", release)}
}
