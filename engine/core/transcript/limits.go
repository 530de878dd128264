package transcript

// The limits of the readers. docs/importing.md states them for users.
const (
	// maxStringBytes is how much of one string is read. Longer ones are tool
	// output and images, and are dropped as they stream past.
	maxStringBytes = 1 << 20
	// maxLineBytes bounds a record of an agent's transcript, its long strings cut.
	maxLineBytes = 16 << 20
	// maxRecordBytes bounds a record that holds a whole chat, its long strings cut.
	maxRecordBytes = 64 << 20
	// maxValues bounds the memory for a record that is made of tiny values.
	maxValues = 4 << 20
	maxDepth  = 200
	// maxProblems keeps a damaged file from flooding the terminal.
	maxProblems = 50
	// What is packed may grow by maxRatio, or to minUnpackedBytes if that is
	// more. Real exports grow about tenfold, and a zip bomb a thousandfold.
	maxRatio         = 400
	minUnpackedBytes = 64 << 20
	// maxInnerZipBytes bounds a compressed zip inside a zip, which is held in memory.
	maxInnerZipBytes = 128 << 20
	// A file whose first records or bytes match no format is foreign.
	maxUnknownRecords = 200
	maxUnknownBytes   = 4 << 20
)
