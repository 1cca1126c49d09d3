package fuzz

import (
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
)

// pipeline is some passes, with the kind of program that they act on.
type pipeline struct {
	passes string
	prior  float64
	focus  gen.Features
	minor  bool // it is left out, silently, if the subject lacks it
}

const (
	branching = gen.Branches | gen.Switches
	inMemory  = gen.Allocas | gen.MemoryIntrinsics
	// rotated puts a loop in the form that loop passes expect.
	rotated = "simplifycfg,loop(loop-rotate),"
	rare    = 0.4
)

// defaultPipelines have priors that add up to about pipelinesPrior. Passes run
// singly as well as together, since in a pipeline the earlier ones rewrite much
// of what a later one would get wrong.
var defaultPipelines = []pipeline{
	{"default<O2>", 10, 0, false},
	{"instcombine", 32, 0, false},
	{"default<O3>", 18, 0, true},
	{"default<O1>", 1.5, 0, true},
	{"default<Os>", 1.5, 0, true},
	{"lto-pre-link<O2>,lto<O2>", 1.5, 0, true},
	{"thinlto-pre-link<O3>,thinlto<O3>", 1.5, 0, true},
	{"instsimplify", 4, 0, true},
	{"aggressive-instcombine", 1.5, 0, true},
	{"reassociate", 1.5, 0, true},
	{"vector-combine", 3, gen.Vectors, true},
	{"slp-vectorizer", 2, gen.Vectors, true},
	{"bdce", 0.5, 0, true},
	{"float2int", 0.5, gen.Floats, true},
	{"div-rem-pairs", 0.5, 0, true},
	{"early-cse<memssa>", 1, 0, true},
	{"early-cse", 0.5, 0, true},
	{"gvn", 2, 0, true},
	{"sccp", 1, 0, true},
	{"ipsccp", 1, gen.Calls, true},
	{"correlated-propagation", 1.5, branching | gen.Assumptions, true},
	{"constraint-elimination", 1, branching | gen.Assumptions, true},
	{"jump-threading", 1.5, branching, true},
	{"simplifycfg", 1, branching, true},
	{"simplifycfg<switch-to-lookup;forward-switch-cond;hoist-common-insts;sink-common-insts>", 1.5, branching, true},
	{"sroa", 1, inMemory, true},
	{"memcpyopt,dse", 1, inMemory, true},
	{"gvn,dse", 0.5, inMemory, true},
	{"inline", 1, gen.Calls | gen.StructPassing | gen.Exceptions, true},
	{"function-attrs,argpromotion", 1, gen.Calls | gen.StructPassing, true},
	{"cgscc(function-attrs,function(simplifycfg,early-cse))", 0.5, gen.Calls | gen.Exceptions, true},
	{"tailcallelim", 1, gen.Recursion, true},
	{rotated + "loop-mssa(licm)", 1, gen.Loops, true},
	{rotated + "loop(indvars)", 2, gen.Loops, true},
	{rotated + "loop(loop-idiom,loop-deletion)", 1, gen.Loops, true},
	{rotated + "loop(loop-reduce)", 1, gen.Loops, true},
	{rotated + "loop(loop-flatten)", 0.5, gen.Loops, true},
	{rotated + "loop(loop-reroll)", 0.5, gen.Loops, true},
	{rotated + "loop-mssa(simple-loop-unswitch<nontrivial>)", 1, gen.Loops, true},
	{rotated + "loop-unroll<O3;runtime>", 1, gen.Loops, true},
	{rotated + "loop-vectorize", 1.5, gen.Loops, true},

	// Passes that prepare the ground for others.
	{"mem2reg", rare, gen.Allocas, true},
	{"dce", rare, 0, true},
	{"break-crit-edges", rare, branching | gen.Loops, true},
	{"loop-simplify,lcssa", rare, gen.Loops, true},
	{"loop-rotate", rare, gen.Loops, true},

	// Passes that few pipelines run, and so few tests.
	{"newgvn", rare, 0, true},
	{"gvn-hoist", rare, branching, true},
	{"gvn-sink", rare, branching, true},
	{"mldst-motion,sink,adce", rare, branching, true},
	{"dfa-jump-threading,callsite-splitting", rare, branching | gen.Loops, true},
	{"lower-switch,fix-irreducible,unify-loop-exits,structurizecfg", rare, branching | gen.Loops, true},
	{"nary-reassociate,slsr,separate-const-offset-from-gep", rare, 0, true},
	{"scalarizer", rare, gen.Vectors, true},
	{"load-store-vectorizer,mergeicmps", rare, inMemory, true},
	{"globalopt,deadargelim", rare, gen.Calls | gen.StructPassing, true},
	{rotated + "irce,loop(loop-bound-split)", rare, gen.Loops, true},
	{rotated + "loop-fusion,loop-load-elim,loop(loop-interchange)", rare, gen.Loops, true},
}

// namedPipelines gives each of the user's an equal share, and the focus that it has by default.
func namedPipelines(names []string) []pipeline {
	var named []pipeline
	for _, passes := range names {
		p := pipeline{passes: passes, prior: pipelinesPrior / float64(len(names))}
		if i := slices.IndexFunc(defaultPipelines, func(p pipeline) bool { return p.passes == passes }); i >= 0 {
			p.focus = defaultPipelines[i].focus
		}
		named = append(named, p)
	}
	return named
}
