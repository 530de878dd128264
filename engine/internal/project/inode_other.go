//go:build !unix

package project

import "io/fs"

// inode is 0 on Windows, whose time of birth is fine enough to stand alone.
func inode(fs.FileInfo) uint64 { return 0 }
