// Package hook answers the events of Claude Code. It never keeps Claude waiting,
// never blocks a prompt or a tool, and keeps any failure where the user will see it.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"claude-mem/engine"
	"claude-mem/engine/core/brief"
)

// patience is less than the 1.5 seconds that Claude Code grants at the end of a conversation.
const patience = 1200 * time.Millisecond

// Run answers the event on stdin or, given the arguments of a detached job, does that job.
// Its caller must exit with 0, since to Claude Code a 2 means "block this".
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) {
	// A fault that cannot be recovered from would otherwise exit with 2.
	debug.SetTraceback("crash")
	e, openErr := engine.Open(engine.Options{Hurry: !isJob(args)})
	if isJob(args) {
		if openErr == nil {
			defer e.Close()
			if err := guarded(func() error { return runJob(context.Background(), e, args) }); err != nil {
				e.RecordFailure(engine.CaptureTask, err)
			}
		}
		return
	}
	deadline := time.After(patience)
	ev, err := within(deadline, "no event came on standard input, which is for Claude Code to write", func() (event, error) { return readEvent(stdin) })
	var r reply
	if err = errors.Join(err, openErr); err == nil {
		r, err = within(deadline, "the store took too long to answer", func() (reply, error) {
			defer e.Close()
			return answer(e, ev)
		})
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "claude-mem:", err) // There is nowhere left to report a broken stderr.
		// The same fault is not shown at every file that Claude reads.
		if repeated := e != nil && e.RecordFailure(engine.HookTask, err); !repeated || ev.Name == sessionStart {
			r.warn(err.Error())
		}
	}
	r.write(stdout, ev)
}

func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; please report it", cause)
		}
	}()
	return work()
}

// within gives up on work at a deadline. The process ends soon after, and the work with it.
func within[T any](deadline <-chan time.Time, late string, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		done <- guarded(func() (err error) {
			result, err = work()
			return err
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-deadline:
		return none, errors.New(late)
	}
}

// reply is what a hook says: context to the model, and lines to the user.
type reply struct{ context, visible string }

func (r *reply) say(line string) {
	if r.visible != "" {
		r.visible += "\n"
	}
	r.visible += "claude-mem: " + line
}

func (r *reply) warn(problem string) {
	const problemTokens = 100
	r.say(brief.Clip(problem, problemTokens) + " (`claude-mem doctor` says more)")
}

func (r reply) write(stdout io.Writer, ev event) {
	if r == (reply{}) || !ev.takesContext() {
		return
	}
	type specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	out := struct {
		Specific specific `json:"hookSpecificOutput,omitzero"`
		Visible  string   `json:"systemMessage,omitempty"`
	}{Visible: r.visible}
	if r.context != "" {
		out.Specific = specific{ev.Name, r.context}
	}
	// If Claude Code has stopped listening, nobody is left to tell.
	_ = json.MarshalEncode(jsontext.NewEncoder(stdout, jsontext.AllowInvalidUTF8(true)), out)
}
