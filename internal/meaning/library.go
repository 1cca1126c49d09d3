package meaning

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Treatment says how much is modelled of a library function.
type Treatment uint8

// The treatments.
const (
	// Computed is done by the interpreter itself.
	Computed Treatment = iota
	// Linked is Computed, and the executors supply it to machine code too.
	Linked
	// Approximated is a function of libm whose result no two libraries need agree on.
	Approximated
	// Printed writes a text. If that needs no conversion but %s and %c, only the text and where it goes count.
	Printed
	// Rewritten is an event that LLVM may turn into other code.
	Rewritten
	// Described is an event to which LLVM only adds attributes.
	Described
)

// Library is a function whose meaning LLVM knows.
type Library struct {
	// Name is that of the function which this is a form of, as sqrt for sqrtf.
	Name      string
	Treatment Treatment
	// Checked is set for a form whose last argument is the room in the destination.
	Checked bool
	// signature has a letter for the result and each parameter: v for void, i for an
	// integer, p for a pointer, f for a float, and a dot for more. It is empty if any will do.
	signature string
	// precision is the width of its floats, or 0 if the target decides.
	precision int
}

// library lists functions as signature:name,form,form. A form may also be
// written +suffix, and a function of libm has those for its other precisions.
var library = map[Treatment]string{
	Linked: `pppi:memcpy pppi:memmove ppii:memset ippi:memcmp ippi:bcmp ip:strlen pi:malloc pii:calloc vp:free
		ii:ffs,+l,+ll ii:abs,labs,llabs
		fff:fmod fff:fmin fff:fmax fff:copysign,_copysign ffff:fma ff:fabs ff:sqrt ff:floor ff:ceil ff:trunc ff:rint ff:nearbyint ff:round
		ff:roundeven fff:pow ff:exp ff:exp2 ff:exp10,__exp10 ff:log ff:log2 ff:log10 ff:sin ff:cos`,
	Computed: `pppi:mempcpy pppii:memccpy vppi:bcopy vpi:bzero ppii:memchr ppii:memrchr ipi:strnlen ip:wcslen
		ppi:strchr ppi:strrchr ipp:strcmp ippi:strncmp ppp:strstr ppp:strpbrk ipp:strspn ipp:strcspn
		ppp:strcpy ppp:stpcpy pppi:strncpy pppi:stpncpy ppp:strcat pppi:strncat ippi:strlcpy ippi:strlcat pp:strdup ppi:strndup
		ip:atoi,atol,atoll ippi:strtol,strtoll ippi:strtoul,strtoull ii:isdigit ii:isascii ii:toascii ii:fls,+l,+ll
		ppi:realloc,reallocf pii:aligned_alloc,memalign
		ffi:ldexp,scalbn fff:fminimum_num fff:fmaximum_num
		:new,_Znwm,_Znam,_Znwj,_Znaj :delete,_ZdlPv,_ZdaPv,_ZdlPvm,_ZdaPvm,_ZdlPvj,_ZdaPvj`,
	Approximated: `ff:acos ff:acosh ff:asin ff:asinh ff:atan ff:atanh ff:cbrt ff:cosh ff:cospi,__cospi ff:erf ff:erfc ff:expm1
		ff:log1p ff:logb,_logb ff:sinh ff:sinpi,__sinpi ff:tan ff:tanh ff:tgamma fff:atan2 fff:fdim fff:hypot fff:remainder fff:nextafter
		:cabs :nexttoward :sincospi_stret,__sincospi_stret,__sincospif_stret if:ilogb if:lrint,llrint if:lround,llround ffi:scalbln
		ffp:frexp ffp:modf fffp:remquo vfpp:sincos fp:nan`,
	Printed: `ip.:printf,iprintf,__small_printf ipp.:fprintf,fiprintf,__small_fprintf ip:puts ii:putchar,+_unlocked
		ipp:fputs,+_unlocked iip:fputc,+_unlocked,putc,putc_unlocked ipiip:fwrite,+_unlocked
		ipp.:sprintf,siprintf,__small_sprintf ipip.:snprintf`,
	Rewritten: `:__sprintf_chk :__snprintf_chk :__vsprintf_chk :__vsnprintf_chk :vsprintf :vsnprintf :__strlen_chk :__cxa_atexit :atexit
		:valloc :pvalloc :vec_malloc :vec_calloc :vec_realloc :vec_free :__kmpc_alloc_shared :__kmpc_free_shared :reallocarray
		:memset_pattern4 :memset_pattern8 :memset_pattern16 :fgetc :fgets :fread :__strdup :__strndup`,
	Described: `:abort :access :atof :chmod :chown :clearerr :closedir :ctermid :execl :execle :execlp :execv :execvP :execve :execvp
		:execvpe :exit :_Exit :fclose :fdopen :feof :ferror :fflush :fgetc_unlocked :fgetpos :fgets_unlocked :fileno :flockfile
		:fopen,+64 :fork :fread_unlocked :fscanf :fseek :fseeko,+64 :fsetpos :fstat,+64 :fstatvfs,+64 :ftell :ftello,+64 :ftrylockfile
		:funlockfile :getc,+_unlocked,_IO_getc :_IO_putc :getchar,+_unlocked :getenv :getitimer :getlogin_r :getpwnam :gets
		:gettimeofday :htonl :htons :lchown :lstat,+64 :mkdir :mktime :ntohl :ntohs :open,+64 :opendir :pclose :perror :popen
		:posix_memalign :pread :pwrite :qsort :read :readlink :realpath :remove :rename :rewind :rmdir :scanf,__isoc99_scanf :setbuf
		:setitimer :setvbuf :sscanf,__isoc99_sscanf :stat,+64 :statvfs,+64 :strcasecmp :strncasecmp :strcoll :strxfrm :strtod :strtof
		:strtold :strtok :strtok_r,__strtok_r :system :times :tmpfile,+64 :uname :ungetc :unlink :unsetenv :utime :utimes :vfprintf
		:vfscanf :vprintf :vscanf :vsscanf :write :_ZSt9terminatev :__cxa_throw
		:__cxa_guard_acquire :__cxa_guard_release :__cxa_guard_abort :__atomic_load :__atomic_store`,
}

