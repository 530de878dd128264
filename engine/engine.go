// Package engine is claude-mem's use cases, and its Go API. Every front end
// translates requests into these calls. An Engine is safe for concurrent use, and
// any number of processes may use one store at once.
package engine

import (
	"fmt"
	"os"
	"sync"
	"time"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/reconcile"
	"claude-mem/engine/internal/config"
	"claude-mem/engine/internal/index"
	"claude-mem/engine/internal/vault"
)

// Version is the release. The build sets it.
var Version = "0.1.0"

// Memory is one lasting statement.
type Memory = memory.Memory

// Config is the settings in force.
type Config = config.Config

// Options adjusts Open. The zero value suits a command that a person runs.
type Options struct {
	// Getenv reads the environment. It defaults to os.Getenv.
	Getenv func(string) string
	// Now is the clock. It defaults to time.Now.
	Now func() time.Time
	// Warn receives what the user should know though the call succeeds, such as
	// a file that was passed over. Each message comes once.
	Warn func(message string)
	// Hurry is for hooks, which must never keep Claude waiting: reads wait for no
	// other process and leave any long catching up to a later call.
	Hurry bool
}

// Engine is an open store.
type Engine struct {
	// Config must not be changed.
	Config  *Config
	options Options
	vault   vault.Vault
	warned  sync.Map
	// unsent holds a token from a write to a project on the team's server until a sync is started for it.
	unsent chan struct{}

	// mu guards the index, which is opened on first use.
	mu sync.Mutex
	ix *index.Index
}

// Open reads the settings. It creates nothing, and opens the store only when a call needs it.
func Open(o Options) (*Engine, error) {
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	c, err := config.Load(o.Getenv)
	if err != nil {
		return nil, err
	}
	e := &Engine{Config: c, options: o, vault: vault.Vault{Home: c.Home}, unsent: make(chan struct{}, 1)}
	for _, warning := range c.Warnings {
		e.warn(warning)
	}
	return e, nil
}

// Close releases the store. A later call opens it again.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closeIndex()
}

// Now is the engine's clock.
func (e *Engine) Now() time.Time { return e.options.Now() }

// UserHome is the user's home folder.
func (e *Engine) UserHome() string { return config.UserHome(e.options.Getenv) }

func (e *Engine) warn(message string) {
	if _, repeated := e.warned.LoadOrStore(message, true); !repeated && e.options.Warn != nil {
		e.options.Warn(message)
	}
}

func (e *Engine) linking() reconcile.Options {
	return reconcile.Options{Deduplicate: e.Config.Deduplicate, Threshold: e.Config.Similarity}
}

// UsageError is a request that is wrong in itself, whatever the store holds.
type UsageError struct{ error }

// Usagef makes a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
