package analysis

import "github.com/irrefute/irrefute/ir"

const none = -1

// vertex is a block's state in the algorithm of Lengauer and Tarjan. Vertices
// are numbered in depth-first preorder.
type vertex struct {
	parent       int // in the depth-first tree
	semi         int // the semidominator
	ancestor     int // in the forest of finished vertices
	best         int // the vertex of least semi on the way to ancestor
	bucket, next int // the list of vertices whose semidominator this is
}

// immediateDominators returns the reachable blocks in depth-first preorder,
// and for each but the entry the index of its immediate dominator.
func immediateDominators(f *ir.Function) (blocks []*ir.Block, idom []int) {
	blocks, number, vertices := depthFirst(f)
	forest := forest{vertices: vertices}
	idom = make([]int, len(blocks))
	for w := len(blocks) - 1; w > 0; w-- {
		v := &vertices[w]
		for _, edge := range blocks[w].Edges() {
			if pred, ok := number[edge.Parent()]; ok {
				v.semi = min(v.semi, vertices[forest.eval(pred)].semi)
			}
		}
		v.next, vertices[v.semi].bucket = vertices[v.semi].bucket, w
		v.ancestor = v.parent
		for u := vertices[v.parent].bucket; u != none; u = vertices[u].next {
			if idom[u] = forest.eval(u); vertices[idom[u]].semi == vertices[u].semi {
				idom[u] = v.parent
			}
		}
		vertices[v.parent].bucket = none
	}
	for w := 1; w < len(blocks); w++ {
		if idom[w] != vertices[w].semi {
			idom[w] = idom[idom[w]]
		}
	}
	return blocks, idom
}

func depthFirst(f *ir.Function) ([]*ir.Block, map[*ir.Block]int, []vertex) {
	type visit struct {
		block  *ir.Block
		parent int
	}
	blocks := make([]*ir.Block, 0, len(f.Blocks))
	vertices := make([]vertex, 0, len(f.Blocks))
	number := make(map[*ir.Block]int, len(f.Blocks))
	for stack := []visit{{f.Entry(), none}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if _, seen := number[top.block]; seen {
			continue
		}
		n := len(blocks)
		number[top.block] = n
		blocks = append(blocks, top.block)
		vertices = append(vertices, vertex{parent: top.parent, semi: n, ancestor: none, best: n, bucket: none})
		for succs, i := top.block.Succs(), 1; i <= len(succs); i++ {
			stack = append(stack, visit{succs[len(succs)-i], n})
		}
	}
	return blocks, number, vertices
}

type forest struct {
	vertices []vertex
	path     []int
}

// eval returns the vertex of least semi on the path from v up to, but not
// including, its root; v itself if it is a root. It compresses the path.
func (f *forest) eval(v int) int {
	vs := f.vertices
	f.path = f.path[:0]
	for u := v; vs[u].ancestor != none && vs[vs[u].ancestor].ancestor != none; u = vs[u].ancestor {
		f.path = append(f.path, u)
	}
	for i := len(f.path) - 1; i >= 0; i-- {
		u := &vs[f.path[i]]
		above := &vs[u.ancestor]
		if vs[above.best].semi < vs[u.best].semi {
			u.best = above.best
		}
		u.ancestor = above.ancestor
	}
	return vs[v].best
}
