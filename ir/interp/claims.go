package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/analysis"
	"github.com/irrefute/irrefute/ir/meaning"
)

type claimKind uint8

const (
	typeClaim claimKind = iota
	scopeClaim
	invariantClaim
	parallelClaim
)

// claim is one thing that the metadata of an instruction says about the bytes that it accesses.
type claim struct {
	kind claimKind
	// node is a type's tag as it is written.
	node   *ir.Node
	tag    meaning.Tag
	scopes meaning.Scopes
	// nested is set for scopes in an inner loop. A pass that checks for overlap
	// before such a loop gives them no declaration, yet means one run of that loop.
	nested bool
}

var invariant = &claim{kind: invariantClaim}

func (c *claim) endsWithCall() bool { return c.kind == scopeClaim || c.kind == parallelClaim }

func (c *claim) excludes(other *claim) bool {
	switch {
	case c.kind != other.kind:
		return false
	case c.kind == typeClaim:
		return c != other && c.tag.Excludes(other.tag)
	case c.kind == scopeClaim:
		return c != other && c.scopes.Excludes(other.scopes)
	}
	return c.kind == parallelClaim
}

// record is the bytes of one object that have been accessed under one claim.
type record struct {
	*claim
	// call numbers the frame whose instruction made a claim about scopes; it is 0 for the rest, and over once the scopes have ended.
	call          int
	read, written bitmap
}

const over = -1

func (r *record) meets(from, to int) bool { return r.read.meets(from, to) || r.written.meets(from, to) }

// typed returns the claims of a !tbaa tag, which may be nil.
func (c *compiler) typed(node *ir.Node) []*claim {
	tag := c.types.Tag(node)
	if !tag.IsSet() {
		return nil
	}
	if c.typeClaims[tag] == nil {
		c.typeClaims[tag] = &claim{kind: typeClaim, node: node, tag: tag}
	}
	if c.program.claims = true; tag.Constant {
		return []*claim{c.typeClaims[tag], invariant}
	}
	return []*claim{c.typeClaims[tag]}
}

func (c *compiler) claimsOf(in *ir.Instr) []*claim {
	if len(in.Metadata) == 0 {
		return nil
	}
	claims := c.typed(in.Metadata.Find(ir.MetaTBAA))
	for _, scopes := range meaning.ScopesOf(in) {
		inner := c.loops().Of(in.Parent())
		claims = append(claims, &claim{kind: scopeClaim, scopes: scopes, nested: inner != nil && inner.Parent != nil})
	}
	if in.Op == ir.Load && in.Metadata.Find(ir.MetaInvariantLoad) != nil {
		claims = append(claims, invariant)
	}
	if in.Metadata.Find("llvm.mem.parallel_loop_access") != nil || in.Metadata.Find("llvm.access.group") != nil && c.inLoopWith(in, "llvm.loop.parallel_accesses") {
		claims = append(claims, &claim{kind: parallelClaim})
	}
	c.program.claims = c.program.claims || claims != nil
	c.fn.scoped = c.fn.scoped || slices.ContainsFunc(claims, (*claim).endsWithCall)
	return claims
}

func (c *compiler) loops() *analysis.Loops { return c.fn.loops() }

func (fn *function) loops() *analysis.Loops {
	if fn.forest == nil {
		fn.forest = analysis.NewLoops(analysis.NewDominators(fn.source))
	}
	return fn.forest
}

func (c *compiler) inLoopWith(in *ir.Instr, property string) bool {
	for l := c.loops().Of(in.Parent()); l != nil; l = l.Parent {
		if hasProperty(l, property) {
			return true
		}
	}
	return false
}

func hasProperty(l *analysis.Loop, property string) bool {
	return slices.ContainsFunc(l.Header.Edges(), func(edge *ir.Instr) bool {
		node := edge.Metadata.Find(ir.MetaLoop)
		return node != nil && l.Contains(edge.Parent()) && slices.Contains(slices.Collect(node.Properties()), property)
	})
}

