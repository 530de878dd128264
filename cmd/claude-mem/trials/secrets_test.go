//go:build e2e && linux

package trials

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"claude-mem/cmd/testenv/madeup"
)

// ways are the ways in which a text with a secret in it reaches us. Each also stores a tag.
func ways(w *world) map[string]func(tag, text string) {
	tool := w.mcp()
	call := func(name string, arguments object) {
		_, err := tool(name, arguments)
		w.check(err)
	}
	decision := func(tag string) string {
		return "We decided to keep the settings in `" + tag + "` instead of the environment, because cron drops variables."
	}
	use := func(chat, name string, input object) {
		w.say(chat, "assistant", object{"type": "tool_use", "id": chat, "name": name, "input": input})
		w.say(chat, "user", object{"type": "tool_result", "tool_use_id": chat, "content": "ok"})
	}
	return map[string]func(tag, text string){
		"prose": func(tag, text string) {
			w.say(tag, "user", text)
			w.say(tag, "assistant", decision(tag)+" "+text)
		},
		"code": func(tag, text string) { w.say(tag, "assistant", decision(tag)+"\n\n```\n"+text+"\n```") },
		"commit": func(tag, text string) {
			w.say(tag, "user", "Commit "+tag)
			use(tag, "Bash", object{"command": "git commit -m \"$(cat <<'EOF'\nKeep the settings\n\n" + decision(tag) + "\n" + text + "\nEOF\n)\""})
		},
		"title": func(tag, text string) {
			w.check(appendTo(w.say(tag, "user", decision(tag)), []byte(jsonOf(object{"type": "custom-title", "customTitle": text, "sessionId": tag})+"\n")))
		},
		"path": func(tag, text string) {
			w.say(tag, "user", "Where should the settings go?")
			use(tag, "Write", object{"file_path": filepath.Join(w.repo, "keys", text, "settings.go"), "content": "func " + tag + "() {}\n"})
			w.say(tag, "assistant", decision(tag))
		},
		"export": func(tag, text string) {
			path := filepath.Join(w.Dir, "exports", tag+".json")
			w.write(path, jsonOf([]object{{"uuid": tag, "name": text, "created_at": "2026-05-04T10:00:00Z", "chat_messages": []object{
				{"uuid": tag + "-1", "sender": "human", "text": text, "created_at": "2026-05-04T10:00:00Z"},
				{"uuid": tag + "-2", "sender": "assistant", "text": decision(tag) + " " + text, "created_at": "2026-05-04T10:01:00Z"},
			}}}))
		},
		"Memory": func(tag, text string) { call("Memory", object{"text": decision(tag) + " " + text, "reason": text}) },
		"SaveChat": func(tag, text string) {
			call("SaveChat", object{"title": tag + " " + text, "messages": []object{{"role": "user", "text": text}}})
		},
		"remember": func(tag, text string) { w.remember(decision(tag)+" "+text, "--reason", text) },
	}
}

func TestSecretsAreInNoByteThatWeWriteOrSend(t *testing.T) {
	w := newWorld(t)
	var mu sync.Mutex
	var sent strings.Builder
	receiver := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if _, _ = io.Copy(&sent, request.Body); request.URL.Path != "/hook" {
			reply.WriteHeader(http.StatusBadRequest)
		}
	}))
	defer receiver.Close()

	type planted struct{ tag, way, text, secret string }
	var all []planted
	entries, kinds, random := ways(w), madeup.Kinds(), rand.New(rand.NewPCG(3, 4))
	names := []string{"prose", "code", "commit", "title", "path", "export", "Memory", "SaveChat", "remember"}
	for n := range size(200, 1000) {
		kind := kinds[n%len(kinds)]
		p := planted{tag: fmt.Sprintf("loadSettings%dx", n), way: names[random.IntN(len(names))], secret: madeup.Draw(random, kind.Shape)}
		if p.text = fmt.Sprintf(kind.Places[random.IntN(len(kind.Places))], p.secret); p.way == "path" && !kind.Labelled {
			p.text = p.secret
		} else if p.way == "path" {
			// Nobody names a folder with a sentence.
			p.way = "prose"
		}
		entries[p.way](p.tag, p.text)
		all = append(all, p)
	}
	for key, value := range map[string]string{"summary.webhook": receiver.URL + "/hook", "embeddings.url": receiver.URL, "embeddings.model": "m", "refine.url": receiver.URL, "refine.model": "m"} {
		w.run("config", "set", key, value)
	}
	printed := w.run("digest", filepath.Join(w.Dir, "exports"), "--project", "shop")
	out, _ := w.try("digest", "--refine")
	w.run("init", "--local")
	printed += out + w.run("share", "--all") + w.run("summary", "--since", "2026-01-01", "--post") + w.run("recall") + w.run("list", "--json")
	for _, part := range []string{`"input"`, `"messages"`, `"text"`} {
		if !strings.Contains(sent.String(), part) {
			t.Errorf("no request with %s was sent", part)
		}
	}

	written := printed + sent.String()
	for path, data := range files(w.store, w.repo) {
		written += path + "\n" + data
	}
	if lost := slices.IndexFunc(all, func(p planted) bool { return !strings.Contains(written, p.tag) }); lost >= 0 {
		t.Fatalf("nothing was stored of %+v", all[lost])
	}
	leaked := slices.DeleteFunc(slices.Clone(all), func(p planted) bool { return !madeup.Leaks(written, p.secret) })
	for _, p := range leaked {
		t.Logf("%s: %q is in %q", p.way, p.text, w.holders(func(data string) bool { return madeup.Leaks(data, p.secret) }))
	}
	t.Logf("%d of %d secrets of %d kinds are gone", len(all)-len(leaked), len(all), len(kinds))
	if len(leaked)*100 > len(all) {
		t.Error("more than 1% remain")
	}
}
