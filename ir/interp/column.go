package interp

import "context"

type columns struct{}

func newColumns(*Pair) *columns                              { return nil }
func (c *columns) cost() uint64                              { return 1 }
func (c *columns) sweep(context.Context, *sweeper, []uint64) {}
