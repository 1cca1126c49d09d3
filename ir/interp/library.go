package interp

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
)

// model emits what a call of a library function does.
type model func(c *compiler, in *ir.Instr, dst value, args []value)

// signature spells a function type: the result and then the parameters, each as v, i, p or f.
func signature(t *ir.Type) string {
	var b []byte
	for _, part := range append([]*ir.Type{t.Elem}, t.Fields...) {
		switch {
		case t.Variadic:
		case part.IsVoid():
			b = append(b, 'v')
		case part.IsInt() && part.Bits >= 16 && part.Bits <= 64:
			b = append(b, 'i')
		case part.IsPointer():
			b = append(b, 'p')
		case part == t.Elem && (part == ir.Float || part == ir.Double):
			b = append(b, 'f')
		default:
			return ""
		}
	}
	return string(b)
}

// libraryModel returns the model of a declaration, or nil if the world plays it.
func libraryModel(f *ir.Function) model {
	if f == nil || !f.IsDeclaration() || f.IsIntrinsic() || f.Attrs.Has(ir.AttrNoBuiltin) {
		return nil
	}
	switch f.Name + " " + signature(f.Sig) {
	case "memcpy pppi":
		return memoryModel(ir.MemCpy)
	case "memmove pppi":
		return memoryModel(ir.MemMove)
	case "memset ppii":
		return memoryModel(ir.MemSet)
	case "memcmp ippi", "bcmp ippi":
		return (*compiler).memcmp
	case "strlen ip":
		return (*compiler).strlen
	case "malloc pi", "calloc pii":
		return (*compiler).malloc
	case "free vp":
		return (*compiler).free
	case "ffs ii", "ffsl ii", "ffsll ii":
		return (*compiler).ffs
	case "abs ii", "labs ii", "llabs ii":
		if f.Sig.Elem == f.Sig.Fields[0] {
			return operationModel(scalar.Op{Meaning: scalar.OfIntrinsic(ir.Abs), Imm: 1})
		}
	}
	return mathModel(f)
}

// mathModel returns the model of a function of libm that has an intrinsic. errno is not modelled.
func mathModel(f *ir.Function) model {
	name, isFloat := strings.CutSuffix(f.Name, "f")
	var op scalar.Op
	switch name {
	case "fmod":
		op.Meaning = scalar.OfOpcode(ir.FRem)
	case "fmin":
		op = scalar.Op{Meaning: scalar.OfIntrinsic(ir.MinNum), Flags: ir.NSZ}
	case "fmax":
		op = scalar.Op{Meaning: scalar.OfIntrinsic(ir.MaxNum), Flags: ir.NSZ}
	case "fabs", "copysign", "sqrt", "fma", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven",
		"pow", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos":
		op.Meaning = scalar.OfIntrinsic(ir.LookupIntrinsic("llvm." + name + ".f64"))
	default:
		return nil
	}
	if isFloat != (f.Sig.Elem == ir.Float) || signature(f.Sig) != strings.Repeat("f", 1+op.Arity) {
		return nil
	}
	return operationModel(op)
}

func operationModel(op scalar.Op) model {
	return func(c *compiler, in *ir.Instr, dst value, args []value) {
		op.Flags |= in.Flags
		c.apply(op, dst, args...)
	}
}

func memoryModel(id ir.Intrinsic) model {
	return func(c *compiler, _ *ir.Instr, dst value, args []value) {
		c.memoryFunction(id, args, false)
		c.move(dst, args[0])
	}
}

func (c *compiler) ffs(_ *ir.Instr, dst value, args []value) {
	x := c.settled(args[0], 0)
	position := c.binary(ir.Add, c.compute(scalar.OfIntrinsic(ir.Cttz), 0, x.ty, x), c.number(x.ty, 1))
	zero := c.number(x.ty, 0)
	c.move(dst, c.resize(c.choose(c.compare(ir.EQ, x, zero), zero, position), dst.width(), ir.ZExt, 0))
}

func (m *machine) byteAt(bytes []mbyte, i int) cell {
	return m.decodeCell(bytes, part{first: int32(i), dir: 1, width: 8})
}

// memcmp gives the difference of the first bytes that differ; only its sign is promised, and by bcmp not even that.
func (c *compiler) memcmp(in *ir.Instr, dst value, args []value) {
	mask := scalar.Mask(dst.width())
	loose := mask
	if namedCallee(in.Callee()).Name == "memcmp" {
		loose >>= 1
	}
	c.do(dst, func(m *machine, _ *step, r []cell) {
		result, n := &r[dst.at], m.length(&r[args[2].at])
		if *result = (cell{}); n == 0 {
			return
		}
		x := slices.Clone(m.access(&r[args[0].at], n, 1, ir.Read))
		y := m.access(&r[args[1].at], n, 1, ir.Read)
		for i := range min(len(x), len(y)) {
			switch a, b := m.byteAt(x, i), m.byteAt(y, i); {
			case !a.plain() || !b.plain():
				*result = unknownCell(result.bits, dst.width())
			case a.bits != b.bits && result.plain():
				*result = cell{bits: (a.bits - b.bits) & mask, loose: loose, deps: unknown}
			}
		}
	})
}

