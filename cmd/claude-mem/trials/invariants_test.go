//go:build e2e && linux

package trials

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
)

// Markdown's round trip is a property test of engine/core/memory.
func TestDigestingInPiecesTwiceOrAtOnce(t *testing.T) {
	for seed := range size(3, 40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w, random := newWorld(t), rand.New(rand.NewPCG(uint64(seed), 0))
			unwritten := map[string][]byte{}
			var paths []string
			for n := range 4 {
				chat := w.newChat(seed*10 + n)
				chat.Files = 2
				paths = append(paths, chat.Path(w.Dir))
				for range 2 + random.IntN(10) {
					unwritten[paths[n]] = append(unwritten[paths[n]], chat.Turn(random.IntN(2) == 0)...)
				}
			}
			// Transcripts grow in any order, and are cut at any byte.
			for round := range 6 {
				for _, path := range paths {
					rest := unwritten[path]
					n := random.IntN(len(rest)/2 + 1)
					if round == 5 {
						n = len(rest)
					}
					w.check(appendTo(path, rest[:n]))
					unwritten[path] = rest[n:]
				}
				w.run("digest", "--all")
			}
			pieces, answers := w.truth(), w.answers()
			if len(w.list()) == 0 {
				t.Fatal("nothing was kept")
			}
			w.run("digest", "--all")
			w.sameFiles("after a second digest", pieces, w.truth())
			if w.removeIndex(); w.answers() != answers {
				t.Error("a rebuilt index answers otherwise")
			}
			w.run("digest", "--all")
			w.sameFiles("after a digest without cursors", pieces, w.truth())
			w.check(os.RemoveAll(w.store))
			w.run("digest", "--all")
			w.sameStatements("beside one digest of the whole", w.truth(), pieces)
		})
	}
}