// AlignedOperator is in the name of each form of new whose second argument is an alignment.
const AlignedOperator = "St11align_val_t"

// otherOperators begin the names of the remaining forms of new and delete.
var otherOperators = strings.Fields("_Znw _Zna _Zdl _Zda ??2@ ??3@ ??_U@ ??_V@ __size_returning_new")

// checkedForms have one more, called __NAME_chk.
var checkedForms = strings.Fields("memcpy memmove memset mempcpy memccpy strcpy stpcpy strncpy stpncpy strcat strncat strlcpy strlcat")

var libraryByName = func() map[string]Library {
	all := map[string]Library{}
	for treatment, list := range library {
		for entry := range strings.FieldsSeq(list) {
			signature, names, _ := strings.Cut(entry, ":")
			forms := strings.Split(names, ",")
			l := Library{Name: forms[0], Treatment: treatment, signature: signature}
			if treatment == Computed && signature == "" {
				forms = forms[1:] // an operator, whose own name no symbol has
			}
			for _, form := range forms {
				addForms(all, strings.Replace(form, "+", l.Name, 1), l)
			}
		}
	}
	return all
}()

func addForms(all map[string]Library, name string, l Library) {
	all[name] = l
	if l.Name == "new" || l.Name == "delete" {
		for _, more := range []string{"", "RKSt9nothrow_t", "12__hot_cold_t", "RKSt9nothrow_t12__hot_cold_t"} {
			all[name+more], all[name+AlignedOperator+more] = l, l
		}
	}
	if slices.Contains(checkedForms, name) {
		all["__"+name+"_chk"] = Library{Name: l.Name, Treatment: Computed, Checked: true, signature: l.signature + "i"}
	}
	if !strings.Contains(l.signature, "f") && l.Treatment != Approximated {
		return
	}
	for suffix, bits := range map[string]int{"": 64, "f": 32, "l": 0} {
		form := l
		form.precision = bits
		if all[name+suffix] = form; form.Treatment == Linked {
			form.Treatment = Computed
		}
		all["__"+name+suffix+"_finite"] = form
	}
}

// LibraryOf returns the library function that f's name and type make it, whatever its attributes say.
func LibraryOf(f *ir.Function) (Library, bool) {
	l, ok := libraryByName[f.Name]
	if !ok && slices.ContainsFunc(otherOperators, func(prefix string) bool { return strings.HasPrefix(f.Name, prefix) }) {
		l, ok = Library{Name: f.Name, Treatment: Rewritten}, true
	}
	switch {
	case !ok || f.Linkage.IsLocal():
		return Library{}, false
	case l.signature != "" && (l.signature != signature(f.Sig) || !l.suits(f.Sig)):
		// Releases differ in how closely they look at a type.
		l.Treatment = Rewritten
	}
	return l, true
}

// Builtin returns the library function that a call of f is, if it is one.
func Builtin(call *ir.Instr, f *ir.Function) (Library, bool) {
	l, ok := LibraryOf(f)
	if !ok || !call.Call.Attrs.Has("builtin") && (f.Attrs.Has(ir.AttrNoBuiltin) || call.Call.Attrs.Has(ir.AttrNoBuiltin)) {
		return Library{}, false
	}
	caller := call.Parent().Parent().Attrs
	_, none := caller.Quoted("no-builtins")
	_, notThis := caller.Quoted("no-builtin-" + f.Name)
	return l, !none && !notThis
}

// suits reports whether the floats of a function's type are of the library function's precision.
func (l Library) suits(t *ir.Type) bool {
	for part := range t.Parts() {
		if part.IsFloat() && part.Bits != l.precision && (l.precision != 0 || part.Bits < 64) {
			return false
		}
	}
	return true
}

// Mistyped reports whether f has the name of a function of libm, and floats or vectors that no target gives that.
func Mistyped(f *ir.Function) bool {
	l, ok := libraryByName[f.Name]
	return ok && f.IsDeclaration() && strings.Contains(l.signature, "f") && (!l.suits(f.Sig) || f.Sig.Contains((*ir.Type).IsVector))
}

func signature(t *ir.Type) string {
	var b []byte
	for part := range t.Parts() {
		switch {
		case part.IsVoid():
			b = append(b, 'v')
		case part.IsInt() && part.Bits >= 16 && part.Bits <= 64:
			b = append(b, 'i')
		case part.IsPointer():
			b = append(b, 'p')
		case part.IsFloat():
			b = append(b, 'f')
		default:
			return ""
		}
	}
	if t.Variadic {
		b = append(b, '.')
	}
	return string(b)
}

// OpaquePrefix begins the name of a declaration that stands for an intrinsic which is not modelled.
const OpaquePrefix = "irrefute."
