package ir

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// ParseLayout reads a data layout string.
func ParseLayout(text string) (*Layout, error) {
	if text == "" {
		return DefaultLayout, nil
	}
	l := defaultLayout()
	l.text = text
	for part := range strings.SplitSeq(text, "-") {
		if err := l.read(part); err != nil {
			return nil, fmt.Errorf("data layout part %q: %w", part, err)
		}
	}
	return l, nil
}

// Fields yields the letters that each part of the layout's text begins with.
func (l *Layout) Fields() iter.Seq[string] {
	return func(yield func(string) bool) {
		for part := range strings.SplitSeq(l.text, "-") {
			if key, _ := cutField(part); part != "" && !yield(key) {
				return
			}
		}
	}
}

func cutField(part string) (key, rest string) {
	head := strings.IndexAny(part, "0123456789:(")
	if head < 0 {
		return part, ""
	}
	return part[:head], part[head:]
}

func (l *Layout) read(part string) error {
	key, rest := cutField(part)
	switch key {
	case "e", "E":
		l.BigEndian = key == "E"
		return nil
	case "ve":
		l.laneAligned = true
		return nil
	case "m", "s": // mangling, and an alignment that gives no value a meaning
		return nil
	}
	n, err := layoutNumbers(rest)
	if err != nil {
		return err
	}
	// The flags of a pointer: unstable, external, and a null of zeros or of ones.
	if flags, ok := strings.CutPrefix(key, "p"); ok && strings.Trim(flags, "uezo") == "" {
		if strings.ContainsAny(flags, "ue") {
			l.nonIntegral = append(l.nonIntegral, n[0])
		}
		return l.readPointer(n)
	}
	switch key {
	case "S":
		l.StackAlign = uint64(n[0] / 8)
	case "Fi", "Fn":
		if l.codeAlign, l.codeAlone = uint64(n[0]/8), key == "Fi"; n[0]&(n[0]-1) != 0 {
			return errors.New("an alignment must be 8 times a power of two")
		}
	case "P":
		l.ProgramSpace = n[0]
	case "A":
		l.AllocaSpace = n[0]
	case "G":
		l.GlobalSpace = n[0]
	case "n":
		l.NativeWidths = n
	case "ni":
		l.nonIntegral = append(l.nonIntegral, n[1:]...)
	case "a":
		l.aggregate, err = readAlignment(n)
	case "i":
		l.ints, err = withAlignment(l.ints, n)
	case "f":
		l.floats, err = withAlignment(l.floats, n)
	case "v":
		l.vectors, err = withAlignment(l.vectors, n)
	default:
		return errors.New("unknown kind")
	}
	return err
}

// layoutNumbers reads numbers separated by colons; one that is left out is 0.
// An address space may be followed by its name in parentheses.
func layoutNumbers(text string) ([]int, error) {
	var numbers []int
	for field := range strings.SplitSeq(text, ":") {
		field, _, _ = strings.Cut(field, "(")
		n, err := strconv.ParseUint("0"+field, 10, 24)
		if err != nil {
			return nil, fmt.Errorf("%q is not a 24-bit number", field)
		}
		numbers = append(numbers, int(n))
	}
	return numbers, nil
}

// readAlignment reads size:abi[:preferred], in bits.
func readAlignment(n []int) (alignSpec, error) {
	if len(n) < 2 || len(n) > 3 {
		return alignSpec{}, errors.New("want a size and one or two alignments")
	}
	for _, align := range n[1:] {
		if align%8 != 0 || align&(align-1) != 0 {
			return alignSpec{}, errors.New("an alignment must be 8 times a power of two")
		}
	}
	abi := uint64(max(n[1]/8, 1))
	return alignSpec{bits: n[0], abi: abi, pref: max(abi, uint64(n[len(n)-1]/8))}, nil
}

func withAlignment(specs []alignSpec, n []int) ([]alignSpec, error) {
	spec, err := readAlignment(n)
	i, found := findWidth(specs, spec.bits)
	if found {
		specs[i] = spec
		return specs, err
	}
	return slices.Insert(specs, i, spec), err
}

// readPointer reads space:size:abi[:preferred[:index]].
func (l *Layout) readPointer(n []int) error {
	spec, err := readAlignment(n[1:min(len(n), 4)])
	if err != nil {
		return err
	}
	index := spec.bits
	if len(n) > 4 {
		index = n[4]
	}
	if index == 0 || index > spec.bits {
		return errors.New("the index width must be from 1 to the pointer width")
	}
	l.pointers[n[0]] = pointerSpec{spec, index}
	return nil
}

// NamedSpace returns the address space that addrspace("name") stands for.
func (l *Layout) NamedSpace(name string) (int, bool) {
	switch name {
	case "A":
		return l.AllocaSpace, true
	case "G":
		return l.GlobalSpace, true
	case "P":
		return l.ProgramSpace, true
	}
	for part := range strings.SplitSeq(l.text, "-") {
		if head, _, ok := strings.Cut(part, "("+name+")"); ok {
			space, err := strconv.Atoi("0" + strings.TrimLeft(head, "puezo"))
			return space, err == nil
		}
	}
	return 0, false
}
