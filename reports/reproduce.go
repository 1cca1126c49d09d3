package reports

import (
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
)

const scriptHead = `#!/bin/sh
# Reproduces the finding. Exits with 1 while the fault is there, and 0 when it is not.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
`

// addReproducer writes a script that needs only the subject's own tools, and QEMU for MIPS.
func (f *Finding) addReproducer(e check.Experiment, r check.Result) {
	if r.Command == nil {
		return
	}
	compile := text.Command(r.Command)
	var body string
	switch {
	case r.Verdict == check.Crash:
		body = fmt.Sprintf("timeout 60 %s %s >\"$work/out\" || exit 1\n", compile, reducedFile)
		if r.Stage == check.Optimizer && f.Builtin == nil {
			body += text.Command(r.Command[:1]) + " -passes=verify -disable-output \"$work/out\" || exit 1\n"
		}
	case r.Stage == check.Optimizer:
		body = fmt.Sprintf(`%s %s >"$work/out.ll"
cat "$work/out.ll"
# %s is the wrong output, which report.md explains.
instructions() { sed -n 's/ *;.*//; s/ #[0-9]*//; s/![0-9]*//g; /^  /p' "$1"; }
[ "$(instructions "$work/out.ll")" != "$(instructions %[3]s)" ]
`, compile, reducedFile, outputFile)
	default:
		body = f.backendScript(e, r)
	}
	f.files[scriptFile] = []byte(scriptHead + body)
}

// backendScript links the case to a driver that calls it on the
// counterexample. Where there can be none, it only shows the assembly.
func (f *Finding) backendScript(e check.Experiment, r check.Result) string {
	compile := text.Command(r.Command)
	g, err := e.Codegen()
	var driver []byte
	if err == nil && g.Target.Arch != backends.BPF && f.Builtin == nil {
		driver = newDriver(g.Target, r)
	}
	if driver == nil {
		return fmt.Sprintf("%s %s -o -\necho 'LLVM has no tool that runs this case: report.md says what the code does.' >&2\nexit 1\n", compile, reducedFile)
	}
	f.files[driverFile] = driver
	run := emulator(g.Target, compile)
	return fmt.Sprintf(`%[1]s -filetype=obj %[2]s -o "$work/case.o"
%[1]s -filetype=obj %[3]s -o "$work/driver.o"
# If the code calls run-time helpers, name the target's libgcc.a in LIBS.
"${LD:-$(command -v ld.lld || command -v ld.lld-%[4]d || echo ld.lld-22)}" -e entry "$work/driver.o" "$work/case.o" ${LIBS:-} -o "$work/case" || exit 2
if %[5]s; then echo 'right result'; else echo 'wrong result'; exit 1; fi
`, compile, reducedFile, driverFile, f.Release, strings.TrimSpace(run+` "$work/case"`))
}

// emulator returns the command that runs what llc's command makes; for x86-64, none.
func emulator(t backends.Target, compile string) string {
	if t.Arch != backends.MIPS {
		return ""
	}
	name, cpus := "qemu-mips", [][2]string{{"mips32r6", "mips32r6-generic"}, {"+micromips", "M14Kc"}, {"+msa", "P5600"}, {"+nan2008", "P5600"}, {"+dsp", "74Kf"}}
	if t.PointerBits == 64 {
		name, cpus = "qemu-mips64", [][2]string{{"mips64r6", "I6400"}, {"+msa", "Loongson-3A4000"}, {"octeon", "Octeon68XX"}, {"", "MIPS64R2-generic"}}
	}
	if !t.BigEndian {
		name += "el"
	}
	for _, cpu := range cpus {
		if strings.Contains(compile, cpu[0]) {
			return name + " -cpu " + cpu[1]
		}
	}
	return name
}
