package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/check/prove"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/text"
)

type proveCmd struct {
	Files     []string          `arg:"" optional:"" name:"file" help:"Files of rules. Default: the built-in rules."`
	Rule      []string          `aliases:"function" placeholder:"NAME" help:"Only this rule, with its variants (repeatable)."`
	Family    []string          `placeholder:"NAME" help:"Only this family (repeatable)."`
	Widths    widths            `xor:"instances" placeholder:"LIST" help:"Integer widths, such as 1-64,128; all is that list. Default: 24 chosen ones."`
	Fired     []string          `xor:"instances" sep:"none" placeholder:"DIR" help:"Prove the instances that fired in this campaign, and no others (repeatable)."`
	Long      bool              `help:"Also try every input of bounded instances, where that takes only minutes."`
	Mutate    bool              `xor:"report" help:"Prove small changes to each rule instead, and say which are refuted."`
	EmitTests string            `placeholder:"DIR" help:"Also write each rule's instances as .ll files."`
	JUnit     string            `name:"junit" xor:"report" placeholder:"FILE" help:"Also write the results as JUnit XML."`
	Cache     string            `xor:"cache" placeholder:"DIR" help:"The folder of cached proofs. Default: irrefute/proofs in the user's cache."`
	NoCache   bool              `xor:"cache" help:"Neither read nor write cached proofs."`
	Require   prove.Requirement `enum:",proved,all-widths" default:"" placeholder:"proved|all-widths" help:"Exit with 1 on a declared bound too, or on anything less than a proof for all widths."`
	Timeout   budget            `default:"30s" placeholder:"D" help:"Budget for one instance. Default: ${default}."`
	Verbose   bool              `short:"v" help:"List the instances."`
	JSON      bool              `name:"json" help:"Print one JSON object a line."`
	undefFlags
	jobsFlag
}

// widths is a list of integer widths, sorted.
type widths []int

func (w *widths) UnmarshalText(list []byte) error {
	const widest = 1024
	for part := range strings.SplitSeq(strings.ReplaceAll(string(list), "all", "1-64,128"), ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(part), "-")
		if !isRange {
			to = from
		}
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		if first < 1 || last < first || last > widest {
			return fmt.Errorf("%q is not a width from 1 to %d, or a range such as 1-64", part, widest)
		}
		for n := first; n <= last; n++ {
			*w = append(*w, n)
		}
	}
	*w = slices.Compact(slices.Sorted(slices.Values(*w)))
	return nil
}

// String writes runs of widths as ranges.
func (w widths) String() string {
	var parts []string
	for i, first := 0, 0; i < len(w); i++ {
		if i+1 < len(w) && w[i+1] == w[i]+1 {
			continue
		}
		part := strconv.Itoa(w[first])
		if i > first {
			part += "-" + strconv.Itoa(w[i])
		}
		parts, first = append(parts, part), i+1
	}
	return strings.Join(parts, ",")
}

func (cmd *proveCmd) Run(ctx context.Context) error {
	if cmd.Widths == nil {
		cmd.Widths = rules.StandardWidths()
	}
	options := prove.Options{Widths: cmd.Widths, Long: cmd.Long, NoUndef: cmd.NoUndef, Timeout: time.Duration(cmd.Timeout), Jobs: int(cmd.Jobs)}
	if !cmd.NoCache {
		options.Cache = cmp.Or(cmd.Cache, prove.DefaultCache())
	}
	if cmd.Fired != nil {
		var err error
		if options.Fired, err = prove.ReadFired(cmd.Fired...); err != nil {
			return err
		}
	}
	list, unreadable := cmd.load(options.Fired)
	if len(list) == 0 && unreadable {
		return statusUsage
	} else if len(list) == 0 {
		return errors.New("no rule is selected")
	}
	prover := prove.New(options)
	defer prover.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if cmd.EmitTests != "" {
		if err := prover.EmitTests(cmd.EmitTests, list); err != nil {
			return err
		}
	}
	report := cmd.prove
	if cmd.Mutate {
		report = cmd.mutate
	}
	passed, err := report(ctx, prover, list)
	switch err = cmp.Or(err, ctx.Err()); {
	case err != nil:
		return err
	case unreadable:
		return statusUsage
	case !passed:
		return statusFinding
	}
	return nil
}

