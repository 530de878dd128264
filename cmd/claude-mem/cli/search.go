package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

// fallbackChats is how many passages stand in when no memory matches.
const fallbackChats = 3

func (a *app) search() *cobra.Command {
	var o engine.SearchOptions
	var chats, team bool
	command := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find the memories, or the conversations, that answer a question",
		Long: `Ask in your own words, in English or Chinese. A query may name a time ("last week", "in March",
"上周"), start with a kind ("decision-", "踩坑-"), or ask "what is still open".`,
		Example: `  claude-mem search "why do we round invoices that way"
  claude-mem search pitfall-timeout --since 30d --explain
  claude-mem search --chats "the certificate that expired"`,
		Args: cobra.MinimumNArgs(1),
		RunE: a.run(func(s session) (err error) {
			query := strings.Join(s.args, " ")
			if chats {
				return a.searchChats(s, query, o)
			}
			if o.File != "" {
				if o.File, err = anchorFile(s, o.File); err != nil {
					return err
				}
			}
			if team {
				return a.searchTeam(s, query, o)
			}
			return a.searchMemories(s, query, o)
		}),
	}
	filterFlags(command, &o.Filter)
	countFlag(command, "top", &o.Top, "at most `N` results (default 10)")
	flags := command.Flags()
	flags.BoolVar(&o.AllProjects, "all-projects", false, "search every project")
	flags.BoolVar(&chats, "chats", false, "find conversations, and show the best passage of each")
	flags.BoolVar(&team, "team", false, "search every project on the team's Postgres, fetched or not")
	command.MarkFlagsMutuallyExclusive("chats", "team")
	flags.BoolVar(&o.Explain, "explain", false, "show the parts of each score")
	flags.BoolVar(&o.Offline, "offline", false, "do not ask the embeddings endpoint")
	return command
}

func filtersMemories(o engine.SearchOptions) bool {
	return o.Kind != "" || len(o.Where) > 0 || o.File != ""
}

func (a *app) searchMemories(s session, query string, o engine.SearchOptions) error {
	results, err := s.Search(s.project, query, o)
	if err != nil {
		return err
	}
	if len(results) == 0 && !a.asJSON {
		return a.noMemoryMatches(s, query, o)
	}
	return a.printResults(s, results, o)
}

func (a *app) searchTeam(s session, query string, o engine.SearchOptions) error {
	results, err := s.SearchTeam(s.command.Context(), s.project, query, o)
	if err != nil {
		return err
	}
	if len(results) == 0 && !a.asJSON {
		a.note("No memory on the team's server matches.")
	}
	return a.printResults(s, results, o)
}

func (a *app) printResults(s session, results []engine.Result, o engine.SearchOptions) error {
	return a.print(results, func() {
		for i, r := range results {
			if i > 0 {
				a.out.write("\n")
			}
			if a.card(r.Memory, s.project); o.Explain {
				a.out.paragraph("  ", "2", r.Explain())
			}
		}
	})
}

// noMemoryMatches says so, and shows a person what the conversations have instead.
func (a *app) noMemoryMatches(s session, query string, o engine.SearchOptions) error {
	if a.out.isTerminal && !filtersMemories(o) {
		o.Top = fallbackChats
		chats, err := s.SearchChats(s.project, query, o)
		if err != nil {
			return err
		}
		if len(chats) > 0 {
			a.note("No memory matches. These passages of your conversations do:\n")
			a.passages(s, chats, o)
			return nil
		}
	}
	if o.AllProjects || !a.hintIfEmpty(s) {
		a.note("No memory matches. --chats, --include-archive and --all-projects look further.")
	}
	return nil
}

func (a *app) searchChats(s session, query string, o engine.SearchOptions) error {
	if filtersMemories(o) {
		return engine.Usagef("--kind, --where and --file are for memories: leave them out, or leave out --chats")
	}
	chats, err := s.SearchChats(s.project, query, o)
	if err != nil {
		return err
	}
	return a.print(chats, func() {
		if a.passages(s, chats, o); len(chats) == 0 {
			a.note("No conversation matches. `claude-mem chats` lists those that are saved.")
		}
	})
}

func (a *app) passages(s session, chats []engine.ChatResult, o engine.SearchOptions) {
	for i, c := range chats {
		if i > 0 {
			a.out.write("\n")
		}
		facts := "· " + day(c.Time) + " · chat " + shortID(c.ID)
		if c.Project != s.project.Name {
			facts += " · " + c.Project
		}
		a.out.line("%s %s", bold(oneLine(c.Title, 60)), dim(facts))
		if a.out.paragraph("  ", "", c.Text); o.Explain {
			a.out.paragraph("  ", "2", c.Explain())
		}
	}
}
