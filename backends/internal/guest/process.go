package guest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/irrefute/irrefute/backends/internal/confine"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
)

// batchBytes is the data after which a script is run. Small scripts reuse the
// same pages, which saves both sides their faults.
const batchBytes = 256 << 10

// The files that the child inherits.
const (
	sharedDescriptor = 3
	driverPath       = "/proc/self/fd/4"
)

// Process is a machine.Processor.
type Process struct {
	platform *Platform
	shared   *shared
	driver   *os.File
	command  proc.Command
	child    *proc.Session // nil until a call needs it
	script   script
}

// Load prepares to execute image.
func Load(p *Platform, image *machine.Image) (*Process, error) {
	shared, err := share(image, 8*p.Word)
	if err != nil {
		return nil, err
	}
	driver, err := newMemoryFile()
	if err != nil {
		return nil, errors.Join(err, shared.close())
	}
	process := &Process{platform: p, shared: shared, driver: driver, script: script{Platform: p, codeAt: mainScript, dataAt: mainData}}
	if err := process.prepare(image); err != nil {
		return nil, errors.Join(err, process.Close())
	}
	return process, nil
}

// prepare writes the driver, and works out the command that runs it.
func (p *Process) prepare(image *machine.Image) error {
	boot, err := bootScript(p.platform, p.shared.windows)
	if err != nil {
		return err
	}
	code, err := p.platform.executable(boot, len(image.Imports))
	if err != nil {
		return err
	}
	if _, err := p.driver.Write(code); err != nil {
		return err
	}
	p.command = proc.Command{Path: driverPath, Files: []*os.File{p.shared.file, p.driver}}
	if p.platform.native() {
		return nil
	}
	p.command.Path, p.command.Args = p.platform.Emulator[0], slices.Clone(p.platform.Emulator[1:])
	err = p.platform.watch(&p.command, image)
	p.command.Args = append(p.command.Args, driverPath)
	p.command = confine.Command(p.command)
	return err
}

// Memory returns the program's memory.
func (p *Process) Memory() *machine.Memory { return &p.shared.memory }

// Close ends the child, and unmaps its memory.
func (p *Process) Close() error {
	p.stop()
	return errors.Join(p.driver.Close(), p.shared.close())
}

func (p *Process) stop() {
	if p.child != nil {
		p.child.Close()
		p.child = nil
	}
}

func (p *Process) start(ctx context.Context) (err error) {
	for _, s := range fixedScripts(p.platform) {
		p.install(s)
	}
	clear(p.shared.at(SignalNumber, 8))
	if p.child, err = proc.Start(ctx, p.command); err != nil {
		return err
	}
	// A program that uses us as a library may print before it becomes the emulator.
	for reason := [1]byte{importing}; err == nil && reason[0] != finished; {
		_, err = p.child.Read(reason[:])
	}
	if err != nil {
		end := p.child.End()
		err = errors.Join(ctx.Err(), fmt.Errorf("the driver did not start under %q: %s", p.platform.Emulator, cmp.Or(complaint(end), "it "+end.Status())))
	} else if !p.platform.native() {
		err = confine.Seal(p.child.PID())
	} else if answer := p.word(confinement); answer != 0 {
		err = confine.Refused(syscall.Errno(-answer))
	}
	if err != nil {
		p.stop()
	}
	return err
}

func (p *Process) install(s *script) {
	copy(p.shared.at(s.codeAt, uint64(len(s.code))), s.code)
	copy(p.shared.at(s.dataAt, uint64(len(s.data))), s.data)
}

// Run makes calls, up to the first that faults.
func (p *Process) Run(ctx context.Context, calls []*machine.Call) (int, error) {
	done := 0
	for done < len(calls) {
		if p.child == nil {
			if err := p.start(ctx); err != nil {
				return done, err
			}
		}
		n, err := p.runScript(ctx, calls[done:])
		if done += n; err != nil || calls[done-1].Fault != nil {
			return done, err
		}
	}
	return done, nil
}

