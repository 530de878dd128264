package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/redact"
	"claude-mem/engine/core/text"
	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/vault"
)

// Summary is a log of the work in a period.
type Summary struct {
	Since    time.Time        `json:"since"`
	Projects []ProjectSummary `json:"projects"`
}

// ProjectSummary is the work in one project.
type ProjectSummary struct {
	Project string     `json:"project"`
	Chats   []ChatInfo `json:"chats"`
	// Commits holds the subjects of the commits that the chats made.
	Commits  []string  `json:"commits"`
	Memories []*Memory `json:"memories"`
}

// Summarize logs what happened since a time: in one project, or in all but the
// web project and those switched off.
func (e *Engine) Summarize(p Project, since time.Time, allProjects bool) (Summary, error) {
	if allProjects && (p.Off || p.Name == WebProject) {
		p = Project{Name: GlobalProject}
	}
	s, byName := Summary{Since: since}, map[string]*ProjectSummary{}
	of := func(name string) *ProjectSummary {
		if byName[name] == nil {
			byName[name] = &ProjectSummary{Project: name}
		}
		return byName[name]
	}
	chats, chatsErr := e.Chats(p, ChatOptions{Since: since, AllProjects: allProjects})
	memories, err := e.List(p, ListOptions{Filter: Filter{Since: since}, AllProjects: allProjects})
	if err = errors.Join(chatsErr, err); err != nil {
		return s, err
	}
	for _, c := range slices.Backward(chats) {
		work := of(c.Project)
		work.Chats = append(work.Chats, c)
		if saved, err := vault.ReadChat(c.Path); err == nil {
			for _, m := range saved.Messages {
				subject, _, _ := strings.Cut(m.Text, "\n")
				if m.Role == transcript.Commit && !m.Time.Before(since) && !slices.Contains(work.Commits, subject) {
					work.Commits = append(work.Commits, subject)
				}
			}
		}
	}
	for _, m := range slices.Backward(memories) {
		of(m.Project).Memories = append(of(m.Project).Memories, m)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		s.Projects = append(s.Projects, *byName[name])
	}
	return s, nil
}

// Markdown renders the log for a person. Users' text in it cannot become a
// link, an image, HTML or a mention.
func (s Summary) Markdown() string {
	inert := strings.NewReplacer("<", "‹", ">", "›", "](", "] (", "][", "] [", "@", "@\u200b")
	var out strings.Builder
	list := func(title string, lines []string) {
		if len(lines) > 0 {
			out.WriteString("\n" + title + "\n")
		}
		for _, line := range lines {
			out.WriteString("- " + inert.Replace(text.Printable(strings.Join(strings.Fields(line), " "))) + "\n")
		}
	}
	fmt.Fprintf(&out, "# Work since %s\n", s.Since.Format("2006-01-02 15:04"))
	if len(s.Projects) == 0 {
		out.WriteString("\nNothing was recorded.\n")
	}
	for _, p := range s.Projects {
		out.WriteString("\n## " + inert.Replace(p.Project) + "\n")
		var titles, learned, open []string
		for _, c := range p.Chats {
			titles = append(titles, c.Title)
		}
		for _, m := range p.Memories {
			if m.Kind == memory.Todo {
				open = append(open, m.Text)
			} else {
				learned = append(learned, string(m.Kind)+": "+m.Text)
			}
		}
		list("Conversations", titles)
		list("Commits", p.Commits)
		list("Decided and learned", learned)
		list("Still open", open)
	}
	return out.String()
}

// PostSummary sends a log to the configured webhook, as the {"text": ...} that chat tools take.
func (e *Engine) PostSummary(ctx context.Context, s Summary) error {
	const timeout = 20 * time.Second
	if e.Config.Webhook == "" {
		return errors.New("no webhook is set: run `claude-mem config set summary.webhook URL`")
	}
	for _, work := range s.Projects {
		if p, err := e.Project("", work.Project); err != nil || p.Off || p.Name == WebProject {
			return errors.Join(err, fmt.Errorf("project %s never leaves this machine: leave out --post or --project", work.Project))
		}
	}
	// A memory that was edited by hand has not been through redaction.
	body, err := json.Marshal(map[string]string{"text": redact.Text(s.Markdown())})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.Config.Webhook, bytes.NewReader(body))
	if err != nil {
		return errors.New("summary.webhook is not a URL: set it again with `claude-mem config set summary.webhook URL`")
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	// The URL is the webhook's secret, so it is kept out of the message.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the webhook did not answer (%w): check summary.webhook and the network", failed.Err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %s: check summary.webhook", response.Status)
	}
	return nil
}
