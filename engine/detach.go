package engine

import (
	"fmt"
	"os"
	"os/exec"
)

// Detach runs this program again with other arguments, and does not wait. The new
// process has no terminal and no streams, so it keeps no client waiting and outlives it.
func Detach(args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot tell where claude-mem is: %w", err)
	}
	command := exec.Command(self, args...)
	command.SysProcAttr = detached()
	if err := command.Start(); err != nil {
		return fmt.Errorf("cannot start claude-mem in the background: %w", err)
	}
	// A server that lives on must collect it. The process records its own failures.
	go func() { _ = command.Wait() }()
	return nil
}
