package hook

import (
	"context"

	"claude-mem/engine"
)

// The jobs that a hook leaves to a detached process: `claude-mem hook JOB FOLDER [TRANSCRIPT]`.
const (
	catchUpJob = "catch-up"
	turnJob    = "capture-turn"
	endJob     = "capture-end"
)

func isJob(args []string) bool {
	return len(args) == 2 && args[0] == catchUpJob || len(args) == 3 && (args[0] == turnJob || args[0] == endJob)
}

func startCatchUp(c engine.Conversation) error { return engine.Detach("hook", catchUpJob, c.LaunchDir) }

func startCapture(e *engine.Engine, c engine.Conversation, ev event) error {
	if !e.Config.AutoDigest || ev.Transcript == "" {
		return nil
	}
	job := turnJob
	if ev.Name == sessionEnd {
		job = endJob
	}
	return engine.Detach("hook", job, c.LaunchDir, ev.Transcript)
}

func runJob(ctx context.Context, e *engine.Engine, args []string) error {
	p, err := e.Project(args[1], "")
	switch {
	case err != nil:
	case args[0] == catchUpJob:
		e.CatchUp(ctx, p)
	default:
		e.Capture(ctx, p, args[2], args[0] == endJob)
	}
	return err
}
