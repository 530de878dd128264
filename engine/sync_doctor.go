package engine

import (
	"context"
	"errors"
	"fmt"

	"claude-mem/engine/internal/team"
	"claude-mem/engine/internal/vault"
)

// checkTeam checks how a project is shared, and the team's server if there is one.
func (e *Engine) checkTeam(ctx context.Context, p Project) (checks []Check) {
	_, inRepository := e.vault.Shared(p.Name, p.scope().Root)
	if e.Sharing(p) == ThroughGit {
		checks = append(checks, checkRepository(p))
	} else if inRepository && p.Team != "" {
		checks = append(checks, Check{"team", Noted, "the repository has " + vault.SharedDir + ", but what you share goes to Postgres",
			"run `claude-mem init --leave` to share through git"})
	}
	if e.teamURL() == "" && p.Team == "" {
		if e.options.Getenv("DATABASE_URL") != "" {
			checks = append(checks, passed("team", "DATABASE_URL is ignored, since it usually names an application's database"))
		}
		return checks
	}
	server, err := e.connect(ctx)
	if err != nil {
		return append(checks, failedTeam(err))
	}
	defer server.Close()
	return append(checks, e.checkMembership(ctx, server, p), e.checkVectors(server))
}

func failedTeam(err error) Check {
	if failure, explained := errors.AsType[*team.Error](err); explained {
		return Check{"team", Failed, failure.Cause, failure.Fix}
	}
	return Check{"team", Failed, err.Error(), "correct that, then run `claude-mem sync`"}
}

func (e *Engine) checkMembership(ctx context.Context, server *team.Server, p Project) Check {
	registry, err := e.loadRegistry()
	if err != nil {
		return failedTeam(err)
	}
	entry := registry.Named(p.Name)
	if entry == nil || entry.Team == "" {
		return passed("team", "%s answers; this project is not shared there", server.Address)
	}
	if entry.Server != server.ID {
		return failedTeam(errOtherServer(p.Name, server))
	}
	if _, err := server.Head(ctx, entry.Team, 0); err != nil {
		return failedTeam(err)
	}
	return passed("team", "shared as %s on %s", entry.Team, server.Address)
}

func (e *Engine) checkVectors(server *team.Server) Check {
	const name = "team search"
	switch model := e.EmbeddingModel(); {
	case !server.Vectors:
		return Check{name, Noted, "the database lacks pgvector, so `search --team` goes by words alone",
			"install pgvector 0.8 or later, run CREATE EXTENSION vector as a superuser, then `claude-mem init --team URL` as the schema's owner"}
	case model == "":
		return passed(name, "by words; with embeddings.url set, by meaning too")
	case !server.Takes(model):
		return Check{name, Noted, fmt.Sprintf("the team's embeddings are of %s and yours of %s, so `search --team` goes by words alone", server.Model, model),
			"use the team's model, or have the owner run SELECT claude_mem.reset_embeddings()"}
	}
	return passed(name, "by words and by meaning")
}
