// Package library does the work of opt, llc and llvm-dis with a shared library
// of LLVM. The library is loaded only in a child, which is a copy of this
// program and serves one request after another, so a crash costs one request.
package library

import (
	"fmt"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/irrefute/irrefute/internal/cover"
)

// ref is a pointer to one of LLVM's objects.
type ref = uintptr

// api is the part of LLVM's C interface that is used. An optional function is nil in a release that lacks it.
type api struct {
	handle uintptr

	version        func(major, minor, patch *uint32)
	disposeMessage func(*byte)
	errorMessage   func(err ref) string

	newContext     func() ref
	disposeContext func(ref)
	onDiagnostic   func(context ref, handler uintptr, data ref)
	severity       func(diagnostic ref) int32
	description    func(diagnostic ref) *byte

	newBuffer     func(data *byte, size uintptr, name string) ref
	bufferStart   func(ref) *byte
	bufferSize    func(ref) uintptr
	disposeBuffer func(ref)

	// parseTaking disposes of its buffer, and parse does not.
	parse, parseTaking func(context, buffer ref, module *ref, message **byte) int32
	verify             func(module ref, action int32, message **byte) int32
	print              func(module ref) *byte
	stripDebugInfo     func(module ref) int32
	tripleOf           func(module ref) string
	firstFunction      func(module ref) ref
	nextFunction       func(function ref) ref
	attribute          func(function ref, index uint32, key string, length uint32) ref
	attributeValue     func(attribute ref, length *uint32) *byte
	addAttribute       func(function ref, key, value string)

	defaultTriple   func() string
	normalizeTriple func(string) string
	findTarget      func(triple string, target *ref, message **byte) int32
	newMachine      func(target ref, triple, cpu, features string, level, relocation, model int32) ref
	disposeMachine  func(ref)
	layoutOf        func(machine ref) ref
	layoutText      func(layout ref) *byte
	disposeLayout   func(ref)
	verboseAssembly func(machine ref, verbose int32)
	emit            func(machine, module ref, kind int32, message **byte, buffer *ref) int32

	newMachineOptions                 func() ref
	setCPU, setFeatures, setABI       func(options ref, value string)
	setLevel, setRelocation, setModel func(options ref, value int32)
	newMachineWith                    func(target ref, triple string, options ref) ref
	disposeMachineOptions             func(ref)

	newPassOptions              func() ref
	setVerifyEach, setUnrolling func(options ref, value int32)
	setAliasPipeline            func(options ref, pipeline *byte)
	runPasses                   func(module ref, passes string, machine, options ref) ref
	disposePassOptions          func(ref)
}

// binding gives a function of the api the address of a symbol, if the library has it.
type binding struct {
	symbol   string
	optional bool
	bind     func(address uintptr)
}

func required[F any](symbol string, function *F) binding {
	return binding{symbol, false, func(address uintptr) { purego.RegisterFunc(function, address) }}
}

func optional[F any](symbol string, function *F) binding {
	b := required(symbol, function)
	b.optional = true
	return b
}

func (a *api) bindings() []binding {
	return []binding{
		optional("LLVMGetVersion", &a.version), required("LLVMDisposeMessage", &a.disposeMessage), required("LLVMGetErrorMessage", &a.errorMessage),
		required("LLVMContextCreate", &a.newContext), required("LLVMContextDispose", &a.disposeContext),
		required("LLVMContextSetDiagnosticHandler", &a.onDiagnostic), required("LLVMGetDiagInfoSeverity", &a.severity),
		required("LLVMGetDiagInfoDescription", &a.description),
		required("LLVMCreateMemoryBufferWithMemoryRangeCopy", &a.newBuffer), required("LLVMGetBufferStart", &a.bufferStart),
		required("LLVMGetBufferSize", &a.bufferSize), required("LLVMDisposeMemoryBuffer", &a.disposeBuffer),
		optional("LLVMParseIRInContext2", &a.parse), optional("LLVMParseIRInContext", &a.parseTaking),
		required("LLVMVerifyModule", &a.verify), required("LLVMPrintModuleToString", &a.print), required("LLVMStripModuleDebugInfo", &a.stripDebugInfo),
		required("LLVMGetTarget", &a.tripleOf), required("LLVMGetFirstFunction", &a.firstFunction), required("LLVMGetNextFunction", &a.nextFunction),
		required("LLVMGetStringAttributeAtIndex", &a.attribute), required("LLVMGetStringAttributeValue", &a.attributeValue),
		required("LLVMAddTargetDependentFunctionAttr", &a.addAttribute),
		required("LLVMGetDefaultTargetTriple", &a.defaultTriple), required("LLVMNormalizeTargetTriple", &a.normalizeTriple),
		required("LLVMGetTargetFromTriple", &a.findTarget), required("LLVMCreateTargetMachine", &a.newMachine),
		required("LLVMDisposeTargetMachine", &a.disposeMachine), required("LLVMCreateTargetDataLayout", &a.layoutOf),
		required("LLVMCopyStringRepOfTargetData", &a.layoutText), required("LLVMDisposeTargetData", &a.disposeLayout),
		required("LLVMSetTargetMachineAsmVerbosity", &a.verboseAssembly), required("LLVMTargetMachineEmitToMemoryBuffer", &a.emit),
		optional("LLVMCreateTargetMachineOptions", &a.newMachineOptions), optional("LLVMTargetMachineOptionsSetCPU", &a.setCPU),
		optional("LLVMTargetMachineOptionsSetFeatures", &a.setFeatures), optional("LLVMTargetMachineOptionsSetABI", &a.setABI),
		optional("LLVMTargetMachineOptionsSetCodeGenOptLevel", &a.setLevel), optional("LLVMTargetMachineOptionsSetRelocMode", &a.setRelocation),
		optional("LLVMTargetMachineOptionsSetCodeModel", &a.setModel), optional("LLVMCreateTargetMachineWithOptions", &a.newMachineWith),
		optional("LLVMDisposeTargetMachineOptions", &a.disposeMachineOptions),
		required("LLVMCreatePassBuilderOptions", &a.newPassOptions), required("LLVMPassBuilderOptionsSetVerifyEach", &a.setVerifyEach),
		required("LLVMPassBuilderOptionsSetLoopUnrolling", &a.setUnrolling), optional("LLVMPassBuilderOptionsSetAAPipeline", &a.setAliasPipeline),
		required("LLVMRunPasses", &a.runPasses), required("LLVMDisposePassBuilderOptions", &a.disposePassOptions),
	}
}

