package asm

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// PastingAdvice names the usual cause of definitions that are missing, and its cure.
const PastingAdvice = `Compiler Explorer leaves out metadata and attribute groups: ` +
	`turn off every filter of its IR pane and copy the text again, or use the output of clang -S -emit-llvm`

// Omissions is what a text mentions and never defines.
type Omissions struct {
	// DebugInfo is set if some debug information was missing, and so all of it was dropped.
	DebugInfo bool
	// AttributeGroups is set if one was missing, and so is empty.
	AttributeGroups bool
	// Unread is the first mistake in what ParsePartly did without, or nil.
	Unread *Error
}

// ParsePasted is Parse for text that may have lost its debug information on the
// way. Other metadata can change what code means, so its loss is still an error.
func ParsePasted(name string, src []byte) (*ir.Module, Omissions, error) {
	var omitted Omissions
	m, err := parse(name, src, &omitted, nil)
	return m, omitted, err
}

// setAsideLostNodes takes the nodes of a pasted text out of what is undefined, and returns them.
func (p *parser) setAsideLostNodes() map[*ir.Node]token {
	if p.omitted == nil {
		return nil
	}
	lost := map[*ir.Node]token{}
	for mention, at := range p.undefined {
		if mention.node != nil {
			lost[mention.node] = at
			delete(p.undefined, mention)
		}
	}
	return lost
}

// doWithout drops the debug information if nodes were lost, and fails if any is still needed.
func (p *parser) doWithout(lost map[*ir.Node]token) {
	if p.omitted == nil {
		return
	}
	*p.omitted = Omissions{DebugInfo: len(lost) > 0, AttributeGroups: slices.ContainsFunc(p.groupUses, func(use groupUse) bool {
		_, defined := p.groups[use.group]
		return !defined
	})}
	if len(lost) == 0 {
		return
	}
	// Stripping takes a loop's properties along with its location, so what is needed is found first.
	seen := map[*ir.Node]bool{}
	for _, root := range meaningfulNodes(p.module) {
		for work := []*ir.Node{root.Node}; len(work) > 0; {
			n := work[len(work)-1]
			if work = work[:len(work)-1]; seen[n] || n.Kind != "" {
				continue
			}
			seen[n] = true
			if at, ok := lost[n]; ok {
				p.failAt(at, "!%v is never defined, and !%s is not mere debug information; %s", p.nameOf(at), root.Kind, PastingAdvice)
			}
			for _, field := range n.Fields {
				if inner, ok := field.Value.(*ir.Node); ok {
					work = append(work, inner)
				}
			}
		}
	}
	p.module.StripDebugInfo()
}

// meaningfulNodes returns the nodes that m uses for anything but debug information, each with the name of that use.
func meaningfulNodes(m *ir.Module) ir.Attachments {
	var roots ir.Attachments
	for s := range m.Symbols() {
		roots = append(roots, s.Info().Metadata...)
	}
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			roots = append(roots, in.Metadata...)
			for _, arg := range in.Args() {
				if v, ok := arg.(*ir.MetadataValue); ok && !in.Intrinsic().IsDebug() {
					if n, ok := v.Metadata.(*ir.Node); ok {
						roots = append(roots, ir.Attachment{Kind: "metadata", Node: n})
					}
				}
			}
		}
	}
	for _, named := range m.NamedMetadata {
		for _, n := range named.Nodes {
			roots = append(roots, ir.Attachment{Kind: ir.AttachmentKind(named.Name), Node: n})
		}
	}
	return roots.Without(append(ir.DebugKinds(), "llvm.dbg.cu")...)
}
