//go:build e2e && unix

package teams

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"claude-mem/cmd/bench/history"
	"claude-mem/cmd/testenv"
	"claude-mem/engine"
	"claude-mem/engine/core/memory"
)

// relay stands between the clients and the server, and cuts connections.
type relay struct {
	dir     string
	cutting atomic.Bool
	// cuts counts the connections cut, and lostAnswers those cut between a push and its answer.
	cuts, lostAnswers atomic.Int64
}

const socket = ".s.PGSQL.5432"

func newRelay(t *testing.T, server *testenv.Postgres, seed uint64) *relay {
	r := &relay{dir: filepath.Join(server.Dir, "relay")}
	check(t, os.Mkdir(r.dir, 0o700))
	listener, err := net.Listen("unix", filepath.Join(r.dir, socket))
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for n := uint64(0); ; n++ {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.carry(client, filepath.Join(server.Dir, socket), rand.New(rand.NewPCG(seed, n)))
		}
	}()
	return r
}

func (r *relay) carry(client net.Conn, to string, random *rand.Rand) {
	defer client.Close()
	server, err := net.Dial("unix", to)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}()
	buffer := make([]byte, 1<<16)
	for {
		n, err := client.Read(buffer)
		switch cutting := r.cutting.Load(); {
		case err != nil:
			return
		case cutting && random.IntN(25) == 0:
			r.cuts.Add(1)
			_, _ = server.Write(buffer[:random.IntN(n)])
			return
		case cutting && strings.Contains(string(buffer[:n]), "claude_mem.push") && random.IntN(4) == 0:
			// The client has given up by the time that the server gets the push.
			r.cuts.Add(1)
			r.lostAnswers.Add(1)
			_ = client.Close()
			time.Sleep(time.Duration(random.IntN(60)) * time.Millisecond)
			_, _ = server.Write(buffer[:n])
			time.Sleep(50 * time.Millisecond)
			return
		}
		_, _ = server.Write(buffer[:n])
	}
}

// client is one machine, and the record of what its calls were told had succeeded.
type client struct {
	*engine.Engine
	project engine.Project
	// wrote holds every wording given, and replaced those that were knowingly edited or forgotten.
	wrote, replaced, forgot []string
	// edited gives the id of the memory that a wording was an edit of.
	edited map[string]string
}

func newClient(t *testing.T, name, url string) *client {
	home := t.TempDir()
	env := map[string]string{"HOME": home, "GIT_AUTHOR_NAME": name}
	e, err := engine.Open(engine.Options{Getenv: func(key string) string { return env[key] }})
	check(t, err)
	t.Cleanup(e.Close)
	p, err := e.Project("", "shop")
	check(t, err)
	setup, err := e.InitTeam(t.Context(), engine.TeamOptions{URL: url}, p)
	check(t, err)
	return &client{Engine: e, project: setup.Projects[0], edited: map[string]string{}}
}

// all lists restatements too.
func (c *client) all() (all []*engine.Memory, err error) {
	heads, err := c.List(c.project, engine.ListOptions{Filter: engine.Filter{IncludeArchive: true}})
	for _, head := range heads {
		all = append(all, head)
		for _, ref := range head.Restatements {
			m, err := c.Show(c.project, ref.ID)
			if err != nil {
				return nil, err
			}
			all = append(all, m)
		}
	}
	slices.SortFunc(all, func(a, b *engine.Memory) int { return strings.Compare(a.ID, b.ID) })
	return all, err
}

