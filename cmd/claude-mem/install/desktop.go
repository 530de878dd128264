package install

import (
	"cmp"
	"context"
	"path/filepath"

	"claude-mem/engine"
)

func claudeDesktop() Target {
	const name = "claude-desktop"
	return Target{
		Name:       name,
		Install:    installDesktop,
		Uninstall:  func(m Machine) ([]Step, error) { return removeServer(m, desktopConfig(m)) },
		Afterwards: "Quit Claude Desktop fully, from its menu or tray icon, and start it again. Closing its window is not enough.",
		Check: func(_ context.Context, m Machine) []engine.Check {
			return []engine.Check{checkServer(m, name, desktopConfig(m))}
		},
	}
}

func installDesktop(m Machine) ([]Step, error) {
	// The folder that it starts servers in means nothing.
	entry := map[string]any{"command": m.Binary, "args": []string{"mcp", "--project", engine.DesktopProject}}
	// An application does not see the shell's environment.
	env := map[string]string{}
	for variable, path := range map[string]string{
		"CLAUDE_MEM_HOME": m.Engine.Config.Home, "CLAUDE_MEM_DB_PATH": m.Engine.Config.IndexPath, "CLAUDE_MEM_MEMORY_PATH": m.Engine.Config.MemoryPath,
	} {
		if m.Getenv(variable) != "" {
			env[variable], entry["env"] = path, env
		}
	}
	return addServer(m, desktopConfig(m), entry)
}

func desktopConfig(m Machine) string {
	folder := cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config"))
	switch m.OS {
	case "darwin":
		folder = filepath.Join(m.Home, "Library", "Application Support")
	case "windows":
		folder = cmp.Or(m.Getenv("APPDATA"), filepath.Join(m.Home, "AppData", "Roaming"))
		// The packaged application has a roaming folder of its own.
		local := cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.Home, "AppData", "Local"))
		if packaged, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*", "LocalCache", "Roaming", "Claude")); len(packaged) > 0 {
			folder = filepath.Dir(packaged[0])
		}
	}
	return filepath.Join(folder, "Claude", "claude_desktop_config.json")
}
