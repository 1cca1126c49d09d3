package reports

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
)

// browser is headless Chromium with one tab, driven through the DevTools protocol on a pair of pipes.
type browser struct {
	testing.TB
	to      *os.File
	from    *bufio.Reader
	session string
	calls   int
}

func newBrowser(tb testing.TB) *browser {
	tb.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--remote-debugging-pipe",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	path := testenv.Tool(tb, "chromium")
	profile, err := os.MkdirTemp("", "irrefute-browser-") //nolint:usetesting // its helpers may write to it for a moment after it has gone
	commands, to, errTo := os.Pipe()
	from, replies, errFrom := os.Pipe()
	if err := errors.Join(err, errTo, errFrom); err != nil {
		tb.Fatal(err)
	}
	ctx, stop := context.WithCancel(tb.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, _ = proc.Run(ctx, proc.Command{ // A browser that fails shows as the end of its replies.
			Path: path, Args: append(args, "--user-data-dir="+profile), Files: []*os.File{commands, replies}, Time: 10 * time.Minute, Memory: 1 << 40,
		})
		_ = errors.Join(commands.Close(), replies.Close())
	}()
	tb.Cleanup(func() {
		stop()
		<-done
		_ = errors.Join(to.Close(), from.Close(), os.RemoveAll(profile))
	})
	b := &browser{TB: tb, to: to, from: bufio.NewReader(from)}
	tab := b.call("Target.createTarget", `{"url": "about:blank"}`).TargetID
	b.session = b.call("Target.attachToTarget", fmt.Sprintf(`{"targetId": %q, "flatten": true}`, tab)).SessionID
	return b
}

type reply struct {
	TargetID, SessionID string
	Result              struct{ Value string }
	ExceptionDetails    json.RawMessage
}

func (b *browser) call(method, params string) reply {
	b.Helper()
	b.calls++
	_, err := fmt.Fprintf(b.to, `{"id": %d, "sessionId": %q, "method": %q, "params": %s}`+"\x00", b.calls, b.session, method, params)
	for err == nil {
		var message struct {
			ID     int
			Result reply
		}
		var text []byte
		if text, err = b.from.ReadBytes(0); err == nil {
			err = json.Unmarshal(text[:len(text)-1], &message)
		}
		if err == nil && message.ID == b.calls {
			return message.Result
		}
	}
	b.Fatalf("%s: %v", method, err)
	return reply{}
}

// eval returns the value of a script as text, or else its error.
func (b *browser) eval(script string) string {
	b.Helper()
	quoted, _ := json.Marshal("String(eval(" + jsString(script) + "))")
	r := b.call("Runtime.evaluate", fmt.Sprintf(`{"expression": %s, "userGesture": true}`, quoted))
	return r.Result.Value + string(r.ExceptionDetails)
}

func jsString(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

// expect waits until a script gives some text, since the page loads and goes back in its own time.
func (b *browser) expect(script, want string) {
	b.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if got := b.eval(script); got == want {
			return
		} else if time.Now().After(deadline) {
			b.Fatalf("%s gives %q, want %q", script, got, want)
		}
	}
}

// open shows a report, with a query or a fragment after its address.
func (b *browser) open(r *Report, suffix string) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "report.html")
	page, err := r.HTML()
	if err := errors.Join(err, os.WriteFile(path, page, 0o666)); err != nil {
		b.Fatal(err)
	}
	b.call("Page.navigate", `{"url": `+jsString("file://"+path+suffix)+`}`)
	b.expect("location.pathname + document.readyState", path+"complete")
}

// set changes a filter as a person would.
func (b *browser) set(name, value string) {
	b.Helper()
	b.expect(fmt.Sprintf(`{ const field = document.forms[0].elements[%q]; field.value = %s; field.dispatchEvent(new Event("input", {bubbles: true})) }`, name, jsString(value)), "true")
}
