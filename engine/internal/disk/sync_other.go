//go:build !linux

package disk

import (
	"slices"

	"golang.org/x/sync/errgroup"
)

// syncFiles syncs side by side, so that the file system can join the requests.
func syncFiles(paths []string) error {
	const workers = 16
	var group errgroup.Group
	for part := range slices.Chunk(paths, len(paths)/workers+1) {
		group.Go(func() error { return syncEach(part) })
	}
	return group.Wait()
}
