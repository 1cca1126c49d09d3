package forall

import (
	"slices"

	"github.com/irrefute/irrefute/smt/internal/encode"
	"github.com/irrefute/irrefute/smt/internal/term"
)

func (x *search) guess(wants []encode.Want) {
	x.same, x.wanted, x.similar = instance{}, instance{}, instance{}
	for _, w := range wants {
		if w.Format == nil {
			continue
		}
		for _, c := range Choices(x.choices, w.Source) {
			if c.ForNaN != nil && x.wanted[c.Var] == nil {
				x.wanted[c.Var] = c.ForNaN(w.Target, *w.Format)
			}
		}
	}
	inv := inverter{search: x, seen: map[[2]expr]bool{}, depends: map[expr]bool{}}
	for _, w := range wants {
		inv.aim(w.Source, w.Target)
	}
	x.match()
}

func alike(a, b *encode.Choice) bool {
	return a.Var.Name() == b.Var.Name() && a.Var.Width() == b.Var.Width()
}

// match pairs the source's choices with the target's: first those about the
// same term, given the pairs before them, and then the rest in order.
func (x *search) match() {
	x.targets = Choices(x.query.TargetChoices, x.bad)
	targets := slices.Clone(x.targets)
	take := func(c *encode.Choice, into instance, fits func(*encode.Choice) bool) {
		if i := slices.IndexFunc(targets, func(t *encode.Choice) bool { return alike(c, t) && fits(t) }); i >= 0 {
			into[c.Var] = targets[i].Var
			targets = slices.Delete(targets, i, i+1)
		}
	}
	paired := term.NewRewriter(func(t expr) expr { return x.same[t] })
	for _, c := range x.choices {
		if c.Key != nil {
			key := paired.Rewrite(c.Key)
			take(c, x.same, func(t *encode.Choice) bool { return t.Key == key })
		}
	}
	for _, c := range x.choices {
		if x.same[c.Var] == nil && c.Origin != nil {
			take(c, x.same, func(t *encode.Choice) bool { return t.Origin == c.Origin })
		}
	}
	for _, c := range x.choices {
		if readings := x.readings(c); x.same[c.Var] == nil && readings != nil {
			x.same[c.Var] = readings[0] // the source reads it more often than the target does
		} else if x.same[c.Var] == nil {
			take(c, x.similar, func(*encode.Choice) bool { return true })
		}
	}
}

// readings returns the target's readings of the undef input that c is a reading of, the last first.
func (x *search) readings(c *encode.Choice) (vars []expr) {
	for _, t := range slices.Backward(x.targets) {
		if c.Origin != nil && t.Origin == c.Origin {
			vars = append(vars, t.Var)
		}
	}
	return vars
}

// candidates returns the terms that are worth trying for a choice.
func (x *search) candidates(c *encode.Choice) []expr {
	const most = 48
	var all []expr
	add := func(t expr) {
		if t != nil && t.Width() == c.Var.Width() && len(all) < most && !slices.Contains(all, t) {
			all = append(all, t)
		}
	}
	for _, t := range append([]expr{x.wanted[c.Var], x.same[c.Var], c.Default, x.similar[c.Var]}, x.readings(c)...) {
		add(t)
	}
	if c.Var.Width() == 1 && len(all) > 0 {
		return append(all, all[0].Not())
	}
	for _, t := range slices.Backward(x.query.TargetValues) {
		if !t.IsConst() {
			add(t)
		}
	}
	return append(all, c.Var.Like(0), c.Var.Like(-1), c.Var.Like(1))
}

// inverter works back from a value that the source should give to the choices
// that would give it.
type inverter struct {
	*search
	seen    map[[2]expr]bool
	depends map[expr]bool
}

func (v inverter) open(t expr) bool {
	open, known := v.depends[t]
	if !known {
		open = v.free[t] || slices.ContainsFunc(t.Args(), v.open)
		v.depends[t] = open
	}
	return open
}

func (v inverter) aim(t, want expr) {
	const mostSteps = 2000
	if !v.open(t) || v.seen[[2]expr{t, want}] || len(v.seen) > mostSteps {
		return
	}
	v.seen[[2]expr{t, want}] = true
	a := t.Args()
	switch t.Op() {
	case term.OpVar:
		if v.wanted[t] == nil {
			v.wanted[t] = want
		}
	case term.OpNot:
		v.aim(a[0], want.Not())
	case term.OpIte:
		v.aim(a[1], want)
		v.aim(a[2], want)
	case term.OpAnd:
		v.aim(a[0], want)
		v.aim(a[1], want)
	case term.OpConcat:
		v.aim(a[0], want.Top(a[0].Width()))
		v.aim(a[1], want.Extract(0, a[1].Width()))
	case term.OpSExt:
		v.aim(a[0], want.Extract(0, a[0].Width()))
	case term.OpExtract:
		v.aimPart(a[0], want.Pad(t.Low()+t.Width()).ZExt(a[0].Width()))
	case term.OpXor, term.OpAdd, term.OpSub:
		v.aimSum(t, want)
	}
}

// aimPart adds some bits to what is wanted of t.
func (v inverter) aimPart(t, bits expr) {
	if old := v.wanted[t]; old != nil {
		v.wanted[t] = old.Or(bits)
	}
	v.aim(t, bits)
}

// aimSum lets one operand make up for the other.
func (v inverter) aimSum(t, want expr) {
	x, y := t.Args()[0], t.Args()[1]
	switch {
	case t.Op() == term.OpSub && v.open(y):
		v.aim(y, x.Sub(want))
	case t.Op() == term.OpSub:
		v.aim(x, want.Add(y))
	case !v.open(y):
		x, y = y, x
		fallthrough
	default:
		if t.Op() == term.OpXor {
			v.aim(y, want.Xor(x))
		} else {
			v.aim(y, want.Sub(x))
		}
	}
}