func (c *client) act(t *testing.T, random *rand.Rand) error {
	all, err := c.all()
	if err != nil {
		return err
	}
	var words []string
	for range 6 {
		words = append(words, history.Word(random.Uint64N(1<<30)))
	}
	text, choice := strings.Join(words, " "), random.IntN(20)
	if choice >= 12 {
		_, _ = c.Sync(t.Context()) // It may fail, and must lose nothing if it does.
		return nil
	}
	if choice < 3 || len(all) == 0 {
		c.wrote = append(c.wrote, text)
		_, err = c.Remember(c.project, engine.Note{Text: text})
		return err
	}
	// Everyone goes for the same few memories.
	switch m := all[random.IntN(min(len(all), 12))]; choice {
	case 3:
		c.replaced, c.forgot = append(c.replaced, m.Text), append(c.forgot, m.ID)
		_, err = c.Forget(c.project, m.ID)
	case 4:
		_, err = c.Archive(c.project, m.ID)
	case 5:
		_, err = c.Restore(c.project, m.ID)
	case 6:
		c.wrote = append(c.wrote, text)
		_, err = c.Remember(c.project, engine.Note{Text: text, Replaces: m.ID})
	default:
		c.wrote, c.replaced = append(c.wrote, text), append(c.replaced, m.Text)
		c.edited[text] = m.ID
		_, err = c.Edit(c.project, m.ID, engine.Note{Text: text})
	}
	return err
}

// TestEightClients takes another seed from CLAUDE_MEM_SEED.
func TestEightClients(t *testing.T) {
	const clientCount, steps = 8, 100
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("CLAUDE_MEM_SEED"), "1"), 10, 64)
	check(t, err)
	d := newDatabase(testenv.NewPostgres(t), "crowd")
	relay := newRelay(t, d.Postgres, seed)
	var clients []*client
	for i := range clientCount {
		clients = append(clients, newClient(t, fmt.Sprint("client ", i), "postgres://postgres@/crowd?host="+relay.dir))
	}

	relay.cutting.Store(true)
	var running sync.WaitGroup
	var done atomic.Int64
	for i, c := range clients {
		running.Go(func() {
			random := rand.New(rand.NewPCG(seed, uint64(1000+i)))
			for range steps {
				if err := c.act(t, random); err != nil {
					t.Error(err)
				}
				done.Add(1)
			}
		})
	}
	const crashes = 3
	for n := range int64(crashes) {
		eventually(t, "the clients go on", func() bool { return done.Load() >= (n+1)*clientCount*steps/(crashes+2) })
		d.Crash()
		d.Start()
	}
	running.Wait()
	relay.cutting.Store(false)
	eventually(t, "the last connection ends", func() bool { return d.clients("true") == "0" })

	// One pass sends everything, and the next fetches it.
	clients = append(clients, newClient(t, "newcomer", d.url()))
	for _, c := range slices.Concat(clients, clients) {
		_, err := c.Sync(t.Context())
		check(t, err)
	}
	var stores []string
	for i, c := range clients {
		all, err := c.all()
		check(t, err)
		var store strings.Builder
		for _, m := range all {
			fmt.Fprintf(&store, "%s%s\n", memory.Markdown(m), m.SupersededBy)
		}
		if stores = append(stores, store.String()); stores[i] != stores[0] {
			t.Fatalf("client %d has\n%s\nand client 0\n%s", i, stores[i], stores[0])
		}
	}
	var replaced, forgot []string
	for _, c := range clients {
		replaced, forgot = append(replaced, c.replaced...), append(forgot, c.forgot...)
	}
	writes := 0
	for _, c := range clients {
		for _, text := range c.wrote {
			// Forgetting a memory also takes an edit of it that was made at the same time.
			if writes++; !strings.Contains(stores[0], text) && !slices.Contains(replaced, text) && !slices.Contains(forgot, c.edited[text]) {
				t.Errorf("%q is lost", text)
			}
		}
	}
	for _, id := range forgot {
		lacks(t, strings.ReplaceAll(stores[0], `"`, ""), "id: "+id)
	}
	kept, disputes := strings.Count(stores[0], "\nid: "), strings.Count(stores[0], "\ndisputes:")
	if onServer := d.sql("SELECT count(body) || ' ' || (SELECT size FROM claude_mem.projects) FROM claude_mem.memories"); onServer != fmt.Sprint(kept, kept) {
		t.Errorf("the clients have %d memories, and the server counts %s", kept, onServer)
	}
	t.Logf("%d writes, %d forgettings, %d cuts (%d between a push and its answer), %d memories, %d disputes",
		writes, len(forgot), relay.cuts.Load(), relay.lostAnswers.Load(), kept, disputes)
	if disputes == 0 || len(forgot) == 0 || relay.lostAnswers.Load() == 0 {
		t.Error("the run was too tame to show anything")
	}
}
