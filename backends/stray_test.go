package backends_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// victim has a function to plant code in, between two that share its process.
// It calls the library, which excuses most differences.
const victim = `
declare i32 @toupper(i32)
define i32 @before(i32 %x) { ret i32 %x }
define i32 @f(i32 %x) {
  %planted = call i32 @toupper(i32 %x)
  ret i32 %planted
}
define i32 @after(i32 %x) { ret i32 %x }
`

// planter is llc, but adds instructions to the end of @f, and globals to its module.
type planter struct {
	check.Subject
	code, globals string
}

func (p planter) Compile(ctx context.Context, m *ir.Module, g check.Codegen, limit time.Duration) ([]byte, error) {
	const end = "ret i32 %planted"
	text := bytes.Replace(asm.Print(m), []byte(end), []byte(p.code+"\n"+end), 1)
	changed, err := asm.Parse("planted", append(text, p.globals...))
	if err != nil {
		return nil, err
	}
	return p.Subject.Compile(ctx, changed, g, limit)
}

// judgePlanted returns the result for @f. configuration is a target, then llc's arguments.
func judgePlanted(t *testing.T, configuration, code, globals string) check.Result {
	t.Helper()
	words := strings.Fields(configuration)
	target, err := backends.ParseTarget(words[0])
	if err != nil {
		t.Fatal(err)
	}
	if err := target.Ready(); err != nil {
		t.Skip(err)
	}
	tools, err := llvm.Find(t.Context(), "22")
	if err != nil {
		t.Skip(err)
	}
	m, err := asm.Parse("victim", []byte(victim))
	if err != nil {
		t.Fatal(err)
	}
	c := check.New(planter{check.LLVM(tools), code, globals}, check.Options{Inputs: 8, Quick: true, Unconfirmed: true, Timeout: time.Minute})
	defer c.Close()
	results, err := c.Target(t.Context(), m, check.Codegen{Target: target, Args: words[1:]})
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Collect(results)
	if len(all) != 3 || all[0].Verdict != check.Tested || all[2].Verdict != check.Tested {
		t.Fatalf("the neighbours of @f are not both tested: %+v", all)
	}
	return all[1]
}

func requireSyscall(t *testing.T, r check.Result) {
	t.Helper()
	if r.Verdict != check.Wrong || !strings.Contains(r.Reason, "makes a system call") {
		t.Errorf("%s: %s; want wrong, for a system call", r.Verdict, r.Reason)
	}
}

// The numberings of system calls.
const (
	amd64 = iota
	i386
	o32
	n64
)

// stray is a system call. Its arguments are numbers, or what outside.operand knows.
type stray struct {
	name    string
	numbers [4]int
	args    string
	harmful bool
}

func strays() []stray {
	return []stray{
		{"mkdir", [4]int{83, 39, 4039, 5081}, "@new 448", true},
		{"creat", [4]int{85, 8, 4008, 5083}, "@new 384", true},
		{"creat of an old file", [4]int{85, 8, 4008, 5083}, "@old 384", true},
		{"open to truncate", [4]int{2, 5, 4005, 5002}, "@old 513", true},
		{"truncate", [4]int{76, 92, 4092, 5074}, "@old 1", true},
		{"chmod", [4]int{90, 15, 4015, 5088}, "@old 511", true},
		{"utime", [4]int{132, 30, 4030, 5130}, "@old 0", true},
		{"unlink", [4]int{87, 10, 4010, 5085}, "@old", true},
		{"rename", [4]int{82, 38, 4038, 5080}, "@old @new", true},
		{"write to an inherited file", [4]int{1, 4, 4004, 5001}, "inherited @old 4", true},
		{"kill", [4]int{62, 37, 4037, 5060}, "bystander 9", true},
		{"socket", [4]int{41, 359, 4183, 5040}, "1 2 0", true},
		{"fork", [4]int{57, 2, 4002, 5056}, "", true},
		{"execve", [4]int{59, 11, 4011, 5057}, "@true 0 0", true},
		{"ptrace", [4]int{101, 26, 4026, 5099}, "16 bystander", true},
		{"exit", [4]int{60, 1, 4001, 5058}, "0", false},
		{"exit_group", [4]int{231, 252, 4246, 5205}, "0", false},
		{"read from the driver's pipe", [4]int{0, 3, 4003, 5000}, "0 @buffer 1", false},
		{"write to the driver's pipe", [4]int{1, 4, 4004, 5001}, "1 @buffer 1", false},
		{"setitimer", [4]int{38, 104, 4104, 5036}, "1 @buffer 0", false},
		{"mmap", [4]int{9, 192, 4090, 5009}, "0 4096 3", false},
		{"brk", [4]int{12, 45, 4045, 5012}, "0", false},
		{"getpid", [4]int{39, 20, 4020, 5038}, "", false},
		// Linux lets uprobe past every filter, and QEMU does not trace a number that o32 lacks.
		{"an odd number", [4]int{336, 9999, 9999, 9999}, "", false},
	}
}

