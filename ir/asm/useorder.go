package asm

import "github.com/irrefute/irrefute/ir"

// currentUseOrders returns the module's directives by the function that they
// stand in. LLVM rejects one that does not list every use of its value, so
// those that a change of the module has made stale are left out.
func currentUseOrders(m *ir.Module) map[*ir.Function][]ir.UseOrder {
	if len(m.UseOrders) == 0 {
		return nil
	}
	uses := countUses(m)
	orders := map[*ir.Function][]ir.UseOrder{}
	for _, order := range m.UseOrders {
		if uses[order.Value] == len(order.Order) {
			orders[order.In] = append(orders[order.In], order)
		}
	}
	return orders
}

// countUses counts the uses of locals, blocks and symbols as LLVM does, which
// keeps only one copy of each constant.
func countUses(m *ir.Module) map[ir.Value]int {
	uses := map[ir.Value]int{}
	seen := map[string]bool{}
	text := &Scope{newPrinter(m)}
	var use func(ir.Value)
	use = func(v ir.Value) {
		c, isConst := v.(*ir.Const)
		if !isConst {
			uses[v]++
		} else if key := text.Typed(c); !seen[key] {
			seen[key] = true
			for _, operand := range c.Operands() {
				use(operand)
			}
		}
	}
	for s := range m.Symbols() {
		for v := range ir.Operands(s) {
			use(v)
		}
	}
	for _, f := range m.Functions {
		for _, b := range f.Blocks {
			uses[b] += len(b.Edges())
		}
	}
	return uses
}

func (p *printer) useOrders(orders []ir.UseOrder) {
	for _, order := range orders {
		if b, ok := order.Value.(*ir.Block); ok && order.In == nil {
			p.text("uselistorder_bb ").value(b.Parent()).text(", ").value(b)
		} else {
			p.textIf(order.In != nil, "  ").text("uselistorder ").typed(order.Value)
		}
		p.text(", { ")
		for i, n := range order.Order {
			p.comma(i).number(n)
		}
		p.text(" }\n")
	}
}