// keepClaims checks an access against all earlier ones, under the claims of its instruction and of the calls under way.
func (m *machine) keepClaims(o *object, from, to int, mode ir.Access) {
	m.checkUnchanging()
	for i := range o.records {
		for r, at := &o.records[i], from; mode == ir.Write && r.claim == invariant && at < to; at++ {
			if r.meets(at, at+1) {
				m.unchanging = append(m.unchanging, stretch{o, at, []mbyte{o.bytes[at]}})
			}
		}
	}
	if mode == ir.Read && m.process == nil {
		o.read.add(from, to)
	}
	// In a whole program a store gives memory its type, as in C, whatever it had before.
	for i := 0; mode == ir.Write && m.process != nil && i < len(o.records); i++ {
		if r := &o.records[i]; r.kind == typeClaim {
			r.read.remove(from, to)
			r.written.remove(from, to)
		}
	}
	if m.step != nil {
		m.claim(m.step.claims, m.frame, o, from, to, mode)
	}
	for i := 1; m.program.callClaims && i < m.depth && (!o.local() || int(o.ref) < m.frames[i].base); i++ {
		if caller := m.frames[i-1]; m.frames[i].fn != nil && caller.site != nil {
			m.claim(caller.site.claims, caller, o, from, to, mode)
		}
	}
}

// stretch is some of an object's bytes, from an offset on.
type stretch struct {
	object *object
	at     int
	bytes  []mbyte
}

// checkUnchanging makes the run undefined, however it may have ended since, if invariant memory has got another value.
func (m *machine) checkUnchanging() {
	for _, s := range m.unchanging {
		if !slices.EqualFunc(s.bytes, s.object.bytes[s.at:][:len(s.bytes)], func(a, b mbyte) bool {
			return a.bits == b.bits && a.undef == b.undef && a.poison == b.poison && a.loose|b.loose == 0
		}) {
			m.stopped = false
			m.undefined("memory that is taken to be invariant has changed")
		}
	}
	m.unchanging = m.unchanging[:0]
}

func (m *machine) claim(claims []*claim, by *frame, o *object, from, to int, mode ir.Access) {
	for _, c := range claims {
		call := 0
		if c.endsWithCall() {
			call = by.serial
		}
		if c == invariant && (mode == ir.Write || o.stored.meets(from, to)) {
			start := make([]mbyte, o.size)
			m.initialize(o, start)
			m.unchanging = append(m.unchanging, stretch{o, from, start[from:to]})
		}
		for i := range o.records {
			if r := &o.records[i]; r.call == call && (r.claim != c || c.kind == parallelClaim) && r.meets(from, to) && c.excludes(r.claim) {
				m.conflict(c, r.claim, mode == ir.Write || r.written.meets(from, to))
			}
		}
		if r := o.record(c, call); mode == ir.Write {
			r.written.add(from, to)
		} else {
			r.read.add(from, to)
		}
	}
}

// conflict judges two accesses that overlap against their claims. No pass can tell if both only read.
func (m *machine) conflict(a, b *claim, writes bool) {
	switch {
	case !writes:
	case a.kind == typeClaim:
		m.undefined("memory is accessed as " + b.tag.String() + " and as " + a.tag.String() + ", which !tbaa sets apart")
	case a.kind == parallelClaim:
		m.mayBeUndefined("accesses in a parallel loop overlap, and it is not checked whether they are in one trip")
	default:
		if a.nested && b.nested {
			m.contest("alias scopes in an inner loop may be meant for just one run of that loop")
		}
		m.undefined("accesses overlap that !noalias sets apart")
	}
}

func (o *object) record(c *claim, call int) *record {
	i := slices.IndexFunc(o.records, func(r record) bool { return r.claim == c && r.call == call })
	if i < 0 {
		i, o.records = len(o.records), append(o.records, record{claim: c, call: call})
	}
	return &o.records[i]
}

