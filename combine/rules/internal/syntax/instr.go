package syntax

import "strings"

func isFlag(word string) bool {
	switch strings.TrimSuffix(word, "?") {
	case "nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw",
		"nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc":
		return true
	}
	return false
}

// instr reads what follows the name in `%name = …`.
func (p *parser) instr(line int, name string) Instr {
	in := Instr{Line: line, Name: name}
	p.expect("=")
	form := formOf(p.peek(0))
	if form == formNone || p.peek(1) == "(" {
		if isWord(p.peek(0)) && (isWord(p.peek(1)) || hasSigil(p.peek(1), '%')) {
			p.fail("%q is not an instruction that a rule can hold", p.peek(0))
		}
		in.Args = []Operand{{Value: p.expr(1)}}
		return in
	}
	in.Op = p.next()
	for isFlag(p.peek(0)) {
		word, optional := strings.CutSuffix(p.next(), "?")
		in.Flags = append(in.Flags, Flag{word, optional})
	}
	if form == formCompare {
		if !isWord(p.peek(0)) {
			p.unexpected("a predicate")
		}
		in.Pred = p.next()
	}
	p.operands(&in, form)
	return in
}

func (p *parser) operands(in *Instr, form form) {
	typed := func() { in.Args = append(in.Args, Operand{p.typ(), p.expr(1)}) }
	switch form {
	case formUnary:
		typed()
	case formBinary, formCompare:
		typed()
		p.expect(",")
		in.Args = append(in.Args, Operand{in.Args[0].Type.clone(), p.expr(1)})
	case formCast:
		typed()
		p.expect("to")
		in.Type = p.typ()
	case formTyped:
		for typed(); p.accept(","); {
			typed()
		}
	case formShuffle:
		for range 2 {
			typed()
			p.expect(",")
		}
		in.Args = append(in.Args, Operand{Value: p.expr(1)})
	case formGEP:
		for in.Type = p.typ(); p.accept(","); {
			typed()
		}
	case formPhi:
		t := p.typ()
		for more := true; more; more = p.accept(",") {
			p.expect("[")
			in.Args = append(in.Args, Operand{t.clone(), p.expr(1)})
			p.expect("]")
		}
	case formCall:
		in.Type = p.typ()
		if !hasSigil(p.peek(0), '@') {
			p.unexpected("an intrinsic, such as @llvm.ctlz")
		}
		in.Callee = strings.TrimPrefix(p.next(), "@")
		p.parenthesized(typed)
	}
}
