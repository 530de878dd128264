package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing/fstest"
	"time"
)

// writeArchive packs the program, its notice and the manual in one folder of that name.
func writeArchive(name string, asZip bool, binary, notice string) error {
	sources := map[string]string{filepath.Base(binary): binary, noticeFile: notice}
	for _, pattern := range []string{"LICENSE", "*.md", "docs/*.md", "docs/*.png"} {
		matches, _ := filepath.Glob(pattern) // Only a malformed pattern fails.
		for _, match := range matches {
			sources[filepath.ToSlash(match)] = match
		}
	}
	// Going through memory leaves the builder's user name and umask out of the archive.
	files, now := fstest.MapFS{}, time.Now()
	for inside, source := range sources {
		data, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		file := &fstest.MapFile{Data: data, Mode: 0o644, ModTime: now}
		if source == binary {
			file.Mode = 0o755
		}
		inside = path.Join(name, inside)
		files[inside], files[path.Dir(inside)] = file, &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: now}
	}
	if asZip {
		return writeZip(filepath.Join(outDir, name+".zip"), files)
	}
	return writeTarGz(filepath.Join(outDir, name+".tar.gz"), files)
}

func writeZip(path string, files fs.FS) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(files), archive.Close(), out.Close())
}

func writeTarGz(path string, files fs.FS) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close(), out.Close())
}
