package prove

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/smt"
)

const cacheFormat = 1

// DefaultCache returns the folder for proofs in the user's cache, or "" if there is none.
func DefaultCache() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "irrefute", "proofs")
}

// cache holds one file for each rule that passed. A file that cannot be read or
// written only costs a proof.
type cache struct {
	options Options
	once    sync.Once
	context string // all that a proof depends on, but the rule
}

type entry struct {
	Format int    `json:"format"`
	Key    string `json:"key"`
	Result Result `json:"result"`
}

func newCache(o Options) *cache {
	if o.Cache != "" && build() == "" {
		o.Cache = ""
	}
	return &cache{options: o}
}

// build returns a hash of the running program, or "" if that cannot be read.
// Any part of it may bear on a proof, so no part is left out.
var build = sync.OnceValue(func() string {
	// Unlike the program's path, this names what runs even after a rebuild.
	program, err := os.Open("/proc/self/exe")
	if err != nil {
		return ""
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, program); errors.Join(err, program.Close()) != nil {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
})

func (c *cache) key(ctx context.Context, r *rules.Rule) string {
	c.once.Do(func() {
		// Every option is in the key, unless it is known here not to change what is proved.
		asked := c.options
		asked.Timeout, asked.Jobs, asked.Cache, asked.Fired, asked.Require = 0, 0, "", nil, ""
		c.context = fmt.Sprintf("%s %+v %t\n", build(), asked, c.options.Fired != nil)
		for _, solver := range smt.Solvers() {
			if solver.Path == "" {
				continue
			}
			c.context += solver.Name
			if version, err := proc.Run(ctx, proc.Command{Path: solver.Path, Args: []string{"--version"}}); err == nil {
				c.context += string(version.Stdout)
			}
		}
	})
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", c.context, r, c.options.Fired[r.Name()])))
}

func (c *cache) path(key string) string { return filepath.Join(c.options.Cache, key+".json") }

func (c *cache) get(ctx context.Context, r *rules.Rule) (Result, bool) {
	if c.options.Cache == "" {
		return Result{}, false
	}
	key := c.key(ctx, r)
	text, err := os.ReadFile(c.path(key))
	var e entry
	if err != nil || json.Unmarshal(text, &e) != nil || e.Format != cacheFormat || e.Key != key || !e.Result.Passed() {
		return Result{}, false
	}
	e.Result.Cached, e.Result.Seconds = true, 0
	return e.Result, true
}

func (c *cache) put(ctx context.Context, r *rules.Rule, result Result) {
	if c.options.Cache != "" {
		key := c.key(ctx, r)
		_ = writeJSON(c.path(key), entry{cacheFormat, key, result})
	}
}

// writeJSON makes a file appear whole, and its folder if need be.
func writeJSON[T any](path string, value T) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".staged")
	if err != nil {
		return err
	}
	if err = errors.Join(json.NewEncoder(staged).Encode(value), staged.Chmod(0o644), staged.Close()); err == nil {
		err = os.Rename(staged.Name(), path)
	}
	if err != nil {
		_ = os.Remove(staged.Name())
	}
	return err
}
