// Package config holds the settings: their names, defaults and sources.
package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"claude-mem/engine/core/brief"
	"claude-mem/engine/core/extract"
	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// Config is the settings in force. Settings describes each of them.
type Config struct {
	// Home is the private folder, which holds config.toml.
	Home       string
	MemoryPath string
	IndexPath  string

	AutoDigest         bool
	PreserveReasoning  bool
	MinScore           float64
	Deduplicate        bool
	Similarity         float64
	SaveChats          bool
	ChatStrategy       string
	RecallBudget       int
	Instructions       string
	ReportFile         string
	ReportInline       bool
	ReportSections     []string
	ReportTemplate     string
	Embeddings, Refine Endpoint
	// RefineTokens caps what one `digest --refine` sends and receives.
	RefineTokens int
	RawBackup    bool
	Webhook      string
	// Author signs shared memories. TeamURL and TeamBackend say which server keeps them.
	Author, TeamURL, TeamBackend string
	AutoSync                     bool
	// Mappings describe the logs of the user's own programs.
	Mappings []transcript.Mapping

	// Warnings name the lines of the file, and the variables, that were passed over.
	Warnings []string
	origins  map[string]string
}

// Endpoint is an OpenAI-compatible API. It is off while its URL is empty.
type Endpoint struct{ URL, Model, Key string }

// The values of Config.ChatStrategy.
const (
	SaveAlways = "auto"
	SaveAtEnd  = "end"
	SaveByHand = "manual"
)

// The values of Config.TeamBackend.
const (
	NoBackend = "none"
	Postgres  = "postgres"
)

func defaults(home string) *Config {
	return &Config{
		Home:              home,
		MemoryPath:        filepath.Join(home, "memory.md"),
		IndexPath:         filepath.Join(home, indexName),
		PreserveReasoning: true,
		MinScore:          extract.DefaultMinScore,
		Deduplicate:       true,
		Similarity:        0.85,
		SaveChats:         true,
		ChatStrategy:      SaveAlways,
		RecallBudget:      brief.DefaultTokenBudget,
		ReportFile:        "CLAUDE.md",
		ReportSections:    []string{"background", "decisions", "todos"},
		RefineTokens:      100_000,
		TeamBackend:       NoBackend,
		AutoSync:          true,
		origins:           map[string]string{},
	}
}

