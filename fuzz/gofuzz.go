//go:build gofuzz

package fuzz

import (
	"context"
	"sync"
)

// FuzzReader and the rest are the entry points for dvyukov/go-fuzz. Each is the go test target of its name.
func FuzzReader(data []byte) int    { return enter(readerTarget, data) }
func FuzzOptimizer(data []byte) int { return enter(optimizerTarget, data) }
func FuzzX86(data []byte) int       { return enter(x86Target, data) }
func FuzzMIPS(data []byte) int      { return enter(mipsTarget, data) }
func FuzzBPF(data []byte) int       { return enter(bpfTarget, data) }
func FuzzEncoder(data []byte) int   { return enter(encoderTarget, data) }
func FuzzLLVM(data []byte) int      { return enter(llvmTarget, data) }

// A target is set up at its first input, and lasts as long as the process.
var (
	readerTarget    = sync.OnceValues(func() (tryFunc, error) { return readEnvironment().reader, nil })
	optimizerTarget = sync.OnceValues(func() (tryFunc, error) { return readEnvironment().optimizer() })
	x86Target       = sync.OnceValues(func() (tryFunc, error) { return readEnvironment().backend("x86-64") })
	mipsTarget      = sync.OnceValues(func() (tryFunc, error) { return readEnvironment().backend("mips") })
	bpfTarget       = sync.OnceValues(func() (tryFunc, error) { return readEnvironment().backend("bpf") })
	llvmTarget      = sync.OnceValues(func() (tryFunc, error) { return readEnvironment().realLLVM(context.Background()) })
	encoderTarget   = sync.OnceValues(func() (tryFunc, error) {
		try, _, err := readEnvironment().encoder()
		return try, err
	})
)

// enter speaks go-fuzz's protocol: a panic is a failure, and 1 asks for more inputs like this one.
func enter(target func() (tryFunc, error), data []byte) int {
	try, err := target()
	checked := false
	if err == nil {
		checked, err = try(context.Background(), data)
	}
	if err != nil {
		panic(err)
	}
	if checked {
		return 1
	}
	return 0
}
