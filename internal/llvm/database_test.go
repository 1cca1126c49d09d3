package llvm

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const database = `[
 {"directory": "build", "file": "../a.c", "command": "ccache cc -DNAME=\"a b\" -O1 -Xclang -load -Xclang x.so @more -o a.o -c ../a.c"},
 {"directory": "/src", "file": "b.c", "arguments": ["clang++", "-I", "inc", "-fplugin=x.so", "b.c"]},
 {"directory": "/src", "file": "c.S", "arguments": ["cc", "c.S"]}
]
`

func readText(t *testing.T, dir, text string) ([]Source, []string, error) {
	path := filepath.Join(dir, "compile_commands.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return readDatabase(path)
}

func TestADatabaseKeepsOnlyHarmlessArgumentsHoweverItWasSaved(t *testing.T) {
	dir := t.TempDir()
	build := filepath.Join(dir, "build")
	if err := os.Mkdir(build, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(build, "more"), []byte("-fwrapv\r\n-fpass-plugin=y.so\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	want := []Source{
		{Path: filepath.Join(dir, "a.c"), Language: C, Dir: build, Args: []string{"-D", "NAME=a b", "-O1", "-fwrapv"}},
		{Path: "/src/b.c", Language: CXX, Dir: "/src", Args: []string{"-I", "inc"}},
	}
	for _, text := range []string{database, "\ufeff" + strings.ReplaceAll(database, "\n", "\r\n"), strings.TrimSpace(database)} {
		got, notes, err := readText(t, dir, text)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
		for _, left := range []string{"c.S", "-Xclang -load", "-fplugin=x.so", "-fpass-plugin=y.so"} {
			if !strings.Contains(strings.Join(notes, "\n"), left) {
				t.Errorf("no note names %s: %q", left, notes)
			}
		}
	}
}

func TestADamagedDatabaseIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(database, `"b.c",`, `"b.c"`, 1):    "compile_commands.json:3: ",
		strings.Replace(database, `"c.S",`, `7,`, 1):       "compile_commands.json:4: ",
		strings.Replace(database, `"file": "b.c",`, ``, 1): "entry 2",
		strings.Replace(database, `a b\"`, `a b`, 1):       "entry 1",
	} {
		if _, _, err := readText(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Whatever a command holds, what is kept of it is itself kept whole, and no word of it names a file of arguments.
func FuzzSift(f *testing.F) {
	f.Add("-DX=1 -I inc -Wp,-D_A -target x86_64-linux --sysroot=/s -Xclang -load -include @x -o -O2 -O3")
	f.Fuzz(func(t *testing.T, command string) {
		kept, _ := sift(strings.Split(command, " "))
		again, unknown := sift(kept)
		if !slices.Equal(kept, again) || unknown != nil || slices.ContainsFunc(kept, func(w string) bool { return strings.HasPrefix(w, "@") }) {
			t.Errorf("kept %q, and of that %q without %q", kept, again, unknown)
		}
	})
}
