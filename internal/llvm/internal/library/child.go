package library

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// childFlag comes before the library and its shared arguments, in the arguments of a child.
const childFlag = "--irrefute-serve-library"

type request struct {
	Tool  string
	Args  []string
	Input []byte
}

type reply struct {
	Output []byte
	Failed bool
}

// Packages are initialized on the first thread, whose stack is as large as that of LLVM's own tools.
func init() {
	if len(os.Args) > 2 && os.Args[1] == childFlag {
		fmt.Fprintln(os.Stderr, "error:", serve(os.Args[2], os.Args[3:]))
		syscall.Exit(1)
	}
}

// serve returns only if it fails.
func serve(path string, shared []string) error {
	replies, err := unix.Dup(unix.Stdout)
	if err := errors.Join(err, unix.Dup3(unix.Stderr, unix.Stdout, 0)); err != nil {
		return err
	}
	a, err := load(path)
	if err != nil {
		return err
	}
	if len(shared) > 0 {
		if err := a.setOptions(shared); err != nil {
			return err
		}
	}
	s := newServer(a)
	in, out := gob.NewDecoder(bufio.NewReader(os.Stdin)), gob.NewEncoder(os.NewFile(uintptr(replies), "replies"))
	for {
		var r request
		if err := in.Decode(&r); err != nil {
			return err
		}
		output, err := s.do(r)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		if err := out.Encode(reply{output, err != nil}); err != nil {
			return err
		}
	}
}