// Backends are the names under which a build may have code generators.
var Backends = []string{
	"AArch64", "AMDGPU", "ARM", "AVR", "BPF", "Hexagon", "Lanai", "LoongArch", "M68k", "Mips", "MSP430", "NVPTX", "PowerPC", "RISCV", "Sparc",
	"SPIRV", "SystemZ", "VE", "WebAssembly", "X86", "XCore", "Xtensa",
}

func load(path string) (a *api, err error) {
	a = &api{}
	handleTraps()
	if a.handle, err = purego.Dlopen(path, purego.RTLD_LAZY); err != nil {
		return nil, err
	}
	for _, b := range a.bindings() {
		if address, err := purego.Dlsym(a.handle, b.symbol); err == nil {
			b.bind(address)
		} else if !b.optional {
			return nil, fmt.Errorf("%s is no library of LLVM 13 or later: it lacks %s", path, b.symbol)
		}
	}
	for _, backend := range Backends {
		for _, part := range []string{"TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"} {
			a.call("LLVMInitialize" + backend + part)
		}
	}
	a.reportCrashes()
	return a, nil
}

// call calls a function whose arguments are all words, if the library has it.
func (a *api) call(symbol string, args ...uintptr) {
	if address, err := purego.Dlsym(a.handle, symbol); err == nil {
		purego.SyscallN(address, args...)
	}
}

// handleTraps gives SIGTRAP back to the handler of a watched copy, if that has been preloaded.
func handleTraps() { (&api{handle: purego.RTLD_DEFAULT}).call(cover.Installer) }

// reportCrashes takes the fatal signals from Go, so that LLVM says where it was and dies as its tools do.
func (a *api) reportCrashes() {
	const usualAction = 0
	for _, signal := range []syscall.Signal{syscall.SIGABRT, syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP, syscall.SIGTERM} {
		a.call("signal", uintptr(signal), usualAction)
	}
	handleTraps()
	a.call("LLVMEnablePrettyStackTrace")
	a.call("_ZN4llvm3sys28PrintStackTraceOnErrorSignalENS_9StringRefEb", 0, 0, 0)
	a.call("_ZN4llvm29install_out_of_memory_new_handlerEv")
}

// setOptions sets the options that all of LLVM shares. It ends the process if one is unknown.
// LLVMParseCommandLineOptions would pass over that in silence, so this calls what that calls.
func (a *api) setOptions(args []string) error {
	words, err := syscall.SlicePtrFromStrings(append([]string{"libLLVM"}, args...))
	if err != nil {
		return err
	}
	const prefix = "_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamE"
	for _, symbol := range []string{prefix + "PNS_3vfs10FileSystemES2_b", prefix + "S2_b"} {
		if address, err := purego.Dlsym(a.handle, symbol); err == nil {
			var parse func(count int32, words **byte, overview, length, errors, files, variable, long uintptr)
			purego.RegisterFunc(&parse, address)
			parse(int32(len(args)+1), &words[0], 0, 0, 0, 0, 0, 0)
			return nil
		}
	}
	return fmt.Errorf("this library cannot be given the option %s", args[0])
}

// take returns a message of LLVM's, and disposes of it.
func (a *api) take(message *byte) string {
	if message == nil {
		return ""
	}
	defer a.disposeMessage(message)
	length := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(message), length)) != 0 {
		length++
	}
	return string(unsafe.Slice(message, length))
}