// Settings lists every setting, bound to c. A new setting is a field of Config
// and a row here.
func (c *Config) Settings() []Setting {
	return []Setting{
		{Key: "auto-digest", value: &c.AutoDigest,
			Help: "Digest by itself, from Claude Code's hooks and in the editor. `install claude-code` turns it on."},
		{Key: "digest.min_decision_score", value: &c.MinScore,
			Help: "The score, from 0 to 1, that a statement needs to be kept. Lower keeps more, and more noise."},
		{Key: "digest.preserve_reasoning", value: &c.PreserveReasoning,
			Help: "Keep the weighing of a choice even when it names no code."},
		{Key: "index.deduplicate", value: &c.Deduplicate,
			Help: "Fold a restatement into the memory that it repeats."},
		{Key: "index.similarity_threshold", value: &c.Similarity,
			Help: "How alike, from 0 to 1, two statements must be to fold."},
		{Key: "chats.save", Env: "CLAUDE_MEM_SAVE_CHATS", value: &c.SaveChats,
			Help: "Save the redacted prose of each conversation."},
		{Key: "chats.strategy", Env: "CLAUDE_MEM_CHAT_STRATEGY", value: &c.ChatStrategy, choices: []string{SaveAlways, SaveAtEnd, SaveByHand},
			Help: "When to save it: `auto` at every digest, `end` once it has ended, `manual` only on SaveChat."},
		{Key: "recall.budget", value: &c.RecallBudget,
			Help: "The tokens that a briefing may take."},
		{Key: "mcp.instructions", Env: "CLAUDE_MEM_SYSTEM_PROMPT", value: &c.Instructions,
			Help: "What the MCP server tells Claude about its tools, in place of the built-in text."},
		{Key: "report.file", value: &c.ReportFile,
			Help: "The file in the project's root through which the report reaches Claude, such as `CLAUDE.local.md`, or `none`."},
		{Key: "report.inline", value: &c.ReportInline,
			Help: "Put the report's text into that file even in a git repository, where it may then be committed."},
		{Key: "report.sections", value: &c.ReportSections, choices: brief.ReportSectionNames(),
			Help: "The report's sections, of: background, decisions, todos, pitfalls, risks, questions."},
		{Key: "report.template", value: &c.ReportTemplate, isPath: true,
			Help: "A Markdown file that lays the report out, with {{project}}, {{updated}}, {{sections}} or a section's name, such as {{decisions}}."},
		{Key: "embeddings.url", value: &c.Embeddings.URL,
			Help: "An OpenAI-compatible API for searching by meaning, such as http://localhost:11434/v1. Memories and queries are sent there."},
		{Key: "embeddings.model", value: &c.Embeddings.Model, Help: "The embedding model to ask for."},
		{Key: "embeddings.key", Env: "CLAUDE_MEM_EMBEDDINGS_KEY", value: &c.Embeddings.Key, Secret: true, Help: "Its API key, if it needs one."},
		{Key: "refine.url", value: &c.Refine.URL,
			Help: "An OpenAI-compatible API whose chat model judges memories, on `digest --refine` only."},
		{Key: "refine.model", value: &c.Refine.Model, Help: "The chat model to ask for."},
		{Key: "refine.key", Env: "CLAUDE_MEM_REFINE_KEY", value: &c.Refine.Key, Secret: true, Help: "Its API key, if it needs one."},
		{Key: "refine.max_tokens", value: &c.RefineTokens, Help: "The most tokens that one `digest --refine` may send and receive."},
		{Key: "chats.raw_backup", value: &c.RawBackup,
			Help: "Keep a compressed byte-for-byte copy of each transcript in raw/. It is not redacted, and is never searched or shared."},
		{Key: "summary.webhook", value: &c.Webhook, Secret: true,
			Help: "The URL that `summary --post` sends the work log to."},
		{Key: "team.author", value: &c.Author,
			Help: "The name on the memories that you share, in place of git's user.name."},
		{Key: "team.url", Env: "CLAUDE_MEM_DATABASE_URL", value: &c.TeamURL, Secret: true,
			Help: "The team's Postgres database. `init --team URL` sets it."},
		{Key: "team.backend", value: &c.TeamBackend, choices: []string{NoBackend, Postgres},
			Help: "With `postgres`, DATABASE_URL stands in for an empty team.url. With `none` it is ignored, since it usually names an application's own database."},
		{Key: "team.auto_sync", value: &c.AutoSync,
			Help: "Sync with the team's database after a write, at the start of a conversation, and when it announces a change."},
		{Key: "paths.memory", Env: "CLAUDE_MEM_MEMORY_PATH", value: &c.MemoryPath, isPath: true,
			Help: "The standing notes that open every briefing."},
		{Key: "paths.index", Env: "CLAUDE_MEM_DB_PATH", value: &c.IndexPath, isPath: true,
			Help: "The index: a file, or a folder for it."},
	}
}

// Setting is one named value of a Config.
type Setting struct {
	Key string
	// Env is the environment variable that overrides the file, if there is one.
	Env  string
	Help string
	// Secret marks a value that is never printed.
	Secret bool

	// value points at a bool, int, float64, string or []string. A float64 runs from 0 to 1.
	value   any
	choices []string
	isPath  bool
}

// Value returns the setting's value, or a mask if it is a secret that is set.
func (s Setting) Value() any {
	switch v := s.value.(type) {
	case *bool:
		return *v
	case *int:
		return *v
	case *float64:
		return *v
	case *[]string:
		return *v
	case *string:
		if s.Secret && *v != "" {
			return "(hidden)"
		}
		return *v
	}
	return nil
}

// Origin says where a setting's value came from: "default", "file" or a variable's name.
func (c *Config) Origin(key string) string {
	if origin := c.origins[key]; origin != "" {
		return origin
	}
	return "default"
}

// set reads a value as a person types it. It changes nothing if it fails.
func (s Setting) set(typed string) error {
	word := strings.TrimSpace(typed)
	switch v := s.value.(type) {
	case *bool:
		b, err := memory.ParseBool(word)
		if err != nil {
			return err
		}
		*v = b
	case *int:
		n, err := strconv.Atoi(word)
		if err != nil || n < 0 {
			return fmt.Errorf("%q is not a whole number of 0 or more", word)
		}
		*v = n
	case *float64:
		n, err := strconv.ParseFloat(word, 64)
		if err != nil || !(n >= 0 && n <= 1) {
			return fmt.Errorf("%q is not a number from 0 to 1", word)
		}
		*v = n
	case *[]string:
		list := strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return strings.ContainsRune(", []\"", r) })
		for _, element := range list {
			if err := s.check(element); err != nil {
				return err
			}
		}
		*v = list
	case *string:
		if s.choices != nil {
			typed = strings.ToLower(word)
		}
		if err := s.check(typed); err != nil {
			return err
		}
		*v = typed
	}
	return nil
}

func (s Setting) check(word string) error {
	if s.choices != nil && !slices.Contains(s.choices, word) {
		return fmt.Errorf("%q is not one of %s", word, strings.Join(s.choices, ", "))
	}
	return nil
}
