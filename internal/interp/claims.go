package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

type claimKind uint8

// The kinds of claim.
const (
	TypeClaim claimKind = iota
	scopeClaim
	invariantClaim
	parallelClaim
)

// Claim is one thing that the metadata of an instruction says about the bytes that it accesses.
type Claim struct {
	Kind claimKind
	// Node is a type's tag as it is written.
	Node   *ir.Node
	Tag    meaning.Tag
	scopes meaning.Scopes
	// nested is set for scopes in an inner loop. A pass that checks for overlap
	// before such a loop gives them no declaration, yet means one run of that loop.
	nested bool
	// Overreaches is set for a type if a load of it has lanes that nothing uses, as when a vectorizer reads across gaps.
	Overreaches bool
}

var invariant = &Claim{Kind: invariantClaim}

// EndsWithCall reports whether the claim holds only until the function that made it returns.
func (c *Claim) EndsWithCall() bool { return c.Kind == scopeClaim || c.Kind == parallelClaim }

func (c *Claim) excludes(other *Claim) bool {
	switch {
	case c.Kind != other.Kind:
		return false
	case c.Kind == TypeClaim:
		return c != other && c.Tag.Excludes(other.Tag)
	case c.Kind == scopeClaim:
		return c != other && c.scopes.Excludes(other.scopes)
	}
	return c.Kind == parallelClaim
}

// record is the bytes of one object that have been accessed under one claim.
type record struct {
	*Claim
	// call numbers the frame whose instruction made a claim about scopes; it is 0 for the rest, and over once the scopes have ended.
	call          int
	Read, Written mem.Bitmap
}

const over = -1

func (r *record) meets(from, to int) bool { return r.Read.Meets(from, to) || r.Written.Meets(from, to) }

// typed returns the claims of a !tbaa tag, which may be nil.
func (c *compiler) typed(node *ir.Node) []*Claim {
	tag := c.types.Tag(node)
	if !tag.IsSet() {
		return nil
	}
	if c.typeClaims[tag] == nil {
		c.typeClaims[tag] = &Claim{Kind: TypeClaim, Node: node, Tag: tag}
	}
	if c.program.Claims = true; tag.Constant {
		return []*Claim{c.typeClaims[tag], invariant}
	}
	return []*Claim{c.typeClaims[tag]}
}

func (c *compiler) claimsOf(in *ir.Instr) []*Claim {
	if len(in.Metadata) == 0 {
		return nil
	}
	claims := c.typed(in.Metadata.Find(ir.MetaTBAA))
	if claims != nil && in.Op == ir.Load && hasIdleLanes(in) {
		claims[0].Overreaches = true
	}
	for _, scopes := range meaning.ScopesOf(in) {
		inner := c.loops().Of(in.Parent())
		claims = append(claims, &Claim{Kind: scopeClaim, scopes: scopes, nested: inner != nil && inner.Parent != nil})
	}
	if in.Op == ir.Load && in.Metadata.Find(ir.MetaInvariantLoad) != nil {
		claims = append(claims, invariant)
	}
	if in.Metadata.Find("llvm.mem.parallel_loop_access") != nil || in.Metadata.Find("llvm.access.group") != nil && c.inLoopWith(in, "llvm.loop.parallel_accesses") {
		claims = append(claims, &Claim{Kind: parallelClaim})
	}
	c.program.Claims = c.program.Claims || claims != nil
	c.fn.scoped = c.fn.scoped || slices.ContainsFunc(claims, (*Claim).EndsWithCall)
	return claims
}

// hasIdleLanes reports whether a vector is only taken apart, and some lane of it is left over.
func hasIdleLanes(v *ir.Instr) bool {
	t := v.Type()
	if !t.IsVector() || t.Scalable {
		return false
	}
	used := make([]bool, t.Len)
	for _, u := range v.Uses() {
		lanes := u.User.Indices
		if index, constant := ir.BitsOf(u.User.Arg(len(u.User.Args()) - 1)); u.User.Op == ir.ExtractElement && constant {
			lanes = []int{int(index.Clamp(uint64(t.Len)))}
		} else if u.User.Op != ir.ShuffleVector {
			return false
		}
		for _, lane := range lanes {
			if lane -= u.Index * t.Len; lane >= 0 && lane < t.Len {
				used[lane] = true
			}
		}
	}
	return slices.Contains(used, false)
}