// load returns the selected rules of the files that can be read.
func (cmd *proveCmd) load(fired prove.Fired) (list []*rules.Rule, unreadable bool) {
	if cmd.Files == nil {
		list = rules.Builtin()
	}
	for _, path := range cmd.Files {
		loaded, err := prove.Load(path)
		if err != nil {
			complain(err)
			unreadable = true
		}
		list = append(list, loaded...)
	}
	return slices.DeleteFunc(list, func(r *rules.Rule) bool {
		named := slices.ContainsFunc(cmd.Rule, func(name string) bool { return strings.HasPrefix(r.Name()+"/", name+"/") })
		chosen := cmd.Rule == nil && cmd.Family == nil || named || slices.Contains(cmd.Family, r.Family())
		return !chosen || fired != nil && fired[r.Name()] == nil
	}), unreadable
}

func (cmd *proveCmd) prove(ctx context.Context, prover *prove.Prover, list []*rules.Rule) (passed bool, err error) {
	var results []prove.Result
	verdicts, instances, cached, general := map[check.Verdict]int{}, map[check.Verdict]int{}, 0, 0
	passed = true
	for r := range prover.All(ctx, list) {
		if err := printProof(cmd, r, r); err != nil {
			return false, err
		}
		results = append(results, r)
		verdicts[r.Verdict]++
		for _, g := range r.Groups {
			instances[g.Verdict] += len(g.Instances)
		}
		if r.Cached {
			cached++
		}
		if r.AllWidths {
			general++
		}
		passed = passed && r.Meets(cmd.Require)
	}
	// A run that is cut short has no summary, but what it did get through is worth a report.
	if !cmd.JSON && ctx.Err() == nil {
		scope := fmt.Sprintf("at widths %s and either side of each comparison", cmd.Widths)
		if cmd.Fired != nil {
			scope = "that fired"
		}
		fmt.Printf("%s: %s; %d from the cache\n%s proved for all widths\ninstances %s: %s\n",
			text.Count(len(results), "rule"), verdictCounts(verdicts), cached, text.Count(general, "rule"), scope, cmp.Or(verdictCounts(instances), "none proved"))
	}
	if cmd.JUnit == "" {
		return passed, nil
	}
	file, err := os.Create(cmd.JUnit)
	if err != nil {
		return false, err
	}
	return passed, errors.Join(prove.WriteJUnit(file, results), file.Close())
}

func (cmd *proveCmd) mutate(ctx context.Context, prover *prove.Prover, list []*rules.Rule) (passed bool, err error) {
	var total, refuted, open int
	for m := range prover.Mutations(ctx, list) {
		if err := printProof(cmd, m, m.Result); err != nil {
			return false, err
		}
		if total++; m.Refuted() {
			refuted++
		} else if !m.Explained() {
			open++
		}
	}
	if !cmd.JSON {
		fmt.Printf("%s: %d refuted, %d sound too, %d not decided\n", text.Count(total, "mutant"), refuted, total-refuted-open, open)
	}
	return open == 0, nil
}

// printProof prints a result or a mutation, of which r is the part that they share.
func printProof[T fmt.Stringer](cmd *proveCmd, item T, r prove.Result) error {
	if cmd.JSON {
		return jsonLines().Encode(item)
	}
	lines := fmt.Sprintf("%s:%d: %s: %s\n", r.File, r.Line, r.Rule, item)
	if cmd.Verbose {
		for _, g := range r.Groups {
			lines += text.Indent(strings.Join(g.Instances, "\n"), "  "+g.String()+": ") + "\n"
		}
	}
	_, err := fmt.Print(text.Printable(lines))
	return err
}
