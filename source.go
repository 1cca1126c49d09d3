// Package irrefute identifies the code that a proof rests on, so that a cached
// proof is used only by a program that would repeat it.
package irrefute

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

//go:embed ir/*.go ir/num ir/interp smt check/*.go check/internal check/prove/*.go
//go:embed combine/rules/*.go combine/rules/internal combine/internal/fold
var sources embed.FS

var digest = sync.OnceValue(func() string {
	hash := sha256.New()
	// An embedded file cannot fail to be read.
	_ = fs.WalkDir(sources, ".", func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			text, _ := sources.ReadFile(path)
			fmt.Fprintf(hash, "%s %d\n%s", path, len(text), text)
		}
		return nil
	})
	return fmt.Sprintf("%x", hash.Sum(nil))
})

// SemanticsDigest returns a hash of the source of the interpreter, the encoder,
// the oracle and the meaning of rules. The built-in rules are no part of it.
func SemanticsDigest() string { return digest() }
