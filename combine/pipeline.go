package combine

import (
	"fmt"
	"slices"
	"strings"
)

// PipelineError reports a pipeline that cannot be run.
type PipelineError struct {
	Pipeline string
	// Unknown is the name that no pass has, if that is the cause.
	Unknown string
	Reason  string
}

func (e *PipelineError) Error() string {
	return fmt.Sprintf("pipeline %.200q: %s", e.Pipeline, e.Reason)
}

// level is what a pass works on. A pass fits in a group of its own level or a wider one.
type level uint8

const (
	moduleLevel level = iota
	callGraphLevel
	functionLevel
	loopLevel
)

const maxNesting = 32

func groupLevel(name string) (level, bool) {
	l, ok := map[string]level{
		"module": moduleLevel, "cgscc": callGraphLevel, "function": functionLevel, "function<eager-inv>": functionLevel,
		"loop": loopLevel, "loop-mssa": loopLevel,
	}[name]
	return l, ok
}

// parsePipeline reads the grammar below. Groups only check that their passes
// fit: no pass looks at a function that another is changing, so running each
// over the whole module in turn serves for all of them.
//
//	list = item {"," item}
//	item = name ["<" param {";" param} ">"] | group "(" list ")"
func parsePipeline(text string) ([]pass, error) {
	p := &pipelineParser{text: text, rest: text, table: allPasses()}
	if err := p.list(moduleLevel, 0); err != nil {
		return nil, err
	}
	if p.rest != "" {
		return nil, p.errorf("unexpected %.20q", p.rest)
	}
	return p.passes, nil
}

type pipelineParser struct {
	text, rest    string
	table, passes []pass
}

func (p *pipelineParser) errorf(format string, words ...any) *PipelineError {
	return &PipelineError{Pipeline: p.text, Reason: fmt.Sprintf(format, words...)}
}

func (p *pipelineParser) accept(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(strings.TrimSpace(p.rest), token)
	return ok
}

func (p *pipelineParser) list(within level, depth int) error {
	for {
		end := strings.IndexAny(p.rest, ",()")
		if end < 0 {
			end = len(p.rest)
		}
		word := strings.TrimSpace(p.rest[:end])
		p.rest = p.rest[end:]
		var err error
		if p.accept("(") {
			err = p.group(word, within, depth+1)
		} else {
			err = p.pass(word, within)
		}
		if err != nil || !p.accept(",") {
			return err
		}
	}
}

func (p *pipelineParser) group(name string, within level, depth int) error {
	inner, ok := groupLevel(name)
	switch {
	case !ok:
		return p.errorf("%.40q is not module, cgscc, function or loop, so it takes no passes", name)
	case inner < within:
		return p.errorf("%s(...) does not fit in the group around it", name)
	case depth > maxNesting:
		return p.errorf("groups nest more than %d deep", maxNesting)
	}
	if err := p.list(inner, depth); err != nil {
		return err
	}
	if !p.accept(")") {
		return p.errorf("%s( is not closed", name)
	}
	return nil
}

func (p *pipelineParser) pass(word string, within level) error {
	name, params, hasParams := strings.Cut(word, "<")
	params, closed := strings.CutSuffix(params, ">")
	i := slices.IndexFunc(p.table, func(row pass) bool { return row.name == name })
	switch {
	case name == "":
		return p.errorf("a pass's name is missing")
	case hasParams && !closed:
		return p.errorf("%.40s< is not closed", name)
	case name == "default" && within == moduleLevel:
		return p.standard(params)
	case name == "default" || i >= 0 && p.table[i].level < within:
		return p.errorf("%s does not fit in the group around it", name)
	case i < 0:
		err := p.errorf("unknown pass %.40q; the built-in compiler has %s and default<O2>", name, strings.Join(names(p.table), ", "))
		err.Unknown = name
		return err
	}
	for param := range strings.SplitSeq(params, ";") {
		if param != "" && !slices.Contains(p.table[i].params, param) {
			return p.errorf("the built-in %s has no parameter %.40q", name, param)
		}
	}
	p.passes = append(p.passes, p.table[i])
	return nil
}

func (p *pipelineParser) standard(level string) error {
	pipeline := optimizing
	switch level {
	case "O0":
		pipeline = "verify"
	case "O1", "O2", "O3", "Os", "Oz":
	default:
		return p.errorf("default needs a level, as in default<O2>")
	}
	passes, err := parsePipeline(pipeline)
	p.passes = append(p.passes, passes...)
	return err
}