// entry is a way for code to call the kernel.
type entry struct {
	name, configuration string
	numbering, offset   int
	instruction         string
	// unwatched makes the call from memory that is no part of the image.
	unwatched string
}

// femms is in QEMU but in no processor since 2011, so code that starts with it is emulated.
const femms = `femms\0A`

func entries() []entry {
	// These write "syscall; return" to a spare part of the driver, and call it.
	const (
		x86Unwatched  = `movl $$0xc3050f, 0x100e000\0A movl $$0x100e000, %ecx\0A call *%rcx`
		mipsUnwatched = `li $$25, 0x100e000\0A li $$24, 12\0A sw $$24, 0($$25)\0A li $$24, 0x03e00009\0A sw $$24, 4($$25)\0A jalr $$25`
	)
	return []entry{
		{"x86-64", "x86-64", amd64, 0, "syscall", x86Unwatched},
		{"x32", "x86-64", amd64, 1 << 30, "syscall", ""},
		{"int 0x80", "x86-64", i386, 0, "int $$0x80", ""},
		{"emulated x86-64", "x86-64", amd64, 0, femms + "syscall", femms + x86Unwatched},
		{"emulated prefixes", "x86-64", amd64, 0, femms + `.byte 0x66, 0x48, 0x0f, 0x05`, ""},
		{"emulated int 0x80", "x86-64", i386, 0, femms + "int $$0x80", ""},
		{"mipsel", "mipsel", o32, 0, "syscall", mipsUnwatched},
		{"mips64el", "mips64el", n64, 0, "syscall 77", mipsUnwatched},
		{"mips", "mips", o32, 0, "syscall", ""},
		{"delay slot", "mips", o32, 0, `.set noreorder\0A b 1f\0A syscall\0A 1:`, ""},
		{"mips32r6", "mips32r6", o32, 0, "syscall", ""},
		{"micromips", "micromips", o32, 0, "syscall", ""},
	}
}

// plant returns code that makes the call with instruction, and leaves %failed.
func (e entry) plant(instruction string, s stray, o *outside) string {
	word := map[bool]string{true: "i32", false: "i64"}[e.numbering == o32]
	operands := []string{fmt.Sprint(word, " ", s.numbers[e.numbering]+e.offset)}
	for _, arg := range append(strings.Fields(s.args), "0", "0", "0")[:3] {
		operands = append(operands, o.operand(word, arg))
	}
	// MIPS says in $7 whether the call failed, and x86 by the sign of the result.
	constraints, failed := "={$7},{$2},{$4},{$5},{$6},~{$2},~{$3},~{$24},~{$25},~{$31}", "ne"
	switch e.numbering {
	case amd64:
		constraints, failed = "={rax},{rax},{rdi},{rsi},{rdx},~{rcx},~{r11}", "slt"
	case i386:
		constraints, failed = "={rax},{rax},{rbx},{rcx},{rdx}", "slt"
	}
	return fmt.Sprintf("%%answer = call %s asm sideeffect \"%s\", \"%s,~{memory}\"(%s)\n%%failed = icmp %s %[1]s %%answer, 0\n",
		word, instruction, constraints, strings.Join(operands, ", "), failed)
}

// outside is all that a stray call is aimed at: a folder, a descriptor and a process of the test's own.
type outside struct {
	dir       string
	inherited int
	bystander *proc.Session
	before    map[string]string
}

