package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// paceCollector suits the collector to how this program runs. Most commands end
// before the heap reaches 16 MB, and never collect. One that gets there holds
// mostly text, which is cheap to scan, so it collects often and stays small.
func paceCollector() {
	const untilFirst, afterwards = 400, 70
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(untilFirst)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, afterwards)
}
