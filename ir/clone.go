package ir

import "slices"

// Mapping says what stands for what in a copy. Anything absent stands for itself.
type Mapping struct {
	Values map[Value]Value // locals, blocks and symbols

	// from, unless nil, is a module whose symbols stand for poison if they are absent.
	from *Module
	// nodes is nil within one module, where metadata nodes are shared.
	nodes map[*Node]*Node
	// pending are copied nodes whose fields are still the original's. Chains
	// of metadata are as long as a file likes, too long for recursion.
	pending []*Node
}

// NewMapping returns an empty mapping, for copies within one module.
func NewMapping() *Mapping { return &Mapping{Values: map[Value]Value{}} }

// Value returns what stands for v, rebuilding a constant that mentions
// something mapped.
func (c *Mapping) Value(v Value) Value {
	switch v := v.(type) {
	case nil:
		return nil
	case *Const:
		return c.constant(v)
	case *MetadataValue:
		return &MetadataValue{c.metadata(v.Metadata)}
	}
	if mapped, ok := c.Values[v]; ok {
		return mapped
	}
	if s, ok := v.(Symbol); ok && c.from != nil && s.Info().module == c.from {
		return Poison(s.Type())
	}
	return v
}

// Block returns what stands for b.
func (c *Mapping) Block(b *Block) *Block { return c.Value(b).(*Block) }

func (c *Mapping) constant(k *Const) *Const {
	operands := k.Operands()
	var changed []Value
	for i, operand := range operands {
		mapped := c.Value(operand)
		if mapped != operand && changed == nil {
			changed = slices.Clone(operands)
		}
		if changed != nil {
			changed[i] = mapped
		}
	}
	switch {
	case changed == nil:
		return k
	case k.Kind == ExprConst:
		expr := k.Expr.bare()
		expr.SetArgs(changed...)
		return ConstExpr(expr)
	}
	return &Const{Kind: k.Kind, Ty: k.Ty, Elems: changed}
}

func (c *Mapping) metadata(m Metadata) Metadata {
	switch m := m.(type) {
	case *ValueMetadata:
		return NewValueMetadata(c.Value(m.value))
	case *Node:
		return c.node(m)
	}
	return m
}

func (c *Mapping) node(n *Node) *Node {
	if copied, ok := c.nodes[n]; ok {
		return copied
	}
	if c.nodes == nil && !n.isArgList() {
		return n
	}
	copied := &Node{Kind: n.Kind, Distinct: n.Distinct, Fields: slices.Clone(n.Fields)}
	if n.isArgList() {
		c.mapFields(copied)
	} else {
		c.nodes[n] = copied
		c.pending = append(c.pending, copied)
	}
	return copied
}

func (c *Mapping) mapFields(n *Node) {
	for i := range n.Fields {
		n.Fields[i].Value = c.metadata(n.Fields[i].Value)
	}
}

func (c *Mapping) attachments(list Attachments) Attachments {
	if c.nodes == nil {
		return list
	}
	copied := slices.Clone(list)
	for i := range copied {
		copied[i].Node = c.node(copied[i].Node)
	}
	return copied
}

// Record returns a copy of a debug record.
func (c *Mapping) Record(r *DebugRecord) *DebugRecord {
	operands := make([]Metadata, len(r.Operands))
	for i, operand := range r.Operands {
		operands[i] = c.metadata(operand)
	}
	return NewDebugRecord(r.Kind, operands...)
}

// bare copies an instruction without its operands, blocks and debug records.
func (in *Instr) bare() *Instr {
	copied := &Instr{
		local: local{Name: in.Name, typ: in.typ},
		Op:    in.Op, Pred: in.Pred, Flags: in.Flags, Line: in.Line, Align: in.Align,
		ElemType: in.ElemType, Indices: slices.Clone(in.Indices), InRange: in.InRange, Metadata: in.Metadata,
	}
	if in.Atomic != nil {
		copied.Atomic = new(*in.Atomic)
	}
	if in.Call != nil {
		copied.Call = new(*in.Call)
		copied.Call.ArgAttrs, copied.Call.Bundles = slices.Clone(in.Call.ArgAttrs), slices.Clone(in.Call.Bundles)
	}
	return copied
}

func (c *Mapping) fill(copied, in *Instr) {
	args := make([]Value, len(in.args))
	for i, arg := range in.args {
		args[i] = c.Value(arg)
	}
	copied.SetArgs(args...)
	for _, b := range in.blocks {
		if in.Op == Phi {
			copied.blocks = append(copied.blocks, c.Block(b))
		} else {
			copied.AddSucc(c.Block(b))
		}
	}
	copied.Metadata = c.attachments(in.Metadata)
	for _, r := range in.Debug {
		copied.Debug = append(copied.Debug, c.Record(r))
	}
}

// Instr returns a copy of in that is in no block, and maps in to it.
func (c *Mapping) Instr(in *Instr) *Instr {
	copied := in.bare()
	c.fill(copied, in)
	c.Values[in] = copied
	return copied
}

// Blocks returns copies of the blocks, for the caller to place in into.Blocks,
// and maps each block and instruction to its copy.
func (c *Mapping) Blocks(blocks []*Block, into *Function) []*Block {
	copies := c.outline(blocks, into)
	c.fillBlocks(copies, blocks)
	return copies
}

func (c *Mapping) outline(blocks []*Block, into *Function) []*Block {
	copies := make([]*Block, len(blocks))
	for i, b := range blocks {
		copies[i] = into.NewBlock(b.Name)
		c.Values[b] = copies[i]
		for in := b.first; in != nil; in = in.next {
			copied := in.bare()
			c.Values[in] = copied
			copies[i].Append(copied)
		}
	}
	return copies
}

func (c *Mapping) fillBlocks(copies, blocks []*Block) {
	for i, b := range blocks {
		for in, copied := b.first, copies[i].first; in != nil; in, copied = in.next, copied.next {
			c.fill(copied, in)
		}
	}
}
