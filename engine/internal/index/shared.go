package index

// LastKey returns the greatest key of any file. It grows whenever one is indexed
// anew, even if its time and size are as before.
func (ix *Index) LastKey() int64 { return ix.number("SELECT max(key) FROM files") }
