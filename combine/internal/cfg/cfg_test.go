package cfg

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

const closedLoop = `define i8 @f(i1 %c) {
entry:
  br i1 %c, label %loop, label %exit

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  br i1 %c, label %exit, label %loop

exit:
  %r = phi i8 [ 0, %entry ], [ %next, %loop ]
  ret i8 %r
}
`

// analysed returns closedLoop with every analysis computed, and its blocks.
func analysed(t *testing.T) (g *Graph, entry, loop, exit *ir.Block) {
	t.Helper()
	m, err := verify.Read("loop.ll", []byte(closedLoop))
	if err != nil {
		t.Fatal(err)
	}
	g = NewProgram(m, fault.Set{}).Graph(m.Functions[0])
	g.Loops()
	g.Closed = true
	return g, g.Func.Blocks[0], g.Func.Blocks[1], g.Func.Blocks[2]
}

func wantSound(t *testing.T, g *Graph) {
	t.Helper()
	g.Tidy()
	for _, err := range []error{verify.Function(g.Func), g.Check()} {
		if err != nil {
			t.Fatalf("%v\n%s", err, asm.Print(g.Module))
		}
	}
}

func TestMergeUndoesSplit(t *testing.T) {
	g, _, loop, _ := analysed(t)
	tail := g.SplitBlock(loop.Last(), "tail")
	wantSound(t, g)
	if g.Loops().Of(loop).Latch() != tail {
		t.Error("the new block is not the latch")
	}
	if g.MergeIntoPred(loop) || !g.MergeIntoPred(tail) {
		t.Error("only the new block can be merged")
	}
	wantSound(t, g)
	if got := string(asm.Print(g.Module)); got != closedLoop {
		t.Errorf("got\n%s", got)
	}
}

func TestSplitExitKeepsTheLoopClosed(t *testing.T) {
	g, _, loop, exit := analysed(t)
	between := g.SplitPredecessors(EdgesInto(exit, g.Loops().Of(loop).Contains), ".split")
	wantSound(t, g)
	if between.First().Op != ir.Phi {
		t.Error("the new exit has no phi")
	}
}

func TestCheckNoticesStaleAnalyses(t *testing.T) {
	for want, change := range map[string]func(entry, loop, exit *ir.Block){
		"dominator tree has": func(entry, _, exit *ir.Block) { Jump(entry.Last(), exit) },
		"kept dominator of":  func(entry, loop, _ *ir.Block) { Jump(entry.Last(), loop) },
		"kept loop of":       func(_, loop, exit *ir.Block) { Jump(loop.Last(), exit) },
		"without a phi":      func(_, loop, exit *ir.Block) { exit.Last().SetArg(0, loop.First()) },
	} {
		g, entry, loop, exit := analysed(t)
		change(entry, loop, exit)
		if err := g.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
