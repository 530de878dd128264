// Command claude-mem turns conversations with Claude into memories, and brings
// them back in the editor, in a search and to Claude.
package main

import (
	"os"

	"claude-mem/cmd/claude-mem/cli"
)

func main() {
	paceCollector()
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
