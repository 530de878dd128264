package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"claude-mem/engine"
)

func (a *app) config() *cobra.Command {
	command := &cobra.Command{
		Use:     "config",
		Short:   "Show the settings in force, or get or set one",
		Example: "  claude-mem config\n  claude-mem config set auto-digest true",
		Args:    cobra.NoArgs,
		RunE:    a.run(a.showConfig),
	}
	keys := func(_ *cobra.Command, args []string, _ string) (keys []string, _ cobra.ShellCompDirective) {
		for _, s := range engine.DefaultSettings() {
			if len(args) == 0 {
				keys = append(keys, cobra.CompletionWithDesc(s.Key, s.Help))
			}
		}
		return keys, cobra.ShellCompDirectiveNoFileComp
	}
	command.AddCommand(
		&cobra.Command{
			Use: "get KEY", Short: "Print a setting", Args: cobra.ExactArgs(1), ValidArgsFunction: keys,
			RunE: a.run(func(s session) error {
				setting, err := s.Setting(s.args[0])
				if err != nil {
					return err
				}
				return a.print(setting, func() { a.out.line("%s", spell(setting.Value)) })
			}),
		},
		&cobra.Command{Use: "set KEY VALUE", Short: "Change a setting in config.toml", Args: cobra.ExactArgs(2), ValidArgsFunction: keys, RunE: a.run(a.setConfig)},
	)
	return command
}

func (a *app) showConfig(s session) error {
	result := struct {
		Home     string           `json:"home"`
		File     string           `json:"file"`
		Settings []engine.Setting `json:"settings"`
	}{s.Config.Home, s.Config.File(), s.Settings()}
	return a.print(result, func() {
		rows := [][]string{{"home", s.Config.Origin("home"), result.Home}, {"file", "", result.File}}
		for _, setting := range result.Settings {
			rows = append(rows, []string{setting.Key, setting.Origin, oneLine(spell(setting.Value), 200)})
		}
		a.out.table(rows)
	})
}

func (a *app) setConfig(s session) error {
	setting, err := s.Set(s.args[0], s.args[1])
	if err != nil {
		return err
	}
	if setting.Origin == setting.Env {
		a.note("It is saved, but %s overrides it here.", setting.Env)
	}
	if setting.Key == "auto-digest" && setting.Value == true && !a.frontEnds.Installer.HasHooks(s.Engine) {
		a.note("No hook is installed, so only an open editor digests by itself. Run `claude-mem install claude-code` to add the hooks.")
	}
	return a.print(setting, func() { a.out.line("%s = %s", setting.Key, spell(setting.Value)) })
}

func spell(value any) string {
	if list, ok := value.([]string); ok {
		return strings.Join(list, ", ")
	}
	return fmt.Sprint(value)
}
