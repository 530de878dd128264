package install

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"claude-mem/engine"
)

const claudeCodeName = "claude-code"

func claudeCode() Target {
	return Target{
		Name:       claudeCodeName,
		Install:    installClaudeCode,
		Uninstall:  uninstallClaudeCode,
		Afterwards: "Quit every running Claude Code fully and start it again.",
		Check:      checkClaudeCode,
	}
}

func settingsPath(e *engine.Engine) string { return filepath.Join(e.ClaudeHome(), "settings.json") }

// serversPath is the file that `claude mcp add --scope user` writes.
func serversPath(m Machine) string {
	return filepath.Join(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home), ".claude.json")
}

// hasPlugin reports whether our plugin is enabled, which brings the same hooks and server.
func hasPlugin(settings *jsonFile) bool {
	return settings.get("enabledPlugins", "mem@claude-mem").Bool()
}

func installClaudeCode(m Machine) ([]Step, error) {
	settings, err := readJSON(settingsPath(m.Engine))
	if err != nil {
		return nil, err
	}
	if hasPlugin(settings) {
		steps, err := removeFromClaudeCode(m, ", since the plugin brings its own")
		return append(steps, setAutoDigest(m, true)...), err
	}
	hooks, hooksErr := editJSON(settings.path, "add hooks for "+strings.Join(hookEvents(), ", "), m.addHooks)
	server, serverErr := addServer(m, serversPath(m), map[string]any{"type": "stdio", "command": m.Binary, "args": []string{"mcp"}})
	return slices.Concat(hooks, server, setAutoDigest(m, true)), errors.Join(hooksErr, serverErr)
}

func uninstallClaudeCode(m Machine) ([]Step, error) {
	steps, err := removeFromClaudeCode(m, "")
	if settings, _ := readJSON(settingsPath(m.Engine)); err != nil || len(steps) == 0 || hasPlugin(settings) {
		return steps, err
	}
	return append(steps, setAutoDigest(m, false)...), nil
}

func removeFromClaudeCode(m Machine, why string) ([]Step, error) {
	hooks, hooksErr := editJSON(settingsPath(m.Engine), "remove claude-mem's hooks", m.removeHooks)
	server, serverErr := removeServer(m, serversPath(m))
	steps := slices.Concat(hooks, server)
	for i := range steps {
		steps[i].Change += why
	}
	return steps, errors.Join(hooksErr, serverErr)
}

func setAutoDigest(m Machine, on bool) []Step {
	if m.Engine.Config.AutoDigest == on {
		return nil
	}
	change := "turn auto-digest off; your memories stay"
	if on {
		change = "turn auto-digest on, so that conversations are digested as they go"
	}
	return []Step{{Path: m.Engine.Config.File(), Change: change, Apply: func() error {
		_, err := m.Engine.Set("auto-digest", strconv.FormatBool(on))
		return err
	}}}
}

// HasHooks reports whether Claude Code will tell claude-mem when there is something to digest.
func HasHooks(e *engine.Engine) bool {
	m, machineErr := ThisMachine(e)
	settings, err := readJSON(settingsPath(e))
	return machineErr == nil && err == nil && (hasPlugin(settings) || len(m.ourHooks(settings, "Stop")) > 0)
}

func checkClaudeCode(_ context.Context, m Machine) []engine.Check {
	const install = "claude-mem install " + claudeCodeName
	settings, err := readJSON(settingsPath(m.Engine))
	if err != nil {
		return []engine.Check{{Name: "hooks", Verdict: engine.Failed, Detail: err.Error(), Fix: "correct the file, of which Claude Code now uses nothing"}}
	}
	var missing []string
	var program string
	for _, event := range hookEvents() {
		if hooks := m.ourHooks(settings, event); len(hooks) == 0 {
			missing = append(missing, event)
		} else if program == "" || hooks[0].program != m.Binary {
			program = hooks[0].program
		}
	}
	check := engine.Check{Name: "hooks", Verdict: engine.Noted, Fix: install}
	switch plugin := hasPlugin(settings); {
	case settings.get("disableAllHooks").Bool() && (plugin || program != ""):
		check.Verdict, check.Detail, check.Fix = engine.Failed, "disableAllHooks is set", "remove it from "+settings.path
	case plugin && program != "":
		check.Detail = "they are installed twice: by the plugin, and in " + settings.path
	case plugin:
		check.Fix = "put " + m.Binary + " on the PATH"
		return []engine.Check{checkProgram(m, check, "the plugin's hooks and MCP server", "claude-mem")}
	case program == "":
		check.Detail = "not installed, so Claude Code is told nothing by itself"
	case len(missing) > 0:
		check.Verdict, check.Detail = engine.Failed, "none for "+strings.Join(missing, ", ")+" in "+settings.path
	default:
		check = checkProgram(m, check, "in "+settings.path, program)
	}
	return []engine.Check{check, checkServer(m, claudeCodeName, serversPath(m))}
}