// endScopes takes the force from the records of a frame that mention one of the scopes, or from all of them given none.
func (m *machine) endScopes(f *frame, scopes []*ir.Node) {
	for _, v := range m.origins[1:m.used] {
		for o, i := v.object, 0; v.parent == nil && i < len(o.records); i++ {
			r := o.records[i]
			if r.call != f.serial || scopes != nil && !r.scopes.Mentions(scopes) {
				continue
			}
			o.records, i = slices.Delete(o.records, i, i+1), i-1
			past := o.record(r.claim, over)
			for w := range max(len(r.read), len(r.written)) {
				past.read = append(past.read, make(bitmap, max(w+1-len(past.read), 0))...)
				past.read[w] |= r.read.word(w) | r.written.word(w)
			}
		}
	}
}

// setApart reports whether a call with the given claims must leave a byte alone, as the whole run has shown.
func (o *object) setApart(claims []*claim, at int) bool {
	return slices.ContainsFunc(o.records, func(r record) bool {
		return r.kind != parallelClaim && r.meets(at, at+1) && slices.ContainsFunc(claims, r.excludes)
	})
}

// typedCopy emits a copy of n bytes, and what !tbaa.struct says of it. A gap may
// be copied or left alone, so it is undef unless one of those leaves poison.
func (c *compiler) typedCopy(to, from, n value, emit func()) {
	fields := meaning.Fields(c.at.Metadata.Find(ir.MetaTBAAStruct))
	if fields == nil {
		emit()
		return
	}
	var poisoned bitmap
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		if poisoned = poisoned[:0]; !r[to.at].is(pointer) {
			return
		}
		o := m.object(r[to.at].ref)
		start, end := o.clip(r[to.at].bits, 0, int64(min(r[n.at].bits, o.size)))
		for at := start; at < end && m.contents(o) != nil; at++ {
			if o.bytes[at].poison != 0 {
				poisoned.add(at, at+1)
			}
		}
	})
	emit()
	claims := make([][]*claim, len(fields))
	for i, f := range fields {
		claims[i] = c.typed(f.Tag)
	}
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		size, dst, src := r[n.at].bits, r[to.at], r[from.at]
		if size == 0 || !dst.is(pointer) || !src.is(pointer) {
			return
		}
		var covered bitmap
		for i, f := range fields {
			start, end := min(f.Offset, size), min(f.Offset+min(f.Size, size), size)
			covered.add(int(start), int(end))
			for _, side := range [...]struct {
				p    cell
				mode ir.Access
			}{{src, ir.Read}, {dst, ir.Write}} {
				o := m.object(side.p.ref)
				a, b := o.clip(side.p.bits, int64(start), int64(end))
				m.claim(claims[i], m.frame, o, a, b, side.mode)
			}
		}
		o := m.object(dst.ref)
		start, end := o.clip(dst.bits, 0, int64(size))
		for at := start; at < end && o.bytes != nil && src.bits != dst.bits && !o.constant; at++ {
			switch {
			case covered.has(at - start):
			case poisoned.has(at) || o.bytes[at].poison != 0:
				o.bytes[at] = poisonByte
			default:
				o.bytes[at] = undefByte
			}
		}
	})
}

// grouped emits the doubt that two accesses of an invariant group may have seen different values.
func (c *compiler) grouped(in *ir.Instr, p, v value) {
	if in.Metadata.Find("invariant.group") == nil || len(v.parts) == 0 {
		return
	}
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		if m.groups == nil {
			m.groups = map[uint64]cell{}
		}
		if old, ok := m.groups[r[p.at].bits]; ok && (old.bits != r[v.at].bits || old.marks != r[v.at].marks) {
			m.mayBeUndefined("accesses with !invariant.group see different values, and it is not checked whether they use one pointer")
		}
		m.groups[r[p.at].bits] = r[v.at]
	})
}
