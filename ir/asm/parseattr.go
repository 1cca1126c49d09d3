package asm

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// A groupUse is a list of attributes that a group is still to be added to.
type groupUse struct {
	attrs    *ir.Attrs
	group    int
	function *ir.Function // if attrs is this one's
}

// attrs reads any attributes.
func (p *parser) attrs() ir.Attrs {
	var list ir.Attrs
	for {
		if p.tok.kind == tString {
			attr := ir.Attr{Kind: ir.AttrKind(p.str()), Quoted: true}
			if p.accept('=') {
				attr.Text = p.str()
			}
			list = append(list, attr)
			continue
		}
		kind := ir.AttrKind(p.word())
		if kind == "" || isIntType(p.tok.text) {
			return list
		}
		described, ok := spec.Attr(kind)
		if !ok {
			return list
		}
		p.next()
		p.readableFrom(described.Since)
		attr := ir.Attr{Kind: kind}
		p.attrArguments(&attr, described.Form)
		list = append(list, attr)
	}
}

// functionAttrs reads attributes and references to groups, which may be defined later.
func (p *parser) functionAttrs(into *ir.Attrs, of *ir.Function) {
	for *into = p.attrs(); p.tok.kind == tAttrID; *into = append(*into, p.attrs()...) {
		p.groupUses = append(p.groupUses, groupUse{into, p.nameOf(p.take()).id, of})
	}
	*into = lastOfEach(*into)
}

func (p *parser) groupDefinition() {
	p.next()
	id := p.nameOf(p.need(tAttrID, "a group's number, such as #0")).id
	p.expect('=')
	p.expect('{')
	p.groups[id] = lastOfEach(append(p.groups[id], p.attrs()...))
	if !p.accept('}') {
		p.unexpected("an attribute or '}'")
	}
}

// applyGroups adds the groups where they are used. As in LLVM, one that is never defined is empty.
func (p *parser) applyGroups() {
	for _, use := range p.groupUses {
		if len(*use.attrs) == 0 {
			*use.attrs = p.groups[use.group]
		} else {
			*use.attrs = lastOfEach(slices.Concat(*use.attrs, p.groups[use.group]))
		}
		if use.function != nil {
			moveAlignment(use.function)
		}
	}
}

// moveAlignment makes an align among a function's attributes the function's own.
func moveAlignment(f *ir.Function) {
	if f.Attrs.Has(ir.AttrAlign) {
		f.Align, f.Attrs = f.Attrs.Int(ir.AttrAlign), f.Attrs.Without(ir.AttrAlign)
	}
}

// lastOfEach drops, in place, the attributes that a later one overrides.
func lastOfEach(list ir.Attrs) ir.Attrs {
	if len(list) < 2 {
		return list
	}
	type key struct {
		kind   ir.AttrKind
		quoted bool
	}
	at := map[key]int{}
	kept := list[:0]
	for _, attr := range list {
		if i, seen := at[key{attr.Kind, attr.Quoted}]; seen {
			kept[i] = attr
		} else {
			at[key{attr.Kind, attr.Quoted}] = len(kept)
			kept = append(kept, attr)
		}
	}
	return slices.Clip(kept)
}

// valueAttrs reads the attributes of a parameter, an argument or a result.
func (p *parser) valueAttrs() ir.Attrs { return lastOfEach(p.attrs()) }

func (p *parser) attrArguments(attr *ir.Attr, form spec.Form) {
	switch {
	case form == spec.Bare, (form == spec.Word || form == spec.Size) && p.tok.kind != '(':
		return
	case form == spec.Align && (p.accept('=') || p.tok.kind != '('):
		attr.Ints = []uint64{p.alignment()}
		return
	}
	p.expect('(')
	switch form {
	case spec.Align:
		attr.Ints = []uint64{p.alignment()}
	case spec.Ints:
		attr.Ints = []uint64{p.unsigned(64)}
		if (attr.Kind == ir.AttrAllocSize || attr.Kind == ir.AttrVScaleRange) && p.accept(',') {
			attr.Ints = append(attr.Ints, p.unsigned(32))
		}
	case spec.Size:
		p.readableFrom(23)
		if bytes := p.unsigned(64); bytes != math.MaxUint64 {
			attr.Ints = []uint64{max(bytes, 1)}
		}
	case spec.Denormal:
		attr.Text = p.denormalModes()
	case spec.Type:
		attr.Type = p.typ()
	case spec.Word:
		if attr.Text = string(p.keyword("sync", "async")); attr.Text == "" {
			p.unexpected("'sync' or 'async'")
		}
	case spec.String:
		attr.Text = p.str()
	case spec.Range:
		at := p.tok
		t := p.typ()
		if !t.IsInt() {
			p.failAt(at, "a range needs an integer type, not %v", t)
		}
		attr.Ranges = []num.Range{p.boundsAfterOpening(t.Bits)}
		return
	case spec.Ranges:
		for more := true; more; more = p.accept(',') {
			attr.Ranges = append(attr.Ranges, p.bounds(64))
		}
	case spec.Classes:
		attr.Classes = p.classes()
	case spec.Memory:
		attr.Memory = p.memoryEffects()
	case spec.Captures:
		attr.Captures = p.captures()
	}
	p.expect(')')
}

