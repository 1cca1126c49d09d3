package library

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
)

// server does what the tools do.
type server struct {
	*api
	handler uintptr
	// failed is set once the request has had an error reported.
	failed bool
}

func newServer(a *api) *server {
	s := &server{api: a}
	s.handler = purego.NewCallback(func(diagnostic, _ ref) {
		const isError = 0
		if s.severity(diagnostic) == isError {
			s.failed = true
			fmt.Fprintln(os.Stderr, "error:", s.take(s.description(diagnostic)))
		}
	})
	return s
}

// job is one request, with what has been made for it.
type job struct {
	*server
	options
	compiles        bool
	module, machine ref
}

var errReported = errors.New("the errors are above")

func (s *server) do(r request) ([]byte, error) {
	own, _ := split(r.Args)
	j := &job{server: s, options: own, compiles: r.Tool == "llc"}
	if own.has("version") && s.version != nil {
		var major, minor, patch uint32
		s.version(&major, &minor, &patch)
		return fmt.Appendf(nil, "LLVM version %d.%d.%d", major, minor, patch), nil
	}
	if own.has("version") || own.has("print-passes") || own.has("print-pipeline-passes") {
		return nil, nil // The C interface cannot say.
	}
	context := s.newContext()
	s.failed = false
	s.onDiagnostic(context, s.handler, 0)
	defer func() {
		if s.disposeContext(context); j.machine != 0 {
			s.disposeMachine(j.machine)
		}
	}()
	if err := j.read(context, r.Input); err != nil {
		return nil, err
	}
	if r.Tool == "llvm-dis" {
		return []byte(s.take(s.print(j.module))), nil
	}
	if own.has("strip-debug") {
		s.stripDebugInfo(j.module)
	}
	if problem := j.broken(); problem != "" {
		return nil, fmt.Errorf("%serror: input module is broken", problem)
	}
	if j.describeMachine(); j.compiles {
		return j.compile()
	}
	return j.optimize()
}

var targetLine = regexp.MustCompile(`(?m)^target (triple|datalayout) = "(.*)"`)

// read makes the module, and the machine if there is one. The layout goes into
// the text, since it decides the alignments that the text leaves out.
func (j *job) read(context ref, input []byte) (err error) {
	isText := !bytes.HasPrefix(input, []byte("BC")) && !bytes.HasPrefix(input, []byte("\xDE\xC0"))
	if isText {
		if input, err = j.retarget(input); err != nil {
			return err
		}
	}
	buffer := j.newBuffer(unsafe.SliceData(append(input, 0)), uintptr(len(input)), "<stdin>")
	parse := j.parseTaking
	if j.parse != nil {
		parse = j.parse
		defer j.disposeBuffer(buffer)
	}
	var message *byte
	if parse(context, buffer, &j.module, &message) != 0 {
		return errors.New(j.take(message))
	}
	if !isText {
		return j.findMachine(j.tripleOf(j.module))
	}
	return nil
}

func (j *job) retarget(text []byte) ([]byte, error) {
	head := text // The lines stand before the first function.
	if end := bytes.Index(text, []byte("\ndefine ")); end >= 0 {
		head = text[:end]
	}
	given := map[string]string{}
	for _, match := range targetLine.FindAllSubmatch(head, -1) {
		given[string(match[1])] = string(match[2])
	}
	triple, layout := given["triple"], cmp.Or(j.options["data-layout"], given["datalayout"])
	if named := j.options["mtriple"]; named != "" {
		triple = j.normalizeTriple(named)
	} else if triple == "" && j.compiles {
		triple = j.defaultTriple()
	}
	// The C interface takes ARM's way of passing floats from the triple alone.
	if base, _, isARM := strings.Cut(triple, "eabi"); isARM && slices.Contains([]string{"soft", "hard"}, j.options["float-abi"]) {
		triple = base + map[string]string{"soft": "eabi", "hard": "eabihf"}[j.options["float-abi"]]
	}
	if err := j.findMachine(triple); err != nil {
		return nil, err
	}
	if j.machine != 0 && (j.compiles || layout == "") {
		own := j.layoutOf(j.machine)
		layout = j.take(j.layoutText(own))
		j.disposeLayout(own)
	}
	lines := fmt.Appendf(nil, `target datalayout = "%s" target triple = "%s" `, layout, triple)
	return slices.Concat(lines, targetLine.ReplaceAll(head, nil), text[len(head):]), nil
}

