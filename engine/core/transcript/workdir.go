package transcript

import "io"

// WorkDir returns the folder that the chat of an agent's transcript started
// in, or "". It reads only as far as it must.
func WorkDir(r io.Reader) string {
	out := &output{}
	s := newScanner(r, position{})
	defer s.release()
	closeUnpacker, err := unpack(s, out)
	if err != nil {
		return ""
	}
	defer closeUnpacker()
	found, record, err := detect(s, nil, out)
	if err != nil || found.open == nil {
		return ""
	}
	p := found.open(out)
	drafting, hasDir := p.(interface{ workDir() string })
	for tries := 0; hasDir && err == nil && tries < maxUnknownRecords; tries++ {
		if record.exists() && p.add(record) != nil || drafting.workDir() != "" {
			return drafting.workDir()
		}
		record, err = nextRecord(s, out)
	}
	return ""
}
