package interp

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// ParseInput reads arguments as people write them, such as "1, -2.5, <1, poison>, null".
// A pointer is null, an address, @name, or &N for a new object of N zero bytes.
func (p *Program) ParseInput(args string) (*runs.Input, error) {
	r := &reader{program: p, rest: args}
	params := p.Entry.Source.Params
	for i, param := range params {
		if i > 0 && !r.take(",") || strings.TrimSpace(r.rest) == "" {
			return nil, fmt.Errorf("the function takes %d arguments, and %d were given", len(params), i)
		}
		if err := r.value(param.Type()); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	if rest := strings.TrimSpace(r.rest); rest != "" {
		return nil, fmt.Errorf("the function takes %d arguments, and %q is left over", len(params), rest)
	}
	return &r.in, nil
}

type reader struct {
	program *Program
	rest    string
	in      runs.Input
}

func (r *reader) take(prefix string) bool {
	var ok bool
	r.rest, ok = strings.CutPrefix(strings.TrimSpace(r.rest), prefix)
	return ok
}

// value reads a value of type t. One word may stand for every lane.
func (r *reader) value(t *ir.Type) error {
	pair := brackets(t)
	if pair == "" || !r.take(pair[:1]) {
		end := strings.IndexAny(r.rest+",", ",>]}")
		word := strings.TrimSpace(r.rest[:end])
		r.rest = r.rest[end:]
		return r.lanes(t, word)
	}
	n := r.program.members(t)
	for i := range n {
		if i > 0 && !r.take(",") {
			return fmt.Errorf("%s has %d elements, and %d were given", t, n, i)
		}
		if err := r.value(t.Member(i)); err != nil {
			return err
		}
	}
	if !r.take(pair[1:]) {
		return fmt.Errorf("%s has %d elements, after which %q should come", t, n, pair[1:])
	}
	return nil
}

func (r *reader) lanes(t *ir.Type, word string) error {
	if brackets(t) == "" {
		lane, err := r.lane(t, word)
		if err != nil {
			return fmt.Errorf("%q is not a value of type %s: %w", word, t, err)
		}
		r.in.Args = append(r.in.Args, lane)
		return nil
	}
	for i := range r.program.members(t) {
		if err := r.lanes(t.Member(i), word); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) lane(t *ir.Type, word string) (runs.Lane, error) {
	width := int(r.program.Layout.Bits(t))
	lane := runs.Lane{Bits: num.Zero(width)}
	var err error
	switch {
	case word == "poison":
		lane.State = runs.Poison
	case word == "undef":
		lane.State = runs.Undef
	case word == "zeroinitializer" || word == "null" && t.IsPointer():
	case t == ir.I1 && (word == "true" || word == "false"):
		lane.Bits = num.FromBool(word == "true")
	case t.IsPointer() && strings.HasPrefix(word, "@"):
		lane.Object = runs.ObjectID{Kind: runs.GlobalObject, Name: word[1:]}
		if !slices.ContainsFunc(r.program.Symbols, func(s *Symbol) bool { return s.Name == word[1:] }) {
			err = errors.New("the function does not reach such a symbol")
		}
	case t.IsPointer() && strings.HasPrefix(word, "&"):
		size, bad := strconv.ParseUint(word[1:], 10, 30)
		if bad != nil {
			err = errors.New("a size in bytes should follow &")
		}
		lane.Object = runs.ObjectID{Kind: runs.CallerObject, Index: len(r.in.Objects)}
		r.in.Objects = append(r.in.Objects, runs.Object{Size: int(size), Align: 64})
	case t.IsFloat():
		f, _ := t.Float()
		lane.Bits, err = runs.ParseFloat(f, word)
	default:
		lane.Bits, err = runs.ParseInt(width, word)
	}
	return lane, err
}
