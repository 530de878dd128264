package index

// LastKey returns the greatest key of a folder's files. It grows whenever one is
// indexed anew, even if its time and size are as before.
func (ix *Index) LastKey(f Folder) int64 {
	return ix.number("SELECT max(key) FROM files WHERE folder = ?", f.Key)
}
