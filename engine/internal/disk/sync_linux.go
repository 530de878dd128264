package disk

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// manyFiles is where one sync of the file system beats a sync of each file.
const manyFiles = 48

func syncFiles(paths []string) error {
	if len(paths) < manyFiles {
		return syncEach(paths)
	}
	synced := map[string]bool{}
	for _, path := range paths {
		if folder := filepath.Dir(path); !synced[folder] {
			synced[folder] = true
			f, err := os.Open(folder)
			if err != nil {
				return err
			}
			if err := errors.Join(unix.Syncfs(int(f.Fd())), f.Close()); err != nil {
				return err
			}
		}
	}
	return nil
}
