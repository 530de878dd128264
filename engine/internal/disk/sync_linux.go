package disk

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// manyFiles is where one sync of the file system beats a sync of each file.
const manyFiles = 24

// syncAll makes files or folders durable.
func syncAll(paths []string) error {
	if len(paths) < manyFiles {
		return syncEach(paths)
	}
	seen, synced := map[string]bool{}, map[uint64]bool{}
	for _, path := range paths {
		var info unix.Stat_t
		folder := filepath.Dir(path)
		if !seen[folder] && unix.Stat(path, &info) == nil && !synced[info.Dev] {
			synced[info.Dev] = true
			f, err := os.Open(path)
			if err != nil {
				return err
			}
			if err := errors.Join(unix.Syncfs(int(f.Fd())), f.Close()); err != nil {
				return err
			}
		}
		seen[folder] = true
	}
	return nil
}
