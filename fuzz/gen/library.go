package gen

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
)

//go:embed idioms/*.txt
var idiomFiles embed.FS

// A family is the idioms of one file.
type family uint8

const (
	algebraIdioms family = iota
	bitIdioms
	compareIdioms
	selectIdioms
	castIdioms
	floatIdioms
	convertIdioms
	vectorIdioms
	loweringIdioms
	rareIdioms
	integerFacts
	floatFacts
	familyCount
)

var familyFiles = [familyCount]string{
	"algebra", "bits", "compare", "select", "cast", "float", "convert", "vector", "lowering", "rare", "fact", "ffact",
}

// The library is the statements, the idioms and the operations that they name. It never
// changes once loaded.
type library struct {
	families   [familyCount][]*idiom
	statements []statement
	groups     map[string][]*operation // an operation is also a group of one
}

var theLibrary = sync.OnceValue(func() *library {
	lib := &library{statements: statements(), groups: map[string][]*operation{}}
	for _, op := range operations() {
		lib.groups[op.name] = []*operation{op}
	}
	eachLine("groups", lib.addGroup)
	for f, file := range familyFiles {
		eachLine(file, func(line string) error {
			parsed, err := parseIdiom(line, lib.groups)
			lib.families[f] = append(lib.families[f], parsed)
			return err
		})
	}
	return lib
})

// eachLine visits the lines of an embedded file. The files are part of the
// program, so an error in one is a bug, which every test of the package meets.
func eachLine(file string, visit func(line string) error) {
	path := "idioms/" + file + ".txt"
	text, err := idiomFiles.ReadFile(path)
	if err != nil {
		panic(err)
	}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if err := visit(line); err != nil {
			panic(fmt.Sprintf("%s:%d: %v", path, i+1, err))
		}
	}
}

// addGroup reads "name = a|b|c".
func (lib *library) addGroup(line string) error {
	name, members, _ := strings.Cut(line, " = ")
	var group []*operation
	for member := range strings.SplitSeq(members, "|") {
		if lib.groups[member] == nil {
			return fmt.Errorf("unknown operation %q", member)
		}
		group = slices.Concat(group, lib.groups[member])
	}
	for _, op := range group {
		if len(op.siblings) < maxKinships {
			op.siblings = append(op.siblings, group)
		}
	}
	lib.groups[name] = group
	return nil
}

// maxKinships limits an operation's siblings to its first, smallest groups.
const maxKinships = 3