// runScript makes as many of calls as one script should hold.
func (p *Process) runScript(ctx context.Context, calls []*machine.Call) (int, error) {
	s := &p.script
	s.code, s.data = s.code[:0], s.data[:0]
	var placed []scripted
	for _, c := range calls {
		if placed = append(placed, s.call(c)); len(s.code)+len(s.data) > batchBytes {
			break
		}
	}
	s.emit(s.Routines.Goto, waitScript)
	if len(s.code) > scriptSize || len(s.data) > dataSize {
		return 0, &machine.UnsupportedError{Reason: "one call needs more memory than the executor has"}
	}
	p.install(s)
	clear(p.shared.at(Continuation, 8))
	current := func() int {
		at := p.word(Continuation)
		return slices.IndexFunc(placed, func(c scripted) bool { return c.continuation == at })
	}

	// Unless the script runs to its end, even through a panic of ours, the child is out of step.
	ended := false
	defer func() {
		if !ended {
			p.stop()
		}
	}()
	err := p.converse(calls, current)
	ended = err == nil
	returned := len(placed)
	if err != nil {
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		if returned = current(); returned < 0 {
			calls[0].Fault = &machine.Fault{Kind: machine.Limit, Detail: "the child process was lost: " + err.Error()}
			return 1, nil
		}
	}
	for i, c := range calls[:returned] {
		p.collect(c, placed[i].regs)
	}
	if err != nil {
		calls[returned].Fault = p.diagnose(err)
		returned++
	}
	return returned, nil
}

var errStrayByte = errors.New("it wrote something that the driver never does")

// converse runs the installed script to its end, serving imports on the way.
// An error means that the child is lost.
func (p *Process) converse(calls []*machine.Call, current func() int) error {
	if err := p.child.SetDeadline(time.Now().Add(proc.DefaultTime)); err != nil {
		return err
	}
	var reason [1]byte
	var regs machine.Regs
	mailbox := p.shared.at(MailboxGPR, p.platform.mailboxSize())
	for {
		if _, err := p.child.Write(reason[:]); err != nil {
			return err
		}
		if _, err := p.child.Read(reason[:]); err != nil || reason[0] == finished {
			return err
		}
		if reason[0] != importing {
			return errStrayByte
		}
		i := current()
		if i < 0 {
			return errors.New("its control block was overwritten")
		}
		p.platform.decodeRegs(mailbox, &regs)
		if !calls[i].Import(machine.ImportAt(regs.PC), &regs) {
			regs.PC = machine.ReturnAddress
		}
		p.platform.encodeRegs(mailbox, &regs)
	}
}

func (p *Process) word(addr uint64) uint64 {
	return machine.Uint(p.platform.Order, p.shared.at(addr, uint64(p.platform.Word)))
}

func (p *Process) collect(c *machine.Call, at uint64) {
	p.platform.decodeRegs(p.shared.at(at, p.platform.mailboxSize()), &c.Regs)
	at += p.platform.mailboxSize()
	for _, r := range c.Reads {
		n := uint64(len(r.Data))
		copy(r.Data, p.shared.at(at, n))
		at += machine.AlignUp(n, 8)
	}
}

// diagnose says why the child was lost in the middle of a call.
func (p *Process) diagnose(cause error) *machine.Fault {
	signal, addr := p.platform.Signals[p.word(SignalNumber)], p.word(SignalAddress)
	limit := func(format string, args ...any) *machine.Fault {
		return &machine.Fault{Kind: machine.Limit, Detail: fmt.Sprintf(format, args...)}
	}
	// An emulator whose own assertion fails writes to both of its outputs.
	if errors.Is(cause, errStrayByte) && complaint(p.child.End()) == "" {
		return &machine.Fault{Kind: machine.Syscall} // whatever the child has gone on to do
	}
	switch signal {
	case "":
		if errors.Is(cause, os.ErrDeadlineExceeded) {
			return limit("the child process did not answer within %v", proc.DefaultTime)
		}
		end := p.child.End()
		if endedBySyscall(end) {
			return &machine.Fault{Kind: machine.Syscall}
		}
		return limit("the child process %s: %s", end.Status(), cmp.Or(complaint(end), cause.Error()))
	case "SIGSYS":
		return &machine.Fault{Kind: machine.Syscall}
	case "SIGVTALRM":
		return &machine.Fault{Kind: machine.Hang, Detail: fmt.Sprintf("still running after %d s", hangSeconds)}
	case "SIGILL":
		code, ok := p.Memory().Bytes(addr, 4, false)
		if !ok || p.platform.Deliberate == nil || !p.platform.Deliberate(code) {
			return limit("%s", LacksInstruction)
		}
	case "SIGSEGV":
		if machine.StackBase(8*p.platform.Word)-addr <= machine.StackSize {
			return limit("the stack is exhausted")
		}
	}
	return &machine.Fault{Kind: machine.Trap, Detail: fmt.Sprintf("%s at %#x", signal, addr)}
}

// LacksInstruction is the detail of a fault at an instruction that the processor does not have.
const LacksInstruction = "the processor or emulator lacks an instruction that the code uses"
