package engine

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"claude-mem/engine/internal/config"
	"claude-mem/engine/internal/disk"
)

// Setting is a setting's value in force.
type Setting struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
	// Origin is "default", "file" or the name of an environment variable.
	Origin string `json:"origin"`
	Env    string `json:"env,omitempty"`
	Help   string `json:"help"`
}

// Settings lists the settings in force. Secrets are masked.
func (e *Engine) Settings() (settings []Setting) {
	for _, s := range e.Config.Settings() {
		settings = append(settings, describe(e.Config, s))
	}
	return settings
}

// DefaultSettings lists the settings as they are when nothing sets them.
func DefaultSettings() (settings []Setting) {
	for _, s := range config.Defaults() {
		settings = append(settings, describe(&Config{}, s))
	}
	return settings
}

func describe(c *Config, s config.Setting) Setting {
	return Setting{Key: s.Key, Value: s.Value(), Origin: c.Origin(s.Key), Env: s.Env, Help: s.Help}
}

// Setting returns one setting. The error for an unknown key names the nearest one.
func (e *Engine) Setting(key string) (Setting, error) {
	s, err := e.Config.Find(key)
	if err != nil {
		return Setting{}, UsageError{err}
	}
	return describe(e.Config, s), nil
}

// Set writes a setting to config.toml, where the rest stays as it is, and returns
// it as an engine that is opened from now on has it.
func (e *Engine) Set(key, value string) (Setting, error) {
	if _, err := config.Edit("", key, value); err != nil {
		return Setting{}, UsageError{err}
	}
	if err := e.locked(func() error { return e.editConfig(key, value) }); err != nil {
		return Setting{}, err
	}
	reopened, err := Open(Options{Getenv: e.options.Getenv})
	if err != nil {
		return Setting{}, err
	}
	return reopened.Setting(key)
}

func (e *Engine) editConfig(key, value string) error {
	path := e.Config.File()
	text, err := disk.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = config.Template(), nil
	}
	if err != nil {
		return err
	}
	if text, err = config.Edit(text, key, value); err != nil {
		return err
	}
	if old, _ := os.ReadFile(path); bytes.HasPrefix(old, []byte("\uFEFF")) {
		text = "\uFEFF" + text
	}
	defer e.vault.Touch()
	return disk.Rewrite(path, []byte(text), disk.Private)
}

// Init creates the home with a commented config.toml, and reports whether that is new.
func (e *Engine) Init() (created bool, err error) {
	err = e.locked(func() error {
		if _, err := os.Lstat(e.Config.File()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		created = true
		return disk.Write(e.Config.File(), []byte(config.Template()), disk.Private)
	})
	return created, err
}

// locked runs fn as the store's only writer, for files that are not indexed.
func (e *Engine) locked(fn func() error) error {
	unlock, err := e.vault.Lock(e.writePatience())
	if err != nil {
		return err
	}
	defer unlock()
	if err := e.vault.Prepare(); err != nil {
		return err
	}
	return fn()
}
