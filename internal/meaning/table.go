package meaning

// table has the rows of each kind. docs/constructs.md is generated from it.
var table = [...][]group{
	Instruction: {
		{Modelled, "ret br switch unreachable phi select freeze call invoke resume", "Control flow, calls and the choice of values."},
		{Modelled, "add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp", "Integer arithmetic."},
		{Modelled, "fneg fadd fsub fmul fdiv frem fcmp", "Float arithmetic, in the default environment."},
		{Modelled, "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp bitcast ptrtoint ptrtoaddr@22 inttoptr addrspacecast", "Conversions."},
		{Modelled, "extractelement insertelement shufflevector extractvalue insertvalue", "Vectors and aggregates."},
		{Modelled, "alloca load store getelementptr", "Memory."},
		{Interpreted, "landingpad", "An exception lands where a clause matches it or there is a cleanup. The solver checks only cleanups."},
		{Bar, "fence cmpxchg atomicrmw", "They run as on one thread."},
		{Bar, "va_arg", "The layout of a va_list is not modelled."},
		{Refused, "indirectbr callbr catchswitch catchret cleanupret catchpad cleanuppad", "Block addresses, inline assembly and funclets are not modelled."},
	},
	Flag: {
		{Modelled, "nuw nsw exact disjoint@18 nneg@18 samesign@20 inbounds nusw@19 nnan ninf", "The result is poison if the promise is broken."},
		{Modelled, "nsz", "A zero may have either sign."},
		{Modelled, "volatile", "The access is an event, and captures its pointer."},
		{Modelled, "tail", "The callee leaves the caller's stack alone."},
		{Modelled, "cleanup", "The pad is entered for every exception."},
		{Interpreted, "inrange", "An access outside the range is undefined."},
		{Harmless, "notail", "It only keeps the code generator from making a tail call."},
		{Promise, "reassoc arcp contract afn", "They allow other results, so a difference is no bug and agreement no proof."},
		{Bar, "musttail", "It runs as tail does; the bound on the stack is not modelled."},
		{Bar, "unordered monotonic acquire release acq_rel seq_cst syncscope weak elementwise@23", "Atomics run as on one thread."},
		{Refused, `inalloca swifterror unwind\_to\_caller`, "Argument slots and funclets are not modelled."},
	},
	Attribute: {
		{Modelled, "range nofpclass nonnull align", "The value is poison if the promise is broken."},
		{Modelled, "noundef dereferenceable dereferenceable_or_null returned nocreateundeforpoison", "A value that breaks the promise is undefined behaviour."},
		{Modelled, "zeroext signext inreg byval byref sret nest swiftself swiftasync alignstack", "They say how a value is passed, and both sides must pass it alike."},
		{Modelled, "memory readnone readonly writeonly argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly", "They limit what is read and written."},
		{Modelled, "noalias", "Memory that is written is reached through the argument alone. A result is a new object."},
		{Modelled, "captures nocapture", "They limit what is kept of a pointer."},
		{Modelled, "writable", "The dereferenceable bytes count as stored on entry."},
		{Modelled, "nofree nosync norecurse nounwind noreturn willreturn", "Doing what they rule out is undefined behaviour."},
		{Modelled, "nocallback", "External code does not call into the module. On a definition it has no effect."},
		{Modelled, "mustprogress", "The function's own loops end, or have an effect."},
		{Modelled, "speculatable", "A call of the declaration is defined on all arguments. A definition that gains it is not proved."},
		{Modelled, "null_pointer_is_valid", "An object may lie at address zero."},
		{Modelled, "vscale_range", "vscale is a power of two in the range."},
		{Modelled, `builtin nobuiltin "no-builtins" "no-builtin-*"`, "They say whether a call is one of the library function of that name."},
		{Interpreted, "initializes dead_on_unwind dead_on_return", "They say when the bytes behind an argument are poison or undef."},
		{Interpreted, "allockind allocsize allocalign allocptr", "The declaration allocates or frees a block of that size and alignment."},
		{Harmless, "noext immarg elementtype", "They only matter to the verifier, and to intrinsics that are not modelled."},
		{Harmless, `alwaysinline noinline inlinehint cold hot minsize optsize optnone optdebug optforfuzzing flatten noipa nooutline nomerge noprofile skipprofile
			noimplicitfloat "nooutline" "no-jump-tables" "no-inline-line-tables" "disable-tail-calls" "use-sample-profile" "memprof"
			"prefer-vector-width" "min-legal-vector-width" "function-inline-*" "call-inline-cost" "call-threshold-bonus"
			"inline-max-stacksize" "instcombine-no-verify-fixpoint" "alloc-family" "alloc-variant-zeroed" "no-trapping-math"
			"correctly-rounded-divide-sqrt-fp-math" "vector-function-abi-variant" "modular-format"`,
			"They steer the optimizer among programs that mean the same."},
		{Harmless, `uwtable noredzone nonlazybind nocf_check fn_ret_thunk_extern hybrid_patchable "frame-pointer" "target-cpu" "tune-cpu"
			"target-features" "use-soft-float" "patchable-function*" "probe-stack" "stack-probe-size" "no-stack-arg-probe"
			"indirect-tls-seg-refs" "split-stack" "mips16" "nomips16" "micromips" "nomicromips" "long-call" "short-call"
			"no_callee_saved_registers" "no_caller_saved_registers" "bpf_fastcall" "relocation-model" "no-frame-pointer-elim*"
			"branch-target-enforcement" "sign-return-address*" "stackrealign" "zero-call-used-regs"`,
			"They choose among machine codes that mean the same."},
		{Harmless, `ssp sspreq sspstrong safestack shadowcallstack speculative_load_hardening "stack-protector-buffer-size" "ssp-buffer*"
			sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread sanitize_type sanitize_realtime
			sanitize_realtime_blocking sanitize_numerical_stability sanitize_alloc_token sanitize_address_dyninit nosanitize_bounds
			nosanitize_coverage no_sanitize_address no_sanitize_hwaddress disable_sanitizer_instrumentation`,
			"They ask for checks that later passes add, and which pass in a defined run."},
		{Harmless, `"dontcall-error" "dontcall-warn" "warn-stack-size"`, "They ask for a diagnostic."},
		{Promise, `"unsafe-fp-math" "no-nans-fp-math" "no-infs-fp-math" "no-signed-zeros-fp-math" "approx-func-fp-math" "less-precise-fpmad"`,
			`Set to "true", they allow other float results.`},
		{Promise, "nodivergencesource", "There is one thread."},
		{Bar, `denormal_fpenv "denormal-fp-math" "denormal-fp-math-f32"`, `In a mode other than "ieee", what comes of a subnormal is unknown.`},
		{Bar, `strictfp "reciprocal-estimates"`, "Floats are exact, in the default environment."},
		{Bar, "convergent noduplicate", "There is one thread."},
		{Bar, `jumptable coro_only_destroy_when_complete coro_elide_safe "interrupt"`, "Jump tables, coroutines and interrupts are not modelled."},
		{Refused, `inalloca preallocated swifterror returns_twice naked presplitcoroutine "thunk"`, "They change how frames or control flow work."},
		{Refused, `"irrefute.unread"`, "It marks what stands in for text that could not be read."},
	},
	Metadata: {
		{Modelled, "range nofpclass@23 nonnull align noundef dereferenceable dereferenceable_or_null", "They mean what the attributes of those names do."},
		{Modelled, "tbaa", "Accesses of types that exclude each other do not overlap, if one writes. A constant tag is !invariant.load."},
		{Modelled, "alias.scope noalias", "Accesses that a scope sets apart do not overlap, if one writes."},
		{Modelled, "invariant.load", "The bytes never change."},
		{Interpreted, "tbaa.struct", "The fields of a copy have those tags, and the gaps need not be copied."},
		{Interpreted, "callees", "Calling any other function is undefined."},
		{Interpreted, "captures@22", "It limits what is done through the stored pointer."},
		{Modelled, "llvm.loop.mustprogress", "The loop ends, or has an effect."},
		{Harmless, "dbg DIAssignID@16 srcloc annotation heapallocsite call_target@23 guid@23 pcsections@16 thinlto_src_* coro.outside.frame", "They describe the source."},
		{Harmless, `prof mem.cache_hint@23 block.uniformity.profile@23 unpredictable irr_loop nontemporal memprof@15 callsite@15 make.implicit section_prefix PGOFuncName alloc_token@22
			llvm.loop llvm.loop.unroll* llvm.loop.vectorize.* llvm.loop.interleave.* llvm.loop.distribute.* llvm.loop.licm_versioning.*
			llvm.loop.isvectorized llvm.loop.isdistributed llvm.loop.estimated_trip_count llvm.loop.peeled.count llvm.loop.disable_nonforced
			llvm.loop.unswitch.* llvm.loop.align@23 llvm.loop.pipeline.* inline_history@23 elf_section_properties@23 llvm.licm.disable llvm.vectorizer.*`, "They steer the optimizer among programs that mean the same."},
		{Harmless, "nosanitize callgraph@23 func_sanitize@15 kcfi_type@16 stack-protector@22", "They steer checks that later passes add."},
		{Harmless, "associated implicit.ref@22 exclude@15 rename", "They tell the linker which sections to keep."},
		{Harmless, "llvm.access.group", "It only names accesses for llvm.loop.parallel_accesses."},
		{Promise, "fpmath", "It allows other results, so a difference is no bug and agreement no proof."},
		{Promise, "llvm.loop.vectorize.enable llvm.loop.vectorize.width", "Set to true, or above 1, they let the loop's float sums and products be reordered, as reassoc does."},
		{Promise, "invariant.group llvm.loop.parallel_accesses llvm.mem.parallel_loop_access noalias.addrspace@20 absolute_symbol nofree@22",
			"A run that may break the promise can at worst be suspect."},
		{Promise, "type vcall_visibility callee_type@21 callback", "They describe the whole program, or code that is not there."},
		{Bar, "mmra@19", "There is one thread."},
	},
	Linkage: {
		{Modelled, "external private internal", "The definition is the one that runs. Other modules can name only an external one."},
		{Modelled, "weak linkonce common", "The linker may put anything in its place, so it counts as a declaration."},
		{Modelled, "linkonce_odr weak_odr available_externally", "The definition may be inlined. A call of one that remains gives a bounded proof."},
		{Interpreted, "extern_weak", "The symbol may be null."},
		{Bar, "appending", "The linker adds to the variable."},
	},
	Property: {
		{Modelled, "constant externally_initialized", "They say what a variable may hold."},
		{Modelled, "unnamed_addr local_unnamed_addr", "The address may be that of an equal constant."},
		{Modelled, "thread_local dso_local visibility section alignment", "Other modules count on them, so a visible symbol keeps them."},
		{Modelled, "alias", "It stands for its target, unless the linker may replace it."},
		{Modelled, "personality convention", "Both sides must have the same."},
		{Harmless, "dso_preemptable dllstorage comdat partition code_model prefalign@23", "They say how a symbol is found, and not what it is."},
		{Bar, "gc prefix", "Collectors, and data in front of code, are not modelled."},
		{Bar, "ifunc", "It is taken for a declaration."},
		{Refused, "prologue", "It is machine code."},
	},
	Bundle: {
		{Refused, `deopt funclet gc-transition gc-live cfguardtarget preallocated clang.arc.attachedcall ptrauth@14 kcfi@16
			convergencectrl@17 deactivation-symbol@22`, "Each belongs to a run-time system that is not modelled."},
	},
	Assumption: {
		{Modelled, "noundef nonnull align dereferenceable separate_storage@16", "If it does not hold, the behaviour is undefined."},
		{Harmless, "ignore cold", "They assume nothing about a run."},
	},
	ModuleFlag: {
		{Modelled, "SemanticInterposition", "A visible definition that is not dso_local may be replaced."},
		{Harmless, `Debug\_Info\_Version Dwarf\_Version DWARF64 CodeView* debug-info-assignment-tracking SDK\_Version ProfileSummary
			CSProfileSummary MaxFunctionCount CG\_Profile`, "They belong to debug information and profiles."},
		{Harmless, `wchar_size short_wchar short_enum min_enum_size PIC\_Level PIE\_Level Code\_Model Large\_Data\_Threshold frame-pointer uwtable
			function_return_thunk_extern override-stack-alignment target-abi riscv-isa SmallDataLimit RtLibUseGOT MaxTLSAlign
			direct-access-external-data cf-protection-* branch-target-enforcement sign-return-address* guarded-control-stack
			branch-protection-pauth-lr stack-protector-guard* ThinLTO EnableSplitLTOUnit UnifiedLTO Objective-C*`,
			"They are for the code generator, the linker or the run-time library."},
	},
	LayoutField: {
		{Modelled, "e E p i f v ve@23 a", "They give the byte order, and the sizes and alignments of types."},
		{Modelled, "Fi Fn", "They give the alignment of function pointers."},
		{Harmless, "pz@23", "Null has no bit set, as is so without the flag."},
		{Refused, "po@23", "A null pointer whose bits are set is not modelled."},
		{Harmless, "A G P", "They only say which address spaces new code and objects get."},
		{Harmless, "m n S s", "They are for the code generator."},
		{Bar, "ni pu@22 pe@22 pue@22 peu@22", "A pointer in such a space has no stable value. They count only where there is one."},
	},
}

// inexecutable lists what changes the instruction set, the saving of registers
// or the stack, or needs a loader, so that the executors cannot call the code.
var inexecutable = []Construct{
	{Attribute, `"interrupt"`}, {Attribute, `"split-stack"`}, {Attribute, "safestack"}, {Attribute, `"mips16"`},
	{Attribute, `"micromips"`}, {Attribute, `"nomicromips"`}, {Attribute, `"use-soft-float"`},
	{Attribute, `"no_callee_saved_registers"`}, {Attribute, `"no_caller_saved_registers"`}, {Attribute, `"bpf_fastcall"`},
	{Linkage, "appending"}, {Property, "thread_local"}, {Property, "ifunc"}, {Property, "gc"},
}
