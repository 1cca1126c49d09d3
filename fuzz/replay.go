package fuzz

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/corpus"
	"github.com/irrefute/irrefute/fuzz/internal/feedback"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// Blocks mean nothing in another build, so only the pioneers themselves are handed on, in files of one batch each. The next
// campaign runs those again, and keeps what still reaches a block first. It removes a file only when it has saved that.

// replayed stands in a campaign's totals for the programs of such files.
const replayed Generator = "replay"

// pioneerMark stands, in the name of a file of pioneers, after that of its arm.
const pioneerMark = "@"

// backlog is a file of pioneers that is yet to be run.
type backlog struct {
	arm  *arm
	name string
	// shipped is set if the file is in corpus.Start, and not below Out.
	shipped bool
}

// findBacklog lists the files that campaigns have left in Out, and then those that ship.
func (r *run) findBacklog() {
	if !r.uses(FeedbackMutants) {
		return
	}
	var own, shipped []backlog
	for _, a := range r.arms {
		if a.eyes == nil {
			continue
		}
		names, _ := fs.Glob(os.DirFS(r.Out), r.handoverFile(a.String(), pioneerMark+"*.ll")) // The pattern is well formed.
		for _, name := range names {
			own = append(own, backlog{a, name, false})
		}
		names, _ = fs.Glob(corpus.Start(), fileNameOf(a.String())+pioneerMark+"*")
		for _, name := range names {
			shipped = append(shipped, backlog{a, name, true})
		}
	}
	// Those that ship are numbered by worth, across the arms.
	number := func(b backlog) string { return b.name[strings.LastIndex(b.name, pioneerMark):] }
	slices.SortStableFunc(shipped, func(a, b backlog) int { return strings.Compare(number(a), number(b)) })
	r.backlog = slices.Concat(own, shipped)
}

func (r *run) read(file backlog) ([]byte, error) {
	if !file.shipped {
		return check.ReadText(filepath.Join(r.Out, file.name))
	}
	packed, err := fs.ReadFile(corpus.Start(), file.name)
	if err != nil {
		return nil, err
	}
	text, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text)
}

// replay returns the batch of a file, on the machine that it was for if the subject has that; or nil.
func (r *run) replay(file backlog, n uint64, rng *rand.Rand) *batch {
	a := file.arm
	setting := r.drawSetting(a, n, rng)
	text, err := r.read(file)
	var m *ir.Module
	if err == nil {
		m, err = verify.Read(file.name, text)
	}
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) { // Another campaign may have taken it over.
			r.note("leaving out " + err.Error())
		}
		return nil
	}
	cpu := ""
	for _, f := range m.Functions {
		cpu = max(cpu, seed.CPU(f))
		seed.Untune(f)
	}
	if m.Triple == "" && a.Target == "" {
		setting.Machine = seed.Machine{Layout: m.Layout.String()}
	}
	for _, own := range a.machines {
		if own.Triple == m.Triple && m.Triple != "" && (own.CPU == cpu || setting.Triple != m.Triple) {
			setting.Machine = own
		}
	}
	b := r.emptyBatch(a, rng, setting)
	b.generator, b.file, m.Layout = replayed, file, b.module.Layout
	if a.Target == "" {
		b.module = m
	} else {
		b.addUnchanged(m) // Its arguments are new, and under those the backend may lack something.
	}
	b.tune()
	return b
}

// pack divides programs into the modules of batches, keeping their order on each machine.
func (a *arm) pack(programs []feedback.Kept, each func(*ir.Module, []feedback.Kept) error) error {
	byMachine := map[seed.Machine][]feedback.Kept{}
	var machines []seed.Machine
	for _, p := range programs {
		if byMachine[p.Machine] == nil {
			machines = append(machines, p.Machine)
		}
		byMachine[p.Machine] = append(byMachine[p.Machine], p)
	}
	for _, machine := range machines {
		for rest := byMachine[machine]; len(rest) > 0; {
			m, n := ir.NewModule(), 0
			m.Layout, _ = ir.ParseLayout(machine.Layout) // It was printed from one.
			for size := 0; n < len(rest) && size < a.instructions(); n++ {
				seed.Add(m, rest[n].Function(), n)
				size += rest[n].Size
			}
			machine.Tune(m)
			if err := each(m, rest[:n]); err != nil {
				return err
			}
			rest = rest[n:]
		}
	}
	return nil
}

// handOnPioneers writes each arm's pioneers, and then removes the files that they take the place of.
func (r *run) handOnPioneers() error {
	r.mu.Lock()
	outdated := r.absorbed
	r.absorbed = nil
	r.mu.Unlock()
	var written []string
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.absorbed = append(r.absorbed, written...)
	}()
	for _, a := range r.arms {
		err := a.pack(a.corpus.All(), func(m *ir.Module, _ []feedback.Kept) error {
			text := asm.Print(m)
			written = append(written, r.handoverFile(a.String(), fmt.Sprintf("%s%.6x.ll", pioneerMark, sha256.Sum256(text))))
			return r.store.WriteFile(written[len(written)-1], text)
		})
		if err != nil {
			return err
		}
	}
	for _, name := range outdated {
		if slices.Contains(written, name) {
			continue
		}
		if err := os.Remove(filepath.Join(r.Out, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
