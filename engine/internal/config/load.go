package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"claude-mem/engine/core/transcript"
	"claude-mem/engine/internal/disk"
)

const (
	indexName  = "index.db"
	mappingKey = "mapping"
	// maxBrokenLines bounds how often a broken file is parsed again.
	maxBrokenLines = 20
)

// Load reads the settings. The environment beats the file. What cannot be read
// becomes a warning and keeps its default, so that the rest works.
func Load(getenv func(string) string) (*Config, error) {
	user, home := UserHome(getenv), getenv("CLAUDE_MEM_HOME")
	if home == "" && user == "" {
		return nil, errors.New("there is no home folder: set HOME or CLAUDE_MEM_HOME")
	}
	home, err := filepath.Abs(expand(cmp.Or(home, "~/.claude-mem"), user))
	if err != nil {
		return nil, err
	}
	c := defaults(home)
	if getenv("CLAUDE_MEM_HOME") != "" {
		c.origins["home"] = "CLAUDE_MEM_HOME"
	}
	text, err := disk.ReadText(c.File())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the settings: %w", err)
	}
	c.readFile(text)
	for _, s := range c.Settings() {
		if value := getenv(s.Env); s.Env != "" && value != "" {
			if err := s.set(value); err != nil {
				c.Warnings = append(c.Warnings, fmt.Sprintf("%s is ignored: %v", s.Env, err))
				continue
			}
			c.origins[s.Key] = s.Env
		}
		// Hooks and servers start in any folder, so a relative path is taken from the home.
		if path, ok := s.value.(*string); ok && s.isPath && *path != "" {
			if *path = expand(*path, user); !filepath.IsAbs(*path) {
				*path = home + string(filepath.Separator) + *path
			}
		}
	}
	if c.origins["paths.index"] != "" && isFolder(c.IndexPath) {
		c.IndexPath = filepath.Join(c.IndexPath, indexName)
	}
	return c, nil
}

// File is the path of config.toml.
func (c *Config) File() string { return filepath.Join(c.Home, "config.toml") }

// UserHome is the user's home folder, or "" if the environment names none.
func UserHome(getenv func(string) string) string {
	if filepath.Separator == '\\' {
		return cmp.Or(getenv("USERPROFILE"), getenv("HOME"))
	}
	return getenv("HOME")
}

func expand(path, user string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return user + path[1:]
	}
	return path
}

func isFolder(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return info.IsDir()
	}
	return os.IsPathSeparator(path[len(path)-1]) || filepath.Ext(path) == ""
}

func (c *Config) readFile(text string) {
	lines := strings.SplitAfter(text, "\n")
	warn := func(line int, err error) {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s:%d: %v; the line is ignored", c.File(), line, err))
	}
	var table map[string]any
	for range maxBrokenLines {
		table = nil
		err := toml.Unmarshal([]byte(strings.Join(lines, "")), &table)
		if err == nil {
			break
		}
		row := len(lines)
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			row, _ = located.Position()
		}
		row = min(max(row, 1), len(lines))
		for row > 1 && strings.TrimSpace(lines[row-1]) == "" {
			row--
		}
		warn(row, errors.New(strings.TrimPrefix(err.Error(), "toml: ")))
		lines[row-1] = "\n"
	}
	values := flatten("", table)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		var err error
		if normal(key) == mappingKey {
			var file struct{ Mapping []transcript.Mapping }
			err = toml.Unmarshal([]byte(strings.Join(lines, "")), &file)
			c.Mappings = file.Mapping
		} else if s, findErr := c.Find(key); findErr != nil {
			err = findErr
		} else if err = s.set(fmt.Sprint(values[key])); err == nil {
			c.origins[s.Key] = "file"
		}
		if err != nil {
			start, _ := locate(lines, key)
			warn(max(start, 0)+1, err)
		}
	}
}

func flatten(prefix string, table map[string]any) map[string]any {
	flat := map[string]any{}
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok {
			maps.Copy(flat, flatten(prefix+key+".", inner))
		} else {
			flat[prefix+key] = value
		}
	}
	return flat
}

// normal makes letter case, and the choice of hyphen or underscore, not matter in a key.
func normal(key string) string { return strings.ReplaceAll(strings.ToLower(key), "_", "-") }

// Find returns the setting with a key or variable name, or an error that names the nearest.
func (c *Config) Find(key string) (Setting, error) {
	nearest, least := "", 1<<30
	for _, s := range c.Settings() {
		if normal(s.Key) == normal(key) || s.Env != "" && normal(s.Env) == normal(key) {
			return s, nil
		}
	}
	for _, s := range c.Settings() {
		_, short, _ := strings.Cut(s.Key, ".")
		distance := min(levenshtein.ComputeDistance(normal(key), normal(s.Key)), levenshtein.ComputeDistance(normal(key), normal(cmp.Or(short, s.Key))))
		if distance < least {
			nearest, least = s.Key, distance
		}
	}
	return Setting{}, fmt.Errorf("unknown setting %q: did you mean %q?", key, nearest)
}