// The values of these options, in the order of the C interface's enumerations.
var enumerations = map[string][]string{
	"O":                {"0", "1", "2", "3"},
	"relocation-model": {"", "static", "pic", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi"},
	"code-model":       {"", "jit", "tiny", "small", "kernel", "medium", "large"},
	"filetype":         {"asm", "obj"},
}

func (j *job) findMachine(triple string) error {
	j.options["filetype"] = cmp.Or(j.options["filetype"], "asm")
	j.options["O"] = cmp.Or(j.options["O"], map[bool]string{true: "2", false: "0"}[j.compiles])
	for name, values := range enumerations {
		if !slices.Contains(values, j.options[name]) {
			return fmt.Errorf("error: -%s cannot be %s", name, j.options[name])
		}
	}
	var target ref
	var message *byte
	if j.findTarget(triple, &target, &message) != 0 {
		if problem := j.take(message); j.compiles {
			return errors.New("error: " + problem)
		}
		return nil // The optimizer does without.
	}
	cpu, features, abi := j.options["mcpu"], j.options["mattr"], j.options["target-abi"]
	switch {
	case abi == "":
		j.machine = j.newMachine(target, triple, cpu, features, j.choice("O"), j.choice("relocation-model"), j.choice("code-model"))
	case j.newMachineOptions == nil:
		return errors.New("error: a library before release 18 cannot be given -target-abi")
	default:
		o := j.newMachineOptions()
		defer j.disposeMachineOptions(o)
		j.setCPU(o, cpu)
		j.setFeatures(o, features)
		j.setABI(o, abi)
		j.setLevel(o, j.choice("O"))
		j.setRelocation(o, j.choice("relocation-model"))
		j.setModel(o, j.choice("code-model"))
		j.machine = j.newMachineWith(target, triple, o)
	}
	return nil
}

func (j *job) choice(name string) int32 {
	return int32(slices.Index(enumerations[name], j.options[name]))
}

// describeMachine gives each function the attributes that the tools make of their arguments.
func (j *job) describeMachine() {
	for attribute, option := range map[string]string{"target-cpu": "mcpu", "target-features": "mattr", "frame-pointer": "frame-pointer"} {
		for f := j.firstFunction(j.module); f != 0 && j.options[option] != ""; f = j.nextFunction(f) {
			own := j.attribute(f, math.MaxUint32, attribute, uint32(len(attribute)))
			if own == 0 {
				j.addAttribute(f, attribute, j.options[option])
			} else if option == "mattr" {
				var length uint32
				features := j.attributeValue(own, &length)
				j.addAttribute(f, attribute, strings.TrimPrefix(string(unsafe.Slice(features, length))+","+j.options[option], ","))
			}
		}
	}
}

// broken returns what the verifier objects to.
func (j *job) broken() string {
	const onlyReport = 2
	var message *byte
	if j.has("disable-verify") {
		return ""
	}
	isBroken := j.verify(j.module, onlyReport, &message) != 0
	if problem := j.take(message); isBroken {
		return problem
	}
	return ""
}

func (j *job) optimize() ([]byte, error) {
	o := j.newPassOptions()
	defer j.disposePassOptions(o)
	if j.has("verify-each") {
		j.setVerifyEach(o, 1)
	}
	if j.has("disable-loop-unrolling") {
		j.setUnrolling(o, 0)
	}
	if pipeline, given := j.options["aa-pipeline"]; given {
		if j.setAliasPipeline == nil {
			return nil, errors.New("error: a library before release 20 cannot be given -aa-pipeline")
		}
		text := append([]byte(pipeline), 0) // LLVM keeps the pointer.
		defer runtime.KeepAlive(text)
		j.setAliasPipeline(o, &text[0])
	}
	if passes := j.options["passes"]; passes != "" {
		if err := j.runPasses(j.module, passes, j.machine, o); err != 0 {
			return nil, errors.New("error: " + j.errorMessage(err))
		}
	}
	switch problem := j.broken(); {
	case j.failed:
		return nil, errReported
	case problem != "":
		return nil, fmt.Errorf("%sLLVM ERROR: Broken module found, compilation aborted", problem)
	case j.has("disable-output"):
		return nil, nil
	}
	return []byte(j.take(j.print(j.module))), nil
}

func (j *job) compile() ([]byte, error) {
	if _, given := j.options["asm-verbose"]; j.options["filetype"] == "asm" && (!given || j.has("asm-verbose")) {
		j.verboseAssembly(j.machine, 1)
	}
	var message *byte
	var buffer ref
	failed := j.emit(j.machine, j.module, j.choice("filetype"), &message, &buffer) != 0
	defer j.disposeBuffer(buffer)
	switch {
	case failed:
		return nil, errors.New("error: " + j.take(message))
	case j.failed:
		return nil, errReported
	}
	return bytes.Clone(unsafe.Slice(j.bufferStart(buffer), j.bufferSize(buffer))), nil
}
