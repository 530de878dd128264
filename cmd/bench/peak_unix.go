//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMB is never below this program's own peak, which Linux passes on to a child.
func peakMB(state *os.ProcessState) float64 {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / 1e6
	}
	return float64(usage.Maxrss) * 1024 / 1e6
}
