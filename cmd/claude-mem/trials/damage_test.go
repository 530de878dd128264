//go:build e2e && linux

package trials

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	kept      = "Invoices are rounded half-even to match the ledger."
	forgotten = "Refunds wait for the quokkaflux batch."
)

// stocked fills a store, and forgets one digested and one typed memory.
func stocked(w *world) *world {
	w.converse(0, 8, 12)
	w.run("digest", "--all")
	w.remember(kept)
	w.run("forget", w.remember(forgotten).ID, w.list()[3].ID)
	return w
}

func TestDamagedIndexRebuildsItself(t *testing.T) {
	w := stocked(newWorld(t))
	truth, answers, index := w.truth(), w.answers(), filepath.Join(w.store, "index.db")
	restore, whole := w.checkpoint(), w.read(index)
	noise := func(n int) string {
		data := make([]byte, n)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		return string(data)
	}
	half := len(whole) / 2
	for name, damage := range map[string]func(){
		"deleted":           w.removeIndex,
		"emptied":           func() { w.write(index, "") },
		"cut in half":       func() { w.write(index, whole[:half]) },
		"overwritten":       func() { w.write(index, noise(len(whole))) },
		"half overwritten":  func() { w.write(index, whole[:half]+noise(len(whole)-half)) },
		"half zeroed":       func() { w.write(index, whole[:half]+strings.Repeat("\x00", len(whole)-half)) },
		"given a noisy log": func() { w.write(index+"-wal", noise(1<<16)) },
	} {
		for _, first := range [][]string{{"list"}, {"digest", "--all"}, {"remember", kept}, {"reindex"}} {
			restore()
			damage()
			if out, ok := w.try(first...); !ok {
				t.Fatalf("with the index %s, %v failed:\n%s", name, first, out)
			}
			w.run("digest", "--all")
			w.sameFiles("with the index "+name, truth, w.truth())
			if w.answers() != answers {
				t.Errorf("with the index %s, the answers changed after %v", name, first)
			}
		}
	}
}

// withOwnMounts runs the calling test again in a mount namespace of its own,
// and reports whether this is that second run.
func withOwnMounts(t *testing.T) bool {
	const inside = "TRIAL_HAS_MOUNTS=1"
	if os.Getenv("TRIAL_HAS_MOUNTS") != "" {
		return true
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
	again.Env = append(os.Environ(), inside)
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if out, err := again.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("in a user namespace, which the system must allow: %v\n%s", err, out)
	}
	return false
}

// onSmallDisk returns a world whose store is a file system of its own.
func onSmallDisk(t *testing.T) *world {
	w := newWorld(t)
	w.check(os.Mkdir(w.store, 0o700))
	w.check(syscall.Mount("tmpfs", w.store, "tmpfs", 0, "size=24m,mode=700"))
	t.Cleanup(func() { _ = syscall.Unmount(w.store, syscall.MNT_DETACH) })
	return stocked(w)
}

func TestFullDisk(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	w := onSmallDisk(t)
	before, ballast := w.truth(), filepath.Join(w.store, "ballast")
	w.converse(8, 20, 20)
	// The disk fills at a later step of the digest each time.
	for room, failures := int64(0), 0; ; room += size[int64](300<<10, 40<<10) {
		if os.WriteFile(ballast, make([]byte, 24<<20), 0o600) == nil {
			t.Fatal("the disk is not full")
		}
		info, err := os.Stat(ballast)
		w.check(err)
		w.check(os.Truncate(ballast, info.Size()-room))
		out, ok := w.try("digest", "--all")
		if ok && failures > 0 {
			break
		}
		if failures++; ok || !strings.Contains(out, "free some space") {
			t.Fatalf("with %d bytes free, digest said:\n%s", room, out)
		}
		if room == 0 {
			w.refuses("free some space", "remember", "Prices are kept in cents.")
		}
		now := w.truth()
		for path, data := range before {
			if now[path] != data {
				t.Fatalf("%s was harmed", path)
			}
		}
		if !w.recalls(kept) || w.recalls(forgotten) {
			t.Fatal("the full store answers wrongly")
		}
	}
	w.check(os.Remove(ballast))
	if saved := len(decode[[]object](w, "chats")); saved != 28 {
		t.Errorf("%d of 28 chats are saved", saved)
	}
	truth := w.truth()
	w.run("digest", "--all", "--rebuild")
	w.sameFiles("after a rebuild with room", w.truth(), truth)
}

func TestReadOnlyStore(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	w := onSmallDisk(t)
	answers, id := w.answers(), w.list()[0].ID
	w.converse(8, 1, 3)
	w.check(syscall.Mount("", w.store, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	for _, args := range [][]string{{"remember", "Prices are kept in cents."}, {"digest"}, {"forget", id}, {"reindex"}, {"config", "set", "auto-digest", "true"}} {
		w.refuses("read-only", args...)
	}
	if w.answers() != answers {
		t.Error("the read-only store answers otherwise")
	}
	toModel, toUser, err := w.hook("SessionStart", nil)
	if err != nil || !strings.Contains(toModel, kept) && !strings.Contains(toUser, "read-only") {
		t.Errorf("the hook neither recalls nor says why not: %v\n%s\n%s", err, toModel, toUser)
	}
	w.settle()
}

func TestMissingFolderIsNotTakenForDeletion(t *testing.T) {
	w := stocked(newWorld(t))
	w.run("init", "--local")
	w.remember("The team deploys on Tuesdays.")
	truth, answers := w.truth(), w.answers()
	for _, folder := range []string{"mem", "mem/active/shop", "chats", "../shop/.claude-mem"} {
		folder, away := filepath.Join(w.store, folder), filepath.Join(w.Dir, "away")
		w.check(os.Rename(folder, away))
		for _, args := range [][]string{{"list"}, {"digest", "--all"}, {"status"}, {"reindex"}, {"search", "ledger"}} {
			w.run(args...)
		}
		if _, err := os.Stat(folder); err == nil {
			t.Fatalf("%s was made anew, where it would hide the real one", folder)
		}
		w.check(os.Rename(away, folder))
		w.sameFiles("with "+folder+" back", truth, w.truth())
		if w.answers() != answers {
			t.Errorf("with %s back, the answers differ", folder)
		}
	}
}

func TestNewerFormatsAreNeverDamaged(t *testing.T) {
	w := newWorld(t)
	w.converse(0, 2, 6)
	w.run("digest", "--all")
	id := w.list()[0].ID
	for path, data := range w.truth() {
		w.write(path, strings.NewReplacer("format: 1\n", "format: 99\nfuture: [kept]\n", `{"format":1,`, `{"format":99,`).Replace(data))
	}
	truth := w.truth()
	for _, args := range [][]string{{"pin", id}, {"edit", id, "--text", "Changed."}} {
		w.refuses("upgrade", args...)
	}
	w.converse(0, 2, 9)
	w.try("digest", "--all", "--rebuild")
	w.sameFiles("after a rebuild", truth, w.truth())

	// SQLite keeps the version at this place of the header.
	index := filepath.Join(w.store, "index.db")
	newer := w.read(index)[:60] + "\x00\x00\x27\x0f" + w.read(index)[64:]
	w.write(index, newer)
	w.refuses("upgrade", "remember", kept)
	if len(w.list()) == 0 || w.read(index) != newer {
		t.Error("a newer index must stay as it is, and the files must be read without it")
	}
}
