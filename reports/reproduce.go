package reports

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

const scriptHead = `#!/bin/sh
# Reproduces the finding. Exits with 1 while the fault is there, and 0 when it is not.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
`

// addReproducer writes a script that needs only the subject's own tools.
func (f *Finding) addReproducer(r check.Result) {
	if r.Command == nil {
		return
	}
	compile := text.Command(r.Command)
	var body string
	switch {
	case r.Verdict == check.Crash:
		body = fmt.Sprintf("timeout 60 %s %s >\"$work/out\" || exit 1\n", compile, reducedFile)
		if r.Stage == check.Optimizer && f.Build != "" {
			tool := r.Command[:slices.IndexFunc(r.Command, func(word string) bool { return strings.HasPrefix(word, "-") })]
			body += text.Command(tool) + " -passes=verify -disable-output \"$work/out\" || exit 1\n"
		}
	case r.Stage == check.Optimizer:
		body = fmt.Sprintf(`%s %s >"$work/out.ll"
cat "$work/out.ll"
# %s is the wrong output, which report.md explains.
instructions() { sed -n 's/ *;.*//; s/ #[0-9]*//; s/![0-9]*//g; /^  /p' "$1"; }
[ "$(instructions "$work/out.ll")" != "$(instructions %[3]s)" ]
`, compile, reducedFile, outputFile)
	default:
		body = fmt.Sprintf("%s %s -o -\necho 'This only shows the code: report.md says what it does.' >&2\nexit 1\n", compile, reducedFile)
	}
	f.files[scriptFile] = []byte(scriptHead + body)
}

// improveReproducer gives a backend's miscompile the best script that is seen to
// work: one that runs the code, or else one that compares it with the wrong code.
func (f *Finding) improveReproducer(ctx context.Context) {
	g, err := f.Triage.Codegen()
	source, unread := verify.Read(string(reducedFile), f.files[reducedFile])
	if err != nil || unread != nil || f.Verdict != check.Wrong || !f.isOfLLVM() {
		return
	}
	compile := text.Command(f.Command)
	if ran := f.files.try(ctx); ran != nil && len(ran.Stdout) > 0 {
		f.files[assemblyFile] = ran.Stdout
		f.files[scriptFile] = []byte(scriptHead + fmt.Sprintf(comparingScript, compile, reducedFile, assemblyFile))
	}
	standalone, runs := g.Target.Standalone(f.Release, g.Args, f.Counterexample.VScale)
	source.Release = f.Release
	if driver := newDriver(standalone.Entry, check.Result{Source: source, Function: f.Triage.Function, Counterexample: f.Counterexample}); driver != nil && runs {
		script := scriptHead + fmt.Sprintf(runningScript, compile, reducedFile, driverFile, min(f.Release, ir.Usual), strings.TrimSpace(text.Command(standalone.Emulator)+` "$work/case"`))
		running := files{scriptFile: []byte(script), driverFile: driver, reducedFile: f.files[reducedFile]}
		if ran := running.try(ctx); ran != nil && ran.Exit == 1 && bytes.Contains(ran.Stdout, []byte("wrong result")) {
			maps.Copy(f.files, running)
		}
	}
}

const runningScript = `%[1]s -filetype=obj %[2]s -o "$work/case.o"
%[1]s -filetype=obj %[3]s -o "$work/driver.o"
"${LD:-$(command -v ld.lld || command -v ld.lld-%[4]d || echo ld.lld-22)}" -e entry "$work/driver.o" "$work/case.o" -o "$work/case" || exit 2
if %[5]s; then echo 'right result'; else echo 'wrong result'; exit 1; fi
`

const comparingScript = `%[1]s %[2]s -o "$work/out.s"
cat "$work/out.s"
# %[3]s is the wrong code, which report.md explains. Whether other code is right, 'irrefute replay' can say.
instructions() { sed -n 's/[[:space:]]*#.*//; /^[[:space:]][a-z*]/p' "$1"; }
[ "$(instructions "$work/out.s")" != "$(instructions %[3]s)" ]
`

// try runs the script among the files, in a folder of its own. It returns nil if that cannot be done.
func (all files) try(ctx context.Context) *proc.Result {
	dir, err := os.MkdirTemp("", "irrefute-reproduce-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is only scratch
	for name, content := range all {
		if os.WriteFile(filepath.Join(dir, string(name)), content, 0o666) != nil {
			return nil
		}
	}
	own, _ := os.Executable() // A library's command starts with irrefute.
	path := "PATH=" + filepath.Dir(own) + ":" + os.Getenv("PATH")
	r, _ := proc.Run(ctx, proc.Command{Path: "sh", Args: []string{string(scriptFile)}, Dir: dir, Env: []string{path}, Time: 5 * time.Second})
	return r
}
