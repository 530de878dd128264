//go:build !linux

package disk

// syncAll makes files or folders durable.
func syncAll(paths []string) error { return syncEach(paths) }
