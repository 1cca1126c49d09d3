package bdd

import "context"

// edge is a Boolean function: twice the index of a node, plus one if the
// node's function is to be negated. Equal functions are equal edges, because
// nodes are unique and their low edge is never negated.
type edge uint32

const (
	never  edge = 0
	always edge = 1
)

func (e edge) not() edge { return e ^ 1 }

type node struct {
	level     uint32 // of the variable tested; less is nearer the root
	low, high edge
}

type memo struct{ f, g, h, result edge }

// table holds the nodes. Once it has given up, every answer is meaningless.
type table struct {
	ctx    context.Context
	nodes  []node
	unique []uint32 // open addressing; indices of nodes, 0 for a free slot
	cache  []memo
	steps  int // left
	gaveUp bool
}

func newTable(ctx context.Context, steps int) *table {
	const leaf, slots = ^uint32(0), 1 << 10
	return &table{
		ctx: ctx, steps: steps,
		nodes: []node{{level: leaf}}, unique: make([]uint32, slots), cache: make([]memo, slots/2),
	}
}

func hash(a, b, c uint32) int {
	h := (uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15
	return int((h ^ h>>29 ^ uint64(c)) * 0xbf58476d1ce4e5b9 >> 33)
}

// slot returns where n is, or belongs, in the unique table.
func (t *table) slot(n node) *uint32 {
	for i := hash(n.level, uint32(n.low), uint32(n.high)); ; i++ {
		if s := &t.unique[i&(len(t.unique)-1)]; *s == 0 || t.nodes[*s] == n {
			return s
		}
	}
}

func (t *table) branch(level uint32, low, high edge) edge {
	if low == high {
		return low
	}
	flip := low & 1
	n := node{level, low ^ flip, high ^ flip}
	s := t.slot(n)
	if *s != 0 {
		return edge(*s)<<1 | flip
	}
	index := len(t.nodes)
	*s, t.nodes = uint32(index), append(t.nodes, n)
	if 2*index >= len(t.unique) {
		t.grow()
	}
	return edge(index)<<1 | flip
}

func (t *table) grow() {
	const largestCache = 1 << 19
	t.unique = make([]uint32, 4*len(t.unique))
	for i, n := range t.nodes[1:] {
		*t.slot(n) = uint32(i + 1)
	}
	if len(t.cache) < largestCache {
		t.cache = make([]memo, len(t.unique)/2)
	}
}

// cofactors returns f with the variable at level clear and set.
func (t *table) cofactors(f edge, level uint32) (low, high edge) {
	if n := t.nodes[f>>1]; n.level == level {
		return n.low ^ f&1, n.high ^ f&1
	}
	return f, f
}

// ite returns g where f holds, and h elsewhere.
func (t *table) ite(f, g, h edge) edge {
	if f&1 != 0 {
		f, g, h = f.not(), h, g
	}
	if g>>1 == f>>1 {
		g = (g ^ f).not()
	}
	if h>>1 == f>>1 {
		h ^= f
	}
	switch {
	case f == never || g == h || t.gaveUp:
		return h
	case g>>1 == 0 && h>>1 == 0:
		return f ^ h
	}
	flip := g & 1
	g, h = g^flip, h^flip
	key := hash(uint32(f), uint32(g), uint32(h))
	if m := t.cache[key&(len(t.cache)-1)]; m.f == f && m.g == g && m.h == h {
		return m.result ^ flip
	}
	const pollEvery = 1 << 14
	if t.steps--; t.steps < 0 || t.steps%pollEvery == 0 && t.ctx.Err() != nil {
		t.gaveUp = true
	}
	level := min(t.nodes[f>>1].level, t.nodes[g>>1].level, t.nodes[h>>1].level)
	f0, f1 := t.cofactors(f, level)
	g0, g1 := t.cofactors(g, level)
	h0, h1 := t.cofactors(h, level)
	result := t.branch(level, t.ite(f0, g0, h0), t.ite(f1, g1, h1))
	t.cache[key&(len(t.cache)-1)] = memo{f, g, h, result}
	return result ^ flip
}

func (t *table) and(f, g edge) edge { return t.ite(min(f, g), max(f, g), never) }
func (t *table) xor(f, g edge) edge { return t.ite(min(f, g), max(f, g).not(), max(f, g)) }

// path returns the levels to set, all others being clear, to make f true.
func (t *table) path(f edge) map[uint32]bool {
	set := map[uint32]bool{}
	for f != always {
		level := t.nodes[f>>1].level
		low, high := t.cofactors(f, level)
		if f = low; low == never {
			f, set[level] = high, true
		}
	}
	return set
}
