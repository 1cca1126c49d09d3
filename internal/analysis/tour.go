package analysis

// mark is a place in the Euler tour of a dominator tree, which is a circular
// list. Labels grow around the circle, modulo 2⁶⁴, with gaps for new marks:
// the order-maintenance list of Dietz and Sleator.
type mark struct {
	label      uint64
	prev, next *mark
	node       *domNode
}

// since returns how far around the circle m is from start.
func (m *mark) since(start *mark) uint64 { return m.label - start.label }

func (m *mark) link(after *mark) {
	m.prev, m.next = after, after.next
	m.prev.next, m.next.prev = m, m
}

func (m *mark) unlink() { m.prev.next, m.next.prev = m.next, m.prev }

// insert links m and gives it a label, in amortized logarithmic time.
func (m *mark) insert(after *mark) {
	count, end := uint64(1), after.next
	// Coming full circle gives a distance of 0, which wraps to all the room there is.
	for end.since(after)-1 < 2*count*count {
		count, end = count+1, end.next
	}
	room := end.since(after) - 1
	m.link(after)
	after.spread(count+1, room)
}

// spread relabels count marks, starting with m, evenly over the given room.
func (m *mark) spread(count, room uint64) {
	step := room / count
	for range count - 1 {
		m.next.label = m.label + step
		m = m.next
	}
}
