package inputs

import (
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

const (
	// mostRepairs are made to one input before it is given up.
	mostRepairs = 16
	// eagerTries are made for a way that no run has taken, before it must take its turn with the rest.
	eagerTries = 6
	// brood is how many inputs are made from one at a time.
	brood = 24
)

// Search looks for inputs on which the source is defined, and on which some fork
// of either side goes a way that it has not gone yet. It starts from memory full
// of zeros, and changes only what a run has read.
type Search struct {
	chooser *Chooser
	// sides has the target and the source.
	sides [2]side
	queue []*runs.Input
	// kept has the inputs that did something new, and unbred those from which no other has been made.
	kept, unbred []*runs.Input
	// thrown counts the tries at making each call unwind.
	thrown       map[*ir.Instr]int
	tried, found int
}

// side is what is known of one program's forks, by way.
type side struct {
	*interp.Tracer
	// taken has a bit for each magnitude of the number of times that a defined run
	// has gone that way, and strayed is set if any run has.
	taken   []uint8
	strayed []bool
	tries   []int
	counts  []int
}

// NewSearch returns a search that draws on the same survey as c, and leaves c's own inputs as they are.
func NewSearch(c *Chooser, source, target *interp.Tracer) *Search {
	s := &Search{chooser: c.plain(), thrown: map[*ir.Instr]int{}}
	for i, t := range [...]*interp.Tracer{target, source} {
		n := t.Ways()
		s.sides[i] = side{t, make([]uint8, n), make([]bool, n), make([]int, n), make([]int, n)}
	}
	for range plainInputs {
		s.queue = append(s.queue, s.blank())
	}
	slices.Reverse(s.queue)
	return s
}

// blank returns chosen arguments, with nothing but zeros in memory.
func (s *Search) blank() *runs.Input {
	in := Clone(s.chooser.Next())
	in.Globals, in.World.Passive = nil, true
	for i := range in.Objects {
		in.Objects[i].Contents = runs.Contents{}
	}
	for _, g := range s.chooser.needs.Inputs {
		if g.Init == nil && g.Name != "" {
			in.Globals = append(in.Globals, runs.GlobalInput{Name: g.Name, Contents: runs.Contents{Bytes: make([]byte, firstSize)}})
		}
	}
	return in
}

// Add makes an input from elsewhere the next to be tried.
func (s *Search) Add(in *runs.Input) { s.queue = append(s.queue, in) }

// Progress returns how many inputs have been tried, and how many had been when the last one did something new.
func (s *Search) Progress() (tried, found int) { return s.tried, s.found }

// Next tries one more input. It returns that, or nil if the source was not defined on it. Nothing changes it later.
func (s *Search) Next() *runs.Input {
	if len(s.queue) == 0 {
		s.breed()
	}
	in := s.queue[len(s.queue)-1]
	s.queue = s.queue[:len(s.queue)-1]
	s.tried++
	target, source := &s.sides[0], &s.sides[1]
	flow := source.Run(in)
	for repairs := 0; flow.Ending >= runs.Undefined && repairs < mostRepairs; repairs++ {
		e := s.chooser.edit(in, flow)
		if !e.repair() {
			break
		}
		if flow.Ending == runs.OutOfFuel {
			repairs += mostRepairs / 2 // Such runs are the dearest.
		}
		in = e.in
		flow = source.Run(in)
	}
	defined := flow.Ending < runs.Undefined
	novel := source.note(flow)
	if defined {
		novel = target.note(target.Run(in)) || novel || s.kept == nil
	}
	if novel && flow.Ending != runs.OutOfFuel {
		s.kept, s.unbred, s.found = append(s.kept, in), append(s.unbred, in), s.tried
	}
	if !defined {
		return nil
	}
	return in
}

// note records the ways of a run, and reports whether any is new, or was taken a new number of times.
func (d *side) note(flow *interp.Flow) (novel bool) {
	for i := range flow.Forks {
		d.counts[flow.Forks[i].First+flow.Forks[i].Taken]++
	}
	for i := range flow.Forks {
		way := flow.Forks[i].First + flow.Forks[i].Taken
		if n := d.counts[way]; n > 0 && flow.Ending < runs.Undefined {
			novel = novel || d.taken[way]&magnitude(n) == 0
			d.taken[way] |= magnitude(n)
		}
		novel = novel || !d.strayed[way]
		d.strayed[way], d.counts[way] = true, 0
	}
	return novel
}

// magnitude returns a bit for a count. Small counts each have their own, so that a short list grows one node at a time.
func magnitude(n int) uint8 {
	const exact = 4
	if n <= exact {
		return 1 << (n - 1)
	}
	return 1 << min(exact+bits.Len(uint(n/8)), 5)
}

// breed fills the queue with changed copies of an input that was kept.
func (s *Search) breed() {
	c := s.chooser
	for len(s.unbred) > 0 && len(s.queue) == 0 {
		parent := s.unbred[0]
		for i := range s.sides {
			flow := s.sides[i].Run(parent)
			s.aim(&s.sides[i], parent, flow, eagerTries)
			if e := c.edit(parent, flow); i == 0 && e.scatter() {
				s.Add(e.in)
			}
		}
		s.unbred = s.unbred[1:]
	}
	if len(s.queue) > 0 {
		slices.Reverse(s.queue)
		return
	}
	if len(s.kept) == 0 || c.chance(32) {
		s.queue = append(s.queue, s.blank(), Clone(c.Next()))
		return
	}
	// Later inputs get further.
	parent := s.kept[max(c.rng.IntN(len(s.kept)), c.rng.IntN(len(s.kept)))]
	d := &s.sides[c.rng.IntN(len(s.sides))]
	flow := d.Run(parent)
	s.aim(d, parent, flow, eagerTries+s.tried/brood/4)
	for range brood / 3 {
		e, changed := c.edit(parent, flow), false
		for range 1 << c.rng.IntN(3) {
			changed = e.mutate() || changed
		}
		if changed {
			s.Add(e.in)
		}
	}
	if len(s.queue) == 0 {
		s.Add(s.blank())
	}
}

// aim queues inputs for the ways that a run passed by, and that have had fewer tries than the limit.
func (s *Search) aim(d *side, parent *runs.Input, flow *interp.Flow, limit int) {
	c, most := s.chooser, len(s.queue)+4*brood
	aimed := map[int32]int{}
	for _, i := range c.rng.Perm(len(flow.Forks)) {
		f := &flow.Forks[i]
		for way := f.First; f.X.Term|f.Y.Term != 0 && way < f.First+f.Ways && len(s.queue) < most; way++ {
			for d.taken[way] == 0 && way != f.First+f.Taken && d.tries[way] < limit && aimed[way] < 2 {
				d.tries[way]++
				aimed[way]++
				if e := c.edit(parent, flow); e.steer(f, way-f.First) {
					s.Add(e.in)
				}
			}
		}
	}
	for i, event := range flow.Events {
		if event.MayUnwind && event.Ending != runs.Unwound && c.options.Active && s.thrown[event.At] < limit/3 {
			s.thrown[event.At]++
			if e := c.edit(parent, flow); e.unwind(i) {
				s.Add(e.in)
			}
		}
	}
}
