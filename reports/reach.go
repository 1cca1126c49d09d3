package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"
)

// Reach says how many blocks of machine code a part of LLVM has, and how many of them a campaign reached.
type Reach struct {
	Blocks  int `json:"blocks"`
	Reached int `json:"reached"`
}

// WholeReach adds up the parts.
func WholeReach(parts map[string]Reach) (whole Reach) {
	for _, part := range parts {
		whole = Reach{whole.Blocks + part.Blocks, whole.Reached + part.Reached}
	}
	return whole
}

// Reached returns the blocks that were reached in each part.
func Reached(parts map[string]Reach) map[string]int {
	reached := map[string]int{}
	for name, part := range parts {
		reached[name] = part.Reached
	}
	return reached
}

// grid is a table with its title, as both forms of the report show it.
type grid struct {
	Title string     `json:"title"`
	Head  []string   `json:"head"`
	Rows  [][]string `json:"rows"`
}

// farthest returns the campaign that reached most blocks, or nil. The blocks of two cannot be added up, since most are the same.
func (r *Report) farthest() (best *Campaign) {
	for _, run := range r.Runs {
		if len(run.Reach) > 0 && (best == nil || WholeReach(run.Reach).Reached >= WholeReach(best.Reach).Reached) {
			best = run
		}
	}
	return best
}

// grids returns what the campaigns reached and what took them there, if they watched that.
func (r *Report) grids() []grid {
	run := r.farthest()
	if run == nil {
		return nil
	}
	return []grid{run.reachGrid(), yieldGrid("pass and target", r.Experiments), yieldGrid("generator", r.Generators), yieldGrid("mutator", r.Mutators)}
}

func (c *Campaign) reachGrid() grid {
	g := grid{Title: fmt.Sprintf("Blocks of %s that the campaign of %s reached", c.Subject, c.date()), Head: []string{"part"}}
	var moments []Moment
	for _, fraction := range []float64{1.0 / 64, 1.0 / 16, 1.0 / 4} {
		i := slices.IndexFunc(c.Timeline, func(m Moment) bool { return m.Seconds >= fraction*c.Seconds })
		if i >= 0 && (moments == nil || c.Timeline[i].Seconds > moments[len(moments)-1].Seconds) {
			moments = append(moments, c.Timeline[i])
			g.Head = append(g.Head, "after "+(time.Duration(c.Timeline[i].Seconds)*time.Second).String())
		}
	}
	g.Head = append(g.Head, "at the end", "of", "share")
	for _, name := range slices.Sorted(maps.Keys(c.Reach)) {
		part, row := c.Reach[name], []string{name}
		for _, m := range moments {
			row = append(row, strconv.Itoa(m.Reached[name]))
		}
		g.Rows = append(g.Rows, append(row, strconv.Itoa(part.Reached), strconv.Itoa(part.Blocks), fmt.Sprintf("%d%%", 100*part.Reached/max(part.Blocks, 1))))
	}
	return g
}

// yieldGrid ranks by the blocks that were new, for each second.
func yieldGrid(kind string, totals map[string]*Totals) grid {
	g := grid{Title: "Yield by " + kind, Head: []string{kind, "seconds", "new blocks", "a second", "findings kept", "an hour"}}
	rate := func(n int, name string) float64 { return float64(n) / max(totals[name].Seconds, 1) }
	names := slices.Sorted(maps.Keys(totals))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rate(totals[b].Blocks, b), rate(totals[a].Blocks, a)) })
	for _, name := range names {
		t := totals[name]
		g.Rows = append(g.Rows, []string{
			name, fmt.Sprintf("%.0f", t.Seconds), strconv.Itoa(t.Blocks), fmt.Sprintf("%.1f", rate(t.Blocks, name)),
			strconv.Itoa(t.Findings), fmt.Sprintf("%.0f", time.Hour.Seconds()*rate(t.Findings, name)),
		})
	}
	return g
}

// reachPoints returns the blocks that the farthest campaign had reached by each time, in seconds since 1970.
func (r *Report) reachPoints() (points [][2]float64) {
	if run := r.farthest(); run != nil {
		start := float64(run.Started.Unix())
		points = append(points, [2]float64{start, 0})
		for _, m := range run.Timeline {
			sum := 0
			for _, n := range m.Reached {
				sum += n
			}
			points = append(points, [2]float64{start + m.Seconds, float64(sum)})
		}
	}
	return points
}