func (c *compiler) strlen(_ *ir.Instr, dst value, args []value) {
	c.do(dst, func(m *machine, _ *step, r []cell) {
		for p, n := r[args[0].at], uint64(0); ; p.bits, n = p.bits+1, n+1 {
			bytes := m.access(&p, 1, 1, ir.Read)
			if bytes == nil {
				return
			}
			if b := m.byteAt(bytes, 0); m.decide(&b, "strlen reads poison or undef") == 0 {
				r[dst.at] = cell{bits: n & scalar.Mask(dst.width())}
				return
			}
		}
	})
}

// malloc is also calloc, which has two arguments.
func (c *compiler) malloc(_ *ir.Instr, dst value, args []value) {
	const heapAlign = 16
	c.do(dst, func(m *machine, _ *step, r []cell) {
		m.approximate("allocation is taken never to fail")
		var high uint64
		size := uint64(1)
		for _, arg := range args {
			high, size = bits.Mul64(size, m.decide(&r[arg.at], "allocation of a poison or undef size"))
		}
		if r[dst.at] = (cell{}); high != 0 || size > scalar.Mask(args[0].width()) {
			m.unfamiliar = "a calloc that overflows"
			return
		}
		o := m.allocate(heapObject, size, heapAlign)
		o.zeroed, o.written = len(args) == 2, true
		m.leaks++
		r[dst.at] = m.pointerTo(o.ref)
	})
}

func (c *compiler) free(_ *ir.Instr, _ value, args []value) {
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		p := &r[args[0].at]
		if p.plain() && p.bits == 0 {
			return
		}
		origin := m.locate(p, 0, 1)
		if origin == nil {
			return
		}
		if o := origin.object; p.bits != o.base || o.kind == stackObject || o.kind == symbolObject {
			m.undefined("free of something that is not a heap block")
		}
		if !m.mayFree(origin) {
			m.undefined("a free that an attribute rules out")
		}
		origin.object.dead = true
		m.effects++
	})
}

func (m *machine) mayFree(through *origin) bool {
	for v := through; v.parent != nil; v = v.parent {
		if v.frame != nil && v.rules.noFree {
			return false
		}
	}
	o := through.object
	return m.allowed(through)&ir.Write != 0 && !slices.ContainsFunc(m.active(), func(f *frame) bool {
		return f.contract.has(noFree) && (!o.local() || int(o.ref) < f.base)
	})
}

// libraryNames are the functions whose meaning LLVM knows, by the stems that isLibrary leaves of them.
const libraryNames = " abort abs access acos acosh aligned_alloc asin asinh atan atan2 atanh atexit atof atoi atol atoll " +
	"bcmp bcopy bzero cabs calloc cbrt ceil chmod chown clearerr closedir copysign cos cosh cospi ctermid erf erfc execl " +
	"execle execlp execv execvP execve execvp execvpe exit Exit exp exp10 exp2 expm1 fabs fclose fdim fdopen feof ferror fflush ffs fgetc " +
	"fgetpos fgets fileno fiprintf flockfile floor fls fma fmax fmaximum_num fmin fminimum_num fmod fopen fork fprintf fputc fputs " +
	"fread free frexp fscanf fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile fwrite getc " +
	"getchar getenv getitimer getlogin_r getpwnam gets gettimeofday htonl htons hypot ilogb iprintf isascii isdigit labs " +
	"lchown ldexp llabs llrint llround log log10 log1p log2 logb lrint lround lstat malloc memalign mkdir mktime modf nan " +
	"nearbyint nextafter nexttoward ntohl ntohs open opendir pclose perror popen posix_memalign pow pread printf putc putchar puts pvalloc " +
	"pwrite qsort read readlink realloc reallocarray realpath remainder remove remquo rename rewind rint rmdir round " +
	"roundeven scalbln scalbn scanf setbuf setitimer setvbuf sin sincos sinh sinpi siprintf snprintf sprintf sqrt sscanf stat " +
	"statvfs system tan tanh tgamma times tmpfile toascii trunc uname ungetc unlink unsetenv utime utimes valloc " +
	"vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf wcslen write "

// isLibrary reports whether LLVM may know what a function of this name does. It errs towards yes.
func isLibrary(name string) bool {
	for _, prefix := range []string{"__", "_Z", "??", "_IO_", "str", "stp", "mem", "vec_"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	name = strings.TrimPrefix(name, "_")
	return slices.ContainsFunc([]string{"", "f", "l", "ll", "64", "_unlocked"}, func(suffix string) bool {
		stem, ok := strings.CutSuffix(name, suffix)
		return ok && strings.Contains(libraryNames, " "+stem+" ")
	})
}