// denormalModes reads the mode of all floats, of float alone, or both. Each is for results, and after a bar for operands.
func (p *parser) denormalModes() string {
	mode := func() string {
		word := p.keyword("ieee", "preservesign", "positivezero", "dynamic")
		if word == "" {
			p.unexpected("ieee, preservesign, positivezero or dynamic")
		}
		return string(word)
	}
	var parts []string
	for more, last := true, false; more; more = !last && p.accept(',') {
		at, part := p.tok, ""
		if location := p.location(); location == "float" {
			part, last = "float: ", true
		} else if location != "" || parts != nil {
			p.failAt(at, "expected 'float:'")
		}
		if part += mode(); p.accept('|') {
			part += "|" + mode()
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func (p *parser) alignment() uint64 {
	at := p.tok
	n := p.unsigned(64)
	if n == 0 || n&(n-1) != 0 || n > 1<<32 {
		p.failAt(at, "an alignment must be a power of two, at most 2^32")
	}
	return n
}

// A setName is the keyword of a set of bits. Tables of them list larger sets first.
type setName[T ~uint8 | ~uint16] struct {
	word string
	set  T
}

var classNames = []setName[ir.FPClass]{
	{"all", ir.AnyClass}, {"nan", ir.AnyNaN}, {"snan", ir.SignalingNaN}, {"qnan", ir.QuietNaN},
	{"inf", ir.AnyInf}, {"ninf", ir.NegInf}, {"pinf", ir.PosInf},
	{"zero", ir.AnyZero}, {"nzero", ir.NegZero}, {"pzero", ir.PosZero},
	{"sub", ir.AnySubnormal}, {"nsub", ir.NegSubnormal}, {"psub", ir.PosSubnormal},
	{"norm", ir.AnyNormal}, {"nnorm", ir.NegNormal}, {"pnorm", ir.PosNormal},
}

var captureNames = []setName[ir.Capture]{
	{"address", ir.CaptureAddress}, {"address_is_null", ir.CaptureAddressIsNull},
	{"provenance", ir.CaptureProvenance}, {"read_provenance", ir.CaptureReadProvenance}, {"none", ir.CaptureNone},
}

var accessNames = []setName[ir.Access]{
	{"readwrite", ir.ReadWrite}, {"read", ir.Read}, {"write", ir.Write}, {"none", ir.NoAccess},
}

func readSet[T ~uint8 | ~uint16](p *parser, names []setName[T], what string) T {
	for _, n := range names {
		if p.acceptWord(n.word) {
			return n.set
		}
	}
	p.unexpected(what)
	return 0
}

func (p *parser) classes() ir.FPClass {
	if p.tok.kind == tInt {
		return ir.FPClass(p.unsigned(10))
	}
	var classes ir.FPClass
	for more := true; more; more = p.tok.kind != ')' {
		classes |= readSet(p, classNames, "a class of floats")
	}
	return classes
}

// location reads an optional "name:".
func (p *parser) location() string {
	if p.tok.kind == tLabel {
		return p.take().text
	}
	start := p.lexer
	if word := p.word(); p.accept(tWord) && p.accept(':') {
		return word
	}
	p.lexer = start
	return ""
}

// locations returns the kinds of memory that have a name in memory(...).
func locations(e *ir.MemoryEffects) [5]*ir.Access {
	return [...]*ir.Access{&e.Arg, &e.Inaccessible, &e.Errno, &e.Target[0], &e.Target[1]}
}

var locationNames = [5]string{"argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1"}

func (p *parser) memoryEffects() ir.MemoryEffects {
	var e ir.MemoryEffects
	for first := true; first || p.accept(','); first = false {
		at := p.tok
		location := p.location()
		access := readSet(p, accessNames, "none, read, write or readwrite")
		switch i := slices.Index(locationNames[:], location); {
		case i >= 0:
			*locations(&e)[i] = access
		case location == "target_mem":
			e.Target = [2]ir.Access{access, access}
		case location == "" && first:
			e = ir.UniformEffects(access)
		default:
			p.failAt(at, "expected one of %s, and a colon", strings.Join(locationNames[:], ", "))
		}
	}
	return e
}

func (p *parser) captures() ir.Captures {
	var c ir.Captures
	into := &c.Other
	for more := true; more; more = p.accept(',') {
		at := p.tok
		if location := p.location(); location == "ret" && into != &c.Ret {
			into = &c.Ret
		} else if location != "" {
			p.failAt(at, "only 'ret:' can stand here, and only once")
		}
		*into |= readSet(p, captureNames, "a part of a pointer, or none")
	}
	if into == &c.Other {
		c.Ret = c.Other
	}
	return c
}

func (p *parser) convention() ir.CallConv {
	word := p.word()
	number, isNumbered := strings.CutPrefix(word, "cc")
	switch {
	case word == "cc":
		p.next()
		number = strconv.FormatUint(p.unsigned(10), 10)
	case isNumbered && span(number, 0, isDigit) == len(number):
		p.next()
	case spec.ConvSince(word) == 0:
		return ir.CConv
	case word == "riscv_vls_cc":
		if p.next(); p.accept('(') {
			word += "(" + strconv.FormatUint(p.unsigned(32), 10) + ")"
			p.expect(')')
		}
		return ir.CallConv(word)
	case word == "ccc":
		p.next()
		return ir.CConv
	default:
		return ir.CallConv(p.take().text)
	}
	switch number {
	case "0":
		return ir.CConv
	case "8":
		return ir.FastConv
	case "9":
		return ir.ColdConv
	}
	return ir.CallConv("cc " + number)
}
