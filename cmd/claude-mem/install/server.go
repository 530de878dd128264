package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"claude-mem/engine"
)

const (
	serversKey = "mcpServers"
	serverName = "claude-mem"
)

// isOurProgram also knows a copy that was installed from another folder.
func (m Machine) isOurProgram(path string) bool {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	return path == m.Binary || strings.TrimSuffix(name, ".exe") == "claude-mem"
}

func argsOf(entry gjson.Result) (args []string) {
	for _, arg := range entry.Get("args").Array() {
		args = append(args, arg.String())
	}
	return args
}

// addServer registers the MCP server in a client's file. Of an entry that is there, it changes only the program.
func addServer(m Machine, path string, entry map[string]any) ([]Step, error) {
	return editJSON(path, "add the MCP server "+serverName+", which runs "+m.Binary, func(f *jsonFile) error {
		if err := f.expect("{", serversKey); err != nil {
			return err
		}
		switch old := f.get(serversKey, serverName); {
		case !old.Exists():
			f.set(entry, serversKey, serverName)
		case !m.isOurProgram(old.Get("command").Str):
			return fmt.Errorf("%s has another program's MCP server named %s: rename or remove it, and try again", path, serverName)
		case old.Get("command").Str != m.Binary:
			f.set(m.Binary, serversKey, serverName, "command")
		}
		return nil
	})
}

func removeServer(m Machine, path string) ([]Step, error) {
	return editJSON(path, "remove the MCP server "+serverName, func(f *jsonFile) error {
		if m.isOurProgram(f.get(serversKey, serverName, "command").Str) {
			f.remove(serversKey, serverName)
		}
		return nil
	})
}

// checkServer checks a client's entry for the server.
func checkServer(m Machine, target, path string) engine.Check {
	check := engine.Check{Name: target, Verdict: engine.Noted, Detail: "the MCP server is not installed", Fix: "claude-mem install " + target}
	f, err := readJSON(path)
	if err != nil {
		return engine.Check{Name: target, Verdict: engine.Failed, Detail: err.Error(), Fix: "correct the file"}
	}
	if program := f.get(serversKey, serverName, "command").Str; m.isOurProgram(program) {
		return checkProgram(m, check, "the MCP server in "+path, program)
	}
	return check
}

// checkProgram completes a check by whether the program that a client is to start is this one.
func checkProgram(m Machine, check engine.Check, what, program string) engine.Check {
	switch found, err := exec.LookPath(program); {
	case err != nil:
		check.Verdict, check.Detail = engine.Failed, what+": "+program+" is missing or cannot be run"
	case !sameFile(found, m.Binary):
		check.Verdict, check.Detail = engine.Noted, what+": "+program+" is another copy of claude-mem"
	default:
		check.Verdict, check.Detail, check.Fix = engine.Passed, what, ""
	}
	return check
}

// checkHandshake starts the server as a client does, and lists its tools.
func checkHandshake(ctx context.Context, m Machine) engine.Check {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, m.Binary, "mcp")
	command.Stderr = &stderr
	names, err := listTools(ctx, command)
	if err != nil {
		return engine.Check{Name: "mcp", Verdict: engine.Failed, Detail: strings.TrimSpace(fmt.Sprintf("the server did not answer: %v %s", err, &stderr)),
			Fix: "run `" + m.Binary + " mcp` to see why it stops"}
	}
	return engine.Check{Name: "mcp", Verdict: engine.Passed, Detail: "the server answers with " + strings.Join(names, ", ")}
}

func listTools(ctx context.Context, command *exec.Cmd) (names []string, err error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "claude-mem doctor", Version: engine.Version}, nil)
	session, err := client.Connect(ctx, &sdk.CommandTransport{Command: command}, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	listed, err := session.ListTools(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	return names, nil
}
