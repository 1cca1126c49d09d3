package irrefute

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
)

var update = flag.Bool("update", false, "add what is newly exported to "+apiFile)

const (
	apiFile = "testdata/api.txt"
	module  = "github.com/irrefute/irrefute"
)

// What a release exports, every later one must. So a line of the file is only ever added.
func TestTheExportedAPIIsTheRecordedOne(t *testing.T) {
	text, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	recorded, current := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }), exported(t)
	slices.Sort(recorded)
	for _, line := range recorded {
		if _, ok := slices.BinarySearch(current, line); !ok {
			t.Errorf("gone, or changed: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile(apiFile, []byte(strings.Join(current, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range current {
		if _, ok := slices.BinarySearch(recorded, line); !ok {
			t.Errorf("newly exported; unexport it, or run go test . -update: %s", line)
		}
	}
}

// exported returns a sorted line for each thing that another module can use.
func exported(t *testing.T) (lines []string) {
	r, err := proc.Run(t.Context(), proc.Command{
		Path: "go", Args: []string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./..."}, Time: 10 * time.Minute, Memory: 8 << 30,
	})
	if err != nil || !r.OK() {
		t.Fatalf("go list: %v %+v", err, r)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(r.Stdout)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for path := range files {
		if !strings.HasPrefix(path, module+"/") || strings.Contains(path, "/internal") || strings.Contains(path, "/cmd/") {
			continue
		}
		p, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range p.Scope().Names() {
			if o := p.Scope().Lookup(name); o.Exported() {
				lines = append(lines, describe(p.Name()+"."+name, o)...)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(name string, o types.Object) []string {
	named, ok := o.Type().(*types.Named)
	if _, isType := o.(*types.TypeName); !isType || !ok {
		return []string{name + " " + spell(o.Type())}
	}
	var lines []string
	member := func(o types.Object) {
		if o.Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s %s", name, o.Name(), spell(o.Type())))
		}
	}
	for m := range named.Methods() {
		member(m)
	}
	// A struct may gain fields. An interface may not gain methods, since others implement it.
	fields, ok := named.Underlying().(*types.Struct)
	if !ok {
		return append(lines, name+" is "+spell(named.Underlying()))
	}
	for f := range fields.Fields() {
		member(f)
	}
	return append(lines, name+" is struct")
}

// spell writes a type without the names of its own parameters, which may change.
func spell(t types.Type) string {
	sig, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(vars *types.Tuple) string {
		var spelled []string
		for v := range vars.Variables() {
			spelled = append(spelled, spell(v.Type()))
		}
		return strings.Join(spelled, ", ")
	}
	rest := ""
	if sig.Variadic() {
		rest = "..."
	}
	return fmt.Sprintf("func(%s%s) (%s)", list(sig.Params()), rest, list(sig.Results()))
}