func (c *compiler) loops() *analysis.Loops { return c.fn.loops() }

func (fn *Function) loops() *analysis.Loops {
	if fn.forest == nil {
		fn.forest = analysis.NewLoops(analysis.NewDominators(fn.Source))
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
func (m *Machine) keepClaims(o *Object, from, to int, mode ir.Access) {
	m.checkUnchanging()
	for i := range o.Records {
		for r, at := &o.Records[i], from; mode == ir.Write && r.Claim == invariant && at < to; at++ {
			if r.meets(at, at+1) {
				m.unchanging = append(m.unchanging, stretch{o, at, []mem.Byte{o.Bytes[at]}})
			}
		}
	}
	if mode == ir.Read && m.process == nil {
		o.Read.Add(from, to)
	}
	// In a whole program a store gives memory its type, as in C, whatever it had before.
	for i := 0; mode == ir.Write && m.process != nil && i < len(o.Records); i++ {
		if r := &o.Records[i]; r.Kind == TypeClaim {
			r.Read.Remove(from, to)
			r.Written.Remove(from, to)
		}
	}
	if m.step != nil {
		m.claim(m.step.claims, m.frame, o, from, to, mode)
	}
	for i := 1; m.Program.callClaims && i < m.depth && (!o.Local() || int(o.ref) < m.frames[i].base); i++ {
		if caller := m.frames[i-1]; m.frames[i].fn != nil && caller.site != nil {
			m.claim(caller.site.claims, caller, o, from, to, mode)
		}
	}
}

// stretch is some of an object's bytes, from an offset on.
type stretch struct {
	object *Object
	at     int
	bytes  []mem.Byte
}

// checkUnchanging makes the run undefined, however it may have ended since, if invariant memory has got another value.
func (m *Machine) checkUnchanging() {
	for _, s := range m.unchanging {
		if !slices.EqualFunc(s.bytes, s.object.Bytes[s.at:][:len(s.bytes)], func(a, b mem.Byte) bool {
			return a.Bits == b.Bits && a.Undef == b.Undef && a.Poison == b.Poison && a.Loose|b.Loose == 0
		}) {
			m.Stopped = false
			m.undefined("memory that is taken to be invariant has changed")
		}
	}
	m.unchanging = m.unchanging[:0]
}

func (m *Machine) claim(claims []*Claim, by *frame, o *Object, from, to int, mode ir.Access) {
	for _, c := range claims {
		call := 0
		if c.EndsWithCall() {
			call = by.serial
		}
		if c == invariant && mode == ir.Write {
			m.mayBeUndefined("a store has a constant !tbaa tag")
		}
		if c == invariant && (mode == ir.Write || o.Stored.Meets(from, to)) {
			start := make([]mem.Byte, o.Size)
			m.Initialize(o, start)
			m.unchanging = append(m.unchanging, stretch{o, from, start[from:to]})
		}
		for i := range o.Records {
			if r := &o.Records[i]; r.call == call && (r.Claim != c || c.Kind == parallelClaim) && r.meets(from, to) && c.excludes(r.Claim) {
				m.conflict(c, r.Claim, mode == ir.Write || r.Written.Meets(from, to))
			}
		}
		if r := o.record(c, call); mode == ir.Write {
			r.Written.Add(from, to)
		} else {
			r.Read.Add(from, to)
		}
	}
}

// conflict judges two accesses that overlap against their claims. No pass can tell if both only read.
func (m *Machine) conflict(a, b *Claim, writes bool) {
	switch {
	case !writes:
	case a.Kind == TypeClaim:
		m.undefined("memory is accessed as " + b.Tag.String() + " and as " + a.Tag.String() + ", which !tbaa sets apart")
	case a.Kind == parallelClaim:
		m.mayBeUndefined("accesses in a parallel loop overlap, and it is not checked whether they are in one trip")
	default:
		if a.nested && b.nested {
			m.contest("alias scopes in an inner loop may be meant for just one run of that loop")
		}
		m.undefined("accesses overlap that !noalias sets apart")
	}
}

func (o *Object) record(c *Claim, call int) *record {
	i := slices.IndexFunc(o.Records, func(r record) bool { return r.Claim == c && r.call == call })
	if i < 0 {
		i, o.Records = len(o.Records), append(o.Records, record{Claim: c, call: call})
	}
	return &o.Records[i]
}

// endScopes takes the force from the records of a frame that mention one of the scopes, or from all of them given none.
func (m *Machine) endScopes(f *frame, scopes []*ir.Node) {
	for _, v := range m.origins[1:m.used] {
		for o, i := v.object, 0; v.parent == nil && i < len(o.Records); i++ {
			r := o.Records[i]
			if r.call != f.serial || scopes != nil && !r.scopes.Mentions(scopes) {
				continue
			}
			o.Records, i = slices.Delete(o.Records, i, i+1), i-1
			past := o.record(r.Claim, over)
			for w := range max(len(r.Read), len(r.Written)) {
				past.Read = append(past.Read, make(mem.Bitmap, max(w+1-len(past.Read), 0))...)
				past.Read[w] |= r.Read.Word(w) | r.Written.Word(w)
			}
		}
	}
}

// SetApart reports whether a call with the given claims must leave a byte alone, as the whole run has shown.
func (o *Object) SetApart(claims []*Claim, at int) bool {
	return slices.ContainsFunc(o.Records, func(r record) bool {
		return r.Kind != parallelClaim && r.meets(at, at+1) && slices.ContainsFunc(claims, r.excludes)
	})
}

// typedCopy emits a copy of n bytes, and what !tbaa.struct says of it. A gap may
// be copied or left alone, so it is undef unless one of those leaves poison.
func (c *compiler) typedCopy(to, from, n Value, emit func()) {
	fields := meaning.Fields(c.at.Metadata.Find(ir.MetaTBAAStruct))
	if fields == nil {
		emit()
		return
	}
	var poisoned mem.Bitmap
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		if poisoned = poisoned[:0]; !r[to.at].Is(mem.Pointer) {
			return
		}
		o := m.Object(r[to.at].Ref)
		start, end := o.clip(r[to.at].Bits, 0, int64(min(r[n.at].Bits, o.Size)))
		for at := start; at < end && m.Contents(o) != nil; at++ {
			if o.Bytes[at].Poison != 0 {
				poisoned.Add(at, at+1)
			}
		}
	})
	emit()
	claims := make([][]*Claim, len(fields))
	for i, f := range fields {
		claims[i] = c.typed(f.Tag)
	}
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		size, dst, src := r[n.at].Bits, r[to.at], r[from.at]
		if size == 0 || !dst.Is(mem.Pointer) || !src.Is(mem.Pointer) {
			return
		}
		var covered mem.Bitmap
		for i, f := range fields {
			start, end := min(f.Offset, size), min(f.Offset+min(f.Size, size), size)
			covered.Add(int(start), int(end))
			for _, side := range [...]struct {
				p    mem.Cell
				mode ir.Access
			}{{src, ir.Read}, {dst, ir.Write}} {
				o := m.Object(side.p.Ref)
				a, b := o.clip(side.p.Bits, int64(start), int64(end))
				m.claim(claims[i], m.frame, o, a, b, side.mode)
			}
		}
		o := m.Object(dst.Ref)
		start, end := o.clip(dst.Bits, 0, int64(size))
		for at := start; at < end && o.Bytes != nil && src.Bits != dst.Bits && !o.Constant; at++ {
			switch {
			case covered.Has(at - start):
			case poisoned.Has(at) || o.Bytes[at].Poison != 0:
				o.Bytes[at] = mem.PoisonByte
			default:
				o.Bytes[at] = mem.UndefByte
			}
		}
	})
}

// grouped emits the doubt that two accesses of an invariant group may have seen different values.
func (c *compiler) grouped(in *ir.Instr, p, v Value) {
	if in.Metadata.Find("invariant.group") == nil || len(v.Parts) == 0 {
		return
	}
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		if m.groups == nil {
			m.groups = map[uint64]mem.Cell{}
		}
		if old, ok := m.groups[r[p.at].Bits]; ok && (old.Bits != r[v.at].Bits || old.Marks != r[v.at].Marks) {
			m.mayBeUndefined("accesses with !invariant.group see different values, and it is not checked whether they use one pointer")
		}
		m.groups[r[p.at].Bits] = r[v.at]
	})
}
