package analysis

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/ir"
)

// randomGraph returns a function whose edges are arbitrary, so that it has
// unreachable blocks, repeated edges and irreducible cycles.
func randomGraph(rng *rand.Rand) *ir.Function {
	f := ir.NewFunction("f", ir.Func(ir.Void, ir.I8))
	for range 2 + rng.IntN(12) {
		f.AddBlock("")
	}
	target := func() *ir.Block { return f.Blocks[1+rng.IntN(len(f.Blocks)-1)] }
	for _, b := range f.Blocks {
		sw := ir.AtEnd(b).Switch(f.Params[0], target())
		for i := range rng.IntN(3) {
			sw.AddCase(ir.ConstInt(ir.I8, int64(i)), target())
		}
	}
	return f
}

func forRandomGraphs(t *testing.T, check func(rng *rand.Rand, f *ir.Function)) {
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 0))
		if check(rng, randomGraph(rng)); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

// reaches reports whether a path that avoids one block leads from one to another.
func reaches(from, to, avoid *ir.Block) bool {
	for seen, i := []*ir.Block{from}, 0; i < len(seen) && from != avoid; i++ {
		if seen[i] == to {
			return true
		}
		for _, succ := range seen[i].Succs() {
			if succ != avoid && !slices.Contains(seen, succ) {
				seen = append(seen, succ)
			}
		}
	}
	return false
}

func checkDominators(t *testing.T, f *ir.Function, dom *Dominators) {
	t.Helper()
	for i, a := range f.Blocks {
		for j, b := range f.Blocks {
			if want := !reaches(f.Entry(), b, a); dom.Dominates(a, b) != want {
				t.Errorf("Dominates(%d, %d) is not %v", i, j, want)
			}
		}
		for _, b := range dom.Preorder() {
			if parent := dom.Parent(b); b != a && dom.Dominates(a, b) && (parent == nil || parent == b || !dom.Dominates(a, parent)) {
				t.Errorf("block %d dominates a block, but not its parent", i)
			}
		}
	}
}

func TestDominatorsFollowTheDefinition(t *testing.T) {
	forRandomGraphs(t, func(_ *rand.Rand, f *ir.Function) { checkDominators(t, f, NewDominators(f)) })
}

func split(f *ir.Function, head *ir.Block) *ir.Block {
	tail := f.AddBlock("")
	tail.Append(head.Last())
	ir.AtEnd(head).Br(tail)
	return tail
}

func TestUpdatesKeepTheTreeRight(t *testing.T) {
	forRandomGraphs(t, func(rng *rand.Rand, f *ir.Function) {
		dom := NewDominators(f)
		for range 3 {
			head := f.Blocks[rng.IntN(len(f.Blocks))]
			dom.Split(head, split(f, head))

			dest, between := f.Blocks[1+rng.IntN(len(f.Blocks)-1)], f.AddBlock("")
			for _, term := range slices.Clone(dest.Edges()) {
				if rng.IntN(3) > 0 {
					term.SetSucc(slices.Index(term.Succs(), dest), between)
				}
			}
			ir.AtEnd(between).Br(dest)
			dom.Interpose(between)
		}
		checkDominators(t, f, dom)
	})
}

func TestManyUpdatesInOnePlaceRelabelTheTour(t *testing.T) {
	f := ir.NewFunction("f", ir.Func(ir.Void))
	ir.AtEnd(f.AddBlock("")).Ret(nil)
	dom := NewDominators(f)
	for range 5000 {
		dom.Split(f.Entry(), split(f, f.Entry()))
	}
	for b := f.Entry(); len(b.Succs()) > 0; b = b.Succs()[0] {
		if next := b.Succs()[0]; dom.Parent(next) != b || !dom.Dominates(b, next) || dom.Dominates(next, b) {
			t.Fatal("a chain of blocks is out of order")
		}
	}
}

func TestFrontiersFollowTheDefinition(t *testing.T) {
	forRandomGraphs(t, func(_ *rand.Rand, f *ir.Function) {
		dom := NewDominators(f)
		frontiers := dom.Frontiers()
		for i, a := range dom.Preorder() {
			for j, b := range dom.Preorder() {
				dominatesPred := slices.ContainsFunc(b.Preds(), func(p *ir.Block) bool { return dom.Reachable(p) && dom.Dominates(a, p) })
				if want := dominatesPred && (a == b || !dom.Dominates(a, b)); slices.Contains(frontiers[a], b) != want {
					t.Errorf("%d in the frontier of %d is not %v", j, i, want)
				}
			}
		}
	})
}

func TestNearestWalksUpTheTree(t *testing.T) {
	forRandomGraphs(t, func(rng *rand.Rand, f *ir.Function) {
		dom := NewDominators(f)
		var among []*ir.Block
		for range rng.IntN(6) {
			among = append(among, f.Blocks[rng.IntN(len(f.Blocks))])
		}
		nearest := dom.Nearest(among)
		for i, b := range dom.Preorder() {
			want := b
			for want != nil && !slices.Contains(among, want) {
				want = dom.Parent(want)
			}
			if nearest(b) != want {
				t.Errorf("wrong answer for block %d", i)
			}
		}
	})
}

func TestLoopsFollowTheDefinition(t *testing.T) {
	forRandomGraphs(t, func(_ *rand.Rand, f *ir.Function) {
		dom := NewDominators(f)
		loops := NewLoops(dom)
		for i, header := range dom.Preorder() {
			inLoop := func(b *ir.Block) bool {
				return dom.Reachable(b) && slices.ContainsFunc(header.Preds(), func(latch *ir.Block) bool {
					return dom.Reachable(latch) && dom.Dominates(header, latch) && (b == header || reaches(b, latch, header))
				})
			}
			l := loops.Of(header)
			if isHeader := l != nil && l.Header == header; isHeader != inLoop(header) {
				t.Errorf("block %d being a header is not %v", i, !isHeader)
			} else if isHeader {
				checkLoop(t, f, loops, l, inLoop)
			}
		}
	})
}

func checkLoop(t *testing.T, f *ir.Function, loops *Loops, l *Loop, want func(*ir.Block) bool) {
	t.Helper()
	blocks := slices.Collect(l.Blocks())
	for i, b := range f.Blocks {
		if l.Contains(b) != want(b) || slices.Contains(blocks, b) != want(b) {
			t.Errorf("block %d being in a loop is not %v", i, want(b))
		}
	}
	if l.Parent != nil && (!l.Parent.Contains(l.Header) || slices.Index(loops.All(), l.Parent) < slices.Index(loops.All(), l)) {
		t.Error("a loop's parent does not contain it, or comes before it")
	}
}