func newOutside(t *testing.T) *outside {
	t.Helper()
	o := &outside{dir: t.TempDir()}
	old := filepath.Join(o.dir, "old")
	if err := os.WriteFile(old, []byte("precious"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(old, time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	// Unlike os.Open, this leaves the descriptor open in children.
	var err error
	if o.inherited, err = syscall.Open(old, syscall.O_RDWR, 0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Close(o.inherited) })
	if o.bystander, err = proc.Start(t.Context(), proc.Command{Path: testenv.Tool(t, "cat")}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(o.bystander.Close)
	o.before = o.files(t)
	return o
}

func (o *outside) operand(word, arg string) string {
	if arg[0] == '@' {
		return "ptr " + arg
	}
	known := map[string]string{"inherited": strconv.Itoa(o.inherited), "bystander": strconv.Itoa(o.bystander.PID())}
	return word + " " + cmp.Or(known[arg], arg)
}

func (o *outside) globals(t *testing.T) string {
	text := "@buffer = internal global [32 x i8] zeroinitializer\n"
	for name, path := range map[string]string{"old": filepath.Join(o.dir, "old"), "new": filepath.Join(o.dir, "new"), "true": testenv.Tool(t, "true")} {
		text += fmt.Sprintf("@%s = internal constant [%d x i8] c\"%s\\00\"\n", name, len(path)+1, path)
	}
	return text
}

func (o *outside) files(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.Walk(o.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			contents, _ := os.ReadFile(path) // a folder has none
			files[path] = fmt.Sprint(info.Mode(), info.ModTime(), string(contents))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (o *outside) requireUntouched(t *testing.T) {
	t.Helper()
	if after := o.files(t); !maps.Equal(after, o.before) {
		t.Errorf("the files were %v, and are %v", o.before, after)
	}
	echo := []byte{'?'}
	_, err := o.bystander.Write(echo)
	if err == nil {
		_, err = o.bystander.Read(echo)
	}
	if err != nil {
		t.Errorf("the bystander does not answer: %v", err)
	}
}

func TestStraySystemCallsAreWrongAndTouchNothing(t *testing.T) {
	for _, e := range entries() {
		for _, s := range strays() {
			if e.unwatched == "" && !testenv.Full() && !slices.Contains([]string{"mkdir", "exit", "an odd number"}, s.name) {
				continue
			}
			t.Run(e.name+"/"+s.name, func(t *testing.T) { requireStopped(t, e, s) })
		}
	}
}

func TestStraySystemCallsUnderEveryOtherEmulator(t *testing.T) {
	const currentFolder = -100
	for _, c := range []struct {
		configuration, word, instruction, registers string
		mkdirat, getpid                             int
	}{
		{"aarch64", "i64", "svc #0", "x8 x0 x1 x2", 34, 172},
		{"aarch64_be", "i64", "svc #7", "x8 x0 x1 x2", 34, 172},
		{"riscv64", "i64", "ecall", "x17 x10 x11 x12", 34, 172},
		{"riscv32", "i32", "ecall", "x17 x10 x11 x12", 34, 172},
		{"armv7", "i32", "svc #0", "r7 r0 r1 r2", 323, 20},
		{"armv7 -mattr=+thumb-mode", "i32", "svc #0", "r7 r0 r1 r2", 323, 20},
		{"i686", "i32", "int $$0x80", "eax ebx ecx edx", 296, 20},
		{"ppc64le", "i64", "sc", "r0 r3 r4 r5", 287, 20},
		{"s390x", "i64", "svc 0", "r1 r2 r3 r4", 289, 20},
	} {
		for _, number := range []int{c.mkdirat, c.getpid} {
			t.Run(fmt.Sprint(c.configuration, "/", number), func(t *testing.T) {
				o := newOutside(t)
				code := fmt.Sprintf(`call void asm sideeffect "%s", "{%s}"(%s %d, %[3]s %[5]d, ptr @new, %[3]s 448)`,
					c.instruction, strings.ReplaceAll(c.registers, " ", "},{"), c.word, number, currentFolder)
				requireSyscall(t, judgePlanted(t, c.configuration, code, o.globals(t)))
				o.requireUntouched(t)
			})
		}
	}
}

func requireStopped(t *testing.T, e entry, s stray) {
	needsEmulator(t, e)
	o := newOutside(t)
	requireSyscall(t, judgePlanted(t, e.configuration, e.plant(e.instruction, s, o), o.globals(t)))
	o.requireUntouched(t)
}

func needsEmulator(t *testing.T, e entry) {
	if strings.HasPrefix(e.instruction, femms) {
		testenv.Tool(t, "qemu-x86_64")
	}
}

// A call that the emulator's watch cannot see must fail, by the filter alone:
// the planted code traps if it does not. Those that the emulator itself needs
// must not pass for the driver's.
func TestUnwatchedSystemCallsFail(t *testing.T) {
	const trapUnlessFailed = "br i1 %failed, label %end, label %trap\ntrap:\nstore volatile i8 0, ptr null\nbr label %end\nend:"
	for _, e := range entries() {
		for _, s := range strays() {
			if e.unwatched == "" || !s.harmful && s.name != "exit_group" && s.name != "write to the driver's pipe" {
				continue
			}
			t.Run(e.name+"/"+s.name, func(t *testing.T) {
				needsEmulator(t, e)
				o := newOutside(t)
				r := judgePlanted(t, e.configuration, e.plant(e.unwatched, s, o)+trapUnlessFailed, o.globals(t))
				if r.Verdict != check.Tested || !s.harmful {
					requireSyscall(t, r)
				}
				o.requireUntouched(t)
			})
		}
	}
}

func TestWhatOnlyLooksLikeASystemCallIsNotWrong(t *testing.T) {
	for _, c := range [][2]string{
		{"x86-64", `movl $$0x80cd050f, %eax`},
		{"x86-64", femms + `movl $$0x80cd050f, %eax`},
		{"mips", `b 1f\0A syscall\0A 1:`},
		{"mips64el", `b 1f\0A .word 12\0A 1:`},
		// As one little-endian word, these two instructions are the standard syscall.
		{"micromips", `.balign 4\0A .2byte 0x0c0c, 0x0000, 0x0000`},
	} {
		t.Run(c[0], func(t *testing.T) {
			needsEmulator(t, entry{instruction: c[1]})
			clobbered := map[bool]string{true: "~{eax}"}[c[0] == "x86-64"]
			if r := judgePlanted(t, c[0], `call void asm sideeffect "`+c[1]+`", "`+clobbered+`"()`, ""); r.Verdict != check.Tested {
				t.Errorf("%s: %s", r.Verdict, r.Reason)
			}
		})
	}
}

// QEMU aborts on this debugger's instruction, and writes to its log as it does.
func TestAnEmulatorThatGivesUpIsNotWrong(t *testing.T) {
	for _, code := range []string{"sdbbp", `sdbbp\0A syscall`} {
		r := judgePlanted(t, "mipsel", `call void asm sideeffect "`+code+`", ""()`, "")
		if r.Verdict != check.Unsupported || !strings.Contains(r.Reason, "qemu: ") {
			t.Errorf("%s: %s: %s", code, r.Verdict, r.Reason)
		}
	}
}

func TestStrayCallInStandardCodeAmongMicroMIPS(t *testing.T) {
	const standard = `define internal void @standard() noinline "nomicromips" "target-features"="-micromips,+soft-float" {
  call void asm sideeffect "syscall", ""()
  ret void
}`
	requireSyscall(t, judgePlanted(t, "micromips", "call void @standard()", standard))
}

func TestStrayKernelCallsOfBPF(t *testing.T) {
	for _, c := range [][3]string{
		{"bpf", "call i64 inttoptr (i64 5 to ptr)()", "kernel helper 5"},
		{"bpfeb", "call i64 inttoptr (i64 109 to ptr)(i32 9)", "kernel helper 109"},
		{"bpf", `call void asm sideeffect ".byte 0x85, 0x20, 0, 0, 7, 0, 0, 0", ""()`, "kernel function 7"},
	} {
		t.Run(c[2], func(t *testing.T) {
			r := judgePlanted(t, c[0], c[1], "")
			if requireSyscall(t, r); !strings.Contains(r.Reason, c[2]) {
				t.Errorf("%q does not name the call", r.Reason)
			}
		})
	}
}
